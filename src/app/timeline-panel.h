#pragma once

#include <rankline/render/timeline.h>

#include "canvas.h"
#include "panel.h"

typedef struct {
    RlPanel panel;
    GtkWidget *area;
    GtkAdjustment *across, *down;
    RlCanvas canvas;
    gboolean adjusting;
    double pointer_x;
    struct {
        enum {
            RL_DRAG_UNDECIDED,
            RL_DRAG_PAN,
            RL_DRAG_RANGE
        } kind;
        gboolean measures;
        double x, y, from, to, scroll;
    } drag;
    double pinch;
} RlTimelinePanel;

RlLayout rl_timeline_panel_layout(const RlTimelinePanel *self);
void rl_timeline_panel_scroll_to(RlTimelinePanel *self, double scroll);

/* Connects the pointer, the wheel, touch and the tooltip. */
void rl_timeline_panel_add_input(RlTimelinePanel *self);
