#include <rankline/track.h>

void rl_track_free(RlTrack *track)
{
    for (guint32 rank = 0; rank < rl_track_ranks(track); rank++)
        rl_column_clear(&RL_ITEMS(&track->rows, RlColumn)[rank]);
    RlColumn *const columns[] = {&track->rows,       &track->blocks, &track->distances,
                                 &track->unfinished, &track->gaps,   &track->flushes,
                                 &track->instants,   &track->args};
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

/* Searches calls[low, high) for every record in step, so that their cache misses overlap. */
static void search_together(const RlCall *calls, guint32 low, guint32 high, const guint32 *records,
                            guint count, guint32 *indices)
{
    for (guint i = 0; i < count; i++)
        indices[i] = low;
    for (guint32 length = high - low; length > 0; length /= 2) {
        const guint32 half = length / 2, skip = length - half;
        for (guint i = 0; i < count; i++)
            indices[i] += skip & -(guint32)(calls[indices[i] + half].leave < records[i]);
    }
}

guint32 rl_track_find_call(const RlTrack *track, guint32 rank, guint32 record)
{
    const RlColumn *row = rl_track_row(track, rank);
    guint32 index;
    search_together(row->data, 0, (guint32)row->length, &record, 1, &index);
    return index;
}

void rl_track_find_calls(const RlTrack *track, guint32 rank, const guint32 *records, guint count,
                         guint32 *indices)
{
    enum {
        GROUP = 32
    };
    if (count == 0)
        return;
    /* The last record of each group is found first. The others then lie between two of those. */
    const RlCall *calls = rl_track_call(track, rank, 0);
    guint32 low = rl_track_find_call(track, rank, records[0]);
    const guint32 high = rl_track_find_call(track, rank, records[count - 1]);
    for (guint start = 0; start < count; start += GROUP * GROUP) {
        const guint length = MIN(count - start, GROUP * GROUP);
        const guint groups = (length + GROUP - 1) / GROUP;
        guint32 lasts[GROUP], ends[GROUP];
        for (guint group = 0; group < groups; group++)
            lasts[group] = records[start + MIN((group + 1) * GROUP, length) - 1];
        search_together(calls, low, high, lasts, groups, ends);
        for (guint group = 0; group < groups; group++) {
            const guint at = start + group * GROUP;
            search_together(calls, low, ends[group], records + at, MIN(GROUP, count - at),
                            indices + at);
            low = ends[group];
        }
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
