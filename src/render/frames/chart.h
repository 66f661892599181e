/* Frames as bars over pixel columns, however many fall in one. */
#pragma once

#include <rankline/render/overview.h>

#include "render/timeline-private.h"

#define RL_MATCH_HEIGHT 6
#define RL_CHART_BOTTOM (RL_OVERVIEW_HEIGHT - 2)
#define RL_CHART_HEIGHT (RL_CHART_BOTTOM - RL_MATCH_HEIGHT - 1)

/* What gives the chart its scale: the budget or, if that is far above every frame, the worst. */
typedef struct {
    gboolean is_budget;
    gint64 worst_ns;
    double y;
} RlChartLine;

RlChartLine rl_paint_frame_chart(RlPainter *painter, const RlScene *scene,
                                 const RlPixelColumns *columns);

/* The frame that a pointer on this column means. */
RlStripHit rl_frame_chart_hit(const RlScene *scene, const RlPixelColumns *columns, int column);
