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
