/* A recording on a disk. */
#include "parts.h"

/* Hands the file to the recording. */
static gboolean add_file(RlUftrace *recording, GFile *file, const char *name, GError **error)
{
    g_autoptr(GFileInputStream) stream = g_file_read(file, NULL, error);
    if (!stream)
        return FALSE;
    g_autoptr(RlInput) input = rl_input_new(rl_uftrace_pull, stream, FALSE);
    rl_uftrace_add(recording, name, input);
    if (input->error)
        g_propagate_error(error, g_error_copy(input->error));
    return !input->error;
}

static gboolean has_part(GFile *folder, const char *name)
{
    g_autoptr(GFile) file = g_file_get_child(folder, name);
    if (g_file_query_file_type(file, G_FILE_QUERY_INFO_NONE, NULL) != G_FILE_TYPE_REGULAR)
        return FALSE;
    g_autoptr(GFileInputStream) stream = g_file_read(file, NULL, NULL);
    g_autoptr(RlInput) input = stream ? rl_input_new(rl_uftrace_pull, stream, FALSE) : NULL;
    return input && rl_uftrace_is_part(name, input);
}

gboolean rl_uftrace_is_folder(GFile *folder)
{
    g_autofree char *name = g_file_get_basename(folder);
    if (g_strcmp0(name, "uftrace.data") == 0)
        return g_file_query_file_type(folder, G_FILE_QUERY_INFO_NONE, NULL) ==
               G_FILE_TYPE_DIRECTORY;
    return has_part(folder, "task.txt") || has_part(folder, "info");
}

void rl_uftrace_read_folder(GFile *folder, guint64 most_bytes, RlBuilder *builder,
                            const RlProgress *progress)
{
    g_autoptr(RlUftrace) recording = rl_uftrace_new();
    recording->most_bytes = most_bytes;
    g_autoptr(GError) failure = NULL;
    g_autoptr(GFileEnumerator) children =
        g_file_enumerate_children(folder, "standard::name,standard::type,standard::size",
                                  G_FILE_QUERY_INFO_NONE, NULL, &failure);
    GFileInfo *info;
    GFile *file;
    while (children && !rl_builder_error(builder) &&
           g_file_enumerator_iterate(children, &info, &file, NULL, &failure) && info) {
        const char *name = g_file_info_get_name(info);
        if (rl_uftrace_names_part(name) && g_file_info_get_file_type(info) == G_FILE_TYPE_REGULAR &&
            !rl_uftrace_add_thread(recording, name, file, (guint64)g_file_info_get_size(info)) &&
            !add_file(recording, file, name, &failure))
            rl_builder_fail(builder, rl_uftrace_unreadable(file, failure));
        rl_builder_check(builder, progress);
    }
    if (failure)
        rl_builder_fail(builder, rl_uftrace_unreadable(folder, failure));
    if (!rl_builder_error(builder))
        rl_uftrace_read(recording, builder, progress);
}
