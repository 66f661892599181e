#include "report-frames.h"

#include <rankline/export/findings.h>

#include "html.h"

/* Up to this many slow frames all get a sentence; past it, the worst few of each cause do. */
#define MAX_SENTENCES 40U
#define SENTENCES_PER_CAUSE 3U
#define MAX_CAUSES 12U
#define EXPLAINED_PATHS 5U
/* A sentence reads the typical frames, at worst half the capture: about a second for all. */
#define FEW_CALLS 2000000U

static gboolean append_frames(RlOutput *output, const RlInquiry *inquiry, const char *title,
                              const GArray *frames, guint sentences, GError **error)
{
    static const RlTableColumn columns[] = {{NULL, N_("Frame"), RL_KIND_COUNT, FALSE},
                                            {NULL, N_("Start"), RL_KIND_TIME, FALSE},
                                            {NULL, N_("Busy"), RL_KIND_SUM, FALSE},
                                            {NULL, N_("Waiting"), RL_KIND_SUM, FALSE},
                                            {NULL, N_("What happened"), RL_KIND_TEXT, FALSE}};
    g_autoptr(RlTable) table =
        rl_table_new(columns, G_N_ELEMENTS(columns), inquiry->subject.capture);
    const guint count = frames->len;
    for (guint i = 0; i < MIN(count, sentences); i++) {
        const guint32 index = g_array_index(frames, guint32, i);
        const RlFrame *frame = rl_frames_get(inquiry->subject.frames, index);
        g_autofree char *finding = rl_frame_finding(&inquiry->subject, index, inquiry->budget_ns,
                                                    inquiry->progress, error);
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
        g_autofree char *list = rl_frames_list_text(frames);
        table->caption =
            g_strdup_printf(ngettext("%s frame: %s. Only the worst are described.",
                                     "%s frames: %s. Only the worst are described.", count),
                            rl_count_text(count).text, list);
    }
    rl_html_element(output->buffer, "h3", title);
    rl_table_write(table, output, RL_TABLE_HTML, G_MAXUINT);

    return TRUE;
}

static void append_rest(GString *out, const RlFrames *frames, const GArray *rest)
{
    const gint64 worst_ns = rl_frames_get(frames, g_array_index(rest, guint32, 0))->duration_ns;
    g_autofree char *list = rl_frames_list_text(rest);
    g_autofree char *text = g_strdup_printf(
        ngettext(
            "%s more slow frame, of up to %s, is left out to keep this report short: %s. The command “rankline-cli frames --explain” explains any frame.",
            "%s more slow frames, of up to %s, are left out to keep this report short: %s. The command “rankline-cli frames --explain” explains any frame.",
            rest->len),
        rl_count_text(rest->len).text, rl_measured_text(frames->capture->facts, worst_ns).text,
        list);
    rl_html_element(out, "h3", _("Not explained here"));
    rl_html_element(out, "p", text);
}

static gboolean append_group(RlOutput *output, const RlInquiry *inquiry, const RlFrameGroup *group,
                             guint sentences, GError **error)
{
    g_autoptr(RlTable) paths = rl_frames_explain(
        &inquiry->subject, g_array_index(group->frames, guint32, 0), inquiry->progress, error);
    if (!paths || !append_frames(output, inquiry, group->title, group->frames, sentences, error))
        return FALSE;
    if (paths->n_rows > 0)
        rl_table_write(paths, output, RL_TABLE_HTML, EXPLAINED_PATHS);
    return TRUE;
}

gboolean rl_report_append_frames(RlOutput *output, const RlSubject *subject, gint64 budget_ns,
                                 const RlProgress *progress, GError **error)
{
    g_autoptr(RlTable) all = rl_frames_table(subject, budget_ns);
    if (all->n_rows == 0)
        return TRUE;
    const RlInquiry inquiry = {.subject = *subject, .budget_ns = budget_ns, .progress = progress};
    g_auto(RlSlowFrames) slow = {0};
    if (!rl_group_slow_frames(&inquiry, MAX_CAUSES, &slow, error))
        return FALSE;
    guint late = slow.rest->len + slow.ordinary->len;
    for (guint i = 0; i < slow.groups->len; i++)
        late += ((const RlFrameGroup *)slow.groups->pdata[i])->frames->len;
    rl_html_element(output->buffer, "h2",
                    late ? _("Slow frames") : _("No frame is over the budget"));
    rl_html_element(output->buffer, "p class=\"caption\"", all->caption);
    const guint sentences = late <= MAX_SENTENCES && subject->capture->n_calls <= FEW_CALLS
                                ? MAX_SENTENCES
                                : SENTENCES_PER_CAUSE;
    for (guint i = 0; i < slow.groups->len; i++)
        if (!append_group(output, &inquiry, slow.groups->pdata[i], sentences, error))
            return FALSE;
    if (slow.ordinary->len > 0 &&
        !append_frames(output, &inquiry, _("About as slow as a typical frame"), slow.ordinary,
                       sentences, error))
        return FALSE;
    if (slow.rest->len > 0)
        append_rest(output->buffer, subject->frames, slow.rest);
    return TRUE;
}
