/* What the user must know before trusting the view: damage, what is hidden, and failures. */
#pragma once

#include <gtk/gtk.h>

#include "app/state/document.h"

#define RL_TYPE_BANNERS_PANEL (rl_banners_panel_get_type())
G_DECLARE_FINAL_TYPE(RlBannersPanel, rl_banners_panel, RL, BANNERS_PANEL, GtkBox)

/* Adds to `map` the action "show-banners", which brings back those that were dismissed. */
GtkWidget *rl_banners_panel_new(RlDocument *document, GActionMap *map);
