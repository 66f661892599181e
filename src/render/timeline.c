/* Paints the timeline's lanes. */
#include <math.h>

#include "timeline-private.h"

static void paint_instants(RlPainter *painter, const RlLayout *layout, const RlColumn *instants,
                           double y, double left)
{
    const RlAxis *axis = &layout->scene->axis;
    for (gsize at = 0; left < layout->width; at++) {
        at = MAX(at, rl_find_time(instants, sizeof(RlInstant),
                                  rl_axis_time(axis, rl_layout_position(layout, left))));
        if (at >= instants->length)
            break;
        const double x =
            floor(rl_layout_x(layout,
                              rl_axis_locate_time(axis, RL_ITEMS(instants, RlInstant)[at].ns))) +
            0.5;
        cairo_move_to(painter->cr, x, y + RL_TRACK_HEADER_HEIGHT - 7);
        cairo_rel_line_to(painter->cr, 3.5, 6);
        cairo_rel_line_to(painter->cr, -7, 0);
        left = MAX(left, x) + 4;
    }
    rl_use_colour(painter, painter->theme->good, 1);
    cairo_fill(painter->cr);
}

static void paint_header(RlPainter *painter, const RlLayout *layout, const RlLaneBox *lane)
{
    const RlTrack *track = rl_capture_track(layout->scene->capture, lane->track);
    const double y = rl_layout_y(layout, lane->top);
    const gboolean collapsed = layout->scene->collapsed[lane->track];
    rl_fill(painter, painter->theme->panel, 0, y, layout->width, RL_TRACK_HEADER_HEIGHT - 1);
    paint_instants(painter, layout, &track->instants, y, RL_GUTTER_WIDTH);
    cairo_move_to(painter->cr, collapsed ? 10 : 8, y + (collapsed ? 6 : 8));
    cairo_rel_line_to(painter->cr, collapsed ? 5 : 8, collapsed ? 4 : 0);
    cairo_rel_line_to(painter->cr, collapsed ? -5 : -4, collapsed ? 4 : 5);
    rl_use_colour(painter, painter->theme->faint, 1);
    cairo_fill(painter->cr);
    rl_paint_text(painter, painter->theme->ink, 22, y, layout->width - 30, track->name);
}

static void paint_rank_label(RlPainter *painter, guint32 rank, double y)
{
    g_autofree char *label = g_strdup_printf(_("Rank %u"), rank);
    const double room = RL_GUTTER_WIDTH - 10;
    rl_queue_text(painter, painter->theme->faint, 8, y, room,
                  rl_text_width(painter, label) <= room ? label : rl_count_text(rank).text);
}

static void paint_rows(RlPainter *painter, const RlLayout *layout, const RlLaneBox *lane)
{
    const RlColumns *columns = &layout->columns;
    const double top = rl_layout_y(layout, lane->top + lane->header);
    const guint32 first = (guint32)MAX((layout->top - top) / RL_ROW_HEIGHT, 0);
    const guint32 end =
        (guint32)CLAMP(ceil((layout->height - top) / RL_ROW_HEIGHT), 0, lane->ranks);
    if (first >= end)
        return;
    g_autofree guint32 *edges = g_new(guint32, (gsize)columns->count + 1);
    g_autofree RlBox *boxes = g_new(RlBox, (gsize)columns->count);
    rl_columns_edges(columns, &layout->scene->axis, lane->track, edges);
    for (guint32 rank = first; rank < end; rank++)
        rl_paint_boxes(painter, RL_GUTTER_WIDTH, (int)(top + (double)rank * RL_ROW_HEIGHT),
                       columns->count, boxes,
                       rl_timeline_boxes(layout->scene, columns, edges, lane->track, rank, boxes));
    for (guint32 rank = first; rank < end; rank++)
        paint_rank_label(painter, rank, top + (double)rank * RL_ROW_HEIGHT);
}

void rl_paint_timeline(RlPainter *painter, const RlLayout *layout)
{
    rl_clip(painter, 0, 0, layout->width, layout->height);
    rl_fill(painter, painter->theme->paper, 0, 0, layout->width, layout->height);
    rl_clip(painter, 0, layout->top, layout->width, layout->height - layout->top);
    for (RlLaneBox lane = {0};
         rl_layout_next_lane(layout, &lane) && rl_layout_y(layout, lane.top) < layout->height;) {
        if (lane.top + lane.height <= layout->scroll)
            continue;
        if (lane.track == RL_NONE)
            rl_paint_counter_lane(painter, layout, &lane);
        else
            paint_rows(painter, layout, &lane);
        if (lane.header > 0 && lane.top + lane.header > layout->scroll)
            paint_header(painter, layout, &lane);
    }
    rl_unclip(painter);
    rl_paint_ruler(painter, layout);
    rl_paint_overlays(painter, layout);
    rl_unclip(painter);
}
