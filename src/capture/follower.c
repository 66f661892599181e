/* Adds up each function's calls on a second thread while a capture is read. Without it, `stats`
 * takes 15% longer. The thread reads the packed blocks, at least a slice behind the builder.
 * Handing it the records unpacked would save decoding them, but moving four times the bytes between
 * cores costs more. */
#include "follower.h"

#include <rankline/capture/walk.h>

#include "builder-private.h"

#define SLICE_BLOCKS 2048U
/* Each takes half a megabyte. Further tracks are added up when they are asked for. */
#define MAX_FOLLOWED 16U

typedef struct {
    RlTrack *track;
    RlTotaller *totaller;
    gsize handed; /* blocks; the builder's */
    guint32 done; /* records; the thread's */
} Followed;

typedef struct {
    Followed *followed;
    guint32 end;
} Slice;

struct RlFollower {
    Followed followed[MAX_FOLLOWED];
    guint count;
    GThread *thread;
    GAsyncQueue *slices; /* the follower itself says to stop */
    GMutex moving;       /* held to read the tracks' arrays, and to move them */
};

static void add_up(RlFollower *follower, Followed *followed, guint32 end)
{
    const RlTrack *track = followed->track;
    g_mutex_lock(&follower->moving);
    /* A copy of what decoding needs, since the builder keeps writing the track's other fields. */
    const RlTrack packed = {.n_records = end,
                            .function_width = track->function_width,
                            .blocks.data = track->blocks.data,
                            .distances.data = track->distances.data,
                            .functions.data = track->functions.data};
    RlBatch batch;
    for (guint32 record = followed->done; record < end; record += batch.count) {
        rl_track_decode(&packed, record, end, &batch);
        rl_totaller_add(followed->totaller, &batch);
    }
    followed->done = end;
    g_mutex_unlock(&follower->moving);
}

static gpointer follow(gpointer data)
{
    RlFollower *follower = data;
    for (Slice *slice; (slice = g_async_queue_pop(follower->slices)) != data; g_free(slice))
        add_up(follower, slice->followed, slice->end);
    return NULL;
}

RlFollower *rl_follower_new(void)
{
    RlFollower *follower = g_new0(RlFollower, 1);
    follower->slices = g_async_queue_new();
    g_mutex_init(&follower->moving);
    return follower;
}

static void hand_over(RlFollower *follower, RlTrack *track)
{
    if (!follower->thread && rl_count_threads(2, 0) > 1)
        follower->thread = g_thread_try_new("rankline-totals", follow, follower, NULL);
    guint i = 0;
    while (i < follower->count && follower->followed[i].track != track)
        i++;
    if (!follower->thread || i == MAX_FOLLOWED)
        return;
    if (i == follower->count)
        follower->followed[follower->count++] =
            (Followed){track, rl_totaller_new(RL_CACHED_FUNCTIONS), 0, 0};
    Followed *followed = &follower->followed[i];
    while (rl_track_is_settled(track, followed->handed + SLICE_BLOCKS)) {
        followed->handed += SLICE_BLOCKS;
        const Slice slice = {followed, (guint32)followed->handed * RL_BLOCK_RECORDS};
        g_async_queue_push(follower->slices, g_memdup2(&slice, sizeof slice));
    }
}

gboolean rl_follower_append(RlFollower *follower, RlTrack *track, const RlBatch *batch,
                            guint32 depth, guint32 functions)
{
    const gboolean moves = follower->thread && !rl_track_has_room(track, functions);
    if (moves)
        g_mutex_lock(&follower->moving);
    const gboolean appended = rl_track_append_block(track, batch, depth, functions);
    if (moves)
        g_mutex_unlock(&follower->moving);
    /* With more functions than the cache holds, the thread would fall behind. */
    if (appended && track->blocks.length % SLICE_BLOCKS == 0 && batch->count == RL_BLOCK_RECORDS &&
        functions <= RL_CACHED_FUNCTIONS)
        hand_over(follower, track);
    return appended;
}

void rl_follower_finish(RlFollower *follower, gboolean whole, guint32 functions)
{
    g_async_queue_push(follower->slices, follower);
    g_clear_pointer(&follower->thread, g_thread_join);
    for (Followed *each = follower->followed; each < follower->followed + follower->count; each++) {
        if (whole && functions <= RL_CACHED_FUNCTIONS) {
            add_up(follower, each, each->track->n_records);
            each->track->totaller = each->totaller;
        } else {
            rl_totaller_free(each->totaller);
        }
    }
    g_async_queue_unref(follower->slices);
    g_mutex_clear(&follower->moving);
    g_free(follower);
}
