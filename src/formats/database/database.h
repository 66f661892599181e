/* The records of profile.database, and finding them in bytes that may be damaged. */
#pragma once

#include "formats/reader.h"

enum {
    RL_TYPE_DEFINE = 1, /* name, NUL, id, tick */
    RL_TYPE_ENTER = 2,  /* id, tick */
    RL_TYPE_LEAVE = 3,  /* tick */
    RL_ENTER_BYTES = 13,
    RL_LEAVE_BYTES = 9,
    RL_RECORD_MAX_BYTES = RL_MAX_NAME_BYTES + 1 + RL_ENTER_BYTES,
};

/* Results of rl_record_size() that are not sizes. */
enum {
    RL_RECORD_INVALID = 0,
    RL_RECORD_CUT = -1,
    RL_RECORD_NAME_TOO_LONG = -2,
};

gssize rl_record_size(const guint8 *at, const guint8 *end);

/* Every record ends with its tick; the id of an enter comes just before. */
static inline guint64 rl_record_tick(const guint8 *record_end, gboolean swapped)
{
    guint64 tick;
    memcpy(&tick, record_end - 8, 8);
    return swapped ? GUINT64_SWAP_LE_BE(tick) : tick;
}

static inline guint32 rl_record_id(const guint8 *record_end, gboolean swapped)
{
    guint32 id;
    memcpy(&id, record_end - 12, 4);
    return swapped ? GUINT32_SWAP_LE_BE(id) : id;
}

static inline gboolean rl_ticks_are_near(guint64 a, guint64 b)
{
    return (a > b ? a - b : b - a) <= RL_HOUR;
}

/* Whether `count` records with ticks near `tick` begin at `at`. */
gboolean rl_records_follow(const guint8 *at, const guint8 *end, guint count, gboolean swapped,
                           guint64 tick);

typedef struct {
    gboolean swapped; /* the device's byte order is not this machine's */
    guint64 tick;     /* a typical one near the start */
    gboolean starts_with_garbage;
} RlDatabaseHead;

/* FALSE if these bytes are not the start of a database. `whole` says that no more follow. */
gboolean rl_database_examine(const guint8 *at, const guint8 *end, gboolean whole,
                             RlDatabaseHead *head);

/* Whether dropping each CR before an LF makes the records that start at `at` parse past `damage`.
 * FALSE if any LF on the way has no CR. */
gboolean rl_database_is_text_mode(const guint8 *at, const guint8 *damage, const guint8 *end,
                                  gboolean whole);

/* For a file that has other things between its runs of records. */
typedef struct RlDatabaseReader RlDatabaseReader;
RlDatabaseReader *rl_database_reader_new(const RlReading *reading, gboolean swapped);
void rl_database_reader_free(RlDatabaseReader *reader);

/* Adds records to the current track, up to a byte that begins none; in a sound file that is
 * `terminator`. A run may begin inside calls, so surplus exits get no notice. */
void rl_database_read_run(RlDatabaseReader *reader, guint8 terminator);
