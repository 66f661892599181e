/* All that decides what is shown of one capture: a dataset, and a view of it. The window, pictures
 * and commands share it. */
#pragma once

#include <rankline/analysis/search.h>
#include <rankline/capture/timestamp.h>
#include <rankline/findings/findings.h>
#include <rankline/view/axis.h>
#include <rankline/view/notes.h>

typedef struct {
    guint8 pinned, expanded, filtered_out;
} RlTrackView;

/* Where the user is looking. Places are in the source, so they outlive any hiding. */
typedef struct {
    RlAxisKind axis;
    RlRange visible;
    double scroll;     /* pixels */
    guint8 *collapsed; /* for each track */
    RlTrackView *tracks;
    guint32 *order; /* every track once */
    char *track_filter;
    gboolean idle_open; /* the idle tracks are shown; this is not stored */
    RlCallRecord call;  /* the selected one, though it may be hidden */
    gboolean has_range;
    RlRange range;
    char *pattern;
    gint64 at_least_ns, budget_ns;
    RlTimeStyle time;
} RlView;

/* The ranks of a track that have a row. */
typedef struct {
    guint32 first, count;
} RlRankSpan;

/* The tracks' heights in a window. They lag behind the view, so that nothing jumps in a gesture. */
typedef struct {
    RlRankSpan *rows;  /* for each track; NULL for all ranks, until a window settles them */
    double least;      /* the content is at least this tall */
    gboolean held;     /* some were left as they were, for the pointer's sake */
    gboolean stale;    /* by a change that is no gesture, and so need not be waited out */
    GHashTable *quiet; /* a set of RlCounter and RlSeries that are worth no lane; or NULL */
} RlHeights;

/* A wait, and the call on another thread that probably ended it. Both are RL_NO_CALL, or neither.
 */
typedef struct {
    RlCallRef waiter, waker;
} RlWakeUp;

#define RL_NO_WAKE_UP ((RlWakeUp){RL_NO_CALL, RL_NO_CALL})

typedef struct {
    RlDataset *data;
    RlView view;

    /* The view's places in the dataset's capture. Only the functions below set them. */
    RlAxis axis;
    double from, to; /* the visible positions */
    RlCallRef selected;
    RlRange range;
    RlWakeUp wake_up; /* of the selected wait, or of the finding */
    RlCallRef sought; /* the track and rank that a jump has yet to scroll to; or RL_NO_CALL */
    guint32 visited;  /* the track of the last jump, or RL_NONE */
    GArray *shown;    /* guint32: the timeline's tracks, from the top */
    guint n_idle;     /* how many tracks at the end of `shown` share the idle row */
    RlHeights heights;

    /* The finding whose tracks and counter are at the top, or NULL; and the track that ended its
     * wait, or RL_NONE. They outlast `finding`, so that a click moves nothing. */
    RlFinding *leading;
    guint32 leading_waker;

    RlRange asked;        /* what the options named, or the whole capture */
    RlSearch *search;     /* NULL with no search */
    RlCounters *counters; /* NULL unless asked for */
    RlFinding *finding;   /* the one that the view shows, or NULL */
    GArray *notes;        /* RlNote: those that are placed, from left to right */
} RlScene;

/* Does all the work that the options call for. The caller frees the result. */
RlScene *rl_scene_new(RlCapture *source, const char *title, const RlOptions *options,
                      RlSceneParts parts, const RlProgress *progress, GError **error);

/* The counters that a file defines; with a NULL `path`, the user's own. The caller unrefs them. */
RlCounters *rl_counters_load(RlCapture *capture, const char *path, const RlProgress *progress,
                             GError **error);

/* All of a dataset, with nothing selected. It holds a reference. The caller frees it. */
RlScene *rl_scene_new_whole(RlDataset *dataset);

/* A copy that another thread may use. The caller frees it. */
RlScene *rl_scene_copy(const RlScene *scene);
void rl_scene_free(RlScene *scene);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(RlScene, rl_scene_free)

/* Sets the view from the options, but for the notes. That is quick, as it does not search: it only
 * drops a search for something else. It applies all that fit, and reports the first that does not.
 * The axis, the budget, the style of times and the tracks' arrangement stay unless they are given.
 */
gboolean rl_scene_apply(RlScene *scene, const RlOptions *options, GError **error);

/* Fills empty `options` so that they give this scene again. With `by_record` the visible range is
 * named by records, which keeps the same calls in view when they are shown otherwise. */
void rl_scene_describe(const RlScene *scene, gboolean by_record, RlOptions *options);

/* The findings of a range or (NULL) of the whole capture. The view plays no part but for its
 * budget. The caller frees them. */
RlFindings *rl_scene_findings(const RlScene *scene, const RlRange *range,
                              const RlProgress *progress, GError **error);

/* Fills empty `options` so that they show a finding of this scene. */
void rl_scene_describe_finding(const RlScene *scene, const RlFinding *finding, RlOptions *options);

/* Says which finding the view shows, if any. It holds a reference. */
void rl_scene_set_finding(RlScene *scene, RlFinding *finding);

/* The view no longer shows the finding, but its lanes stay at the top until the next jump. */
void rl_scene_leave_finding(RlScene *scene);

/* Looks for what ended the selected call, if that is a wait. It is slow for a long one. */
gboolean rl_scene_find_wake_up(const RlScene *scene, RlWakeUp *wake_up, const RlProgress *progress,
                               GError **error);

/* Sets the pair of calls that the arrow joins. Selecting a call clears it. */
void rl_scene_set_wake_up(RlScene *scene, RlWakeUp wake_up);

/* The same view of another dataset of the same source, with no search yet. The caller frees it. */
RlScene *rl_scene_with_dataset(const RlScene *scene, RlDataset *dataset);

/* The selected range, or else `otherwise`; or else, if that is NULL, the whole capture. */
RlSubject rl_scene_subject(const RlScene *scene, const RlRange *otherwise);

/* These keep the view inside the capture and wide enough to draw. */
void rl_scene_set_view(RlScene *scene, double from, double to);
void rl_scene_zoom(RlScene *scene, double fraction, double factor);
void rl_scene_fit(RlScene *scene, const RlRange *range);

/* Pans, and zooms only if it must, until the call can be seen. */
void rl_scene_reveal(RlScene *scene, RlCallRef call);

/* The same for a step to a neighbour: it pans and zooms as little as it can. */
void rl_scene_approach(RlScene *scene, RlCallRef call);

/* Keeps the same calls in view. */
void rl_scene_set_axis(RlScene *scene, RlAxisKind kind);

void rl_scene_select(RlScene *scene, RlCallRef call);

/* NULL clears it. */
void rl_scene_select_range(RlScene *scene, const RlRange *range);

/* The index of the frame that the selected range is exactly, or RL_NONE. */
guint32 rl_scene_selected_frame(const RlScene *scene);

RlRange rl_scene_visible(const RlScene *scene);

static inline gboolean rl_scene_has_query(const RlScene *scene)
{
    return scene->view.pattern || scene->view.at_least_ns > 0;
}

/* The selected range, or else that of the selected call. FALSE if nothing is selected. */
gboolean rl_scene_selection(const RlScene *scene, RlRange *range);

/* Shows copies of the notes that can be placed. Returns the others; the caller unrefs them. */
GArray *rl_scene_set_notes(RlScene *scene, const GArray *notes);

/* The note (borrowed) on the selected range or, with none, on the selected call; or NULL. */
const RlNote *rl_scene_selected_note(const RlScene *scene);

/* Fills `note` with a copy of that one, or with a new one on the selection that has no text yet.
 * FALSE if nothing is selected. */
gboolean rl_scene_draft_note(const RlScene *scene, RlNote *note);

/* The call that a note is on, or RL_NO_CALL if it is on a range or its call is hidden. */
RlCallRef rl_scene_note_call(const RlScene *scene, const RlNote *note);
