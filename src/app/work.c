#include "work.h"

#include <unistd.h>

#define PROGRESS_SCALE 1000
/* Work can take every core, and the main loop must still get most of one. */
#define WORKER_NICENESS 5

struct RlCrew {
    GPtrArray *works; /* oldest first */
    void (*started)(gpointer data);
    gpointer started_data;
};

typedef struct {
    RlCrew *crew; /* NULL once superseded */
    const RlWorkType *type;
    gpointer owner, input, result;
    RlScene *scene;
    GCancellable *cancellable;
    GError *error;
    gint64 start_us;
    gint progress; /* atomic */
} Work;

typedef struct {
    GDestroyNotify function;
    gpointer data;
} Deferred;

static GThreadPool *deferred_pool;

static void run_deferred(gpointer data, gpointer unused)
{
    g_autofree Deferred *deferred = data;
    deferred->function(deferred->data);
}

void rl_defer(GDestroyNotify function, gpointer data)
{
    if (!deferred_pool)
        deferred_pool = g_thread_pool_new(run_deferred, NULL, 1, FALSE, NULL);
    if (function && data)
        g_thread_pool_push(deferred_pool, g_memdup2(&(Deferred){function, data}, sizeof(Deferred)),
                           NULL);
}

void rl_defer_finish(void)
{
    if (deferred_pool)
        g_thread_pool_free(g_steal_pointer(&deferred_pool), FALSE, TRUE);
}

static void supersede(gpointer data)
{
    Work *work = data;
    work->crew = NULL;
    g_cancellable_cancel(work->cancellable);
}

RlCrew *rl_crew_new(void (*started)(gpointer data), gpointer data)
{
    RlCrew *crew = g_new(RlCrew, 1);
    *crew = (RlCrew){g_ptr_array_new_with_free_func(supersede), started, data};
    return crew;
}

void rl_crew_free(RlCrew *crew)
{
    g_ptr_array_unref(crew->works);
    g_free(crew);
}

static void note_progress(double fraction, gpointer data)
{
    g_atomic_int_set(&((Work *)data)->progress, (gint)(fraction * PROGRESS_SCALE));
}

static gpointer run_work(gpointer data)
{
    g_autoptr(GTask) task = data;
    Work *work = g_task_get_task_data(task);
    const RlProgress progress = {work->cancellable, note_progress, work};
    /* On Linux this holds for one thread and those it starts, so it must not be a pooled one. */
    if (nice(WORKER_NICENESS) < 0)
        g_debug("The worker keeps its priority.");
    if (rl_progress_check(&progress, &work->error))
        work->result = work->type->run(work->scene, work->input, &progress, &work->error);
    g_task_return_boolean(task, TRUE);
    return NULL;
}

static void free_work(gpointer data)
{
    Work *work = data;
    if (work->result && work->type->free_result)
        work->type->free_result(work->result);
    if (work->input && work->type->free_input)
        work->type->free_input(work->input);
    g_clear_pointer(&work->scene, rl_scene_free);
    g_clear_error(&work->error);
    g_object_unref(work->cancellable);
    g_free(work);
}

static void finish_work(GObject *source, GAsyncResult *result, gpointer data)
{
    Work *work = data;
    if (work->crew) {
        g_ptr_array_remove(work->crew->works, work);
        work->type->done(work->owner, g_steal_pointer(&work->result), work->error);
    }
    rl_defer(free_work, work);
}

void rl_crew_drop(RlCrew *crew, const RlWorkType *type, gconstpointer owner)
{
    for (guint i = crew->works->len; i-- > 0;) {
        const Work *work = crew->works->pdata[i];
        if (work->type == type && work->owner == owner)
            g_ptr_array_remove_index(crew->works, i);
    }
}

void rl_crew_start(RlCrew *crew, const RlWorkType *type, gpointer owner, const RlScene *scene,
                   gpointer input)
{
    rl_crew_drop(crew, type, owner);
    Work *work = g_new(Work, 1);
    *work = (Work){.crew = crew,
                   .type = type,
                   .owner = owner,
                   .input = input,
                   .scene = scene ? rl_scene_copy(scene) : NULL,
                   .cancellable = g_cancellable_new(),
                   .start_us = g_get_monotonic_time(),
                   .progress = -1};
    g_ptr_array_add(crew->works, work);
    GTask *task = g_task_new(NULL, NULL, finish_work, work);
    g_task_set_task_data(task, work, NULL);
    g_thread_unref(g_thread_new("rankline-work", run_work, task));
    crew->started(crew->started_data);
}

gboolean rl_crew_is_doing(const RlCrew *crew, const RlWorkType *type)
{
    for (guint i = 0; i < crew->works->len; i++)
        if (((const Work *)crew->works->pdata[i])->type == type)
            return TRUE;
    return FALSE;
}

/* Owners are told at once: a read from a silent pipe may never return to say that it stopped. */
void rl_crew_cancel(RlCrew *crew)
{
    g_autoptr(GError) cancelled =
        g_error_new_literal(G_IO_ERROR, G_IO_ERROR_CANCELLED, _("Cancelled."));
    for (guint left = crew->works->len; left > 0 && crew->works->len > 0; left--) {
        const Work *work = crew->works->pdata[0];
        g_ptr_array_remove_index(crew->works, 0);
        work->type->done(work->owner, NULL, cancelled);
    }
}

gboolean rl_crew_progress(const RlCrew *crew, gint64 *age_us, double *fraction)
{
    if (crew->works->len == 0)
        return FALSE;
    Work *oldest = crew->works->pdata[0];
    *age_us = g_get_monotonic_time() - oldest->start_us;
    *fraction = (double)g_atomic_int_get(&oldest->progress) / PROGRESS_SCALE;
    return TRUE;
}
