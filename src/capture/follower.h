/* Adds long tracks' calls up on a second thread, while they are still being built. */
#pragma once

#include <rankline/capture/track.h>

typedef struct RlFollower RlFollower;

RlFollower *rl_follower_new(void);

/* In place of rl_track_append_block(). */
gboolean rl_follower_append(RlFollower *follower, RlTrack *track, const RlBatch *batch,
                            guint32 depth, guint32 functions);

/* Frees it. If the tracks are `whole`, each that it has added up gets its totaller. */
void rl_follower_finish(RlFollower *follower, gboolean whole, guint32 functions);
