/* The changes to the state that arrange the tracks, and that bring a call into view. */
#pragma once

#include <rankline/view/arrangement.h>

#include "state.h"

/* Selects a neighbour of the selected call, and moves the view as little as shows it. */
void rl_state_approach(RlState *self, RlCallRef call);

/* As their namesakes in rankline/view/arrangement.h. They notify "visible". */
void rl_state_expand_track(RlState *self, guint32 track, gboolean expanded);
void rl_state_pin_track(RlState *self, guint32 track, gboolean pinned);
void rl_state_move_track(RlState *self, guint32 track, guint32 other);
void rl_state_filter_tracks(RlState *self, const char *text);
void rl_state_open_idle_tracks(RlState *self, gboolean open);
void rl_state_reset_tracks(RlState *self);

/* For the timeline, which alone knows its size, while it is told of a change: they notify nothing.
 */
void rl_state_settle_heights(RlState *self, int width, int height, double pointer_y);
/* Scrolls to the row that a jump asked for. */
void rl_state_finish_jump(RlState *self, int width, int height);
/* Makes the next layout choose again which counters get a lane. */
void rl_state_forget_lanes(RlState *self);
