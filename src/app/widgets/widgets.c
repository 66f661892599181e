/* Helpers for UI files, controllers, bindings and menus. */
#include "widgets.h"

GtkBuilder *rl_load_ui(const char *name)
{
    g_autofree char *path = g_strconcat(RL_RESOURCES, name, ".ui", NULL);
    return gtk_builder_new_from_resource(path);
}

gpointer rl_add_controller(gpointer widget, gpointer controller)
{
    gtk_widget_add_controller(widget, controller);
    return controller;
}

static GMenuModel *find_menu(const char *id)
{
    static GtkBuilder *menus;
    if (!menus)
        menus = rl_load_ui("menus");
    return G_MENU_MODEL(gtk_builder_get_object(menus, id));
}

typedef struct {
    GtkWidget *widget;
    void (*update)(gpointer widget);
    gboolean stale;
} Follower;

static void on_followed(Follower *follower)
{
    follower->stale = !gtk_widget_get_mapped(follower->widget);
    if (!follower->stale)
        follower->update(follower->widget);
}

static void on_follower_mapped(Follower *follower)
{
    if (follower->stale)
        on_followed(follower);
}

static void free_follower(gpointer follower, GClosure *closure)
{
    g_free(follower);
}

void rl_follow(gpointer widget, gpointer object, const char *properties, GCallback update)
{
    Follower *follower =
        g_memdup2(&(Follower){widget, (void (*)(gpointer))update, TRUE}, sizeof(Follower));
    g_auto(GStrv) names = g_strsplit(properties, " ", -1);
    for (char **name = names; *name; name++) {
        g_autofree char *signal = g_strconcat("notify::", *name, NULL);
        GClosure *closure = g_cclosure_new_swap(G_CALLBACK(on_followed), follower, NULL);
        g_object_watch_closure(widget, closure);
        g_signal_connect_closure(object, signal, closure, FALSE);
    }
    g_signal_connect_data(widget, "map", G_CALLBACK(on_follower_mapped), follower, free_follower,
                          G_CONNECT_SWAPPED);
    on_followed(follower);
}

void rl_set_class(gpointer widget, const char *name, gboolean has)
{
    (has ? gtk_widget_add_css_class : gtk_widget_remove_css_class)(widget, name);
}

void rl_show_text(GtkLabel *label, const char *text)
{
    gtk_label_set_text(label, text);
    gtk_widget_set_visible(GTK_WIDGET(label), text != NULL);
}

void rl_show_menu(GtkWidget **menu, gpointer parent, const char *id, GtkWidget *widget, double x,
                  double y)
{
    if (!*menu) {
        *menu = gtk_popover_menu_new_from_model(find_menu(id));
        gtk_widget_set_parent(*menu, parent);
        gtk_widget_set_halign(*menu, GTK_ALIGN_START);
        gtk_popover_set_has_arrow(GTK_POPOVER(*menu), FALSE);
        if (gtk_widget_get_has_tooltip(widget))
            g_object_bind_property(*menu, "visible", widget, "has-tooltip",
                                   G_BINDING_INVERT_BOOLEAN);
    }
    gtk_widget_translate_coordinates(widget, parent, x, y, &x, &y);
    gtk_popover_set_pointing_to(GTK_POPOVER(*menu), &(GdkRectangle){(int)x, (int)y, 1, 1});
    gtk_popover_popup(GTK_POPOVER(*menu));
}

gboolean rl_activate_detailed(gpointer widget, const char *detailed_action)
{
    g_autofree char *name = NULL;
    g_autoptr(GVariant) parameter = NULL;
    return g_action_parse_detailed_name(detailed_action, &name, &parameter, NULL) &&
           gtk_widget_activate_action_variant(widget, name, parameter);
}

static void create_menu(GtkMenuButton *button, gpointer id)
{
    if (!gtk_menu_button_get_menu_model(button))
        gtk_menu_button_set_menu_model(button, find_menu(id));
}

void rl_set_lazy_menu(GtkMenuButton *button, const char *id)
{
    gtk_menu_button_set_create_popup_func(button, create_menu, (gpointer)id, NULL);
}

gboolean rl_close_menus(GtkWindow *window)
{
    for (GtkWidget *widget = gtk_window_get_focus(window); widget;
         widget = gtk_widget_get_parent(widget))
        if (GTK_IS_POPOVER(widget))
            gtk_popover_popdown(GTK_POPOVER(widget));
    return GDK_EVENT_PROPAGATE;
}

GtkWidget *rl_activate_on_enter(GtkWidget *row)
{
    GtkShortcut *enter =
        gtk_shortcut_new(gtk_shortcut_trigger_parse_string("Return|KP_Enter"),
                         GTK_SHORTCUT_ACTION(g_object_ref(gtk_activate_action_get())));
    gtk_shortcut_controller_add_shortcut(rl_add_controller(row, gtk_shortcut_controller_new()),
                                         enter);
    return row;
}

void rl_close_on_escape(GtkWindow *window)
{
    g_signal_connect(window, "close-request", G_CALLBACK(rl_close_menus), NULL);
    GtkShortcut *escape = gtk_shortcut_new(gtk_keyval_trigger_new(GDK_KEY_Escape, 0),
                                           gtk_named_action_new("window.close"));
    gtk_shortcut_controller_add_shortcut(rl_add_controller(window, gtk_shortcut_controller_new()),
                                         escape);
}
