/* Threads that share one piece of work with the thread that starts them. */
#pragma once

#include <rankline/base/base.h>

#define RL_THREADS 2U

typedef struct RlHelper RlHelper;

/* Calls `work(data)` on a new thread. NULL if there is none to be had: the caller then does the
 * work itself. `name` is static. */
RlHelper *rl_helper_start(const char *name, GThreadFunc work, gpointer data);

/* Waits for it to end, and frees it. */
void rl_helper_join(RlHelper *helper);

/* Calls `work(items + i * size)` for each of `count` items at once, and waits for them all. */
void rl_run_parallel(GThreadFunc work, gpointer items, gsize size, guint count);

/* Each thread can be cancelled, and the first reports progress for all. `progress` may be NULL. */
static inline RlProgress rl_progress_for_thread(const RlProgress *progress, guint thread)
{
    return !progress     ? (RlProgress){0}
           : thread == 0 ? *progress
                         : (RlProgress){.cancellable = progress->cancellable};
}
