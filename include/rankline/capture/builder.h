/* The one way to make a capture: readers and filters feed it enters and leaves.
 * The first failure is remembered, later input is ignored, and finishing reports it. */
#pragma once

#include <rankline/capture/capture.h>

typedef struct {
    RlCapture *capture;
    RlTrack *track;              /* the one being fed */
    guint32 depth, packed_depth; /* after the waiting records, and before them */
    gint64 last_ns;              /* G_MININT64 before the track's first record */
    RlBatch waiting;             /* what does not yet fill a block */
    GError *error;
} RlBuilder;

/* With a `source`, the capture shares its names and clock, and holds a reference to it. */
RlBuilder *rl_builder_new(RlCapture *source);

/* The same for the threads of `recorded`, which have notices of their own. */
RlBuilder *rl_builder_new_inferred(RlCapture *recorded);
void rl_builder_free(RlBuilder *builder);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(RlBuilder, rl_builder_free)

/* Ends the current track and starts another. `name` is copied and may be NULL. */
void rl_builder_begin_track(RlBuilder *builder, const char *name, gboolean async);

/* Abandons the open calls, after which the track can be read. A second call does nothing. */
void rl_builder_end_track(RlBuilder *builder);

/* The number of the function with this name, which is copied. */
guint32 rl_builder_function(RlBuilder *builder, const char *name, gsize length);

/* Adds records. No tick may step back, and every leave needs an open call. */
void rl_builder_add(RlBuilder *builder, const RlBatch *batch);

/* Adds one record. A tick that steps back is held at the latest, and a surplus leave is skipped. */
void rl_builder_put(RlBuilder *builder, gint64 ns, guint32 function);

/* Leaves the innermost call at `ns`, marking it unfinished. */
void rl_builder_abandon(RlBuilder *builder, gint64 ns);

/* Abandons every open call, and marks a gap before the next record. */
void rl_builder_gap(RlBuilder *builder);

/* The number of ranks in the track so far. */
guint32 rl_builder_ranks(const RlBuilder *builder);

/* Remembers a lack of memory unless `allocated`, which it returns. */
gboolean rl_builder_need(RlBuilder *builder, gboolean allocated);

/* Remembers that a limit was passed. `what` is a translated plural noun. */
void rl_builder_refuse(RlBuilder *builder, const char *what, guint64 limit);

/* Borrowed. */
static inline RlNotice *rl_builder_notice(RlBuilder *builder, RlNoticeKind kind)
{
    return &builder->capture->facts->notices[kind];
}

/* Abandons the open calls and hands the capture to the caller. Call it once. */
RlCapture *rl_builder_finish(RlBuilder *builder, GError **error);
