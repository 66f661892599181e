/* Moving about the call tree. Every step is a binary search in one rank's array. */
#include <rankline/capture/range.h>

RlCallRef rl_call_at_record(const RlCapture *capture, guint32 track, guint32 record)
{
    const RlTrack *calls = rl_capture_track(capture, track);
    const guint32 rank = MIN(rl_track_depth(calls, record), rl_track_depth(calls, record + 1));
    return (RlCallRef){track, rank, rl_track_find_call(calls, rank, record)};
}

RlCallRef rl_call_from_record(const RlCapture *capture, RlCallRecord record)
{
    return record.track == RL_NONE ? RL_NO_CALL
                                   : rl_call_at_record(capture, record.track, record.enter);
}

RlCallRef rl_call_ancestor(const RlCapture *capture, RlCallRef call, guint32 rank)
{
    const RlTrack *track = rl_capture_track(capture, call.track);
    const guint32 enter = rl_capture_call(capture, call)->enter;
    return (RlCallRef){call.track, rank, rl_track_find_call(track, rank, enter)};
}

RlCallRef rl_call_parent(const RlCapture *capture, RlCallRef call)
{
    return call.rank == 0 ? RL_NO_CALL : rl_call_ancestor(capture, call, call.rank - 1);
}

RlSiblings rl_call_children(const RlCapture *capture, RlCallRef call)
{
    const RlCall *parent = rl_capture_call(capture, call);
    if (parent->leave == parent->enter + 1)
        return (RlSiblings){RL_NO_CALL, 0};
    return rl_records_calls(capture, call.track, call.rank + 1,
                            (RlRecords){parent->enter, parent->leave});
}

RlSiblings rl_track_roots(const RlCapture *capture, guint32 track)
{
    const RlTrack *calls = rl_capture_track(capture, track);
    return (RlSiblings){{track, 0, 0}, calls->n_records ? rl_track_row(calls, 0)->length : 0};
}

RlSiblings rl_call_siblings(const RlCapture *capture, RlCallRef call)
{
    return call.rank == 0 ? rl_track_roots(capture, call.track)
                          : rl_call_children(capture, rl_call_parent(capture, call));
}

const char *rl_call_name(const RlCapture *capture, RlCallRef call)
{
    return rl_capture_function(capture, rl_call_function(capture, call));
}

gint64 rl_siblings_span(const RlCapture *capture, RlSiblings calls)
{
    const RlCall *first = rl_capture_call(capture, calls.first);
    return rl_call_duration(rl_capture_track(capture, calls.first.track),
                            &(RlCall){first->enter, first[calls.count - 1].leave});
}

gint64 rl_call_self_time(const RlCapture *capture, RlCallRef call, const RlProgress *progress)
{
    const RlTrack *track = rl_capture_track(capture, call.track);
    const RlSiblings children = rl_call_children(capture, call);
    gint64 self = rl_call_duration(track, rl_capture_call(capture, call));
    for (guint32 i = 0;
         i < children.count && self > 0 && rl_progress_pace(progress, i, children.count); i++)
        self -= rl_call_duration(track, rl_capture_call(capture, children.first) + i);
    return self;
}

char *rl_call_args(const RlCapture *capture, RlCallRecord call)
{
    const RlCapture *source = capture->source ? capture->source : capture;
    const RlArray *array = &rl_capture_track(source, call.track)->args;
    const guint32 enter = rl_record_to_source(capture, call.track, call.enter);
    const RlArgs *own = array->data;
    const gsize first = rl_array_search(array, sizeof *own, enter);
    if (first == array->length || own[first].record != enter)
        return NULL;
    const RlRawArgs *args = &capture->facts->args;
    g_autoptr(GString) text = g_string_new(NULL);
    /* A call may have some from its beginning, and others from its end. */
    for (gsize at = first; at < array->length && own[at].record == enter; at++) {
        g_string_append(text, at > first ? " " : "");
        if (args->lay_out)
            args->lay_out(text, args, own[at].label);
        else
            g_string_append(text, rl_raw_args_get(args, own[at].label));
    }
    return rl_text_safe(text->str, text->len);
}
