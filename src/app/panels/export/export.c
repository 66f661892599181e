/* Runs an export, or draws a picture for the clipboard, in the background. */
#include "export.h"

#include "app/widgets/canvas.h"

RlExport *rl_export_copy(const RlExport *export)
{
    RlExport *copy = g_memdup2(export, sizeof *export);
    RlPicture *picture = &copy->picture;
    picture->scene = rl_scene_copy(picture->scene);
    picture->title = g_strdup(picture->title);
    picture->sides = picture->sides ? rl_sides_ref(picture->sides) : NULL;
    picture->flame.flame = picture->flame.flame ? rl_flame_ref(picture->flame.flame) : NULL;
    picture->comparison = picture->comparison ? rl_comparison_ref(picture->comparison) : NULL;
    copy->input = copy->input ? g_object_ref(copy->input) : NULL;
    return copy;
}

void rl_export_free(RlExport *export)
{
    rl_scene_free((RlScene *)export->picture.scene);
    g_free((char *)export->picture.title);
    g_clear_pointer(&export->picture.sides, rl_sides_unref);
    g_clear_pointer(&export->picture.flame.flame, rl_flame_unref);
    g_clear_pointer(&export->picture.comparison, rl_comparison_unref);
    g_clear_object(&export->input);
    g_free(export);
}

typedef struct {
    RlExport *export;
    GFile *file;
} Writing;

static void free_writing(gpointer data)
{
    g_autofree Writing *writing = data;
    rl_export_free(writing->export);
    g_clear_object(&writing->file);
}

/* The result is a GStrv: the file's name and then, if there is one, what the format dropped. */
static gpointer write_file(const RlScene *scene, gconstpointer input, const RlProgress *progress,
                           GError **error)
{
    const Writing *writing = input;
    const char *path = g_file_peek_path(writing->file);
    if (!path)
        g_set_error_literal(error, RL_ERROR, RL_ERROR_INVALID,
                            _("Only a local or mounted folder can be exported to."));
    if (!path || !rl_export(writing->export, path, progress, error))
        return NULL;
    GStrv result = g_new0(char *, 3);
    result[0] = rl_file_title(writing->file);
    result[1] = rl_export_remark(writing->export);
    return (gpointer)result;
}

static void finish_writing(gpointer state, gpointer data, const GError *error)
{
    g_auto(GStrv) result = (GStrv)data;
    if (!result) {
        rl_state_complain(state, error);
        return;
    }
    g_autofree char *message = g_strdup_printf(_("Saved %s."), result[0]);
    rl_state_say(state, message);
    /* A passing message would go before this could be read. */
    if (result[1]) {
        g_autoptr(GError) remark =
            g_error_new(RL_ERROR, RL_ERROR_INVALID, "%s %s", message, result[1]);
        rl_state_complain(state, remark);
    }
}

static const RlTaskType write_task = {.run = write_file,
                                      .done = finish_writing,
                                      .free_input = free_writing,
                                      .free_result = (GDestroyNotify)g_strfreev,
                                      .concurrent = TRUE};

void rl_export_start(RlState *state, const RlExport *export, GFile *file)
{
    Writing *writing =
        g_memdup2(&(Writing){rl_export_copy(export), g_object_ref(file)}, sizeof(Writing));
    g_autofree char *name = g_file_get_basename(file);
    const int named = export->format <= RL_EXPORT_PDF
                          ? rl_export_format_for(name, RL_EXPORT_PNG, RL_EXPORT_PDF, NULL)
                          : -1;
    writing->export->format = named >= 0 ? (RlExportFormat)named : export->format;
    g_set_object(&writing->export->input, rl_state_get_file(state));
    rl_task_group_start(rl_state_get_exports(state), &write_task, NULL, writing);
}

char *rl_export_suggest_name(const RlExport *export)
{
    const char *title = export->picture.scene->data->title;
    return g_strdup_printf(
        "%.*s%s.%s", (int)strcspn(title, "."), title,
        export->format == RL_EXPORT_DATABASE || export->format == RL_EXPORT_JSON ? "-excerpt" : "",
        rl_export_words[export->format]);
}

gpointer rl_export_render(const RlScene *unused, gconstpointer export, const RlProgress *progress,
                          GError **error)
{
    RlPicture picture = ((const RlExport *)export)->picture;
    picture.progress = progress;
    cairo_surface_t *image = rl_picture_render(&picture, error);
    return image ? rl_texture_for(image) : NULL;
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

static const RlTaskType copy_task = {.run = rl_export_render,
                                     .done = take_copy,
                                     .free_input = (GDestroyNotify)rl_export_free,
                                     .free_result = g_object_unref};

void rl_copy_picture(RlState *state, const RlPicture *picture)
{
    rl_task_group_start(rl_state_get_exports(state), &copy_task, NULL,
                        rl_export_copy(&(RlExport){.picture = *picture}));
}
