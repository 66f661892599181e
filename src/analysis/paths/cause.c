/* Chooses between work, waiting and pre-emption as the cause of a difference, and follows a wait
 * to the thread that held it up. Where a capture does not say who woke whom, the best evidence
 * is a long call that ends just before the wait does.
 *
 * Time between calls is a suspect like any function. Time off the processor belongs to the call
 * that blocked, and pre-emption to nobody. Work is blamed before a wait for the display, since a
 * frame that misses one refresh waits for the next. */
#include <rankline/analysis/contrast.h>

#include <math.h>

/* A call that ends within this share of the wait's length from its end is taken to have ended it.
 */
#define ENDING_SHARE 0.1
/* Evidence short of that counts for so much: one long call, and a thread that was merely busy. */
#define ONE_CALL_WEIGHT 0.5
#define BUSY_WEIGHT 0.25
/* A cause that is under this share of the pre-emption beside it is not what made the difference. */
#define PREEMPTED_SHARE 0.1
/* Waits for locks are followed through so many threads. */
#define LONGEST_CHAIN 16U

/* A job that sleeps, or is pre-empted, holds its thread as one that computes does. A thread that
 * waits for a lock is only another in the queue. */
#define HOLDING (RL_USES_ALL & ~RL_USES(IDLE) & ~RL_USES(LOCK))

static double ending_slack(const RlCapture *capture, const RlRange *wait)
{
    return ENDING_SHARE * (double)rl_range_duration(wait) + (double)capture->facts->tick_ns;
}

/* Whether it is another thread that ends such a wait, and not the clock, the user or the display.
 */
static gboolean waits_for_thread(RlUse use, RlRoleSet flags)
{
    return use == RL_USE_LOCK || (use == RL_USE_IDLE && !(flags & (RL_ROLE_PACES | RL_ROLE_INPUT)));
}

/* The recorded end (borrowed) of the wait that is most of a call, or NULL. */
static const RlWake *find_wake(const RlCapture *capture, const RlRange *call)
{
    const RlArray *wakes = &capture->facts->wakes;
    for (gsize i = rl_array_search_time(wakes, sizeof(RlWake),
                                        call->from.ns + rl_range_duration(call) / 2);
         i < wakes->length && RL_ITEMS(wakes, RlWake)[i].ns <= call->to.ns; i++) {
        const RlWake *wake = &RL_ITEMS(wakes, RlWake)[i];
        if (wake->waiter == call->from.track && wake->since_ns >= call->from.ns &&
            rl_is_most((double)(wake->ns - wake->since_ns), (double)rl_range_duration(call)))
            return wake;
    }
    return NULL;
}

/* The waker's innermost call at a wake or, if that is hidden, its last before. `wake` may be NULL.
 */
static RlCallRecord find_waking_call(const RlCapture *capture, const RlWake *wake)
{
    if (!wake || wake->waker == RL_NONE || rl_capture_track(capture, wake->waker)->n_records == 0)
        return RL_NO_CALL_RECORD;
    const RlTrack *track = rl_capture_track(capture, wake->waker);
    /* Of the calls that enter or leave at that very tick, any may be the one. */
    const guint32 next = rl_track_find_tick(track, wake->ns, 0);
    if (rl_track_depth(track, next) > 0)
        return (RlCallRecord){wake->waker, rl_track_find_enter(track, next)};
    return (RlCallRecord){wake->waker, next > 0 ? rl_track_find_enter(track, next - 1) : 0};
}

/* The evidence that a path's calls held up the wait, as a length. */
static double weigh(const RlProfile *profile, guint32 node, const RlRange *wait)
{
    const RlCapture *capture = profile->profiler.capture;
    const RlStack *stack = rl_profile_node(profile, node);
    const RlRange call = rl_track_range_of_call(capture, stack->example);
    const double held = rl_profile_time(profile, node, HOLDING);
    const gboolean one_call = rl_is_most((double)stack->example_ns, held);
    if (one_call && fabs((double)(wait->to.ns - call.to.ns)) <= ending_slack(capture, wait))
        return held;
    /* Otherwise a thread that sleeps is most likely a timer. */
    return (held - rl_profile_time(profile, node, RL_USES(SLEEP))) *
           (one_call && call.to.ns < wait->to.ns ? ONE_CALL_WEIGHT : BUSY_WEIGHT);
}

/* The job in a thread's profile: a sleep is put down to the function that sleeps. */
static RlCulprit find_job(const RlProfile *profile, guint uses)
{
    g_auto(RlContrast) contrast = rl_contrast_of(profile, NULL, FALSE);
    RlCulprit job = rl_contrast_culprit(&contrast, 0, uses);
    const guint32 caller =
        job.node == RL_NONE ? RL_NONE : rl_profile_node(profile, job.node)->parent;
    if (caller != RL_NONE && caller != 0 && profile->times[job.node].use != RL_USE_WORK &&
        rl_track_range_of_call(profile->profiler.capture, rl_profile_node(profile, caller)->example)
                .to.ns < rl_capture_track(profile->profiler.capture,
                                          rl_profile_node(profile, caller)->example.track)
                             ->last_ns)
        job.node = caller;
    return job;
}

/* Fills a zeroed `other` with what a thread did during a wait. */
static gboolean profile_other(RlProfile *other, const RlProfiler *profiler, guint32 track,
                              const RlRange *wait, GError **error)
{
    const RlRange range =
        rl_track_range_between(profiler->capture, track, wait->from.ns, wait->to.ns);
    if (!rl_profile_range(other, profiler, &range, track, error))
        return FALSE;
    /* Between its calls a thread may be doing anything. */
    other->times[0].ns[RL_USE_WORK] -= rl_stacks_node(other->stacks, 0)->self_ns;
    rl_stacks_node(other->stacks, 0)->self_ns = 0;
    return TRUE;
}

/* The time for which a thread waited for its next piece of work. */
static double time_out_of_work(const RlProfile *profile)
{
    double ns = 0;
    for (guint32 node = 1; node < rl_profile_count(profile); node++)
        if (profile->times[node].use == RL_USE_IDLE &&
            !waits_for_thread(RL_USE_IDLE, rl_profile_flags(profile, node)))
            ns += (double)rl_profile_node(profile, node)->self_ns;
    return ns;
}

/* If `cause->other` mostly waited for a lock itself, the thread that ended that wait; or RL_NONE.
 */
static guint32 find_next_in_chain(const RlCause *cause, const RlRange *wait)
{
    const RlProfile *other = &cause->other;
    if (cause->use != RL_USE_LOCK ||
        !rl_is_most(rl_profile_time(other, 0, RL_USES(LOCK)), (double)rl_range_duration(wait)))
        return RL_NONE;
    const RlCapture *capture = other->profiler.capture;
    const RlCulprit lock = find_job(other, RL_USES(LOCK));
    if (lock.node == RL_NONE || lock.inner == 0)
        return RL_NONE;
    const RlRange its =
        rl_track_range_of_call(capture, rl_profile_node(other, lock.inner)->example);
    const guint32 next = find_waking_call(capture, find_wake(capture, &its)).track;
    return next == wait->from.track ? RL_NONE : next;
}

/* The thread that frees a lock held it, whatever it did meanwhile. A server holds its client up
 * unless it puts the request aside, as one for a keypress. Any other waker must have been busy. */
static gboolean take_waker(const RlProfiler *profiler, const RlRange *wait, RlCause *cause,
                           GError **error)
{
    const RlCallRecord waker =
        find_waking_call(profiler->capture, find_wake(profiler->capture, wait));
    if (waker.track == RL_NONE)
        return TRUE;
    if (!profile_other(&cause->other, profiler, waker.track, wait, error))
        return FALSE;
    for (guint32 hops = 0, next;
         hops < LONGEST_CHAIN && (next = find_next_in_chain(cause, wait)) != RL_NONE; hops++) {
        rl_profile_clear(&cause->other);
        cause->other = (RlProfile){0};
        cause->chained = TRUE;
        if (!profile_other(&cause->other, profiler, next, wait, error))
            return FALSE;
    }
    const RlProfile *other = &cause->other;
    const double ns = (double)rl_range_duration(wait);
    const gboolean busy = rl_is_most(rl_profile_time(other, 0, HOLDING), ns);
    cause->holder = find_job(other, busy ? HOLDING : RL_USES_ALL);
    /* All of its time may be pre-emption outside any call. */
    if (cause->holder.node == 0 || cause->holder.node == RL_NONE)
        cause->holder = (RlCulprit){.node = 1, .inner = 1};
    if (rl_profile_count(other) == 1 ||
        !(busy || cause->use == RL_USE_LOCK ||
          (cause->asked && !rl_is_most(time_out_of_work(other), ns))))
        rl_profile_clear(&cause->other);
    return TRUE;
}

/* Fills in the other thread of `cause`, if one held up the call `waiter`. */
static gboolean find_holder(const RlProfiler *profiler, RlCallRecord waiter, RlCause *cause,
                            GError **error)
{
    const RlCapture *capture = profiler->capture;
    const RlRange wait = rl_track_range_of_call(capture, waiter);
    if (rl_knows_wakers(capture))
        return take_waker(profiler, &wait, cause, error);
    if (capture->facts->positions != RL_POSITIONS_MEASURED)
        return TRUE;
    double best = BUSY_WEIGHT * RL_NAMED_SHARE * (double)rl_range_duration(&wait);
    for (guint32 number = 0; number < capture->tracks->len; number++) {
        const RlTrack *track = rl_capture_track(capture, number);
        if (number == wait.from.track || track->async || track->n_records == 0 ||
            track->last_ns <= wait.from.ns || rl_track_tick(track, 0) >= wait.to.ns)
            continue;
        g_auto(RlProfile) other = {0};
        if (!profile_other(&other, profiler, number, &wait, error))
            return FALSE;
        const RlCulprit job = find_job(&other, HOLDING);
        const double weight =
            job.node == RL_NONE || job.node == 0 ? 0 : weigh(&other, job.node, &wait);
        if (weight > best) {
            best = weight;
            cause->holder = job;
            const RlProfile worse = cause->other;
            cause->other = other;
            other = worse;
        }
    }
    return TRUE;
}

/* Whether a path, or one that it calls, waits for a server. */
static gboolean asks_server(const RlProfile *profile, guint32 node)
{
    for (guint32 other = node; other < rl_profile_count(profile); other++)
        if ((other == node || rl_profile_node(profile, other)->parent == node) &&
            rl_profile_flags(profile, other) & RL_ROLE_REQUEST)
            return TRUE;
    return FALSE;
}

/* The largest wait that is a cost. Sleep, or a request that its server puts aside, is one only
 * where there is usually none. */
static gboolean find_wait(const RlContrast *contrast, guint32 top, double least_ns, RlCause *cause,
                          GError **error)
{
    const RlProfile *profile = contrast->after;
    *cause = (RlCause){.culprit.node = RL_NONE};
    for (RlUse use = RL_USE_LOCK; use <= RL_USE_IDLE; use++) {
        if (rl_contrast_change(contrast, top, 1U << use).ns <= least_ns)
            continue;
        g_auto(RlCause) wait = {.culprit = rl_contrast_culprit(contrast, top, 1U << use),
                                .use = use};
        const guint32 inner = wait.culprit.inner;
        if (wait.culprit.node == RL_NONE || wait.culprit.ns <= MAX(least_ns, cause->culprit.ns))
            continue;
        wait.asked = use == RL_USE_IDLE && asks_server(profile, inner);
        if (inner != 0 && waits_for_thread(use, rl_profile_flags(profile, inner)) &&
            !find_holder(&profile->profiler, rl_profile_node(profile, inner)->example, &wait,
                         error))
            return FALSE;
        if (rl_cause_is_held(&wait) ||
            (use == RL_USE_SLEEP || wait.asked ? wait.culprit.growth == RL_GREW_NEW
                                               : use != RL_USE_IDLE)) {
            const RlCause smaller = *cause;
            *cause = wait;
            wait = smaller;
        }
    }
    return TRUE;
}

gboolean rl_contrast_cause(const RlContrast *contrast, guint32 top, RlCause *cause, GError **error)
{
    const RlCulprit own = rl_contrast_culprit(contrast, top, RL_USES_OWN);
    if (!find_wait(contrast, top, own.ns, cause, error))
        return FALSE;
    /* Work that just misses the display's refresh is followed by a wait for the next one. */
    const gboolean follows = cause->use == RL_USE_DISPLAY && contrast->before &&
                             own.ns >= RL_NAMED_SHARE * (own.ns + cause->culprit.ns);
    if (own.node != RL_NONE && (cause->culprit.node == RL_NONE || follows)) {
        const gboolean blocked =
            own.node &&
            rl_is_most(rl_contrast_change(contrast, own.node, RL_USES(BLOCKED)).excess_ns, own.ns);
        *cause = (RlCause){.culprit = own, .use = blocked ? RL_USE_BLOCKED : RL_USE_WORK};
    }
    const double preempted_ns = rl_contrast_change(contrast, top, RL_USES(PREEMPTED)).excess_ns;
    if (cause->culprit.ns < PREEMPTED_SHARE * preempted_ns) {
        rl_cause_clear(cause);
        *cause =
            (RlCause){.culprit = {.node = RL_NONE, .ns = preempted_ns}, .use = RL_USE_PREEMPTED};
    }
    return TRUE;
}

void rl_cause_admit_rest(RlCause *cause, const RlContrast *contrast, guint32 top)
{
    const RlCulprit rest = rl_contrast_culprit(contrast, top, RL_USES_RESTING);
    if (cause->culprit.ns < RL_NAMED_SHARE * rest.ns) {
        rl_cause_clear(cause);
        *cause = (RlCause){.culprit = rest, .use = RL_USE_IDLE};
    }
}

double rl_cause_size(const RlCause *cause)
{
    if (!rl_cause_is_held(cause) || rl_knows_wakers(cause->other.profiler.capture))
        return cause->culprit.ns;
    const double all = rl_profile_time(&cause->other, 0, HOLDING);
    return cause->culprit.ns *
           (1 - rl_profile_time(&cause->other, 0, RL_USES(PREEMPTED)) / MAX(all, 1));
}

RlCallRecord rl_cause_call(const RlContrast *contrast, const RlCause *cause)
{
    if (rl_cause_is_held(cause))
        return rl_profile_node(&cause->other, cause->holder.node)->example;
    return cause->culprit.node == RL_NONE
               ? RL_NO_CALL_RECORD
               : rl_profile_node(contrast->after, cause->culprit.node)->example;
}

RlCallRecord rl_cause_waiter(const RlContrast *contrast, const RlCause *cause)
{
    return rl_cause_is_held(cause) ? rl_profile_node(contrast->after, cause->culprit.inner)->example
                                   : RL_NO_CALL_RECORD;
}

void rl_cause_clear(RlCause *cause)
{
    rl_profile_clear(&cause->other);
}

static gint64 end_of(const RlCapture *capture, RlCallRecord call)
{
    return rl_track_range_of_call(capture, call).to.ns;
}

RlCallRecord rl_wait_waker(const RlCapture *capture, RlCallRecord waiter, RlCallRecord holder)
{
    const RlTrack *track = rl_capture_track(capture, holder.track);
    const RlRange wait = rl_track_range_of_call(capture, waiter);
    const RlCallRecord recorded = find_waking_call(capture, find_wake(capture, &wait));
    if (recorded.track != RL_NONE)
        return recorded;
    const guint32 depth = rl_track_depth(track, holder.enter);
    g_autofree guint32 *enters = rl_track_find_enclosing(track, holder.enter);
    enters[depth] = holder.enter;
    /* A caller ends no sooner than its callee, so the ranks that outlast the wait come first. */
    guint32 running = 0;
    RL_BISECT(running, depth + 1, rank,
              end_of(capture, (RlCallRecord){holder.track, enters[rank]}) > wait.to.ns);
    const RlCallRecord ended = {holder.track, enters[MIN(running, depth)]},
                       goes_on = {holder.track, enters[MAX(running, 1) - 1]};
    return (double)(wait.to.ns - end_of(capture, ended)) <= ending_slack(capture, &wait) &&
                   wait.to.ns - end_of(capture, ended) <= end_of(capture, goes_on) - wait.to.ns
               ? ended
               : goes_on;
}

gboolean rl_wait_find_waker(const RlProfiler *profiler, RlCallRecord waiter, RlCallRecord *waker,
                            GError **error)
{
    const RlCapture *capture = profiler->capture;
    const RlTrack *track = rl_capture_track(capture, waiter.track);
    const guint32 function = rl_track_function(track, rl_track_ordinal(track, waiter.enter));
    const RlUse use = profiler->roles->uses[function];
    const RlRange wait = rl_track_range_of_call(capture, waiter);
    g_auto(RlCause) cause = {0};
    *waker = find_waking_call(capture, find_wake(capture, &wait));
    if (rl_knows_wakers(capture))
        return TRUE;
    if (waits_for_thread(use, profiler->roles->flags[function]) &&
        !find_holder(profiler, waiter, &cause, error))
        return FALSE;
    if (!rl_cause_is_held(&cause))
        return TRUE;
    const RlCallRecord call = rl_wait_waker(capture, waiter, rl_cause_call(NULL, &cause));
    /* Only another thread frees a lock, but any other wait may have timed out. */
    if (use == RL_USE_LOCK ||
        fabs((double)(wait.to.ns - end_of(capture, call))) <= ending_slack(capture, &wait))
        *waker = call;
    return TRUE;
}
