/* The outline: a row for each call path in a range, with marks on the timeline's axis. */
#pragma once

#include <rankline/analysis/outline.h>
#include <rankline/render/timeline.h>

#define RL_OUTLINE_HEADER_HEIGHT 23
/* Marks are found once, in this many columns, and then scaled to any width. */
#define RL_OUTLINE_COLUMNS 2048

/* One call, or a run of narrow ones. */
typedef struct {
    guint16 first, last; /* columns */
    guint8 narrow, matches;
} RlOutlineMark;

/* It never changes once made, so any thread may read it. */
typedef struct {
    RlPaths *paths;
    RlRange range;
    RlAxis axis;
    double from, to; /* the positions that the marks span */
    RlArray *marks;  /* for each path, RlOutlineMark from left to right */
    guint8 *shown;   /* for each path, its RlPathState by default */
} RlOutline;

/* Lights the scene's search. The caller frees the result. */
RlOutline *rl_outline_for_scene(const RlScene *scene, const RlRange *range,
                                const RlProgress *progress, GError **error);
void rl_outline_free(RlOutline *outline);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(RlOutline, rl_outline_free)

/* A call of a path that lies between two shares of the marks' span, or else its longest. */
RlCallRef rl_outline_find_call(const RlOutline *outline, guint32 path, double from, double to);

/* Paints the header and the default rows at the origin. Returns the height. */
int rl_paint_outline(RlPainter *painter, const RlScene *scene, const RlOutline *outline, int width);

/* Some rows of an outline. It borrows its pointers. */
typedef struct {
    const RlOutline *outline;
    const guint8 *shown;
    const GArray *rows; /* of those paths */
    gboolean expanders;
    guint cursor; /* a row, or RL_NONE */
} RlOutlineView;

/* Where the columns lie. */
typedef struct {
    int width;
    double indent;
    int names_end, calls_end, totals_end, marks_start;
} RlOutlineLayout;

RlOutlineLayout rl_outline_layout(RlPainter *painter, const RlOutlineView *view, int width);

/* Where a row begins: its expander, if it has one, is RL_ROW_HEIGHT wide from here. */
static inline double rl_outline_row_x(const RlOutlineLayout *layout, const RlOutlineRow *row)
{
    return (int)(row->path.depth * layout->indent);
}

/* Paints the header, and the rows from `first_row` on that fit in the height. */
void rl_paint_outline_view(RlPainter *painter, const RlScene *scene, const RlOutlineView *view,
                           const RlOutlineLayout *layout, guint first_row, int height);
