/* Visits a track's records in order, with the calls clipped to a range: those already open are
 * entered at its start, and those still open are left at its end. Those extra steps are numbered as
 * if they were the records just before and just after the range. */
#pragma once

#include <rankline/base/parallel.h>
#include <rankline/capture/range.h>

/* What a loop keeps for each function leaves the cache if there are more than this. */
#define RL_CACHED_FUNCTIONS 8192U

typedef struct {
    gint64 start_ns;
    guint32 enter, function;
} RlOpenCall;

typedef struct {
    guint32 number; /* of the track */
    const RlTrack *track;
    const RlProgress *progress;
    gint64 from_ns, to_ns;
    RlRecords whole, records; /* of the range, and of this slice */
    gint64 start_ns;          /* the time up to this belongs to earlier slices */
    guint32 record, end;      /* the next to decode, and where the extra steps end */
    guint32 *enclosing; /* for each rank that is open at the start, where its call really enters */
    RlOpenCall *stack;  /* the first stands for the outside of any call */
    RlBatch batch;
} RlWalk;

/* It holds the cursor into the batch, so that a loop keeps that in registers. */
typedef struct {
    gint64 ns;
    guint32 record;
    gboolean enters;
    const RlOpenCall
        *call; /* its caller is call[-1], whose function is one past the last at rank 0 */

    RlOpenCall *top;
    const gint64 *tick, *end;
    const guint32 *function;
    guint64 later_enters;
} RlStep;

/* One of `count` equal slices of a range's records. It begins by entering the calls that earlier
 * slices left open, at their own times, and only the last leaves those that are open at its end. */
typedef struct {
    guint number, count;
} RlWalkSlice;

/* How many slices the track's part of the range is worth cutting into. */
guint rl_count_slices(const RlCapture *capture, guint32 track, const RlRange *range);

/* Borrows `capture` and `progress`. Cancelling ends the walk early. */
void rl_walk_init_slice(RlWalk *walk, const RlCapture *capture, guint32 track, const RlRange *range,
                        RlWalkSlice slice, const RlProgress *progress);

static inline void rl_walk_init(RlWalk *walk, const RlCapture *capture, guint32 track,
                                const RlRange *range, const RlProgress *progress)
{
    rl_walk_init_slice(walk, capture, track, range, (RlWalkSlice){0, 1}, progress);
}

void rl_walk_clear(RlWalk *walk);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(RlWalk, rl_walk_clear)

/* Decodes the next batch. FALSE at the end. The hottest loops read that, and not step by step. */
gboolean rl_walk_refill(RlWalk *walk);

/* Before the first step. */
static inline RlStep rl_walk_start(const RlWalk *walk)
{
    return (RlStep){.record = walk->record - 1, .top = walk->stack};
}

/* FALSE at the end. */
G_ALWAYS_INLINE static inline gboolean rl_walk_next(RlWalk *walk, RlStep *step)
{
    if (G_UNLIKELY(step->tick == step->end)) {
        if (!rl_walk_refill(walk))
            return FALSE;
        step->tick = walk->batch.ticks;
        step->end = step->tick + walk->batch.count;
        step->function = walk->batch.functions;
        step->later_enters = walk->batch.enters;
    }
    step->ns = *step->tick++;
    step->record++;
    step->enters = (step->later_enters & 1) != 0;
    step->later_enters >>= 1;
    if (step->enters) {
        *++step->top = (RlOpenCall){step->ns, step->record, *step->function++};
        step->call = step->top;
    } else {
        step->call = step->top--;
    }
    return TRUE;
}

static inline guint32 rl_walk_rank(const RlWalk *walk, const RlStep *step)
{
    return (guint32)(step->call - walk->stack - 1);
}

/* The call of `rank` that the walk entered at the step numbered `enter`. */
static inline RlCallRecord rl_walk_call_at(const RlWalk *walk, guint32 rank, guint32 enter)
{
    return (RlCallRecord){walk->number,
                          enter < walk->records.first ? walk->enclosing[rank] : enter};
}

static inline RlCallRecord rl_walk_call(const RlWalk *walk, const RlStep *step)
{
    return rl_walk_call_at(walk, rl_walk_rank(walk, step), step->call->enter);
}
