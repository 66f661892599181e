/* Adds calls up by function, batch by batch. */
#pragma once

#include <rankline/capture/batch.h>

typedef struct {
    gint64 calls;
    gint64 total_ns; /* recursion counts once */
    gint64 self_ns, min_ns, max_ns;
    gint64 samples; /* how often the clock advanced in the function's own code */
} RlTotals;

typedef struct RlTotaller RlTotaller;

/* For functions below `count`. */
RlTotaller *rl_totaller_new(guint32 count);
void rl_totaller_free(RlTotaller *totaller);

/* What one costs, besides its open calls. */
gsize rl_totaller_size(guint32 count);

/* Drops the calls that are open, uncounted, and goes on with records from `ns`. */
void rl_totaller_restart(RlTotaller *totaller, gint64 ns);

/* Every leave needs an open call. */
void rl_totaller_add(RlTotaller *totaller, const RlBatch *batch);

/* Adds it to the totals of the first `count` functions. */
void rl_totaller_merge(const RlTotaller *totaller, RlTotals *totals, guint32 count);
