/* Follows each sequence's state, and sends each packet to the part that understands it. */
#include "packets.h"
#include "perfetto.h"

#define MAX_SEQUENCES 262144U
#define MAX_MACHINES 64U
#define MAX_HELD_BYTES ((gsize)64 << 20)
#define RECENT_BITS 9U
#define RECENT_EVENTS (1U << RECENT_BITS)

/* Most track events are a few bytes that recur all through a trace, such as "end", so those are
 * remembered. */
struct RlRecentEvent {
    const Pf__Event *event;
    guint8 length, bytes[23];
};

/* A packet that waits for a later snapshot to tie its clock. */
typedef struct {
    gsize length; /* of its bytes */
    guint32 order;
} Held;

enum {
    STATE_CLEARED = 1,
    NEEDS_STATE = 2,
};

static void free_sequence(gpointer data)
{
    RlSequence *sequence = data;
    rl_map_clear(&sequence->interned);
    rl_array_clear(&sequence->integer_tracks);
    rl_array_clear(&sequence->real_tracks);
    rl_array_clear(&sequence->lanes);
    rl_array_clear(&sequence->tracks);
    g_free(sequence);
}

/* NULL once the builder has failed. */
static RlMachine *find_machine(RlPerfetto *reader, guint32 id)
{
    for (guint i = 0; i < reader->machines->len; i++)
        if (((RlMachine *)reader->machines->pdata[i])->id == id)
            return reader->machines->pdata[i];
    if (reader->machines->len == MAX_MACHINES) {
        rl_builder_refuse(reader->events.builder, _("machines"), MAX_MACHINES);
        return NULL;
    }
    RlMachine *machine = g_new0(RlMachine, 1);
    machine->id = id;
    machine->clocks = rl_clocks_new(reader->events.builder);
    g_ptr_array_add(reader->machines, machine);
    return machine;
}

/* NULL once the builder has failed. */
static RlSequence *find_sequence(RlPerfetto *reader, guint32 id)
{
    const guint64 key = (guint64)reader->machine->id << 32 | id;
    const guint32 number = rl_map_get(&reader->sequence_numbers, key);
    if (G_LIKELY(number != RL_NONE))
        return reader->sequences->pdata[number];
    if (reader->sequences->len == MAX_SEQUENCES) {
        rl_builder_refuse(reader->events.builder, _("sequences of packets"), MAX_SEQUENCES);
        return NULL;
    }
    if (!rl_perfetto_need(reader,
                          rl_map_set(&reader->sequence_numbers, key, reader->sequences->len)))
        return NULL;
    RlSequence *sequence = g_new(RlSequence, 1);
    *sequence = (RlSequence){.id = id, .clearing = reader->order};
    g_ptr_array_add(reader->sequences, sequence);
    return sequence;
}

/* Makes the packet's machine and sequence the current ones. FALSE once the builder has failed. */
static inline gboolean find_writer(RlPerfetto *reader, const Pf__Packet *packet)
{
    if (G_UNLIKELY(!reader->machine || reader->machine->id != packet->machine))
        reader->machine = find_machine(reader, packet->machine);
    return reader->machine && (reader->sequence = find_sequence(reader, packet->sequence));
}

/* The ends of the open calls may be among what was lost, and later ends are then other calls'. */
static void lose_packets(RlPerfetto *reader, RlSequence *sequence)
{
    if (sequence->used)
        rl_perfetto_notice(reader, RL_NOTICE_LOST_PACKETS);
    if (sequence->writes_bundles)
        rl_kernel_note_drop(reader);
    if (sequence->lanes.length + sequence->tracks.length > 0) {
        rl_tracks_cut_off(reader);
        rl_perfetto_advance(reader);
    }
    sequence->valid = FALSE;
}

static void set_defaults(RlPerfetto *reader, RlSequence *sequence, const Pf__Defaults *defaults)
{
    const Pf__EventDefaults *event = defaults ? defaults->event : NULL;
    sequence->clock = defaults ? defaults->clock : 0;
    sequence->track = event ? event->track : 0;
    sequence->integer_tracks.length = sequence->real_tracks.length = 0;
    if (event && event->n_integer_tracks + event->n_real_tracks > 0)
        rl_perfetto_need(reader,
                         rl_array_append_all(&sequence->integer_tracks, event->integer_tracks,
                                             event->n_integer_tracks, sizeof(guint64)) &&
                             rl_array_append_all(&sequence->real_tracks, event->real_tracks,
                                                 event->n_real_tracks, sizeof(guint64)));
}

static void clear_state(RlPerfetto *reader, RlSequence *sequence)
{
    rl_map_clear(&sequence->interned);
    sequence->valid = TRUE;
    sequence->clearing = reader->order;
    set_defaults(reader, sequence, NULL);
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
    if (packet->defaults)
        set_defaults(reader, sequence, packet->defaults);
    if (packet->interned && sequence->valid)
        intern(reader, packet->interned);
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
    case PF__PACKET__DATA_STATISTICS:
        rl_perfetto_add_statistics(reader, packet->statistics);
        break;
    case PF__PACKET__DATA_KERNEL_STATISTICS:
        reader->machine->kernel.preserved |= packet->kernel_statistics->preserved;
        break;
    default:
        rl_perfetto_count_others(reader, packet);
    }
}

static inline gboolean needs_time(const Pf__Packet *packet)
{
    return packet->data_case == PF__PACKET__DATA_EVENT ||
           (packet->data_case == PF__PACKET__DATA_STAGE && packet->stage->has_event_id) ||
           (packet->data_case == PF__PACKET__DATA_GPU_COUNTERS &&
            packet->gpu_counters->n_values > 0);
}

static void hold_packet(RlPerfetto *reader, const Pf__Packet *packet)
{
    const gsize length = pf__packet__get_packed_size(packet);
    guint8 *bytes = rl_array_extend(&reader->held_bytes, length, 1);
    if (rl_perfetto_need(reader, bytes && RL_APPEND(&reader->held, Held, length, reader->order)))
        pf__packet__pack(packet, bytes);
    /* A loss takes an order of its own. */
    if (packet->dropped)
        rl_perfetto_advance(reader);
}

/* Later packets may change the state that this one needs, so they wait behind it. */
G_NO_INLINE static void hold_sequence(RlPerfetto *reader, const Pf__Packet *packet)
{
    Pf__Packet rest = *packet;
    rest.dropped = 0; /* that is counted already */
    reader->sequence->held = TRUE;
    hold_packet(reader, &rest);
}

static inline void add_packet(RlPerfetto *reader, const Pf__Packet *packet)
{
    RlSequence *sequence = reader->sequence;
    update_state(reader, packet);
    if (packet->data_case == PF__PACKET__DATA_SNAPSHOT) {
        rl_clocks_restart(reader->machine->clocks, sequence->id, packet->snapshot);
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
                           rl_clocks_convert(reader->machine->clocks, sequence->id,
                                             packet->has_clock ? packet->clock : sequence->clock,
                                             packet->timestamp, &ns);
    sequence->used |= needs_time(packet) || packet->data_case == PF__PACKET__DATA_BUNDLE;
    const gboolean untied = packet->data_case == PF__PACKET__DATA_BUNDLE
                                ? rl_kernel_awaits_clock(reader, packet->bundle)
                                : packet->has_timestamp && !timed;
    if (G_UNLIKELY(untied) && !sequence->held)
        hold_sequence(reader, packet);
    else if (untied && needs_time(packet))
        rl_perfetto_notice(reader, RL_NOTICE_UNRELATED_CLOCK);
    else
        add_data(reader, packet, timed ? ns : -1);
}

static void add_held_packets(RlPerfetto *reader)
{
    const guint32 last = reader->order;
    const guint8 *bytes = reader->held_bytes.data;
    RlArena arena;
    rl_arena_init(&arena);
    for (gsize i = 0; i < reader->held.length && !rl_builder_error(reader->events.builder); i++) {
        const Held *held = &RL_ITEMS(&reader->held, Held)[i];
        const Pf__Packet *packet = pf__packet__unpack(&arena.allocator, held->length, bytes);
        reader->order = held->order;
        if (rl_perfetto_need(reader, packet != NULL) && find_writer(reader, packet))
            add_packet(reader, packet);
        bytes += held->length;
        rl_arena_reset(&arena);
        rl_events_pace(&reader->events, i);
    }
    reader->order = MAX(reader->order, last);
    rl_arena_clear(&arena);
    rl_array_clear(&reader->held);
    rl_array_clear(&reader->held_bytes);
}

static void read_packets(RlPerfetto *reader, const RlReading *reading)
{
    RlPackets *packets = rl_packets_new(reading);
    for (const Pf__Packet *packet; (packet = rl_packets_next(packets)) &&
                                   rl_perfetto_advance(reader) && find_writer(reader, packet);) {
        if (packet->data_case == PF__PACKET__DATA_SNAPSHOT)
            rl_clocks_tie(reader->machine->clocks, packet->sequence, packet->snapshot);
        if (G_UNLIKELY(reader->sequence->held))
            hold_packet(reader, packet);
        else
            add_packet(reader, packet);
        /* The snapshot may never come, and a few compressed bytes can stand for gigabytes. */
        if (G_UNLIKELY(reader->held_bytes.length + reader->held.length * sizeof(Held) >
                       MAX_HELD_BYTES))
            add_held_packets(reader);
    }
    rl_packets_finish(packets);
    add_held_packets(reader);
    reader->sequence = NULL;
    reader->events.damaged = rl_builder_notice(reading->builder, RL_NOTICE_BAD_PACKET)->count > 0;
}

static void finish_machine(RlPerfetto *reader, RlMachine *machine)
{
    reader->machine = machine;
    rl_tracks_put_waiting(reader);
    rl_kernel_finish(reader);
    rl_gpu_finish(reader);
    rl_tracks_finish(reader);
    rl_clocks_free(machine->clocks);
}

static void read_perfetto(const RlReading *reading)
{
    g_autoptr(GString) scratch = g_string_new(NULL);
    g_autoptr(GPtrArray) sequences = g_ptr_array_new_with_free_func(free_sequence);
    g_autoptr(GPtrArray) machines = g_ptr_array_new_with_free_func(g_free);
    RlPerfetto reader = {.scratch = scratch, .sequences = sequences, .machines = machines};
    rl_builder_facts(reading->builder)->args.lay_out = rl_perfetto_lay_out_args;
    rl_events_init(&reader.events, reading, RL_AT_EVENT);
    rl_arena_init(&reader.arena);
    reader.recent_events = g_new0(struct RlRecentEvent, RECENT_EVENTS);

    read_packets(&reader, reading);
    rl_perfetto_report_packets(&reader);
    for (guint i = 0; i < machines->len; i++)
        finish_machine(&reader, machines->pdata[i]);

    g_free(reader.recent_events);
    rl_arena_clear(&reader.arena);
    rl_map_clear(&reader.quotes);
    rl_map_clear(&reader.namesakes);
    rl_names_clear(&reader.texts);
    rl_array_clear(&reader.functions);
    rl_map_clear(&reader.sequence_numbers);
    rl_events_build(&reader.events);
    rl_events_clear(&reader.events);
    if (!rl_builder_error(reading->builder))
        rl_perfetto_report_no_calls(reading->builder);
}

static gboolean recognise(const RlInput *input)
{
    return rl_wire_packets_begin(input, input->at);
}

const RlFormat rl_format_perfetto = {
    .name = "perfetto", .recognise = recognise, .read = read_perfetto, .binary = TRUE};
