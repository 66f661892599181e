/* Frames that grow longer and longer: the last of them against the first. */
#include "kinds.h"

#include <rankline/analysis/stats.h>

/* A stretch needs so many frames for its median to pass over a hitch. */
#define FEWEST_FRAMES 3U
/* The last frames must be this many times the first, and take this share of the budget. */
#define GROWTH_FACTOR 1.5
#define BUDGET_SHARE 0.5

static RlFrameSpan stretch_of(RlFrameSpan span, guint number)
{
    const guint32 count = span.end - span.first;
    return (RlFrameSpan){span.first + count * number / RL_STRETCHES,
                         span.first + count * (number + 1) / RL_STRETCHES};
}

/* The median of each stretch. A limiter hides growth until it is late, so waits may be left out. */
static gboolean grows(const RlInquiry *inquiry, gboolean with_waits)
{
    g_autofree gint64 *values =
        g_new(gint64, (inquiry->span.end - inquiry->span.first) / RL_STRETCHES + 1);
    double medians[RL_STRETCHES];
    for (guint i = 0; i < RL_STRETCHES; i++) {
        const RlFrameSpan stretch = stretch_of(inquiry->span, i);
        for (guint32 index = stretch.first; index < stretch.end; index++) {
            const RlFrame *frame = rl_frames_get(inquiry->subject.frames, index);
            values[index - stretch.first] =
                frame->duration_ns - (with_waits ? frame->preempted_ns : frame->waiting_ns);
        }
        medians[i] = (double)rl_percentile(values, stretch.end - stretch.first, 0, 50);
    }
    const double last = medians[RL_STRETCHES - 1];
    return last >= GROWTH_FACTOR * medians[0] && rl_keeps_rising(medians) &&
           last > (with_waits
                       ? (double)rl_frames_allowance(inquiry->subject.frames, inquiry->budget_ns)
                       : BUDGET_SHARE * (double)inquiry->budget_ns);
}

/* Under a limiter, it is the rest of the frame that grows. */
static guint find_growing_uses(const RlInquiry *inquiry, const RlProfile *early,
                               const RlCause *cause)
{
    const gboolean limited = rl_profile_time(early, 0, RL_USES_RESTING) >=
                                 RL_NAMED_SHARE * rl_profile_time(early, 0, RL_USES_ALL) ||
                             !grows(inquiry, TRUE);
    return limited && cause->use <= RL_USE_BLOCKED ? RL_USES_OWN : RL_USES_ALL;
}

static char *describe(const RlInquiry *inquiry, const RlProfile *early, const RlFrameContrast *late,
                      guint uses)
{
    const RlProfile *profile = &late->profile;
    const guint32 node = late->cause.culprit.node;
    const RlChange all = rl_contrast_change(&late->contrast, 0, uses);
    g_autofree RlChange *own = rl_contrast_self_changes(&late->contrast, uses);
    const RlChange part = node ? rl_contrast_change(&late->contrast, node, uses) : own[0];
    const RlShortText first = rl_time_text(&inquiry->profiler, part.usual_ns, early->units),
                      last = rl_time_text(&inquiry->profiler, part.ns, profile->units);
    g_autofree char *name = rl_path_label(profile, node);
    GString *text = g_string_new(NULL);
    rl_append_sentence(
        text,
        uses == RL_USES_OWN
            ? _("The work in a frame grows steadily, from %s early in the run to %s at its end.")
            : _("Frames grow steadily, from %s early in the run to %s at its end."),
        rl_time_text(&inquiry->profiler, all.usual_ns, early->units).text,
        rl_time_text(&inquiry->profiler, all.ns, profile->units).text);
    if (rl_cause_is_held(&late->cause)) {
        g_autofree char *held = rl_cause_text(&late->contrast, &late->cause);
        rl_append_sentence(text, "%s", held);
    } else if (node == 0) {
        rl_append_sentence(text, _("The time between calls goes from %s to %s."), first.text,
                           last.text);
    } else if (late->cause.culprit.growth == RL_GREW_COUNT) {
        rl_append_sentence(
            text, _("%s goes from %s to %s, as its calls in a frame go from %s to %s."), name,
            first.text, last.text, rl_count_text((gint64)(part.usual_calls + 0.5)).text,
            rl_count_text((gint64)(part.calls + 0.5)).text);
    } else {
        rl_append_sentence(text, _("%s goes from %s to %s."), name, first.text, last.text);
    }
    return g_string_free(text, FALSE);
}

gboolean rl_find_creep(RlInquiry *inquiry, GError **error)
{
    const RlFrameSpan span = inquiry->span;
    if (span.end - span.first < FEWEST_FRAMES * RL_STRETCHES ||
        !(grows(inquiry, TRUE) || grows(inquiry, FALSE)))
        return TRUE;
    g_auto(RlProfile) early = {0};
    g_auto(RlFrameContrast) late = {0};
    guint32 middle;
    if (!rl_profile_frames(&early, &inquiry->typical, stretch_of(span, 0), &middle, error) ||
        !rl_frame_contrast_init(&late, &inquiry->typical, stretch_of(span, RL_STRETCHES - 1),
                                &early, error))
        return FALSE;
    if (late.cause.culprit.node == RL_NONE || rl_cause_is_rest(&late.cause))
        return TRUE;
    const double added_ns = late.cause.culprit.ns;
    const guint uses = find_growing_uses(inquiry, &early, &late.cause);
    RlFinding *finding = rl_inquiry_add(
        inquiry, rl_cause_title(_("Frames grow: %s"), &late.contrast, &late.cause),
        describe(inquiry, &early, &late, uses),
        g_strdup_printf(_("%s more a frame"),
                        rl_time_text(&inquiry->profiler, added_ns, late.profile.units).text),
        added_ns * (span.end - span.first) / 2, rl_cause_call(&late.contrast, &late.cause));
    finding->breakdown = rl_breakdown_new(RL_OF_TREND, &late.contrast, &late.cause, 0, uses);
    rl_finding_list_frames(finding, inquiry);
    rl_finding_add_waiter(finding, inquiry, &late.contrast, &late.cause);
    finding->fault = finding->of_all_frames = TRUE;
    finding->show = RL_SHOW_PATH;
    inquiry->slow_run = finding;
    inquiry->creeps = TRUE;
    rl_inquiry_tally(inquiry, _("frames that grow longer"), 1);
    return TRUE;
}
