/* The parts of the builder that have files of their own. */
#pragma once

#include <rankline/capture/capture.h>

/* Appends a batch to the track as one block; only the last may be short. `depth` is the number of
 * calls open before it, and `functions` more than any function in it. FALSE when memory runs out.
 */
gboolean rl_track_append_block(RlTrack *track, const RlBatch *batch, guint32 depth,
                               guint32 functions);

/* Whether the next rl_track_append_block() is sure to leave the packed records where and as they
 * are. */
gboolean rl_track_has_room(const RlTrack *track, guint32 functions);

/* Whether decoding the first `blocks` reads only bytes that appending no longer writes. */
gboolean rl_track_is_settled(const RlTrack *track, gsize blocks);

/* Fills in the start, the end, the tick and the coarseness of a newly built capture. */
void rl_clock_measure(RlCapture *capture);
