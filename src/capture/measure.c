/* The two measures and their wording. A time is written with the digits that the clock earns,
 * and no more; shares are worked out in samples/sampling.c.
 *
 * A time's last digit is in the place of the first digit of its uncertainty, and a length has
 * three digits at most. The uncertainty of a timestamp, a length or a sum is a tick. That of a
 * mean is a tick times the square root of the calls that caught one, over all the calls. Any
 * other length, such as a difference of means, gets a tenth of a tick, or of itself if that is
 * less. */
#include <rankline/capture/measure.h>

#include <math.h>
#include <rankline/capture/sampling.h>
#include <rankline/capture/timestamp.h>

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
    const gint64 down = size / step * step;
    const gboolean up = size - down >= step - step / 2 && down <= G_MAXINT64 - step;
    return (down + (up ? step : 0)) * (ns < 0 ? -1 : 1);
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
    if (facts->positions != RL_POSITIONS_ESTIMATED || !rl_has(facts, RL_TIMES))
        return moment;
    return rl_short_text("≈ %s", moment.text);
}

RlShortText rl_length_text(const RlFacts *facts, const char *sign, double ns)
{
    const double tick = resolution_of(facts), ticks = fabs(ns) / tick;
    const gboolean whole = fabs(ticks - MAX(round(ticks), 1)) <= TICK_SLACK;
    return rounded_text(sign, ns, whole ? tick : MIN(tick, fabs(ns)) / 10);
}

RlShortText rl_elapsed_text(const RlFacts *facts, gint64 ns)
{
    return rl_length_text(facts, facts->positions == RL_POSITIONS_ESTIMATED ? "≈ " : "",
                          (double)ns);
}

RlShortText rl_mean_text(const RlFacts *facts, const char *sign, double ns, double count)
{
    const double tick = resolution_of(facts), lengths = MAX(count, 1);
    /* Each length that caught a tick is uncertain by one. */
    const double caught = CLAMP(fabs(ns) * lengths / tick, 1, lengths);
    return rounded_text(sign, ns, tick * sqrt(caught) / lengths);
}

RlShortText rl_measured_text(const RlFacts *facts, gint64 ns)
{
    const char *sign = facts->estimated ? "≈ " : "";
    if (ns == 0 && facts->tick_ns == 0)
        return rl_short_text("%s", _("not measured"));
    if (ns == 0)
        return facts->tick_ns == 1 ? rl_duration_text(0)
                                   : rl_signed_duration_text("< ", facts->tick_ns);
    if (ns / 1000 >= facts->tick_ns || facts->tick_ns == 1) /* all three digits are earned */
        return rl_signed_duration_text(sign, ns);
    return rl_length_text(facts, sign, (double)ns);
}

static const RlMeasureWords time_on_a_clock = {
    .count_title = N_("Calls"),
    .total_title = N_("Total"),
    .change_title = N_("change in self time"),
    .nothing_in_range = N_("There are no calls in this range."),
    .dense_box = N_("many calls"),
    .grew = N_("slower"),
    .fell = N_("faster"),
    .callees_grew = N_("calls something slower"),
    .callees_fell = N_("calls something faster"),
};

static const RlMeasureWords shares_of_samples = {
    .count_title = N_("Samples"),
    .total_title = N_("Share"),
    .change_title = N_("change in self share"),
    .nothing_in_range = N_("There are no samples in this range."),
    .dense_box = N_("too narrow to draw"),
    .grew = N_("larger share"),
    .fell = N_("smaller share"),
    .callees_grew = N_("calls something that grew"),
    .callees_fell = N_("calls something that fell"),
};

gboolean rl_has(const RlFacts *facts, RlCapability capability)
{
    return capability == RL_TIME_ORDER ? facts->positions != RL_POSITIONS_UNORDERED
                                       : facts->sampling.samples == 0;
}

const char *rl_explain_lack(RlCapability capability)
{
    return capability == RL_TIME_ORDER
               ? _("This profile has no time order, only shares.")
               : _("A sampled profile shows where the program was now and then, not each call, so it has no call counts, durations, frames or counters.");
}

gboolean rl_require(const RlFacts *facts, RlCapability capability, const char *what, GError **error)
{
    if (rl_has(facts, capability))
        return TRUE;
    return rl_fail_invalid(error, _("“%s” does not apply here. %s"), what,
                           rl_explain_lack(capability));
}

const RlMeasureWords *rl_measure_words(const RlFacts *facts)
{
    return rl_has(facts, RL_TIMES) ? &time_on_a_clock : &shares_of_samples;
}

gint64 rl_measure_whole(const RlCapture *capture, const RlRange *range)
{
    return rl_has(capture->facts, RL_TIMES) ? 0 : rl_range_weight(capture, range);
}

double rl_measure_error(const RlFacts *facts, double amount, double pieces, double whole)
{
    if (!rl_has(facts, RL_TIMES))
        return rl_share(facts, (gint64)amount, (gint64)whole).error * whole;
    /* Each stretch in which the clock advanced is uncertain by a tick, however long it is. */
    const double tick = (double)facts->tick_ns, advanced = MIN(pieces, amount / MAX(tick, 1));
    return MIN(tick * sqrt(MAX(advanced, 1)), (double)RL_MAX_TICK);
}

char *rl_measure_describe(const RlFacts *facts)
{
    if (!rl_has(facts, RL_TIMES))
        return rl_describe_samples(facts, facts->sampling.total);
    return facts->tick_ns > 0
               ? g_strdup_printf(_("clock %s"), rl_duration_text((double)facts->tick_ns).text)
               : g_strdup(_("the clock never advances"));
}

RlShortText rl_amount_text(const RlFacts *facts, gint64 amount)
{
    return rl_has(facts, RL_TIMES) ? rl_measured_text(facts, amount)
                                   : rl_samples_text(facts, amount);
}

RlShortText rl_total_text(const RlFacts *facts, gint64 amount, gint64 whole)
{
    return rl_has(facts, RL_TIMES) ? rl_measured_text(facts, amount)
                                   : rl_share_text(facts, amount, whole);
}

RlShortText rl_tally_text(const RlFacts *facts, gint64 calls, gint64 amount)
{
    if (!rl_has(facts, RL_CALLS))
        return rl_amount_text(facts, amount);
    return rl_short_text(ngettext("%s call", "%s calls", (gulong)calls), rl_count_text(calls).text);
}

RlShortText rl_change_text(const RlFacts *facts, const char *sign, double amount, double count,
                           double whole)
{
    return rl_has(facts, RL_TIMES) ? rl_mean_text(facts, sign, amount, count)
                                   : rl_part_text(sign, amount, whole);
}
