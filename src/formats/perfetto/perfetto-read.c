/* Follows each sequence's state, and sends each packet to the part that understands it. */
#include "packets.h"
#include "perfetto.h"

#define MAX_SEQUENCES 262144U
#define RECENT_BITS 9U
#define RECENT_EVENTS (1U << RECENT_BITS)

/* Most track events are a few bytes that recur all through a trace, such as "end", so those are
 * remembered. */
struct RlRecentEvent {
    const Pf__Event *event;
    guint8 length, bytes[23];
};

enum {
    STATE_CLEARED = 1,
    NEEDS_STATE = 2,
};

static void free_sequence(gpointer data)
{
    RlSequence *sequence = data;
    rl_map_clear(&sequence->interned);
    g_free(sequence);
}

/* NULL once the builder has failed. */
static RlSequence *find_sequence(RlPerfetto *reader, guint32 id)
{
    const guint32 number = rl_map_get(&reader->sequence_numbers, id);
    if (G_LIKELY(number != RL_NONE))
        return reader->sequences->pdata[number];
    if (reader->sequences->len == MAX_SEQUENCES) {
        rl_builder_refuse(reader->events.builder, _("sequences of packets"), MAX_SEQUENCES);
        return NULL;
    }
    if (!rl_perfetto_need(reader,
                          rl_map_set(&reader->sequence_numbers, id, reader->sequences->len)))
        return NULL;
    RlSequence *sequence = g_new(RlSequence, 1);
    *sequence = (RlSequence){.id = id, .clearing = reader->order};
    g_ptr_array_add(reader->sequences, sequence);
    return sequence;
}

/* The ends of the open calls may be among what was lost, and later ends are then other calls'. */
static void lose_packets(RlPerfetto *reader, RlSequence *sequence)
{
    if (sequence->used)
        rl_perfetto_notice(reader, RL_NOTICE_LOST_PACKETS);
    if (sequence->lane) {
        rl_events_add_edge(&reader->events, sequence->lane,
                           rl_edge(sequence->lane_ns, RL_EDGE_LOSS, TRUE, reader->order));
        rl_perfetto_advance(reader);
    }
    sequence->lane = NULL;
    sequence->valid = FALSE;
}

static void clear_state(RlPerfetto *reader, RlSequence *sequence)
{
    rl_map_clear(&sequence->interned);
    sequence->valid = TRUE;
    sequence->clearing = reader->order;
    sequence->clock = 0;
    sequence->track = 0;
}

static void intern_texts(RlPerfetto *reader, RlInternedTable table, Pf__Text *const *texts,
                         gsize count)
{
    for (gsize i = 0; i < count; i++)
        rl_perfetto_intern(reader, table, texts[i]->iid, rl_perfetto_text(reader, texts[i]->text));
}

static void intern(RlPerfetto *reader, const Pf__Interned *data)
{
    intern_texts(reader, RL_INTERNED_CATEGORY, data->categories, data->n_categories);
    intern_texts(reader, RL_INTERNED_EVENT_NAME, data->event_names, data->n_event_names);
    intern_texts(reader, RL_INTERNED_ARGUMENT_NAME, data->argument_names, data->n_argument_names);
    intern_texts(reader, RL_INTERNED_ARGUMENT_STRING, data->argument_strings,
                 data->n_argument_strings);
    intern_texts(reader, RL_INTERNED_GPU_NAME, data->gpu_names, data->n_gpu_names);
    for (gsize i = 0; i < data->n_gpu_counters; i++)
        rl_gpu_intern_counters(reader, data->gpu_counters[i]);
}

static inline void update_state(RlPerfetto *reader, const Pf__Packet *packet)
{
    RlSequence *sequence = reader->sequence;
    if (packet->dropped)
        lose_packets(reader, sequence);
    if (packet->cleared || packet->flags & STATE_CLEARED)
        clear_state(reader, sequence);
    if (packet->defaults) {
        sequence->clock = packet->defaults->clock;
        sequence->track = packet->defaults->event ? packet->defaults->event->track : 0;
    }
    if (packet->interned && sequence->valid)
        intern(reader, packet->interned);
}

/* Each kind of data has a field of its own. Those not listed say how the trace was recorded. */
static void count_others(RlPerfetto *reader, const Pf__Packet *packet)
{
    static const struct {
        guint32 field;
        RlOtherKind kind;
    } kinds[] = {{7, RL_OTHER_STATISTICS},  {9, RL_OTHER_STATISTICS}, {38, RL_OTHER_STATISTICS},
                 {40, RL_OTHER_STATISTICS}, {54, RL_OTHER_SAMPLES},   {66, RL_OTHER_SAMPLES},
                 {37, RL_OTHER_HEAP},       {56, RL_OTHER_HEAP},      {39, RL_OTHER_LOG},
                 {76, RL_OTHER_FRAMES}};
    for (guint i = 0; i < packet->base.n_unknown_fields; i++)
        for (gsize k = 0; k < G_N_ELEMENTS(kinds); k++)
            if (packet->base.unknown_fields[i].tag == kinds[k].field)
                rl_perfetto_skip(reader, kinds[k].kind, 1);
}

/* Borrowed until the next call. NULL if it is malformed, or if the arena refused. */
static const Pf__Event *decode_event(RlPerfetto *reader, ProtobufCBinaryData bytes)
{
    struct RlRecentEvent *recent = reader->recent_events;
    if (rl_arena_is_filled(&reader->arena)) {
        rl_arena_reset(&reader->arena);
        memset(recent, 0, RECENT_EVENTS * sizeof *recent);
    }
    if (bytes.len == 0 || bytes.len > sizeof recent->bytes)
        return pf__event__unpack(&reader->arena.allocator, bytes.len, bytes.data);
    const guint64 multiplier = reader->events.multiplier;
    recent += rl_hash_bytes((const char *)bytes.data, bytes.len, multiplier) * multiplier >>
              (64 - RECENT_BITS);
    if (recent->length != bytes.len || memcmp(recent->bytes, bytes.data, bytes.len) != 0) {
        recent->event = pf__event__unpack(&reader->arena.allocator, bytes.len, bytes.data);
        recent->length = (guint8)bytes.len;
        memcpy(recent->bytes, bytes.data, bytes.len);
    }
    return recent->event;
}

static inline void add_event(RlPerfetto *reader, ProtobufCBinaryData bytes, gint64 ns)
{
    const Pf__Event *event = decode_event(reader, bytes);
    GError *error = NULL;
    if (G_LIKELY(event))
        rl_perfetto_add_event(reader, event, ns);
    else if (rl_arena_check(&reader->arena, &error))
        rl_perfetto_notice(reader, RL_NOTICE_BAD_PACKET);
    else
        rl_builder_fail(reader->events.builder, error);
}

/* `ns` is -1 if the packet has no time. */
static inline void add_data(RlPerfetto *reader, const Pf__Packet *packet, gint64 ns)
{
    switch (packet->data_case) {
    case PF__PACKET__DATA_EVENT:
        add_event(reader, packet->event, ns);
        break;
    case PF__PACKET__DATA_STAGE:
        rl_gpu_add_stage(reader, packet->stage, ns);
        break;
    case PF__PACKET__DATA_GPU_COUNTERS:
        rl_gpu_add_counters(reader, packet->gpu_counters, ns);
        break;
    case PF__PACKET__DATA_BUNDLE:
        rl_kernel_add_bundle(reader, packet->bundle);
        break;
    case PF__PACKET__DATA_TRACK:
        rl_tracks_describe(reader, packet->track);
        break;
    case PF__PACKET__DATA_THREAD:
        rl_tracks_describe_thread(reader, packet->thread);
        break;
    case PF__PACKET__DATA_PROCESS:
        rl_tracks_describe_process(reader, packet->process);
        break;
    case PF__PACKET__DATA_PROCESS_TREE:
        rl_tracks_describe_tree(reader, packet->process_tree);
        break;
    default:
        count_others(reader, packet);
    }
}

static inline gboolean needs_time(const Pf__Packet *packet)
{
    return packet->data_case == PF__PACKET__DATA_EVENT ||
           (packet->data_case == PF__PACKET__DATA_STAGE && packet->stage->has_event_id) ||
           (packet->data_case == PF__PACKET__DATA_GPU_COUNTERS &&
            packet->gpu_counters->n_values > 0);
}

static inline void add_packet(RlPerfetto *reader, const Pf__Packet *packet)
{
    RlSequence *sequence = reader->sequence;
    update_state(reader, packet);
    if (packet->data_case == PF__PACKET__DATA_SNAPSHOT) {
        rl_clocks_add_snapshot(reader->clocks, sequence->id, packet->snapshot);
        return;
    }
    if (packet->data_case == PF__PACKET__DATA_SERVICE) {
        if (packet->service->started)
            rl_kernel_note_start(reader, packet->timestamp);
        return;
    }
    if (packet->flags & NEEDS_STATE && !sequence->valid) {
        rl_perfetto_notice(reader, RL_NOTICE_LOST_STATE);
        if (packet->data_case == PF__PACKET__DATA_TRACK) {
            reader->early_tracks++;
            rl_tracks_describe(reader, packet->track);
        }
        return;
    }
    gint64 ns;
    const gboolean timed = packet->has_timestamp &&
                           rl_clocks_convert(reader->clocks, sequence->id,
                                             packet->has_clock ? packet->clock : sequence->clock,
                                             packet->timestamp, &ns);
    sequence->used |= needs_time(packet) || packet->data_case == PF__PACKET__DATA_BUNDLE;
    if (packet->has_timestamp && !timed && needs_time(packet))
        rl_perfetto_notice(reader, RL_NOTICE_UNRELATED_CLOCK);
    else
        add_data(reader, packet, timed ? ns : -1);
}

static void report_others(RlPerfetto *reader)
{
    static const char *const names[RL_N_OTHERS] = {
        [RL_OTHER_SCHEDULING] = N_("scheduling"),     [RL_OTHER_FREQUENCY] = N_("CPU power states"),
        [RL_OTHER_KERNEL] = N_("kernel events"),      [RL_OTHER_STATISTICS] = N_("system counters"),
        [RL_OTHER_SAMPLES] = N_("stack samples"),     [RL_OTHER_HEAP] = N_("heap profiles"),
        [RL_OTHER_LOG] = N_("log messages"),          [RL_OTHER_FRAMES] = N_("frame timeline"),
        [RL_OTHER_EVENTS] = N_("other track events"),
    };
    for (RlOtherKind kind = 0; kind < RL_N_OTHERS; kind++) {
        const RlNotice *other = &reader->others[kind];
        if (other->count == 0)
            continue;
        rl_events_skip(&reader->events, (guint32)other->location, _(names[kind]),
                       strlen(_(names[kind])));
        rl_builder_notice(reader->events.builder, RL_NOTICE_NOT_SHOWN)->count += other->count - 1;
    }
}

/* Many traces of a whole system are so, and empty tables would not say why. */
static void report_no_calls(RlBuilder *builder)
{
    rl_builder_end_track(builder);
    const RlCapture *capture = rl_builder_capture(builder);
    guint64 count = capture->facts->series->len;
    for (guint32 i = 0; i < capture->tracks->len; i++) {
        const RlTrack *track = rl_capture_track(capture, i);
        if (track->n_records > 0)
            return;
        count += track->instants.length;
    }
    rl_builder_notice(builder, RL_NOTICE_NO_CALLS)->count = count;
}

static void read_packets(RlPerfetto *reader, const RlReading *reading)
{
    RlPackets *packets = rl_packets_new(reading);
    for (const Pf__Packet *packet; (packet = rl_packets_next(packets)) &&
                                   rl_perfetto_advance(reader) &&
                                   (reader->sequence = find_sequence(reader, packet->sequence));)
        add_packet(reader, packet);
    reader->sequence = NULL;
    rl_packets_finish(packets);
    /* Old writers describe tracks before their first clearing, and that alone is no loss. */
    RlNotice *skipped = rl_builder_notice(reading->builder, RL_NOTICE_LOST_STATE);
    if (skipped->count == reader->early_tracks)
        *skipped = (RlNotice){0};
    reader->events.damaged = rl_builder_notice(reading->builder, RL_NOTICE_BAD_PACKET)->count > 0;
}

static void read_perfetto(const RlReading *reading)
{
    g_autoptr(GString) scratch = g_string_new(NULL);
    g_autoptr(GPtrArray) sequences = g_ptr_array_new_with_free_func(free_sequence);
    g_autofree RlPerfetto *reader = g_new0(RlPerfetto, 1);
    reader->clocks = rl_clocks_new(reading->builder);
    reader->scratch = scratch;
    reader->sequences = sequences;
    rl_events_init(&reader->events, reading, RL_AT_EVENT);
    rl_arena_init(&reader->arena);
    reader->recent_events = g_new0(struct RlRecentEvent, RECENT_EVENTS);

    read_packets(reader, reading);
    report_others(reader);
    rl_tracks_put_waiting(reader);
    rl_kernel_finish(reader);
    rl_gpu_finish(reader);
    rl_tracks_finish(reader);

    g_free(reader->recent_events);
    rl_arena_clear(&reader->arena);
    rl_map_clear(&reader->namesakes);
    rl_names_clear(&reader->texts);
    rl_array_clear(&reader->functions);
    rl_clocks_free(reader->clocks);
    rl_map_clear(&reader->sequence_numbers);
    rl_events_build(&reader->events);
    rl_events_clear(&reader->events);
    if (!rl_builder_error(reading->builder))
        report_no_calls(reading->builder);
}

static gboolean recognise(const RlInput *input)
{
    return rl_wire_packets_begin(input, input->at);
}

const RlFormat rl_format_perfetto = {
    .name = "perfetto", .recognise = recognise, .read = read_perfetto, .binary = TRUE};
