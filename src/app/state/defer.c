/* Runs deferred jobs one after another on a single thread. */
#include "defer.h"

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
