/* Whether a cost differs between two runs by more than chance. */
#pragma once

#include <rankline/base/base.h>

/* Standard errors to prove a change: hundreds of functions are tested at once, so two or three
 * would cry wolf. To rule one out, the usual two do. */
#define RL_NOISE_ERRORS 4.0
#define RL_BOUND_ERRORS 2.0

/* The time that some frames, or some calls, took together. */
typedef struct {
    double ns, units;
} RlObservation;

/* A cost in one run: the sum of its observations, divided by `per`. */
typedef struct {
    const RlObservation *observations; /* in order; a sampled profile has one */
    guint count;
    double per;
    double error; /* of the cost, from the clock or the sampling */
    double tick_ns;
} RlCost;

typedef struct {
    double before_ns, change_ns;
    double real_ns;     /* the change that is beyond noise, which never has the other sign; or 0 */
    double noise_ns;    /* of the test that found it, or else of the whole change */
    double error_ns;    /* one standard error of the whole change */
    double most_ns;     /* the largest growth that the runs leave possible */
    double rough_ns[2]; /* for each run, the sum of the steps between neighbours */
} RlShift;

/* Of costs before and after. A stall of up to `hiccup_ns` may be the machine's. */
RlShift rl_shift_find(const RlCost costs[2], double hiccup_ns);
