/* One run, measured for comparing. */
#pragma once

#include <rankline/analysis/compare.h>

#include <rankline/analysis/stats.h>

#include "shift.h"

/* One entry, a function or a stack, in one run, per frame or in all. */
typedef struct {
    double calls, self_ns, waiting_ns;
    gint64 samples;
    gsize first;               /* of its observations */
    guint kept;                /* of its calls */
    double jitter;             /* of its calls */
    RlPercentiles percentiles; /* of its calls */
} RlFigures;

typedef struct {
    const RlSubject *subject;
    guint32 first_frame, frames; /* no frames: the range is measured whole */
    const RlStacks *stacks;      /* borrowed; NULL if the entries are functions */
    guint batches;
    RlProgress progress;

    RlFigures *entries;
    gint64 *observations; /* NULL if memory ran out */
    double duration_ns, busy_ns;
    gint64 busy_samples;
    gint64 weight; /* of a sampled profile's range, whose figures are scaled to `busy_ns` */
    gint64 batch_durations[RL_MAX_OBSERVATIONS], batch_busy[RL_MAX_OBSERVATIONS];
} RlMeasuredRun;

static inline guint32 rl_run_count(const RlMeasuredRun *run)
{
    return run->stacks ? rl_stacks_count(run->stacks)
                       : rl_names_count(&run->subject->capture->facts->functions);
}

/* The entry for a call of `function` from the entry `caller`, which is 0 at rank 0. */
static inline guint32 rl_run_entry(const RlMeasuredRun *run, guint32 caller, guint32 function)
{
    if (!run->stacks)
        return function;
    const guint32 node = rl_stacks_find_child(run->stacks, caller, function);
    return node == RL_NONE ? 0 : node;
}

/* Frames `first` to `end` of those that are compared, half-open. It is only for walking. */
RlRange rl_run_range(const RlMeasuredRun *run, guint32 first, guint32 end);

/* If the shorter run is like the start of the longer, and unlike the whole of it, cuts the longer
 * to the same number of frames and returns TRUE. */
gboolean rl_runs_match_scenes(RlMeasuredRun runs[2]);

/* Fills in all that follows the frames. Clear both runs afterwards. */
gboolean rl_runs_measure(RlMeasuredRun runs[2], const RlProgress *progress, GError **error);
void rl_run_clear(RlMeasuredRun *run);

/* With frames, an entry's self time in each batch; without, its busy time in each call. It
 * borrows from the run. `entry` may be RL_NONE. */
RlCost rl_run_cost(const RlMeasuredRun *run, guint32 entry);

/* What the runs say of one item. */
typedef struct {
    double change_ns, noise_ns, regression_ns;
    gboolean beyond_noise;
    enum {
        RL_STATUS_NOISE,
        RL_STATUS_SLOWER,
        RL_STATUS_FASTER,
        RL_STATUS_SLACK,
        RL_STATUS_WAITS,
        RL_STATUS_NEW,
        RL_STATUS_VANISHED
    } status;
    guint32 item;
} RlJudgement;

/* All zeros for RL_NONE. */
static inline const RlFigures *rl_run_figures(const RlMeasuredRun *run, guint32 entry)
{
    static const RlFigures absent = {0};
    return entry == RL_NONE ? &absent : &run->entries[entry];
}

/* Appends an RlJudgement for each of the RlComparedItems that has calls. Returns the change in
 * total Busy that is beyond noise. */
double rl_runs_judge(const RlMeasuredRun runs[2], const GArray *items, GArray *judgements);

/* FALSE, with the reason, for a sampled profile and a trace, or for different events. */
gboolean rl_subjects_comparable(const RlSubject *before, const RlSubject *after, GError **error);

/* Measuring and judging for sampled profiles, and how that was done, which the caller frees. */
gboolean rl_runs_measure_shares(RlMeasuredRun runs[2], const RlProgress *progress, GError **error);
void rl_runs_judge_shares(const RlMeasuredRun runs[2], const GArray *items, GArray *judgements);
char *rl_runs_describe_shares(const RlMeasuredRun runs[2]);

/* The number of equal samples that would give a sampled run's error. */
double rl_run_samples(const RlMeasuredRun *run);

/* Makes the comparison's table, and gives its items their rows. It reorders the judgements. */
void rl_comparison_tabulate(RlComparison *comparison, const RlMeasuredRun runs[2],
                            GArray *judgements);

/* An item's names (borrowed), from rank 0. The caller unrefs the array. */
GPtrArray *rl_comparison_names(const RlComparison *comparison, guint32 item);

/* The stacks of a range, within the limits of a comparison. The caller frees them. */
RlStacks *rl_paths_find(RlCapture *capture, const RlRange *range, const RlProgress *progress,
                        GError **error);

/* Appends an RlComparedItem for each path that either run has. */
void rl_paths_match(const RlMeasuredRun runs[2], GArray *items);

/* For each entry, whether it is a swap or a wait. The caller frees it. */
guint8 *rl_run_waits(const RlMeasuredRun *run);

/* As rl_totals_compute() does for functions. */
RlTotals *rl_paths_total(const RlMeasuredRun *run, const RlRange *range,
                         const RlProgress *progress);
