/* The timeline's drawing area and scrollbars. */
#include "timeline-panel.h"

#include "shortcuts.h"

#define LEGEND_HEIGHT 26

RlLayout rl_timeline_panel_layout(const RlTimelinePanel *self)
{
    return rl_layout_for_window(self->panel.state->scene, gtk_widget_get_width(self->area),
                                gtk_widget_get_height(self->area) - LEGEND_HEIGHT);
}

static void draw(GtkDrawingArea *area, cairo_t *cr, int width, int height, gpointer data)
{
    RlTimelinePanel *self = data;
    if (!self->panel.state->scene)
        return;
    const RlLayout layout = rl_timeline_panel_layout(self);
    RlPainter *painter = rl_canvas_begin(&self->canvas, self->area, layout.scene->capture);
    rl_paint_timeline(painter, &layout);
    rl_paint_legend_bar(painter, layout.height, width, LEGEND_HEIGHT);
    rl_canvas_show(&self->canvas, cr);
}

static void update_scrollbars(RlTimelinePanel *self)
{
    const RlScene *scene = self->panel.state->scene;
    if (!scene)
        return;
    const RlLayout layout = rl_timeline_panel_layout(self);
    const double end = rl_axis_end(&scene->axis), page = (scene->to - scene->from) / end;
    const double room = MAX(layout.height - layout.top, 1),
                 content = rl_layout_content_height(&layout);
    self->adjusting = TRUE;
    gtk_adjustment_configure(self->across, scene->from / end, 0, 1, page / 10, page * 0.9, page);
    gtk_adjustment_configure(self->down, layout.scroll, 0, MAX(content, room), RL_ROW_HEIGHT,
                             room * 0.9, room);
    self->adjusting = FALSE;
    /* It keeps its place, so that the timeline's width does not jump. */
    gtk_widget_set_opacity(rl_panel_get(&self->panel, "vertical"), content > room);
}

void rl_timeline_panel_scroll_to(RlTimelinePanel *self, double scroll)
{
    RlScene *scene = self->panel.state->scene;
    scene->scroll = scroll;
    scene->scroll = rl_timeline_panel_layout(self).scroll;
    rl_state_announce(self->panel.state, RL_CHANGED_VIEW);
}

static void on_scrollbar_moved(RlTimelinePanel *self, GtkAdjustment *adjustment)
{
    RlScene *scene = self->panel.state->scene;
    if (self->adjusting || !scene)
        return;
    const double from = gtk_adjustment_get_value(self->across) * rl_axis_end(&scene->axis);
    if (adjustment == self->across)
        rl_scene_set_view(scene, from, from + scene->to - scene->from);
    rl_timeline_panel_scroll_to(self, gtk_adjustment_get_value(self->down));
}

static void show_selected_row(RlTimelinePanel *self)
{
    RlScene *scene = self->panel.state->scene;
    const RlLayout layout = rl_timeline_panel_layout(self);
    const double top = rl_layout_row_top(&layout, scene->selected),
                 room = layout.height - layout.top;
    if (room > RL_ROW_HEIGHT && (top < layout.scroll || top + RL_ROW_HEIGHT > layout.scroll + room))
        scene->scroll = MAX(top - (room - RL_ROW_HEIGHT) / 2, 0);
}

static void describe_selection(const RlTimelinePanel *self)
{
    const RlScene *scene = self->panel.state->scene;
    g_autofree char *text =
        !rl_call_exists(scene->selected)
            ? g_strdup(_("No call is selected"))
            : g_strdup_printf(_("Selected: %s, %s, rank %u"),
                              rl_call_name(scene->capture, scene->selected),
                              rl_call_duration_text(scene->capture, scene->selected).text,
                              scene->selected.rank);
    gtk_accessible_update_property(GTK_ACCESSIBLE(self->area), GTK_ACCESSIBLE_PROPERTY_DESCRIPTION,
                                   text, -1);
}

static void update(gpointer data, guint changes)
{
    RlTimelinePanel *self = data;
    if (changes & RL_CHANGED_CALL)
        describe_selection(self);
    if (changes & RL_CHANGED_CALL && !(changes & RL_CHANGED_SCENE) &&
        rl_call_exists(self->panel.state->scene->selected))
        show_selected_row(self);
    update_scrollbars(self);
    gtk_widget_queue_draw(self->area);
}

static void forget(gpointer data)
{
    rl_canvas_clear(&((RlTimelinePanel *)data)->canvas);
}

static void focus_timeline(GSimpleAction *action, GVariant *unused, gpointer data)
{
    gtk_widget_grab_focus(((RlTimelinePanel *)data)->area);
}

static void scroll_page(GSimpleAction *action, GVariant *direction, gpointer data)
{
    RlTimelinePanel *self = data;
    rl_timeline_panel_scroll_to(self, gtk_adjustment_get_value(self->down) +
                                          g_variant_get_int32(direction) *
                                              gtk_adjustment_get_page_increment(self->down));
}

static void show_menu(GSimpleAction *action, GVariant *unused, gpointer data)
{
    rl_show_menu(((RlTimelinePanel *)data)->area, "call", RL_GUTTER_WIDTH, RL_ROW_HEIGHT);
}

void rl_timeline_panel_new(RlState *state, GtkBox *box)
{
    static const RlPanelType type = {"timeline",
                                     sizeof(RlTimelinePanel),
                                     RL_CHANGED_ALL &
                                         ~(RL_CHANGED_MESSAGE | RL_CHANGED_DOCUMENT |
                                           RL_CHANGED_SAME_CALLS | RL_CHANGED_SELF_TIMES),
                                     FALSE,
                                     update,
                                     forget};
    static const GActionEntry actions[] = {RL_ACTION("focus-timeline", focus_timeline, NULL),
                                           RL_ACTION("scroll", scroll_page, "i"),
                                           RL_ACTION("menu", show_menu, NULL)};
    RlTimelinePanel *self = rl_panel_new(&type, state, box);
    self->area = rl_panel_get(&self->panel, "area");
    self->across = gtk_scrollbar_get_adjustment(rl_panel_get(&self->panel, "horizontal"));
    self->down = gtk_scrollbar_get_adjustment(rl_panel_get(&self->panel, "vertical"));
    gtk_drawing_area_set_draw_func(GTK_DRAWING_AREA(self->area), draw, self, NULL);
    RL_CONNECT(self, self->area, "resize", update_scrollbars);
    RL_CONNECT(self, self->across, "value-changed", on_scrollbar_moved);
    RL_CONNECT(self, self->down, "value-changed", on_scrollbar_moved);
    g_action_map_add_action_entries(G_ACTION_MAP(state->actions), actions, G_N_ELEMENTS(actions),
                                    self);
    rl_overview_panel_new(state, rl_panel_get(&self->panel, "overview"));
    rl_timeline_panel_add_input(self);
    rl_shortcuts_attach(self->area, RL_KEYS_TIMELINE);
    rl_panel_start(&self->panel);
}
