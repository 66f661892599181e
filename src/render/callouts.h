/* What the rest of the ruler must know of the notes' callouts. */
#pragma once

#include "timeline-private.h"

/* Whether a callout lies on the ruler's second line between two values of x. */
gboolean rl_notes_cover(RlPainter *painter, const RlLayout *layout, double left, double right);
