/* Reads each thread's context switches and names from the perf-cpuN.dat files. */
#include "parts.h"

#define HEADER_BYTES 8U
#define SMALLEST_BYTES 24U /* of the kinds that are read */

enum {
    TYPE_NAME = 3,
    TYPE_END = 4,
    TYPE_SWITCH = 14,
    FLAG_OUT = 0x2000,
    FLAG_PREEMPTED = 0x4000,
};

/* FALSE when memory runs out. */
static gboolean read_record(GHashTable *threads, const guint8 *at, gsize size, gboolean big_endian)
{
    const guint32 type = rl_uftrace_u32(at, big_endian), flags = rl_uftrace_u16(at + 4, big_endian);
    if (size < SMALLEST_BYTES || (type != TYPE_NAME && type != TYPE_END && type != TYPE_SWITCH))
        return TRUE;
    const guint32 tid = rl_uftrace_u32(at + (type == TYPE_END ? 16 : 12), big_endian);
    const guint64 time = rl_uftrace_u64(at + size - 8, big_endian);
    RlThreadFile *thread = g_hash_table_lookup(threads, GUINT_TO_POINTER(tid));
    if (!thread || time > RL_MAX_TICK)
        return TRUE;
    RlSchedule *schedule = &thread->schedule;
    const gint64 ns = (gint64)time;
    schedule->last_ns = MAX(schedule->last_ns, ns);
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

static void read_file(GHashTable *threads, const RlArray *file, RlBuilder *builder,
                      gboolean big_endian)
{
    for (gsize offset = 0, size; offset < file->length; offset += size) {
        const guint8 *at = RL_ITEMS(file, const guint8) + offset;
        const gsize left = file->length - offset;
        size = left < HEADER_BYTES ? HEADER_BYTES : rl_uftrace_u16(at + 6, big_endian);
        if (size < HEADER_BYTES || size % 8 != 0 || size > left) {
            rl_notice_count(rl_builder_notice(builder, size > left ? RL_NOTICE_CUT_SHORT
                                                                   : RL_NOTICE_BAD_RECORD),
                            RL_AT_NOWHERE, 0);
            return;
        }
        if (!rl_builder_need(builder, read_record(threads, at, size, big_endian)))
            return;
    }
}

static gint compare_switches(gconstpointer a, gconstpointer b)
{
    const RlSwitch *first = a, *second = b;
    return first->ns != second->ns ? RL_COMPARE(first->ns, second->ns)
                                   : RL_COMPARE(second->kind, first->kind);
}

void rl_uftrace_read_schedules(const RlUftrace *recording, RlBuilder *builder, gboolean big_endian)
{
    GHashTableIter each;
    gpointer key, value;
    for (g_hash_table_iter_init(&each, recording->files);
         g_hash_table_iter_next(&each, &key, &value);)
        if (g_str_has_prefix(key, "perf-cpu") && g_str_has_suffix(key, ".dat")) {
            read_file(recording->threads, value, builder, big_endian);
            rl_array_clear(value);
        }
    for (g_hash_table_iter_init(&each, recording->threads);
         g_hash_table_iter_next(&each, NULL, &value);)
        rl_array_sort(&((RlThreadFile *)value)->schedule.switches, sizeof(RlSwitch),
                      compare_switches);
}
