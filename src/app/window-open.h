/* The ways in which a capture reaches a window: the dialog, the recent list, pasting and dropping.
 */
#pragma once

#include <gtk/gtk.h>

#include "state/document.h"

/* The window must have the signal "open" (GFile *, GBytes *), which these emit with one of the two.
 * They borrow `document`. */
void rl_window_add_opening(GtkApplicationWindow *window, RlDocument *document,
                           GtkMenuButton *recent_button, GtkBox *recent_box);
