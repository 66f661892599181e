/* Deals a mixed track's records out to threads. */
#pragma once

#include <rankline/capture/capture.h>
#include <rankline/capture/roles.h>

typedef enum {
    RL_INFERENCE_FAILED, /* with an error */
    RL_INFERENCE_SURE,
    RL_INFERENCE_UNSURE,   /* threads ran side by side for too much of the file */
    RL_INFERENCE_TOO_MANY, /* the runs are incomplete */
} RlInference;

/* Fills `runs` with an RlRun for each change of thread, lost exit and gap. Their tracks are below
 * RL_MAX_THREADS, and their `record` is not set. */
RlInference rl_infer_threads(const RlCapture *recorded, const RlRoleSet *roles, RlArray *runs,
                             const RlProgress *progress, GError **error);
