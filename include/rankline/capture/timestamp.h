/* Writing and reading times. */
#pragma once

#include <rankline/capture/measure.h>

typedef enum {
    RL_SINCE_BOOT,
    RL_SINCE_START,
    RL_SINCE_PREVIOUS,
    RL_SINCE_SIBLING, /* multi-level: the previous sibling or, for a first child, the parent */
} RlSince;

typedef enum {
    RL_UNITS_NS,
    RL_UNITS_HUMAN, /* the Neutrino utility's 1m0u0n */
    RL_UNITS_PLAIN, /* 1.25 ms */
} RlUnits;

typedef struct {
    RlSince since;
    RlUnits units;
} RlTimeStyle;

/* The words for the above on the command line and in the settings. NULL-terminated. */
extern const char *const rl_since_words[];
extern const char *const rl_units_words[];

/* A call's timestamp. */
gint64 rl_timestamp_of_record(const RlCapture *capture, RlCallRecord call, RlSince since);

static inline gint64 rl_timestamp_of_call(const RlCapture *capture, RlCallRef call, RlSince since)
{
    return rl_timestamp_of_record(capture, rl_call_record(capture, call), since);
}

/* Writes `ns` exactly, in under sizeof(RlShortText) bytes with no terminator. Returns the end. */
char *rl_timestamp_write(char *out, gint64 ns, RlUnits style);
RlShortText rl_timestamp_text(gint64 ns, RlUnits style);

/* A length to three digits: "1.25 ms", "2 min 41 s". For what no clock measured, such as a budget.
 */
RlShortText rl_duration_text(double ns);

/* The same after a sign such as "< " or "+". */
RlShortText rl_signed_duration_text(const char *sign, gint64 ns);

/* These five write no more digits than the capture's clock earns. */

/* A timestamp, to the tick in plain units. The utility's units stay exact. */
RlShortText rl_moment_text(const RlFacts *facts, gint64 ns, RlUnits style);

/* A timestamp for a column whose rows are about `spacing_ns` apart. All have the same unit, and
 * just the decimals that tell such rows apart. */
RlShortText rl_column_time_text(const RlFacts *facts, gint64 ns, gint64 spacing_ns);

/* A length after `sign`, to the tick. One that falls between ticks, as a mean or a difference of
 * means does, has one digit more. */
RlShortText rl_length_text(const RlFacts *facts, const char *sign, double ns);

/* The time between two moments, after "≈ " if their positions are estimates. */
RlShortText rl_elapsed_text(const RlFacts *facts, gint64 ns);

/* The mean of `count` lengths after `sign`, to its standard error. */
RlShortText rl_mean_text(const RlFacts *facts, const char *sign, double ns, double count);

/* Reads plain nanoseconds or the utility's human form, whole. */
gboolean rl_timestamp_parse(const char *text, gsize length, gint64 *ns);

/* Reads the plain form, such as "1.25 ms" or "1,25 мс", whole and exactly. */
gboolean rl_plain_time_parse(const char *text, gsize length, gint64 *ns);

/* Reads a time as people type it: "1.5s", "1,5 s", "250ms", "40us", "18m0u0n", "0". */
gboolean rl_time_parse(const char *text, double *ns, GError **error);
