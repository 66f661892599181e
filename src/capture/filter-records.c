/* One thread sifts a track's records while another builds from those that stay. */
#include "filter-records.h"

#include <rankline/capture/walk.h>

#define CRATE_BATCHES 256U
#define CRATES 8U

typedef struct {
    const guint8 *hidden; /* for each function */
    guint32 *depth;       /* the top of a stack: among open calls, those not hidden by name */
    guint32 max_rank;
} Sieve;

/* Copies the records that stay, and returns a bit for each. Which calls are hidden is as
 * good as random, so nothing branches on it. */
G_NO_INLINE static guint64 sift(Sieve *sieve, const RlBatch *batch, RlBatch *out)
{
    Sieve at = *sieve;
    const guint32 *function = batch->functions;
    const guint64 enters = batch->enters;
    guint64 kept = 0, kept_enters = 0, bit = 1;
    gsize count = 0, calls = 0;
    for (const gint64 *tick = batch->ticks, *end = tick + batch->count; tick < end;
         tick++, bit <<= 1) {
        guint64 keep;
        out->ticks[count] = *tick;
        if (enters & bit) {
            const guint32 named = !at.hidden[out->functions[calls] = *function++], rank = *at.depth;
            *++at.depth = rank + named;
            keep = named & (rank <= at.max_rank);
            kept_enters |= keep << count;
            calls += keep;
        } else {
            at.depth--;
            keep = (at.depth[1] - at.depth[0]) & (*at.depth <= at.max_rank);
        }
        kept |= bit & -keep;
        count += keep;
    }
    out->count = (guint)count;
    out->calls = (guint)calls;
    out->enters = kept_enters;
    *sieve = at;
    return kept;
}

typedef struct {
    guint count; /* only the last is not full */
    RlBatch batches[CRATE_BATCHES];
} Crate;

typedef struct {
    RlWalk walk;
    Sieve sieve;
    guint64 *kept; /* the next word of bits */
    GAsyncQueue *empty, *full;
} Sifter;

static gboolean fill_crate(Sifter *sifter, Crate *crate)
{
    for (crate->count = 0; crate->count < CRATE_BATCHES && rl_walk_refill(&sifter->walk);)
        *sifter->kept++ =
            sift(&sifter->sieve, &sifter->walk.batch, &crate->batches[crate->count++]);
    return crate->count == CRATE_BATCHES;
}

static gpointer fill_crates(gpointer data)
{
    Sifter *sifter = data;
    for (gboolean more = TRUE; more;) {
        Crate *crate = g_async_queue_pop(sifter->empty);
        more = fill_crate(sifter, crate);
        g_async_queue_push(sifter->full, crate);
    }
    return NULL;
}

void rl_filter_records(RlBuilder *builder, guint32 track, const guint8 *hidden, guint32 max_rank,
                       RlBitset *kept, const RlProgress *progress)
{
    const RlCapture *source = rl_builder_capture(builder)->source;
    const RlRange whole = rl_range_whole(source);
    g_autofree guint32 *depths = g_new0(guint32, rl_capture_track(source, track)->n_ranks + 1);
    g_autofree Crate *crates = g_new(Crate, CRATES);
    g_autoptr(GAsyncQueue) empty = g_async_queue_new();
    g_autoptr(GAsyncQueue) full = g_async_queue_new();
    Sifter sifter = {
        .sieve = {hidden, depths, max_rank}, .kept = kept->words, .empty = empty, .full = full};
    rl_walk_init(&sifter.walk, source, track, &whole, progress);
    for (guint i = 0; i < CRATES; i++)
        g_async_queue_push(empty, &crates[i]);
    RlHelper *thread = rl_count_slices(source, track, &whole) > 1
                           ? rl_helper_start("rankline-sift", fill_crates, &sifter)
                           : NULL;
    for (gboolean more = TRUE; more;) {
        Crate *crate = g_async_queue_pop(thread ? full : empty);
        more = thread ? crate->count == CRATE_BATCHES : fill_crate(&sifter, crate);
        for (guint i = 0; i < crate->count; i++)
            rl_builder_add(builder, &crate->batches[i]);
        g_async_queue_push(empty, crate);
    }
    if (thread)
        rl_helper_join(thread);
    rl_walk_clear(&sifter.walk);
    rl_bitset_seal(kept);
}
