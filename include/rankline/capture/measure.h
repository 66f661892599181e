/* What a capture's amounts measure: time on a clock, or shares of samples. An amount is what the
 * model calls nanoseconds. Code that suits both kinds takes its wording and its noise from here,
 * and other code asks for the capability that it needs. */
#pragma once

#include <rankline/capture/range.h>

typedef enum {
    RL_CALLS = 1 << 0,      /* every call is there, so there are counts, frames and counters */
    RL_TIMES = 1 << 1,      /* an amount is a time; otherwise it means something only as a share */
    RL_TIME_ORDER = 1 << 2, /* left to right is earlier to later, so there is a timeline */
} RlCapability;

gboolean rl_has(const RlFacts *facts, RlCapability capability);

/* The sentence that says why a capture lacks the capability. */
const char *rl_explain_lack(RlCapability capability);

/* Fails with that sentence if the capture lacks it. `what` is an option or a command. */
gboolean rl_require(const RlFacts *facts, RlCapability capability, const char *what,
                    GError **error);

/* A measure's wording. It is untranslated: pass it through _(). */
typedef struct {
    const char *count_title, *total_title, *change_title;
    const char *nothing_in_range;
    const char *dense_box;                   /* the legend for boxes that share a pixel */
    const char *grew, *fell;                 /* a function's own amount, in a comparison */
    const char *callees_grew, *callees_fell; /* that of what it calls */
} RlMeasureWords;

const RlMeasureWords *rl_measure_words(const RlFacts *facts);

/* What the shares in a range are of: the `whole` below. 0 where amounts are times. */
gint64 rl_measure_whole(const RlCapture *capture, const RlRange *range);

/* One standard error of an amount that is the sum of `pieces` stretches. */
double rl_measure_error(const RlFacts *facts, double amount, double pieces, double whole);

/* "clock 1 ms" or "374 samples of cpu-clock". The caller frees it. */
char *rl_measure_describe(const RlFacts *facts);

/* "1.25 ms" or "12 samples" */
RlShortText rl_amount_text(const RlFacts *facts, gint64 amount);

/* "1.25 ms" or "37% ± 2.5%" */
RlShortText rl_total_text(const RlFacts *facts, gint64 amount, gint64 whole);

/* "3 calls" or "12 samples", for calls that add up to `amount`. */
RlShortText rl_tally_text(const RlFacts *facts, gint64 calls, gint64 amount);

/* "1.3 ms" or "3.4%" after `sign`, for a mean over `count` frames or calls, or a change of one. */
RlShortText rl_change_text(const RlFacts *facts, const char *sign, double amount, double count,
                           double whole);
