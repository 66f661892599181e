/* Parses anchors into marks, calls and ranges, and writes them. */
#include "anchor.h"

#include <rankline/capture/timestamp.h>
#include <rankline/view/axis.h>

gboolean rl_parse_track(const RlCapture *capture, const char *text, guint32 *track, GError **error)
{
    guint64 number;
    if (g_ascii_string_to_unsigned(text, 10, 1, capture->tracks->len, &number, NULL)) {
        *track = (guint32)number - 1;
        return TRUE;
    }
    g_autoptr(GString) all = g_string_new(NULL);
    guint partial = 0, exact = 0;
    guint32 found = 0;
    for (guint32 i = 0; i < capture->tracks->len; i++) {
        const char *name = rl_capture_track(capture, i)->name;
        if (name && strstr(name, text)) {
            const gboolean whole = g_str_equal(name, text);
            found = whole || exact == 0 ? i : found;
            exact += (guint)whole;
            partial++;
        }
        if (i < 40)
            g_string_append_printf(all, "\n  %u  %s", i + 1, name ? name : "");
    }
    *track = exact == 1 || partial == 1 ? found : *track;
    return exact == 1 || partial == 1 ||
           rl_fail_invalid(error, _("“%s” does not pick out one track. Give a number or a name:%s"),
                           text, all->str);
}

gboolean rl_anchor_parse(const RlDataset *data, const char *text, guint32 track, RlAnchor *anchor,
                         GError **error)
{
    *anchor = (RlAnchor){.is_record = *text == '@', .track = track};
    if (!anchor->is_record)
        return rl_time_parse(text, &anchor->value, error);
    char *rest;
    anchor->value = g_ascii_strtod(text + 1, &rest);
    /* As recorded, the tracks of a file's inferred threads are all one. */
    if (*rest == '/' && !(data->threads == RL_THREADS_RECORDED && data->source->tracks->len == 1) &&
        !rl_parse_track(data->source, rest + 1, &anchor->track, error))
        return FALSE;
    const guint32 records = rl_count_file_records(data->source, anchor->track);
    return (g_ascii_isdigit(text[1]) && (!*rest || *rest == '/') && anchor->value <= records) ||
           rl_fail_invalid(
               error, _("There is no record %s. Records are numbered from @0, and there are %u."),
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

RlMark rl_anchor_mark(const RlCapture *capture, const RlAnchor *anchor)
{
    if (!anchor->is_record)
        return mark_at_time(capture, anchor->track, anchor->value);
    const RlCapture *source = capture->source ? capture->source : capture;
    const guint32 whole = (guint32)anchor->value;
    const guint32 record = rl_record_from_source(capture, anchor->track,
                                                 rl_record_from_file(source, anchor->track, whole));
    if (anchor->value == whole || rl_record_number(capture, anchor->track, record) != whole)
        return rl_mark_before(capture, anchor->track, record);
    return rl_axis_mark(&(RlAxis){capture, RL_AXIS_ORDER, anchor->track},
                        record + (anchor->value - whole));
}

gboolean rl_anchor_parse_range(const RlDataset *data, const RlCapture *capture, const char *text,
                               guint32 track, RlRange *range, gboolean *on_call, GError **error)
{
    const char *dots = strstr(text, "..");
    g_autofree char *first = g_strndup(text, dots ? (gsize)(dots - text) : strlen(text));
    RlAnchor from, to;
    *on_call = !dots;
    if (!rl_anchor_parse(data, first, track, &from, error) ||
        (dots && !rl_anchor_parse(data, dots + 2, track, &to, error)))
        return FALSE;
    if (dots) {
        *range = (RlRange){rl_anchor_mark(capture, &from), rl_anchor_mark(capture, &to)};
        return range->from.at <= range->to.at ||
               rl_fail_invalid(error, _("The range %s ends before it begins."), text);
    }
    if (!from.is_record || from.value >= rl_count_file_records(data->source, from.track))
        return rl_fail_invalid(
            error, _("“%s” is neither a call’s record, such as @12, nor a range, such as 1s..2s."),
            text);
    *range = rl_range_of_call(data->source,
                              rl_call_in_file(data->source, from.track, (guint32)from.value));
    return TRUE;
}

gboolean rl_parse_number(const char *option, const char *text, guint32 *number, GError **error)
{
    guint64 value = *number;
    if (text && !g_ascii_string_to_unsigned(text, 10, 0, G_MAXINT32, &value, NULL))
        return rl_fail_invalid(error, _("%s takes a whole number, not “%s”."), option, text);
    *number = (guint32)value;
    return TRUE;
}

static void append_number(GString *out, double value, int decimals)
{
    char format[8], digits[G_ASCII_DTOSTR_BUF_SIZE];
    g_snprintf(format, sizeof format, "%%.%df", decimals);
    g_string_append(out, g_ascii_formatd(digits, sizeof digits, format, value));
    while (out->str[out->len - 1] == '0')
        g_string_truncate(out, out->len - 1);
    if (out->str[out->len - 1] == '.')
        g_string_truncate(out, out->len - 1);
}

void rl_anchor_append_time(GString *out, double position, int decimals)
{
    append_number(out, position / RL_MS, decimals);
    g_string_append(out, "ms");
}

void rl_anchor_append_record(GString *out, const RlCapture *capture, guint32 track, double order,
                             int decimals)
{
    const guint32 record = (guint32)order;
    const gboolean inside = record < rl_capture_track(capture, track)->n_records;
    append_number(g_string_append_c(out, '@'),
                  rl_record_number(capture, track, record) + (inside ? order - record : 0),
                  decimals);
    if (capture->facts->recorded ? track > 0 : capture->tracks->len > 1)
        g_string_append_printf(out, "/%u", track + 1);
}

void rl_anchor_append_mark(GString *out, const RlCapture *capture, const RlMark *mark)
{
    /* Before a track's first record, only a time can say where. */
    if (mark->record == 0 && mark->at < rl_mark_before(capture, mark->track, 0).at) {
        rl_anchor_append_time(out, mark->at, 9);
        return;
    }
    const double order = rl_axis_locate(&(RlAxis){capture, RL_AXIS_ORDER, mark->track}, mark);
    /* Rounding must not carry the place across a record. */
    rl_anchor_append_record(
        out, capture, mark->track,
        CLAMP(order, MAX(mark->record - 1.0 + 2e-12 + mark->record * 1e-15, 0), mark->record), 12);
}

char *rl_anchor_describe(const RlCapture *capture, const RlRange *range, gboolean on_call)
{
    GString *text = g_string_new(NULL);
    if (on_call) {
        rl_anchor_append_record(text, capture, range->from.track, range->from.record, 1);
    } else {
        rl_anchor_append_mark(text, capture, &range->from);
        rl_anchor_append_mark(g_string_append(text, ".."), capture, &range->to);
    }
    return g_string_free(text, FALSE);
}
