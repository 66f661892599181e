/* The search bar. */
#pragma once

#include <gtk/gtk.h>

#include "app/state/state.h"

#define RL_TYPE_SEARCH_PANEL (rl_search_panel_get_type())
G_DECLARE_FINAL_TYPE(RlSearchPanel, rl_search_panel, RL, SEARCH_PANEL, GtkBox)

GtkWidget *rl_search_panel_new(RlState *state);

/* Shows it, ready for typing. */
void rl_search_panel_open(RlSearchPanel *self);
