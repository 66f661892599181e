/* Collects a trace's events in their lanes. */
#include "events.h"

#define PAIRED_AT_ONCE 1024U
#define MAX_NAME_BYTES_IN_ALL ((gsize)32 << 20)

static void free_lane(gpointer data)
{
    RlLane *lane = data;
    rl_array_clear(&lane->edges);
    rl_array_clear(&lane->partners);
    rl_array_clear(&lane->spans);
    rl_array_clear(&lane->instants);
    rl_array_clear(&lane->gaps);
    rl_array_clear(&lane->flushes);
    g_free(lane->name);
    g_free(lane->pid);
    g_free(lane->thread_name);
    g_free(lane);
}

void rl_events_init(RlEvents *events, const RlReading *reading, RlLocationUnit unit)
{
    *events =
        (RlEvents){.builder = reading->builder,
                   .progress = reading->progress,
                   .unit = unit,
                   .last_ns = -RL_MAX_TICK,
                   .multiplier = rl_random_multiplier(),
                   .lanes = g_ptr_array_new_with_free_func(free_lane),
                   .key = g_string_new(NULL),
                   .process_names = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free)};
}

void rl_events_clear(RlEvents *events)
{
    rl_names_clear(&events->lane_keys);
    rl_names_clear(&events->series_keys);
    rl_names_clear(&events->kinds_not_shown);
    rl_array_clear(&events->families);
    rl_array_clear(&events->async_ends);
    rl_map_clear(&events->cut_off);
    rl_array_clear(&events->losses);
    g_ptr_array_unref(events->lanes);
    g_string_free(events->key, TRUE);
    g_hash_table_unref(events->process_names);
    rl_array_clear(&events->async.edges);
    rl_array_clear(&events->async.keys);
    rl_array_clear(&events->async.slots);
    g_free(events->recent_args);
    rl_array_clear(&events->args);
}

static guint32 intern(RlEvents *events, RlNames *names, const char *text, gsize length)
{
    if (rl_builder_error(events->builder))
        return RL_NONE;
    const guint32 number = rl_names_add(names, text, MIN(length, RL_MAX_NAME_BYTES));
    rl_builder_need(events->builder, number != RL_NONE);
    return number;
}

gboolean rl_events_count_name(RlEvents *events, gsize length)
{
    if ((events->name_bytes += length) > MAX_NAME_BYTES_IN_ALL)
        rl_builder_refuse(events->builder, _("bytes in the names of tracks and counters"),
                          MAX_NAME_BYTES_IN_ALL);
    return !rl_builder_error(events->builder);
}

RlLane *rl_events_lane(RlEvents *events, const char *key, gsize length)
{
    const guint32 number = intern(events, &events->lane_keys, key, length);
    if (number >= RL_MAX_TRACKS)
        rl_builder_refuse(events->builder, _("tracks"), RL_MAX_TRACKS);
    if (!rl_events_count_name(events, number == events->lanes->len ? length : 0))
        return NULL;
    if (number == events->lanes->len)
        g_ptr_array_add(events->lanes,
                        g_memdup2(&(RlLane){.number = number, .track = RL_NONE}, sizeof(RlLane)));
    return events->lanes->pdata[number];
}

void rl_events_add_edge(RlEvents *events, RlLane *lane, RlEdge edge)
{
    const gsize count = lane->edges.length;
    events->last_ns = MAX(events->last_ns, edge.ns);
    lane->disordered |= count > 0 && edge.ns < RL_ITEMS(&lane->edges, RlEdge)[count - 1].ns;
    if (rl_builder_need(events->builder, rl_array_append(&lane->edges, &edge, sizeof edge)) &&
        count - lane->partners.length == PAIRED_AT_ONCE && !lane->disordered)
        rl_pair_edges(events, lane, (guint32)count);
}

void rl_events_add_span(RlEvents *events, RlLane *lane, RlSpan span)
{
    events->last_ns = MAX(events->last_ns, span.end == RL_OPEN_END ? span.start : span.end);
    rl_builder_need(events->builder, rl_array_append(&lane->spans, &span, sizeof span));
}

void rl_events_add_instant(RlEvents *events, RlLane *lane, gint64 ns, const char *name,
                           gsize length)
{
    const guint32 label = intern(events, &rl_builder_facts(events->builder)->labels, name, length);
    events->last_ns = MAX(events->last_ns, ns);
    rl_builder_need(events->builder, RL_APPEND(&lane->instants, RlInstant, ns, label));
}

void rl_events_add_wake(RlEvents *events, RlWake wake)
{
    rl_builder_need(events->builder,
                    rl_array_append(&rl_builder_facts(events->builder)->wakes, &wake, sizeof wake));
}

void rl_events_add_sample(RlEvents *events, const char *name, gint64 ns, double value)
{
    GPtrArray *all = rl_builder_facts(events->builder)->series;
    const guint32 number = intern(events, &events->series_keys, name, strlen(name));
    if (number >= RL_MAX_TRACKS)
        rl_builder_refuse(events->builder, _("counters"), RL_MAX_TRACKS);
    if (!rl_events_count_name(events, number == all->len ? strlen(name) : 0))
        return;
    if (number == all->len) {
        const RlSeries first = {.name = g_strdup(rl_names_get(&events->series_keys, number)),
                                .lowest = value,
                                .highest = value};
        g_ptr_array_add(all, g_memdup2(&first, sizeof first));
    }
    RlSeries *series = all->pdata[number];
    series->lowest = MIN(series->lowest, value);
    series->highest = MAX(series->highest, value);
    events->last_ns = MAX(events->last_ns, ns);
    rl_builder_need(events->builder, RL_APPEND(&series->samples, RlSample, ns, value));
}

void rl_events_set(RlEvents *events, RlArray *by_order, guint32 order, guint32 value)
{
    const gsize length = by_order->length;
    if (order >= length && !rl_array_extend(by_order, order + 1 - length, sizeof value)) {
        rl_builder_fail_memory(events->builder);
        return;
    }
    for (gsize i = length; i < order; i++)
        RL_ITEMS(by_order, guint32)[i] = RL_NONE;
    RL_ITEMS(by_order, guint32)[order] = value;
}

void rl_events_skip(RlEvents *events, guint32 order, const char *kind, gsize length)
{
    rl_events_notice(events, RL_NOTICE_NOT_SHOWN, order);
    if (rl_names_count(&events->kinds_not_shown) <= RL_MAX_KINDS_NAMED)
        intern(events, &events->kinds_not_shown, kind, MIN(length, 40));
}
