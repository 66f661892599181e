/* Paints the timeline's lanes. */
#include <math.h>
#include <rankline/base/parallel.h>

#include "labels/labels.h"
#include "timeline-private.h"

#define HELPED_RECORDS 200000U

static void paint_rank_label(RlPainter *painter, guint32 rank, double y)
{
    g_autofree char *label = g_strdup_printf(_("Rank %u"), rank);
    const double room = RL_GUTTER_WIDTH - 10;
    rl_queue_text(painter, painter->theme->faint, 8, y, room,
                  rl_text_width(painter, label) <= room ? label : rl_count_text(rank).text);
}

/* Finding a row's boxes mostly waits for memory, so a second thread finds them ahead of the
 * painter. Without it, drawing takes 24% longer, though it is started anew for each lane. */
typedef struct {
    const RlLayout *layout;
    const guint32 *starts;
    guint32 track, first_rank;
    int count;
    gint claimed;  /* atomic */
    gint *lengths; /* atomic: for each row, one more than its number of boxes once they are found */
    RlBox *boxes;
} Rows;

static RlBox *boxes_of(const Rows *rows, int row)
{
    return rows->boxes + (gsize)row * (gsize)rows->layout->columns.count;
}

static gboolean find_next_row(Rows *rows)
{
    const int row = g_atomic_int_add(&rows->claimed, 1);
    if (row < rows->count)
        g_atomic_int_set(&rows->lengths[row],
                         1 + rl_timeline_boxes(rows->layout->scene, &rows->layout->columns,
                                               rows->starts, rows->track,
                                               rows->first_rank + (guint32)row,
                                               boxes_of(rows, row)));
    return row < rows->count;
}

static gpointer find_rows(gpointer rows)
{
    while (find_next_row(rows))
        continue;
    return NULL;
}

/* Fills `waits` from the nearest callers of a first row, using the room of its boxes. */
static void find_waits_above(RlPainter *painter, const Rows *rows, guint8 *waits)
{
    const RlScene *scene = rows->layout->scene;
    const int width = rows->layout->columns.count;
    const RlRecords records = {rows->starts[0], rows->starts[width]};
    for (guint32 rank = rows->first_rank - MIN(rows->first_rank, RL_UNSEEN_CALLERS);
         rank < rows->first_rank; rank++) {
        const RlSiblings calls = rl_records_calls(scene->data->capture, rows->track, rank, records);
        /* Most hidden ranks have one call, which holds all below it and so needs no boxes found. */
        if (calls.count == 1)
            rl_mark_waits(painter, waits,
                          &(RlBox){.right = width,
                                   .function = rl_call_function(scene->data->capture, calls.first)},
                          1);
        else
            rl_mark_waits(painter, waits, rows->boxes,
                          rl_timeline_boxes(scene, &rows->layout->columns, rows->starts,
                                            rows->track, rank, rows->boxes));
    }
}

static void paint_rows(RlPainter *painter, const RlLayout *layout, const RlLaneBox *lane,
                       RlColumnRecords *starts)
{
    const int width = layout->columns.count;
    const double top = rl_layout_y(layout, lane->top) + rl_lane_row_offset(lane, 0);
    const guint32 first = (guint32)MAX(
        (rl_lane_ceiling(layout, lane) + lane->header - top) / RL_ROW_HEIGHT, lane->first_rank);
    const guint32 end = (guint32)CLAMP(ceil((layout->height - top) / RL_ROW_HEIGHT), 0,
                                       lane->first_rank + lane->ranks);
    if (first >= end)
        return;
    g_autofree gint *lengths = g_new0(gint, end - first);
    GArray *painted = painter->labels->rows;
    Rows rows = {layout,
                 rl_column_records(starts, lane->track),
                 lane->track,
                 first,
                 (int)(end - first),
                 0,
                 lengths,
                 &g_array_index(painter->boxes, RlBox, (gsize)painted->len * (gsize)width)};
    g_autofree guint8 *waits = g_new0(guint8, (gsize)width);
    find_waits_above(painter, &rows, waits);
    GThread *helper = rows.count > 3 && rows.starts[width] - rows.starts[0] > HELPED_RECORDS &&
                              rl_count_threads(2, 0) > 1
                          ? g_thread_try_new("rankline-rows", find_rows, &rows, NULL)
                          : NULL;
    for (int row = 0; row < rows.count; row++) {
        while (g_atomic_int_get(&lengths[row]) == 0)
            if (!find_next_row(&rows))
                g_clear_pointer(&helper, g_thread_join);
        const guint32 rank = first + (guint32)row;
        const RlLabelRow found = {boxes_of(&rows, row), lengths[row] - 1,
                                  (int)(top + (double)rank * RL_ROW_HEIGHT), lane->track, rank};
        rl_mark_waits(painter, waits, boxes_of(&rows, row), found.count);
        rl_mark_wait_wrappers(painter, rl_capture_track(layout->scene->data->capture, lane->track),
                              rank, boxes_of(&rows, row), found.count);
        rl_paint_boxes(painter, RL_GUTTER_WIDTH, found.y, width, found.boxes, found.count);
        if (rank == lane->first_rank)
            rl_place_between_calls(painter, &found);
        g_array_append_val(painted, found);
    }
    g_clear_pointer(&helper, g_thread_join);
    for (guint32 rank = first; rank < end; rank++)
        paint_rank_label(painter, rank, top + (double)rank * RL_ROW_HEIGHT);
}

/* Labels go over the lines that cross the rows, to stay legible. */
static void paint_labels(RlPainter *painter, const RlLayout *layout)
{
    rl_clip(painter, RL_GUTTER_WIDTH, layout->top, layout->columns.count,
            layout->height - layout->top);
    rl_labels_place(painter);
    rl_place_wake_up(painter);
    rl_paint_labels(painter);
    rl_unclip(painter);
}

static void paint_lane(RlPainter *painter, const RlLayout *layout, const RlLaneBox *lane,
                       RlColumnRecords *starts)
{
    rl_clip(painter, 0, rl_lane_ceiling(layout, lane), layout->width, layout->height);
    if (lane->track == RL_NONE)
        rl_paint_counter_lane(painter, layout, lane, starts);
    else
        paint_rows(painter, layout, lane, starts);
    rl_unclip(painter);
}

static void paint_title(RlPainter *painter, const RlLayout *layout, const RlLaneBox *lane)
{
    rl_clip(painter, 0, rl_lane_ceiling(layout, lane), layout->width, layout->height);
    if (lane->header > 0)
        rl_paint_track_title(painter, layout, lane);
    rl_unclip(painter);
}

static gboolean next_lane_in_view(const RlLayout *layout, RlLaneBox *lane)
{
    while (rl_layout_next_lane(layout, lane) && rl_layout_y(layout, lane->top) < layout->height)
        if (rl_layout_y(layout, lane->top) + lane->height > rl_lane_ceiling(layout, lane))
            return TRUE;
    return FALSE;
}

/* The title that rows scroll under must cover their labels too. */
static void paint_edge(RlPainter *painter, const RlLayout *layout)
{
    const double edge = layout->top + layout->pinned;
    RlLaneBox lane = {0};
    if (rl_layout_lane_at(layout, edge, &lane) && rl_layout_y(layout, lane.top) < edge)
        paint_title(painter, layout, &lane);
    if (layout->pinned > 0)
        rl_fill(painter, painter->theme->faint, 0, edge - 1, layout->width, 1);
}

void rl_paint_timeline(RlPainter *painter, const RlLayout *layout)
{
    g_autofree guint32 *records = g_new(guint32, (gsize)layout->columns.count + 1);
    RlColumnRecords starts = {&layout->columns, &layout->scene->axis, RL_NONE, records};
    rl_room_for_boxes(painter, layout->columns.count, layout->height);
    rl_labels_begin(painter->labels, RL_GUTTER_WIDTH, layout->columns.count, layout, NULL);
    rl_painter_use_waits(painter, layout->scene->data);
    rl_clip(painter, 0, 0, layout->width, layout->height);
    rl_fill(painter, painter->theme->paper, 0, 0, layout->width, layout->height);
    rl_paint_ruler(painter, layout);
    for (RlLaneBox lane = {0}; next_lane_in_view(layout, &lane);)
        paint_lane(painter, layout, &lane, &starts);
    rl_paint_overlays(painter, layout);
    for (RlLaneBox lane = {0}; next_lane_in_view(layout, &lane);)
        paint_title(painter, layout, &lane);
    paint_labels(painter, layout);
    paint_edge(painter, layout);
    g_array_set_size(painter->grid, 0);
    rl_unclip(painter);
}
