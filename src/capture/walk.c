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
                     .cursors = g_new(const RlCall *, rl_track_ranks(calls) + 1)};
    for (guint32 rank = 0; rank < rl_track_ranks(calls); rank++)
        walk->cursors[rank] =
            rl_track_call(calls, rank, rl_track_find_call(calls, rank, records.first));
}

void rl_walk_clear(RlWalk *walk)
{
    g_clear_pointer(&walk->cursors, g_free);
}

/* Decodes to the end of the block, with no branch on what each record is. */
static RlStep *decode_block(RlWalk *walk, RlStep *step)
{
    const RlTrack track = *walk->track;
    const RlBlock block = *rl_track_block(&track, walk->record);
    const RlCall **cursors = walk->cursors;
    const guint32 skipped = walk->record % RL_BLOCK_RECORDS;
    const guint32 count = MIN(RL_BLOCK_RECORDS - skipped, walk->records.end - walk->record);
    guint64 enters = block.enters >> skipped, steps = block.steps >> skipped;
    guint32 distinct = rl_count_bits(rl_bits_below(block.steps, skipped)), depth = walk->depth;
    for (const RlStep *end = step + count; step < end; step++, enters >>= 1, steps >>= 1) {
        const guint32 entering = enters & 1, rank = depth + entering - 1;
        distinct += steps & 1;
        *step = (RlStep){rl_block_tick(&track, &block, distinct), cursors[rank], rank,
                         (gboolean)entering};
        cursors[rank] += 1 - entering;
        depth = rank + entering;
    }
    walk->depth = depth;
    walk->record += count;
    return step;
}

/* A range is cut exactly in one track. In the others a record can lie just outside its times. */
static void clip_times(const RlWalk *walk, RlStep *step, const RlStep *end)
{
    if (step->ns < walk->from_ns || end[-1].ns > walk->to_ns)
        for (; step < end; step++)
            step->ns = CLAMP(step->ns, walk->from_ns, walk->to_ns);
}

gboolean rl_walk_refill(RlWalk *walk)
{
    RlStep *step = walk->steps;
    const RlStep *const full = walk->steps + RL_BLOCK_RECORDS;
    if (walk->enclosing > 0) {
        for (; walk->enclosing > 0 && step < full; walk->enclosing--, walk->depth++)
            *step++ = (RlStep){walk->from_ns, walk->cursors[walk->depth], walk->depth, TRUE};
    } else if (walk->record < walk->records.end) {
        if (walk->record % RECORDS_PER_REPORT == 0 &&
            !rl_job_step(walk->job, walk->record - walk->records.first,
                         walk->records.end - walk->records.first))
            return FALSE;
        step = decode_block(walk, step);
        clip_times(walk, walk->steps, step);
    } else {
        for (; walk->depth > 0 && step < full; walk->depth--)
            *step++ = (RlStep){walk->to_ns, walk->cursors[walk->depth - 1], walk->depth - 1, FALSE};
    }
    walk->next = walk->steps;
    walk->end = step;
    return step > walk->steps;
}
