/* Lays out and paints the table in a picture. */
#include "paint-rows.h"

#include <math.h>

#include "render/painter-private.h"

#define COLUMN_GAP 18
#define DETAIL_GAP 8
#define INDENT 16
#define LINE_GAP 4
#define BAR_HEIGHT 14
#define MIN_NAME_WIDTH 220
/* In less room, a detail would be little but its ellipsis. */
#define MIN_DETAIL_WIDTH 70

typedef struct {
    int width;
    double names_end, ends[RL_MOST_FIGURES];
    double bars, largest; /* the width of the longest bar, and what it stands for */
    int drop;             /* in a narrow picture, the figures are on a line below the name */
} Columns;

static double figure_width(RlPainter *painter, const RlPaintedRow *row, guint i)
{
    const char *text = row->figures[i].text;
    return text ? ceil(rl_weighted_text_width(painter, text, row->figures[i].bold)) : 0;
}

static Columns lay_out(RlPainter *painter, const RlPaintedRow *rows, guint count, double bars,
                       int width)
{
    Columns columns = {.width = width, .largest = 1};
    double widths[RL_MOST_FIGURES] = {0}, room = width;
    for (const RlPaintedRow *row = rows; row < rows + count; row++) {
        columns.largest = MAX(columns.largest, row->grey + row->coloured);
        for (guint i = 0; i < RL_MOST_FIGURES; i++)
            widths[i] = MAX(widths[i], figure_width(painter, row, i));
    }
    for (guint i = 0; i < RL_MOST_FIGURES; i++)
        room -= widths[i];
    const double gap = MIN(COLUMN_GAP, floor(room / RL_MOST_FIGURES));
    room -= gap * RL_MOST_FIGURES;
    columns.bars = room - bars - gap >= MIN_NAME_WIDTH ? bars : 0;
    columns.drop = room < MIN_NAME_WIDTH / 2.0 ? RL_ROW_HEIGHT : 0;
    double right = columns.bars > 0 ? width - bars - gap : width;
    for (guint i = RL_MOST_FIGURES; i-- > 0;) {
        columns.ends[i] = right;
        right -= widths[i] > 0 ? widths[i] + gap : 0;
    }
    columns.names_end = columns.drop ? width : right;
    return columns;
}

static void paint_figures(RlPainter *painter, const Columns *columns, const RlPaintedRow *row,
                          int y)
{
    for (guint i = 0; i < RL_MOST_FIGURES && row->figures[i].text; i++)
        rl_paint_weighted_text(painter, row->figures[i].ink,
                               columns->ends[i] - figure_width(painter, row, i), y, RL_WIDEST_TEXT,
                               row->figures[i].text, row->figures[i].bold);
    const double left = columns->width - columns->bars, scale = columns->bars / columns->largest,
                 grey = round(row->grey * scale);
    y += (RL_BOX_HEIGHT - BAR_HEIGHT) / 2;
    rl_fill(painter, painter->theme->waiting, left, y, grey, BAR_HEIGHT);
    rl_fill(painter, row->colour, left + grey, y, ceil(row->coloured * scale), BAR_HEIGHT);
}

/* Returns its height. */
static int paint_row(RlPainter *painter, const Columns *columns, const RlPaintedRow *row, int top)
{
    const double x = INDENT * row->depth, room = columns->names_end - x;
    g_autofree char *name =
        row->whole ? rl_fit_name(painter, row->name, room, row->bold) : g_strdup(row->name);
    const double name_width = rl_weighted_text_width(painter, name, row->bold),
                 left = room - name_width - DETAIL_GAP;
    const gboolean below = row->whole && row->bold && row->detail && *row->detail &&
                           rl_text_width(painter, row->detail) > left;
    int y = top + (row->set_apart ? 2 * LINE_GAP : 0);
    if (row->whole && name_width > room) {
        y +=
            LINE_GAP + rl_paint_paragraph(painter, row->ink, 0, y + LINE_GAP, columns->width, name);
    } else {
        rl_paint_weighted_text(painter, row->ink, x, y, room, name, row->bold);
        if (row->detail && !below && left >= MIN_DETAIL_WIDTH)
            rl_paint_text(painter, painter->theme->faint, columns->names_end - left, y, left,
                          row->detail);
        y += columns->drop;
    }
    paint_figures(painter, columns, row, y);
    y += RL_ROW_HEIGHT;
    if (below)
        y += 2 + rl_paint_paragraph(painter, painter->theme->faint, INDENT, y,
                                    columns->width - INDENT, row->detail);
    return y - top;
}

int rl_paint_rows(RlPainter *painter, const RlPaintedRow *rows, guint count, double bars_share,
                  int top, int width)
{
    const Columns columns = lay_out(painter, rows, count, round(bars_share * width), width);
    int y = top;
    for (guint i = 0; i < count; i++)
        y += paint_row(painter, &columns, &rows[i], y);
    return y - top;
}
