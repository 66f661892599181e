/* What is known of the selected call or range. */
#pragma once

#include <gtk/gtk.h>

#include "app/state/state.h"

#define RL_TYPE_DETAILS_PANEL (rl_details_panel_get_type())
G_DECLARE_FINAL_TYPE(RlDetailsPanel, rl_details_panel, RL, DETAILS_PANEL, GtkBox)

GtkWidget *rl_details_panel_new(RlState *state);
