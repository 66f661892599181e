/* Finds what is wrong with a capture, and says it. Each sentence is translated whole. */
#pragma once

#include <rankline/analysis/counters.h>

/* A call with this share of its track's time, spent mostly in callees, only wraps them. */
#define RL_WRAPPER_SHARE 0.8

typedef enum {
    RL_FINDING_SLOW_FRAMES,
    RL_FINDING_START_UP,
    RL_FINDING_STEADY,
    RL_FINDING_LONG_CALL,
    RL_FINDING_LEAK,
    RL_FINDING_HOT, /* in a sampled profile; machines are told that it is a steady cost */
} RlFindingKind;

/* The words for the above. NULL-terminated. */
extern const char *const rl_finding_words[];

/* A finding without the options that show it. Its pointers are owned. */
typedef struct {
    RlFindingKind kind;
    gboolean fault;
    char *text, *cost_text;
    gint64 cost_ns;
    GStrv path;
    RlCallRecord call; /* a call on that path in the subject's capture, or RL_NO_CALL_RECORD */
    GArray *frames;    /* guint32: the slow ones, worst first */
    guint32 frame;     /* the one to show, or RL_NONE */
} RlDiagnosis;

/* What each search is given. It borrows its pointers, and adds RlDiagnosis to `found`. */
typedef struct {
    RlSubject subject;          /* its frames may be NULL */
    const RlCounters *counters; /* may be NULL */
    gint64 budget_ns;
    const RlProgress *progress;
    GPtrArray *found;
} RlInquiry;

/* An empty array that frees its RlDiagnosis. */
GPtrArray *rl_diagnoses_new(void);

/* Each adds up to `most`, or else one or none. */
gboolean rl_find_slow_frames(const RlInquiry *inquiry, guint most, GError **error);
gboolean rl_find_long_calls(const RlInquiry *inquiry, guint most, GError **error);
gboolean rl_find_leaks(const RlInquiry *inquiry, guint most, GError **error);
gboolean rl_find_hot_spots(const RlInquiry *inquiry, guint most, GError **error);
gboolean rl_find_start_up(const RlInquiry *inquiry, GError **error);
gboolean rl_find_steady_cost(const RlInquiry *inquiry, GError **error);

/* The indexes of typical frames among `first` to `end`, shortest first. The caller unrefs them. */
GArray *rl_frames_typical(const RlFrames *frames, guint32 first, guint32 end);

/* Slow frames that have one cause. */
typedef struct {
    char *title;    /* "Longer in glLinkProgram" */
    GArray *frames; /* guint32, worst first */
    gint64 lost_ns; /* beyond typical frames */
    guint64 key;
    char *reason; /* these two are of the worst */
    RlCallRecord call;
} RlFrameGroup;

/* The subject's frames that are over the budget. */
typedef struct {
    GPtrArray *groups; /* RlFrameGroup, costliest first */
    GArray *rest;      /* guint32, worst first: past the bounds of the search */
    GArray *ordinary;  /* the same: no slower than a typical frame */
    gint64 rest_lost_ns;
} RlSlowFrames;

/* Fills a zeroed `slow`, which the caller clears even after a failure. */
gboolean rl_group_slow_frames(const RlInquiry *inquiry, guint max_groups, RlSlowFrames *slow,
                              GError **error);
void rl_slow_frames_clear(RlSlowFrames *slow);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(RlSlowFrames, rl_slow_frames_clear)

/* "67 ms, four times a typical frame. glLinkProgram took 51 ms, and typical frames do not call it."
 * An ordinary frame says so, and where its time goes. The subject's range plays no part. The caller
 * frees it. */
char *rl_frame_finding(const RlSubject *subject, guint32 index, gint64 budget_ns,
                       const RlProgress *progress, GError **error);

/* "The second gcoOS_LoadLibrary took 505 ms. It was called by main.", counting the calls in the
 * subject's range. The caller frees it. */
char *rl_describe_long_call(const RlSubject *subject, RlCallRecord longest);

/* A function's name for a sentence: without templates and parameters. The caller frees it. */
char *rl_sentence_name(const char *name);

/* The names from rank 0 down to a call; none for RL_NO_CALL_RECORD. The caller frees them. */
GStrv rl_call_path(const RlCapture *capture, RlCallRecord call);

#define RL_NO_UNIT N_("The clock counts in an unknown unit, so no time can be judged.")

static inline gboolean rl_clock_has_unit(const RlFacts *facts)
{
    return facts->notices[RL_NOTICE_UNKNOWN_CLOCK].count == 0;
}
