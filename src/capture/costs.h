/* What each step, from one record to the next, is likely to cost. A coarse clock samples the
 * program, so the share of a kind of step that caught a tick estimates its mean length. */
#pragma once

#include <rankline/capture/capture.h>

#include "catch-rates.h"

typedef struct {
    guint64 before;                  /* the cost of all earlier steps */
    guint8 levels[RL_BLOCK_RECORDS]; /* of the step after each record */
} RlCostBlock;

typedef struct {
    guint64 calls;
    double mean_ns;
} RlFunctionCost;

struct RlCosts {
    RlArray blocks;      /* RlCostBlock, track after track. Empty if memory ran out. */
    gsize *first_blocks; /* for each track, and one more */
    RlFunctionCost *functions;
    guint32 of_level[RL_RATE_LEVELS];
};

/* Whether there is anything to estimate: the clock is coarse, and it advances. */
static inline gboolean rl_has_costs(const RlFacts *facts)
{
    return facts->coarse && facts->tick_ns > 0;
}

/* Those of the capture before anything is hidden, borrowed. The first call, from any thread, works
 * them out. */
const RlCosts *rl_capture_costs(const RlCapture *capture);

void rl_costs_free(RlCosts *costs);
