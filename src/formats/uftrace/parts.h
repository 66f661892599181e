/* The files of a recording, as they were gathered. */
#pragma once

#include "held.h"
#include "info.h"
#include "uftrace.h"

#define RL_UFTRACE_RECORD_BYTES 16U

typedef enum {
    RL_SWITCH_IN,
    RL_SWITCH_OUT,
    RL_SWITCH_PREEMPTED,
} RlSwitchKind;

typedef struct {
    gint64 ns;
    RlSwitchKind kind;
} RlSwitch;

/* From the perf-cpuN.dat files: when a thread was off the processor, and what it was called. */
typedef struct {
    RlArray switches; /* RlSwitch, by time */
    char *name;       /* the last that it took; may be NULL */
    gint64 named_ns;
    gint64 last_ns;         /* of any record about it */
    gint64 exec_ns, end_ns; /* of its last exec, and of its end; or 0 */
} RlSchedule;

/* How a thread's records stop. If it has none, `last_ns` is 0. */
typedef struct {
    gint64 last_ns;
    gint64 longest_gap_ns; /* between two records */
    guint open_calls;
    guint32 last_function; /* of the last entry or exit, or RL_NONE */
    gboolean cut;          /* inside a record */
} RlEnding;

/* One TID.dat, which is on a disk, held or absent. */
typedef struct {
    guint32 tid; /* first, for sorting */
    guint64 size;
    GFile *file;
    RlHeld held;
    RlSchedule schedule;
    RlEnding ending;
} RlThreadFile;

struct RlUftrace {
    GHashTable *files;   /* name to RlArray of bytes, with a NUL after them */
    GHashTable *threads; /* tid to RlThreadFile */
    GHashTable *absent;  /* the same for the threads of task.txt that have no file */
    guint64 file_bytes;
    guint64 most_bytes; /* of records to read, if only the beginning is wanted; or 0 */
    guint kernel_files;
    gboolean present;
    GError *error;
};

/* Leaves a TID.dat on its disk. FALSE for any other name. */
gboolean rl_uftrace_add_thread(RlUftrace *recording, const char *name, GFile *file, guint64 size);

/* Remembers a thread of task.txt as absent, unless it has a file. */
void rl_uftrace_expect_thread(const RlUftrace *recording, guint32 tid);

/* Fills in each thread's schedule. */
void rl_uftrace_read_schedules(const RlUftrace *recording, const RlUftraceInfo *info,
                               RlBuilder *builder);

/* Counts a notice about a file, and names the first of them in the alphabet. */
void rl_uftrace_notice(RlBuilder *builder, RlNoticeKind kind, const char *file);
void rl_uftrace_notice_thread(RlBuilder *builder, RlNoticeKind kind, guint32 tid);

/* The part's text (borrowed), which is empty if there is no such part. */
const char *rl_uftrace_text(const RlUftrace *recording, const char *name);

/* Copies the line at `*text` to `line` without its ending, and moves on. FALSE at the end. */
gboolean rl_uftrace_next_line(const char **text, GString *line);

/* What follows `key` on the first line that begins with it, or NULL. The caller frees it. */
char *rl_uftrace_value(const char *text, const char *key);

/* The error of a part that cannot be read. The caller frees it. */
GError *rl_uftrace_unreadable(GFile *file, const GError *failure);

/* An RlPull for a GInputStream. */
gssize rl_uftrace_pull(gpointer stream, guint8 *buffer, gsize size, GError **error);

static inline guint64 rl_uftrace_u64(const guint8 *at, gboolean big_endian)
{
    guint64 value;
    memcpy(&value, at, sizeof value);
    return big_endian ? GUINT64_FROM_BE(value) : GUINT64_FROM_LE(value);
}

static inline guint32 rl_uftrace_u16(const guint8 *at, gboolean big_endian)
{
    return (guint32)at[!big_endian] << 8 | at[big_endian];
}

static inline guint32 rl_uftrace_u32(const guint8 *at, gboolean big_endian)
{
    return rl_uftrace_u16(at + (big_endian ? 0 : 2), big_endian) << 16 |
           rl_uftrace_u16(at + (big_endian ? 2 : 0), big_endian);
}

/* Whether a record's second word has the constant that all have. */
static inline gboolean rl_uftrace_has_magic(guint64 word)
{
    return (word >> 3 & 7) == 5;
}
