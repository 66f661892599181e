/* Decides how many threads a job gets, and runs it on them. */
#include <rankline/base/parallel.h>

/* What all the threads of one job may take for themselves, once there are more than two. */
#define THREAD_MEMORY_BYTES ((gsize)64 << 20)

static gint assumed_cores; /* atomic */

void rl_set_cores(guint cores)
{
    g_atomic_int_set(&assumed_cores, (gint)cores);
}

guint rl_count_threads(gsize tasks, gsize bytes_each)
{
    if (tasks <= 1)
        return 1;
    const guint assumed = (guint)g_atomic_int_get(&assumed_cores);
    const gsize cores = assumed ? assumed : g_get_num_processors();
    const gsize affordable = MAX(THREAD_MEMORY_BYTES / (bytes_each + 1), 2);
    return (guint)MIN(MIN(tasks, cores), affordable);
}

/* These threads are new and not a pool's, so that they inherit the caller's priority. */
void rl_run_parallel(GThreadFunc work, gpointer items, gsize size, guint count)
{
    g_autofree GThread **threads = g_new0(GThread *, count);
    for (guint i = 1; i < count; i++)
        threads[i] = g_thread_try_new("rankline", work, (char *)items + i * size, NULL);
    for (guint i = 0; i < count; i++) {
        if (threads[i])
            g_thread_join(threads[i]);
        else
            work((char *)items + i * size);
    }
}
