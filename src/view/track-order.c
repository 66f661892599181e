/* Orders many tracks so that those worth reading come first: the frames' thread, then the threads
 * that work most, each process's together, then the GPU's and other async tracks, and last the idle
 * ones. */
#include "track-order.h"

#include <math.h>
#include <rankline/capture/walk.h>

/* So many can be seen at once, and keep the file's order. */
#define FEW_TRACKS 4U
/* An idle track does less than this share of the busiest thread's work; a GPU's is in use for less
 * than this share of the time. */
#define IDLE_SHARE 0.02

typedef enum {
    TIER_THREAD,
    TIER_GPU,
    TIER_ASYNC,
    TIER_IDLE
} Tier;

typedef struct {
    guint32 track;
    gint64 work_ns;
    Tier tier;
    int level;     /* how many times the busiest thread's work is halved to give this one's */
    guint32 group; /* its process, numbered by the place of that process's first track */
} TrackWeight;

/* The time inside calls, less that inside a thread's waits. */
static gint64 measure_work(const RlFrames *frames, guint32 track, const RlRange *whole,
                           const RlProgress *progress)
{
    g_auto(RlWalk) walk = {0};
    rl_walk_init(&walk, frames->capture, track, whole, progress);
    const RlOpenCall *wait = NULL; /* the outermost that is open */
    gint64 work_ns = 0;
    for (RlStep step = rl_walk_start(&walk); rl_walk_next(&walk, &step);) {
        if (step.enters) {
            if (!wait && !walk.track->gpu &&
                rl_use_within(&frames->roles, RL_USE_WORK, step.call->function) != RL_USE_WORK)
                wait = step.call;
            continue;
        }
        const gint64 ns = step.ns - step.call->start_ns;
        work_ns += (step.call == walk.stack + 1 ? ns : 0) - (step.call == wait ? ns : 0);
        wait = step.call == wait ? NULL : wait;
    }
    return work_ns;
}

/* Threads that work about as much, as a pool's do, stay in the file's order. */
static int compare_weights(const void *a, const void *b)
{
    const TrackWeight *x = a, *y = b;
    return x->tier != y->tier     ? (x->tier < y->tier ? -1 : 1)
           : x->group != y->group ? (x->group < y->group ? -1 : 1)
           : x->level != y->level ? x->level - y->level
                                  : (x->track > y->track) - (x->track < y->track);
}

static void group_by_process(const RlCapture *capture, TrackWeight *weights)
{
    g_autoptr(GHashTable) groups = g_hash_table_new(NULL, NULL);
    for (guint32 i = 0; i < capture->tracks->len; i++) {
        gpointer process = GUINT_TO_POINTER(rl_capture_track(capture, weights[i].track)->process);
        if (!g_hash_table_contains(groups, process))
            g_hash_table_insert(groups, process, GUINT_TO_POINTER(i));
        weights[i].group = GPOINTER_TO_UINT(g_hash_table_lookup(groups, process));
    }
}

static void judge(const RlDataset *data, TrackWeight *weight, gint64 most_ns)
{
    const double share = (double)(weight->work_ns + 1) / (double)(most_ns + 1);
    if (rl_dataset_has_frames(data) && weight->track == data->frames->track) {
        weight->level = -1;
        return;
    }
    const RlTrack *track = rl_capture_track(data->source, weight->track);
    if (track->gpu) {
        const RlFacts *facts = data->source->facts;
        const gboolean used =
            track->n_records == 0 ||
            (double)weight->work_ns >= IDLE_SHARE * (double)(facts->end_ns - facts->start_ns);
        weight->tier = used ? TIER_GPU : TIER_IDLE;
        return;
    }
    weight->level = (int)MAX(-log2(share), 0);
    weight->tier = share < IDLE_SHARE                     ? TIER_IDLE
                   : track->async || weight->work_ns == 0 ? TIER_ASYNC
                                                          : TIER_THREAD;
}

void rl_dataset_order_tracks(RlDataset *data, gboolean by_work, const RlProgress *progress)
{
    const RlCapture *source = data->source;
    const guint32 count = source->tracks->len;
    data->order = g_new(guint32, count);
    data->idle = g_new0(guint8, count);
    data->busiest = data->track;
    for (guint32 track = 0; track < count; track++)
        data->order[track] = track;
    /* Of a few tracks only the busiest is wanted, and only if none has frames. */
    if (!by_work || count == 1 || (count <= FEW_TRACKS && rl_dataset_has_frames(data)))
        return;
    const RlRange whole = rl_range_whole(source);
    g_autofree TrackWeight *weights = g_new(TrackWeight, count);
    gint64 most_ns = 0;
    for (guint32 track = 0; track < count; track++) {
        weights[track] = (TrackWeight){
            .track = track, .work_ns = measure_work(data->frames, track, &whole, progress)};
        if (weights[track].work_ns > most_ns && !rl_capture_track(source, track)->async) {
            most_ns = weights[track].work_ns;
            data->busiest = track;
        }
    }
    if (count > FEW_TRACKS) {
        for (guint32 track = 0; track < count; track++)
            judge(data, &weights[track], most_ns);
        qsort(weights, count, sizeof *weights, compare_weights);
        group_by_process(source, weights);
        qsort(weights, count, sizeof *weights, compare_weights);
    }
    for (guint32 i = 0; i < count; i++) {
        data->order[i] = weights[i].track;
        data->idle[weights[i].track] = weights[i].tier == TIER_IDLE;
    }
}
