/* Names the longest calls in view whose boxes are too narrow to do it. */
#include <rankline/base/bisect.h>

#include "../timeline-private.h"
#include "labels.h"

#define LONGEST_CALLS 32U
#define MAX_TAGS 3U
#define WIDEST_TAG 320
#define GAP 6      /* between a tag and whatever else is in its row */
#define OVERHANG 8 /* of a tag, past the line that leaves it */

/* What a place costs, in pixels of line. */
#define COST_OF_COVERING (8 * RL_ROW_HEIGHT)
#define FARTHEST_LESSER (4 * RL_ROW_HEIGHT)

typedef struct {
    RlPixelSpan span;
    int y, cost;
} Place;

/* The `longest` of all must be pointed out with its duration, where a name or a run's label will do
 * for another. On Order, only a duration tells that a call is long. */
static gboolean is_named(const RlLabels *labels, RlCallRef call, gboolean longest)
{
    const gboolean order = labels->layout->scene->axis.kind == RL_AXIS_ORDER;
    for (guint i = 0; i < labels->placed->len; i++) {
        const RlLabel *label = rl_label_at(labels, i);
        if (rl_label_holds(label, call) &&
            (label->kind == RL_LABEL_RUN ? !longest
                                         : label->whole && (label->timed || !(order || longest))))
            return TRUE;
    }
    return FALSE;
}

static gboolean meets_box(const RlLabelRow *row, RlPixelSpan span)
{
    guint32 at = 0;
    RL_BISECT(at, (guint32)row->count, box, row->boxes[box].right <= span.left);
    return at < (guint32)row->count && row->boxes[at].left < span.right;
}

/* A label beside a box gives way to a tag. */
static gboolean meets_label(const RlLabels *labels, int y, RlPixelSpan span)
{
    for (guint i = 0; i < labels->placed->len; i++) {
        const RlLabel *label = rl_label_at(labels, i);
        if (label->y == y && label->kind != RL_LABEL_BESIDE &&
            rl_spans_meet(span, label->kind == RL_LABEL_RUN ? label->owner : label->span))
            return TRUE;
    }
    return FALSE;
}

/* Widens a place in the ruler over any text that it touches: half a number would mislead.
 * FALSE if it touches none. */
static gboolean cover_text(const RlPainter *painter, Place *place)
{
    const RlPixelSpan wanted = place->span;
    gboolean covers = FALSE;
    for (guint i = 0; i < painter->written->len; i++) {
        const RlWritten *text = &g_array_index(painter->written, RlWritten, i);
        const RlPixelSpan span = {text->left - painter->labels->x,
                                  text->right - painter->labels->x};
        if (ABS(text->y - place->y) < RL_ROW_HEIGHT / 2 && rl_spans_meet(wanted, span)) {
            place->cost +=
                (place->cost < COST_OF_COVERING) * COST_OF_COVERING + (span.right - span.left) / 8;
            place->span =
                (RlPixelSpan){MAX(MIN(place->span.left, span.left), 0),
                              MIN(MAX(place->span.right, span.right), painter->labels->width)};
            covers = TRUE;
        }
    }
    return covers;
}

/* Tries the places at `y`, which is that of `row`, or of the ruler or a header if that is NULL. */
static void try_line(const RlPainter *painter, const RlLabel *tag, int width, const RlLabelRow *row,
                     int y, Place *best)
{
    const RlLabels *labels = painter->labels;
    const RlPixelSpan owner = tag->owner;
    const int middle = (owner.left + owner.right) / 2;
    const gboolean level = y == tag->owner_y;
    const int lefts[] = {level ? owner.right + GAP + 2 : middle - OVERHANG,
                         level ? owner.left - GAP - 2 - width : middle + OVERHANG - width,
                         middle - width / 2, owner.right - 1, owner.left + 1 - width};
    /* A line from the very end of a box is clear only if it passes no other row. */
    const gsize count = level ? 2 : ABS(y - tag->owner_y) < 2 * RL_ROW_HEIGHT ? 5 : 3;
    for (gsize i = 0; i < count; i++) {
        const int left = CLAMP(lefts[i], 0, labels->width - width);
        Place place = {{left, left + width}, y, ABS(y - tag->owner_y)};
        /* A track's title is never covered. */
        if (!row && cover_text(painter, &place) && y >= labels->layout->top)
            continue;
        const RlPixelSpan spaced = {place.span.left - GAP, place.span.right + GAP};
        if (place.cost < best->cost && !(row && meets_box(row, spaced)) &&
            !meets_label(labels, y, spaced))
            *best = place;
    }
}

/* Slides a run's plate off the call that a tag points at, if the run has room. */
static gboolean uncover(const RlLabels *labels, RlLabel *run, RlPixelSpan call)
{
    const RlPixelSpan room = rl_run_room(labels, run->owner);
    const int width = run->span.right - run->span.left;
    if (!rl_spans_meet(run->span, call))
        return TRUE;
    if (call.left - GAP - width >= room.left)
        run->span = (RlPixelSpan){call.left - GAP - width, call.left - GAP};
    else if (call.right + GAP + width <= room.right)
        run->span = (RlPixelSpan){call.right + GAP, call.right + GAP + width};
    return !rl_spans_meet(run->span, call);
}

static gboolean is_in_way(const RlLabel *label, const RlLabel *tag)
{
    const int x = rl_leader_x(tag);
    if (label->y == tag->y)
        return rl_label_holds(label, tag->calls.first) ||
               rl_spans_meet(label->span,
                             (RlPixelSpan){tag->span.left - GAP, tag->span.right + GAP});
    return label->y >= MIN(tag->y, tag->owner_y) && label->y <= MAX(tag->y, tag->owner_y) &&
           rl_spans_meet(label->span, (RlPixelSpan){x - 2 * GAP, x + 2 * GAP});
}

static void clear_way(const RlLabels *labels, const RlLabel *tag)
{
    RlPixelSpan plate = {0, 0};
    for (guint i = 0; i < labels->placed->len; i++) {
        RlLabel *label = rl_label_at(labels, i);
        if (label->kind == RL_LABEL_RUN && rl_label_holds(label, tag->calls.first) &&
            rl_spans_meet(label->span, tag->owner)) {
            if (!uncover(labels, label, tag->owner))
                uncover(labels, label, (RlPixelSpan){rl_leader_x(tag), rl_leader_x(tag) + 1});
            plate = label->span;
        }
    }
    for (guint i = labels->placed->len; i-- > 0;) {
        const RlLabel *label = rl_label_at(labels, i);
        if ((label->kind == RL_LABEL_BESIDE && is_in_way(label, tag)) ||
            (label->kind == RL_LABEL_INSIDE && label->y == tag->owner_y &&
             rl_spans_meet(label->span, plate)))
            g_array_remove_index(labels->placed, i);
    }
}

typedef struct {
    const RlLabelRow *rows; /* those wholly in view */
    guint count;
    int spare_y;
} Lines;

static gboolean place_tag(RlPainter *painter, const Lines *lines, RlCallRef call, gboolean longest)
{
    RlLabels *labels = painter->labels;
    const RlPixelSpan span = rl_calls_span(labels->layout, (RlSiblings){call, 1});
    RlLabel tag = {
        .kind = RL_LABEL_TAG,
        .owner = {CLAMP(span.left, 0, labels->width - 1), CLAMP(span.right, 1, labels->width)},
        .calls = {call, 1},
        .colour = painter->theme->ink};
    for (const RlLabelRow *row = lines->rows; row < lines->rows + lines->count; row++)
        if (row->track == call.track && row->rank == call.rank)
            tag.owner_y = row->y;
    const RlShortText duration = rl_call_duration_text(painter->capture, call);
    const RlLabelName *name = rl_label_name(painter, rl_call_function(painter->capture, call));
    const int room = MAX(WIDEST_TAG, rl_shortest_form(name)->width + WIDEST_TAG / 3);
    const RlWording wording = rl_word_label(painter, name, duration.text,
                                            MIN(room, labels->width - 2 * RL_LABEL_PADDING));
    const int width = wording.width + 2 * RL_LABEL_PADDING;
    const int dearest = longest ? G_MAXINT : FARTHEST_LESSER + 1;
    Place best = {.cost = dearest};
    for (const RlLabelRow *row = lines->rows; row < lines->rows + lines->count; row++) {
        const int header = row->y - RL_TRACK_HEADER_HEIGHT + 1;
        if (row->track != call.track)
            continue;
        try_line(painter, &tag, width, row, row->y, &best);
        if (row->rank == 0 && rl_capture_track(painter->capture, row->track)->name &&
            header >= labels->layout->top)
            try_line(painter, &tag, width, NULL, header, &best);
    }
    try_line(painter, &tag, width, NULL, lines->spare_y, &best);
    if (wording.width == 0 || best.cost == dearest)
        return FALSE;
    tag.span = best.span;
    tag.y = best.y;
    clear_way(labels, &tag);
    rl_labels_add(labels, tag, &wording);
    return TRUE;
}

static Lines lines_in_view(const RlLabels *labels, int spare_y)
{
    guint first = 0, end = labels->rows->len;
    while (first < end && rl_label_row(labels, first)->y < labels->layout->top)
        first++;
    while (first < end && rl_label_row(labels, end - 1)->y + RL_BOX_HEIGHT > labels->layout->height)
        end--;
    return (Lines){first < end ? rl_label_row(labels, first) : NULL, end - first, spare_y};
}

/* A tag within a tagged call would mostly tell of the same time again. */
static gboolean is_within_tagged(const RlPainter *painter, RlCallRef call, guint tags)
{
    const RlLabels *labels = painter->labels;
    for (guint i = labels->placed->len - tags; i < labels->placed->len; i++) {
        const RlCallRef tagged = rl_label_at(labels, i)->calls.first;
        if (tagged.track == call.track && tagged.rank < call.rank &&
            rl_call_equal(rl_call_ancestor(painter->capture, call, tagged.rank), tagged))
            return TRUE;
    }
    return FALSE;
}

/* A search is what the view is about, so only its matches are worth a tag: those among the longest
 * `calls`, or else the first in view. Returns how many `calls` now holds. */
static guint keep_matches(const RlScene *scene, const Lines *lines, RlCallRef *calls, guint count)
{
    guint kept = 0;
    for (guint i = 0; i < count; i++)
        if (rl_search_first_among(scene->search, (RlSiblings){calls[i], 1}) != RL_NONE)
            calls[kept++] = calls[i];
    for (guint i = 0; kept == 0 && i < lines->count; i++) {
        const RlLabelRow *row = &lines->rows[i];
        const RlSiblings visible = rl_records_calls(scene->data->capture, row->track, row->rank,
                                                    rl_records_in_view(scene, row->track));
        const guint32 match =
            visible.count > 0 ? rl_search_first_among(scene->search, visible) : RL_NONE;
        if (match != RL_NONE)
            calls[kept++] = (RlCallRef){row->track, row->rank, match};
    }
    return kept;
}

void rl_labels_tag_longest(RlPainter *painter, int spare_y)
{
    const Lines lines = lines_in_view(painter->labels, spare_y);
    RlCallRef calls[LONGEST_CALLS];
    const RlLayout *layout = painter->labels->layout;
    guint count = rl_find_longest(layout, lines.rows, lines.count, calls, LONGEST_CALLS);
    if (layout->scene->search)
        count = keep_matches(layout->scene, &lines, calls, count);
    for (guint i = 0, tags = 0; i < count && tags < MAX_TAGS; i++) {
        /* Only the longest call of each function. */
        guint like = 0;
        while (rl_call_function(painter->capture, calls[like]) !=
               rl_call_function(painter->capture, calls[i]))
            like++;
        if (like == i && !is_within_tagged(painter, calls[i], tags) &&
            !is_named(painter->labels, calls[i], i == 0) &&
            place_tag(painter, &lines, calls[i], i == 0))
            tags++;
    }
}
