/* A bar and a Cancel button, shown once work has gone on for a while. */
#pragma once

#include <gtk/gtk.h>

#include "app/state/state.h"

#define RL_TYPE_PROGRESS_PANEL (rl_progress_panel_get_type())
G_DECLARE_FINAL_TYPE(RlProgressPanel, rl_progress_panel, RL, PROGRESS_PANEL, GtkBox)

GtkWidget *rl_progress_panel_new(RlState *state);
