/* The call paths of some stretches of a capture, with their time by what it was used for. */
#pragma once

#include <rankline/analysis/stacks.h>
#include <rankline/capture/roles.h>

/* What profiles are made from. It borrows its pointers. */
typedef struct {
    RlCapture *capture;
    const RlRoles *roles;
    const RlProgress *progress;
} RlProfiler;

/* A call path with all that it calls. Node 0 has everything, and the time between calls as work. */
typedef struct {
    gint64 ns[RL_N_USES];
    RlUse use; /* of its self time: the outermost wait decides, but pre-emption is always that */
    gboolean in_driver; /* it or one of its callers is the driver's */
} RlPathTime;

typedef struct {
    RlProfiler profiler;
    RlStacks *stacks;
    RlPathTime *times; /* for each node */
    double units;      /* how many frames, or calls, it sums */
} RlProfile;

/* Each fills a zeroed `profile`, which the caller clears even after a failure. The first reads one
 * track or (RL_NONE) all, as one unit. The second takes `stacks`. */
gboolean rl_profile_range(RlProfile *profile, const RlProfiler *profiler, const RlRange *range,
                          guint32 track, GError **error);
gboolean rl_profile_stacks(RlProfile *profile, const RlProfiler *profiler, RlStacks *stacks,
                           double units, GError **error);
void rl_profile_clear(RlProfile *profile);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(RlProfile, rl_profile_clear)

static inline const RlStack *rl_profile_node(const RlProfile *profile, guint32 node)
{
    return rl_stacks_node(profile->stacks, node);
}

static inline guint32 rl_profile_count(const RlProfile *profile)
{
    return rl_stacks_count(profile->stacks);
}

static inline RlRoleSet rl_profile_flags(const RlProfile *profile, guint32 node)
{
    return node ? profile->profiler.roles->flags[rl_profile_node(profile, node)->function] : 0;
}

static inline gboolean rl_profile_is_scheduler(const RlProfile *profile, guint32 node)
{
    return node &&
           rl_is_scheduler(profile->profiler.roles, rl_profile_node(profile, node)->function);
}

/* A path's time in a set of uses, summed over all units. */
double rl_profile_time(const RlProfile *profile, guint32 node, guint uses);

/* The nearest caller with none of the roles in `unwanted` and another name; or 0. */
guint32 rl_profile_caller(const RlProfile *profile, guint32 node, RlRoleSet unwanted);

/* The caller to name beside a path whose own name does not say which code is meant; or 0. It costs
 * a pass over the profile. */
guint32 rl_profile_distinguishing_caller(const RlProfile *profile, guint32 node);

/* The node of a call in a profile of that call's range, where its callers are the first nodes. */
static inline guint32 rl_node_of_call(const RlCapture *capture, RlCallRecord call)
{
    return rl_track_depth(rl_capture_track(capture, call.track), call.enter) + 1;
}

/* Ranges that hold for their own track only: they have no Spread positions, which are costly. */
RlRange rl_track_range(guint32 track, RlRecords records, gint64 from_ns, gint64 to_ns);
RlRange rl_track_range_between(const RlCapture *capture, guint32 track, gint64 from_ns,
                               gint64 to_ns);
RlRange rl_track_range_of_call(const RlCapture *capture, RlCallRecord call);
