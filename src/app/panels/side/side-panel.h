/* The side pane: the details of the selection or, with none, the findings; and the notes. */
#pragma once

#include <gtk/gtk.h>

#include "app/state/state.h"

#define RL_TYPE_SIDE_PANEL (rl_side_panel_get_type())
G_DECLARE_FINAL_TYPE(RlSidePanel, rl_side_panel, RL, SIDE_PANEL, GtkBox)

GtkWidget *rl_side_panel_new(RlState *state);

/* Clears the selection, and gives the findings the keyboard. */
void rl_side_panel_show_findings(RlSidePanel *self);
