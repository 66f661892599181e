/* Long time in which a track is in no call. The timeline shows it on the track's first row. */
#pragma once

#include <rankline/render/timeline.h>

/* Whether such a time is shown at a point. If so, `range` gets it. */
gboolean rl_layout_between_calls_at(const RlLayout *layout, double x, double y, RlRange *range);
