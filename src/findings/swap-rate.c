/* The frame rate of a capture whose nesting cannot be trusted. When each swap began is still true.
 */
#include "kinds.h"

gboolean rl_find_swap_rate(RlInquiry *inquiry, GError **error G_GNUC_UNUSED)
{
    const RlSubject *subject = &inquiry->subject;
    const RlRoleSet *roles = inquiry->profiler.roles->flags;
    gint64 first_ns = G_MAXINT64, last_ns = G_MININT64, swaps = 0;
    for (guint32 number = 0; number < subject->capture->tracks->len; number++) {
        const RlTrack *track = rl_capture_track(subject->capture, number);
        const RlRecords records = rl_range_records(subject->capture, &subject->range, number);
        const guint32 end = rl_track_ordinal(track, records.end);
        for (guint32 ordinal = rl_track_ordinal(track, records.first); ordinal < end; ordinal++) {
            /* One swap function may call another, so only the marker counts. */
            const guint32 function = rl_track_function(track, ordinal);
            if (function != subject->frames->marker || !(roles[function] & RL_ROLE_SWAP))
                continue;
            const gint64 ns = rl_track_tick(track, rl_track_record_of_ordinal(track, ordinal));
            first_ns = MIN(first_ns, ns);
            last_ns = MAX(last_ns, ns);
            swaps++;
        }
    }
    if (last_ns > first_ns)
        rl_append_sentence(inquiry->checks, _("A swap begins every %s on average."),
                           rl_time_text(&inquiry->profiler,
                                        (double)(last_ns - first_ns) / (double)(swaps - 1),
                                        (double)(swaps - 1))
                               .text);
    return TRUE;
}
