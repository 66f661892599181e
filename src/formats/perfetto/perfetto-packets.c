/* Cuts a Perfetto trace into its packets, inflating those that are compressed. */
#include "packets.h"

#include <zstd.h>
#include <zstd_errors.h>

#include "arena.h"
#include "formats/io/inflate.h"

#define MAX_PACKET_BYTES ((gsize)64 << 20)
#define MAX_UNPACKED_BYTES ((gsize)256 << 20)
#define BATCHES 8U
#define LARGE_BATCH_BYTES ((gsize)4 << 20)
#define BATCH_PACKETS 2048U

typedef struct {
    guint count;
    gboolean last;
    const Pf__Packet *packets[BATCH_PACKETS];
} Batch;

struct RlPackets {
    const RlReading *reading;
    void (*report_progress)(gpointer data);
    RlPipeline *pipeline;
    Batch *batch; /* NULL before the first */
    guint taken;  /* from the batch */

    /* The rest is the decoding thread's. */
    RlArena arenas[BATCHES]; /* one for each batch, in turn */
    guint filled;
    RlArray gathered; /* a packet that did not fit the input's window */
    RlArray unpacked;
    RlInput inner;  /* what is left of that */
    guint64 offset; /* in the file, of the latest packet */
    gboolean cut;
    RlNotice bad, padding;
    GError *error;
};

typedef enum {
    UNPACKED,
    UNPACK_DAMAGED,
    UNPACK_NO_ROOM,
    UNPACK_NO_MEMORY,
} Unpacking;

/* `*size` is the room in `out`, and then what was written. */
typedef Unpacking (*Unpack)(ProtobufCBinaryData packed, guint8 *out, gsize *size);

static Unpacking unpack_zlib(ProtobufCBinaryData packed, guint8 *out, gsize *size)
{
    struct inflate_state state;
    isal_inflate_init(&state);
    state.crc_flag = ISAL_ZLIB;
    state.next_in = packed.data;
    state.avail_in = (guint32)packed.len;
    state.next_out = out;
    state.avail_out = (guint32)*size;
    const gboolean sound = isal_inflate(&state) == ISAL_DECOMP_OK;
    const gboolean whole = sound && state.block_state == ISAL_BLOCK_FINISH;
    if (sound && !whole) {
        if (state.avail_out < RL_HELD_BACK_BYTES)
            return UNPACK_NO_ROOM;
        rl_inflate_drain(&state);
    }
    *size -= state.avail_out;
    return whole ? UNPACKED : UNPACK_DAMAGED;
}

static Unpacking unpack_zstd(ProtobufCBinaryData packed, guint8 *out, gsize *size)
{
    *size = ZSTD_decompress(out, *size, packed.data, packed.len);
    const ZSTD_ErrorCode status = ZSTD_getErrorCode(*size);
    return status == ZSTD_error_no_error            ? UNPACKED
           : status == ZSTD_error_dstSize_tooSmall  ? UNPACK_NO_ROOM
           : status == ZSTD_error_memory_allocation ? UNPACK_NO_MEMORY
                                                    : UNPACK_DAMAGED;
}

static void count_bad(RlPackets *packets)
{
    rl_notice_count(&packets->bad, RL_AT_BYTE, packets->offset);
}

/* Makes what `packed` holds the next to be read. */
static void open_compressed(RlPackets *packets, ProtobufCBinaryData packed, Unpack unpack)
{
    Unpacking result = UNPACK_NO_ROOM;
    gsize size = 0;
    for (gsize room = MAX(packets->unpacked.length, RL_INPUT_WINDOW);
         result == UNPACK_NO_ROOM && room <= MAX_UNPACKED_BYTES; room *= 2) {
        packets->unpacked.length = 0;
        guint8 *out = rl_array_extend(&packets->unpacked, size = room, 1);
        result = out ? unpack(packed, out, &size) : UNPACK_NO_MEMORY;
    }
    const guint8 *bytes = packets->unpacked.data;
    if (result == UNPACK_NO_ROOM)
        rl_fail_limit(&packets->error, _("bytes unpacked from one packet"), MAX_UNPACKED_BYTES);
    else if (result == UNPACK_NO_MEMORY)
        rl_fail_memory(&packets->error);
    else if (result == UNPACK_DAMAGED && !packets->cut)
        count_bad(packets);
    else
        packets->inner = (RlInput){.at = bytes, .end = bytes + size, .ended = TRUE};
}

static void ends_early(RlPackets *packets, const RlInput *input)
{
    if (input != &packets->inner)
        packets->cut = TRUE;
    else if (!packets->cut)
        count_bad(packets);
}

/* One compressed packet can hold seconds of the trace, so what there is of it is worth reading. */
static void salvage(RlPackets *packets, const guint8 *packet, const guint8 *end)
{
    RlWireField field;
    if (rl_wire_field(packet, end, &field) && field.number == RL_DEFLATED_FIELD)
        open_compressed(packets,
                        (ProtobufCBinaryData){(gsize)(end - field.value), (guint8 *)field.value},
                        unpack_zlib);
}

static const Pf__Packet *decode(RlPackets *packets, RlArena *arena, const guint8 *bytes,
                                gsize length)
{
    const Pf__Packet *packet = pf__packet__unpack(&arena->allocator, length, bytes);
    if (!packet && rl_arena_check(arena, &packets->error))
        count_bad(packets);
    return packet;
}

/* Collects and decodes a packet that goes on past the input's window. */
static const Pf__Packet *gather(RlPackets *packets, RlArena *arena, RlInput *input, guint64 length)
{
    RlArray *bytes = &packets->gathered;
    for (bytes->length = 0; bytes->length < length && rl_input_fill(input, 1) > 0;) {
        const gsize count = (gsize)MIN(rl_input_length(input), length - bytes->length);
        if (count > MAX_PACKET_BYTES - bytes->length) {
            rl_fail_limit(&packets->error, _("bytes in one packet"), MAX_PACKET_BYTES);
            return NULL;
        }
        if (!rl_array_append_all(bytes, input->at, count, 1)) {
            rl_fail_memory(&packets->error);
            return NULL;
        }
        input->at += count;
    }
    if (bytes->length == length)
        return decode(packets, arena, bytes->data, bytes->length);
    ends_early(packets, input);
    if (input != &packets->inner && bytes->length > 0)
        salvage(packets, bytes->data, RL_ITEMS(bytes, guint8) + bytes->length);
    return NULL;
}

/* Skips whatever lies before the next packet. */
static void skip_other(RlPackets *packets, RlInput *input)
{
    enum {
        LONGEST_HEADER = 6
    };
    const gboolean in_file = input != &packets->inner;
    if (rl_wire_skip_other_fields(input))
        return;
    if (*input->at == RL_PACKET_TAG && rl_input_length(input) < LONGEST_HEADER) {
        ends_early(packets, input);
        input->at = input->end;
    } else if (in_file && !rl_input_skip_padding(input)) {
        packets->padding =
            (RlNotice){input->end_offset - packets->offset, RL_AT_BYTE, packets->offset, NULL};
    } else {
        count_bad(packets);
        input->at += *input->at == RL_PACKET_TAG && !rl_wire_packets_begin(input, input->at);
        rl_wire_seek_packets(input);
    }
}

/* Whether to believe a length that goes on past the input's window. Packets inside it speak against
 * that, but zlib may store packets as they are. */
static gboolean has_true_length(const RlInput *input, const RlWireField *packet)
{
    return rl_wire_is_packet(packet, input->end) &&
           (!rl_wire_holds_packets(packet->value, input->end) ||
            rl_wire_packets_begin(input, input->at));
}

/* Consumes something of `input`, whose window is full. NULL if that was no packet. */
static const Pf__Packet *read_packet(RlPackets *packets, RlArena *arena, RlInput *input)
{
    RlWireField field;
    if (*input->at != RL_PACKET_TAG || !rl_wire_field(input->at, input->end, &field)) {
        skip_other(packets, input);
        return NULL;
    }
    if (G_LIKELY(field.length <= (gsize)(input->end - field.value))) {
        const guint8 *next = field.value + field.length;
        const Pf__Packet *packet = decode(packets, arena, field.value, (gsize)field.length);
        if (G_LIKELY(packet) || (rl_wire_is_packet(&field, input->end) &&
                                 (next == input->end || *next == RL_PACKET_TAG))) {
            input->at = next;
            return packet;
        }
    } else if (has_true_length(input, &field)) {
        input->at = field.value;
        return gather(packets, arena, input, field.length);
    } else {
        count_bad(packets);
    }
    input->at++;
    rl_wire_seek_packets(input);
    return NULL;
}

static gboolean holds_large_batch(const RlPackets *packets)
{
    for (guint i = 0; i < BATCHES; i++)
        if (packets->arenas[i].total > LARGE_BATCH_BYTES)
            return TRUE;
    return FALSE;
}

/* Decodes the next packets, as the pipeline's RlFill. */
static gboolean fill_batch(gpointer buffer, gpointer data)
{
    RlPackets *packets = data;
    RlInput *file = packets->reading->input;
    RlArena *arena = &packets->arenas[packets->filled++ % BATCHES];
    Batch *batch = buffer;
    rl_arena_reset(arena);
    batch->count = 0;
    batch->last = FALSE;
    /* Batches stay empty until a large one has been given back, so only one is held at a time. */
    if (holds_large_batch(packets))
        return TRUE;
    while (batch->count < BATCH_PACKETS && !rl_arena_is_filled(arena)) {
        const gboolean inside = packets->inner.at != packets->inner.end;
        if (packets->error || (!inside && rl_input_fill(file, RL_INPUT_WINDOW) == 0)) {
            batch->last = TRUE;
            break;
        }
        if (!inside)
            packets->offset = rl_input_offset(file, file->at);
        const Pf__Packet *packet = read_packet(packets, arena, inside ? &packets->inner : file);
        if (!packet)
            continue;
        const gboolean deflated = packet->data_case == PF__PACKET__DATA_DEFLATED;
        if (!deflated && packet->data_case != PF__PACKET__DATA_ZSTD) {
            batch->packets[batch->count++] = packet;
        } else if (inside) {
            count_bad(packets);
        } else {
            open_compressed(packets, deflated ? packet->deflated : packet->zstd,
                            deflated ? unpack_zlib : unpack_zstd);
            /* That may have been slow, and the work can be cancelled only between batches. */
            break;
        }
    }
    return !batch->last;
}

RlPackets *rl_packets_new(const RlReading *reading)
{
    RlPackets *packets = g_new0(RlPackets, 1);
    packets->reading = reading;
    packets->report_progress = reading->input->on_refill;
    reading->input->on_refill = NULL;
    for (guint i = 0; i < BATCHES; i++)
        rl_arena_init(&packets->arenas[i]);
    packets->pipeline = rl_pipeline_start(fill_batch, packets, sizeof(Batch), BATCHES);
    return packets;
}

const Pf__Packet *rl_packets_next(RlPackets *packets)
{
    while (!packets->batch || packets->taken == packets->batch->count) {
        if ((packets->batch && packets->batch->last) || rl_builder_error(packets->reading->builder))
            return NULL;
        if (packets->batch)
            rl_pipeline_give_back(packets->pipeline, packets->batch);
        packets->batch = rl_pipeline_take(packets->pipeline);
        packets->taken = 0;
        if (packets->report_progress)
            packets->report_progress(packets->reading->input->refill_data);
    }
    return packets->batch->packets[packets->taken++];
}

void rl_packets_finish(RlPackets *packets)
{
    RlBuilder *builder = packets->reading->builder;
    rl_pipeline_free(packets->pipeline);
    packets->reading->input->on_refill = packets->report_progress;
    RlNotice *bad = rl_builder_notice(builder, RL_NOTICE_BAD_PACKET);
    if (packets->bad.count > 0)
        *bad = (RlNotice){bad->count + packets->bad.count, RL_AT_BYTE, packets->bad.location, NULL};
    *rl_builder_notice(builder, RL_NOTICE_PADDING) = packets->padding;
    if (packets->cut)
        rl_notice_count(rl_builder_notice(builder, RL_NOTICE_TRACE_CUT), RL_AT_BYTE,
                        packets->offset);
    rl_builder_fail(builder, packets->error);
    for (guint i = 0; i < BATCHES; i++)
        rl_arena_clear(&packets->arenas[i]);
    rl_array_clear(&packets->gathered);
    rl_array_clear(&packets->unpacked);
    g_free(packets);
}
