#include "export.h"

#include "canvas.h"
#include "file-dialog.h"

RlExport *rl_export_copy(const RlExport *export)
{
    RlExport *copy = g_memdup2(export, sizeof *export);
    RlPicture *picture = &copy->picture;
    picture->scene = rl_scene_copy(picture->scene);
    picture->title = g_strdup(picture->title);
    picture->before_title = g_strdup(picture->before_title);
    picture->flame.flame = picture->flame.flame ? rl_flame_ref(picture->flame.flame) : NULL;
    picture->comparison = picture->comparison ? rl_comparison_ref(picture->comparison) : NULL;
    copy->input = copy->input ? g_object_ref(copy->input) : NULL;
    return copy;
}

void rl_export_free(RlExport *export)
{
    rl_scene_free((RlScene *)export->picture.scene);
    g_free((char *)export->picture.title);
    g_free((char *)export->picture.before_title);
    g_clear_pointer(&export->picture.flame.flame, rl_flame_unref);
    g_clear_pointer(&export->picture.comparison, rl_comparison_unref);
    g_clear_object(&export->input);
    g_free(export);
}

typedef struct {
    RlState *state;
    RlExport *export;
    GFile *file;
} Writing;

static void free_writing(gpointer data)
{
    g_autofree Writing *writing = data;
    rl_export_free(writing->export);
    g_clear_object(&writing->file);
}

static gpointer write_file(const RlScene *scene, gconstpointer input, const RlProgress *progress,
                           GError **error)
{
    const Writing *writing = input;
    const char *path = g_file_peek_path(writing->file);
    if (!path)
        g_set_error_literal(error, RL_ERROR, RL_ERROR_INVALID,
                            _("Only a local or mounted folder can be exported to."));
    return path && rl_export(writing->export, path, progress, error) ? rl_file_title(writing->file)
                                                                     : NULL;
}

static void finish_writing(gpointer owner, gpointer result, const GError *error)
{
    RlState *state = ((Writing *)owner)->state;
    g_autofree char *name = result;
    g_autofree char *message = name ? g_strdup_printf(_("Saved %s."), name) : NULL;
    if (name)
        rl_state_say(state, message);
    else
        rl_state_complain(state, error);
}

static const RlWorkType write_work = {write_file, finish_writing, free_writing, g_free};

void rl_export_start(RlState *state, const RlExport *export, GFile *file)
{
    Writing *writing =
        g_memdup2(&(Writing){state, rl_export_copy(export), g_object_ref(file)}, sizeof(Writing));
    g_autofree char *name = g_file_get_basename(file);
    const int named = export->format <= RL_EXPORT_PDF
                          ? rl_export_format_for(name, RL_EXPORT_PNG, RL_EXPORT_PDF, NULL)
                          : -1;
    writing->export->format = named >= 0 ? (RlExportFormat)named : export->format;
    g_set_object(&writing->export->input, state->file);
    /* Each export is its own owner, so that a second one does not supersede it. */
    rl_crew_start(state->crew, &write_work, writing, NULL, writing);
}

char *rl_export_suggest_name(const RlExport *export)
{
    const char *title = export->picture.scene->title;
    return g_strdup_printf(
        "%.*s%s.%s", (int)strcspn(title, "."), title,
        export->format == RL_EXPORT_DATABASE || export->format == RL_EXPORT_JSON ? "-excerpt" : "",
        rl_export_words[export->format]);
}

gpointer rl_export_render(const RlScene *unused, gconstpointer export, const RlProgress *progress,
                          GError **error)
{
    cairo_surface_t *image = rl_picture_render(&((const RlExport *)export)->picture);
    if (cairo_surface_status(image) == CAIRO_STATUS_SUCCESS)
        return rl_texture_for(image);
    cairo_surface_destroy(image);
    rl_fail_memory(error);
    return NULL;
}

static void take_copy(gpointer state, gpointer result, const GError *error)
{
    g_autoptr(GdkTexture) texture = result;
    if (!texture) {
        rl_state_complain(state, error);
        return;
    }
    gdk_clipboard_set_texture(gdk_display_get_clipboard(gdk_display_get_default()), texture);
    rl_state_say(state, _("Copied the picture."));
}

static const RlWorkType copy_work = {rl_export_render, take_copy, (GDestroyNotify)rl_export_free,
                                     g_object_unref};

void rl_picture_match_screen(RlPicture *picture, GtkWidget *widget)
{
    picture->width = CLAMP(gtk_widget_get_width(GTK_WIDGET(gtk_widget_get_root(widget))), 800,
                           RL_PICTURE_MAX_WIDTH);
    picture->dark = rl_widget_is_dark(widget);
}

void rl_copy_picture(RlState *state, GtkWidget *widget, const RlPicture *picture)
{
    RlExport export = {.picture = *picture};
    if (picture->width == 0)
        rl_picture_match_screen(&export.picture, widget);
    rl_crew_start(state->crew, &copy_work, state, NULL, rl_export_copy(&export));
}

static RlState *state_of(gpointer widget)
{
    return g_object_get_data(widget, "exported-state");
}

static RlPicture timeline_picture(const RlState *state)
{
    return (RlPicture){.scene = state->scene, .range = rl_scene_subject(state->scene, NULL).range};
}

static void export_picture(GSimpleAction *action, GVariant *unused, gpointer widget)
{
    const RlPicture picture = timeline_picture(state_of(widget));
    rl_export_dialog_show(state_of(widget), widget, &picture);
}

static void copy_picture(GSimpleAction *action, GVariant *unused, gpointer widget)
{
    const RlPicture picture = timeline_picture(state_of(widget));
    rl_copy_picture(state_of(widget), widget, &picture);
}

static void copy_command(GSimpleAction *action, GVariant *unused, gpointer widget)
{
    RlState *state = state_of(widget);
    g_auto(RlOptions) options = {0};
    rl_scene_describe(state->scene, FALSE, &options);
    options.counters = g_strdup(state->counters_path);
    g_autofree char *file = !state->file                    ? g_strdup("-")
                            : g_file_is_native(state->file) ? g_file_get_path(state->file)
                                                            : g_file_get_uri(state->file);
    g_autofree char *command = rl_options_command(&options, file);
    gdk_clipboard_set_text(gtk_widget_get_clipboard(widget), command);
    rl_state_say(state, _("Copied the command that opens this view."));
}

static void on_destination(gpointer data, GFile *file)
{
    const Writing *writing = data;
    rl_export_start(writing->state, writing->export, file);
}

/* The parameter is a format's extension, or "spread" for JSON with spread times, or "counted" for
 * stacks weighed by calls. */
static void export_data(GSimpleAction *action, GVariant *parameter, gpointer widget)
{
    RlState *state = state_of(widget);
    const char *word = g_variant_get_string(parameter, NULL);
    RlExport export = {.picture = timeline_picture(state),
                       .spread = g_str_equal(word, "spread"),
                       .weight = g_str_equal(word, "counted") ? RL_WEIGHT_CALLS : RL_WEIGHT_TIME};
    export.format =
        export.spread ? RL_EXPORT_JSON
        : export.weight == RL_WEIGHT_CALLS
            ? RL_EXPORT_FOLDED
            : (RlExportFormat)rl_export_format_for(word, RL_EXPORT_PNG, RL_EXPORT_HTML, NULL);
    export.picture.width = RL_PICTURE_DEFAULT_WIDTH;
    g_autofree char *name = rl_export_suggest_name(&export);
    rl_choose_destination(
        widget, name, on_destination,
        g_memdup2(&(Writing){state, rl_export_copy(&export), NULL}, sizeof(Writing)), free_writing);
}

void rl_actions_add_export(RlState *state, GtkWidget *widget)
{
    static const GActionEntry entries[] = {RL_ACTION("export-picture", export_picture, NULL),
                                           RL_ACTION("copy-picture", copy_picture, NULL),
                                           RL_ACTION("copy-command", copy_command, NULL),
                                           RL_ACTION("export", export_data, "s")};
    g_object_set_data(G_OBJECT(widget), "exported-state", state);
    g_action_map_add_action_entries(G_ACTION_MAP(state->actions), entries, G_N_ELEMENTS(entries),
                                    widget);
}
