/* The time to the first frame. */
#include "findings-private.h"

#define SLOW_START_NS RL_SECOND

gboolean rl_find_start_up(const RlInquiry *inquiry, GError **error)
{
    const RlSubject *subject = &inquiry->subject;
    const RlCapture *capture = subject->capture;
    const RlRange first = rl_track_range_of_frame(subject->frames, capture, 0),
                  range = rl_track_range(first.from.track, (RlRecords){0, first.from.record},
                                         capture->facts->start_ns, first.from.ns);
    const gint64 ns = rl_range_duration(&range);
    const gint64 median_ns =
        rl_frames_summarise(
            &(RlSubject){subject->capture, rl_range_whole(capture), subject->frames})
            .median_ns;
    /* A thread that is caught in mid-run reaches a frame's end within a frame. */
    const RlTrack *track = rl_capture_track(subject->frames->capture, first.from.track);
    if (subject->range.from.ns > range.from.ns || subject->range.to.ns < range.to.ns ||
        range.to.ns - rl_track_tick(track, 0) - median_ns <= rl_clock_noise(capture))
        return TRUE;
    g_auto(RlProfiler) profiler = rl_profiler_for(subject, inquiry->progress);
    g_auto(RlCause) cause = {0};
    if (!rl_largest_cost(&profiler, &range, &cause, error))
        return FALSE;
    const RlShortText length = rl_measured_text(capture->facts, ns);
    char *text =
        cause.text
            ? g_strdup_printf(_("%s to the first frame. %s"), length.text, cause.text)
            : g_strdup_printf(_("%s to the first frame, with no one large cost."), length.text);
    /* Between calls, the program may have had nothing to draw. */
    const gboolean idled = cause.text && cause.call.track == RL_NONE;
    rl_inquiry_add(inquiry, RL_FINDING_START_UP, text, ns, cause.call)->fault =
        !idled && ns - median_ns > SLOW_START_NS;
    return TRUE;
}
