/* The table of frames, and why the chosen one was slow. */
#pragma once

#include <gtk/gtk.h>

#include "app/state/state.h"

#define RL_TYPE_FRAMES_PANEL (rl_frames_panel_get_type())
G_DECLARE_FINAL_TYPE(RlFramesPanel, rl_frames_panel, RL, FRAMES_PANEL, GtkBox)

GtkWidget *rl_frames_panel_new(RlState *state);
