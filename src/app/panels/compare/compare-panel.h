/* This capture against another. */
#pragma once

#include <gtk/gtk.h>

#include "app/state/state.h"

#define RL_TYPE_COMPARE_PANEL (rl_compare_panel_get_type())
G_DECLARE_FINAL_TYPE(RlComparePanel, rl_compare_panel, RL, COMPARE_PANEL, GtkBox)

GtkWidget *rl_compare_panel_new(RlState *state);

/* The file takes the side that the last one had: at first, "before". */
void rl_compare_panel_open(RlComparePanel *self, GFile *file);

/* For GFiles dropped on the page, at `x` in its window. FALSE if they are refused. */
gboolean rl_compare_panel_drop(RlComparePanel *self, const GSList *dropped, double x);
