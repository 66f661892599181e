/* Converts between records, times and positions on each kind of axis. */
#include <rankline/view/axis.h>

#include <math.h>

const char *const rl_axis_words[] = {"spread", "time", "order", NULL};

const char *rl_axis_name(RlAxisKind kind)
{
    static const char *const names[] = {N_("Spread"), N_("Time"), N_("Order")};
    return _(names[kind]);
}

const char *rl_axis_explanation(RlAxisKind kind)
{
    static const char *const sentences[] = {
        N_("Spread shares each clock tick among its calls by their estimated cost, so none is off by more than a tick."),
        N_("Time puts each call exactly where the clock read, so a call shorter than a tick is a hairline."),
        N_("Order gives each entry and exit one step, so it shows structure and no width is a duration."),
    };
    return _(sentences[kind]);
}

static const RlTrack *chosen_track(const RlAxis *axis)
{
    return rl_capture_track(axis->capture, axis->track);
}

double rl_axis_end(const RlAxis *axis)
{
    return axis->kind == RL_AXIS_ORDER ? MAX(chosen_track(axis)->n_records, 1)
                                       : rl_spread_end(axis->capture);
}

static double spread_of(const RlAxis *axis, guint32 record)
{
    return rl_mark_before(axis->capture, axis->track, record).at;
}

static double order_from_spread(const RlAxis *axis, double at)
{
    const guint32 next = rl_spread_record(axis->capture, axis->track, at, 0);
    if (next == 0)
        return 0;
    const double before = spread_of(axis, next - 1), after = spread_of(axis, next);
    return after > before ? next - 1 + CLAMP((at - before) / (after - before), 0, 1) : next;
}

static double spread_from_order(const RlAxis *axis, double position)
{
    position = CLAMP(position, 0, chosen_track(axis)->n_records);
    const guint32 record = (guint32)position;
    const double before = spread_of(axis, record);
    return position > record ? before + (position - record) * (spread_of(axis, record + 1) - before)
                             : before;
}

double rl_axis_position(const RlAxis *axis, guint32 track, guint32 record)
{
    if (axis->kind == RL_AXIS_TIME)
        return (double)(rl_mark_before(axis->capture, track, record).ns -
                        axis->capture->facts->start_ns);
    if (axis->kind == RL_AXIS_ORDER && track == axis->track)
        return record;
    const double at = rl_spread_position(axis->capture, track, record);
    return axis->kind == RL_AXIS_ORDER ? order_from_spread(axis, at) : at;
}

guint32 rl_axis_record(const RlAxis *axis, guint32 track, double position, guint32 hint)
{
    const RlFacts *facts = axis->capture->facts;
    const RlTrack *calls = rl_capture_track(axis->capture, track);
    if (position <= 0)
        return 0;
    if (axis->kind == RL_AXIS_SPREAD)
        return rl_spread_record(axis->capture, track, position, hint);
    if (axis->kind == RL_AXIS_TIME)
        return position > (double)(facts->end_ns - facts->start_ns)
                   ? calls->n_records
                   : rl_track_find_tick(
                         calls, facts->start_ns + (gint64)MIN(ceil(position), 9.2e18), hint);
    if (track == axis->track)
        return (guint32)MIN(ceil(position), calls->n_records);
    return rl_spread_record(axis->capture, track, spread_from_order(axis, position), hint);
}

RlMark rl_axis_mark(const RlAxis *axis, double position)
{
    const RlCapture *capture = axis->capture;
    if (axis->kind == RL_AXIS_SPREAD)
        return rl_mark_at(capture, axis->track, position);
    double at = axis->kind == RL_AXIS_ORDER ? spread_from_order(axis, position) : position;
    const guint32 record = rl_axis_record(axis, axis->track, position, 0);
    /* On Time, a place inside a tick is past all the records of that tick. */
    if (axis->kind == RL_AXIS_TIME && record > 0)
        at = MAX(at, rl_mark_after(capture, axis->track, record - 1).at);
    RlMark mark = rl_mark_at(capture, axis->track, at);
    mark.record = record;
    return mark;
}

double rl_axis_locate(const RlAxis *axis, const RlMark *mark)
{
    if (axis->kind == RL_AXIS_TIME)
        return (double)(mark->ns - axis->capture->facts->start_ns);
    return axis->kind == RL_AXIS_ORDER ? order_from_spread(axis, mark->at) : mark->at;
}

double rl_axis_locate_time(const RlAxis *axis, gint64 ns)
{
    const double at = (double)(ns - axis->capture->facts->start_ns);
    return axis->kind == RL_AXIS_ORDER ? order_from_spread(axis, at) : at;
}

gint64 rl_axis_time(const RlAxis *axis, double position)
{
    const double at = axis->kind == RL_AXIS_ORDER ? spread_from_order(axis, position) : position;
    return rl_spread_time(axis->capture->facts, at);
}
