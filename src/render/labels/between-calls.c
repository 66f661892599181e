/* Finds and labels the long times in which a track is in no call. */
#include <math.h>

#include "../timeline-private.h"
#include "labels.h"

/* To be worth a line, it must take this share of the view's width, and last this long. */
#define LEAST_SHARE 0.125
#define LEAST_NS RL_MS
#define LEAST_TICKS 3
/* Most threads rest between their tasks, so one of many must rest for longer. */
#define LEAST_NS_OF_LESSER_TRACK (1000 * RL_MS)
#define NARROWEST_TEXT 80

static double least_width(const RlLayout *layout)
{
    return MAX(LEAST_SHARE * layout->columns.count, 1);
}

/* The track on which the findings look for such times. */
static guint32 main_track(const RlDataset *data)
{
    return rl_dataset_has_frames(data) ? data->frames->track : data->track;
}

/* Finds the time between calls at a column. There is none on the Order axis, which gives it no
 * width, nor in a sampled profile, where a blank means that the thread was not running. */
static gboolean find_at(const RlLayout *layout, guint32 track, double column, RlRange *range)
{
    const RlAxis *axis = &layout->scene->axis;
    const RlFacts *facts = axis->capture->facts;
    const RlTrack *calls = rl_capture_track(axis->capture, track);
    if (axis->kind == RL_AXIS_ORDER || calls->async || !rl_has(facts, RL_CALLS))
        return FALSE;
    const guint32 next =
        rl_axis_record(axis, track, rl_columns_position(&layout->columns, column), 0);
    if (next == 0 || next >= calls->n_records || rl_track_depth(calls, next) > 0)
        return FALSE;
    const gint64 ns = rl_track_tick(calls, next) - rl_track_tick(calls, next - 1);
    if (ns < (track == main_track(layout->scene->data) ? LEAST_NS : LEAST_NS_OF_LESSER_TRACK) ||
        ns / LEAST_TICKS < facts->tick_ns ||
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

/* A line from one call to the next, as on a drawing's dimension, with the words in its middle. */
static void place_span(RlPainter *painter, const RlLabelRow *row, const RlRange *range,
                       RlPixelSpan span)
{
    RlLabels *labels = painter->labels;
    const RlShortText length = rl_range_length_text(painter->capture->facts, range);
    const char *const name = _("between calls");
    const int width =
                  (int)ceil(rl_text_width(painter, name)) + rl_duration_width(painter, length.text),
              left = (span.left + span.right - width) / 2, y = row->y + RL_BOX_HEIGHT / 2;
    const int line = (span.right - span.left - width) / 2 - 2 * RL_LABEL_PADDING;
    if (line < 0)
        return;
    const RlColour colour = painter->theme->waiting;
    rl_fill(painter, colour, labels->x + span.left + RL_LABEL_PADDING, y, line, 1);
    rl_fill(painter, colour, labels->x + span.right - RL_LABEL_PADDING - line, y, line, 1);
    rl_labels_add(labels,
                  (RlLabel){.kind = RL_LABEL_REMARK,
                            .span = {left, left + width},
                            .owner = span,
                            .y = row->y,
                            .colour = painter->theme->faint},
                  &(RlWording){name, strlen(name), length.text, width});
}

void rl_place_between_calls(RlPainter *painter, const RlLabelRow *row)
{
    const RlLayout *layout = painter->labels->layout;
    for (int i = 0, left = 0; i <= row->count;
         left = i < row->count ? row->boxes[i].right : 0, i++) {
        const int right = i < row->count ? row->boxes[i].left : layout->columns.count;
        RlRange range;
        if (right - left >= NARROWEST_TEXT &&
            find_at(layout, row->track, (left + right) / 2.0, &range))
            place_span(painter, row, &range, (RlPixelSpan){left, right});
    }
}
