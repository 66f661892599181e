/* Turns a queue's jobs into spans: queued, behind other jobs, and executing. */
#include "gpu-queue.h"

#include <rankline/capture/roles.h>

RlLane *rl_events_gpu_lane(RlEvents *events, const char *name)
{
    RlLane *lane = rl_events_process_lane(events, RL_LANE_ASYNC, "", name);
    if (lane)
        lane->gpu = TRUE;
    return lane;
}

static void add_wait(RlEvents *events, const char *lane_name, const char *name, RlSpan span)
{
    RlLane *lane = span.start < span.end ? rl_events_gpu_lane(events, lane_name) : NULL;
    if (!lane)
        return;
    span.function = rl_builder_function(events->builder, name, strlen(name));
    rl_events_add_span(events, lane, span);
}

void rl_events_add_jobs(RlEvents *events, const char *queue, RlArray *jobs)
{
    RlLane *executing = rl_events_gpu_lane(events, queue);
    g_autofree char *waiting = g_strconcat(queue, ", waiting", NULL);
    rl_array_sort(jobs, sizeof(RlGpuJob), rl_compare_times);
    gint64 free_at = G_MININT64;
    for (gsize i = 0; i < jobs->length && !rl_builder_error(events->builder); i++) {
        const RlGpuJob *job = &RL_ITEMS(jobs, RlGpuJob)[i];
        const gint64 run = MIN(job->run, job->done), start = MAX(run, free_at);
        /* With a family of its own, no job's wait nests in another's. */
        rl_events_set(events, &events->families, job->order, job->order);
        add_wait(events, waiting, RL_GPU_QUEUED, (RlSpan){job->submitted, run, 0, job->order});
        add_wait(events, waiting, RL_GPU_BEHIND, (RlSpan){run, start, 0, job->order});
        rl_events_add_span(events, executing, (RlSpan){start, job->done, job->owner, job->order});
        free_at = job->done;
        rl_events_pace(events, i);
    }
    rl_array_clear(jobs);
}
