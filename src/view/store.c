#include <rankline/view/store.h>

#define VERSION 1

static char *path_for(const RlCapture *capture)
{
    g_autofree char *name = g_strconcat(capture->facts->fingerprint, ".ini", NULL);
    return g_build_filename(g_get_user_data_dir(), "rankline", "captures", name, NULL);
}

/* An empty key file if nothing is stored. */
static GKeyFile *read_stored(const char *path, GError **error)
{
    g_autoptr(GKeyFile) file = g_key_file_new();
    g_autoptr(GError) failure = NULL;
    if (g_key_file_load_from_file(file, path, G_KEY_FILE_NONE, &failure) &&
        g_key_file_get_integer(file, "Rankline", "version", NULL) != VERSION)
        g_set_error_literal(&failure, RL_ERROR, RL_ERROR_INVALID,
                            _("another version of Rankline wrote it"));
    if (!failure || g_error_matches(failure, G_FILE_ERROR, G_FILE_ERROR_NOENT))
        return g_steal_pointer(&file);
    g_autofree char *name = g_filename_display_name(path);
    g_set_error(error, RL_ERROR, RL_ERROR_INVALID,
                _("Notes are not loaded or saved, because %s cannot be read: %s"), name,
                failure->message);
    return NULL;
}

gboolean rl_store_load(const RlCapture *capture, RlOptions *options, GError **error)
{
    g_autofree char *path = path_for(capture);
    g_autoptr(GKeyFile) file = read_stored(path, error);
    if (file)
        rl_options_read(options, file, "View");
    return file != NULL;
}

static gboolean lists(const char *const *notes, const char *note)
{
    return notes && g_strv_contains(notes, note);
}

static GStrv merge_notes(const char *const *stored, const char *const *known,
                         const char *const *current)
{
    g_autoptr(GStrvBuilder) merged = g_strv_builder_new();
    for (const char *const *note = stored; note && *note; note++)
        if (lists(current, *note) || !lists(known, *note))
            g_strv_builder_add(merged, *note);
    for (const char *const *note = current; note && *note; note++)
        if (!lists(stored, *note) && !lists(known, *note))
            g_strv_builder_add(merged, *note);
    return g_strv_builder_end(merged);
}

gboolean rl_store_save(const RlCapture *capture, const RlOptions *options, const char *const *known,
                       GError **error)
{
    g_autofree char *path = path_for(capture);
    g_autofree char *folder = g_path_get_dirname(path);
    g_autoptr(GKeyFile) file = read_stored(path, error);
    if (!file)
        return FALSE;
    g_auto(RlOptions) stored = {0};
    rl_options_read(&stored, file, "View");
    GStrv notes =
        merge_notes((const char *const *)stored.notes, known, (const char *const *)options->notes);
    rl_options_copy(&stored, options, RL_OPTIONS_SCOPE | RL_OPTIONS_VIEW);
    g_strfreev(stored.notes);
    stored.notes = notes;
    g_key_file_set_integer(file, "Rankline", "version", VERSION);
    rl_options_write(&stored, file, "View");
    g_mkdir_with_parents(folder, 0700);
    if (g_key_file_save_to_file(file, path, error))
        return TRUE;
    g_prefix_error(error, "%s ", _("The notes and the view could not be saved."));
    return FALSE;
}
