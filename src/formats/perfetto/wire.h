/* Just enough of protobuf's wire format to tell where packets begin and end. */
#pragma once

#include "formats/io/input.h"

#define RL_PACKET_TAG 0x0a
#define RL_DEFLATED_FIELD 50U

typedef struct {
    guint64 number;
    gboolean delimited;
    const guint8 *value; /* for a delimited field, else where the field ends */
    guint64 length;      /* of that, which may be more than there is; 0 unless delimited */
} RlWireField;

/* FALSE unless a field begins at `at`. */
gboolean rl_wire_field(const guint8 *at, const guint8 *end, RlWireField *field);

/* Whether `packet` is made of fields, as far as it lies before `end`. */
gboolean rl_wire_is_packet(const RlWireField *packet, const guint8 *end);

/* Whether a run of packets begins at `at`, in the window of `input`. */
gboolean rl_wire_packets_begin(const RlInput *input, const guint8 *at);

/* Whether whole packets lie soon after `at`, as they do after a damaged length. */
gboolean rl_wire_holds_packets(const guint8 *at, const guint8 *end);

/* Consumes fields other than packets, if packets or the end follow them. */
gboolean rl_wire_skip_other_fields(RlInput *input);

/* Consumes up to the next run of packets. FALSE if there is none. */
gboolean rl_wire_seek_packets(RlInput *input);
