/* Marks in a capture, and the ranges between them. One tick can hold thousands of records, so a
 * time alone cannot say which calls are meant. */
#pragma once

#include <rankline/capture/spread.h>

/* A cut between two records of one track. Other tracks are cut at the same Spread position. */
typedef struct {
    double at; /* the Spread position */
    gint64 ns; /* what the clock read */
    guint32 track;
    guint32 record; /* the first record after the cut */
} RlMark;

typedef struct {
    RlMark from, to;
} RlRange;

/* Half-open. */
typedef struct {
    guint32 first, end;
} RlRecords;

RlMark rl_mark_at(const RlCapture *capture, guint32 track, double at);
RlMark rl_mark_before(const RlCapture *capture, guint32 track, guint32 record);
RlMark rl_mark_after(const RlCapture *capture, guint32 track, guint32 record);

/* Puts a mark just before `record`, as near to where it was as that allows. */
RlMark rl_mark_move(const RlCapture *capture, RlMark mark, guint32 record);

/* The same range in the capture's source, and back. Both do nothing to an unfiltered capture. */
RlRange rl_range_to_source(const RlCapture *capture, RlRange range);
RlRange rl_range_from_source(const RlCapture *capture, RlRange range);

RlRange rl_range_whole(const RlCapture *capture);
RlRange rl_range_of_call(const RlCapture *capture, RlCallRef call);
RlRecords rl_range_records(const RlCapture *capture, const RlRange *range, guint32 track);

/* The calls of one rank that the records touch. */
RlSiblings rl_records_calls(const RlCapture *capture, guint32 track, guint32 rank,
                            RlRecords records);

static inline gint64 rl_range_duration(const RlRange *range)
{
    return range->to.ns - range->from.ns;
}

/* The part of a call's duration that lies in the range. */
static inline gint64 rl_range_clip(const RlRange *range, const RlTrack *track, const RlCall *call)
{
    const gint64 start = rl_track_tick(track, call->enter), end = rl_track_tick(track, call->leave);
    return CLAMP(end, range->from.ns, range->to.ns) - CLAMP(start, range->from.ns, range->to.ns);
}
