/* One function's callers, callees, spread of durations and slowest calls. Percentiles are by
 * nearest rank. */
#include <rankline/analysis/stats.h>
#include <rankline/capture/sampling.h>
#include <rankline/capture/timestamp.h>
#include <rankline/capture/walk.h>

#define SLOWEST 20U
#define BUCKETS 64U

const char *const rl_detail_words[] = {"callers", "callees", "histogram", "slowest", NULL};

typedef struct {
    RlCallRecord call;
    gint64 ns;
} Timed;

/* The calls between the chosen function and one other. */
typedef struct {
    gint64 calls, total_ns, open;
    Timed longest;
} Edge;

typedef struct {
    RlCapture *capture;
    gint64 whole; /* rl_measure_whole() */
    guint32 function, n_functions;
    Edge *callers, *callees; /* by function; one more caller stands for rank 0 */
    Edge buckets[BUCKETS];   /* 0: under a tick; n: under 2^n ticks */
    RlArray *durations;      /* those that are not 0 */
    gboolean out_of_memory;
    Timed slowest[SLOWEST + 1];
    guint n_slowest;
} Gathered;

gint64 rl_percentile(gint64 *values, gsize count, gsize zeros, guint percent)
{
    const gsize nth = (gsize)(((guint64)(count + zeros) * percent + 99) / 100);
    if (nth <= zeros)
        return 0;
    const gssize wanted = (gssize)(nth - zeros - 1);
    for (gssize low = 0, high = (gssize)count - 1; low < high;) {
        const gint64 pivot = values[low + (gssize)(g_random_double() * (double)(high - low))];
        gssize left = low, right = high;
        while (left <= right) {
            while (values[left] < pivot)
                left++;
            while (values[right] > pivot)
                right--;
            if (left <= right) {
                const gint64 moved = values[left];
                values[left++] = values[right];
                values[right--] = moved;
            }
        }
        low = wanted > right ? left : low;
        high = wanted < left ? right : high;
    }
    return values[wanted];
}

static void pass_edge(Edge *edge, gboolean enters, Timed timed)
{
    if (enters) {
        edge->open++;
        return;
    }
    if (--edge->open == 0)
        edge->total_ns = rl_add_time(edge->total_ns, timed.ns);
    if (edge->calls++ == 0 || timed.ns > edge->longest.ns)
        edge->longest = timed;
}

static void add_duration(Gathered *gathered, Timed timed)
{
    const guint64 ticks =
        timed.ns ? (guint64)MAX(timed.ns / rl_spread_width(gathered->capture->facts), 1) : 0;
    Edge *bucket = &gathered->buckets[ticks ? 64 - __builtin_clzll(ticks) : 0];
    pass_edge(bucket, TRUE, timed);
    pass_edge(bucket, FALSE, timed);
    if (timed.ns > 0 && !RL_APPEND(gathered->durations, gint64, timed.ns))
        gathered->out_of_memory = TRUE;
    guint at = gathered->n_slowest;
    for (; at > 0 && gathered->slowest[at - 1].ns < timed.ns; at--)
        gathered->slowest[at] = gathered->slowest[at - 1];
    gathered->slowest[at] = timed;
    gathered->n_slowest = MIN(gathered->n_slowest + 1, SLOWEST);
}

static void gather_track(Gathered *gathered, guint32 track, const RlRange *range,
                         const RlProgress *progress)
{
    const gboolean has_calls = rl_has(gathered->capture->facts, RL_CALLS);
    g_auto(RlWalk) walk;
    rl_walk_init(&walk, gathered->capture, track, range, progress);
    for (RlStep step = rl_walk_start(&walk); rl_walk_next(&walk, &step);) {
        const guint32 function = step.call->function, caller = step.call[-1].function;
        if (function != gathered->function && caller != gathered->function)
            continue;
        const Timed timed = {rl_walk_call(&walk, &step), step.ns - step.call->start_ns};
        if (caller == gathered->function)
            pass_edge(&gathered->callees[function], step.enters, timed);
        if (function == gathered->function)
            pass_edge(&gathered->callers[caller], step.enters, timed);
        if (function == gathered->function && !step.enters && has_calls)
            add_duration(gathered, timed);
    }
}

static RlTable *edge_table(const Gathered *gathered, const Edge *edges)
{
    static const RlTableColumn columns[] = {{"name", N_("Name"), RL_KIND_TEXT, FALSE},
                                            {"calls", N_("Calls"), RL_KIND_COUNT, TRUE},
                                            {"total_ns", N_("Total"), RL_KIND_SUM, TRUE},
                                            {"share_total", NULL, RL_KIND_FRACTION, FALSE}};
    const RlFacts *facts = gathered->capture->facts;
    const gboolean sampled = !rl_has(facts, RL_CALLS);
    RlTable *table = rl_table_new(columns, sampled ? 4 : 3, gathered->capture);
    table->whole = gathered->whole;
    table->hidden = sampled ? 1U << 1 : 0;
    for (guint32 i = 0; i <= gathered->n_functions; i++) {
        const Edge *edge = &edges[i];
        if (edge->calls == 0)
            continue;
        const char *name =
            i < gathered->n_functions ? rl_capture_function(gathered->capture, i) : RL_RANK_ZERO;
        rl_table_add(
            table, rl_link_to_record(edge->longest.call),
            (RlCell[]){{.text = name},
                       {sampled ? RL_NO_VALUE : edge->calls},
                       {edge->total_ns},
                       rl_fraction_cell(rl_share(facts, edge->total_ns, table->whole).share)});
    }
    rl_table_sort(table, 1);
    rl_table_sort(table, 2);
    return table;
}

static RlShortText percentile_text(const Gathered *gathered, guint percent)
{
    const gsize zeros = (gsize)gathered->buckets[0].calls;
    return rl_measured_text(
        gathered->capture->facts,
        rl_percentile(gathered->durations->data, gathered->durations->length, zeros, percent));
}

static RlTable *histogram_table(const Gathered *gathered)
{
    static const RlTableColumn columns[] = {{NULL, N_("Duration"), RL_KIND_TEXT, FALSE},
                                            {"from_ns", NULL, RL_KIND_COUNT, FALSE},
                                            {"calls", N_("Calls"), RL_KIND_COUNT, TRUE},
                                            {"total_ns", N_("Total"), RL_KIND_SUM, FALSE}};
    const RlFacts *facts = gathered->capture->facts;
    RlTable *table = rl_table_new(columns, G_N_ELEMENTS(columns), gathered->capture);
    guint first = 0, end = BUCKETS;
    while (first < end && gathered->buckets[first].calls == 0)
        first++;
    while (end > first && gathered->buckets[end - 1].calls == 0)
        end--;
    for (guint i = first; i < end; i++) {
        const Edge *bucket = &gathered->buckets[i];
        const gint64 from = i ? rl_spread_width(facts) << (i - 1) : 0;
        g_autofree char *label = i ? g_strconcat("≥ ", rl_duration_text((double)from).text, NULL)
                                   : g_strdup(rl_measured_text(facts, 0).text);
        rl_table_add(table,
                     rl_link_to_record(bucket->calls ? bucket->longest.call : RL_NO_CALL_RECORD),
                     (RlCell[]){{.text = label},
                                {from},
                                {bucket->calls},
                                {bucket->calls ? bucket->total_ns : RL_NO_VALUE}});
    }
    table->caption =
        g_strdup_printf(_("Median %s · 90th percentile %s · 99th percentile %s"),
                        percentile_text(gathered, 50).text, percentile_text(gathered, 90).text,
                        percentile_text(gathered, 99).text);
    return table;
}

static RlTable *slowest_table(const Gathered *gathered)
{
    static const RlTableColumn columns[] = {{"start_ns", N_("Start"), RL_KIND_TIME, FALSE},
                                            {"duration_ns", N_("Duration"), RL_KIND_LENGTH, TRUE},
                                            {"rank", N_("Rank"), RL_KIND_COUNT, FALSE}};
    RlTable *table = rl_table_new(columns, G_N_ELEMENTS(columns), gathered->capture);
    for (const Timed *timed = gathered->slowest; timed < gathered->slowest + gathered->n_slowest;
         timed++) {
        const RlTrack *track = rl_capture_track(gathered->capture, timed->call.track);
        rl_table_add(table, rl_link_to_record(timed->call),
                     (RlCell[]){{rl_track_tick(track, timed->call.enter)},
                                {timed->ns},
                                {rl_track_depth(track, timed->call.enter)}});
    }
    return table;
}

static void gather(Gathered *gathered, gboolean async, const RlRange *range,
                   const RlProgress *progress)
{
    for (guint32 track = 0; track < gathered->capture->tracks->len; track++)
        if (!rl_capture_track(gathered->capture, track)->async == !async)
            gather_track(gathered, track, range, progress);
}

GPtrArray *rl_function_detail_new(RlCapture *capture, const RlRange *range, guint32 function,
                                  gboolean async, const RlProgress *progress, GError **error)
{
    const guint32 n_functions = rl_names_count(&capture->facts->functions);
    g_autofree Edge *edges = g_new0(Edge, 2 * (gsize)(n_functions + 1));
    g_auto(RlArray) durations = {0};
    Gathered gathered = {.capture = capture,
                         .whole = rl_measure_whole(capture, range),
                         .function = function,
                         .n_functions = n_functions,
                         .durations = &durations,
                         .callers = edges,
                         .callees = edges + n_functions + 1};
    if (!async)
        gather(&gathered, FALSE, range, progress);
    async = gathered.n_slowest == 0;
    if (async)
        gather(&gathered, TRUE, range, progress);
    if (!rl_progress_check(progress, error) || (gathered.out_of_memory && !rl_fail_memory(error)))
        return NULL;

    GPtrArray *detail = g_ptr_array_new_with_free_func((GDestroyNotify)rl_table_unref);
    g_ptr_array_add(detail, edge_table(&gathered, gathered.callers));
    g_ptr_array_add(detail, edge_table(&gathered, gathered.callees));
    g_ptr_array_add(detail, histogram_table(&gathered));
    g_ptr_array_add(detail, slowest_table(&gathered));
    for (guint i = 0; i < RL_N_DETAILS; i++) {
        RlTable *table = detail->pdata[i];
        if (!rl_has(capture->facts, RL_CALLS)) {
            g_free(table->caption);
            table->caption = i <= RL_DETAIL_CALLEES
                                 ? rl_sampling_explain(capture->facts, gathered.whole)
                                 : g_strdup(rl_explain_lack(RL_CALLS));
        } else if (async && gathered.n_slowest > 0) {
            rl_table_remark(table, _("These are async spans: their time is not a thread’s work."));
        }
    }
    return detail;
}
