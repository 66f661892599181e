/* One HTML page for a colleague who has installed nothing: no scripts, no network, no paths. */
#include <rankline/analysis/stats.h>

#include "caption.h"
#include "html.h"
#include "report-frames.h"

#define LISTED_CALLERS 8U
#define TOP_FUNCTIONS 20U

static const char style[] =
    "body{font:15px/1.45 system-ui,sans-serif;color:#1c1e21;background:#fff;max-width:1400px;margin:2em auto;padding:0 1.5em}"
    "h1{font-size:1.6em;margin-bottom:0;overflow-wrap:anywhere}h2{font-size:1.2em;margin:1.8em 0 .3em}"
    "h3{font-size:1em;margin:1.4em 0 0;overflow-wrap:anywhere}p{overflow-wrap:anywhere}"
    /* The picture scrolls: shrinking would make its text too small to read. */
    ".picture{overflow-x:auto;margin:1em -1.5em;border:solid #d8d8d4;border-width:1px 0}.caption{color:#63666a;margin:.3em 0 .6em}"
    "table{border-collapse:collapse;font-size:13px;margin-bottom:.8em}th,td{padding:.25em .6em;vertical-align:top;border-bottom:1px solid #e4e4e0}"
    ".text{text-align:left;overflow-wrap:anywhere;min-width:9em}.number{text-align:right;white-space:nowrap;font-variant-numeric:tabular-nums}"
    "li{margin-bottom:.7em}li p{margin:0}.title{font-weight:600}.fault{color:#b3261e}li .caption{font-size:13px;margin:0}"
    "td[style]{background:linear-gradient(90deg,#cfe0f3 var(--bar),transparent 0)}"
    "pre{background:#f3f3f1;padding:.8em;white-space:pre-wrap;overflow-wrap:anywhere}";

static gboolean append_picture(GString *out, const RlPicture *picture, GError **error)
{
    g_autoptr(GString) svg = g_string_new(NULL);
    if (!rl_picture_write(picture, RL_EXPORT_SVG, &(RlOutput){.buffer = svg}, error))
        return FALSE;
    g_autofree char *encoded = g_base64_encode((const guchar *)svg->str, svg->len);
    g_autofree char *subtitle = rl_caption_subtitle(picture);
    g_autofree char *alternative = g_markup_escape_text(subtitle, -1);
    g_string_append_printf(
        out, "<p class=\"picture\"><img alt=\"%s\" src=\"data:image/svg+xml;base64,%s\"></p>\n",
        alternative, encoded);
    return TRUE;
}

static void append_findings(GString *out, const RlFindings *findings)
{
    rl_html_element(out, "h2", _("Findings"));
    rl_html_element(out, "p", findings->verdict);
    g_string_append(out, "<ol>\n");
    for (guint i = 0; i < findings->all->len; i++) {
        const RlFinding *finding = findings->all->pdata[i];
        g_autofree char *heading = g_strjoin(" · ", finding->title, finding->figure, NULL);
        g_autofree char *path = rl_finding_path_text(finding);
        rl_html_element(g_string_append(out, "<li>"),
                        finding->fault ? "p class=\"title fault\"" : "p class=\"title\"", heading);
        rl_html_element(out, "p", finding->text);
        if (path)
            rl_html_element(out, "p class=\"caption\"", path);
        g_string_append(out, "</li>\n");
    }
    g_string_append(out, "</ol>\n");
}

static void append_notes(GString *out, const RlScene *scene)
{
    if (scene->notes->len > 0)
        rl_html_element(out, "h2", _("Notes"));
    for (guint i = 0; i < scene->notes->len; i++) {
        const RlNote *note = &g_array_index(scene->notes, RlNote, i);
        const RlMark *from = &note->range.from;
        g_autofree char *line = g_strdup_printf(
            _("%s at %s (%s): %s"),
            note->on_call
                ? rl_call_name(scene->data->source,
                               rl_call_at_record(scene->data->source, from->track, from->record))
                : _("Range"),
            rl_moment_text(scene->data->source->facts,
                           from->ns - scene->data->source->facts->start_ns, RL_UNITS_PLAIN)
                .text,
            rl_caption_note_length(scene, note).text, note->text);
        rl_html_element(out, "p", line);
    }
}

static void append_warnings(GString *out, const RlFacts *facts)
{
    g_auto(GStrv) messages = rl_facts_notice_messages(facts);
    if (*messages)
        rl_html_element(out, "h2", _("Warnings"));
    for (char **message = messages; *message; message++)
        rl_html_element(out, "p", *message);
}

static void add_extent(GString *rows, const char *name, RlExtent extent)
{
    if (extent.lowest > extent.highest)
        return;
    g_string_append(rows, "<tr>");
    rl_html_element(rows, "td class=\"text\"", name);
    rl_html_element(rows, "td class=\"number\"", rl_value_text(extent.lowest).text);
    rl_html_element(rows, "td class=\"number\"", rl_value_text(extent.highest).text);
    g_string_append(rows, "</tr>\n");
}

/* Of each counter that counts in the range: its total, and the callers with the largest balances.
 */
static void append_balances(RlOutput *output, const RlCounters *counters, const RlSubject *subject,
                            const RlProgress *progress)
{
    g_autoptr(RlTable) all = rl_counters_table(counters, subject, progress);
    g_autoptr(RlTable) table = rl_table_new(all->columns, all->n_columns, all->capture);
    const guint counter = (guint)rl_table_find_column(all, "", "counter", NULL);
    gboolean shortened = FALSE;
    for (guint first = 0, end = 1; first < all->n_rows; first = end++) {
        while (end < all->n_rows && g_str_equal(rl_table_cell(all, end, counter).text,
                                                rl_table_cell(all, first, counter).text))
            end++;
        /* Balances descend, so what frees comes last. */
        for (guint row = first; end > first + 1 && row < end; row++)
            if (row <= first + LISTED_CALLERS / 2 || row + LISTED_CALLERS / 2 >= end)
                rl_table_add(table, rl_table_link(all, row),
                             &g_array_index(all->cells, RlCell, (gsize)row * all->n_columns));
        shortened |= end - first > LISTED_CALLERS + 1;
    }
    table->caption =
        g_strdup(shortened ? _("Only the callers with the highest and lowest balances are listed.")
                           : _("Balance by caller: one whose balance grows is a leak."));
    if (table->n_rows > 0)
        rl_table_write(table, output, RL_TABLE_HTML, G_MAXUINT);
}

static void append_counters(RlOutput *output, const RlScene *scene, const RlSubject *subject,
                            const RlProgress *progress)
{
    const RlCounters *counters = scene->counters;
    g_autoptr(GString) rows = g_string_new(NULL);
    for (guint i = 0; counters && i < counters->counters->len; i++) {
        const RlCounter *counter = counters->counters->pdata[i];
        add_extent(rows, rl_counter_title(counter->name),
                   rl_counter_extent(counter, subject->capture, scene->data->filter.track,
                                     &subject->range));
    }
    const GPtrArray *all_series = subject->capture->facts->series;
    for (guint i = 0; i < all_series->len; i++) {
        const RlSeries *series = all_series->pdata[i];
        add_extent(rows, series->name, rl_series_extent(counters, series, &subject->range));
    }
    GString *out = output->buffer;
    if (rows->len > 0 || (counters && counters->remark))
        rl_html_element(out, "h2", _("Counters"));
    if (counters && counters->remark)
        rl_html_element(out, "p", counters->remark);
    if (rows->len == 0)
        return;
    g_string_append(out, "<table>\n<tr>");
    rl_html_element(out, "th class=\"text\"", _("Counter"));
    rl_html_element(out, "th class=\"number\"", _("Lowest"));
    rl_html_element(out, "th class=\"number\"", _("Highest"));
    g_string_append_printf(out, "</tr>\n%s</table>\n", rows->str);
    if (counters)
        append_balances(output, counters, subject, progress);
}

static void append_command(GString *out, const RlScene *scene)
{
    g_auto(RlOptions) options = {0};
    rl_scene_describe(scene, FALSE, &options);
    g_autofree char *command = rl_options_command(&options, scene->data->title);
    rl_html_element(out, "h2", _("Open this view"));
    rl_html_element(out, "pre", command);
}

gboolean rl_report_write(const RlPicture *picture, RlOutput *output, const RlProgress *progress,
                         GError **error)
{
    const RlScene *scene = picture->scene;
    const RlSubject subject = {scene->data->capture, picture->range, scene->data->frames};
    const char *heading = picture->title && *picture->title ? picture->title : scene->data->title;
    g_autofree char *title = rl_text_safe(heading, strlen(heading));
    g_autofree char *summary = rl_capture_summary(scene->data->source);
    g_autofree char *covered = rl_caption_range(scene, &subject.range);
    g_autofree char *scope = g_strdup_printf(_("%s. The tables cover %s."), summary, covered);
    GString *out = output->buffer;
    /* Translators: the code of your language, for the report's lang attribute. */
    g_string_append_printf(
        out, "<!DOCTYPE html>\n<html lang=\"%s\">\n<head>\n<meta charset=\"utf-8\">\n",
        C_("language code", "en"));
    g_string_append(
        out,
        "<meta name=\"viewport\" content=\"width=device-width\">\n"
        "<meta http-equiv=\"Content-Security-Policy\" content=\"default-src 'none'; img-src data:; style-src 'unsafe-inline'\">\n");
    rl_html_element(out, "title", title);
    g_string_append_printf(out, "<style>%s</style>\n</head>\n<body>\n", style);
    rl_html_element(out, "h1", title);
    rl_html_element(out, "p class=\"caption\"", scope);
    g_autoptr(RlFindings) findings = rl_scene_findings(scene, &picture->range, progress, error);
    if (!findings)
        return FALSE;
    append_findings(out, findings);
    if (!append_picture(out, picture, error))
        return FALSE;
    append_notes(out, scene);
    append_warnings(out, scene->data->capture->facts);
    if (!rl_report_append_frames(output, &subject, findings, scene->view.budget_ns, progress,
                                 error))
        return FALSE;
    g_autoptr(RlTable) functions =
        rl_stats_table(scene->data->capture, &subject.range, FALSE, progress);
    rl_html_element(out, "h2", _("Top functions"));
    rl_table_shorten(functions, TOP_FUNCTIONS);
    rl_table_write(functions, output, RL_TABLE_HTML, G_MAXUINT);
    append_counters(output, scene, &subject, progress);
    append_command(out, scene);
    g_string_append(out, "</body>\n</html>\n");
    return TRUE;
}
