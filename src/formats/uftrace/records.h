/* The records of one thread, in order, without their payloads. */
#pragma once

#include "layouts.h"

#define RL_UFTRACE_DEPTHS 1024U /* that a record has room for */

/* What the threads of a recording share while they are read. */
typedef struct {
    RlBuilder *builder;
    const RlProgress *progress;
    guint64 bytes_done, bytes;
    gint64 until_ns; /* records from then on are not read */
    RlUftraceInfo info;
    guint64 *open; /* room for the address of each open call of one thread */
    RlTasks *tasks;
    RlSymbols *symbols;
    RlLayouts *layouts;
    GHashTable *events; /* an id to its name */
} RlUftraceReading;

typedef enum {
    RL_RECORD_ENTRY,
    RL_RECORD_EXIT,
    RL_RECORD_LOST, /* or damaged; it has no time */
    RL_RECORD_EVENT,
    RL_RECORD_END,
} RlRecordKind;

typedef struct {
    RlRecordKind kind;
    guint depth;
    gint64 ns;
    guint64 address; /* or an event's id */
} RlUftraceRecord;

typedef struct {
    const RlUftraceReading *reading;
    const RlThreadFile *file;
    gboolean quiet; /* it only looks ahead, so it counts no notices and no progress */
    gboolean cut;   /* the last record was not whole */
    gpointer source;
    RlInput *input;
    guint64 last_ns;
} RlCursor;

/* FALSE if the file cannot be opened, which fails the builder. */
gboolean rl_cursor_open(RlCursor *cursor, const RlUftraceReading *reading, const RlThreadFile *file,
                        gboolean quiet);

/* All zeros needs no closing, but allows it. */
void rl_cursor_close(RlCursor *cursor);

/* The next record. Times never step back. It ends early once the builder has failed. */
RlUftraceRecord rl_cursor_next(RlCursor *cursor);

/* Makes the builder's next track of one thread's records and its time off the processor, and fills
 * in the file's ending. */
void rl_uftrace_read_thread(const RlUftraceReading *reading, RlThreadFile *file);

/* Once all threads are read, counts those whose records stop before they did. */
void rl_uftrace_check_endings(const RlUftrace *recording, const RlUftraceReading *reading);

static inline RlUftraceRecord rl_uftrace_record(guint64 time, guint64 word)
{
    return (RlUftraceRecord){(RlRecordKind)(word & 3), (guint)(word >> 6) % RL_UFTRACE_DEPTHS,
                             (gint64)time, word >> 16};
}

/* Whether the word is that of an entry or an exit with no payload, as nearly all are. */
static inline gboolean rl_uftrace_is_plain(guint64 word)
{
    return (word & 0x3e) == 5 << 3;
}
