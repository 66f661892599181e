/* A trace's own counters that keep growing. One that rises by one at every sample, as a frame
 * number does, is no leak. */
#include "kinds.h"

/* Growth by less than this share of the starting value is no leak yet. */
#define GROWTH_SHARE 0.05

/* One that rises by one at every sample most likely counts events, such as frames. */
static gboolean counts_events(const RlSeries *series)
{
    const RlSample *samples = series->samples.data;
    for (gsize i = 1; i < series->samples.length; i++)
        if (samples[i].value != samples[i - 1].value + 1)
            return FALSE;
    return TRUE;
}

/* The lowest value of each stretch, so that peaks play no part. FALSE with too few samples. */
static gboolean find_floors(const RlInquiry *inquiry, const RlSeries *series,
                            double floors[RL_STRETCHES], RlExtent *ends)
{
    const RlRange *range = &inquiry->subject.range;
    const gsize first = rl_series_samples_until(series, range->from.ns - 1),
                count = rl_series_samples_until(series, range->to.ns) - first;
    if (count < RL_STRETCHES)
        return FALSE;
    for (guint i = 0; i < RL_STRETCHES; i++)
        floors[i] = rl_series_samples_extent(inquiry->counters, series,
                                             first + count * i / RL_STRETCHES + 1,
                                             first + count * (i + 1) / RL_STRETCHES)
                        .lowest;
    const RlSample *samples = series->samples.data;
    *ends = (RlExtent){samples[first].value, samples[first + count - 1].value};
    return TRUE;
}

gboolean rl_find_growing_series(RlInquiry *inquiry, GError **error)
{
    const GPtrArray *all = inquiry->subject.capture->facts->series;
    guint growing = 0, judged = 0;
    for (guint i = 0; i < all->len; i++) {
        const RlSeries *series = all->pdata[i];
        double floors[RL_STRETCHES];
        RlExtent ends;
        if (counts_events(series) || !find_floors(inquiry, series, floors, &ends))
            continue;
        judged++;
        const double growth = ends.highest - ends.lowest;
        if (!rl_keeps_rising(floors) || growth <= GROWTH_SHARE * fabs(ends.lowest) ||
            growing++ >= RL_MOST_OF_A_KIND)
            continue;
        RlFinding *finding = rl_inquiry_add(
            inquiry, g_strdup_printf(_("Growing counter: %s"), series->name),
            g_strdup_printf(_("The trace’s counter “%s” keeps growing, from %s to %s."),
                            series->name, rl_value_text(ends.lowest).text,
                            rl_value_text(ends.highest).text),
            g_strdup_printf(_("grew by %s"), rl_value_text(growth).text),
            (double)inquiry->budget_ns, RL_NO_CALL_RECORD);
        finding->fault = TRUE;
        finding->counter = g_strdup(series->name);
    }
    rl_inquiry_tally(inquiry, ngettext("%s growing counter", "%s growing counters", growing),
                     growing);
    if (judged > 0 && growing == 0)
        rl_append_sentence(inquiry->checks, "%s", _("The trace’s own counters show no leak."));
    return TRUE;
}
