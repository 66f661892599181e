/* Which tracks the timeline shows, and in what order. It changes no figure of any analysis. */
#pragma once

#include <rankline/view/scene.h>

/* All tracks in the dataset's order, with none collapsed, expanded or pinned. */
void rl_scene_reset_tracks(RlScene *scene);

/* Whether they are otherwise. */
gboolean rl_scene_is_arranged(const RlScene *scene);

void rl_scene_collapse_track(RlScene *scene, guint32 track, gboolean collapsed);

/* An expanded track has a row for every rank in view, whatever room that leaves the others. */
void rl_scene_expand_track(RlScene *scene, guint32 track, gboolean expanded);

void rl_scene_pin_track(RlScene *scene, guint32 track, gboolean pinned);

/* Puts `track` where `other` is shown, and pins it if that one is pinned. */
void rl_scene_move_track(RlScene *scene, guint32 track, guint32 other);

/* Shows only the pinned tracks and those whose title holds `text`, in any case. NULL shows all. */
void rl_scene_filter_tracks(RlScene *scene, const char *text);

/* Opens or closes the row that the idle tracks share. */
void rl_scene_open_idle_tracks(RlScene *scene, gboolean open);

/* The track that is shown below (1) or above (-1) this one, or RL_NONE. */
guint32 rl_scene_next_track(const RlScene *scene, guint32 track, int direction);

/* The track that keys act on: the selected call's, the last jumped to, or the first. RL_NONE if
 * none is shown. */
guint32 rl_scene_current_track(const RlScene *scene);

#define RL_MAX_EVIDENCE 6

/* The calls that the view points at: the finding's, both ends of a wake-up, the selected one, and
 * last the finding's GPU job. A wait comes before what held it up, and a call may come twice.
 * Returns how many there are. */
guint rl_scene_evidence(const RlScene *scene, RlCallRef calls[RL_MAX_EVIDENCE]);

/* Opens the tracks of the finding's evidence, which are the first, and scrolls to them. */
void rl_scene_seek_evidence(RlScene *scene);

/* Opens the track, shows it whatever the filter, and asks the timeline to scroll to that rank. */
void rl_scene_seek(RlScene *scene, guint32 track, guint32 rank);
