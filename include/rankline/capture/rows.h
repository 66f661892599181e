/* An index of a track: one sorted array of calls for each rank. It takes more memory than the
 * records do and a walk has no use for it, so it is filled in, by any thread, when it is first
 * read. Every pointer returned here is borrowed from the track. */
#pragma once

#include <rankline/capture/track.h>

typedef struct {
    guint32 enter, leave; /* record numbers */
} RlCall;

typedef struct {
    const RlCall *calls;
    const guint32 *signposts; /* where every so-manyth call leaves */
    guint32 length;
} RlRow;

struct RlRows {
    RlRow *filled; /* atomic: NULL, and then one for each rank */
    RlArray rows, calls, signposts, cursors;
    /* A copy in the rows' order, which spares a scan of a row a jump for each call. It is empty
     * where the functions are so wide that it would cost too much. */
    RlArray functions;
};

/* Sets the memory aside, untouched, so that filling cannot fail. NULL if there is not enough. */
RlRows *rl_rows_new(const RlTrack *track);
void rl_rows_free(RlRows *rows);

/* Fills the index in unless that is done, and returns the rows. */
const RlRow *rl_track_fill_rows(const RlTrack *track);

static inline const RlRow *rl_track_row(const RlTrack *track, guint32 rank)
{
    const RlRow *rows = g_atomic_pointer_get(&track->rows->filled);
    return &(G_LIKELY(rows) ? rows : rl_track_fill_rows(track))[rank];
}

static inline const RlCall *rl_track_call(const RlTrack *track, guint32 rank, guint32 index)
{
    return &rl_track_row(track, rank)->calls[index];
}

/* The rows lie end to end: this many calls come before that of `rank`. */
static inline guint32 rl_track_row_start(const RlTrack *track, guint32 rank)
{
    const RlCall *first = rl_track_row(track, rank)->calls;
    return (guint32)(first - RL_ITEMS(&track->rows->calls, RlCall));
}

/* Where the function of a call is packed. */
static inline const guint8 *rl_row_function_at(const RlTrack *track, guint32 rank,
                                               const RlCall *call)
{
    const RlRows *rows = track->rows;
    return rows->functions.data
               ? RL_ITEMS(&rows->functions, guint8) +
                     (gsize)(call - RL_ITEMS(&rows->calls, RlCall)) * track->function_width
               : RL_ITEMS(&track->functions, guint8) +
                     (gsize)(call->enter + rank) / 2 * track->function_width;
}

static inline guint32 rl_row_function(const RlTrack *track, guint32 rank, const RlCall *call)
{
    return (guint32)rl_packed_number(rl_row_function_at(track, rank, call), track->function_width,
                                     0);
}

static inline gint64 rl_call_duration(const RlTrack *track, const RlCall *call)
{
    return rl_track_tick(track, call->leave) - rl_track_tick(track, call->enter);
}

/* Whether it holds more records than any one tick does. */
static inline gboolean rl_call_outlasts_ticks(const RlTrack *track, const RlCall *call)
{
    return (call->leave - call->enter) / RL_BLOCK_RECORDS > track->most_still_blocks + 1;
}

/* Whether the call lasts any time. Quicker than its duration. */
static inline gboolean rl_call_is_measured(const RlTrack *track, const RlCall *call)
{
    if (call->enter / 64 != call->leave / 64)
        return rl_call_outlasts_ticks(track, call) || rl_call_duration(track, call) > 0;
    const guint64 steps = rl_track_block(track, call->enter)->steps;
    return steps << (63 - call->leave % 64) >> (63 - call->leave % 64) >> call->enter % 64 > 1;
}

gboolean rl_call_is_unfinished(const RlTrack *track, const RlCall *call);

/* The index of the first call of `rank` that leaves at or after `record`, or the row's length. */
guint32 rl_track_find_call(const RlTrack *track, guint32 rank, guint32 record);

/* The same for `count` ascending records at once, which is several times faster. */
void rl_track_find_calls(const RlTrack *track, guint32 rank, const guint32 *records, guint count,
                         guint32 *indices);
