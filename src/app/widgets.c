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

static gboolean remove_popover(gpointer popover)
{
    gtk_widget_unparent(popover);
    return G_SOURCE_REMOVE;
}

/* Its action runs after it closes, and needs the parent until then. */
static void on_menu_closed(GtkWidget *popover)
{
    g_idle_add_full(G_PRIORITY_DEFAULT_IDLE, remove_popover, g_object_ref(popover), g_object_unref);
}

void rl_show_menu(GtkWidget *widget, const char *id, double x, double y)
{
    GtkWidget *popover = gtk_popover_menu_new_from_model(find_menu(id));
    GtkWidget *box = gtk_widget_get_ancestor(widget, GTK_TYPE_BOX);
    gtk_widget_translate_coordinates(widget, box, x, y, &x, &y);
    gtk_widget_set_parent(popover, box);
    gtk_widget_set_halign(popover, GTK_ALIGN_START);
    gtk_popover_set_has_arrow(GTK_POPOVER(popover), FALSE);
    gtk_popover_set_pointing_to(GTK_POPOVER(popover), &(GdkRectangle){(int)x, (int)y, 1, 1});
    g_signal_connect(popover, "closed", G_CALLBACK(on_menu_closed), NULL);
    g_object_bind_property(popover, "visible", widget, "has-tooltip", G_BINDING_INVERT_BOOLEAN);
    gtk_popover_popup(GTK_POPOVER(popover));
}

gboolean rl_activate_detailed(gpointer widget, const char *detailed_action)
{
    g_autofree char *name = NULL;
    g_autoptr(GVariant) parameter = NULL;
    return g_action_parse_detailed_name(detailed_action, &name, &parameter, NULL) &&
           gtk_widget_activate_action_variant(widget, name, parameter);
}

void rl_set_accessible_name(gpointer widget, const char *name)
{
    gtk_accessible_update_property(widget, GTK_ACCESSIBLE_PROPERTY_LABEL, name, -1);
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

void rl_close_on_escape(GtkWindow *window)
{
    GtkShortcut *escape = gtk_shortcut_new(gtk_keyval_trigger_new(GDK_KEY_Escape, 0),
                                           gtk_named_action_new("window.close"));
    gtk_shortcut_controller_add_shortcut(rl_add_controller(window, gtk_shortcut_controller_new()),
                                         escape);
}
