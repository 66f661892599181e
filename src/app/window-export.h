/* The window's Export menu. */
#pragma once

#include <gtk/gtk.h>

#include "state/state.h"

/* Adds the Export menu's actions to `map`. They borrow the window and its state. */
void rl_window_add_export(GtkWidget *window, GActionMap *map, RlState *state);
