#include "timeline-panel.h"

#include "app/panels/frames/overview-panel.h"
#include "app/state/state-tracks.h"
#include "app/widgets/canvas.h"
#include "app/widgets/shortcuts.h"
#include "app/widgets/widgets.h"
#include "timeline-input.h"

struct _RlTimelinePanel {
    GtkGrid parent;
    RlState *state;
    GtkWidget *area;
    GtkBox *overview;
    GtkScrollbar *horizontal, *vertical;
    GtkWidget *menu;
    RlCanvas canvas;
    gconstpointer dataset; /* in which a call was last selected */
    gboolean adjusting;
};

G_DEFINE_FINAL_TYPE(RlTimelinePanel, rl_timeline_panel, GTK_TYPE_GRID)

static void draw(GtkDrawingArea *area, cairo_t *cr, int width, int height, gpointer data)
{
    RlTimelinePanel *self = data;
    const RlLayout layout = rl_timeline_layout(self->state, self->area);
    RlPainter *painter = rl_canvas_begin(&self->canvas, self->area, layout.scene->data->capture);
    rl_paint_timeline(painter, &layout);
    rl_paint_legend_bar(painter, layout.height, width, RL_LEGEND_HEIGHT);
    rl_canvas_show(&self->canvas, cr);
}

static void update_scrollbars(RlTimelinePanel *self)
{
    const RlScene *scene = rl_state_get_scene(self->state);
    const RlLayout layout = rl_timeline_layout(self->state, self->area);
    const double end = rl_axis_end(&scene->axis), page = (scene->to - scene->from) / end;
    const double room = MAX(layout.height - layout.top, 1),
                 content = rl_layout_content_height(&layout);
    self->adjusting = TRUE;
    gtk_adjustment_configure(gtk_scrollbar_get_adjustment(self->horizontal), scene->from / end, 0,
                             1, page / 10, page * 0.9, page);
    gtk_adjustment_configure(gtk_scrollbar_get_adjustment(self->vertical), layout.scroll, 0,
                             MAX(content, room), RL_ROW_HEIGHT, room * 0.9, room);
    self->adjusting = FALSE;
    /* It keeps its place, so that the timeline's width does not jump. */
    gtk_widget_set_opacity(GTK_WIDGET(self->vertical), content > room);
}

static void on_panned(RlTimelinePanel *self, GtkAdjustment *adjustment)
{
    const RlScene *scene = rl_state_get_scene(self->state);
    const double from = gtk_adjustment_get_value(adjustment) * rl_axis_end(&scene->axis);
    if (!self->adjusting)
        rl_state_set_visible(self->state, from, from + scene->to - scene->from);
}

static void on_scrolled(RlTimelinePanel *self, GtkAdjustment *adjustment)
{
    if (!self->adjusting)
        rl_state_set_scroll(self->state, gtk_adjustment_get_value(adjustment));
}

static void show_row(RlTimelinePanel *self, RlCallRef row)
{
    const RlLayout layout = rl_timeline_layout(self->state, self->area);
    const double top = rl_layout_row_top(&layout, row), room = layout.height - layout.top;
    if (room > RL_ROW_HEIGHT && (top < layout.scroll || top + RL_ROW_HEIGHT > layout.scroll + room))
        rl_state_set_scroll(self->state, MAX(top - (room - RL_ROW_HEIGHT) / 2, 0));
}

static void describe_selection(const RlTimelinePanel *self)
{
    const RlScene *scene = rl_state_get_scene(self->state);
    g_autofree char *text =
        !rl_call_exists(scene->selected)
            ? g_strdup(_("No call is selected"))
            : g_strdup_printf(_("Selected: %s, %s, rank %u"),
                              rl_call_name(scene->data->capture, scene->selected),
                              rl_call_duration_text(scene->data->capture, scene->selected).text,
                              scene->selected.rank);
    gtk_accessible_update_property(GTK_ACCESSIBLE(self->area), GTK_ACCESSIBLE_PROPERTY_DESCRIPTION,
                                   text, -1);
}

static void on_call_changed(RlTimelinePanel *self)
{
    const RlScene *scene = rl_state_get_scene(self->state);
    describe_selection(self);
    /* A new dataset brings its own scroll position. */
    if (self->dataset == scene->data && rl_call_exists(scene->selected))
        show_row(self, scene->selected);
    self->dataset = scene->data;
}

static void update(RlTimelinePanel *self)
{
    const RlCallRef sought = rl_state_take_sought(self->state);
    if (rl_call_exists(sought))
        show_row(self, sought);
    update_scrollbars(self);
    gtk_widget_queue_draw(self->area);
}

static void forget(RlTimelinePanel *self)
{
    rl_canvas_clear(&self->canvas);
}

void rl_timeline_panel_focus(RlTimelinePanel *self)
{
    gtk_widget_grab_focus(self->area);
}

void rl_timeline_panel_turn_page(RlTimelinePanel *self, int direction)
{
    rl_turn_page(gtk_scrollbar_get_adjustment(self->vertical), direction);
}

static void show_menu(GtkWidget *widget, const char *action, GVariant *point)
{
    RlTimelinePanel *self = RL_TIMELINE_PANEL(widget);
    double x = RL_GUTTER_WIDTH, y = RL_ROW_HEIGHT;
    if (point)
        g_variant_get(point, "(dd)", &x, &y);
    rl_show_menu(&self->menu, self, "call", self->area, x, y);
}

static void dispose(GObject *object)
{
    RlTimelinePanel *self = RL_TIMELINE_PANEL(object);
    g_clear_pointer(&self->menu, gtk_widget_unparent);
    gtk_widget_dispose_template(GTK_WIDGET(self), RL_TYPE_TIMELINE_PANEL);
    G_OBJECT_CLASS(rl_timeline_panel_parent_class)->dispose(object);
    forget(self);
    g_clear_object(&self->state);
}

static void rl_timeline_panel_class_init(RlTimelinePanelClass *class)
{
    GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(class);
    G_OBJECT_CLASS(class)->dispose = dispose;
    gtk_widget_class_install_action(widget_class, "timeline.menu", NULL, show_menu);
    gtk_widget_class_install_action(widget_class, "timeline.menu-at", "(dd)", show_menu);
    gtk_widget_class_set_template_from_resource(widget_class, RL_RESOURCES "timeline.ui");
    gtk_widget_class_bind_template_child(widget_class, RlTimelinePanel, area);
    gtk_widget_class_bind_template_child(widget_class, RlTimelinePanel, overview);
    gtk_widget_class_bind_template_child(widget_class, RlTimelinePanel, horizontal);
    gtk_widget_class_bind_template_child(widget_class, RlTimelinePanel, vertical);
    gtk_widget_class_bind_template_callback(widget_class, update_scrollbars);
}

static void rl_timeline_panel_init(RlTimelinePanel *self)
{
    gtk_widget_init_template(GTK_WIDGET(self));
    gtk_drawing_area_set_draw_func(GTK_DRAWING_AREA(self->area), draw, self, NULL);
    RL_CONNECT(self, gtk_scrollbar_get_adjustment(self->horizontal), "value-changed", on_panned);
    RL_CONNECT(self, gtk_scrollbar_get_adjustment(self->vertical), "value-changed", on_scrolled);
    rl_shortcuts_attach(self->area, RL_KEYS_TIMELINE);
}

GtkWidget *rl_timeline_panel_new(RlState *state)
{
    RlTimelinePanel *self = g_object_new(RL_TYPE_TIMELINE_PANEL, NULL);
    self->state = g_object_ref(state);
    gtk_box_append(self->overview, rl_overview_panel_new(state));
    rl_timeline_add_input(self->area, state);
    RL_CONNECT(self, state, "notify::dataset", forget);
    RL_CONNECT(self, state, "notify::call", on_call_changed);
    on_call_changed(self);
    rl_follow(self, state,
              "visible scroll call range search notes counters budget timestamps units",
              G_CALLBACK(update));
    return GTK_WIDGET(self);
}
