#include <rankline/track.h>

void rl_track_free(RlTrack *track)
{
    for (guint32 rank = 0; rank < rl_track_ranks(track); rank++)
        rl_column_clear(&RL_ITEMS(&track->rows, RlColumn)[rank]);
    for (gsize rank = 0; rank < track->signposts.length; rank++)
        rl_column_clear(&RL_ITEMS(&track->signposts, RlColumn)[rank]);
    RlColumn *const columns[] = {&track->signposts, &track->rows,       &track->blocks,
                                 &track->distances, &track->unfinished, &track->gaps,
                                 &track->flushes,   &track->instants,   &track->args};
    for (gsize i = 0; i < G_N_ELEMENTS(columns); i++)
        rl_column_clear(columns[i]);
    rl_bitset_clear(&track->kept);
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
    while (low < high) {
        const gsize middle = low + (high - low) / 2;
        __builtin_prefetch(&blocks[low + (middle - low) / 2]);
        __builtin_prefetch(&blocks[middle + (high - middle) / 2]);
        if (blocks[middle].base < ns)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

guint32 rl_track_find_tick(const RlTrack *track, gint64 ns, guint32 hint)
{
    const guint32 before = (guint32)count_blocks_before(track, ns, hint / RL_BLOCK_RECORDS);
    if (before == 0)
        return 0;
    const guint32 first = (before - 1) * RL_BLOCK_RECORDS;
    const RlBlock *block = rl_track_block(track, first);
    guint64 steps = block->steps;
    for (guint32 n = 1; steps && rl_block_tick(track, block, n) < ns; n++)
        steps &= steps - 1;
    return steps ? first + (guint32)__builtin_ctzll(steps)
                 : MIN(first + RL_BLOCK_RECORDS, track->n_records);
}

/* What is searched: a row by its calls' leaves, its signposts, or the blocks by their first ticks.
 */
typedef gint64 (*KeyAt)(const void *items, guint32 index);

static inline gint64 leave_at(const void *calls, guint32 index)
{
    return ((const RlCall *)calls)[index].leave;
}

static inline gint64 signpost_at(const void *signposts, guint32 index)
{
    return ((const guint32 *)signposts)[index];
}

static inline gint64 base_at(const void *blocks, guint32 index)
{
    return ((const RlBlock *)blocks)[index].base;
}

/* Searches `length` items from each of `indices` for its key, all in step, so that their cache
 * misses overlap. */
static inline __attribute__((always_inline)) void search_from(const void *items, KeyAt key_at,
                                                              guint32 length, const gint64 *keys,
                                                              guint count, guint32 *indices)
{
    for (; length > 0; length /= 2) {
        const guint32 half = length / 2, skip = length - half;
        for (guint i = 0; i < count; i++)
            indices[i] += skip & -(guint32)(key_at(items, indices[i] + half) < keys[i]);
    }
}

static inline __attribute__((always_inline)) void search_together(const void *items, KeyAt key_at,
                                                                  guint32 low, guint32 high,
                                                                  const gint64 *keys, guint count,
                                                                  guint32 *indices)
{
    for (guint i = 0; i < count; i++)
        indices[i] = low;
    search_from(items, key_at, high - low, keys, count, indices);
}

/* The last key of each group is found first. The others then lie between two of those. */
static inline __attribute__((always_inline)) void search_ascending(const RlColumn *column,
                                                                   KeyAt key_at, const gint64 *keys,
                                                                   guint count, guint32 *indices)
{
    enum {
        GROUP = 64
    };
    guint32 low = 0;
    for (guint start = 0; start < count; start += GROUP * GROUP) {
        const guint length = MIN(count - start, GROUP * GROUP),
                    groups = (length + GROUP - 1) / GROUP;
        gint64 bounds[GROUP + 1] = {keys[start]};
        guint32 found[GROUP + 1];
        for (guint group = 0; group < groups; group++)
            bounds[group + 1] = keys[start + MIN((group + 1) * GROUP, length) - 1];
        search_together(column->data, key_at, low, (guint32)column->length, bounds, groups + 1,
                        found);
        for (guint group = 0, at = start; group < groups; group++, at += GROUP)
            search_together(column->data, key_at, found[group], found[group + 1], keys + at,
                            MIN(GROUP, count - at), indices + at);
        low = found[groups];
    }
}

guint32 rl_track_find_call(const RlTrack *track, guint32 rank, guint32 record)
{
    const RlColumn *row = rl_track_row(track, rank);
    guint32 index;
    search_together(row->data, leave_at, 0, (guint32)row->length, &(gint64){record}, 1, &index);
    return index;
}

void rl_track_find_calls(const RlTrack *track, guint32 rank, const guint32 *records, guint count,
                         guint32 *indices)
{
    g_autofree gint64 *keys = g_new(gint64, count);
    for (guint i = 0; i < count; i++)
        keys[i] = records[i];
    const RlColumn *row = rl_track_row(track, rank);
    if (row->length < RL_SIGNPOST_CALLS) {
        search_together(row->data, leave_at, 0, (guint32)row->length, keys, count, indices);
        return;
    }
    /* The signposts stay in the cache, and leave each search a single page of the row to read. */
    search_ascending(&RL_ITEMS(&track->signposts, RlColumn)[rank], signpost_at, keys, count,
                     indices);
    for (guint i = 0; i < count; i++)
        indices[i] =
            MIN(indices[i] * RL_SIGNPOST_CALLS, (guint32)row->length - (RL_SIGNPOST_CALLS - 1));
    for (guint i = 0; i < count; i += RL_SIGNPOST_CALLS)
        search_from(row->data, leave_at, RL_SIGNPOST_CALLS - 1, keys + i,
                    MIN(count - i, RL_SIGNPOST_CALLS), indices + i);
}

void rl_track_find_hints(const RlTrack *track, const gint64 *times, guint count, guint32 *hints)
{
    search_ascending(&track->blocks, base_at, times, count, hints);
    for (guint i = 0; i < count; i++) {
        if (hints[i] > 0)
            __builtin_prefetch(RL_ITEMS(&track->distances, guint8) +
                               RL_ITEMS(&track->blocks, RlBlock)[hints[i] - 1].offset);
        hints[i] *= RL_BLOCK_RECORDS;
    }
}

guint32 rl_track_place(const RlTrack *track, guint32 record)
{
    return (record + rl_track_depth(track, record)) / 2;
}

guint32 rl_track_record_of_place(const RlTrack *track, guint32 place)
{
    guint32 low = 0, high = track->n_records;
    while (low < high) {
        const guint32 middle = low + (high - low) / 2;
        if (rl_track_place(track, middle + 1) <= place)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

gboolean rl_call_is_unfinished(const RlTrack *track, const RlCall *call)
{
    const gsize at = rl_column_search(&track->unfinished, sizeof(guint32), call->leave);
    return at < track->unfinished.length &&
           RL_ITEMS(&track->unfinished, guint32)[at] == call->leave;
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
