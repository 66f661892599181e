/* One HTML page for a colleague who has installed nothing: no scripts, no network, no paths. */
#include <rankline/analysis/stats.h>

#include "caption.h"

#define WORST_FRAMES 10U
#define EXPLAINED_PATHS 5U
#define TOP_FUNCTIONS 20U

static const char style[] =
    "body{font:15px/1.45 system-ui,sans-serif;color:#1c1e21;background:#fff;max-width:1400px;margin:2em auto;padding:0 1.5em}"
    "h1{font-size:1.6em;margin-bottom:0;overflow-wrap:anywhere}h2{font-size:1.2em;margin:1.8em 0 .3em}"
    "img{max-width:100%;border:1px solid #d8d8d4}.caption{color:#63666a;margin:.3em 0 .6em}"
    "table{border-collapse:collapse}th,td{padding:.2em .8em;border-bottom:1px solid #e4e4e0}"
    ".text{text-align:left;overflow-wrap:anywhere}.number{text-align:right;white-space:nowrap;font-variant-numeric:tabular-nums}"
    "td[style]{background:linear-gradient(90deg,#cfe0f3 var(--bar),transparent 0);min-width:6em}"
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
    g_string_append_printf(out, "<p><img alt=\"%s\" src=\"data:image/svg+xml;base64,%s\"></p>\n",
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

static gboolean append_frames(RlOutput *output, const RlSubject *subject, gint64 budget_ns,
                              const RlProgress *progress, GError **error)
{
    g_autoptr(RlTable) frames = rl_frames_table(subject, budget_ns);
    if (frames->n_rows == 0)
        return TRUE;
    rl_table_sort(frames, (guint)rl_table_find_column(frames, "", "duration", NULL));
    g_autoptr(RlTable) explanation =
        rl_frames_explain(subject, rl_table_link(frames, 0).number, progress, error);
    if (!explanation)
        return FALSE;
    append_element(output->buffer, "h2", _("Worst frames"));
    rl_table_write(frames, output, RL_TABLE_HTML, WORST_FRAMES);
    append_element(output->buffer, "h2", _("Why the worst was slow"));
    rl_table_write(explanation, output, RL_TABLE_HTML, EXPLAINED_PATHS);
    return TRUE;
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
    append_command(out, scene);
    g_string_append(out, "</body>\n</html>\n");
    return TRUE;
}
