/* Simulated captures, the same for a seed, for the example, the tests and the benchmark. */
#pragma once

#include <rankline/capture/capture.h>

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

    /* For the gles shape. The main thread is the same with these as without. */
    gboolean sleeper; /* a thread that waits in the driver, and wakes about once a frame */
    gboolean loader;  /* a second GL context, which now and then uploads a texture */
    guint lost_exits; /* about this many of the main thread's are left out */
    gboolean no_stutter, no_leak;
} RlSimulation;

typedef enum {
    RL_SIMULATED_MAIN,
    RL_SIMULATED_SLEEPER,
    RL_SIMULATED_LOADER,
    RL_N_SIMULATED,
} RlSimulatedThread;

/* One track, as the driver would write it. The caller unrefs the result. */
RlCapture *rl_simulate(const RlSimulation *simulation, GError **error);

/* Writes that as a profile.database. A NULL `path` is standard output. */
gboolean rl_simulate_file(const RlSimulation *simulation, const char *path, GError **error);

/* The truth: a track for each RlSimulatedThread, on a clock of 1 ns. The caller unrefs it. */
RlCapture *rl_simulate_threads(const RlSimulation *simulation, GError **error);

/* What the driver would write of that truth. `owners`, unless NULL, gets each call's thread. */
RlCapture *rl_simulate_mixing(const RlSimulation *simulation, const RlCapture *truth,
                              GByteArray *owners, GError **error);
