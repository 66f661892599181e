/* A widget with one child, and a bar painted behind it. */
#include "bar-cell.h"

#include <math.h>

struct _RlBarCell {
    GtkWidget parent;
    GtkWidget *child;
    double length;
};

G_DEFINE_FINAL_TYPE(RlBarCell, rl_bar_cell, GTK_TYPE_WIDGET)

static void snapshot_bar(GtkWidget *widget, GtkSnapshot *snapshot)
{
    const RlBarCell *self = RL_BAR_CELL(widget);
    const GdkRGBA colour = gtk_widget_has_css_class(widget, "worse")
                               ? (GdkRGBA){0.88F, 0.2F, 0.11F, 0.22F}
                           : self->length > 0 ? (GdkRGBA){0.29F, 0.53F, 0.8F, 0.32F}
                                              : (GdkRGBA){0.11F, 0.6F, 0.5F, 0.32F};
    const float width = (float)ceil(fabs(self->length) * gtk_widget_get_width(widget));
    gtk_snapshot_append_color(
        snapshot, &colour, &GRAPHENE_RECT_INIT(0, 0, width, (float)gtk_widget_get_height(widget)));
    gtk_widget_snapshot_child(widget, self->child, snapshot);
}

static void dispose(GObject *object)
{
    g_clear_pointer(&RL_BAR_CELL(object)->child, gtk_widget_unparent);
    G_OBJECT_CLASS(rl_bar_cell_parent_class)->dispose(object);
}

static void rl_bar_cell_class_init(RlBarCellClass *class)
{
    G_OBJECT_CLASS(class)->dispose = dispose;
    GTK_WIDGET_CLASS(class)->snapshot = snapshot_bar;
    gtk_widget_class_set_layout_manager_type(GTK_WIDGET_CLASS(class), GTK_TYPE_BIN_LAYOUT);
}

static void rl_bar_cell_init(RlBarCell *self)
{
}

GtkWidget *rl_bar_cell_new(GtkWidget *child)
{
    RlBarCell *self = g_object_new(RL_TYPE_BAR_CELL, NULL);
    self->child = child;
    gtk_widget_set_parent(child, GTK_WIDGET(self));
    return GTK_WIDGET(self);
}

GtkWidget *rl_bar_cell_get_child(RlBarCell *self)
{
    return self->child;
}

void rl_bar_cell_set_length(RlBarCell *self, double length)
{
    self->length = length;
    gtk_widget_queue_draw(GTK_WIDGET(self));
}
