/* What a run's frames are usually like, which of them are late, and why. */
#pragma once

#include <rankline/analysis/contrast.h>
#include <rankline/analysis/frames.h>

/* What takes less than this share of a frame's time does not make it late. */
#define RL_LEAST_HITCH_SHARE 0.25

/* Two lengths that are each up to a tick out seldom differ by more than this. */
static inline double rl_clock_margin(const RlFacts *facts)
{
    return 1.5 * (double)facts->tick_ns;
}

/* The frames that others are judged against: an even sample of the middle half, by duration, of
 * those in no slow phase. Their mean is typical, as on a coarse clock any one is mostly chance. */
typedef struct {
    RlFrames *frames; /* borrowed */
    RlProfile profile;
    GArray *sample; /* guint32, shortest first */
    double ns;
    gint64 budget_ns;
    gint64 limit_ns;  /* a longer frame is late: over the budget, and slower than typical ones */
    double jitter_ns; /* by how much frames often exceed a typical one */
    guint32 warm_up;  /* so many of the first frames belong to start-up */
    GArray *phases;   /* RlFrameSpan: stretches in which most frames are late */
} RlTypical;

/* Of the whole capture, which must have frames. Fills a zeroed `typical`, which the caller clears
 * even after a failure. */
gboolean rl_typical_init(RlTypical *typical, const RlSubject *subject, gint64 budget_ns,
                         const RlProgress *progress, GError **error);
void rl_typical_clear(RlTypical *typical);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(RlTypical, rl_typical_clear)

/* Some frames against others, and the cause of the difference. */
typedef struct {
    RlProfile profile;
    RlContrast contrast;
    RlCause cause;
    guint32 frame; /* one that shows it: the middle one by duration */
} RlFrameContrast;

/* The profile of the middle half of some frames, and the middle one. It is cleared as any profile.
 */
gboolean rl_profile_frames(RlProfile *profile, const RlTypical *typical, RlFrameSpan span,
                           guint32 *middle, GError **error);

/* Sets `span` against `before`, which is the typical frames' profile or another, or NULL. Fills a
 * zeroed `contrast`, which the caller clears even after a failure. */
gboolean rl_frame_contrast_init(RlFrameContrast *contrast, const RlTypical *typical,
                                RlFrameSpan span, const RlProfile *before, GError **error);
void rl_frame_contrast_clear(RlFrameContrast *contrast);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(RlFrameContrast, rl_frame_contrast_clear)

typedef enum {
    RL_LATE_CAUSED,      /* by one path, and by more than the machine would explain */
    RL_LATE_SCATTERED,   /* repaid by the next frame, or only waiting, pre-emption or jitter */
    RL_LATE_RESTED,      /* it slept, or waited for something that the capture does not show */
    RL_LATE_PROFILER,    /* the driver wrote out its own buffer */
    RL_LATE_GAP,         /* calls are missing from the capture */
    RL_LATE_UNEXPLAINED, /* there were too many to look into */
} RlLateness;

/* Late frames that have one cause. */
typedef struct {
    RlLateness lateness;
    guint64 key;       /* of a cause: the same for the same path in any capture */
    GArray *frames;    /* guint32, ascending */
    RlFrameSpan worst; /* the frame or the phase that lost most */
    double worst_ns;
    double lost_ns;  /* beyond typical frames, in all */
    double cause_ns; /* the part of that which is the cause's own, and not pre-emption or a wait
                        after it */
} RlLateGroup;

/* The RlLateGroup of some frames, costliest first. An event loop's wait for its next event is in
 * none. The caller unrefs the array. */
GPtrArray *rl_late_frames_find(const RlTypical *typical, RlFrameSpan span, GError **error);

/* The number of frames from each to the next, if they come at a fixed period; otherwise 0. */
guint32 rl_frames_period(const GArray *frames);
