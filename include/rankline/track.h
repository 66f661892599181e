/* One thread's calls. Its records (each an enter or a leave) are numbered from 0; its calls are
 * kept in one sorted array for each rank. Every pointer returned here is borrowed from the track.
 */
#pragma once

#include <rankline/bitset.h>
#include <rankline/column.h>

/* Eleven bytes: nearly all of a capture's memory is these. */
typedef struct __attribute__((packed)) {
    guint32 enter, leave; /* record numbers */
    guint32 function : 24;
} RlCall;

#define RL_BLOCK_RECORDS 64U
#define RL_SIGNPOST_CALLS 64U

/* Sixty-four records. Each distinct tick among them is stored once, as its distance from `base`,
 * in as few bytes as the largest distance needs. */
typedef struct {
    gint64 base;
    guint64 steps;  /* bit i: record i has a later tick than record i - 1 */
    guint64 enters; /* bit i: record i enters a call */
    guint64 offset : 40;
    guint64 width : 4;
    guint64 depth : 20; /* calls open before the first record */
} RlBlock;

typedef struct {
    gint64 ns;
    guint32 label; /* in the capture's labels */
} RlInstant;

typedef struct {
    guint32 record; /* where the call enters */
    guint32 label;
} RlArgs;

typedef struct {
    char *name; /* NULL for the only thread of a Vivante capture */
    gboolean async;
    guint32 n_records;
    RlColumn rows;       /* an RlColumn of RlCall for each rank */
    RlColumn signposts;  /* for each rank, an RlColumn of guint32: where every 64th call leaves */
    RlColumn blocks;     /* RlBlock */
    RlColumn distances;  /* bytes */
    RlColumn unfinished; /* guint32: leave records that the capture did not hold */
    RlColumn gaps;       /* guint32: records that follow something unreadable */
    RlColumn flushes;    /* guint32: records that follow the driver writing out its buffer */
    RlColumn instants;   /* RlInstant, by time */
    RlColumn args;       /* RlArgs, by record */
    RlBitset kept;       /* in a filtered capture: which of the source's records are here */
} RlTrack;

void rl_track_free(RlTrack *track);

static inline guint32 rl_track_ranks(const RlTrack *track)
{
    return (guint32)track->rows.length;
}

static inline const RlColumn *rl_track_row(const RlTrack *track, guint32 rank)
{
    return &RL_ITEMS(&track->rows, const RlColumn)[rank];
}

static inline const RlCall *rl_track_call(const RlTrack *track, guint32 rank, guint32 index)
{
    return &RL_ITEMS(rl_track_row(track, rank), const RlCall)[index];
}

static inline const RlBlock *rl_track_block(const RlTrack *track, guint32 record)
{
    return &RL_ITEMS(&track->blocks, const RlBlock)[record / RL_BLOCK_RECORDS];
}

/* The tick of a block after `n` of its steps. */
static inline gint64 rl_block_tick(const RlTrack *track, const RlBlock *block, gsize n)
{
    const guint width = block->width;
    guint64 bytes;
    memcpy(&bytes, RL_ITEMS(&track->distances, guint8) + block->offset + n * width, 8);
    const guint64 mask = (G_GUINT64_CONSTANT(1) << 4 * width << 4 * width) - 1;
    return block->base + (gint64)(GUINT64_FROM_LE(bytes) & mask);
}

static inline gint64 rl_track_tick(const RlTrack *track, guint32 record)
{
    const RlBlock *block = rl_track_block(track, record);
    return rl_block_tick(track, block, rl_count_bits(block->steps << (63 - record % 64)));
}

static inline gint64 rl_call_duration(const RlTrack *track, const RlCall *call)
{
    return rl_track_tick(track, call->leave) - rl_track_tick(track, call->enter);
}

/* Whether the call lasts any time. Quicker than its duration. */
static inline gboolean rl_call_is_measured(const RlTrack *track, const RlCall *call)
{
    if (call->enter / 64 != call->leave / 64)
        return rl_call_duration(track, call) > 0;
    const guint64 steps = rl_track_block(track, call->enter)->steps;
    return steps << (63 - call->leave % 64) >> (63 - call->leave % 64) >> call->enter % 64 > 1;
}

/* The number of calls open just before `record`, which may be n_records. */
guint32 rl_track_depth(const RlTrack *track, guint32 record);

/* The first record whose tick is at least `ns`, or n_records. `hint` is any record: the search is
 * quickest near it. */
guint32 rl_track_find_tick(const RlTrack *track, gint64 ns, guint32 hint);

/* Good hints for `count` ascending times, found all at once. */
void rl_track_find_hints(const RlTrack *track, const gint64 *times, guint count, guint32 *hints);

/* The index of the first call of `rank` that leaves at or after `record`, or the row's length. */
guint32 rl_track_find_call(const RlTrack *track, guint32 rank, guint32 record);

/* The same for `count` ascending records at once, which is several times faster. */
void rl_track_find_calls(const RlTrack *track, guint32 rank, const guint32 *records, guint count,
                         guint32 *indices);

/* The number of calls that enter before `record`: a call's place in the listing. */
guint32 rl_track_place(const RlTrack *track, guint32 record);

/* The record at which the call with that place in the listing enters. */
guint32 rl_track_record_of_place(const RlTrack *track, guint32 place);

gboolean rl_call_is_unfinished(const RlTrack *track, const RlCall *call);

/* The records from here on only leave unfinished calls, at the tick of the record before. A writer
 * can omit them, and a reader will put them back. */
guint32 rl_track_real_end(const RlTrack *track);
