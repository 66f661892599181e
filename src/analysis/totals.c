/* Adds a range's calls up by function. */
#include <rankline/analysis/stats.h>
#include <rankline/capture/walk.h>

typedef struct {
    RlTotals totals;
    guint32 open; /* calls of this entry on the stack */
} Entry;

typedef struct {
    gint64 start_ns;
    Entry *caller;
} Frame;

/* Where a thread is in its slice. */
typedef struct {
    Entry *top;
    Frame *frame; /* the next free one */
    gint64 last_ns;
} Cursor;

typedef struct {
    const RlCapture *capture;
    const RlRange *range;
    const RlGrouping *grouping;
    RlProgress progress;
    guint32 track;
    guint slices;
    gint *claimed; /* atomic */
    Entry *entries;
} Worker;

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

static void count_slice(const Worker *worker, RlWalkSlice slice)
{
    const RlGrouping *grouping = worker->grouping;
    g_auto(RlWalk) walk;
    rl_walk_init_slice(&walk, worker->capture, worker->track, worker->range, slice, NULL);
    g_autofree Frame *stack = g_new0(Frame, walk.track->n_ranks + 1);
    Entry outside = {0};
    Cursor cursor = {&outside, stack, walk.start_ns};
    while (rl_walk_refill(&walk)) {
        for (guint i = 0; grouping->groups && i < walk.batch.calls; i++)
            walk.batch.functions[i] = grouping->groups[walk.batch.functions[i]];
        count_batch(&cursor, worker->entries, &walk.batch);
    }
    /* The next slice counts the calls that are still open. */
    for (; cursor.frame > stack; cursor.top = (--cursor.frame)->caller)
        cursor.top->open--;
}

static gpointer claim_slices(gpointer data)
{
    const Worker *worker = data;
    for (guint number; (number = (guint)g_atomic_int_add(worker->claimed, 1)) < worker->slices &&
                       rl_progress_step(&worker->progress, number, worker->slices);)
        count_slice(worker, (RlWalkSlice){number, worker->slices});
    return NULL;
}

static Entry *new_entries(guint32 count)
{
    Entry *entries =
        rl_prefer_huge_pages(g_aligned_alloc(count + 1, sizeof(Entry), RL_CACHE_LINE_BYTES));
    for (guint32 i = 0; i < count; i++)
        entries[i] = (Entry){.totals.min_ns = G_MAXINT64};
    return entries;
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

RlTotals *rl_totals_compute(const RlCapture *capture, const RlRange *range,
                            const RlGrouping *grouping, const RlProgress *progress)
{
    const RlGrouping plain = {.names = &capture->facts->functions};
    grouping = grouping ? grouping : &plain;
    const guint32 count = rl_names_count(grouping->names);
    guint most_slices = 1;
    for (guint32 track = 0; track < capture->tracks->len; track++)
        most_slices = MAX(most_slices, rl_count_slices(capture, track, range));
    const guint threads = rl_count_threads(most_slices, count * sizeof(Entry));
    g_autofree Worker *workers = g_new(Worker, threads);
    gint claimed = 0;
    for (guint i = 0; i < threads; i++)
        workers[i] = (Worker){.capture = capture,
                              .range = range,
                              .grouping = grouping,
                              .progress = rl_progress_for_thread(progress, i),
                              .claimed = &claimed,
                              .entries = new_entries(count)};
    for (guint32 track = 0; track < capture->tracks->len && rl_progress_check(progress, NULL);
         track++) {
        if (!rl_capture_track(capture, track)->async != !grouping->async)
            continue;
        const guint slices = rl_count_slices(capture, track, range);
        claimed = 0;
        for (guint i = 0; i < threads; i++) {
            workers[i].track = track;
            workers[i].slices = slices;
        }
        rl_run_parallel(claim_slices, workers, sizeof *workers, MIN(slices, threads));
    }

    RlTotals *totals = rl_prefer_huge_pages(g_new0(RlTotals, count + 1));
    for (guint i = 0; i < threads; i++) {
        for (guint32 entry = 0; entry < count; entry++)
            merge(&totals[entry], &workers[i].entries[entry].totals);
        g_aligned_free(workers[i].entries);
    }
    return totals;
}
