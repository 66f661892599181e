/* Measures the GPU's load. Jobs on different tracks can overlap, and may really have waited for one
 * engine. So each moment is put down to the job, of those under way, that ends first. */
#include <rankline/analysis/gpu-load.h>

typedef struct {
    gint64 end, start; /* the end is first, so that jobs sort by it */
    RlCallRecord call;
} Job;

typedef struct {
    gint64 ns, job_ns;
    RlCallRecord job;
} Share;

/* The outermost spans of a track that are no waits, cut to the stretch. FALSE if memory runs out.
 */
static gboolean list_jobs(RlArray *jobs, const RlProfiler *profiler, guint32 number,
                          const RlGpuLoad *load)
{
    const RlTrack *track = rl_capture_track(profiler->capture, number);
    guint32 enter = rl_track_find_tick(track, load->from_ns, 0);
    while (rl_track_depth(track, enter) > 0)
        enter = rl_track_find_enter(track, enter);
    for (guint32 step = 1; enter < track->n_records && rl_track_tick(track, enter) < load->to_ns &&
                           rl_progress_pace(profiler->progress, step, 0);
         step++) {
        const guint32 leave = rl_track_find_leave(track, enter);
        if (!(profiler->roles->flags[rl_track_entered(track, enter)] & RL_ROLE_WAIT) &&
            !RL_APPEND(jobs, Job, MIN(rl_track_tick(track, leave), load->to_ns),
                       MAX(rl_track_tick(track, enter), load->from_ns), {number, enter}))
            return FALSE;
        enter = leave + 1;
    }
    return TRUE;
}

/* The start of the array is reused for the busy stretches so far, which are apart and ascend. */
static void share_out(RlGpuLoad *load, const RlCapture *capture, Job *jobs, gsize count)
{
    g_autofree Share *shares = g_new0(Share, rl_names_count(&capture->facts->functions) + 1);
    for (gsize i = 0, stretches = 0; i < count; i++) {
        Job job = jobs[i];
        gint64 covered_ns = 0;
        for (; stretches > 0 && jobs[stretches - 1].end > job.start; stretches--) {
            covered_ns += jobs[stretches - 1].end - jobs[stretches - 1].start;
            job.start = MIN(job.start, jobs[stretches - 1].start);
        }
        jobs[stretches++] = job;
        const gint64 ns = job.end - job.start - covered_ns;
        const guint32 owner =
            rl_track_entered(rl_capture_track(capture, job.call.track), job.call.enter);
        Share *share = &shares[owner];
        if (ns > share->job_ns)
            *share = (Share){share->ns, ns, job.call};
        load->busy_ns += ns;
        if ((share->ns += ns) > load->owner_ns) {
            load->owner = owner;
            load->owner_ns = share->ns;
            load->job = share->job;
        }
    }
}

gboolean rl_gpu_load_measure(RlGpuLoad *load, const RlProfiler *profiler, gint64 from_ns,
                             gint64 to_ns, GError **error)
{
    const RlCapture *capture = profiler->capture;
    gint64 first_ns = to_ns, last_ns = from_ns;
    for (guint32 number = 0; number < capture->tracks->len; number++) {
        const RlTrack *track = rl_capture_track(capture, number);
        if (track->gpu && track->n_records > 0) {
            first_ns = MIN(first_ns, rl_track_tick(track, 0));
            last_ns = MAX(last_ns, rl_track_tick(track, track->n_records - 1));
        }
    }
    first_ns = MAX(first_ns, from_ns);
    *load = (RlGpuLoad){first_ns, MAX(first_ns, MIN(last_ns, to_ns)), .owner = RL_NONE,
                        .job = RL_NO_CALL_RECORD};
    g_auto(RlArray) jobs = {0};
    for (guint32 number = 0; load->from_ns < load->to_ns && number < capture->tracks->len; number++)
        if (rl_capture_track(capture, number)->gpu && !list_jobs(&jobs, profiler, number, load))
            return rl_fail_memory(error);
    rl_array_sort(&jobs, sizeof(Job), rl_compare_times);
    if (jobs.length > 0)
        share_out(load, capture, jobs.data, jobs.length);
    return rl_progress_check(profiler->progress, error);
}
