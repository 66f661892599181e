/* Which boxes a row shows. Each pixel column is a range of records, so this never visits a call
 * that has no pixel. */
#include <math.h>
#include <rankline/timeline.h>

#define OFF_SCREEN 20000.0

RlColumns rl_columns_for(double from, double to, int count)
{
    count = MAX(count, 1);
    /* Panning moves both ends, which changes their difference in its last bits. */
    const double width = (float)((to - from) / count * (1 + 2e-7));
    return (RlColumns){count, round(from / width), width};
}

double rl_columns_x(const RlColumns *columns, double position)
{
    return CLAMP(position / columns->width - columns->first, -OFF_SCREEN, OFF_SCREEN);
}

void rl_columns_edges(const RlColumns *columns, const RlAxis *axis, guint32 track, guint32 *edges)
{
    const guint count = (guint)columns->count + 1;
    g_autofree gint64 *times = g_new0(gint64, count);
    for (guint column = 0; axis->kind != RL_AXIS_ORDER && column < count; column++)
        times[column] = rl_axis_time(axis, rl_columns_position(columns, column)) + 1;
    rl_track_find_hints(rl_capture_track(axis->capture, track), times, count, edges);
    for (guint32 column = 0, last = 0; column < count; last = edges[column++]) {
        const guint32 record = rl_axis_record(axis, track, rl_columns_position(columns, column),
                                              MAX(edges[column], last));
        edges[column] = MAX(last, record);
    }
}

typedef struct {
    const RlScene *scene;
    const RlTrack *track;
    const RlCall *calls;
    RlCallRef row;
    guint64 first_column;
} Row;

/* The box for `count` calls from `index`, which has the colour of a match if there is one. */
static inline __attribute__((always_inline)) RlBox make_box(const Row *row, int left, int right,
                                                            guint32 index, guint32 count)
{
    const RlSearch *search = row->scene->search;
    guint flags = 0;
    if (search) {
        const guint32 match = rl_search_first_among(
            search, (RlSiblings){{row->row.track, row->row.rank, index}, count});
        if (match != RL_NONE) {
            flags = RL_BOX_MATCH;
            index = match;
        } else if (!rl_bitset_has(&search->tracks[row->row.track].inside,
                                  row->calls[index].enter)) {
            flags = RL_BOX_DIMMED;
        }
    }
    const RlCall *call = &row->calls[index];
    if (count > 1) {
        flags |= (row->first_column + (guint)left) % 2 && flags != RL_BOX_MATCH ? RL_BOX_ODD : 0;
        return (RlBox){left, right, rl_row_function(row->track, row->row.rank, call), RL_BOX_DENSE,
                       (guint8)flags};
    }
    if (right - left < 4)
        flags |= index % 2 && flags != RL_BOX_MATCH ? RL_BOX_ODD : 0;
    else if (rl_call_is_unfinished(row->track, call))
        flags |= RL_BOX_UNFINISHED;
    else if (row->scene->capture->facts->estimated)
        flags |= RL_BOX_ESTIMATED;
    return (RlBox){left, right, rl_row_function(row->track, row->row.rank, call),
                   rl_call_is_measured(row->track, call) ? RL_BOX_MEASURED : RL_BOX_ZERO_LENGTH,
                   (guint8)flags};
}

int rl_timeline_boxes(const RlScene *scene, const RlColumns *columns, const guint32 *edges,
                      guint32 track, guint32 rank, RlBox *boxes)
{
    const RlTrack *calls = rl_capture_track(scene->capture, track);
    const Row row = {
        scene, calls, rl_track_call(calls, rank, 0), {track, rank, 0}, (guint64)columns->first};
    const guint32 length = rl_track_row(calls, rank)->length;
    /* For each column, the first call that has not ended before it. */
    g_autofree guint32 *firsts = g_new(guint32, (gsize)columns->count + 1);
    rl_track_find_calls(calls, rank, edges, (guint)columns->count + 1, firsts);

    /* The search leaves the calls in the cache; this does the same for their ticks. */
    for (int column = 0; column < columns->count; column++)
        if (firsts[column + 1] - firsts[column] < 2 && firsts[column] < length)
            __builtin_prefetch(rl_track_block(calls, row.calls[firsts[column]].enter));

    RlBox *box = boxes;
    for (int column = 0; column < columns->count;) {
        /* Calls `first` to `next` lie wholly in this column. `next` may begin here and go on. */
        const guint32 next = firsts[column + 1];
        const guint32 first = firsts[column] + (column > 0 && firsts[column] < next &&
                                                row.calls[firsts[column]].enter < edges[column]);
        const gboolean goes_on = next < length && row.calls[next].enter < edges[column + 1];
        int left = column++;
        while (goes_on && column < columns->count && firsts[column + 1] == next)
            column++;
        if (first < next) {
            /* With no column of its own, a call that goes on gives this one its colour. */
            const gboolean shares = goes_on && column == left + 1;
            *box = make_box(&row, left, left + 1, first, next - first + (guint32)shares);
            if (shares && !(box->flags & RL_BOX_MATCH))
                box->function = rl_row_function(calls, rank, &row.calls[next]);
            box++;
            left++;
        }
        if (goes_on && left < column) {
            *box = make_box(&row, left, column, next, 1);
            if (column == columns->count &&
                rl_axis_position(&scene->axis, track, row.calls[next].leave) >
                    rl_columns_position(columns, column + 1))
                box->flags = (box->flags | RL_BOX_RUNS_ON) & (guint8)~RL_BOX_UNFINISHED;
            box++;
        }
    }
    /* Shading only tells neighbours apart: a hairline on its own needs its full colour. */
    for (RlBox *each = boxes; each < box; each++)
        if (each == boxes || each[-1].right < each->left)
            each->flags &= (guint8)~RL_BOX_ODD;
    return (int)(box - boxes);
}
