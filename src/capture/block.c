/* Between batches and the blocks that a track keeps. */
#include "builder-private.h"

static guint8 *extend_packed(RlArray *array, gsize bytes)
{
    guint8 *start = rl_array_extend(array, bytes + RL_PACKED_SLACK, 1);
    array->length -= start ? RL_PACKED_SLACK : 0;
    return start;
}

static gboolean every_tick_differs(const gint64 ticks[RL_BLOCK_RECORDS])
{
    gint64 signs = ticks[1] - ticks[0] - 1;
#pragma GCC unroll 8
    for (gsize i = 2; i < RL_BLOCK_RECORDS; i++)
        signs |= ticks[i] - ticks[i - 1] - 1;
    return signs >= 0;
}

/* Keeps each tick once, and returns a bit for each record after the first that has a new one. */
static guint64 find_steps(const RlBatch *batch, gint64 distinct[RL_BLOCK_RECORDS])
{
    guint64 steps = 0;
    *distinct = batch->ticks[0];
    for (guint i = 1; i < batch->count; i++) {
        const gboolean differs = batch->ticks[i] != batch->ticks[i - 1];
        *(distinct += differs) = batch->ticks[i];
        steps |= (guint64)differs << i;
    }
    return steps;
}

static gboolean pack_ticks(RlTrack *track, const RlBatch *batch, RlBlock *block)
{
    const gint64 base = batch->ticks[0], last = batch->ticks[batch->count - 1];
    const guint width = rl_packed_width((guint64)(last - base));
    block->base = base;
    block->steps = track->blocks.length > 0 && base > track->last_ns;
    block->offset = track->distances.length & 0xffffffffffU;
    block->width = width & 0xfU;
    track->last_ns = last;
    guint8 *out = extend_packed(&track->distances, (gsize)RL_BLOCK_RECORDS * width);
    if (!out || width == 0)
        return out != NULL;
    if (batch->count == RL_BLOCK_RECORDS && every_tick_differs(batch->ticks)) {
        block->steps |= G_MAXUINT64 << 1;
        rl_pack_ticks(out, width, batch->ticks, base);
    } else {
        gint64 distinct[RL_BLOCK_RECORDS] = {0};
        const guint64 steps = find_steps(batch, distinct);
        block->steps |= steps;
        rl_pack_ticks(out, width, distinct, base);
        track->distances.length -= (gsize)(RL_BLOCK_RECORDS - 1 - rl_count_bits(steps)) * width;
    }
    return TRUE;
}

static void unpack_ticks(const RlTrack *track, const RlBlock *block, guint skipped, gint64 *ticks)
{
    const guint64 steps = block->steps >> 1;
    if (steps == G_MAXUINT64 >> 1 && skipped == 0) {
        rl_unpack_ticks(RL_ITEMS(&track->distances, guint8) + block->offset, block->width, ticks,
                        block->base);
    } else if (steps == 0) {
        for (gsize i = 0; i < RL_BLOCK_RECORDS; i++)
            ticks[i] = block->base;
    } else {
        gint64 distinct[RL_BLOCK_RECORDS];
        rl_unpack_ticks(RL_ITEMS(&track->distances, guint8) + block->offset, block->width, distinct,
                        block->base);
        const gint64 *tick = distinct + rl_count_bits(rl_bits_below(steps, skipped));
        guint64 later = steps >> skipped;
#pragma GCC unroll 4
        for (gsize i = 0; i < RL_BLOCK_RECORDS; i++, later >>= 1) {
            ticks[i] = *tick;
            tick += later & 1;
        }
    }
}

/* Follows the depth through the block, for the track's ranks and floors. */
static gboolean pack_depths(RlTrack *track, const RlBatch *batch, guint32 depth, RlBlock *block)
{
    const RlDepthDelta delta = rl_depth_delta(batch->enters, batch->count);
    if (track->blocks.length % (RL_FLOOR_RECORDS / RL_BLOCK_RECORDS) == 0 &&
        !RL_APPEND(&track->floors, guint32, RL_NONE))
        return FALSE;
    guint32 *floor = &RL_ITEMS(&track->floors, guint32)[track->floors.length - 1];
    *floor = MIN(*floor, (guint32)((int)depth + delta.lowest));
    track->n_ranks = MAX(track->n_ranks, depth + (guint8)delta.highest);
    block->enters = batch->enters;
    block->depth = depth & 0xfffffU;
    return TRUE;
}

/* Spreads the track's functions out in place, last first. */
static gboolean widen_functions(RlTrack *track, guint width)
{
    const guint old = track->function_width;
    const gsize calls = old ? track->functions.length / old : 0;
    if (!extend_packed(&track->functions, calls * (width - old)))
        return FALSE;
    guint8 *bytes = track->functions.data;
    for (gsize i = calls; i-- > 0;)
        memcpy(bytes + i * width, &(guint64){GUINT64_TO_LE(rl_packed_number(bytes, old, i))},
               width);
    track->function_width = width;
    return TRUE;
}

static guint function_width(guint32 functions)
{
    return rl_packed_width(MAX(functions, 2) - 1);
}

static gboolean pack_functions(RlTrack *track, const RlBatch *batch, guint32 functions)
{
    const guint width = function_width(functions);
    if (G_UNLIKELY(width > track->function_width) && !widen_functions(track, width))
        return FALSE;
    guint8 *out = extend_packed(&track->functions, (gsize)batch->calls * width);
    if (out)
        rl_pack_functions(out, width, batch->functions);
    return out != NULL;
}

gboolean rl_track_has_room(const RlTrack *track, guint32 functions)
{
    const gsize most = RL_BLOCK_RECORDS * sizeof(gint64) + RL_PACKED_SLACK;
    return function_width(functions) <= track->function_width &&
           (track->blocks.length + 1) * sizeof(RlBlock) < track->blocks.capacity &&
           track->distances.length + most < track->distances.capacity &&
           track->functions.length + most < track->functions.capacity;
}

gboolean rl_track_is_settled(const RlTrack *track, gsize blocks)
{
    if (blocks >= MIN(track->blocks.length, track->n_records / RL_BLOCK_RECORDS))
        return FALSE;
    const guint32 next = (guint32)blocks * RL_BLOCK_RECORDS;
    return rl_track_block(track, next)->offset + RL_PACKED_SLACK <= track->distances.length &&
           (gsize)rl_track_ordinal(track, next) * track->function_width + RL_PACKED_SLACK <=
               track->functions.length;
}

gboolean rl_track_append_block(RlTrack *track, const RlBatch *batch, guint32 depth,
                               guint32 functions)
{
    RlBlock block = {0};
    if (!pack_ticks(track, batch, &block))
        return FALSE;
    track->still_blocks = block.steps ? 0 : track->still_blocks + 1;
    track->most_still_blocks = MAX(track->most_still_blocks, track->still_blocks);
    return pack_depths(track, batch, depth, &block) && pack_functions(track, batch, functions) &&
           rl_array_append(&track->blocks, &block, sizeof block);
}

void rl_track_decode(const RlTrack *track, guint32 first, guint32 end, RlBatch *batch)
{
    const RlBlock *block = rl_track_block(track, first);
    const guint skipped = first % RL_BLOCK_RECORDS;
    batch->count = MIN(RL_BLOCK_RECORDS - skipped, end - first);
    batch->enters = block->enters >> skipped & G_MAXUINT64 >> (64 - batch->count);
    batch->calls = rl_count_bits(batch->enters);
    unpack_ticks(track, block, skipped, batch->ticks);
    rl_unpack_functions(RL_ITEMS(&track->functions, guint8) +
                            (gsize)rl_track_ordinal(track, first) * track->function_width,
                        track->function_width, batch->functions);
}
