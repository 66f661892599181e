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

void rl_clocks_add_snapshot(RlClocks *clocks, guint32 sequence, const Pf__Snapshot *snapshot);

/* Converts a timestamp, which moves an incremental clock on. Clock 0 is the trace's. FALSE if no
 * chain of snapshots leads from `id` to that. */
gboolean rl_clocks_convert(RlClocks *clocks, guint32 sequence, guint32 id, guint64 timestamp,
                           gint64 *ns);
