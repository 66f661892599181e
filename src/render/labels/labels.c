/* Keeps and paints a drawing's labels, and places those of single boxes. */
#include "labels.h"

#include <math.h>
#include <rankline/base/bisect.h>
#include <rankline/capture/sampling.h>

#define NARROWEST_TEXT 12
#define NARROWEST_DURATION 32
#define BROKEN_END 10 /* of an unfinished box */

/* A label beside its box is much nearer to it than to the next. */
#define TIE 5
#define CLEARANCE 14
/* Among hairlines, nobody could tell which one is meant. */
#define DISTINCT 4
#define BOLD_WIDENING 1.2

RlLabels *rl_labels_new(void)
{
    RlLabels *labels = g_new0(RlLabels, 1);
    labels->rows = g_array_new(FALSE, FALSE, sizeof(RlLabelRow));
    labels->placed = g_array_new(FALSE, FALSE, sizeof(RlLabel));
    labels->beside = g_array_new(FALSE, FALSE, sizeof(guint));
    labels->text = g_string_new(NULL);
    labels->names = g_hash_table_new_full(NULL, NULL, NULL, rl_label_name_free);
    return labels;
}

void rl_labels_free(RlLabels *labels)
{
    g_array_unref(labels->rows);
    g_array_unref(labels->placed);
    g_array_unref(labels->beside);
    g_string_free(labels->text, TRUE);
    g_hash_table_unref(labels->names);
    g_free(labels);
}

void rl_labels_begin(RlLabels *labels, int x, int width, const RlLayout *layout,
                     const RlFlame *flame)
{
    labels->x = x;
    labels->width = width;
    labels->layout = layout;
    labels->flame = flame;
    g_array_set_size(labels->rows, 0);
    g_array_set_size(labels->placed, 0);
    g_array_set_size(labels->beside, 0);
    g_string_truncate(labels->text, 0);
}

void rl_labels_add(RlLabels *labels, RlLabel label, const RlWording *wording)
{
    label.text = labels->text->len;
    label.whole = wording->name[wording->length] == '\0';
    label.timed = wording->duration != NULL;
    g_string_append_len(labels->text, wording->name, (gssize)wording->length);
    if (!label.whole)
        g_string_append(labels->text, "…");
    if (label.timed)
        g_string_append(g_string_append(labels->text, RL_LABEL_SEPARATOR), wording->duration);
    g_string_append_c(labels->text, '\0');
    if (label.kind == RL_LABEL_BESIDE || label.kind == RL_LABEL_REMARK)
        g_array_append_val(labels->beside, labels->placed->len);
    g_array_append_val(labels->placed, label);
}

RlPixelSpan rl_calls_span(const RlLayout *layout, RlSiblings calls)
{
    const RlAxis *axis = &layout->scene->axis;
    const RlCall *first = rl_capture_call(axis->capture, calls.first);
    const double from = rl_axis_position(axis, calls.first.track, first->enter),
                 to = rl_axis_position(axis, calls.first.track, first[calls.count - 1].leave);
    const double far = G_MAXINT / 4.0, width = layout->columns.width;
    return (RlPixelSpan){(int)CLAMP(floor(from / width) - layout->columns.first, -far, far),
                         (int)CLAMP(floor(to / width) - layout->columns.first, -far, far) + 1};
}

gboolean rl_labels_are_of_calls(const RlPainter *painter)
{
    return painter->labels->layout && rl_has(painter->capture->facts, RL_CALLS);
}

static RlShortText duration_of(const RlPainter *painter, RlCallRef call)
{
    const RlFlame *flame = painter->labels->flame;
    if (!flame)
        return rl_call_duration_text(painter->capture, call);
    const gint64 weight = RL_ITEMS(&flame->boxes, RlFlameBox)[call.index].width;
    if (!rl_has(painter->capture->facts, RL_TIMES))
        return rl_percent_text("", rl_share(painter->capture->facts, weight, flame->total));
    if (flame->weight == RL_WEIGHT_TIME)
        return rl_measured_text(painter->capture->facts, weight);
    /* The weight takes in its callees, so a count would be misread as the function's own. */
    RlShortText share;
    g_snprintf(share.text, sizeof share.text, "%.1f%%",
               100 * (double)weight / (double)flame->total);
    return share;
}

RlColour rl_ink_on(const RlTheme *theme, const RlBox *box)
{
    return box->flags & (RL_BOX_DIMMED | RL_BOX_WAITS) ? theme->faint : theme->ink_on_box;
}

static int room_inside(const RlBox *box)
{
    return box->right - box->left - 2 * RL_LABEL_PADDING -
           (box->flags & RL_BOX_UNFINISHED ? BROKEN_END : 0);
}

/* The first box of a row that ends after a column, or else the row's end. */
static const RlBox *box_after(const RlLabelRow *row, int column)
{
    guint32 at = 0;
    RL_BISECT(at, (guint32)row->count, box, row->boxes[box].right <= column);
    return &row->boxes[at];
}

gboolean rl_row_is_free(const RlLabels *labels, const RlLabelRow *row, RlPixelSpan span,
                        const RlBox **ground)
{
    const RlBox *box = box_after(row, span.left);
    *ground = box < row->boxes + row->count && box->left < span.right ? box : NULL;
    gboolean free = span.left >= 0 && span.right <= labels->width &&
                    (!*ground || (box->left <= span.left && box->right >= span.right));
    for (guint i = 0; free && i < labels->placed->len; i++)
        free = rl_label_at(labels, i)->y != row->y ||
               !rl_spans_meet(rl_label_at(labels, i)->span, span);
    return free;
}

static gboolean is_caller(const RlLabels *labels, const RlLabelRow *above, const RlBox *caller,
                          const RlLabelRow *row, const RlBox *box)
{
    if (!labels->layout)
        return caller->left < box->right;
    const RlTrack *track = rl_capture_track(labels->layout->scene->data->capture, row->track);
    return rl_track_call(track, above->rank, caller->index)->enter <
           rl_track_call(track, row->rank, box->index)->enter;
}

/* A label in the blank beneath another call would pass for that call's callee, and so would one
 * beneath another such label. So the room ends where the rows above have either. */
RlPixelSpan rl_room_beside(const RlLabels *labels, const RlLabelRow *row, const RlBox *box,
                           gboolean under_callers)
{
    const int next = box + 1 < row->boxes + row->count ? box[1].left : labels->width;
    RlPixelSpan room = {box->right + TIE, next - CLEARANCE};
    const RlLabelRow *above = row;
    while (room.right - room.left >= NARROWEST_TEXT && above > rl_label_row(labels, 0) &&
           above[-1].track == row->track) {
        above--;
        const RlBox *other = box_after(above, box->right), *end = above->boxes + above->count;
        other += under_callers && other < end && is_caller(labels, above, other, row, box);
        room.right = other < end ? MIN(room.right, other->left - TIE) : room.right;
    }
    for (guint i = 0; room.right - room.left >= NARROWEST_TEXT && i < labels->beside->len; i++) {
        const RlLabel *label = rl_label_at(labels, g_array_index(labels->beside, guint, i));
        const RlPixelSpan taken = label->kind == RL_LABEL_REMARK ? label->owner : label->span;
        if (label->y >= above->y && label->y <= row->y && taken.right > box->left)
            room.right = MIN(room.right, taken.left - CLEARANCE);
    }
    return room;
}

/* In a `run`, which may be NULL, a box is labelled only if it has room to add its own duration. */
static void place_box(RlPainter *painter, const RlLabelRow *row, const RlBox *box,
                      const RlLabel *run)
{
    const int inside = room_inside(box);
    const gboolean apart = !run && !(box->flags & (RL_BOX_WAITS | RL_BOX_PREEMPTED)) &&
                           (box == row->boxes || box->right - box[-1].right > DISTINCT);
    const int gap = (box + 1 < row->boxes + row->count ? box[1].left : painter->labels->width) -
                    box->right - TIE - CLEARANCE;
    if (MAX(inside, apart ? gap : 0) < NARROWEST_TEXT)
        return;
    const RlLabelName *name = rl_label_name(painter, box->function);
    const int shortest = rl_shortest_form(name)->width;
    const RlCallRef call = {row->track, row->rank, box->index};
    const RlLayout *layout = painter->labels->layout;
    const gboolean selected = layout && rl_call_equal(call, layout->scene->selected);
    /* Under a long call, the name of a hairline that nobody asked for would seem to fill it. */
    const gboolean notable =
        selected || box->flags & RL_BOX_MATCH || box->right - box->left >= DISTINCT;
    const RlPixelSpan free = apart && shortest > inside && shortest <= gap
                                 ? rl_room_beside(painter->labels, row, box, notable)
                                 : (RlPixelSpan){0, 0};
    const gboolean beside = free.right > free.left && shortest <= free.right - free.left;
    const int room = beside ? free.right - free.left : inside,
              left = beside ? free.left : box->left + RL_LABEL_PADDING;
    const gboolean timed = (painter->labels->flame || rl_labels_are_of_calls(painter)) &&
                           box->kind == RL_BOX_MEASURED && room >= shortest + NARROWEST_DURATION;
    const RlShortText duration = timed ? duration_of(painter, call) : (RlShortText){0};
    const RlWording wording = rl_word_label(painter, name, timed ? duration.text : NULL, room);
    const RlPixelSpan span = {left, left + wording.width};
    if (wording.width == 0 || (run && (!wording.duration || rl_spans_meet(span, run->span))))
        return;
    const gboolean bold = selected && wording.width * BOLD_WIDENING <= room;
    rl_labels_add(
        painter->labels,
        (RlLabel){.kind = beside ? RL_LABEL_BESIDE : RL_LABEL_INSIDE,
                  .span = {left, bold ? left + (int)(wording.width * BOLD_WIDENING) : span.right},
                  .owner = {box->left, box->right},
                  .y = row->y,
                  .calls = {call, 1},
                  .colour = selected ? painter->theme->ink
                            : beside ? painter->theme->faint
                                     : rl_ink_on(painter->theme, box),
                  .bold = bold},
        &wording);
}

static void place_row(RlPainter *painter, const RlLabelRow *row)
{
    const RlLabels *labels = painter->labels;
    guint run = labels->placed->len;
    if (rl_labels_are_of_calls(painter))
        rl_place_runs(painter, row);
    const guint runs_end = labels->placed->len;
    for (const RlBox *box = row->boxes; box < row->boxes + row->count; box++) {
        if (box->kind == RL_BOX_DENSE)
            continue;
        const RlCallRef call = {row->track, row->rank, box->index};
        while (run < runs_end && rl_label_at(labels, run)->calls.first.index +
                                         rl_label_at(labels, run)->calls.count <=
                                     call.index)
            run++;
        const gboolean in_run = run < runs_end && rl_label_holds(rl_label_at(labels, run), call);
        place_box(painter, row, box, in_run ? rl_label_at(labels, run) : NULL);
    }
}

void rl_labels_place(RlPainter *painter)
{
    for (guint i = 0; i < painter->labels->rows->len; i++)
        place_row(painter, rl_label_row(painter->labels, i));
}

/* Text of one colour goes to cairo together, since each call to it costs more than a label does. */
void rl_paint_labels(RlPainter *painter)
{
    const RlLabels *labels = painter->labels;
    for (int faint = 0; faint < 2; faint++)
        for (guint i = 0; i < labels->placed->len; i++) {
            const RlLabel *label = rl_label_at(labels, i);
            const int left = labels->x + label->span.left, right = labels->x + label->span.right;
            if ((label->colour == painter->theme->faint) != faint)
                continue;
            if (label->kind == RL_LABEL_RUN)
                rl_join_boxes(painter, label->ground, left - RL_LABEL_PADDING + 1,
                              right + RL_LABEL_PADDING - 1, label->y);
            if (label->bold)
                rl_paint_weighted_text(painter, label->colour, left, label->y,
                                       right - left + RL_LABEL_PADDING,
                                       rl_label_text(labels, label), TRUE);
            else
                rl_queue_text(painter, label->colour, left, label->y,
                              right - left + RL_LABEL_PADDING, rl_label_text(labels, label));
        }
    rl_flush_text(painter);
}
