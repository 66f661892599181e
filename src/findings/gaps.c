/* Where there are no frames: time between calls, if it is most of the run or has one long gap.
 * Neither is a fault, since a gap may be a stage of a batch job. */
#include "kinds.h"

#include <rankline/capture/walk.h>

/* A shorter gap is told only if it is a share of the run worth naming. */
#define LONG_GAP_NS RL_SECOND

typedef struct {
    gint64 from_ns, to_ns;
    RlCallRecord before; /* the call of rank 0 that it follows */
} Gap;

/* On the first track. It has no length if that has less than `least_ns` between calls in all. */
static Gap find_longest_gap(const RlInquiry *inquiry, double least_ns)
{
    const RlCapture *capture = inquiry->subject.capture;
    g_auto(RlWalk) walk;
    rl_walk_init(&walk, capture, rl_capture_first_track(capture), &inquiry->unframed,
                 inquiry->profiler.progress);
    Gap longest = {.before = RL_NO_CALL_RECORD}, gap = longest;
    if ((double)rl_track_idle_time(walk.track, walk.whole.first, walk.whole.end) < least_ns)
        return longest;
    for (RlStep step = rl_walk_start(&walk); rl_walk_next(&walk, &step);) {
        if (rl_walk_rank(&walk, &step) > 0)
            continue;
        gap = step.enters ? (Gap){gap.from_ns, step.ns, gap.before}
                          : (Gap){step.ns, step.ns, rl_walk_call(&walk, &step)};
        if (gap.before.track != RL_NONE &&
            gap.to_ns - gap.from_ns > longest.to_ns - longest.from_ns)
            longest = gap;
    }
    return longest;
}

/* Whether the threads are nearly all of the time outside any call during a gap. */
static gboolean is_empty(const RlInquiry *inquiry, Gap gap)
{
    const RlCapture *capture = inquiry->subject.capture;
    const RlRange range = {
        rl_mark_at(capture, gap.before.track, (double)(gap.from_ns - capture->facts->start_ns)),
        rl_mark_at(capture, gap.before.track, (double)(gap.to_ns - capture->facts->start_ns))};
    g_auto(RlProfile) profile = {0};
    const double ns = (double)(gap.to_ns - gap.from_ns);
    return rl_profile_range(&profile, &inquiry->profiler, &range, RL_NONE, NULL) &&
           rl_is_wrapper(ns - rl_profile_time(&profile, 0, RL_USES_ALL & ~RL_USES_RESTING) +
                             (double)rl_profile_node(&profile, 0)->self_ns,
                         ns);
}

gboolean rl_find_gaps(RlInquiry *inquiry, GError **error)
{
    const RlCapture *capture = inquiry->subject.capture;
    const double all_ns = (double)MAX(rl_range_duration(&inquiry->unframed), 1),
                 least_ns = MIN(RL_NAMED_SHARE * all_ns, LONG_GAP_NS),
                 between_ns = (double)rl_profile_node(&inquiry->whole, 0)->self_ns;
    const Gap gap = find_longest_gap(inquiry, least_ns);
    const double gap_ns = (double)(gap.to_ns - gap.from_ns), ns = MAX(between_ns, gap_ns);
    const gboolean hole =
        gap_ns >= least_ns && gap_ns > (double)inquiry->budget_ns && is_empty(inquiry, gap);
    if (!hole && !rl_is_most(between_ns, all_ns))
        return TRUE;
    const RlShortText share = rl_fraction_text((hole ? ns : between_ns) / all_ns);
    GString *text = g_string_new(NULL);
    rl_append_sentence(
        text,
        _("%s of the time, %s, passed between calls: in code that was not recorded, or in waiting."),
        share.text, rl_time_text(&inquiry->profiler, hole ? ns : between_ns, 1).text);
    if (hole) {
        g_autofree char *name = rl_sentence_name(rl_capture_function(
            capture,
            rl_track_entered(rl_capture_track(capture, gap.before.track), gap.before.enter)));
        rl_append_sentence(text, _("The longest gap is %s, after %s."),
                           rl_time_text(&inquiry->profiler, gap_ns, 1).text, name);
    }
    RlFinding *finding =
        rl_inquiry_add(inquiry, g_strdup(_("Time between calls")), g_string_free(text, FALSE),
                       g_strdup_printf(_("%s of the time"), share.text), ns, RL_NO_CALL_RECORD);
    if (hole)
        rl_finding_show_around(finding, gap.from_ns, gap.to_ns);
    /* The frames may have said just the same. */
    g_autofree char *unseen = g_strdup_printf(_(RL_MUCH_IS_UNSEEN), share.text);
    if (!strstr(inquiry->checks->str, unseen))
        rl_append_sentence(inquiry->checks, "%s", unseen);
    return TRUE;
}
