/* Tells what a Perfetto trace has lost, and what it holds that is not shown.
 *
 * A writer that lost packets has its open calls ended as unfinished. After a buffer wrapped,
 * each writer is read from its next clearing of its state, and markers from when every CPU's are
 * there. */
#include "packets.h"
#include "perfetto.h"

enum {
    FIELD_CHROME_EVENTS = 5,
    FIELD_CONFIGURATION = 33,
    FLUSH_FAILED = 2,
};

/* Chromium still puts its metadata, and nothing else, where its events once went. */
static gboolean is_chrome_metadata(const ProtobufCMessageUnknownField *field)
{
    const guint8 *at = field->data, *end = at + field->len;
    while (at < end && *at++ >= 0x80) /* the length */
        continue;
    for (RlWireField inner; rl_wire_field(at, end, &inner) && inner.number == 2 &&
                            inner.length <= (guint64)(end - inner.value);)
        at = inner.value + inner.length;
    return at == end;
}

/* What a packet's field holds. RL_N_OTHERS if it only says how the trace was made. */
static RlOtherKind kind_of(const ProtobufCMessageUnknownField *field)
{
    static const struct {
        RlOtherKind kind;
        guint16 fields[20];
    } kinds[] = {
        {RL_OTHER_SCHEDULING, {117}},
        {RL_OTHER_FREQUENCY, {118}},
        {RL_OTHER_STATISTICS, {7, 9, 38, 40}},
        {RL_OTHER_SAMPLES, {54, 66, 135}},
        {RL_OTHER_HEAP, {37, 56}},
        {RL_OTHER_LOG, {39, 132}},
        {RL_OTHER_FRAMES, {57, 76}},
        {RL_OTHER_GRAPHICS, {62, 63, 65, 71, 129}},
        {RL_N_OTHERS,
         {FIELD_CONFIGURATION, 36, 45, 46, 47, 48, 51, 67, 70, 72, 78, 89, 107, 109, 113, 124,
          900}},
    };
    if (field->tag == FIELD_CHROME_EVENTS)
        return is_chrome_metadata(field) ? RL_N_OTHERS : RL_OTHER_CHROME;
    for (gsize k = 0; k < G_N_ELEMENTS(kinds); k++)
        for (const guint16 *known = kinds[k].fields; *known; known++)
            if (field->tag == *known)
                return kinds[k].kind;
    return RL_OTHER_DATA;
}

void rl_perfetto_count_others(RlPerfetto *reader, const Pf__Packet *packet)
{
    for (guint i = 0; i < packet->base.n_unknown_fields; i++) {
        const ProtobufCMessageUnknownField *field = &packet->base.unknown_fields[i];
        if (field->wire_type != PROTOBUF_C_WIRE_TYPE_LENGTH_PREFIXED)
            continue;
        const RlOtherKind kind = kind_of(field);
        reader->has_configuration |= field->tag == FIELD_CONFIGURATION;
        if (kind != RL_N_OTHERS)
            rl_perfetto_skip(reader, kind, 1);
    }
}

/* No packet marks the loss when a full buffer takes no more, or overwrites all of a writer's. The
 * figures are totals, so the last statistics hold. */
void rl_perfetto_add_statistics(RlPerfetto *reader, const Pf__Statistics *statistics)
{
    RlNotice *full = rl_builder_notice(reader->events.builder, RL_NOTICE_BUFFER_FULL);
    guint64 count = 0;
    for (gsize i = 0; i < statistics->n_buffers; i++) {
        const Pf__BufferStatistics *buffer = statistics->buffers[i];
        count += buffer->chunks_overwritten || buffer->chunks_discarded;
    }
    full->count = MAX(full->count, count);
    /* A process did not answer when tracing stopped, so its last events are missing. */
    if (statistics->final_flush == FLUSH_FAILED)
        rl_perfetto_notice(reader, RL_NOTICE_TRACE_CUT);
    reader->has_statistics = TRUE;
}

static void report_others(RlPerfetto *reader)
{
    static const char *const names[RL_N_OTHERS] = {
        [RL_OTHER_SCHEDULING] = N_("scheduling"),
        [RL_OTHER_FREQUENCY] = N_("CPU power states"),
        [RL_OTHER_KERNEL] = N_("kernel events"),
        [RL_OTHER_STATISTICS] = N_("system counters"),
        [RL_OTHER_SAMPLES] = N_("stack samples"),
        [RL_OTHER_HEAP] = N_("heap profiles"),
        [RL_OTHER_LOG] = N_("log messages"),
        [RL_OTHER_FRAMES] = N_("frame timeline"),
        [RL_OTHER_EVENTS] = N_("other track events"),
        [RL_OTHER_THREAD_TIMES] = N_("threads’ CPU times"),
        [RL_OTHER_CHROME] = N_("old Chrome events"),
        [RL_OTHER_GRAPHICS] = N_("other graphics data"),
        [RL_OTHER_DATA] = N_("other data sources"),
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

void rl_perfetto_report_packets(RlPerfetto *reader)
{
    RlBuilder *builder = reader->events.builder;
    /* Old writers describe tracks before their first clearing, and that alone is no loss. */
    RlNotice *skipped = rl_builder_notice(builder, RL_NOTICE_LOST_STATE);
    if (skipped->count == reader->early_tracks)
        *skipped = (RlNotice){0};
    /* The service begins with its configuration and ends with its statistics, which shows a cut
     * that falls between two packets. */
    if (reader->has_configuration && !reader->has_statistics &&
        rl_builder_notice(builder, RL_NOTICE_TRACE_CUT)->count == 0)
        rl_perfetto_notice(reader, RL_NOTICE_TRACE_CUT);
    if (reader->machines->len > 1)
        rl_builder_notice(builder, RL_NOTICE_MACHINES)->count = reader->machines->len;
    report_others(reader);
}

/* Many traces of a whole system are so, and empty tables would not say why. */
void rl_perfetto_report_no_calls(RlBuilder *builder)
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
