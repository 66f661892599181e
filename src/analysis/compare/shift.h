/* Whether a cost differs between two runs by more than chance. */
#pragma once

#include <rankline/base/base.h>

#define RL_MAX_OBSERVATIONS 512U
/* Standard errors. Hundreds of functions are tested at once, so two or three would cry wolf. */
#define RL_NOISE_ERRORS 4.0

typedef struct {
    gint64 p25, p75, p90;
} RlPercentiles;

/* A cost in one run. It is seen in `population` frames, batches of frames or calls, and is their
 * sum times `weight`. All zeros is a cost that the run does not have. */
typedef struct {
    const gint64 *values; /* `count` of them, in order and evenly spread */
    const gint64 *peaks;  /* `n_peaks` that include the largest */
    guint count, n_peaks;
    RlPercentiles percentiles; /* of the values */
    double population, weight;
    double ns;
    double jitter;      /* the sum of the squared differences between neighbours, halved */
    double clock_error; /* of `ns` */
} RlCost;

/* What may differ between runs of one program, though neither run's jitter shows it. */
typedef struct {
    /* Each adds to the one before. */
    double floor_ns;   /* of the cost capped at its lower quartile */
    double typical_ns; /* with only its peaks capped */
    double tail_ns;    /* of the whole */
    double hiccup_ns;  /* what one stall that is the machine's may add to the cost */
    gint64 tick_ns;
} RlLeeway;

typedef struct {
    double real_ns;  /* the change that is beyond noise, or 0 */
    double noise_ns; /* of the test that found it, or else of the whole change */
    /* The change with the peaks capped, and the two parts of its noise. */
    double typical_ns, typical_variance, typical_leeway_ns;
} RlShift;

/* Of RL_MAX_OBSERVATIONS values at most. */
RlPercentiles rl_percentiles_find(const gint64 *values, guint count);

/* A cost that is the mean of all its `values`, which it borrows. */
RlCost rl_cost_of_mean(const gint64 *values, guint count, double ns, double clock_error);

gint64 rl_cost_peak(const RlCost *cost);

/* What the cost would be if no value exceeded `cap`. */
double rl_cost_capped(const RlCost *cost, gint64 cap);

RlShift rl_shift_find(const RlCost *before, const RlCost *after, const RlLeeway *leeway);
