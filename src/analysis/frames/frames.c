/* Cuts a track into frames at its markers, and splits each into work, waiting and the rest.
 *
 * A marker inside another counts once, and the thread with most markers has the frames. A range
 * lists every frame that it touches, whole. */
#include <rankline/analysis/frames.h>

#include <rankline/analysis/stats.h>
#include <rankline/capture/measure.h>
#include <rankline/capture/separate.h>

#include "loop.h"

/* On a fine clock, frames that keep step with a display still vary by one part in so many. */
#define REFRESH_JITTER_PARTS 20

enum {
    ENDS_FRAME = 1,
    WAITS = 2,
    PREEMPTED = 4
};

typedef struct {
    RlArray markers, waits, preemptions; /* RlCall, outermost only, in order */
} Found;

static void clear_found(Found *found)
{
    rl_array_clear(&found->markers);
    rl_array_clear(&found->waits);
    rl_array_clear(&found->preemptions);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Found, clear_found)

/* An unfinished marker still ends its frame if only its exit was lost, and the track goes on. */
static gboolean is_cut_off(const RlTrack *track, const RlCall *call)
{
    /* The unfinished exits that follow one another from here, which a recursion makes many. */
    const guint32 *exits = track->unfinished.data;
    const guint32 first =
        (guint32)rl_array_search(&track->unfinished, sizeof(guint32), call->leave);
    guint32 end = first;
    RL_BISECT(end, (guint32)track->unfinished.length, i, exits[i] - call->leave == i - first);
    const guint32 next = call->leave + (end - first);
    const gsize gap = rl_array_search(&track->gaps, sizeof(guint32), call->leave + 1);
    return next > call->leave &&
           (next == track->n_records ||
            (gap < track->gaps.length && RL_ITEMS(&track->gaps, guint32)[gap] <= next));
}

static gboolean is_outermost(const RlArray *found, guint32 enter)
{
    return found->length == 0 || RL_ITEMS(found, RlCall)[found->length - 1].leave < enter;
}

static gboolean find_calls(const RlTrack *track, const guint8 *roles, gboolean unsure, Found *found,
                           const RlProgress *progress)
{
    const guint32 calls = track->n_records / 2;
    guint32 past_marker = 0; /* the first ordinal after the last marker */
    for (guint32 ordinal = 0, step = 0;
         (ordinal = rl_track_find_function(track, ordinal, calls, roles)) < calls &&
         rl_progress_pace(progress, ++step, 0);
         ordinal++) {
        const guint8 role = roles[rl_track_function(track, ordinal)];
        const gboolean ends = role & ENDS_FRAME && ordinal >= past_marker;
        /* A marker may recurse millions of times, and finding a call's record is the slow step. */
        if (!ends && role == ENDS_FRAME)
            continue;
        const guint32 enter = rl_track_record_of_ordinal(track, ordinal);
        const gboolean waits = role & WAITS && is_outermost(&found->waits, enter),
                       preempted = role & PREEMPTED && is_outermost(&found->preemptions, enter);
        if (!waits && !ends && !preempted)
            continue;
        const RlCall call = {enter, rl_track_find_leave(track, enter)};
        /* Of mixed threads' calls, only the starts are true. */
        const RlCall marker = unsure ? (RlCall){enter, enter} : call;
        const gboolean marks = ends && !is_cut_off(track, &marker);
        if ((waits && !rl_array_append(&found->waits, &call, sizeof call)) ||
            (preempted && !rl_array_append(&found->preemptions, &call, sizeof call)) ||
            (marks && !rl_array_append(&found->markers, &marker, sizeof marker)))
            return FALSE;
        if (marks)
            past_marker = rl_track_ordinal(track, marker.leave);
    }
    return TRUE;
}

/* The time that disjoint `calls` cover in a frame. `next` moves past those that end in it. */
static gint64 time_covered(const RlTrack *track, const RlFrame *frame, const RlArray *calls,
                           gsize *next)
{
    const RlRange range = {.from.ns = frame->start_ns,
                           .to.ns = frame->start_ns + frame->duration_ns};
    gint64 sum = 0;
    for (; *next < calls->length; ++*next) {
        const RlCall *call = &RL_ITEMS(calls, RlCall)[*next];
        if (rl_call_is_measured(track, call))
            sum += rl_range_clip(&range, track, call);
        if (call->leave >= frame->records.end)
            break;
    }
    return sum;
}

static gboolean has_mark(const RlArray *marks, RlRecords records)
{
    return rl_array_search(marks, sizeof(guint32), records.first) <
           rl_array_search(marks, sizeof(guint32), records.end);
}

static gboolean cut_frames(RlFrames *frames, const Found *found, GError **error)
{
    const RlTrack *track = rl_capture_track(frames->capture, frames->track);
    const RlCall *markers = found->markers.data;
    if (found->markers.length > RL_MAX_FRAMES + 1)
        return rl_fail_limit(error, _("frames"), RL_MAX_FRAMES);
    gsize next_wait = 0, next_preemption = 0;
    for (gsize i = 1; i < found->markers.length; i++) {
        RlFrame frame = {.records = {markers[i - 1].leave + 1, markers[i].leave + 1},
                         .start_ns = rl_track_tick(track, markers[i - 1].leave)};
        frame.duration_ns = rl_track_tick(track, markers[i].leave) - frame.start_ns;
        frame.waiting_ns = time_covered(track, &frame, &found->waits, &next_wait);
        frame.preempted_ns = time_covered(track, &frame, &found->preemptions, &next_preemption);
        frame.busy_ns = frame.duration_ns - frame.waiting_ns -
                        rl_track_idle_time(track, frame.records.first, frame.records.end);
        frame.flushed = has_mark(&track->flushes, frame.records);
        frame.has_gap = has_mark(&track->gaps, frame.records);
        if (!rl_array_append(&frames->frames, &frame, sizeof frame))
            return rl_fail_memory(error);
        frames->marker = rl_track_entered(track, markers[1].enter);
    }
    return TRUE;
}

static void assign_roles(RlFrames *frames, const RlFrameRules *rules)
{
    const RlNames *names = &frames->capture->facts->functions;
    frames->roles = rl_roles_of(names);
    g_autofree guint8 *waits =
        rl_names_match(names, (const char *const *)rules->wait, RL_MATCH_WHOLE);
    for (guint32 function = 0; function < rl_names_count(names); function++) {
        /* What the user calls a wait is most often a wait for another thread. */
        if (waits[function] && !(frames->roles.flags[function] & RL_ROLE_WAIT)) {
            frames->roles.flags[function] |= RL_ROLE_WAIT;
            frames->roles.uses[function] = RL_USE_IDLE;
        }
    }
}

/* `markers` has a byte for each function, which this spoils. Of one track, or of that with most. */
static gboolean cut_at(RlFrames *frames, guint8 *markers, guint32 track, const RlProgress *progress,
                       GError **error)
{
    const RlCapture *capture = frames->capture;
    for (guint32 i = 0; i < rl_names_count(&capture->facts->functions); i++)
        markers[i] |= (frames->roles.flags[i] & RL_ROLE_WAIT ? WAITS : 0) |
                      (frames->roles.uses[i] == RL_USE_PREEMPTED ? PREEMPTED : 0);
    g_auto(Found) best = {0};
    for (guint32 i = 0; i < capture->tracks->len; i++) {
        g_auto(Found) found = {0};
        if ((track == RL_NONE || track == i) &&
            !find_calls(rl_capture_track(capture, i), markers, rl_nesting_is_unsure(capture),
                        &found, progress))
            return rl_fail_memory(error);
        if (found.markers.length > best.markers.length) {
            const Found worse = best;
            best = found;
            found = worse;
            frames->track = i;
        }
    }
    return rl_progress_check(progress, error) && cut_frames(frames, &best, error);
}

/* Where there are frames, a call that blocks on input holds a frame up. Only `pacer`, the function
 * in which each frame waits for its turn, is idle then. It may be RL_NONE. */
static void narrow_input(RlFrames *frames, guint32 pacer)
{
    for (guint32 i = 0; i < rl_names_count(&frames->capture->facts->functions); i++)
        frames->roles.flags[i] = (RlRoleSet)((frames->roles.flags[i] & ~RL_ROLE_INPUT) |
                                             (i == pacer ? RL_ROLE_INPUT : 0));
}

/* A guess is never a reason to refuse a capture, so a failure only leaves it with no frames. */
static void infer_frames(RlFrames *frames, guint32 track, const RlProgress *progress)
{
    const RlLoop loop =
        rl_loop_find(&(RlProfiler){frames->capture, &frames->roles, progress}, track);
    if (loop.evidence == RL_LOOP_NONE)
        return;
    g_autofree guint8 *markers =
        g_new0(guint8, rl_names_count(&frames->capture->facts->functions) + 1);
    markers[loop.function] = ENDS_FRAME;
    frames->inferred =
        cut_at(frames, markers, loop.track, progress, NULL) && rl_loop_has_frames(&loop, frames);
    if (frames->inferred)
        narrow_input(frames, loop.blocker);
    else
        rl_array_clear(&frames->frames);
}

static gboolean find_frames(RlFrames *frames, const RlFrameRules *rules, const RlProgress *progress,
                            GError **error)
{
    const RlFacts *facts = frames->capture->facts;
    const guint32 count = rl_names_count(&facts->functions);
    g_autofree guint8 *markers =
        rl_names_match(&facts->functions, (const char *[]){rules->marker, NULL}, RL_MATCH_WHOLE);
    for (guint32 i = 0; !rules->marker && i < count; i++)
        markers[i] = (frames->roles.flags[i] & RL_ROLE_SWAP) != 0;
    const gboolean marked = memchr(markers, ENDS_FRAME, count) != NULL;
    if (facts->positions == RL_POSITIONS_ESTIMATED) {
        if (marked && rules->marker)
            g_set_error_literal(
                error, RL_ERROR, RL_ERROR_INVALID,
                _("Frames cannot be timed: the trace has no timestamps, so the gaps between calls are unknown. Record with funcgraph-abstime."));
        return !marked || !rules->marker;
    }
    if (marked && !cut_at(frames, markers, rules->track, progress, error))
        return FALSE;
    if (rl_frames_count(frames) > 0)
        narrow_input(frames, frames->roles.flags[frames->marker] & RL_ROLE_INPUT ? frames->marker
                                                                                 : RL_NONE);
    else if (!rules->marker && !rl_nesting_is_unsure(frames->capture))
        infer_frames(frames, rules->track, progress);
    return rl_progress_check(progress, error);
}

RlFrames *rl_frames_new(RlCapture *capture, const RlFrameRules *rules, const RlProgress *progress,
                        GError **error)
{
    const RlFrameRules usual = {.track = RL_NONE};
    rules = rules ? rules : &usual;
    g_autoptr(RlFrames) frames = g_atomic_rc_box_new0(RlFrames);
    frames->capture = rl_capture_ref(capture);
    assign_roles(frames, rules);
    const gboolean wanted =
        rl_has(capture->facts, RL_CALLS) && g_strcmp0(rules->marker, RL_NO_MARKER) != 0;
    return !wanted || find_frames(frames, rules, progress, error) ? g_steal_pointer(&frames) : NULL;
}

RlFrames *rl_frames_ref(RlFrames *frames)
{
    return g_atomic_rc_box_acquire(frames);
}

static void clear_frames(gpointer data)
{
    RlFrames *frames = data;
    rl_capture_unref(frames->capture);
    rl_array_clear(&frames->frames);
    rl_roles_clear(&frames->roles);
}

void rl_frames_unref(RlFrames *frames)
{
    g_atomic_rc_box_release_full(frames, clear_frames);
}

guint32 rl_frames_before(const RlFrames *frames, guint32 record)
{
    return (guint32)rl_array_search(&frames->frames, sizeof(RlFrame), record);
}

RlRange rl_frames_range(const RlFrames *frames, const RlCapture *shown, guint32 first, guint32 last)
{
    const RlRange range = {rl_mark_after(frames->capture, frames->track,
                                         rl_frames_get(frames, first)->records.first - 1),
                           rl_mark_after(frames->capture, frames->track,
                                         rl_frames_get(frames, last)->records.end - 1)};
    return rl_range_from_source(shown, range);
}

RlRange rl_track_range_of_frame(const RlFrames *frames, const RlCapture *shown, guint32 index)
{
    const RlFrame *frame = rl_frames_get(frames, index);
    const RlRecords records = {rl_record_from_source(shown, frames->track, frame->records.first),
                               rl_record_from_source(shown, frames->track, frame->records.end)};
    return rl_track_range(frames->track, records, frame->start_ns,
                          frame->start_ns + frame->duration_ns);
}

RlShortText rl_frame_rate_text(const RlFrames *frames, RlFrameSpan span)
{
    const RlFrame *last = rl_frames_get(frames, span.end - 1);
    const gint64 ns =
        last->start_ns + last->duration_ns - rl_frames_get(frames, span.first)->start_ns;
    const double rate = (double)RL_SECOND * (span.end - span.first) /
                        (double)MAX(ns, MAX(frames->capture->facts->tick_ns, 1));
    RlShortText number = rl_count_text((gint64)(rate + 0.5)), result;
    if (rate < 9.95)
        g_snprintf(number.text, sizeof number.text, rate < 1 ? "%.2g" : "%.1f", rate);
    g_snprintf(result.text, sizeof result.text, _("%s frames a second"), number.text);
    return result;
}

gint64 rl_frames_allowance(const RlFrames *frames, gint64 budget_ns)
{
    return rl_add_time(budget_ns,
                       MAX(frames->capture->facts->tick_ns, budget_ns / REFRESH_JITTER_PARTS));
}

/* Frames are compared with the range in the capture that is shown, where hidden calls are no reason
 * for a frame to be touched. */
static gboolean is_before(const RlSubject *subject, guint32 number, guint32 record, gboolean by_end)
{
    const RlFrame *frame = rl_frames_get(subject->frames, number);
    const guint32 edge = rl_record_from_source(subject->capture, subject->frames->track,
                                               by_end ? frame->records.end : frame->records.first);
    return by_end ? edge <= record && frame->start_ns + frame->duration_ns <= subject->range.from.ns
                  : edge < record || frame->start_ns < subject->range.to.ns;
}

static guint32 count_frames_before(const RlSubject *subject, guint32 record, gboolean by_end)
{
    guint32 low = 0;
    RL_BISECT(low, rl_frames_count(subject->frames), i, is_before(subject, i, record, by_end));
    return low;
}

RlFrameSpan rl_frames_touched(const RlSubject *subject)
{
    const RlRecords records =
        rl_range_records(subject->capture, &subject->range, subject->frames->track);
    const guint32 first = count_frames_before(subject, records.first, TRUE),
                  end = count_frames_before(subject, records.end, FALSE);
    return (RlFrameSpan){first, MAX(first, end)};
}

RlFrameSummary rl_frames_summarise(const RlSubject *subject)
{
    const RlFrames *frames = subject->frames;
    const RlFrameSpan span = rl_frames_touched(subject);
    RlFrameSummary summary = {.first = span.first, .end = span.end, .worst = span.first};
    const guint32 count = summary.end - summary.first;
    g_autofree gint64 *durations = g_new(gint64, count + 1);
    for (guint32 i = summary.first; i < summary.end; i++) {
        durations[i - summary.first] = rl_frames_get(frames, i)->duration_ns;
        if (rl_frames_get(frames, i)->duration_ns >
            rl_frames_get(frames, summary.worst)->duration_ns)
            summary.worst = i;
    }
    summary.median_ns = rl_percentile(durations, count, 0, 50);
    summary.p99_ns = rl_percentile(durations, count, 0, 99);
    return summary;
}

gboolean rl_frames_parse(const RlSubject *subject, const char *text, guint32 *index, GError **error)
{
    const RlFrameSummary summary = rl_frames_summarise(subject);
    guint64 number = summary.worst + 1;
    if (summary.first == summary.end)
        g_set_error_literal(error, RL_ERROR, RL_ERROR_INVALID,
                            rl_has(subject->capture->facts, RL_CALLS) ? _(RL_NO_FRAMES)
                                                                      : rl_explain_lack(RL_CALLS));
    else if (!g_str_equal(text, "worst") &&
             !g_ascii_string_to_unsigned(text, 10, 1, rl_frames_count(subject->frames), &number,
                                         NULL))
        g_set_error(error, RL_ERROR, RL_ERROR_INVALID,
                    _("There is no frame “%s”. Give a number from 1 to %u, or “worst”."), text,
                    rl_frames_count(subject->frames));
    else {
        *index = (guint32)number - 1;
        return TRUE;
    }
    return FALSE;
}
