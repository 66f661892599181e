/* A GPU's stages of rendering, and its counters. */
#include "perfetto.h"

typedef struct {
    guint32 name, unit; /* texts */
    RlArray samples;
} Counter;

static void append_names(RlPerfetto *reader, RlArray *list, Pf__Named *const *names, gsize count)
{
    for (gsize i = 0; i < count; i++)
        rl_perfetto_need(reader,
                         RL_APPEND(list, guint32, rl_perfetto_text(reader, names[i]->name)));
}

static RlLane *find_queue(RlPerfetto *reader, const Pf__Stage *stage)
{
    const guint32 text = stage->has_queue_iid
                             ? rl_perfetto_interned(reader, RL_INTERNED_GPU_NAME, stage->queue_iid)
                             : rl_events_get(&reader->gpu.queues, stage->queue_index);
    const char *name = rl_perfetto_string(reader, text);
    GString *full = g_string_assign(reader->scratch, strstr(name, "GPU") ? "" : "GPU ");
    if (text != RL_NONE)
        g_string_append(full, name);
    else
        g_string_append_printf(full, "queue %" G_GUINT64_FORMAT,
                               stage->has_queue_iid ? stage->queue_iid : stage->queue_index);
    return rl_events_process_lane(&reader->events, RL_LANE_ASYNC, "", full->str);
}

static guint32 name_stage(RlPerfetto *reader, const Pf__Stage *stage)
{
    return stage->name ? rl_perfetto_text(reader, stage->name)
           : stage->has_name_iid
               ? rl_perfetto_interned(reader, RL_INTERNED_EVENT_NAME, stage->name_iid)
           : stage->has_stage_iid
               ? rl_perfetto_interned(reader, RL_INTERNED_GPU_NAME, stage->stage_iid)
               : rl_events_get(&reader->gpu.stages, stage->stage_index);
}

void rl_gpu_add_stage(RlPerfetto *reader, const Pf__Stage *stage, gint64 ns)
{
    RlGpu *gpu = &reader->gpu;
    if (stage->lists) {
        append_names(reader, &gpu->queues, stage->lists->queues, stage->lists->n_queues);
        append_names(reader, &gpu->stages, stage->lists->stages, stage->lists->n_stages);
    }
    const gint64 end = (gint64)((guint64)ns + MIN(stage->duration, (guint64)G_MAXINT64));
    if (!stage->has_event_id || !rl_perfetto_check_time(reader, ns) ||
        !rl_perfetto_check_time(reader, end))
        return;
    const RlTrackEvent event = {RL_TRACK_WHOLE, name_stage(reader, stage), reader->order, ns, end};
    rl_perfetto_add_stage_args(reader, stage);
    rl_tracks_put(reader, find_queue(reader, stage), NULL, &event);
}

/* NULL for a unit that is not known, or is none. */
static const char *unit_name(const guint32 *units, gsize count)
{
    static const char *const names[] = {[7] = "B",         [13] = "Hz",     [19] = "ns", [22] = "s",
                                        [25] = "vertices", [26] = "pixels", [37] = "%"};
    return count == 1 && *units < G_N_ELEMENTS(names) ? names[*units] : NULL;
}

/* Its index, or RL_NONE when memory runs out. */
static guint32 describe_counter(RlPerfetto *reader, const Pf__GpuCounter *described)
{
    RlGpu *gpu = &reader->gpu;
    const guint32 name = rl_perfetto_text(reader, described->name);
    const guint64 key = (guint64)name << 32 | described->id;
    const guint32 known = rl_map_get(&gpu->by_key, key), next = (guint32)gpu->counters.length;
    if (known != RL_NONE)
        return known;
    const char *unit = unit_name(described->units, described->n_units);
    const char *per = unit_name(described->per_units, described->n_per_units);
    /* Half of a ratio would mislead. */
    g_autofree char *ratio = unit && per ? g_strconcat(unit, "/", per, NULL) : NULL;
    const Counter counter = {
        .name = name, .unit = rl_perfetto_text(reader, described->n_per_units > 0 ? ratio : unit)};
    return rl_perfetto_need(reader, rl_array_append(&gpu->counters, &counter, sizeof counter) &&
                                        rl_map_set(&gpu->by_key, key, next))
               ? next
               : RL_NONE;
}

static guint64 interned_id(guint64 list_iid, guint32 id)
{
    return list_iid << 32 | id;
}

void rl_gpu_intern_counters(RlPerfetto *reader, const Pf__InternedGpuCounters *interned)
{
    for (gsize i = 0; interned->list && i < interned->list->n_counters; i++) {
        const Pf__GpuCounter *counter = interned->list->counters[i];
        rl_perfetto_intern(reader, RL_INTERNED_GPU_COUNTER, interned_id(interned->iid, counter->id),
                           describe_counter(reader, counter));
    }
}

void rl_gpu_add_counters(RlPerfetto *reader, const Pf__GpuCounters *counters, gint64 ns)
{
    RlGpu *gpu = &reader->gpu;
    for (gsize i = 0; counters->list && i < counters->list->n_counters; i++) {
        const Pf__GpuCounter *counter = counters->list->counters[i];
        const guint32 index = describe_counter(reader, counter);
        rl_perfetto_need(reader, index != RL_NONE && rl_map_set(&gpu->by_id, counter->id, index));
    }
    if (counters->n_values == 0 || !rl_perfetto_check_time(reader, ns))
        return;
    gboolean undescribed = FALSE;
    for (gsize i = 0; i < counters->n_values; i++) {
        const Pf__GpuValue *given = counters->values[i];
        const guint32 index = counters->has_list_iid
                                  ? rl_perfetto_interned(reader, RL_INTERNED_GPU_COUNTER,
                                                         interned_id(counters->list_iid, given->id))
                                  : rl_map_get(&gpu->by_id, given->id);
        const double value = given->has_real ? given->real : (double)given->integer;
        if (index == RL_NONE)
            undescribed = TRUE;
        else if ((given->has_real || given->has_integer) && rl_is_usable_value(value))
            rl_perfetto_need(reader, RL_APPEND(&RL_ITEMS(&gpu->counters, Counter)[index].samples,
                                               RlSample, ns, value));
        else
            rl_perfetto_notice(reader, RL_NOTICE_BAD_EVENT);
    }
    if (undescribed)
        rl_perfetto_notice(reader, RL_NOTICE_LOST_STATE);
}

/* A value describes the interval that ends at its time, while a series holds each from its time on.
 * So each moves back to the time before. The first has no interval. */
static void put_counter(RlPerfetto *reader, Counter *counter)
{
    if (counter->samples.length == 0)
        return;
    const guint32 name = rl_perfetto_name_series(reader, rl_perfetto_string(reader, counter->name),
                                                 rl_perfetto_string(reader, counter->unit), "");
    rl_array_sort(&counter->samples, sizeof(RlSample), rl_compare_times);
    const RlSample *samples = counter->samples.data;
    for (gsize i = 0; i < counter->samples.length; i++) {
        rl_events_add_sample(&reader->events, rl_perfetto_string(reader, name),
                             samples[i > 0 ? i - 1 : 0].ns, samples[i].value);
        rl_events_pace(&reader->events, i);
    }
}

void rl_gpu_finish(RlPerfetto *reader)
{
    RlGpu *gpu = &reader->gpu;
    for (gsize i = 0; i < gpu->counters.length; i++) {
        Counter *counter = &RL_ITEMS(&gpu->counters, Counter)[i];
        put_counter(reader, counter);
        rl_array_clear(&counter->samples);
    }
    rl_array_clear(&gpu->queues);
    rl_array_clear(&gpu->stages);
    rl_array_clear(&gpu->counters);
    rl_map_clear(&gpu->by_key);
    rl_map_clear(&gpu->by_id);
}
