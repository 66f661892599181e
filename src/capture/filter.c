/* Builds the capture that is left after hiding, and says what was hidden. One thread filters a
 * track's records while another builds from those that stay. */
#include <rankline/capture/filter.h>

#include <rankline/base/pipeline.h>
#include <rankline/capture/builder.h>
#include <rankline/capture/measure.h>
#include <rankline/capture/separate.h>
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

/* Feeds the builder the calls of its source's track whose byte in `hidden` is 0, down to
 * `max_rank`, and marks their records in `kept`. A cancelled `progress` ends it early. */
static void filter_records(RlBuilder *builder, guint32 track, const guint8 *hidden,
                           guint32 max_rank, RlBitset *kept, const RlProgress *progress)
{
    const RlCapture *capture = rl_builder_capture(builder)->source;
    const RlRange whole = rl_range_whole(capture);
    g_autofree guint32 *depths = g_new0(guint32, rl_capture_track(capture, track)->n_ranks + 1);
    Source source = {.filter = {hidden, depths, max_rank}, .kept = kept->words};
    rl_walk_init(&source.walk, capture, track, &whole, progress);
    /* On one thread, hiding takes 15 to 18% longer. */
    const guint buffers = rl_count_slices(capture, track, &whole) > 1 ? BUFFERS : 1;
    RlPipeline *pipeline = rl_pipeline_start(fill_buffer, &source, sizeof(Buffer), buffers);
    for (gboolean more = TRUE; more;) {
        Buffer *buffer = rl_pipeline_take(pipeline);
        more = buffer->count == BUFFER_BATCHES;
        for (guint i = 0; i < buffer->count; i++)
            rl_builder_add(builder, &buffer->batches[i]);
        rl_pipeline_give_back(pipeline, buffer);
    }
    rl_pipeline_free(pipeline);
    rl_walk_clear(&source.walk);
    rl_bitset_seal(kept);
}

static gboolean is_empty(const RlFilter *filter)
{
    return !(filter->hide && filter->hide[0]) && filter->max_rank == RL_NONE &&
           filter->track == RL_NONE;
}

RlCapture *rl_filter_apply(const RlFilter *filter, RlCapture *source, const RlProgress *progress,
                           GError **error)
{
    if (is_empty(filter))
        return rl_capture_ref(source);
    g_autofree guint8 *hidden = rl_names_match(&source->facts->functions,
                                               (const char *const *)filter->hide, RL_MATCH_WHOLE);
    g_autoptr(RlBuilder) builder = rl_builder_new(source);
    for (guint32 track = 0; track < source->tracks->len; track++) {
        const RlTrack *from = rl_capture_track(source, track);
        rl_builder_begin_track(builder, from->name, from->async);
        rl_builder_set_gpu(builder, from->gpu);
        RlBitset kept;
        const gboolean shown = rl_builder_need(builder, rl_bitset_init(&kept, from->n_records)) &&
                               (filter->track == RL_NONE || filter->track == track);
        if (shown)
            filter_records(builder, track, hidden, filter->max_rank, &kept, progress);
        rl_builder_take_kept(builder, shown ? from : NULL, &kept);
    }
    return rl_progress_check(progress, error) ? rl_builder_finish(builder, error) : NULL;
}

char *rl_filter_describe(const RlFilter *filter, const RlCapture *shown)
{
    if (is_empty(filter))
        return NULL;
    g_autoptr(GString) items = g_string_new(NULL);
    for (char *const *pattern = filter->hide; pattern && *pattern; pattern++) {
        g_autofree char *safe = rl_text_safe(*pattern, strlen(*pattern));
        g_string_append_printf(items, "%s, ", safe);
    }
    if (filter->max_rank != RL_NONE) {
        g_string_append_printf(items, _("ranks above %u"), filter->max_rank);
        g_string_append(items, ", ");
    }
    if (filter->track != RL_NONE) {
        g_autofree char *name = rl_track_title(rl_capture_track(shown, filter->track));
        g_string_append_printf(items, _("all tracks but %s"), name ? name : "1");
        g_string_append(items, ", ");
    }
    g_string_truncate(items, items->len - 2);
    if (!rl_has(shown->facts, RL_CALLS))
        return g_strdup_printf(_("Hidden: %s"), items->str);
    const guint64 calls = shown->source->n_calls - shown->n_calls;
    return g_strdup_printf(ngettext("Hidden: %s (%s call)", "Hidden: %s (%s calls)", (gulong)calls),
                           items->str, rl_count_text((gint64)calls).text);
}
