/* The changes to the state that arrange the tracks, and that bring one into view. */
#pragma once

#include "state.h"

/* Opens the track and scrolls to it, unless it is in view. Call it after the view has moved. */
void rl_state_reveal_track(RlState *self, guint32 track);

/* For the timeline, when "scroll" is notified: the row that a jump asked for, only once. */
RlCallRef rl_state_take_sought(RlState *self);
