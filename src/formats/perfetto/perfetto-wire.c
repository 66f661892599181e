/* Reads protobuf's wire format far enough to recognise packets, and to find them again after
 * damage. */
#include "packets.h"

#define ZSTD_FIELD 133U
#define PACKETS_IN_A_RUN 4U
/* A packet has a handful. The bound keeps a search through garbage linear. */
#define MAX_FIELDS 64U

enum {
    VARINT = 0,
    FIXED_64 = 1,
    DELIMITED = 2,
    FIXED_32 = 5,
};

static inline gboolean read_varint(const guint8 **at, const guint8 *end, guint64 *value)
{
    *value = 0;
    for (guint shift = 0; shift < 64 && *at < end; shift += 7) {
        const guint8 byte = *(*at)++;
        *value |= (guint64)(byte & 0x7f) << shift;
        if (byte < 0x80)
            return TRUE;
    }
    return FALSE;
}

gboolean rl_wire_field(const guint8 *at, const guint8 *end, RlWireField *field)
{
    guint64 tag, value = 0;
    if (!read_varint(&at, end, &tag) || tag < 8 || tag > G_MAXUINT32)
        return FALSE;
    const guint type = tag % 8;
    if (type == VARINT || type == DELIMITED) {
        if (!read_varint(&at, end, &value))
            return FALSE;
    } else {
        const gssize size = type == FIXED_64 ? 8 : 4;
        if ((type != FIXED_64 && type != FIXED_32) || end - at < size)
            return FALSE;
        at += size;
    }
    *field = (RlWireField){tag / 8, type == DELIMITED, at, type == DELIMITED ? value : 0};
    return TRUE;
}

static gboolean is_whole(const RlWireField *field, const guint8 *end)
{
    return field->length <= (guint64)(end - field->value);
}

static gboolean is_compressed(const RlWireField *field)
{
    return field->delimited && (field->number == RL_DEFLATED_FIELD || field->number == ZSTD_FIELD);
}

/* Of the fields that a message has, those that suggest a packet. */
typedef struct {
    gboolean typical;  /* a sequence's id, kernel events, a clock snapshot or compressed packets */
    gboolean sequence; /* the first of those */
} Signs;

static gboolean scan_packet(const RlWireField *packet, const guint8 *end, Signs *signs)
{
    enum {
        LONGEST_HEADER = 15
    };
    const gboolean whole = is_whole(packet, end);
    const guint8 *at = packet->value;
    if (whole)
        end = at + packet->length;
    for (guint i = 0; at < end; i++) {
        RlWireField field;
        if (!rl_wire_field(at, end, &field))
            return !whole && end - at < LONGEST_HEADER;
        const guint64 left = packet->length - (guint64)(field.value - packet->value);
        if (i == MAX_FIELDS || field.length > left || (field.number == 1 && !field.delimited))
            return FALSE;
        /* Part of a packet proves little, unless it is all one compressed stream. */
        if (whole) {
            signs->sequence |= field.number == 10 && !field.delimited;
            signs->typical |= signs->sequence || is_compressed(&field) ||
                              (field.delimited && (field.number == 1 || field.number == 6));
        } else {
            signs->typical |= i == 0 && is_compressed(&field) && field.length == left;
        }
        at = is_whole(&field, end) ? field.value + field.length : end;
    }
    return TRUE;
}

gboolean rl_wire_is_packet(const RlWireField *packet, const guint8 *end)
{
    return scan_packet(packet, end, &(Signs){0});
}

gboolean rl_wire_packets_begin(const RlInput *input, const guint8 *at)
{
    Signs signs = {0};
    for (guint i = 0; i < PACKETS_IN_A_RUN && at < input->end; i++) {
        RlWireField packet;
        if (*at != RL_PACKET_TAG)
            return signs.typical && input->ended && rl_is_padding(*at) && input->end[-1] == *at;
        if (!rl_wire_field(at, input->end, &packet))
            break;
        if (!scan_packet(&packet, input->end, &signs))
            return FALSE;
        at = is_whole(&packet, input->end) ? packet.value + packet.length : input->end;
    }
    return signs.typical;
}

/* Stricter than the above, since it is asked of the inside of sound packets too. */
static gboolean sequences_begin(const guint8 *at, const guint8 *end)
{
    for (guint i = 0; i < PACKETS_IN_A_RUN; i++) {
        RlWireField packet;
        Signs signs = {0};
        if (at == end || *at != RL_PACKET_TAG || !rl_wire_field(at, end, &packet) ||
            !is_whole(&packet, end) || !scan_packet(&packet, end, &signs) || !signs.sequence)
            return FALSE;
        at = packet.value + packet.length;
    }
    return TRUE;
}

gboolean rl_wire_holds_packets(const guint8 *at, const guint8 *end)
{
    end = at + MIN((gsize)(end - at), RL_INPUT_WINDOW);
    for (; (at = memchr(at, RL_PACKET_TAG, (gsize)(end - at))); at++)
        if (sequences_begin(at, end))
            return TRUE;
    return FALSE;
}

gboolean rl_wire_skip_other_fields(RlInput *input)
{
    const guint8 *at = input->at;
    RlWireField field;
    for (guint i = 0; i < MAX_FIELDS && rl_wire_field(at, input->end, &field) &&
                      field.number != 1 && is_whole(&field, input->end);
         i++)
        at = field.value + field.length;
    const gboolean sound = at > input->at &&
                           (at == input->end ? input->ended : rl_wire_packets_begin(input, at)) &&
                           !rl_wire_holds_packets(input->at, at);
    if (sound)
        input->at = at;
    return sound;
}

void rl_wire_seek_packets(RlInput *input)
{
    for (; rl_input_fill(input, RL_INPUT_WINDOW) > 0; input->at++)
        if (*input->at == RL_PACKET_TAG && rl_wire_packets_begin(input, input->at))
            return;
}
