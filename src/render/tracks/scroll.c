/* Where the timeline must be scrolled to, for something to be in view. */
#include <math.h>

#include "render/timeline-private.h"

double rl_layout_scroll_to(const RlLayout *layout, guint32 track, guint32 rank)
{
    RlLaneBox lane = {0};
    if (!rl_layout_find_track(layout, track, &lane) || lane.top < layout->pinned)
        return layout->scroll;
    const double room = layout->height - layout->top - layout->pinned;
    const guint32 row = MIN(rank - MIN(rank, lane.first_rank), MAX(lane.ranks, 1) - 1);
    /* The highest position is that at which the row lies just under the title. */
    const double start = lane.top - layout->pinned, highest = start + (double)row * RL_ROW_HEIGHT;
    /* A call is seen with its first callees. */
    const double end = MIN(highest + lane.header + 3 * RL_ROW_HEIGHT, start + lane.height);
    if (layout->scroll <= highest && end <= layout->scroll + room)
        return layout->scroll;
    return end - start <= room
               ? CLAMP(layout->scroll, MIN(start + lane.height - room, start), start)
               : MIN(MAX(highest + lane.header - room / 2, start), highest);
}

double rl_layout_scroll_limit(const RlScene *scene, guint32 track)
{
    const RlLayout layout = rl_layout_for_window(scene, RL_GUTTER_WIDTH, G_MAXINT);
    RlLaneBox lane = {0};
    return rl_layout_find_track(&layout, track, &lane) && lane.top >= layout.pinned
               ? lane.top - layout.pinned
               : INFINITY;
}

double rl_layout_scroll_like(const RlLayout *layout, RlLayout other)
{
    RlLaneBox first = {0};
    if (!rl_layout_lane_at(layout, layout->top + layout->pinned, &first))
        return other.scroll;
    RlLaneBox lane = {0};
    while (rl_layout_next_lane(&other, &lane) && lane.next < first.next)
        continue;
    const double passed = lane.next == first.next ? layout->scroll + layout->pinned - first.top : 0;
    return MAX(lane.top - other.pinned + (passed < lane.height ? passed : 0), 0);
}
