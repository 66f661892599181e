#include <rankline/builder.h>

#include "clock.h"

static void free_series(gpointer data)
{
    RlSeries *series = data;
    rl_column_clear(&series->samples);
    g_free(series->name);
    g_free(series);
}

RlBuilder *rl_builder_new(RlCapture *source)
{
    RlCapture *capture = g_atomic_rc_box_new0(RlCapture);
    capture->tracks = g_ptr_array_new_with_free_func((GDestroyNotify)rl_track_free);
    if (source) {
        capture->source = rl_capture_ref(source);
        capture->facts = source->facts;
    } else {
        capture->facts = g_new0(RlFacts, 1);
        capture->facts->series = g_ptr_array_new_with_free_func(free_series);
        rl_names_init(&capture->facts->functions);
        rl_names_init(&capture->facts->labels);
    }
    RlBuilder *builder = g_new0(RlBuilder, 1);
    builder->capture = capture;
    const gsize functions = rl_names_count(&capture->facts->functions);
    if (rl_builder_need(builder, rl_column_extend(&builder->called, functions, 1) != NULL))
        memset(builder->called.data, 0, functions);
    return builder;
}

void rl_builder_free(RlBuilder *builder)
{
    g_clear_pointer(&builder->capture, rl_capture_unref);
    g_clear_error(&builder->error);
    rl_column_clear(&builder->called);
    g_free(builder);
}

gboolean rl_builder_need(RlBuilder *builder, gboolean allocated)
{
    if (!allocated && !builder->error)
        rl_fail_memory(&builder->error);
    return allocated;
}

void rl_builder_refuse(RlBuilder *builder, const char *what, guint64 limit)
{
    if (!builder->error)
        rl_fail_limit(&builder->error, what, limit);
}

guint32 rl_builder_function(RlBuilder *builder, const char *name, gsize length)
{
    if (length > RL_MAX_NAME_BYTES)
        rl_builder_refuse(builder, _("bytes in one name"), RL_MAX_NAME_BYTES);
    if (builder->error)
        return 0;
    const guint32 function = rl_names_add(&builder->capture->facts->functions, name, length);
    if (function < builder->called.length)
        return function;
    rl_builder_need(builder, function != RL_NONE && RL_APPEND(&builder->called, guint8, 0));
    if (function >= RL_MAX_FUNCTIONS)
        rl_builder_refuse(builder, _("functions"), RL_MAX_FUNCTIONS);
    return builder->error ? 0 : function;
}

/* Stores the `count` records that wait in the builder as one block. */
static void pack_block(RlBuilder *builder, guint32 count)
{
    RlTrack *track = builder->track;
    const gint64 *ticks = builder->ticks;
    const guint64 span = (guint64)(ticks[count - 1] - ticks[0]);
    const guint width = span ? (guint)(71 - __builtin_clzll(span)) / 8 : 0;
    const gsize offset = track->distances.length;
    RlBlock *block = rl_column_extend(&track->blocks, 1, sizeof(RlBlock));
    /* Distances are written and read eight bytes at a time, whatever their width. */
    guint8 *const start = rl_column_extend(&track->distances, (gsize)count * width + 8, 1);
    if (!rl_builder_need(builder, block && start))
        return;

    guint64 steps = 0;
    guint8 *at = start;
    memset(at, 0, 8);
    for (guint32 i = 1; span && i < count; i++) {
        const guint64 stepped = ticks[i] != ticks[i - 1];
        const guint64 distance = GUINT64_TO_LE((guint64)(ticks[i] - ticks[0]));
        at += width & -stepped;
        memcpy(at, &distance, 8);
        steps |= stepped << i;
    }
    track->distances.length = offset + (gsize)(at - start) + width;
    const guint32 depth = builder->depth + count - 2 * rl_count_bits(builder->enters);
    *block = (RlBlock){ticks[0],     steps,           builder->enters, offset & 0xffffffffffU,
                       width & 0xfU, depth & 0xfffffU};
    builder->capture->n_calls += rl_count_bits(builder->enters);
    builder->enters = 0;
    if (builder->capture->n_calls > RL_MAX_CALLS)
        rl_builder_refuse(builder, _("calls"), RL_MAX_CALLS);
}

static gboolean add_rank(RlBuilder *builder)
{
    if (rl_track_ranks(builder->track) == RL_MAX_RANKS)
        rl_builder_refuse(builder, _("ranks"), RL_MAX_RANKS);
    return !builder->error &&
           rl_builder_need(builder, RL_APPEND(&builder->track->rows, RlColumn, 0));
}

/* Adds records that all fall in one block. The state is in locals, to stay in registers. */
static guint32 add_to_block(RlBuilder *builder, const RlRecord *records, guint32 count)
{
    RlTrack *track = builder->track;
    guint8 *called = builder->called.data;
    guint32 depth = builder->depth, record = track->n_records, added = 0;
    gint64 last_ns = builder->last_ns;
    guint64 enters = builder->enters;
    for (; added < count && G_LIKELY(records[added].ns >= last_ns); added++, record++) {
        const guint32 function = records[added].function;
        if (function != RL_LEAVE) {
            if (G_UNLIKELY(depth == rl_track_ranks(track)) && !add_rank(builder))
                break;
            RlCall *call =
                rl_column_extend(&RL_ITEMS(&track->rows, RlColumn)[depth], 1, sizeof(RlCall));
            if (G_UNLIKELY(!call)) {
                rl_builder_need(builder, FALSE);
                break;
            }
            *call = (RlCall){record, RL_NONE, function};
            called[function] = 1;
            enters |= G_GUINT64_CONSTANT(1) << record % RL_BLOCK_RECORDS;
            depth++;
        } else if (G_LIKELY(depth > 0)) {
            const RlColumn *row = rl_track_row(track, --depth);
            RL_ITEMS(row, RlCall)[row->length - 1].leave = record;
        } else {
            break;
        }
        builder->ticks[record % RL_BLOCK_RECORDS] = last_ns = records[added].ns;
    }
    track->n_records = record;
    builder->depth = depth;
    builder->last_ns = last_ns;
    builder->enters = enters;
    return added;
}

gsize rl_builder_add(RlBuilder *builder, const RlRecord *records, gsize count)
{
    gsize done = 0;
    while (done < count && !builder->error) {
        const guint32 room = RL_BLOCK_RECORDS - builder->track->n_records % RL_BLOCK_RECORDS;
        const guint32 added =
            add_to_block(builder, records + done, (guint32)MIN(room, count - done));
        done += added;
        if (added < room)
            break;
        pack_block(builder, RL_BLOCK_RECORDS);
    }
    return builder->error ? count : done;
}

void rl_builder_put(RlBuilder *builder, gint64 ns, guint32 function)
{
    rl_builder_add(builder, &(RlRecord){MAX(ns, builder->last_ns), function}, 1);
}

void rl_builder_abandon(RlBuilder *builder, gint64 ns)
{
    rl_builder_need(builder,
                    RL_APPEND(&builder->track->unfinished, guint32, builder->track->n_records));
    rl_builder_put(builder, ns, RL_LEAVE);
    builder->capture->n_unfinished++;
}

static void abandon_all(RlBuilder *builder)
{
    while (builder->depth > 0 && !builder->error)
        rl_builder_abandon(builder, builder->last_ns);
}

void rl_builder_gap(RlBuilder *builder)
{
    abandon_all(builder);
    rl_builder_need(builder, RL_APPEND(&builder->track->gaps, guint32, builder->track->n_records));
}

static void end_track(RlBuilder *builder)
{
    abandon_all(builder);
    if (!builder->error && builder->track->n_records % RL_BLOCK_RECORDS > 0)
        pack_block(builder, builder->track->n_records % RL_BLOCK_RECORDS);
    builder->capture->n_ranks = MAX(builder->capture->n_ranks, rl_track_ranks(builder->track));
}

void rl_builder_begin_track(RlBuilder *builder, const char *name, gboolean async)
{
    if (builder->track)
        end_track(builder);
    if (builder->capture->tracks->len == RL_MAX_TRACKS)
        rl_builder_refuse(builder, _("tracks"), RL_MAX_TRACKS);
    builder->track = g_new0(RlTrack, 1);
    builder->track->name = name ? rl_text_safe(name, strlen(name)) : NULL;
    builder->track->async = async;
    builder->last_ns = G_MININT64;
    g_ptr_array_add(builder->capture->tracks, builder->track);
}

RlCapture *rl_builder_finish(RlBuilder *builder, GError **error)
{
    if (!builder->track)
        rl_builder_begin_track(builder, NULL, FALSE);
    end_track(builder);
    if (builder->error) {
        g_propagate_error(error, g_steal_pointer(&builder->error));
        return NULL;
    }
    for (gsize function = 0; function < builder->called.length; function++)
        builder->capture->n_functions += RL_ITEMS(&builder->called, guint8)[function];
    if (!builder->capture->source)
        rl_clock_measure(builder->capture);
    return g_steal_pointer(&builder->capture);
}
