/* Puts the body of a comparison's picture together: both runs or a flame graph, and the table. */
#include "comparison.h"

#include "export/paint-rows.h"
#include "render/painter-private.h"
#include "wording.h"

#define MAX_FLAME_ROWS 40U
#define GAP 8
#define BARS_SHARE 0.1
/* The changes that have a row of their own, under both runs and otherwise. */
#define FEW_CHANGES 6U
#define MANY_CHANGES 18U
/* Both runs and the table share so many rows, which keeps the picture within 700 pixels. */
#define BODY_ROWS 23
/* Six ranks of each run, and their labels. */
#define MAX_SIDES_ROWS 15

/* It has a painter of its own, since its functions are not the scene's. Returns its height. */
static int paint_flame(RlPainter *page, const RlPicture *picture, int width, gboolean *cut)
{
    const RlFlameView *view = &picture->flame;
    const guint32 rows = rl_flame_rows_in_view(view, width);
    const int height = (int)CLAMP(rows, 1, MAX_FLAME_ROWS) * RL_ROW_HEIGHT;
    g_autoptr(RlPainter) painter = rl_painter_new(view->flame->stacks->capture);
    rl_painter_begin(painter, page->cr, picture->dark);
    rl_paint_flame(painter, view, 0, width, height);
    rl_flush_text(painter);
    *cut = rows > MAX_FLAME_ROWS;
    int y = height + 4;
    y += rl_paint_change_legend(page, y, width);
    y += rl_paint_paragraph(
        page, page->theme->faint, 0, y, width,
        !rl_comparison_has_times(picture->comparison)
            ? _("Each path is as wide as its share in the profile where that is larger.")
            : _("Each path is as wide as its busy time in the capture where that is longer."));
    return y;
}

static int paint_sides(RlPainter *painter, const RlPicture *picture, int width, guint table_rows)
{
    g_autoptr(RlPainter) earlier = rl_painter_new(picture->comparison->captures[0]);
    return rl_paint_sides(painter, earlier, picture->sides, picture->dark, width,
                          MIN(BODY_ROWS - (int)table_rows, MAX_SIDES_ROWS) * RL_ROW_HEIGHT);
}

static const char *name_figures(const RlComparison *comparison)
{
    return !rl_comparison_has_times(comparison) ? _("Self share")
           : comparison->per_frame              ? _("Self time per frame")
                                                : _("Self time");
}

/* Its bar is grey as far as both runs go, and coloured for the difference. */
static RlPaintedRow style_row(const RlTheme *theme, const RlChangeRow *change, gboolean first)
{
    const RlColour tone = change->regression_ns > 0   ? theme->warning
                          : change->regression_ns < 0 ? theme->good
                                                      : theme->faint;
    RlPaintedRow row = {.name = change->name,
                        .detail = change->detail,
                        .ink = change->kind == RL_CHANGES_REST ? theme->faint : theme->ink,
                        .bold = first && change->kind == RL_CHANGES_ONE,
                        .set_apart = !first && change->kind == RL_CHANGES_TOTAL &&
                                     change[-1].kind != RL_CHANGES_TOTAL,
                        .whole = TRUE,
                        .grey = MIN(change->before_ns, change->after_ns),
                        .coloured = fabs(change->after_ns - change->before_ns),
                        .colour = change->regression_ns != 0 ? tone : theme->waiting};
    for (guint i = 0; i < RL_N_FIGURES; i++) {
        row.figures[i].text = change->figures[i];
        row.figures[i].ink = i < RL_FIGURE_CHANGE ? row.ink : tone;
    }
    return row;
}

static int paint_changes(RlPainter *painter, const GArray *changes, const char *title, int top,
                         int width)
{
    const RlColour faint = painter->theme->faint;
    g_autofree RlPaintedRow *rows = g_new(RlPaintedRow, changes->len + 1);
    rows[0] = (RlPaintedRow){.name = title,
                             .ink = faint,
                             .figures = {{_("Before"), faint, FALSE},
                                         {_("After"), faint, FALSE},
                                         {_("Change"), faint, FALSE}}};
    for (guint i = 0; i < changes->len; i++)
        rows[i + 1] = style_row(painter->theme, &g_array_index(changes, RlChangeRow, i), i == 0);
    return rl_paint_rows(painter, rows, changes->len + 1, BARS_SHARE, top, width);
}

int rl_paint_comparison(RlPainter *painter, const RlPicture *picture, int width, gboolean *cut)
{
    const gboolean both = !picture->flame.flame && !rl_sides_are_empty(picture->sides);
    g_autoptr(GArray) rows =
        rl_comparison_word(picture->comparison, both ? FEW_CHANGES : MANY_CHANGES);
    *cut = FALSE;
    int y = 0;
    if (both || picture->flame.flame) {
        cairo_save(painter->cr);
        y = GAP + (both ? paint_sides(painter, picture, width, rows->len + 1)
                        : paint_flame(painter, picture, width, cut));
        rl_flush_text(painter);
        cairo_restore(painter->cr);
    }
    rl_fill(painter, painter->theme->rule, 0, y, width, 1);
    y += GAP / 2;
    return y + paint_changes(painter, rows, name_figures(picture->comparison), y, width);
}
