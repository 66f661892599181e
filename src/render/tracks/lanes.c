/* Which lanes, and how many ranks of each track, are worth their room. */
#include <math.h>

#include "render/timeline-private.h"

/* A counter is judged by its extent in so many stretches of the range. */
#define STRETCHES 8
/* Calls that nest make a count swing by this much without meaning anything. */
#define FLICKER 4
#define NOTABLE_SWING 0.1
/* Up to so many rows in all, none is left out. */
#define FEW_ROWS 14U
#define EVIDENCE_ROWS 12U
#define NARROWEST_BOX 4
/* Each costs a search for every column, and no picture has room for more. */
#define MAX_EXAMINED_TRACKS 256U

/* Whether the value moves to another level, or has a peak or a dip that it does not have all along.
 */
static gboolean changes_notably(const RlExtent *stretches)
{
    RlExtent all = RL_NO_EXTENT, first = RL_NO_EXTENT;
    for (int i = 0; i < STRETCHES; i++) {
        all = rl_extent_join(all, stretches[i]);
        first = first.lowest > first.highest ? stretches[i] : first;
    }
    const RlExtent last = stretches[STRETCHES - 1];
    const double swing = all.highest - all.lowest;
    if (!(swing > 0))
        return FALSE;
    if (last.lowest > first.highest || last.highest < first.lowest)
        return TRUE;
    int full_swings = 0;
    for (int i = 0; i < STRETCHES; i++)
        full_swings += stretches[i].highest - stretches[i].lowest >= 0.75 * swing;
    const gboolean counts = all.lowest == floor(all.lowest) && all.highest == floor(all.highest);
    return full_swings <= STRETCHES / 2 && !(counts && swing <= FLICKER) &&
           swing >= NOTABLE_SWING * MAX(fabs(all.lowest), fabs(all.highest));
}

RlExtent rl_lane_extent(const RlScene *scene, const RlLaneBox *lane, RlMark from, RlMark to)
{
    const RlRange range = {from, to};
    return lane->series ? rl_series_extent(scene->counters, lane->series, &range)
                        : rl_counter_extent(lane->counter, scene->data->capture,
                                            scene->data->filter.track, &range);
}

/* Even a single leak matters, and no flicker hides it: the value never comes back. */
static gboolean changes_for_good(const RlScene *scene, const RlLaneBox *lane, const RlRange *range)
{
    const RlExtent start = rl_lane_extent(scene, lane, range->from, range->from),
                   later = rl_lane_extent(scene, lane, range->to,
                                          rl_range_whole(scene->data->capture).to);
    return later.lowest > start.highest || later.highest < start.lowest;
}

static gboolean says_something(const RlScene *scene, const RlAxis *axis, const RlLaneBox *lane,
                               const RlRange *range)
{
    const double from = rl_axis_locate(axis, &range->from),
                 step = (rl_axis_locate(axis, &range->to) - from) / STRETCHES;
    RlExtent stretches[STRETCHES];
    RlMark left = range->from;
    for (int i = 1; i <= STRETCHES; i++) {
        const RlMark right = i < STRETCHES ? rl_axis_mark(axis, from + i * step) : range->to;
        stretches[i - 1] = rl_lane_extent(scene, lane, left, right);
        left = right;
    }
    return changes_notably(stretches) || (lane->counter && changes_for_good(scene, lane, range));
}

/* Nearly every counter rises during start-up. So in a capture with frames, a counter is judged only
 * from the first frame to the last. */
GHashTable *rl_quiet_lanes(const RlScene *scene)
{
    const RlDataset *data = scene->data;
    const RlAxis axis = {data->capture, RL_AXIS_TIME, data->track};
    const RlRange range =
        rl_dataset_has_frames(data)
            ? rl_frames_range(data->frames, data->capture, 0, rl_frames_count(data->frames) - 1)
            : rl_range_whole(data->capture);
    const GPtrArray *series = data->capture->facts->series;
    GHashTable *quiet = g_hash_table_new(NULL, NULL);
    for (guint i = 0; scene->counters && i < scene->counters->counters->len; i++) {
        RlCounter *counter = scene->counters->counters->pdata[i];
        if (counter->preset &&
            !says_something(scene, &axis, &(RlLaneBox){.counter = counter}, &range))
            g_hash_table_add(quiet, counter);
    }
    for (guint i = 0; i < series->len; i++)
        if (!says_something(scene, &axis, &(RlLaneBox){.series = series->pdata[i]}, &range))
            g_hash_table_add(quiet, series->pdata[i]);
    return quiet;
}

static gboolean is_idle(const RlScene *scene, guint32 track)
{
    const RlRecords records = rl_records_in_view(scene, track);
    return records.first == records.end;
}

/* A callee is no wider than its caller, so the ranks with a box to read are the first so many. */
guint32 rl_readable_ranks(const RlLayout *layout, guint32 track, guint32 known, guint32 ranks)
{
    g_autofree guint32 *starts = g_new(guint32, (gsize)layout->columns.count + 1);
    g_autofree RlBox *boxes = g_new(RlBox, (gsize)layout->columns.count);
    rl_columns_first_records(&layout->columns, &layout->scene->axis, track, starts);
    guint32 rank = known;
    for (gboolean readable = TRUE; readable && rank < MIN(ranks, RL_PICTURE_ROWS);
         rank += (guint32)readable) {
        const int count =
            rl_timeline_boxes(layout->scene, &layout->columns, starts, track, rank, boxes);
        readable = FALSE;
        for (int i = 0; i < count; i++)
            readable |=
                boxes[i].kind != RL_BOX_DENSE && boxes[i].right - boxes[i].left >= NARROWEST_BOX;
    }
    return rank >= RL_PICTURE_ROWS ? ranks : MIN(MAX(rank, known + 1), ranks);
}

static gboolean has_match(const RlScene *scene, guint32 track, guint32 rank, RlRecords records)
{
    const RlSiblings calls = rl_records_calls(scene->data->capture, track, rank, records);
    return calls.count > 0 && rl_search_first_among(scene->search, calls) != RL_NONE;
}

static RlRankSpan matching_ranks(const RlScene *scene, guint32 track, guint32 end)
{
    const RlRecords records = rl_records_in_view(scene, track);
    guint32 first = 0;
    while (end > 0 && !has_match(scene, track, end - 1, records))
        end--;
    while (first < end && !has_match(scene, track, first, records))
        first++;
    return (RlRankSpan){first, end - first};
}

RlRankSpan rl_marked_ranks(const RlScene *scene, guint32 track, guint32 ranks)
{
    RlRankSpan marked = scene->search ? matching_ranks(scene, track, ranks) : (RlRankSpan){0};
    RlCallRef calls[RL_MAX_EVIDENCE];
    for (guint i = rl_scene_evidence(scene, calls); i-- > 0;)
        if (calls[i].track == track && ranks > 0)
            marked = rl_span_with(marked, MIN(calls[i].rank, ranks - 1));
    for (guint i = 0; i < scene->notes->len && ranks > 0; i++) {
        const RlNote *note = &g_array_index(scene->notes, RlNote, i);
        const RlCallRef call =
            note->range.from.track == track ? rl_scene_note_call(scene, note) : RL_NO_CALL;
        marked = rl_call_exists(call) ? rl_span_with(marked, MIN(call.rank, ranks - 1)) : marked;
    }
    return marked;
}

/* How many outer ranks have one call for nearly all of the thread's time between two positions. */
static guint32 filled_ranks(const RlScene *scene, guint32 track, double left, double right)
{
    const RlAxis *axis = &scene->axis;
    const RlTrack *calls = rl_capture_track(scene->data->capture, track);
    const double from = MAX(left, rl_axis_position(axis, track, 0)),
                 to = MIN(right, rl_axis_position(axis, track, calls->n_records - 1)),
                 margin = (to - from) * (1 - RL_WRAPPER_SHARE) / 2;
    const RlRecords most = {rl_axis_record(axis, track, from + margin, 0),
                            rl_axis_record(axis, track, to - margin, 0)};
    guint32 count = 0;
    RL_BISECT(count, MIN(rl_track_depth(calls, most.first), rl_track_depth(calls, most.end)), rank,
              rl_records_calls(scene->data->capture, track, rank, most).count == 1);
    return count;
}

guint32 rl_first_telling_rank(const RlScene *scene, guint32 track)
{
    return MAX(filled_ranks(scene, track, scene->from, scene->to), 1) - 1;
}

/* A call that only fills the view may be what the view is about, so it must fill the track too. */
guint32 rl_wrapper_ranks(const RlScene *scene, guint32 track)
{
    const guint32 in_view = filled_ranks(scene, track, scene->from, scene->to),
                  in_all = filled_ranks(scene, track, 0, rl_axis_end(&scene->axis)),
                  ranks = rl_ranks_in_view(scene, track);
    return MIN(MIN(in_view, in_all), MAX(ranks, 1) - 1);
}

/* A finding needs none of them. Elsewhere the last one names the thread's job, and a few more are
 * not worth folding. */
guint32 rl_folded_ranks(const RlScene *scene, guint32 track)
{
    const RlFinding *finding = scene->leading;
    const guint32 wrappers = rl_wrapper_ranks(scene, track);
    if (finding && (track == finding->call.track || track == finding->waiter.track))
        return wrappers;
    return wrappers > RL_SHORT_LEAD_IN + 1 ? wrappers - 1 : 0;
}

static void trim_tracks(const RlLayout *layout, RlLanes *lanes, gboolean readable_only)
{
    const RlScene *scene = layout->scene;
    guint64 rows = 0;
    gboolean any_busy = FALSE;
    RlLaneBox lane = {0};
    while (rl_layout_next_track(layout, &lane)) {
        rows += lane.ranks;
        any_busy |= !is_idle(scene, lane.track);
    }
    for (lane = (RlLaneBox){0}; rl_layout_next_track(layout, &lane);) {
        guint32 ranks = lane.ranks;
        const gboolean expanded = scene->view.tracks[lane.track].expanded;
        const RlRankSpan marked = rl_marked_ranks(scene, lane.track, lane.ranks);
        if (!expanded && any_busy && is_idle(scene, lane.track)) {
            ranks = 1;
        } else if (!expanded && readable_only && rows > FEW_ROWS &&
                   lane.next <= MAX_EXAMINED_TRACKS) {
            ranks = rl_readable_ranks(layout, lane.track, 0, lane.ranks);
            const guint32 folded = rl_folded_ranks(scene, lane.track);
            /* Of a thread that only waits, the wrappers are all there is to see. */
            if (marked.count == 0 && scene->shown->len > 1 && folded + 1 < ranks)
                lanes->firsts[lane.track] = folded;
        }
        lanes->rows[lane.track] = MAX(MAX(ranks, marked.first + marked.count), 1);
        lanes->folded |= lanes->firsts[lane.track] > 0;
        lanes->trimmed |= lanes->rows[lane.track] < lane.ranks;
    }
}

static void keep_evidence(const RlLayout *layout, RlLanes *lanes, guint32 most)
{
    RlEvidence evidence = rl_evidence_find(layout->scene);
    rl_evidence_fit(&evidence, layout, most);
    for (guint i = 0; i < evidence.count; i++) {
        const RlEvidenceTrack *track = &evidence.tracks[i];
        lanes->firsts[track->track] = track->rows.first;
        lanes->rows[track->track] = track->rows.first + track->rows.count;
        lanes->folded |= track->rows.first > 0;
        lanes->trimmed |= lanes->rows[track->track] < rl_ranks_in_view(layout->scene, track->track);
    }
    lanes->evidence = TRUE;
}

void rl_lanes_shorten(RlLanes *lanes, const RlScene *scene, int width, guint32 fewer)
{
    const RlLayout layout = rl_layout_for_lanes(scene, width, NULL);
    guint32 rows = 0;
    for (guint32 track = 0; track < scene->data->capture->tracks->len; track++)
        rows += lanes->rows[track] - lanes->firsts[track];
    keep_evidence(&layout, lanes, rows - MIN(fewer, rows));
}

RlLanes *rl_lanes_choose(const RlScene *scene, const RlRange *range, int width, RlLaneChoice choice)
{
    const RlLayout layout = rl_layout_for_lanes(scene, width, NULL);
    const gsize count = (gsize)scene->data->capture->tracks->len +
                        (scene->counters ? scene->counters->counters->len : 0) +
                        scene->data->capture->facts->series->len;
    RlLanes *lanes = g_malloc0(sizeof *lanes + 2 * count * sizeof *lanes->rows);
    lanes->firsts = lanes->rows + count;
    if (choice & RL_LANES_EVIDENCE)
        keep_evidence(&layout, lanes, EVIDENCE_ROWS);
    else if (choice & (RL_LANES_ALL_RANKS | RL_LANES_READABLE_RANKS))
        trim_tracks(&layout, lanes, !(choice & RL_LANES_ALL_RANKS));
    for (RlLaneBox lane = {0}; rl_layout_next_lane(&layout, &lane);) {
        if (lane.track != RL_NONE)
            continue;
        lanes->rows[lane.number] =
            choice & RL_LANES_ALL_COUNTERS ||
            (choice & RL_LANES_EVIDENCE && rl_lane_is_finding_counter(&lane)) ||
            (choice & RL_LANES_NOTABLE_COUNTERS &&
             (rl_lane_is_finding_counter(&lane) ||
              says_something(scene, &scene->axis, &lane, range)));
        lanes->n_counters += lanes->rows[lane.number];
    }
    return lanes;
}
