#include <rankline/capture/range.h>

#include <math.h>

/* The records that share one tick, and the width that they share. */
typedef struct {
    guint32 first, count;
    double start, width;
} Run;

gint64 rl_spread_width(const RlFacts *facts)
{
    return facts->tick_ns > 0 ? facts->tick_ns : RL_MS;
}

static Run run_around(const RlCapture *capture, const RlTrack *track, guint32 record)
{
    const gint64 tick = rl_track_tick(track, record);
    const guint64 steps = rl_track_block(track, record)->steps;
    const guint64 earlier = steps << (63 - record % 64), later = steps >> record % 64 >> 1;
    const guint32 first = earlier ? record - (guint32)__builtin_clzll(earlier)
                                  : rl_track_find_tick(track, tick, record);
    const guint32 end = later ? record + 1 + (guint32)__builtin_ctzll(later)
                              : rl_track_find_tick(track, tick + 1, record);
    gint64 width = rl_spread_width(capture->facts);
    if (end < track->n_records)
        width = MIN(width, rl_track_tick(track, end) - tick);
    return (Run){first, end - first, (double)(tick - capture->facts->start_ns), (double)width};
}

static double position_in_run(const Run *run, guint32 record)
{
    return run->start + run->width * (record - run->first) / run->count;
}

double rl_spread_position(const RlCapture *capture, guint32 track, guint32 record)
{
    const RlTrack *calls = rl_capture_track(capture, track);
    if (calls->n_records == 0)
        return 0;
    const Run run = run_around(capture, calls, MIN(record, calls->n_records - 1));
    return position_in_run(&run, record);
}

/* The absolute time of a position, rounded down and kept inside the capture. */
static gint64 time_at(const RlFacts *facts, double at)
{
    const gint64 duration = facts->end_ns - facts->start_ns;
    return facts->start_ns + (at >= (double)duration ? duration : (gint64)MAX(at, 0));
}

guint32 rl_spread_record(const RlCapture *capture, guint32 track, double at, guint32 hint)
{
    const RlTrack *calls = rl_capture_track(capture, track);
    const guint32 later =
        at > 0 ? rl_track_find_tick(calls, time_at(capture->facts, at) + 1, hint) : 0;
    if (later == 0)
        return 0;
    const Run run = run_around(capture, calls, later - 1);
    const double share = ceil((at - run.start) / run.width * run.count);
    guint32 record = run.first + (guint32)CLAMP(share, 0, run.count);
    /* Rounding can leave it one off the exact inverse of the position. */
    if (record > run.first && position_in_run(&run, record - 1) >= at)
        record--;
    else if (record < later && position_in_run(&run, record) < at)
        record++;
    return record;
}

double rl_spread_end(const RlCapture *capture)
{
    const RlFacts *facts = capture->facts;
    return (double)(facts->end_ns - facts->start_ns) + (double)rl_spread_width(facts);
}

RlMark rl_mark_at(const RlCapture *capture, guint32 track, double at)
{
    const RlFacts *facts = capture->facts;
    const RlTrack *calls = rl_capture_track(capture, track);
    const guint32 record = rl_spread_record(capture, track, at, 0);
    gint64 ns = time_at(facts, at);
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
    const RlTrack *calls = rl_capture_track(capture, track);
    const Run run = run_around(capture, calls, record);
    const double at = (position_in_run(&run, record) + position_in_run(&run, record + 1)) / 2;
    return (RlMark){at, rl_track_tick(calls, record), track, record + 1};
}

guint32 rl_record_to_source(const RlCapture *capture, guint32 track, guint32 record)
{
    if (!capture->source)
        return record;
    const RlTrack *calls = rl_capture_track(capture, track);
    return record < calls->n_records ? rl_bitset_nth(&calls->kept, record)
                                     : rl_capture_track(capture->source, track)->n_records;
}

guint32 rl_record_from_source(const RlCapture *capture, guint32 track, guint32 record)
{
    return capture->source ? rl_bitset_count_below(&rl_capture_track(capture, track)->kept, record)
                           : record;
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
