/* Finds calls that repeat, alone or as a sequence, by name. */
#pragma once

#include <rankline/capture/capture.h>

/* A longer sequence no longer reads at a glance, and would fold whole frames out of sight. */
#define RL_MAX_FOLD_PERIOD 16U

/* `times` rounds of `period` calls. A call that does not repeat is one round of one. */
typedef struct {
    guint32 period, times;
} RlRepeat;

/* The repeat that covers most of `calls` from their first. */
RlRepeat rl_fold_first(const RlCapture *capture, RlSiblings calls);

/* Widens `calls` to the longest repeat in their rank that passes through them all, whoever called
 * it, with a period of at most `max_period`. If it goes on for `limit` calls to either side,
 * `calls` ends where looking stopped, and `times` is 0. */
RlRepeat rl_fold_around(const RlCapture *capture, RlSiblings *calls, guint32 max_period,
                        guint32 limit);

/* Appends "28 × (a, b, c)", or "6 × a". */
void rl_fold_describe(GString *out, const RlCapture *capture, RlCallRef first, RlRepeat repeat);
