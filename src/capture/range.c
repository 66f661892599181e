/* Makes and moves marks, and maps ranges to and from a capture's source. */
#include <rankline/capture/range.h>

RlMark rl_mark_at(const RlCapture *capture, guint32 track, double at)
{
    const RlFacts *facts = capture->facts;
    const RlTrack *calls = rl_capture_track(capture, track);
    const guint32 record = rl_spread_record(capture, track, at, 0);
    gint64 ns = rl_spread_time(facts, at);
    if (record < calls->n_records && ns >= rl_track_tick(calls, record)) {
        ns = rl_track_tick(calls, record);
    } else if (facts->coarse && ns < facts->end_ns) {
        /* A coarse clock shows whole ticks only. */
        const gint64 last = record > 0 ? rl_track_tick(calls, record - 1) : facts->start_ns;
        ns -= (ns - last) % rl_spread_width(facts);
    }
    return (RlMark){at, ns, track, record};
}

RlMark rl_mark_before(const RlCapture *capture, guint32 track, guint32 record)
{
    const RlTrack *calls = rl_capture_track(capture, track);
    if (record >= calls->n_records)
        return (RlMark){rl_spread_end(capture), capture->facts->end_ns, track, calls->n_records};
    return (RlMark){rl_spread_position(capture, track, record), rl_track_tick(calls, record), track,
                    record};
}

RlMark rl_mark_after(const RlCapture *capture, guint32 track, guint32 record)
{
    return (RlMark){rl_spread_after(capture, track, record),
                    rl_track_tick(rl_capture_track(capture, track), record), track, record + 1};
}

RlMark rl_mark_move(const RlCapture *capture, RlMark mark, guint32 record)
{
    mark.record = record;
    if (record > 0)
        mark.at = MAX(mark.at, rl_mark_after(capture, mark.track, record - 1).at);
    mark.at = MIN(mark.at, rl_mark_before(capture, mark.track, record).at);
    return mark;
}

static RlMark mark_to_source(const RlCapture *capture, RlMark mark)
{
    if (!capture->source)
        return mark;
    /* Hidden records lie between the mark's neighbours; its position chooses among them. */
    const guint32 low =
        mark.record ? rl_record_to_source(capture, mark.track, mark.record - 1) + 1 : 0;
    const guint32 high = rl_record_to_source(capture, mark.track, mark.record);
    const guint32 near = rl_spread_record(capture->source, mark.track, mark.at, low);
    return rl_mark_move(capture->source, mark, CLAMP(near, low, high));
}

static RlMark mark_from_source(const RlCapture *capture, RlMark mark)
{
    if (!capture->source)
        return mark;
    return rl_mark_move(capture, mark, rl_record_from_source(capture, mark.track, mark.record));
}

RlRange rl_range_to_source(const RlCapture *capture, RlRange range)
{
    return (RlRange){mark_to_source(capture, range.from), mark_to_source(capture, range.to)};
}

RlRange rl_range_from_source(const RlCapture *capture, RlRange range)
{
    return (RlRange){mark_from_source(capture, range.from), mark_from_source(capture, range.to)};
}

RlRange rl_range_whole(const RlCapture *capture)
{
    const guint32 track = rl_capture_first_track(capture);
    return (RlRange){{0, capture->facts->start_ns, track, 0},
                     rl_mark_before(capture, track, RL_NONE)};
}

RlRange rl_range_of_call(const RlCapture *capture, RlCallRef call)
{
    const RlCall *records = rl_capture_call(capture, call);
    return (RlRange){rl_mark_before(capture, call.track, records->enter),
                     rl_mark_after(capture, call.track, records->leave)};
}

static guint32 record_after_mark(const RlCapture *capture, const RlMark *mark, guint32 track)
{
    if (mark->track == track)
        return mark->record;
    if (mark->at >= rl_spread_end(capture))
        return rl_capture_track(capture, track)->n_records;
    return rl_spread_record(capture, track, mark->at, 0);
}

RlRecords rl_range_records(const RlCapture *capture, const RlRange *range, guint32 track)
{
    const guint32 first = record_after_mark(capture, &range->from, track);
    const guint32 end = record_after_mark(capture, &range->to, track);
    return (RlRecords){first, MAX(first, end)};
}

RlSiblings rl_records_calls(const RlCapture *capture, guint32 track, guint32 rank,
                            RlRecords records)
{
    const RlTrack *calls = rl_capture_track(capture, track);
    const guint32 first = rl_track_find_call(calls, rank, records.first);
    const guint32 straddling = rank < rl_track_depth(calls, records.end);
    return (RlSiblings){{track, rank, first},
                        rl_track_find_call(calls, rank, records.end) + straddling - first};
}
