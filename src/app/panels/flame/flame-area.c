/* The widget that paints a flame graph and handles its pointer and keys. */
#include "flame-area.h"

#include <math.h>

#include "app/state/defer.h"
#include "app/widgets/canvas.h"
#include "app/widgets/shortcuts.h"
#include "app/widgets/widgets.h"

/* A box that the keys reach is given at least this share of the width. */
#define LEAST_SHARE 0.01

struct _RlFlameArea {
    GtkDrawingArea parent;
    GtkScrollbar *scrollbar;
    GtkAdjustment *down;
    RlCanvas canvas;
    RlFlameView view;     /* it owns the flame and the matches */
    RlDataset *data;      /* whose waits are grey; NULL in a comparison */
    RlFlameCursor cursor; /* its box is RL_NONE until one is chosen */
    double pointer_x, drag_from, drag_row;
    gboolean dragged;
};

G_DEFINE_FINAL_TYPE(RlFlameArea, rl_flame_area, GTK_TYPE_DRAWING_AREA)

enum {
    PROP_SCROLLBAR = 1
};

static guint32 first_row(const RlFlameArea *self)
{
    return (guint32)gtk_adjustment_get_value(self->down);
}

static const RlFlameBox *cursor_box(const RlFlameArea *self)
{
    return self->cursor.box == RL_NONE
               ? NULL
               : &RL_ITEMS(&self->view.flame->boxes, RlFlameBox)[self->cursor.box];
}

static const char *name_of(const RlFlame *flame, const RlFlameBox *box)
{
    return rl_stacks_name(flame->stacks, box->node);
}

static RlShortText signed_change(const RlFlame *flame, double change)
{
    return rl_flame_change_text(flame, change > 0 ? "+" : change < 0 ? "−" : "", change);
}

/* The caller frees it. */
static char *describe_box(const RlFlame *flame, const RlFlameBox *box)
{
    if (!flame->changes)
        return rl_flame_describe(flame, box->width);
    const RlFlameChange *change = &flame->changes[box->node];
    if (!rl_has(flame->stacks->capture->facts, RL_TIMES))
        return g_strdup_printf(
            _("Change of share beyond noise: %s in itself, %s in what it calls."),
            signed_change(flame, (double)change->real_ns).text,
            signed_change(flame, change->beneath_ns).text);
    GString *text = g_string_new(change->real_ns == 0 ? _("Its self time is within noise.") : NULL);
    if (change->real_ns != 0)
        g_string_printf(text,
                        change->real_ns > 0 ? _("Its self time grew by %s.")
                                            : _("Its self time fell by %s."),
                        rl_flame_change_text(flame, "", (double)change->real_ns).text);
    if (change->beneath_ns != 0)
        g_string_append_printf(g_string_append_c(text, '\n'),
                               change->beneath_ns > 0 ? _("What it calls became slower by %s.")
                                                      : _("What it calls became faster by %s."),
                               rl_flame_change_text(flame, "", change->beneath_ns).text);
    return g_string_free(text, FALSE);
}

static void draw(GtkDrawingArea *area, cairo_t *cr, int width, int height, gpointer unused)
{
    RlFlameArea *self = RL_FLAME_AREA(area);
    if (!self->view.flame)
        return;
    RlPainter *painter =
        rl_canvas_begin(&self->canvas, GTK_WIDGET(self), self->view.flame->stacks->capture);
    if (self->data)
        rl_painter_use_waits(painter, self->data);
    rl_paint_flame(painter, &self->view, first_row(self), width, height);
    if (cursor_box(self) && self->cursor.row >= first_row(self))
        rl_paint_flame_cursor(painter, &self->view, cursor_box(self),
                              (int)(self->cursor.row - first_row(self)) * RL_ROW_HEIGHT, width);
    rl_canvas_show(&self->canvas, cr);
}

/* For a screen reader: the box at the cursor, or else how much is in view. */
static void describe(RlFlameArea *self)
{
    const RlFlame *flame = self->view.flame;
    const RlFlameBox *box = cursor_box(self);
    g_autofree char *amount =
        box ? describe_box(flame, box)
        : flame && !flame->changes
            ? rl_flame_describe(flame, (gint64)(self->view.to - self->view.from))
            : g_strdup("");
    g_autofree char *text =
        box ? g_strdup_printf("%s: %s", name_of(flame, box), amount) : g_strdup(amount);
    gtk_accessible_update_property(GTK_ACCESSIBLE(self), GTK_ACCESSIBLE_PROPERTY_DESCRIPTION, text,
                                   -1);
}

static void redraw(RlFlameArea *self)
{
    const double rows = self->view.flame ? rl_flame_rows(self->view.flame) : 0,
                 page = MAX(gtk_widget_get_height(GTK_WIDGET(self)) / RL_ROW_HEIGHT, 1);
    gtk_adjustment_configure(self->down, gtk_adjustment_get_value(self->down), 0, MAX(rows, page),
                             1, page, page);
    gtk_widget_set_opacity(GTK_WIDGET(self->scrollbar), rows > page);
    describe(self);
    gtk_widget_queue_draw(GTK_WIDGET(self));
}

static void show(RlFlameArea *self, double from, double width)
{
    const double total = self->view.flame ? (double)self->view.flame->total : 0;
    width = MIN(MAX(width, MAX(total * 1e-9, 1)), total);
    self->view.from = CLAMP(from, 0, total - width);
    self->view.to = self->view.from + width;
    redraw(self);
}

static void zoom_at(RlFlameArea *self, double share, double factor)
{
    const double width = self->view.to - self->view.from;
    if (factor < 1 || width > 1)
        show(self, self->view.from + (width - width / factor) * share, width / factor);
}

void rl_flame_area_fit(RlFlameArea *self)
{
    show(self, 0, INFINITY);
}

/* The largest real change, or else the first box. */
static RlFlameCursor find_start(const RlFlame *flame)
{
    const RlFlameBox *boxes = flame->boxes.data;
    RlFlameCursor start = {0, 0};
    for (guint32 box = 0, row = 0; flame->changes && box < flame->boxes.length; box++) {
        row += box == RL_ITEMS(&flame->row_starts, guint32)[row + 1];
        if (ABS(flame->changes[boxes[box].node].real_ns) >
            ABS(flame->changes[boxes[start.box].node].real_ns))
            start = (RlFlameCursor){row, box};
    }
    return start;
}

static void scroll_to_row(RlFlameArea *self, guint32 row)
{
    gtk_adjustment_clamp_page(self->down, row, row + 1);
}

static void on_resize(RlFlameArea *self)
{
    redraw(self);
    if (self->view.flame && self->view.flame->changes && self->cursor.box == RL_NONE)
        scroll_to_row(self, find_start(self->view.flame).row);
}

void rl_flame_area_show(RlFlameArea *self, RlFlame *flame)
{
    if (!flame || !self->view.flame || flame->stacks->names != self->view.flame->stacks->names)
        rl_canvas_clear(&self->canvas);
    rl_defer((GDestroyNotify)rl_flame_unref, self->view.flame);
    self->view.flame = flame;
    self->cursor.box = RL_NONE;
    rl_flame_area_fit(self);
    if (gtk_widget_get_height(GTK_WIDGET(self)) > 0)
        on_resize(self);
}

void rl_flame_area_set_dataset(RlFlameArea *self, RlDataset *data)
{
    RlDataset *old = self->data;
    self->data = data ? rl_dataset_ref(data) : NULL;
    rl_defer((GDestroyNotify)rl_dataset_unref, old);
}

void rl_flame_area_set_matches(RlFlameArea *self, guint8 *matches)
{
    g_free((gpointer)self->view.matches);
    self->view.matches = matches;
    gtk_widget_queue_draw(GTK_WIDGET(self));
}

RlFlameView rl_flame_area_get_view(RlFlameArea *self)
{
    return (RlFlameView){self->view.flame, self->view.from, self->view.to, NULL};
}

static guint32 row_at(const RlFlameArea *self, double y)
{
    return first_row(self) + (guint32)(y / RL_ROW_HEIGHT);
}

static const RlFlameBox *box_at(const RlFlameArea *self, double x, double y)
{
    return self->view.flame && y >= 0 ? rl_flame_view_hit(&self->view, row_at(self, y), x,
                                                          gtk_widget_get_width(GTK_WIDGET(self)))
                                      : NULL;
}

static void on_motion(RlFlameArea *self, double x, double y)
{
    self->pointer_x = x;
}

static void pan(RlFlameArea *self, double from, double pixels)
{
    const double width = self->view.to - self->view.from;
    show(self, from + pixels * width / MAX(gtk_widget_get_width(GTK_WIDGET(self)), 1), width);
}

static gboolean on_scroll(RlFlameArea *self, double dx, double dy,
                          GtkEventControllerScroll *controller)
{
    const RlWheel wheel = rl_read_wheel(controller, dx, dy);
    if (wheel.sideways)
        pan(self, self->view.from, RL_PAN_PER_NOTCH * wheel.notches);
    else
        zoom_at(self, self->pointer_x / MAX(gtk_widget_get_width(GTK_WIDGET(self)), 1),
                pow(RL_ZOOM_PER_NOTCH, -wheel.notches));
    return TRUE;
}

static void on_drag_begin(RlFlameArea *self)
{
    self->drag_from = self->view.from;
    self->drag_row = gtk_adjustment_get_value(self->down);
    self->dragged = FALSE;
    gtk_widget_grab_focus(GTK_WIDGET(self));
}

static void on_drag_update(RlFlameArea *self, double dx, double dy)
{
    self->dragged |= hypot(dx, dy) > 4;
    gtk_adjustment_set_value(self->down, self->drag_row - round(dy / RL_ROW_HEIGHT));
    pan(self, self->drag_from, -dx);
}

static void on_released(RlFlameArea *self, int presses, double x, double y)
{
    const RlFlameBox *box = self->dragged ? NULL : box_at(self, x, y);
    if (box && presses == 1) {
        self->cursor = (RlFlameCursor){
            row_at(self, y), (guint32)(box - RL_ITEMS(&self->view.flame->boxes, RlFlameBox))};
        redraw(self);
        g_signal_emit_by_name(self, "box-chosen", box->node, FALSE);
    } else if (presses == 2) {
        show(self, box ? (double)box->start : 0, box ? (double)box->width : INFINITY);
    }
}

static gboolean on_query_tooltip(RlFlameArea *self, int x, int y, gboolean keyboard,
                                 GtkTooltip *tooltip)
{
    const RlFlameBox *box = keyboard ? cursor_box(self) : box_at(self, x, y);
    if (!box)
        return FALSE;
    g_autofree char *amount = describe_box(self->view.flame, box);
    g_autofree char *markup =
        g_markup_printf_escaped("<b>%s</b>\n%s", name_of(self->view.flame, box), amount);
    gtk_tooltip_set_markup(tooltip, markup);
    if (!keyboard)
        gtk_tooltip_set_tip_area(tooltip, &(GdkRectangle){x - 12, y - 8, 24, 16});
    return TRUE;
}

/* These have the timeline's names, so the same keys act here while the focus is here. */
static void zoom_action(GtkWidget *widget, const char *action, GVariant *direction)
{
    zoom_at(RL_FLAME_AREA(widget), 0.5, pow(RL_ZOOM_PER_NOTCH, 2 * g_variant_get_int32(direction)));
}

static void pan_action(GtkWidget *widget, const char *action, GVariant *direction)
{
    RlFlameArea *self = RL_FLAME_AREA(widget);
    pan(self, self->view.from, 160.0 * g_variant_get_int32(direction));
}

static void scroll_action(GtkWidget *widget, const char *action, GVariant *direction)
{
    rl_turn_page(RL_FLAME_AREA(widget)->down, g_variant_get_int32(direction));
}

static void whole_action(GtkWidget *widget, const char *action, GVariant *unused)
{
    rl_flame_area_fit(RL_FLAME_AREA(widget));
}

/* Pans, and zooms only if the box would be too thin to see, or if it is wider than the view. */
static void reveal_cursor(RlFlameArea *self)
{
    const RlFlameBox *box = cursor_box(self);
    const double start = (double)box->start, size = (double)box->width,
                 old = self->view.to - self->view.from;
    const double width = CLAMP(old, size, size / LEAST_SHARE);
    show(self,
         width < old ? start - (width - size) / 2
                     : CLAMP(self->view.from, start + size - width, start),
         width);
    scroll_to_row(self, self->cursor.row);
}

/* FALSE if the graph is empty. */
static gboolean place_cursor(RlFlameArea *self)
{
    if (!self->view.flame || self->view.flame->boxes.length == 0)
        return FALSE;
    if (self->cursor.box == RL_NONE)
        self->cursor = find_start(self->view.flame);
    return TRUE;
}

/* The first key only shows where the cursor is. */
static void move_action(GtkWidget *widget, const char *action, GVariant *target)
{
    static const char *const words[] = {[RL_FLAME_PARENT] = "parent",
                                        [RL_FLAME_CHILD] = "child",
                                        [RL_FLAME_PREVIOUS] = "previous",
                                        [RL_FLAME_NEXT] = "next",
                                        NULL};
    RlFlameArea *self = RL_FLAME_AREA(widget);
    const int move = rl_parse_choice(action, g_variant_get_string(target, NULL), words, 0, NULL);
    if (move >= 0 && cursor_box(self))
        self->cursor = rl_flame_move(self->view.flame, self->cursor, (RlFlameMove)move);
    if (place_cursor(self))
        reveal_cursor(self);
}

static void zoom_to_box_action(GtkWidget *widget, const char *action, GVariant *unused)
{
    RlFlameArea *self = RL_FLAME_AREA(widget);
    if (!place_cursor(self))
        return;
    show(self, (double)cursor_box(self)->start, (double)cursor_box(self)->width);
    scroll_to_row(self, self->cursor.row);
}

static void go_action(GtkWidget *widget, const char *action, GVariant *unused)
{
    RlFlameArea *self = RL_FLAME_AREA(widget);
    if (!place_cursor(self))
        return;
    reveal_cursor(self);
    g_signal_emit_by_name(self, "box-chosen", cursor_box(self)->node, TRUE);
}

static void set_property(GObject *object, guint id, const GValue *value, GParamSpec *spec)
{
    RlFlameArea *self = RL_FLAME_AREA(object);
    g_set_object(&self->scrollbar, g_value_get_object(value));
    gtk_scrollbar_set_adjustment(self->scrollbar, self->down);
}

static void finalize(GObject *object)
{
    RlFlameArea *self = RL_FLAME_AREA(object);
    rl_defer((GDestroyNotify)rl_flame_unref, self->view.flame);
    rl_defer((GDestroyNotify)rl_dataset_unref, self->data);
    g_free((gpointer)self->view.matches);
    rl_canvas_clear(&self->canvas);
    g_clear_object(&self->scrollbar);
    g_object_unref(self->down);
    G_OBJECT_CLASS(rl_flame_area_parent_class)->finalize(object);
}

static void rl_flame_area_class_init(RlFlameAreaClass *class)
{
    GObjectClass *object_class = G_OBJECT_CLASS(class);
    GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(class);
    object_class->set_property = set_property;
    object_class->finalize = finalize;
    g_object_class_install_property(object_class, PROP_SCROLLBAR,
                                    g_param_spec_object("scrollbar", NULL, NULL, GTK_TYPE_SCROLLBAR,
                                                        G_PARAM_WRITABLE | G_PARAM_STATIC_STRINGS));
    g_signal_new("box-chosen", RL_TYPE_FLAME_AREA, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL,
                 G_TYPE_NONE, 2, G_TYPE_UINT, G_TYPE_BOOLEAN);
    gtk_widget_class_set_accessible_role(widget_class, GTK_ACCESSIBLE_ROLE_IMG);
    gtk_widget_class_install_action(widget_class, "view.zoom", "i", zoom_action);
    gtk_widget_class_install_action(widget_class, "view.pan", "i", pan_action);
    gtk_widget_class_install_action(widget_class, "view.scroll", "i", scroll_action);
    gtk_widget_class_install_action(widget_class, "view.fit", NULL, zoom_to_box_action);
    gtk_widget_class_install_action(widget_class, "view.fit-all", NULL, whole_action);
    gtk_widget_class_install_action(widget_class, "flame.move", "s", move_action);
    gtk_widget_class_install_action(widget_class, "flame.go", NULL, go_action);
}

static void rl_flame_area_init(RlFlameArea *self)
{
    GtkWidget *widget = GTK_WIDGET(self);
    self->cursor.box = RL_NONE;
    self->down = g_object_ref_sink(gtk_adjustment_new(0, 0, 0, 0, 0, 0));
    g_object_set(self, "hexpand", TRUE, "vexpand", TRUE, "focusable", TRUE, "has-tooltip", TRUE,
                 "content-height", 2 * RL_ROW_HEIGHT, NULL);
    gtk_widget_add_css_class(widget, "canvas");
    gtk_drawing_area_set_draw_func(GTK_DRAWING_AREA(self), draw, NULL, NULL);
    RL_CONNECT(self, self, "resize", on_resize);
    RL_CONNECT(self, self, "query-tooltip", on_query_tooltip);
    GtkGesture *drag = rl_add_controller(widget, gtk_gesture_drag_new());
    RL_CONNECT(self, drag, "drag-begin", on_drag_begin);
    RL_CONNECT(self, drag, "drag-update", on_drag_update);
    RL_CONNECT(self, rl_add_controller(widget, gtk_gesture_click_new()), "released", on_released);
    RL_CONNECT(self, rl_add_controller(widget, gtk_event_controller_motion_new()), "motion",
               on_motion);
    RL_CONNECT(self,
               rl_add_controller(
                   widget, gtk_event_controller_scroll_new(GTK_EVENT_CONTROLLER_SCROLL_BOTH_AXES)),
               "scroll", on_scroll);
    RL_CONNECT(self, self->down, "value-changed", gtk_widget_queue_draw);
    rl_shortcuts_attach(widget, RL_KEYS_WINDOW);
    rl_shortcuts_attach(widget, RL_KEYS_FLAME);
}
