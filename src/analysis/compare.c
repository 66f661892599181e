#include <math.h>
#include <rankline/analysis/stats.h>
#include <rankline/capture/timestamp.h>

#include "compare-private.h"

/* The longest that a busy machine is taken to hold a program up. */
#define HICCUP_NS (100.0 * RL_MS)
/* Load can reach a tenth of the calls that are this long, and all that last a time slice. */
#define OFTEN_PREEMPTED_NS (150.0 * RL_US)
#define TIME_SLICE_NS (6.0 * RL_MS)
/* Fewer calls show no spread of their own, and are allowed this share of their time. */
#define FEW_CALLS 8U
#define FEW_CALLS_LEEWAY 0.1
/* The machine's pace drifts between runs. This share of the calls' interquartile range covers it.
 */
#define DRIFT_LEEWAY 0.2
/* Load falls unevenly: a function is allowed this many times the others' share of outliers. */
#define LOAD_LEEWAY 3.0

/* Busy time, split into ordinary calls and what outliers add to them. */
typedef struct {
    double body_ns, tail_ns;
} Split;

typedef struct {
    RlComparison *comparison;
    const RlMeasuredRun *runs;
    RlLeeway leeway;        /* what every cost is allowed */
    double longer_frame_ns; /* beyond noise */
    Split splits[2];        /* without frames: of all functions */
    RlShift sum;            /* without frames: of all functions */
} Judge;

static const RlTableColumn columns[RL_COMPARE_N_COLUMNS] = {
    [RL_COMPARE_NAME] = {"name", N_("Name"), RL_KIND_TEXT, FALSE},
    [RL_COMPARE_BEFORE] = {"before", N_("Self before"), RL_KIND_MEAN, FALSE},
    [RL_COMPARE_AFTER] = {"after", N_("Self after"), RL_KIND_MEAN, FALSE},
    [RL_COMPARE_CHANGE] = {"self_change_ns", N_("Change"), RL_KIND_CHANGE, TRUE},
    [RL_COMPARE_NOISE] = {"noise_ns", NULL, RL_KIND_ERROR, FALSE},
    [RL_COMPARE_VERDICT] = {NULL, N_("Verdict"), RL_KIND_TEXT, FALSE},
    [RL_COMPARE_CALLS_BEFORE] = {"calls_before", N_("Calls before"), RL_KIND_RATE, FALSE},
    [RL_COMPARE_CALLS_AFTER] = {"calls_after", N_("Calls after"), RL_KIND_RATE, FALSE},
    [RL_COMPARE_EACH_BEFORE] = {"per_call_before_ns", N_("Per call before"), RL_KIND_MEAN, FALSE},
    [RL_COMPARE_EACH_AFTER] = {"per_call_after_ns", N_("Per call after"), RL_KIND_MEAN, FALSE},
    [RL_COMPARE_BEYOND_NOISE] = {"beyond_noise", NULL, RL_KIND_FLAG, FALSE},
    [RL_COMPARE_STATUS] = {"status", NULL, RL_KIND_TEXT, FALSE},
    [RL_COMPARE_FRAMES_BEFORE] = {"frames_before", NULL, RL_KIND_COUNT, FALSE},
    [RL_COMPARE_FRAMES_AFTER] = {"frames_after", NULL, RL_KIND_COUNT, FALSE},
    [RL_COMPARE_REGRESSION] = {"regression_ns", N_("Beyond noise"), RL_KIND_CHANGE, FALSE},
};

static gint64 whole(double value)
{
    return llround(CLAMP(value, -(double)RL_MAX_TICK, (double)RL_MAX_TICK));
}

static gint64 figure(const RlFigures *figures, double value)
{
    return figures->calls > 0 ? whole(value) : RL_NO_VALUE;
}

static gint64 per_call(const RlFigures *figures)
{
    return figures->calls > 0 ? whole(figures->self_ns / figures->calls) : RL_NO_VALUE;
}

static Split split_cost(const RlCost *cost, gint64 tick_ns)
{
    if (cost->count < FEW_CALLS)
        return (Split){0};
    const gint64 quartile = cost->percentiles.p75;
    const gint64 cap = rl_add_time(rl_add_time(quartile, quartile), tick_ns);
    const double body = rl_cost_peak(cost) > cap ? rl_cost_capped(cost, cap) : cost->ns;
    return (Split){body, MAX(cost->ns - body, 0)};
}

/* Load lengthens some calls of every function; a regression is in one. So the outliers of the other
 * functions say how much of a function's change the machine can account for. */
static RlLeeway allow_for_load(const Judge *judge, const RlCost costs[2])
{
    RlLeeway leeway = judge->leeway;
    const guint cheaper = costs[1].ns < costs[0].ns;
    const RlCost *cost = &costs[cheaper];
    if (cost->count == 0)
        return leeway;
    const Split own[2] = {split_cost(&costs[0], leeway.tick_ns),
                          split_cost(&costs[1], leeway.tick_ns)};
    const Split *all = &judge->splits[!cheaper];
    /* A sliver of the run is no witness for the rest. */
    const double others = MAX(all->body_ns - own[!cheaper].body_ns, cost->ns / 10);
    const double outliers_ns = MAX(all->tail_ns - own[!cheaper].tail_ns, 0);
    const double body_ns = cost->ns - own[cheaper].tail_ns, each_ns = body_ns / cost->population;
    /* Load comes in whole time slices, however short the function. */
    const double load_ns = MAX(LOAD_LEEWAY * outliers_ns / MAX(others, 1) * body_ns,
                               MIN(outliers_ns, 2 * TIME_SLICE_NS));
    const double often = each_ns >= OFTEN_PREEMPTED_NS ? 1 : 0;
    const double always = cost->count < FEW_CALLS ? 1 : pow(MIN(each_ns / TIME_SLICE_NS, 1), 2);
    const double drift_ns = cost->count < FEW_CALLS
                                ? FEW_CALLS_LEEWAY * cost->ns
                                : DRIFT_LEEWAY * cost->population *
                                      (double)(cost->percentiles.p75 - cost->percentiles.p25);
    leeway.floor_ns = drift_ns + load_ns * always;
    leeway.typical_ns = load_ns * MAX(often - always, 0);
    leeway.tail_ns = own[cheaper].tail_ns + load_ns * (1 - MAX(often, always));
    return leeway;
}

static RlShift find_shift(Judge *judge, guint32 old, guint32 new)
{
    const RlCost costs[2] = {rl_run_cost(&judge->runs[0], old), rl_run_cost(&judge->runs[1], new)};
    const RlLeeway leeway = judge->runs[0].frames ? judge->leeway : allow_for_load(judge, costs);
    const RlShift shift = rl_shift_find(&costs[0], &costs[1], &leeway);
    judge->sum.real_ns += shift.real_ns != 0 ? shift.real_ns : shift.typical_ns;
    judge->sum.typical_variance += shift.typical_variance;
    judge->sum.typical_leeway_ns += shift.typical_leeway_ns;
    return shift;
}

/* Under vsync, waiting takes up whatever the work leaves. Only a longer frame makes it a cost. */
static double discount_slack(const Judge *judge, const RlShift *shift, const RlFigures *before,
                             const RlFigures *after)
{
    /* What the whole change has beyond the real one is put down to waiting in its proportion. */
    const double share =
        (before->waiting_ns + after->waiting_ns) / MAX(before->self_ns + after->self_ns, 1);
    const double more_waiting = after->waiting_ns - before->waiting_ns -
                                share * (after->self_ns - before->self_ns - shift->real_ns);
    const double longer = judge->longer_frame_ns;
    const double slack = more_waiting - CLAMP(more_waiting, MIN(longer, 0), MAX(longer, 0));
    const double rest = shift->real_ns - slack;
    if (fabs(rest) <= shift->noise_ns || shift->real_ns * rest <= 0)
        return 0;
    return fabs(shift->real_ns) < fabs(rest) ? shift->real_ns : rest;
}

static void add_row(Judge *judge, const char *name, guint32 old, guint32 new)
{
    enum {
        NOISE,
        SLOWER,
        FASTER,
        SLACK,
        WAITS,
        NEW,
        VANISHED
    };
    static const char *const statuses[] = {"noise", "slower", "faster",  "slack",
                                           "slack", "new",    "vanished"};
    static const char *const verdicts[] = {N_("within noise"),    N_("slower"),     N_("faster"),
                                           N_("waits for vsync"), N_("only waits"), N_("new"),
                                           N_("vanished")};
    static const RlFigures absent = {0};
    const RlMeasuredRun *runs = judge->runs;
    const RlFigures *before = old == RL_NONE ? &absent : &runs[0].functions[old];
    const RlFigures *after = new == RL_NONE ? &absent : &runs[1].functions[new];
    if (before->calls <= 0 && after->calls <= 0)
        return;
    const RlShift shift = find_shift(judge, old, new);
    const double change = after->self_ns - before->self_ns,
                 more_waiting = after->waiting_ns - before->waiting_ns;
    const gboolean framed = runs[0].frames > 0, beyond = shift.real_ns != 0;
    const double regression = framed ? discount_slack(judge, &shift, before, after) : shift.real_ns;
    const guint status = before->calls <= 0                                            ? NEW
                         : after->calls <= 0                                           ? VANISHED
                         : regression > 0                                              ? SLOWER
                         : regression < 0                                              ? FASTER
                         : beyond                                                      ? SLACK
                         : !framed && fabs(more_waiting) > fabs(change - more_waiting) ? WAITS
                                                                                       : NOISE;
    RlComparison *comparison = judge->comparison;
    comparison->worst_regression_ns = MAX(comparison->worst_regression_ns, regression);
    rl_table_add(comparison->table, (RlLink){RL_NO_CALL, new},
                 (RlCell[]){{.text = name},
                            {figure(before, before->self_ns)},
                            {figure(after, after->self_ns)},
                            {whole(change)},
                            {whole(shift.noise_ns)},
                            {.text = _(verdicts[status])},
                            {whole(before->calls * 1000)},
                            {whole(after->calls * 1000)},
                            {per_call(before)},
                            {per_call(after)},
                            {beyond},
                            {.text = statuses[status]},
                            {runs[0].frames},
                            {runs[1].frames},
                            {whole(regression)}});
}

static void add_rows(Judge *judge)
{
    const RlNames *old_names = &judge->runs[0].subject->capture->facts->functions,
                  *new_names = &judge->runs[1].subject->capture->facts->functions;
    for (guint32 i = 0; i < rl_names_count(new_names); i++)
        add_row(judge, rl_names_get(new_names, i),
                rl_names_find(old_names, rl_names_get(new_names, i)), i);
    for (guint32 i = 0; i < rl_names_count(old_names); i++)
        if (rl_names_find(new_names, rl_names_get(old_names, i)) == RL_NONE)
            add_row(judge, rl_names_get(old_names, i), i, RL_NONE);
}

/* Of a time that is read off the clock about once a frame, however many functions share it. */
static double frame_clock_error(const RlMeasuredRun *run)
{
    return rl_sampling_error(run->subject->capture->facts, MIN(run->busy_samples, run->frames)) /
           run->frames;
}

static void judge_frames(Judge *judge)
{
    RlCost busy[2], durations[2];
    for (guint i = 0; i < 2; i++) {
        const RlMeasuredRun *run = &judge->runs[i];
        busy[i] =
            rl_cost_of_mean(run->batch_busy, run->batches, run->busy_ns, frame_clock_error(run));
        durations[i] = rl_cost_of_mean(run->batch_durations, run->batches, run->duration_ns, 0);
    }
    /* A hitch that the earlier run has may fall in another function next time. */
    const double hitch_ns = (double)(rl_cost_peak(&busy[0]) - busy[0].percentiles.p75) *
                            judge->runs[0].frames / judge->runs[0].batches;
    judge->leeway.hiccup_ns = MAX(HICCUP_NS, 2 * hitch_ns) / judge->runs[1].frames;
    judge->longer_frame_ns = rl_shift_find(&durations[0], &durations[1], &judge->leeway).real_ns;
    judge->comparison->busy_regression_ns =
        rl_shift_find(&busy[0], &busy[1], &judge->leeway).real_ns;
    add_rows(judge);
}

static void judge_wholes(Judge *judge)
{
    for (guint i = 0; i < 2; i++) {
        const RlMeasuredRun *run = &judge->runs[i];
        for (guint32 n = 0; n < rl_names_count(&run->subject->capture->facts->functions); n++) {
            const RlCost cost = rl_run_cost(run, n);
            const Split split = split_cost(&cost, judge->leeway.tick_ns);
            judge->splits[i].body_ns += split.body_ns;
            judge->splits[i].tail_ns += split.tail_ns;
        }
    }
    judge->leeway.hiccup_ns = HICCUP_NS;
    add_rows(judge);
    const RlShift *sum = &judge->sum;
    if (fabs(sum->real_ns) > RL_NOISE_ERRORS * sqrt(sum->typical_variance) + sum->typical_leeway_ns)
        judge->comparison->busy_regression_ns = sum->real_ns;
}

static char *describe(const RlComparison *comparison, const RlMeasuredRun runs[2], gboolean cut)
{
    GString *text = g_string_new(NULL);
    if (runs[0].frames)
        g_string_printf(text,
                        _("Compared per frame, without start-up. Frames: %s before, %s after."),
                        rl_count_text(runs[0].frames).text, rl_count_text(runs[1].frames).text);
    else
        g_string_assign(text, _("Compared as wholes, since one of the captures has no frames."));
    if (cut)
        g_string_append(
            text,
            _(" The end of the longer run is left out, since the shorter matches its start."));
    g_string_append_printf(text, _(" Busy time: %s before, %s after."),
                           rl_duration_text(runs[0].busy_ns).text,
                           rl_duration_text(runs[1].busy_ns).text);
    const double change = comparison->busy_regression_ns;
    if (change == 0)
        g_string_append(text, _(" That is within noise."));
    else
        g_string_append_printf(text,
                               change > 0 ? _(" Beyond noise, it grew by %s.")
                                          : _(" Beyond noise, it fell by %s."),
                               rl_duration_text(fabs(change)).text);
    return g_string_free(text, FALSE);
}

static RlComparison *compare_runs(const RlMeasuredRun runs[2], gboolean cut)
{
    RlCapture *before = runs[0].subject->capture, *after = runs[1].subject->capture;
    RlComparison *comparison = g_atomic_rc_box_new0(RlComparison);
    /* The table words its figures for its capture's clock, so it takes the coarser. */
    comparison->table =
        rl_table_new(columns, RL_COMPARE_N_COLUMNS, before->facts->coarse ? before : after);
    comparison->per_frame = runs[0].frames > 0;
    comparison->busy_before_ns = runs[0].busy_ns;
    comparison->busy_after_ns = runs[1].busy_ns;
    g_mutex_init(&comparison->lock);
    Judge judge = {.comparison = comparison,
                   .runs = runs,
                   .leeway.tick_ns = MAX(before->facts->tick_ns, after->facts->tick_ns)};
    (runs[0].frames ? judge_frames : judge_wholes)(&judge);
    comparison->table->caption = describe(comparison, runs, cut);
    for (guint i = 0; i < 2; i++) {
        const RlMeasuredRun *run = &runs[i];
        const RlCapture *capture = comparison->captures[i] = rl_capture_ref(run->subject->capture);
        comparison->frames[i] = run->frames;
        comparison->ranges[i] =
            run->frames ? rl_frames_range(run->subject->frames, capture, run->first_frame,
                                          run->first_frame + run->frames - 1)
                        : run->subject->range;
        for (guint32 n = 0; n < rl_names_count(&capture->facts->functions); n++)
            comparison->calls[i] += run->functions[n].calls * MAX(run->frames, 1);
    }
    rl_table_sort(comparison->table, RL_COMPARE_CHANGE);
    rl_table_sort(comparison->table, RL_COMPARE_REGRESSION);
    return comparison;
}

RlComparison *rl_comparison_new(const RlSubject *before, const RlSubject *after,
                                const RlProgress *progress, GError **error)
{
    const RlFrameSummary frames[2] = {rl_frames_summarise(before), rl_frames_summarise(after)};
    const gboolean per_frame = frames[0].end > frames[0].first && frames[1].end > frames[1].first;
    RlMeasuredRun runs[2] = {{.subject = before}, {.subject = after}};
    for (guint i = 0; per_frame && i < 2; i++) {
        runs[i].first_frame = frames[i].first;
        runs[i].frames = frames[i].end - frames[i].first;
    }
    const gboolean cut = rl_runs_match_scenes(runs);
    RlComparison *comparison =
        rl_runs_measure(runs, progress, error) ? compare_runs(runs, cut) : NULL;
    rl_run_clear(&runs[0]);
    rl_run_clear(&runs[1]);
    return comparison;
}

RlComparison *rl_comparison_ref(RlComparison *comparison)
{
    return g_atomic_rc_box_acquire(comparison);
}

static void clear_comparison(gpointer data)
{
    RlComparison *comparison = data;
    rl_table_unref(comparison->table);
    rl_capture_unref(comparison->captures[0]);
    rl_capture_unref(comparison->captures[1]);
    g_clear_pointer(&comparison->leading, g_array_unref);
    g_mutex_clear(&comparison->lock);
}

void rl_comparison_unref(RlComparison *comparison)
{
    g_atomic_rc_box_release_full(comparison, clear_comparison);
}
