/* From the command line to the last window closing. */
#include <rankline/base/output.h>

#include "application.h"
#include "window.h"

static void on_activate(GtkApplication *application, GPtrArray *documents)
{
    /* A capture that is already loaded goes straight on screen, with no page before it. */
    while (g_main_context_iteration(NULL, FALSE))
        continue;
    while (documents->len > 0)
        rl_window_new(application, g_ptr_array_steal_index(documents, 0));
}

static gboolean parse(int argc, char **argv, RlOptions *options, GStrv *files, gboolean *version,
                      GError **error)
{
    const GOptionEntry entries[] = {
        {"version", 0, 0, G_OPTION_ARG_NONE, version, N_("Show the version"), NULL},
        {G_OPTION_REMAINING, 0, 0, G_OPTION_ARG_FILENAME_ARRAY, files, NULL, N_("[FILE…]")},
        {0},
    };
    g_autoptr(GOptionContext) context = g_option_context_new(NULL);
    g_option_context_set_summary(
        context, _("A timeline viewer for the call captures of Vivante GPU drivers"));
    g_option_context_add_main_entries(context, entries, GETTEXT_PACKAGE);
    rl_options_add_entries(options, context,
                           RL_OPTIONS_SCOPE | RL_OPTIONS_VIEW | RL_OPTIONS_TIMES |
                               RL_OPTIONS_COUNTERS);
    return g_option_context_parse(context, &argc, &argv, error);
}

static int run(GSettings *settings, GStrv files, const RlOptions *options)
{
    /* The captures load while GTK starts. */
    g_autoptr(GPtrArray) documents = g_ptr_array_new_with_free_func(g_object_unref);
    for (char **name = files; name && *name; name++) {
        g_autoptr(GFile) file = rl_file_for_argument(*name);
        g_ptr_array_add(documents, rl_document_new(settings, options));
        rl_document_open(documents->pdata[documents->len - 1], file, NULL);
    }
    if (documents->len == 0)
        g_ptr_array_add(documents, rl_document_new(settings, options));
    if (!gtk_init_check()) {
        g_printerr(
            "rankline: %s\n",
            _("There is no display to open a window on. “rankline-cli render” draws a picture without one."));
        return EXIT_FAILURE;
    }
    g_autoptr(GtkApplication) application = rl_application_new(settings);
    g_signal_connect(application, "activate", G_CALLBACK(on_activate), documents);
    return g_application_run(G_APPLICATION(application), 0, NULL);
}

int rl_viewer_main(int argc, char **argv)
{
    g_auto(RlOptions) options = {0};
    g_auto(GStrv) files = NULL;
    g_autoptr(GError) error = NULL;
    gboolean version = FALSE;
    rl_init_locale();
    gtk_disable_setlocale();
    rl_application_prepare_environment();
    rl_output_handle_signals();
    g_set_prgname("rankline");
    const gboolean parsed = parse(argc, argv, &options, &files, &version, &error);
    if (version) {
        g_print("rankline " RL_VERSION "\n");
        return EXIT_SUCCESS;
    }
    g_autoptr(GSettings) settings = parsed ? rl_settings_new(&error) : NULL;
    if (!settings) {
        g_printerr("rankline: %s\n", error->message);
        return EXIT_FAILURE;
    }
    const int status = run(settings, files, &options);
    rl_defer_finish();
    g_settings_sync();
    return status;
}
