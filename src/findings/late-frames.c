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

static RlFinding *add_group(RlInquiry *inquiry, const RlLateGroup *group, char *title,
                            GString *text, RlCallRecord call)
{
    RlFinding *finding = rl_inquiry_add(
        inquiry, title, g_string_free(text, FALSE),
        group->lateness == RL_LATE_SCATTERED
            ? g_strdup_printf(_("%s at worst"), frame_text(inquiry, group->worst.first).text)
            : g_strdup_printf(group->lateness == RL_LATE_RESTED ? _("%s waiting") : _("%s lost"),
                              rl_time_text(&inquiry->profiler, group->lost_ns, 1).text),
        group->lost_ns, call);
    g_array_append_vals(finding->frames, group->frames->data, group->frames->len);
    finding->frame = group->worst.first;
    return finding;
}

/* Whether it is one frame, a phase, a period or none of those. */
static void describe_shape(GString *text, const RlInquiry *inquiry, const RlLateGroup *group,
                           const RlProfile *worst)
{
    const RlTypical *typical = &inquiry->typical;
    const guint count = group->frames->len, length = group->worst.end - group->worst.first,
                period = rl_frames_period(group->frames), first = group->worst.first + 1;
    const RlShortText usual = rl_time_text(&inquiry->profiler, typical->ns, typical->profile.units),
                      took = rl_time_text(&inquiry->profiler,
                                          rl_profile_time(worst, 0, RL_USES_ALL) / worst->units,
                                          worst->units);
    if (count == 1)
        rl_append_sentence(text, _("Frame %u took %s, against a typical %s."), first, took.text,
                           usual.text);
    else if (length > 1)
        rl_append_sentence(text, _("Frames %u to %u take about %s each, against a typical %s."),
                           first, group->worst.end, took.text, usual.text);
    else if (period > 0)
        rl_append_sentence(
            text,
            ngettext(
                "Frame %u, the worst of %s that come every %u frame, took %s, against a typical %s.",
                "Frame %u, the worst of %s that come every %u frames, took %s, against a typical %s.",
                period),
            first, rl_count_text(count).text, period, took.text, usual.text);
    else
        rl_append_sentence(text,
                           _("Frame %u, the worst of %s like it, took %s, against a typical %s."),
                           first, rl_count_text(count).text, took.text, usual.text);
    if (length > 1 && count > length)
        rl_append_sentence(text,
                           ngettext("%s more frame is like them.", "%s more frames are like them.",
                                    count - length),
                           rl_count_text(count - length).text);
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
    const gboolean phase = group->worst.end > group->worst.first + 1;
    *added = NULL;
    if (!rl_frame_contrast_init(&found, &inquiry->typical, group->worst, &inquiry->typical.profile,
                                error))
        return FALSE;
    const RlCallRecord call = rl_cause_call(&found.contrast, &found.cause);
    if (inquiry->slow_run && (phase || inquiry->creeps) &&
        has_path(inquiry->slow_run, inquiry->subject.capture, call))
        return TRUE;
    g_autofree char *name = rl_cause_name(&found.contrast, &found.cause);
    g_autofree char *cause = rl_cause_text(&found.contrast, &found.cause);
    GString *text = g_string_new(NULL);
    describe_shape(text, inquiry, group, &found.profile);
    rl_append_sentence(text, "%s", cause);
    *added = add_group(inquiry, group,
                       g_strdup_printf(group->lateness == RL_LATE_RESTED ? _("Pause: %s")
                                       : phase                           ? _("Slow phase: %s")
                                                                         : _("Stutter: %s"),
                                       name),
                       text, call);
    (*added)->waiter = rl_cause_waiter(&found.contrast, &found.cause);
    (*added)->frame = found.frame;
    (*added)->show = phase ? RL_SHOW_PATH : RL_SHOW_CALL;
    return TRUE;
}

static void add_uncaused(RlInquiry *inquiry, const RlLateGroup *group)
{
    const guint count = group->frames->len;
    GString *text = g_string_new(NULL);
    rl_append_sentence(text,
                       ngettext("%s frame is late: frame %u took %s.",
                                "%s frames are late. The worst, frame %u, took %s.", count),
                       rl_count_text(count).text, group->worst.first + 1,
                       frame_text(inquiry, group->worst.first).text);
    const gboolean scattered = group->lateness == RL_LATE_SCATTERED,
                   profiler = group->lateness == RL_LATE_PROFILER;
    rl_append_sentence(
        text, "%s",
        scattered
            ? _("The next frame makes the time up, or it is only waiting, pre-emption or the run’s usual jitter.")
        : profiler ? _(RL_PROFILER_STALL)
                   : _("There are too many causes, or frames, to explain each here."));
    add_group(inquiry, group,
              g_strdup(scattered  ? _("Scattered late frames")
                       : profiler ? _("The profiler’s own stalls")
                                  : _("Other late frames")),
              text, RL_NO_CALL_RECORD);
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
    if (others->len > 0)
        add_uncaused(inquiry, &rest);
    for (guint i = 0; i < groups->len; i++) {
        const RlLateGroup *group = groups->pdata[i];
        RlFinding *pause;
        if (group->lateness == RL_LATE_SCATTERED || group->lateness == RL_LATE_PROFILER)
            add_uncaused(inquiry, group);
        else if (group->lateness == RL_LATE_RESTED && !add_caused(inquiry, group, &pause, error))
            return FALSE;
    }
    if (slow == 0 && others->len > 0)
        rl_append_sentence(inquiry->checks, "%s", _("Not all late frames could be looked into."));
    else if (slow == 0)
        rl_append_sentence(inquiry->checks, "%s",
                           groups->len > 0 ? _("No late frame is clearly the program’s doing.")
                                           : _("No stutter."));
    return groups->len > 0 || find_spikes(inquiry, &rest, error);
}
