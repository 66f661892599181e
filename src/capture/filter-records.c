/* One thread filters a track's records while another builds from those that stay. */
#include "filter-records.h"

#include <rankline/base/pipeline.h>
#include <rankline/capture/walk.h>

#define BUFFER_BATCHES 256U
#define BUFFERS 8U

typedef struct {
    const guint8 *hidden; /* for each function */
    guint32 *depth;       /* the top of a stack: among open calls, those not hidden by name */
    guint32 max_rank;
} Filter;

/* Copies the records that stay, and returns a bit for each. Which calls are hidden is as
 * good as random, so nothing branches on it. */
G_NO_INLINE static guint64 filter_batch(Filter *filter, const RlBatch *batch, RlBatch *out)
{
    Filter at = *filter;
    const guint32 *function = batch->functions;
    const guint64 enters = batch->enters;
    guint64 kept = 0, kept_enters = 0, bit = 1;
    gsize count = 0, calls = 0;
    for (const gint64 *tick = batch->ticks, *end = tick + batch->count; tick < end;
         tick++, bit <<= 1) {
        guint64 keep;
        out->ticks[count] = *tick;
        if (enters & bit) {
            const guint32 named = !at.hidden[out->functions[calls] = *function++], rank = *at.depth;
            *++at.depth = rank + named;
            keep = named & (rank <= at.max_rank);
            kept_enters |= keep << count;
            calls += (gsize)keep;
        } else {
            at.depth--;
            keep = (at.depth[1] - at.depth[0]) & (*at.depth <= at.max_rank);
        }
        kept |= bit & -keep;
        count += (gsize)keep;
    }
    out->count = (guint)count;
    out->calls = (guint)calls;
    out->enters = kept_enters;
    *filter = at;
    return kept;
}

typedef struct {
    guint count; /* only the last is not full */
    RlBatch batches[BUFFER_BATCHES];
} Buffer;

typedef struct {
    RlWalk walk;
    Filter filter;
    guint64 *kept; /* the next word of bits */
} Source;

static gboolean fill_buffer(gpointer memory, gpointer data)
{
    Buffer *buffer = memory;
    Source *source = data;
    for (buffer->count = 0; buffer->count < BUFFER_BATCHES && rl_walk_refill(&source->walk);)
        *source->kept++ =
            filter_batch(&source->filter, &source->walk.batch, &buffer->batches[buffer->count++]);
    return buffer->count == BUFFER_BATCHES;
}

void rl_filter_records(RlBuilder *builder, guint32 track, const guint8 *hidden, guint32 max_rank,
                       RlBitset *kept, const RlProgress *progress)
{
    const RlCapture *capture = rl_builder_capture(builder)->source;
    const RlRange whole = rl_range_whole(capture);
    g_autofree guint32 *depths = g_new0(guint32, rl_capture_track(capture, track)->n_ranks + 1);
    Source source = {.filter = {hidden, depths, max_rank}, .kept = kept->words};
    rl_walk_init(&source.walk, capture, track, &whole, progress);
    /* On one thread, hiding takes 15 to 18% longer. */
    RlPipeline *pipeline = rl_count_slices(capture, track, &whole) > 1
                               ? rl_pipeline_start(fill_buffer, &source, sizeof(Buffer), BUFFERS)
                               : NULL;
    g_autofree Buffer *own = pipeline ? NULL : g_new(Buffer, 1);
    for (gboolean more = TRUE; more;) {
        Buffer *buffer = pipeline ? rl_pipeline_take(pipeline) : own;
        more = pipeline ? buffer->count == BUFFER_BATCHES : fill_buffer(buffer, &source);
        for (guint i = 0; i < buffer->count; i++)
            rl_builder_add(builder, &buffer->batches[i]);
        if (pipeline)
            rl_pipeline_give_back(pipeline, buffer);
    }
    g_clear_pointer(&pipeline, rl_pipeline_free);
    rl_walk_clear(&source.walk);
    rl_bitset_seal(kept);
}
