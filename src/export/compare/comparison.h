/* The body of a comparison's picture. */
#pragma once

#include <rankline/export/picture.h>

enum {
    RL_FIGURE_BEFORE,
    RL_FIGURE_AFTER,
    RL_FIGURE_CHANGE,
    RL_FIGURE_FACTOR,
    RL_N_FIGURES
};

typedef struct {
    char *name, *figures[RL_N_FIGURES];
    char *detail; /* its callers, and what else the figures do not say; may be empty */
    double before_ns, after_ns, regression_ns;
} RlChangeRow;

/* What the picture says. */
typedef struct {
    GArray *rows;       /* RlChangeRow: total Busy, then the real changes */
    GPtrArray *summary; /* a sentence for each kind of function that has no row */
} RlComparisonText;

void rl_comparison_text_init(RlComparisonText *text, const RlComparison *comparison);
void rl_comparison_text_clear(RlComparisonText *text);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(RlComparisonText, rl_comparison_text_clear)

/* Paints at the origin, beneath the picture's flame graph if it has one, and returns its height.
 * It sums up the changes that it leaves out, so only the graph can be `cut`. */
int rl_paint_comparison(RlPainter *painter, const RlPicture *picture, int width, gboolean *cut);
