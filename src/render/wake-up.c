/* Paints the arrow from the call that ended a wait, or probably did, to the end of that wait. */
#include <math.h>

#include "labels/labels.h"
#include "timeline-private.h"

#define HEAD_LENGTH 8
#define HEAD_HALF_WIDTH 4.5
#define SHAFT_WIDTH 2
#define WORDS_GAP 9

/* The top of a call's row or, if it has none, of its track's nearest row or title. It may be out of
 * view. FALSE if the track is not shown. */
static gboolean find_top(const RlLayout *layout, RlCallRef call, double *top)
{
    RlLaneBox lane = {0};
    if (!rl_layout_find_track(layout, call.track, &lane))
        return FALSE;
    const double offset =
        lane.ranks == 0 || call.rank < lane.first_rank
            ? 0
            : rl_lane_row_offset(&lane, MIN(call.rank, lane.first_rank + lane.ranks - 1));
    *top = CLAMP(rl_layout_y(layout, lane.top) + offset,
                 rl_lane_ceiling(layout, &lane) - RL_ROW_HEIGHT, layout->height + HEAD_LENGTH);
    return TRUE;
}

static gboolean is_box_of(const RlLabelRow *row, const RlBox *box, RlCallRef call)
{
    return rl_call_equal((RlCallRef){row->track, row->rank, box->index}, call);
}

/* Beside the arrow: on bare paper near its middle, or else in the waker's box or the waiter's. */
static void place_words(RlPainter *painter, int column, double tip, double tail, RlColour colour)
{
    RlLabels *labels = painter->labels;
    const char *const words =
        rl_knows_wakers(painter->capture) ? _("ended this wait") : _("probably ended this wait");
    const int width = (int)ceil(rl_text_width(painter, words));
    const int lefts[] = {column + WORDS_GAP, column - WORDS_GAP - width};
    RlLabel best = {.kind = RL_LABEL_REMARK};
    const RlWakeUp *wake_up = &labels->layout->scene->wake_up;
    double least = INFINITY;
    for (guint i = 0; i < labels->rows->len; i++) {
        const RlLabelRow *row = rl_label_row(labels, i);
        if (row->y < MAX(MIN(tip, tail) - RL_ROW_HEIGHT, labels->layout->top) ||
            row->y > MIN(MAX(tip, tail), labels->layout->height - RL_BOX_HEIGHT))
            continue;
        for (gsize side = 0; side < G_N_ELEMENTS(lefts); side++) {
            const RlPixelSpan span = {lefts[side], lefts[side] + width};
            const RlPixelSpan padded = {span.left - RL_LABEL_PADDING,
                                        span.right + RL_LABEL_PADDING};
            const RlBox *box;
            if (!rl_row_is_free(labels, row, padded, &box))
                continue;
            const double far = labels->layout->height,
                         cost = !box ? fabs(row->y + RL_BOX_HEIGHT / 2.0 - (tip + tail) / 2)
                                : is_box_of(row, box, wake_up->waker)  ? far
                                : is_box_of(row, box, wake_up->waiter) ? 2 * far
                                                                       : INFINITY;
            if (cost < least) {
                least = cost;
                best.span = best.owner = span;
                best.y = row->y;
                best.colour = box ? painter->theme->ink_on_box : colour;
            }
        }
    }
    if (isfinite(least))
        rl_labels_add(labels, best, &(RlWording){words, strlen(words), NULL, width});
}

void rl_place_wake_up(RlPainter *painter)
{
    const RlLayout *layout = painter->labels->layout;
    const RlScene *scene = layout->scene;
    const RlCallRef waiter = scene->wake_up.waiter, waker = scene->wake_up.waker;
    double waiter_top, waker_top;
    if (!rl_call_exists(waiter) || !rl_call_exists(waker) ||
        !find_top(layout, waiter, &waiter_top) || !find_top(layout, waker, &waker_top))
        return;
    const int column = rl_calls_span(layout, (RlSiblings){waiter, 1}).right - 2;
    if (column < 0 || column >= layout->columns.count || waiter_top == waker_top)
        return;
    const RlPixelSpan from = rl_calls_span(layout, (RlSiblings){waker, 1});
    const gboolean upwards = waiter_top < waker_top;
    const double x = RL_GUTTER_WIDTH + column, tip = waiter_top + (upwards ? RL_BOX_HEIGHT : 0),
                 neck = tip + (upwards ? HEAD_LENGTH : -HEAD_LENGTH),
                 tail = waker_top + (upwards ? 0 : RL_BOX_HEIGHT);
    const RlColour colour =
        scene->finding && scene->finding->fault ? painter->theme->warning : painter->theme->ink;
    cairo_t *cr = painter->cr;

    /* From a call that does not reach the arrow's column, it first runs along that call's row. */
    const int start = CLAMP(column, MAX(from.left, 0), MAX(from.right - 1, 0));
    if (ABS(start - column) > SHAFT_WIDTH) {
        cairo_move_to(cr, RL_GUTTER_WIDTH + MIN(start, layout->columns.count),
                      waker_top + RL_BOX_HEIGHT / 2.0);
        cairo_line_to(cr, x, waker_top + RL_BOX_HEIGHT / 2.0);
    } else {
        cairo_move_to(cr, x, tail);
    }
    cairo_line_to(cr, x, neck);
    cairo_set_line_width(cr, SHAFT_WIDTH);
    rl_use_colour(painter, colour, 1);
    cairo_stroke(cr);
    cairo_move_to(cr, x, tip);
    cairo_line_to(cr, x - HEAD_HALF_WIDTH, neck);
    cairo_line_to(cr, x + HEAD_HALF_WIDTH, neck);
    rl_fill_path(painter, colour);
    place_words(painter, column, tip, tail, colour);
}
