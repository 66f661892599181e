/* Visits a track's records in order, with the calls clipped to a range: those already open are
 * entered at its start, and those still open are left at its end. */
#pragma once

#include <rankline/range.h>

typedef struct {
    gint64 ns;
    const RlCall *call;
    guint32 rank;
    gboolean enters;
} RlStep;

typedef struct {
    const RlTrack *track;
    const RlJob *job;
    gint64 from_ns, to_ns;
    RlRecords records;
    guint32 record, depth;
    guint32 enclosing;      /* calls open at the start that have yet to be entered */
    const RlCall **cursors; /* for each rank, the first call not yet left */
    const RlStep *next, *end;
    RlStep steps[RL_BLOCK_RECORDS];
} RlWalk;

/* Borrows `capture` and `job`. A cancelled job ends the walk early. */
void rl_walk_init(RlWalk *walk, const RlCapture *capture, guint32 track, const RlRange *range,
                  const RlJob *job);
void rl_walk_clear(RlWalk *walk);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(RlWalk, rl_walk_clear)

/* Decodes the next batch into `next` and `end`. FALSE when there is none. */
gboolean rl_walk_refill(RlWalk *walk);

/* The next step, borrowed until the one after; NULL at the end. */
static inline const RlStep *rl_walk_next(RlWalk *walk)
{
    if (G_UNLIKELY(walk->next == walk->end) && !rl_walk_refill(walk))
        return NULL;
    return walk->next++;
}

/* The step's call, as a reference into `track`. */
static inline RlCallRef rl_walk_call(const RlWalk *walk, guint32 track, const RlStep *step)
{
    const RlCall *first = rl_track_call(walk->track, step->rank, 0);
    return (RlCallRef){track, step->rank, (guint32)(step->call - first)};
}
