/* The strip that shows the whole capture. Drag the visible range, or its edges, or a new one. */
#include <math.h>
#include <rankline/render/timeline.h>

#include "canvas.h"
#include "panel.h"

#define EDGE_REACH 5
#define DRAG_THRESHOLD 3

typedef enum {
    GRIP_NEW,
    GRIP_LEFT,
    GRIP_RIGHT,
    GRIP_WHOLE
} Grip;

typedef struct {
    RlPanel panel;
    RlCanvas canvas;
    gboolean stale;
    Grip grip;
    double start, from, to;
} Overview;

static double pixel_width(const Overview *self)
{
    return rl_axis_end(&self->panel.state->scene->axis) /
           MAX(gtk_widget_get_width(self->panel.root) - RL_GUTTER_WIDTH, 1);
}

static void draw(GtkDrawingArea *area, cairo_t *cr, int width, int height, gpointer data)
{
    Overview *self = data;
    const RlScene *scene = self->panel.state->scene;
    if (!scene)
        return;
    if (self->stale || !rl_canvas_is_current(&self->canvas, self->panel.root))
        rl_paint_overview(rl_canvas_begin(&self->canvas, self->panel.root, scene->capture), scene,
                          width);
    self->stale = FALSE;
    rl_canvas_show(&self->canvas, cr);
    rl_painter_begin(self->canvas.painter, cr, self->canvas.dark);
    rl_paint_visible_range(self->canvas.painter, scene, width);
}

static Grip grip_at(const Overview *self, double x)
{
    const RlScene *scene = self->panel.state->scene;
    const double left = RL_GUTTER_WIDTH + scene->from / pixel_width(self),
                 right = RL_GUTTER_WIDTH + scene->to / pixel_width(self);
    if (x < left - EDGE_REACH || x > right + EDGE_REACH)
        return GRIP_NEW;
    if (right - left > 4 * EDGE_REACH && (x < left + EDGE_REACH || x > right - EDGE_REACH))
        return x < left + EDGE_REACH ? GRIP_LEFT : GRIP_RIGHT;
    return scene->to - scene->from < rl_axis_end(&scene->axis) ? GRIP_WHOLE : GRIP_NEW;
}

static void on_motion(Overview *self, double x, double y)
{
    static const char *const cursors[] = {"crosshair", "ew-resize", "ew-resize", "grab"};
    gtk_widget_set_cursor_from_name(self->panel.root, cursors[grip_at(self, x)]);
}

static void on_drag_begin(Overview *self, double x, double y)
{
    self->grip = grip_at(self, x);
    self->start = (x - RL_GUTTER_WIDTH) * pixel_width(self);
    self->from = self->panel.state->scene->from;
    self->to = self->panel.state->scene->to;
}

static void show(const Overview *self, double a, double b)
{
    rl_scene_set_view(self->panel.state->scene, MIN(a, b), MAX(a, b));
    rl_state_announce(self->panel.state, RL_CHANGED_VIEW);
}

static void on_drag_update(Overview *self, double dx, double dy)
{
    const double shift = dx * pixel_width(self);
    const double here = CLAMP(self->start + shift, 0, rl_axis_end(&self->panel.state->scene->axis));
    if (self->grip == GRIP_WHOLE)
        show(self, self->from + shift, self->to + shift);
    else if (fabs(dx) >= DRAG_THRESHOLD)
        show(self,
             self->grip == GRIP_NEW    ? MAX(self->start, 0)
             : self->grip == GRIP_LEFT ? self->to
                                       : self->from,
             here);
}

static void on_drag_end(Overview *self, double dx, double dy)
{
    if (self->grip == GRIP_NEW && fabs(dx) < DRAG_THRESHOLD)
        show(self, self->start - (self->to - self->from) / 2,
             self->start + (self->to - self->from) / 2);
}

static void update(gpointer data, guint changes)
{
    Overview *self = data;
    self->stale |= (changes & ~(guint)(RL_CHANGED_VIEW | RL_CHANGED_SETTINGS)) != 0;
    gtk_widget_queue_draw(self->panel.root);
}

static void forget(gpointer data)
{
    rl_canvas_clear(&((Overview *)data)->canvas);
}

void rl_overview_panel_new(RlState *state, GtkBox *box)
{
    static const RlPanelType type = {"overview",
                                     sizeof(Overview),
                                     RL_CHANGED_VIEW | RL_CHANGED_AXIS | RL_CHANGED_SEARCH |
                                         RL_CHANGED_FRAMES | RL_CHANGED_SETTINGS,
                                     FALSE,
                                     update,
                                     forget};
    Overview *self = rl_panel_new(&type, state, box);
    GtkGesture *drag = rl_add_controller(self->panel.root, gtk_gesture_drag_new());
    gtk_drawing_area_set_content_height(GTK_DRAWING_AREA(self->panel.root), RL_OVERVIEW_HEIGHT);
    gtk_drawing_area_set_draw_func(GTK_DRAWING_AREA(self->panel.root), draw, self, NULL);
    RL_CONNECT(self, drag, "drag-begin", on_drag_begin);
    RL_CONNECT(self, drag, "drag-update", on_drag_update);
    RL_CONNECT(self, drag, "drag-end", on_drag_end);
    RL_CONNECT(self, rl_add_controller(self->panel.root, gtk_event_controller_motion_new()),
               "motion", on_motion);
    rl_panel_start(&self->panel);
}
