/* Keeps a drawing's labels, and places those of single boxes. */
#include "labels.h"

#include <math.h>
#include <rankline/capture/sampling.h>

#define NARROWEST_TEXT 12
#define NARROWEST_DURATION 32
#define BROKEN_END 10 /* of an unfinished box */

/* A label beside its box is much nearer to it than to the next. */
#define TIE 7
#define CLEARANCE 14
/* Among hairlines, nobody could tell which one is meant. */
#define DISTINCT 4

RlLabels *rl_labels_new(void)
{
    RlLabels *labels = g_new0(RlLabels, 1);
    labels->rows = g_array_new(FALSE, FALSE, sizeof(RlLabelRow));
    labels->placed = g_array_new(FALSE, FALSE, sizeof(RlLabel));
    labels->text = g_string_new(NULL);
    labels->names = g_hash_table_new_full(NULL, NULL, NULL, rl_label_name_free);
    return labels;
}

void rl_labels_free(RlLabels *labels)
{
    g_array_unref(labels->rows);
    g_array_unref(labels->placed);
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

static RlColour ink_for(const RlTheme *theme, const RlBox *box, RlLabelKind kind)
{
    if (box->flags & RL_BOX_DIMMED)
        return rl_dimmed_ink(theme);
    return box->kind == RL_BOX_ZERO_LENGTH || kind == RL_LABEL_BESIDE ? theme->ink
                                                                      : theme->ink_on_box;
}

static int room_inside(const RlBox *box)
{
    return box->right - box->left - 2 * RL_LABEL_PADDING -
           (box->flags & RL_BOX_UNFINISHED ? BROKEN_END : 0);
}

static int room_beside(const RlLabelRow *row, const RlBox *box, int width)
{
    const int next = box + 1 < row->boxes + row->count ? box[1].left : width;
    const gboolean distinct = box == row->boxes || box->right - box[-1].right > DISTINCT;
    return distinct ? next - box->right - TIE - CLEARANCE : 0;
}

/* In a `run`, which may be NULL, a box is labelled only if it has room to add its own duration. */
static void place_box(RlPainter *painter, const RlLabelRow *row, const RlBox *box,
                      const RlLabel *run)
{
    const int inside = room_inside(box),
              beside = run ? 0 : room_beside(row, box, painter->labels->width);
    if (MAX(inside, beside) < NARROWEST_TEXT)
        return;
    const RlLabelName *name = rl_label_name(painter, box->function);
    const int shortest = rl_shortest_form(name)->width;
    const RlLabelKind kind =
        shortest > inside && shortest <= beside ? RL_LABEL_BESIDE : RL_LABEL_INSIDE;
    const int room = kind == RL_LABEL_BESIDE ? beside : inside,
              left = kind == RL_LABEL_BESIDE ? box->right + TIE : box->left + RL_LABEL_PADDING;
    const RlCallRef call = {row->track, row->rank, box->index};
    const gboolean timed = (painter->labels->flame || rl_labels_are_of_calls(painter)) &&
                           box->kind == RL_BOX_MEASURED && room >= shortest + NARROWEST_DURATION;
    const RlShortText duration = timed ? duration_of(painter, call) : (RlShortText){0};
    const RlWording wording = rl_word_label(painter, name, timed ? duration.text : NULL, room);
    const RlPixelSpan span = {left, left + wording.width};
    if (wording.width == 0 || (run && (!wording.duration || rl_spans_meet(span, run->span))))
        return;
    rl_labels_add(painter->labels,
                  (RlLabel){.kind = kind,
                            .span = span,
                            .owner = {box->left, box->right},
                            .y = row->y,
                            .calls = {call, 1},
                            .colour = ink_for(painter->theme, box, kind)},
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
