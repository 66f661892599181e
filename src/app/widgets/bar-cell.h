/* Holds a table's cell and paints a bar behind it. */
#pragma once

#include <gtk/gtk.h>

#define RL_TYPE_BAR_CELL (rl_bar_cell_get_type())
G_DECLARE_FINAL_TYPE(RlBarCell, rl_bar_cell, RL, BAR_CELL, GtkWidget)

GtkWidget *rl_bar_cell_new(GtkWidget *child);
GtkWidget *rl_bar_cell_get_child(RlBarCell *self);

/* From -1 to 1. The sign chooses the colour. */
void rl_bar_cell_set_length(RlBarCell *self, double length);
