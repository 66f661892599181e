/* Runs each task on a thread of its own, and delivers its result on the main loop. */
#include "task-group.h"

#include <unistd.h>

#define PROGRESS_SCALE 1000
/* Work can take every core, and the main loop must still get most of one. */
#define WORKER_NICENESS 5

struct _RlTaskGroup {
    GObject parent;
    RlTaskGroup *root; /* NULL in a root */
    gpointer owner;
    GQueue tasks; /* in a root: oldest first */
    gboolean closed;
};

typedef struct {
    RlTaskGroup *group; /* NULL once dropped */
    const RlTaskType *type;
    gpointer input, result;
    RlScene *scene;
    GCancellable *cancellable;
    GError *error;
    gint64 start_us;
    gint progress; /* atomic */
} Task;

G_DEFINE_FINAL_TYPE(RlTaskGroup, rl_task_group, G_TYPE_OBJECT)

static RlTaskGroup *root_of(RlTaskGroup *self)
{
    return self->root ? self->root : self;
}

static void finalize(GObject *object)
{
    g_clear_object(&RL_TASK_GROUP(object)->root);
    G_OBJECT_CLASS(rl_task_group_parent_class)->finalize(object);
}

static void rl_task_group_class_init(RlTaskGroupClass *class)
{
    G_OBJECT_CLASS(class)->finalize = finalize;
    g_signal_new("changed", RL_TYPE_TASK_GROUP, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL, G_TYPE_NONE,
                 0);
}

static void rl_task_group_init(RlTaskGroup *self)
{
}

RlTaskGroup *rl_task_group_new(RlTaskGroup *root, gpointer owner)
{
    RlTaskGroup *self = g_object_new(RL_TYPE_TASK_GROUP, NULL);
    g_set_object(&self->root, root);
    self->owner = owner;
    return self;
}

static Task *find_task(RlTaskGroup *self, const RlTaskType *type)
{
    for (const GList *link = root_of(self)->tasks.head; link; link = link->next) {
        Task *task = link->data;
        if ((!self->root || task->group == self) && (!type || task->type == type))
            return task;
    }
    return NULL;
}

/* Returns its owner. */
static gpointer drop(Task *task)
{
    RlTaskGroup *group = g_steal_pointer(&task->group);
    g_queue_remove(&root_of(group)->tasks, task);
    g_cancellable_cancel(task->cancellable);
    return group->owner;
}

void rl_task_group_drop(RlTaskGroup *self, const RlTaskType *type)
{
    for (Task *task; (task = find_task(self, type));)
        drop(task);
}

void rl_task_group_close(RlTaskGroup *self)
{
    self->closed = TRUE;
    rl_task_group_drop(self, NULL);
}

void rl_task_group_free(RlTaskGroup *self)
{
    rl_task_group_close(self);
    g_object_unref(self);
}

static void note_progress(double fraction, gpointer data)
{
    g_atomic_int_set(&((Task *)data)->progress, (gint)(fraction * PROGRESS_SCALE));
}

static gpointer run_task(gpointer data)
{
    g_autoptr(GTask) handle = data;
    Task *task = g_task_get_task_data(handle);
    const RlProgress progress = {task->cancellable, note_progress, task};
    /* On Linux this holds for one thread and those it starts, so it must not be a pooled one. */
    if (nice(WORKER_NICENESS) < 0)
        g_debug("The worker keeps its priority.");
    if (rl_progress_check(&progress, &task->error))
        task->result = task->type->run(task->scene, task->input, &progress, &task->error);
    g_task_return_boolean(handle, TRUE);
    return NULL;
}

static void free_task(gpointer data)
{
    g_autofree Task *task = data;
    if (task->result && task->type->free_result)
        task->type->free_result(task->result);
    if (task->input && task->type->free_input)
        task->type->free_input(task->input);
    g_clear_pointer(&task->scene, rl_scene_free);
    g_clear_error(&task->error);
    g_object_unref(task->cancellable);
}

static void deliver(Task *task, gpointer result, const GError *error)
{
    g_autoptr(RlTaskGroup) root = g_object_ref(root_of(task->group));
    task->type->done(drop(task), result, error);
    g_signal_emit_by_name(root, "changed");
}

static void finish_task(GObject *source, GAsyncResult *result, gpointer data)
{
    Task *task = data;
    if (task->group)
        deliver(task, g_steal_pointer(&task->result), task->error);
    rl_defer(free_task, task);
}

void rl_task_group_start(RlTaskGroup *self, const RlTaskType *type, const RlScene *scene,
                         gpointer input)
{
    RlTaskGroup *root = root_of(self);
    Task *task = g_new(Task, 1);
    *task = (Task){.group = self,
                   .type = type,
                   .input = input,
                   .scene = scene ? rl_scene_copy(scene) : NULL,
                   .cancellable = g_cancellable_new(),
                   .start_us = g_get_monotonic_time(),
                   .progress = -1};
    if (self->closed || root->closed) {
        free_task(task);
        return;
    }
    if (!type->concurrent)
        rl_task_group_drop(self, type);
    g_queue_push_tail(&root->tasks, task);
    GTask *handle = g_task_new(NULL, NULL, finish_task, task);
    g_task_set_task_data(handle, task, NULL);
    g_thread_unref(g_thread_new("rankline-work", run_task, handle));
    g_signal_emit_by_name(root, "changed");
}

gboolean rl_task_group_is_running(RlTaskGroup *self, const RlTaskType *type)
{
    return find_task(self, type) != NULL;
}

/* Owners are told at once: a read from a silent pipe may never return to say that it stopped. What
 * they start on hearing of it goes on. */
void rl_task_group_cancel(RlTaskGroup *self)
{
    g_autoptr(GError) cancelled =
        g_error_new_literal(G_IO_ERROR, G_IO_ERROR_CANCELLED, _("Cancelled."));
    g_autoptr(GList) tasks = g_list_copy(root_of(self)->tasks.head);
    for (const GList *link = tasks; link; link = link->next) {
        Task *task = link->data;
        if (task->group && (!self->root || task->group == self))
            deliver(task, NULL, cancelled);
    }
}

gboolean rl_task_group_get_progress(RlTaskGroup *self, gint64 *age_us, double *fraction)
{
    Task *oldest = find_task(self, NULL);
    if (!oldest)
        return FALSE;
    *age_us = g_get_monotonic_time() - oldest->start_us;
    *fraction = (double)g_atomic_int_get(&oldest->progress) / PROGRESS_SCALE;
    return TRUE;
}
