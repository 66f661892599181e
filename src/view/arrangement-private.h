/* What a scene needs of the arrangement of its tracks. */
#pragma once

#include <rankline/view/arrangement.h>

/* Brings the scene's `shown` up to date with its view and its dataset. */
void rl_scene_list_tracks(RlScene *scene);

/* Whether the tracks' order is not the dataset's. */
gboolean rl_scene_is_reordered(const RlScene *scene);

/* As rl_scene_seek(), but no track changes its place or takes more room from the others. */
void rl_scene_seek_nearby(RlScene *scene, guint32 track, guint32 rank);

/* The arrangement is given as a whole: if the options hold no part of it, it stays. */
gboolean rl_scene_read_tracks(RlScene *scene, const RlOptions *options, GError **error);
void rl_scene_describe_tracks(const RlScene *scene, RlOptions *options);
