/* The call paths whose longest call is far longer than their usual one. */
#pragma once

#include <rankline/analysis/contrast.h>

/* So many calls make a routine that one can break. */
#define RL_ROUTINE_CALLS 8

typedef struct {
    guint32 node;
    guint32 routine; /* if it is seldom called, what its caller calls again and again; else 0 */
    GArray *usual;   /* RlTimedCall: a sample of its ordinary calls; empty if it is seldom called */
    GArray *longer;  /* the same: those that stand out as the longest does */
    double usual_ns;
} RlOutlier;

typedef struct {
    gint64 ns;
    RlCallRecord call;
} RlTimedCall;

/* The RlOutlier of `whole`, the profile of a range, whose longest calls exceed `least_ns`. Those
 * that stand out most come first, and some have no call that does. The caller unrefs the array. */
GArray *rl_outliers_find(const RlProfile *whole, const RlRange *range, double least_ns);

/* The profile of an outlier's ordinary calls. It is cleared as any profile. */
gboolean rl_outlier_profile_usual(RlProfile *profile, const RlProfiler *profiler,
                                  const RlOutlier *outlier, GError **error);
