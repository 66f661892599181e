/* Small things that the panels and dialogs all need of GTK. */
#pragma once

#include <gtk/gtk.h>

#define RL_RESOURCES "/org/rankline/Rankline/"

/* Builds a file of ui/, named without its extension. The caller unrefs the builder. */
GtkBuilder *rl_load_ui(const char *name);

/* Adds a controller to a widget, and returns it. */
gpointer rl_add_controller(gpointer widget, gpointer controller);

/* Shows a menu of ui/menus.ui at a point of `widget`. */
void rl_show_menu(GtkWidget *widget, const char *id, double x, double y);

/* Gives a button a menu of ui/menus.ui, built when it is first opened. `id` must be static. */
void rl_set_lazy_menu(GtkMenuButton *button, const char *id);

/* Activates an action written with its parameter, such as "view.zoom(1)". FALSE if there is none.
 */
gboolean rl_activate_detailed(gpointer widget, const char *detailed_action);

void rl_set_accessible_name(gpointer widget, const char *name);
void rl_close_on_escape(GtkWindow *window);
