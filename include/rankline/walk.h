/* Visits a track's records in order, with the calls clipped to a range: those already open are
 * entered at its start, and those still open are left at its end. */
#pragma once

#include <rankline/range.h>

typedef struct {
    const RlTrack *track;
    const RlJob *job;
    gint64 from_ns, to_ns;
    RlRecords records;
    guint32 record;
    guint32 enclosing, unclosed; /* calls open at the start and at the end, yet to be passed */
    const RlCall **cursors;      /* for each rank, the first call not yet left */
    guint64 enters;              /* of the batch that was decoded last */
    gint64 ticks[RL_BLOCK_RECORDS];
} RlWalk;

/* Start it as all zeros. It holds the place in the batch, so that a loop keeps that in registers.
 */
typedef struct {
    gint64 ns;
    const RlCall *call;
    gsize rank;
    gboolean enters;

    gsize depth;
    const gint64 *tick, *end;
    guint64 later_enters;
} RlStep;

/* Borrows `capture` and `job`. A cancelled job ends the walk early. */
void rl_walk_init(RlWalk *walk, const RlCapture *capture, guint32 track, const RlRange *range,
                  const RlJob *job);
void rl_walk_clear(RlWalk *walk);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(RlWalk, rl_walk_clear)

/* Decodes the next batch, and returns its length. */
gsize rl_walk_refill(RlWalk *walk);

/* FALSE at the end. */
static inline __attribute__((always_inline)) gboolean rl_walk_next(RlWalk *walk, RlStep *step)
{
    if (G_UNLIKELY(step->tick == step->end)) {
        step->tick = walk->ticks;
        step->end = step->tick + rl_walk_refill(walk);
        step->later_enters = walk->enters;
        if (step->tick == step->end)
            return FALSE;
    }
    step->ns = *step->tick++;
    step->enters = (step->later_enters & 1) != 0;
    step->later_enters >>= 1;
    if (step->enters)
        step->call = walk->cursors[step->rank = step->depth++];
    else
        step->call = walk->cursors[step->rank = --step->depth]++;
    return TRUE;
}

/* The step's call, as a reference into `track`. */
static inline RlCallRef rl_walk_call(const RlWalk *walk, guint32 track, const RlStep *step)
{
    const RlCall *first = rl_track_call(walk->track, (guint32)step->rank, 0);
    return (RlCallRef){track, (guint32)step->rank, (guint32)(step->call - first)};
}
