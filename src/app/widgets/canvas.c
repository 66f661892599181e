/* Keeps a widget's painter and image, and hands the image to GTK as a texture. */
#include "canvas.h"

#define PIXELS_PER_NOTCH 40

void rl_canvas_clear(RlCanvas *canvas)
{
    g_clear_pointer(&canvas->painter, rl_painter_free);
    canvas->image = NULL;
}

gboolean rl_widget_is_dark(GtkWidget *widget)
{
    GdkRGBA text;
    gtk_style_context_get_color(gtk_widget_get_style_context(widget), &text);
    return text.red + text.green + text.blue > 1.5F;
}

static gboolean fits(cairo_surface_t *image, GtkWidget *widget)
{
    const int scale = gtk_widget_get_scale_factor(widget);
    return image && cairo_image_surface_get_width(image) == gtk_widget_get_width(widget) * scale &&
           cairo_image_surface_get_height(image) == gtk_widget_get_height(widget) * scale;
}

gboolean rl_canvas_is_current(const RlCanvas *canvas, GtkWidget *widget)
{
    return fits(canvas->image, widget) && canvas->dark == rl_widget_is_dark(widget);
}

RlPainter *rl_canvas_begin(RlCanvas *canvas, GtkWidget *widget, RlCapture *capture)
{
    const int scale = gtk_widget_get_scale_factor(widget);
    const char *key = (canvas->turn = !canvas->turn) ? "first-image" : "second-image";
    cairo_surface_t *image = g_object_get_data(G_OBJECT(widget), key);
    if (!fits(image, widget)) {
        image = cairo_image_surface_create(CAIRO_FORMAT_RGB24, gtk_widget_get_width(widget) * scale,
                                           gtk_widget_get_height(widget) * scale);
        cairo_surface_set_device_scale(image, scale, scale);
        g_object_set_data_full(G_OBJECT(widget), key, image, (GDestroyNotify)cairo_surface_destroy);
    }
    canvas->image = image;
    canvas->cr = cairo_create(image);
    canvas->dark = rl_widget_is_dark(widget);
    if (!canvas->painter)
        canvas->painter = rl_painter_new(capture);
    rl_painter_begin(canvas->painter, canvas->cr, canvas->dark);
    return canvas->painter;
}

void rl_canvas_show(RlCanvas *canvas, cairo_t *cr)
{
    g_clear_pointer(&canvas->cr, cairo_destroy);
    cairo_set_source_surface(cr, canvas->image, 0, 0);
    cairo_paint(cr);
}

GdkTexture *rl_texture_for(cairo_surface_t *image)
{
    const int height = cairo_image_surface_get_height(image);
    const gsize stride = (gsize)cairo_image_surface_get_stride(image);
    cairo_surface_flush(image);
    guint32 *pixels = (void *)cairo_image_surface_get_data(image);
    /* cairo leaves the fourth byte of an opaque image undefined. */
    for (gsize i = 0; i < stride / sizeof *pixels * (gsize)height; i++)
        pixels[i] |= 0xff000000U;
    g_autoptr(GBytes) bytes = g_bytes_new_with_free_func(
        pixels, stride * (gsize)height, (GDestroyNotify)cairo_surface_destroy, image);
    return gdk_memory_texture_new(cairo_image_surface_get_width(image), height, GDK_MEMORY_DEFAULT,
                                  bytes, stride);
}

RlWheel rl_read_wheel(GtkEventControllerScroll *controller, double dx, double dy)
{
    const gboolean shift =
        (gtk_event_controller_get_current_event_state(GTK_EVENT_CONTROLLER(controller)) &
         GDK_SHIFT_MASK) != 0;
    const double notch = gtk_event_controller_scroll_get_unit(controller) == GDK_SCROLL_UNIT_WHEEL
                             ? 1
                             : PIXELS_PER_NOTCH;
    return shift || ABS(dx) > ABS(dy) ? (RlWheel){TRUE, (dx + (shift ? dy : 0)) / notch}
                                      : (RlWheel){FALSE, dy / notch};
}

void rl_turn_page(GtkAdjustment *adjustment, int direction)
{
    gtk_adjustment_set_value(adjustment,
                             gtk_adjustment_get_value(adjustment) +
                                 direction * gtk_adjustment_get_page_increment(adjustment));
}
