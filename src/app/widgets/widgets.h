/* Small things that the panels and dialogs all need of GTK. */
#pragma once

#include <gtk/gtk.h>

#define RL_RESOURCES "/org/rankline/Rankline/"

/* Builds a file of ui/, named without its extension. The caller unrefs the builder. */
GtkBuilder *rl_load_ui(const char *name);

/* Adds a controller to a widget, and returns it. */
gpointer rl_add_controller(gpointer widget, gpointer controller);

/* Connects a handler that takes `self` first, for as long as that lives. */
#define RL_CONNECT(self, object, signal, handler)                                                  \
    g_signal_connect_object(object, signal, G_CALLBACK(handler), self, G_CONNECT_SWAPPED)

/* Calls `update(widget)` now, and whenever one of the space-separated `properties` of `object`
 * changes; or, if the widget is not on screen then, when it next is. */
void rl_follow(gpointer widget, gpointer object, const char *properties, GCallback update);

/* Sets a label's text, and hides the label if that is NULL. */
void rl_show_text(GtkLabel *label, const char *text);

/* Adds or removes a CSS class. */
void rl_set_class(gpointer widget, const char *name, gboolean has);

/* Shows a menu of ui/menus.ui at a point of `widget`. The first call makes `*menu`, a child of
 * `parent`, which must be a GtkBox or a GtkGrid: those dispose of it themselves. */
void rl_show_menu(GtkWidget **menu, gpointer parent, const char *id, GtkWidget *widget, double x,
                  double y);

/* Gives a button a menu of ui/menus.ui, built when it is first opened. `id` must be static. */
void rl_set_lazy_menu(GtkMenuButton *button, const char *id);

/* Activates an action written with its parameter, such as "view.zoom(1)". FALSE if there is none.
 */
gboolean rl_activate_detailed(gpointer widget, const char *detailed_action);

/* Without this, the window's own use of Enter would come first. Returns `row`. */
GtkWidget *rl_activate_on_enter(GtkWidget *row);

void rl_close_on_escape(GtkWindow *window);

/* For "close-request". In GTK 4.8 a menu that is open when its window goes keeps all input. */
gboolean rl_close_menus(GtkWindow *window);
