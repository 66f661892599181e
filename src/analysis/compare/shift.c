/* Tests whether a cost has changed. Noise is taken from the differences between neighbours, not
 * from the spread about the mean: a scene or a slow phase then adds only its edges, and cannot
 * raise its own threshold.
 *
 * The real change is the first of these that is beyond noise. The whole change finds a slow
 * phase, or a slowdown of every scene. The change with both runs capped, at the higher 90th
 * percentile or else lower quartile, finds a slowdown among hitches; it can exceed the whole
 * change. Stalls far over the other run's worst find a new rare stall, and win over a capped
 * change that they exceed. The worst two are forgiven if the machine could have caused them. */
#include "shift.h"

#include <math.h>
#include <rankline/analysis/stats.h>

/* Scenes never last quite as long twice. This share of their spread covers a twentieth of a run
 * moving from one scene to another. */
#define SCENE_LEEWAY 0.2
/* A stall is this many times the worst that the other run has. */
#define STALL_FACTOR 2.0
/* Load comes in time slices. A longer step is a hitch, and adds only this much to roughness. */
#define TIME_SLICE_NS (10.0 * RL_MS)
/* So many groups of observations still give a fair estimate of the variance. */
#define GROUPS 32U
/* rl_percentile() takes whole numbers, and a mean call may last a few nanoseconds. */
#define PARTS_OF_NS 16.0

typedef struct {
    double ns, variance, rough_ns;
    double scenes_ns;        /* the spread that jitter does not explain */
    double mean_ns, peak_ns; /* of one unit */
} Estimate;

static double square(double value)
{
    return value * value;
}

static double mean_of(const RlObservation *observation)
{
    return observation->ns / observation->units;
}

/* What the cost would be if no frame or call took longer than `cap_ns`. */
static Estimate estimate(const RlCost *cost, double cap_ns)
{
    double sum = 0, squares = 0, units = 0, jitter = 0, variance = 0, rough = 0, peak = 0;
    for (guint i = 0; i < cost->count; i++) {
        const RlObservation *now = &cost->observations[i], *last = now - (i > 0);
        const double mean = MIN(mean_of(now), cap_ns), step = mean - MIN(mean_of(last), cap_ns),
                     weighted = square(step) * now->units * last->units;
        sum += mean * now->units;
        squares += square(mean) * now->units;
        units += now->units;
        peak = MAX(peak, mean);
        jitter += square(step) / 2 / MAX(cost->count - 1, 1);
        variance += weighted / 2;
        rough += CLAMP(sqrt(weighted) - cost->tick_ns, 0, TIME_SLICE_NS);
    }
    units = MAX(units, 1);
    const double spread = sqrt(MAX(squares / units - square(sum / units) - jitter, 0));
    return (Estimate){.ns = sum / cost->per,
                      .variance = MAX(variance / square(cost->per), square(cost->error)),
                      .rough_ns = rough / cost->per,
                      .scenes_ns = spread * units / cost->per,
                      .mean_ns = sum / units,
                      .peak_ns = peak};
}

static RlShift test_change(const Estimate *before, const Estimate *after)
{
    RlShift shift = {.before_ns = before->ns,
                     .change_ns = after->ns - before->ns,
                     .rough_ns = {before->rough_ns, after->rough_ns}};
    shift.noise_ns = RL_NOISE_ERRORS * sqrt(before->variance + after->variance) +
                     SCENE_LEEWAY * MIN(before->scenes_ns, after->scenes_ns);
    shift.real_ns = fabs(shift.change_ns) > shift.noise_ns ? shift.change_ns : 0;
    return shift;
}

/* One cap for both runs, at the higher of their percentiles, keeps their own hitches out. */
static RlShift test_capped(const RlCost costs[2], guint percent)
{
    g_autofree gint64 *means = g_new(gint64, MAX(costs[0].count, costs[1].count) + 1);
    double cap_ns = 0;
    for (const RlCost *cost = costs; cost < costs + 2; cost++) {
        for (guint i = 0; i < cost->count; i++)
            means[i] =
                (gint64)MIN(PARTS_OF_NS * mean_of(&cost->observations[i]), (double)RL_MAX_TICK);
        const double ns = (double)rl_percentile(means, cost->count, 0, percent) / PARTS_OF_NS;
        cap_ns = MAX(cap_ns, ns);
    }
    const Estimate before = estimate(&costs[0], cap_ns), after = estimate(&costs[1], cap_ns);
    return test_change(&before, &after);
}

/* What `cost` spends in stalls that `other` has nothing like. The worst two may be the machine's.
 */
static double sum_stalls(const RlCost *cost, const Estimate *other, double hiccup_ns)
{
    double sum = 0, worst = 0, second = 0;
    for (guint i = 0; i < cost->count; i++) {
        const RlObservation *seen = &cost->observations[i];
        if (seen->ns <= STALL_FACTOR * (other->peak_ns * seen->units + cost->tick_ns))
            continue;
        const double excess = seen->ns - other->mean_ns * seen->units;
        sum += excess;
        second = MAX(second, MIN(worst, excess));
        worst = MAX(worst, excess);
    }
    return (sum - (worst <= hiccup_ns ? worst : 0) - (second <= hiccup_ns ? second : 0)) /
           cost->per;
}

/* What one neighbour loses the next often makes up, as with paced frames or a call that is cut by a
 * batch's end. That cancels in a sum, and so within larger groups. */
static double grouped_variance(const RlCost *cost, const Estimate *whole)
{
    if (cost->count < 2 * GROUPS)
        return whole->variance;
    RlObservation groups[GROUPS] = {0};
    for (guint i = 0; i < cost->count; i++) {
        RlObservation *group = &groups[(guint64)i * GROUPS / cost->count];
        group->ns += cost->observations[i].ns;
        group->units += cost->observations[i].units;
    }
    const RlCost grouped = {groups, GROUPS, cost->per, cost->error, cost->tick_ns};
    return MIN(estimate(&grouped, INFINITY).variance, whole->variance);
}

RlShift rl_shift_find(const RlCost costs[2], double hiccup_ns)
{
    const Estimate wholes[] = {estimate(&costs[0], INFINITY), estimate(&costs[1], INFINITY)};
    RlShift shift = test_change(&wholes[0], &wholes[1]);
    shift.error_ns =
        sqrt(grouped_variance(&costs[0], &wholes[0]) + grouped_variance(&costs[1], &wholes[1]));
    shift.most_ns = shift.change_ns + RL_BOUND_ERRORS * shift.error_ns;
    if (shift.real_ns != 0 || shift.change_ns == 0)
        return shift;

    /* Load that disturbs most frames or calls still spares the quickest. */
    RlShift capped = test_capped(costs, 90);
    capped = capped.real_ns != 0 ? capped : test_capped(costs, 25);
    shift.most_ns = MAX(shift.most_ns, capped.real_ns);
    if (capped.real_ns * shift.change_ns > 0) {
        shift.real_ns = capped.real_ns;
        shift.noise_ns = capped.noise_ns;
    }
    const guint slower = shift.change_ns > 0;
    const double stalls_ns =
        MIN(sum_stalls(&costs[slower], &wholes[!slower], hiccup_ns), fabs(shift.change_ns));
    const double noise_ns = RL_NOISE_ERRORS * hypot(costs[0].error, costs[1].error);
    if (stalls_ns > MAX(noise_ns, fabs(shift.real_ns))) {
        shift.real_ns = copysign(stalls_ns, shift.change_ns);
        shift.noise_ns = noise_ns;
    }
    return shift;
}
