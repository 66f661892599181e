/* The timeline, with its overview and scrollbars. */
#pragma once

#include <gtk/gtk.h>

#include "app/state/state.h"

#define RL_TYPE_TIMELINE_PANEL (rl_timeline_panel_get_type())
G_DECLARE_FINAL_TYPE(RlTimelinePanel, rl_timeline_panel, RL, TIMELINE_PANEL, GtkGrid)

GtkWidget *rl_timeline_panel_new(RlState *state);

void rl_timeline_panel_focus(RlTimelinePanel *self);

/* Scrolls the ranks down (1) or up (-1). */
void rl_timeline_panel_turn_page(RlTimelinePanel *self, int direction);
