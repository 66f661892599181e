/* Turns options into a scene. */
#include <math.h>

#include "scene-private.h"

/* A time since the start, or a record of the source: "@12.5", or "@12.5/3" in the third track. */
typedef struct {
    gboolean is_record;
    double value;
    guint32 track;
} Place;

G_GNUC_PRINTF(2, 3)
static gboolean invalid(GError **error, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_propagate_error(error, g_error_new_valist(RL_ERROR, RL_ERROR_INVALID, format, arguments));
    va_end(arguments);
    return FALSE;
}

static gboolean parse_track(const RlCapture *capture, const char *text, guint32 *track,
                            GError **error)
{
    guint64 number;
    if (g_ascii_string_to_unsigned(text, 10, 1, capture->tracks->len, &number, NULL)) {
        *track = (guint32)number - 1;
        return TRUE;
    }
    g_autoptr(GString) all = g_string_new(NULL);
    guint partial = 0, exact = 0;
    for (guint32 i = 0; i < capture->tracks->len; i++) {
        const char *name = rl_capture_track(capture, i)->name;
        if (name && strstr(name, text)) {
            const gboolean whole = g_str_equal(name, text);
            *track = whole || exact == 0 ? i : *track;
            exact += (guint)whole;
            partial++;
        }
        if (i < 40)
            g_string_append_printf(all, "\n  %u  %s", i + 1, name ? name : "");
    }
    return exact == 1 || partial == 1 ||
           invalid(error, _("“%s” does not pick out one track. Give a number or a name:%s"), text,
                   all->str);
}

static gboolean parse_place(const RlScene *scene, const char *text, Place *place, GError **error)
{
    *place = (Place){.is_record = *text == '@', .track = scene->axis.track};
    if (!place->is_record)
        return rl_time_parse(text, &place->value, error);
    char *rest;
    place->value = g_ascii_strtod(text + 1, &rest);
    /* As recorded, the tracks of a file's inferred threads are all one. */
    if (*rest == '/' &&
        !(scene->threads == RL_THREADS_RECORDED && scene->source->tracks->len == 1) &&
        !parse_track(scene->source, rest + 1, &place->track, error))
        return FALSE;
    const guint32 records = rl_count_file_records(scene->source, place->track);
    return (g_ascii_isdigit(text[1]) && (!*rest || *rest == '/') && place->value <= records) ||
           invalid(error,
                   _("There is no record %s. Records are numbered from @0, and there are %u."),
                   text, records);
}

/* Inside a tick, a time is a position on the Spread of the file as it was written. */
static RlMark mark_at_time(const RlCapture *capture, guint32 track, double at)
{
    const RlCapture *recorded = capture->facts->recorded;
    const RlMark mark = rl_mark_at(capture, track, MIN(at, rl_spread_end(capture)));
    if (!recorded || capture->source)
        return mark;
    const guint32 record =
        rl_record_from_file(capture, track, rl_spread_record(recorded, 0, at, 0));
    return record == mark.record ? mark : rl_mark_move(capture, mark, record);
}

/* `capture` is the scene's source, or the capture that it shows. */
static RlMark mark_of(const RlCapture *capture, const Place *place)
{
    if (!place->is_record)
        return mark_at_time(capture, place->track, place->value);
    const RlCapture *source = capture->source ? capture->source : capture;
    const guint32 whole = (guint32)place->value;
    const guint32 record = rl_record_from_source(capture, place->track,
                                                 rl_record_from_file(source, place->track, whole));
    if (place->value == whole || rl_record_number(capture, place->track, record) != whole)
        return rl_mark_before(capture, place->track, record);
    return rl_axis_mark(&(RlAxis){capture, RL_AXIS_ORDER, place->track},
                        record + (place->value - whole));
}

/* "@N" for a call, or "PLACE..PLACE" for a range of `capture`. A call's range is in the source. */
static gboolean parse_anchor(const RlScene *scene, const RlCapture *capture, const char *text,
                             RlRange *range, gboolean *on_call, GError **error)
{
    const char *dots = strstr(text, "..");
    g_autofree char *first = g_strndup(text, dots ? (gsize)(dots - text) : strlen(text));
    Place from, to;
    *on_call = !dots;
    if (!parse_place(scene, first, &from, error) ||
        (dots && !parse_place(scene, dots + 2, &to, error)))
        return FALSE;
    if (dots) {
        *range = (RlRange){mark_of(capture, &from), mark_of(capture, &to)};
        return range->from.at <= range->to.at ||
               invalid(error, _("The range %s ends before it begins."), text);
    }
    if (!from.is_record || from.value >= rl_count_file_records(scene->source, from.track))
        return invalid(
            error, _("“%s” is neither a call’s record, such as @12, nor a range, such as 1s..2s."),
            text);
    *range = rl_range_of_call(scene->source,
                              rl_call_in_file(scene->source, from.track, (guint32)from.value));
    return TRUE;
}

static gboolean parse_length(const char *text, gint64 *ns, GError **error)
{
    double value;
    if (text && !rl_time_parse(text, &value, error))
        return FALSE;
    *ns = text ? (gint64)MIN(ceil(value), (double)RL_MAX_TICK) : *ns;
    return TRUE;
}

static gboolean parse_number(const char *option, const char *text, guint32 *number, GError **error)
{
    guint64 value = *number;
    if (text && !g_ascii_string_to_unsigned(text, 10, 0, G_MAXINT32, &value, NULL))
        return invalid(error, _("%s takes a whole number, not “%s”."), option, text);
    *number = (guint32)value;
    return TRUE;
}

static gboolean read_settings(RlScene *scene, const RlOptions *options, GError **error)
{
    int axis, since, units;
    guint32 scroll = 0;
    if ((axis = rl_parse_choice("--axis", options->axis, rl_axis_words,
                                scene->source->facts->coarse ? RL_AXIS_SPREAD : RL_AXIS_TIME,
                                error)) < 0 ||
        (since = rl_parse_choice("--timestamps", options->timestamps, rl_since_words,
                                 RL_SINCE_START, error)) < 0 ||
        (units = rl_parse_choice("--units", options->units, rl_units_words, RL_UNITS_PLAIN,
                                 error)) < 0 ||
        !rl_options_listing_mode(options, &scene->listing, error) ||
        !parse_length(options->budget, &scene->budget_ns, error) ||
        !parse_length(options->at_least, &scene->at_least_ns, error) ||
        !parse_number("--scroll", options->scroll, &scroll, error) ||
        !parse_number("--max-rank", options->max_rank, &scene->filter.max_rank, error) ||
        (options->track &&
         !parse_track(scene->source, options->track, &scene->filter.track, error)))
        return FALSE;
    for (char **name = options->collapse; name && *name; name++) {
        guint32 track = 0;
        if (!parse_track(scene->source, *name, &track, error))
            return FALSE;
        scene->collapsed[track] = TRUE;
    }
    scene->axis.kind = (RlAxisKind)axis;
    scene->time = (RlTimeStyle){(RlSince)since, (RlUnits)units};
    scene->scroll = scroll;
    scene->filter.hide = g_strdupv(options->hide);
    scene->marker = g_strdup(options->marker);
    scene->wait = g_strdupv(options->wait);
    scene->pattern =
        options->highlight && *options->highlight ? g_strdup(options->highlight) : NULL;
    return TRUE;
}

static gboolean analyse(RlScene *scene, const RlOptions *options, RlSceneParts parts,
                        const RlProgress *progress, GError **error)
{
    if (!(scene->capture = rl_filter_apply(&scene->filter, scene->source, progress, error)))
        return FALSE;
    if (parts & RL_WITH_ROWS) {
        rl_capture_fill_rows(scene->source);
        rl_capture_fill_rows(scene->capture);
    }
    scene->axis.capture = scene->capture;
    scene->axis.track = scene->filter.track != RL_NONE ? scene->filter.track
                                                       : rl_capture_first_track(scene->capture);
    if ((parts & RL_WITH_FRAMES || options->frame) &&
        !(scene->frames = rl_frames_new(
              scene->source, &(RlFrameRules){scene->marker, scene->wait, scene->filter.track},
              progress, error)))
        return FALSE;
    if (parts & RL_WITH_COUNTERS) {
        g_autoptr(GPtrArray) rules = rl_counter_rules_load(options->counters, error);
        if (!rules || !(scene->counters = rl_counters_new(scene->source, rules, progress, error)))
            return FALSE;
    }
    return (!scene->pattern && scene->at_least_ns == 0) ||
           (scene->search =
                rl_search_new(scene->capture, scene->pattern, scene->at_least_ns, progress, error));
}

static gboolean read_frame(RlScene *scene, const RlOptions *options, GError **error)
{
    const RlSubject whole = {scene->capture, scene->asked, scene->frames};
    guint32 index;
    if (options->from || options->to)
        return invalid(error, _("Give either --frame, or --from and --to."));
    if (!rl_frames_parse(&whole, options->frame, &index, error))
        return FALSE;
    scene->asked = rl_frames_range(scene->frames, scene->capture, index, index);
    scene->axis.track = scene->frames->track;
    rl_scene_fit(scene, &scene->asked);
    return TRUE;
}

static gboolean read_range(RlScene *scene, const RlOptions *options, GError **error)
{
    scene->asked = rl_range_whole(scene->capture);
    if (options->frame)
        return read_frame(scene, options, error);
    const char *texts[] = {options->from, options->to};
    RlMark *marks[] = {&scene->asked.from, &scene->asked.to};
    double positions[] = {0, INFINITY};
    for (guint i = 0; i < 2; i++) {
        Place place;
        if (!texts[i])
            continue;
        if (!parse_place(scene, texts[i], &place, error))
            return FALSE;
        if (i == 0 && !place.is_record && place.value >= rl_spread_end(scene->capture))
            return invalid(error, _("--from %s is past the end of the capture, which lasts %s."),
                           texts[i],
                           rl_duration_text((double)rl_range_duration(&scene->asked)).text);
        scene->axis.track = place.track;
        *marks[i] = mark_of(scene->capture, &place);
        positions[i] = place.is_record || scene->axis.kind == RL_AXIS_ORDER
                           ? rl_axis_locate(&scene->axis, marks[i])
                       : scene->axis.kind == RL_AXIS_SPREAD ? marks[i]->at
                                                            : place.value;
    }
    if (scene->asked.from.at > scene->asked.to.at)
        return invalid(error, _("--to must be later than --from."));
    rl_scene_set_view(scene, positions[0], MIN(positions[1], rl_axis_end(&scene->axis)));
    return TRUE;
}

static gboolean read_annotations(RlScene *scene, const RlOptions *options, GError **error)
{
    RlNote anchor = {0};
    if (options->select) {
        if (!parse_anchor(scene, scene->capture, options->select, &anchor.range, &anchor.on_call,
                          error))
            return FALSE;
        scene->selected = rl_scene_note_call(scene, &anchor);
        scene->has_range = !anchor.on_call;
        scene->range = anchor.range;
    }
    for (char **note = options->notes; note && *note; note++) {
        g_auto(GStrv) parts = g_strsplit(*note, "=", 2);
        if (!parts[0] || !parts[1])
            return invalid(error, _("“%s” is not a note. Write it as @N=TEXT."), *note);
        if (!parse_anchor(scene, scene->source, parts[0], &anchor.range, &anchor.on_call, error))
            return FALSE;
        rl_scene_put_note(scene, (RlNote){anchor.range, anchor.on_call, parts[1], parts[0]});
    }
    return TRUE;
}

RlScene *rl_scene_new(RlCapture *source, const char *title, const RlOptions *options,
                      RlSceneParts parts, const RlProgress *progress, GError **error)
{
    const int threads = rl_parse_choice("--threads", options->threads, rl_threads_words,
                                        RL_THREADS_SEPARATE, error);
    g_autoptr(RlCapture) capture =
        threads < 0 ? NULL
                    : rl_capture_with_threads(source, (RlThreadsMode)threads, progress, error);
    if (!capture)
        return NULL;
    g_autoptr(RlScene) scene = rl_scene_new_plain(capture, title);
    scene->threads = (RlThreadsMode)threads;
    const gboolean made =
        read_settings(scene, options, error) && analyse(scene, options, parts, progress, error) &&
        read_range(scene, options, error) && read_annotations(scene, options, error);
    return made ? g_steal_pointer(&scene) : NULL;
}
