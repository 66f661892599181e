#include "comparison.h"

#include <math.h>

#include "render/painter-private.h"

#define MAX_BARS 24U

static void paint_change(RlPainter *painter, const RlComparison *comparison, guint row, int y,
                         int width)
{
    const RlTheme *theme = painter->theme;
    const RlTable *table = comparison->table;
    const double name_width = floor(width * 0.24), reach = floor(width * 0.17),
                 zero = name_width + reach + 8;
    const double length = round(rl_table_bar(table, row, RL_COMPARE_CHANGE) * reach);
    const gboolean real = rl_comparison_is_real(comparison, row);
    RlShortText buffers[4];
    g_autofree char *figures = g_strdup_printf(
        "%s   %s → %s   %s", rl_table_text(table, row, RL_COMPARE_CHANGE, &buffers[0]),
        rl_table_text(table, row, RL_COMPARE_BEFORE, &buffers[1]),
        rl_table_text(table, row, RL_COMPARE_AFTER, &buffers[2]),
        rl_table_text(table, row, RL_COMPARE_VERDICT, &buffers[3]));
    rl_fill(painter,
            !real        ? theme->waiting
            : length > 0 ? theme->warning
                         : theme->good,
            zero, y + 2, length, RL_ROW_HEIGHT - 4);
    rl_fill(painter, theme->faint, zero, y, 1, RL_ROW_HEIGHT);
    rl_queue_text(painter, real ? theme->ink : theme->faint, 0, y, name_width,
                  rl_table_cell(table, row, RL_COMPARE_NAME).text);
    rl_paint_text(painter, real ? theme->ink : theme->faint, zero + reach + 12, y,
                  width - zero - reach - 12, figures);
}

/* With too many changes, the first and the last are the ones that matter. */
int rl_paint_comparison(RlPainter *painter, const RlPicture *picture, int width, gboolean *cut)
{
    const RlTable *table = picture->comparison->table;
    g_autoptr(GArray) rows = g_array_new(FALSE, FALSE, sizeof(guint));
    for (guint row = 0; row < table->n_rows; row++)
        if (rl_table_cell(table, row, RL_COMPARE_CHANGE).value != 0)
            g_array_append_val(rows, row);
    *cut = rows->len > MAX_BARS;
    if (*cut)
        g_array_remove_range(rows, MAX_BARS * 2 / 3, rows->len - MAX_BARS);
    for (guint i = 0; i < rows->len; i++)
        paint_change(painter, picture->comparison, g_array_index(rows, guint, i),
                     (int)i * RL_ROW_HEIGHT, width);
    if (rows->len == 0)
        rl_paint_text(painter, painter->theme->ink, 0, 0, width,
                      _("No function’s self time changed."));
    return (int)MAX(rows->len, 1) * RL_ROW_HEIGHT;
}
