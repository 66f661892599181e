/* The status bar: what the capture holds, and a passing message or what the axis means. */
#pragma once

#include <gtk/gtk.h>

#include "app/state/state.h"

#define RL_TYPE_STATUS_PANEL (rl_status_panel_get_type())
G_DECLARE_FINAL_TYPE(RlStatusPanel, rl_status_panel, RL, STATUS_PANEL, GtkBox)

GtkWidget *rl_status_panel_new(RlState *state);
