/* Says what the clock knows of a length, and no more. */
#include <rankline/capture/timestamp.h>

#include <rankline/capture/sampling.h>

#include <math.h>

#include "capture/spread/costs.h"

/* A tick of 999,847 ns counts as 1 ms, and a length this near to whole ticks as whole. */
#define TICK_SLACK 0.05
#define TICKS_TO_TRUST 20

/* In a trace of a few calls, what passes for the tick is just their length. */
static double resolution_of(const RlFacts *facts)
{
    const gboolean trusted =
        facts->coarse || (facts->end_ns - facts->start_ns) / TICKS_TO_TRUST >= facts->tick_ns;
    return trusted ? (double)MAX(facts->tick_ns, 1) : 1;
}

/* The one rule: the last digit is in the place of the uncertainty's first. A time that is not zero
 * keeps a digit. */
static gint64 round_to(gint64 ns, double uncertainty)
{
    const gint64 size = ABS(ns);
    const double most = MIN(uncertainty, (double)size) * (1 + TICK_SLACK) / 10;
    gint64 step = 1;
    while ((double)step <= most)
        step *= 10;
    return (size + step / 2) / step * step * (ns < 0 ? -1 : 1);
}

static RlShortText rounded_text(const char *sign, double ns, double uncertainty)
{
    const double length = CLAMP(ns, (double)-RL_MAX_TICK, (double)RL_MAX_TICK);
    /* Rounding to three digits here keeps the length from being rounded twice. */
    const double third_digit = fabs(length) / 100 / (1 + TICK_SLACK);
    return rl_signed_duration_text(sign,
                                   round_to(llround(length), fabs(length) < 100.0 * RL_SECOND
                                                                 ? MAX(uncertainty, third_digit)
                                                                 : uncertainty));
}

RlShortText rl_moment_text(const RlFacts *facts, gint64 ns, RlUnits style)
{
    const RlShortText moment =
        rl_timestamp_text(style == RL_UNITS_PLAIN ? round_to(ns, resolution_of(facts)) : ns, style);
    if (facts->positions != RL_POSITIONS_ESTIMATED || rl_is_sampled(facts))
        return moment;
    RlShortText marked = {"≈ "};
    g_strlcat(marked.text, moment.text, sizeof marked.text);
    return marked;
}

RlShortText rl_length_text(const RlFacts *facts, const char *sign, double ns)
{
    const double tick = resolution_of(facts), ticks = fabs(ns) / tick;
    const gboolean whole = fabs(ticks - MAX(round(ticks), 1)) <= TICK_SLACK;
    return rounded_text(sign, ns, whole ? tick : MIN(tick, fabs(ns)) / 10);
}

RlShortText rl_mean_text(const RlFacts *facts, const char *sign, double ns, double count)
{
    const double tick = resolution_of(facts), lengths = MAX(count, 1);
    /* Each length that caught a tick is uncertain by one. */
    const double caught = CLAMP(fabs(ns) * lengths / tick, 1, lengths);
    return rounded_text(sign, ns, tick * sqrt(caught) / lengths);
}

static RlShortText length_text(const RlFacts *facts, gint64 ns, const char *sign)
{
    RlShortText result;
    if (ns == 0 && facts->tick_ns == 0)
        g_strlcpy(result.text, _("not measured"), sizeof result.text);
    else if (ns == 0 && facts->tick_ns == 1)
        result = rl_duration_text(0);
    else if (ns == 0)
        result = rl_signed_duration_text("< ", facts->tick_ns);
    else if (ns / 1000 >= facts->tick_ns || facts->tick_ns == 1) /* all three digits are earned */
        result = rl_signed_duration_text(sign, ns);
    else
        result = rl_length_text(facts, sign, (double)ns);
    return result;
}

RlShortText rl_measured_text(const RlFacts *facts, gint64 ns)
{
    if (rl_is_sampled(facts))
        return rl_samples_text(facts, ns);
    return length_text(facts, ns, facts->estimated ? "≈ " : "");
}

/* A step of the clock may be a little more or less than its tick. */
static gboolean is_one_tick(const RlFacts *facts, gint64 ns)
{
    return rl_has_costs(facts) && !facts->estimated && ns > 0 &&
           ns - facts->tick_ns < facts->tick_ns / 2;
}

RlShortText rl_call_time_text(const RlFacts *facts, gint64 ns)
{
    return is_one_tick(facts, ns) ? rl_signed_duration_text(RL_ONE_TICK_SIGN, rl_add_time(ns, ns))
                                  : rl_measured_text(facts, ns);
}

RlShortText rl_call_length_text(const RlFacts *facts, gint64 ns, gboolean unfinished)
{
    if (!unfinished)
        return rl_call_time_text(facts, ns);
    if (ns > 0)
        return length_text(facts, ns, "≥ ");
    RlShortText result;
    g_strlcpy(result.text, _("unfinished"), sizeof result.text);
    return result;
}

RlShortText rl_call_duration_text(const RlCapture *capture, RlCallRef call)
{
    const RlTrack *track = rl_capture_track(capture, call.track);
    const RlCall *records = rl_capture_call(capture, call);
    return rl_call_length_text(capture->facts, rl_call_duration(track, records),
                               rl_call_is_unfinished(track, records));
}

char *rl_call_describe_duration(const RlCapture *capture, RlCallRef call)
{
    const RlFacts *facts = capture->facts;
    const RlTrack *track = rl_capture_track(capture, call.track);
    const RlCall *records = rl_capture_call(capture, call);
    const gint64 ns = rl_call_duration(track, records);
    if (!rl_has_costs(facts) || facts->estimated || rl_call_is_unfinished(track, records) ||
        (ns > 0 && !is_one_tick(facts, ns)))
        return g_strdup(rl_call_duration_text(capture, call).text);
    GString *text = g_string_new(NULL);
    if (ns > 0)
        g_string_printf(text, _("under %s (one tick)"), rl_duration_text(2 * (double)ns).text);
    else
        g_string_printf(text, _("under %s (no tick)"),
                        rl_duration_text((double)facts->tick_ns).text);
    const RlFunctionCost *cost =
        &rl_capture_costs(capture)->functions[rl_call_function(capture, call)];
    if (cost->calls > 1 && cost->mean_ns > 0)
        g_string_append_printf(
            text,
            ngettext("; mean %s over %s call", "; mean %s over %s calls", (gulong)cost->calls),
            rl_mean_text(facts, "", cost->mean_ns, (double)cost->calls).text,
            rl_count_text((gint64)cost->calls).text);
    return g_string_free(text, FALSE);
}
