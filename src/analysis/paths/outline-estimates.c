/* A coarse clock samples a path: over a whole capture, the ticks that its calls caught give their
 * mean length. */
#include <rankline/analysis/outline.h>

/* Calls that add up to more would hardly ever miss every tick, so these were not of that kind. */
#define MOST_MISSED_TICKS 3
/* A track of more paths has too few calls of each to be worth the memory. */
#define MOST_STACKS 1000000U

typedef struct {
    gboolean known;
    RlStacks *stacks; /* NULL if there were too many */
} TrackMeans;

struct RlPathMeans {
    RlCapture *capture;
    GMutex lock;
    TrackMeans *tracks;
};

RlPathMeans *rl_path_means_new(RlCapture *capture)
{
    RlPathMeans *means = g_new0(RlPathMeans, 1);
    means->capture = rl_capture_ref(capture);
    means->tracks = g_new0(TrackMeans, capture->tracks->len);
    g_mutex_init(&means->lock);
    return means;
}

void rl_path_means_free(RlPathMeans *means)
{
    for (guint32 track = 0; track < means->capture->tracks->len; track++)
        g_clear_pointer(&means->tracks[track].stacks, rl_stacks_free);
    g_free(means->tracks);
    g_mutex_clear(&means->lock);
    rl_capture_unref(means->capture);
    g_free(means);
}

static RlStacks *total_stacks(RlCapture *capture, guint32 track, const RlProgress *progress)
{
    const RlRange whole = rl_range_whole(capture);
    g_autoptr(RlStacks) stacks = rl_stacks_new(capture);
    stacks->limit = MOST_STACKS;
    if (!rl_stacks_add(stacks, &whole, track, progress, NULL))
        return NULL;
    rl_stacks_total(stacks);
    return g_steal_pointer(&stacks);
}

static const RlStacks *whole_track(RlPathMeans *means, guint32 track, const RlProgress *progress)
{
    TrackMeans *each = &means->tracks[track];
    g_mutex_lock(&means->lock);
    if (!each->known) {
        each->stacks = total_stacks(means->capture, track, progress);
        each->known = each->stacks || rl_progress_check(progress, NULL);
    }
    const RlStacks *stacks = each->stacks;
    g_mutex_unlock(&means->lock);
    return stacks;
}

static double estimate(const RlStack *whole, gint64 calls, const RlRange *range, gint64 tick_ns)
{
    /* One stall says nothing about the calls that caught no tick. */
    const gboolean stalled = whole->example_ns > tick_ns;
    const double tick = (double)tick_ns,
                 mean = (double)(whole->total_ns - (stalled ? whole->example_ns : 0)) /
                        (double)MAX(whole->calls - stalled, 1),
                 total = mean * (double)calls;
    const double most = MIN(MOST_MISSED_TICKS * tick, range->to.at - range->from.at);
    return mean < tick && total <= most ? total : 0;
}

static gboolean lacks_ticks(const RlPath *path)
{
    return path->kind == RL_PATH_FUNCTION && path->total_ns == 0;
}

static gboolean can_learn(const RlPaths *paths, guint32 top, const RlRange *range)
{
    const RlPath *track = rl_paths_at(paths, top);
    const RlRecords records = rl_range_records(paths->capture, range, track->track);
    gboolean lacking = FALSE;
    for (guint32 i = top + 1; i < track->end; i++)
        lacking |= lacks_ticks(rl_paths_at(paths, i));
    return lacking &&
           records.end - records.first < rl_capture_track(paths->capture, track->track)->n_records;
}

/* A caller that made more calls than it usually does took at least as long as they did. */
static void cover_callees(const RlPaths *paths)
{
    for (guint32 i = paths->items->len - 1; i > 0; i--) {
        double callees = 0;
        RL_FOR_EACH_CHILD (child, paths, i) {
            callees += rl_paths_at(paths, child)->estimate_ns;
        }
        RlPath *path = rl_paths_at(paths, i);
        if (lacks_ticks(path))
            path->estimate_ns = MAX(path->estimate_ns, callees);
    }
}

gboolean rl_paths_estimate(RlPaths *paths, const RlRange *range, RlPathMeans *means,
                           const RlProgress *progress, GError **error)
{
    const RlFacts *facts = paths->capture->facts;
    g_autofree guint32 *nodes = g_new0(guint32, paths->items->len);
    RL_FOR_EACH_CHILD (top, paths, 0) {
        const RlStacks *whole = facts->coarse && !facts->estimated && can_learn(paths, top, range)
                                    ? whole_track(means, rl_paths_at(paths, top)->track, progress)
                                    : NULL;
        for (guint32 i = top + 1; whole && i < rl_paths_at(paths, top)->end; i++) {
            RlPath *path = rl_paths_at(paths, i);
            if (path->kind == RL_PATH_FUNCTION)
                nodes[i] = rl_stacks_find_child(whole, nodes[path->parent], path->function);
            if (lacks_ticks(path))
                path->estimate_ns =
                    estimate(rl_stacks_node(whole, nodes[i]), path->calls, range, facts->tick_ns);
        }
    }
    cover_callees(paths);
    return rl_progress_check(progress, error);
}
