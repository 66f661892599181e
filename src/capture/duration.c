/* Words one call's duration, which a coarse clock may have missed or caught by chance. */
#include <rankline/capture/timestamp.h>

#include "capture/spread/costs.h"

/* A step of the clock may be a little more or less than its tick. */
static gboolean is_one_tick(const RlFacts *facts, gint64 ns)
{
    return rl_has_costs(facts) && !facts->estimated && ns > 0 &&
           ns - facts->tick_ns < facts->tick_ns / 2;
}

RlShortText rl_call_time_text(const RlFacts *facts, gint64 ns)
{
    return is_one_tick(facts, ns) ? rl_signed_duration_text(RL_ONE_TICK_SIGN, rl_add_time(ns, ns))
                                  : rl_amount_text(facts, ns);
}

RlShortText rl_call_length_text(const RlFacts *facts, gint64 ns, gboolean unfinished)
{
    if (!unfinished)
        return rl_call_time_text(facts, ns);
    return ns > 0 ? rl_length_text(facts, "≥ ", (double)ns) : rl_short_text("%s", _("unfinished"));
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
