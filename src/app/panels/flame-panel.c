#include "flame-panel.h"

#include <math.h>

#include "app/widgets/canvas.h"
#include "app/widgets/shortcuts.h"
#include "app/widgets/widgets.h"
#include "export-dialog.h"
#include "export.h"

struct _RlFlamePanel {
    GtkBox parent;
    RlState *state;
    RlTaskGroup *tasks;
    GtkWidget *area;
    GtkScrollbar *vertical;
    GtkDropDown *weight, *direction;
    GtkLabel *remark;
    RlCanvas canvas;
    RlFlameView view; /* it owns the flame and the matches */
    double pointer_x, drag_from, drag_row;
    gboolean dragged;
};

G_DEFINE_FINAL_TYPE(RlFlamePanel, rl_flame_panel, GTK_TYPE_BOX)

static GtkAdjustment *down_of(const RlFlamePanel *self)
{
    return gtk_scrollbar_get_adjustment(self->vertical);
}

static guint32 first_row(const RlFlamePanel *self)
{
    return (guint32)gtk_adjustment_get_value(down_of(self));
}

static void draw(GtkDrawingArea *area, cairo_t *cr, int width, int height, gpointer data)
{
    RlFlamePanel *self = data;
    if (!self->view.flame)
        return;
    rl_paint_flame(rl_canvas_begin(&self->canvas, self->area, self->view.flame->stacks->capture),
                   &self->view, first_row(self), width, height);
    rl_canvas_show(&self->canvas, cr);
}

static void redraw(RlFlamePanel *self)
{
    const double rows = self->view.flame ? rl_flame_rows(self->view.flame) : 0,
                 page = MAX(gtk_widget_get_height(self->area) / RL_ROW_HEIGHT, 1);
    g_autofree char *width =
        self->view.flame
            ? rl_flame_describe(self->view.flame, (gint64)(self->view.to - self->view.from))
            : NULL;
    gtk_adjustment_configure(down_of(self), gtk_adjustment_get_value(down_of(self)), 0,
                             MAX(rows, page), 1, page, page);
    gtk_widget_set_opacity(GTK_WIDGET(self->vertical), rows > page);
    gtk_accessible_update_property(GTK_ACCESSIBLE(self->area), GTK_ACCESSIBLE_PROPERTY_DESCRIPTION,
                                   width ? width : "", -1);
    gtk_widget_queue_draw(self->area);
}

static void show(RlFlamePanel *self, double from, double width)
{
    const double total = self->view.flame ? (double)self->view.flame->total : 0;
    width = MIN(MAX(width, MAX(total * 1e-9, 1)), total);
    self->view.from = CLAMP(from, 0, total - width);
    self->view.to = self->view.from + width;
    redraw(self);
}

static void zoom_at(RlFlamePanel *self, double share, double factor)
{
    const double width = self->view.to - self->view.from;
    if (factor < 1 || width > 1)
        show(self, self->view.from + (width - width / factor) * share, width / factor);
}

static gpointer build(const RlScene *scene, gconstpointer input, const RlProgress *progress,
                      GError **error)
{
    const RlFlame *kind = input;
    const RlSubject subject = rl_scene_subject(scene, NULL);
    return rl_flame_new(scene->data->capture, &subject.range, kind->weight, kind->inverted,
                        progress, error);
}

static void take_flame(gpointer owner, gpointer flame, const GError *error)
{
    RlFlamePanel *self = owner;
    rl_defer((GDestroyNotify)rl_flame_unref, self->view.flame);
    self->view.flame = flame;
    gtk_widget_action_set_enabled(GTK_WIDGET(self), "view.export-picture", flame != NULL);
    if (error)
        rl_state_complain(self->state, error);
    show(self, 0, INFINITY);
}

static gpointer match_names(const RlScene *scene, gconstpointer input, const RlProgress *progress,
                            GError **error)
{
    return scene->view.pattern
               ? rl_names_match(&scene->data->capture->facts->functions,
                                (const char *[]){scene->view.pattern, NULL}, RL_MATCH_SUBSTRING)
               : NULL;
}

static void take_matches(gpointer owner, gpointer matches, const GError *error)
{
    RlFlamePanel *self = owner;
    g_free((gpointer)self->view.matches);
    self->view.matches = matches;
    gtk_widget_queue_draw(self->area);
}

static const RlTaskType flame_task = {.run = build,
                                      .done = take_flame,
                                      .free_input = g_free,
                                      .free_result = (GDestroyNotify)rl_flame_unref};
static const RlTaskType match_task = {
    .run = match_names, .done = take_matches, .free_result = g_free};

static void refresh(RlFlamePanel *self)
{
    const RlScene *scene = rl_state_get_scene(self->state);
    const RlFlame kind = {.weight = (RlWeight)gtk_drop_down_get_selected(self->weight),
                          .inverted = gtk_drop_down_get_selected(self->direction) == 1};
    gtk_label_set_text(self->remark, rl_stacks_remark(scene->data->capture));
    rl_task_group_start(self->tasks, &flame_task, scene, g_memdup2(&kind, sizeof kind));
}

static void refresh_matches(RlFlamePanel *self)
{
    rl_task_group_start(self->tasks, &match_task, rl_state_get_scene(self->state), NULL);
}

static const RlFlameBox *box_at(const RlFlamePanel *self, double x, double y)
{
    return self->view.flame && y >= 0
               ? rl_flame_view_hit(&self->view, first_row(self) + (guint32)(y / RL_ROW_HEIGHT), x,
                                   gtk_widget_get_width(self->area))
               : NULL;
}

static void on_motion(RlFlamePanel *self, double x, double y)
{
    self->pointer_x = x;
}

static void pan(RlFlamePanel *self, double from, double pixels)
{
    const double width = self->view.to - self->view.from;
    show(self, from + pixels * width / MAX(gtk_widget_get_width(self->area), 1), width);
}

static gboolean on_scroll(RlFlamePanel *self, double dx, double dy,
                          GtkEventControllerScroll *controller)
{
    const RlWheel wheel = rl_read_wheel(controller, dx, dy);
    if (wheel.sideways)
        pan(self, self->view.from, RL_PAN_PER_NOTCH * wheel.notches);
    else
        zoom_at(self, self->pointer_x / MAX(gtk_widget_get_width(self->area), 1),
                pow(RL_ZOOM_PER_NOTCH, -wheel.notches));
    return TRUE;
}

static void on_drag_begin(RlFlamePanel *self)
{
    self->drag_from = self->view.from;
    self->drag_row = gtk_adjustment_get_value(down_of(self));
    self->dragged = FALSE;
    gtk_widget_grab_focus(self->area);
}

static void on_drag_update(RlFlamePanel *self, double dx, double dy)
{
    self->dragged |= hypot(dx, dy) > 4;
    gtk_adjustment_set_value(down_of(self), self->drag_row - round(dy / RL_ROW_HEIGHT));
    pan(self, self->drag_from, -dx);
}

static void on_released(RlFlamePanel *self, int presses, double x, double y)
{
    const RlFlameBox *box = self->dragged ? NULL : box_at(self, x, y);
    if (box && presses == 1)
        rl_state_select(
            self->state,
            rl_call_from_record(self->view.flame->stacks->capture,
                                rl_stacks_node(self->view.flame->stacks, box->node)->example),
            TRUE);
    else if (presses == 2)
        show(self, box ? (double)box->start : 0, box ? (double)box->width : INFINITY);
}

static gboolean on_query_tooltip(RlFlamePanel *self, int x, int y, gboolean keyboard,
                                 GtkTooltip *tooltip)
{
    const RlFlameBox *box = box_at(self, x, y);
    if (!box)
        return FALSE;
    const RlStacks *stacks = self->view.flame->stacks;
    g_autofree char *weight = rl_flame_describe(self->view.flame, box->width);
    g_autofree char *markup = g_markup_printf_escaped(
        "<b>%s</b>\n%s",
        rl_capture_function(stacks->capture, rl_stacks_node(stacks, box->node)->function), weight);
    gtk_tooltip_set_markup(tooltip, markup);
    gtk_tooltip_set_tip_area(tooltip, &(GdkRectangle){x - 12, y - 8, 24, 16});
    return TRUE;
}

static RlPicture picture_of(const RlFlamePanel *self)
{
    const RlScene *scene = rl_state_get_scene(self->state);
    return (RlPicture){.kind = RL_PICTURE_FLAME,
                       .scene = scene,
                       .range = rl_scene_subject(scene, NULL).range,
                       .flame = {self->view.flame, self->view.from, self->view.to, NULL}};
}

/* These have the timeline's names, so the same keys act here while the focus is here. */
static void zoom_action(GtkWidget *widget, const char *action, GVariant *direction)
{
    zoom_at(RL_FLAME_PANEL(widget), 0.5,
            pow(RL_ZOOM_PER_NOTCH, 2 * g_variant_get_int32(direction)));
}

static void pan_action(GtkWidget *widget, const char *action, GVariant *direction)
{
    RlFlamePanel *self = RL_FLAME_PANEL(widget);
    pan(self, self->view.from, 160.0 * g_variant_get_int32(direction));
}

static void scroll_action(GtkWidget *widget, const char *action, GVariant *direction)
{
    rl_turn_page(down_of(RL_FLAME_PANEL(widget)), g_variant_get_int32(direction));
}

static void fit_action(GtkWidget *widget, const char *action, GVariant *unused)
{
    show(RL_FLAME_PANEL(widget), 0, INFINITY);
}

static void export_action(GtkWidget *widget, const char *action, GVariant *unused)
{
    const RlFlamePanel *self = RL_FLAME_PANEL(widget);
    const RlPicture picture = picture_of(self);
    if (picture.flame.flame)
        (g_str_equal(action, "view.copy-picture") ? rl_copy_picture : rl_export_dialog_show)(
            self->state, self->area, &picture);
}

static void forget(RlFlamePanel *self)
{
    rl_task_group_drop(self->tasks, NULL);
    take_flame(self, NULL, NULL);
    take_matches(self, NULL, NULL);
    rl_canvas_clear(&self->canvas);
}

static void dispose(GObject *object)
{
    RlFlamePanel *self = RL_FLAME_PANEL(object);
    gtk_widget_dispose_template(GTK_WIDGET(self), RL_TYPE_FLAME_PANEL);
    G_OBJECT_CLASS(rl_flame_panel_parent_class)->dispose(object);
    g_clear_pointer(&self->tasks, rl_task_group_free);
    rl_defer((GDestroyNotify)rl_flame_unref, g_steal_pointer(&self->view.flame));
    g_free((gpointer)g_steal_pointer(&self->view.matches));
    rl_canvas_clear(&self->canvas);
    g_clear_object(&self->state);
}

static void rl_flame_panel_class_init(RlFlamePanelClass *class)
{
    GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(class);
    G_OBJECT_CLASS(class)->dispose = dispose;
    gtk_widget_class_install_action(widget_class, "view.zoom", "i", zoom_action);
    gtk_widget_class_install_action(widget_class, "view.pan", "i", pan_action);
    gtk_widget_class_install_action(widget_class, "view.scroll", "i", scroll_action);
    gtk_widget_class_install_action(widget_class, "view.fit-all", NULL, fit_action);
    gtk_widget_class_install_action(widget_class, "view.export-picture", NULL, export_action);
    gtk_widget_class_install_action(widget_class, "view.copy-picture", NULL, export_action);
    gtk_widget_class_set_template_from_resource(widget_class, RL_RESOURCES "flame.ui");
    gtk_widget_class_bind_template_child(widget_class, RlFlamePanel, area);
    gtk_widget_class_bind_template_child(widget_class, RlFlamePanel, vertical);
    gtk_widget_class_bind_template_child(widget_class, RlFlamePanel, weight);
    gtk_widget_class_bind_template_child(widget_class, RlFlamePanel, direction);
    gtk_widget_class_bind_template_child(widget_class, RlFlamePanel, remark);
    gtk_widget_class_bind_template_callback(widget_class, refresh);
    gtk_widget_class_bind_template_callback(widget_class, redraw);
    gtk_widget_class_bind_template_callback(widget_class, on_query_tooltip);
}

static void rl_flame_panel_init(RlFlamePanel *self)
{
    gtk_widget_init_template(GTK_WIDGET(self));
    gtk_drawing_area_set_draw_func(GTK_DRAWING_AREA(self->area), draw, self, NULL);
    GtkGesture *drag = rl_add_controller(self->area, gtk_gesture_drag_new());
    RL_CONNECT(self, drag, "drag-begin", on_drag_begin);
    RL_CONNECT(self, drag, "drag-update", on_drag_update);
    RL_CONNECT(self, rl_add_controller(self->area, gtk_gesture_click_new()), "released",
               on_released);
    RL_CONNECT(self, rl_add_controller(self->area, gtk_event_controller_motion_new()), "motion",
               on_motion);
    RL_CONNECT(self,
               rl_add_controller(self->area, gtk_event_controller_scroll_new(
                                                 GTK_EVENT_CONTROLLER_SCROLL_BOTH_AXES)),
               "scroll", on_scroll);
    RL_CONNECT(self->area, down_of(self), "value-changed", gtk_widget_queue_draw);
    rl_shortcuts_attach(self->area, RL_KEYS_WINDOW);
}

GtkWidget *rl_flame_panel_new(RlState *state)
{
    RlFlamePanel *self = g_object_new(RL_TYPE_FLAME_PANEL, NULL);
    self->state = g_object_ref(state);
    self->tasks = rl_task_group_new(rl_state_get_tasks(state), self);
    RL_CONNECT(self, state, "notify::dataset", forget);
    rl_follow(self, state, "range", G_CALLBACK(refresh));
    rl_follow(self, state, "pattern", G_CALLBACK(refresh_matches));
    return GTK_WIDGET(self);
}
