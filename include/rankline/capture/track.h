/* One thread's records, each an enter or a leave, numbered from 0 and packed in their order. Every
 * pointer returned here is borrowed from the track. */
#pragma once

#include <rankline/base/array.h>
#include <rankline/capture/packed.h>
#include <rankline/capture/totaller.h>

#define RL_FLOOR_RECORDS 4096U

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

typedef struct RlRows RlRows;

typedef struct {
    char *name;      /* NULL for the only thread of a Vivante capture */
    guint32 process; /* the same for the threads of one process; 0 where that is not known */
    gboolean async;
    gboolean gpu;      /* it is async, and has a GPU's jobs, their waits, or a display's vblanks */
    gboolean left_out; /* in a filtered capture: another track was chosen */
    guint32 n_records, n_ranks;
    gint64 last_ns;
    guint32 still_blocks, most_still_blocks; /* in a row with no step: at the end, and at most */
    guint function_width;                    /* as few bytes as the largest function needs */
    RlArray blocks;                          /* RlBlock */
    RlArray distances;                       /* bytes */
    RlArray functions;                       /* bytes: each call's function, by its ordinal */
    RlArray floors;       /* guint32: the lowest depth in each RL_FLOOR_RECORDS */
    RlArray unfinished;   /* guint32: leave records that the capture did not hold */
    RlArray gaps;         /* guint32: records that follow something unreadable */
    RlArray flushes;      /* guint32: records that follow the driver writing out its buffer */
    RlArray instants;     /* RlInstant, by time */
    RlArray args;         /* RlArgs, by record */
    RlBitset kept;        /* in a filtered capture: which of the source's records are here */
    RlTotaller *totaller; /* of all its calls, if they were added up as they were read; or NULL */
    RlRows *rows;
} RlTrack;

void rl_track_free(RlTrack *track);

static inline const RlBlock *rl_track_block(const RlTrack *track, guint32 record)
{
    return &RL_ITEMS(&track->blocks, const RlBlock)[record / RL_BLOCK_RECORDS];
}

/* The function of the call with that ordinal. */
static inline guint32 rl_track_function(const RlTrack *track, guint32 ordinal)
{
    return (guint32)rl_packed_number(track->functions.data, track->function_width, ordinal);
}

/* The tick of a block after `n` steps within it. */
static inline gint64 rl_block_tick(const RlTrack *track, const RlBlock *block, gsize n)
{
    const guint8 *distances = RL_ITEMS(&track->distances, guint8) + block->offset;
    return block->base + (gint64)rl_packed_number(distances, block->width, n);
}

static inline gint64 rl_track_tick(const RlTrack *track, guint32 record)
{
    const RlBlock *block = rl_track_block(track, record);
    return rl_block_tick(track, block, rl_count_bits(rl_bits_below(block->steps >> 1, record)));
}

/* Fills `batch` with the records from `first` to the end of their block, or to `end`. */
void rl_track_decode(const RlTrack *track, guint32 first, guint32 end, RlBatch *batch);

/* The number of calls open just before `record`, which may be n_records. */
guint32 rl_track_depth(const RlTrack *track, guint32 record);

/* The first record whose tick is at least `ns`, or n_records. `hint` is any record: the search is
 * quickest near it. */
guint32 rl_track_find_tick(const RlTrack *track, gint64 ns, guint32 hint);

/* Good hints for `count` ascending times, found all at once. */
void rl_track_find_hints(const RlTrack *track, const gint64 *times, guint count, guint32 *hints);

/* Where the innermost call that is open just before `record` enters. There must be one. */
guint32 rl_track_find_enter(const RlTrack *track, guint32 record);

/* Where each call that is open then enters, by rank. The caller frees it. */
guint32 *rl_track_find_enclosing(const RlTrack *track, guint32 record);

/* Where the call that is entered at `enter` leaves. After a record that leaves, it is the innermost
 * call still open; there must be one. */
guint32 rl_track_find_leave(const RlTrack *track, guint32 enter);

/* The number of calls that enter before `record`: a call's ordinal, or its index in the listing. */
guint32 rl_track_ordinal(const RlTrack *track, guint32 record);

/* The function of the call that `record` enters. */
static inline guint32 rl_track_entered(const RlTrack *track, guint32 record)
{
    return rl_track_function(track, rl_track_ordinal(track, record));
}

/* Bit i: record i of the block enters a function whose byte in `wanted` is 1. */
guint64 rl_track_match_block(const RlTrack *track, gsize block, const guint8 *wanted);

/* The first ordinal from `first` whose function is not 0 in `wanted`, or else `end`. */
guint32 rl_track_find_function(const RlTrack *track, guint32 first, guint32 end,
                               const guint8 *wanted);

/* The time outside any call that passes in the steps to records `first` to `end`. */
gint64 rl_track_idle_time(const RlTrack *track, guint32 first, guint32 end);

/* The record at which the call with that ordinal enters. */
guint32 rl_track_record_of_ordinal(const RlTrack *track, guint32 ordinal);

/* The records from here on only leave unfinished calls, at the tick of the record before. A writer
 * can omit them, and a reader will put them back. */
guint32 rl_track_real_end(const RlTrack *track);
