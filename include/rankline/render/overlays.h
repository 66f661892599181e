/* What the pointer can find on the timeline's ruler. */
#pragma once

#include <rankline/render/timeline.h>

/* The note (borrowed) whose callout is at a point, or NULL. The painter only measures text. */
const RlNote *rl_layout_note_at(const RlLayout *layout, RlPainter *painter, double x, double y);

/* The index of the frame whose label is at a point, or RL_NONE. */
guint32 rl_layout_frame_at(const RlLayout *layout, double x, double y);
