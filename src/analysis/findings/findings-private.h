/* What the searches share. */
#pragma once

#include <rankline/analysis/diagnosis.h>
#include <rankline/capture/roles.h>
#include <rankline/capture/timestamp.h>

/* The least share of a frame, of its excess or of a wait that is worth naming. */
#define RL_NAMED_SHARE 0.2
/* A callee with this share of its caller's cost is named instead. */
#define RL_CALLEE_SHARE 0.75

/* Adds one to the inquiry and returns it (borrowed). It takes `text`. */
RlDiagnosis *rl_inquiry_add(const RlInquiry *inquiry, RlFindingKind kind, char *text,
                            gint64 cost_ns, RlCallRecord call);

/* A length is up to a tick out, so a difference of two that is no more than this means nothing. */
static inline gint64 rl_clock_noise(const RlCapture *capture)
{
    return rl_add_time(capture->facts->tick_ns, capture->facts->tick_ns);
}

/* The name of a call's nearest caller that is not plumbing, or NULL. The caller frees it. */
char *rl_caller_name(const RlCapture *capture, RlCallRecord call);

/* A subject with each function's RlRoles, the user's waits among them. */
typedef struct {
    RlCapture *capture;
    const RlProgress *progress;
    guint8 *roles;
} RlProfiler;

RlProfiler rl_profiler_for(const RlSubject *subject, const RlProgress *progress);
void rl_profiler_clear(RlProfiler *profiler);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(RlProfiler, rl_profiler_clear)

/* Ranges that hold for their own track only: they have no Spread positions, which are costly. */
RlRange rl_track_range(guint32 track, RlRecords records, gint64 from_ns, gint64 to_ns);
RlRange rl_track_range_between(const RlCapture *capture, guint32 track, gint64 from_ns,
                               gint64 to_ns);
RlRange rl_track_range_of_call(const RlCapture *capture, RlCallRecord call);
RlRange rl_track_range_of_frame(const RlFrames *frames, const RlCapture *shown, guint32 index);

typedef enum {
    RL_USE_WORK,
    RL_USE_WAIT, /* for the clock, the display or a processor */
    RL_USE_IDLE, /* until another thread or an event wakes it */
    RL_N_USES
} RlUse;

/* A call path, with all that it calls. The root holds only the time between calls. */
typedef struct {
    gint64 ns[RL_N_USES];
    RlUse use; /* of its own time: the outermost wait decides */
} RlPathTime;

typedef struct {
    const RlProfiler *profiler;
    RlStacks *stacks;
    RlPathTime *times; /* for each node */
} RlProfile;

/* Of one track, or (RL_NONE) of all. Each fills a zeroed `profile`, which the caller clears even
 * after a failure. The second takes `stacks`. */
gboolean rl_profile_range(RlProfile *profile, const RlProfiler *profiler, const RlRange *range,
                          guint32 track, GError **error);
void rl_profile_stacks(RlProfile *profile, const RlProfiler *profiler, RlStacks *stacks);
void rl_profile_clear(RlProfile *profile);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(RlProfile, rl_profile_clear)

static inline const RlStack *rl_profile_node(const RlProfile *profile, guint32 node)
{
    return rl_stacks_node(profile->stacks, node);
}

static inline guint32 rl_profile_count(const RlProfile *profile)
{
    return (guint32)profile->stacks->nodes.length;
}

static inline gint64 rl_profile_total(const RlProfile *profile, guint32 node)
{
    const gint64 *ns = profile->times[node].ns;
    return rl_add_time(rl_add_time(ns[RL_USE_WORK], ns[RL_USE_WAIT]), ns[RL_USE_IDLE]);
}

static inline guint8 rl_profile_roles(const RlProfile *profile, guint32 node)
{
    return node ? profile->profiler->roles[rl_profile_node(profile, node)->function] : 0;
}

/* For each node its costliest child, or 0. The caller frees it. */
guint32 *rl_profile_costliest(const RlProfile *profile,
                              double (*cost)(gconstpointer data, guint32 node), gconstpointer data);

/* The node or its nearest caller that is not plumbing; the node itself if that is above `top`. */
guint32 rl_profile_skip_plumbing(const RlProfile *profile, guint32 node, guint32 top);

/* For a sentence. The caller frees it. */
char *rl_profile_name(const RlProfile *profile, guint32 node);

/* An even sample of the middle half of some frames, by duration. Their mean is typical: on a coarse
 * clock any one frame is mostly chance. */
typedef struct {
    RlProfile profile; /* of them all */
    GArray *frames;    /* guint32, shortest first */
    gint64 total_ns;
} RlTypical;

/* Of frames `first` to `end`. Fills a zeroed `typical`, which the caller always clears. */
gboolean rl_typical_init(RlTypical *typical, const RlProfiler *profiler, const RlFrames *frames,
                         guint32 first, guint32 end, GError **error);
void rl_typical_clear(RlTypical *typical);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(RlTypical, rl_typical_clear)

/* The frames of such a sample but `except`: their number, and their mean length. */
guint rl_typical_others(const RlTypical *typical, const RlFrames *frames, guint32 except,
                        gint64 *mean_ns);

/* Why some time was spent. */
typedef struct {
    char *text;        /* one sentence */
    RlCallRecord call; /* the culprit's longest, or RL_NO_CALL_RECORD */
    gint64 ns;
    gboolean waited;
} RlCause;

static inline void rl_cause_clear(RlCause *cause)
{
    g_clear_pointer(&cause->text, g_free);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(RlCause, rl_cause_clear)

/* Whether a frame is slower than a typical one by more than chance. */
gboolean rl_frame_stands_out(const RlFrames *frames, guint32 index, gint64 typical_ns,
                             gint64 budget_ns);

/* Why it is. */
gboolean rl_frame_cause(const RlTypical *typical, const RlFrames *frames, guint32 index,
                        RlCause *cause, GError **error);

/* The largest cost in a track's range. It has no text if the clock measured none. */
gboolean rl_largest_cost(const RlProfiler *profiler, const RlRange *range, RlCause *cause,
                         GError **error);

/* What most likely held up a wait, among the calls of the other tracks. It has no text, and no call
 * if they were idle. */
gboolean rl_find_meanwhile(const RlProfiler *profiler, const RlRange *wait, RlCause *cause,
                           GError **error);

/* "decode, called by run_job," or "decode". The caller frees it. */
char *rl_name_with_caller(const RlCapture *capture, RlCallRecord call);

/* A track's name, or else its number. The caller frees it. */
char *rl_thread_name(const RlCapture *capture, guint32 track);
