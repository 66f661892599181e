/* Painting and hit testing a flame graph. */
#pragma once

#include <rankline/analysis/stacks.h>
#include <rankline/render/timeline.h>

/* A part of a flame graph. It borrows its pointers. */
typedef struct {
    RlFlame *flame;
    double from, to;       /* in the weight's units */
    const guint8 *matches; /* for each function; NULL with no search */
} RlFlameView;

/* A view's `matches` for a search, or NULL for none. A path lights the function that it ends in.
 * The caller frees them. */
guint8 *rl_flame_match(const RlCapture *capture, const char *pattern);

/* Paints the rows from `first_row` on that fit in the height. */
void rl_paint_flame(RlPainter *painter, const RlFlameView *view, guint32 first_row, int width,
                    int height);

/* Down to the last row that has a box in view of a pixel or more. */
guint32 rl_flame_rows_in_view(const RlFlameView *view, int width);

/* Frames a box, whose row is at `y`. */
void rl_paint_flame_cursor(RlPainter *painter, const RlFlameView *view, const RlFlameBox *box,
                           int y, int width);

/* What the colours of a comparison's flame graph mean. Returns its height. */
int rl_paint_change_legend(RlPainter *painter, int y, int width);

/* The box (borrowed) at a point, or NULL. */
const RlFlameBox *rl_flame_view_hit(const RlFlameView *view, guint32 row, double x, int width);

/* "12 ms (3.1%)", "40 calls (3.1%)" or "3.1% ± 0.9% (12 samples)". The caller frees it. */
char *rl_flame_describe(const RlFlame *flame, gint64 weight);
