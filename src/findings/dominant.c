/* Where there are no frames: the path that takes most of the work, and whether its calls grow
 * longer and longer. */
#include "kinds.h"

/* What the program does, as against resting, queueing for a lock or being pre-empted. */
#define WORKING (RL_USES_OWN | RL_USES(DISPLAY))
/* A stretch needs so many calls for their mean to count. */
#define FEWEST_CALLS 4
/* Growth is a fault where the last calls are this many times the first, on a path that has this
 * share of the work. */
#define GROWTH_FACTOR 3
#define GROWING_SHARE 0.3

/* From the first call of a function in the range to the last, on the track of `call`. */
static RlRange find_extent(const RlInquiry *inquiry, RlCallRecord call)
{
    const RlSubject *subject = &inquiry->subject;
    const RlTrack *track = rl_capture_track(subject->capture, call.track);
    const RlRecords records = rl_range_records(subject->capture, &inquiry->unframed, call.track);
    const guint32 own = rl_track_ordinal(track, call.enter),
                  function = rl_track_function(track, own);
    const guint32 first =
        rl_next_call_of(track, function, MIN(rl_track_ordinal(track, records.first), own));
    guint32 last = MAX(rl_track_ordinal(track, records.end), own + 1) - 1;
    while (rl_track_function(track, last) != function)
        last--;
    return rl_track_range_between(
        subject->capture, call.track,
        rl_track_tick(track, rl_track_record_of_ordinal(track, first)),
        rl_track_tick(track, rl_track_find_leave(track, rl_track_record_of_ordinal(track, last))));
}

typedef struct {
    guint32 node; /* or 0, if nothing grows */
    double means[RL_STRETCHES];
    gint64 from_ns, step_ns; /* of the stretches */
} Trend;

/* The innermost of `node` and its callers whose calls grow. A callee of steady length may be called
 * more and more often, and then it is its caller that grows. */
static gboolean find_trend(const RlInquiry *inquiry, guint32 node, Trend *found, GError **error)
{
    const RlProfile *whole = &inquiry->whole;
    g_autoptr(GArray) trends = g_array_new(FALSE, TRUE, sizeof(Trend));
    const RlRange extent = find_extent(inquiry, rl_profile_node(whole, node)->example);
    const gint64 step = rl_range_duration(&extent) / RL_STRETCHES;
    for (guint32 up = node; up != 0; up = rl_profile_node(whole, up)->parent)
        g_array_append_vals(trends,
                            &(Trend){.node = up, .from_ns = extent.from.ns, .step_ns = step}, 1);
    for (guint i = 0; i < RL_STRETCHES; i++) {
        const RlRange range =
            rl_track_range_between(inquiry->subject.capture, extent.from.track,
                                   extent.from.ns + step * i, extent.from.ns + step * (i + 1));
        g_auto(RlProfile) stretch = {0};
        if (!rl_profile_range(&stretch, &inquiry->profiler, &range, range.from.track, error))
            return FALSE;
        for (guint32 n = trends->len, twin = 0; n-- > 0;) {
            Trend *trend = &g_array_index(trends, Trend, n);
            twin = twin == RL_NONE
                       ? twin
                       : rl_stacks_find_child(stretch.stacks, twin,
                                              rl_profile_node(whole, trend->node)->function);
            const double calls =
                twin == RL_NONE ? 0 : (double)rl_profile_node(&stretch, twin)->calls;
            /* The two calls at its edges are in the stretch only in part. */
            trend->means[i] = calls >= FEWEST_CALLS
                                  ? rl_profile_time(&stretch, twin, WORKING) / (calls - 1)
                                  : NAN;
        }
    }
    for (guint n = 0; n < trends->len && found->node == 0; n++) {
        const Trend *trend = &g_array_index(trends, Trend, n);
        double sum = 0;
        for (guint i = 0; i < RL_STRETCHES; i++)
            sum += trend->means[i];
        if (!isnan(sum) && rl_keeps_rising(trend->means) &&
            trend->means[RL_STRETCHES - 1] >= GROWTH_FACTOR * trend->means[0])
            *found = *trend;
    }
    return TRUE;
}

/* Whether a stall's finding has the path, or a call that is most of it. */
static gboolean is_told(const RlInquiry *inquiry, const RlStack *stack)
{
    const RlCapture *capture = inquiry->subject.capture;
    const RlRange range = rl_track_range_of_call(capture, stack->example);
    for (guint i = 0; i < inquiry->found->len; i++) {
        const RlFinding *stall = inquiry->found->pdata[i];
        if (g_str_equal(stall->kind, inquiry->kind) && stall->call.track == range.from.track &&
            stall->from_ns <= range.from.ns && range.to.ns <= stall->to_ns &&
            ((stall->fault && stall->call.enter == stack->example.enter) ||
             rl_is_most((double)stack->example_ns, (double)stack->total_ns)))
            return TRUE;
    }
    return FALSE;
}

static char *describe(const RlProfile *whole, guint32 node, const char *share, const Trend *trend)
{
    const RlStack *stack = rl_profile_node(whole, node);
    const RlShortText time =
        rl_time_text(&whole->profiler, rl_profile_time(whole, node, WORKING), 1);
    g_autofree char *name = rl_path_label(whole, node);
    GString *text = g_string_new(NULL);
    rl_append_sentence(text,
                       ngettext("%s is %s of the work: %s in %s call.",
                                "%s is %s of the work: %s in %s calls.", (gulong)stack->calls),
                       name, share, time.text, rl_count_text(stack->calls).text);
    rl_append_blocking(text, whole, node);
    /* The timeline's totals have it, so without this they would seem to disagree. */
    const double preempted_ns = rl_profile_time(whole, node, RL_USES(PREEMPTED));
    if (!rl_is_wrapper((double)stack->total_ns - preempted_ns, (double)stack->total_ns))
        rl_append_sentence(text, _("It was pre-empted for another %s."),
                           rl_time_text(&whole->profiler, preempted_ns, 1).text);
    if (trend->node == 0)
        return g_string_free(text, FALSE);
    g_autofree char *growing = rl_path_name(whole, trend->node);
    const double calls = (double)rl_profile_node(whole, trend->node)->calls / RL_STRETCHES;
    rl_append_sentence(text, _("The calls of %s grow longer and longer, from %s to %s."), growing,
                       rl_time_text(&whole->profiler, trend->means[0], calls).text,
                       rl_time_text(&whole->profiler, trend->means[RL_STRETCHES - 1], calls).text);
    return g_string_free(text, FALSE);
}

gboolean rl_find_dominant_path(RlInquiry *inquiry, GError **error)
{
    const RlProfile *whole = &inquiry->whole;
    g_auto(RlContrast) contrast = rl_contrast_of(whole, NULL, FALSE);
    const RlCulprit culprit = rl_contrast_culprit(&contrast, 0, WORKING);
    const double all_ns = rl_profile_time(whole, 0, RL_USES_ALL),
                 share = culprit.ns / MAX(rl_profile_time(whole, 0, WORKING), 1);
    if (rl_inquiry_mostly_rests(inquiry, 0))
        rl_append_sentence(
            inquiry->checks, _("Its threads wait for %s of their time."),
            rl_fraction_text(rl_profile_time(whole, 0, RL_USES_RESTING) / all_ns).text);
    if (culprit.node == RL_NONE) {
        rl_append_sentence(inquiry->checks, "%s",
                           _("No work here is long enough for the clock to measure."));
        return TRUE;
    }
    if (culprit.node == 0)
        return TRUE;
    const RlStack *stack = rl_profile_node(whole, culprit.node);
    Trend trend = {0};
    if (share >= GROWING_SHARE && culprit.ns > (double)inquiry->budget_ns &&
        stack->calls >= FEWEST_CALLS * (gint64)RL_STRETCHES &&
        !find_trend(inquiry, culprit.node, &trend, error))
        return FALSE;
    if (trend.node == 0 && is_told(inquiry, stack))
        return TRUE;
    g_autofree char *name = rl_path_name(whole, trend.node ? trend.node : culprit.node);
    const RlShortText percent = rl_fraction_text(share);
    RlFinding *finding = rl_inquiry_add(
        inquiry, g_strdup_printf(trend.node ? _("Ever slower: %s") : _("Costliest path: %s"), name),
        describe(whole, culprit.node, percent.text, &trend),
        g_strdup_printf(_("%s of the work"), percent.text), culprit.ns, stack->example);
    for (guint i = 0; trend.node && i < RL_STRETCHES; i++) {
        const RlOccurrence stretch = {trend.from_ns + trend.step_ns * i,
                                      trend.from_ns + trend.step_ns * (i + 1),
                                      .ns = rl_round_ns(trend.means[i])};
        g_array_append_val(finding->trend, stretch);
    }
    finding->breakdown =
        rl_breakdown_new(RL_OF_WORK, &contrast, &(RlCause){.culprit = culprit}, 0, WORKING);
    finding->fault = trend.node != 0;
    finding->show = stack->calls > 1 ? RL_SHOW_PATH : RL_SHOW_CALL;
    rl_inquiry_tally(inquiry, _("calls that grow longer"), trend.node != 0);
    return TRUE;
}
