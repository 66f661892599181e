/* Frames, each from the end of one marker call to the end of the next. They are found in the
 * unfiltered capture, so that hiding a function changes none of their figures. */
#pragma once

#include <rankline/analysis/profile.h>
#include <rankline/analysis/table.h>
#include <rankline/capture/range.h>

#define RL_MAX_FRAMES 2000000U
#define RL_DEFAULT_BUDGET_NS (RL_SECOND / 60)
/* As the marker, it asks for no frames. */
#define RL_NO_MARKER "none"
#define RL_PROFILER_STALL                                                                          \
    N_("The driver wrote out its profiling buffer in this frame, so the stall is probably the profiler’s.")
#define RL_FRAME_HAS_GAP                                                                           \
    N_("Calls are missing from the capture there, so it may really be several frames.")
#define RL_NO_FRAMES                                                                               \
    N_("No frames were found. They need a swap function such as eglSwapBuffers, a loop that waits in each turn, or a function chosen as the marker (--marker).")

typedef struct {
    RlRecords records;
    gint64 start_ns, duration_ns;
    gint64 busy_ns, waiting_ns; /* the rest is spent between calls */
    gint64 preempted_ns;        /* the part of `waiting_ns` in which the thread could have run */
    gboolean flushed;           /* the driver wrote out its own buffer in this frame */
    gboolean has_gap;           /* calls are missing from it, and so may markers be */
} RlFrame;

static inline gint64 rl_time_between_calls(const RlFrame *frame)
{
    return frame->duration_ns - frame->busy_ns - frame->waiting_ns;
}

typedef struct {
    RlCapture *capture;
    guint32 track;
    guint32 marker;    /* the function that ends the first frame */
    gboolean inferred; /* there is no swap call, and it is what a loop calls in each turn */
    RlRoles roles;     /* with the user's waits */
    RlArray frames;    /* RlFrame; people count them from 1 */
} RlFrames;

/* What an analysis looks at. It borrows both. */
typedef struct {
    RlCapture *capture;
    RlRange range;
    RlFrames *frames;
} RlSubject;

/* Frames `first` to `end`, half-open. */
typedef struct {
    guint32 first, end;
} RlFrameSpan;

/* Such frames, summed up. */
typedef struct {
    guint32 first, end, worst;
    gint64 median_ns, p99_ns;
} RlFrameSummary;

/* It borrows its pointers. Names are whole, or globs. */
typedef struct {
    const char *marker; /* NULL: the usual swap functions, or else an inferred one */
    GStrv wait;         /* besides the usual ones; may be NULL */
    guint32 track;      /* RL_NONE: the one with most markers */
} RlFrameRules;

/* NULL `rules` are the usual ones. The caller unrefs the result, which may be empty. */
RlFrames *rl_frames_new(RlCapture *capture, const RlFrameRules *rules, const RlProgress *progress,
                        GError **error);
RlFrames *rl_frames_ref(RlFrames *frames);
void rl_frames_unref(RlFrames *frames);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(RlFrames, rl_frames_unref)

static inline guint32 rl_frames_count(const RlFrames *frames)
{
    return (guint32)frames->frames.length;
}

static inline const RlFrame *rl_frames_get(const RlFrames *frames, guint32 index)
{
    return &RL_ITEMS(&frames->frames, const RlFrame)[index];
}

/* The number of frames that begin before a record of the unfiltered capture. */
guint32 rl_frames_before(const RlFrames *frames, guint32 record);

/* Frames `first` to `last` as a range of `shown`: the frames' capture, or one filtered from it. */
RlRange rl_frames_range(const RlFrames *frames, const RlCapture *shown, guint32 first,
                        guint32 last);

/* One frame in the same way, but quickly and for its own track only. */
RlRange rl_track_range_of_frame(const RlFrames *frames, const RlCapture *shown, guint32 index);

/* "59.9 frames a second", over some frames. */
RlShortText rl_frame_rate_text(const RlFrames *frames, RlFrameSpan span);

/* The longest that a frame can seem and still be on time. */
gint64 rl_frames_allowance(const RlFrames *frames, gint64 budget_ns);

/* The frames that the subject's range touches, and their summary. */
RlFrameSpan rl_frames_touched(const RlSubject *subject);
RlFrameSummary rl_frames_summarise(const RlSubject *subject);

/* Reads a frame's number, or "worst", as an index. */
gboolean rl_frames_parse(const RlSubject *subject, const char *text, guint32 *index,
                         GError **error);

/* Rows link to frames. The caller unrefs it. */
RlTable *rl_frames_table(const RlSubject *subject, gint64 budget_ns);
