/* What the pointer does on the timeline. */
#include <math.h>

#include "timeline-panel.h"

#define DRAG_THRESHOLD 4

static double share_at(const RlTimelinePanel *self, double x)
{
    return CLAMP((x - RL_GUTTER_WIDTH) / MAX(gtk_widget_get_width(self->area) - RL_GUTTER_WIDTH, 1),
                 0, 1);
}

static void on_motion(RlTimelinePanel *self, double x, double y)
{
    self->pointer_x = x;
    self->panel.state->pointer = share_at(self, x);
}

static void on_leave(RlTimelinePanel *self)
{
    self->panel.state->pointer = -1;
}

/* By whole columns, so that the picture shifts and does not change. */
static void pan_from(RlTimelinePanel *self, double from, double to, double pixels)
{
    const double shift = round(pixels) * rl_timeline_panel_layout(self).columns.width;
    rl_scene_set_view(self->panel.state->scene, from + shift, to + shift);
}

static gboolean on_scroll(RlTimelinePanel *self, double dx, double dy,
                          GtkEventControllerScroll *controller)
{
    RlScene *scene = self->panel.state->scene;
    const RlWheel wheel = rl_read_wheel(controller, dx, dy);
    double scroll = rl_timeline_panel_layout(self).scroll;
    if (wheel.sideways)
        pan_from(self, scene->from, scene->to, wheel.notches * RL_PAN_PER_NOTCH);
    else if (self->pointer_x < RL_GUTTER_WIDTH)
        scroll += wheel.notches * 3 * RL_ROW_HEIGHT;
    else
        rl_scene_zoom(scene, share_at(self, self->pointer_x),
                      pow(RL_ZOOM_PER_NOTCH, -wheel.notches));
    rl_timeline_panel_scroll_to(self, scroll);
    return TRUE;
}

static void on_pinch_begin(RlTimelinePanel *self)
{
    self->pinch = 1;
}

static void on_pinch(RlTimelinePanel *self, double scale, GtkGesture *gesture)
{
    double x, y;
    if (!gtk_gesture_get_bounding_box_center(gesture, &x, &y) || scale <= 0)
        return;
    rl_scene_zoom(self->panel.state->scene, share_at(self, x), scale / self->pinch);
    self->pinch = scale;
    rl_state_announce(self->panel.state, RL_CHANGED_VIEW);
}

static void on_drag_begin(RlTimelinePanel *self, double x, double y, GtkEventController *gesture)
{
    const RlLayout layout = rl_timeline_panel_layout(self);
    self->drag.kind = RL_DRAG_UNDECIDED;
    self->drag.measures = gtk_event_controller_get_current_event_state(gesture) & GDK_SHIFT_MASK ||
                          rl_layout_hit(&layout, x, y).kind == RL_HIT_RULER;
    self->drag.x = x;
    self->drag.y = y;
    self->drag.from = layout.scene->from;
    self->drag.to = layout.scene->to;
    self->drag.scroll = layout.scroll;
    gtk_widget_grab_focus(self->area);
}

static RlMark mark_at(const RlLayout *layout, double x)
{
    const RlAxis *axis = &layout->scene->axis;
    const double position = rl_layout_position(layout, CLAMP(x, RL_GUTTER_WIDTH, layout->width));
    return rl_axis_mark(axis, CLAMP(position, 0, rl_axis_end(axis)));
}

static void on_drag_update(RlTimelinePanel *self, double dx, double dy)
{
    if (self->drag.kind == RL_DRAG_UNDECIDED && hypot(dx, dy) < DRAG_THRESHOLD)
        return;
    self->drag.kind = self->drag.measures ? RL_DRAG_RANGE : RL_DRAG_PAN;
    if (self->drag.kind == RL_DRAG_PAN) {
        gtk_widget_set_cursor_from_name(self->area, "grabbing");
        pan_from(self, self->drag.from, self->drag.to, -dx);
        rl_timeline_panel_scroll_to(self, self->drag.scroll - dy);
        return;
    }
    /* The analyses hear of the range once, when the drag ends. */
    const RlLayout layout = rl_timeline_panel_layout(self);
    RlScene *scene = self->panel.state->scene;
    scene->range = (RlRange){mark_at(&layout, self->drag.x + MIN(dx, 0)),
                             mark_at(&layout, self->drag.x + MAX(dx, 0))};
    scene->has_range = TRUE;
    gtk_widget_queue_draw(self->area);
}

static void click(RlTimelinePanel *self, double x, double y)
{
    RlState *state = self->panel.state;
    const RlLayout layout = rl_timeline_panel_layout(self);
    const RlHit hit = rl_layout_hit(&layout, x, y);
    if (hit.kind == RL_HIT_TRACK) {
        state->scene->collapsed[hit.call.track] ^= 1;
        rl_state_announce(state, RL_CHANGED_VIEW);
        return;
    }
    rl_state_select_range(state, NULL);
    if (hit.kind != RL_HIT_RULER)
        rl_state_select(state, hit.kind == RL_HIT_CALL ? hit.call : RL_NO_CALL, FALSE);
}

static void on_drag_end(RlTimelinePanel *self)
{
    gtk_widget_set_cursor(self->area, NULL);
    if (self->drag.kind == RL_DRAG_RANGE)
        rl_state_announce(self->panel.state, RL_CHANGED_RANGE);
}

static void on_released(RlTimelinePanel *self, int presses, double x, double y)
{
    const RlScene *scene = self->panel.state->scene;
    if (self->drag.kind != RL_DRAG_UNDECIDED)
        return;
    click(self, x, y);
    if (presses == 2 && rl_call_exists(scene->selected))
        gtk_widget_activate_action(self->area, "view.fit", NULL);
}

static void on_secondary(RlTimelinePanel *self, int presses, double x, double y)
{
    const RlLayout layout = rl_timeline_panel_layout(self);
    if (rl_layout_hit(&layout, x, y).kind == RL_HIT_CALL)
        click(self, x, y);
    rl_show_menu(self->area, "call", x, y);
}

static char *describe_call(const RlScene *scene, const RlHit *hit)
{
    g_autofree char *name =
        g_utf8_substring(rl_call_name(scene->capture, hit->call), 0,
                         MIN(g_utf8_strlen(rl_call_name(scene->capture, hit->call), -1), 200));
    g_autofree char *figures = g_strdup_printf(
        _("%s · rank %u · timestamp %s"), rl_call_duration_text(scene->capture, hit->call).text,
        hit->call.rank,
        rl_timestamp_text(rl_timestamp_of_call(scene->capture, hit->call, scene->time.since),
                          scene->time.units)
            .text);
    g_autofree char *crowd =
        g_strdup_printf(ngettext("one of %s call here; zoom in to see it",
                                 "one of %s calls here; zoom in to see them", hit->nearby),
                        rl_count_text(hit->nearby).text);
    return g_markup_printf_escaped("<b>%s</b>\n%s%s%s", name, figures, hit->nearby > 2 ? "\n" : "",
                                   hit->nearby > 2 ? crowd : "");
}

static gboolean on_query_tooltip(RlTimelinePanel *self, int x, int y, gboolean keyboard,
                                 GtkTooltip *tooltip)
{
    const RlLayout layout = rl_timeline_panel_layout(self);
    const RlHit hit = rl_layout_hit(&layout, x, y);
    if (keyboard || (hit.kind != RL_HIT_CALL && hit.kind != RL_HIT_VALUE))
        return FALSE;
    g_autofree char *markup =
        hit.kind == RL_HIT_CALL
            ? describe_call(layout.scene, &hit)
            : g_markup_printf_escaped("<b>%s</b>\n%s", hit.name, hit.value.text);
    gtk_tooltip_set_markup(tooltip, markup);
    gtk_tooltip_set_tip_area(tooltip, &(GdkRectangle){x - 12, y - 8, 24, 16});
    return TRUE;
}

void rl_timeline_panel_add_input(RlTimelinePanel *self)
{
    GtkEventController *motion = rl_add_controller(self->area, gtk_event_controller_motion_new());
    GtkGesture *drag = rl_add_controller(self->area, gtk_gesture_drag_new());
    GtkGesture *pinch = rl_add_controller(self->area, gtk_gesture_zoom_new());
    GtkGestureSingle *secondary = rl_add_controller(self->area, gtk_gesture_click_new());
    gtk_gesture_single_set_button(secondary, GDK_BUTTON_SECONDARY);
    RL_CONNECT(self, motion, "enter", on_motion);
    RL_CONNECT(self, motion, "motion", on_motion);
    RL_CONNECT(self, motion, "leave", on_leave);
    RL_CONNECT(self, drag, "drag-begin", on_drag_begin);
    RL_CONNECT(self, drag, "drag-update", on_drag_update);
    RL_CONNECT(self, drag, "drag-end", on_drag_end);
    RL_CONNECT(self, pinch, "begin", on_pinch_begin);
    RL_CONNECT(self, pinch, "scale-changed", on_pinch);
    RL_CONNECT(self, secondary, "pressed", on_secondary);
    RL_CONNECT(self, rl_add_controller(self->area, gtk_gesture_click_new()), "released",
               on_released);
    RL_CONNECT(self,
               rl_add_controller(self->area, gtk_event_controller_scroll_new(
                                                 GTK_EVENT_CONTROLLER_SCROLL_BOTH_AXES)),
               "scroll", on_scroll);
    RL_CONNECT(self, self->area, "query-tooltip", on_query_tooltip);
}
