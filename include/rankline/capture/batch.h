/* Up to 64 consecutive records, decoded: what the builder takes and a walk gives. */
#pragma once

#include <rankline/base/bitset.h>

#define RL_BLOCK_RECORDS 64U

/* In place of a function: the record leaves the innermost call. */
#define RL_LEAVE RL_NONE

/* All zeros is an empty batch. */
typedef struct {
    guint count, calls;
    guint64 enters; /* bit i: record i enters a call */
    gint64 ticks[RL_BLOCK_RECORDS];
    guint32 functions[RL_BLOCK_RECORDS]; /* of the `calls` records that enter */
} RlBatch;

static inline void rl_batch_empty(RlBatch *batch)
{
    batch->count = batch->calls = 0;
    batch->enters = 0;
}

/* Appends a record. TRUE if the batch is then full. */
static inline gboolean rl_batch_push(RlBatch *batch, gint64 ns, guint32 function)
{
    const guint enters = function != RL_LEAVE;
    batch->ticks[batch->count] = ns;
    batch->functions[batch->calls] = function;
    batch->enters |= (guint64)enters << batch->count;
    batch->calls += enters;
    return ++batch->count == RL_BLOCK_RECORDS;
}

/* Appends the records of `from`, from the one at `first`, until the batch is full. Returns how
 * many. */
guint rl_batch_append(RlBatch *batch, const RlBatch *from, guint first);

/* Where some records take the depth, counted from where it was before them. */
typedef struct __attribute__((aligned(4))) {
    gint8 lowest, highest, last;
} RlDepthDelta;

/* Of the first `count` records of `enters`. */
RlDepthDelta rl_depth_delta(guint64 enters, guint count);
