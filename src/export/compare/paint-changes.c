/* Paints the table in a comparison's picture: names, figures and a bar for each row. */
#include "paint-changes.h"

#include <math.h>

#include "render/painter-private.h"

#define GAP 16
#define DETAIL_GAP 10
#define INDENT 14
#define RULE_GAP 4
#define BAR_SHARE 0.1
#define BAR_INSET 5
#define MIN_NAME_WIDTH 220
/* In less room, a detail would be little but its ellipsis. */
#define MIN_DETAIL_WIDTH 60

typedef struct {
    int width;
    double rights[RL_N_FIGURES];
    double name_width, bar_left, bar_width;
    double largest_ns;
    int drop; /* in a narrow picture, the figures are on a line below the name */
} Columns;

static Columns lay_out(RlPainter *painter, const GArray *rows, const char *const *titles, int width)
{
    double widths[RL_N_FIGURES], figures_width = 0;
    Columns columns = {.width = width, .largest_ns = 1};
    for (guint i = 0; i < RL_N_FIGURES; i++) {
        widths[i] = rl_text_width(painter, titles[i]);
        for (guint n = 0; n < rows->len; n++) {
            const RlChangeRow *row = &g_array_index(rows, RlChangeRow, n);
            widths[i] = MAX(widths[i], rl_text_width(painter, row->figures[i]));
            columns.largest_ns = MAX(columns.largest_ns, MAX(row->before_ns, row->after_ns));
        }
        figures_width += widths[i] = ceil(widths[i]);
    }
    const double room = width - figures_width, gap = MIN(GAP, floor(room / RL_N_FIGURES));
    const double spare = room - gap * RL_N_FIGURES, bar = floor(width * BAR_SHARE);
    columns.drop = spare - bar - GAP < MIN_NAME_WIDTH ? RL_ROW_HEIGHT : 0;
    columns.bar_width = spare > bar + GAP ? bar : 0;
    columns.bar_left = width - columns.bar_width;
    double right = columns.bar_left - (columns.bar_width > 0 ? GAP : 0);
    for (guint i = RL_N_FIGURES; i-- > 0; right -= widths[i] + gap)
        columns.rights[i] = right;
    columns.name_width = columns.drop ? width : right;
    return columns;
}

static void paint_figure(RlPainter *painter, RlColour colour, double right, int y, const char *text)
{
    const double width = ceil(rl_text_width(painter, text));
    rl_paint_text(painter, colour, right - width, y, right, text);
}

/* It is grey as far as both runs go, and has `colour` for the difference. */
static void paint_bar(RlPainter *painter, const Columns *columns, const RlChangeRow *row,
                      RlColour colour, int y)
{
    const double scale = columns->bar_width / columns->largest_ns;
    const double common = round(MIN(row->before_ns, row->after_ns) * scale);
    rl_fill(painter, painter->theme->waiting, columns->bar_left, y + BAR_INSET, common,
            RL_ROW_HEIGHT - 2 * BAR_INSET);
    rl_fill(painter, colour, columns->bar_left + common, y + BAR_INSET,
            ceil(fabs(row->after_ns - row->before_ns) * scale), RL_ROW_HEIGHT - 2 * BAR_INSET);
}

/* The row that `leads` is bold, and has its detail whole. Returns its height. */
static int paint_row(RlPainter *painter, const Columns *columns, const RlChangeRow *row,
                     gboolean leads, int top)
{
    const RlTheme *theme = painter->theme;
    const RlColour ink = row->kind == RL_CHANGES_REST ? theme->faint : theme->ink;
    const RlColour tone = row->regression_ns > 0   ? theme->warning
                          : row->regression_ns < 0 ? theme->good
                                                   : theme->faint;
    g_autofree char *name = rl_fit_name(painter, row->name, columns->name_width, leads);
    const double left = rl_weighted_text_width(painter, name, leads) + DETAIL_GAP,
                 room = columns->name_width - left;
    const gboolean below = leads && *row->detail && rl_text_width(painter, row->detail) > room;
    int y = top;
    /* A name is never cut: one that is still too long takes lines of its own. */
    if (left - DETAIL_GAP > columns->name_width) {
        y += RULE_GAP +
             rl_paint_paragraph(painter, ink, 0, y + RULE_GAP, columns->width, FALSE, name);
    } else {
        rl_paint_weighted_text(painter, ink, 0, y, columns->name_width, name, leads);
        if (!below && room >= MIN_DETAIL_WIDTH)
            rl_paint_text(painter, theme->faint, left, y, room, row->detail);
        y += columns->drop;
    }
    for (guint i = 0; i < RL_N_FIGURES; i++)
        paint_figure(painter, i < RL_FIGURE_CHANGE ? ink : tone, columns->rights[i], y,
                     row->figures[i]);
    paint_bar(painter, columns, row, row->regression_ns != 0 ? tone : theme->waiting, y);
    y += RL_ROW_HEIGHT;
    if (below)
        y += 2 + rl_paint_paragraph(painter, theme->faint, INDENT, y, columns->width - INDENT,
                                    FALSE, row->detail);
    return y - top;
}

int rl_paint_changes(RlPainter *painter, const GArray *rows, const char *title, int top, int width)
{
    const RlTheme *theme = painter->theme;
    const char *const titles[RL_N_FIGURES] = {_("Before"), _("After"), _("Change"), ""};
    const Columns columns = lay_out(painter, rows, titles, width);
    rl_paint_text(painter, theme->faint, 0, top, columns.name_width, title);
    int y = top + columns.drop;
    for (guint i = 0; i < RL_N_FIGURES; i++)
        paint_figure(painter, theme->faint, columns.rights[i], y, titles[i]);
    y += RL_ROW_HEIGHT;
    for (guint i = 0; i < rows->len; i++) {
        const RlChangeRow *row = &g_array_index(rows, RlChangeRow, i);
        y += i > 0 && row->kind == RL_CHANGES_TOTAL && row[-1].kind != RL_CHANGES_TOTAL
                 ? 2 * RULE_GAP
                 : 0;
        y += paint_row(painter, &columns, row, i == 0 && row->kind == RL_CHANGES_ONE, y);
    }
    return y - top;
}
