/* Frames without a swap call. */
#pragma once

#include <rankline/analysis/frames.h>

/* What each turn of a loop does, from the weakest evidence of frames to the strongest. */
typedef enum {
    RL_LOOP_NONE,
    RL_LOOP_REPEATS,
    RL_LOOP_BLOCKS, /* in a function that is not known to wait */
    RL_LOOP_RESTS,  /* it sleeps, or waits for an event */
    RL_LOOP_PRESENTS,
} RlLoopEvidence;

typedef struct {
    RlLoopEvidence evidence;
    guint32 track, function; /* the marker, which is called once in each turn */
    guint32 blocker;         /* for RL_LOOP_BLOCKS, that function; else RL_NONE */
} RlLoop;

RlLoop rl_loop_find(const RlProfiler *profiler, guint32 only_track);

/* Whether the frames that its function cuts are regular enough to be frames. */
gboolean rl_loop_has_frames(const RlLoop *loop, const RlFrames *frames);
