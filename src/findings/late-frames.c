/* Late frames: a finding for each cause, with its shape, and one remark for those that have none.
 */
#include "kinds.h"

/* Further causes share one finding. */
#define MAX_CAUSES 5U
/* Where all frames keep the budget, one is still worth telling of if it is this many times a
 * typical one and takes this share of the budget. */
#define SPIKE_FACTOR 10
#define SPIKE_SHARE 0.25

static RlShortText frame_text(const RlInquiry *inquiry, guint32 index)
{
    return rl_measured_text(inquiry->subject.capture->facts,
                            rl_frames_get(inquiry->subject.frames, index)->duration_ns);
}

static gint64 start_of(const RlInquiry *inquiry, guint32 index)
{
    return rl_frames_get(inquiry->subject.frames, index)->start_ns;
}

static gint64 length_of(const RlInquiry *inquiry, RlFrameSpan span)
{
    return start_of(inquiry, span.end - 1) - start_of(inquiry, span.first) +
           rl_frames_get(inquiry->subject.frames, span.end - 1)->duration_ns;
}

static gboolean is_phase(RlFrameSpan span)
{
    return span.end > span.first + 1;
}

static RlFinding *add_group(RlInquiry *inquiry, const RlLateGroup *group, char *title, char *text,
                            RlCallRecord call)
{
    RlFinding *finding = rl_inquiry_add(
        inquiry, title, text,
        group->lateness == RL_LATE_SCATTERED || group->lateness == RL_LATE_GAP
            ? g_strdup_printf(_("%s at worst"), frame_text(inquiry, group->worst.first).text)
            : g_strdup_printf(group->lateness == RL_LATE_RESTED ? _("%s waiting") : _("%s lost"),
                              rl_time_text(&inquiry->profiler, group->lost_ns, 1).text),
        group->lost_ns, call);
    g_array_append_vals(finding->frames, group->frames->data, group->frames->len);
    finding->frame = group->worst.first;
    return finding;
}

/* Whether it is one frame, a phase, a period or none of those. The profile is that of `span`. */
static void describe_shape(GString *text, const RlInquiry *inquiry, const RlLateGroup *group,
                           RlFrameSpan span, const RlProfile *profile)
{
    const RlTypical *typical = &inquiry->typical;
    const gboolean worst = span.first == group->worst.first;
    const guint count = group->frames->len, length = span.end - span.first,
                period = rl_frames_period(group->frames), first = span.first + 1;
    const RlShortText usual = rl_time_text(&inquiry->profiler, typical->ns, typical->profile.units),
                      took = rl_time_text(&inquiry->profiler,
                                          rl_profile_time(profile, 0, RL_USES_ALL) / profile->units,
                                          profile->units);
    if (count == 1)
        rl_append_sentence(text, _("Frame %u took %s, against a typical %s."), first, took.text,
                           usual.text);
    else if (length > 1)
        rl_append_sentence(text, _("Frames %u to %u take about %s each, against a typical %s."),
                           first, span.end, took.text, usual.text);
    else if (!worst)
        rl_append_sentence(text, _("Frame %u, one of %s, took %s, against a typical %s."), first,
                           rl_count_text(count).text, took.text, usual.text);
    else if (period > 0)
        rl_append_sentence(
            text,
            ngettext(
                "Frame %u, the worst of %s that come every %u frame, took %s, against a typical %s.",
                "Frame %u, the worst of %s that come every %u frames, took %s, against a typical %s.",
                period),
            first, rl_count_text(count).text, period, took.text, usual.text);
    else
        rl_append_sentence(text, _("Frame %u, the worst of %s, took %s, against a typical %s."),
                           first, rl_count_text(count).text, took.text, usual.text);
    if (length > 1 && count > length)
        rl_append_sentence(text,
                           ngettext("%s more frame is like them.", "%s more frames are like them.",
                                    count - length),
                           rl_count_text(count - length).text);
}

static char *describe_caused(const RlInquiry *inquiry, const RlLateGroup *group, RlFrameSpan span,
                             const RlFrameContrast *found)
{
    g_autofree char *cause = rl_cause_text(&found->contrast, &found->cause);
    GString *text = g_string_new(NULL);
    describe_shape(text, inquiry, group, span, &found->profile);
    rl_append_sentence(text, "%s", cause);
    return g_string_free(text, FALSE);
}

static RlBreakdown *break_down(const RlFrameContrast *found, RlFrameSpan span)
{
    return rl_breakdown_new(is_phase(span) ? RL_OF_PHASE : RL_OF_FRAME, &found->contrast,
                            &found->cause, 0, RL_USES_ALL);
}

/* Why a group has no culprit; NULL if it has one. */
static const char *excuse_for(const RlLateGroup *group)
{
    switch (group->lateness) {
    case RL_LATE_SCATTERED:
        return _(
            "The next frame makes the time up, or it is only waiting, pre-emption or the run’s usual jitter.");
    case RL_LATE_PROFILER:
        return _(RL_PROFILER_STALL);
    case RL_LATE_GAP:
        return _(RL_FRAME_HAS_GAP);
    case RL_LATE_UNEXPLAINED:
        return _("There are too many causes, or frames, to explain each here.");
    default:
        return NULL;
    }
}

/* The text and the evidence of one of a group's occurrences. The caller unrefs it. */
static RlFinding *find_example(const RlInquiry *inquiry, const RlLateGroup *group, RlFrameSpan span,
                               GError **error)
{
    g_autoptr(RlFinding) example = NULL;
    if (excuse_for(group)) {
        example =
            rl_finding_new(inquiry,
                           g_strdup_printf(_("Frame %u took %s. %s"), span.first + 1,
                                           frame_text(inquiry, span.first).text, excuse_for(group)),
                           RL_NO_CALL_RECORD);
        example->frame = span.first;
        return rl_finding_add_gpu(example, &inquiry->typical, span, error)
                   ? g_steal_pointer(&example)
                   : NULL;
    }
    g_auto(RlFrameContrast) found = {0};
    if (!rl_frame_contrast_init(&found, &inquiry->typical, span, &inquiry->typical.profile, error))
        return NULL;
    example = rl_finding_new(inquiry, describe_caused(inquiry, group, span, &found),
                             rl_cause_call(&found.contrast, &found.cause));
    example->breakdown = break_down(&found, span);
    example->frame = found.frame;
    example->show = is_phase(span) ? RL_SHOW_PATH : RL_SHOW_CALL;
    rl_finding_add_waiter(example, inquiry, &found.contrast, &found.cause);
    return rl_finding_add_gpu(example, &inquiry->typical, span, error) ? g_steal_pointer(&example)
                                                                       : NULL;
}

static int longest_first(gconstpointer a, gconstpointer b, gpointer inquiry)
{
    return RL_COMPARE(length_of(inquiry, *(const RlFrameSpan *)b),
                      length_of(inquiry, *(const RlFrameSpan *)a));
}

/* The group's frames but for its worst: one by one or, if that is a phase, as runs. */
static GArray *list_others(const RlLateGroup *group)
{
    GArray *spans = g_array_new(FALSE, FALSE, sizeof(RlFrameSpan));
    for (guint i = 0; i < group->frames->len; i++) {
        const guint32 frame = g_array_index(group->frames, guint32, i);
        RlFrameSpan *last = spans->len ? &g_array_index(spans, RlFrameSpan, spans->len - 1) : NULL;
        if (frame >= group->worst.first && frame < group->worst.end)
            continue;
        if (last && last->end == frame && is_phase(group->worst))
            last->end++;
        else
            g_array_append_vals(spans, &(RlFrameSpan){frame, frame + 1}, 1);
    }
    return spans;
}

static gboolean add_occurrences(RlInquiry *inquiry, RlFinding *finding, const RlLateGroup *group,
                                GError **error)
{
    g_autoptr(GArray) spans = list_others(group);
    finding->n_occurrences = spans->len + 1;
    g_array_sort_with_data(spans, longest_first, inquiry);
    g_array_set_size(spans, MIN(spans->len, RL_MOST_OCCURRENCES - 1));
    g_array_append_val(spans, group->worst);
    /* A span begins with the number of its first frame. */
    g_array_sort(spans, rl_compare_numbers);
    for (guint i = 0; i < spans->len; i++) {
        const RlFrameSpan span = g_array_index(spans, RlFrameSpan, i);
        g_autoptr(RlFinding) example = span.first == group->worst.first
                                           ? rl_finding_ref(finding)
                                           : find_example(inquiry, group, span, error);
        if (!example)
            return FALSE;
        const gint64 from_ns = start_of(inquiry, span.first), ns = length_of(inquiry, span);
        rl_finding_add_occurrence(finding, example, from_ns, from_ns + ns, ns);
    }
    return TRUE;
}

static gboolean has_path(const RlFinding *finding, const RlCapture *capture, RlCallRecord call)
{
    g_auto(GStrv) path = rl_call_path(capture, call);
    return g_strv_equal((const char *const *)path, (const char *const *)finding->path);
}

/* Returns the finding (borrowed) in `added`, or NULL if a slow run's finding accounts for the
 * group. */
static gboolean add_caused(RlInquiry *inquiry, const RlLateGroup *group, RlFinding **added,
                           GError **error)
{
    g_auto(RlFrameContrast) found = {0};
    const gboolean phase = is_phase(group->worst);
    *added = NULL;
    if (!rl_frame_contrast_init(&found, &inquiry->typical, group->worst, &inquiry->typical.profile,
                                error))
        return FALSE;
    const RlCallRecord call = rl_cause_call(&found.contrast, &found.cause);
    if (inquiry->slow_run && (phase || inquiry->creeps) &&
        has_path(inquiry->slow_run, inquiry->subject.capture, call))
        return TRUE;
    *added = add_group(inquiry, group,
                       rl_cause_title(group->lateness == RL_LATE_RESTED ? _("Pause: %s")
                                      : phase                           ? _("Slow phase: %s")
                                                                        : _("Stutter: %s"),
                                      &found.contrast, &found.cause),
                       describe_caused(inquiry, group, group->worst, &found), call);
    (*added)->breakdown = break_down(&found, group->worst);
    (*added)->frame = found.frame;
    (*added)->show = phase ? RL_SHOW_PATH : RL_SHOW_CALL;
    rl_finding_add_waiter(*added, inquiry, &found.contrast, &found.cause);
    return rl_finding_advise(*added, &inquiry->typical, &found.contrast, &found.cause, error) &&
           rl_finding_add_gpu(*added, &inquiry->typical, group->worst, error) &&
           add_occurrences(inquiry, *added, group, error);
}

static gboolean add_uncaused(RlInquiry *inquiry, const RlLateGroup *group, GError **error)
{
    const guint count = group->frames->len;
    GString *text = g_string_new(NULL);
    rl_append_sentence(text,
                       ngettext("%s frame is late: frame %u took %s.",
                                "%s frames are late. The worst, frame %u, took %s.", count),
                       rl_count_text(count).text, group->worst.first + 1,
                       frame_text(inquiry, group->worst.first).text);
    rl_append_sentence(text, "%s", excuse_for(group));
    RlFinding *finding =
        add_group(inquiry, group,
                  g_strdup(group->lateness == RL_LATE_SCATTERED  ? _("Scattered late frames")
                           : group->lateness == RL_LATE_PROFILER ? _("The profiler’s own stalls")
                           : group->lateness == RL_LATE_GAP      ? _("Frames with calls missing")
                                                                 : _("Other late frames")),
                  g_string_free(text, FALSE), RL_NO_CALL_RECORD);
    return rl_finding_add_gpu(finding, &inquiry->typical, group->worst, error) &&
           add_occurrences(inquiry, finding, group, error);
}

static void pool(RlLateGroup *rest, const RlLateGroup *group)
{
    g_array_append_vals(rest->frames, group->frames->data, group->frames->len);
    rest->lost_ns += group->lost_ns;
    if (group->worst_ns > rest->worst_ns) {
        rest->worst = group->worst;
        rest->worst_ns = group->worst_ns;
    }
}

/* A finding for each of the costliest causes, which is a fault if the frames are `late` and not
 * merely slower than the rest. `slow` counts their frames, and the others go to `rest`. */
static gboolean add_causes(RlInquiry *inquiry, const GPtrArray *groups, gboolean late, guint *slow,
                           RlLateGroup *rest, GError **error)
{
    for (guint i = 0, causes = 0; i < groups->len; i++) {
        const RlLateGroup *group = groups->pdata[i];
        RlFinding *finding = NULL;
        if (group->lateness == RL_LATE_CAUSED && causes++ < MAX_CAUSES) {
            if (!add_caused(inquiry, group, &finding, error))
                return FALSE;
        } else if (group->lateness == RL_LATE_CAUSED || group->lateness == RL_LATE_UNEXPLAINED) {
            pool(rest, group);
        }
        if (finding) {
            finding->fault = late;
            *slow += group->frames->len;
        }
    }
    return TRUE;
}

static gboolean find_spikes(RlInquiry *inquiry, RlLateGroup *rest, GError **error)
{
    RlTypical stricter = inquiry->typical;
    const double limit_ns =
        MAX(SPIKE_FACTOR * MAX(stricter.ns, (double)inquiry->subject.capture->facts->tick_ns),
            SPIKE_SHARE * (double)stricter.budget_ns);
    if (limit_ns >= (double)inquiry->typical.limit_ns)
        return TRUE;
    stricter.limit_ns = stricter.budget_ns = (gint64)limit_ns;
    g_autoptr(GPtrArray) spikes = rl_late_frames_find(&stricter, inquiry->span, error);
    guint count = 0;
    return spikes && add_causes(inquiry, spikes, FALSE, &count, rest, error);
}

gboolean rl_find_late_frames(RlInquiry *inquiry, GError **error)
{
    g_autoptr(GPtrArray) groups = rl_late_frames_find(&inquiry->typical, inquiry->span, error);
    g_autoptr(GArray) others = g_array_new(FALSE, FALSE, sizeof(guint32));
    RlLateGroup rest = {.lateness = RL_LATE_UNEXPLAINED, .frames = others};
    guint slow = 0;
    if (!groups || !add_causes(inquiry, groups, TRUE, &slow, &rest, error))
        return FALSE;
    slow += slow > 0 ? others->len : 0;
    rl_inquiry_tally(inquiry, ngettext("%s slow frame", "%s slow frames", slow), slow);
    /* In a run that is slow throughout, frames that are a little slower are no news. */
    if (inquiry->slow_run)
        return TRUE;
    g_array_sort(others, rl_compare_numbers);
    if (others->len > 0 && !add_uncaused(inquiry, &rest, error))
        return FALSE;
    gboolean gaps = FALSE;
    for (guint i = 0; i < groups->len; i++) {
        const RlLateGroup *group = groups->pdata[i];
        gaps |= group->lateness == RL_LATE_GAP;
        RlFinding *pause;
        const gboolean excused = group->lateness != RL_LATE_UNEXPLAINED && excuse_for(group);
        if (excused
                ? !add_uncaused(inquiry, group, error)
                : group->lateness == RL_LATE_RESTED && !add_caused(inquiry, group, &pause, error))
            return FALSE;
    }
    if (slow == 0 && (others->len > 0 || gaps))
        rl_append_sentence(inquiry->checks, "%s", _("Not all late frames could be looked into."));
    else if (slow == 0)
        rl_append_sentence(inquiry->checks, "%s",
                           groups->len > 0 ? _("No late frame is clearly the program’s doing.")
                                           : _("No stutter."));
    return groups->len > 0 || find_spikes(inquiry, &rest, error);
}
