/* Shaping a label with Pango takes 40 µs and a frame can have a thousand, so text that needs no
 * shaping is set from cached glyphs. */
#include <math.h>

#include "painter-private.h"

#define FONT "Sans 12px"
#define ELLIPSIS 0x2026U
#define MAX_LINE_CHARACTERS 400
#define MAX_PARAGRAPH_CHARACTERS 4000

static void use_font(const RlPainter *painter, const char *name)
{
    g_autoptr(PangoFontDescription) description = pango_font_description_from_string(name);
    pango_layout_set_font_description(painter->layout, description);
}

void rl_text_init(RlPainter *painter)
{
    PangoContext *context = pango_font_map_create_context(pango_cairo_font_map_get_default());
    cairo_font_options_t *options = cairo_font_options_create();
    cairo_font_options_set_antialias(options, CAIRO_ANTIALIAS_GRAY);
    cairo_font_options_set_hint_style(options, CAIRO_HINT_STYLE_SLIGHT);
    cairo_font_options_set_hint_metrics(options, CAIRO_HINT_METRICS_ON);
    pango_cairo_context_set_font_options(context, options);
    cairo_font_options_destroy(options);
    painter->layout = pango_layout_new(context);
    use_font(painter, FONT);
    pango_layout_set_wrap(painter->layout, PANGO_WRAP_WORD_CHAR);
    pango_layout_set_auto_dir(painter->layout, FALSE);
    painter->font =
        pango_context_load_font(context, pango_layout_get_font_description(painter->layout));
    painter->scaled_font =
        painter->font ? pango_cairo_font_get_scaled_font(PANGO_CAIRO_FONT(painter->font)) : NULL;
    painter->queued = g_array_new(FALSE, FALSE, sizeof(cairo_glyph_t));
    g_object_unref(context);
}

static RlGlyph look_up_glyph(const RlPainter *painter, gunichar character)
{
    const gboolean simple = character < 0x300 || (character >= 0x370 && character < 0x483) ||
                            (character >= 0x2010 && !g_unichar_ismark(character));
    char text[8];
    cairo_glyph_t *glyphs = NULL;
    int count = 0;
    RlGlyph glyph = {RL_NONE, 0};
    if (simple && painter->scaled_font)
        cairo_scaled_font_text_to_glyphs(painter->scaled_font, 0, 0, text,
                                         g_unichar_to_utf8(character, text), &glyphs, &count, NULL,
                                         NULL, NULL);
    if (count == 1 && glyphs->index != 0) {
        cairo_text_extents_t extents;
        cairo_scaled_font_glyph_extents(painter->scaled_font, glyphs, 1, &extents);
        glyph = (RlGlyph){(guint32)glyphs->index, (float)extents.x_advance};
    }
    cairo_glyph_free(glyphs);
    return glyph;
}

/* NULL if the character needs Pango. */
static inline const RlGlyph *glyph_for(RlPainter *painter, gunichar character)
{
    if (character >= RL_CACHED_CHARACTERS)
        return NULL;
    RlGlyph *glyph = &painter->glyphs[character];
    if (G_UNLIKELY(glyph->index == 0))
        *glyph = look_up_glyph(painter, character);
    return glyph->index == RL_NONE ? NULL : glyph;
}

static inline gunichar next_character(const char **text)
{
    const gunichar character = (guint8) * *text < 0x80 ? (guint8) * *text : g_utf8_get_char(*text);
    *text = g_utf8_next_char(*text);
    return character;
}

/* Stops once past `enough`. Negative if the text needs Pango. */
static double simple_width(RlPainter *painter, const char *text, double enough)
{
    double width = 0;
    while (*text && width <= enough) {
        const RlGlyph *glyph = glyph_for(painter, next_character(&text));
        if (!glyph)
            return -1;
        width += glyph->advance;
    }
    return width;
}

/* Returns the size of the text, as Pango sets it in `room`. */
static PangoRectangle lay_out(const RlPainter *painter, const char *text, double room,
                              gboolean wrapped)
{
    const glong most = wrapped ? MAX_PARAGRAPH_CHARACTERS : MAX_LINE_CHARACTERS;
    g_autofree char *start = g_utf8_substring(text, 0, MIN(g_utf8_strlen(text, -1), most));
    PangoRectangle size;
    pango_layout_set_ellipsize(painter->layout,
                               wrapped ? PANGO_ELLIPSIZE_NONE : PANGO_ELLIPSIZE_END);
    pango_layout_set_width(painter->layout, (int)(room * PANGO_SCALE));
    pango_layout_set_text(painter->layout, start, -1);
    pango_layout_get_pixel_extents(painter->layout, NULL, &size);
    return size;
}

double rl_text_width(RlPainter *painter, const char *text)
{
    const double width = simple_width(painter, text, RL_WIDEST_TEXT);
    return width >= 0 ? width : lay_out(painter, text, RL_WIDEST_TEXT, FALSE).width;
}

gsize rl_text_cut(RlPainter *painter, const char *text, double room)
{
    room -= rl_text_width(painter, "…");
    const char *end = text;
    for (double used = 0; *end;) {
        const char *next = end;
        const RlGlyph *glyph = glyph_for(painter, next_character(&next));
        if (!glyph) {
            int index;
            const int width = lay_out(painter, text, RL_WIDEST_TEXT, FALSE).width;
            const gboolean leftwards =
                pango_layout_get_direction(painter->layout, 0) == PANGO_DIRECTION_RTL;
            pango_layout_xy_to_index(painter->layout,
                                     (int)((leftwards ? width - room : room) * PANGO_SCALE), 0,
                                     &index, NULL);
            return (gsize)index;
        }
        if ((used += glyph->advance) > room)
            break;
        end = next;
    }
    return (gsize)(end - text);
}

static void show_layout(RlPainter *painter, RlColour colour, double x, double y)
{
    rl_use_colour(painter, colour, 1);
    cairo_move_to(painter->cr, x, y);
    pango_cairo_show_layout(painter->cr, painter->layout);
    cairo_new_path(painter->cr);
}

void rl_flush_text(RlPainter *painter)
{
    if (painter->queued->len == 0)
        return;
    rl_use_colour(painter, painter->queued_colour, 1);
    cairo_set_scaled_font(painter->cr, painter->scaled_font);
    cairo_show_glyphs(painter->cr, &g_array_index(painter->queued, cairo_glyph_t, 0),
                      (int)painter->queued->len);
    g_array_set_size(painter->queued, 0);
}

static inline double queue_glyph(const RlPainter *painter, const RlGlyph *glyph, double x, double y)
{
    g_array_append_vals(painter->queued, &(cairo_glyph_t){glyph->index, x, y + RL_TEXT_BASELINE},
                        1);
    return glyph->advance;
}

double rl_queue_text(RlPainter *painter, RlColour colour, double x, double y, double room,
                     const char *text)
{
    const double width = simple_width(painter, text, room);
    const RlGlyph *ellipsis = glyph_for(painter, ELLIPSIS);
    if (room < 8)
        return 0;
    if (width < 0 || !ellipsis) {
        const int shaped = lay_out(painter, text, room, FALSE).width;
        show_layout(painter, colour, x,
                    y + RL_TEXT_BASELINE -
                        (double)pango_layout_get_baseline(painter->layout) / PANGO_SCALE);
        return shaped;
    }
    if (colour != painter->queued_colour)
        rl_flush_text(painter);
    painter->queued_colour = colour;
    x = round(x);
    double used = 0;
    while (*text) {
        const RlGlyph *glyph = glyph_for(painter, next_character(&text));
        if (width > room && used + glyph->advance + ellipsis->advance > room)
            return used > 0 ? used + queue_glyph(painter, ellipsis, x + used, y) : 0;
        used += queue_glyph(painter, glyph, x + used, y);
    }
    return used;
}

double rl_paint_text(RlPainter *painter, RlColour colour, double x, double y, double room,
                     const char *text)
{
    const double width = rl_queue_text(painter, colour, x, y, room, text);
    rl_flush_text(painter);
    return width;
}

int rl_paint_paragraph(RlPainter *painter, RlColour colour, int x, int y, int width,
                       const char *text)
{
    const int height = lay_out(painter, text, width, TRUE).height;
    show_layout(painter, colour, x, y);
    return height;
}
