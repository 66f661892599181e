/* Puts a comparison's picture together: the verdict, both runs or a flame graph, and the table. */
#include "comparison.h"

#include "paint-changes.h"
#include "render/painter-private.h"

#define MAX_FLAME_ROWS 40U
#define GAP 8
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
        page, page->theme->faint, 0, y, width, FALSE,
        !rl_comparison_has_times(picture->comparison)
            ? _("Each path is as wide as its share in the profile where that is larger.")
            : _("Each path is as wide as its busy time in the capture where that is longer."));
    return y;
}

static int paint_headline(RlPainter *painter, const RlPicture *picture, int width)
{
    const RlTheme *theme = painter->theme;
    g_auto(RlHeadline) headline = rl_headline_of(picture->comparison, &picture->sides->hitches);
    g_autofree char *own = picture->title && *picture->title
                               ? rl_text_safe(picture->title, strlen(picture->title))
                               : NULL;
    int y = own ? GAP + rl_paint_paragraph(painter, theme->ink, 0, 0, width, TRUE, own) : 0;
    y += rl_paint_paragraph(painter, headline.regressed ? theme->warning : theme->ink, 0, y, width,
                            TRUE, headline.title);
    if (headline.sentence)
        y += GAP / 2 + rl_paint_paragraph(painter, theme->ink, 0, y + GAP / 2, width, FALSE,
                                          headline.sentence);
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

int rl_paint_comparison(RlPainter *painter, const RlPicture *picture, int width, gboolean *cut)
{
    const gboolean both = !picture->flame.flame && !rl_sides_are_empty(picture->sides);
    g_autoptr(GArray) rows =
        rl_comparison_word(picture->comparison, both ? FEW_CHANGES : MANY_CHANGES);
    *cut = FALSE;
    int y = paint_headline(painter, picture, width) + GAP;
    if (both || picture->flame.flame) {
        cairo_save(painter->cr);
        cairo_translate(painter->cr, 0, y);
        y += GAP + (both ? paint_sides(painter, picture, width, rows->len + 1)
                         : paint_flame(painter, picture, width, cut));
        rl_flush_text(painter);
        cairo_restore(painter->cr);
    }
    rl_fill(painter, painter->theme->rule, 0, y, width, 1);
    y += GAP / 2;
    return y + rl_paint_changes(painter, rows, name_figures(picture->comparison), y, width);
}
