/* The one owner of what a window shows. Widgets read it, bind to its properties and change it
 * through its setters; they never follow one another. It needs no GTK, so a capture can load while
 * GTK starts.
 *
 * The table in state.c gives its properties and their types. When "dataset" is notified, all the
 * others follow. Setting "marker", "waits", "max-rank", "event" or "as-recorded" makes another
 * dataset. */
#pragma once

#include "carry.h"
#include "notebook.h"
#include "task-group.h"

#define RL_TYPE_STATE (rl_state_get_type())
G_DECLARE_FINAL_TYPE(RlState, rl_state, RL, STATE, GObject)

/* `options` may be NULL. It takes the timestamps, the units and the counters' file from them. */
RlState *rl_state_new(GSettings *settings, const RlOptions *options);

/* All are borrowed. The scene is NULL until a capture is open, and holds until the next change. */
const RlScene *rl_state_get_scene(RlState *self);
GSettings *rl_state_get_settings(RlState *self);
RlNotebook *rl_state_get_notebook(RlState *self);
GFile *rl_state_get_file(RlState *self);               /* NULL for standard input and pasted text */
const char *rl_state_get_counters_path(RlState *self); /* NULL for the user's own */

/* Whether the scene is of only the file's beginning. That changes only with the dataset. */
gboolean rl_state_is_partial(RlState *self);

/* The root of the window's task groups, and the group for files that are being written. */
RlTaskGroup *rl_state_get_tasks(RlState *self);
RlTaskGroup *rl_state_get_exports(RlState *self);

/* A passing word at the foot of the window. */
void rl_state_say(RlState *self, const char *message);

/* A banner that stays until it is dismissed. A cancellation is only said. */
void rl_state_complain(RlState *self, const GError *error);

/* The dataset */

typedef struct {
    RlDataset *dataset;
    RlCounters *counters; /* may be NULL */
    RlNotebook *notebook;
    GFile *file;       /* may be NULL */
    gboolean partial;  /* it is only the file's beginning */
    RlCarried carried; /* what it keeps of the view of its beginning, if that is shown */
} RlContent;

/* Shows a newly read capture, and holds references to its parts. The `view` is that of the options,
 * and the error tells of any that does not fit. */
gboolean rl_state_show(RlState *self, const RlContent *content, const RlOptions *view,
                       GError **error);

/* The RL_OPTIONS_DATASET with all edits so far, whether or not they are shown yet. Borrowed. */
const RlOptions *rl_state_get_wanted(RlState *self);

/* The scene as rl_scene_describe() gives it, but with the wanted dataset. The caller clears it. */
RlOptions rl_state_describe(RlState *self, gboolean by_record);

/* Edits. Each adds to those before it, and the view is kept when the dataset arrives. */
void rl_state_hide(RlState *self, const char *pattern);
void rl_state_add_wait(RlState *self, const char *pattern);
void rl_state_show_only_track(RlState *self, guint32 track);
void rl_state_show_all(RlState *self);

/* Replaces all those edits with the RL_OPTIONS_DATASET of `options`, but for how the file is read.
 * TRUE if that dataset is the one shown. */
gboolean rl_state_want_dataset(RlState *self, const RlOptions *options);

/* Reads the counters' file again, and counts. */
void rl_state_recount(RlState *self);

/* The view. These need a scene. */

void rl_state_set_visible(RlState *self, double from, double to);
void rl_state_zoom(RlState *self, double fraction, double factor);
void rl_state_fit(RlState *self, const RlRange *range);
void rl_state_show_frame(RlState *self, guint32 index);
void rl_state_set_scroll(RlState *self, double pixels);
void rl_state_set_budget(RlState *self, gint64 ns);
void rl_state_toggle_track(RlState *self, guint32 track);

/* Where keys zoom, as a share of the view; negative if nowhere. */
void rl_state_set_pointer(RlState *self, double fraction);
double rl_state_get_pointer(RlState *self);

/* NULL clears it. A range that is still being dragged is only shown, and not yet analysed. */
void rl_state_select_range(RlState *self, const RlRange *range);
void rl_state_drag_range(RlState *self, const RlRange *range);

/* The selected call, and the search */

void rl_state_select(RlState *self, RlCallRef call, gboolean reveal);
void rl_state_search(RlState *self, const char *pattern, gint64 at_least_ns);

/* Shows the axis, range, selection and search that `options` name, and none that they do not. */
void rl_state_go(RlState *self, const RlOptions *options);

/* Goes to a finding, which the scene carries until something else is selected or searched for. */
void rl_state_show_finding(RlState *self, RlFinding *finding);

/* Those of the whole capture (borrowed), or NULL until they are found. `problem`, which may be
 * NULL, gets the reason (borrowed) if that failed. */
const RlFindings *rl_state_get_findings(RlState *self, const char **problem);

/* Searches for a pattern, and goes to its first call in the selected range. */
void rl_state_find(RlState *self, const char *pattern);

/* Go to the next (1) or previous (-1) match, or call of the selected function, once it is known. */
void rl_state_step_match(RlState *self, int direction);
void rl_state_step_same(RlState *self, int direction);

/* The calls of the selected function (borrowed), or NULL until they are found. */
const RlSearch *rl_state_get_same_calls(RlState *self);

/* A call's self time; or "…" while it is being found, and then "self-times" is notified. */
RlShortText rl_state_get_self_time(RlState *self, RlCallRef call);
