#include <rankline/walk.h>

#define RECORDS_PER_REPORT (1U << 18)

void rl_walk_init(RlWalk *walk, const RlCapture *capture, guint32 track, const RlRange *range,
                  const RlJob *job)
{
    const RlTrack *calls = rl_capture_track(capture, track);
    const RlRecords records = rl_range_records(capture, range, track);
    *walk = (RlWalk){.track = calls,
                     .job = job,
                     .from_ns = range->from.ns,
                     .to_ns = range->to.ns,
                     .records = records,
                     .record = records.first,
                     .enclosing = rl_track_depth(calls, records.first),
                     .unclosed = rl_track_depth(calls, records.end),
                     .cursors = g_new(const RlCall *, rl_track_ranks(calls) + 1)};
    for (guint32 rank = 0; rank < rl_track_ranks(calls); rank++)
        walk->cursors[rank] =
            rl_track_call(calls, rank, rl_track_find_call(calls, rank, records.first));
}

void rl_walk_clear(RlWalk *walk)
{
    g_clear_pointer(&walk->cursors, g_free);
}

static gsize decode_block(RlWalk *walk)
{
    const RlTrack track = *walk->track;
    const RlBlock block = *rl_track_block(&track, walk->record);
    const guint32 skipped = walk->record % RL_BLOCK_RECORDS;
    const gsize count = MIN(RL_BLOCK_RECORDS - skipped, walk->records.end - walk->record);
    gsize distinct = rl_count_bits(rl_bits_below(block.steps, skipped));
    guint64 steps = block.steps >> skipped;
    gint64 ns = rl_block_tick(&track, &block, distinct), *ticks = walk->ticks;
#pragma GCC unroll 4
    for (gsize i = 0; i < count; i++, steps >>= 1)
        ticks[i] = ns = steps & 1 ? rl_block_tick(&track, &block, ++distinct) : ns;
    /* A range is cut exactly in one track. In the others a record can lie just outside its times.
     */
    if (ticks[0] < walk->from_ns || ns > walk->to_ns)
        for (gsize i = 0; i < count; i++)
            ticks[i] = CLAMP(ticks[i], walk->from_ns, walk->to_ns);
    walk->enters = block.enters >> skipped;
    walk->record += (guint32)count;
    return count;
}

/* A batch for the calls that the range cuts through, at one of its ends. */
static gsize pass_edge(RlWalk *walk, guint32 *calls, gint64 ns, guint64 enters)
{
    const guint32 count = MIN(*calls, RL_BLOCK_RECORDS);
    for (guint32 i = 0; i < count; i++)
        walk->ticks[i] = ns;
    walk->enters = enters;
    *calls -= count;
    return count;
}

gsize rl_walk_refill(RlWalk *walk)
{
    if (walk->enclosing > 0)
        return pass_edge(walk, &walk->enclosing, walk->from_ns, G_MAXUINT64);
    if (walk->record == walk->records.end)
        return pass_edge(walk, &walk->unclosed, walk->to_ns, 0);
    if (walk->record % RECORDS_PER_REPORT == 0 &&
        !rl_job_step(walk->job, walk->record - walk->records.first,
                     walk->records.end - walk->records.first))
        return 0;
    return decode_block(walk);
}
