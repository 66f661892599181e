/* One HTML page for a colleague who has installed nothing: no scripts, no network, no paths. */
#include <rankline/analysis/stats.h>
#include <rankline/export/finding.h>

#include "caption.h"
#include "render/timeline-private.h"

/* Up to this many slow frames all get a sentence; past it, the worst few of each cause do. */
#define MAX_SENTENCES 40U
#define SENTENCES_PER_CAUSE 3U
#define MAX_CAUSES 12U
/* Explaining a frame reads up to 200 typical ones. These keep all of that to about a second. */
#define MAX_EXPLAINED 1000U
#define TYPICAL_FRAMES 200U
#define RECORDS_BUDGET 1e8
/* Where the median is slow too, a frame within this factor of it has no cause of its own. */
#define STEADY_FACTOR 1.25
#define MAX_LISTED_RUNS 40U
#define LISTED_CALLERS 8U
#define EXPLAINED_PATHS 5U
#define TOP_FUNCTIONS 20U

static const char style[] =
    "body{font:15px/1.45 system-ui,sans-serif;color:#1c1e21;background:#fff;max-width:1400px;margin:2em auto;padding:0 1.5em}"
    "h1{font-size:1.6em;margin-bottom:0;overflow-wrap:anywhere}h2{font-size:1.2em;margin:1.8em 0 .3em}"
    "h3{font-size:1em;margin:1.4em 0 0;overflow-wrap:anywhere}p{overflow-wrap:anywhere}"
    /* The picture scrolls: shrinking would make its text too small to read. */
    ".picture{overflow-x:auto;margin:1em -1.5em;border:solid #d8d8d4;border-width:1px 0}.caption{color:#63666a;margin:.3em 0 .6em}"
    "table{border-collapse:collapse;font-size:13px;margin-bottom:.8em}th,td{padding:.25em .6em;vertical-align:top;border-bottom:1px solid #e4e4e0}"
    ".text{text-align:left;overflow-wrap:anywhere;min-width:9em}.number{text-align:right;white-space:nowrap;font-variant-numeric:tabular-nums}"
    "td[style]{background:linear-gradient(90deg,#cfe0f3 var(--bar),transparent 0)}"
    "pre{background:#f3f3f1;padding:.8em;white-space:pre-wrap;overflow-wrap:anywhere}";

static void append_element(GString *out, const char *tag, const char *text)
{
    g_autofree char *escaped = g_markup_escape_text(text, -1);
    g_string_append_printf(out, "<%s>%s</%.*s>\n", tag, escaped, (int)strcspn(tag, " "), tag);
}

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

static void append_notes(GString *out, const RlScene *scene)
{
    if (scene->notes->len > 0)
        append_element(out, "h2", _("Notes"));
    for (guint i = 0; i < scene->notes->len; i++) {
        const RlNote *note = &g_array_index(scene->notes, RlNote, i);
        const RlMark *from = &note->range.from;
        g_autofree char *line = g_strdup_printf(
            _("%s at %s (%s): %s"),
            note->on_call
                ? rl_call_name(scene->data->source,
                               rl_call_at_record(scene->data->source, from->track, from->record))
                : _("Range"),
            rl_timestamp_text(from->ns - scene->data->source->facts->start_ns, RL_UNITS_PLAIN).text,
            rl_measured_text(scene->data->source->facts, rl_range_duration(&note->range)).text,
            note->text);
        append_element(out, "p", line);
    }
}

static void append_warnings(GString *out, const RlFacts *facts)
{
    g_auto(GStrv) messages = rl_facts_notice_messages(facts);
    if (*messages)
        append_element(out, "h2", _("Warnings"));
    for (char **message = messages; *message; message++)
        append_element(out, "p", *message);
}

/* Slow frames that have one cause. */
typedef struct {
    char *name;
    GArray *frames;       /* guint32, worst first */
    RlTable *explanation; /* of the worst; NULL for frames that are all alike */
} Cause;

typedef struct {
    const RlSubject *subject;
    gint64 budget_ns;
    const RlProgress *progress;
    GPtrArray *causes; /* Cause, by their worst frames */
    GArray *rest;      /* guint32: past the bounds, worst first */
} SlowFrames;

static void free_cause(gpointer data)
{
    g_autofree Cause *cause = data;
    g_free(cause->name);
    g_array_unref(cause->frames);
    g_clear_pointer(&cause->explanation, rl_table_unref);
}

static int worst_first(gconstpointer a, gconstpointer b, gpointer frames)
{
    return RL_COMPARE(rl_frames_get(frames, *(const guint32 *)b)->duration_ns,
                      rl_frames_get(frames, *(const guint32 *)a)->duration_ns);
}

static int ascending(gconstpointer a, gconstpointer b)
{
    return RL_COMPARE(*(const guint32 *)a, *(const guint32 *)b);
}

/* Worst first. */
static GArray *find_slow_frames(const RlSubject *subject, gint64 budget_ns)
{
    const RlFrameSummary summary = rl_frames_summarise(subject);
    const gint64 allowance = rl_frames_allowance(subject->frames, budget_ns);
    GArray *slow = g_array_new(FALSE, FALSE, sizeof(guint32));
    for (guint32 i = summary.first; i < summary.end; i++)
        if (rl_frames_get(subject->frames, i)->duration_ns > allowance)
            g_array_append_val(slow, i);
    g_array_sort_with_data(slow, worst_first, subject->frames);
    return slow;
}

static guint count_affordable(const RlFrames *frames)
{
    const guint32 count = rl_frames_count(frames);
    const double each = (double)rl_capture_track(frames->capture, frames->track)->n_records /
                        count * (MIN(count / 2, TYPICAL_FRAMES) + 1);
    return (guint)CLAMP(RECORDS_BUDGET / each, SENTENCES_PER_CAUSE, MAX_EXPLAINED);
}

/* The function that took longest over its typical time. The caller frees it. */
static char *name_cause(const RlTable *explanation)
{
    if (!explanation || explanation->n_rows == 0)
        return g_strdup(_("About as slow as a typical frame"));
    const RlCallRef call = rl_table_link(explanation, 0).call;
    if (!rl_call_exists(call))
        return g_strdup(_("Longer outside the driver"));
    const char *name = rl_call_name(explanation->capture, call);
    g_autofree char *shorter = rl_name_shorten(name, 1);
    return g_strdup_printf(_("Longer in %s"), shorter ? shorter : name);
}

static void file_frame(SlowFrames *slow, guint32 index, RlTable *explanation, guint max_causes)
{
    g_autofree char *name = name_cause(explanation);
    guint n = 0;
    while (n < slow->causes->len &&
           !g_str_equal(((const Cause *)slow->causes->pdata[n])->name, name))
        n++;
    if (n == slow->causes->len && (n < max_causes || !explanation)) {
        const Cause cause = {g_steal_pointer(&name), g_array_new(FALSE, FALSE, sizeof(guint32)),
                             explanation ? rl_table_ref(explanation) : NULL};
        g_ptr_array_add(slow->causes, g_memdup2(&cause, sizeof cause));
    }
    g_array_append_val(
        n < slow->causes->len ? ((Cause *)slow->causes->pdata[n])->frames : slow->rest, index);
}

static gboolean find_causes(SlowFrames *slow, const GArray *indexes, guint affordable,
                            guint max_causes, GError **error)
{
    RlFrames *frames = slow->subject->frames;
    const gint64 median_ns =
        rl_frames_summarise(&(RlSubject){frames->capture, rl_range_whole(frames->capture), frames})
            .median_ns;
    const double steady_ns = median_ns > rl_frames_allowance(frames, slow->budget_ns)
                                 ? STEADY_FACTOR * (double)median_ns
                                 : 0;
    for (guint i = 0; i < indexes->len; i++) {
        const guint32 index = g_array_index(indexes, guint32, i);
        if ((double)rl_frames_get(frames, index)->duration_ns <= steady_ns) {
            file_frame(slow, index, NULL, max_causes);
        } else if (i < affordable) {
            g_autoptr(RlTable) explanation =
                rl_frames_explain(slow->subject, index, slow->progress, error);
            if (!explanation)
                return FALSE;
            file_frame(slow, index, explanation, max_causes);
        } else {
            g_array_append_val(slow->rest, index);
        }
    }
    return TRUE;
}

/* "3, 7–9, 15". The caller frees it. */
static char *list_frames(GArray *indexes)
{
    g_autoptr(GArray) sorted = g_array_copy(indexes);
    g_array_sort(sorted, ascending);
    const guint32 *frames = &g_array_index(sorted, guint32, 0);
    GString *list = g_string_new(NULL);
    guint next = 0;
    for (guint runs = 0; next < sorted->len && runs < MAX_LISTED_RUNS; runs++) {
        const guint first = next++;
        while (next < sorted->len && frames[next] == frames[next - 1] + 1)
            next++;
        g_string_append_printf(list, "%s%u", runs ? ", " : "", frames[first] + 1);
        if (next > first + 1)
            g_string_append_printf(list, "–%u", frames[next - 1] + 1);
    }
    if (next < sorted->len)
        g_string_append_printf(list, _(" and %s more"), rl_count_text(sorted->len - next).text);
    return g_string_free(list, FALSE);
}

static gboolean append_cause(RlOutput *output, const SlowFrames *slow, const Cause *cause,
                             guint sentences, GError **error)
{
    static const RlTableColumn columns[] = {{NULL, N_("Frame"), RL_KIND_COUNT, FALSE},
                                            {NULL, N_("Start"), RL_KIND_TIME, FALSE},
                                            {NULL, N_("Busy"), RL_KIND_SUM, FALSE},
                                            {NULL, N_("Waiting"), RL_KIND_SUM, FALSE},
                                            {NULL, N_("What happened"), RL_KIND_TEXT, FALSE}};
    g_autoptr(RlTable) table = rl_table_new(columns, G_N_ELEMENTS(columns), slow->subject->capture);
    const guint count = cause->frames->len;
    for (guint i = 0; i < MIN(count, sentences); i++) {
        const guint32 index = g_array_index(cause->frames, guint32, i);
        const RlFrame *frame = rl_frames_get(slow->subject->frames, index);
        g_autofree char *finding =
            rl_frame_finding(slow->subject, index, slow->budget_ns, slow->progress, error);
        if (!finding)
            return FALSE;
        rl_table_add(table, (RlLink){RL_NO_CALL, index},
                     (RlCell[]){{index + 1},
                                {frame->start_ns},
                                {frame->busy_ns},
                                {frame->waiting_ns},
                                {.text = finding}});
    }
    if (count > sentences) {
        g_autofree char *list = list_frames(cause->frames);
        table->caption =
            g_strdup_printf(ngettext("%s frame: %s. Only the worst are described.",
                                     "%s frames: %s. Only the worst are described.", count),
                            rl_count_text(count).text, list);
    }
    append_element(output->buffer, "h3", cause->name);
    rl_table_write(table, output, RL_TABLE_HTML, G_MAXUINT);
    if (cause->explanation && cause->explanation->n_rows > 0)
        rl_table_write(cause->explanation, output, RL_TABLE_HTML, EXPLAINED_PATHS);
    return TRUE;
}

static void append_rest(GString *out, const SlowFrames *slow)
{
    const RlFrames *frames = slow->subject->frames;
    const gint64 worst_ns =
        rl_frames_get(frames, g_array_index(slow->rest, guint32, 0))->duration_ns;
    g_autofree char *list = list_frames(slow->rest);
    g_autofree char *text = g_strdup_printf(
        ngettext(
            "%s more slow frame, of up to %s, is left out to keep this report short: %s. The command “rankline-cli frames --explain” explains any frame.",
            "%s more slow frames, of up to %s, are left out to keep this report short: %s. The command “rankline-cli frames --explain” explains any frame.",
            slow->rest->len),
        rl_count_text(slow->rest->len).text,
        rl_measured_text(frames->capture->facts, worst_ns).text, list);
    append_element(out, "h3", _("Not explained here"));
    append_element(out, "p", text);
}

static gboolean append_frames(RlOutput *output, const RlSubject *subject, gint64 budget_ns,
                              const RlProgress *progress, GError **error)
{
    g_autoptr(RlTable) all = rl_frames_table(subject, budget_ns);
    if (all->n_rows == 0)
        return TRUE;
    g_autoptr(GArray) indexes = find_slow_frames(subject, budget_ns);
    append_element(output->buffer, "h2",
                   indexes->len ? _("Slow frames") : _("No frame is over the budget"));
    append_element(output->buffer, "p class=\"caption\"", all->caption);
    g_autoptr(GPtrArray) causes = g_ptr_array_new_with_free_func(free_cause);
    g_autoptr(GArray) rest = g_array_new(FALSE, FALSE, sizeof(guint32));
    SlowFrames slow = {subject, budget_ns, progress, causes, rest};
    const guint affordable = count_affordable(subject->frames);
    const gboolean few = indexes->len <= MIN(MAX_SENTENCES, affordable);
    if (!find_causes(&slow, indexes, affordable, few ? MAX_SENTENCES : MAX_CAUSES, error))
        return FALSE;
    for (guint i = 0; i < causes->len; i++)
        if (!append_cause(output, &slow, causes->pdata[i],
                          few ? MAX_SENTENCES : SENTENCES_PER_CAUSE, error))
            return FALSE;
    if (rest->len > 0)
        append_rest(output->buffer, &slow);
    return TRUE;
}

static void add_extent(GString *rows, const char *name, RlExtent extent)
{
    if (extent.lowest > extent.highest)
        return;
    g_string_append(rows, "<tr>");
    append_element(rows, "td class=\"text\"", name);
    append_element(rows, "td class=\"number\"", rl_value_text(extent.lowest).text);
    append_element(rows, "td class=\"number\"", rl_value_text(extent.highest).text);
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
        if (counter->calls > 0)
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
        append_element(out, "h2", _("Counters"));
    if (counters && counters->remark)
        append_element(out, "p", counters->remark);
    if (rows->len == 0)
        return;
    g_string_append(out, "<table>\n<tr>");
    append_element(out, "th class=\"text\"", _("Counter"));
    append_element(out, "th class=\"number\"", _("Lowest"));
    append_element(out, "th class=\"number\"", _("Highest"));
    g_string_append_printf(out, "</tr>\n%s</table>\n", rows->str);
    if (counters)
        append_balances(output, counters, subject, progress);
}

static void append_command(GString *out, const RlScene *scene)
{
    g_auto(RlOptions) options = {0};
    rl_scene_describe(scene, FALSE, &options);
    g_autofree char *command = rl_options_command(&options, scene->data->title);
    append_element(out, "h2", _("Open this view"));
    append_element(out, "pre", command);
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
    append_element(out, "title", title);
    g_string_append_printf(out, "<style>%s</style>\n</head>\n<body>\n", style);
    append_element(out, "h1", title);
    append_element(out, "p class=\"caption\"", scope);
    if (!append_picture(out, picture, error))
        return FALSE;
    append_notes(out, scene);
    append_warnings(out, scene->data->capture->facts);
    if (!append_frames(output, &subject, scene->view.budget_ns, progress, error))
        return FALSE;
    g_autoptr(RlTable) functions =
        rl_stats_table(scene->data->capture, &subject.range, FALSE, progress);
    append_element(out, "h2", _("Top functions"));
    rl_table_shorten(functions, TOP_FUNCTIONS);
    rl_table_write(functions, output, RL_TABLE_HTML, G_MAXUINT);
    append_counters(output, scene, &subject, progress);
    append_command(out, scene);
    g_string_append(out, "</body>\n</html>\n");
    return TRUE;
}
