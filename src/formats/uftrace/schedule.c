/* Reads each thread's context switches and names from the perf-cpuN.dat files. */
#include "parts.h"

#define HEADER_BYTES 8U
#define SMALLEST_BYTES 24U /* of the kinds that are read */

enum {
    TYPE_NAME = 3,
    TYPE_END = 4,
    TYPE_SWITCH = 14,
    FLAG_EXEC = 0x2000, /* of a name */
    FLAG_OUT = 0x2000,
    FLAG_PREEMPTED = 0x4000,
};

/* FALSE when memory runs out. */
static gboolean read_record(const RlUftrace *recording, const guint8 *at, gsize size,
                            gboolean big_endian)
{
    const guint32 type = rl_uftrace_u32(at, big_endian), flags = rl_uftrace_u16(at + 4, big_endian);
    if (size < SMALLEST_BYTES || (type != TYPE_NAME && type != TYPE_END && type != TYPE_SWITCH))
        return TRUE;
    const guint32 tid = rl_uftrace_u32(at + (type == TYPE_END ? 16 : 12), big_endian);
    const guint64 time = rl_uftrace_u64(at + size - 8, big_endian);
    RlThreadFile *thread = g_hash_table_lookup(recording->threads, GUINT_TO_POINTER(tid));
    if (!thread)
        thread = g_hash_table_lookup(recording->absent, GUINT_TO_POINTER(tid));
    if (!thread || time > RL_MAX_TICK)
        return TRUE;
    RlSchedule *schedule = &thread->schedule;
    const gint64 ns = (gint64)time;
    schedule->last_ns = MAX(schedule->last_ns, ns);
    if (type == TYPE_END)
        schedule->end_ns = MAX(schedule->end_ns, ns);
    if (type == TYPE_NAME && flags & FLAG_EXEC)
        schedule->exec_ns = MAX(schedule->exec_ns, ns);
    if (type == TYPE_NAME && ns >= schedule->named_ns) {
        g_free(schedule->name);
        schedule->name = g_strndup((const char *)at + 16, size - SMALLEST_BYTES);
        schedule->named_ns = ns;
    }
    const RlSwitchKind kind = !(flags & FLAG_OUT)      ? RL_SWITCH_IN
                              : flags & FLAG_PREEMPTED ? RL_SWITCH_PREEMPTED
                                                       : RL_SWITCH_OUT;
    return type != TYPE_SWITCH || RL_APPEND(&schedule->switches, RlSwitch, ns, kind);
}

/* FALSE if the file is cut or damaged. */
static gboolean read_file(const RlUftrace *recording, const RlArray *file, RlBuilder *builder,
                          gboolean big_endian)
{
    for (gsize offset = 0, size; offset < file->length; offset += size) {
        const guint8 *at = RL_ITEMS(file, const guint8) + offset;
        const gsize left = file->length - offset;
        size = left < HEADER_BYTES ? HEADER_BYTES : rl_uftrace_u16(at + 6, big_endian);
        if (size < HEADER_BYTES || size % 8 != 0 || size > left)
            return FALSE;
        if (!rl_builder_need(builder, read_record(recording, at, size, big_endian)))
            break;
    }
    return TRUE;
}

static gint compare_switches(gconstpointer a, gconstpointer b)
{
    const RlSwitch *first = a, *second = b;
    return first->ns != second->ns ? RL_COMPARE(first->ns, second->ns)
                                   : RL_COMPARE(second->kind, first->kind);
}

/* Sorts each thread's switches, and counts those that lack their partner. Returns whether the end
 * of every thread was seen. */
static gboolean finish_schedules(GHashTable *threads, RlBuilder *builder)
{
    gboolean all_ended = TRUE;
    GHashTableIter each;
    gpointer value;
    for (g_hash_table_iter_init(&each, threads); g_hash_table_iter_next(&each, NULL, &value);) {
        RlThreadFile *thread = value;
        rl_array_sort(&thread->schedule.switches, sizeof(RlSwitch), compare_switches);
        const RlSwitch *switches = thread->schedule.switches.data;
        for (gsize i = 1; thread->size > 0 && i < thread->schedule.switches.length; i++)
            if ((switches[i].kind == RL_SWITCH_IN) == (switches[i - 1].kind == RL_SWITCH_IN))
                rl_uftrace_notice_thread(builder, RL_NOTICE_LOST_SWITCHES, thread->tid);
        all_ended &= thread->schedule.end_ns > 0;
    }
    return all_ended;
}

void rl_uftrace_read_schedules(const RlUftrace *recording, const RlUftraceInfo *info,
                               RlBuilder *builder)
{
    guint files = 0;
    gboolean whole = TRUE;
    GHashTableIter each;
    gpointer name, bytes;
    for (g_hash_table_iter_init(&each, recording->files);
         g_hash_table_iter_next(&each, &name, &bytes);) {
        if (!g_pattern_match_simple("perf-cpu*.dat", name))
            continue;
        files++;
        if (!read_file(recording, bytes, builder, info->big_endian)) {
            rl_uftrace_notice(builder, RL_NOTICE_DAMAGED_PART, name);
            whole = FALSE;
        }
        rl_array_clear(bytes);
    }
    const gboolean all_ended = finish_schedules(recording->threads, builder);
    finish_schedules(recording->absent, builder);
    const gboolean ends_lost = info->perf_files > 0 && info->saw_end && !all_ended;
    if (whole && (files < info->perf_files || ends_lost))
        rl_uftrace_notice(builder, RL_NOTICE_DAMAGED_PART, "perf-cpu*.dat");
}
