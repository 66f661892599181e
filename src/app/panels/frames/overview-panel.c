/* The strip that shows the whole capture. Drag the visible range, or its edges, or a new one. */
#include <math.h>
#include <rankline/render/overview.h>
#include <rankline/render/timeline.h>

#include "app/panels/panels.h"
#include "app/widgets/canvas.h"
#include "frame-tooltip.h"

#define EDGE_REACH 5
#define DRAG_THRESHOLD 3

typedef enum {
    GRIP_NEW,
    GRIP_LEFT,
    GRIP_RIGHT,
    GRIP_WHOLE
} Grip;

struct _RlOverviewPanel {
    RlPanel panel;
    GtkWidget *strip;
    RlCanvas canvas;
    gboolean stale;
    Grip grip;
    gboolean dragging;
    double start_x, start, from, to;
};

G_DEFINE_FINAL_TYPE(RlOverviewPanel, rl_overview_panel, RL_TYPE_PANEL)

static double pixel_width(RlOverviewPanel *self)
{
    return rl_axis_end(&rl_state_get_scene(self->panel.state)->axis) /
           MAX(gtk_widget_get_width(GTK_WIDGET(self)) - RL_GUTTER_WIDTH, 1);
}

static void draw(GtkDrawingArea *area, cairo_t *cr, int width, int height, gpointer data)
{
    RlOverviewPanel *self = data;
    const RlScene *scene = rl_state_get_scene(self->panel.state);
    const RlFindings *findings = rl_state_get_findings(self->panel.state, NULL);
    if (self->stale || !rl_canvas_is_current(&self->canvas, GTK_WIDGET(self)))
        rl_paint_overview(rl_canvas_begin(&self->canvas, GTK_WIDGET(self), scene->data->capture),
                          scene, findings ? findings->faulty_frames : NULL, width);
    self->stale = FALSE;
    rl_canvas_show(&self->canvas, cr);
    rl_painter_begin(self->canvas.painter, cr, self->canvas.dark);
    rl_paint_visible_range(self->canvas.painter, scene, width);
}

static Grip grip_at(RlOverviewPanel *self, double x)
{
    const RlScene *scene = rl_state_get_scene(self->panel.state);
    const double left = RL_GUTTER_WIDTH + scene->from / pixel_width(self),
                 right = RL_GUTTER_WIDTH + scene->to / pixel_width(self);
    if (x < left - EDGE_REACH || x > right + EDGE_REACH)
        return GRIP_NEW;
    if (right - left > 4 * EDGE_REACH && (x < left + EDGE_REACH || x > right - EDGE_REACH))
        return x < left + EDGE_REACH ? GRIP_LEFT : GRIP_RIGHT;
    return scene->to - scene->from < rl_axis_end(&scene->axis) ? GRIP_WHOLE : GRIP_NEW;
}

static RlStripHit hit_at(RlOverviewPanel *self, double x)
{
    return rl_overview_hit(rl_state_get_scene(self->panel.state),
                           gtk_widget_get_width(GTK_WIDGET(self)), x);
}

static void on_motion(RlOverviewPanel *self, double x, double y)
{
    static const char *const cursors[] = {"crosshair", "ew-resize", "ew-resize", "grab"};
    const Grip grip = self->dragging ? self->grip : grip_at(self, x);
    const gboolean leads = !self->dragging && (grip == GRIP_NEW || grip == GRIP_WHOLE) &&
                           hit_at(self, x).frame != RL_NONE;
    gtk_widget_set_cursor_from_name(GTK_WIDGET(self), leads ? "pointer" : cursors[grip]);
}

static gboolean on_query_tooltip(RlOverviewPanel *self, int x, int y, gboolean keyboard,
                                 GtkTooltip *tooltip)
{
    const RlStripHit hit = hit_at(self, x);
    if (keyboard || self->dragging || hit.frame == RL_NONE)
        return FALSE;
    g_autofree char *markup =
        rl_frame_tooltip(rl_state_get_scene(self->panel.state), hit.frame, hit.among);
    gtk_tooltip_set_markup(tooltip, markup);
    gtk_tooltip_set_tip_area(tooltip, &(GdkRectangle){x - 12, 0, 24, RL_OVERVIEW_HEIGHT});
    return TRUE;
}

static void on_drag_begin(RlOverviewPanel *self, double x, double y)
{
    self->grip = grip_at(self, x);
    self->start_x = x;
    self->start = (x - RL_GUTTER_WIDTH) * pixel_width(self);
    self->from = rl_state_get_scene(self->panel.state)->from;
    self->to = rl_state_get_scene(self->panel.state)->to;
}

static void show(const RlOverviewPanel *self, double a, double b)
{
    rl_state_set_visible(self->panel.state, MIN(a, b), MAX(a, b));
}

static void on_drag_update(RlOverviewPanel *self, double dx, double dy)
{
    const double shift = dx * pixel_width(self);
    const double here =
        CLAMP(self->start + shift, 0, rl_axis_end(&rl_state_get_scene(self->panel.state)->axis));
    self->dragging |= fabs(dx) >= DRAG_THRESHOLD;
    if (!self->dragging)
        return;
    if (self->grip == GRIP_WHOLE)
        show(self, self->from + shift, self->to + shift);
    else
        show(self,
             self->grip == GRIP_NEW    ? MAX(self->start, 0)
             : self->grip == GRIP_LEFT ? self->to
                                       : self->from,
             here);
}

static void on_drag_end(RlOverviewPanel *self)
{
    if (self->dragging) {
        self->dragging = FALSE;
        return;
    }
    const guint32 frame = hit_at(self, self->start_x).frame;
    if (frame != RL_NONE)
        rl_state_show_frame(self->panel.state, frame);
    else if (self->grip == GRIP_NEW)
        show(self, self->start - (self->to - self->from) / 2,
             self->start + (self->to - self->from) / 2);
}

static void repaint(RlOverviewPanel *self)
{
    self->stale = TRUE;
    gtk_widget_queue_draw(self->strip);
}

static void forget(RlOverviewPanel *self)
{
    rl_canvas_clear(&self->canvas);
}

static void attach(RlPanel *panel, RlState *state)
{
    RlOverviewPanel *self = RL_OVERVIEW_PANEL(panel);
    RL_CONNECT(self, state, "notify::dataset", forget);
    RL_CONNECT(self->strip, state, "notify::visible", gtk_widget_queue_draw);
    RL_CONNECT(self->strip, state, "notify::range", gtk_widget_queue_draw);
    rl_follow(self, state, "axis search findings finding", G_CALLBACK(repaint));
}

static void dispose(GObject *object)
{
    RlOverviewPanel *self = RL_OVERVIEW_PANEL(object);
    G_OBJECT_CLASS(rl_overview_panel_parent_class)->dispose(object);
    forget(self);
}

static void rl_overview_panel_class_init(RlOverviewPanelClass *class)
{
    GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(class);
    class->parent_class.attach = attach;
    G_OBJECT_CLASS(class)->dispose = dispose;
    gtk_widget_class_set_template_from_resource(widget_class, RL_RESOURCES "overview.ui");
    gtk_widget_class_bind_template_child(widget_class, RlOverviewPanel, strip);
}

static void rl_overview_panel_init(RlOverviewPanel *self)
{
    gtk_widget_init_template(GTK_WIDGET(self));
    GtkGesture *drag = rl_add_controller(self, gtk_gesture_drag_new());
    gtk_drawing_area_set_content_height(GTK_DRAWING_AREA(self->strip), RL_OVERVIEW_HEIGHT);
    gtk_drawing_area_set_draw_func(GTK_DRAWING_AREA(self->strip), draw, self, NULL);
    RL_CONNECT(self, self->strip, "query-tooltip", on_query_tooltip);
    RL_CONNECT(self, drag, "drag-begin", on_drag_begin);
    RL_CONNECT(self, drag, "drag-update", on_drag_update);
    RL_CONNECT(self, drag, "drag-end", on_drag_end);
    RL_CONNECT(self, rl_add_controller(self, gtk_event_controller_motion_new()), "motion",
               on_motion);
}
