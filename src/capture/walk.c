/* Starts a walk at a range or a slice of it, and decodes its blocks in turn. */
#include <rankline/capture/walk.h>

#define RECORDS_PER_REPORT (1U << 18)
#define SLICE_RECORDS 65536U
/* A slice finds the calls that are open at its start, which must stay a small part of its work. */
#define RECORDS_PER_RANK 64U

static gint64 clipped_tick(const RlWalk *walk, guint32 record)
{
    return record < walk->whole.first
               ? walk->from_ns
               : CLAMP(rl_track_tick(walk->track, record), walk->from_ns, walk->to_ns);
}

static guint32 start_of_slice(RlRecords whole, guint number, guint count)
{
    return whole.first + (guint32)((guint64)(whole.end - whole.first) * number / count);
}

void rl_walk_init_slice(RlWalk *walk, const RlCapture *capture, guint32 track, const RlRange *range,
                        RlWalkSlice slice, const RlProgress *progress)
{
    const RlTrack *calls = rl_capture_track(capture, track);
    const RlRecords whole = rl_range_records(capture, range, track);
    const RlRecords records = {start_of_slice(whole, slice.number, slice.count),
                               start_of_slice(whole, slice.number + 1, slice.count)};
    const gboolean is_last = slice.number + 1 == slice.count;
    *walk = (RlWalk){.number = track,
                     .track = calls,
                     .progress = progress,
                     .from_ns = range->from.ns,
                     .to_ns = range->to.ns,
                     .whole = whole,
                     .records = records,
                     .record = records.first - rl_track_depth(calls, records.first),
                     .end = records.end + (is_last ? rl_track_depth(calls, records.end) : 0),
                     .enclosing = rl_track_find_enclosing(calls, records.first),
                     .stack = g_new(RlOpenCall, calls->n_ranks + 1)};
    walk->start_ns = records.first > 0 ? clipped_tick(walk, records.first - 1) : walk->from_ns;
    walk->stack[0] = (RlOpenCall){.function = rl_names_count(&capture->facts->functions)};
}

void rl_walk_clear(RlWalk *walk)
{
    g_clear_pointer(&walk->enclosing, g_free);
    g_clear_pointer(&walk->stack, g_free);
}

guint rl_count_slices(const RlCapture *capture, guint32 track, const RlRange *range)
{
    const RlRecords records = rl_range_records(capture, range, track);
    const guint32 ranks = rl_capture_track(capture, track)->n_ranks;
    return (records.end - records.first) / MAX(SLICE_RECORDS, ranks * RECORDS_PER_RANK) + 1;
}

static void decode_block(RlWalk *walk)
{
    RlBatch *batch = &walk->batch;
    rl_track_decode(walk->track, walk->record, walk->records.end, batch);
    /* A range is cut exactly in one track. In the others a record can lie just outside its times.
     */
    if (batch->ticks[0] < walk->from_ns || batch->ticks[batch->count - 1] > walk->to_ns)
        for (guint i = 0; i < batch->count; i++)
            batch->ticks[i] = CLAMP(batch->ticks[i], walk->from_ns, walk->to_ns);
}

static void enter_enclosing(RlWalk *walk)
{
    const guint32 depth = rl_track_depth(walk->track, walk->records.first);
    for (guint32 rank = depth - (walk->records.first - walk->record); rank < depth; rank++)
        if (rl_batch_push(&walk->batch, clipped_tick(walk, walk->enclosing[rank]),
                          rl_track_entered(walk->track, walk->enclosing[rank])))
            break;
}

static void leave_unclosed(RlWalk *walk)
{
    for (guint32 left = walk->end - walk->record; left > 0; left--)
        if (rl_batch_push(&walk->batch, walk->to_ns, RL_LEAVE))
            break;
}

gboolean rl_walk_refill(RlWalk *walk)
{
    rl_batch_empty(&walk->batch);
    if (walk->record < walk->records.first)
        enter_enclosing(walk);
    else if (walk->record >= walk->records.end)
        leave_unclosed(walk);
    else if (walk->record % RECORDS_PER_REPORT != 0 ||
             rl_progress_step(walk->progress, walk->record - walk->records.first,
                              walk->records.end - walk->records.first))
        decode_block(walk);
    walk->record += walk->batch.count;
    return walk->batch.count > 0;
}
