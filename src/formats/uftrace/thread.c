/* Makes a track of one thread's records. A record's depth is trusted, not its pairing: exec,
 * longjmp and fork all break that.
 *
 * Calls that those abandon are unfinished, as is one whose entry was not recorded. With
 * --estimate-return, exits are moved past sleeps, as in uftrace's own report. */
#include "records.h"

/* The address of a level whose entry is not in the file. No record has room for it. */
#define INHERITED G_MAXUINT64
/* Added to the address of a call that began at an unknown time, so its length is a lower bound. */
#define NO_ENTRY ((guint64)1 << 63)

typedef struct {
    const RlUftraceReading *reading;
    RlBuilder *builder;
    RlCursor cursor;
    RlCursor scout; /* runs ahead for the exits that name inherited levels */
    RlBatch batch;
    guint depth;
    guint64 *open;      /* each open call's address */
    gboolean after_gap; /* no call has been read since the file began or lost records */
    gint64 earliest_ns; /* for the next record, once an estimated exit has moved */
    gint64 longest_gap_ns;
    guint64 last_address; /* of an entry or exit; 0 before the first */

    const RlSession *session;
    gint64 session_until;
    RlMap functions; /* by address, until then */

    const RlSwitch *switches;
    gsize n_switches;
    RlArray instants;
} Thread;

static void flush(Thread *thread)
{
    rl_builder_add(thread->builder, &thread->batch);
    rl_batch_empty(&thread->batch);
}

static inline void put(Thread *thread, gint64 ns, guint32 function)
{
    if (G_UNLIKELY(rl_batch_push(&thread->batch, ns, function)))
        flush(thread);
}

static guint32 function_named(const Thread *thread, const char *name)
{
    return rl_builder_function(thread->builder, name, strlen(name));
}

static void abandon_down_to(Thread *thread, guint depth, gint64 ns)
{
    for (; thread->depth > depth; thread->depth--) {
        flush(thread);
        rl_builder_abandon(thread->builder, ns);
    }
}

static guint32 function_at(Thread *thread, gint64 ns, guint64 address)
{
    if (ns >= thread->session_until) {
        thread->session = rl_tasks_session(thread->reading->tasks, thread->cursor.file->tid, ns,
                                           &thread->session_until);
        rl_map_clear(&thread->functions);
    }
    guint32 function = rl_map_get(&thread->functions, address);
    if (function == RL_NONE) {
        function = rl_symbols_function(thread->reading->symbols, thread->session, ns, address);
        rl_builder_need(thread->builder, rl_map_set(&thread->functions, address, function));
    }
    return function;
}

/* Shows each time off the processor that began before `ns`, if that was inside a call. */
static void put_switches(Thread *thread, gint64 ns)
{
    for (; thread->n_switches > 1 && thread->switches->ns < ns;
         thread->switches++, thread->n_switches--) {
        const RlSwitch *out = thread->switches, *in = out + 1;
        if (out->kind == RL_SWITCH_IN || in->kind != RL_SWITCH_IN)
            continue;
        /* It made a record while it seemed to be off, so the switches between are lost. */
        if (in->ns > ns + RL_MS && !thread->reading->info.estimated_returns)
            rl_uftrace_notice_thread(thread->builder, RL_NOTICE_LOST_SWITCHES,
                                     thread->cursor.file->tid);
        if (thread->depth == 0)
            continue;
        put(thread, out->ns,
            function_named(thread, out->kind == RL_SWITCH_OUT ? "linux:schedule"
                                                              : "linux:schedule (pre-empted)"));
        put(thread, MIN(in->ns, ns), RL_LEAVE);
    }
}

static guint64 offset_of(const RlCursor *cursor)
{
    return rl_input_offset(cursor->input, cursor->input->at);
}

/* Brings the scout to where the cursor is. It never goes back, so no record is read thrice. */
static gboolean bring_scout(Thread *thread)
{
    RlCursor *scout = &thread->scout;
    if (!scout->input && !rl_cursor_open(scout, thread->reading, thread->cursor.file, TRUE))
        return FALSE;
    const guint64 goal = offset_of(&thread->cursor);
    while (offset_of(scout) < goal && rl_input_fill(scout->input, 1) > 0)
        scout->input->at += MIN(rl_input_length(scout->input), goal - offset_of(scout));
    scout->last_ns = thread->cursor.last_ns;
    return offset_of(scout) == goal;
}

/* Opens the levels above `record` that have no entry, as after a fork or a loss. */
static void inherit(Thread *thread, RlUftraceRecord record)
{
    const guint first = thread->depth;
    for (guint depth = first; depth < record.depth; depth++)
        thread->open[depth] = INHERITED;
    for (guint left = bring_scout(thread) ? record.depth : first; left > first;) {
        const RlUftraceRecord later = rl_cursor_next(&thread->scout);
        if (later.kind == RL_RECORD_END || later.kind == RL_RECORD_LOST)
            break;
        if (later.kind == RL_RECORD_EVENT || later.depth >= left)
            continue;
        left = later.depth;
        if (later.kind == RL_RECORD_EXIT && left >= first)
            thread->open[left] = later.address;
    }
    for (; thread->depth < record.depth; thread->depth++)
        put(thread, record.ns,
            thread->open[thread->depth] == INHERITED
                ? function_named(thread, RL_UNNAMED)
                : function_at(thread, record.ns, thread->open[thread->depth]));
}

/* uftrace adds the depth to a record's word, so from 1,024 on it carries into the address. */
static RlUftraceRecord undo_carry(const Thread *thread, RlUftraceRecord record)
{
    for (guint carry = thread->depth / RL_UFTRACE_DEPTHS; carry > 0; carry--) {
        const guint depth = record.depth + carry * RL_UFTRACE_DEPTHS;
        if (depth > thread->depth || depth >= thread->reading->info.max_depth)
            continue;
        const gboolean fits =
            record.kind == RL_RECORD_ENTRY
                ? depth == thread->depth
                : rl_map_get(&thread->functions, record.address - carry) != RL_NONE ||
                      (depth < thread->depth && thread->open[depth] == record.address - carry);
        if (fits)
            return (RlUftraceRecord){record.kind, depth, record.ns, record.address - carry};
    }
    return record;
}

/* --estimate-return puts an exit halfway to the next entry, even if that is in a sleep. It belongs
 * halfway through what is left after the sleep. */
static gint64 correct_estimate(const Thread *thread, gint64 entry_ns, gint64 exit_ns)
{
    const gint64 next_entry_ns = exit_ns + MIN(exit_ns - entry_ns, RL_MAX_TICK - exit_ns);
    for (gsize i = 1; i < thread->n_switches && thread->switches[i - 1].ns < exit_ns; i++) {
        const RlSwitch *in = &thread->switches[i];
        if (in->kind == RL_SWITCH_IN && in->ns <= next_entry_ns)
            exit_ns = MAX(exit_ns, in->ns + (next_entry_ns - in->ns) / 2);
    }
    return exit_ns;
}

/* Marks the levels from `first` up to `end` as opened with no entry. Those that a forked child
 * inherits are exempt: in the child, they do begin at its first record. */
static void mark_missing_entries(Thread *thread, guint first, guint end)
{
    const guint32 tid = thread->cursor.file->tid;
    if (thread->after_gap && rl_tasks_is_forked(thread->reading->tasks, tid) &&
        thread->last_address == 0)
        return;
    for (guint depth = first; depth < end; depth++) {
        thread->open[depth] |= NO_ENTRY;
        if (!thread->after_gap)
            rl_uftrace_notice_thread(thread->builder, RL_NOTICE_NO_ENTRY, tid);
    }
}

static void put_call_record(Thread *thread, RlUftraceRecord record)
{
    const gboolean exit = record.kind == RL_RECORD_EXIT;
    put_switches(thread, record.ns);
    abandon_down_to(thread, record.depth + (exit ? 1 : 0), record.ns);
    const guint known = thread->depth;
    if (thread->depth < record.depth)
        inherit(thread, record);
    /* An exit may lack its entry too, as that of fork does in the child. */
    if (thread->depth == record.depth) {
        put(thread, record.ns, function_at(thread, record.ns, record.address));
        thread->open[thread->depth++] = record.address;
    }
    mark_missing_entries(thread, known, record.depth + (exit ? 1 : 0));
    thread->after_gap = FALSE;
    thread->last_address = record.address;
    if (!exit)
        return;
    if (thread->open[record.depth] != record.address) {
        abandon_down_to(thread, record.depth, record.ns);
        return;
    }
    put(thread, record.ns, RL_LEAVE);
    thread->depth--;
}

static void put_event(Thread *thread, RlUftraceRecord record)
{
    put_switches(thread, record.ns);
    const char *name =
        record.address <= G_MAXUINT32
            ? g_hash_table_lookup(thread->reading->events, GUINT_TO_POINTER((guint)record.address))
            : NULL;
    if (!name)
        return;
    const guint32 label = rl_builder_name(
        thread->builder, &rl_builder_facts(thread->builder)->labels, name, strlen(name));
    rl_builder_need(thread->builder, RL_APPEND(&thread->instants, RlInstant, record.ns, label));
}

/* The usual records, for as long as the window holds nothing else: the next entry or the matching
 * exit, of a known function, soon after the last and with no switch between. */
static void put_plain_records(Thread *thread)
{
    RlInput *input = thread->cursor.input;
    const gboolean big_endian = thread->reading->info.big_endian;
    const RlMap functions = thread->functions;
    guint64 last = thread->cursor.last_ns;
    const gint64 next_switch = thread->n_switches > 1 ? thread->switches->ns : RL_MAX_TICK;
    const gint64 until = MIN(MIN(thread->session_until, next_switch),
                             MIN((gint64)last + RL_SECOND, thread->reading->until_ns));
    if (!functions.slots || thread->after_gap || (gint64)last < thread->earliest_ns)
        return;
    guint64 *open = thread->open;
    guint64 longest_gap = (guint64)thread->longest_gap_ns;
    guint depth = thread->depth;
    const guint8 *at = input->at;
    for (gsize left = rl_input_length(input) / RL_UFTRACE_RECORD_BYTES; left > 0 && until > 0;
         left--, at += RL_UFTRACE_RECORD_BYTES) {
        const guint64 time = rl_uftrace_u64(at, big_endian);
        const guint64 word = rl_uftrace_u64(at + 8, big_endian);
        const RlUftraceRecord record = rl_uftrace_record(time, word);
        if (!rl_uftrace_is_plain(word) || time < last || time >= (guint64)until)
            break;
        if (record.kind == RL_RECORD_ENTRY) {
            const guint32 function = rl_map_slot(&functions, record.address)->value;
            if (record.depth != depth || function == RL_NONE)
                break;
            open[depth++] = record.address;
            put(thread, record.ns, function);
        } else {
            if (record.depth + 1 != depth || open[record.depth] != record.address)
                break;
            depth--;
            put(thread, record.ns, RL_LEAVE);
        }
        longest_gap = MAX(longest_gap, time - last);
        last = time;
    }
    if (at != input->at)
        thread->last_address = rl_uftrace_record(0, rl_uftrace_u64(at - 8, big_endian)).address;
    thread->longest_gap_ns = (gint64)longest_gap;
    input->at = at;
    thread->depth = depth;
    thread->cursor.last_ns = last;
}

static void put_record(Thread *thread, RlUftraceRecord record, gint64 previous_ns)
{
    if (record.kind == RL_RECORD_LOST) {
        flush(thread);
        rl_builder_gap(thread->builder);
        thread->depth = 0;
        thread->after_gap = TRUE;
        return;
    }
    if (previous_ns > 0)
        thread->longest_gap_ns = MAX(thread->longest_gap_ns, record.ns - previous_ns);
    if (record.kind == RL_RECORD_EXIT && thread->reading->info.estimated_returns &&
        !thread->after_gap)
        record.ns = correct_estimate(thread, previous_ns, record.ns);
    record.ns = thread->earliest_ns = MAX(record.ns, thread->earliest_ns);
    if (record.kind == RL_RECORD_EVENT)
        put_event(thread, record);
    else
        put_call_record(thread, undo_carry(thread, record));
}

static RlEnding describe_ending(Thread *thread)
{
    const gint64 last_ns = MAX((gint64)thread->cursor.last_ns, thread->earliest_ns);
    return (RlEnding){
        .last_ns = last_ns,
        .longest_gap_ns = thread->longest_gap_ns,
        .open_calls = thread->depth,
        .last_function =
            thread->last_address ? function_at(thread, last_ns, thread->last_address) : RL_NONE,
        .cut = thread->cursor.cut,
    };
}

static void put_records(Thread *thread, RlThreadFile *file)
{
    for (;;) {
        const gint64 previous_ns = (gint64)thread->cursor.last_ns;
        const RlUftraceRecord record = rl_cursor_next(&thread->cursor);
        if (record.kind == RL_RECORD_END)
            break;
        put_record(thread, record, previous_ns);
        put_plain_records(thread);
    }
    file->ending = describe_ending(thread);
    /* Open calls last as long as the thread is known to, unless its file stops short. */
    const gint64 end = MAX(file->ending.last_ns, thread->cursor.cut ? 0 : file->schedule.last_ns);
    put_switches(thread, end);
    abandon_down_to(thread, 0, end);
    flush(thread);
}

static char *name_track(const RlTasks *tasks, guint32 tid, const RlSchedule *schedule)
{
    gint64 until;
    const RlSession *session = rl_tasks_session(tasks, tid, RL_MAX_TICK, &until);
    g_autofree char *program =
        session && session->program ? g_path_get_basename(session->program) : NULL;
    const char *name = schedule->name && *schedule->name ? schedule->name : program;
    return name ? g_strdup_printf("%.256s (%u)", name, tid) : g_strdup_printf("thread %u", tid);
}

void rl_uftrace_read_thread(const RlUftraceReading *reading, RlThreadFile *file)
{
    const RlSchedule *schedule = &file->schedule;
    g_autofree Thread *thread = g_new0(Thread, 1);
    if (!rl_cursor_open(&thread->cursor, reading, file, FALSE))
        return;
    thread->reading = reading;
    thread->builder = reading->builder;
    thread->open = reading->open;
    thread->after_gap = TRUE;
    thread->switches = schedule->switches.data;
    thread->n_switches = schedule->switches.length;
    g_autofree char *name = name_track(reading->tasks, file->tid, schedule);
    rl_builder_begin_track(reading->builder, name, FALSE);
    rl_builder_set_process(reading->builder, rl_tasks_process(reading->tasks, file->tid));
    put_records(thread, file);
    if (reading->info.max_depth > 0 &&
        rl_builder_ranks(reading->builder) >= reading->info.max_depth)
        rl_uftrace_notice_thread(reading->builder, RL_NOTICE_DEPTH_LIMIT, file->tid);
    rl_builder_take_instants(reading->builder, &thread->instants);
    rl_map_clear(&thread->functions);
    rl_cursor_close(&thread->scout);
    rl_cursor_close(&thread->cursor);
}
