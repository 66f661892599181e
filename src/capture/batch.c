/* Joins batches, and works out how one changes the depth. */
#include <rankline/capture/batch.h>

guint rl_batch_append(RlBatch *batch, const RlBatch *from, guint first)
{
    const guint count = MIN(RL_BLOCK_RECORDS - batch->count, from->count - first);
    const guint64 enters = from->enters >> first & G_MAXUINT64 >> (64 - count);
    const guint calls = rl_count_bits(enters);
    memmove(batch->ticks + batch->count, from->ticks + first, count * sizeof *batch->ticks);
    memmove(batch->functions + batch->calls,
            from->functions + rl_count_bits(rl_bits_below(from->enters, first)),
            calls * sizeof *batch->functions);
    batch->enters |= enters << batch->count;
    batch->count += count;
    batch->calls += calls;
    return count;
}

typedef struct {
    int lowest, highest, last;
} Sum;

static inline void add(Sum *sum, RlDepthDelta then)
{
    sum->lowest = MIN(sum->lowest, sum->last + then.lowest);
    sum->highest = MAX(sum->highest, sum->last + then.highest);
    sum->last += then.last;
}

static inline RlDepthDelta finish(Sum sum, guint64 enters, guint count)
{
    for (; count > 0; count--, enters >>= 1)
        add(&sum, enters & 1 ? (RlDepthDelta){0, 1, 1} : (RlDepthDelta){-1, 0, -1});
    return (RlDepthDelta){(gint8)sum.lowest, (gint8)sum.highest, (gint8)sum.last};
}

RlDepthDelta rl_depth_delta(guint64 enters, guint count)
{
    static RlDepthDelta of_byte[256];
    static gsize filled;
    if (g_once_init_enter(&filled)) {
        for (guint byte = 0; byte < G_N_ELEMENTS(of_byte); byte++)
            of_byte[byte] = finish((Sum){0}, byte, 8);
        g_once_init_leave(&filled, TRUE);
    }
    Sum sum = {0};
    if (G_UNLIKELY(count < RL_BLOCK_RECORDS))
        return finish(sum, enters, count);
#pragma GCC unroll 8
    for (guint shift = 0; shift < RL_BLOCK_RECORDS; shift += 8)
        add(&sum, of_byte[enters >> shift & 0xff]);
    return finish(sum, 0, 0);
}
