/* The strips that show the frames: over the window's timeline, and in a picture. */
#pragma once

#include <rankline/render/timeline.h>

#define RL_OVERVIEW_HEIGHT 46

/* The whole capture: how busy it is, its frames and the matches. The visible range, with the
 * selected frame, is separate because only it changes as the user moves. */
void rl_paint_overview(RlPainter *painter, const RlScene *scene, int width);
void rl_paint_visible_range(RlPainter *painter, const RlScene *scene, int width);

typedef struct {
    guint32 frame; /* RL_NONE where there is none */
    guint32 among; /* how many are too close to tell apart there; it is the longest */
} RlStripHit;

RlStripHit rl_overview_hit(const RlScene *scene, int width, double x);

/* The frames in view against their budget or, if `range` is of one frame or less, those around it,
 * with the range marked. The scene must have frames. Returns the height. */
int rl_paint_frame_strip(RlPainter *painter, const RlScene *scene, const RlRange *range, int width);
