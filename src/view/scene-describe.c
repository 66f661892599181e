/* Turns a scene back into options. */
#include <rankline/view/scene.h>

#include <math.h>

static void append_number(GString *out, const char *format, double value)
{
    char digits[G_ASCII_DTOSTR_BUF_SIZE];
    g_string_append(out, g_ascii_formatd(digits, sizeof digits, format, value));
    while (out->str[out->len - 1] == '0')
        g_string_truncate(out, out->len - 1);
    if (out->str[out->len - 1] == '.')
        g_string_truncate(out, out->len - 1);
}

/* A position in `capture`'s Order axis, as a record of the source. */
static void append_record(GString *out, const RlCapture *capture, guint32 track, double order,
                          const char *format)
{
    const guint32 record = (guint32)order;
    const gboolean inside = record < rl_capture_track(capture, track)->n_records;
    append_number(g_string_append_c(out, '@'), format,
                  rl_record_number(capture, track, record) + (inside ? order - record : 0));
    if (capture->facts->recorded ? track > 0 : capture->tracks->len > 1)
        g_string_append_printf(out, "/%u", track + 1);
}

static void append_mark(GString *out, const RlCapture *capture, const RlMark *mark)
{
    /* Before a track's first record, only a time can say where. */
    if (mark->record == 0 && mark->at < rl_mark_before(capture, mark->track, 0).at) {
        append_number(out, "%.9f", mark->at / RL_MS);
        g_string_append(out, "ms");
        return;
    }
    const double order = rl_axis_locate(&(RlAxis){capture, RL_AXIS_ORDER, mark->track}, mark);
    /* Rounding must not carry the place across a record. */
    append_record(
        out, capture, mark->track,
        CLAMP(order, MAX(mark->record - 1.0 + 2e-12 + mark->record * 1e-15, 0), mark->record),
        "%.12f");
}

static void append_range(GString *out, const RlCapture *capture, const RlRange *range)
{
    append_mark(out, capture, &range->from);
    append_mark(g_string_append(out, ".."), capture, &range->to);
}

/* With as many digits as place it to a thousandth of a pixel or so. */
static char *describe_edge(const RlScene *scene, double position, gboolean by_record)
{
    GString *text = g_string_new(NULL);
    if (scene->axis.kind == RL_AXIS_ORDER) {
        append_record(text, scene->capture, scene->axis.track,
                      MIN(position, rl_capture_track(scene->capture, scene->axis.track)->n_records),
                      "%.5f");
    } else if (scene->axis.kind == RL_AXIS_SPREAD &&
               (scene->capture->facts->recorded ||
                (by_record && scene->capture->tracks->len == 1))) {
        const RlMark mark = rl_axis_mark(&scene->axis, position);
        append_mark(text, scene->capture, &mark);
    } else {
        char format[8];
        g_snprintf(format, sizeof format, "%%.%df",
                   CLAMP(13 - (int)floor(log10(scene->to - scene->from)), 1, 15));
        append_number(text, format, position / RL_MS);
        g_string_append(text, "ms");
    }
    return g_string_free(text, FALSE);
}

static char *describe_selection(const RlScene *scene)
{
    GString *text = g_string_new(NULL);
    if (scene->has_range)
        append_range(text, scene->capture, &scene->range);
    else if (rl_call_exists(scene->selected))
        append_record(text, scene->capture, scene->selected.track,
                      rl_capture_call(scene->capture, scene->selected)->enter, "%.1f");
    return g_string_free(text, text->len == 0);
}

static GStrv describe_notes(const RlScene *scene)
{
    GStrv notes = g_new0(char *, scene->notes->len + 1);
    for (guint i = 0; i < scene->notes->len; i++) {
        const RlNote *note = &g_array_index(scene->notes, RlNote, i);
        GString *text = g_string_new(NULL);
        if (note->anchor)
            g_string_append(text, note->anchor);
        else if (note->on_call)
            append_record(text, scene->source, note->range.from.track, note->range.from.record,
                          "%.1f");
        else
            append_range(text, scene->source, &note->range);
        notes[i] = g_string_free(g_string_append(g_string_append_c(text, '='), note->text), FALSE);
    }
    return notes;
}

static GStrv describe_collapsed(const RlScene *scene)
{
    GPtrArray *tracks = g_ptr_array_new();
    for (guint32 track = 0; track < scene->source->tracks->len; track++)
        if (scene->collapsed[track])
            g_ptr_array_add(tracks, g_strdup_printf("%u", track + 1));
    g_ptr_array_add(tracks, NULL);
    return (GStrv)g_ptr_array_free(tracks, FALSE);
}

static char *describe_length(gint64 ns)
{
    return g_strdup_printf("%" G_GINT64_FORMAT "%s", ns % RL_MS ? ns : ns / RL_MS,
                           ns % RL_MS ? "ns" : "ms");
}

void rl_scene_describe(const RlScene *scene, gboolean by_record, RlOptions *options)
{
    const RlFilter *filter = &scene->filter;
    const gboolean other_track =
        scene->axis.kind == RL_AXIS_ORDER && scene->capture->tracks->len > 1;
    *options = (RlOptions){
        .from =
            scene->from > 0 || other_track ? describe_edge(scene, scene->from, by_record) : NULL,
        .to = scene->to < rl_axis_end(&scene->axis) ? describe_edge(scene, scene->to, by_record)
                                                    : NULL,
        .track = filter->track != RL_NONE ? g_strdup_printf("%u", filter->track + 1) : NULL,
        .max_rank = filter->max_rank != RL_NONE ? g_strdup_printf("%u", filter->max_rank) : NULL,
        .listing =
            scene->listing != RL_LISTING_AUTO ? g_strdup(rl_listing_words[scene->listing]) : NULL,
        .threads = scene->threads != RL_THREADS_SEPARATE
                       ? g_strdup(rl_threads_words[scene->threads])
                       : NULL,
        .marker = g_strdup(scene->marker),
        .wait = g_strdupv(scene->wait),
        .budget =
            scene->budget_ns != RL_DEFAULT_BUDGET_NS ? describe_length(scene->budget_ns) : NULL,
        .hide = g_strdupv(filter->hide),
        .axis = g_strdup(rl_axis_words[scene->axis.kind]),
        .highlight = g_strdup(scene->pattern),
        .at_least = scene->at_least_ns > 0 ? describe_length(scene->at_least_ns) : NULL,
        .select = describe_selection(scene),
        .scroll = scene->scroll >= 1 ? g_strdup_printf("%u", (guint)scene->scroll) : NULL,
        .notes = describe_notes(scene),
        .collapse = describe_collapsed(scene),
        .timestamps = scene->time.since != RL_SINCE_START
                          ? g_strdup(rl_since_words[scene->time.since])
                          : NULL,
        .units = scene->time.units != RL_UNITS_PLAIN ? g_strdup(rl_units_words[scene->time.units])
                                                     : NULL,
    };
}
