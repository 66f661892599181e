/* What the table in a comparison's picture says. */
#pragma once

#include <rankline/analysis/compare.h>

enum {
    RL_FIGURE_BEFORE,
    RL_FIGURE_AFTER,
    RL_FIGURE_CHANGE,
    RL_FIGURE_FACTOR,
    RL_N_FIGURES
};

/* Rows come in this order. */
typedef enum {
    RL_CHANGES_ONE,  /* one function or path that changed beyond noise */
    RL_CHANGES_REST, /* all others of one kind */
    RL_CHANGES_TOTAL,
} RlChangeRowKind;

typedef struct {
    RlChangeRowKind kind;
    char *name, *figures[RL_N_FIGURES];
    char *detail; /* its callers, and what else the figures do not say; may be empty */
    double before_ns, after_ns; /* for its bar */
    double regression_ns;
} RlChangeRow;

/* RlChangeRow. The caller unrefs the array. */
GArray *rl_comparison_word(const RlComparison *comparison, guint most_changes);
