/* GTK 4.8 does not follow the desktop's dark preference, so it is read from the settings portal. */
#include "application.h"

#define PORTAL "org.freedesktop.portal.Desktop"
#define PORTAL_PATH "/org/freedesktop/portal/desktop"
#define PORTAL_SETTINGS "org.freedesktop.portal.Settings"
#define APPEARANCE "org.freedesktop.appearance"
#define PREFER_DARK 1U

static gboolean desktop_is_dark;

/* From GTK 4.20 on, the desktop's colour scheme overrides a preference for light. */
static void set_colour_scheme(GtkSettings *gtk, const char *choice)
{
    static const char name[] = "gtk-interface-color-scheme";
    GParamSpec *spec = g_object_class_find_property(G_OBJECT_GET_CLASS(gtk), name);
    const GEnumValue *scheme =
        spec ? g_enum_get_value_by_nick(G_PARAM_SPEC_ENUM(spec)->enum_class, choice) : NULL;
    if (scheme)
        g_object_set(gtk, name, scheme->value, NULL);
    else if (spec)
        gtk_settings_reset_property(gtk, name);
}

static void apply(GSettings *settings)
{
    g_autofree char *choice = g_settings_get_string(settings, "theme");
    GtkSettings *gtk = gtk_settings_get_default();
    const gboolean follows = g_str_equal(choice, "system");
    g_autofree char *name = NULL;
    gboolean dark;
    g_object_get(gtk, "gtk-theme-name", &name, "gtk-application-prefer-dark-theme", &dark, NULL);
    set_colour_scheme(gtk, choice);
    /* A theme such as Adwaita-dark is dark whatever is preferred. */
    if (g_str_equal(choice, "light") && name && g_str_has_suffix(name, "-dark")) {
        name[strlen(name) - strlen("-dark")] = '\0';
        g_object_set(gtk, "gtk-theme-name", name, NULL);
    } else if (follows) {
        gtk_settings_reset_property(gtk, "gtk-theme-name");
    }
    if (follows && !desktop_is_dark)
        gtk_settings_reset_property(gtk, "gtk-application-prefer-dark-theme");
    else if (dark == g_str_equal(choice, "light"))
        g_object_set(gtk, "gtk-application-prefer-dark-theme", !dark, NULL);
}

static void take_scheme(GSettings *settings, GVariant *wrapped)
{
    g_autoptr(GVariant) value = g_variant_ref(wrapped);
    while (g_variant_is_container(value) && g_variant_n_children(value) > 0) {
        g_autoptr(GVariant) outer = value;
        value = g_variant_get_child_value(outer, g_variant_n_children(outer) - 1);
    }
    const gboolean dark = g_variant_is_of_type(value, G_VARIANT_TYPE_UINT32) &&
                          g_variant_get_uint32(value) == PREFER_DARK;
    if (dark != desktop_is_dark) {
        desktop_is_dark = dark;
        apply(settings);
    }
}

static void on_portal_signal(GDBusConnection *bus, const char *sender, const char *path,
                             const char *interface, const char *signal, GVariant *arguments,
                             gpointer settings)
{
    const char *key = "";
    if (g_variant_is_of_type(arguments, G_VARIANT_TYPE("(ssv)")))
        g_variant_get_child(arguments, 1, "&s", &key);
    if (g_str_equal(key, "color-scheme"))
        take_scheme(settings, arguments);
}

static void on_portal_reply(GObject *bus, GAsyncResult *result, gpointer settings)
{
    g_autoptr(GVariant) reply = g_dbus_connection_call_finish(G_DBUS_CONNECTION(bus), result, NULL);
    if (reply)
        take_scheme(settings, reply);
}

void rl_follow_theme(GSettings *settings)
{
    g_autofree char *choice = g_settings_get_string(settings, "theme");
    GDBusConnection *bus = g_application_get_dbus_connection(g_application_get_default());
    g_signal_connect(settings, "changed::theme", G_CALLBACK(apply), NULL);
    if (!g_str_equal(choice, "system"))
        apply(settings);
    if (!bus)
        return;
    g_dbus_connection_signal_subscribe(bus, PORTAL, PORTAL_SETTINGS, "SettingChanged", PORTAL_PATH,
                                       APPEARANCE, G_DBUS_SIGNAL_FLAGS_NONE, on_portal_signal,
                                       g_object_ref(settings), g_object_unref);
    g_dbus_connection_call(bus, PORTAL, PORTAL_PATH, PORTAL_SETTINGS, "Read",
                           g_variant_new("(ss)", APPEARANCE, "color-scheme"), NULL,
                           G_DBUS_CALL_FLAGS_NONE, -1, NULL, on_portal_reply, settings);
}
