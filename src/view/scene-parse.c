/* Turns options into a scene. */
#include <rankline/view/scene.h>

#include <rankline/capture/measure.h>

#include <math.h>

#include "anchor.h"
#include "arrangement-private.h"
#include "scene-finding.h"

static gboolean parse_length(const char *text, gint64 *ns, GError **error)
{
    double value;
    if (text && !rl_time_parse(text, &value, error))
        return FALSE;
    *ns = text ? (gint64)MIN(ceil(value), (double)RL_MAX_TICK) : *ns;
    return TRUE;
}

static gboolean read_axis(RlScene *scene, const RlOptions *options, GError **error)
{
    const int axis =
        rl_parse_choice("--axis", options->axis, rl_axis_words, (int)scene->view.axis, error);
    if (axis >= 0 && axis != RL_AXIS_TIME &&
        !rl_require(scene->data->source->facts, RL_CALLS, "--axis", error))
        return FALSE;
    if (axis >= 0)
        rl_scene_set_axis(scene, (RlAxisKind)axis);
    return axis >= 0;
}

static gboolean read_times(RlScene *scene, const RlOptions *options, GError **error)
{
    RlTimeStyle *time = &scene->view.time;
    int since, units;
    if ((since = rl_parse_choice("--timestamps", options->timestamps, rl_since_words,
                                 (int)time->since, error)) < 0 ||
        (units = rl_parse_choice("--units", options->units, rl_units_words, (int)time->units,
                                 error)) < 0)
        return FALSE;
    *time = (RlTimeStyle){(RlSince)since, (RlUnits)units};
    return TRUE;
}

static gboolean read_search_and_budget(RlScene *scene, const RlOptions *options, GError **error)
{
    RlView *view = &scene->view;
    const char *pattern = options->highlight && *options->highlight ? options->highlight : NULL;
    gint64 at_least_ns = 0;
    const gboolean fits = parse_length(options->budget, &view->budget_ns, error) &&
                          (!options->at_least ||
                           rl_require(scene->data->source->facts, RL_CALLS, "--at-least", error)) &&
                          parse_length(options->at_least, &at_least_ns, error);
    if (g_strcmp0(pattern, view->pattern) != 0 || at_least_ns != view->at_least_ns)
        g_clear_pointer(&scene->search, rl_search_unref);
    g_free(view->pattern);
    view->pattern = g_strdup(pattern);
    view->at_least_ns = at_least_ns;
    return fits;
}

static gboolean read_scroll(RlScene *scene, const RlOptions *options, GError **error)
{
    guint32 scroll = 0;
    const gboolean fits = rl_parse_number("--scroll", options->scroll, &scroll, error);
    scene->view.scroll = scroll;
    return fits;
}

static gboolean read_frame(RlScene *scene, const RlOptions *options, GError **error)
{
    const RlSubject whole = rl_scene_subject(scene, NULL);
    guint32 index;
    if (options->from || options->to)
        return rl_fail_invalid(error, _("Give either --frame, or --from and --to."));
    if (!rl_frames_parse(&whole, options->frame, &index, error))
        return FALSE;
    scene->asked = rl_frames_range(whole.frames, whole.capture, index, index);
    scene->axis.track = whole.frames->track;
    rl_scene_fit(scene, &scene->asked);
    return TRUE;
}

static gboolean read_range(RlScene *scene, const RlOptions *options, GError **error)
{
    if (options->frame)
        return read_frame(scene, options, error);
    const RlCapture *capture = scene->data->capture;
    const char *texts[] = {options->from, options->to};
    RlAxis axis = scene->axis;
    RlRange asked = scene->asked;
    RlMark *marks[] = {&asked.from, &asked.to};
    double positions[] = {0, INFINITY};
    for (guint i = 0; i < 2; i++) {
        RlAnchor anchor;
        if (!texts[i])
            continue;
        if (!rl_anchor_parse(scene->data, texts[i], axis.track, &anchor, error))
            return FALSE;
        if (i == 0 && !anchor.is_record && anchor.value >= rl_spread_end(capture))
            return rl_fail_invalid(
                error, _("--from %s is past the end of the capture, which lasts %s."), texts[i],
                rl_duration_text((double)rl_range_duration(&asked)).text);
        axis.track = anchor.track;
        *marks[i] = rl_anchor_mark(capture, &anchor);
        positions[i] = anchor.is_record || axis.kind != RL_AXIS_TIME
                           ? rl_axis_locate(&axis, marks[i])
                           : anchor.value;
    }
    if (asked.from.at > asked.to.at)
        return rl_fail_invalid(error, _("--to must be later than --from."));
    scene->axis = axis;
    scene->asked = asked;
    rl_scene_set_view(scene, positions[0], MIN(positions[1], rl_axis_end(&axis)));
    return TRUE;
}

static gboolean read_selection(RlScene *scene, const RlOptions *options, GError **error)
{
    RlNote selection = {0};
    if (!options->select)
        return TRUE;
    if (!rl_anchor_parse_range(scene->data, scene->data->capture, options->select,
                               scene->axis.track, &selection.range, &selection.on_call, error))
        return FALSE;
    rl_scene_select(scene, rl_scene_note_call(scene, &selection));
    rl_scene_select_range(scene, selection.on_call ? NULL : &selection.range);
    return TRUE;
}

/* A track that the same options collapse stays so. */
static void seek_subject(RlScene *scene, const RlOptions *options)
{
    RlCallRef row = scene->selected;
    if (!rl_call_exists(row) && (scene->view.has_range || options->frame))
        row =
            (RlCallRef){scene->view.has_range ? scene->range.from.track : scene->axis.track, 0, 0};
    scene->visited = row.track;
    scene->sought = options->scroll ? RL_NO_CALL : row;
    if (rl_call_exists(scene->sought) && !options->collapse)
        rl_scene_collapse_track(scene, row.track, FALSE);
    rl_scene_list_tracks(scene);
}

gboolean rl_scene_apply(RlScene *scene, const RlOptions *options, GError **error)
{
    static gboolean (*const steps[])(RlScene *, const RlOptions *, GError **) = {
        read_axis,  read_times,    read_search_and_budget, read_scroll, rl_scene_read_tracks,
        read_range, read_selection};
    gboolean fits = TRUE;
    rl_scene_set_finding(scene, NULL);
    rl_scene_select(scene, RL_NO_CALL);
    rl_scene_select_range(scene, NULL);
    g_clear_pointer(&scene->heights.rows, g_free);
    scene->asked = rl_range_whole(scene->data->capture);
    scene->axis.track = scene->data->track;
    for (gsize i = 0; i < G_N_ELEMENTS(steps); i++)
        fits &= steps[i](scene, options, fits ? error : NULL);
    seek_subject(scene, options);
    return fits;
}

static gboolean read_notes(RlScene *scene, const RlOptions *options, GError **error)
{
    g_autoptr(GArray) notes = rl_notes_new();
    for (char **written = options->notes; written && *written; written++) {
        g_auto(RlNote) note = {0};
        if (!rl_note_parse(*written, &note, error) || !rl_note_place(&note, scene->data, error))
            return FALSE;
        rl_notes_put(notes, &note);
    }
    g_array_unref(rl_scene_set_notes(scene, notes));
    return TRUE;
}

RlScene *rl_scene_new(RlCapture *source, const char *title, const RlOptions *options,
                      RlSceneParts parts, const RlProgress *progress, GError **error)
{
    parts |= options->finding ? RL_WITH_FRAMES | RL_WITH_COUNTERS : 0;
    g_autoptr(RlDataset) data = rl_dataset_new(source, title, options, parts, progress, error);
    g_autoptr(RlScene) scene = data ? rl_scene_new_whole(data) : NULL;
    if (!scene || !rl_scene_apply(scene, options, error) || !read_notes(scene, options, error))
        return NULL;
    if (parts & RL_WITH_COUNTERS &&
        !(scene->counters = rl_counters_load(data->source, options->counters, progress, error)))
        return NULL;
    RlWakeUp wake_up;
    if (!rl_scene_find_wake_up(scene, &wake_up, progress, error))
        return NULL;
    rl_scene_set_wake_up(scene, wake_up);
    if (options->finding && !rl_scene_read_finding(scene, options, progress, error))
        return NULL;
    if (rl_scene_has_query(scene) &&
        !(scene->search = rl_search_new(data->capture, scene->view.pattern, scene->view.at_least_ns,
                                        progress, error)))
        return NULL;
    return g_steal_pointer(&scene);
}

RlCounters *rl_counters_load(RlCapture *capture, const char *path, const RlProgress *progress,
                             GError **error)
{
    g_autoptr(GPtrArray) rules = rl_counter_rules_load(path, error);
    return rules ? rl_counters_new(capture, rules, progress, error) : NULL;
}
