/* Converts times to the trace's own clock, through the snapshots that have been read so far. */
#pragma once

#include <rankline/capture/builder.h>

#include "formats/perfetto/trace.pb-c.h"

enum {
    RL_CLOCK_MONOTONIC = 3,
    RL_CLOCK_RAW = 5,
    RL_CLOCK_BOOT = 6,
};

typedef struct RlClocks RlClocks;

/* Borrows `builder`, to fail through. */
RlClocks *rl_clocks_new(RlBuilder *builder);
void rl_clocks_free(RlClocks *clocks);

/* A snapshot does two things. It ties clocks to each other, for any packet that is converted from
 * now on; and it restarts its sequence's own clocks, for the packets that follow it there. */
void rl_clocks_tie(RlClocks *clocks, guint32 sequence, const Pf__Snapshot *snapshot);
void rl_clocks_restart(RlClocks *clocks, guint32 sequence, const Pf__Snapshot *snapshot);

/* Converts a timestamp, which moves an incremental clock on. Clock 0 is the trace's. FALSE, with
 * nothing moved, if no chain of snapshots leads from `id` to that. */
gboolean rl_clocks_convert(RlClocks *clocks, guint32 sequence, guint32 id, guint64 timestamp,
                           gint64 *ns);
