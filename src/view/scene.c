/* A scene's life, and the changes that exploring makes to it. */
#include <rankline/view/scene.h>

#include <math.h>
#include <rankline/capture/measure.h>

#include "arrangement-private.h"

#define FIT_MARGIN 0.03
/* A revealed call takes at least this share of the view, so that it can be found and read. */
#define REVEALED_SHARE 0.004
#define ZOOMED_SHARE 0.12
/* A stored range comes back rounded, by far less than this share of its length. */
#define SAME_SHARE 1e-4

RlScene *rl_scene_new_whole(RlDataset *dataset)
{
    const RlAxisKind axis = dataset->source->facts->coarse ? RL_AXIS_SPREAD : RL_AXIS_TIME;
    RlScene *scene = g_new(RlScene, 1);
    *scene = (RlScene){.data = rl_dataset_ref(dataset),
                       .view = {.axis = axis,
                                .collapsed = g_new0(guint8, dataset->source->tracks->len),
                                .tracks = g_new(RlTrackView, dataset->source->tracks->len),
                                .order = g_new(guint32, dataset->source->tracks->len),
                                .call = RL_NO_CALL_RECORD,
                                .budget_ns = RL_DEFAULT_BUDGET_NS,
                                .time = {RL_SINCE_START, RL_UNITS_PLAIN}},
                       .axis = {dataset->capture, axis, dataset->track},
                       .selected = RL_NO_CALL,
                       .wake_up = RL_NO_WAKE_UP,
                       .sought = RL_NO_CALL,
                       .asked = rl_range_whole(dataset->capture),
                       .notes = rl_notes_new()};
    rl_scene_reset_tracks(scene);
    rl_scene_set_view(scene, 0, rl_axis_end(&scene->axis));
    return scene;
}

/* Notes and the list of tracks are replaced, never changed, so copies share them. */
RlScene *rl_scene_copy(const RlScene *scene)
{
    RlScene *copy = g_memdup2(scene, sizeof *scene);
    copy->data = rl_dataset_ref(scene->data);
    const gsize tracks = scene->data->source->tracks->len;
    copy->view.collapsed = g_memdup2(scene->view.collapsed, tracks);
    copy->view.tracks = g_memdup2(scene->view.tracks, tracks * sizeof(RlTrackView));
    copy->view.order = g_memdup2(scene->view.order, tracks * sizeof(guint32));
    copy->view.track_filter = g_strdup(scene->view.track_filter);
    copy->shown = g_array_ref(scene->shown);
    copy->heights.rows = g_memdup2(scene->heights.rows, tracks * sizeof(RlRankSpan));
    copy->heights.quiet = scene->heights.quiet ? g_hash_table_ref(scene->heights.quiet) : NULL;
    copy->view.pattern = g_strdup(scene->view.pattern);
    copy->search = scene->search ? rl_search_ref(scene->search) : NULL;
    copy->counters = scene->counters ? rl_counters_ref(scene->counters) : NULL;
    copy->finding = scene->finding ? rl_finding_ref(scene->finding) : NULL;
    copy->leading = scene->leading ? rl_finding_ref(scene->leading) : NULL;
    copy->notes = g_array_ref(scene->notes);
    return copy;
}

void rl_scene_free(RlScene *scene)
{
    g_clear_pointer(&scene->search, rl_search_unref);
    g_clear_pointer(&scene->counters, rl_counters_unref);
    g_clear_pointer(&scene->finding, rl_finding_unref);
    g_clear_pointer(&scene->leading, rl_finding_unref);
    rl_dataset_unref(scene->data);
    g_array_unref(scene->notes);
    g_array_unref(scene->shown);
    g_free(scene->heights.rows);
    g_clear_pointer(&scene->heights.quiet, g_hash_table_unref);
    g_free(scene->view.collapsed);
    g_free(scene->view.tracks);
    g_free(scene->view.order);
    g_free(scene->view.track_filter);
    g_free(scene->view.pattern);
    g_free(scene);
}

RlSubject rl_scene_subject(const RlScene *scene, const RlRange *otherwise)
{
    return (RlSubject){scene->data->capture,
                       scene->view.has_range ? scene->range
                       : otherwise           ? *otherwise
                                             : rl_range_whole(scene->data->capture),
                       scene->data->frames};
}

static double clamp_width(const RlScene *scene, double width)
{
    const double end = rl_axis_end(&scene->axis),
                 tick = (double)rl_spread_width(scene->data->capture->facts);
    const double least = scene->axis.kind == RL_AXIS_ORDER  ? 1
                         : scene->axis.kind == RL_AXIS_TIME ? tick
                                                            : 0.01;
    /* A double must still tell one pixel column from the next. */
    return MIN(MAX(width, MAX(least, end * 1e-12)), end);
}

static void set_positions(RlScene *scene, double from, double to)
{
    /* With no time order there is no timeline, and no part of it to look at. */
    const double width = scene->data->capture->facts->positions == RL_POSITIONS_UNORDERED
                             ? rl_axis_end(&scene->axis)
                             : clamp_width(scene, to - from);
    from -= (width - (to - from)) / 2;
    scene->from = CLAMP(from, 0, rl_axis_end(&scene->axis) - width);
    scene->to = scene->from + width;
}

static void anchor_positions(RlScene *scene)
{
    const RlCapture *capture = scene->data->capture;
    const RlRange whole = rl_range_whole(scene->data->source),
                  visible = rl_range_to_source(capture, rl_scene_visible(scene));
    scene->view.visible = (RlRange){scene->from > 0 ? visible.from : whole.from,
                                    scene->to < rl_axis_end(&scene->axis) ? visible.to : whole.to};
}

void rl_scene_set_view(RlScene *scene, double from, double to)
{
    set_positions(scene, from, to);
    anchor_positions(scene);
}

void rl_scene_zoom(RlScene *scene, double fraction, double factor)
{
    const double old = scene->to - scene->from, width = clamp_width(scene, old / factor);
    const double from = scene->from + (old - width) * fraction;
    rl_scene_set_view(scene, from, from + width);
}

static void show_range(RlScene *scene, const RlRange *range, double margin)
{
    const double from = rl_axis_locate(&scene->axis, &range->from),
                 to = rl_axis_locate(&scene->axis, &range->to);
    margin *= to - from;
    /* On Time, calls at the very ends are hairlines on the edge of the view. */
    if (scene->axis.kind == RL_AXIS_TIME)
        margin = MAX(margin, (double)rl_spread_width(scene->data->capture->facts) / 2);
    set_positions(scene, from - margin, to + margin);
}

void rl_scene_fit(RlScene *scene, const RlRange *range)
{
    show_range(scene, range, FIT_MARGIN);
    anchor_positions(scene);
}

typedef struct {
    double from, to;
    gboolean too_narrow, in_view;
} Sighting;

static Sighting sight(const RlScene *scene, RlCallRef call)
{
    const RlCall *records = rl_capture_call(scene->data->capture, call);
    const double from = rl_axis_position(&scene->axis, call.track, records->enter),
                 to = rl_axis_position(&scene->axis, call.track, records->leave);
    const double width = scene->to - scene->from;
    return (Sighting){from, to,
                      to > from && to - from<width * REVEALED_SHARE, to - from> width
                          ? from < scene->to && to > scene->from
                          : from >= scene->from && to <= scene->to};
}

void rl_scene_reveal(RlScene *scene, RlCallRef call)
{
    const Sighting seen = sight(scene, call);
    rl_scene_seek(scene, call.track, call.rank);
    if (seen.in_view && !seen.too_narrow)
        return;
    const double length = seen.to - seen.from,
                 width = seen.too_narrow ? length / ZOOMED_SHARE : scene->to - scene->from;
    const double left = seen.from - MAX((width - length) / 2, width * FIT_MARGIN);
    rl_scene_set_view(scene, left, left + width);
    scene->heights.stale = TRUE;
}

void rl_scene_approach(RlScene *scene, RlCallRef call)
{
    const Sighting seen = sight(scene, call);
    rl_scene_seek_nearby(scene, call.track, call.rank);
    if (seen.in_view && !seen.too_narrow)
        return;
    const double old = scene->to - scene->from,
                 width = seen.too_narrow
                             ? clamp_width(scene, (seen.to - seen.from) / REVEALED_SHARE)
                             : old;
    /* The call keeps its place on the screen, if it has one. Its start matters most. */
    const double left = seen.from - CLAMP((seen.from - scene->from) / old, 0, 1) * width,
                 margin = width * FIT_MARGIN;
    const double from = MIN(MAX(left, seen.to + margin - width), seen.from - margin);
    rl_scene_set_view(scene, from, from + width);
}

guint32 rl_scene_selected_frame(const RlScene *scene)
{
    const RlFrames *frames = scene->data->frames;
    const RlCapture *capture = scene->data->capture;
    const RlRange *range = &scene->range;
    if (!frames || !scene->view.has_range)
        return RL_NONE;
    const double middle = (range->from.at + range->to.at) / 2;
    guint32 index = 0;
    RL_BISECT(index, rl_frames_count(frames), i,
              rl_frames_range(frames, capture, i, i).to.at < middle);
    if (index == rl_frames_count(frames))
        return RL_NONE;
    const RlRange frame = rl_frames_range(frames, capture, index, index);
    const double error = fabs(frame.from.at - range->from.at) + fabs(frame.to.at - range->to.at);
    return error <= (frame.to.at - frame.from.at) * SAME_SHARE ? index : RL_NONE;
}

RlRange rl_scene_visible(const RlScene *scene)
{
    const RlRange whole = rl_range_whole(scene->data->capture);
    return (RlRange){scene->from > 0 ? rl_axis_mark(&scene->axis, scene->from) : whole.from,
                     scene->to < rl_axis_end(&scene->axis) ? rl_axis_mark(&scene->axis, scene->to)
                                                           : whole.to};
}

gboolean rl_scene_selection(const RlScene *scene, RlRange *range)
{
    if (!scene->view.has_range && !rl_call_exists(scene->selected))
        return FALSE;
    *range = scene->view.has_range ? scene->range
                                   : rl_range_of_call(scene->data->capture, scene->selected);
    return TRUE;
}

/* The view is left as it is, so that going back to an axis or showing all again loses nothing. */
static void show_visible_range(RlScene *scene)
{
    const RlRange visible = rl_range_from_source(scene->data->capture, scene->view.visible);
    show_range(scene, &visible, 0);
}

void rl_scene_set_axis(RlScene *scene, RlAxisKind kind)
{
    /* The other axes give each call a width, and a sampled profile has no calls. */
    scene->axis.kind = scene->view.axis =
        rl_has(scene->data->source->facts, RL_CALLS) ? kind : RL_AXIS_TIME;
    if (rl_call_exists(scene->selected))
        scene->axis.track = scene->selected.track;
    show_visible_range(scene);
}

void rl_scene_select(RlScene *scene, RlCallRef call)
{
    const RlCapture *capture = scene->data->capture;
    scene->selected = call;
    scene->wake_up = RL_NO_WAKE_UP;
    scene->view.call =
        !rl_call_exists(call)
            ? RL_NO_CALL_RECORD
            : (RlCallRecord){
                  call.track,
                  rl_record_to_source(capture, call.track, rl_capture_call(capture, call)->enter)};
}

void rl_scene_select_range(RlScene *scene, const RlRange *range)
{
    scene->view.has_range = range != NULL;
    if (range) {
        scene->range = *range;
        scene->view.range = rl_range_to_source(scene->data->capture, *range);
    }
}

/* A call of the source, or RL_NO_CALL if it is hidden. */
static RlCallRef find_shown(const RlCapture *capture, RlCallRecord call)
{
    if (call.track == RL_NONE)
        return RL_NO_CALL;
    const guint32 record = rl_record_from_source(capture, call.track, call.enter);
    return rl_record_to_source(capture, call.track, record) == call.enter
               ? rl_call_at_record(capture, call.track, record)
               : RL_NO_CALL;
}

RlCallRef rl_scene_note_call(const RlScene *scene, const RlNote *note)
{
    return note->on_call ? find_shown(scene->data->capture, (RlCallRecord){note->range.from.track,
                                                                           note->range.from.record})
                         : RL_NO_CALL;
}

RlScene *rl_scene_with_dataset(const RlScene *scene, RlDataset *dataset)
{
    RlScene *next = rl_scene_copy(scene);
    RlCapture *capture = dataset->capture;
    g_clear_pointer(&next->search, rl_search_unref);
    g_clear_pointer(&next->finding, rl_finding_unref);
    g_clear_pointer(&next->leading, rl_finding_unref);
    next->wake_up = RL_NO_WAKE_UP;
    if (!rl_scene_is_reordered(scene))
        memcpy(next->view.order, dataset->order, dataset->source->tracks->len * sizeof(guint32));
    rl_dataset_unref(next->data);
    next->data = rl_dataset_ref(dataset);
    next->asked = rl_range_whole(capture);
    next->axis.capture = capture;
    if (rl_capture_track(capture, next->axis.track)->n_records == 0)
        next->axis.track = dataset->track;
    rl_scene_list_tracks(next);
    next->selected = find_shown(capture, next->view.call);
    if (next->view.has_range)
        next->range = rl_range_from_source(capture, next->view.range);
    /* Hiding moves nothing on Time. */
    if (next->view.axis != RL_AXIS_TIME)
        show_visible_range(next);
    return next;
}
