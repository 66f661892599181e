/* The one way to make a capture: readers and filters feed it enters and leaves.
 * The first failure is remembered, later input is ignored, and finishing reports it. */
#pragma once

#include <rankline/capture.h>

#define RL_LEAVE RL_NONE

typedef struct {
    gint64 ns;
    guint32 function; /* or RL_LEAVE */
} RlRecord;

/* Where a rank's open call, or its next one, goes; and where its room ends. */
typedef struct {
    RlCall *call, *limit;
} RlRowCursor;

typedef struct {
    RlCapture *capture;
    RlTrack *track; /* the one being fed */
    guint32 depth;
    gint64 last_ns;   /* G_MININT64 before the track's first record */
    gint64 packed_ns; /* the last tick of the last whole block */
    gint64 ticks[RL_BLOCK_RECORDS];
    guint64 enters;
    RlColumn cursors; /* RlRowCursor for each rank, and an empty one after them */
    GError *error;
} RlBuilder;

/* With a `source`, the capture shares its names and clock, and holds a reference to it. */
RlBuilder *rl_builder_new(RlCapture *source);
void rl_builder_free(RlBuilder *builder);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(RlBuilder, rl_builder_free)

/* Ends the current track and starts another. `name` is copied and may be NULL. */
void rl_builder_begin_track(RlBuilder *builder, const char *name, gboolean async);

/* The number of the function with this name, which is copied. */
guint32 rl_builder_function(RlBuilder *builder, const char *name, gsize length);

/* Adds records, and returns how many. It stops before one that leaves when nothing is open or
 * whose tick steps back, for the reader to deal with. */
gsize rl_builder_add(RlBuilder *builder, const RlRecord *records, gsize count);

/* Adds one record. A tick that steps back is held at the latest, and a surplus leave is skipped. */
void rl_builder_put(RlBuilder *builder, gint64 ns, guint32 function);

/* Leaves the innermost call at `ns`, marking it unfinished. */
void rl_builder_abandon(RlBuilder *builder, gint64 ns);

/* Abandons every open call, and marks a gap before the next record. */
void rl_builder_gap(RlBuilder *builder);

/* Remembers a lack of memory unless `allocated`, which it returns. */
gboolean rl_builder_need(RlBuilder *builder, gboolean allocated);

/* Remembers that a limit was passed. `what` is a translated plural noun. */
void rl_builder_refuse(RlBuilder *builder, const char *what, guint64 limit);

/* Borrowed. */
static inline RlNotice *rl_builder_notice(RlBuilder *builder, RlNoticeKind kind)
{
    return &builder->capture->facts->notices[kind];
}

/* The open call (borrowed) of a rank below the depth. */
static inline const RlCall *rl_builder_open_call(const RlBuilder *builder, guint32 rank)
{
    return RL_ITEMS(&builder->cursors, RlRowCursor)[rank].call;
}

/* Abandons the open calls and hands the capture to the caller. Call it once. */
RlCapture *rl_builder_finish(RlBuilder *builder, GError **error);
