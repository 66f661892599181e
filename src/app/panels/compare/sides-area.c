/* The widget that draws a frame or a call of each run, beside the comparison's table. */
#include "sides-area.h"

#include "app/state/defer.h"
#include "app/widgets/canvas.h"

struct _RlSidesArea {
    GtkDrawingArea parent;
    RlSides *sides;
    RlCanvas canvas;
    RlPainter *earlier;
};

G_DEFINE_FINAL_TYPE(RlSidesArea, rl_sides_area, GTK_TYPE_DRAWING_AREA)

static void draw(GtkDrawingArea *area, cairo_t *cr, int width, int height, gpointer unused)
{
    RlSidesArea *self = RL_SIDES_AREA(area);
    if (!self->sides || width <= 0 || height <= 0)
        return;
    if (!rl_canvas_is_current(&self->canvas, GTK_WIDGET(self))) {
        const RlSide *sides = self->sides->sides;
        RlPainter *painter =
            rl_canvas_begin(&self->canvas, GTK_WIDGET(self), sides[1].scene->data->capture);
        if (!self->earlier)
            self->earlier = rl_painter_new(sides[0].scene->data->capture);
        rl_paint_sides_pane(painter, self->earlier, self->sides, self->canvas.dark, width, height);
    }
    rl_canvas_show(&self->canvas, cr);
}

static void forget(RlSidesArea *self)
{
    rl_canvas_clear(&self->canvas);
    g_clear_pointer(&self->earlier, rl_painter_free);
    rl_defer((GDestroyNotify)rl_sides_unref, g_steal_pointer(&self->sides));
}

void rl_sides_area_show(RlSidesArea *self, RlSides *sides)
{
    forget(self);
    self->sides = sides;
    g_autofree char *description =
        sides ? g_strdup_printf(_("Before: %s. After: %s."), sides->sides[0].label,
                                sides->sides[1].label)
              : g_strdup("");
    gtk_accessible_update_property(GTK_ACCESSIBLE(self), GTK_ACCESSIBLE_PROPERTY_DESCRIPTION,
                                   description, -1);
    gtk_widget_set_visible(GTK_WIDGET(self), sides && !rl_sides_are_empty(sides));
    gtk_widget_queue_draw(GTK_WIDGET(self));
}

RlSides *rl_sides_area_get_sides(RlSidesArea *self)
{
    return self->sides;
}

static void dispose(GObject *object)
{
    forget(RL_SIDES_AREA(object));
    G_OBJECT_CLASS(rl_sides_area_parent_class)->dispose(object);
}

static void rl_sides_area_class_init(RlSidesAreaClass *class)
{
    G_OBJECT_CLASS(class)->dispose = dispose;
    gtk_widget_class_set_accessible_role(GTK_WIDGET_CLASS(class), GTK_ACCESSIBLE_ROLE_IMG);
}

static void rl_sides_area_init(RlSidesArea *self)
{
    gtk_drawing_area_set_draw_func(GTK_DRAWING_AREA(self), draw, NULL, NULL);
}
