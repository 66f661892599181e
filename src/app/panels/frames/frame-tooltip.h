#pragma once

#include <rankline/view/scene.h>

/* Markup for a frame that is the longest `among` so many under the pointer. The caller frees it. */
char *rl_frame_tooltip(const RlScene *scene, guint32 index, guint32 among);
