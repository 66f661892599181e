/* Work done off the main loop, with progress and cancellation. Whoever takes the results owns a
 * group, and its tasks end with it. A window's groups share a root, which knows of all their tasks
 * and emits "changed" when one starts or ends. */
#pragma once

#include <rankline/view/scene.h>

#include "defer.h"

typedef struct {
    /* Runs on another thread. Returns a result, or NULL with an error. */
    gpointer (*run)(const RlScene *scene, gconstpointer input, const RlProgress *progress,
                    GError **error);
    /* Runs on the main loop and takes the result, unless the task was dropped. */
    void (*done)(gpointer owner, gpointer result, const GError *error);
    GDestroyNotify free_input, free_result;
    gboolean concurrent; /* otherwise a task drops the group's earlier one of its type */
} RlTaskType;

#define RL_TYPE_TASK_GROUP (rl_task_group_get_type())
G_DECLARE_FINAL_TYPE(RlTaskGroup, rl_task_group, RL, TASK_GROUP, GObject)

/* With a NULL `root` it is one. `owner` is borrowed, and is what `done` gets. */
RlTaskGroup *rl_task_group_new(RlTaskGroup *root, gpointer owner);

/* Drops its tasks, or a root's all, and lets no more start. The second also unrefs it. */
void rl_task_group_close(RlTaskGroup *self);
void rl_task_group_free(RlTaskGroup *self);

/* Copies `scene`, which may be NULL, and takes `input`. */
void rl_task_group_start(RlTaskGroup *self, const RlTaskType *type, const RlScene *scene,
                         gpointer input);

/* A NULL `type` means any. */
void rl_task_group_drop(RlTaskGroup *self, const RlTaskType *type);
gboolean rl_task_group_is_running(RlTaskGroup *self, const RlTaskType *type);

/* Owners hear of it as G_IO_ERROR_CANCELLED. */
void rl_task_group_cancel(RlTaskGroup *self);

/* FALSE when idle. Else gives the age and the progress (negative if unknown) of the oldest task. */
gboolean rl_task_group_get_progress(RlTaskGroup *self, gint64 *age_us, double *fraction);
