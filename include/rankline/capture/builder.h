/* The one way to make a capture: readers and filters feed it enters and leaves.
 * The first failure is remembered, later input is ignored, and finishing reports it. */
#pragma once

#include <rankline/capture/capture.h>

typedef struct RlBuilder RlBuilder;

/* With a `source`, the capture shares its names and clock, and holds a reference to it. */
RlBuilder *rl_builder_new(RlCapture *source);

/* The same for the threads of `recorded`, which have notices of their own. */
RlBuilder *rl_builder_new_inferred(RlCapture *recorded);
void rl_builder_free(RlBuilder *builder);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(RlBuilder, rl_builder_free)

/* Ends the current track and starts another. `name` is copied and may be NULL. */
void rl_builder_begin_track(RlBuilder *builder, const char *name, gboolean async);

/* In place of that, for a file that interleaves its tracks: goes on with an earlier one, or with
 * the next number starts another, and ends none. The track takes the name. */
void rl_builder_switch_track(RlBuilder *builder, guint32 number, const char *name);

void rl_builder_set_process(RlBuilder *builder, guint32 process);
void rl_builder_set_gpu(RlBuilder *builder, gboolean gpu);

/* Abandons the open calls, after which the track can be read. A second call does nothing. */
void rl_builder_end_track(RlBuilder *builder);

/* The number of the function with this name, which is copied. */
guint32 rl_builder_function(RlBuilder *builder, const char *name, gsize length);

/* The same, under the same limits, in a table that is not the capture's. */
guint32 rl_builder_name(RlBuilder *builder, RlNames *names, const char *name, gsize length);

/* Adds records. No tick may step back, and every leave needs an open call. */
void rl_builder_add(RlBuilder *builder, const RlBatch *batch);

/* Adds one record. A tick that steps back is held at the latest, and a surplus leave is skipped. */
void rl_builder_put(RlBuilder *builder, gint64 ns, guint32 function);

/* Leaves the innermost call at `ns`, marking it unfinished. */
void rl_builder_abandon(RlBuilder *builder, gint64 ns);

/* Abandons every open call, and marks a gap before the next record. */
void rl_builder_gap(RlBuilder *builder);

/* Marks that the driver flushed its buffer before the next record. */
void rl_builder_flush(RlBuilder *builder);

/* Gives the call that enters next this label as its arguments. */
void rl_builder_args(RlBuilder *builder, guint32 label);

/* Takes the track's RlInstants, in order of time, and leaves the array empty. */
void rl_builder_take_instants(RlBuilder *builder, RlArray *instants);

/* The same for its gaps and flushes, once it has all its records. Any past those are dropped. */
void rl_builder_take_marks(RlBuilder *builder, RlArray *gaps, RlArray *flushes);

/* For a track that holds some of the records of `from`: takes the set of those, which is left
 * empty, and copies the marks and instants that go with them. `from` is NULL if none of it is
 * shown. */
void rl_builder_take_kept(RlBuilder *builder, const RlTrack *from, RlBitset *kept);

/* For an inferred track: copies the marks of the recorded one. */
void rl_builder_copy_recorded_marks(RlBuilder *builder);

/* Of the track so far: its ranks, its records, its open calls, and its latest tick or G_MININT64.
 */
guint32 rl_builder_ranks(const RlBuilder *builder);
guint32 rl_builder_records(const RlBuilder *builder);
guint32 rl_builder_depth(const RlBuilder *builder);
gint64 rl_builder_last_ns(const RlBuilder *builder);

/* Each is borrowed. Of the capture, only the tracks that have ended can be read. */
const RlCapture *rl_builder_capture(const RlBuilder *builder);
RlFacts *rl_builder_facts(RlBuilder *builder);
RlNotice *rl_builder_notice(RlBuilder *builder, RlNoticeKind kind);

/* The first failure (borrowed), or NULL. */
const GError *rl_builder_error(const RlBuilder *builder);

/* Takes `error`, which may be NULL, and remembers it if it is the first. */
void rl_builder_fail(RlBuilder *builder, GError *error);

void rl_builder_fail_memory(RlBuilder *builder);

/* Remembers a lack of memory unless `allocated`, which it returns. */
static inline gboolean rl_builder_need(RlBuilder *builder, gboolean allocated)
{
    if (G_UNLIKELY(!allocated))
        rl_builder_fail_memory(builder);
    return allocated;
}

/* Remembers that a limit was passed. `what` is a translated plural noun. */
void rl_builder_refuse(RlBuilder *builder, const char *what, guint64 limit);

/* Fails if the work has been cancelled. */
void rl_builder_check(RlBuilder *builder, const RlProgress *progress);

/* Abandons the open calls and hands the capture to the caller. Call it once. */
RlCapture *rl_builder_finish(RlBuilder *builder, GError **error);
