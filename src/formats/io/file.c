/* Finding and opening the file that a user means. */
#include "file.h"

#include <gio/gunixinputstream.h>
#include <unistd.h>

#include "beginning.h"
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

static void explain_failure(const GError *failure, const char *name, gboolean in_folder,
                            GError **error)
{
    g_autofree char *safe = rl_text_safe(failure->message, strlen(failure->message));
    const char *message = safe;
    if (g_error_matches(failure, G_IO_ERROR, G_IO_ERROR_NOT_FOUND))
        message =
            in_folder ? _("The folder holds no profile.database and no uftrace.data.")
            : rl_name_suggests_database(name)
                ? _("There is no such file. The driver writes profile.database into the program’s working directory.")
                : _("There is no such file.");
    else if (g_error_matches(failure, G_IO_ERROR, G_IO_ERROR_PERMISSION_DENIED))
        message = _(
            "You have no permission to read the file. A capture made as root may need “chmod a+r”.");
    g_set_error_literal(error, failure->domain, failure->code, message);
}

RlCapture *rl_load_file(GFile *file, RlListingMode listing, const RlProgress *progress,
                        GError **error)
{
    return rl_load_file_keeping(file, NULL, listing, progress, error);
}

RlCapture *rl_load_file_keeping(GFile *file, RlBeginning *beginning, RlListingMode listing,
                                const RlProgress *progress, GError **error)
{
    if (!file) {
        g_autoptr(GInputStream) standard_input = g_unix_input_stream_new(STDIN_FILENO, FALSE);
        return rl_load_named_stream(standard_input, NULL, 0, beginning, listing, progress, error);
    }
    GCancellable *cancellable = progress ? progress->cancellable : NULL;
    g_autoptr(GFile) resolved = rl_file_resolve(file);
    if (rl_uftrace_is_folder(resolved))
        return rl_load_recording(resolved, 0, progress, error);
    g_autoptr(GError) failure = NULL;
    g_autoptr(GFileInputStream) stream = g_file_read(resolved, cancellable, &failure);
    g_autofree char *name = g_file_get_basename(resolved);
    if (!stream) {
        explain_failure(failure, name, resolved != file, error);
        return NULL;
    }
    g_autoptr(GFileInfo) info =
        g_file_input_stream_query_info(stream, G_FILE_ATTRIBUTE_STANDARD_SIZE, cancellable, NULL);
    const guint64 size =
        info ? g_file_info_get_attribute_uint64(info, G_FILE_ATTRIBUTE_STANDARD_SIZE) : 0;
    return rl_load_named_stream(G_INPUT_STREAM(stream), name, size, beginning, listing, progress,
                                error);
}

RlCapture *rl_load_beginning(GFile *file, RlBeginning *beginning, RlListingMode listing,
                             const RlProgress *progress)
{
    RlCapture *capture = file && rl_uftrace_is_folder(file)
                             ? rl_load_recording(file, RL_BEGINNING_BYTES, progress, NULL)
                             : rl_load_kept(beginning, listing, progress);
    if (!capture || capture->n_calls == 0) {
        g_clear_pointer(&capture, rl_capture_unref);
        return NULL;
    }
    /* The cut itself looks like damage of many kinds. */
    for (RlNoticeKind kind = 0; kind < RL_N_NOTICES; kind++)
        capture->facts->notices[kind].count = 0;
    g_clear_pointer(&capture->facts->fingerprint, g_free);
    return capture;
}
