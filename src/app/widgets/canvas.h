/* Lets the shared painter draw into a widget. It paints into an image of its own, which is several
 * times faster than having GTK record and replay each operation. */
#pragma once

#include <gtk/gtk.h>
#include <rankline/render/painter.h>

/* All zeros is an empty canvas. */
typedef struct {
    RlPainter *painter;
    /* The widget owns two images, which outlive a capture. GTK still holds the last while the next
     * is painted. */
    cairo_surface_t *image;
    gboolean turn;
    cairo_t *cr;
    gboolean dark;
} RlCanvas;

void rl_canvas_clear(RlCanvas *canvas);

/* Whether the image is there, and fits the widget's size, scale and colours. */
gboolean rl_canvas_is_current(const RlCanvas *canvas, GtkWidget *widget);

/* Starts a new image. The painter is borrowed. */
RlPainter *rl_canvas_begin(RlCanvas *canvas, GtkWidget *widget, RlCapture *capture);

/* Ends it, if begun, and shows the latest on `cr`. */
void rl_canvas_show(RlCanvas *canvas, cairo_t *cr);

gboolean rl_widget_is_dark(GtkWidget *widget);

/* The caller unrefs the texture, which takes `image`. */
GdkTexture *rl_texture_for(cairo_surface_t *image);

/* A scroll event, in notches of a wheel whatever the device. Shift turns it sideways. */
typedef struct {
    gboolean sideways;
    double notches;
} RlWheel;

#define RL_ZOOM_PER_NOTCH 1.35
#define RL_PAN_PER_NOTCH 80

RlWheel rl_read_wheel(GtkEventControllerScroll *controller, double dx, double dy);

/* Scrolls by a page, down (1) or up (-1). */
void rl_turn_page(GtkAdjustment *adjustment, int direction);
