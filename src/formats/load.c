/* Unwraps an input's containers, and runs the reader that recognises what is inside. */
#include <gio/gunixinputstream.h>
#include <unistd.h>

#include "formats/io/beginning.h"
#include "formats/io/container.h"
#include "formats/uftrace/uftrace.h"
#include "recognise.h"

#define MAX_LAYERS 6U
#define MAX_LISTED_CAPTURES 20U
/* Notes are filed under the fingerprint, so what goes into it must never change. */
#define FINGERPRINT_BYTES ((gsize)64 * 1024)
/* Packets that are compressed within a trace can make even a beginning slow to read. */
#define BEGINNING_US (40 * G_TIME_SPAN_MILLISECOND)

/* Where the reading of a beginning stops. */
typedef struct {
    gint64 deadline_us;
    RlInput *input; /* the capture's, while it is read */
    gboolean made;
} Cut;

typedef struct {
    GInputStream *stream;
    const char *name; /* of the file; may be NULL */
    guint64 size;
    RlBeginning *kept;  /* may be NULL */
    Cut *cut;           /* NULL when the whole is read */
    gssize bytes_read;  /* atomic */
    GCancellable *stop; /* the job was cancelled, or reading further is pointless */
    RlListingMode listing;
    const RlProgress *progress;
    RlNotice notices[MAX_LAYERS + 1][RL_N_NOTICES]; /* each layer unpacks on its own thread */
    RlBuilder *builder;                             /* of the first capture found */
    GString *found;                                 /* the names of all */
    guint n_found, n_others;
    GError *refusal; /* of the first other file */
    GError *cause;   /* why a capture that may be in an archive is not to be had */
    GError *error;
} Load;

static gssize pull_stream(gpointer source, guint8 *buffer, gsize size, GError **error)
{
    Load *load = source;
    if (g_cancellable_set_error_if_cancelled(load->stop, error))
        return -1;
    const gssize got = g_input_stream_read(load->stream, buffer, size, load->stop, error);
    g_atomic_pointer_add(&load->bytes_read, MAX(got, 0));
    if (got >= 0)
        rl_beginning_add(load->kept, buffer, (gsize)got);
    return got;
}

static void cut_if_due(Cut *cut)
{
    RlInput *input = cut->input;
    if (input && !input->ended &&
        (input->end_offset >= RL_BEGINNING_BYTES || g_get_monotonic_time() > cut->deadline_us))
        input->ended = cut->made = TRUE;
}

static void report_progress(gpointer data)
{
    Load *load = data;
    if (load->cut)
        cut_if_due(load->cut);
    rl_progress_step(load->progress, (guint64)g_atomic_pointer_get(&load->bytes_read), load->size);
    if (load->builder)
        rl_builder_check(load->builder, load->progress);
}

static void fail(Load *load, const GError *error)
{
    if (error && !load->error) {
        load->error = g_error_copy(error);
        g_cancellable_cancel(load->stop);
    }
}

static gboolean goes_on(const Load *load)
{
    return !load->error && !(load->cut && load->builder);
}

static void read_capture(Load *load, RlInput *input, const RlFormat *format)
{
    GBytes *head = g_bytes_new(input->at, MIN(rl_input_length(input), FINGERPRINT_BYTES));
    g_autofree char *hash = g_compute_checksum_for_bytes(G_CHECKSUM_SHA256, head);
    load->builder = rl_builder_new(NULL);
    input->text = !format->binary;
    if (input->text)
        rl_input_trim_padding(input);
    if (load->cut)
        load->cut->input = input;
    format->read(&(RlReading){input, load->builder, load->listing, load->progress});
    if (!rl_builder_error(load->builder))
        rl_input_drain(input);
    if (load->cut)
        load->cut->input = NULL;
    fail(load, input->error);
    fail(load, rl_builder_error(load->builder));
    RlFacts *facts = rl_builder_facts(load->builder);
    facts->format = format->name;
    facts->head = head;
    facts->fingerprint =
        g_strdup_printf("%.32s-%" G_GUINT64_FORMAT, hash, input->end_offset + input->trimmed);
}

static void count_capture(Load *load, const char *name)
{
    if (++load->n_found <= MAX_LISTED_CAPTURES && name) {
        g_autofree char *safe = rl_text_safe(name, strlen(name));
        g_string_append_printf(load->found, "\n  %s", safe);
    }
}

/* Gives a file of an archive to the uftrace recording in its folder, if it is a part of one. */
static gboolean gather_part(Load *load, GTree *recordings, RlInput *input, const char *path)
{
    g_autofree char *name = g_path_get_basename(path);
    if (!rl_uftrace_names_part(name) ||
        (!rl_uftrace_is_part(name, input) && rl_recognise(input, NULL)))
        return FALSE;
    g_autofree char *folder = g_path_get_dirname(path + (g_str_has_prefix(path, "./") ? 2 : 0));
    input->on_refill = report_progress;
    input->refill_data = load;
    RlUftrace *recording = g_tree_lookup(recordings, folder);
    if (!recording) {
        recording = rl_uftrace_new();
        g_tree_insert(recordings, g_steal_pointer(&folder), recording);
    }
    rl_uftrace_add(recording, name, input);
    return TRUE;
}

static gboolean read_recording(gpointer folder, gpointer recording, gpointer data)
{
    Load *load = data;
    /* uftrace moves the run before aside, under this name. */
    if (!rl_uftrace_is_present(recording) || (load->builder && g_str_has_suffix(folder, ".old")))
        return FALSE;
    g_autoptr(GError) lack = rl_uftrace_explain_lack(recording);
    if (lack) {
        if (!load->cause)
            load->cause = g_steal_pointer(&lack);
        /* An earlier run must not pass for the one that failed. */
        return g_str_has_suffix(folder, "uftrace.data");
    }
    count_capture(load, folder);
    if (!load->builder) {
        load->builder = rl_builder_new(NULL);
        rl_uftrace_read(recording, load->builder, load->progress);
        fail(load, rl_builder_error(load->builder));
    }
    return FALSE;
}

static gint compare_folders(gconstpointer a, gconstpointer b, gpointer unused)
{
    return strcmp(a, b);
}

static void examine_file(Load *load, RlInput *input, const char *name)
{
    static const char byte_order_mark[] = "\xef\xbb\xbf";
    if (rl_input_begins(input, byte_order_mark))
        input->at += strlen(byte_order_mark);
    input->on_refill = report_progress;
    input->refill_data = load;
    const RlFormat *format = rl_recognise(input, name ? name : load->name);
    if (format) {
        count_capture(load, name);
        if (!load->builder)
            read_capture(load, input, format);
        return;
    }
    if (load->n_others++ == 0 && !(load->refusal = rl_uftrace_explain_part(input)))
        load->refusal = rl_explain_other_file(input, name ? name : load->name);
    if (!load->cause && rl_is_empty_database(input, name))
        load->cause = rl_explain_other_file(input, name);
}

/* NOLINTNEXTLINE(misc-no-recursion): at most MAX_LAYERS deep */
static void examine(Load *load, RlInput *input, const char *name, guint layer)
{
    fail(load, input->error);
    if (load->error)
        return;
    RlNotice *notices = load->notices[layer];
    const guint found_before = load->n_found;
    RlNotice before[RL_N_NOTICES];
    memcpy(before, notices, sizeof before);
    g_autoptr(RlContainer) container = rl_container_new(input, notices);
    if (!container) {
        examine_file(load, input, name);
        return;
    }
    if (layer == MAX_LAYERS) {
        if (!load->cause)
            rl_fail_limit(&load->cause, _("layers of packing"), MAX_LAYERS);
        return;
    }
    g_autoptr(GTree) recordings =
        g_tree_new_full(compare_folders, NULL, g_free, (GDestroyNotify)rl_uftrace_free);
    const char *inner_name;
    for (RlInput *inner; goes_on(load) && (inner = rl_container_next(container, &inner_name));) {
        if (!inner_name || !gather_part(load, recordings, inner, inner_name))
            examine(load, inner, inner_name ? inner_name : name, layer + 1);
        /* A checksum comes last, after whatever an archive inside had no use for. */
        if (!inner_name && goes_on(load) && load->n_found > found_before)
            rl_input_drain(inner);
        rl_input_free(inner);
        report_progress(load);
    }
    fail(load, input->error);
    /* An archive's beginning has some of a recording's threads, and perhaps no names. */
    if (!load->error && !load->cut)
        g_tree_foreach(recordings, read_recording, load);
    const GError *problem = rl_container_problem(container);
    if (problem && rl_container_spoiled(container) && load->n_found > found_before) {
        g_clear_error(&load->error);
        fail(load, problem);
    }
    if (load->n_found > found_before)
        return;
    /* Damage to another file in an archive says nothing about the capture. */
    if (name)
        memcpy(notices, before, sizeof before);
    if (!problem)
        return;
    /* An outer layer's problem is the cause of an inner one's. */
    g_clear_error(&load->cause);
    load->cause = g_error_copy(problem);
}

static gboolean found_one(Load *load, GError **error)
{
    if (!rl_progress_check(load->progress, error))
        return FALSE;
    if (load->error)
        g_propagate_error(error, g_steal_pointer(&load->error));
    else if (load->n_found > 1)
        g_set_error(
            error, RL_ERROR, RL_ERROR_UNREADABLE,
            _("The archive holds several captures (%u). Unpack it and open one of them:%s%s"),
            load->n_found, load->found->str, load->n_found > MAX_LISTED_CAPTURES ? "\n  …" : "");
    else if (load->n_found == 0 && load->cause)
        g_propagate_error(error, g_steal_pointer(&load->cause));
    else if (load->n_found == 0 && load->n_others == 1)
        g_propagate_error(error, g_steal_pointer(&load->refusal));
    else if (load->n_found == 0)
        g_set_error_literal(error, RL_ERROR, RL_ERROR_UNKNOWN_FORMAT,
                            _("The archive holds no capture."));
    else
        return TRUE;
    return FALSE;
}

static gboolean has_something_to_show(const RlCapture *capture, GError **error)
{
    gboolean something = capture->n_calls > 0 || capture->facts->series->len > 0;
    for (guint32 track = 0; track < capture->tracks->len; track++)
        something |= rl_capture_track(capture, track)->instants.length > 0;
    if (something)
        return TRUE;
    g_autoptr(GString) message =
        g_string_new(_("The file holds no calls, so there is nothing to show."));
    g_auto(GStrv) notices = rl_facts_notice_messages(capture->facts);
    for (char **notice = notices; *notice; notice++)
        g_string_append_printf(message, "\n%s", *notice);
    g_set_error_literal(error, RL_ERROR, RL_ERROR_UNREADABLE, message->str);
    return FALSE;
}

static RlCapture *finish_capture(RlBuilder *builder, GError **error)
{
    g_autoptr(RlCapture) capture = rl_builder_finish(builder, error);
    return capture && has_something_to_show(capture, error) ? g_steal_pointer(&capture) : NULL;
}

/* All of a folder of uftrace's, or else a beginning of `most_bytes`. */
static RlCapture *load_recording(GFile *folder, guint64 most_bytes, const RlProgress *progress,
                                 GError **error)
{
    g_autoptr(RlBuilder) builder = rl_builder_new(NULL);
    rl_uftrace_read_folder(folder, most_bytes, builder, progress);
    return finish_capture(builder, error);
}

static RlCapture *finish(Load *load, GError **error)
{
    if (!found_one(load, error))
        return NULL;
    for (guint layer = MAX_LAYERS; layer-- > 0;)
        for (RlNoticeKind kind = 0; kind < RL_N_NOTICES; kind++)
            if (load->notices[layer][kind].count > 0)
                *rl_builder_notice(load->builder, kind) = load->notices[layer][kind];
    return finish_capture(load->builder, error);
}

static void forward_cancel(GCancellable *cancellable, gpointer stop)
{
    g_cancellable_cancel(stop);
}

static RlCapture *run(Load load, GError **error)
{
    const RlProgress *progress = load.progress;
    g_autoptr(GCancellable) stop = g_cancellable_new();
    g_autoptr(GString) found = g_string_new(NULL);
    GCancellable *cancellable = progress ? progress->cancellable : NULL;
    const gulong handler =
        cancellable ? g_cancellable_connect(cancellable, G_CALLBACK(forward_cancel), stop, NULL)
                    : 0;
    load.stop = stop;
    load.found = found;
    RlInput *input = rl_input_new(pull_stream, &load, FALSE);
    examine(&load, input, NULL, 0);
    g_cancellable_cancel(stop);
    rl_input_free(input);
    g_cancellable_disconnect(cancellable, handler);

    RlCapture *capture = finish(&load, error);
    g_clear_pointer(&load.builder, rl_builder_free);
    g_clear_error(&load.refusal);
    g_clear_error(&load.cause);
    g_clear_error(&load.error);
    return capture;
}

static RlCapture *load_kept(RlBeginning *kept, RlListingMode listing, const RlProgress *progress)
{
    g_mutex_lock(&kept->lock);
    g_autoptr(GBytes) bytes = g_bytes_new(kept->bytes->data, kept->bytes->len);
    g_autofree char *name = g_strdup(kept->name);
    const gboolean small = kept->size > 0 && kept->size <= RL_BEGINNING_BYTES;
    g_mutex_unlock(&kept->lock);
    g_autoptr(GInputStream) stream = g_memory_input_stream_new_from_bytes(bytes);
    Cut cut = {.deadline_us = small ? G_MAXINT64 : g_get_monotonic_time() + BEGINNING_US};
    g_autoptr(RlCapture) capture = run(
        (Load){
            .stream = stream, .name = name, .cut = &cut, .listing = listing, .progress = progress},
        NULL);
    return cut.made || !small ? g_steal_pointer(&capture) : NULL;
}

RlCapture *rl_load_bytes(GBytes *bytes, RlListingMode listing, const RlProgress *progress,
                         GError **error)
{
    g_autoptr(GInputStream) stream = g_memory_input_stream_new_from_bytes(bytes);
    return run((Load){.stream = stream,
                      .size = g_bytes_get_size(bytes),
                      .listing = listing,
                      .progress = progress},
               error);
}

RlCapture *rl_load_file(GFile *file, RlListingMode listing, const RlProgress *progress,
                        GError **error)
{
    return rl_load_file_keeping(file, NULL, listing, progress, error);
}

RlCapture *rl_load_file_keeping(GFile *file, RlBeginning *beginning, RlListingMode listing,
                                const RlProgress *progress, GError **error)
{
    Load load = {.kept = beginning, .listing = listing, .progress = progress};
    if (!file) {
        g_autoptr(GInputStream) standard_input = g_unix_input_stream_new(STDIN_FILENO, FALSE);
        load.stream = standard_input;
        return run(load, error);
    }
    GCancellable *cancellable = progress ? progress->cancellable : NULL;
    g_autoptr(GFile) resolved = rl_file_resolve(file);
    if (rl_uftrace_is_folder(resolved))
        return load_recording(resolved, 0, progress, error);
    g_autoptr(GError) failure = NULL;
    g_autoptr(GFileInputStream) stream = g_file_read(resolved, cancellable, &failure);
    g_autofree char *name = g_file_get_basename(resolved);
    if (!stream) {
        rl_explain_unopened(failure, name, resolved != file, error);
        return NULL;
    }
    g_autoptr(GFileInfo) info =
        g_file_input_stream_query_info(stream, G_FILE_ATTRIBUTE_STANDARD_SIZE, cancellable, NULL);
    load.stream = G_INPUT_STREAM(stream);
    load.name = name;
    load.size = info ? g_file_info_get_attribute_uint64(info, G_FILE_ATTRIBUTE_STANDARD_SIZE) : 0;
    rl_beginning_identify(beginning, name, load.size);
    return run(load, error);
}

RlCapture *rl_load_beginning(GFile *file, RlBeginning *beginning, RlListingMode listing,
                             const RlProgress *progress)
{
    RlCapture *capture = file && rl_uftrace_is_folder(file)
                             ? load_recording(file, RL_BEGINNING_BYTES, progress, NULL)
                             : load_kept(beginning, listing, progress);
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
