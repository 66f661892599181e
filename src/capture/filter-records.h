#pragma once

#include <rankline/capture/builder.h>

/* Feeds the builder the calls of its source's track whose byte in `hidden` is 0, down to
 * `max_rank`, and fills in which records those are. A cancelled `progress` ends it early. */
void rl_filter_records(RlBuilder *builder, guint32 track, const guint8 *hidden, guint32 max_rank,
                       const RlProgress *progress);
