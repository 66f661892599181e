/* Sets up the application: its settings and its environment. */
#include "application.h"

#include <rankline/base/memory.h>

#include "resources.h"
#include "state/actions.h"
#include "widgets/widgets.h"

GSettings *rl_settings_new(GError **error)
{
    g_autofree char *folder = rl_installed_path("glib-2.0/schemas");
    GSettingsSchemaSource *system = g_settings_schema_source_get_default();
    g_autoptr(GSettingsSchemaSource) own =
        g_settings_schema_source_new_from_directory(folder, system, FALSE, NULL);
    g_autoptr(GSettingsSchema) schema =
        own || system ? g_settings_schema_source_lookup(own ? own : system, RL_APP_ID, TRUE) : NULL;
    if (schema)
        return g_settings_new_full(schema, NULL, NULL);
    g_set_error(error, RL_ERROR, RL_ERROR_INVALID,
                _("The settings schema is not installed. Run: glib-compile-schemas %s"), folder);
    return NULL;
}

void rl_application_prepare_environment(void)
{
    rl_memory_obey_limits(TRUE);
    /* Everything here is drawn with cairo, and starting OpenGL takes over a second with no GPU. */
    if (g_getenv("GSK_RENDERER"))
        return;
    g_setenv("GSK_RENDERER", "cairo", TRUE);
    if (gtk_get_minor_version() >= 16)
        g_setenv("GDK_DISABLE", "gl,vulkan", FALSE);
    else
        g_setenv("GDK_DEBUG", "gl-disable", FALSE);
}

static void quit(GSimpleAction *action, GVariant *unused, gpointer application)
{
    g_autoptr(GList) windows = g_list_copy(gtk_application_get_windows(application));
    for (const GList *window = windows; window; window = window->next)
        gtk_window_close(window->data);
}

static void on_startup(GtkApplication *application, GSettings *settings)
{
    static const GActionEntry actions[] = {RL_ACTION("quit", quit, NULL)};
    g_autoptr(GtkCssProvider) style = gtk_css_provider_new();
    gtk_css_provider_load_from_resource(style, RL_RESOURCES "style.css");
    gtk_style_context_add_provider_for_display(gdk_display_get_default(), GTK_STYLE_PROVIDER(style),
                                               GTK_STYLE_PROVIDER_PRIORITY_APPLICATION);
    /* Otherwise a label in GTK 4.8 reads the last widget to have the focus, even a freed one. */
    g_object_set(gtk_settings_get_default(), "gtk-label-select-on-focus", FALSE, NULL);
    gtk_window_set_default_icon_name(RL_APP_ID);
    g_action_map_add_action_entries(G_ACTION_MAP(application), actions, G_N_ELEMENTS(actions),
                                    application);
    rl_follow_theme(settings);
}

/* Each run is a process of its own, so that standard input and the working folder are its own. */
GtkApplication *rl_application_new(GSettings *settings)
{
    rl_register_resource();
    GtkApplication *application = gtk_application_new(RL_APP_ID, G_APPLICATION_NON_UNIQUE);
    g_set_application_name("Rankline");
    g_signal_connect_object(application, "startup", G_CALLBACK(on_startup), settings, 0);
    return application;
}
