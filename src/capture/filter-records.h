/* The loop that copies a track without its hidden calls. */
#pragma once

#include <rankline/capture/builder.h>

/* Feeds the builder the calls of its source's track whose byte in `hidden` is 0, down to
 * `max_rank`, and marks their records in `kept`. A cancelled `progress` ends it early. */
void rl_filter_records(RlBuilder *builder, guint32 track, const guint8 *hidden, guint32 max_rank,
                       RlBitset *kept, const RlProgress *progress);
