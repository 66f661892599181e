/* What the pointer does on the timeline: the wheel, dragging, clicking, touch and the tooltip. */
#pragma once

#include <gtk/gtk.h>
#include <rankline/render/timeline.h>

#include "app/state/state.h"

#define RL_LEGEND_HEIGHT 26

/* The timeline as it is now drawn in `area`. */
RlLayout rl_timeline_layout(RlState *state, GtkWidget *area);

/* Gives `area` its controllers, which keep a reference to `state`. A right click activates
 * "timeline.menu-at" with its point. */
void rl_timeline_add_input(GtkWidget *area, RlState *state);
