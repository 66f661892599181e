/* The packets of a trace, unpacked and decoded on a second thread. */
#pragma once

#include "formats/perfetto/trace.pb-c.h"
#include "formats/reader.h"

typedef struct RlPackets RlPackets;

/* Borrows the reading, whose input no one else may touch until the end. */
RlPackets *rl_packets_new(const RlReading *reading);

/* Borrowed until the next call. NULL at the end. */
const Pf__Packet *rl_packets_next(RlPackets *packets);

/* Frees it, after giving the builder its notices and any failure. */
void rl_packets_finish(RlPackets *packets);

/* perfetto-wire.c: just enough of protobuf's wire format to tell where packets begin and end. */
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

/* Consumes up to the next run of packets, or all. */
void rl_wire_seek_packets(RlInput *input);
