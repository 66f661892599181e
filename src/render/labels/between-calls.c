/* Finds and labels the long times in which a track is in no call. */
#include <rankline/render/between-calls.h>

#include "../timeline-private.h"
#include "labels.h"

/* To be worth a line, it must take this share of the view's width, and last this long. */
#define LEAST_SHARE 0.125
#define LEAST_NS RL_MS
#define LEAST_TICKS 3

static double least_width(const RlLayout *layout)
{
    return MAX(LEAST_SHARE * layout->columns.count, 1);
}

/* On Order it has no width, and between samples a thread was not running, which the legend says. */
static gboolean find_at(const RlLayout *layout, guint32 track, double column, RlRange *range)
{
    const RlAxis *axis = &layout->scene->axis;
    const RlFacts *facts = axis->capture->facts;
    const RlTrack *calls = rl_capture_track(axis->capture, track);
    if (axis->kind == RL_AXIS_ORDER || !rl_has(facts, RL_CALLS))
        return FALSE;
    const guint32 next =
        rl_axis_record(axis, track, rl_columns_position(&layout->columns, column), 0);
    if (next == 0 || next >= calls->n_records || rl_track_depth(calls, next) > 0)
        return FALSE;
    const gint64 ns = rl_track_tick(calls, next) - rl_track_tick(calls, next - 1);
    if (ns < LEAST_NS || ns / LEAST_TICKS < facts->tick_ns ||
        (double)ns < least_width(layout) * layout->columns.width)
        return FALSE;
    *range = (RlRange){rl_mark_after(axis->capture, track, next - 1),
                       rl_mark_before(axis->capture, track, next)};
    return TRUE;
}

gboolean rl_layout_between_calls_at(const RlLayout *layout, double x, double y, RlRange *range)
{
    RlLaneBox lane = {0};
    if (x < RL_GUTTER_WIDTH || !rl_layout_lane_at(layout, y, &lane) || lane.track == RL_NONE ||
        lane.ranks == 0)
        return FALSE;
    const double top = rl_layout_y(layout, lane.top) + lane.header;
    return y >= rl_layout_title_y(layout, &lane) + lane.header && y < top + RL_ROW_HEIGHT &&
           find_at(layout, lane.track, x - RL_GUTTER_WIDTH, range);
}
