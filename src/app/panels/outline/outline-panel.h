/* The outline of the selected range, or else of the visible one. */
#pragma once

#include <gtk/gtk.h>

#include "app/state/state.h"

#define RL_TYPE_OUTLINE_PANEL (rl_outline_panel_get_type())
G_DECLARE_FINAL_TYPE(RlOutlinePanel, rl_outline_panel, RL, OUTLINE_PANEL, GtkBox)

GtkWidget *rl_outline_panel_new(RlState *state);
