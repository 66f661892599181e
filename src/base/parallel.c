#include <rankline/base/parallel.h>

#include <pthread.h>
#include <sched.h>

struct RlHelper {
    const char *name;
    GThreadFunc work;
    gpointer data;
    cpu_set_t cores; /* that it may use once it has begun */
    pthread_t thread;
};

static gpointer run_helper(gpointer data)
{
    const RlHelper *helper = data;
    pthread_setname_np(pthread_self(), helper->name);
    if (CPU_COUNT(&helper->cores) > 1)
        sched_setaffinity(0, sizeof helper->cores, &helper->cores);
    return helper->work(helper->data);
}

/* Linux often queues a new thread behind its parent while another core idles, for longer than a
 * frame lasts. GThread cannot say where a thread is to begin. */
static void begin_elsewhere(RlHelper *helper, pthread_attr_t *attributes)
{
    if (sched_getaffinity(0, sizeof helper->cores, &helper->cores) != 0 ||
        CPU_COUNT(&helper->cores) < 2)
        return;
    cpu_set_t others = helper->cores;
    CPU_CLR((gsize)sched_getcpu(), &others);
    pthread_attr_setaffinity_np(attributes, sizeof others, &others);
}

RlHelper *rl_helper_start(const char *name, GThreadFunc work, gpointer data)
{
    RlHelper *helper = g_new(RlHelper, 1);
    *helper = (RlHelper){.name = name, .work = work, .data = data};
    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
    begin_elsewhere(helper, &attributes);
    if (pthread_create(&helper->thread, &attributes, run_helper, helper) != 0)
        g_clear_pointer(&helper, g_free);
    pthread_attr_destroy(&attributes);
    return helper;
}

void rl_helper_join(RlHelper *helper)
{
    pthread_join(helper->thread, NULL);
    g_free(helper);
}

void rl_run_parallel(GThreadFunc work, gpointer items, gsize size, guint count)
{
    g_autofree RlHelper **helpers = g_new0(RlHelper *, count);
    for (guint i = 1; i < count; i++)
        helpers[i] = rl_helper_start("rankline", work, (char *)items + i * size);
    for (guint i = 0; i < count; i++) {
        if (helpers[i])
            rl_helper_join(helpers[i]);
        else
            work((char *)items + i * size);
    }
}
