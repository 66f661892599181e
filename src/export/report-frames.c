/* Lists the frames of each finding that has some, and explains the one that it shows. */
#include "report-frames.h"

#include "html.h"

#define LISTED_FRAMES 10U
#define EXPLAINED_PATHS 5U

static int worst_first(gconstpointer a, gconstpointer b, gpointer frames)
{
    return RL_COMPARE(rl_frames_get(frames, *(const guint32 *)b)->duration_ns,
                      rl_frames_get(frames, *(const guint32 *)a)->duration_ns);
}

/* `all` is the table of the subject's frames. */
static gboolean append_finding(RlOutput *output, const RlSubject *subject, const RlTable *all,
                               const RlFinding *finding, gint64 budget_ns,
                               const RlProgress *progress, GError **error)
{
    g_autoptr(GArray) frames = g_array_copy(finding->frames);
    g_array_sort_with_data(frames, worst_first, subject->frames);
    g_autoptr(RlTable) table = rl_table_new(all->columns, all->n_columns, all->capture);
    for (guint i = 0; i < MIN(frames->len, LISTED_FRAMES); i++) {
        const guint row = g_array_index(frames, guint32, i) - rl_table_link(all, 0).number;
        rl_table_add(table, rl_table_link(all, row),
                     &g_array_index(all->cells, RlCell, (gsize)row * all->n_columns));
    }
    memcpy(table->largest, all->largest, all->n_columns * sizeof *all->largest);
    if (frames->len > LISTED_FRAMES) {
        g_autofree char *list = rl_frames_list_text(finding->frames);
        table->caption =
            g_strdup_printf(ngettext("%s frame: %s. Only the worst are listed.",
                                     "%s frames: %s. Only the worst are listed.", frames->len),
                            rl_count_text(frames->len).text, list);
    }
    g_autoptr(RlTable) paths = rl_frames_explain(
        subject, finding->frame != RL_NONE ? finding->frame : g_array_index(frames, guint32, 0),
        budget_ns, progress, error);
    if (!paths)
        return FALSE;
    rl_html_element(output->buffer, "h3", finding->title);
    rl_table_write(table, output, RL_TABLE_HTML, G_MAXUINT);
    if (paths->n_rows > 0)
        rl_table_write(paths, output, RL_TABLE_HTML, EXPLAINED_PATHS);
    return TRUE;
}

gboolean rl_report_append_frames(RlOutput *output, const RlSubject *subject,
                                 const RlFindings *findings, gint64 budget_ns,
                                 const RlProgress *progress, GError **error)
{
    g_autoptr(RlTable) all = rl_frames_table(subject, budget_ns);
    if (all->n_rows == 0)
        return TRUE;
    rl_html_element(output->buffer, "h2", _("Frames"));
    rl_html_element(output->buffer, "p class=\"caption\"", all->caption);
    for (guint i = 0; i < findings->all->len; i++) {
        const RlFinding *finding = findings->all->pdata[i];
        if (finding->frames->len > 0 &&
            !append_finding(output, subject, all, finding, budget_ns, progress, error))
            return FALSE;
    }
    return TRUE;
}
