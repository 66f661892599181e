#include "painter-private.h"

#define VECTOR_RECTANGLES 5000

static const RlTheme *theme_for(gboolean dark)
{
    static const RlTheme themes[] = {
        {.paper = 0xffffff,
         .panel = 0xf3f3f1,
         .rule = 0xd8d8d4,
         .faint = 0x63666a,
         .ink = 0x1c1e21,
         .ink_on_box = 0x111315,
         .selection = 0x1457c8,
         .match = 0xc4126b,
         .warning = 0xc8401a,
         .note = 0xfff2b0,
         .busy = 0x4a86c5,
         .waiting = 0xc5cdd6,
         .good = 0x1d8f7d},
        {.paper = 0x1e2023,
         .panel = 0x2a2d31,
         .rule = 0x43474d,
         .faint = 0xa6abb2,
         .ink = 0xeceef0,
         .ink_on_box = 0x111315,
         .selection = 0x8fc0ff,
         .match = 0xff5fae,
         .warning = 0xff8a5c,
         .note = 0xf3df8a,
         .busy = 0x6ea6e0,
         .waiting = 0x545c66,
         .good = 0x4cc4b0},
    };
    return &themes[dark != FALSE];
}

RlPainter *rl_painter_new(RlCapture *capture)
{
    RlPainter *painter = g_new0(RlPainter, 1);
    painter->capture = rl_capture_ref(capture);
    painter->tints = g_new0(RlTint, rl_names_count(&capture->facts->functions) + 1);
    rl_names_init(&painter->modules);
    painter->boxes = g_array_new(FALSE, FALSE, sizeof(RlBox));
    rl_text_init(painter);
    return painter;
}

void rl_painter_free(RlPainter *painter)
{
    g_clear_pointer(&painter->strip, cairo_surface_destroy);
    g_clear_object(&painter->font);
    g_object_unref(painter->layout);
    g_array_unref(painter->queued);
    g_array_unref(painter->boxes);
    rl_names_clear(&painter->modules);
    g_free(painter->tints);
    rl_capture_unref(painter->capture);
    g_free(painter);
}

void rl_painter_begin(RlPainter *painter, cairo_t *cr, gboolean dark)
{
    const cairo_surface_type_t type = cairo_surface_get_type(cairo_get_target(cr));
    painter->cr = cr;
    painter->theme = theme_for(dark);
    painter->vector = type == CAIRO_SURFACE_TYPE_SVG || type == CAIRO_SURFACE_TYPE_PDF;
    painter->rectangles_left = VECTOR_RECTANGLES;
    painter->seen = (RlSeen){0};
}

void rl_tint(RlPainter *painter, RlColour colour, double opacity, double x, double y, double width,
             double height)
{
    rl_use_colour(painter, colour, opacity);
    cairo_rectangle(painter->cr, x, y, width, height);
    cairo_fill(painter->cr);
}

void rl_fill(RlPainter *painter, RlColour colour, double x, double y, double width, double height)
{
    rl_tint(painter, colour, 1, x, y, width, height);
}

void rl_clip(RlPainter *painter, double x, double y, double width, double height)
{
    rl_flush_text(painter);
    cairo_save(painter->cr);
    cairo_rectangle(painter->cr, x, y, width, height);
    cairo_clip(painter->cr);
}

void rl_unclip(RlPainter *painter)
{
    rl_flush_text(painter);
    cairo_restore(painter->cr);
}

void rl_paint_zigzag(RlPainter *painter, RlColour colour, double x, double top, double bottom)
{
    enum {
        STEP = 5
    };
    rl_use_colour(painter, colour, 1);
    cairo_set_line_width(painter->cr, 1.5);
    for (int i = 0; top + (i - 1) * STEP < bottom; i++)
        cairo_line_to(painter->cr, x + (i % 2 ? 2 : -2), MIN(top + i * STEP, bottom));
    cairo_stroke(painter->cr);
}

/* The same name gets the same colour in every capture and every run. */
static guint32 stable_hash(const char *text, gsize length)
{
    guint32 hash = 2166136261U;
    for (gsize i = 0; i < length; i++)
        hash = (hash ^ (guint8)text[i]) * 16777619U;
    return hash ^ hash >> 15;
}

RlColour rl_module_colour(const char *module, gsize length)
{
    /* The first eight are Paul Tol's "light" scheme, made for black labels and colour blindness. */
    static const struct {
        const char *module;
        RlColour colour;
    } hues[] = {
        {"gl", 0x77aadd},
        {"egl", 0x44bb99},
        {"gcoOS", 0xee8866},
        {"gcoHAL", 0xffaabb},
        {"gcoHARDWARE", 0xeedd88},
        {"gco3D", 0x99ddff},
        {"gcoBUFFER", 0xbbcc33},
        {"gcoSURF", 0xaaaa00},
        {"gc", 0xb79ce6},
        {"gcoTEXTURE", 0xd6ad85},
        {"gcoVERTEXARRAY", 0x9fe0c3},
        {"gcoSTREAM", 0xdd8fc9},
    };
    if (*module == '_' || *module == '(' || *module == '0')
        return 0xc4c7cc;
    for (gsize i = 0; i < G_N_ELEMENTS(hues); i++)
        if (strlen(hues[i].module) == length && memcmp(hues[i].module, module, length) == 0)
            return hues[i].colour;
    return hues[stable_hash(module, length) % G_N_ELEMENTS(hues)].colour;
}

const RlTint *rl_look_up_tint(RlPainter *painter, guint32 function)
{
    const char *name = rl_capture_function(painter->capture, function);
    /* A name with no module is its own. */
    const gsize length = strlen(name),
                module = rl_name_module_length(name) ? rl_name_module_length(name) : length;
    const RlColour hue = rl_module_colour(name, module);
    const guint shade = stable_hash(name, length) % 5;
    const gboolean listed =
        rl_names_count(&painter->modules) < RL_MAX_LEGEND_MODULES && g_ascii_isalpha(*name);
    const guint32 number = listed ? rl_names_add(&painter->modules, name, module) : RL_NONE;
    painter->tints[function] = (RlTint){shade < 2 ? rl_mix(hue, 0x000000, 4 * (shade + 1))
                                                  : rl_mix(hue, 0xffffff, 7 * (shade - 2)),
                                        (guint16)MIN(number, RL_MAX_LEGEND_MODULES)};
    return &painter->tints[function];
}
