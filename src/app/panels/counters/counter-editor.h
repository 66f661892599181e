/* The dialog in which counters are added, changed and removed. */
#pragma once

#include <gtk/gtk.h>

#include "app/state/state.h"

/* Opens it over the window of `widget`; with `adding`, on a new counter. */
void rl_counter_editor_show(RlState *state, GtkWidget *widget, gboolean adding);
