/* Fills in a track's rows on several threads, by counting each rank's calls and then placing
 * them, and searches the rows. */
#include <rankline/capture/rows.h>

#include <rankline/base/memory.h>
#include <rankline/base/parallel.h>

#include "seek.h"

#define RECORDS_PER_THREAD 32768U
#define SIGNPOST_CALLS 16U
#define PREFETCH_AHEAD 24U
#define WIDEST_COPIED_FUNCTION 2U

/* Each thread counts the calls of each rank that enter in its blocks, learns where in the row they
 * go, and then writes its records there. */
typedef struct {
    guint32 enter, leave; /* the calls that take the rank's next records */
} Cursor;

typedef struct {
    const RlTrack *track;
    gsize first, end; /* blocks */
    Cursor *cursors;  /* for each rank */
} Worker;

/* The threads' cursors do not share a cache line. */
static gsize cursors_stride(const RlTrack *track)
{
    return (gsize)track->n_ranks + 16;
}

static gboolean make_room(RlRows *rows, const RlTrack *track)
{
    const gsize calls = track->n_records / 2;
    const guint threads = rl_count_threads(track->n_records / RECORDS_PER_THREAD,
                                           cursors_stride(track) * sizeof(Cursor));
    return rl_array_extend(&rows->rows, track->n_ranks, sizeof(RlRow)) &&
           rl_array_extend(&rows->calls, calls, sizeof(RlCall)) &&
           rl_array_extend(&rows->signposts, calls / SIGNPOST_CALLS, sizeof(guint32)) &&
           (track->function_width > WIDEST_COPIED_FUNCTION ||
            rl_array_extend(&rows->functions, calls * track->function_width + RL_PACKED_SLACK,
                            1)) &&
           rl_array_extend(&rows->cursors, threads * cursors_stride(track), sizeof(Cursor));
}

RlRows *rl_rows_new(const RlTrack *track)
{
    RlRows *rows = g_new0(RlRows, 1);
    if (rl_memory_get_refusal() || make_room(rows, track))
        return rows;
    rl_rows_free(rows);
    return NULL;
}

void rl_rows_free(RlRows *rows)
{
    rl_array_clear(&rows->rows);
    rl_array_clear(&rows->calls);
    rl_array_clear(&rows->signposts);
    rl_array_clear(&rows->functions);
    rl_array_clear(&rows->cursors);
    g_free(rows);
}

/* Each earlier record of the block has taken the depth up or down by one, so an enter's rank
 * follows from its number in the block and from the number of enters before it. A leave's does
 * likewise. */
static gpointer count_calls(gpointer data)
{
    const Worker worker = *(const Worker *)data;
    const RlBlock *blocks = worker.track->blocks.data;
    for (const RlBlock *block = blocks + worker.first; block < blocks + worker.end; block++) {
        gsize rank = block->depth;
        for (guint64 bits = block->enters; bits; bits &= bits - 1, rank += 2)
            worker.cursors[rank - (gsize)__builtin_ctzll(bits)].enter++;
    }
    return NULL;
}

/* Inlined once for each width of the functions that it copies. */
G_ALWAYS_INLINE static inline void scatter_block(const RlTrack *track, guint32 first,
                                                 Cursor *cursors, gsize width)
{
    RlCall *calls = track->rows->calls.data;
    guint8 *copies = track->rows->functions.data;
    const RlBlock block = *rl_track_block(track, first);
    const guint8 *function =
        RL_ITEMS(&track->functions, guint8) + (first + block.depth) / 2 * width;
    const guint64 leaves =
        ~block.enters & G_MAXUINT64 >> (64 - MIN(track->n_records - first, RL_BLOCK_RECORDS));
    gsize rank = block.depth;
    for (guint64 bits = block.enters; bits; bits &= bits - 1, rank += 2, function += width) {
        const guint32 at = (guint32)__builtin_ctzll(bits), call = cursors[rank - at].enter++;
        calls[call].enter = first + at;
        if (width > 0)
            memcpy(copies + call * width, function, width);
    }
    rank = (gsize)block.depth - 1;
    for (guint64 bits = leaves; bits; bits &= bits - 1, rank -= 2) {
        const guint32 at = (guint32)__builtin_ctzll(bits);
        calls[cursors[rank + at].leave++].leave = first + at;
    }
}

static gpointer scatter_records(gpointer data)
{
    const Worker worker = *(const Worker *)data;
    const RlTrack *track = worker.track;
    for (gsize block = worker.first; block < worker.end; block++) {
        const guint32 first = (guint32)block * RL_BLOCK_RECORDS;
        if (track->function_width == 1)
            scatter_block(track, first, worker.cursors, 1);
        else if (track->function_width == WIDEST_COPIED_FUNCTION)
            scatter_block(track, first, worker.cursors, WIDEST_COPIED_FUNCTION);
        else
            scatter_block(track, first, worker.cursors, 0);
    }
    return NULL;
}

/* Turns the counts into the indices where each thread begins to write. */
static void lay_out_rows(const RlTrack *track, const Worker *workers, guint count)
{
    RlRow *rows = track->rows->rows.data;
    const guint32 *signposts = track->rows->signposts.data;
    for (guint32 rank = 0, at = 0; rank < track->n_ranks; rank++) {
        const guint32 start = at;
        for (const Worker *worker = workers; worker < workers + count; worker++) {
            const guint32 calls = worker->cursors[rank].enter;
            const guint32 open = rank < RL_ITEMS(&track->blocks, RlBlock)[worker->first].depth;
            worker->cursors[rank] = (Cursor){at, at - open};
            at += calls;
        }
        rows[rank] = (RlRow){RL_ITEMS(&track->rows->calls, RlCall) + start, signposts, at - start};
        signposts += rows[rank].length / SIGNPOST_CALLS;
    }
}

static void put_up_signposts(const RlTrack *track)
{
    guint32 *signpost = track->rows->signposts.data;
    const RlRow *row = track->rows->rows.data;
    for (const RlRow *end = row + track->n_ranks; row < end; row++)
        for (guint32 index = SIGNPOST_CALLS - 1; index < row->length; index += SIGNPOST_CALLS)
            *signpost++ = row->calls[index].leave;
}

const RlRow *rl_track_fill_rows(const RlTrack *track)
{
    RlRows *rows = track->rows;
    if (!g_once_init_enter(&rows->filled))
        return rows->filled;
    const RlRefusal refuse = rl_memory_get_refusal();
    if (refuse && !make_room(rows, track)) {
        refuse();
        g_assert_not_reached();
    }
    const guint count = (guint)(rows->cursors.length / cursors_stride(track));
    Cursor *cursors = memset(rows->cursors.data, 0, rows->cursors.length * sizeof *cursors);
    g_autofree Worker *workers = g_new(Worker, count);
    for (guint i = 0; i < count; i++)
        workers[i] =
            (Worker){track, track->blocks.length * i / count,
                     track->blocks.length * (i + 1) / count, cursors + i * cursors_stride(track)};
    rl_run_parallel(count_calls, workers, sizeof *workers, count);
    lay_out_rows(track, workers, count);
    rl_run_parallel(scatter_records, workers, sizeof *workers, count);
    put_up_signposts(track);
    rl_array_clear(&rows->cursors);
    g_once_init_leave(&rows->filled, rows->rows.data);
    return rows->filled;
}

gboolean rl_call_is_unfinished(const RlTrack *track, const RlCall *call)
{
    const gsize at = rl_array_search(&track->unfinished, sizeof(guint32), call->leave);
    return at < track->unfinished.length &&
           RL_ITEMS(&track->unfinished, guint32)[at] == call->leave;
}

static inline gint64 leave_at(const void *calls, guint32 index)
{
    return ((const RlCall *)calls)[index].leave;
}

static inline gint64 signpost_at(const void *signposts, guint32 index)
{
    return ((const guint32 *)signposts)[index];
}

guint32 rl_track_find_call(const RlTrack *track, guint32 rank, guint32 record)
{
    const RlRow *row = rl_track_row(track, rank);
    guint32 index;
    rl_seek_between(row->calls, leave_at, 0, row->length, &(gint64){record}, 1, &index);
    return index;
}

void rl_track_find_calls(const RlTrack *track, guint32 rank, const guint32 *records, guint count,
                         guint32 *indices)
{
    g_autofree gint64 *keys = g_new(gint64, count);
    for (guint i = 0; i < count; i++)
        keys[i] = records[i];
    const RlRow *row = rl_track_row(track, rank);
    if (row->length < SIGNPOST_CALLS) {
        rl_seek_between(row->calls, leave_at, 0, row->length, keys, count, indices);
        return;
    }
    /* The signposts stay in the cache, and leave each search a single page of the row to read. */
    rl_seek_ascending(row->signposts, signpost_at, row->length / SIGNPOST_CALLS, keys, count,
                      indices);
    for (guint i = 0; i < count; i++)
        indices[i] = MIN(indices[i] * SIGNPOST_CALLS, row->length - (SIGNPOST_CALLS - 1));
    for (guint i = 0; i < count; i++) {
        /* Without fetching ahead, drawing takes 15% longer. */
        const RlCall *soon = row->calls + indices[MIN(i + PREFETCH_AHEAD, count - 1)];
        __builtin_prefetch(soon);
        __builtin_prefetch(soon + SIGNPOST_CALLS / 2);
        __builtin_prefetch(soon + SIGNPOST_CALLS - 1);
        const RlCall *call = row->calls + indices[i];
#pragma GCC unroll 4
        for (gsize step = SIGNPOST_CALLS / 2; step > 0; step /= 2)
            call += step & -(gsize)(call[step - 1].leave < records[i]);
        indices[i] = (guint32)(call - row->calls);
    }
}
