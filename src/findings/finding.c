/* Makes one finding, and gives it its evidence and its occurrences. */
#include "kinds.h"

/* A stretch of time is shown with this share of its length on either side. */
#define CONTEXT_SHARE 0.15

RlFinding *rl_finding_ref(RlFinding *finding)
{
    return g_atomic_rc_box_acquire(finding);
}

static void clear_occurrence(gpointer data)
{
    rl_finding_unref(((RlOccurrence *)data)->example);
}

static void clear_finding(gpointer data)
{
    RlFinding *finding = data;
    g_free(finding->title);
    g_free(finding->text);
    g_free(finding->figure);
    g_free(finding->counter);
    g_free(finding->breakdown);
    g_strfreev(finding->path);
    g_array_unref(finding->frames);
    g_array_unref(finding->occurrences);
    g_array_unref(finding->trend);
}

void rl_finding_unref(RlFinding *finding)
{
    g_atomic_rc_box_release_full(finding, clear_finding);
}

/* A thread's outermost calls often each last for nearly all of its life. The last of them is
 * enough. */
static guint32 count_lead_in(const RlCapture *capture, RlCallRecord call)
{
    if (call.track == RL_NONE)
        return 0;
    const RlTrack *track = rl_capture_track(capture, call.track);
    g_autofree guint32 *enters = rl_track_find_enclosing(track, call.enter);
    guint32 wrappers = 0;
    RL_BISECT(wrappers, rl_track_depth(track, call.enter), rank,
              rl_wraps_thread(track, rl_call_duration(track, &(RlCall){enters[rank],
                                                                       rl_track_find_leave(
                                                                           track, enters[rank])})));
    return wrappers > RL_SHORT_LEAD_IN + 1 ? wrappers - 1 : 0;
}

RlFinding *rl_finding_new(const RlInquiry *inquiry, char *text, RlCallRecord call)
{
    const RlSubject *subject = &inquiry->subject;
    RlFinding *finding = g_atomic_rc_box_new(RlFinding);
    *finding = (RlFinding){.kind = inquiry->kind,
                           .path = rl_call_path(subject->capture, call),
                           .lead_in = count_lead_in(subject->capture, call),
                           .frames = g_array_new(FALSE, FALSE, sizeof(guint32)),
                           .call = call,
                           .waiter = RL_NO_CALL_RECORD,
                           .gpu_job = RL_NO_CALL_RECORD,
                           .frame = RL_NONE,
                           .from_ns = subject->range.from.ns,
                           .to_ns = subject->range.to.ns,
                           .occurrences = g_array_new(FALSE, FALSE, sizeof(RlOccurrence)),
                           .occurrence = RL_NONE,
                           .trend = g_array_new(FALSE, FALSE, sizeof(RlOccurrence)),
                           .range = subject->range};
    g_array_set_clear_func(finding->occurrences, clear_occurrence);
    finding->text = text;
    return finding;
}

RlFinding *rl_inquiry_add(RlInquiry *inquiry, char *title, char *text, char *figure, double cost_ns,
                          RlCallRecord call)
{
    RlFinding *finding = rl_finding_new(inquiry, text, call);
    finding->title = title;
    finding->figure = figure;
    finding->cost_ns = rl_round_ns(MAX(cost_ns, 0));
    g_ptr_array_add(inquiry->found, finding);
    return finding;
}

void rl_finding_show_around(RlFinding *finding, gint64 from_ns, gint64 to_ns)
{
    const gint64 margin = (gint64)(CONTEXT_SHARE * (double)(to_ns - from_ns));
    finding->from_ns = from_ns - margin;
    finding->to_ns = to_ns + margin;
}

void rl_finding_list_frames(RlFinding *finding, const RlInquiry *inquiry)
{
    const RlFrames *frames = inquiry->subject.frames;
    for (guint32 i = inquiry->span.first; i < inquiry->span.end; i++)
        if (rl_frames_get(frames, i)->duration_ns > rl_frames_allowance(frames, inquiry->budget_ns))
            g_array_append_val(finding->frames, i);
}

void rl_finding_add_waiter(RlFinding *finding, const RlInquiry *inquiry, const RlContrast *contrast,
                           const RlCause *cause)
{
    finding->waiter = rl_cause_waiter(contrast, cause);
    if (finding->frame == RL_NONE || finding->waiter.track != inquiry->subject.frames->track)
        return;
    /* Of many frames, only the one with this wait has both threads' evidence. */
    const guint32 record =
        rl_record_to_source(inquiry->subject.capture, finding->waiter.track, finding->waiter.enter);
    finding->frame = MAX(rl_frames_before(inquiry->subject.frames, record + 1), 1) - 1;
    finding->show = RL_SHOW_CALL;
}

/* A copy of `finding` with the text and the evidence of `example`. */
static RlFinding *combine(const RlFinding *finding, const RlFinding *example)
{
    RlFinding *copy = g_atomic_rc_box_new(RlFinding);
    *copy = *finding;
    copy->title = g_strdup(finding->title);
    copy->figure = g_strdup(finding->figure);
    copy->counter = g_strdup(finding->counter);
    g_array_ref(copy->frames);
    g_array_ref(copy->occurrences);
    g_array_ref(copy->trend);
    copy->text = g_strdup(example->text);
    copy->path = g_strdupv(example->path);
    copy->lead_in = example->lead_in;
    copy->breakdown = rl_breakdown_copy(example->breakdown);
    copy->call = example->call;
    copy->waiter = example->waiter;
    copy->show = example->show;
    copy->gpu_job = example->gpu_job;
    copy->frame = example->frame;
    return copy;
}

void rl_finding_add_occurrence(RlFinding *finding, const RlFinding *example, gint64 from_ns,
                               gint64 to_ns, gint64 ns)
{
    const RlOccurrence occurrence = {from_ns, to_ns, ns, combine(example, example)};
    /* It must not hold the list that holds it. */
    g_array_unref(occurrence.example->occurrences);
    occurrence.example->occurrences = g_array_new(FALSE, FALSE, sizeof(RlOccurrence));
    if (example == finding)
        finding->occurrence = finding->occurrences->len;
    g_array_append_val(finding->occurrences, occurrence);
    finding->n_occurrences = MAX(finding->n_occurrences, finding->occurrences->len);
}

RlFinding *rl_finding_at(const RlFinding *finding, guint occurrence)
{
    const RlOccurrence *own = &g_array_index(finding->occurrences, RlOccurrence, occurrence);
    RlFinding *copy = combine(finding, own->example);
    copy->occurrence = occurrence;
    if (occurrence != finding->occurrence && copy->frame == RL_NONE)
        rl_finding_show_around(copy, own->from_ns, own->to_ns);
    return copy;
}
