/* Per-function totals over a range, and a closer look at one function. */
#pragma once

#include <rankline/analysis/stacks.h>
#include <rankline/analysis/table.h>
#include <rankline/capture/range.h>

typedef struct {
    const guint32 *groups; /* for each function, the entry to count it under; NULL: its own */
    const RlNames *names;  /* of the entries */
    gboolean async; /* count the async spans, which are otherwise left out, and nothing else */
} RlGrouping;

/* One entry for each function, or group. The caller frees it. `grouping` and `progress` may be
 * NULL. */
RlTotals *rl_totals_compute(const RlCapture *capture, const RlRange *range,
                            const RlGrouping *grouping, const RlProgress *progress);

/* The same for a sampled profile, where an inlined function's own samples are its container's. */
RlTotals *rl_sampled_totals(RlCapture *capture, const RlRange *range, const RlGrouping *grouping,
                            const RlProgress *progress);

/* Largest self time first, and then the async spans, which have none and are set apart. Rows link
 * to functions. The caller unrefs it. */
RlTable *rl_stats_table(RlCapture *capture, const RlRange *range, gboolean by_module,
                        const RlProgress *progress);

enum {
    RL_DETAIL_CALLERS,
    RL_DETAIL_CALLEES,
    RL_DETAIL_HISTOGRAM,
    RL_DETAIL_SLOWEST,
    RL_N_DETAILS
};

/* The words for the tables above. NULL-terminated. */
extern const char *const rl_detail_words[];

/* Those tables, of the function's calls or, if it has none in the range, of the async spans of that
 * name; `async` asks for the spans alone. In a sampled profile, only callers and callees have rows.
 * The caller unrefs the array. */
GPtrArray *rl_function_detail_new(RlCapture *capture, const RlRange *range, guint32 function,
                                  gboolean async, const RlProgress *progress, GError **error);

/* The nearest-rank percentile of `count` values and `zeros` more that are 0. Reorders `values`. */
gint64 rl_percentile(gint64 *values, gsize count, gsize zeros, guint percent);
