/* Which boxes a row shows. Each pixel column is a range of records, so this never visits a call
 * that has no pixel.
 *
 * Columns are aligned to multiples of their width, so panning does not shimmer. */
#include "timeline-private.h"
#include <math.h>

#define OFF_SCREEN 20000.0

RlPixelColumns rl_columns_for(double from, double to, int count)
{
    count = MAX(count, 1);
    /* Panning moves both ends, which changes their difference in its last bits. */
    const double width = (float)((to - from) / count * (1 + 2e-7));
    return (RlPixelColumns){count, round(from / width), width};
}

double rl_columns_x(const RlPixelColumns *columns, double position)
{
    return CLAMP(position / columns->width - columns->first, -OFF_SCREEN, OFF_SCREEN);
}

void rl_columns_first_records(const RlPixelColumns *columns, const RlAxis *axis, guint32 track,
                              guint32 *starts)
{
    const guint count = (guint)columns->count + 1;
    g_autofree gint64 *times = g_new0(gint64, count);
    for (guint column = 0; axis->kind != RL_AXIS_ORDER && column < count; column++)
        times[column] = rl_axis_time(axis, rl_columns_position(columns, column)) + 1;
    rl_track_find_hints(rl_capture_track(axis->capture, track), times, count, starts);
    for (guint32 column = 0, last = 0; column < count; last = starts[column++]) {
        const guint32 record = rl_axis_record(axis, track, rl_columns_position(columns, column),
                                              MAX(starts[column], last));
        starts[column] = MAX(last, record);
    }
}

const guint32 *rl_column_records(RlColumnRecords *starts, guint32 track)
{
    if (starts->track != track)
        rl_columns_first_records(starts->columns, starts->axis, starts->track = track,
                                 starts->records);
    return starts->records;
}

/* A box is made in two steps. The first picks the call that gives it its colour and asks for that
 * call's memory; by the second, all of a row's has arrived. */
typedef struct {
    const RlScene *scene;
    const RlTrack *track;
    const RlCall *calls;
    const RlBitset *inside; /* of the search, or NULL */
    RlCallRef row;
    guint32 start;
} Row;

/* For `count` calls from `index`, in the colour of a match or else of `shown`. Until the box is
 * finished, its function is that call's index. */
G_ALWAYS_INLINE static inline RlBox begin_box(const Row *row, int left, int right, guint32 index,
                                              guint32 count, guint32 shown)
{
    const guint32 match =
        row->inside
            ? rl_search_first_among(row->scene->search,
                                    (RlSiblings){{row->row.track, row->row.rank, index}, count})
            : RL_NONE;
    return (RlBox){left,
                   right,
                   match == RL_NONE ? shown : match,
                   count > 1 ? RL_BOX_DENSE : RL_BOX_MEASURED,
                   match == RL_NONE ? 0 : RL_BOX_MATCH,
                   index};
}

static inline void finish_box(const Row *row, RlBox *box, guint64 column, gboolean touches)
{
    const guint32 index = box->function;
    const RlCall *call = &row->calls[index];
    const gboolean dense = box->kind == RL_BOX_DENSE, match = box->flags & RL_BOX_MATCH;
    box->function = rl_row_function(row->track, row->row.rank, call);
    if (row->inside && !match && !rl_bitset_has(row->inside, row->start + index))
        box->flags |= RL_BOX_DIMMED;
    if (!dense && !rl_call_is_measured(row->track, call))
        box->kind = RL_BOX_ZERO_LENGTH;
    /* Shading only tells neighbours apart: a hairline on its own needs its full colour. */
    if (box->right - box->left < 4)
        box->flags |= touches && !match && (dense ? column : index) % 2 ? RL_BOX_ODD : 0;
    else if (rl_call_is_unfinished(row->track, call))
        box->flags |= box->flags & RL_BOX_RUNS_ON ? 0 : RL_BOX_UNFINISHED;
    else if (row->scene->data->capture->facts->estimated)
        box->flags |= RL_BOX_ESTIMATED;
}

int rl_timeline_boxes(const RlScene *scene, const RlPixelColumns *columns, const guint32 *starts,
                      guint32 track, guint32 rank, RlBox *boxes)
{
    const RlTrack *calls = rl_capture_track(scene->data->capture, track);
    const Row row = {scene,
                     calls,
                     rl_track_call(calls, rank, 0),
                     scene->search ? &scene->search->tracks[track].inside : NULL,
                     {track, rank, 0},
                     rl_track_row_start(calls, rank)};
    const guint32 length = rl_track_row(calls, rank)->length;
    /* For each column, the first call that has not ended before it. */
    g_autofree guint32 *firsts = g_new(guint32, (gsize)columns->count + 1);
    rl_track_find_calls(calls, rank, starts, (guint)columns->count + 1, firsts);

    RlBox *box = boxes;
    for (int column = 0; column < columns->count;) {
        /* Calls `first` to `next` lie wholly in this column. `next` may begin here and go on. */
        const guint32 next = firsts[column + 1];
        const guint32 first = firsts[column] + (column > 0 && firsts[column] < next &&
                                                row.calls[firsts[column]].enter < starts[column]);
        const gboolean goes_on = next < length && row.calls[next].enter < starts[column + 1];
        int left = column++;
        while (goes_on && column < columns->count && firsts[column + 1] == next)
            column++;
        if (first < next) {
            /* With no column of its own, a call that goes on gives this one its colour. */
            const gboolean shares = goes_on && column == left + 1;
            *box++ = begin_box(&row, left, left + 1, first, next - first + (guint32)shares,
                               shares ? next : first);
            left++;
        }
        if (goes_on && left < column) {
            *box = begin_box(&row, left, column, next, 1, next);
            if (column == columns->count &&
                rl_axis_position(&scene->axis, track, row.calls[next].leave) >
                    rl_columns_position(columns, column + 1))
                box->flags |= RL_BOX_RUNS_ON;
            box++;
        }
    }
    for (RlBox *each = boxes; each < box; each++)
        finish_box(&row, each, (guint64)columns->first + (guint)each->left,
                   each > boxes && each[-1].right == each->left);
    return (int)(box - boxes);
}
