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
    "a{color:#1457c8;text-decoration:none}a:hover{text-decoration:underline}nav{display:flex;flex-wrap:wrap;gap:.3em 1.4em;margin:1em 0}"
    ".picture{overflow-x:auto;margin:1em 0}.picture img{display:block;border:1px solid #e4e4e0;border-radius:8px}.caption{color:#63666a;margin:.3em 0 .6em}"
    "table{border-collapse:collapse;font-size:13px;margin-bottom:.8em}th,td{padding:.25em .6em;vertical-align:top;border-bottom:1px solid #e4e4e0}"
    ".text{text-align:left;overflow-wrap:anywhere;min-width:9em}.number{text-align:right;white-space:nowrap;font-variant-numeric:tabular-nums}"
    "li{margin-bottom:.7em}li p{margin:0}li .advice{border-left:2px solid #3584e4;padding-left:.5em;margin:.2em 0}.title{font-weight:600}.fault,.fault a{color:#b3261e}li .caption{font-size:13px;margin:0}"
    "td[style]{background:linear-gradient(90deg,#cfe0f3 var(--bar),transparent 0)}"
    "pre{background:#f3f3f1;padding:.8em;white-space:pre-wrap;overflow-wrap:anywhere}";

/* What the sections are written from. It borrows its pointers. */
typedef struct {
    const RlPicture *picture;
    const RlScene *scene;
    RlSubject subject;
    const RlFindings *findings;
    const RlTable *frames;
    const char *extents; /* the counters' rows */
    RlOutput *output;
} Report;

static gboolean append_picture(GString *out, const RlPicture *picture, const char *id,
                               const char *words, GError **error)
{
    g_autoptr(GString) svg = g_string_new(NULL);
    if (!rl_picture_write(picture, RL_EXPORT_SVG, &(RlOutput){.buffer = svg}, error))
        return FALSE;
    g_autofree char *encoded = g_base64_encode((const guchar *)svg->str, svg->len);
    g_autofree char *alternative = g_markup_escape_text(words, -1);
    g_string_append_printf(
        out,
        "<p class=\"picture\" id=\"%s\"><img alt=\"%s\" src=\"data:image/svg+xml;base64,%s\"></p>\n",
        id, alternative, encoded);
    return TRUE;
}

static RlShortText id_of(const RlFinding *finding)
{
    return rl_short_text("finding-%u", finding->number);
}

static gboolean append_findings(const Report *report, GError **error)
{
    const RlFindings *findings = report->findings;
    GString *out = report->output->buffer;
    rl_html_element(out, "p", findings->verdict);
    g_string_append(out, "<ol>\n");
    for (guint i = 0; i < findings->all->len; i++) {
        const RlFinding *finding = findings->all->pdata[i];
        g_autofree char *heading = g_strjoin(" · ", finding->title, finding->figure, NULL);
        g_autofree char *path = rl_finding_path_text(finding);
        g_string_append(out, "<li>");
        if (finding->fault)
            rl_html_element(
                out,
                rl_short_text("a class=\"title fault\" href=\"#%s\"", id_of(finding).text).text,
                heading);
        else
            rl_html_element(out, "p class=\"title\"", heading);
        rl_html_element(out, "p", finding->text);
        if (finding->advice)
            rl_html_element(out, "p class=\"advice\"", finding->advice);
        if (path)
            rl_html_element(out, "p class=\"caption\"", path);
        g_string_append(out, "</li>\n");
    }
    g_string_append(out, "</ol>\n");
    return TRUE;
}

/* The picture that --finding gives, but with no second diagnosis. */
static gboolean append_fault(const Report *report, RlFinding *finding, GError **error)
{
    g_autoptr(RlScene) scene = rl_scene_new_whole(report->scene->data);
    g_auto(RlOptions) options = {0};
    rl_scene_describe_finding(report->scene, finding, &options);
    rl_scene_set_axis(scene, report->scene->axis.kind);
    scene->view.time = report->scene->view.time;
    scene->counters = report->scene->counters ? rl_counters_ref(report->scene->counters) : NULL;
    if (!rl_scene_apply(scene, &options, error))
        return FALSE;
    rl_scene_set_finding(scene, finding);
    const RlPicture picture = {.scene = scene,
                               .range = scene->asked,
                               .width = MIN(report->picture->width, RL_PICTURE_TRACKER_WIDTH),
                               .dark = report->picture->dark,
                               .progress = report->picture->progress};
    if (rl_scene_has_query(scene) && rl_page_default_parts(&picture) & RL_PART_TIMELINE &&
        !(scene->search =
              rl_search_new(scene->data->capture, scene->view.pattern, 0, picture.progress, error)))
        return FALSE;
    return append_picture(report->output->buffer, &picture, id_of(finding).text, finding->text,
                          error);
}

/* Whether the view that is exported is itself this fault's picture. */
static gboolean is_in_view(const Report *report, const RlFinding *fault)
{
    const RlFinding *shown = report->scene->finding;
    return shown && g_str_equal(shown->title, fault->title) && shown->frame == fault->frame &&
           shown->call.track == fault->call.track && shown->call.enter == fault->call.enter &&
           rl_page_is_evidence(report->picture);
}

static gboolean shows_a_fault(const Report *report)
{
    for (guint i = 0; i < report->findings->n_faults; i++)
        if (is_in_view(report, report->findings->all->pdata[i]))
            return TRUE;
    return FALSE;
}

static gboolean append_evidence(const Report *report, GError **error)
{
    for (guint i = 0; i < report->findings->n_faults; i++) {
        RlFinding *fault = report->findings->all->pdata[i];
        if (!(is_in_view(report, fault) ? append_picture(report->output->buffer, report->picture,
                                                         id_of(fault).text, fault->text, error)
                                        : append_fault(report, fault, error)))
            return FALSE;
    }
    return TRUE;
}

static gboolean append_overview(const Report *report, GError **error)
{
    /* The findings stand above, and to head this picture with one would take a second diagnosis. */
    RlPicture view = *report->picture;
    if (!rl_page_is_evidence(&view))
        view.parts = rl_page_default_parts(&view) & ~(RlPictureParts)RL_PART_FINDING;
    g_autofree char *subtitle = rl_caption_subtitle(&view);
    return append_picture(report->output->buffer, &view, "view", subtitle, error);
}

static gboolean append_frames(const Report *report, GError **error)
{
    rl_html_element(report->output->buffer, "p class=\"caption\"", report->frames->caption);
    for (guint i = 0; i < report->findings->all->len; i++) {
        const RlFinding *finding = report->findings->all->pdata[i];
        if (finding->frames->len > 0)
            rl_report_append_frames(report->output, report->subject.frames, report->frames,
                                    finding);
    }
    return TRUE;
}

static gboolean append_notes(const Report *report, GError **error)
{
    const RlScene *scene = report->scene;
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
        rl_html_element(report->output->buffer, "p", line);
    }
    return TRUE;
}

static gboolean append_warnings(const Report *report, GError **error)
{
    g_auto(GStrv) messages = rl_facts_notice_messages(report->subject.capture->facts);
    for (char **message = messages; *message; message++)
        rl_html_element(report->output->buffer, "p", *message);
    return TRUE;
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

/* A row of HTML for each counter that has a value in the range. The caller frees them. */
static char *list_extents(const RlScene *scene, const RlSubject *subject)
{
    const RlCounters *counters = scene->counters;
    GString *rows = g_string_new(NULL);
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
    return g_string_free(rows, FALSE);
}

static gboolean append_counters(const Report *report, GError **error)
{
    const RlCounters *counters = report->scene->counters;
    GString *out = report->output->buffer;
    if (counters && counters->remark)
        rl_html_element(out, "p", counters->remark);
    if (!*report->extents)
        return TRUE;
    g_string_append(out, "<table>\n<tr>");
    rl_html_element(out, "th class=\"text\"", _("Counter"));
    rl_html_element(out, "th class=\"number\"", _("Lowest"));
    rl_html_element(out, "th class=\"number\"", _("Highest"));
    g_string_append_printf(out, "</tr>\n%s</table>\n", report->extents);
    if (counters)
        append_balances(report->output, counters, &report->subject, report->picture->progress);
    return TRUE;
}

static gboolean append_functions(const Report *report, GError **error)
{
    g_autoptr(RlTable) functions = rl_stats_table(report->subject.capture, &report->subject.range,
                                                  FALSE, report->picture->progress);
    rl_table_shorten(functions, TOP_FUNCTIONS);
    rl_table_write(functions, report->output, RL_TABLE_HTML, G_MAXUINT);
    return TRUE;
}

static gboolean append_command(const Report *report, GError **error)
{
    g_auto(RlOptions) options = {0};
    rl_scene_describe(report->scene, FALSE, &options);
    g_autofree char *command = rl_options_command(&options, report->scene->data->title);
    rl_html_element(report->output->buffer, "pre", command);
    return TRUE;
}

/* A list of contents, and then those sections that have something to say. */
static gboolean append_sections(const Report *report, GError **error)
{
    const RlScene *scene = report->scene;
    g_auto(GStrv) warnings = rl_facts_notice_messages(report->subject.capture->facts);
    const struct {
        const char *id, *title;
        gboolean (*append)(const Report *report, GError **error);
        gboolean present;
    } sections[] = {
        {"findings", _("Findings"), append_findings, TRUE},
        {"evidence", _("Evidence"), append_evidence, report->findings->n_faults > 0},
        {"overview", _("Overview"), append_overview, !shows_a_fault(report)},
        {"notes", _("Notes"), append_notes, scene->notes->len > 0},
        {"warnings", _("Warnings"), append_warnings, *warnings != NULL},
        {"frames", _("Frames"), append_frames, report->frames->n_rows > 0},
        {"functions", _("Top functions"), append_functions, TRUE},
        {"counters", _("Counters"), append_counters,
         *report->extents || (scene->counters && scene->counters->remark)},
        {"command", _("Open this view"), append_command, TRUE},
    };
    GString *out = report->output->buffer;
    g_string_append(out, "<nav>\n");
    for (gsize i = 0; i < G_N_ELEMENTS(sections); i++)
        if (sections[i].present)
            rl_html_element(out, rl_short_text("a href=\"#%s\"", sections[i].id).text,
                            sections[i].title);
    g_string_append(out, "</nav>\n");
    for (gsize i = 0; i < G_N_ELEMENTS(sections); i++) {
        if (!sections[i].present)
            continue;
        rl_html_element(out, rl_short_text("h2 id=\"%s\"", sections[i].id).text, sections[i].title);
        if (!sections[i].append(report, error))
            return FALSE;
    }
    return TRUE;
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
    g_autoptr(RlTable) frames = rl_frames_table(&subject, scene->view.budget_ns);
    g_autofree char *extents = list_extents(scene, &subject);
    RlPicture cancellable = *picture;
    cancellable.progress = progress;
    if (!append_sections(&(Report){&cancellable, scene, subject, findings, frames, extents, output},
                         error))
        return FALSE;
    g_string_append(out, "</body>\n</html>\n");
    return TRUE;
}
