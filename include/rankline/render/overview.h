/* The charts of a whole run: over the window's timeline, on a finding's card and in a picture. */
#pragma once

#include <rankline/render/timeline.h>

#define RL_OVERVIEW_HEIGHT 52

/* The whole capture: how busy it is, its frames and the matches. The visible range, with the
 * selected frame, is separate because only it changes as the user moves. The frames that
 * `faulty` lists are red; it may be NULL. */
void rl_paint_overview(RlPainter *painter, const RlScene *scene, const GArray *faulty, int width);
void rl_paint_visible_range(RlPainter *painter, const RlScene *scene, int width);

typedef struct {
    guint32 frame; /* RL_NONE where there is none */
    guint32 among; /* how many are too close to tell apart there; it is the longest */
} RlStripHit;

RlStripHit rl_overview_hit(const RlScene *scene, int width, double x);

/* The frames in view against their budget or, if `range` is of one frame or less, all of them,
 * with the range's worst marked. The scene must have frames. Returns the height. */
int rl_paint_frame_strip(RlPainter *painter, const RlScene *scene, const RlRange *range, int width);

/* Where a finding happens: the frames with its own marked, its counter's curve, or its occurrences
 * along the time. With no finding it is the frames. `shown_frame` stands out, unless it is RL_NONE.
 * From a height of 60 it has a scale, in the timeline's gutter and beneath. It paints no
 * background, and nothing for a finding that has no chart. */
void rl_paint_finding_chart(RlPainter *painter, const RlScene *scene, const RlFinding *finding,
                            guint32 shown_frame, int width, int height);
gboolean rl_finding_has_chart(const RlFinding *finding);

/* The index of the occurrence that is nearest to a point of that chart. */
guint rl_finding_chart_hit(const RlScene *scene, const RlFinding *finding, int width, int height,
                           double x);
