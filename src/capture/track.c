/* Searches a track's packed blocks by depth and by time. */
#include <rankline/capture/rows.h>

#include "seek.h"

void rl_track_free(RlTrack *track)
{
    RlArray *const arrays[] = {&track->blocks,  &track->distances,  &track->functions,
                               &track->floors,  &track->unfinished, &track->gaps,
                               &track->flushes, &track->instants,   &track->args};
    for (gsize i = 0; i < G_N_ELEMENTS(arrays); i++)
        rl_array_clear(arrays[i]);
    rl_bitset_clear(&track->kept);
    g_clear_pointer(&track->rows, rl_rows_free);
    g_clear_pointer(&track->totaller, rl_totaller_free);
    g_free(track->name);
    g_free(track);
}

guint32 rl_track_depth(const RlTrack *track, guint32 record)
{
    if (record >= track->n_records)
        return 0;
    const RlBlock *block = rl_track_block(track, record);
    const guint32 enters = rl_count_bits(rl_bits_below(block->enters, record));
    return (guint32)block->depth + 2 * enters - record % RL_BLOCK_RECORDS;
}

static int block_floor(const RlBlock *block)
{
    return (int)block->depth + rl_depth_delta(block->enters, RL_BLOCK_RECORDS).lowest;
}

guint32 rl_track_find_enter(const RlTrack *track, guint32 record)
{
    const guint32 *floors = track->floors.data;
    for (const guint32 depth = rl_track_depth(track, record);;) {
        if (record % RL_FLOOR_RECORDS == 0 && floors[record / RL_FLOOR_RECORDS - 1] >= depth)
            record -= RL_FLOOR_RECORDS;
        else if (record % RL_BLOCK_RECORDS == 0 &&
                 block_floor(rl_track_block(track, record - 1)) >= (int)depth)
            record -= RL_BLOCK_RECORDS;
        else if (rl_track_depth(track, --record) < depth)
            return record;
    }
}

guint32 *rl_track_find_enclosing(const RlTrack *track, guint32 record)
{
    guint32 rank = rl_track_depth(track, record), *enters = g_new0(guint32, rank + 1);
    while (rank > 0)
        enters[--rank] = record = rl_track_find_enter(track, record);
    return enters;
}

guint32 rl_track_find_leave(const RlTrack *track, guint32 enter)
{
    const guint32 *floors = track->floors.data, rank = rl_track_depth(track, enter + 1) - 1;
    for (guint32 record = enter + 1;;) {
        if (record % RL_FLOOR_RECORDS == 0 && floors[record / RL_FLOOR_RECORDS] > rank)
            record += RL_FLOOR_RECORDS;
        else if (record % RL_BLOCK_RECORDS == 0 &&
                 block_floor(rl_track_block(track, record)) > (int)rank)
            record += RL_BLOCK_RECORDS;
        else if (rl_track_depth(track, ++record) == rank)
            return record - 1;
    }
}

/* Bit i: record i of the block enters a call of rank 0. */
static guint64 block_roots(const RlBlock *block)
{
    guint64 roots = 0;
    int rank = (int)block->depth;
    for (guint64 bits = block->enters; bits; bits &= bits - 1, rank += 2)
        roots |= (bits & -bits) * (__builtin_ctzll(bits) == rank);
    return roots;
}

gint64 rl_track_idle_time(const RlTrack *track, guint32 first, guint32 end)
{
    gint64 ns = 0;
    for (gsize start = first - first % RL_BLOCK_RECORDS; start < end; start += RL_BLOCK_RECORDS) {
        const RlBlock *block = rl_track_block(track, (guint32)start);
        if (!block->steps || RL_ITEMS(&track->floors, guint32)[start / RL_FLOOR_RECORDS] > 0)
            continue;
        for (guint64 bits = block_roots(block) & block->steps; bits; bits &= bits - 1) {
            const guint32 record = (guint32)start + (guint32)__builtin_ctzll(bits);
            if (record >= first && record < end)
                ns += rl_track_tick(track, record) - rl_track_tick(track, record - 1);
        }
    }
    return ns;
}

/* The number of blocks that begin before `ns`, found by galloping out from `hint`. */
static gsize count_blocks_before(const RlTrack *track, gint64 ns, gsize hint)
{
    const RlBlock *blocks = track->blocks.data;
    const gsize count = track->blocks.length;
    gsize low = MIN(hint, count), high = low;
    for (gsize step = 1; low > 0 && blocks[low - 1].base >= ns; step *= 4) {
        high = low - 1;
        low -= MIN(step, low);
    }
    for (gsize step = 1; high < count && blocks[high].base < ns; step *= 4) {
        low = high + 1;
        high = MIN(high + step, count);
    }
    RL_BISECT(low, high, i, blocks[i].base < ns);
    return low;
}

guint32 rl_track_find_tick(const RlTrack *track, gint64 ns, guint32 hint)
{
    const guint32 before = (guint32)count_blocks_before(track, ns, hint / RL_BLOCK_RECORDS);
    if (before == 0)
        return 0;
    const guint32 first = (before - 1) * RL_BLOCK_RECORDS;
    const RlBlock *block = rl_track_block(track, first);
    guint64 steps = block->steps >> 1 << 1;
    for (guint32 n = 1; steps && rl_block_tick(track, block, n) < ns; n++)
        steps &= steps - 1;
    return steps ? first + (guint32)__builtin_ctzll(steps)
                 : MIN(first + RL_BLOCK_RECORDS, track->n_records);
}

static inline gint64 base_at(const void *blocks, guint32 index)
{
    return ((const RlBlock *)blocks)[index].base;
}

void rl_track_find_hints(const RlTrack *track, const gint64 *times, guint count, guint32 *hints)
{
    rl_seek_ascending(track->blocks.data, base_at, (guint32)track->blocks.length, times, count,
                      hints);
    for (guint i = 0; i < count; i++) {
        if (hints[i] == 0)
            continue;
        const RlBlock *block = &RL_ITEMS(&track->blocks, RlBlock)[hints[i] - 1];
        /* Without fetching these ticks ahead, drawing takes 17% longer. */
        for (gsize at = 0; at < (gsize)block->width * RL_BLOCK_RECORDS; at += RL_CACHE_LINE_BYTES)
            __builtin_prefetch(RL_ITEMS(&track->distances, guint8) + block->offset + at);
        hints[i] *= RL_BLOCK_RECORDS;
    }
}

guint32 rl_track_ordinal(const RlTrack *track, guint32 record)
{
    return (record + rl_track_depth(track, record)) / 2;
}

/* Inlined once for each width. */
G_ALWAYS_INLINE static inline guint32 find_function(const guint8 *functions, guint width,
                                                    gsize first, gsize end, const guint8 *wanted)
{
    while (first < end && !wanted[rl_packed_number(functions, width, first)])
        first++;
    return (guint32)first;
}

guint32 rl_track_find_function(const RlTrack *track, guint32 first, guint32 end,
                               const guint8 *wanted)
{
    const guint8 *functions = track->functions.data;
    return track->function_width == 1   ? find_function(functions, 1, first, end, wanted)
           : track->function_width == 2 ? find_function(functions, 2, first, end, wanted)
                                        : find_function(functions, 4, first, end, wanted);
}

guint64 rl_track_match_block(const RlTrack *track, gsize block, const guint8 *wanted)
{
    const RlBlock *own = &RL_ITEMS(&track->blocks, const RlBlock)[block];
    guint32 ordinal = (guint32)(block * RL_BLOCK_RECORDS + own->depth) / 2;
    guint64 matches = 0;
    for (guint64 enters = own->enters; enters; enters &= enters - 1)
        matches |= (enters & -enters) * wanted[rl_track_function(track, ordinal++)];
    return matches;
}

guint32 rl_track_record_of_ordinal(const RlTrack *track, guint32 ordinal)
{
    /* Each earlier call has entered, and all but those that are open have left. */
    const gint64 latest = MIN(2 * (gint64)ordinal, track->n_records);
    guint32 low = (guint32)MAX(latest - track->n_ranks, 0);
    RL_BISECT(low, (guint32)latest, record, rl_track_ordinal(track, record + 1) <= ordinal);
    return low;
}

guint32 rl_track_real_end(const RlTrack *track)
{
    guint32 end = track->n_records;
    for (gsize i = track->unfinished.length;
         i > 0 && RL_ITEMS(&track->unfinished, guint32)[i - 1] == end - 1; i--)
        end--;
    return end > 0 && rl_track_tick(track, end - 1) == rl_track_tick(track, track->n_records - 1)
               ? end
               : track->n_records;
}
