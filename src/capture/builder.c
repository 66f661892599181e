/* Gathers enters and leaves into blocks, and finishes them as a capture. */
#include <rankline/capture/builder.h>

#include <rankline/capture/separate.h>

#include "builder-private.h"
#include "follower.h"

/* A track that is being fed. */
typedef struct {
    RlTrack *track;
    guint32 depth, block_depth; /* after the waiting records, and before them */
    gint64 last_ns;             /* G_MININT64 before the track's first record */
    RlBatch waiting;            /* what does not yet fill a block */
} Feed;

struct RlBuilder {
    RlCapture *capture;
    Feed *feed;           /* the current one */
    GPtrArray *feeds;     /* of the tracks that are fed in turns, by number; or else of just one */
    RlFollower *follower; /* NULL for a capture that is made from another */
    GError *error;
};

static void free_series(gpointer data)
{
    RlSeries *series = data;
    rl_array_clear(&series->samples);
    g_free(series->name);
    g_free(series);
}

static RlBuilder *new_builder(RlFacts *facts)
{
    RlBuilder *builder = g_new0(RlBuilder, 1);
    builder->capture = g_atomic_rc_box_new0(RlCapture);
    builder->capture->tracks = g_ptr_array_new_with_free_func((GDestroyNotify)rl_track_free);
    builder->capture->facts = facts;
    builder->capture->costs = g_new0(RlCosts *, 1);
    builder->feeds = g_ptr_array_new_with_free_func(g_free);
    g_ptr_array_add(builder->feeds, builder->feed = g_new0(Feed, 1));
    return builder;
}

RlBuilder *rl_builder_new(RlCapture *source)
{
    RlFacts *facts = source ? source->facts : g_new0(RlFacts, 1);
    RlBuilder *builder = new_builder(facts);
    if (source)
        builder->capture->source = rl_capture_ref(source);
    else
        facts->series = g_ptr_array_new_with_free_func(free_series);
    builder->follower = source ? NULL : rl_follower_new();
    return builder;
}

RlBuilder *rl_builder_new_inferred(RlCapture *recorded)
{
    RlFacts *facts = g_memdup2(recorded->facts, sizeof *facts);
    facts->recorded = rl_capture_ref(recorded);
    for (guint kind = 0; kind < RL_N_NOTICES; kind++)
        facts->notices[kind].detail = g_strdup(facts->notices[kind].detail);
    return new_builder(facts);
}

void rl_builder_free(RlBuilder *builder)
{
    if (builder->follower)
        rl_follower_finish(builder->follower, FALSE, 0);
    g_clear_pointer(&builder->capture, rl_capture_unref);
    g_ptr_array_unref(builder->feeds);
    g_clear_error(&builder->error);
    g_free(builder);
}

const RlCapture *rl_builder_capture(const RlBuilder *builder)
{
    return builder->capture;
}

RlFacts *rl_builder_facts(RlBuilder *builder)
{
    return builder->capture->facts;
}

RlNotice *rl_builder_notice(RlBuilder *builder, RlNoticeKind kind)
{
    return &builder->capture->facts->notices[kind];
}

const GError *rl_builder_error(const RlBuilder *builder)
{
    return builder->error;
}

void rl_builder_fail(RlBuilder *builder, GError *error)
{
    if (builder->error)
        g_clear_error(&error);
    else
        builder->error = error;
}

void rl_builder_check(RlBuilder *builder, const RlProgress *progress)
{
    if (!builder->error)
        rl_progress_check(progress, &builder->error);
}

void rl_builder_fail_memory(RlBuilder *builder)
{
    if (!builder->error)
        rl_fail_memory(&builder->error);
}

void rl_builder_refuse(RlBuilder *builder, const char *what, guint64 limit)
{
    if (!builder->error)
        rl_fail_limit(&builder->error, what, limit);
}

guint32 rl_builder_name(RlBuilder *builder, RlNames *names, const char *name, gsize length)
{
    if (length > RL_MAX_NAME_BYTES)
        rl_builder_refuse(builder, _("bytes in one name"), RL_MAX_NAME_BYTES);
    if (builder->error)
        return 0;
    const guint32 function = rl_names_add(names, name, length);
    if (G_LIKELY(function < RL_MAX_FUNCTIONS))
        return function;
    rl_builder_need(builder, function != RL_NONE);
    rl_builder_refuse(builder, _("functions"), RL_MAX_FUNCTIONS);
    return 0;
}

guint32 rl_builder_function(RlBuilder *builder, const char *name, gsize length)
{
    return rl_builder_name(builder, &builder->capture->facts->functions, name, length);
}

static void append_block(RlBuilder *builder, const RlBatch *batch)
{
    const guint32 functions = rl_names_count(&builder->capture->facts->functions);
    if (builder->error)
        return;
    const Feed *feed = builder->feed;
    rl_builder_need(builder,
                    builder->follower
                        ? rl_follower_append(builder->follower, feed->track, batch,
                                             feed->block_depth, functions)
                        : rl_track_append_block(feed->track, batch, feed->block_depth, functions));
    builder->feed->block_depth += 2 * batch->calls - batch->count;
    if (builder->feed->track->n_ranks > RL_MAX_RANKS)
        rl_builder_refuse(builder, _("ranks"), RL_MAX_RANKS);
    if ((builder->capture->n_calls += batch->calls) > RL_MAX_CALLS)
        rl_builder_refuse(builder, _("calls"), RL_MAX_CALLS);
}

static void append_waiting(RlBuilder *builder)
{
    if (builder->feed->waiting.count > 0)
        append_block(builder, &builder->feed->waiting);
    rl_batch_empty(&builder->feed->waiting);
}

void rl_builder_put(RlBuilder *builder, gint64 ns, guint32 function)
{
    if (function == RL_LEAVE && builder->feed->depth == 0)
        return;
    builder->feed->last_ns = MAX(ns, builder->feed->last_ns);
    builder->feed->depth =
        function == RL_LEAVE ? builder->feed->depth - 1 : builder->feed->depth + 1;
    builder->feed->track->n_records++;
    if (rl_batch_push(&builder->feed->waiting, builder->feed->last_ns, function))
        append_waiting(builder);
}

void rl_builder_add(RlBuilder *builder, const RlBatch *batch)
{
    if (batch->count == 0)
        return;
    builder->feed->last_ns = batch->ticks[batch->count - 1];
    builder->feed->depth += 2 * batch->calls - batch->count;
    builder->feed->track->n_records += batch->count;
    if (builder->feed->waiting.count == 0 && batch->count == RL_BLOCK_RECORDS) {
        append_block(builder, batch);
        return;
    }
    for (guint done = 0; done < batch->count;) {
        done += rl_batch_append(&builder->feed->waiting, batch, done);
        if (builder->feed->waiting.count == RL_BLOCK_RECORDS)
            append_waiting(builder);
    }
}

guint32 rl_builder_ranks(const RlBuilder *builder)
{
    const RlDepthDelta waiting =
        rl_depth_delta(builder->feed->waiting.enters, builder->feed->waiting.count);
    return MAX(builder->feed->track->n_ranks, builder->feed->block_depth + (guint8)waiting.highest);
}

guint32 rl_builder_records(const RlBuilder *builder)
{
    return builder->feed->track->n_records;
}

guint32 rl_builder_depth(const RlBuilder *builder)
{
    return builder->feed->depth;
}

gint64 rl_builder_last_ns(const RlBuilder *builder)
{
    return builder->feed->last_ns;
}

static void mark(RlBuilder *builder, RlArray *marks, guint32 record)
{
    rl_builder_need(builder, RL_APPEND(marks, guint32, record));
}

void rl_builder_abandon(RlBuilder *builder, gint64 ns)
{
    mark(builder, &builder->feed->track->unfinished, builder->feed->track->n_records);
    rl_builder_put(builder, ns, RL_LEAVE);
    builder->capture->n_unfinished++;
}

static void abandon_all(RlBuilder *builder)
{
    while (builder->feed->depth > 0 && !builder->error)
        rl_builder_abandon(builder, builder->feed->last_ns);
}

void rl_builder_gap(RlBuilder *builder)
{
    abandon_all(builder);
    mark(builder, &builder->feed->track->gaps, builder->feed->track->n_records);
}

void rl_builder_flush(RlBuilder *builder)
{
    mark(builder, &builder->feed->track->flushes, builder->feed->track->n_records);
}

void rl_builder_args(RlBuilder *builder, guint32 label)
{
    RlTrack *track = builder->feed->track;
    rl_builder_need(builder, RL_APPEND(&track->args, RlArgs, track->n_records, label));
}

void rl_builder_take_instants(RlBuilder *builder, RlArray *instants)
{
    builder->feed->track->instants = *instants;
    *instants = (RlArray){0};
}

static RlArray take_marks(const RlTrack *track, RlArray *given)
{
    RlArray marks = *given;
    *given = (RlArray){0};
    rl_array_sort(&marks, sizeof(guint32), rl_compare_numbers);
    marks.length = rl_array_search(&marks, sizeof(guint32), track->n_records + 1);
    return marks;
}

void rl_builder_take_marks(RlBuilder *builder, RlArray *gaps, RlArray *flushes)
{
    builder->feed->track->gaps = take_marks(builder->feed->track, gaps);
    builder->feed->track->flushes = take_marks(builder->feed->track, flushes);
}

static void copy_kept_marks(RlBuilder *builder, const RlArray *from, RlArray *to,
                            gboolean only_kept)
{
    const RlBitset *kept = &builder->feed->track->kept;
    for (gsize i = 0; i < from->length; i++) {
        const guint32 record = RL_ITEMS(from, guint32)[i];
        if (!only_kept || rl_bitset_has(kept, record))
            mark(builder, to, rl_bitset_count_below(kept, record));
    }
}

void rl_builder_take_kept(RlBuilder *builder, const RlTrack *from, RlBitset *kept)
{
    RlTrack *to = builder->feed->track;
    to->kept = *kept;
    *kept = (RlBitset){0};
    to->left_out = !from;
    if (!from)
        return;
    copy_kept_marks(builder, &from->unfinished, &to->unfinished, TRUE);
    copy_kept_marks(builder, &from->gaps, &to->gaps, FALSE);
    builder->capture->n_unfinished += to->unfinished.length;
    rl_builder_need(builder, rl_array_append_all(&to->instants, from->instants.data,
                                                 from->instants.length, sizeof(RlInstant)));
}

static void copy_recorded_marks(RlBuilder *builder, const RlArray *from, RlArray *to)
{
    const guint32 track = builder->capture->tracks->len - 1;
    for (gsize i = 0; i < from->length; i++)
        mark(builder, to, rl_record_from_file(builder->capture, track, RL_ITEMS(from, guint32)[i]));
}

void rl_builder_copy_recorded_marks(RlBuilder *builder)
{
    const RlTrack *file = rl_capture_track(builder->capture->facts->recorded, 0);
    copy_recorded_marks(builder, &file->gaps, &builder->feed->track->gaps);
    copy_recorded_marks(builder, &file->flushes, &builder->feed->track->flushes);
}

void rl_builder_end_track(RlBuilder *builder)
{
    RlTrack *track = builder->feed->track;
    if (!track || track->rows)
        return;
    abandon_all(builder);
    append_waiting(builder);
    if (!builder->error)
        rl_builder_need(builder, (track->rows = rl_rows_new(track)) != NULL);
    builder->capture->n_ranks = MAX(builder->capture->n_ranks, track->n_ranks);
}

void rl_builder_begin_track(RlBuilder *builder, const char *name, gboolean async)
{
    rl_builder_end_track(builder);
    if (builder->capture->tracks->len == RL_MAX_TRACKS)
        rl_builder_refuse(builder, _("tracks"), RL_MAX_TRACKS);
    builder->feed->track = g_new0(RlTrack, 1);
    builder->feed->track->name = name ? rl_text_safe(name, strlen(name)) : NULL;
    builder->feed->track->async = async;
    builder->feed->last_ns = G_MININT64;
    g_ptr_array_add(builder->capture->tracks, builder->feed->track);
}

void rl_builder_switch_track(RlBuilder *builder, guint32 number, const char *name)
{
    if (number == builder->feeds->len)
        g_ptr_array_add(builder->feeds, g_new0(Feed, 1));
    builder->feed = builder->feeds->pdata[number];
    if (!builder->feed->track)
        rl_builder_begin_track(builder, NULL, FALSE);
    g_free(builder->feed->track->name);
    builder->feed->track->name = rl_text_safe(name, strlen(name));
}

void rl_builder_set_gpu(RlBuilder *builder, gboolean gpu)
{
    builder->feed->track->gpu = gpu;
}

void rl_builder_set_process(RlBuilder *builder, guint32 process)
{
    builder->feed->track->process = process;
}

RlCapture *rl_builder_finish(RlBuilder *builder, GError **error)
{
    if (!builder->feed->track)
        rl_builder_begin_track(builder, NULL, FALSE);
    for (guint i = 0; i < builder->feeds->len; i++) {
        builder->feed = builder->feeds->pdata[i];
        rl_builder_end_track(builder);
    }
    if (builder->error) {
        g_propagate_error(error, g_steal_pointer(&builder->error));
        return NULL;
    }
    if (!builder->capture->source && !builder->capture->facts->recorded)
        rl_clock_measure(builder->capture);
    if (builder->follower)
        rl_follower_finish(g_steal_pointer(&builder->follower), TRUE,
                           rl_names_count(&builder->capture->facts->functions));
    return g_steal_pointer(&builder->capture);
}
