/* What choosing a run's view and painting it both ask of its calls. */
#pragma once

#include <rankline/export/sides.h>

/* The first rank of a track that is more than one call around all that is in view. */
guint32 rl_side_first_rank(const RlSide *side, guint32 track);

/* The innermost call of the side's own track at a position, or RL_NO_CALL. Time off the processor
 * is its caller's. */
RlCallRef rl_side_call_at(const RlSide *side, double position);
