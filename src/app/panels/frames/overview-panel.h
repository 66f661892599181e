/* The strip that shows the whole capture. Drag the visible range, or its edges, or a new one. */
#pragma once

#include <gtk/gtk.h>

#include "app/state/state.h"

#define RL_TYPE_OVERVIEW_PANEL (rl_overview_panel_get_type())
G_DECLARE_FINAL_TYPE(RlOverviewPanel, rl_overview_panel, RL, OVERVIEW_PANEL, GtkDrawingArea)

GtkWidget *rl_overview_panel_new(RlState *state);
