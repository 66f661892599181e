/* Two captures compared by function name, or by call path. */
#pragma once

#include <rankline/analysis/frames.h>
#include <rankline/capture/measure.h>

/* In each capture: its call paths, and the bytes that their names take when all are written out. */
#define RL_MAX_COMPARED_PATHS 500000U
#define RL_MAX_COMPARED_PATH_BYTES (256U << 20)

enum {
    RL_COMPARE_NAME,
    RL_COMPARE_BEFORE,
    RL_COMPARE_AFTER,
    RL_COMPARE_CHANGE,
    RL_COMPARE_NOISE,
    RL_COMPARE_VERDICT,
    RL_COMPARE_CALLS_BEFORE,
    RL_COMPARE_CALLS_AFTER,
    RL_COMPARE_EACH_BEFORE,
    RL_COMPARE_EACH_AFTER,
    RL_COMPARE_BEYOND_NOISE,
    RL_COMPARE_STATUS,
    RL_COMPARE_FRAMES_BEFORE,
    RL_COMPARE_FRAMES_AFTER,
    RL_COMPARE_REGRESSION,
    RL_COMPARE_CALLERS, /* only by path, as is the next */
    RL_COMPARE_PATH,
    RL_COMPARE_N_COLUMNS
};

/* A function or a call path, in either capture or both. */
typedef struct {
    const char *name; /* borrowed from a capture */
    guint32 caller;   /* an earlier item; RL_NONE for a function, and at rank 0 */
    guint32 row;      /* RL_NONE if it has no calls in what was compared */
} RlComparedItem;

typedef struct RlMeasuredRun RlMeasuredRun;
typedef struct RlJudgement RlJudgement;

/* Pairs are before and after. Times are per frame if both runs have frames, and a regression is a
 * change beyond noise. In sampled profiles every figure is a share of Busy, which does not change.
 */
typedef struct RlComparison {
    /* The real slowdowns, the real gains, each largest first, and the rest. Rows link to items. */
    RlTable *table;
    GArray *items; /* RlComparedItem */
    char *method;  /* how they were compared, in words */
    gboolean per_frame, by_path;
    double busy_before_ns, busy_after_ns, busy_regression_ns;
    double parts_ns;                           /* the sum of the rows' real changes in busy time */
    double length_ns[2], length_regression_ns; /* of a frame, or of the run */
    guint32 frames[2], late_frames[2];
    gint64 late_ns, longest_ns[2]; /* the limit for a frame, and the longest that there is */
    RlCapture *captures[2];

    /* Private. A comparison by path shares the runs of the one by function. */
    struct RlComparison *by_function;
    RlMeasuredRun *runs;
    RlJudgement *total;
    GArray *judgements; /* RlJudgement, for each row */
} RlComparison;

/* The caller unrefs the result. */
RlComparison *rl_comparison_new(const RlSubject *before, const RlSubject *after, gint64 budget_ns,
                                const RlProgress *progress, GError **error);

/* The same runs by call path, with the same totals. The caller unrefs the result. */
RlComparison *rl_comparison_by_path(RlComparison *by_function, GError **error);
RlComparison *rl_comparison_ref(RlComparison *comparison);
void rl_comparison_unref(RlComparison *comparison);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(RlComparison, rl_comparison_unref)

static inline const RlComparedItem *rl_comparison_item(const RlComparison *comparison, guint32 item)
{
    return &g_array_index(comparison->items, RlComparedItem, item);
}

/* The capture (borrowed) whose clock decides how figures are worded. */
static inline RlCapture *rl_comparison_coarser(const RlComparison *comparison)
{
    return comparison->captures[!comparison->captures[0]->facts->coarse];
}

/* Otherwise it is of shares. */
static inline gboolean rl_comparison_has_times(const RlComparison *comparison)
{
    return rl_has(comparison->captures[0]->facts, RL_TIMES);
}

/* A time or a change of one, after `sign`, with the digits that the coarser clock earns. For
 * sampled profiles it is a percentage. */
RlShortText rl_comparison_time_text(const RlComparison *comparison, const char *sign, double ns);

/* Whether total Busy is not proved to have changed, though it differs widely or its rows' real
 * changes add up to much. That is no ground for saying that it is within noise. */
gboolean rl_comparison_is_unsettled(const RlComparison *comparison);

/* The capture in which an item is the slower: 0 before, 1 after. If it is in both, and has not
 * changed beyond noise, that is `otherwise`. */
guint rl_comparison_slow_side(const RlComparison *comparison, guint32 item, guint otherwise);

/* A typical slow call of the item in one capture: half of its self time is spent in calls that are
 * at least as long. FALSE, with an error, if there is none. */
gboolean rl_comparison_find_call(const RlComparison *comparison, guint32 item, guint side,
                                 RlCallRecord *call, const RlProgress *progress, GError **error);

/* Whether a row is neither a real change nor one in waiting. */
gboolean rl_comparison_is_noise(const RlComparison *comparison, guint row);

/* Of some rows. It starts as zeros. */
typedef struct {
    gint64 ns[2], regression_ns;
} RlRowSum;

void rl_comparison_sum_row(const RlComparison *comparison, guint row, RlRowSum *sum);

/* "37 more functions, within noise". The caller frees it. */
char *rl_comparison_name_noise(const RlComparison *comparison, guint count);

/* The table with its rows within noise summed up in a last row, whose link has no number. The
 * caller unrefs it. */
RlTable *rl_comparison_fold(const RlComparison *comparison);

/* Late frames of the later run, with a cause that the earlier lacks or has far less of. */
typedef struct {
    guint32 count;    /* 0 if none are proved */
    guint32 frame;    /* the one that shows them best */
    const char *name; /* of the function to blame, borrowed; NULL for the time between calls */
    double each_ns;   /* what it adds to a frame */
    gboolean held;    /* the function runs on another thread, for which the frame waits */
} RlHitches;

/* What makes them late, for a sentence. `name` is how to spell their function, if they have one.
 * The caller frees the result. */
char *rl_hitches_cause(const RlHitches *hitches, const char *name);

/* Of the new causes of late frames that are beyond doubt, finds the costliest. */
gboolean rl_comparison_find_hitches(const RlComparison *comparison, RlHitches *hitches,
                                    const RlProgress *progress, GError **error);

/* The change that decides between "slower" and "faster". */
typedef struct {
    double regression_ns; /* 0 if no total decides it */
    gboolean of_length;   /* of a frame; or else it is in busy time */
} RlLeadingTotal;

RlLeadingTotal rl_comparison_leading_total(const RlComparison *comparison);

/* The row of the largest real change that goes the way of that total. RL_NONE if there is none, or
 * if it is but a small part of the change in busy time. */
guint rl_comparison_leading_row(const RlComparison *comparison);

/* Whether the hitches say more of what changed than that row does. */
gboolean rl_hitches_lead(const RlHitches *hitches, const RlComparison *comparison);

typedef enum {
    RL_EXAMPLE_NONE,
    RL_EXAMPLE_TYPICAL_FRAME,
    RL_EXAMPLE_SLOW_FRAME,
    RL_EXAMPLE_CALL,
} RlExampleKind;

/* A stretch of one run. */
typedef struct {
    RlExampleKind kind;
    guint32 frame;
    RlCallRecord call;    /* the stretch, if it is a call */
    RlCallRecord changed; /* the costliest call in it of what changed, or RL_NO_CALL_RECORD */
} RlExample;

/* A stretch of each run, which together show one change. */
typedef struct {
    RlExample sides[2];
    char *pattern;       /* a search for what changed; NULL if nothing did */
    gboolean below_tick; /* the clock is too coarse for one frame or call to show the change */
} RlExamples;

/* For an item or, with RL_NONE, for the change that leads. Sampled profiles have none. Fills zeroed
 * `examples`, which the caller clears even after a failure. */
gboolean rl_examples_init(RlExamples *examples, const RlComparison *comparison, guint32 item,
                          const RlHitches *hitches, const RlProgress *progress, GError **error);
void rl_examples_clear(RlExamples *examples);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(RlExamples, rl_examples_clear)

/* The frames (borrowed) by which a run was compared, which may have the other run's marker. */
const RlFrames *rl_comparison_frames(const RlComparison *comparison, guint side);

/* For a comparison by path: the paths of both captures, each as wide as in the one where it is the
 * busier. Item n is node n + 1. The caller unrefs it. */
RlFlame *rl_comparison_flame(const RlComparison *comparison, GError **error);

#define RL_MAX_CALLER_CHAINS 3U
#define RL_MAX_CHAIN_LENGTH 6U

/* A caller, its caller and so on, for as long as one of them leads to most of the change. */
typedef struct {
    double share;                           /* of the function's change */
    const char *names[RL_MAX_CHAIN_LENGTH]; /* borrowed from the comparison */
    guint repeats[RL_MAX_CHAIN_LENGTH];     /* on a path, how deep each recurses; else 0 */
    guint length;                           /* 0: called at rank 0 */
} RlCallerChain;

typedef struct {
    guint row;
    RlCallerChain chains[RL_MAX_CALLER_CHAINS]; /* largest first */
    guint n_chains;
} RlLeadingChange;

/* At most so many RlLeadingChange: the largest real slowdowns, then the largest gains. The caller
 * unrefs the array. */
GArray *rl_comparison_leading(const RlComparison *comparison, guint most);

/* Whether both captures are long and whole enough to be judged. If not, the error gives the cause
 * and `culprit` the side. `marker` is the one asked for, or NULL. */
gboolean rl_gate_can_judge(const RlComparison *comparison, const char *marker, guint *culprit,
                           GError **error);

/* They are the command's exit statuses. */
typedef enum {
    RL_GATE_PASSED,
    RL_GATE_UNSURE,
    RL_GATE_FAILED
} RlGateResult;

/* Whether the later run of a comparison by function is slower by more than `percent`. Unless it
 * passes, `reason` says why. `hitches`, which may be NULL, gets those that it fails for. */
RlGateResult rl_gate_judge(const RlComparison *comparison, double percent, RlHitches *hitches,
                           const RlProgress *progress, GError **reason);
