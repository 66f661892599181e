/* The parts of reading and describing a scene that concern its finding. */
#pragma once

#include <rankline/view/scene.h>

/* Finds the one that `options` name. It goes there, unless they say where to look. */
gboolean rl_scene_read_finding(RlScene *scene, const RlOptions *options, const RlProgress *progress,
                               GError **error);

/* The value of --budget, or NULL for the default. The caller frees it. */
char *rl_scene_describe_budget(const RlScene *scene);
