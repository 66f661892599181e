/* Simulated captures, the same for a seed, for the example, the tests and the benchmark. */
#pragma once

#include <rankline/capture.h>

typedef enum {
    RL_SHAPE_GLES, /* a GLES driver's frames, with two slow ones and a leak */
    RL_SHAPE_FLAT, /* all at rank 0 */
    RL_SHAPE_WIDE, /* one parent of all the others */
    RL_SHAPE_DEEP, /* hundreds of ranks */
    RL_SHAPE_MANY, /* 100,000 distinct functions */
} RlShape;

/* The words for the above. NULL-terminated. */
extern const char *const rl_shape_words[];

typedef struct {
    RlShape shape;
    guint32 seed;
    guint64 calls; /* at least; the last frame is finished */
    gint64 tick_ns;
    const char *slower; /* a function to make five times slower, or NULL */
} RlSimulation;

/* The caller unrefs the result. */
RlCapture *rl_simulate(const RlSimulation *simulation, GError **error);
