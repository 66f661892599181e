/* The kinds of finding, and what their searches share. */
#pragma once

#include <math.h>
#include <rankline/analysis/late-frames.h>
#include <rankline/capture/measure.h>
#include <rankline/capture/separate.h>
#include <rankline/capture/timestamp.h>
#include <rankline/findings/findings.h>

/* A row for each kind: its search, which is a file; its word for machines; and what it needs. They
 * run in this order, which is also that of the findings that are no faults. */
#define RL_FINDING_KINDS(ROW)                                                                      \
    ROW(rl_find_hot_spots, "steady", RL_NEEDS_SHARES)                                              \
    ROW(rl_find_swap_rate, "steady", RL_NEEDS_NO_NESTING)                                          \
    ROW(rl_find_creep, "slow-frames", RL_NEEDS_FRAMES)                                             \
    ROW(rl_find_steady_cost, "steady", RL_NEEDS_FRAMES)                                            \
    ROW(rl_find_late_frames, "slow-frames", RL_NEEDS_FRAMES)                                       \
    ROW(rl_find_gaps, "long-call", RL_NEEDS_NO_FRAMES)                                             \
    ROW(rl_find_stalls, "long-call", RL_NEEDS_NO_FRAMES)                                           \
    ROW(rl_find_dominant_path, "long-call", RL_NEEDS_NO_FRAMES)                                    \
    ROW(rl_find_gpu_load, "steady", RL_NEEDS_TIMES)                                                \
    ROW(rl_find_start_up, "start-up", RL_NEEDS_FIRST_FRAME)                                        \
    ROW(rl_find_leaks, "leak", RL_NEEDS_CALLS)                                                     \
    ROW(rl_find_growing_series, "leak", RL_NEEDS_CALLS)

#define RL_MUCH_IS_UNSEEN N_("%s of the time is between calls, where the capture shows nothing.")

/* More findings of one kind would crowd the others out. */
#define RL_MOST_OF_A_KIND 3U
/* Each occurrence costs a pass over its calls, and nobody steps through more. */
#define RL_MOST_OCCURRENCES 60U

typedef enum {
    RL_NEEDS_SHARES,
    RL_NEEDS_CALLS,
    RL_NEEDS_TIMES,
    RL_NEEDS_NO_NESTING,  /* calls whose starts alone can be trusted */
    RL_NEEDS_FRAMES,      /* whole ones in the range, and others to judge them by */
    RL_NEEDS_NO_FRAMES,   /* times, in a stretch that has no such frames */
    RL_NEEDS_FIRST_FRAME, /* though it may lie outside the range */
    RL_N_NEEDS
} RlNeed;

/* What each search is given. */
typedef struct {
    RlSubject subject;
    const RlCounters *counters; /* may be NULL */
    gint64 budget_ns;
    RlProfiler profiler;
    RlFrameSpan span;  /* the whole frames in the range */
    RlTypical typical; /* if the capture has two frames or more */
    RlRange unframed;  /* the range if it has no frames, or a long stretch after the last */
    RlProfile whole;   /* of that stretch; all zeros if there is none */

    const char *kind;          /* of the search that is running */
    GPtrArray *found;          /* RlFinding */
    GString *faults;           /* for the verdict: "2 slow frames, 1 leak" */
    GString *checks;           /* for the verdict: sentences on what was checked */
    const RlFinding *slow_run; /* that of frames that are all slow or that grow; or NULL */
    gboolean creeps;           /* it is the latter */
} RlInquiry;

#define RL_DECLARE_SEARCH(search, word, need) gboolean search(RlInquiry *inquiry, GError **error);
RL_FINDING_KINDS(RL_DECLARE_SEARCH)

/* Adds a finding, and returns it (borrowed) for the search to complete. It takes the three texts.
 * The view is at first the whole range, with the call selected. */
RlFinding *rl_inquiry_add(RlInquiry *inquiry, char *title, char *text, char *figure, double cost_ns,
                          RlCallRecord call);

/* Makes a finding that has no title and is not listed, to hold the text and the evidence of one
 * occurrence. It takes `text`. The caller unrefs it. */
RlFinding *rl_finding_new(const RlInquiry *inquiry, char *text, RlCallRecord call);

/* Gives a finding the wait that its cause held up, if any. Its frame becomes that of the wait. */
void rl_finding_add_waiter(RlFinding *finding, const RlInquiry *inquiry, const RlContrast *contrast,
                           const RlCause *cause);

/* Appends an occurrence with the text and the evidence of `example`, which is the finding itself
 * for the one that it tells of. */
void rl_finding_add_occurrence(RlFinding *finding, const RlFinding *example, gint64 from_ns,
                               gint64 to_ns, gint64 ns);

/* Gives a finding about frames its advice, if its cause is a known mistake. Set its frame first. */
gboolean rl_finding_advise(RlFinding *finding, const RlTypical *typical, const RlContrast *contrast,
                           const RlCause *cause, GError **error);

/* Adds to `*sentences` how busy the GPU was during some frames, if the capture shows that, and if
 * it was mostly busy sets `job` to the chief one. */
gboolean rl_append_gpu_load(char **sentences, RlCallRecord *job, const RlTypical *typical,
                            RlFrameSpan span, GError **error);

static inline gboolean rl_finding_add_gpu(RlFinding *finding, const RlTypical *typical,
                                          RlFrameSpan span, GError **error)
{
    return rl_append_gpu_load(&finding->text, &finding->gpu_job, typical, span, error);
}

/* Adds a remark for each known mistake in typical frames, of which `frame` is one. */
gboolean rl_inquiry_add_mistakes(RlInquiry *inquiry, const RlContrast *contrast, guint32 frame,
                                 GError **error);

/* Adds `count` faults to the verdict, in the words of `format`. */
void rl_inquiry_tally(RlInquiry *inquiry, const char *format, guint count);

/* Has the view be a stretch of time, with some of what surrounds it. */
void rl_finding_show_around(RlFinding *finding, gint64 from_ns, gint64 to_ns);

/* Lists the range's frames that are over the budget. */
void rl_finding_list_frames(RlFinding *finding, const RlInquiry *inquiry);

/* Whether the program mostly waits in the stretch with no frames, as a service or an editor does,
 * but for `stalled_ns` of its work. */
gboolean rl_inquiry_mostly_rests(const RlInquiry *inquiry, double stalled_ns);

/* The ordinal of the first call of a function from ordinal `first` on, or RL_NONE. */
guint32 rl_next_call_of(const RlTrack *track, guint32 function, guint32 first);

/* Wording. The caller frees each text that is not an RlShortText. */

/* The name of a path's function, or "between calls" for node 0. */
char *rl_path_name(const RlProfile *profile, guint32 node);

/* The same, with a caller where the name alone does not say which code of the program is meant:
 * "glTexImage2D (from upload_texture)". */
char *rl_path_label(const RlProfile *profile, guint32 node);

/* The name of what is to blame, in `format`; but where that is another thread, the kind of wait, as
 * the name of what that thread ran would mislead. */
char *rl_cause_title(const char *format, const RlContrast *contrast, const RlCause *cause);

/* A sentence or two, with figures for one unit of the contrast. */
char *rl_cause_text(const RlContrast *contrast, const RlCause *cause);

/* Such as "94%". */
RlShortText rl_fraction_text(double fraction);

/* Appends a sentence if a path was blocked for longer than it ran. */
void rl_append_blocking(GString *text, const RlProfile *profile, guint32 node);

/* Appends a space, unless `text` is empty, and the sentence. */
G_GNUC_PRINTF(2, 3) void rl_append_sentence(GString *text, const char *format, ...);
