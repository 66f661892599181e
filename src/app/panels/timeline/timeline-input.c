/* What the pointer does on the timeline: the wheel, dragging, clicking, touch and the tooltip. */
#include <math.h>

#include "app/panels/frames/frame-tooltip.h"
#include "app/state/actions.h"
#include "app/state/state-tracks.h"
#include "timeline-private.h"

#define DRAG_THRESHOLD 4

RlLayout rl_timeline_layout(RlState *state, GtkWidget *area)
{
    return rl_layout_for_window(rl_state_get_scene(state), gtk_widget_get_width(area),
                                gtk_widget_get_height(area) - RL_LEGEND_HEIGHT);
}

static void scroll_to(const RlTimelinePanel *self, double pixels)
{
    const RlLayout layout = rl_timeline_layout(self->panel.state, self->area);
    const double most = rl_layout_content_height(&layout) - (layout.height - layout.top);
    rl_state_set_scroll(self->panel.state, MAX(MIN(pixels, most), 0));
}

static double share_at(const RlTimelinePanel *self, double x)
{
    return CLAMP((x - RL_GUTTER_WIDTH) / MAX(gtk_widget_get_width(self->area) - RL_GUTTER_WIDTH, 1),
                 0, 1);
}

/* There is no painter to measure the notes until they have been drawn. */
static const RlNote *note_at(const RlTimelinePanel *self, const RlLayout *layout, double x,
                             double y)
{
    return y < layout->top && self->canvas.painter
               ? rl_layout_note_at(layout, self->canvas.painter, x, y)
               : NULL;
}

static void hover_title(RlTimelinePanel *self, guint32 track)
{
    if (self->titles.hovered != track)
        gtk_widget_queue_draw(self->area);
    self->titles.hovered = track;
}

static void on_motion(RlTimelinePanel *self, double x, double y)
{
    const RlLayout layout = rl_timeline_layout(self->panel.state, self->area);
    RlTitlePart part;
    hover_title(self, rl_track_title_at(self, x, y, &part));
    const gboolean leads =
        part != RL_TITLE_NAME || rl_layout_hit(&layout, x, y).kind == RL_HIT_IDLE_TRACKS ||
        note_at(self, &layout, x, y) || rl_layout_frame_at(&layout, x, y) != RL_NONE;
    if (!gtk_gesture_is_active(self->drag.gesture))
        gtk_widget_set_cursor_from_name(self->area, leads ? "pointer" : NULL);
    self->pointer_x = x;
    rl_state_set_pointer(self->panel.state, share_at(self, x));
}

static void on_leave(RlTimelinePanel *self)
{
    hover_title(self, RL_NONE);
    rl_state_set_pointer(self->panel.state, -1);
}

/* By whole columns, so that the picture shifts and does not change. */
static void pan_from(RlTimelinePanel *self, double from, double to, double pixels)
{
    const double shift =
        round(pixels) * rl_timeline_layout(self->panel.state, self->area).columns.width;
    rl_state_set_visible(self->panel.state, from + shift, to + shift);
}

static gboolean on_scroll(RlTimelinePanel *self, double dx, double dy,
                          GtkEventControllerScroll *controller)
{
    const RlScene *scene = rl_state_get_scene(self->panel.state);
    const RlWheel wheel = rl_read_wheel(controller, dx, dy);
    if (wheel.sideways)
        pan_from(self, scene->from, scene->to, wheel.notches * RL_PAN_PER_NOTCH);
    else if (self->pointer_x < RL_GUTTER_WIDTH)
        scroll_to(self, rl_timeline_layout(self->panel.state, self->area).scroll +
                            wheel.notches * 3 * RL_ROW_HEIGHT);
    else
        rl_state_zoom(self->panel.state, share_at(self, self->pointer_x),
                      pow(RL_ZOOM_PER_NOTCH, -wheel.notches));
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
    rl_state_zoom(self->panel.state, share_at(self, x), scale / self->pinch);
    self->pinch = scale;
}

static void on_drag_begin(RlTimelinePanel *self, double x, double y, GtkEventController *gesture)
{
    const RlLayout layout = rl_timeline_layout(self->panel.state, self->area);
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
        scroll_to(self, self->drag.scroll - dy);
        return;
    }
    const RlLayout layout = rl_timeline_layout(self->panel.state, self->area);
    rl_state_drag_range(self->panel.state, &(RlRange){mark_at(&layout, self->drag.x + MIN(dx, 0)),
                                                      mark_at(&layout, self->drag.x + MAX(dx, 0))});
}

static void click(RlTimelinePanel *self, double x, double y)
{
    RlState *state = self->panel.state;
    const RlLayout layout = rl_timeline_layout(self->panel.state, self->area);
    const RlHit hit = rl_layout_hit(&layout, x, y);
    if (hit.kind == RL_HIT_TRACK) {
        rl_state_toggle_track(state, hit.call.track);
        return;
    }
    if (hit.kind == RL_HIT_IDLE_TRACKS) {
        rl_state_open_idle_tracks(state, !layout.scene->view.idle_open);
        return;
    }
    RlRange between;
    const gboolean is_between =
        hit.kind == RL_HIT_NOTHING && rl_layout_between_calls_at(&layout, x, y, &between);
    rl_state_select_range(state, is_between ? &between : NULL);
    if (hit.kind != RL_HIT_RULER)
        rl_state_select(state, hit.kind == RL_HIT_CALL ? hit.call : RL_NO_CALL, FALSE);
}

static void on_drag_end(RlTimelinePanel *self)
{
    gtk_widget_set_cursor(self->area, NULL);
    const RlScene *scene = rl_state_get_scene(self->panel.state);
    if (self->drag.kind == RL_DRAG_RANGE && scene->view.has_range)
        rl_state_select_range(self->panel.state, &scene->range);
}

static void on_released(RlTimelinePanel *self, int presses, double x, double y)
{
    const RlScene *scene = rl_state_get_scene(self->panel.state);
    if (self->drag.kind != RL_DRAG_UNDECIDED)
        return;
    const RlLayout layout = rl_timeline_layout(self->panel.state, self->area);
    const RlNote *note = note_at(self, &layout, x, y);
    const guint32 frame = rl_layout_frame_at(&layout, x, y);
    if (note) {
        rl_notes_select(self->panel.state, note, FALSE);
        if (presses == 2)
            gtk_widget_activate_action(self->area, "view.note", NULL);
        return;
    }
    if (frame != RL_NONE) {
        /* After the first click the view has moved. */
        if (presses == 1)
            rl_state_show_frame(self->panel.state, frame);
        return;
    }
    const RlHitKind kind = rl_layout_hit(&layout, x, y).kind;
    click(self, x, y);
    if (presses == 2 && (kind == RL_HIT_CALL || (kind == RL_HIT_NOTHING && scene->view.has_range)))
        gtk_widget_activate_action(self->area, "view.fit", NULL);
}

static void on_secondary(RlTimelinePanel *self, int presses, double x, double y)
{
    const RlLayout layout = rl_timeline_layout(self->panel.state, self->area);
    const RlNote *note = note_at(self, &layout, x, y);
    if (note)
        rl_notes_select(self->panel.state, note, FALSE);
    else if (rl_layout_hit(&layout, x, y).kind == RL_HIT_CALL)
        click(self, x, y);
    gtk_widget_activate_action(self->area, "timeline.menu-at", "(dd)", x, y);
}

static char *describe_call(const RlScene *scene, const RlHit *hit)
{
    g_autofree char *name = g_utf8_substring(
        rl_call_name(scene->data->capture, hit->call), 0,
        MIN(g_utf8_strlen(rl_call_name(scene->data->capture, hit->call), -1), 200));
    g_autofree char *duration = rl_call_describe_duration(scene->data->capture, hit->call);
    g_autofree char *figures =
        g_strdup_printf(_("%s · rank %u · timestamp %s"), duration, hit->call.rank,
                        rl_moment_text(scene->data->capture->facts,
                                       rl_timestamp_of_call(scene->data->capture, hit->call,
                                                            scene->view.time.since),
                                       scene->view.time.units)
                            .text);
    g_autofree char *crowd =
        g_strdup_printf(ngettext("one of %s call here; zoom in to see it",
                                 "one of %s calls here; zoom in to see them", hit->nearby),
                        rl_count_text(hit->nearby).text);
    const gboolean crowded = hit->nearby > 2 && rl_has(scene->data->capture->facts, RL_CALLS);
    return g_markup_printf_escaped("<b>%s</b>\n%s%s%s", name, figures, crowded ? "\n" : "",
                                   crowded ? crowd : "");
}

static const char *explain_title(const RlTimelinePanel *self, double x, double y)
{
    RlTitlePart part;
    const guint32 track = rl_track_title_at(self, x, y, &part);
    if (part != RL_TITLE_RANKS)
        return part == RL_TITLE_MENU ? _("Track menu") : NULL;
    return rl_state_get_scene(self->panel.state)->view.tracks[track].expanded
               ? _("Show fewer ranks")
               : _("Show all ranks");
}

/* Markup, or NULL. */
static char *describe_point(RlTimelinePanel *self, double x, double y)
{
    const RlLayout layout = rl_timeline_layout(self->panel.state, self->area);
    const RlNote *note = note_at(self, &layout, x, y);
    if (note)
        return g_markup_printf_escaped("<b>%s</b>\n%s", note->text,
                                       _("Double-click to edit the note"));
    const guint32 frame = rl_layout_frame_at(&layout, x, y);
    if (frame != RL_NONE)
        return rl_frame_tooltip(layout.scene, frame, 1);
    const RlHit hit = rl_layout_hit(&layout, x, y);
    if (hit.kind == RL_HIT_VALUE)
        return g_markup_printf_escaped("<b>%s</b>\n%s", hit.name, hit.value.text);
    if (hit.kind == RL_HIT_CALL)
        return describe_call(layout.scene, &hit);
    RlRange between;
    if (rl_layout_between_calls_at(&layout, x, y, &between))
        return g_markup_printf_escaped(
            "<b>%s</b> · %s\n%s", _("Between calls"),
            rl_range_length_text(layout.scene->data->capture->facts, &between).text,
            _("The thread was in no recorded call. Click to select this time."));
    const char *text = hit.kind == RL_HIT_RULER ? rl_explain_positions(layout.scene)
                       : hit.kind == RL_HIT_IDLE_TRACKS
                           ? _("Each does next to no work in the whole capture.")
                           : explain_title(self, x, y);
    return text ? g_markup_escape_text(text, -1) : NULL;
}

static gboolean on_query_tooltip(RlTimelinePanel *self, int x, int y, gboolean keyboard,
                                 GtkTooltip *tooltip)
{
    g_autofree char *markup = keyboard ? NULL : describe_point(self, x, y);
    if (!markup)
        return FALSE;
    gtk_tooltip_set_markup(tooltip, markup);
    gtk_tooltip_set_tip_area(tooltip, &(GdkRectangle){x - 12, y - 8, 24, 16});
    return TRUE;
}

void rl_timeline_add_input(RlTimelinePanel *self)
{
    GtkEventController *motion = rl_add_controller(self->area, gtk_event_controller_motion_new());
    GtkGesture *drag = self->drag.gesture = rl_add_controller(self->area, gtk_gesture_drag_new());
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
