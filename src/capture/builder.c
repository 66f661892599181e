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
    return builder;
}

void rl_builder_free(RlBuilder *builder)
{
    g_clear_pointer(&builder->capture, rl_capture_unref);
    g_clear_error(&builder->error);
    rl_column_clear(&builder->cursors);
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
    if (G_LIKELY(function < RL_MAX_FUNCTIONS))
        return function;
    rl_builder_need(builder, function != RL_NONE);
    rl_builder_refuse(builder, _("functions"), RL_MAX_FUNCTIONS);
    return 0;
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
    guint8 *const start = rl_column_extend(&track->distances, (gsize)count * width + 16, 1);
    if (!rl_builder_need(builder, block && start))
        return;

    const gboolean stepped_in = track->blocks.length > 1 && ticks[0] > builder->packed_ns;
    guint64 steps = (guint64)stepped_in;
    builder->packed_ns = ticks[count - 1];
    guint8 *at = start;
    memset(at, 0, 16);
    at += stepped_in ? width : 0;
    guint64 bit = 2, last = 0;
    for (const gint64 *tick = ticks + 1, base = ticks[0], *end = span ? ticks + count : tick;
         tick < end; tick++, bit <<= 1) {
        const guint64 distance = GUINT64_TO_LE((guint64)(*tick - base));
        if (distance != last) {
            memcpy(at += width, &distance, 8);
            steps |= bit;
            last = distance;
        }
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

/* Gives the row at the builder's depth room for another call, and adds the row if it is new. */
static gboolean make_room(RlBuilder *builder)
{
    RlColumn *rows = &builder->track->rows;
    const guint32 rank = builder->depth;
    if (rank == RL_MAX_RANKS)
        rl_builder_refuse(builder, _("ranks"), RL_MAX_RANKS);
    if (builder->error ||
        (rank == rows->length &&
         !rl_builder_need(builder, RL_APPEND(&builder->cursors, RlRowCursor, NULL, NULL) &&
                                       RL_APPEND(rows, RlColumn, 0))))
        return FALSE;
    RlColumn *row = &RL_ITEMS(rows, RlColumn)[rank];
    row->length = row->capacity / sizeof(RlCall);
    if (!rl_builder_need(builder, rl_column_grow(row, (row->length + 1) * sizeof(RlCall))))
        return FALSE;
    RlCall *calls = row->data;
    RlRowCursor *cursors = builder->cursors.data;
    cursors[rank] = (RlRowCursor){calls + row->length, calls + row->capacity / sizeof(RlCall)};
    return TRUE;
}

/* Adds records that all fall in one block, until one needs room or cannot be added. This is the
 * hottest loop there is, so its state is in locals and it calls nothing. */
static guint32 add_to_block(RlBuilder *builder, const RlRecord *records, guint32 count)
{
    RlRowCursor *const top = builder->cursors.data, *cursor = top + builder->depth;
    const guint32 first = builder->track->n_records;
    gint64 *tick = builder->ticks + first % RL_BLOCK_RECORDS, last_ns = builder->last_ns;
    guint64 enters = builder->enters, bit = G_GUINT64_CONSTANT(1) << first % RL_BLOCK_RECORDS;
    guint32 number = first;
    for (; number != first + count; number++, records++, bit <<= 1) {
        const RlRecord record = *records;
        if (G_UNLIKELY(record.ns < last_ns))
            break;
        if (record.function != RL_LEAVE) {
            RlCall *call = cursor->call;
            if (G_UNLIKELY(call == cursor->limit))
                break;
            call->enter = number;
            call->function = record.function & 0xffffffU;
            enters |= bit;
            cursor++;
        } else {
            if (G_UNLIKELY(cursor == top))
                break;
            (--cursor)->call++->leave = number;
        }
        *tick++ = last_ns = record.ns;
    }
    builder->track->n_records = number;
    builder->depth = (guint32)(cursor - top);
    builder->last_ns = last_ns;
    builder->enters = enters;
    return number - first;
}

gsize rl_builder_add(RlBuilder *builder, const RlRecord *records, gsize count)
{
    gsize done = 0;
    while (done < count && !builder->error) {
        const guint32 room = RL_BLOCK_RECORDS - builder->track->n_records % RL_BLOCK_RECORDS;
        const guint32 added =
            add_to_block(builder, records + done, (guint32)MIN(room, count - done));
        done += added;
        if (added == room)
            pack_block(builder, RL_BLOCK_RECORDS);
        else if (done == count || records[done].ns < builder->last_ns ||
                 records[done].function == RL_LEAVE || !make_room(builder))
            break;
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

static gboolean end_row(const RlBuilder *builder, guint32 rank)
{
    RlColumn *row = &RL_ITEMS(&builder->track->rows, RlColumn)[rank];
    row->length = (gsize)(rl_builder_open_call(builder, rank) - RL_ITEMS(row, RlCall));
    if (!RL_APPEND(&builder->track->signposts, RlColumn, 0))
        return FALSE;
    const gsize count = row->length / RL_SIGNPOST_CALLS;
    guint32 *leaves = count
                          ? rl_column_extend(&RL_ITEMS(&builder->track->signposts, RlColumn)[rank],
                                             count, sizeof *leaves)
                          : NULL;
    for (gsize i = 0; leaves && i < count; i++)
        leaves[i] = RL_ITEMS(row, RlCall)[(i + 1) * RL_SIGNPOST_CALLS - 1].leave;
    return leaves || count == 0;
}

static void end_track(RlBuilder *builder)
{
    abandon_all(builder);
    if (!builder->error && builder->track->n_records % RL_BLOCK_RECORDS > 0)
        pack_block(builder, builder->track->n_records % RL_BLOCK_RECORDS);
    for (guint32 rank = 0; !builder->error && rank < rl_track_ranks(builder->track); rank++)
        rl_builder_need(builder, end_row(builder, rank));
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
    builder->cursors.length = 0;
    rl_builder_need(builder, RL_APPEND(&builder->cursors, RlRowCursor, NULL, NULL));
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
    if (!builder->capture->source)
        rl_clock_measure(builder->capture);
    return g_steal_pointer(&builder->capture);
}
