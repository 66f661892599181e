/* The GPU's jobs and the display's vblanks in ftrace text. A job is three events with one key: a
 * program submits it, a kernel thread runs it, and an interrupt says that it is done. */
#include "formats/events/gpu-queue.h"
#include "ftrace.h"

#define MAX_OPEN_JOBS 1000000U

/* amdgpu has events of its own for the same jobs. They serve where the scheduler's are absent. */
typedef enum {
    SCHEDULER,
    AMDGPU,
    N_SOURCES
} Source;

typedef enum {
    SUBMITTED,
    RUN,
    DONE
} Moment;

typedef struct {
    const char *event;
    Source source;
    Moment moment;
} JobEvent;

static const JobEvent job_events[] = {
    {"drm_sched_job", SCHEDULER, SUBMITTED},
    {"drm_run_job", SCHEDULER, RUN},
    {"drm_sched_process_job", SCHEDULER, DONE},
    /* From Linux 6.17. */
    {"drm_sched_job_queue", SCHEDULER, SUBMITTED},
    {"drm_sched_job_run", SCHEDULER, RUN},
    {"drm_sched_job_done", SCHEDULER, DONE},
    {"amdgpu_cs_ioctl", AMDGPU, SUBMITTED},
    {"amdgpu_sched_run_job", AMDGPU, RUN},
    {"dma_fence_signaled", AMDGPU, DONE},
    {"fence_signaled", AMDGPU, DONE},
};

typedef struct {
    RlGpuJob job;
    gint64 seen_ns;
    guint32 ring; /* RL_NONE until it has been run */
} OpenJob;

typedef struct {
    GHashTable *open; /* OpenJob, by key */
    RlNames ring_names;
    RlArray rings; /* for each of those, an RlArray of its RlGpuJobs */
    gboolean any_done;
    RlNotice replaced; /* jobs that lost their key to another */
} Queues;

typedef struct {
    gint64 ns;
    guint32 crtc;
} Vblank;

struct RlJobs {
    RlEvents *events;
    RlArray vblanks;
    gint64 last_ns; /* of any event but a marker */
    Queues queues[N_SOURCES];
    GString *text;
};

RlJobs *rl_jobs_new(RlEvents *events)
{
    RlJobs *jobs = g_new0(RlJobs, 1);
    jobs->events = events;
    jobs->text = g_string_new(NULL);
    for (Source source = 0; source < N_SOURCES; source++)
        jobs->queues[source].open = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
    return jobs;
}

/* The value after `name`, which ends in "=". Empty if there is no such field. */
static RlSlice find_field(RlSlice payload, const char *name)
{
    while (payload.length > 0) {
        RlSlice field = rl_slice_take(&payload, ' ');
        if (rl_slice_skip(&field, name))
            return rl_slice_chomp(field, ',');
    }
    return payload;
}

/* FALSE if there is no such field. */
static gboolean append_field(GString *text, const char *before, RlSlice payload, const char *name)
{
    const RlSlice value = find_field(payload, name);
    if (value.length > 0)
        g_string_append_len(g_string_append(text, before), value.at,
                            (gssize)MIN(value.length, RL_MAX_TASK_BYTES));
    return value.length > 0;
}

/* Leaves it in `jobs->text`. FALSE if the event has none. */
static gboolean make_key(RlJobs *jobs, Source source, RlSlice payload)
{
    GString *key = g_string_truncate(jobs->text, 0);
    return source == SCHEDULER ? append_field(key, "", payload, "fence=")
                               : append_field(key, "", payload, "context=") &&
                                     append_field(key, ":", payload, "seqno=");
}

/* Its number, or RL_NONE once the builder has failed. */
static guint32 find_ring(RlJobs *jobs, Source source, RlSlice payload)
{
    RlBuilder *builder = jobs->events->builder;
    Queues *queues = &jobs->queues[source];
    GString *name = g_string_assign(jobs->text, "GPU");
    append_field(name, " ", payload, "dev=");
    append_field(name, " ", payload, source == SCHEDULER ? "ring=" : "timeline=");
    const guint32 ring = rl_builder_name(builder, &queues->ring_names, name->str, name->len);
    if (ring >= RL_MAX_TRACKS)
        rl_builder_refuse(builder, _("tracks"), RL_MAX_TRACKS);
    if (ring == queues->rings.length)
        rl_builder_need(builder, RL_APPEND(&queues->rings, RlArray, 0));
    return rl_builder_error(builder) ? RL_NONE : ring;
}

/* Its key is in `jobs->text`. The scheduler's keys are addresses, which are used again. */
static OpenJob *open_job(RlJobs *jobs, Source source, guint32 order)
{
    GHashTable *open = jobs->queues[source].open;
    OpenJob *job = g_new(OpenJob, 1);
    *job = (OpenJob){{.submitted = RL_NOT_SUBMITTED, .owner = RL_NONE, .order = order}, 0, RL_NONE};
    if (g_hash_table_size(open) >= MAX_OPEN_JOBS)
        rl_builder_refuse(jobs->events->builder, _("unfinished GPU jobs"), MAX_OPEN_JOBS);
    const OpenJob *old = g_hash_table_lookup(open, jobs->text->str);
    if (old)
        rl_notice_count(&jobs->queues[source].replaced, jobs->events->unit, old->job.order);
    g_hash_table_replace(open, g_strdup(jobs->text->str), job);
    return job;
}

static guint32 name_owner(RlJobs *jobs, const RlFtraceLine *line)
{
    g_autofree char *task = g_strndup(line->task.at, line->task.length);
    g_autofree char *tid = g_strndup(line->tid.at, line->tid.length);
    g_autofree char *name = rl_ftrace_track_name(g_str_equal(task, "<...>") ? NULL : task, tid);
    return rl_builder_function(jobs->events->builder, name, strlen(name));
}

static void finish_job(RlJobs *jobs, Queues *queues, OpenJob *open, gint64 ns)
{
    RlBuilder *builder = jobs->events->builder;
    if (open->ring == RL_NONE)
        return;
    open->job.done = ns;
    queues->any_done = TRUE;
    if (open->job.owner == RL_NONE)
        open->job.owner = rl_builder_function(builder, RL_UNKNOWN_OWNER, strlen(RL_UNKNOWN_OWNER));
    rl_builder_need(builder, rl_array_append(&RL_ITEMS(&queues->rings, RlArray)[open->ring],
                                             &open->job, sizeof open->job));
    g_hash_table_remove(queues->open, jobs->text->str);
}

/* FALSE for a fence that is no job's, as most are not. */
static gboolean add_moment(RlJobs *jobs, const JobEvent *event, const RlFtraceLine *line,
                           guint32 order)
{
    Queues *queues = &jobs->queues[event->source];
    OpenJob *open = g_hash_table_lookup(queues->open, jobs->text->str);
    if (event->moment == DONE) {
        if (open)
            finish_job(jobs, queues, open, line->ns);
        return open || event->source == SCHEDULER;
    }
    if (event->moment == SUBMITTED || !open || open->ring != RL_NONE)
        open = open_job(jobs, event->source, order);
    open->seen_ns = line->ns;
    if (event->moment == SUBMITTED) {
        open->job.submitted = line->ns;
        open->job.owner = name_owner(jobs, line);
    } else {
        open->job.run = line->ns;
        open->ring = find_ring(jobs, event->source, line->payload);
    }
    return TRUE;
}

static gboolean add_vblank(RlJobs *jobs, const RlFtraceLine *line)
{
    const gint64 crtc = rl_slice_number(find_field(line->payload, "crtc="));
    return crtc >= 0 && rl_builder_need(jobs->events->builder,
                                        RL_APPEND(&jobs->vblanks, Vblank, line->ns, (guint32)crtc));
}

gboolean rl_jobs_add_event(RlJobs *jobs, const RlFtraceLine *line, guint32 order)
{
    const JobEvent *event = job_events, *end = job_events + G_N_ELEMENTS(job_events);
    if (line->stamp != RL_STAMP_BAD)
        jobs->last_ns = MAX(jobs->last_ns, line->ns);
    if (line->event.length == 0 || !strchr("adf", *line->event.at))
        return FALSE;
    while (event < end && !rl_slice_is(line->event, event->event))
        event++;
    if (event == end && !rl_slice_is(line->event, "drm_vblank_event"))
        return FALSE;
    if (line->stamp == RL_STAMP_COUNT)
        rl_events_notice(jobs->events, RL_NOTICE_UNKNOWN_CLOCK, order);
    if (line->stamp != RL_STAMP_BAD &&
        (event == end ? add_vblank(jobs, line) : make_key(jobs, event->source, line->payload)))
        return event == end || add_moment(jobs, event, line, order);
    /* amdgpu's fields differ between kernels, and the scheduler's events may serve instead. */
    if (event < end && event->source == AMDGPU)
        return FALSE;
    rl_events_notice(jobs->events, RL_NOTICE_BAD_EVENT, order);
    return TRUE;
}

void rl_jobs_forget_open(RlJobs *jobs)
{
    for (Source source = 0; source < N_SOURCES; source++)
        g_hash_table_remove_all(jobs->queues[source].open);
}

static void notice_overdue(RlJobs *jobs, const Queues *queues)
{
    RlNotice *notice = rl_builder_notice(jobs->events->builder, RL_NOTICE_UNFINISHED_JOBS);
    const gint64 end_ns = MAX(jobs->last_ns, jobs->events->last_ns);
    *notice = queues->replaced;
    GHashTableIter iter;
    g_hash_table_iter_init(&iter, queues->open);
    for (gpointer value; g_hash_table_iter_next(&iter, NULL, &value);) {
        const OpenJob *open = value;
        if (rl_job_is_overdue(open->seen_ns, end_ns))
            rl_events_notice(jobs->events, RL_NOTICE_UNFINISHED_JOBS, open->job.order);
    }
}

static void put_vblanks(RlJobs *jobs)
{
    for (gsize i = 0; i < jobs->vblanks.length && !rl_builder_error(jobs->events->builder); i++) {
        const Vblank *vblank = &RL_ITEMS(&jobs->vblanks, Vblank)[i];
        g_string_printf(jobs->text, "vblank, CRTC %u", vblank->crtc);
        RlLane *lane = rl_events_gpu_lane(jobs->events, jobs->text->str);
        if (lane)
            rl_events_add_instant(jobs->events, lane, vblank->ns, "vblank", strlen("vblank"));
    }
    rl_array_clear(&jobs->vblanks);
}

/* The lanes are made only now, so that they come after those of the markers. */
void rl_jobs_finish(RlJobs *jobs)
{
    const Source used =
        jobs->queues[AMDGPU].any_done && !jobs->queues[SCHEDULER].any_done ? AMDGPU : SCHEDULER;
    put_vblanks(jobs);
    notice_overdue(jobs, &jobs->queues[used]);
    for (Source source = 0; source < N_SOURCES; source++) {
        Queues *queues = &jobs->queues[source];
        for (guint32 i = 0; i < queues->rings.length; i++) {
            RlArray *ring = &RL_ITEMS(&queues->rings, RlArray)[i];
            if (source == used)
                rl_events_add_jobs(jobs->events, rl_names_get(&queues->ring_names, i), ring);
            rl_array_clear(ring);
        }
        rl_array_clear(&queues->rings);
        rl_names_clear(&queues->ring_names);
        g_hash_table_unref(queues->open);
    }
    g_string_free(jobs->text, TRUE);
    g_free(jobs);
}
