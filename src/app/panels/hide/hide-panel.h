/* The popover for hiding functions by pattern and limiting the rank. */
#pragma once

#include <gtk/gtk.h>

#include "app/state/state.h"

#define RL_TYPE_HIDE_PANEL (rl_hide_panel_get_type())
G_DECLARE_FINAL_TYPE(RlHidePanel, rl_hide_panel, RL, HIDE_PANEL, GtkBox)

GtkWidget *rl_hide_panel_new(RlState *state);
