/* Finding the file that a user means. */
#include <rankline/formats/load.h>

#include "formats/uftrace/uftrace.h"

GFile *rl_file_for_argument(const char *argument)
{
    if (g_str_equal(argument, "-"))
        return NULL;
    /* A name such as "board:1.database" also reads as a URI. */
    return g_file_test(argument, G_FILE_TEST_EXISTS) ? g_file_new_for_path(argument)
                                                     : g_file_new_for_commandline_arg(argument);
}

static GFileType type_of(GFile *file)
{
    return g_file_query_file_type(file, G_FILE_QUERY_INFO_NONE, NULL);
}

static GFile *resolve_folder(GFile *folder)
{
    if (rl_uftrace_is_folder(folder))
        return g_object_ref(folder);
    g_autoptr(GFile) database = g_file_get_child(folder, "profile.database");
    g_autoptr(GFile) recording = g_file_get_child(folder, "uftrace.data");
    return g_object_ref(!g_file_query_exists(database, NULL) && rl_uftrace_is_folder(recording)
                            ? recording
                            : database);
}

GFile *rl_file_resolve(GFile *file)
{
    const GFileType type = type_of(file);
    if (type == G_FILE_TYPE_DIRECTORY)
        return resolve_folder(file);
    /* A file chooser lets the user pick only a file. */
    g_autofree char *name = g_file_get_basename(file);
    g_autoptr(GFile) folder = g_file_get_parent(file);
    const gboolean part = type == G_FILE_TYPE_REGULAR && folder && rl_uftrace_names_part(name) &&
                          rl_uftrace_is_folder(folder);
    return g_object_ref(part ? folder : file);
}

GFileMonitor *rl_file_watch(GFile *file)
{
    /* uftrace writes this part when the recording is whole. */
    g_autoptr(GFile) watched =
        rl_uftrace_is_folder(file) ? g_file_get_child(file, "info") : g_object_ref(file);
    return g_file_monitor_file(watched, G_FILE_MONITOR_NONE, NULL, NULL);
}

char *rl_file_title(GFile *file)
{
    if (!file)
        return g_strdup(_("standard input"));
    g_autofree char *name = g_file_get_basename(file);
    g_autofree char *decoded = name ? g_filename_to_utf8(name, -1, NULL, NULL, NULL) : NULL;
    const char *title = decoded ? decoded : name ? name : "?";
    return rl_text_safe(title, strlen(title));
}
