/* A breakdown as the table under a picture's timeline. */
#pragma once

#include <rankline/analysis/breakdown.h>
#include <rankline/render/painter.h>

#define RL_BREAKDOWN_FIGURES 3

/* One row in words. A column that the table lacks is empty in every row. */
typedef struct {
    char *name;   /* owned */
    char *detail; /* the same: its caller or its thread; may be NULL */
    RlShortText figures[RL_BREAKDOWN_FIGURES];
} RlBreakdownLine;

void rl_breakdown_line_clear(RlBreakdownLine *line);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(RlBreakdownLine, rl_breakdown_line_clear)

/* The caller clears the result. */
RlBreakdownLine rl_breakdown_line(const RlBreakdown *breakdown, RlCapture *capture, guint index);

/* Paints at the origin, and returns the height. */
int rl_paint_breakdown(RlPainter *painter, const RlBreakdown *breakdown, int width);
