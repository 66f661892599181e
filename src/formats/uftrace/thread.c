/* A record's depth is trusted, not its pairing: exec, longjmp and fork all break that. */
#include "records.h"

/* The address of a level whose entry is not in the file. No record has room for it. */
#define INHERITED G_MAXUINT64

typedef struct {
    const RlUftraceReading *reading;
    RlBuilder *builder;
    RlCursor cursor;
    RlCursor scout; /* runs ahead for the exits that name inherited levels */
    RlBatch batch;
    guint depth;
    guint64 open[RL_UFTRACE_DEPTHS]; /* each open call's address */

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
        if (thread->depth == 0 || out->kind == RL_SWITCH_IN || in->kind != RL_SWITCH_IN)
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

static void put_call_record(Thread *thread, RlUftraceRecord record)
{
    put_switches(thread, record.ns);
    abandon_down_to(thread, record.depth + (record.kind == RL_RECORD_EXIT), record.ns);
    if (thread->depth < record.depth)
        inherit(thread, record);
    /* An exit may lack its entry too, as that of fork does in the child. */
    if (thread->depth == record.depth) {
        put(thread, record.ns, function_at(thread, record.ns, record.address));
        thread->open[thread->depth++] = record.address;
    }
    if (record.kind == RL_RECORD_ENTRY)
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
    const gboolean big_endian = thread->reading->big_endian;
    const RlMap functions = thread->functions;
    guint64 last = thread->cursor.last_ns;
    const gint64 next_switch = thread->n_switches > 1 ? thread->switches->ns : RL_MAX_TICK;
    const gint64 until = MIN(MIN(thread->session_until, next_switch),
                             MIN((gint64)last + RL_SECOND, thread->reading->until_ns));
    if (!functions.slots)
        return;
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
            thread->open[depth++] = record.address;
            put(thread, record.ns, function);
        } else {
            if (record.depth + 1 != depth || thread->open[record.depth] != record.address)
                break;
            depth--;
            put(thread, record.ns, RL_LEAVE);
        }
        last = time;
    }
    input->at = at;
    thread->depth = depth;
    thread->cursor.last_ns = last;
}

static void put_records(Thread *thread, const RlSchedule *schedule)
{
    for (RlUftraceRecord record; (record = rl_cursor_next(&thread->cursor)).kind != RL_RECORD_END;
         put_plain_records(thread)) {
        if (record.kind == RL_RECORD_EVENT) {
            put_event(thread, record);
        } else if (record.kind == RL_RECORD_LOST) {
            flush(thread);
            rl_builder_gap(thread->builder);
            thread->depth = 0;
        } else {
            put_call_record(thread, record);
        }
    }
    /* Open calls last as long as the thread is known to, unless its file stops short. */
    const gint64 end =
        MAX((gint64)thread->cursor.last_ns, thread->cursor.cut ? 0 : schedule->last_ns);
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

void rl_uftrace_read_thread(const RlUftraceReading *reading, const RlThreadFile *file)
{
    const RlSchedule *schedule = &file->schedule;
    g_autofree Thread *thread = g_new0(Thread, 1);
    if (!rl_cursor_open(&thread->cursor, reading, file, FALSE))
        return;
    thread->reading = reading;
    thread->builder = reading->builder;
    thread->switches = schedule->switches.data;
    thread->n_switches = schedule->switches.length;
    g_autofree char *name = name_track(reading->tasks, file->tid, schedule);
    rl_builder_begin_track(reading->builder, name, FALSE);
    rl_builder_set_process(reading->builder, rl_tasks_process(reading->tasks, file->tid));
    put_records(thread, schedule);
    rl_builder_take_instants(reading->builder, &thread->instants);
    rl_map_clear(&thread->functions);
    rl_cursor_close(&thread->scout);
    rl_cursor_close(&thread->cursor);
}
