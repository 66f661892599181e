/* Recognises and gathers the files of a uftrace recording, and says which are missing. */
#include "parts.h"

#define MAX_FILE_BYTES (1U << 30) /* of all but the threads' records */
#define MAX_HELD_BYTES ((guint64)RL_MAX_CALLS * 2 * RL_UFTRACE_RECORD_BYTES)
#define INFO_MAGIC "Ftrace!"

static void free_thread(gpointer data)
{
    RlThreadFile *thread = data;
    g_clear_object(&thread->file);
    rl_array_clear(&thread->held.codes);
    rl_array_clear(&thread->schedule.switches);
    g_free(thread->schedule.name);
    g_free(thread);
}

RlUftrace *rl_uftrace_new(void)
{
    RlUftrace *recording = g_new0(RlUftrace, 1);
    recording->files =
        g_hash_table_new_full(g_str_hash, g_str_equal, g_free, (GDestroyNotify)rl_array_free);
    recording->threads = g_hash_table_new_full(NULL, NULL, NULL, free_thread);
    recording->absent = g_hash_table_new_full(NULL, NULL, NULL, free_thread);
    return recording;
}

void rl_uftrace_free(RlUftrace *recording)
{
    g_hash_table_unref(recording->files);
    g_hash_table_unref(recording->threads);
    g_hash_table_unref(recording->absent);
    g_clear_error(&recording->error);
    g_free(recording);
}

/* 0 unless the name is TID.dat. */
static guint32 tid_in(const char *name)
{
    const gsize digits = strspn(name, "0123456789");
    return digits < 10 && g_str_equal(name + digits, ".dat")
               ? (guint32)g_ascii_strtoull(name, NULL, 10)
               : 0;
}

static gboolean is_kernel_data(const char *name)
{
    return g_pattern_match_simple("kernel-cpu*.dat", name);
}

gboolean rl_uftrace_names_part(const char *name)
{
    static const char *const patterns[] = {"info",          "task.txt",     "events.txt",
                                           "sid-*.map",     "*.sym",        "*.dbg",
                                           "perf-cpu*.dat", "default.opts", "kernel_header"};
    /* macOS keeps each file's attributes under such a name. */
    if (g_str_has_prefix(name, "._"))
        return FALSE;
    for (gsize i = 0; i < G_N_ELEMENTS(patterns); i++)
        if (g_pattern_match_simple(patterns[i], name))
            return TRUE;
    return tid_in(name) || is_kernel_data(name);
}

static gboolean is_info(const RlInput *input)
{
    return rl_input_has(input, 0, INFO_MAGIC, sizeof INFO_MAGIC);
}

static gboolean is_task_list(const RlInput *input)
{
    return rl_input_begins(input, "SESS timestamp=");
}

/* Three bits prove little, so a second record must follow soon, though a payload may come first. */
static gboolean begins_with_records(const RlInput *input, gboolean big_endian)
{
    const gsize length = MIN(rl_input_length(input), 256);
    if (length < RL_UFTRACE_RECORD_BYTES)
        return FALSE;
    const guint64 first = rl_uftrace_u64(input->at, big_endian);
    const guint64 word = rl_uftrace_u64(input->at + 8, big_endian);
    if (!rl_uftrace_has_magic(word) || first < RL_MS || first >> 58)
        return FALSE;
    for (gsize at = RL_UFTRACE_RECORD_BYTES; at + RL_UFTRACE_RECORD_BYTES <= length; at += 8) {
        if (rl_uftrace_u64(input->at + at, big_endian) - first < RL_HOUR &&
            rl_uftrace_has_magic(rl_uftrace_u64(input->at + at + 8, big_endian)))
            return TRUE;
        if (!(word & 4))
            break;
    }
    return FALSE;
}

static gboolean is_thread(const RlInput *input)
{
    return begins_with_records(input, FALSE) || begins_with_records(input, TRUE);
}

static gboolean is_proof(const char *name, const RlInput *input)
{
    return (g_str_equal(name, "info") && is_info(input)) ||
           (g_str_equal(name, "task.txt") && is_task_list(input)) ||
           (tid_in(name) && is_thread(input));
}

gboolean rl_uftrace_is_part(const char *name, const RlInput *input)
{
    return is_proof(name, input) || is_kernel_data(name) ||
           g_pattern_match_simple("perf-cpu*.dat", name) ||
           (g_str_has_suffix(name, ".sym") && rl_input_begins(input, "# symbols:")) ||
           (g_str_has_suffix(name, ".dbg") && rl_input_begins(input, "# path name:"));
}

static GError *part_alone(void)
{
    return g_error_new_literal(
        RL_ERROR, RL_ERROR_UNREADABLE,
        _("This is only a part of a uftrace recording. Copy the whole uftrace.data folder, and open that or an archive of it."));
}

GError *rl_uftrace_explain_part(const RlInput *input)
{
    return is_info(input) || is_task_list(input) || is_thread(input) ? part_alone() : NULL;
}

GError *rl_uftrace_explain_lack(const RlUftrace *recording)
{
    const gboolean tasks = g_hash_table_contains(recording->files, "task.txt");
    const gboolean threads = g_hash_table_size(recording->threads) > 0;
    const gboolean info = *rl_uftrace_text(recording, "info") != '\0';
    if (recording->error)
        return g_error_copy(recording->error);
    if (recording->present && !tasks && info != threads)
        return part_alone();
    if (!info)
        return g_error_new_literal(
            RL_ERROR, RL_ERROR_UNREADABLE,
            _("The uftrace recording has no “info” file. uftrace writes that and the symbols last, so it is still running or was killed, or the copy stopped. Stop the program, not uftrace, and copy the folder once uftrace has ended."));
    if (!threads)
        return g_error_new_literal(
            RL_ERROR, RL_ERROR_UNREADABLE,
            _("The uftrace recording holds no thread’s records (no TID.dat). Build the program with -pg or record it with “-P .”, and copy the whole folder."));
    return NULL;
}

gboolean rl_uftrace_is_present(const RlUftrace *recording)
{
    return recording->present;
}

static RlThreadFile *new_thread(RlUftrace *recording, guint32 tid)
{
    RlThreadFile *thread = g_new0(RlThreadFile, 1);
    thread->tid = tid;
    g_hash_table_insert(recording->threads, GUINT_TO_POINTER(tid), thread);
    if (g_hash_table_size(recording->threads) > RL_MAX_TRACKS)
        rl_fail_limit(&recording->error, _("tracks"), RL_MAX_TRACKS);
    return thread;
}

gboolean rl_uftrace_add_thread(RlUftrace *recording, const char *name, GFile *file, guint64 size)
{
    if (!tid_in(name) || recording->error)
        return FALSE;
    RlThreadFile *thread = new_thread(recording, tid_in(name));
    thread->file = g_object_ref(file);
    thread->size = size;
    recording->present = TRUE;
    return TRUE;
}

void rl_uftrace_expect_thread(const RlUftrace *recording, guint32 tid)
{
    if (g_hash_table_contains(recording->threads, GUINT_TO_POINTER(tid)))
        return;
    RlThreadFile *thread = g_new0(RlThreadFile, 1);
    thread->tid = tid;
    g_hash_table_insert(recording->absent, GUINT_TO_POINTER(tid), thread);
}

static void hold_thread(RlUftrace *recording, guint32 tid, RlInput *input)
{
    RlThreadFile *thread = new_thread(recording, tid);
    if (recording->error)
        return;
    if (!rl_held_take(&thread->held, input, MAX_HELD_BYTES))
        rl_fail_memory(&recording->error);
    else if (thread->held.size > MAX_HELD_BYTES)
        rl_fail_limit(&recording->error, _("calls"), RL_MAX_CALLS);
    thread->size = thread->held.size;
}

static void keep_file(RlUftrace *recording, const char *name, RlInput *input)
{
    RlArray *bytes = g_new0(RlArray, 1);
    for (gsize length; !recording->error && (length = rl_input_fill(input, 1));) {
        if ((recording->file_bytes += length) > MAX_FILE_BYTES)
            rl_fail_limit(&recording->error, _("bytes of symbols and scheduling"), MAX_FILE_BYTES);
        else if (!rl_array_append_all(bytes, input->at, length, 1))
            rl_fail_memory(&recording->error);
        input->at = input->end;
    }
    /* An array always has room for one byte more than it holds. */
    if (bytes->data)
        RL_ITEMS(bytes, char)[bytes->length] = '\0';
    g_hash_table_insert(recording->files, g_strdup(name), bytes);
}

void rl_uftrace_add(RlUftrace *recording, const char *name, RlInput *input)
{
    recording->present |= is_proof(name, input);
    if (recording->error)
        return;
    if (is_kernel_data(name))
        recording->kernel_files += rl_input_length(input) > 0;
    else if (tid_in(name))
        hold_thread(recording, tid_in(name), input);
    else
        keep_file(recording, name, input);
}

const char *rl_uftrace_text(const RlUftrace *recording, const char *name)
{
    const RlArray *bytes = g_hash_table_lookup(recording->files, name);
    return bytes && bytes->length > 0 ? bytes->data : "";
}

gboolean rl_uftrace_next_line(const char **text, GString *line)
{
    /* Under ASan, strspn() and strcspn() would measure all of the text for each line. */
    while (**text == '\r' || **text == '\n')
        ++*text;
    gsize length = 0;
    while ((*text)[length] && (*text)[length] != '\r' && (*text)[length] != '\n')
        length++;
    g_string_append_len(g_string_truncate(line, 0), *text, (gssize)length);
    *text += length;
    return length > 0;
}

char *rl_uftrace_value(const char *text, const char *key)
{
    g_autoptr(GString) line = g_string_new(NULL);
    while (rl_uftrace_next_line(&text, line))
        if (g_str_has_prefix(line->str, key) &&
            !g_str_has_prefix(line->str + strlen(key), "lines="))
            return g_strdup(line->str + strlen(key));
    return NULL;
}

void rl_uftrace_notice(RlBuilder *builder, RlNoticeKind kind, const char *file)
{
    RlNotice *notice = rl_builder_notice(builder, kind);
    g_autofree char *name = rl_text_safe(file, strlen(file));
    notice->count++;
    if (notice->detail && strcmp(notice->detail, name) <= 0)
        return;
    g_free(notice->detail);
    notice->detail = g_steal_pointer(&name);
}

void rl_uftrace_notice_thread(RlBuilder *builder, RlNoticeKind kind, guint32 tid)
{
    g_autofree char *file = g_strdup_printf("%u.dat", tid);
    rl_uftrace_notice(builder, kind, file);
}

GError *rl_uftrace_unreadable(GFile *file, const GError *failure)
{
    g_autofree char *name = g_file_get_parse_name(file);
    g_autofree char *message =
        g_error_matches(failure, G_IO_ERROR, G_IO_ERROR_PERMISSION_DENIED)
            ? g_strdup_printf(
                  _("You have no permission to read %s. A recording made as root may need “chmod -R a+rX”."),
                  name)
            : g_strdup(failure->message);
    g_autofree char *safe = rl_text_safe(message, strlen(message));
    return g_error_new_literal(failure->domain, failure->code, safe);
}

gssize rl_uftrace_pull(gpointer stream, guint8 *buffer, gsize size, GError **error)
{
    return g_input_stream_read(stream, buffer, size, NULL, error);
}
