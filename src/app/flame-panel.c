/* The flame graph, zoomed and searched like the timeline. */
#include <math.h>

#include "canvas.h"
#include "export.h"
#include "shortcuts.h"

typedef struct {
    RlPanel panel;
    GtkWidget *area;
    GtkAdjustment *down;
    RlCanvas canvas;
    RlFlameView view; /* it owns the flame and the matches */
    double pointer_x, drag_from, drag_row;
    gboolean dragged;
} Flame;

static guint32 first_row(const Flame *self)
{
    return (guint32)gtk_adjustment_get_value(self->down);
}

static void draw(GtkDrawingArea *area, cairo_t *cr, int width, int height, gpointer data)
{
    Flame *self = data;
    if (!self->view.flame)
        return;
    rl_paint_flame(rl_canvas_begin(&self->canvas, self->area, self->view.flame->stacks->capture),
                   &self->view, first_row(self), width, height);
    rl_canvas_show(&self->canvas, cr);
}

static void redraw(Flame *self)
{
    const double rows = self->view.flame ? rl_flame_rows(self->view.flame) : 0,
                 page = MAX(gtk_widget_get_height(self->area) / RL_ROW_HEIGHT, 1);
    g_autofree char *width =
        self->view.flame
            ? rl_flame_describe(self->view.flame, (gint64)(self->view.to - self->view.from))
            : NULL;
    gtk_adjustment_configure(self->down, gtk_adjustment_get_value(self->down), 0, MAX(rows, page),
                             1, page, page);
    gtk_widget_set_opacity(rl_panel_get(&self->panel, "vertical"), rows > page);
    gtk_accessible_update_property(GTK_ACCESSIBLE(self->area), GTK_ACCESSIBLE_PROPERTY_DESCRIPTION,
                                   width ? width : "", -1);
    gtk_widget_queue_draw(self->area);
}

static void show(Flame *self, double from, double width)
{
    const double total = self->view.flame ? (double)self->view.flame->total : 0;
    width = MIN(MAX(width, MAX(total * 1e-9, 1)), total);
    self->view.from = CLAMP(from, 0, total - width);
    self->view.to = self->view.from + width;
    redraw(self);
}

static void zoom_at(Flame *self, double share, double factor)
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
    return rl_flame_new(scene->capture, &subject.range, kind->weight, kind->inverted, progress,
                        error);
}

static void take_flame(gpointer owner, gpointer flame, const GError *error)
{
    Flame *self = owner;
    rl_defer((GDestroyNotify)rl_flame_unref, self->view.flame);
    self->view.flame = flame;
    gtk_widget_set_sensitive(rl_panel_get(&self->panel, "export"), flame != NULL);
    if (error)
        rl_state_complain(self->panel.state, error);
    show(self, 0, INFINITY);
}

static gpointer match_names(const RlScene *scene, gconstpointer input, const RlProgress *progress,
                            GError **error)
{
    return scene->pattern
               ? rl_names_match(&scene->capture->facts->functions,
                                (const char *[]){scene->pattern, NULL}, RL_MATCH_SUBSTRING)
               : NULL;
}

static void take_matches(gpointer owner, gpointer matches, const GError *error)
{
    Flame *self = owner;
    g_free((gpointer)self->view.matches);
    self->view.matches = matches;
    gtk_widget_queue_draw(self->area);
}

static const RlWorkType flame_work = {build, take_flame, g_free, (GDestroyNotify)rl_flame_unref};
static const RlWorkType match_work = {match_names, take_matches, NULL, g_free};

static void refresh(Flame *self)
{
    const RlFlame kind = {
        .weight = (RlWeight)gtk_drop_down_get_selected(rl_panel_get(&self->panel, "weight")),
        .inverted = gtk_drop_down_get_selected(rl_panel_get(&self->panel, "direction")) == 1};
    rl_crew_start(self->panel.state->crew, &flame_work, self, self->panel.state->scene,
                  g_memdup2(&kind, sizeof kind));
}

static const RlFlameBox *box_at(const Flame *self, double x, double y)
{
    return self->view.flame && y >= 0
               ? rl_flame_view_hit(&self->view, first_row(self) + (guint32)(y / RL_ROW_HEIGHT), x,
                                   gtk_widget_get_width(self->area))
               : NULL;
}

static void on_motion(Flame *self, double x, double y)
{
    self->pointer_x = x;
}

static void pan(Flame *self, double from, double pixels)
{
    const double width = self->view.to - self->view.from;
    show(self, from + pixels * width / MAX(gtk_widget_get_width(self->area), 1), width);
}

static gboolean on_scroll(Flame *self, double dx, double dy, GtkEventControllerScroll *controller)
{
    const RlWheel wheel = rl_read_wheel(controller, dx, dy);
    if (wheel.sideways)
        pan(self, self->view.from, RL_PAN_PER_NOTCH * wheel.notches);
    else
        zoom_at(self, self->pointer_x / MAX(gtk_widget_get_width(self->area), 1),
                pow(RL_ZOOM_PER_NOTCH, -wheel.notches));
    return TRUE;
}

static void on_drag_begin(Flame *self)
{
    self->drag_from = self->view.from;
    self->drag_row = gtk_adjustment_get_value(self->down);
    self->dragged = FALSE;
    gtk_widget_grab_focus(self->area);
}

static void on_drag_update(Flame *self, double dx, double dy)
{
    self->dragged |= hypot(dx, dy) > 4;
    gtk_adjustment_set_value(self->down, self->drag_row - round(dy / RL_ROW_HEIGHT));
    pan(self, self->drag_from, -dx);
}

static void on_released(Flame *self, int presses, double x, double y)
{
    const RlFlameBox *box = self->dragged ? NULL : box_at(self, x, y);
    if (box && presses == 1)
        rl_state_select(
            self->panel.state,
            rl_call_from_record(self->view.flame->stacks->capture,
                                rl_stacks_node(self->view.flame->stacks, box->node)->example),
            TRUE);
    else if (presses == 2)
        show(self, box ? (double)box->start : 0, box ? (double)box->width : INFINITY);
}

static gboolean on_query_tooltip(Flame *self, int x, int y, gboolean keyboard, GtkTooltip *tooltip)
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

static RlPicture picture_of(const Flame *self)
{
    const RlScene *scene = self->panel.state->scene;
    return (RlPicture){.kind = RL_PICTURE_FLAME,
                       .scene = scene,
                       .range = rl_scene_subject(scene, NULL).range,
                       .flame = {self->view.flame, self->view.from, self->view.to, NULL}};
}

static void zoom_action(GSimpleAction *action, GVariant *direction, gpointer self)
{
    zoom_at(self, 0.5, pow(RL_ZOOM_PER_NOTCH, 2 * g_variant_get_int32(direction)));
}

static void pan_action(GSimpleAction *action, GVariant *direction, gpointer data)
{
    pan(data, ((Flame *)data)->view.from, 160.0 * g_variant_get_int32(direction));
}

static void scroll_action(GSimpleAction *action, GVariant *direction, gpointer data)
{
    GtkAdjustment *down = ((Flame *)data)->down;
    gtk_adjustment_set_value(down, gtk_adjustment_get_value(down) +
                                       g_variant_get_int32(direction) *
                                           gtk_adjustment_get_page_increment(down));
}

static void fit_action(GSimpleAction *action, GVariant *unused, gpointer self)
{
    show(self, 0, INFINITY);
}

static void export_action(GSimpleAction *action, GVariant *unused, gpointer data)
{
    const Flame *self = data;
    const RlPicture picture = picture_of(self);
    if (picture.flame.flame)
        (g_str_equal(g_action_get_name(G_ACTION(action)), "copy-picture")
             ? rl_copy_picture
             : rl_export_dialog_show)(self->panel.state, self->area, &picture);
}

static void update(gpointer data, guint changes)
{
    Flame *self = data;
    if (changes & RL_CHANGED_RANGE)
        refresh(self);
    if (changes & RL_CHANGED_SEARCH)
        rl_crew_start(self->panel.state->crew, &match_work, self, self->panel.state->scene, NULL);
    gtk_widget_queue_draw(self->area);
}

static void forget(gpointer data)
{
    Flame *self = data;
    rl_crew_drop(self->panel.state->crew, &flame_work, self);
    rl_crew_drop(self->panel.state->crew, &match_work, self);
    take_flame(self, NULL, NULL);
    take_matches(self, NULL, NULL);
    rl_canvas_clear(&self->canvas);
}

void rl_flame_panel_new(RlState *state, GtkBox *box)
{
    static const RlPanelType type = {
        "flame", sizeof(Flame), RL_CHANGED_RANGE | RL_CHANGED_SEARCH | RL_CHANGED_SETTINGS,
        FALSE,   update,        forget};
    /* These have the timeline's names, so the same keys act here while the focus is here. */
    static const GActionEntry entries[] = {RL_ACTION("zoom", zoom_action, "i"),
                                           RL_ACTION("pan", pan_action, "i"),
                                           RL_ACTION("scroll", scroll_action, "i"),
                                           RL_ACTION("fit-all", fit_action, NULL),
                                           RL_ACTION("export-picture", export_action, NULL),
                                           RL_ACTION("copy-picture", export_action, NULL)};
    Flame *self = rl_panel_new(&type, state, box);
    self->area = rl_panel_get(&self->panel, "area");
    self->down = gtk_scrollbar_get_adjustment(rl_panel_get(&self->panel, "vertical"));
    g_autoptr(GSimpleActionGroup) actions = g_simple_action_group_new();
    g_action_map_add_action_entries(G_ACTION_MAP(actions), entries, G_N_ELEMENTS(entries), self);
    gtk_widget_insert_action_group(self->panel.root, "view", G_ACTION_GROUP(actions));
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
    RL_CONNECT(self, self->area, "query-tooltip", on_query_tooltip);
    RL_CONNECT(self, self->area, "resize", redraw);
    g_signal_connect_object(self->down, "value-changed", G_CALLBACK(gtk_widget_queue_draw),
                            self->area, G_CONNECT_SWAPPED);
    RL_CONNECT(self, rl_panel_get(&self->panel, "weight"), "notify::selected", refresh);
    RL_CONNECT(self, rl_panel_get(&self->panel, "direction"), "notify::selected", refresh);
    rl_shortcuts_attach(self->area, RL_KEYS_WINDOW);
    rl_panel_start(&self->panel);
}
