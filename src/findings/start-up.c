/* The time to the first frame, with the slow frames of warm-up that follow it. */
#include "kinds.h"

/* People notice a longer wait. */
#define SLOW_START_NS RL_SECOND

gboolean rl_find_start_up(RlInquiry *inquiry, GError **error)
{
    const RlSubject *subject = &inquiry->subject;
    const RlTypical *typical = &inquiry->typical;
    const RlMark end =
        rl_track_range_of_frame(subject->frames, subject->capture, typical->warm_up).from;
    const gint64 start_ns = rl_track_tick(rl_capture_track(subject->frames->capture, end.track), 0);
    const RlRange range = rl_track_range(end.track, (RlRecords){0, end.record}, start_ns, end.ns);
    /* A thread that is caught in mid-run reaches a frame's end within a frame. */
    const double ns = (double)rl_range_duration(&range);
    if (subject->range.from.ns > start_ns || subject->range.to.ns < end.ns ||
        ns <= MAX(typical->ns + rl_clock_margin(subject->capture->facts),
                  (1 + RL_NAMED_SHARE) * typical->ns))
        return TRUE;
    g_auto(RlProfile) profile = {0};
    /* Input holds up no frame yet, so the functions that read it have their usual role again. */
    g_auto(RlRoles) usual = rl_roles_of(&subject->capture->facts->functions);
    const RlRoles roles = {usual.flags, subject->frames->roles.uses, usual.has_scheduler};
    if (!rl_profile_range(&profile,
                          &(RlProfiler){subject->capture, &roles, inquiry->profiler.progress},
                          &range, end.track, error))
        return FALSE;
    g_auto(RlContrast) contrast = rl_contrast_of(&profile, NULL, FALSE);
    g_auto(RlCause) cause = {0};
    if (!rl_contrast_cause(&contrast, 0, &cause, error))
        return FALSE;
    rl_cause_admit_rest(&cause, &contrast, 0);
    /* Waiting for input or for the machine is not the program's doing. */
    const guint excused = RL_USES(PREEMPTED) | (rl_cause_is_held(&cause) ? 0 : RL_USES(IDLE));
    const gboolean slow = ns - rl_profile_time(&profile, 0, excused) - typical->ns > SLOW_START_NS;
    const RlShortText length = rl_time_text(&inquiry->profiler, ns, 1);
    g_autofree char *reason = rl_cause_text(&contrast, &cause);
    RlFinding *finding = rl_inquiry_add(
        inquiry,
        slow && cause.culprit.node != RL_NONE
            ? rl_cause_title(_("Slow start-up: %s"), &contrast, &cause)
            : g_strdup(_("Start-up")),
        g_strdup_printf(typical->warm_up ? _("Start-up and the slow first frames take %s. %s")
                                         : _("The first frame comes after %s. %s"),
                        length.text, reason),
        g_strdup_printf(_("%s to start"), length.text), ns, rl_cause_call(&contrast, &cause));
    finding->breakdown = rl_breakdown_new(RL_OF_STRETCH, &contrast, &cause, 0, RL_USES_ALL);
    finding->fault = slow;
    finding->from_ns = start_ns;
    finding->to_ns = end.ns;
    rl_finding_add_waiter(finding, inquiry, &contrast, &cause);
    rl_finding_add_occurrence(finding, finding, start_ns, end.ns, end.ns - start_ns);
    rl_inquiry_tally(inquiry, _("a slow start-up"), slow != FALSE);
    return TRUE;
}
