/* Follows the open calls through batches of records, and counts each as it leaves. */
#include <rankline/capture/totaller.h>

#include <rankline/base/array.h>
#include <rankline/base/parallel.h>

typedef struct {
    RlTotals totals;
    guint32 open; /* calls of this entry on the stack */
} Entry;

typedef struct {
    gint64 start_ns;
    Entry *caller;
} Frame;

/* Where it is in the records. */
typedef struct {
    Entry *top;
    Frame *frame; /* the next free one */
    gint64 last_ns;
} Cursor;

struct RlTotaller {
    Entry *entries; /* the last is for the time outside any call */
    guint32 count;
    Frame *stack;
    gsize room; /* in the stack */
    Cursor cursor;
};

gsize rl_totaller_size(guint32 count)
{
    return count * sizeof(Entry);
}

RlTotaller *rl_totaller_new(guint32 count)
{
    /* Threads work on totallers that were made one after another. */
    RlTotaller *totaller =
        g_aligned_alloc(1, MAX(sizeof *totaller, RL_CACHE_LINE_BYTES), RL_CACHE_LINE_BYTES);
    Entry *entries =
        rl_prefer_huge_pages(g_aligned_alloc(count + 1, sizeof(Entry), RL_CACHE_LINE_BYTES));
    for (guint32 i = 0; i <= count; i++)
        entries[i] = (Entry){.totals.min_ns = G_MAXINT64};
    Frame *stack = g_new(Frame, RL_BLOCK_RECORDS);
    *totaller = (RlTotaller){
        entries, count, stack, RL_BLOCK_RECORDS, {entries + count, stack, -RL_MAX_TICK}};
    return totaller;
}

void rl_totaller_free(RlTotaller *totaller)
{
    g_aligned_free(totaller->entries);
    g_free(totaller->stack);
    g_aligned_free(totaller);
}

void rl_totaller_restart(RlTotaller *totaller, gint64 ns)
{
    Cursor *cursor = &totaller->cursor;
    for (; cursor->frame > totaller->stack; cursor->top = (--cursor->frame)->caller)
        cursor->top->open--;
    cursor->last_ns = ns;
}

/* NOLINTBEGIN(clang-analyzer-core.NullDereference): every leave follows its enter */
static inline void count_call(Entry *entry, gint64 ns)
{
    RlTotals *totals = &entry->totals;
    if (G_LIKELY(--entry->open == 0))
        totals->total_ns = rl_add_time(totals->total_ns, ns);
    totals->calls++;
    if (G_UNLIKELY(ns < totals->min_ns))
        totals->min_ns = ns;
    if (G_UNLIKELY(ns > totals->max_ns))
        totals->max_ns = ns;
}

G_NO_INLINE static void count_batch(Cursor *cursor, Entry *entries, const RlBatch *batch)
{
    Cursor at = *cursor;
    const guint32 *function = batch->functions;
    guint64 enters = batch->enters;
    for (const gint64 *tick = batch->ticks, *end = tick + batch->count; tick < end;
         tick++, enters >>= 1) {
        const gint64 ns = *tick;
        RlTotals *totals = &at.top->totals;
        if (ns > at.last_ns) {
            totals->self_ns = rl_add_time(totals->self_ns, ns - at.last_ns);
            totals->samples++;
            at.last_ns = ns;
        }
        if (enters & 1) {
            *at.frame++ = (Frame){ns, at.top};
            at.top = &entries[*function++];
            at.top->open++;
        } else {
            count_call(at.top, ns - (--at.frame)->start_ns);
            at.top = at.frame->caller;
        }
    }
    *cursor = at;
}

/* NOLINTEND(clang-analyzer-core.NullDereference) */

void rl_totaller_add(RlTotaller *totaller, const RlBatch *batch)
{
    const gsize depth = (gsize)(totaller->cursor.frame - totaller->stack);
    if (G_UNLIKELY(depth + RL_BLOCK_RECORDS > totaller->room)) {
        totaller->stack = g_renew(Frame, totaller->stack, totaller->room *= 2);
        totaller->cursor.frame = totaller->stack + depth;
    }
    count_batch(&totaller->cursor, totaller->entries, batch);
}

static void merge(RlTotals *sum, const RlTotals *more)
{
    if (more->calls > 0)
        sum->min_ns = sum->calls > 0 ? MIN(sum->min_ns, more->min_ns) : more->min_ns;
    sum->max_ns = MAX(sum->max_ns, more->max_ns);
    sum->calls += more->calls;
    sum->samples += more->samples;
    sum->total_ns = rl_add_time(sum->total_ns, more->total_ns);
    sum->self_ns = rl_add_time(sum->self_ns, more->self_ns);
}

void rl_totaller_merge(const RlTotaller *totaller, RlTotals *totals, guint32 count)
{
    for (guint32 i = 0; i < MIN(count, totaller->count); i++)
        merge(&totals[i], &totaller->entries[i].totals);
}
