/* The counters' balance by caller, and their editor. */
#pragma once

#include <gtk/gtk.h>

#include "app/state/state.h"

#define RL_TYPE_COUNTERS_PANEL (rl_counters_panel_get_type())
G_DECLARE_FINAL_TYPE(RlCountersPanel, rl_counters_panel, RL, COUNTERS_PANEL, GtkBox)

GtkWidget *rl_counters_panel_new(RlState *state);
