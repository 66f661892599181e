/* Estimates how often each kind of step catches a tick, from counts that are mostly too small to
 * say so alone. */
#pragma once

#include <rankline/base/base.h>

/* A rate is kept in a byte, on a logarithmic scale whose last level is 1. */
#define RL_RATE_LEVELS 256U
#define RL_LEVELS_PER_DOUBLING 10.0

typedef struct {
    guint64 steps, caught;
    guint64 ticks; /* the sum of the clock's readings before the steps, which may wrap */
} RlTally;

static inline void rl_tally_add(RlTally *sum, const RlTally *more)
{
    sum->steps += more->steps;
    sum->caught += more->caught;
    sum->ticks += more->ticks;
}

/* The level of each tally's rate. The caller frees them. */
guint8 *rl_estimate_rates(const RlTally *tallies, gsize count);
