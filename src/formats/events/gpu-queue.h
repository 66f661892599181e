/* A GPU's queue, which executes one job at a time. Every format that has one goes through here. */
#pragma once

#include "events.h"

#define RL_NOT_SUBMITTED G_MAXINT64
/* It is data, so it is not translated. */
#define RL_UNKNOWN_OWNER "(unknown owner)"

typedef struct {
    gint64 done;      /* first, so that jobs sort by it */
    gint64 submitted; /* by its program; RL_NOT_SUBMITTED if the trace does not show that */
    gint64 run;       /* handed to the hardware */
    guint32 owner;    /* the function that names its span: whose work it is */
    guint32 order;
} RlGpuJob;

/* The lane for a queue's jobs or a display's vblanks, as rl_events_lane(). `name` is its track's.
 */
RlLane *rl_events_gpu_lane(RlEvents *events, const char *name);

/* Adds all the jobs of a queue, in any order, and clears `jobs`. A job starts to execute when it
 * has been run and the one before is done. Its time until then goes to a second lane. */
void rl_events_add_jobs(RlEvents *events, const char *queue, RlArray *jobs);

/* Whether a job that has no end was last seen too long before the trace's to be merely under way.
 */
static inline gboolean rl_job_is_overdue(gint64 seen_ns, gint64 trace_end_ns)
{
    return trace_end_ns - RL_SECOND / 10 > seen_ns;
}
