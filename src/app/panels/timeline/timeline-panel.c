/* Paints the timeline under its overview, and keeps the scrollbars in step. */
#include "app/state/state-tracks.h"
#include "app/widgets/shortcuts.h"
#include "timeline-private.h"

G_DEFINE_FINAL_TYPE(RlTimelinePanel, rl_timeline_panel, RL_TYPE_PANEL)

static void draw(GtkDrawingArea *area, cairo_t *cr, int width, int height, gpointer data)
{
    RlTimelinePanel *self = data;
    RlLayout layout = rl_timeline_layout(self->panel.state, self->area);
    layout.hovered = self->titles.hovered;
    RlPainter *painter = rl_canvas_begin(&self->canvas, self->area, layout.scene->data->capture);
    rl_paint_timeline(painter, &layout);
    /* The filter lies over the legend's end. */
    const int covered =
        gtk_widget_get_visible(self->filter) ? gtk_widget_get_allocated_width(self->filter) : 0;
    rl_paint_legend_bar(painter, layout.height, width - covered, RL_LEGEND_HEIGHT);
    rl_canvas_show(&self->canvas, cr);
    rl_track_titles_draw(self, cr);
}

static void update_scrollbars(RlTimelinePanel *self)
{
    const RlScene *scene = rl_state_get_scene(self->panel.state);
    const RlLayout layout = rl_timeline_layout(self->panel.state, self->area);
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
    const RlScene *scene = rl_state_get_scene(self->panel.state);
    const double from = gtk_adjustment_get_value(adjustment) * rl_axis_end(&scene->axis);
    if (!self->adjusting)
        rl_state_set_visible(self->panel.state, from, from + scene->to - scene->from);
}

static void on_scrolled(RlTimelinePanel *self, GtkAdjustment *adjustment)
{
    if (!self->adjusting)
        rl_state_set_scroll(self->panel.state, gtk_adjustment_get_value(adjustment));
}

static void describe_selection(const RlTimelinePanel *self)
{
    const RlScene *scene = rl_state_get_scene(self->panel.state);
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

static void redraw(gpointer data)
{
    RlTimelinePanel *self = data;
    update_scrollbars(self);
    gtk_widget_queue_draw(self->area);
}

static void update_filter(RlTimelinePanel *self)
{
    const RlScene *scene = rl_state_get_scene(self->panel.state);
    const char *text = scene->view.track_filter ? scene->view.track_filter : "";
    gtk_widget_set_visible(self->filter, scene->data->source->tracks->len > 1 || *text);
    self->adjusting = TRUE;
    if (!g_str_equal(text, gtk_editable_get_text(GTK_EDITABLE(self->filter))))
        gtk_editable_set_text(GTK_EDITABLE(self->filter), text);
    self->adjusting = FALSE;
    if (*text && scene->shown->len == 0)
        gtk_widget_add_css_class(self->filter, "error");
    else
        gtk_widget_remove_css_class(self->filter, "error");
}

static void on_filter_changed(RlTimelinePanel *self)
{
    if (!self->adjusting)
        rl_state_filter_tracks(self->panel.state,
                               gtk_editable_get_text(GTK_EDITABLE(self->filter)));
}

static void on_filter_stopped(RlTimelinePanel *self)
{
    gtk_editable_set_text(GTK_EDITABLE(self->filter), "");
    rl_timeline_panel_focus(self);
}

/* A sampled profile has only one axis, and on a fine clock Spread is all but the same as Time. */
static void update_axis(RlTimelinePanel *self)
{
    const RlScene *scene = rl_state_get_scene(self->panel.state);
    const RlFacts *facts = scene->data->capture->facts;
    const RlAxisKind current = scene->view.axis;
    const char *doubt = rl_explain_positions(scene);
    gtk_widget_set_visible(GTK_WIDGET(self->axis), rl_has(facts, RL_CALLS));
    gtk_menu_button_set_label(self->axis, doubt ? C_("ruler", "Estimate") : rl_axis_name(current));
    gtk_widget_set_tooltip_text(GTK_WIDGET(self->axis),
                                doubt ? doubt : rl_axis_explanation(current));
    GtkWidget *entry = gtk_widget_get_first_child(GTK_WIDGET(self->axes));
    for (RlAxisKind kind = 0; entry; kind++, entry = gtk_widget_get_next_sibling(entry)) {
        gtk_widget_set_tooltip_text(entry, rl_axis_explanation(kind));
        gtk_widget_set_visible(entry, kind != RL_AXIS_SPREAD || facts->coarse || kind == current);
    }
    gtk_menu_button_popdown(self->axis);
}

static void update(RlTimelinePanel *self)
{
    rl_track_heights_update(&self->heights);
    update_filter(self);
    redraw(self);
}

static void on_counters_changed(RlTimelinePanel *self)
{
    rl_state_forget_lanes(self->panel.state);
    update(self);
}

/* "scroll" is also notified for a jump and for a new wake-up arrow. Those can change the tracks'
 * heights; plain scrolling cannot. */
static void on_scroll_changed(RlTimelinePanel *self)
{
    const RlScene *scene = rl_state_get_scene(self->panel.state);
    if (rl_call_exists(scene->sought) || !scene->heights.rows || scene->heights.stale)
        update(self);
    else
        redraw(self);
}

static void on_pointer_left(RlTimelinePanel *self)
{
    if (self->panel.state)
        rl_track_heights_release(&self->heights);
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
    const RlLayout layout = rl_timeline_layout(self->panel.state, self->area);
    const RlHit hit = rl_layout_hit(&layout, x, y);
    if (hit.kind == RL_HIT_TRACK)
        rl_track_titles_show_menu(self, hit.call.track, x, y);
    else
        rl_show_menu(&self->menu, self, "call", self->area, x, y);
}

static void show_track_menu(GtkWidget *widget, const char *action, GVariant *unused)
{
    RlTimelinePanel *self = RL_TIMELINE_PANEL(widget);
    const RlLayout layout = rl_timeline_layout(self->panel.state, self->area);
    const guint32 track = rl_scene_current_track(layout.scene);
    if (track != RL_NONE && rl_capture_track(layout.scene->data->capture, track)->name)
        rl_track_titles_show_menu(self, track, RL_GUTTER_WIDTH,
                                  rl_layout_track_y(&layout, track) + RL_ROW_HEIGHT);
}

static void focus_filter(GtkWidget *widget, const char *action, GVariant *unused)
{
    GtkWidget *filter = RL_TIMELINE_PANEL(widget)->filter;
    if (gtk_widget_get_visible(filter))
        gtk_widget_grab_focus(filter);
}

static void attach(RlPanel *panel, RlState *state)
{
    RlTimelinePanel *self = RL_TIMELINE_PANEL(panel);
    rl_timeline_add_input(self);
    RL_CONNECT(self, state, "notify::dataset", forget);
    rl_track_titles_add(self);
    self->heights =
        (RlTrackHeights){.state = state, .area = self->area, .changed = redraw, .owner = self};
    rl_follow(self, state, "call", G_CALLBACK(describe_selection));
    rl_follow(self, state, "axis", G_CALLBACK(update_axis));
    rl_follow(self, state, "counters", G_CALLBACK(on_counters_changed));
    rl_follow(self, state, "scroll", G_CALLBACK(on_scroll_changed));
    rl_follow(self, state, "visible call range search notes budget timestamps units",
              G_CALLBACK(update));
}

static void dispose(GObject *object)
{
    RlTimelinePanel *self = RL_TIMELINE_PANEL(object);
    gtk_widget_insert_action_group(GTK_WIDGET(self), "track", NULL);
    G_OBJECT_CLASS(rl_timeline_panel_parent_class)->dispose(object);
    g_clear_handle_id(&self->heights.timer, g_source_remove);
    forget(self);
}

static void rl_timeline_panel_class_init(RlTimelinePanelClass *class)
{
    GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(class);
    class->parent_class.attach = attach;
    G_OBJECT_CLASS(class)->dispose = dispose;
    gtk_widget_class_install_action(widget_class, "timeline.menu", NULL, show_menu);
    gtk_widget_class_install_action(widget_class, "timeline.menu-at", "(dd)", show_menu);
    gtk_widget_class_install_action(widget_class, "timeline.track-menu", NULL, show_track_menu);
    gtk_widget_class_install_action(widget_class, "timeline.filter", NULL, focus_filter);
    gtk_widget_class_set_template_from_resource(widget_class, RL_RESOURCES "timeline.ui");
    gtk_widget_class_bind_template_child(widget_class, RlTimelinePanel, area);
    gtk_widget_class_bind_template_child(widget_class, RlTimelinePanel, axis);
    gtk_widget_class_bind_template_child(widget_class, RlTimelinePanel, axes);
    gtk_widget_class_bind_template_child(widget_class, RlTimelinePanel, horizontal);
    gtk_widget_class_bind_template_child(widget_class, RlTimelinePanel, vertical);
    gtk_widget_class_bind_template_child(widget_class, RlTimelinePanel, filter);
    gtk_widget_class_bind_template_child(widget_class, RlTimelinePanel, track_menu);
    gtk_widget_class_bind_template_callback(widget_class, update);
    gtk_widget_class_bind_template_callback(widget_class, on_filter_changed);
    gtk_widget_class_bind_template_callback(widget_class, on_filter_stopped);
    gtk_widget_class_bind_template_callback(widget_class, on_pointer_left);
    gtk_widget_class_bind_template_callback(widget_class, rl_timeline_panel_focus);
}

static void rl_timeline_panel_init(RlTimelinePanel *self)
{
    gtk_widget_init_template(GTK_WIDGET(self));
    gtk_drawing_area_set_draw_func(GTK_DRAWING_AREA(self->area), draw, self, NULL);
    RL_CONNECT(self, gtk_scrollbar_get_adjustment(self->horizontal), "value-changed", on_panned);
    RL_CONNECT(self, gtk_scrollbar_get_adjustment(self->vertical), "value-changed", on_scrolled);
    rl_shortcuts_attach(self->area, RL_KEYS_TIMELINE);
}
