/* What the other threads ran while one waited. A capture does not say who woke whom, so the
 * evidence is a long call that ends just before the wait does. */
#include "findings-private.h"

/* A call that ends within this last share of the wait is taken to have ended it. */
#define ENDING_SHARE 0.1

typedef struct {
    RlProfile profile;
    const RlRange *wait;
} Thread;

/* A job that sleeps holds its thread as one that computes does. */
static double held(gconstpointer data, guint32 node)
{
    const gint64 *ns = ((const Thread *)data)->profile.times[node].ns;
    return (double)ns[RL_USE_WORK] + (double)ns[RL_USE_WAIT];
}

/* How long before the wait's end the path's longest call ends. Negative if it outlasts the wait. */
static double lead_of(const Thread *thread, guint32 node)
{
    const RlRange call = rl_track_range_of_call(thread->profile.stacks->capture,
                                                rl_profile_node(&thread->profile, node)->example);
    return (double)(thread->wait->to.ns - call.to.ns);
}

static double slack_of(const Thread *thread)
{
    return ENDING_SHARE * (double)rl_range_duration(thread->wait) +
           (double)thread->profile.stacks->capture->facts->tick_ns;
}

static gboolean is_one_call(const Thread *thread, guint32 node)
{
    return 2 * (double)rl_profile_node(&thread->profile, node)->example_ns >= held(thread, node);
}

/* Such as the thread's loop, which was running long before the wait or goes on long after it. */
static gboolean wraps(const Thread *thread, guint32 node)
{
    const RlRange call = rl_track_range_of_call(thread->profile.stacks->capture,
                                                rl_profile_node(&thread->profile, node)->example);
    return lead_of(thread, node) < -slack_of(thread) ||
           rl_range_duration(&call) / 2 > rl_profile_node(&thread->profile, node)->example_ns;
}

/* The path that holds the thread, or 0. */
static guint32 find_holder(const Thread *thread, double least)
{
    const RlProfile *profile = &thread->profile;
    g_autofree guint32 *costliest = rl_profile_costliest(profile, held, thread);
    guint32 node = 0, top = 0;
    for (guint32 next = costliest[0]; next && held(thread, next) > least; next = costliest[next]) {
        if (top && (held(thread, next) < RL_CALLEE_SHARE * held(thread, node) ||
                    profile->times[next].use != RL_USE_WORK ||
                    (is_one_call(thread, node) && !is_one_call(thread, next))))
            break;
        node = next;
        if (!top && !wraps(thread, node))
            top = node;
    }
    return rl_profile_skip_plumbing(profile, node, top);
}

static double weigh(const Thread *thread, guint32 node)
{
    const RlPathTime *time = &thread->profile.times[node];
    const gboolean one_call = is_one_call(thread, node) && !wraps(thread, node);
    if (one_call && lead_of(thread, node) <= slack_of(thread))
        return held(thread, node);
    /* A timer sleeps too, but in its own loop, or often. */
    if (time->ns[RL_USE_WAIT] > time->ns[RL_USE_WORK] && (!one_call || time->use != RL_USE_WORK))
        return (double)time->ns[RL_USE_WORK] / 4;
    return held(thread, node) / (one_call ? 2 : 4);
}

gboolean rl_find_meanwhile(const RlProfiler *profiler, const RlRange *wait, RlCause *cause,
                           GError **error)
{
    const RlCapture *capture = profiler->capture;
    const double least =
        MAX(RL_NAMED_SHARE * (double)rl_range_duration(wait), (double)rl_clock_noise(capture));
    double best = least / 4;
    *cause = (RlCause){.call = RL_NO_CALL_RECORD};
    if (capture->facts->positions != RL_POSITIONS_MEASURED)
        return TRUE;
    for (guint32 number = 0; number < capture->tracks->len; number++) {
        const RlTrack *track = rl_capture_track(capture, number);
        if (number == wait->from.track || track->async || track->n_records == 0 ||
            track->last_ns <= wait->from.ns || rl_track_tick(track, 0) >= wait->to.ns)
            continue;
        const RlRange range = rl_track_range_between(capture, number, wait->from.ns, wait->to.ns);
        g_auto(RlProfile) profile = {0};
        if (!rl_profile_range(&profile, profiler, &range, number, error))
            return FALSE;
        const Thread thread = {profile, wait};
        const guint32 node = find_holder(&thread, least);
        if (node == 0 || rl_profile_roles(&profile, node) & RL_ROLE_SCHEDULER ||
            weigh(&thread, node) <= best)
            continue;
        best = weigh(&thread, node);
        cause->call = rl_profile_node(&profile, node)->example;
        const RlRange call = rl_track_range_of_call(capture, cause->call);
        cause->ns = is_one_call(&thread, node) && !wraps(&thread, node)
                        ? rl_range_duration(&call)
                        : (gint64)MIN(held(&thread, node), (double)RL_MAX_TICK);
    }
    return TRUE;
}
