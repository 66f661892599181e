/* Finds the longest calls in view without visiting the rest. No call is longer than a stretch of
 * calls that holds it, so the longest stretch is halved until it is a single call. */
#include "labels.h"

#define MAX_SPLITS 2048U
#define NOTABLE_SHARE 50 /* a call is worth a mention if it takes one part in so many */

typedef struct {
    RlSiblings calls;
    gint64 ns;
    guint row;
} Stretch;

typedef struct {
    const RlLayout *layout;
    const RlLabelRow *rows;
    RlRange view; /* only its times are set */
    GArray *heap; /* Stretch */
} Search;

/* Ties go the same way in every view. */
static gboolean goes_before(const Stretch *a, const Stretch *b)
{
    if (a->ns != b->ns)
        return a->ns > b->ns;
    return a->row != b->row ? a->row < b->row : a->calls.first.index < b->calls.first.index;
}

static void push(const Search *search, guint row, RlSiblings calls)
{
    const RlCapture *capture = search->layout->scene->data->capture;
    if (calls.count == 0)
        return;
    const RlCall *first = rl_capture_call(capture, calls.first);
    const Stretch stretch = {calls,
                             rl_range_clip(&search->view,
                                           rl_capture_track(capture, calls.first.track),
                                           &(RlCall){first->enter, first[calls.count - 1].leave}),
                             row};
    /* One tick of a coarse clock may fall in the shortest of calls. */
    if (stretch.ns <= (capture->facts->coarse ? capture->facts->tick_ns : 0))
        return;
    guint at = search->heap->len;
    Stretch *heap = &g_array_index(g_array_set_size(search->heap, at + 1), Stretch, 0);
    for (; at > 0 && goes_before(&stretch, &heap[(at - 1) / 2]); at = (at - 1) / 2)
        heap[at] = heap[(at - 1) / 2];
    heap[at] = stretch;
}

static Stretch pop(const Search *search)
{
    Stretch *heap = &g_array_index(search->heap, Stretch, 0);
    const guint count = search->heap->len - 1;
    const Stretch top = heap[0], moved = heap[count];
    guint at = 0;
    for (guint child = 1; child < count; at = child, child = 2 * at + 1) {
        child += child + 1 < count && goes_before(&heap[child + 1], &heap[child]);
        if (!goes_before(&heap[child], &moved))
            break;
        heap[at] = heap[child];
    }
    heap[at] = moved;
    g_array_set_size(search->heap, count);
    return top;
}

/* Adds the calls in view, among the records of `within`, of a row. */
static void push_row(const Search *search, guint row, RlRecords within)
{
    const RlAxis *axis = &search->layout->scene->axis;
    const RlPixelColumns *columns = &search->layout->columns;
    const guint32 track = search->rows[row].track;
    const guint32 first = rl_axis_record(axis, track, rl_columns_position(columns, 0), 0),
                  end =
                      rl_axis_record(axis, track, rl_columns_position(columns, columns->count), 0);
    const RlRecords records = {MAX(first, within.first), MIN(end, within.end)};
    if (records.first <= records.end)
        push(search, row, rl_records_calls(axis->capture, track, search->rows[row].rank, records));
}

static RlRange times_in_view(const RlLayout *layout)
{
    const RlAxis *axis = &layout->scene->axis;
    const RlPixelColumns *columns = &layout->columns;
    /* On Order, all of a step's time is in view if any of the step is. */
    const double from = rl_columns_position(columns, 0) - (axis->kind == RL_AXIS_ORDER);
    return (RlRange){.from.ns = rl_axis_time(axis, from),
                     .to.ns = rl_axis_time(axis, rl_columns_position(columns, columns->count))};
}

guint rl_find_longest(const RlLayout *layout, const RlLabelRow *rows, guint n_rows,
                      RlCallRef *found, guint most)
{
    g_autoptr(GArray) heap = g_array_new(FALSE, FALSE, sizeof(Stretch));
    const Search search = {layout, rows, times_in_view(layout), heap};
    for (guint row = 0; row < n_rows; row++)
        if (row == 0 || rows[row].track != rows[row - 1].track)
            push_row(&search, row, (RlRecords){0, RL_NONE});

    guint count = 0;
    for (guint splits = 0; heap->len > 0 && count < most && splits < MAX_SPLITS; splits++) {
        const Stretch top = pop(&search);
        const RlCallRef first = top.calls.first;
        const guint32 half = top.calls.count / 2;
        if (count > 0 && top.ns < rl_range_duration(&search.view) / NOTABLE_SHARE)
            break;
        if (half > 0) {
            push(&search, top.row, (RlSiblings){first, half});
            push(&search, top.row,
                 (RlSiblings){{first.track, first.rank, first.index + half},
                              top.calls.count - half});
            continue;
        }
        found[count++] = first;
        const RlCall *call = rl_capture_call(layout->scene->data->capture, first);
        if (top.row + 1 < n_rows && rows[top.row + 1].track == first.track)
            push_row(&search, top.row + 1, (RlRecords){call->enter, call->leave});
    }
    return count;
}
