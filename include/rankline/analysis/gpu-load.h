/* How busy the GPU was in a stretch of time, and with whose work. */
#pragma once

#include <rankline/analysis/profile.h>

typedef struct {
    gint64 from_ns, to_ns; /* the part of the stretch in which the capture shows the GPU */
    gint64 busy_ns;        /* in which some queue had a job */
    guint32 owner;         /* the name of the jobs that have most of that; RL_NONE if it is 0 */
    gint64 owner_ns;
    RlCallRecord job; /* the one of those that has most */
} RlGpuLoad;

/* The stretch is empty if the capture has no GPU track, or its jobs all come before or after. */
gboolean rl_gpu_load_measure(RlGpuLoad *load, const RlProfiler *profiler, gint64 from_ns,
                             gint64 to_ns, GError **error);
