/* Two captures compared by function name. */
#pragma once

#include <rankline/analysis/frames.h>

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
    RL_COMPARE_N_COLUMNS
};

typedef struct {
    RlTable *table; /* worst regression first; rows link to functions of `after` */
    /* Per frame if both have frames. A regression is a change beyond noise. */
    double busy_before_ns, busy_after_ns, busy_regression_ns, worst_regression_ns;
    gboolean per_frame;
    double calls[2]; /* compared, before and after */

    /* What was compared, before and after, for rl_comparison_leading(). */
    RlCapture *captures[2];
    RlRange ranges[2];
    guint32 frames[2];
    GMutex lock;
    GArray *leading;
} RlComparison;

/* The caller unrefs the result. */
RlComparison *rl_comparison_new(const RlSubject *before, const RlSubject *after,
                                const RlProgress *progress, GError **error);
RlComparison *rl_comparison_ref(RlComparison *comparison);
void rl_comparison_unref(RlComparison *comparison);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(RlComparison, rl_comparison_unref)

#define RL_MAX_CALLER_CHAINS 3U
#define RL_MAX_CHAIN_LENGTH 6U

/* A caller, its caller and so on, for as long as one of them leads to most of the change. */
typedef struct {
    double share;                           /* of the function's change */
    const char *names[RL_MAX_CHAIN_LENGTH]; /* borrowed from the comparison */
    guint length;                           /* 0: called at rank 0 */
} RlCallerChain;

typedef struct {
    guint row;
    RlCallerChain chains[RL_MAX_CALLER_CHAINS]; /* largest first */
    guint n_chains;
} RlLeadingChange;

/* An array of RlLeadingChange: the largest real slowdowns, then the largest gains. The first call
 * walks both captures for the callers; if that fails, they are left out. The caller unrefs it. */
GArray *rl_comparison_leading(RlComparison *comparison, const RlProgress *progress);

/* Whether the comparison of `subjects`, before and after, can be trusted to pass a build. If not,
 * the error gives the cause and `culprit` the subject. `marker` is the one asked for, or NULL. */
gboolean rl_gate_can_judge(const RlComparison *comparison, const RlSubject subjects[2],
                           const char *marker, guint *culprit, GError **error);

/* Why the later run is slower by more than `percent` of the earlier's busy time, or NULL if it is
 * not. The caller frees it. */
char *rl_gate_find_failure(const RlComparison *comparison, double percent);
