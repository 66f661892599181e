/* A GPU's stages of rendering, and its counters. A counter's value holds over the interval that
 * ends at its timestamp, unless its value_direction says otherwise. */
#include "formats/events/gpu-queue.h"
#include "perfetto.h"

/* In a counter's description: a value is of the interval that starts at its time. */
#define DIRECTION_FORWARD 2U
#define ANY_GPU RL_NONE

typedef struct {
    guint32 name, unit; /* texts */
    gboolean forward;
} Counter;

/* A counter's values on one GPU. */
typedef struct {
    guint32 counter, gpu;
    RlArray samples;
} Series;

/* Empty for the host's first GPU, which is nearly always the only one. */
static RlShortText name_gpu(const RlPerfetto *reader, guint32 gpu)
{
    RlShortText name = {""};
    if (gpu != 0 || reader->machine->id != 0)
        g_snprintf(name.text, sizeof name.text, "GPU %.32s", rl_perfetto_id(reader, gpu).text);
    return name;
}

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
                             : rl_events_get(&reader->machine->gpu.queues, stage->queue_index);
    const char *name = rl_perfetto_string(reader, text);
    GString *full = g_string_assign(reader->scratch, strstr(name, "GPU") ? "" : "GPU ");
    if (text != RL_NONE)
        g_string_append(full, name);
    else
        g_string_append_printf(full, "queue %" G_GUINT64_FORMAT,
                               stage->has_queue_iid ? stage->queue_iid : stage->queue_index);
    const RlShortText gpu = name_gpu(reader, stage->gpu);
    if (*gpu.text)
        g_string_append_printf(full, " (%s)", gpu.text);
    return rl_events_gpu_lane(&reader->events, full->str);
}

static guint32 name_stage(RlPerfetto *reader, const Pf__Stage *stage)
{
    return stage->name ? rl_perfetto_text(reader, stage->name)
           : stage->has_name_iid
               ? rl_perfetto_interned(reader, RL_INTERNED_EVENT_NAME, stage->name_iid)
           : stage->has_stage_iid
               ? rl_perfetto_interned(reader, RL_INTERNED_GPU_NAME, stage->stage_iid)
               : rl_events_get(&reader->machine->gpu.stages, stage->stage_index);
}

void rl_gpu_add_stage(RlPerfetto *reader, const Pf__Stage *stage, gint64 ns)
{
    RlGpu *gpu = &reader->machine->gpu;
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
    static const char *const names[] = {
        NULL,  "bit", "kbit", "Mbit",       "Gbit",      "Tbit",        "Pbit",
        "B",   "kB",  "MB",   "GB",         "TB",        "PB",          "Hz",
        "kHz", "MHz", "GHz",  "THz",        "PHz",       "ns",          "µs",
        "ms",  "s",   "min",  "h",          "vertices",  "pixels",      "triangles",
        "mW",  "W",   "kW",   "J",          "V",         "A",           "°C",
        "°F",  "K",   "%",    "primitives", "fragments", "instructions"};
    return count == 1 && *units < G_N_ELEMENTS(names) ? names[*units] : NULL;
}

/* Its index, or RL_NONE when memory runs out. */
static guint32 describe_counter(RlPerfetto *reader, const Pf__GpuCounter *described)
{
    RlGpu *gpu = &reader->machine->gpu;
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
        .name = name,
        .unit = rl_perfetto_text(reader, described->n_per_units > 0 ? ratio : unit),
        .forward = described->direction == DIRECTION_FORWARD};
    return rl_perfetto_need(reader, rl_array_append(&gpu->counters, &counter, sizeof counter) &&
                                        rl_map_set(&gpu->by_key, key, next))
               ? next
               : RL_NONE;
}

static guint64 pair(guint64 high, guint32 low)
{
    return high << 32 | low;
}

void rl_gpu_intern_counters(RlPerfetto *reader, const Pf__InternedGpuCounters *interned)
{
    if (interned->has_gpu)
        rl_perfetto_intern(reader, RL_INTERNED_GPU_OF_COUNTERS, interned->iid, interned->gpu);
    for (gsize i = 0; interned->list && i < interned->list->n_counters; i++) {
        const Pf__GpuCounter *counter = interned->list->counters[i];
        rl_perfetto_intern(reader, RL_INTERNED_GPU_COUNTER, pair(interned->iid, counter->id),
                           describe_counter(reader, counter));
    }
}

/* Its index, or RL_NONE if it was not described. A GPU with no list of its own has the latest. */
static guint32 find_counter(const RlPerfetto *reader, const Pf__GpuCounters *counters, guint32 id)
{
    const RlMap *by_id = &reader->machine->gpu.by_id;
    if (counters->has_list_iid)
        return rl_perfetto_interned(reader, RL_INTERNED_GPU_COUNTER, pair(counters->list_iid, id));
    const guint32 own = rl_map_get(by_id, pair(counters->gpu, id));
    return own != RL_NONE ? own : rl_map_get(by_id, pair(ANY_GPU, id));
}

/* FALSE when memory runs out. */
static gboolean add_sample(RlGpu *gpu, guint32 counter, guint32 gpu_id, RlSample sample)
{
    guint32 index = rl_map_get(&gpu->by_gpu, pair(counter, gpu_id));
    if (index == RL_NONE) {
        index = (guint32)gpu->series.length;
        if (!RL_APPEND(&gpu->series, Series, .counter = counter, .gpu = gpu_id) ||
            !rl_map_set(&gpu->by_gpu, pair(counter, gpu_id), index))
            return FALSE;
    }
    return rl_array_append(&RL_ITEMS(&gpu->series, Series)[index].samples, &sample, sizeof sample);
}

void rl_gpu_add_counters(RlPerfetto *reader, const Pf__GpuCounters *counters, gint64 ns)
{
    RlGpu *gpu = &reader->machine->gpu;
    for (gsize i = 0; counters->list && i < counters->list->n_counters; i++) {
        const Pf__GpuCounter *counter = counters->list->counters[i];
        const guint32 index = describe_counter(reader, counter);
        rl_perfetto_need(reader,
                         index != RL_NONE &&
                             rl_map_set(&gpu->by_id, pair(counters->gpu, counter->id), index) &&
                             rl_map_set(&gpu->by_id, pair(ANY_GPU, counter->id), index));
    }
    if (counters->n_values == 0 || !rl_perfetto_check_time(reader, ns))
        return;
    const guint32 listed =
        counters->has_list_iid
            ? rl_perfetto_interned(reader, RL_INTERNED_GPU_OF_COUNTERS, counters->list_iid)
            : RL_NONE;
    const guint32 gpu_id = listed != RL_NONE ? listed : counters->gpu;
    gboolean undescribed = FALSE;
    for (gsize i = 0; i < counters->n_values; i++) {
        const Pf__GpuValue *given = counters->values[i];
        const guint32 index = find_counter(reader, counters, given->id);
        const double value = given->has_real ? given->real : (double)given->integer;
        if (index == RL_NONE)
            undescribed = TRUE;
        else if ((given->has_real || given->has_integer) && rl_is_usable_value(value))
            rl_perfetto_need(reader, add_sample(gpu, index, gpu_id, (RlSample){ns, value}));
        else
            rl_perfetto_notice(reader, RL_NOTICE_BAD_EVENT);
    }
    if (undescribed)
        rl_perfetto_notice(reader, RL_NOTICE_LOST_STATE);
}

/* A value mostly describes the interval that ends at its time, while a series holds each from its
 * time on. So each moves back to the time before. The first has no interval. */
static void put_series(RlPerfetto *reader, Series *series)
{
    const Counter *counter = &RL_ITEMS(&reader->machine->gpu.counters, Counter)[series->counter];
    const guint32 name = rl_perfetto_name_series(reader, rl_perfetto_string(reader, counter->name),
                                                 rl_perfetto_string(reader, counter->unit),
                                                 name_gpu(reader, series->gpu).text);
    rl_array_sort(&series->samples, sizeof(RlSample), rl_compare_times);
    const RlSample *samples = series->samples.data;
    for (gsize i = 0; i < series->samples.length; i++) {
        rl_events_add_sample(&reader->events, rl_perfetto_string(reader, name),
                             samples[i > 0 && !counter->forward ? i - 1 : i].ns, samples[i].value);
        rl_events_pace(&reader->events, i);
    }
}

void rl_gpu_finish(RlPerfetto *reader)
{
    RlGpu *gpu = &reader->machine->gpu;
    for (gsize i = 0; i < gpu->series.length; i++) {
        Series *series = &RL_ITEMS(&gpu->series, Series)[i];
        if (!rl_builder_error(reader->events.builder))
            put_series(reader, series);
        rl_array_clear(&series->samples);
    }
    rl_array_clear(&gpu->series);
    rl_map_clear(&gpu->by_gpu);
    rl_array_clear(&gpu->queues);
    rl_array_clear(&gpu->stages);
    rl_array_clear(&gpu->counters);
    rl_map_clear(&gpu->by_key);
    rl_map_clear(&gpu->by_id);
}
