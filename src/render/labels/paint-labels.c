/* Paints placed labels. Shapes and text of one colour go to cairo together, since each call to it
 * costs more than a label does. */
#include "labels.h"

#define MIDDLE (RL_BOX_HEIGHT / 2)
#define PLATE_TOP 1
#define PLATE_HEIGHT (RL_BOX_HEIGHT - PLATE_TOP)
#define LINE_COLOUR 0x6b7077 /* shows on any box, and on either paper */
#define TICK 4               /* half the height of the mark at a run's end */

static void add_rectangle(const RlPainter *painter, int left, int right, int y, int height)
{
    left = MAX(left, 0);
    right = MIN(right, painter->labels->width);
    if (left < right && height > 0)
        cairo_rectangle(painter->cr, painter->labels->x + left, y, right - left, height);
}

static void add_frame(const RlPainter *painter, RlPixelSpan span, int y, int height)
{
    add_rectangle(painter, span.left, span.right, y, 1);
    add_rectangle(painter, span.left, span.right, y + height - 1, 1);
    add_rectangle(painter, span.left, span.left + 1, y, height);
    add_rectangle(painter, span.right - 1, span.right, y, height);
}

/* The line along the run at `index`. It passes behind the labels of the run's own boxes, which
 * follow it in the list. */
static void add_run_line(const RlPainter *painter, guint index)
{
    const RlLabels *labels = painter->labels;
    const RlLabel *run = rl_label_at(labels, index);
    const int y = run->y + MIDDLE, ends[] = {run->owner.left + 1, run->owner.right - 3};
    int from = ends[0];
    for (guint i = index + 1; i < labels->placed->len && rl_label_at(labels, i)->y == run->y; i++) {
        const RlLabel *label = rl_label_at(labels, i);
        if (label->kind == RL_LABEL_INSIDE && rl_spans_meet(label->span, run->owner)) {
            add_rectangle(painter, from, label->span.left - RL_LABEL_PADDING, y, 1);
            from = label->span.right + RL_LABEL_PADDING;
        }
    }
    add_rectangle(painter, from, ends[1], y, 1);
    for (gsize i = 0; i < G_N_ELEMENTS(ends); i++)
        add_rectangle(painter, ends[i], ends[i] + 1, y - TICK, 1 + 2 * TICK);
}

/* From the back to the front. */
typedef enum {
    TAGGED_BOXES,
    LINES,
    PLATES,
    N_LAYERS
} Layer;

static void add_shape(const RlPainter *painter, guint index, Layer layer)
{
    const RlLabel *label = rl_label_at(painter->labels, index);
    const RlPixelSpan span = label->span;
    if (label->kind == RL_LABEL_TAG && layer == TAGGED_BOXES) {
        add_frame(painter, (RlPixelSpan){label->owner.left - 1, label->owner.right}, label->owner_y,
                  RL_BOX_HEIGHT);
    } else if (label->kind == RL_LABEL_RUN && layer == LINES) {
        add_run_line(painter, index);
        add_rectangle(painter, span.left, span.right, label->y + PLATE_TOP, PLATE_HEIGHT);
    } else if (label->kind == RL_LABEL_RUN && layer == PLATES) {
        add_rectangle(painter, span.left + 1, span.right - 1, label->y + PLATE_TOP + 1,
                      PLATE_HEIGHT - 2);
    } else if (label->kind == RL_LABEL_BESIDE && layer == LINES) {
        add_rectangle(painter, label->owner.right - 1, span.left - 2, label->y + MIDDLE, 1);
    } else if (label->kind == RL_LABEL_BESIDE && layer == PLATES) {
        add_rectangle(painter, span.left, span.right, label->y + 3, RL_BOX_HEIGHT - 5);
    }
}

static void paint_shapes(RlPainter *painter)
{
    const RlColour colours[N_LAYERS] = {painter->theme->ink, LINE_COLOUR, painter->theme->paper};
    for (Layer layer = 0; layer < N_LAYERS; layer++) {
        for (guint i = 0; i < painter->labels->placed->len; i++)
            add_shape(painter, i, layer);
        rl_fill_path(painter, colours[layer]);
    }
}

static void queue_label(RlPainter *painter, const RlLabel *label)
{
    const int padding =
        label->kind == RL_LABEL_RUN || label->kind == RL_LABEL_TAG ? RL_LABEL_PADDING : 0;
    rl_queue_text(painter, label->colour, painter->labels->x + label->span.left + padding, label->y,
                  label->span.right - label->span.left + RL_LABEL_PADDING - padding,
                  rl_label_text(painter->labels, label));
}

void rl_paint_labels(RlPainter *painter)
{
    const RlLabels *labels = painter->labels;
    paint_shapes(painter);
    const RlColour inks[] = {painter->theme->ink_on_box, painter->theme->ink,
                             rl_dimmed_ink(painter->theme)};
    for (gsize ink = 0; ink < G_N_ELEMENTS(inks); ink++)
        for (guint i = 0; i < labels->placed->len; i++) {
            const RlLabel *label = rl_label_at(labels, i);
            if (label->colour == inks[ink] && label->kind != RL_LABEL_TAG)
                queue_label(painter, label);
        }
    rl_flush_text(painter);
}

/* From a tag to its call, passing behind any text on the way. */
static void add_leader(const RlPainter *painter, const RlLabel *tag)
{
    if (tag->y == tag->owner_y) {
        add_rectangle(painter, MIN(tag->owner.right, tag->span.right),
                      MAX(tag->owner.left, tag->span.left), tag->y + MIDDLE, 1);
        return;
    }
    const int x = rl_leader_x(tag), top = MIN(tag->y, tag->owner_y) + RL_BOX_HEIGHT,
              length = MAX(MAX(tag->y, tag->owner_y) - top, 0);
    g_autofree guint8 *hidden = g_malloc0((gsize)length + 1);
    for (guint i = 0; i < painter->written->len; i++) {
        const RlWritten *text = &g_array_index(painter->written, RlWritten, i);
        const int from = MAX(text->y + 3 - top, 0),
                  to = MIN(text->y + RL_BOX_HEIGHT - 2 - top, length);
        if (from < to && text->left - 2 <= painter->labels->x + x &&
            painter->labels->x + x < text->right + 2)
            memset(hidden + from, 1, (gsize)(to - from));
    }
    for (int y = 0, from = 0; y <= length; y++)
        if (y == length || hidden[y]) {
            add_rectangle(painter, x, x + 1, top + from, y - from);
            from = y + 1;
        }
}

void rl_paint_tags(RlPainter *painter)
{
    const RlLabels *labels = painter->labels;
    for (guint i = 0; i < labels->placed->len; i++) {
        const RlLabel *tag = rl_label_at(labels, i);
        if (tag->kind != RL_LABEL_TAG)
            continue;
        add_rectangle(painter, tag->span.left, tag->span.right, tag->y, RL_BOX_HEIGHT);
        rl_fill_path(painter, painter->theme->paper);
        add_frame(painter, tag->span, tag->y, RL_BOX_HEIGHT);
        add_leader(painter, tag);
        rl_fill_path(painter, painter->theme->ink);
        queue_label(painter, tag);
        rl_flush_text(painter);
    }
}
