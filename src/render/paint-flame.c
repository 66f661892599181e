/* Paints a flame graph, or the changes in one, and finds the box under the pointer. */
#include <math.h>

#include "labels/labels.h"

/* A caller is tinted if what it calls has changed by this share of its width. */
#define NOTABLE_SHARE 0.02

static RlPixelColumns columns_of(const RlFlameView *view, int width)
{
    return rl_columns_for(view->from, MAX(view->to, view->from + 1e-3), width);
}

guint8 *rl_flame_match(const RlCapture *capture, const char *pattern)
{
    if (!pattern)
        return NULL;
    g_auto(GStrv) path = rl_path_pattern_parse(pattern);
    g_autofree char *last = path ? g_strdup_printf("\"%s\"", path[g_strv_length(path) - 1]) : NULL;
    return rl_names_match(&capture->facts->functions, (const char *[]){last ? last : pattern, NULL},
                          RL_MATCH_SUBSTRING);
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

guint32 rl_flame_rows_in_view(const RlFlameView *view, int width)
{
    const RlPixelColumns columns = columns_of(view, width);
    g_autofree RlBox *boxes = g_new(RlBox, (gsize)columns.count + 1);
    for (guint32 row = 0; row < rl_flame_rows(view->flame); row++) {
        int count = boxes_of_row(view, &columns, row, boxes);
        while (count > 0 && boxes[count - 1].kind == RL_BOX_DENSE)
            count--;
        if (count == 0)
            return row;
    }
    return rl_flame_rows(view->flame);
}

/* A trifle in a caller's own time must not outshout what it calls. */
static gboolean is_marked(const RlFlameChange *change)
{
    return fabs((double)change->real_ns) > NOTABLE_SHARE * fabs(change->beneath_ns);
}

static RlColour colour_of_change(const RlFlameChange *change, gint64 width)
{
    if (is_marked(change))
        return change->real_ns > 0 ? 0xf79a85 : 0x6fd0bb;
    if (fabs(change->beneath_ns) <= NOTABLE_SHARE * (double)width)
        return 0xd3d6da;
    return change->beneath_ns > 0 ? 0xf3d5c9 : 0xb9e6da;
}

/* A real change is signed and underlined, so that it can be told without its colour. */
static void paint_change(RlPainter *painter, const RlFlame *flame, const RlBox *box, int y)
{
    const RlFlameBox *whole = &RL_ITEMS(&flame->boxes, RlFlameBox)[box->index];
    const RlFlameChange *change = &flame->changes[whole->node];
    const RlColour ink = painter->theme->ink_on_box;
    const int width = box->right - box->left - 1;
    rl_paint_swatch(painter, 0, y, box,
                    rl_themed_hue(painter, colour_of_change(change, whole->width)));
    if (is_marked(change))
        rl_fill(painter, painter->theme->ink, box->left, y + RL_BOX_HEIGHT - 2, MAX(width, 1), 2);
    if (width < RL_ROW_HEIGHT)
        return;
    const RlShortText amount =
        rl_flame_change_text(flame, change->real_ns > 0 ? "+" : "−", (double)change->real_ns);
    const RlWording wording =
        rl_word_label(painter, rl_label_name(painter, box->function),
                      is_marked(change) ? amount.text : NULL, width - 2 * RL_LABEL_PADDING);
    const int left = box->left + RL_LABEL_PADDING;
    if (wording.width > 0)
        rl_labels_add(painter->labels,
                      (RlLabel){.kind = RL_LABEL_INSIDE,
                                .span = {left, left + wording.width},
                                .owner = {box->left, box->right},
                                .y = y,
                                .colour = ink},
                      &wording);
}

int rl_paint_change_legend(RlPainter *painter, int y, int width)
{
    const RlMeasureWords *words = rl_measure_words(painter->capture->facts);
    const struct {
        RlFlameChange change;
        const char *text;
    } keys[] = {{{1, 0}, words->grew},
                {{-1, 0}, words->fell},
                {{0, 1}, words->callees_grew},
                {{0, -1}, words->callees_fell},
                {{0, 0}, N_("within noise")}};
    const int top = y;
    int x = 0;
    for (gsize i = 0; i < G_N_ELEMENTS(keys); i++) {
        const char *text = _(keys[i].text);
        const int room = RL_ROW_HEIGHT + (int)ceil(rl_text_width(painter, text));
        if (x > 0 && x + room > width) {
            x = 0;
            y += RL_ROW_HEIGHT;
        }
        rl_fill(painter, rl_themed_hue(painter, colour_of_change(&keys[i].change, 1)), x, y + 4, 15,
                12);
        if (keys[i].change.real_ns != 0)
            rl_fill(painter, painter->theme->ink, x, y + 14, 15, 2);
        rl_paint_text(painter, painter->theme->faint, x + RL_ROW_HEIGHT, y, width, text);
        x += room + 14;
    }
    return y + RL_ROW_HEIGHT - top;
}

void rl_paint_flame_cursor(RlPainter *painter, const RlFlameView *view, const RlFlameBox *box,
                           int y, int width)
{
    const RlPixelColumns columns = columns_of(view, width);
    const double left = round(CLAMP(rl_columns_x(&columns, (double)box->start), -4, width + 4));
    const double right = round(
        CLAMP(rl_columns_x(&columns, (double)box->start + (double)box->width), -4, width + 4));
    rl_flush_text(painter);
    rl_add_rounded_box(painter, left + 1, y + 1, MAX(right - left - 3, 1), RL_BOX_HEIGHT - 2);
    rl_use_colour(painter, painter->theme->ink, 1);
    cairo_set_line_width(painter->cr, 2);
    cairo_stroke(painter->cr);
}

void rl_paint_flame(RlPainter *painter, const RlFlameView *view, guint32 first_row, int width,
                    int height)
{
    const RlPixelColumns columns = columns_of(view, width);
    RlBox *boxes = rl_room_for_boxes(painter, columns.count, height);
    rl_painter_use_names(painter, view->flame->stacks->names);
    rl_labels_begin(painter->labels, 0, columns.count, NULL, view->flame);
    rl_fill(painter, painter->theme->paper, 0, 0, width, height);
    if (view->flame->total == 0)
        rl_paint_text(
            painter, painter->theme->faint, 8, 0, width - 16,
            view->flame->changes ? _("Neither capture has any busy time to draw.")
            : view->flame->weight == RL_WEIGHT_TIME && rl_has(painter->capture->facts, RL_TIMES)
                ? _("No clock tick fell inside a call in this range. Weigh by calls instead.")
                : _(rl_measure_words(painter->capture->facts)->nothing_in_range));
    g_autofree guint8 *waits = g_new0(guint8, (gsize)columns.count);
    for (guint32 row = first_row - MIN(first_row, RL_UNSEEN_CALLERS);
         row < MIN(first_row, rl_flame_rows(view->flame)); row++)
        rl_mark_waits(painter, waits, boxes, boxes_of_row(view, &columns, row, boxes));
    int y = 0;
    for (guint32 row = first_row; row < rl_flame_rows(view->flame) && y < height;
         row++, y += RL_ROW_HEIGHT) {
        const RlLabelRow painted = {boxes, boxes_of_row(view, &columns, row, boxes), y, 0, row};
        if (view->flame->changes) {
            for (int i = 0; i < painted.count; i++)
                paint_change(painter, view->flame, &boxes[i], y);
        } else {
            rl_mark_waits(painter, waits, boxes, painted.count);
            rl_paint_boxes(painter, 0, y, columns.count, boxes, painted.count);
            g_array_append_val(painter->labels->rows, painted);
        }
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
    const RlFacts *facts = flame->stacks->capture->facts;
    const RlShortText amount = flame->weight == RL_WEIGHT_TIME
                                   ? rl_amount_text(facts, weight)
                                   : rl_tally_text(facts, weight, weight);
    if (!rl_has(facts, RL_TIMES))
        return g_strdup_printf("%s (%s)", rl_total_text(facts, weight, flame->total).text,
                               amount.text);
    return g_strdup_printf("%s (%.1f%%)", amount.text,
                           100.0 * (double)weight / (double)MAX(flame->total, 1));
}
