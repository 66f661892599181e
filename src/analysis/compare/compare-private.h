/* The two runs of a comparison as they were measured, and what they say of each row. */
#pragma once

#include <rankline/analysis/compare.h>
#include <rankline/analysis/late-frames.h>

#include "shift.h"

#define RL_MAX_BATCHES 512U
/* With fewer frames, their noise cannot be estimated. */
#define RL_MIN_COMPARED_FRAMES 10U
/* The longest that a busy machine is taken to hold a program up. */
#define RL_HICCUP_NS (100.0 * RL_MS)
#define RL_USES_WAITING (RL_USES_ALL & ~RL_USES_OWN & ~RL_USES(PREEMPTED))

/* Some frames or, without frames, a stretch of time. */
typedef struct {
    guint32 frames, n_nodes;
    RlObservation *sums; /* each path's self time and calls, from the run's start to this end */
} RlRunBatch;

struct RlMeasuredRun {
    RlSubject subject;             /* holds references; its range is what was compared */
    RlFrameSpan span;              /* empty if the range is compared whole */
    guint32 uncut_end;             /* of the span, before it was cut to match the other run */
    guint32 all_frames;            /* in the range that was asked for */
    gint64 start_up_ns, ending_ns; /* before and after the frames of that range */
    RlTypical typical;             /* only with frames */
    RlProfile profile; /* its units are frames, or scale a sampled profile to the common whole */
    RlRunBatch batches[RL_MAX_BATCHES];
    guint n_batches;
};

static inline guint32 rl_run_frames(const RlMeasuredRun *run)
{
    return run->span.end - run->span.first;
}

static inline const RlFacts *rl_run_facts(const RlMeasuredRun *run)
{
    return run->subject.capture->facts;
}

/* Whether a path is only time for which its caller was off the processor. */
static inline gboolean rl_run_is_scheduler(const RlMeasuredRun *run, guint32 node)
{
    return rl_has(rl_run_facts(run), RL_CALLS) && rl_profile_is_scheduler(&run->profile, node);
}

/* Chooses the frames to compare, or none. */
gboolean rl_runs_align(RlMeasuredRun runs[2], gint64 budget_ns, const RlProgress *progress,
                       GError **error);

/* Fills in the profiles and the batches of aligned runs. */
gboolean rl_runs_measure(RlMeasuredRun runs[2], const RlProgress *progress, GError **error);
void rl_run_clear(RlMeasuredRun *run);

/* Of one item, or of all. Figures are before and after, per frame or in all. */
struct RlJudgement {
    double calls[2], busy_ns[2], waiting_ns[2];
    double more_blocked_ns; /* the part of the change in busy time that is off the processor */
    RlShift busy, waiting;
    RlShift length;       /* only in the total: of a frame, or of the run */
    double regression_ns; /* beyond noise, with only the waiting that made frames longer */
    guint32 item;
};

/* The first makes the items, and fills in that of each path in each run, or RL_NONE. The second
 * makes the judgements and the total. */
gboolean rl_comparison_match(RlComparison *comparison, guint32 *const items[2], GError **error);
void rl_comparison_judge(RlComparison *comparison, guint32 *const items[2]);

/* The shift in some part of each frame, on the frames' own thread. */
RlShift rl_runs_shift_frames(const RlMeasuredRun runs[2], gint64 (*part)(const RlFrame *frame),
                             double hiccup_ns);

/* Makes the table, and gives the items their rows. It sorts the judgements as the rows are. */
void rl_comparison_tabulate(RlComparison *comparison);

static inline const RlJudgement *rl_comparison_row(const RlComparison *comparison, guint row)
{
    return &g_array_index(comparison->judgements, RlJudgement, row);
}

/* An item's names (borrowed), from rank 0. The caller unrefs the array. */
GPtrArray *rl_comparison_names(const RlComparison *comparison, guint32 item);

/* What calls are looked for. It borrows the names. */
typedef struct {
    const char *const *names; /* a path from rank 0, or one function at any rank */
    guint32 length;
    gboolean any_rank;
    gboolean with_callees; /* a call's cost is more than its self time, though never pre-emption */
} RlSought;

typedef struct {
    gint64 ns;
    RlCallRecord call;
} RlCallCost;

/* Appends an RlCallCost for each such call in what was compared of a run. Of the calls that took no
 * time, only a first is kept. */
gboolean rl_run_find_calls(const RlMeasuredRun *run, const RlSought *sought, RlArray *costs,
                           const RlProgress *progress, GError **error);

/* Sorts some RlCallCost, and returns one such that half of the time is in those at least as long.
 */
RlCallCost rl_weightiest_cost(RlArray *costs);
