/* Works out shares and their binomial errors, and words them.
 *
 * The error of a share p is the square root of p(1 - p)/n. Where periods differ, n is the number
 * of equal samples that would be as precise. */
#include <rankline/capture/sampling.h>

#include <math.h>

RlShare rl_share(const RlFacts *facts, gint64 part, gint64 whole)
{
    if (whole <= 0)
        return (RlShare){0, 0};
    const double samples = MAX((double)whole / MAX(facts->sampling.sample_width, 1), 1);
    const double share = CLAMP((double)part / (double)whole, 0, 1);
    /* That all samples agree, or none, does not make a share certain. */
    const double rarest = MIN(1 / samples, 0.5), doubted = CLAMP(share, rarest, 1 - rarest);
    return (RlShare){share, sqrt(doubted * (1 - doubted) / samples)};
}

static RlShortText percent_text(const char *sign, double percent, int decimals)
{
    return rl_short_text("%s%.*f%%", sign, decimals, percent);
}

RlShortText rl_percent_text(const char *sign, RlShare share)
{
    const double percent = 100 * share.share, least = 100 * MIN(share.error, fabs(share.share));
    if (percent == 0 || percent == 100)
        return percent_text(sign, percent, 0);
    if (percent > 0 && percent < 0.005 && !*sign)
        return percent_text("< ", 0.01, 2);
    return percent_text(sign, percent, least >= 0.95 ? 0 : least >= 0.095 ? 1 : 2);
}

RlShortText rl_part_text(const char *sign, double part, double whole)
{
    const double percent = 100 * part / MAX(whole, 1);
    return percent_text(sign, percent, percent == 0 ? 0 : fabs(percent) >= 0.095 ? 1 : 2);
}

static RlShortText error_text(RlShare share)
{
    const double percent = MAX(100 * share.error, 0.01);
    return percent_text("± ", percent, percent >= 9.95 ? 0 : percent >= 0.095 ? 1 : 2);
}

RlShortText rl_share_text(const RlFacts *facts, gint64 part, gint64 whole)
{
    const RlShare share = rl_share(facts, part, whole);
    return rl_short_text("%s %s", rl_percent_text("", share).text, error_text(share).text);
}

gint64 rl_count_samples(const RlFacts *facts, gint64 width)
{
    const RlSampling *sampling = &facts->sampling;
    if (width <= 0 || (sampling->counted && (guint64)sampling->total == sampling->samples))
        return MAX(width, 0);
    return MAX(llround((double)width / (double)sampling->total * (double)sampling->samples), 1);
}

RlShortText rl_samples_text(const RlFacts *facts, gint64 width)
{
    const gint64 count = rl_count_samples(facts, width);
    const gboolean exact = facts->sampling.even || width == facts->sampling.total || width == 0;
    const RlShortText text = rl_short_text(ngettext("%s sample", "%s samples", (gulong)count),
                                           rl_count_text(count).text);
    return exact ? text : rl_short_text("≈ %s", text.text);
}

gint64 rl_track_weight(const RlCapture *capture, const RlRange *range, guint32 track)
{
    const RlCapture *source = capture->source ? capture->source : capture;
    const RlTrack *calls = rl_capture_track(source, track);
    if (rl_capture_track(capture, track)->left_out || calls->n_records == 0)
        return 0;
    const RlRange whole = rl_range_to_source(capture, *range);
    const RlSiblings roots =
        rl_records_calls(source, track, 0, rl_range_records(source, &whole, track));
    gint64 weight = 0;
    for (guint32 i = roots.first.index; i < roots.first.index + roots.count; i++)
        weight += rl_range_clip(&whole, calls, rl_track_call(calls, 0, i));
    return weight;
}

gint64 rl_range_weight(const RlCapture *capture, const RlRange *range)
{
    gint64 weight = 0;
    for (guint32 track = 0; track < capture->tracks->len; track++)
        weight += rl_track_weight(capture, range, track);
    return weight;
}

char *rl_describe_samples(const RlFacts *facts, gint64 width)
{
    const RlShortText samples = rl_samples_text(facts, width);
    /* Translators: as in "374 samples of cpu-clock". */
    return facts->sampling.event ? g_strdup_printf(C_("samples of an event", "%s of %s"),
                                                   samples.text, facts->sampling.event)
                                 : g_strdup(samples.text);
}

char *rl_sampling_explain(const RlFacts *facts, gint64 whole)
{
    g_autofree char *samples = rl_describe_samples(facts, whole);
    return g_strdup_printf(
        facts->sampling.counted
            ? _("Shares of %s; ± is one standard error if each count in the file is one sample, and too small if the counts are times.")
            : _("Shares of %s; ± is one standard error."),
        samples);
}

gboolean rl_event_is_time(const char *event)
{
    return strstr(event, "cpu-clock") || strstr(event, "task-clock") ||
           (strstr(event, "cycles") && !strstr(event, "stall"));
}
