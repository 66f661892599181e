/* The table of functions, and the closer look at the chosen one. */
#pragma once

#include <gtk/gtk.h>

#include "app/state/state.h"

#define RL_TYPE_FUNCTIONS_PANEL (rl_functions_panel_get_type())
G_DECLARE_FINAL_TYPE(RlFunctionsPanel, rl_functions_panel, RL, FUNCTIONS_PANEL, GtkBox)

GtkWidget *rl_functions_panel_new(RlState *state);
