/* Noise is taken from the differences between neighbours, not from the spread about the mean: a
 * scene or a slow phase then adds only its edges, and cannot raise its own threshold. */
#include "shift.h"

#include <math.h>
#include <stdlib.h>

/* Scenes never last quite as long twice. This share of their spread covers a twentieth of a run
 * moving from one scene to another. */
#define SCENE_LEEWAY 0.2
/* A stall is this many times the worst that the other run has. */
#define STALL_FACTOR 2.0

typedef struct {
    double ns, variance;
    double scenes_ns; /* the spread that jitter does not explain */
} Estimate;

static double square(double value)
{
    return value * value;
}

static double sum_jitter(const gint64 *values, guint count, gint64 cap)
{
    double sum = 0;
    for (guint i = 1; i < count; i++)
        sum += square((double)(MIN(values[i], cap) - MIN(values[i - 1], cap))) / 2;
    return sum;
}

static int compare_values(gconstpointer a, gconstpointer b)
{
    return RL_COMPARE(*(const gint64 *)a, *(const gint64 *)b);
}

RlPercentiles rl_percentiles_find(const gint64 *values, guint count)
{
    if (count == 0)
        return (RlPercentiles){0};
    gint64 sorted[RL_MAX_OBSERVATIONS];
    memcpy(sorted, values, count * sizeof *values);
    qsort(sorted, count, sizeof *sorted, compare_values);
    return (RlPercentiles){sorted[(count - 1) / 4], sorted[(count * 3 - 1) / 4],
                           sorted[(count * 9 - 1) / 10]};
}

RlCost rl_cost_of_mean(const gint64 *values, guint count, double ns, double clock_error)
{
    return (RlCost){.values = values,
                    .peaks = values,
                    .count = count,
                    .n_peaks = count,
                    .percentiles = rl_percentiles_find(values, count),
                    .population = count,
                    .weight = 1.0 / count,
                    .ns = ns,
                    .jitter = sum_jitter(values, count, G_MAXINT64),
                    .clock_error = clock_error};
}

gint64 rl_cost_peak(const RlCost *cost)
{
    gint64 peak = 0;
    for (guint i = 0; i < cost->n_peaks; i++)
        peak = MAX(peak, cost->peaks[i]);
    return peak;
}

static Estimate estimate_capped(const RlCost *cost, gint64 cap)
{
    if (cost->count == 0)
        return (Estimate){0};
    double sum = 0, squares = 0;
    for (guint i = 0; i < cost->count; i++) {
        sum += (double)MIN(cost->values[i], cap);
        squares += square((double)MIN(cost->values[i], cap));
    }
    const double mean = sum / cost->count, scale = cost->population * cost->weight;
    const double jitter = sum_jitter(cost->values, cost->count, cap) / MAX(cost->count - 1, 1);
    return (Estimate){mean * scale,
                      MAX(jitter / cost->count * square(scale), square(cost->clock_error)),
                      sqrt(MAX(squares / cost->count - square(mean) - jitter, 0)) * scale};
}

double rl_cost_capped(const RlCost *cost, gint64 cap)
{
    return estimate_capped(cost, cap).ns;
}

static double whole_variance(const RlCost *cost)
{
    return MAX(cost->jitter * square(cost->weight), square(cost->clock_error));
}

/* What `cost` spends in stalls that `other` has nothing like. The worst two may be the machine's.
 */
static double find_stalls(const RlCost *cost, const RlCost *other, const RlLeeway *leeway)
{
    const double ceiling = STALL_FACTOR * (double)rl_add_time(rl_cost_peak(other), leeway->tick_ns);
    const double usual = other->count ? other->ns / other->population / other->weight : 0;
    double sum = 0, worst = 0, second = 0;
    for (guint i = 0; i < cost->n_peaks; i++) {
        if ((double)cost->peaks[i] <= ceiling)
            continue;
        const double excess = ((double)cost->peaks[i] - usual) * cost->weight;
        sum += excess;
        second = MAX(second, MIN(worst, excess));
        worst = MAX(worst, excess);
    }
    const double forgiven =
        (worst <= leeway->hiccup_ns ? worst : 0) + (second <= leeway->hiccup_ns ? second : 0);
    return sum - forgiven;
}

/* One cap for both runs keeps the test fair, and their own hitches out of it. */
static RlShift shift_capped(const RlCost *before, const RlCost *after, gint64 cap, double leeway_ns)
{
    const Estimate old = estimate_capped(before, cap), new = estimate_capped(after, cap);
    RlShift shift = {.typical_ns = new.ns - old.ns,
                     .typical_variance = old.variance + new.variance,
                     .typical_leeway_ns =
                         leeway_ns + SCENE_LEEWAY *MIN(old.scenes_ns, new.scenes_ns)};
    shift.noise_ns = RL_NOISE_ERRORS * sqrt(shift.typical_variance) + shift.typical_leeway_ns;
    shift.real_ns = fabs(shift.typical_ns) > shift.noise_ns ? shift.typical_ns : 0;
    return shift;
}

RlShift rl_shift_find(const RlCost *before, const RlCost *after, const RlLeeway *leeway)
{
    const RlShift typical =
        shift_capped(before, after, MAX(before->percentiles.p90, after->percentiles.p90),
                     leeway->floor_ns + leeway->typical_ns);
    RlShift shift = typical;
    const double change = after->ns - before->ns,
                 whole_leeway = shift.typical_leeway_ns + leeway->tail_ns;
    shift.noise_ns =
        RL_NOISE_ERRORS * sqrt(whole_variance(before) + whole_variance(after)) + whole_leeway;
    if (fabs(change) > shift.noise_ns) {
        shift.real_ns = change;
        return shift;
    }

    /* Load that disturbs most frames or calls still spares the quickest. */
    const RlShift capped =
        typical.real_ns != 0
            ? typical
            : shift_capped(before, after, MAX(before->percentiles.p25, after->percentiles.p25),
                           leeway->floor_ns);
    if (capped.real_ns != 0) {
        shift.real_ns = capped.real_ns;
        shift.noise_ns = capped.noise_ns;
    }
    const double stalls =
        change > 0 ? find_stalls(after, before, leeway) : find_stalls(before, after, leeway);
    const double stall_noise =
        RL_NOISE_ERRORS * hypot(before->clock_error, after->clock_error) + whole_leeway;
    if (MIN(stalls, fabs(change)) > MAX(stall_noise, fabs(shift.real_ns))) {
        shift.real_ns = copysign(MIN(stalls, fabs(change)), change);
        shift.noise_ns = stall_noise;
    }
    return shift;
}
