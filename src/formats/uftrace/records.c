/* Decodes a thread's records, stepping over their payloads. */
#include "records.h"

#define HAS_PAYLOAD 4U

static void report_progress(gpointer data)
{
    const RlCursor *cursor = data;
    const RlUftraceReading *reading = cursor->reading;
    if (!cursor->quiet)
        rl_progress_step(reading->progress,
                         MIN(reading->bytes_done + cursor->input->end_offset, reading->bytes),
                         reading->bytes);
    rl_builder_check(reading->builder, reading->progress);
}

gboolean rl_cursor_open(RlCursor *cursor, const RlUftraceReading *reading, const RlThreadFile *file,
                        gboolean quiet)
{
    g_autoptr(GError) failure = NULL;
    *cursor = (RlCursor){.reading = reading, .file = file, .quiet = quiet};
    cursor->source = file->file ? (gpointer)g_file_read(file->file, NULL, &failure)
                                : (gpointer)rl_held_open(&file->held);
    if (!cursor->source) {
        rl_builder_fail(reading->builder, rl_uftrace_unreadable(file->file, failure));
        return FALSE;
    }
    cursor->input =
        rl_input_new(file->file ? rl_uftrace_pull : rl_held_pull, cursor->source, FALSE);
    cursor->input->on_refill = report_progress;
    cursor->input->refill_data = cursor;
    report_progress(cursor);
    return TRUE;
}

void rl_cursor_close(RlCursor *cursor)
{
    if (!cursor->input)
        return;
    if (cursor->input->error)
        rl_builder_fail(cursor->reading->builder,
                        rl_uftrace_unreadable(cursor->file->file, cursor->input->error));
    rl_input_free(cursor->input);
    (cursor->file->file ? g_object_unref : g_free)(cursor->source);
}

static void notice(const RlCursor *cursor, RlNoticeKind kind)
{
    RlNotice *notice = rl_builder_notice(cursor->reading->builder, kind);
    if (cursor->quiet || notice->count++ > 0)
        return;
    notice->detail = g_strdup_printf("%u.dat", cursor->file->tid);
    notice->unit = RL_AT_BYTE;
    notice->location = rl_input_offset(cursor->input, cursor->input->at);
}

static guint64 word_at(const RlCursor *cursor, gsize offset)
{
    return rl_uftrace_u64(cursor->input->at + offset, cursor->reading->info.big_endian);
}

static gboolean has_record(const RlCursor *cursor)
{
    return !rl_builder_error(cursor->reading->builder) &&
           rl_input_fill(cursor->input, RL_UFTRACE_RECORD_BYTES) >= RL_UFTRACE_RECORD_BYTES;
}

/* Whether a record that could come next, no deeper than `depth`, lies so far into the window. */
static gboolean is_next(const RlCursor *cursor, gsize offset, guint depth)
{
    if (offset + RL_UFTRACE_RECORD_BYTES > rl_input_length(cursor->input))
        return FALSE;
    const guint64 time = word_at(cursor, offset), word = word_at(cursor, offset + 8);
    const RlUftraceRecord record = rl_uftrace_record(time, word);
    const guint64 since = cursor->last_ns
                              ? cursor->last_ns
                              : (guint64)rl_tasks_start(cursor->reading->tasks, cursor->file->tid);
    return rl_uftrace_has_magic(word) && time - since <= RL_HOUR &&
           (record.kind == RL_RECORD_EVENT || record.depth <= depth);
}

static gsize specified_size(const RlCursor *cursor, RlUftraceRecord record)
{
    const RlUftraceReading *reading = cursor->reading;
    if (record.kind == RL_RECORD_EVENT)
        return rl_input_length(cursor->input) < 2
                   ? 8
                   : (gsize)(2 + rl_uftrace_u16(cursor->input->at, reading->info.big_endian) + 7) /
                         8 * 8;
    gint64 until;
    const RlMapping *mapping;
    const RlSession *session =
        rl_tasks_session(reading->tasks, cursor->file->tid, record.ns, &until);
    const RlSymbol *symbol =
        rl_symbols_find(reading->symbols, session, record.ns, record.address, &mapping);
    if (!symbol)
        return 0;
    const guint32 function =
        symbol->function != RL_NONE
            ? symbol->function
            : rl_symbols_function(reading->symbols, session, record.ns, record.address);
    if (rl_builder_error(reading->builder))
        return 0;
    return rl_layouts_measure(reading->layouts, symbol,
                              rl_capture_function(rl_builder_capture(reading->builder), function),
                              rl_mapping_name(mapping), record.kind == RL_RECORD_EXIT,
                              cursor->input);
}

/* Whether the end of the file, or any record, lies so far into the window. */
static gboolean ends_payload(const RlCursor *cursor, gsize size)
{
    const gsize length = rl_input_length(cursor->input);
    if (size + RL_UFTRACE_RECORD_BYTES > length)
        return size == length && cursor->input->ended;
    const guint64 time = word_at(cursor, size), word = word_at(cursor, size + 8);
    /* A thread may sleep for longer than a search would allow. */
    return rl_uftrace_has_magic(word) &&
           ((word & 3) == RL_RECORD_LOST ? time == 0 : time - cursor->last_ns <= 24 * RL_HOUR);
}

static void skip_payload(RlCursor *cursor, RlUftraceRecord record)
{
    RlInput *input = cursor->input;
    const gsize length = rl_input_fill(input, RL_INPUT_WINDOW);
    const gsize size = specified_size(cursor, record);
    if (ends_payload(cursor, size)) {
        input->at += size;
        return;
    }
    const guint depth = record.kind == RL_RECORD_EVENT ? RL_UFTRACE_DEPTHS : record.depth + 1;
    for (gsize offset = 0; offset < MIN(length, RL_INPUT_WINDOW); offset += 8)
        if (is_next(cursor, offset, depth)) {
            input->at += offset;
            return;
        }
    /* Otherwise what follows is reported as damage. */
    if (input->ended && length < RL_INPUT_WINDOW && size == 0)
        input->at += length / 8 * 8;
    else if (input->ended && size + RL_UFTRACE_RECORD_BYTES > length)
        input->at += MIN(size, length - (length > 0));
}

/* A time far ahead is believed unless the next record comes back from it. */
static gboolean is_sound(const RlCursor *cursor, guint64 time, guint64 word)
{
    if (!rl_uftrace_has_magic(word))
        return FALSE;
    if ((word & 3) == RL_RECORD_LOST)
        return time == 0 || time - cursor->last_ns <= RL_HOUR;
    if (time > RL_MAX_TICK || time + RL_SECOND < cursor->last_ns)
        return FALSE;
    if (time <= cursor->last_ns + RL_SECOND || (word & HAS_PAYLOAD))
        return TRUE;
    rl_input_fill(cursor->input, (gsize)2 * RL_UFTRACE_RECORD_BYTES);
    return !is_next(cursor, RL_UFTRACE_RECORD_BYTES, RL_UFTRACE_DEPTHS) ||
           word_at(cursor, RL_UFTRACE_RECORD_BYTES) + RL_SECOND > time;
}

/* A faulty copy may have dropped bytes, so the search tries each. */
static RlUftraceRecord skip_damage(RlCursor *cursor)
{
    notice(cursor, RL_NOTICE_BAD_RECORD);
    do
        cursor->input->at++;
    while (has_record(cursor) && !is_next(cursor, 0, RL_UFTRACE_DEPTHS));
    if (!has_record(cursor))
        cursor->input->at = cursor->input->end;
    return (RlUftraceRecord){.kind = RL_RECORD_LOST};
}

static gboolean only_padding_is_left(const RlCursor *cursor)
{
    RlInput *input = cursor->input;
    rl_input_fill(input, RL_INPUT_WINDOW);
    return input->ended && rl_is_all_padding(input->at, input->end);
}

RlUftraceRecord rl_cursor_next(RlCursor *cursor)
{
    RlInput *input = cursor->input;
    if (!has_record(cursor)) {
        cursor->cut = !only_padding_is_left(cursor);
        return (RlUftraceRecord){.kind = RL_RECORD_END};
    }
    const guint64 time = word_at(cursor, 0), word = word_at(cursor, 8);
    if (!is_sound(cursor, time, word))
        return only_padding_is_left(cursor) ? (RlUftraceRecord){.kind = RL_RECORD_END}
                                            : skip_damage(cursor);
    RlUftraceRecord record = rl_uftrace_record(time, word);
    if (record.kind != RL_RECORD_LOST && record.ns >= cursor->reading->until_ns) {
        cursor->cut = TRUE;
        cursor->last_ns = (guint64)cursor->reading->until_ns;
        return (RlUftraceRecord){.kind = RL_RECORD_END};
    }
    if (record.kind == RL_RECORD_LOST)
        notice(cursor, RL_NOTICE_LOST_RECORDS);
    input->at += RL_UFTRACE_RECORD_BYTES;
    if (record.kind == RL_RECORD_LOST)
        return record;
    cursor->last_ns = MAX(cursor->last_ns, time);
    record.ns = (gint64)cursor->last_ns;
    if (word & HAS_PAYLOAD)
        skip_payload(cursor, record);
    return record;
}
