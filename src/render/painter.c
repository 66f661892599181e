/* The painter's lifetime, its themes, and filling and clipping. */
#include "labels/labels.h"

#define VECTOR_RECTANGLES 5000

/* Light, then dark. */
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

void rl_painter_use_names(RlPainter *painter, const RlNames *names)
{
    if (painter->names == names)
        return;
    painter->names = names;
    g_free(painter->tints);
    painter->tints = g_new0(RlTint, rl_names_count(names) + 1);
}

RlPainter *rl_painter_new(RlCapture *capture)
{
    RlPainter *painter = g_new0(RlPainter, 1);
    painter->capture = rl_capture_ref(capture);
    rl_painter_use_names(painter, &capture->facts->functions);
    painter->boxes = g_array_new(FALSE, FALSE, sizeof(RlBox));
    painter->written = g_array_new(FALSE, FALSE, sizeof(RlWritten));
    painter->labels = rl_labels_new();
    rl_find_modules(painter);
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
    g_array_unref(painter->written);
    rl_labels_free(painter->labels);
    rl_names_clear(&painter->modules);
    g_free(painter->tints);
    rl_capture_unref(painter->capture);
    g_free(painter);
}

void rl_painter_begin(RlPainter *painter, cairo_t *cr, gboolean dark)
{
    const cairo_surface_type_t type = cairo_surface_get_type(cairo_get_target(cr));
    painter->cr = cr;
    painter->theme = &themes[dark != FALSE];
    painter->vector = type == CAIRO_SURFACE_TYPE_SVG || type == CAIRO_SURFACE_TYPE_PDF;
    painter->rectangles_left = VECTOR_RECTANGLES;
    painter->seen = (RlSeen){0};
    g_array_set_size(painter->written, 0);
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
