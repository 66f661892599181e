/* Asks where to export, and starts the export. */
#include <rankline/view/occurrence.h>

#include "panels/export/export.h"
#include "state/actions.h"
#include "widgets/file-dialog.h"
#include "window-private.h"

static RlPicture timeline_picture(RlState *state)
{
    return (RlPicture){.scene = rl_state_get_scene(state),
                       .range = rl_scene_subject(rl_state_get_scene(state), NULL).range};
}

static void use_picture(GSimpleAction *action, GVariant *unused, gpointer window)
{
    RlState *state = ((RlWindow *)window)->state;
    rl_use_picture(state, window, g_action_get_name(G_ACTION(action)), timeline_picture(state));
}

static void copy_command(GSimpleAction *action, GVariant *unused, gpointer window)
{
    RlState *state = ((RlWindow *)window)->state;
    GFile *opened = rl_state_get_file(state);
    g_auto(RlOptions) options = {0};
    rl_scene_describe(rl_state_get_scene(state), FALSE, &options);
    options.finding =
        rl_scene_name_finding(rl_state_get_scene(state), rl_state_get_scene(state)->finding);
    options.counters = g_strdup(rl_state_get_counters_path(state));
    g_autofree char *file = !opened                    ? g_strdup("-")
                            : g_file_is_native(opened) ? g_file_get_path(opened)
                                                       : g_file_get_uri(opened);
    g_autofree char *command = rl_options_command(&options, file);
    gdk_clipboard_set_text(gtk_widget_get_clipboard(window), command);
    rl_state_say(state, _("Copied the command that opens this view."));
}

typedef struct {
    RlState *state;
    RlExport *export;
} Request;

static void free_request(gpointer data)
{
    g_autofree Request *request = data;
    g_object_unref(request->state);
    rl_export_free(request->export);
}

static void on_destination(gpointer data, GFile *file)
{
    const Request *request = data;
    rl_export_start(request->state, request->export, file);
}

/* The parameter is a format's extension, or "spread" for JSON with spread times, or "counted" for
 * stacks weighed by calls. */
static void export_data(GSimpleAction *action, GVariant *parameter, gpointer window)
{
    RlState *state = ((RlWindow *)window)->state;
    const char *word = g_variant_get_string(parameter, NULL);
    RlExport export = {.picture = timeline_picture(state),
                       .spread = g_str_equal(word, "spread"),
                       .weight = g_str_equal(word, "counted") ? RL_WEIGHT_CALLS : RL_WEIGHT_TIME};
    export.format =
        export.spread ? RL_EXPORT_JSON
        : export.weight == RL_WEIGHT_CALLS
            ? RL_EXPORT_FOLDED
            : (RlExportFormat)rl_export_format_for(word, RL_EXPORT_PNG, RL_EXPORT_HTML, NULL);
    export.picture.width = RL_PICTURE_TRACKER_WIDTH;
    g_autofree char *name = rl_export_suggest_name(&export);
    rl_choose_destination(
        window, name, on_destination,
        g_memdup2(&(Request){g_object_ref(state), rl_export_copy(&export)}, sizeof(Request)),
        free_request);
}

void rl_window_add_export(RlWindow *self, GActionMap *map)
{
    static const GActionEntry entries[] = {
        RL_ACTION("export-picture", use_picture, NULL),
        RL_ACTION("copy-picture", use_picture, NULL), RL_ACTION("copy-command", copy_command, NULL),
        RL_ACTION("export", export_data, "s"), RL_ACTION("export-calls", export_data, "s")};
    g_action_map_add_action_entries(map, entries, G_N_ELEMENTS(entries), self);
}
