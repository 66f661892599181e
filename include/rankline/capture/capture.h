/* A capture: tracks of calls, their names and their clock. It never changes once built, so any
 * thread may read it. Pointers returned here are borrowed from the capture unless stated. */
#pragma once

#include <rankline/base/text.h>
#include <rankline/capture/names.h>
#include <rankline/capture/notice.h>
#include <rankline/capture/rows.h>

typedef struct {
    gint64 ns;
    double value;
} RlSample;

/* A counter that the trace itself recorded. */
typedef struct {
    char *name;
    RlArray samples; /* RlSample, by time */
    double lowest, highest;
} RlSeries;

/* The end of a wait, in a trace that says who ended it. It goes by times and tracks, which hiding
 * leaves as they are. */
typedef struct {
    gint64 ns, since_ns;
    guint32 waiter, waker; /* tracks; the waker is RL_NONE for a timer or a device */
} RlWake;

typedef struct RlCapture RlCapture;
typedef struct RlCosts RlCosts;
typedef struct RlSampleSet RlSampleSet;

/* How far it is true where calls lie on the timeline. */
typedef enum {
    RL_POSITIONS_MEASURED,
    RL_POSITIONS_ESTIMATED, /* order and lengths are true, but not starts or gaps */
    RL_POSITIONS_UNORDERED, /* there is no time order at all */
} RlPositions;

/* In a sampled profile, a "call" is a run of samples that share a stack down to it, and a length is
 * a sum of their widths. It means something only as a share: see sampling.h. */
typedef struct {
    guint64 samples;     /* 0 in a trace */
    char *event;         /* NULL if the file names none */
    gboolean clock;      /* a width is nanoseconds on the processor */
    gboolean counted;    /* the file has only counts, and each is taken as a sample */
    gboolean even;       /* all samples are equally wide */
    gint64 total;        /* the sum of all widths */
    double scale;        /* the width of one unit of a period */
    double sample_width; /* the mean, weighted by width: what decides the sampling error */
    RlMap inlined;       /* its keys are caller << 32 | callee */
    RlSampleSet *set;    /* the file's samples, if it has other events too */
    RlCapture *first;    /* the capture of the default event, which owns `set`; NULL in that one */
} RlSampling;

/* The arguments of all calls, as the file gave them: not safe to show. Few are ever looked at. */
typedef struct RlRawArgs {
    RlArray text;   /* each ends in NUL */
    RlArray starts; /* gsize */
    /* Appends one as people read it. NULL if they need no laying out. */
    void (*lay_out)(GString *out, const struct RlRawArgs *args, guint32 number);
} RlRawArgs;

static inline const char *rl_raw_args_get(const RlRawArgs *args, guint32 number)
{
    return RL_ITEMS(&args->text, const char) + RL_ITEMS(&args->starts, gsize)[number];
}

/* What a capture shares with the filtered captures derived from it. */
typedef struct {
    const char *format;
    char *fingerprint; /* of the content, whatever the file's name or container */
    GBytes *head;      /* the first bytes of that, whose hash is in the fingerprint */
    RlNames functions;
    RlNames labels; /* names of instants */
    RlRawArgs args;
    GPtrArray *series; /* RlSeries */
    RlArray wakes;     /* RlWake, by time */
    RlNotice notices[RL_N_NOTICES];
    gint64 start_ns, end_ns;
    gint64 tick_ns;     /* 0 if time never advances */
    gboolean coarse;    /* the clock is too slow to measure a typical call */
    gboolean estimated; /* the file had no exits: every length is an estimate */
    RlPositions positions;
    RlSampling sampling;

    /* Where threads or lost exits are inferred: the file as written, which owns the names. */
    RlCapture *recorded;
    RlArray runs; /* RlRun */
} RlFacts;

struct RlCapture {
    RlFacts *facts;
    GPtrArray *tracks; /* RlTrack; at least one, though it may be empty */
    RlCapture *source; /* what this was filtered from, or NULL. Track numbers are the same. */
    guint64 n_calls, n_unfinished;
    guint32 n_ranks;
    RlCosts **costs; /* where Spread keeps its estimates, from when it first needs them */
};

/* Names one call. `track` is RL_NONE for no call. */
typedef struct {
    guint32 track, rank, index;
} RlCallRef;

#define RL_NO_CALL ((RlCallRef){RL_NONE, 0, 0})

/* Names a call without the rows. `track` is RL_NONE for no call. */
typedef struct {
    guint32 track, enter;
} RlCallRecord;

#define RL_NO_CALL_RECORD ((RlCallRecord){RL_NONE, 0})

/* Consecutive calls of one rank. */
typedef struct {
    RlCallRef first;
    guint32 count;
} RlSiblings;

RlCapture *rl_capture_ref(RlCapture *capture);
void rl_capture_unref(RlCapture *capture);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(RlCapture, rl_capture_unref)

static inline const RlTrack *rl_capture_track(const RlCapture *capture, guint32 track)
{
    return g_ptr_array_index(capture->tracks, track);
}

static inline const RlCall *rl_capture_call(const RlCapture *capture, RlCallRef call)
{
    return rl_track_call(rl_capture_track(capture, call.track), call.rank, call.index);
}

static inline RlCallRecord rl_call_record(const RlCapture *capture, RlCallRef call)
{
    return (RlCallRecord){call.track, rl_capture_call(capture, call)->enter};
}

static inline guint32 rl_call_function(const RlCapture *capture, RlCallRef call)
{
    return rl_row_function(rl_capture_track(capture, call.track), call.rank,
                           rl_capture_call(capture, call));
}

static inline const char *rl_capture_function(const RlCapture *capture, guint32 function)
{
    return rl_names_get(&capture->facts->functions, function);
}

static inline gboolean rl_call_exists(RlCallRef call)
{
    return call.track != RL_NONE;
}

static inline gboolean rl_call_equal(RlCallRef a, RlCallRef b)
{
    return a.track == b.track && a.rank == b.rank && a.index == b.index;
}

/* Whether the trace says who ended its waits, so that nothing need be guessed. */
static inline gboolean rl_knows_wakers(const RlCapture *capture)
{
    return capture->facts->wakes.length > 0;
}

/* The number of kinds of notice that the reader gave. */
guint rl_facts_count_notices(const RlFacts *facts);

/* Each notice's message, in the order of their kinds. The caller frees them. */
GStrv rl_facts_notice_messages(const RlFacts *facts);

/* The first kind from `kind` on of which there is a notice, or RL_N_NOTICES. */
RlNoticeKind rl_facts_next_notice(const RlFacts *facts, RlNoticeKind kind);

#define RL_FOR_EACH_NOTICE(kind, facts)                                                            \
    for (RlNoticeKind kind = rl_facts_next_notice(facts, 0); (kind) < RL_N_NOTICES;                \
         (kind) = rl_facts_next_notice(facts, (kind) + 1))

/* The first track that has calls, or 0. */
guint32 rl_capture_first_track(const RlCapture *capture);

/* The number of tracks that have calls. */
guint32 rl_capture_count_tracks(const RlCapture *capture);

/* A record's number in the source, and the number here of the first kept one at or after it. */
guint32 rl_record_to_source(const RlCapture *capture, guint32 track, guint32 record);
guint32 rl_record_from_source(const RlCapture *capture, guint32 track, guint32 record);

/* "60,288 calls · 6 ranks · 1.52 s · clock 1 ms". The caller frees it. */
char *rl_capture_summary(const RlCapture *capture);

/* Fills in the rows now, so that no later reader has to wait for them. */
void rl_capture_fill_rows(const RlCapture *capture);

/* RL_NO_CALL for RL_NO_CALL_RECORD. */
RlCallRef rl_call_from_record(const RlCapture *capture, RlCallRecord record);

/* The call that `record` enters or leaves. */
RlCallRef rl_call_at_record(const RlCapture *capture, guint32 track, guint32 record);

/* The call of a lower `rank` that encloses `call`, or the call itself at its own rank. */
RlCallRef rl_call_ancestor(const RlCapture *capture, RlCallRef call, guint32 rank);

/* RL_NO_CALL at rank 0. */
RlCallRef rl_call_parent(const RlCapture *capture, RlCallRef call);

RlSiblings rl_call_children(const RlCapture *capture, RlCallRef call);
RlSiblings rl_track_roots(const RlCapture *capture, guint32 track);

/* The children of the call's parent, or the track's roots. */
RlSiblings rl_call_siblings(const RlCapture *capture, RlCallRef call);

const char *rl_call_name(const RlCapture *capture, RlCallRef call);

/* From the start of the first to the end of the last. */
gint64 rl_siblings_span(const RlCapture *capture, RlSiblings calls);

/* The duration less the children's. Its cost follows the number of children. A cancelled `progress`
 * ends it early; that may be NULL. */
gint64 rl_call_self_time(const RlCapture *capture, RlCallRef call, const RlProgress *progress);

/* The arguments as JSON that is safe to show, or NULL. The caller frees them. */
char *rl_call_args(const RlCapture *capture, RlCallRecord call);

/* A measured length: "< 1 ms" for none on a 1 ms clock, "≈ 2 ms" if estimated. */
RlShortText rl_measured_text(const RlFacts *facts, gint64 ns);

/* Goes before two ticks, for a length that caught one. */
#define RL_ONE_TICK_SIGN "0–"

/* One call's amount, as rl_amount_text() has it. On a coarse clock the briefest call may catch a
 * tick, so one tick of 1 ms reads "0–2 ms". */
RlShortText rl_call_time_text(const RlFacts *facts, gint64 ns);

/* The same for a call's duration, with "≥" if it is unfinished. */
RlShortText rl_call_duration_text(const RlCapture *capture, RlCallRef call);

/* The same for a call that is known by its length alone. */
RlShortText rl_call_length_text(const RlFacts *facts, gint64 ns, gboolean unfinished);

/* The long form, which says more of a call too short for the clock: "under 2 ms (one tick); mean
 * 3 µs over 9,000 calls". The mean is of the whole capture, with nothing hidden. The caller frees
 * it. */
char *rl_call_describe_duration(const RlCapture *capture, RlCallRef call);
