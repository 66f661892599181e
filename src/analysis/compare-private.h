/* One run, measured for comparing. */
#pragma once

#include <rankline/analysis/compare.h>

#include "shift.h"

/* One function in one run, per frame or in all. */
typedef struct {
    double calls, self_ns, waiting_ns;
    gint64 samples;
    gsize first;               /* of its observations */
    guint kept;                /* of its calls */
    double jitter;             /* of its calls */
    RlPercentiles percentiles; /* of its calls */
} RlFigures;

typedef struct {
    const RlSubject *subject;
    guint32 first_frame, frames; /* no frames: the range is measured whole */
    guint batches;
    RlProgress progress;

    RlFigures *functions;
    gint64 *observations; /* NULL if memory ran out */
    double duration_ns, busy_ns;
    gint64 busy_samples;
    gint64 batch_durations[RL_MAX_OBSERVATIONS], batch_busy[RL_MAX_OBSERVATIONS];
} RlMeasuredRun;

/* If the shorter run is like the start of the longer, and unlike the whole of it, cuts the longer
 * to the same number of frames and returns TRUE. */
gboolean rl_runs_match_scenes(RlMeasuredRun runs[2]);

/* Fills in all that follows the frames. Clear both runs afterwards. */
gboolean rl_runs_measure(RlMeasuredRun runs[2], const RlProgress *progress, GError **error);
void rl_run_clear(RlMeasuredRun *run);

/* With frames, a function's self time in each batch; without, its busy time in each call. It
 * borrows from the run. `function` may be RL_NONE. */
RlCost rl_run_cost(const RlMeasuredRun *run, guint32 function);
