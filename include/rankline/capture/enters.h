/* Visits only the records that enter calls. With no ticks to decode, and no choice between entering
 * and leaving to predict, that is several times faster than a walk. */
#pragma once

#include <rankline/capture/track.h>

typedef struct {
    guint32 record, rank, function;

    const RlTrack *track;
    guint32 ordinal, end_ordinal;
    guint32 block_start;
    guint64 later; /* the block's enters that are still to come */
} RlEnters;

/* Before the first of records `first` to `end`. It borrows `track`. */
static inline RlEnters rl_enters_start(const RlTrack *track, guint32 first, guint32 end)
{
    const guint skipped = first % RL_BLOCK_RECORDS;
    return (RlEnters){
        .track = track,
        .ordinal = rl_track_ordinal(track, first),
        .end_ordinal = rl_track_ordinal(track, end),
        .block_start = first - skipped,
        .later = first < end ? rl_track_block(track, first)->enters >> skipped << skipped : 0};
}

/* FALSE at the end. */
G_ALWAYS_INLINE static inline gboolean rl_enters_next(RlEnters *at)
{
    if (at->ordinal >= at->end_ordinal)
        return FALSE;
    while (!at->later)
        at->later = rl_track_block(at->track, at->block_start += RL_BLOCK_RECORDS)->enters;
    at->record = at->block_start + (guint32)__builtin_ctzll(at->later);
    at->later &= at->later - 1;
    at->rank = 2 * at->ordinal - at->record;
    at->function = rl_track_function(at->track, at->ordinal++);
    return TRUE;
}
