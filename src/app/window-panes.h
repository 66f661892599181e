/* The window's size, and its two panes that can be resized and folded away. */
#pragma once

#include <gtk/gtk.h>

/* The lower pane is the end child of `rows`, and the side pane that of `columns`. Restores what was
 * saved, and adds the actions "lower-pane" and "side-pane". */
void rl_window_add_panes(GtkApplicationWindow *window, GSettings *settings, GtkPaned *rows,
                         GtkPaned *columns);

void rl_window_save_panes(GtkWindow *window, GSettings *settings, GtkPaned *rows,
                          GtkPaned *columns);

/* Without the timeline, the lower pane takes its room and cannot be folded. */
void rl_window_show_timeline(GtkApplicationWindow *window, GtkPaned *rows, gboolean shown);
