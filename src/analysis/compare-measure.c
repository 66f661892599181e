/* Measures two runs: batch by batch of frames or, without frames, call by call. For a
 * picture, it measures the changes by caller too. */
#include <math.h>
#include <rankline/analysis/stacks.h>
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
#define MAX_SLOWER 12U
#define MAX_FASTER 6U
/* A second caller is named if it has this share of a change; a chain goes on if one has this. */
#define NAMED_SHARE 0.1
#define CHAIN_SHARE 0.75

static guint32 count_functions(const RlMeasuredRun *run)
{
    return rl_names_count(&run->subject->capture->facts->functions);
}

/* Returns the totals, which the caller frees. */
static RlTotals *add_totals(RlMeasuredRun *run, const RlRange *range, const RlProgress *progress)
{
    RlTotals *totals =
        rl_totals_compute(run->subject->capture, range,
                          &(RlGrouping){.waits = run->subject->frames->waits}, progress);
    const double share = 1.0 / MAX(run->frames, 1);
    run->duration_ns += (double)rl_range_duration(range) * share;
    for (guint32 i = 0, count = count_functions(run); i < count; i++) {
        RlFigures *figures = &run->functions[i];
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
        for (guint32 rank = 0; rank < rl_track_depth(track, cut); rank++)
            run->functions[rl_track_entered(track, enters[rank])].calls--;
    }
}

static void measure_frames(RlMeasuredRun *run)
{
    const guint32 count = count_functions(run);
    const RlProgress quiet = {.cancellable = run->progress.cancellable};
    run->observations = g_try_new0(gint64, (gsize)count * run->batches + 1);
    for (guint batch = 0; run->observations && batch < run->batches &&
                          rl_progress_step(&run->progress, batch, run->batches);
         batch++) {
        const guint32 first = run->frames * batch / run->batches;
        const guint32 end = run->frames * (batch + 1) / run->batches;
        const RlRange range = rl_frames_range(run->subject->frames, run->subject->capture,
                                              run->first_frame + first, run->first_frame + end - 1);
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
        run->functions[i].first = (gsize)i * run->batches;
        run->functions[i].calls /= run->frames;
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

static void sample_track(const RlMeasuredRun *run, guint32 track, Sampler *samplers)
{
    const guint8 *waits = run->subject->frames->waits;
    g_auto(RlWalk) walk;
    rl_walk_init(&walk, run->subject->capture, track, &run->subject->range, &run->progress);
    g_autofree gint64 *busy = g_new0(gint64, walk.track->n_ranks + 2);
    gint64 last_ns = walk.start_ns;
    guint32 depth = 0, open_waits = 0;
    const gboolean scattered = count_functions(run) > RL_CACHED_FUNCTIONS;
    for (RlStep step = rl_walk_start(&walk); rl_walk_next(&walk, &step); last_ns = step.ns) {
        if (scattered && step.tick == walk.batch.ticks + 1)
            fetch_ahead(samplers, &walk.batch);
        busy[depth] += open_waits == 0 && depth > 0 ? step.ns - last_ns : 0;
        if (step.enters) {
            busy[++depth] = 0;
            open_waits += waits[step.call->function];
        } else {
            see_call(&samplers[step.call->function], busy[depth--]);
            open_waits -= waits[step.call->function];
        }
    }
}

static void measure_calls(RlMeasuredRun *run)
{
    const RlCapture *capture = run->subject->capture;
    const guint32 count = count_functions(run);
    g_free(add_totals(run, &run->subject->range, &run->progress));
    gsize room = 0;
    for (guint32 i = 0; i < count; i++) {
        RlFigures *figures = &run->functions[i];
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
        const RlFigures *figures = &run->functions[i];
        samplers[i] = (Sampler){.values = run->observations + figures->first,
                                .least_peak = figures->calls > figures->kept ? 0 : G_MAXINT64,
                                .calls = (guint64)figures->calls,
                                .room = figures->kept};
        samplers[i].next = choose_call(&samplers[i]);
    }
    for (guint32 track = 0; track < capture->tracks->len; track++)
        if (!rl_capture_track(capture, track)->async)
            sample_track(run, track, samplers);
    for (guint32 i = 0; i < count && rl_progress_pace(&run->progress, i, count); i++) {
        run->functions[i].jitter = samplers[i].jitter / 2;
        run->functions[i].percentiles = rl_percentiles_find(samplers[i].values, samplers[i].kept);
    }
    g_aligned_free(samplers);
}

static gpointer measure(gpointer data)
{
    RlMeasuredRun *run = data;
    run->functions = rl_prefer_huge_pages(g_try_new0(RlFigures, count_functions(run) + 1));
    if (run->functions)
        (run->frames ? measure_frames : measure_calls)(run);
    return NULL;
}

/* Batches are of one size in both runs where that can be, so that their peaks are comparable. */
static void choose_batches(RlMeasuredRun runs[2])
{
    const guint32 functions = MAX(count_functions(&runs[0]), count_functions(&runs[1]));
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
    g_free(run->functions);
    g_free(run->observations);
}

RlCost rl_run_cost(const RlMeasuredRun *run, guint32 function)
{
    if (function == RL_NONE || run->functions[function].calls <= 0)
        return (RlCost){0};
    const RlFigures *figures = &run->functions[function];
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

/* One stack's part in a change, followed up through its callers. */
typedef struct {
    const RlStacks *stacks;
    guint32 node;
    double ns;
} Part;

/* The parts that one function called. */
typedef struct {
    const char *name;
    double ns;
    GArray *parts;
} Caller;

static void free_caller(gpointer caller)
{
    g_array_unref(((Caller *)caller)->parts);
    g_free(caller);
}

static int largest_caller_first(gconstpointer a, gconstpointer b)
{
    return RL_COMPARE((*(Caller *const *)b)->ns, (*(Caller *const *)a)->ns);
}

/* Largest first. They are matched by name, which is NULL for rank 0. */
static GPtrArray *group_by_caller(const GArray *parts)
{
    GPtrArray *callers = g_ptr_array_new_with_free_func(free_caller);
    g_autoptr(GHashTable) by_name = g_hash_table_new(g_str_hash, g_str_equal);
    for (guint i = 0; i < parts->len; i++) {
        Part part = g_array_index(parts, Part, i);
        part.node = rl_stacks_node(part.stacks, part.node)->parent;
        const char *name =
            part.node ? rl_capture_function(part.stacks->capture,
                                            rl_stacks_node(part.stacks, part.node)->function)
                      : NULL;
        const char *key = name ? name : RL_RANK_ZERO;
        Caller *caller = g_hash_table_lookup(by_name, key);
        if (!caller) {
            caller = g_memdup2(&(Caller){name, 0, g_array_new(FALSE, FALSE, sizeof(Part))},
                               sizeof *caller);
            g_hash_table_insert(by_name, (gpointer)key, caller);
            g_ptr_array_add(callers, caller);
        }
        caller->ns += part.ns;
        g_array_append_val(caller->parts, part);
    }
    g_ptr_array_sort(callers, largest_caller_first);
    return callers;
}

static RlCallerChain follow_chain(const Caller *caller, double all_ns)
{
    RlCallerChain chain = {.share = caller->ns / all_ns};
    const double least_ns = CHAIN_SHARE * caller->ns;
    g_autoptr(GPtrArray) callers = NULL;
    for (guint step = 0; step < RL_MAX_CHAIN_LENGTH && caller->name && caller->ns >= least_ns;
         step++) {
        /* Recursion is named once. */
        if (chain.length == 0 || !g_str_equal(chain.names[chain.length - 1], caller->name))
            chain.names[chain.length++] = caller->name;
        GPtrArray *next = group_by_caller(caller->parts);
        g_clear_pointer(&callers, g_ptr_array_unref);
        callers = next;
        caller = callers->pdata[0];
    }
    return chain;
}

static void add_parts(GArray *parts, const RlStacks *stacks, const char *name, double weight)
{
    const guint32 function = rl_names_find(&stacks->capture->facts->functions, name);
    /* A function is no news as its own caller, so recursion is put down to its outermost call. */
    g_autofree guint32 *outermost = g_new0(guint32, stacks->nodes.length);
    for (guint32 node = 1; node < stacks->nodes.length; node++) {
        const RlStack *stack = rl_stacks_node(stacks, node);
        if (stack->function != function)
            continue;
        outermost[node] = outermost[stack->parent] ? outermost[stack->parent] : node;
        g_array_append_vals(parts,
                            &(Part){stacks, outermost[node], weight * (double)stack->self_ns}, 1);
    }
}

static void find_chains(const RlComparison *comparison, RlStacks *const stacks[2],
                        RlLeadingChange *change)
{
    const RlTable *table = comparison->table;
    const char *name = rl_table_cell(table, change->row, RL_COMPARE_NAME).text;
    const gboolean grew = rl_table_cell(table, change->row, RL_COMPARE_CHANGE).value >= 0;
    g_autoptr(GArray) parts = g_array_new(FALSE, FALSE, sizeof(Part));
    for (int i = 0; i < 2; i++)
        add_parts(parts, stacks[i], name, (i == grew ? 1.0 : -1.0) / MAX(comparison->frames[i], 1));
    g_autoptr(GPtrArray) callers = group_by_caller(parts);
    double all_ns = 0;
    for (guint i = 0; i < callers->len; i++)
        all_ns += MAX(((const Caller *)callers->pdata[i])->ns, 0);
    for (guint i = 0; all_ns > 0 && i < MIN(callers->len, RL_MAX_CALLER_CHAINS); i++) {
        const Caller *caller = callers->pdata[i];
        if (i == 0 || caller->ns >= NAMED_SHARE * all_ns)
            change->chains[change->n_chains++] = follow_chain(caller, all_ns);
    }
}

static GArray *find_leading(const RlComparison *comparison, const RlProgress *progress)
{
    const RlTable *table = comparison->table;
    GArray *changes = g_array_new(FALSE, FALSE, sizeof(RlLeadingChange));
    const double slight_ns = SLIGHT_SHARE * comparison->busy_before_ns;
    for (guint row = 0; row < MIN(table->n_rows, MAX_SLOWER); row++)
        if ((double)rl_table_cell(table, row, RL_COMPARE_REGRESSION).value > slight_ns)
            g_array_append_vals(changes, &(RlLeadingChange){.row = row}, 1);
    for (guint row = table->n_rows; row-- > table->n_rows - MIN(table->n_rows, MAX_FASTER);)
        if ((double)rl_table_cell(table, row, RL_COMPARE_REGRESSION).value < -slight_ns)
            g_array_append_vals(changes, &(RlLeadingChange){.row = row}, 1);
    g_autoptr(RlStacks) before = rl_stacks_new(comparison->captures[0]);
    g_autoptr(RlStacks) after = rl_stacks_new(comparison->captures[1]);
    if (changes->len > 0 &&
        rl_stacks_add(before, &comparison->ranges[0], RL_NONE, progress, NULL) &&
        rl_stacks_add(after, &comparison->ranges[1], RL_NONE, progress, NULL))
        for (guint i = 0; i < changes->len; i++)
            find_chains(comparison, (RlStacks *[]){before, after},
                        &g_array_index(changes, RlLeadingChange, i));
    return changes;
}

GArray *rl_comparison_leading(RlComparison *comparison, const RlProgress *progress)
{
    g_mutex_lock(&comparison->lock);
    GArray *changes =
        comparison->leading ? g_array_ref(comparison->leading) : find_leading(comparison, progress);
    if (!comparison->leading && rl_progress_check(progress, NULL))
        comparison->leading = g_array_ref(changes);
    g_mutex_unlock(&comparison->lock);
    return changes;
}
