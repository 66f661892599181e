/* The flame graph, zoomed and searched like the timeline. */
#pragma once

#include <gtk/gtk.h>

#include "app/state/state.h"

#define RL_TYPE_FLAME_PANEL (rl_flame_panel_get_type())
G_DECLARE_FINAL_TYPE(RlFlamePanel, rl_flame_panel, RL, FLAME_PANEL, GtkBox)

GtkWidget *rl_flame_panel_new(RlState *state);
void rl_flame_panel_focus(RlFlamePanel *self);
