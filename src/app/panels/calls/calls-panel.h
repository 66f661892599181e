/* The call tree, sharing its selection with the timeline. */
#pragma once

#include <gtk/gtk.h>

#include "app/state/state.h"

#define RL_TYPE_CALLS_PANEL (rl_calls_panel_get_type())
G_DECLARE_FINAL_TYPE(RlCallsPanel, rl_calls_panel, RL, CALLS_PANEL, GtkBox)

GtkWidget *rl_calls_panel_new(RlState *state);
