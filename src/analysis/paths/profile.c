/* Sorts each call path's time into work, the kinds of waiting, and pre-emption. */
#include <rankline/analysis/profile.h>

RlRange rl_track_range(guint32 track, RlRecords records, gint64 from_ns, gint64 to_ns)
{
    return (RlRange){{0, from_ns, track, records.first}, {0, to_ns, track, records.end}};
}

RlRange rl_track_range_between(const RlCapture *capture, guint32 track, gint64 from_ns,
                               gint64 to_ns)
{
    const RlTrack *calls = rl_capture_track(capture, track);
    const guint32 first = rl_track_find_tick(calls, from_ns, 0);
    return rl_track_range(track, (RlRecords){first, rl_track_find_tick(calls, to_ns + 1, 0)},
                          from_ns, to_ns);
}

RlRange rl_track_range_of_call(const RlCapture *capture, RlCallRecord call)
{
    const RlTrack *track = rl_capture_track(capture, call.track);
    const guint32 leave = rl_track_find_leave(track, call.enter);
    return rl_track_range(call.track, (RlRecords){call.enter, leave + 1},
                          rl_track_tick(track, call.enter), rl_track_tick(track, leave));
}

static RlUse use_of(const RlProfile *profile, guint32 node)
{
    const RlRoles *roles = profile->profiler.roles;
    const RlStack *stack = rl_profile_node(profile, node);
    const RlUse outer = profile->times[stack->parent].use;
    RlUse own = rl_use_within(roles, outer, stack->function);
    if (own == RL_USE_PREEMPTED || outer != RL_USE_WORK)
        return own;
    /* A call that lasts as long as its thread, and blocks time and again, is a main loop at rest.
     */
    const RlStack *caller = rl_profile_node(profile, stack->parent);
    if (own == RL_USE_BLOCKED && stack->parent != 0 &&
        (rl_profile_flags(profile, stack->parent) & (RL_ROLE_INPUT | RL_ROLE_EVENTS) ||
         (caller->calls < stack->calls &&
          rl_wraps_thread(rl_capture_track(profile->profiler.capture, caller->example.track),
                          caller->example_ns))))
        own = RL_USE_IDLE;
    /* A program's own function for showing a frame blocks until the display takes it. */
    if (own == RL_USE_BLOCKED && (rl_profile_flags(profile, stack->parent) &
                                  (RL_ROLE_PACES | RL_ROLE_DRIVER)) == RL_ROLE_PACES)
        own = RL_USE_DISPLAY;
    /* The program did not ask to rest: the wait is the price of its call into the driver. */
    return profile->times[stack->parent].in_driver && 1U << own & RL_USES_RESTING ? RL_USE_BLOCKED
                                                                                  : own;
}

gboolean rl_profile_stacks(RlProfile *profile, const RlProfiler *profiler, RlStacks *stacks,
                           double units, GError **error)
{
    const guint32 count = rl_stacks_count(stacks);
    RlPathTime *times = g_try_new0(RlPathTime, count);
    *profile = (RlProfile){*profiler, stacks, times, units};
    if (!times)
        return rl_fail_memory(error);
    rl_stacks_total(stacks);
    for (guint32 node = 0; node < count; node++) {
        const RlStack *stack = rl_stacks_node(stacks, node);
        if (node > 0) {
            times[node].use = use_of(profile, node);
            times[node].in_driver =
                times[stack->parent].in_driver || rl_profile_flags(profile, node) & RL_ROLE_DRIVER;
        }
        times[node].ns[times[node].use] = stack->self_ns;
    }
    for (guint32 node = count; node-- > 1;) {
        gint64 *sums = times[rl_stacks_node(stacks, node)->parent].ns;
        for (RlUse use = RL_USE_WORK; use < RL_N_USES; use++)
            sums[use] = rl_add_time(sums[use], times[node].ns[use]);
    }
    return TRUE;
}

gboolean rl_profile_range(RlProfile *profile, const RlProfiler *profiler, const RlRange *range,
                          guint32 track, GError **error)
{
    RlStacks *stacks = rl_stacks_of(profiler->capture, range, track, profiler->progress, error);
    if (!stacks)
        return FALSE;
    /* Among several threads, only time in which none can have been in a call is between calls. */
    RlStack *root = rl_stacks_node(stacks, 0);
    if (track == RL_NONE)
        root->self_ns = MAX(rl_range_duration(range) - root->total_ns, 0);
    return rl_profile_stacks(profile, profiler, stacks, 1, error);
}

void rl_profile_clear(RlProfile *profile)
{
    g_clear_pointer(&profile->stacks, rl_stacks_free);
    g_clear_pointer(&profile->times, g_free);
}

double rl_profile_time(const RlProfile *profile, guint32 node, guint uses)
{
    double ns = 0;
    for (; uses; uses &= uses - 1)
        ns += (double)profile->times[node].ns[__builtin_ctz(uses)];
    return ns;
}
