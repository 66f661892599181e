/* Tells real changes from noise, in the same way for functions and for call paths. */
#include <math.h>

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
    const GArray *items;
    GArray *judgements;
    const RlMeasuredRun *runs;
    RlLeeway leeway;        /* what every cost is allowed */
    double longer_frame_ns; /* beyond noise */
    Split splits[2];        /* without frames: of all functions */
    RlShift sum;            /* without frames: of all functions */
} Judge;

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

static void judge_item(Judge *judge, guint32 number)
{
    const guint32 *entries = g_array_index(judge->items, RlComparedItem, number).entries;
    const RlMeasuredRun *runs = judge->runs;
    const RlFigures *before = rl_run_figures(&runs[0], entries[0]);
    const RlFigures *after = rl_run_figures(&runs[1], entries[1]);
    if (before->calls <= 0 && after->calls <= 0)
        return;
    const RlShift shift = find_shift(judge, entries[0], entries[1]);
    const double change = after->self_ns - before->self_ns,
                 more_waiting = after->waiting_ns - before->waiting_ns;
    const gboolean framed = runs[0].frames > 0, beyond = shift.real_ns != 0;
    const double regression = framed ? discount_slack(judge, &shift, before, after) : shift.real_ns;
    const gboolean waits = !framed && fabs(more_waiting) > fabs(change - more_waiting);
    const RlJudgement judgement = {.change_ns = change,
                                   .noise_ns = shift.noise_ns,
                                   .regression_ns = regression,
                                   .beyond_noise = beyond,
                                   .status = before->calls <= 0  ? RL_STATUS_NEW
                                             : after->calls <= 0 ? RL_STATUS_VANISHED
                                             : regression > 0    ? RL_STATUS_SLOWER
                                             : regression < 0    ? RL_STATUS_FASTER
                                             : beyond            ? RL_STATUS_SLACK
                                             : waits             ? RL_STATUS_WAITS
                                                                 : RL_STATUS_NOISE,
                                   .item = number};
    g_array_append_val(judge->judgements, judgement);
}

static void judge_items(Judge *judge)
{
    for (guint32 i = 0; i < judge->items->len; i++)
        judge_item(judge, i);
}

/* Of a time that is read off the clock about once a frame, however many functions share it. */
static double frame_clock_error(const RlMeasuredRun *run)
{
    return rl_sampling_error(run->subject->capture->facts, MIN(run->busy_samples, run->frames)) /
           run->frames;
}

static double judge_frames(Judge *judge)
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
    judge_items(judge);
    return rl_shift_find(&busy[0], &busy[1], &judge->leeway).real_ns;
}

static double judge_wholes(Judge *judge)
{
    for (guint i = 0; i < 2; i++) {
        const RlMeasuredRun *run = &judge->runs[i];
        for (guint32 n = 0; n < rl_run_count(run); n++) {
            const RlCost cost = rl_run_cost(run, n);
            const Split split = split_cost(&cost, judge->leeway.tick_ns);
            judge->splits[i].body_ns += split.body_ns;
            judge->splits[i].tail_ns += split.tail_ns;
        }
    }
    judge->leeway.hiccup_ns = HICCUP_NS;
    judge_items(judge);
    const RlShift *sum = &judge->sum;
    const double noise_ns = RL_NOISE_ERRORS * sqrt(sum->typical_variance) + sum->typical_leeway_ns;
    return fabs(sum->real_ns) > noise_ns ? sum->real_ns : 0;
}

double rl_runs_judge(const RlMeasuredRun runs[2], const GArray *items, GArray *judgements)
{
    Judge judge = {.runs = runs,
                   .items = items,
                   .judgements = judgements,
                   .leeway.tick_ns = MAX(runs[0].subject->capture->facts->tick_ns,
                                         runs[1].subject->capture->facts->tick_ns)};
    return (runs[0].frames ? judge_frames : judge_wholes)(&judge);
}
