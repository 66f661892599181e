/* Reads a recording whose parts have been gathered. */
#include "records.h"

#define FIRST_OWN_EVENT 100001U

static GHashTable *read_event_names(const char *text)
{
    static const char *const own[] = {"read:proc/statm", "read:page-fault", "diff:proc/statm",
                                      "diff:page-fault", "read:pmu-cycle",  "diff:pmu-cycle",
                                      "read:pmu-cache",  "diff:pmu-cache",  "read:pmu-branch",
                                      "diff:pmu-branch", "watch:cpu",       "watch:var"};
    GHashTable *names = g_hash_table_new_full(NULL, NULL, NULL, g_free);
    for (guint i = 0; i < G_N_ELEMENTS(own); i++)
        g_hash_table_insert(names, GUINT_TO_POINTER(FIRST_OWN_EVENT + i), g_strdup(own[i]));
    g_autoptr(GString) line = g_string_new(NULL);
    while (rl_uftrace_next_line(&text, line)) {
        if (!g_str_has_prefix(line->str, "EVENT: "))
            continue;
        char *name;
        const guint id = (guint)g_ascii_strtoull(line->str + strlen("EVENT: "), &name, 10);
        g_hash_table_insert(names, GUINT_TO_POINTER(id), g_strdup(g_strchug(name)));
    }
    return names;
}

/* Notes are filed under the fingerprint, so what goes into it must never change. task.txt has each
 * session's random id, and the threads' files decide how tracks and records are numbered. Returns
 * their size. */
static guint64 identify(const RlUftrace *recording, const GList *threads, RlFacts *facts)
{
    const char *text = rl_uftrace_text(recording, "task.txt");
    g_autoptr(GString) line = g_string_new(NULL);
    GString *head = g_string_new(NULL);
    if (rl_uftrace_next_line(&text, line))
        g_string_append(head, line->str);
    guint64 bytes = 0;
    for (; threads; threads = threads->next) {
        const RlThreadFile *file = threads->data;
        g_string_append_printf(head, "\n%u %" G_GUINT64_FORMAT, file->tid, file->size);
        bytes += file->size;
    }
    facts->format = "uftrace";
    facts->head = g_string_free_to_bytes(head);
    g_autofree char *hash = g_compute_checksum_for_bytes(G_CHECKSUM_SHA256, facts->head);
    facts->fingerprint = g_strdup_printf("%.32s-%" G_GUINT64_FORMAT, hash, bytes);
    return bytes;
}

/* All threads are cut at one time, or some would seem idle: when the first has used its share. */
static void cut_beginning(RlUftraceReading *reading, GList *threads, guint64 most_bytes)
{
    const guint64 share = MAX(most_bytes / g_list_length(threads), RL_INPUT_WINDOW);
    for (; threads; threads = threads->next) {
        const RlThreadFile *file = threads->data;
        RlCursor cursor;
        if (file->size <= share || !rl_cursor_open(&cursor, reading, file, TRUE))
            continue;
        while (rl_cursor_next(&cursor).kind != RL_RECORD_END)
            if (rl_input_offset(cursor.input, cursor.input->at) >= share)
                reading->until_ns = (gint64)cursor.last_ns;
        rl_cursor_close(&cursor);
    }
}

void rl_uftrace_read(RlUftrace *recording, RlBuilder *builder, const RlProgress *progress)
{
    RlUftraceInfo info = {0};
    GError *lack = rl_uftrace_explain_lack(recording);
    rl_builder_fail(
        builder,
        lack ? lack : rl_uftrace_read_info(g_hash_table_lookup(recording->files, "info"), &info));
    if (rl_builder_error(builder))
        return;
    if (info.cut)
        rl_uftrace_notice(builder, RL_NOTICE_DAMAGED_PART, "info");
    g_autoptr(GList) threads =
        g_list_sort(g_hash_table_get_values(recording->threads), rl_compare_numbers);
    g_autoptr(RlTasks) tasks = rl_tasks_new(recording, builder);
    g_autoptr(RlSymbols) symbols = rl_symbols_new(recording, builder, info.relative_symbols);
    g_autoptr(RlLayouts) layouts = rl_layouts_new(info.text, info.word_bytes, info.big_endian);
    g_autoptr(GHashTable) events = read_event_names(rl_uftrace_text(recording, "events.txt"));
    g_autofree guint64 *open = g_new(guint64, MAX(info.max_depth, RL_UFTRACE_DEPTHS));
    rl_uftrace_read_schedules(recording, &info, builder);
    RlUftraceReading reading = {.builder = builder,
                                .progress = progress,
                                .bytes = identify(recording, threads, rl_builder_facts(builder)),
                                .until_ns = G_MAXINT64,
                                .info = info,
                                .open = open,
                                .tasks = tasks,
                                .symbols = symbols,
                                .layouts = layouts,
                                .events = events};
    if (reading.bytes <= recording->most_bytes)
        return;
    if (recording->most_bytes > 0)
        cut_beginning(&reading, threads, recording->most_bytes);
    for (const GList *each = threads; each && !rl_builder_error(builder); each = each->next) {
        RlThreadFile *file = each->data;
        rl_uftrace_read_thread(&reading, file);
        rl_array_clear(&file->held.codes);
        reading.bytes_done += file->size;
    }
    rl_builder_end_track(builder);
    rl_builder_notice(builder, RL_NOTICE_KERNEL_DATA)->count = recording->kernel_files;
    if (recording->most_bytes == 0 && !rl_builder_error(builder))
        rl_uftrace_check_endings(recording, &reading);
    if (info.filter == RL_FILTER_PERIODS)
        rl_builder_notice(builder, RL_NOTICE_TRACING_OFF)->count = g_list_length(threads);
    if (info.estimated_returns)
        rl_builder_notice(builder, RL_NOTICE_ESTIMATED_RETURNS)->count =
            rl_builder_capture(builder)->n_calls;
}
