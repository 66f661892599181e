/* What can be done with a track's title: its buttons, its menu, and dragging it elsewhere. */
#include "app/state/actions.h"
#include "app/state/state-tracks.h"
#include "timeline-private.h"

/* Less than a pan needs, so that this is decided first. */
#define DRAG_THRESHOLD 3

/* The file may have been read again while the menu was open. */
static const RlTrackView *view_of_track(const RlTimelinePanel *self)
{
    const RlScene *scene = rl_state_get_scene(self->panel.state);
    return self->titles.track < scene->data->source->tracks->len
               ? &scene->view.tracks[self->titles.track]
               : NULL;
}

static void act(GSimpleAction *action, GVariant *unused, gpointer data)
{
    const RlTimelinePanel *self = data;
    const RlTrackView *view = view_of_track(self);
    const char *name = g_action_get_name(G_ACTION(action));
    if (!view)
        return;
    if (g_str_equal(name, "collapse")) {
        rl_state_toggle_track(self->panel.state, self->titles.track);
    } else if (g_str_equal(name, "expand")) {
        rl_state_expand_track(self->panel.state, self->titles.track, !view->expanded);
    } else if (g_str_equal(name, "pin")) {
        rl_state_pin_track(self->panel.state, self->titles.track, !view->pinned);
    } else if (g_str_equal(name, "only")) {
        rl_state_show_only_track(self->panel.state, self->titles.track);
    } else if (g_str_equal(name, "reset")) {
        rl_state_reset_tracks(self->panel.state);
    } else {
        const guint32 other =
            rl_scene_next_track(rl_state_get_scene(self->panel.state), self->titles.track,
                                g_str_equal(name, "up") ? -1 : 1);
        if (other != RL_NONE)
            rl_state_move_track(self->panel.state, self->titles.track, other);
    }
    /* A check item would leave it open, beside a title that may have moved. */
    gtk_popover_popdown(GTK_POPOVER(self->titles.menu));
}

static GSimpleAction *action_named(const RlTimelinePanel *self, const char *name)
{
    return G_SIMPLE_ACTION(g_action_map_lookup_action(self->titles.actions, name));
}

static void update_actions(const RlTimelinePanel *self)
{
    const RlScene *scene = rl_state_get_scene(self->panel.state);
    const guint32 track = self->titles.track;
    const RlTrackView *view = view_of_track(self);
    g_simple_action_set_state(action_named(self, "collapse"),
                              g_variant_new_boolean(scene->view.collapsed[track]));
    g_simple_action_set_state(action_named(self, "expand"), g_variant_new_boolean(view->expanded));
    g_simple_action_set_state(action_named(self, "pin"), g_variant_new_boolean(view->pinned));
    g_simple_action_set_enabled(action_named(self, "up"),
                                rl_scene_next_track(scene, track, -1) != RL_NONE);
    g_simple_action_set_enabled(action_named(self, "down"),
                                rl_scene_next_track(scene, track, 1) != RL_NONE);
    g_simple_action_set_enabled(action_named(self, "only"), scene->data->source->tracks->len > 1 &&
                                                                scene->data->filter.track != track);
    g_simple_action_set_enabled(action_named(self, "reset"), rl_scene_is_arranged(scene));
}

void rl_track_titles_show_menu(RlTimelinePanel *self, guint32 track, double x, double y)
{
    self->titles.track = track;
    update_actions(self);
    if (!self->titles.menu) {
        self->titles.menu = gtk_popover_menu_new_from_model(self->track_menu);
        gtk_popover_set_has_arrow(GTK_POPOVER(self->titles.menu), FALSE);
        gtk_widget_set_parent(self->titles.menu, GTK_WIDGET(self));
        RL_CONNECT(self->area, self->titles.menu, "closed", gtk_widget_grab_focus);
    }
    gtk_widget_set_halign(self->titles.menu, x > gtk_widget_get_width(self->area) / 2.0
                                                 ? GTK_ALIGN_END
                                                 : GTK_ALIGN_START);
    rl_show_menu(&self->titles.menu, self, NULL, self->area, x, y);
}

guint32 rl_track_title_at(const RlTimelinePanel *self, double x, double y, RlTitlePart *part)
{
    const RlLayout layout = rl_timeline_layout(self->panel.state, self->area);
    const RlHit hit = rl_layout_hit(&layout, x, y);
    /* There is no painter to measure a title until it has been drawn. */
    *part = hit.kind == RL_HIT_TRACK && self->canvas.painter
                ? rl_layout_title_part(&layout, self->canvas.painter, hit.call.track, x)
                : RL_TITLE_NAME;
    return hit.kind == RL_HIT_TRACK ? hit.call.track : RL_NONE;
}

static void on_drag_begin(RlTimelinePanel *self, double x, double y)
{
    self->titles.pressed = rl_track_title_at(self, x, y, &self->titles.part);
    if (self->titles.pressed == RL_NONE)
        gtk_gesture_set_state(self->titles.drag, GTK_EVENT_SEQUENCE_DENIED);
    else if (self->titles.part != RL_TITLE_NAME)
        gtk_gesture_set_state(self->titles.drag, GTK_EVENT_SEQUENCE_CLAIMED);
}

static void on_drag_update(RlTimelinePanel *self, double dx, double dy)
{
    if (self->titles.pressed == RL_NONE || self->titles.part != RL_TITLE_NAME ||
        (self->titles.target == RL_NONE && MAX(ABS(dx), ABS(dy)) < DRAG_THRESHOLD))
        return;
    /* Sideways, a title pans like the rows. */
    if (self->titles.target == RL_NONE && ABS(dx) > ABS(dy)) {
        gtk_gesture_set_state(self->titles.drag, GTK_EVENT_SEQUENCE_DENIED);
        return;
    }
    const RlLayout layout = rl_timeline_layout(self->panel.state, self->area);
    double x, y, top = 0, bottom = 0;
    gtk_gesture_set_state(self->titles.drag, GTK_EVENT_SEQUENCE_CLAIMED);
    gtk_gesture_drag_get_start_point(GTK_GESTURE_DRAG(self->titles.drag), &x, &y);
    self->titles.target = rl_layout_track_at(&layout, y + dy, &top, &bottom);
    self->titles.line = dy > 0 && self->titles.target != self->titles.pressed ? bottom : top;
    gtk_widget_set_cursor_from_name(self->area, "grabbing");
    gtk_widget_queue_draw(self->area);
}

static void on_drag_end(RlTimelinePanel *self, double dx, double dy)
{
    const RlLayout layout = rl_timeline_layout(self->panel.state, self->area);
    const guint32 target = self->titles.target, track = self->titles.pressed;
    double x, y;
    self->titles.target = self->titles.pressed = RL_NONE;
    if (track >= layout.scene->data->source->tracks->len ||
        !gtk_gesture_drag_get_start_point(GTK_GESTURE_DRAG(self->titles.drag), &x, &y))
        return;
    if (target < layout.scene->data->source->tracks->len) {
        gtk_widget_set_cursor(self->area, NULL);
        rl_state_move_track(self->panel.state, track, target);
    } else if (self->titles.part == RL_TITLE_MENU) {
        rl_track_titles_show_menu(self, track, x,
                                  rl_layout_track_y(&layout, track) + RL_ROW_HEIGHT);
    } else if (self->titles.part == RL_TITLE_RANKS) {
        rl_state_expand_track(self->panel.state, track, !layout.scene->view.tracks[track].expanded);
    }
}

void rl_track_titles_draw(const RlTimelinePanel *self, cairo_t *cr)
{
    GdkRGBA ink;
    if (self->titles.target == RL_NONE)
        return;
    gtk_style_context_get_color(gtk_widget_get_style_context(self->area), &ink);
    gdk_cairo_set_source_rgba(cr, &ink);
    cairo_rectangle(cr, 0, self->titles.line - 2, gtk_widget_get_width(self->area), 3);
    cairo_fill(cr);
}

void rl_track_titles_add(RlTimelinePanel *self)
{
    static const GActionEntry entries[] = {
        {.name = "collapse", .activate = act, .state = "false"},
        {.name = "expand", .activate = act, .state = "false"},
        {.name = "pin", .activate = act, .state = "false"},
        RL_ACTION("up", act, NULL),
        RL_ACTION("down", act, NULL),
        RL_ACTION("only", act, NULL),
        RL_ACTION("reset", act, NULL),
    };
    g_autoptr(GSimpleActionGroup) actions = g_simple_action_group_new();
    GtkEventController *drag = rl_add_controller(self->area, gtk_gesture_drag_new());
    self->titles.actions = G_ACTION_MAP(actions);
    self->titles.drag = GTK_GESTURE(drag);
    self->titles.track = self->titles.target = self->titles.hovered = self->titles.pressed =
        RL_NONE;
    g_action_map_add_action_entries(self->titles.actions, entries, G_N_ELEMENTS(entries), self);
    gtk_widget_insert_action_group(GTK_WIDGET(self), "track", G_ACTION_GROUP(actions));
    gtk_event_controller_set_propagation_phase(drag, GTK_PHASE_CAPTURE);
    RL_CONNECT(self, drag, "drag-begin", on_drag_begin);
    RL_CONNECT(self, drag, "drag-update", on_drag_update);
    RL_CONNECT(self, drag, "drag-end", on_drag_end);
}
