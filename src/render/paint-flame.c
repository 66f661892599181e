#include <math.h>

#include "labels/labels.h"

static RlPixelColumns columns_of(const RlFlameView *view, int width)
{
    return rl_columns_for(view->from, MAX(view->to, view->from + 1e-3), width);
}

static guint8 search_flags(const RlFlameView *view, guint32 node)
{
    enum {
        SEARCHED_CALLERS = 256
    };
    const RlStacks *stacks = view->flame->stacks;
    for (guint up = 0; view->matches && node != 0 && up < SEARCHED_CALLERS;
         node = rl_stacks_node(stacks, node)->parent, up++)
        if (view->matches[rl_stacks_node(stacks, node)->function])
            return up == 0 ? RL_BOX_MATCH : 0;
    return view->matches ? RL_BOX_DIMMED : 0;
}

static int boxes_of_row(const RlFlameView *view, const RlPixelColumns *columns, guint32 row,
                        RlBox *boxes)
{
    int count = 0;
    for (int column = 0; column < columns->count;) {
        const RlFlameBox *box =
            rl_flame_find(view->flame, row, rl_columns_position(columns, column + 0.5));
        const int left = box ? MAX((int)round(rl_columns_x(columns, (double)box->start)), column)
                             : columns->count;
        if (left >= columns->count)
            break;
        column = CLAMP((int)round(rl_columns_x(columns, (double)box->start + (double)box->width)),
                       left + 1, columns->count);
        const gboolean narrow = (double)box->width < columns->width;
        boxes[count++] =
            (RlBox){left,
                    column,
                    rl_stacks_node(view->flame->stacks, box->node)->function,
                    narrow ? RL_BOX_DENSE : RL_BOX_MEASURED,
                    search_flags(view, box->node) | (narrow && left % 2 ? RL_BOX_ODD : 0),
                    (guint32)(box - RL_ITEMS(&view->flame->boxes, RlFlameBox))};
    }
    return count;
}

void rl_paint_flame(RlPainter *painter, const RlFlameView *view, guint32 first_row, int width,
                    int height)
{
    const RlPixelColumns columns = columns_of(view, width);
    RlBox *boxes = rl_room_for_boxes(painter, columns.count, height);
    rl_labels_begin(painter->labels, 0, columns.count, NULL, view->flame);
    rl_fill(painter, painter->theme->paper, 0, 0, width, height);
    if (view->flame->total == 0)
        rl_paint_text(
            painter, painter->theme->faint, 8, 0, width - 16,
            view->flame->weight == RL_WEIGHT_TIME
                ? _("No clock tick fell inside a call in this range. Weigh by calls instead.")
                : _("There are no calls in this range."));
    int y = 0;
    for (guint32 row = first_row; row < rl_flame_rows(view->flame) && y < height;
         row++, y += RL_ROW_HEIGHT) {
        const RlLabelRow painted = {boxes, boxes_of_row(view, &columns, row, boxes), y, 0, row};
        rl_paint_boxes(painter, 0, y, columns.count, boxes, painted.count);
        g_array_append_val(painter->labels->rows, painted);
        boxes += painted.count;
    }
    rl_labels_place(painter);
    rl_paint_labels(painter);
}

const RlFlameBox *rl_flame_view_hit(const RlFlameView *view, guint32 row, double x, int width)
{
    const RlPixelColumns columns = columns_of(view, width);
    const RlFlameBox *box = row < rl_flame_rows(view->flame)
                                ? rl_flame_find(view->flame, row, rl_columns_position(&columns, x))
                                : NULL;
    return box && (double)box->start <= rl_columns_position(&columns, x + 1) ? box : NULL;
}

char *rl_flame_describe(const RlFlame *flame, gint64 weight)
{
    g_autofree char *calls = g_strdup_printf(ngettext("%s call", "%s calls", (gulong)weight),
                                             rl_count_text(weight).text);
    return g_strdup_printf("%s (%.1f%%)",
                           flame->weight == RL_WEIGHT_TIME
                               ? rl_measured_text(flame->stacks->capture->facts, weight).text
                               : calls,
                           100.0 * (double)weight / (double)MAX(flame->total, 1));
}
