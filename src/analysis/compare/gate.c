/* The regression gate. It must not pass what it cannot see, so it refuses weak evidence. */
#include <rankline/analysis/compare.h>

#include <rankline/capture/timestamp.h>

#define MIN_FRAMES 10U
#define MIN_CALLS 10U
/* With fewer, a share must grow by over a quarter of the whole to be seen. */
#define MIN_SAMPLES 100U
/* With fewer ticks of busy time, even a doubling is within the clock's noise. */
#define MIN_TICKS 50U
/* Faults that each spoil one call are borne this often, or once in so many calls if that is more.
 */
#define FEW_FAULTS 3U
#define CALLS_PER_FAULT 1000U

static guint32 count_frames(const RlSubject *subject)
{
    const RlFrameSummary summary = rl_frames_summarise(subject);
    return summary.end - summary.first;
}

/* `whole_run_matters` if the loss of the run's end would hide a regression. */
static gboolean is_damage(const RlCapture *capture, RlNoticeKind kind, gboolean whole_run_matters)
{
    const guint64 count = capture->facts->notices[kind].count;
    switch (kind) {
    case RL_NOTICE_GARBAGE:
    case RL_NOTICE_UNNAMED:
    case RL_NOTICE_RANK_DRIFT:
    case RL_NOTICE_ARCHIVE_CUT:
    case RL_NOTICE_ARCHIVE_DAMAGED:
    case RL_NOTICE_BAD_SYNTAX:
    case RL_NOTICE_LOST_EVENTS:
    case RL_NOTICE_LOST_SAMPLES:
        return TRUE;
    case RL_NOTICE_CUT_SHORT:
        return whole_run_matters;
    case RL_NOTICE_WILD_TICK:
    case RL_NOTICE_LOST_EXIT:
    case RL_NOTICE_BROKEN_LINE:
    case RL_NOTICE_BROKEN_SAMPLE:
    case RL_NOTICE_BAD_EVENT:
        return count > MAX(FEW_FAULTS, capture->n_calls / CALLS_PER_FAULT);
    default:
        return FALSE;
    }
}

/* Each finder returns the cause, which the caller frees, or NULL. */
static char *find_damage(const RlSubject *subject, const RlSubject *other)
{
    const RlCapture *capture = subject->frames->capture;
    /* A program that is killed leaves its last record cut, which spoils no frame before it. */
    const guint32 frames = count_frames(subject);
    const gboolean whole_run_matters = frames == 0 || frames < count_frames(other) * 3 / 4;
    RL_FOR_EACH_NOTICE (kind, capture->facts)
        if (is_damage(capture, kind, whole_run_matters)) {
            g_autofree char *notice = rl_notice_message(kind, &capture->facts->notices[kind]);
            return g_strdup_printf(_("The capture is too damaged to judge. %s"), notice);
        }
    return NULL;
}

static char *find_lack_of_frames(const RlSubject *subject, const RlSubject *other,
                                 const char *marker)
{
    if (marker && rl_frames_count(subject->frames) == 0)
        return g_strdup_printf(
            _("The marker “%s” matches no function that is called twice, so there are no frames to judge. Check its name with “rankline-cli stats”."),
            marker);
    const guint32 frames = count_frames(subject);
    if (frames >= MIN_FRAMES || (!marker && frames == 0 && count_frames(other) == 0))
        return NULL;
    return g_strdup_printf(
        _("The capture is too short to judge. Frames: %u, where %u are needed. Record a longer run."),
        frames, MIN_FRAMES);
}

static char *find_lack_of_time(const RlComparison *comparison, const RlSubject subjects[2],
                               guint side)
{
    if (comparison->sampled)
        return comparison->calls[side] >= MIN_SAMPLES
                   ? NULL
                   : g_strdup_printf(
                         _("The profile is too short to judge. Samples: %u, where %u are needed. Record a longer run."),
                         (guint)comparison->calls[side], MIN_SAMPLES);
    if (comparison->calls[side] < MIN_CALLS)
        return g_strdup_printf(
            _("The capture is too short to judge. Calls: %u, where %u are needed. Record a longer run."),
            (guint)comparison->calls[side], MIN_CALLS);
    const double busy_ns = comparison->busy_before_ns * MAX(count_frames(&subjects[side]), 1);
    const double needed_ns = MIN_TICKS * (double)MAX(subjects[side].capture->facts->tick_ns, 1);
    if (busy_ns >= needed_ns)
        return NULL;
    return g_strdup_printf(
        _("The capture is too short to judge. Busy time: %s, where its clock needs %s. Record a longer run."),
        rl_duration_text(busy_ns).text, rl_duration_text(needed_ns).text);
}

gboolean rl_gate_can_judge(const RlComparison *comparison, const RlSubject subjects[2],
                           const char *marker, guint *culprit, GError **error)
{
    for (guint side = 0; side < 2; side++) {
        g_autofree char *cause = find_damage(&subjects[side], &subjects[!side]);
        cause = cause ? cause : find_lack_of_frames(&subjects[side], &subjects[!side], marker);
        cause = cause ? cause : find_lack_of_time(comparison, subjects, side);
        if (cause) {
            *culprit = side;
            g_set_error_literal(error, RL_ERROR, RL_ERROR_UNREADABLE, cause);
            return FALSE;
        }
    }
    return TRUE;
}

char *rl_gate_find_failure(const RlComparison *comparison, double percent)
{
    const double limit_ns = comparison->busy_before_ns * percent / 100;
    const gboolean by_function = comparison->worst_regression_ns > limit_ns;
    if (!by_function && comparison->busy_regression_ns <= limit_ns)
        return NULL;
    if (comparison->sampled)
        return g_strdup_printf(
            _("The share of %s grew by %s of all samples. The limit is %g%%."),
            rl_table_cell(comparison->table, 0, RL_COMPARE_NAME).text,
            rl_comparison_time_text(comparison, "", comparison->worst_regression_ns).text, percent);
    GString *text = g_string_new(NULL);
    if (by_function)
        g_string_printf(
            text,
            comparison->per_frame ? _("%s is slower by %s a frame. ") : _("%s is slower by %s. "),
            rl_table_cell(comparison->table, 0, RL_COMPARE_NAME).text,
            rl_comparison_time_text(comparison, "", comparison->worst_regression_ns).text);
    if (comparison->busy_regression_ns > limit_ns)
        g_string_append_printf(
            text,
            comparison->per_frame ? _("Total busy time grew by %s a frame. ")
                                  : _("Total busy time grew by %s. "),
            rl_comparison_time_text(comparison, "", comparison->busy_regression_ns).text);
    g_string_append_printf(
        text, _("The limit is %s: %g%% of the %s of busy time before."),
        rl_duration_text(limit_ns).text, percent,
        rl_comparison_time_text(comparison, "", comparison->busy_before_ns).text);
    return g_string_free(text, FALSE);
}
