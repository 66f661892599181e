/* Whether two captures are long and whole enough for the gate to judge them at all.
 *
 * A loss of unknown size stops the gate. A few faults that each spoil one call do not. A
 * profile.database that is cut short is judged if it has three quarters of the other's frames. */
#include <rankline/capture/sampling.h>
#include <rankline/capture/separate.h>

#include "compare-private.h"

#define MIN_CALLS 10U
/* With fewer, a share must grow by over a quarter of the whole to be seen. */
#define MIN_SAMPLES 100U
/* Faults that each spoil one call are borne this often, or once in so many calls if that is more.
 */
#define FEW_FAULTS 3U
#define CALLS_PER_FAULT 1000U

/* `whole_run_matters` if the loss of the run's end would hide a regression. */
static gboolean is_damage(const RlCapture *capture, RlNoticeKind kind, gboolean whole_run_matters)
{
    const RlHarm harm = rl_notice_harm(kind);
    if (harm == RL_SPOILS_CALL)
        return capture->facts->notices[kind].count >
               MAX(FEW_FAULTS, capture->n_calls / CALLS_PER_FAULT);
    return harm == RL_SPOILS_RUN || (harm == RL_SPOILS_END && whole_run_matters);
}

/* Each finder returns the cause, which the caller frees, or NULL. */
static char *find_damage(const RlMeasuredRun *run, const RlMeasuredRun *other)
{
    const RlCapture *capture = run->subject.frames->capture;
    /* A program that is killed leaves its last record cut, which spoils no frame before it. */
    const guint32 frames = run->all_frames;
    const gboolean whole_run_matters = frames == 0 || frames < other->all_frames * 3 / 4;
    RL_FOR_EACH_NOTICE (kind, capture->facts)
        if (is_damage(capture, kind, whole_run_matters)) {
            g_autofree char *notice = rl_notice_message(kind, &capture->facts->notices[kind]);
            return g_strdup_printf(_("The capture is too damaged to judge. %s"), notice);
        }
    return rl_capture_is_mixed(capture)
               ? g_strdup(_(
                     "The capture cannot be judged as recorded: its threads are mixed, or an exit is lost. Leave out --threads recorded."))
               : NULL;
}

static char *find_lack_of_frames(const RlMeasuredRun *run, const RlMeasuredRun *other,
                                 const char *marker)
{
    if (g_strcmp0(marker, RL_NO_MARKER) == 0)
        return NULL;
    if (marker && rl_frames_count(run->subject.frames) == 0)
        return g_strdup_printf(
            _("The marker “%s” matches no function that is called twice, so there are no frames to judge. Check its name with “rankline-cli stats”."),
            marker);
    const guint32 frames = run->all_frames;
    /* Nobody asked for frames that were only inferred, so the wholes can stand in for them. */
    const gboolean optional = run->subject.frames->inferred || other->subject.frames->inferred ||
                              frames + other->all_frames == 0;
    if (frames >= RL_MIN_COMPARED_FRAMES || (!marker && optional))
        return NULL;
    return g_strdup_printf(
        _("The capture is too short to judge. Frames: %u, where %u are needed. Record a longer run."),
        frames, RL_MIN_COMPARED_FRAMES);
}

static char *find_lack_of_calls(const RlMeasuredRun *run)
{
    if (!rl_has(rl_run_facts(run), RL_CALLS)) {
        const gint64 samples = rl_count_samples(
            rl_run_facts(run), rl_measure_whole(run->subject.capture, &run->subject.range));
        return samples >= MIN_SAMPLES
                   ? NULL
                   : g_strdup_printf(
                         _("The profile is too short to judge. Samples: %u, where %u are needed. Record a longer run."),
                         (guint)samples, MIN_SAMPLES);
    }
    const gint64 calls = rl_profile_node(&run->profile, 0)->total_calls;
    return calls >= MIN_CALLS
               ? NULL
               : g_strdup_printf(
                     _("The capture is too short to judge. Calls: %u, where %u are needed. Record a longer run."),
                     (guint)calls, MIN_CALLS);
}

gboolean rl_gate_can_judge(const RlComparison *comparison, const char *marker, guint *culprit,
                           GError **error)
{
    for (guint side = 0; side < 2; side++) {
        const RlMeasuredRun *run = &comparison->runs[side], *other = &comparison->runs[!side];
        g_autofree char *cause = find_damage(run, other);
        cause = cause ? cause : find_lack_of_frames(run, other, marker);
        cause = cause ? cause : find_lack_of_calls(run);
        if (cause) {
            *culprit = side;
            g_set_error_literal(error, RL_ERROR, RL_ERROR_UNREADABLE, cause);
            return FALSE;
        }
    }
    return TRUE;
}
