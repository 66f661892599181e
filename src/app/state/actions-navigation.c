/* The window's actions that move the view and the selection. */
#include "actions.h"
#include "state-tracks.h"

#define ZOOM_STEP 1.6
#define PAN_SHARE 0.15

/* At the pointer, or else at the selected call if it is in view, or else at the middle. */
static double zoom_centre(RlState *state)
{
    const RlScene *scene = rl_state_get_scene(state);
    const double pointer = rl_state_get_pointer(state);
    if (pointer >= 0 || !rl_call_exists(scene->selected))
        return pointer >= 0 ? pointer : 0.5;
    const RlCall *call = rl_capture_call(scene->data->capture, scene->selected);
    const double middle = (rl_axis_position(&scene->axis, scene->selected.track, call->enter) +
                           rl_axis_position(&scene->axis, scene->selected.track, call->leave)) /
                          2;
    return middle >= scene->from && middle <= scene->to
               ? (middle - scene->from) / (scene->to - scene->from)
               : 0.5;
}

static void zoom(GSimpleAction *action, GVariant *direction, gpointer state)
{
    rl_state_zoom(state, zoom_centre(state),
                  g_variant_get_int32(direction) > 0 ? ZOOM_STEP : 1 / ZOOM_STEP);
}

static void pan(GSimpleAction *action, GVariant *direction, gpointer data)
{
    const RlScene *scene = rl_state_get_scene(data);
    const double shift = (scene->to - scene->from) * PAN_SHARE * g_variant_get_int32(direction);
    rl_state_set_visible(data, scene->from + shift, scene->to + shift);
}

static void fit_all(GSimpleAction *action, GVariant *unused, gpointer data)
{
    const RlRange whole = rl_range_whole(rl_state_get_scene(data)->data->capture);
    rl_state_fit(data, &whole);
}

static void fit(GSimpleAction *action, GVariant *unused, gpointer data)
{
    RlRange range;
    if (rl_scene_selection(rl_state_get_scene(data), &range))
        rl_state_fit(data, &range);
}

static void select_as_range(GSimpleAction *action, GVariant *unused, gpointer data)
{
    const RlScene *scene = rl_state_get_scene(data);
    const RlRange range = rl_call_exists(scene->selected) && !scene->view.has_range
                              ? rl_range_of_call(scene->data->capture, scene->selected)
                              : rl_scene_visible(scene);
    rl_state_select_range(data, &range);
}

static void deselect(GSimpleAction *action, GVariant *unused, gpointer data)
{
    RlState *state = data;
    if (rl_state_get_scene(state)->view.has_range)
        rl_state_select_range(state, NULL);
    else if (rl_scene_has_query(rl_state_get_scene(state)))
        rl_state_search(state, NULL, 0);
    else
        rl_state_select(state, RL_NO_CALL, FALSE);
}

/* The first call at rank 0 that ends in or after the view. */
static RlCallRef first_in_view(const RlScene *scene)
{
    const guint32 track = rl_scene_current_track(scene);
    if (track == RL_NONE)
        return RL_NO_CALL;
    const RlSiblings roots = rl_track_roots(scene->data->capture, track);
    if (roots.count == 0)
        return RL_NO_CALL;
    const guint32 record = rl_axis_record(&scene->axis, track, scene->from, 0);
    const guint32 index =
        rl_track_find_call(rl_capture_track(scene->data->capture, track), 0, record);
    return (RlCallRef){track, 0, MIN(index, roots.count - 1)};
}

static RlCallRef neighbour(const RlScene *scene, const char *way)
{
    RlCallRef call = scene->selected;
    if (!rl_call_exists(call))
        return first_in_view(scene);
    if (g_str_equal(way, "parent"))
        return rl_call_parent(scene->data->capture, call);
    if (g_str_equal(way, "child"))
        return rl_call_children(scene->data->capture, call).first;
    /* Past the last sibling comes the next call of the same rank. */
    call.index += g_str_equal(way, "next") ? 1 : RL_NONE;
    return call.index < rl_track_row(rl_capture_track(scene->data->capture, call.track), call.rank)
                            ->length
               ? call
               : RL_NO_CALL;
}

static void move(GSimpleAction *action, GVariant *way, gpointer data)
{
    const RlCallRef call = neighbour(rl_state_get_scene(data), g_variant_get_string(way, NULL));
    if (rl_call_exists(call))
        rl_state_approach(data, call);
}

static void step_match(GSimpleAction *action, GVariant *direction, gpointer state)
{
    rl_state_step_match(state, g_variant_get_int32(direction));
}

static void step_same(GSimpleAction *action, GVariant *direction, gpointer state)
{
    rl_state_step_same(state, g_variant_get_int32(direction));
}

/* From the frame in the middle of the view; or, when the view is wide, from its edge. */
static void go_to_frame(RlState *state, int direction, gint64 longer_than)
{
    const RlScene *scene = rl_state_get_scene(state);
    const RlFrames *frames = scene->data->frames;
    const RlFrameSummary shown = rl_frames_summarise(
        &(RlSubject){scene->data->capture, rl_scene_visible(scene), scene->data->frames});
    const guint32 middle =
        rl_axis_record(&scene->axis, frames->track, (scene->from + scene->to) / 2, 0);
    gint64 index = (gint64)rl_frames_before(
                       frames, rl_record_to_source(scene->data->capture, frames->track, middle)) -
                   1 + direction;
    if (shown.end - shown.first > 8)
        index = direction > 0 ? shown.first : shown.end - 1;
    while (index >= 0 && index < rl_frames_count(frames) &&
           rl_frames_get(frames, (guint32)index)->duration_ns <= longer_than)
        index += direction;
    if (index >= 0 && index < rl_frames_count(frames))
        rl_state_show_frame(state, (guint32)index);
    else
        rl_state_say(state, _("There is no such frame in that direction."));
}

static void step_frame(GSimpleAction *action, GVariant *direction, gpointer state)
{
    go_to_frame(state, g_variant_get_int32(direction), -1);
}

static void step_slow_frame(GSimpleAction *action, GVariant *direction, gpointer data)
{
    RlState *state = data;
    go_to_frame(state, g_variant_get_int32(direction),
                rl_frames_allowance(rl_state_get_scene(state)->data->frames,
                                    rl_state_get_scene(state)->view.budget_ns));
}

static void toggle_track(GSimpleAction *action, GVariant *unused, gpointer state)
{
    const guint32 track = rl_scene_current_track(rl_state_get_scene(state));
    if (track != RL_NONE)
        rl_state_toggle_track(state, track);
}

static void step_track(GSimpleAction *action, GVariant *direction, gpointer data)
{
    const RlScene *scene = rl_state_get_scene(data);
    const int step = g_variant_get_int32(direction);
    for (guint32 track = rl_scene_next_track(scene, rl_scene_current_track(scene), step);
         track != RL_NONE; track = rl_scene_next_track(scene, track, step)) {
        const RlTrack *calls = rl_capture_track(scene->data->capture, track);
        if (calls->n_records > 0) {
            const guint32 record =
                MIN(rl_axis_record(&scene->axis, track, scene->from, 0), calls->n_records - 1);
            const RlCallRef call = rl_call_at_record(scene->data->capture, track, record);
            rl_state_approach(data, rl_call_ancestor(scene->data->capture, call, 0));
            return;
        }
    }
}

void rl_actions_add_navigation(GActionMap *map, RlState *state)
{
    static const GActionEntry entries[] = {
        RL_ACTION("zoom", zoom, "i"),
        RL_ACTION("pan", pan, "i"),
        RL_ACTION("fit", fit, NULL),
        RL_ACTION("fit-all", fit_all, NULL),
        RL_ACTION("select-range", select_as_range, NULL),
        RL_ACTION("deselect", deselect, NULL),
        RL_ACTION("move", move, "s"),
        RL_ACTION("step-match", step_match, "i"),
        RL_ACTION("step-same", step_same, "i"),
        RL_ACTION("step-frame", step_frame, "i"),
        RL_ACTION("step-slow-frame", step_slow_frame, "i"),
        RL_ACTION("step-track", step_track, "i"),
        RL_ACTION("toggle-track", toggle_track, NULL),
    };
    g_action_map_add_action_entries(map, entries, G_N_ELEMENTS(entries), state);
    rl_actions_add_property(map, state, "axis");
}
