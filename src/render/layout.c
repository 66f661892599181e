/* Where the timeline's lanes and rows lie, and what is under a point. */
#include <math.h>

#include "timeline-private.h"

#define WINDOW_NOTE_LINES 2U
#define PICTURE_NOTE_LINES 12
#define PICTURE_CONTENT_HEIGHT (RL_PICTURE_ROWS * RL_ROW_HEIGHT)
#define TOP_MARGIN 3
#define REACH 3 /* pixels: how near a hairline counts as on it */

static RlLayout lay_out(const RlScene *scene, int width, int height, int note_lines,
                        gboolean trimmed)
{
    return (RlLayout){.scene = scene,
                      .width = width,
                      .height = height,
                      .top = RL_RULER_HEIGHT + note_lines * RL_NOTE_HEIGHT + TOP_MARGIN,
                      .note_lines = note_lines,
                      .trimmed = trimmed,
                      .columns = rl_columns_for(scene->from, scene->to, width - RL_GUTTER_WIDTH)};
}

static void clamp_scroll(RlLayout *layout, double content)
{
    layout->scroll = floor(
        CLAMP(layout->scene->view.scroll, 0, MAX(content - (layout->height - layout->top), 0)));
}

RlLayout rl_layout_for_window(const RlScene *scene, int width, int height)
{
    RlLayout layout =
        lay_out(scene, width, height, (int)MIN(scene->notes->len, WINDOW_NOTE_LINES), FALSE);
    clamp_scroll(&layout, rl_layout_content_height(&layout));
    return layout;
}

gboolean rl_note_in_view(const RlScene *scene, const RlNote *note, double *from, double *to)
{
    const RlRange range = rl_range_from_source(scene->data->capture, note->range);
    *from = rl_axis_locate(&scene->axis, &range.from);
    *to = rl_axis_locate(&scene->axis, &range.to);
    return *from <= scene->to && *to >= scene->from;
}

/* Where the last whole row that fits ends. */
static int fitting_height(const RlLayout *layout)
{
    const double limit = layout->scroll + PICTURE_CONTENT_HEIGHT;
    for (RlLaneBox lane = {0}; rl_layout_next_lane(layout, &lane);) {
        if (lane.top + lane.height <= limit)
            continue;
        const double rows = floor((limit - lane.top - lane.header) / RL_ROW_HEIGHT);
        return (int)(lane.top - layout->scroll +
                     (lane.ranks > 0 && rows > 0 ? lane.header + rows * RL_ROW_HEIGHT : 0));
    }
    return PICTURE_CONTENT_HEIGHT;
}

RlLayout rl_layout_for_picture(const RlScene *scene, int width)
{
    return rl_layout_for_lanes(scene, width, NULL);
}

RlLayout rl_layout_for_lanes(const RlScene *scene, int width, const RlLanes *lanes)
{
    int notes = 0;
    double from, to;
    for (guint i = 0; i < scene->notes->len; i++)
        notes += rl_note_in_view(scene, &g_array_index(scene->notes, RlNote, i), &from, &to);
    RlLayout layout = lay_out(scene, width, 0, MIN(notes, PICTURE_NOTE_LINES), TRUE);
    layout.lanes = lanes;
    const double content = rl_layout_content_height(&layout);
    layout.height = layout.top + (int)CLAMP(content, RL_ROW_HEIGHT, PICTURE_CONTENT_HEIGHT);
    clamp_scroll(&layout, content);
    if (content > PICTURE_CONTENT_HEIGHT)
        layout.height = layout.top + fitting_height(&layout);
    return layout;
}

/* A call in view has its parent in view, so the ranks in view are the first so many. */
static guint32 ranks_in_view(const RlScene *scene, guint32 track)
{
    const RlRecords records = {rl_axis_record(&scene->axis, track, scene->from, 0),
                               rl_axis_record(&scene->axis, track, scene->to, 0)};
    guint32 low = 0;
    RL_BISECT(low, rl_capture_track(scene->data->capture, track)->n_ranks, rank,
              rl_records_calls(scene->data->capture, track, rank, records).count > 0);
    return low;
}

static gboolean has_instants_in_view(const RlScene *scene, const RlTrack *track)
{
    const gsize next = rl_array_search_time(&track->instants, sizeof(RlInstant),
                                            rl_axis_time(&scene->axis, scene->from));
    return next < track->instants.length &&
           RL_ITEMS(&track->instants, RlInstant)[next].ns <= rl_axis_time(&scene->axis, scene->to);
}

static void measure_track(const RlLayout *layout, RlLaneBox *lane)
{
    const RlScene *scene = layout->scene;
    const RlTrack *track = rl_capture_track(scene->data->capture, lane->track);
    const guint32 ranks = layout->trimmed ? ranks_in_view(scene, lane->track) : track->n_ranks;
    if (ranks == 0 &&
        !(layout->trimmed ? has_instants_in_view(scene, track) : track->instants.length > 0))
        return;
    lane->header = track->name ? RL_TRACK_HEADER_HEIGHT : 0;
    lane->ranks = track->name && scene->view.collapsed[lane->track] ? 0 : ranks;
    if (layout->lanes)
        lane->ranks = MIN(lane->ranks, layout->lanes->rows[lane->track]);
    lane->height = lane->header + (double)lane->ranks * RL_ROW_HEIGHT + 2;
}

gboolean rl_layout_next_lane(const RlLayout *layout, RlLaneBox *lane)
{
    const RlScene *scene = layout->scene;
    const GPtrArray *series = scene->data->capture->facts->series;
    const guint tracks = scene->data->capture->tracks->len,
                counters = scene->counters ? scene->counters->counters->len : 0;
    while (lane->next < tracks + counters + series->len) {
        const guint number = lane->next;
        *lane = (RlLaneBox){.next = number + 1,
                            .top = lane->top + lane->height,
                            .track = number < tracks ? number : RL_NONE};
        if (layout->lanes && layout->lanes->rows[number] == 0)
            continue;
        if (number < tracks)
            measure_track(layout, lane);
        else if (number < tracks + counters)
            lane->counter = scene->counters->counters->pdata[number - tracks];
        else
            lane->series = series->pdata[number - tracks - counters];
        if (lane->series || (lane->counter && lane->counter->calls > 0))
            lane->height = RL_COUNTER_HEIGHT;
        if (lane->height > 0)
            return TRUE;
    }
    return FALSE;
}

double rl_layout_content_height(const RlLayout *layout)
{
    RlLaneBox lane = {0};
    while (rl_layout_next_lane(layout, &lane))
        continue;
    return lane.top + lane.height;
}

double rl_layout_row_top(const RlLayout *layout, RlCallRef call)
{
    for (RlLaneBox lane = {0}; rl_layout_next_lane(layout, &lane);)
        if (lane.track == call.track)
            return call.rank < lane.ranks
                       ? lane.top + lane.header + (double)call.rank * RL_ROW_HEIGHT
                       : lane.top;
    return 0;
}

static RlSiblings calls_between(const RlLayout *layout, guint32 track, guint32 rank, double left,
                                double right)
{
    const RlAxis *axis = &layout->scene->axis;
    const RlRecords records = {rl_axis_record(axis, track, rl_layout_position(layout, left), 0),
                               rl_axis_record(axis, track, rl_layout_position(layout, right), 0)};
    return rl_records_calls(layout->scene->data->capture, track, rank, records);
}

static RlHit hit_row(const RlLayout *layout, guint32 track, guint32 rank, double x)
{
    const RlScene *scene = layout->scene;
    const RlTrack *calls = rl_capture_track(scene->data->capture, track);
    for (int reach = 0; reach <= REACH; reach++) {
        const RlSiblings found =
            calls_between(layout, track, rank, floor(x) - reach, floor(x) + 1 + reach);
        if (found.count == 0)
            continue;
        RlCallRef call = found.first;
        const guint32 match = scene->search ? rl_search_first_among(scene->search, found) : RL_NONE;
        const guint32 last = call.index + found.count - 1;
        /* Only the first and the last can be wider than the column. */
        if (match != RL_NONE)
            call.index = match;
        else if (rl_call_duration(calls, rl_track_call(calls, rank, last)) >=
                 rl_call_duration(calls, rl_track_call(calls, rank, call.index)))
            call.index = last;
        return (RlHit){.kind = RL_HIT_CALL, .call = call, .nearby = found.count};
    }
    return (RlHit){.kind = RL_HIT_NOTHING};
}

static RlHit hit_header(const RlLayout *layout, guint32 track, double x)
{
    const RlScene *scene = layout->scene;
    const RlArray *instants = &rl_capture_track(scene->data->capture, track)->instants;
    const gsize at =
        rl_array_search_time(instants, sizeof(RlInstant),
                             rl_axis_time(&scene->axis, rl_layout_position(layout, x - REACH - 1)));
    const RlInstant *instant = at < instants->length ? &RL_ITEMS(instants, RlInstant)[at] : NULL;
    if (!instant || x < RL_GUTTER_WIDTH ||
        rl_layout_x(layout, rl_axis_locate_time(&scene->axis, instant->ns)) > x + REACH + 1)
        return (RlHit){.kind = RL_HIT_TRACK, .call = {track, 0, 0}};
    return (RlHit){.kind = RL_HIT_VALUE,
                   .name = rl_names_get(&scene->data->capture->facts->labels, instant->label),
                   .value = rl_timestamp_text(instant->ns - scene->data->capture->facts->start_ns,
                                              scene->view.time.units)};
}

RlHit rl_layout_hit(const RlLayout *layout, double x, double y)
{
    if (y < layout->top)
        return (RlHit){.kind = y < RL_RULER_HEIGHT && x >= RL_GUTTER_WIDTH ? RL_HIT_RULER
                                                                           : RL_HIT_NOTHING};
    const double inside = y - layout->top + layout->scroll;
    for (RlLaneBox lane = {0}; y < layout->height && rl_layout_next_lane(layout, &lane);) {
        if (inside >= lane.top + lane.height)
            continue;
        if (inside < lane.top + lane.header)
            return hit_header(layout, lane.track, x);
        if (x < RL_GUTTER_WIDTH)
            break;
        if (lane.counter || lane.series)
            return (RlHit){
                .kind = RL_HIT_VALUE,
                .name = lane.counter ? rl_counter_title(lane.counter->name) : lane.series->name,
                .value =
                    rl_value_text(rl_lane_value(layout, &lane, rl_layout_position(layout, x)))};
        const guint32 rank = (guint32)((inside - lane.top - lane.header) / RL_ROW_HEIGHT);
        return rank < lane.ranks ? hit_row(layout, lane.track, rank, x)
                                 : (RlHit){.kind = RL_HIT_NOTHING};
    }
    return (RlHit){.kind = x < RL_GUTTER_WIDTH ? RL_HIT_GUTTER : RL_HIT_NOTHING};
}
