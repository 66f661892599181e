/* What a capture's GPU queues say: of the whole range, and of the time of a late frame. */
#include <rankline/analysis/gpu-load.h>

#include "kinds.h"

/* Before the first job and after the last, the GPU may not have been recorded. So a frame is judged
 * only if this share of it lies between them. */
#define SEEN_SHARE 0.95

static RlShortText share_text(const RlGpuLoad *load, gint64 ns)
{
    return rl_fraction_text((double)ns / (double)(load->to_ns - load->from_ns));
}

static char *name_owner(const RlCapture *capture, const RlGpuLoad *load)
{
    return rl_sentence_name(rl_capture_function(capture, load->owner));
}

/* Hiding a job does not make the GPU idle. */
static gboolean measure(RlGpuLoad *load, const RlProfiler *profiler, gint64 from_ns, gint64 to_ns,
                        GError **error)
{
    RlCapture *source = profiler->capture->source;
    const RlProfiler whole = {source ? source : profiler->capture, profiler->roles,
                              profiler->progress};
    const gboolean measured = rl_gpu_load_measure(load, &whole, from_ns, to_ns, error);
    load->job = source ? RL_NO_CALL_RECORD : load->job;
    return measured;
}

static void append_doubt(GString *text, const RlFacts *facts)
{
    gboolean lossy = FALSE;
    RL_FOR_EACH_NOTICE (kind, facts)
        lossy |= rl_notice_harm(kind) == RL_SPOILS_RUN;
    if (lossy || facts->notices[RL_NOTICE_UNFINISHED_JOBS].count > 0)
        rl_append_sentence(text, "%s", _("Events are missing, so it may have been busier."));
}

gboolean rl_append_gpu_load(char **sentences, RlCallRecord *job, const RlTypical *typical,
                            RlFrameSpan span, GError **error)
{
    const RlProfiler *profiler = &typical->profile.profiler;
    const RlFrames *frames = typical->frames;
    const RlFrame *last = rl_frames_get(frames, span.end - 1);
    const gint64 from_ns = rl_frames_get(frames, span.first)->start_ns,
                 to_ns = last->start_ns + last->duration_ns;
    RlGpuLoad load;
    if (!measure(&load, profiler, from_ns, to_ns, error))
        return FALSE;
    if (load.to_ns == load.from_ns ||
        (double)(load.to_ns - load.from_ns) < SEEN_SHARE * (double)(to_ns - from_ns))
        return TRUE;
    GString *text = g_string_new(*sentences);
    if (load.owner == RL_NONE) {
        rl_append_sentence(text, "%s", _("Meanwhile the GPU was idle."));
    } else {
        g_autofree char *owner = name_owner(profiler->capture, &load);
        rl_append_sentence(text,
                           rl_is_most((double)load.owner_ns, (double)load.busy_ns)
                               ? _("Meanwhile the GPU was %s busy, mostly with “%s”.")
                               : _("Meanwhile the GPU was %s busy; the largest part was “%s”."),
                           share_text(&load, load.busy_ns).text, owner);
    }
    append_doubt(text, profiler->capture->facts);
    g_free(*sentences);
    *sentences = g_string_free(text, FALSE);
    if (rl_is_most((double)load.busy_ns, (double)(to_ns - from_ns)))
        *job = load.job;
    return TRUE;
}

gboolean rl_find_gpu_load(RlInquiry *inquiry, GError **error)
{
    const RlSubject *subject = &inquiry->subject;
    RlGpuLoad load;
    if (!measure(&load, &inquiry->profiler, subject->range.from.ns, subject->range.to.ns, error))
        return FALSE;
    if (load.owner == RL_NONE || !rl_is_most((double)(load.to_ns - load.from_ns),
                                             (double)rl_range_duration(&subject->range)))
        return TRUE;
    g_autofree char *owner = name_owner(subject->capture, &load);
    const RlShortText busy = share_text(&load, load.busy_ns);
    GString *text = g_string_new(NULL);
    rl_append_sentence(
        text, _("The GPU was busy for %s of %s. The largest part, %s, was “%s”."),
        rl_time_text(&inquiry->profiler, (double)load.busy_ns, 1).text,
        rl_time_text(&inquiry->profiler, (double)(load.to_ns - load.from_ns), 1).text,
        rl_time_text(&inquiry->profiler, (double)load.owner_ns, 1).text, owner);
    append_doubt(text, subject->capture->facts);
    rl_inquiry_add(inquiry, g_strdup(_("The GPU’s load")), g_string_free(text, FALSE),
                   g_strdup_printf(_("%s busy"), busy.text), (double)load.busy_ns, load.job)
        ->show = RL_SHOW_FUNCTION;
    return TRUE;
}
