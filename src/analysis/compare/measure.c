/* Measures two runs: batch by batch of frames or, without frames, call by call. */
#include <math.h>
#include <rankline/analysis/stats.h>
#include <rankline/capture/walk.h>

#include "compare-private.h"

#define MIN_BATCHES 16U
/* A batch costs time and memory for every function, so many functions get fewer batches. */
#define BATCH_BUDGET (1U << 19)
#define PEAKS 8U
/* A function with less than this share of the busy time keeps only a few of its calls. */
#define SLIGHT_SHARE 0.0005
#define SLIGHT_CALLS 16U

RlRange rl_run_range(const RlMeasuredRun *run, guint32 first, guint32 end)
{
    const RlSubject *subject = run->subject;
    const RlFrames *frames = subject->frames;
    first += run->first_frame;
    end += run->first_frame;
    if (subject->capture != frames->capture || frames->capture->tracks->len > 1)
        return rl_frames_range(frames, subject->capture, first, end - 1);
    /* Spread positions only cut the other tracks, and take a pass over the capture to find. */
    const guint32 records[2] = {rl_frames_get(frames, first)->records.first,
                                rl_frames_get(frames, end - 1)->records.end};
    RlMark marks[2];
    for (guint i = 0; i < 2; i++) {
        const gint64 ns = rl_track_tick(rl_capture_track(frames->capture, 0), records[i] - 1);
        marks[i] = (RlMark){(double)(ns - frames->capture->facts->start_ns), ns, 0, records[i]};
    }
    return (RlRange){marks[0], marks[1]};
}

/* Returns the totals, which the caller frees. */
static RlTotals *add_totals(RlMeasuredRun *run, const RlRange *range, const RlProgress *progress)
{
    RlTotals *totals =
        run->stacks
            ? rl_paths_total(run, range, progress)
            : rl_totals_compute(run->subject->capture, range,
                                &(RlGrouping){.waits = run->subject->frames->waits}, progress);
    const double share = 1.0 / MAX(run->frames, 1);
    run->duration_ns += (double)rl_range_duration(range) * share;
    for (guint32 i = 0, count = rl_run_count(run); i < count; i++) {
        RlFigures *figures = &run->entries[i];
        figures->calls += (double)totals[i].calls;
        figures->self_ns += (double)totals[i].self_ns * share;
        figures->waiting_ns += (double)totals[i].waiting_ns * share;
        figures->samples += totals[i].samples;
        run->busy_ns += (double)(totals[i].self_ns - totals[i].waiting_ns) * share;
        run->busy_samples += totals[i].self_ns > totals[i].waiting_ns ? totals[i].samples : 0;
    }
    return totals;
}

/* A call that is open across a cut between batches was counted on both sides of it. */
static void uncount_open_calls(RlMeasuredRun *run, const RlRange *range)
{
    const RlCapture *capture = run->subject->capture;
    for (guint32 number = 0; number < capture->tracks->len; number++) {
        const RlTrack *track = rl_capture_track(capture, number);
        if (track->async)
            continue;
        const guint32 cut = rl_range_records(capture, range, number).first;
        g_autofree guint32 *enters = rl_track_find_enclosing(track, cut);
        for (guint32 rank = 0, entry = 0; rank < rl_track_depth(track, cut); rank++) {
            entry = rl_run_entry(run, entry, rl_track_entered(track, enters[rank]));
            run->entries[entry].calls--;
        }
    }
}

static void measure_frames(RlMeasuredRun *run)
{
    const guint32 count = rl_run_count(run);
    const RlProgress quiet = {.cancellable = run->progress.cancellable};
    run->observations = g_try_new0(gint64, (gsize)count * run->batches + 1);
    for (guint batch = 0; run->observations && batch < run->batches &&
                          rl_progress_step(&run->progress, batch, run->batches);
         batch++) {
        const guint32 first = run->frames * batch / run->batches;
        const guint32 end = run->frames * (batch + 1) / run->batches;
        const RlRange range = rl_run_range(run, first, end);
        g_autofree RlTotals *totals = add_totals(run, &range, &quiet);
        gint64 busy = 0;
        for (guint32 i = 0; i < count; i++) {
            run->observations[(gsize)i * run->batches + batch] = totals[i].self_ns / (end - first);
            busy = rl_add_time(busy, totals[i].self_ns - totals[i].waiting_ns);
        }
        run->batch_busy[batch] = busy / (end - first);
        run->batch_durations[batch] = rl_range_duration(&range) / (end - first);
        if (batch > 0)
            uncount_open_calls(run, &range);
    }
    for (guint32 i = 0; i < count; i++) {
        run->entries[i].first = (gsize)i * run->batches;
        run->entries[i].calls /= run->frames;
    }
}

/* A function's calls as they go by. If there are too many to keep, its peaks follow those kept. */
typedef struct {
    gint64 *values;
    gint64 last_ns, least_peak;
    double jitter;
    guint64 calls, seen, next;
    guint kept, room;
} Sampler;

/* One call from each equal stretch. Its place varies, so as not to keep step with a loop. */
static guint64 choose_call(const Sampler *sampler)
{
    const guint stretch = sampler->kept;
    if (stretch == sampler->room)
        return G_MAXUINT64;
    const guint64 first = sampler->calls * stretch / sampler->room;
    const guint64 end = sampler->calls * (stretch + 1) / sampler->room;
    const guint32 scattered = stretch * stretch * 2654435761U;
    return first + (scattered * (end - first) >> 32);
}

/* The peaks ascend, and the least gives way. */
static void keep_peak(Sampler *sampler, gint64 ns)
{
    gint64 *peaks = sampler->values + sampler->room;
    for (guint i = 0; i + 1 < PEAKS; i++)
        peaks[i] = MIN(peaks[i + 1], MAX(peaks[i], ns));
    peaks[PEAKS - 1] = MAX(peaks[PEAKS - 1], ns);
    sampler->least_peak = peaks[0];
}

static inline void see_call(Sampler *sampler, gint64 ns)
{
    const double step = sampler->seen ? (double)(ns - sampler->last_ns) : 0;
    sampler->jitter += step * step;
    sampler->last_ns = ns;
    if (G_UNLIKELY(ns > sampler->least_peak))
        keep_peak(sampler, ns);
    if (G_UNLIKELY(sampler->seen++ == sampler->next)) {
        sampler->values[sampler->kept++] = ns;
        sampler->next = choose_call(sampler);
    }
}

/* For functions too many for the cache. Without it, comparing 100,000 takes 15% longer. */
G_ALWAYS_INLINE static inline void fetch_ahead(const Sampler *samplers, const RlBatch *batch)
{
    for (guint i = 0; i < batch->calls; i++)
        __builtin_prefetch(&samplers[batch->functions[i]], 1);
    for (guint i = 0; i < batch->calls; i++) {
        const Sampler *sampler = &samplers[batch->functions[i]];
        __builtin_prefetch(sampler->values + sampler->kept, 1);
        __builtin_prefetch(sampler->values + sampler->room, 1);
        __builtin_prefetch(sampler->values + sampler->room + PEAKS - 1, 1);
    }
}

typedef struct {
    gint64 busy_ns;
    guint32 entry;
} OpenCall;

static void sample_track(const RlMeasuredRun *run, guint32 track, const guint8 *waits,
                         Sampler *samplers)
{
    g_auto(RlWalk) walk;
    rl_walk_init(&walk, run->subject->capture, track, &run->subject->range, &run->progress);
    g_auto(RlStackCursor) nodes = rl_stack_cursor_new(run->stacks, walk.track);
    g_autofree OpenCall *stack = g_new0(OpenCall, walk.track->n_ranks + 1);
    OpenCall *top = stack;
    gint64 last_ns = walk.start_ns;
    guint32 open_waits = 0;
    while (rl_walk_refill(&walk)) {
        if (run->stacks)
            rl_stack_cursor_follow(&nodes, &walk.batch);
        if (rl_run_count(run) > RL_CACHED_FUNCTIONS)
            fetch_ahead(samplers, &walk.batch);
        const guint32 *entry = walk.batch.functions;
        guint64 enters = walk.batch.enters;
        for (const gint64 *tick = walk.batch.ticks, *end = tick + walk.batch.count; tick < end;
             last_ns = *tick++, enters >>= 1) {
            top->busy_ns += open_waits == 0 && top > stack ? *tick - last_ns : 0;
            if (enters & 1) {
                *++top = (OpenCall){0, *entry++};
                open_waits += waits[top->entry];
            } else {
                see_call(&samplers[top->entry], top->busy_ns);
                open_waits -= waits[top->entry];
                top--;
            }
        }
    }
}

static void measure_calls(RlMeasuredRun *run)
{
    const RlCapture *capture = run->subject->capture;
    const guint32 count = rl_run_count(run);
    g_free(add_totals(run, &run->subject->range, &run->progress));
    gsize room = 0;
    for (guint32 i = 0; i < count; i++) {
        RlFigures *figures = &run->entries[i];
        const gboolean slight =
            figures->self_ns - figures->waiting_ns <= SLIGHT_SHARE * run->busy_ns;
        const guint most = slight ? SLIGHT_CALLS : RL_MAX_OBSERVATIONS;
        figures->first = room;
        figures->kept = (guint)MIN(figures->calls, most);
        room += figures->kept + (figures->calls > most ? PEAKS : 0);
    }
    run->observations = rl_prefer_huge_pages(g_try_new0(gint64, room + 1));
    if (!run->observations)
        return;
    Sampler *samplers =
        rl_prefer_huge_pages(g_aligned_alloc(count + 1, sizeof(Sampler), RL_CACHE_LINE_BYTES));
    for (guint32 i = 0; i < count; i++) {
        const RlFigures *figures = &run->entries[i];
        samplers[i] = (Sampler){.values = run->observations + figures->first,
                                .least_peak = figures->calls > figures->kept ? 0 : G_MAXINT64,
                                .calls = (guint64)figures->calls,
                                .room = figures->kept};
        samplers[i].next = choose_call(&samplers[i]);
    }
    g_autofree guint8 *waits = rl_run_waits(run);
    for (guint32 track = 0; track < capture->tracks->len; track++)
        if (!rl_capture_track(capture, track)->async)
            sample_track(run, track, waits, samplers);
    for (guint32 i = 0; i < count && rl_progress_pace(&run->progress, i, count); i++) {
        run->entries[i].jitter = samplers[i].jitter / 2;
        run->entries[i].percentiles = rl_percentiles_find(samplers[i].values, samplers[i].kept);
    }
    g_aligned_free(samplers);
}

static gpointer measure(gpointer data)
{
    RlMeasuredRun *run = data;
    run->entries = rl_prefer_huge_pages(g_try_new0(RlFigures, rl_run_count(run) + 1));
    if (run->entries)
        (run->frames ? measure_frames : measure_calls)(run);
    return NULL;
}

/* Batches are of one size in both runs where that can be, so that their peaks are comparable. */
static void choose_batches(RlMeasuredRun runs[2])
{
    const guint32 functions = MAX(rl_run_count(&runs[0]), rl_run_count(&runs[1]));
    const guint32 most = CLAMP(BATCH_BUDGET / (functions + 1), MIN_BATCHES, RL_MAX_OBSERVATIONS);
    const guint32 size = MAX(MAX(runs[0].frames, runs[1].frames) + most - 1, most) / most;
    for (guint i = 0; i < 2; i++)
        runs[i].batches = MAX(runs[i].frames / size, MIN(runs[i].frames, MIN_BATCHES));
}

gboolean rl_runs_measure(RlMeasuredRun runs[2], const RlProgress *progress, GError **error)
{
    choose_batches(runs);
    for (guint i = 0; i < 2; i++)
        runs[i].progress = rl_progress_for_thread(progress, i);
    rl_run_parallel(measure, runs, sizeof *runs, 2);
    return rl_progress_check(progress, error) &&
           ((runs[0].observations && runs[1].observations) || rl_fail_memory(error));
}

void rl_run_clear(RlMeasuredRun *run)
{
    g_free(run->entries);
    g_free(run->observations);
}

RlCost rl_run_cost(const RlMeasuredRun *run, guint32 entry)
{
    if (entry == RL_NONE || run->entries[entry].calls <= 0)
        return (RlCost){0};
    const RlFigures *figures = &run->entries[entry];
    const gint64 *values = run->observations + figures->first;
    const double clock_error =
        rl_sampling_error(run->subject->capture->facts, figures->samples) / MAX(run->frames, 1);
    if (run->frames)
        return rl_cost_of_mean(values, run->batches, figures->self_ns, clock_error);
    const guint count = figures->kept;
    const gboolean all = figures->calls <= count;
    return (RlCost){.values = values,
                    .peaks = all ? values : values + count,
                    .count = count,
                    .n_peaks = all ? count : PEAKS,
                    .percentiles = figures->percentiles,
                    .population = figures->calls,
                    .weight = 1,
                    .ns = figures->self_ns - figures->waiting_ns,
                    .jitter = figures->jitter,
                    .clock_error = clock_error};
}
