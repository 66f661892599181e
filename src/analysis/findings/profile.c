/* The call paths of a range, with their time by what it was used for. */
#include "findings-private.h"

RlProfiler rl_profiler_for(const RlSubject *subject, const RlProgress *progress)
{
    const RlNames *names = &subject->capture->facts->functions;
    guint8 *roles = rl_names_roles(names);
    for (guint32 i = 0; subject->frames && subject->frames->waits && i < rl_names_count(names); i++)
        /* What the user calls a wait is most often a wait for another thread. */
        if (subject->frames->waits[i] && !(roles[i] & RL_ROLE_WAIT))
            roles[i] |= RL_ROLE_WAIT | RL_ROLE_IDLE;
    return (RlProfiler){subject->capture, progress, roles};
}

void rl_profiler_clear(RlProfiler *profiler)
{
    g_clear_pointer(&profiler->roles, g_free);
}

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

RlRange rl_track_range_of_frame(const RlFrames *frames, const RlCapture *shown, guint32 index)
{
    const RlFrame *frame = rl_frames_get(frames, index);
    const RlRecords records = {rl_record_from_source(shown, frames->track, frame->records.first),
                               rl_record_from_source(shown, frames->track, frame->records.end)};
    return rl_track_range(frames->track, records, frame->start_ns,
                          frame->start_ns + frame->duration_ns);
}

void rl_profile_stacks(RlProfile *profile, const RlProfiler *profiler, RlStacks *stacks)
{
    RlPathTime *times = g_new0(RlPathTime, stacks->nodes.length);
    *profile = (RlProfile){profiler, stacks, times};
    for (guint32 node = 0; node < stacks->nodes.length; node++) {
        const RlStack *stack = rl_stacks_node(stacks, node);
        const guint8 roles = rl_profile_roles(profile, node);
        const RlUse outer = node ? times[stack->parent].use : RL_USE_WORK;
        times[node].use = outer != RL_USE_WORK   ? outer
                          : roles & RL_ROLE_IDLE ? RL_USE_IDLE
                          : roles & RL_ROLE_WAIT ? RL_USE_WAIT
                                                 : RL_USE_WORK;
        times[node].ns[times[node].use] = stack->self_ns;
    }
    for (guint32 node = (guint32)stacks->nodes.length; node-- > 1;) {
        const guint32 parent = rl_stacks_node(stacks, node)->parent;
        for (RlUse use = RL_USE_WORK; parent != 0 && use < RL_N_USES; use++)
            times[parent].ns[use] = rl_add_time(times[parent].ns[use], times[node].ns[use]);
    }
}

gboolean rl_profile_range(RlProfile *profile, const RlProfiler *profiler, const RlRange *range,
                          guint32 track, GError **error)
{
    g_autoptr(RlStacks) stacks = rl_stacks_new(profiler->capture);
    if (!rl_stacks_add(stacks, range, track, profiler->progress, error))
        return FALSE;
    rl_profile_stacks(profile, profiler, g_steal_pointer(&stacks));
    return TRUE;
}

void rl_profile_clear(RlProfile *profile)
{
    g_clear_pointer(&profile->stacks, rl_stacks_free);
    g_clear_pointer(&profile->times, g_free);
}

guint32 *rl_profile_costliest(const RlProfile *profile,
                              double (*cost)(gconstpointer data, guint32 node), gconstpointer data)
{
    guint32 *costliest = g_new0(guint32, rl_profile_count(profile));
    for (guint32 node = 1; node < rl_profile_count(profile); node++) {
        guint32 *best = &costliest[rl_profile_node(profile, node)->parent];
        if (*best == 0 || cost(data, node) > cost(data, *best))
            *best = node;
    }
    return costliest;
}

guint32 rl_profile_skip_plumbing(const RlProfile *profile, guint32 node, guint32 top)
{
    /* A caller comes before its callees. */
    for (guint32 up = node; up >= MAX(top, 1); up = rl_profile_node(profile, up)->parent)
        if (!(rl_profile_roles(profile, up) & RL_ROLE_PLUMBING))
            return up;
    return node;
}

char *rl_profile_name(const RlProfile *profile, guint32 node)
{
    return rl_sentence_name(
        rl_capture_function(profile->stacks->capture, rl_profile_node(profile, node)->function));
}
