/* What each step, from one record to the next, is likely to cost. A coarse clock samples the
 * program, so the share of a kind of step that caught a tick estimates its mean length. The costs
 * are worked out when first needed, or a picture would take 15% more memory. */
#pragma once

#include <rankline/capture/capture.h>

#include "catch-rates.h"

typedef struct {
    guint64 before;                  /* the cost of earlier steps: only differences mean anything */
    guint8 levels[RL_BLOCK_RECORDS]; /* of the step after each record */
} RlCostBlock;

typedef struct {
    guint64 calls;
    double mean_ns;
} RlFunctionCost;

struct RlCosts {
    RlArray blocks;      /* RlCostBlock, track after track. Empty if memory ran out. */
    gsize filled;        /* atomic: until then `blocks` is untouched, and so takes no memory */
    gint worked_out;     /* atomic: blocks that were asked for until then */
    guint8 *levels;      /* for each kind of step */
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

/* Fills in all the blocks, unless that is done. */
void rl_costs_fill(const RlCapture *capture);

/* Blocks `first` to `end` of a track of an unfiltered capture. While few have been asked for, they
 * are worked out alone and also left in `own`, which the caller frees. */
const RlCostBlock *rl_costs_blocks(const RlCapture *capture, guint32 track, gsize first, gsize end,
                                   RlCostBlock **own);

void rl_costs_free(RlCosts *costs);
