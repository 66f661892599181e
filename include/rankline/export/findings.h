/* What is wrong with a scene's capture, and how to show it. docs/analyses.md has the rules. */
#pragma once

#include <rankline/analysis/diagnosis.h>
#include <rankline/view/scene.h>

/* Every member is owned. */
typedef struct {
    RlFindingKind kind;
    gboolean fault; /* or else it only informs */
    char *text;
    gint64 cost_ns;    /* a leak takes no time, and is ranked as one frame's budget */
    char *cost_text;   /* "50 ms", or "+16" for a leak */
    GStrv path;        /* from rank 0 to the culprit; may be empty */
    guint32 lead_in;   /* how many of those are only the thread's way in */
    GArray *frames;    /* guint32: indexes from 0, ascending; empty but for slow frames */
    guint32 track;     /* the culprit's */
    RlOptions options; /* only frame or from and to, select and highlight */
} RlFinding;

/* RlFinding, costliest first, of the whole capture or of a range. The view plays no part but for
 * its budget, and leaks need the scene's counters. The caller unrefs the array. */
GPtrArray *rl_scene_findings(const RlScene *scene, const RlProgress *progress, GError **error);
GPtrArray *rl_scene_findings_in(const RlScene *scene, const RlRange *range,
                                const RlProgress *progress, GError **error);

/* Sets `shown` to the finding whose options gave this view, or to NULL. The view is about `range`,
 * and about `frame` unless that is RL_NONE. The caller frees it. */
gboolean rl_scene_shown_finding(const RlScene *scene, const RlRange *range, guint32 frame,
                                RlFinding **shown, const RlProgress *progress, GError **error);
void rl_finding_free(RlFinding *finding);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(RlFinding, rl_finding_free)

/* One line that sums them up, and says so if the capture is healthy. The caller frees it. */
char *rl_findings_verdict(const RlScene *scene, const GPtrArray *findings);
char *rl_findings_verdict_in(const RlScene *scene, const RlRange *range, const GPtrArray *findings);

/* The call path on one line, with C++ names shortened and no lead-in; NULL if empty. The caller
 * frees it. */
char *rl_finding_path_text(const RlFinding *finding);

/* The finding's options with those of the scene that they depend on. The caller clears them. */
void rl_finding_describe(const RlScene *scene, const RlFinding *finding, RlOptions *options);

/* The sentence, the cost, the call path and the command that shows it. The caller frees it. */
char *rl_finding_report_text(const RlScene *scene, const RlFinding *finding);

/* Puts the indexes of frames in ascending order. */
void rl_frames_sort(GArray *indexes);

/* "3, 7–9, 15" for the indexes of frames, cut short if it is long. The caller frees it. */
char *rl_frames_list_text(const GArray *indexes);
