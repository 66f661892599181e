/* Lists the worst frames of a finding. */
#include "report-frames.h"

#include "html.h"

#define LISTED_FRAMES 10U

static int worst_first(gconstpointer a, gconstpointer b, gpointer frames)
{
    return RL_COMPARE(rl_frames_get(frames, *(const guint32 *)b)->duration_ns,
                      rl_frames_get(frames, *(const guint32 *)a)->duration_ns);
}

void rl_report_append_frames(RlOutput *output, RlFrames *all_frames, const RlTable *all,
                             const RlFinding *finding)
{
    g_autoptr(GArray) frames = g_array_copy(finding->frames);
    g_array_sort_with_data(frames, worst_first, all_frames);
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
    rl_html_element(output->buffer, "h3", finding->title);
    rl_table_write(table, output, RL_TABLE_HTML, G_MAXUINT);
}
