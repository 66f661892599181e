/* What the painters of overlays and of notes share. */
#pragma once

#include "timeline-private.h"

/* Frames, waits and the selected range are labelled in the ruler's second line. */
#define RL_STRIP_TOP 20

static inline gboolean rl_layout_has_track(const RlLayout *layout, guint32 track)
{
    return !layout->lanes || layout->lanes->rows[track] > 0;
}

static inline double rl_layout_call_y(const RlLayout *layout, RlCallRef call)
{
    return CLAMP(rl_layout_y(layout, rl_layout_row_top(layout, call)), -100, layout->height + 100);
}

void rl_paint_notes(RlPainter *painter, const RlLayout *layout);
