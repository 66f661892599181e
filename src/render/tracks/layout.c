/* Where the timeline's lanes and rows lie, and what is under a point. */
#include <math.h>

#include "render/timeline-private.h"

#define PICTURE_CONTENT_HEIGHT (RL_PICTURE_ROWS * RL_ROW_HEIGHT)
/* Pinned tracks that would take more of the height scroll with the rest. */
#define PINNED_SHARE 0.7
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
                      .hovered = RL_NONE,
                      .columns = rl_columns_for(scene->from, scene->to, width - RL_GUTTER_WIDTH)};
}

static void place_content(RlLayout *layout, double scroll, double content)
{
    const double room = layout->height - layout->top;
    layout->scroll = floor(CLAMP(scroll, 0, MAX(content - room, 0)));
    for (RlLaneBox lane = {0}; rl_layout_next_track(layout, &lane) &&
                               layout->scene->view.tracks[lane.track].pinned &&
                               lane.top + lane.height <= room * PINNED_SHARE;)
        layout->pinned = lane.top + lane.height;
}

RlLayout rl_layout_for_window(const RlScene *scene, int width, int height)
{
    RlLayout layout = lay_out(scene, width, height, 0, FALSE);
    place_content(&layout, scene->view.scroll, rl_layout_content_height(&layout));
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

RlLayout rl_layout_for_lanes(const RlScene *scene, int width, const RlLanes *lanes)
{
    int notes = 0;
    double from, to;
    for (guint i = 0; i < scene->notes->len; i++)
        notes += rl_note_in_view(scene, &g_array_index(scene->notes, RlNote, i), &from, &to);
    RlLayout layout = lay_out(scene, width, 0, MIN(notes, RL_MAX_NOTE_LINES), TRUE);
    layout.lanes = lanes;
    const double content = rl_layout_content_height(&layout);
    layout.height = layout.top + (int)CLAMP(content, RL_ROW_HEIGHT, PICTURE_CONTENT_HEIGHT);
    if (lanes && lanes->evidence && content <= PICTURE_CONTENT_HEIGHT)
        return layout;
    place_content(&layout, scene->view.scroll, content);
    if (scene->heights.rows && scene->view.scroll > 0) {
        /* The window's tracks have other heights, so its pixels would lead to another track. */
        RlLayout window = lay_out(scene, width, layout.height, layout.note_lines, FALSE);
        place_content(&window, scene->view.scroll, INFINITY);
        place_content(&layout, rl_layout_scroll_like(&window, layout), content);
    }
    if (rl_call_exists(scene->sought))
        place_content(&layout,
                      rl_layout_scroll_to(&layout, scene->sought.track, scene->sought.rank),
                      content);
    if (content > PICTURE_CONTENT_HEIGHT)
        layout.height = layout.top + fitting_height(&layout);
    return layout;
}

/* A call in view has its parent in view, so the ranks in view are the first so many. */
guint32 rl_ranks_in_view(const RlScene *scene, guint32 track)
{
    const RlRecords records = rl_records_in_view(scene, track);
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
    const RlRankSpan span = layout->trimmed ? (RlRankSpan){0, rl_ranks_in_view(scene, lane->track)}
                            : scene->heights.rows ? scene->heights.rows[lane->track]
                                                  : (RlRankSpan){0, track->n_ranks};
    /* Hiding may have taken ranks away since the heights were settled. */
    lane->first_rank = MIN(span.first, track->n_ranks);
    const guint32 ranks = MIN(span.count, track->n_ranks - lane->first_rank);
    if (layout->trimmed && ranks == 0 && !has_instants_in_view(scene, track))
        return;
    lane->header = track->name ? RL_TRACK_HEADER_HEIGHT : 0;
    lane->ranks = track->name && rl_layout_collapses(layout, lane->track) ? 0 : ranks;
    if (layout->lanes) {
        const guint32 end = MIN(lane->ranks, layout->lanes->rows[lane->track]);
        lane->first_rank = MIN(layout->lanes->firsts[lane->track], end);
        lane->ranks = end - lane->first_rank;
    }
    lane->height = lane->header + (double)lane->ranks * RL_ROW_HEIGHT + RL_TRACK_MARGIN;
}

static guint count_counters(const RlScene *scene)
{
    return scene->counters ? scene->counters->counters->len : 0;
}

/* Points a lane at the counter or series with that index among them all. Returns its name. */
static const char *take_counter(const RlScene *scene, guint index, RlLaneBox *lane)
{
    const RlCapture *capture = scene->data->capture;
    const guint counters = count_counters(scene);
    lane->number = capture->tracks->len + index;
    lane->counter = index < counters ? scene->counters->counters->pdata[index] : NULL;
    lane->series = index < counters ? NULL : capture->facts->series->pdata[index - counters];
    return index < counters ? lane->counter->name : lane->series->name;
}

gboolean rl_lane_find_counter(const RlScene *scene, const char *name, RlLaneBox *lane)
{
    const guint count = count_counters(scene) + scene->data->capture->facts->series->len;
    for (guint i = 0; name && i < count; i++)
        if (g_str_equal(take_counter(scene, i, lane), name))
            return TRUE;
    return FALSE;
}

static void measure_counter(const RlLayout *layout, guint index, RlLaneBox *lane)
{
    const RlScene *scene = layout->scene;
    const char *name = take_counter(scene, index, lane);
    GHashTable *quiet = layout->trimmed ? NULL : scene->heights.quiet;
    if ((lane->series || lane->counter->has_lane) &&
        !(scene->leading && g_strcmp0(name, scene->leading->counter) == 0) &&
        !(quiet && g_hash_table_contains(quiet, lane->counter ? (gconstpointer)lane->counter
                                                              : lane->series)))
        lane->height = RL_COUNTER_HEIGHT;
}

static gboolean is_chosen(const RlLayout *layout, const RlLaneBox *lane)
{
    return !layout->lanes || layout->lanes->rows[lane->number] > 0;
}

/* A picture has no row to click, so it shows the idle tracks that have anything in view. */
gboolean rl_layout_next_lane(const RlLayout *layout, RlLaneBox *lane)
{
    const RlScene *scene = layout->scene;
    /* Place 0 is the finding's counter. */
    const guint idle_row = 1 + scene->shown->len - scene->n_idle, counters = scene->shown->len + 2,
                end = counters + count_counters(scene) + scene->data->capture->facts->series->len;
    while (lane->next < end) {
        const gboolean folded = !layout->trimmed && !scene->view.idle_open;
        const guint place = lane->next == idle_row + 1 && folded ? counters : lane->next;
        if (place == end)
            break;
        *lane = (RlLaneBox){.next = place + 1, .top = lane->top + lane->height, .track = RL_NONE};
        if (place == 0) {
            if (scene->leading && rl_lane_find_counter(scene, scene->leading->counter, lane))
                lane->height = RL_TALL_COUNTER_HEIGHT;
        } else if (place == idle_row) {
            lane->idle = layout->trimmed ? 0 : scene->n_idle;
            lane->header = RL_TRACK_HEADER_HEIGHT;
            lane->height = lane->idle > 0 ? lane->header + RL_TRACK_MARGIN : 0;
        } else if (place >= counters) {
            measure_counter(layout, place - counters, lane);
        } else {
            lane->track = lane->number =
                g_array_index(scene->shown, guint32, place - (place < idle_row ? 1 : 2));
            if (is_chosen(layout, lane))
                measure_track(layout, lane);
        }
        if (lane->height > 0 && is_chosen(layout, lane))
            return TRUE;
        lane->height = 0;
    }
    return FALSE;
}

double rl_layout_content_height(const RlLayout *layout)
{
    RlLaneBox lane = {0};
    while (rl_layout_next_lane(layout, &lane))
        continue;
    return MAX(lane.top + lane.height, layout->trimmed ? 0 : layout->scene->heights.least);
}

gboolean rl_layout_find_track(const RlLayout *layout, guint32 track, RlLaneBox *lane)
{
    while (rl_layout_next_lane(layout, lane))
        if (lane->track == track)
            return TRUE;
    return FALSE;
}

gboolean rl_layout_lane_at(const RlLayout *layout, double y, RlLaneBox *lane)
{
    const double below = y - layout->top,
                 inside = below + (below < layout->pinned ? 0 : layout->scroll);
    while (below >= 0 && y < layout->height && rl_layout_next_lane(layout, lane))
        if (inside < lane->top + lane->height)
            return TRUE;
    return FALSE;
}

double rl_layout_title_y(const RlLayout *layout, const RlLaneBox *lane)
{
    const double top = rl_layout_y(layout, lane->top);
    return CLAMP(rl_lane_ceiling(layout, lane), top, top + lane->height - lane->header);
}

double rl_layout_track_y(const RlLayout *layout, guint32 track)
{
    RlLaneBox lane = {0};
    const double y =
        rl_layout_find_track(layout, track, &lane) ? rl_layout_title_y(layout, &lane) : 0;
    return MAX(MIN(y, layout->height - RL_TRACK_HEADER_HEIGHT), layout->top);
}

guint32 rl_layout_track_at(const RlLayout *layout, double y, double *top, double *bottom)
{
    RlLaneBox lane = {0}, seen = {0};
    if (!rl_layout_lane_at(layout, MAX(MIN(y, layout->height - 1), layout->top), &seen))
        seen.next = G_MAXUINT;
    for (RlLaneBox next = {0};
         rl_layout_next_track(layout, &next) && (lane.next == 0 || next.next <= seen.next);)
        lane = next;
    if (lane.next == 0)
        return RL_NONE;
    *top = MAX(rl_layout_y(layout, lane.top), rl_lane_ceiling(layout, &lane));
    *bottom = MIN(rl_layout_y(layout, lane.top) + lane.height, layout->height);
    return lane.track;
}

double rl_layout_row_top(const RlLayout *layout, RlCallRef call)
{
    RlLaneBox lane = {0};
    if (!rl_layout_find_track(layout, call.track, &lane))
        return -INFINITY;
    if (lane.header > 0 && rl_layout_collapses(layout, call.track))
        return lane.top;
    const double top = lane.top + rl_lane_row_offset(&lane, call.rank);
    return call.rank - lane.first_rank < lane.ranks &&
                   rl_layout_y(layout, top) + RL_ROW_HEIGHT >
                       rl_lane_ceiling(layout, &lane) + lane.header
               ? top
               : -INFINITY;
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

static RlHit hit_header(const RlLayout *layout, const RlLaneBox *lane, double x)
{
    const RlScene *scene = layout->scene;
    const guint32 track = lane->track;
    if (lane->idle > 0)
        return (RlHit){.kind = RL_HIT_IDLE_TRACKS};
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
                   .value = rl_moment_text(scene->data->capture->facts,
                                           instant->ns - scene->data->capture->facts->start_ns,
                                           scene->view.time.units)};
}

RlHit rl_layout_hit(const RlLayout *layout, double x, double y)
{
    if (y < layout->top)
        return (RlHit){.kind = y < RL_RULER_HEIGHT && x >= RL_GUTTER_WIDTH ? RL_HIT_RULER
                                                                           : RL_HIT_NOTHING};
    RlLaneBox lane = {0};
    const gboolean on_lane = rl_layout_lane_at(layout, y, &lane);
    if (on_lane && lane.header > 0 && y < rl_layout_title_y(layout, &lane) + lane.header)
        return hit_header(layout, &lane, x);
    if (!on_lane || x < RL_GUTTER_WIDTH)
        return (RlHit){.kind = x < RL_GUTTER_WIDTH ? RL_HIT_GUTTER : RL_HIT_NOTHING};
    if (lane.counter || lane.series)
        return (RlHit){
            .kind = RL_HIT_VALUE,
            .name = lane.counter ? rl_counter_title(lane.counter->name) : lane.series->name,
            .value = rl_value_text(rl_lane_value(layout, &lane, rl_layout_position(layout, x)))};
    const guint32 rank =
        (guint32)((y - rl_layout_y(layout, lane.top) - lane.header) / RL_ROW_HEIGHT);
    return rank < lane.ranks ? hit_row(layout, lane.track, lane.first_rank + rank, x)
                             : (RlHit){.kind = RL_HIT_NOTHING};
}
