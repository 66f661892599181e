/* Two captures compared by function name. */
#pragma once

#include <rankline/frames.h>

enum {
    RL_COMPARE_NAME,
    RL_COMPARE_BEFORE,
    RL_COMPARE_AFTER,
    RL_COMPARE_CHANGE,
    RL_COMPARE_NOISE,
    RL_COMPARE_VERDICT
};

typedef struct {
    RlTable *table; /* worst regression first; rows link to functions of `after` */
    double busy_before_ns, worst_regression_ns; /* per frame if both have frames */
} RlComparison;

/* The caller unrefs the result. */
RlComparison *rl_comparison_new(const RlSubject *before, const RlSubject *after, const RlJob *job,
                                GError **error);
RlComparison *rl_comparison_ref(RlComparison *comparison);
void rl_comparison_unref(RlComparison *comparison);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(RlComparison, rl_comparison_unref)

/* Whether a row's change is a real one, rather than noise or slack. */
gboolean rl_comparison_is_real(const RlComparison *comparison, guint row);
