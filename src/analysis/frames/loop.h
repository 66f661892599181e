/* Frames without a swap call. */
#pragma once

#include <rankline/analysis/frames.h>

/* A function that a loop calls once in each turn. */
typedef struct {
    guint32 track, function; /* the function is RL_NONE if there is no such loop */
    guint32 blocker; /* the function that blocks in each turn; RL_NONE if they have a known wait */
} RlLoop;

RlLoop rl_loop_find(const RlProfiler *profiler, guint32 only_track);

/* Whether the frames that its function cuts are regular enough to be frames. */
gboolean rl_loop_has_frames(const RlLoop *loop, const RlFrames *frames);
