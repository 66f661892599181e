/* Passes buffers between the thread that fills them and the one that uses them. */
#include <rankline/base/pipeline.h>

#include <rankline/base/parallel.h>

struct RlPipeline {
    RlFill fill;
    gpointer data;
    char *buffers;
    GAsyncQueue *empty, *full; /* the pipeline itself, among the empty, says to stop */
    GThread *thread;
};

static gpointer fill_buffers(gpointer data)
{
    const RlPipeline *pipeline = data;
    gpointer buffer;
    for (gboolean more = TRUE; more && (buffer = g_async_queue_pop(pipeline->empty)) != data;) {
        more = pipeline->fill(buffer, pipeline->data);
        g_async_queue_push(pipeline->full, buffer);
    }
    return NULL;
}

RlPipeline *rl_pipeline_start(RlFill fill, gpointer data, gsize size, guint count)
{
    RlPipeline *pipeline = g_new(RlPipeline, 1);
    *pipeline = (RlPipeline){
        fill, data, g_malloc_n(count, size), g_async_queue_new(), g_async_queue_new(), NULL};
    for (guint i = 0; i < count; i++)
        g_async_queue_push(pipeline->empty, pipeline->buffers + i * size);
    if (rl_count_threads(count, 0) > 1)
        pipeline->thread = g_thread_try_new("rankline-ahead", fill_buffers, pipeline, NULL);
    return pipeline;
}

gpointer rl_pipeline_take(RlPipeline *pipeline)
{
    if (pipeline->thread)
        return g_async_queue_pop(pipeline->full);
    gpointer buffer = g_async_queue_pop(pipeline->empty);
    pipeline->fill(buffer, pipeline->data);
    return buffer;
}

void rl_pipeline_give_back(RlPipeline *pipeline, gpointer buffer)
{
    /* It is used again first, while it is in the cache. */
    g_async_queue_push_front(pipeline->empty, buffer);
}

void rl_pipeline_free(RlPipeline *pipeline)
{
    g_async_queue_push_front(pipeline->empty, pipeline);
    g_clear_pointer(&pipeline->thread, g_thread_join);
    g_async_queue_unref(pipeline->empty);
    g_async_queue_unref(pipeline->full);
    g_free(pipeline->buffers);
    g_free(pipeline);
}
