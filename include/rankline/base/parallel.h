/* Threads that share one piece of work with the thread that starts them. */
#pragma once

#include <rankline/base/base.h>

/* How many threads to use for this many `tasks`, if each thread needs `bytes_each` of its own: at
 * least one, and no more than there are cores. */
guint rl_count_threads(gsize tasks, gsize bytes_each);

/* Acts as if the machine had this many cores; 0 undoes that. */
void rl_set_cores(guint cores);

/* Calls `work(items + i * size)` for each of `count` items at once, and waits for them all. Where
 * no thread is to be had, the caller's does the work. */
void rl_run_parallel(GThreadFunc work, gpointer items, gsize size, guint count);

/* Each thread can be cancelled, and the first reports progress for all. `progress` may be NULL. */
static inline RlProgress rl_progress_for_thread(const RlProgress *progress, guint thread)
{
    return !progress     ? (RlProgress){0}
           : thread == 0 ? *progress
                         : (RlProgress){.cancellable = progress->cancellable};
}
