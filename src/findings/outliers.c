/* The tree has only each path's longest call and its total, and several stalls raise the mean. So
 * the likely paths get one more pass, for their median call and for all that stand out from it. */
#include "outliers.h"

#include <rankline/capture/walk.h>

/* A call stands out if it is this many times the median, and this fraction of the longest. */
#define OUTLIER_FACTOR 4
/* Enough for a median. */
#define SAMPLED_CALLS 32

static void clear_outlier(gpointer data)
{
    const RlOutlier *outlier = data;
    g_array_unref(outlier->usual);
    g_array_unref(outlier->longer);
}

static gboolean outdoes_routine(const RlProfile *whole, guint32 node, guint32 routine)
{
    return rl_profile_node(whole, node)->calls >=
               MAX(RL_ROUTINE_CALLS, rl_profile_node(whole, routine)->calls) &&
           !rl_profile_is_scheduler(whole, node);
}

/* For each path, the callee that it calls most, if that makes a routine; or 0. */
static guint32 *find_routines(const RlProfile *whole)
{
    guint32 *routines = g_new0(guint32, rl_profile_count(whole));
    for (guint32 node = 1; node < rl_profile_count(whole); node++) {
        const RlStack *stack = rl_profile_node(whole, node);
        if (outdoes_routine(whole, node, routines[stack->parent]))
            routines[stack->parent] = node;
    }
    return routines;
}

/* The same for each thread's outermost calls, since another thread's routine may not be its own. */
static guint32 *find_thread_routines(const RlProfile *whole)
{
    guint32 *routines = g_new0(guint32, whole->profiler.capture->tracks->len);
    for (guint32 node = 1; node < rl_profile_count(whole); node++) {
        const RlStack *stack = rl_profile_node(whole, node);
        if (stack->parent == 0 && outdoes_routine(whole, node, routines[stack->example.track]))
            routines[stack->example.track] = node;
    }
    return routines;
}

/* Fills in each likely node's place in the array, plus one. */
static GArray *find_likely(const RlProfile *whole, double least_ns, guint32 *places)
{
    g_autofree guint32 *routines = find_routines(whole), *own = find_thread_routines(whole);
    GArray *likely = g_array_new(FALSE, FALSE, sizeof(RlOutlier));
    g_array_set_clear_func(likely, clear_outlier);
    for (guint32 node = 1; node < rl_profile_count(whole); node++) {
        const RlStack *stack = rl_profile_node(whole, node);
        if ((double)stack->example_ns <= least_ns || rl_profile_is_scheduler(whole, node) ||
            whole->times[stack->parent].use != RL_USE_WORK)
            continue;
        /* A thread's own loop is long because the thread is. */
        if (routines[node] &&
            rl_wraps_thread(rl_capture_track(whole->profiler.capture, stack->example.track),
                            stack->example_ns))
            continue;
        /* All threads share the outermost paths, and the kernel call that makes their requests. */
        const gboolean shared =
            stack->parent == 0 || rl_profile_flags(whole, node) & RL_ROLE_REQUEST;
        const guint32 beside = shared && own[stack->example.track] ? own[stack->example.track]
                                                                   : routines[stack->parent];
        const guint32 routine = stack->calls < RL_ROUTINE_CALLS ? beside : 0;
        /* If most calls were about as long as the longest, so would the mean be. */
        if (!routine && (stack->calls == 1 ||
                         rl_is_most((double)stack->total_ns - (double)stack->example_ns,
                                    (double)stack->example_ns * (double)(stack->calls - 1))))
            continue;
        g_array_append_vals(likely,
                            &(RlOutlier){node, routine,
                                         g_array_new(FALSE, FALSE, sizeof(RlTimedCall)),
                                         g_array_new(FALSE, FALSE, sizeof(RlTimedCall)), 0},
                            1);
        places[node] = likely->len;
    }
    return likely;
}

static void survey_track(const RlProfile *whole, RlWalk *walk, double least_ns,
                         const guint32 *places, GArray *likely, gint64 *seen)
{
    g_autofree guint32 *nodes = g_new0(guint32, walk->track->n_ranks + 1);
    for (RlStep step = rl_walk_start(walk); rl_walk_next(walk, &step);) {
        guint32 *node = &nodes[rl_walk_rank(walk, &step) + 1];
        if (step.enters)
            *node = node[-1] == RL_NONE
                        ? RL_NONE
                        : rl_stacks_find_child(whole->stacks, node[-1], step.call->function);
        if (step.enters || *node == RL_NONE || places[*node] == 0)
            continue;
        const RlOutlier *outlier = &g_array_index(likely, RlOutlier, places[*node] - 1);
        const RlTimedCall call = {step.ns - step.call->start_ns, rl_walk_call(walk, &step)};
        if ((double)call.ns > least_ns)
            g_array_append_val(outlier->longer, call);
        /* An odd stride keeps step with fewer of the program's periods. */
        if (!outlier->routine &&
            seen[places[*node] - 1]++ %
                    (rl_profile_node(whole, *node)->calls / SAMPLED_CALLS | 1) ==
                0)
            g_array_append_val(outlier->usual, call);
    }
}

static int shortest_first(gconstpointer a, gconstpointer b)
{
    return RL_COMPARE(((const RlTimedCall *)a)->ns, ((const RlTimedCall *)b)->ns);
}

/* Takes the calls that stand out from `usual`, and leaves only those in `longer`. */
static void split_calls(RlOutlier *outlier, gint64 longest_ns)
{
    g_array_sort(outlier->usual, shortest_first);
    g_array_sort(outlier->longer, shortest_first);
    const guint middle = (outlier->usual->len - 1) / 2;
    outlier->usual_ns =
        outlier->usual->len ? (double)g_array_index(outlier->usual, RlTimedCall, middle).ns : 0;
    const double limit_ns =
        MAX(OUTLIER_FACTOR * outlier->usual_ns, (double)longest_ns / OUTLIER_FACTOR);
    guint ordinary = 0, short_ones = 0;
    RL_BISECT(ordinary, outlier->usual->len, i,
              (double)g_array_index(outlier->usual, RlTimedCall, i).ns < limit_ns);
    RL_BISECT(short_ones, outlier->longer->len, i,
              (double)g_array_index(outlier->longer, RlTimedCall, i).ns < limit_ns);
    g_array_set_size(outlier->usual, ordinary);
    if (short_ones > 0)
        g_array_remove_range(outlier->longer, 0, short_ones);
}

/* A job is longer than the wait that it causes, but where the trace ties the two together, the wait
 * tells of both. */
static gboolean goes_first(const RlProfile *whole, guint32 node)
{
    return rl_knows_wakers(whole->profiler.capture) &&
           rl_is_most(rl_profile_time(whole, node, RL_USES(LOCK) | RL_USES(IDLE)),
                      (double)rl_profile_node(whole, node)->example_ns);
}

static int largest_first(gconstpointer a, gconstpointer b, gpointer whole)
{
    const RlOutlier *x = a, *y = b;
    if (goes_first(whole, x->node) != goes_first(whole, y->node))
        return goes_first(whole, x->node) ? -1 : 1;
    return RL_COMPARE((double)rl_profile_node(whole, y->node)->example_ns - y->usual_ns,
                      (double)rl_profile_node(whole, x->node)->example_ns - x->usual_ns);
}

GArray *rl_outliers_find(const RlProfile *whole, const RlRange *range, double least_ns)
{
    const RlCapture *capture = whole->profiler.capture;
    g_autofree guint32 *places = g_new0(guint32, rl_profile_count(whole));
    GArray *likely = find_likely(whole, least_ns, places);
    g_autofree gint64 *seen = g_new0(gint64, likely->len + 1);
    for (guint32 track = 0; likely->len > 0 && track < capture->tracks->len; track++) {
        g_auto(RlWalk) walk;
        rl_walk_init(&walk, capture, track, range, whole->profiler.progress);
        if (!walk.track->async)
            survey_track(whole, &walk, least_ns, places, likely, seen);
    }
    for (guint i = 0; i < likely->len; i++) {
        RlOutlier *outlier = &g_array_index(likely, RlOutlier, i);
        split_calls(outlier, rl_profile_node(whole, outlier->node)->example_ns);
    }
    g_array_sort_with_data(likely, largest_first, (gpointer)whole);
    return likely;
}

gboolean rl_outlier_profile_usual(RlProfile *profile, const RlProfiler *profiler,
                                  const RlOutlier *outlier, GError **error)
{
    g_autoptr(RlStacks) stacks = rl_stacks_new(profiler->capture);
    if (rl_stacks_add_node(stacks, RL_NONE, RL_NONE, error) == RL_NONE)
        return FALSE;
    for (guint i = 0; i < outlier->usual->len; i++) {
        const RlRange range = rl_track_range_of_call(
            profiler->capture, g_array_index(outlier->usual, RlTimedCall, i).call);
        if (!rl_stacks_add(stacks, &range, range.from.track, profiler->progress, error))
            return FALSE;
    }
    return rl_profile_stacks(profile, profiler, g_steal_pointer(&stacks),
                             MAX(outlier->usual->len, 1), error);
}
