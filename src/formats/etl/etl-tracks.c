/* Turns DxgKrnl's events into tracks: each process's presents, each display's vsyncs, and for each
 * context its queue and what the hardware executed. Their names are data, and not translated. */
#include "etl.h"

#include <rankline/capture/roles.h>

#include "formats/events/gpu-queue.h"

/* It is no swap function, so the compositor's frames are shown only when they are asked for. */
#define FLIP "DxgKrnl Flip"
/* No recording runs so long, so such a time is damaged even if others agree with it. */
#define LONGEST_RECORDING_NS (RL_HOUR * 24 * 365)

/* A packet's stay in a queue or in the hardware. */
typedef struct {
    gint64 start, end; /* RL_OPEN_END until it ends */
    guint32 type, process, order;
} Packet;

typedef struct {
    RlArray all;    /* Packet, by start */
    RlMap numbered; /* by sequence number: the index of the latest */
} Packets;

typedef struct {
    guint32 process;  /* RL_NONE if nothing joined its queue */
    gboolean submits; /* that process submitted work to it, and so is surely its owner */
    Packets queued, run;
} Context;

typedef struct {
    RlEvents events;
    RlArray contexts;                       /* Context */
    RlMap context_numbers, adapter_numbers; /* by address */
    gint64 last_ns;
} Tracks;

typedef struct {
    char text[96];
} Name;

G_GNUC_PRINTF(1, 2) static Name name_of(const char *format, ...)
{
    Name name;
    va_list arguments;
    va_start(arguments, format);
    g_vsnprintf(name.text, sizeof name.text, format, arguments);
    va_end(arguments);
    return name;
}

static Name process_name(guint32 process)
{
    return process == RL_NONE ? name_of("unknown process") : name_of("process %u", process);
}

static Name packet_name(guint32 type)
{
    static const char *const types[] = {"render", "deferred", "system",   "flip",  "wait",
                                        "signal", "device",   "software", "paging"};
    return type < G_N_ELEMENTS(types) ? name_of("%s packet", types[type])
                                      : name_of("packet of type %u", type);
}

static guint32 function_of(Tracks *tracks, Name name)
{
    return rl_builder_function(tracks->events.builder, name.text, strlen(name.text));
}

/* As rl_events_lane(). */
static RlLane *lane_of(Tracks *tracks, Name name)
{
    RlLane *lane = rl_events_lane(&tracks->events, name.text, strlen(name.text));
    if (lane && !lane->name)
        lane->name = g_strdup(name.text);
    return lane;
}

/* Numbers the kernel's addresses from 0, as they first appear. */
static guint32 number_of(Tracks *tracks, RlMap *numbers, guint64 address)
{
    if (rl_map_get(numbers, address) == RL_NONE)
        rl_builder_need(tracks->events.builder,
                        rl_map_set(numbers, address, (guint32)numbers->count));
    return rl_map_get(numbers, address);
}

/* Borrowed until the next call. NULL once the builder has failed. */
static Context *context_of(Tracks *tracks, guint64 address)
{
    RlBuilder *builder = tracks->events.builder;
    const guint32 number = number_of(tracks, &tracks->context_numbers, address);
    if (number >= RL_MAX_TRACKS)
        rl_builder_refuse(builder, _("tracks"), RL_MAX_TRACKS);
    else if (number == tracks->contexts.length)
        rl_builder_need(builder, RL_APPEND(&tracks->contexts, Context, .process = RL_NONE));
    return rl_builder_error(builder) ? NULL : &RL_ITEMS(&tracks->contexts, Context)[number];
}

static void add_present(Tracks *tracks, const RlEtlEvent *event, guint32 order)
{
    RlLane *lane = lane_of(tracks, process_name(event->process));
    const guint32 function =
        function_of(tracks, name_of("%s", event->kind == RL_ETL_FLIP ? FLIP : RL_WINDOWS_PRESENT));
    if (lane)
        rl_events_add_span(&tracks->events, lane, (RlSpan){event->ns, event->ns, function, order});
}

static void add_vsync(Tracks *tracks, const RlEtlEvent *event)
{
    const guint32 adapter = number_of(tracks, &tracks->adapter_numbers, event->object);
    const Name name = adapter == 0
                          ? name_of("display %u", event->number)
                          : name_of("display %u of adapter %u", event->number, adapter + 1);
    RlLane *lane = rl_events_gpu_lane(&tracks->events, name.text);
    if (lane)
        rl_events_add_instant(&tracks->events, lane, event->ns, "vsync", strlen("vsync"));
}

/* The packet (borrowed) with this sequence number that has not ended, or NULL. */
static Packet *find_open(const Packets *packets, guint32 number)
{
    const guint32 index = rl_map_get(&packets->numbered, number);
    Packet *packet = index == RL_NONE ? NULL : &RL_ITEMS(&packets->all, Packet)[index];
    return packet && packet->end == RL_OPEN_END ? packet : NULL;
}

static void pair_packet(Tracks *tracks, const RlEtlEvent *event, guint32 order)
{
    Context *context = context_of(tracks, event->object);
    if (!context)
        return;
    const gboolean in_hardware = event->kind == RL_ETL_RUN || event->kind == RL_ETL_DONE;
    Packets *packets = in_hardware ? &context->run : &context->queued;
    if (event->kind == RL_ETL_RETIRE || event->kind == RL_ETL_DONE) {
        Packet *packet = find_open(packets, event->number);
        if (packet)
            packet->end = event->ns;
        else
            rl_events_notice(&tracks->events, RL_NOTICE_HALF_PACKET, order);
        return;
    }
    if (!in_hardware && !context->submits) {
        context->process = event->process;
        context->submits = event->kind == RL_ETL_SUBMIT;
    }
    /* The hardware's events carry whichever process happened to be running. */
    const Packet *queued = in_hardware ? find_open(&context->queued, event->number) : NULL;
    const guint32 process = !in_hardware ? event->process : queued ? queued->process : RL_NONE;
    rl_builder_need(
        tracks->events.builder,
        rl_map_set(&packets->numbered, event->number, (guint32)packets->all.length) &&
            RL_APPEND(&packets->all, Packet, event->ns, RL_OPEN_END, event->type, process, order));
}

/* Many packets are in a queue at once, and their whole stays would need as many tracks. So each is
 * shown from when those before it have left, and has the rest of its stay as an argument. */
static void add_queue(Tracks *tracks, const Context *context, Name name)
{
    RlEvents *events = &tracks->events;
    const Packet *packets = context->queued.all.data;
    const gsize count = context->queued.all.length;
    gsize still_queued = count; /* from here on; an earlier one with no end has lost it */
    while (still_queued > 0 && packets[still_queued - 1].end == RL_OPEN_END)
        still_queued--;
    RlLane *lane =
        rl_events_process_lane(events, RL_LANE_ASYNC, "", name_of("queue of %s", name.text).text);
    gint64 free_at = G_MININT64;
    for (gsize i = 0; i < count && !rl_builder_error(events->builder); i++) {
        const Packet *packet = &packets[i];
        RlSpan span = {MAX(packet->start, free_at), packet->end,
                       function_of(tracks, packet_name(packet->type)), packet->order};
        if (packet->end == RL_OPEN_END) {
            span.end = i < still_queued ? span.start : tracks->last_ns;
            rl_builder_need(events->builder, rl_map_set(&events->cut_off, span.order, TRUE));
        } else if (packet->end < free_at) {
            span.start = packet->start; /* it overtook another */
        }
        if (span.start > packet->start) {
            const Name args =
                name_of("{\"behind_ns\":%" G_GINT64_FORMAT "}", span.start - packet->start);
            rl_events_add_args(events, span.order, args.text, strlen(args.text));
        }
        /* With a family of its own, no packet nests in another. */
        rl_events_set(events, &events->families, span.order, span.order);
        rl_events_add_span(events, lane, span);
        free_at = MAX(free_at, span.end);
        rl_events_pace(events, i);
    }
}

/* The engine that a context runs on is not known, so each context counts as a queue of the GPU. */
static void add_jobs(Tracks *tracks, const Context *context, Name name)
{
    RlEvents *events = &tracks->events;
    g_auto(RlArray) jobs = {0};
    for (gsize i = 0; i < context->run.all.length && !rl_builder_error(events->builder); i++) {
        const Packet *packet = &RL_ITEMS(&context->run.all, Packet)[i];
        const Name owner =
            process_name(packet->process == RL_NONE ? context->process : packet->process);
        if (packet->end == RL_OPEN_END)
            rl_events_notice(events,
                             rl_job_is_overdue(packet->start, tracks->last_ns)
                                 ? RL_NOTICE_UNFINISHED_JOBS
                                 : RL_NOTICE_HALF_PACKET,
                             packet->order);
        else
            rl_builder_need(events->builder,
                            RL_APPEND(&jobs, RlGpuJob, packet->end, RL_NOT_SUBMITTED, packet->start,
                                      function_of(tracks, owner), packet->order));
        rl_events_pace(events, i);
    }
    if (jobs.length > 0)
        rl_events_add_jobs(events, name_of("GPU %s", name.text).text, &jobs);
}

static void clear_packets(Packets *packets)
{
    rl_array_clear(&packets->all);
    rl_map_clear(&packets->numbered);
}

/* Within one count of the clock, a packet's events go in the order of its life. */
static int compare_events(gconstpointer a, gconstpointer b)
{
    const RlEtlEvent *x = a, *y = b;
    return x->ns != y->ns       ? RL_COMPARE(x->ns, y->ns)
           : x->kind != y->kind ? RL_COMPARE(x->kind, y->kind)
                                : RL_COMPARE(x->number, y->number);
}

/* A damaged time would stretch the capture. It lies over an hour from the recording's start, and as
 * far from the events next to it in time. `found` is sorted. */
static gboolean is_wild(const RlArray *found, guint32 i)
{
    const RlEtlEvent *event = &RL_ITEMS(found, RlEtlEvent)[i];
    const gboolean alone = (i == 0 || event->ns - event[-1].ns > RL_HOUR) &&
                           (i + 1 == found->length || event[1].ns - event->ns > RL_HOUR);
    return ABS(event->ns) > (alone ? RL_HOUR : LONGEST_RECORDING_NS);
}

void rl_etl_build(const RlReading *reading, RlArray *found)
{
    Tracks tracks = {0};
    rl_events_init(&tracks.events, reading, RL_AT_NOWHERE);
    if (!rl_builder_error(reading->builder))
        rl_array_sort(found, sizeof(RlEtlEvent), compare_events);
    for (guint32 i = 0; i < found->length && !rl_builder_error(reading->builder); i++) {
        const RlEtlEvent *event = &RL_ITEMS(found, RlEtlEvent)[i];
        if (is_wild(found, i)) {
            rl_events_notice(&tracks.events, RL_NOTICE_WILD_EVENT, i);
            continue;
        }
        if (event->kind == RL_ETL_PRESENT || event->kind == RL_ETL_FLIP)
            add_present(&tracks, event, i);
        else if (event->kind == RL_ETL_VSYNC)
            add_vsync(&tracks, event);
        else
            pair_packet(&tracks, event, i);
        tracks.last_ns = event->ns;
        rl_events_pace(&tracks.events, i);
    }
    rl_array_clear(found);
    for (guint32 i = 0; i < tracks.contexts.length; i++) {
        Context *context = &RL_ITEMS(&tracks.contexts, Context)[i];
        const Name name = name_of("context %u (%s)", i + 1, process_name(context->process).text);
        add_jobs(&tracks, context, name);
        add_queue(&tracks, context, name);
        clear_packets(&context->queued);
        clear_packets(&context->run);
    }
    rl_array_clear(&tracks.contexts);
    rl_map_clear(&tracks.context_numbers);
    rl_map_clear(&tracks.adapter_numbers);
    rl_events_build(&tracks.events);
    rl_events_clear(&tracks.events);
}
