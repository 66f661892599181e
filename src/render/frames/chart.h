/* Frames as bars over pixel columns, however many fall in one. */
#pragma once

#include <rankline/render/overview.h>

#include "render/timeline-private.h"

/* The rectangle that a chart's data fill. */
typedef struct {
    int left, width;
    int bottom, height;
} RlPlot;

/* It borrows its pointers. */
typedef struct {
    const RlScene *scene;
    RlPlot plot;
    const RlPixelColumns *columns; /* along the timeline's axis; NULL for bars of one width */
    RlFrameSpan span;              /* the frames of those bars */
    const GArray *marked;          /* guint32, ascending: the frames in colour; may be NULL */
    guint32 shown;                 /* the frame that stands out, or RL_NONE */
    gboolean fault; /* the marked and shown frames are red if so, and otherwise blue */
} RlFrameChart;

/* The heights that give a chart its scale. */
typedef struct {
    gboolean has_budget; /* it is left out if it is far above every frame */
    double budget_y, worst_y;
    gint64 worst_ns;
} RlChartScale;

RlChartScale rl_paint_frame_chart(RlPainter *painter, const RlFrameChart *chart);

/* The frame that a pointer on this column means. */
RlStripHit rl_frame_chart_hit(const RlFrameChart *chart, int column);

/* Where the middle of a frame's bar is. */
double rl_frame_chart_x(const RlFrameChart *chart, guint32 frame);

static inline RlColour rl_chart_grey(const RlTheme *theme)
{
    return rl_mix(theme->faint, theme->paper, 66);
}

/* The colour of what a finding is about. It is red for a fault, and full only for what is shown. */
static inline RlColour rl_mark_colour(const RlTheme *theme, gboolean fault, gboolean shown)
{
    return rl_mix(fault ? theme->warning : theme->busy, theme->paper, shown ? 0 : 45);
}
