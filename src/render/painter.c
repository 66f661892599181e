/* The painter's lifetime, its themes, and filling and clipping. */
#include "labels/labels.h"

#define VECTOR_RECTANGLES 5000
#define CORNER_RADIUS 2.5

/* Light, then dark. */
static const RlTheme themes[] = {
    {.paper = 0xffffff,
     .panel = 0xf5f6f8,
     .rule = 0xdfe2e6,
     .faint = 0x656d78,
     .ink = 0x1f242b,
     .ink_on_box = 0x1f242b,
     .selection = 0x2f6fd0,
     .match = 0x6a3fc0,
     .warning = 0xc4321c,
     .note = 0xfdf0b8,
     .busy = 0x6f9fd8,
     .waiting = 0xc5cbd4,
     .good = 0x1d8f7d,
     .wait_box = 0xebedf0,
     .preempted_box = 0xb9bfc9,
     .crowd = 0x9dbfea},
    {.paper = 0x1e2023,
     .panel = 0x272a2e,
     .rule = 0x3a3e44,
     .faint = 0xa0a7b0,
     .ink = 0xeceef0,
     .ink_on_box = 0xf4f5f7,
     .selection = 0x8fc0ff,
     .match = 0xc9aaff,
     .warning = 0xff7b66,
     .note = 0x5c5020,
     .busy = 0x5f93cf,
     .waiting = 0x545c66,
     .good = 0x4cc4b0,
     .wait_box = 0x2f3338,
     .preempted_box = 0x596069,
     .crowd = 0x3a6296},
};

void rl_painter_use_names(RlPainter *painter, const RlNames *names)
{
    if (painter->names == names)
        return;
    painter->names = names;
    painter->roles = NULL;
    rl_roles_clear(&painter->own_roles);
    g_free(painter->tints);
    painter->tints = g_new0(RlTint, rl_names_count(names) + 1);
}

RlPainter *rl_painter_new(RlCapture *capture)
{
    RlPainter *painter = g_new0(RlPainter, 1);
    painter->capture = rl_capture_ref(capture);
    rl_painter_use_names(painter, &capture->facts->functions);
    painter->boxes = g_array_new(FALSE, FALSE, sizeof(RlBox));
    painter->grid = g_array_new(FALSE, FALSE, sizeof(int));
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
    g_array_unref(painter->grid);
    rl_roles_clear(&painter->own_roles);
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
    if (painter->dark != (dark != FALSE))
        memset(painter->tints, 0, rl_names_count(painter->names) * sizeof(RlTint));
    painter->dark = dark != FALSE;
    painter->theme = &themes[painter->dark];
    painter->vector = type == CAIRO_SURFACE_TYPE_SVG || type == CAIRO_SURFACE_TYPE_PDF;
    painter->rectangles_left = VECTOR_RECTANGLES;
    painter->seen = (RlSeen){0};
    painter->roles = NULL;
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

void rl_add_rounded_box(RlPainter *painter, double x, double y, double width, double height)
{
    const double radius = MIN(CORNER_RADIUS, width / 2), right = x + width - radius,
                 bottom = y + height - radius;
    cairo_new_sub_path(painter->cr);
    cairo_arc(painter->cr, right, y + radius, radius, -G_PI_2, 0);
    cairo_arc(painter->cr, right, bottom, radius, 0, G_PI_2);
    cairo_arc(painter->cr, x + radius, bottom, radius, G_PI_2, G_PI);
    cairo_arc(painter->cr, x + radius, y + radius, radius, G_PI, 3 * G_PI_2);
    cairo_close_path(painter->cr);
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
