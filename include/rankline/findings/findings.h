/* What is wrong with a capture, in words: the one answer that the pane, the command line, pictures
 * and the report all give. docs/findings.md has the rules. */
#pragma once

#include <rankline/analysis/breakdown.h>
#include <rankline/analysis/counters.h>

/* How a view points out a finding's call. */
typedef enum {
    RL_SHOW_CALL,     /* it is selected */
    RL_SHOW_PATH,     /* all calls on its path are lit */
    RL_SHOW_FUNCTION, /* all calls of its function are lit */
} RlShow;

typedef struct RlFinding RlFinding;

/* One of the times that a finding happens: a late frame, a slow phase, a stall. */
typedef struct {
    gint64 from_ns, to_ns;
    gint64 ns;          /* how bad it is */
    RlFinding *example; /* owned: it has this time's text and evidence; NULL in a trend */
} RlOccurrence;

/* It never changes once found. Every member is owned. */
struct RlFinding {
    const char *kind; /* the word for machines; static */
    gboolean fault;   /* or else it only informs */
    char *title, *text;
    const char *advice; /* a sentence on a known mistake; static, or NULL */
    char *figure;       /* with its label: "284 ms lost" */
    gint64 cost_ns;     /* a leak takes no time, and is ranked as one frame's budget */
    GStrv path;         /* from rank 0 to the culprit; empty for time between calls */
    guint32 lead_in;    /* how many of those are only the thread's way in */
    GArray *frames;     /* guint32: indexes from 0, ascending */

    RlBreakdown *breakdown; /* of what the text tells; may be NULL */

    RlCallRecord call;    /* on that path, or RL_NO_CALL_RECORD */
    RlCallRecord waiter;  /* the wait on another thread that it held up, or RL_NO_CALL_RECORD */
    RlCallRecord gpu_job; /* the job that kept the GPU busiest meanwhile, or RL_NO_CALL_RECORD */
    RlShow show;
    guint32 frame; /* the one to show; if RL_NONE, these times are shown */
    gint64 from_ns, to_ns;
    char *counter; /* the name of the counter or series whose lane is its evidence, or NULL */

    GArray *occurrences; /* RlOccurrence, by time: the worst, up to a limit; may be empty */
    guint n_occurrences; /* with those past the limit */
    guint occurrence;    /* the one that the text and the view are of, or RL_NONE */
    GArray *trend;       /* RlOccurrence: only the times and figures of stretches that grow */
    gboolean
        of_all_frames; /* its chart shows every frame, as frames grow even before any is late */

    RlRange range; /* that was searched */
    guint number;  /* among that range's findings, from 1 */
};

RlFinding *rl_finding_ref(RlFinding *finding);
void rl_finding_unref(RlFinding *finding);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(RlFinding, rl_finding_unref)

/* The same finding, with the text and the evidence of another occurrence. The caller unrefs it. */
RlFinding *rl_finding_at(const RlFinding *finding, guint occurrence);

/* Whether a finding is of something that grows through the run, which only its chart can show. */
static inline gboolean rl_finding_is_trend(const RlFinding *finding)
{
    return finding->counter || finding->of_all_frames || finding->trend->len > 0;
}

typedef struct {
    GPtrArray *all; /* RlFinding: the faults, costliest first, and then the rest */
    char *verdict;  /* what was found, and what was checked */
    char *checks;   /* only the latter */
    guint n_faults;
    gboolean judged_times; /* or else most faults could not have been found */
    GArray *faulty_frames; /* guint32, ascending: those of all the faults */
} RlFindings;

/* The subject's frames and the `counters` may be NULL. The caller frees the result. */
RlFindings *rl_findings_new(const RlSubject *subject, const RlCounters *counters, gint64 budget_ns,
                            const RlProgress *progress, GError **error);
void rl_findings_free(RlFindings *findings);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(RlFindings, rl_findings_free)

/* Any one frame as a finding: "Frame 17 took 67 ms, against a typical 16.8 ms…" An ordinary frame
 * says so, and where its time goes. The subject's range plays no part. The caller unrefs it. */
RlFinding *rl_finding_of_frame(const RlSubject *subject, guint32 index, gint64 budget_ns,
                               const RlProgress *progress, GError **error);

/* A time, or a mean over `count` frames or calls, with the digits that a finding gives it. */
RlShortText rl_time_text(const RlProfiler *profiler, double ns, double count);

/* Each of these returns text that the caller frees. */

/* A function's name for a sentence: without templates and parameters, but with its class. */
char *rl_sentence_name(const char *name);

/* The search that lights a finding's calls; NULL if it has none, or is shown by selecting one. */
char *rl_finding_pattern(const RlFinding *finding);

/* The call path on one line, with C++ names shortened and no lead-in; NULL if it is empty. */
char *rl_finding_path_text(const RlFinding *finding);

/* The last few names of that path, as "a › b › c"; NULL unless it has two or more. */
char *rl_finding_short_path(const RlFinding *finding);

/* "3, 7–9, 15" for ascending indexes of frames, cut short if it is long. */
char *rl_frames_list_text(const GArray *indexes);

/* The call paths that took longer in a frame than in a typical one, largest first, under that
 * frame's finding. Rows link to calls. The caller unrefs it. */
RlTable *rl_frames_explain(const RlSubject *subject, guint32 index, gint64 budget_ns,
                           const RlProgress *progress, GError **error);

/* The names from rank 0 down to a call; none for RL_NO_CALL_RECORD. The caller frees them. */
GStrv rl_call_path(const RlCapture *capture, RlCallRecord call);
