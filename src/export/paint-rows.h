/* The table in a picture. Each row has a name, a faint detail, figures and a bar. */
#pragma once

#include <rankline/render/painter.h>

#define RL_MOST_FIGURES 4

/* It borrows its texts, of which all but the name may be NULL. */
typedef struct {
    const char *name, *detail;
    RlColour ink, colour; /* of its name, and of its bar */
    guint depth;
    gboolean bold;
    gboolean set_apart; /* from the rows above it */
    gboolean whole; /* its name takes more lines rather than be cut; so does a bold one's detail */
    struct {
        const char *text;
        RlColour ink;
        gboolean bold;
    } figures[RL_MOST_FIGURES];
    double grey, coloured; /* the two parts of its bar, in any unit that all rows share */
} RlPaintedRow;

/* The first row is the heading. The bars take `bars_share` of the width, if the names can spare
 * that. Returns the height. */
int rl_paint_rows(RlPainter *painter, const RlPaintedRow *rows, guint count, double bars_share,
                  int top, int width);
