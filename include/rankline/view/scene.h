/* All that decides what is shown of one capture. The window, pictures and commands share it. */
#pragma once

#include <rankline/analysis/counters.h>
#include <rankline/analysis/search.h>
#include <rankline/capture/filter.h>
#include <rankline/capture/separate.h>
#include <rankline/capture/timestamp.h>
#include <rankline/view/axis.h>
#include <rankline/view/options.h>

#define RL_MAX_NOTE_CHARACTERS 200

/* Anchored in the unfiltered capture, so that it outlives any hiding. */
typedef struct {
    RlRange range;
    gboolean on_call; /* the range is that of the call entered at its first record */
    char *text;
    char *anchor; /* as it was read, so that it is written back the same; or NULL */
} RlNote;

typedef struct {
    char *title; /* the file's base name */
    RlCapture *source;
    RlCapture *capture; /* the source, filtered */
    RlFilter filter;
    RlListingMode listing;
    RlThreadsMode threads;
    char *marker;
    GStrv wait;
    gint64 budget_ns;
    RlFrames *frames;     /* NULL unless asked for */
    RlCounters *counters; /* likewise */

    RlAxis axis;
    double from, to;   /* the visible positions */
    RlRange asked;     /* what the options named, or the whole capture */
    double scroll;     /* pixels */
    guint8 *collapsed; /* for each track */
    RlTimeStyle time;

    char *pattern;
    gint64 at_least_ns;
    RlSearch *search; /* NULL with no search */
    RlCallRef selected;
    gboolean has_range;
    RlRange range;
    GArray *notes; /* RlNote */

    /* What was in view before the axis was switched, so that switching back loses nothing. */
    struct {
        RlRange range;
        double from, to;
    } before_switch;
} RlScene;

typedef enum {
    RL_WITH_FRAMES = 1,
    RL_WITH_COUNTERS = 2,
    RL_WITH_ROWS = 4, /* filled in now, for a thread that must not wait for them */
} RlSceneParts;

/* Does all the work that the options call for. The caller frees the result, which holds references
 * to `source` and copies of the rest. */
RlScene *rl_scene_new(RlCapture *source, const char *title, const RlOptions *options,
                      RlSceneParts parts, const RlProgress *progress, GError **error);

/* A copy that another thread may use. The caller frees it. */
RlScene *rl_scene_copy(const RlScene *scene);
void rl_scene_free(RlScene *scene);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(RlScene, rl_scene_free)

/* Fills empty `options` so that they give this scene again. With `by_record` the visible range is
 * named by records, which keeps the same calls in view when other ones are hidden. */
void rl_scene_describe(const RlScene *scene, gboolean by_record, RlOptions *options);

/* The selected range, or else `otherwise`; or else, if that is NULL, the whole capture. */
RlSubject rl_scene_subject(const RlScene *scene, const RlRange *otherwise);

/* These keep the view inside the capture and wide enough to draw. */
void rl_scene_set_view(RlScene *scene, double from, double to);
void rl_scene_zoom(RlScene *scene, double fraction, double factor);
void rl_scene_fit(RlScene *scene, const RlRange *range);

/* Pans, and zooms only if it must, until the call can be seen. */
void rl_scene_reveal(RlScene *scene, RlCallRef call);

/* Keeps the same calls in view. */
void rl_scene_set_axis(RlScene *scene, RlAxisKind kind);

RlRange rl_scene_visible(const RlScene *scene);

/* The selected range, or else that of the selected call. FALSE if nothing is selected. */
gboolean rl_scene_selection(const RlScene *scene, RlRange *range);

/* The note (borrowed) on the selected range or, with none, on the selected call; or NULL. */
const RlNote *rl_scene_selected_note(const RlScene *scene);

/* Sets that note to a copy of `text`, or removes it if `text` is blank. */
void rl_scene_annotate(RlScene *scene, const char *text);

/* The call that a note is on, or RL_NO_CALL if it is on a range or its call is hidden. */
RlCallRef rl_scene_note_call(const RlScene *scene, const RlNote *note);
