/* Text that may be bold, which the cached glyphs are not. */
#include <math.h>

#include "painter-private.h"

static PangoLayout *bold_line(const RlPainter *painter, const char *text, double room)
{
    PangoLayout *line = pango_layout_new(pango_layout_get_context(painter->layout));
    g_autoptr(PangoFontDescription) font =
        pango_font_description_copy(pango_layout_get_font_description(painter->layout));
    pango_font_description_set_weight(font, PANGO_WEIGHT_BOLD);
    pango_layout_set_font_description(line, font);
    pango_layout_set_auto_dir(line, FALSE);
    pango_layout_set_ellipsize(line, PANGO_ELLIPSIZE_END);
    pango_layout_set_width(line, (int)(MAX(room, 0) * PANGO_SCALE));
    pango_layout_set_text(line, text, -1);
    return line;
}

static double width_of(PangoLayout *line)
{
    int width;
    pango_layout_get_pixel_size(line, &width, NULL);
    return width;
}

double rl_weighted_text_width(RlPainter *painter, const char *text, gboolean bold)
{
    g_autoptr(PangoLayout) line = bold ? bold_line(painter, text, RL_WIDEST_TEXT) : NULL;
    return bold ? width_of(line) : rl_text_width(painter, text);
}

/* The longest form of a function's name that fits, or else the shortest. */
char *rl_fit_name(RlPainter *painter, const char *name, double room, gboolean bold)
{
    g_autoptr(GPtrArray) forms = rl_name_forms(name);
    guint i = 0;
    while (i + 1 < forms->len && rl_weighted_text_width(painter, forms->pdata[i], bold) > room)
        i++;
    return g_strdup(forms->pdata[i]);
}

double rl_paint_weighted_text(RlPainter *painter, RlColour colour, double x, double y, double room,
                              const char *text, gboolean bold)
{
    if (!bold)
        return rl_paint_text(painter, colour, x, y, room, text);
    g_autoptr(PangoLayout) line = bold_line(painter, text, room);
    rl_use_colour(painter, colour, 1);
    cairo_move_to(painter->cr, round(x), y + RL_TEXT_BASELINE);
    pango_cairo_show_layout_line(painter->cr, pango_layout_get_line_readonly(line, 0));
    cairo_new_path(painter->cr);
    return width_of(line);
}
