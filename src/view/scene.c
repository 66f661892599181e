/* A scene's life, and the changes that exploring makes to it. */
#include "scene-private.h"

#define FIT_MARGIN 0.03
/* A revealed call takes at least this share of the view, so that it can be found and read. */
#define REVEALED_SHARE 0.004
#define ZOOMED_SHARE 0.12

static void clear_note(gpointer note)
{
    g_free(((RlNote *)note)->text);
    g_free(((RlNote *)note)->anchor);
}

static GArray *new_notes(void)
{
    GArray *notes = g_array_new(FALSE, FALSE, sizeof(RlNote));
    g_array_set_clear_func(notes, clear_note);
    return notes;
}

RlScene *rl_scene_new_plain(RlCapture *source, const char *title)
{
    RlScene *scene = g_new(RlScene, 1);
    *scene = (RlScene){.title = g_strdup(title),
                       .source = rl_capture_ref(source),
                       .filter = {NULL, RL_NONE, RL_NONE},
                       .budget_ns = RL_DEFAULT_BUDGET_NS,
                       .collapsed = g_new0(guint8, source->tracks->len),
                       .time = {RL_SINCE_START, RL_UNITS_PLAIN},
                       .selected = RL_NO_CALL,
                       .notes = new_notes()};
    return scene;
}

RlScene *rl_scene_copy(const RlScene *scene)
{
    RlScene *copy = g_memdup2(scene, sizeof *scene);
    copy->title = g_strdup(scene->title);
    copy->source = rl_capture_ref(scene->source);
    copy->capture = rl_capture_ref(scene->capture);
    copy->filter.hide = g_strdupv(scene->filter.hide);
    copy->marker = g_strdup(scene->marker);
    copy->wait = g_strdupv(scene->wait);
    copy->frames = scene->frames ? rl_frames_ref(scene->frames) : NULL;
    copy->counters = scene->counters ? rl_counters_ref(scene->counters) : NULL;
    copy->collapsed = g_memdup2(scene->collapsed, scene->source->tracks->len);
    copy->pattern = g_strdup(scene->pattern);
    copy->search = scene->search ? rl_search_ref(scene->search) : NULL;
    copy->notes = g_array_append_vals(new_notes(), scene->notes->data, scene->notes->len);
    for (guint i = 0; i < copy->notes->len; i++) {
        RlNote *note = &g_array_index(copy->notes, RlNote, i);
        note->text = g_strdup(note->text);
        note->anchor = g_strdup(note->anchor);
    }
    return copy;
}

void rl_scene_free(RlScene *scene)
{
    g_clear_pointer(&scene->search, rl_search_unref);
    g_clear_pointer(&scene->counters, rl_counters_unref);
    g_clear_pointer(&scene->frames, rl_frames_unref);
    g_clear_pointer(&scene->capture, rl_capture_unref);
    rl_capture_unref(scene->source);
    g_array_unref(scene->notes);
    g_strfreev(scene->filter.hide);
    g_free(scene->collapsed);
    g_free(scene->pattern);
    g_free(scene->marker);
    g_strfreev(scene->wait);
    g_free(scene->title);
    g_free(scene);
}

RlSubject rl_scene_subject(const RlScene *scene, const RlRange *otherwise)
{
    return (RlSubject){scene->capture,
                       scene->has_range ? scene->range
                       : otherwise      ? *otherwise
                                        : rl_range_whole(scene->capture),
                       scene->frames};
}

static double clamp_width(const RlScene *scene, double width)
{
    const double end = rl_axis_end(&scene->axis),
                 tick = (double)rl_spread_width(scene->capture->facts);
    const double least = scene->axis.kind == RL_AXIS_ORDER  ? 1
                         : scene->axis.kind == RL_AXIS_TIME ? tick
                                                            : 0.01;
    /* A double must still tell one pixel column from the next. */
    return MIN(MAX(width, MAX(least, end * 1e-12)), end);
}

void rl_scene_set_view(RlScene *scene, double from, double to)
{
    const double width = clamp_width(scene, to - from);
    from -= (width - (to - from)) / 2;
    scene->from = CLAMP(from, 0, rl_axis_end(&scene->axis) - width);
    scene->to = scene->from + width;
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
        margin = MAX(margin, (double)rl_spread_width(scene->capture->facts) / 2);
    rl_scene_set_view(scene, from - margin, to + margin);
}

void rl_scene_fit(RlScene *scene, const RlRange *range)
{
    show_range(scene, range, FIT_MARGIN);
}

void rl_scene_reveal(RlScene *scene, RlCallRef call)
{
    const RlCall *records = rl_capture_call(scene->capture, call);
    const double from = rl_axis_position(&scene->axis, call.track, records->enter),
                 to = rl_axis_position(&scene->axis, call.track, records->leave);
    double width = scene->to - scene->from;
    const gboolean too_narrow = to > from && to - from < width * REVEALED_SHARE;
    const gboolean in_view = to - from > width ? from < scene->to && to > scene->from
                                               : from >= scene->from && to <= scene->to;
    scene->collapsed[call.track] = FALSE;
    if (in_view && !too_narrow)
        return;
    width = too_narrow ? (to - from) / ZOOMED_SHARE : width;
    const double left = from - MAX((width - (to - from)) / 2, width * FIT_MARGIN);
    rl_scene_set_view(scene, left, left + width);
}

RlRange rl_scene_visible(const RlScene *scene)
{
    const RlRange whole = rl_range_whole(scene->capture);
    return (RlRange){scene->from > 0 ? rl_axis_mark(&scene->axis, scene->from) : whole.from,
                     scene->to < rl_axis_end(&scene->axis) ? rl_axis_mark(&scene->axis, scene->to)
                                                           : whole.to};
}

gboolean rl_scene_selection(const RlScene *scene, RlRange *range)
{
    if (!scene->has_range && !rl_call_exists(scene->selected))
        return FALSE;
    *range = scene->has_range ? scene->range : rl_range_of_call(scene->capture, scene->selected);
    return TRUE;
}

void rl_scene_set_axis(RlScene *scene, RlAxisKind kind)
{
    if (scene->from != scene->before_switch.from || scene->to != scene->before_switch.to)
        scene->before_switch.range = rl_scene_visible(scene);
    scene->axis.kind = kind;
    if (rl_call_exists(scene->selected))
        scene->axis.track = scene->selected.track;
    show_range(scene, &scene->before_switch.range, 0);
    scene->before_switch.from = scene->from;
    scene->before_switch.to = scene->to;
}

static guint find_note(const RlScene *scene, const RlRange *range, gboolean on_call)
{
    guint i = 0;
    for (; i < scene->notes->len; i++) {
        const RlNote *note = &g_array_index(scene->notes, RlNote, i);
        if (note->on_call == on_call && note->range.from.track == range->from.track &&
            note->range.from.record == range->from.record &&
            note->range.to.record == range->to.record &&
            (on_call || ABS(note->range.from.ns - range->from.ns) <= 1))
            break;
    }
    return i;
}

/* The selection, in the source. FALSE if there is none. */
static gboolean selection_anchor(const RlScene *scene, RlRange *range)
{
    if (scene->has_range) {
        *range = rl_range_to_source(scene->capture, scene->range);
    } else if (rl_call_exists(scene->selected)) {
        const guint32 track = scene->selected.track;
        const guint32 enter = rl_record_to_source(
            scene->capture, track, rl_capture_call(scene->capture, scene->selected)->enter);
        *range = rl_range_of_call(scene->source, rl_call_at_record(scene->source, track, enter));
    }
    return scene->has_range || rl_call_exists(scene->selected);
}

const RlNote *rl_scene_selected_note(const RlScene *scene)
{
    RlRange range;
    const guint at = selection_anchor(scene, &range) ? find_note(scene, &range, !scene->has_range)
                                                     : scene->notes->len;
    return at < scene->notes->len ? &g_array_index(scene->notes, RlNote, at) : NULL;
}

void rl_scene_put_note(RlScene *scene, RlNote note)
{
    g_autofree char *text = g_strstrip(g_strdelimit(g_strdup(note.text), "\r\n\t", ' '));
    const guint old = find_note(scene, &note.range, note.on_call);
    if (old < scene->notes->len)
        g_array_remove_index(scene->notes, old);
    if (!*text)
        return;
    guint at = 0;
    while (at < scene->notes->len &&
           g_array_index(scene->notes, RlNote, at).range.from.at <= note.range.from.at)
        at++;
    note.text = rl_text_safe(text, strlen(text));
    note.anchor = g_strdup(note.anchor);
    g_array_insert_val(scene->notes, at, note);
}

void rl_scene_annotate(RlScene *scene, const char *text)
{
    g_autofree char *copy = g_strdup(text);
    RlNote note = {.on_call = !scene->has_range, .text = copy};
    if (selection_anchor(scene, &note.range))
        rl_scene_put_note(scene, note);
}

RlCallRef rl_scene_note_call(const RlScene *scene, const RlNote *note)
{
    const guint32 track = note->range.from.track,
                  record = rl_record_from_source(scene->capture, track, note->range.from.record);
    if (!note->on_call ||
        rl_record_to_source(scene->capture, track, record) != note->range.from.record)
        return RL_NO_CALL;
    return rl_call_at_record(scene->capture, track, record);
}
