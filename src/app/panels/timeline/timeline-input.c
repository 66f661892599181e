/* Turns the pointer's gestures on the timeline into changes of the state. */
#include "timeline-input.h"

#include <math.h>

#include "app/panels/frames/frame-tooltip.h"
#include "app/panels/notes/note-actions.h"
#include "app/widgets/canvas.h"
#include "app/widgets/widgets.h"

#define DRAG_THRESHOLD 4

typedef struct {
    RlState *state;
    GtkWidget *area;
    RlPainter *painter; /* to measure notes; NULL until there are any */
    double pointer_x, pinch;
    struct {
        enum {
            DRAG_UNDECIDED,
            DRAG_PAN,
            DRAG_RANGE
        } kind;
        GtkGesture *gesture;
        gboolean measures;
        double x, y, from, to, scroll;
    } drag;
} Input;

RlLayout rl_timeline_layout(RlState *state, GtkWidget *area)
{
    return rl_layout_for_window(rl_state_get_scene(state), gtk_widget_get_width(area),
                                gtk_widget_get_height(area) - RL_LEGEND_HEIGHT);
}

static void scroll_to(const Input *self, double pixels)
{
    const RlLayout layout = rl_timeline_layout(self->state, self->area);
    const double most = rl_layout_content_height(&layout) - (layout.height - layout.top);
    rl_state_set_scroll(self->state, MAX(MIN(pixels, most), 0));
}

static double share_at(const Input *self, double x)
{
    return CLAMP((x - RL_GUTTER_WIDTH) / MAX(gtk_widget_get_width(self->area) - RL_GUTTER_WIDTH, 1),
                 0, 1);
}

static const RlNote *note_at(Input *self, const RlLayout *layout, double x, double y)
{
    if (y >= layout->top || layout->scene->notes->len == 0)
        return NULL;
    if (!self->painter)
        self->painter = rl_painter_new(layout->scene->data->capture);
    return rl_layout_note_at(layout, self->painter, x, y);
}

static void forget_painter(GtkWidget *area)
{
    Input *self = g_object_get_data(G_OBJECT(area), "input");
    g_clear_pointer(&self->painter, rl_painter_free);
}

static void on_motion(Input *self, double x, double y)
{
    const RlLayout layout = rl_timeline_layout(self->state, self->area);
    const gboolean leads =
        note_at(self, &layout, x, y) || rl_layout_frame_at(&layout, x, y) != RL_NONE;
    if (!gtk_gesture_is_active(self->drag.gesture))
        gtk_widget_set_cursor_from_name(self->area, leads ? "pointer" : NULL);
    self->pointer_x = x;
    rl_state_set_pointer(self->state, share_at(self, x));
}

static void on_leave(Input *self)
{
    rl_state_set_pointer(self->state, -1);
}

/* By whole columns, so that the picture shifts and does not change. */
static void pan_from(Input *self, double from, double to, double pixels)
{
    const double shift = round(pixels) * rl_timeline_layout(self->state, self->area).columns.width;
    rl_state_set_visible(self->state, from + shift, to + shift);
}

static gboolean on_scroll(Input *self, double dx, double dy, GtkEventControllerScroll *controller)
{
    const RlScene *scene = rl_state_get_scene(self->state);
    const RlWheel wheel = rl_read_wheel(controller, dx, dy);
    if (wheel.sideways)
        pan_from(self, scene->from, scene->to, wheel.notches * RL_PAN_PER_NOTCH);
    else if (self->pointer_x < RL_GUTTER_WIDTH)
        scroll_to(self, rl_timeline_layout(self->state, self->area).scroll +
                            wheel.notches * 3 * RL_ROW_HEIGHT);
    else
        rl_state_zoom(self->state, share_at(self, self->pointer_x),
                      pow(RL_ZOOM_PER_NOTCH, -wheel.notches));
    return TRUE;
}

static void on_pinch_begin(Input *self)
{
    self->pinch = 1;
}

static void on_pinch(Input *self, double scale, GtkGesture *gesture)
{
    double x, y;
    if (!gtk_gesture_get_bounding_box_center(gesture, &x, &y) || scale <= 0)
        return;
    rl_state_zoom(self->state, share_at(self, x), scale / self->pinch);
    self->pinch = scale;
}

static void on_drag_begin(Input *self, double x, double y, GtkEventController *gesture)
{
    const RlLayout layout = rl_timeline_layout(self->state, self->area);
    self->drag.kind = DRAG_UNDECIDED;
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

static void on_drag_update(Input *self, double dx, double dy)
{
    if (self->drag.kind == DRAG_UNDECIDED && hypot(dx, dy) < DRAG_THRESHOLD)
        return;
    self->drag.kind = self->drag.measures ? DRAG_RANGE : DRAG_PAN;
    if (self->drag.kind == DRAG_PAN) {
        gtk_widget_set_cursor_from_name(self->area, "grabbing");
        pan_from(self, self->drag.from, self->drag.to, -dx);
        scroll_to(self, self->drag.scroll - dy);
        return;
    }
    const RlLayout layout = rl_timeline_layout(self->state, self->area);
    rl_state_drag_range(self->state, &(RlRange){mark_at(&layout, self->drag.x + MIN(dx, 0)),
                                                mark_at(&layout, self->drag.x + MAX(dx, 0))});
}

static void click(Input *self, double x, double y)
{
    RlState *state = self->state;
    const RlLayout layout = rl_timeline_layout(self->state, self->area);
    const RlHit hit = rl_layout_hit(&layout, x, y);
    if (hit.kind == RL_HIT_TRACK) {
        rl_state_toggle_track(state, hit.call.track);
        return;
    }
    rl_state_select_range(state, NULL);
    if (hit.kind != RL_HIT_RULER)
        rl_state_select(state, hit.kind == RL_HIT_CALL ? hit.call : RL_NO_CALL, FALSE);
}

static void on_drag_end(Input *self)
{
    gtk_widget_set_cursor(self->area, NULL);
    const RlScene *scene = rl_state_get_scene(self->state);
    if (self->drag.kind == DRAG_RANGE && scene->view.has_range)
        rl_state_select_range(self->state, &scene->range);
}

static void on_released(Input *self, int presses, double x, double y)
{
    const RlScene *scene = rl_state_get_scene(self->state);
    if (self->drag.kind != DRAG_UNDECIDED)
        return;
    const RlLayout layout = rl_timeline_layout(self->state, self->area);
    const RlNote *note = note_at(self, &layout, x, y);
    const guint32 frame = rl_layout_frame_at(&layout, x, y);
    if (note) {
        rl_notes_select(self->state, note, FALSE);
        if (presses == 2)
            gtk_widget_activate_action(self->area, "view.note", NULL);
        return;
    }
    if (frame != RL_NONE) {
        /* After the first click the view has moved. */
        if (presses == 1)
            rl_state_show_frame(self->state, frame);
        return;
    }
    click(self, x, y);
    if (presses == 2 && rl_call_exists(scene->selected))
        gtk_widget_activate_action(self->area, "view.fit", NULL);
}

static void on_secondary(Input *self, int presses, double x, double y)
{
    const RlLayout layout = rl_timeline_layout(self->state, self->area);
    const RlNote *note = note_at(self, &layout, x, y);
    if (note)
        rl_notes_select(self->state, note, FALSE);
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

/* Markup, or NULL. */
static char *describe_point(Input *self, double x, double y)
{
    const RlLayout layout = rl_timeline_layout(self->state, self->area);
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
    return hit.kind == RL_HIT_CALL ? describe_call(layout.scene, &hit) : NULL;
}

static gboolean on_query_tooltip(Input *self, int x, int y, gboolean keyboard, GtkTooltip *tooltip)
{
    g_autofree char *markup = keyboard ? NULL : describe_point(self, x, y);
    if (!markup)
        return FALSE;
    gtk_tooltip_set_markup(tooltip, markup);
    gtk_tooltip_set_tip_area(tooltip, &(GdkRectangle){x - 12, y - 8, 24, 16});
    return TRUE;
}

static void free_input(gpointer data)
{
    g_autofree Input *self = data;
    g_clear_pointer(&self->painter, rl_painter_free);
    g_object_unref(self->state);
}

void rl_timeline_add_input(GtkWidget *area, RlState *state)
{
    Input *self = g_memdup2(&(Input){.state = g_object_ref(state), .area = area}, sizeof(Input));
    g_object_set_data_full(G_OBJECT(area), "input", self, free_input);
    GtkEventController *motion = rl_add_controller(self->area, gtk_event_controller_motion_new());
    GtkGesture *drag = self->drag.gesture = rl_add_controller(self->area, gtk_gesture_drag_new());
    GtkGesture *pinch = rl_add_controller(self->area, gtk_gesture_zoom_new());
    GtkGestureSingle *secondary = rl_add_controller(self->area, gtk_gesture_click_new());
    gtk_gesture_single_set_button(secondary, GDK_BUTTON_SECONDARY);
    g_signal_connect_swapped(motion, "enter", G_CALLBACK(on_motion), self);
    g_signal_connect_swapped(motion, "motion", G_CALLBACK(on_motion), self);
    g_signal_connect_swapped(motion, "leave", G_CALLBACK(on_leave), self);
    g_signal_connect_swapped(drag, "drag-begin", G_CALLBACK(on_drag_begin), self);
    g_signal_connect_swapped(drag, "drag-update", G_CALLBACK(on_drag_update), self);
    g_signal_connect_swapped(drag, "drag-end", G_CALLBACK(on_drag_end), self);
    g_signal_connect_swapped(pinch, "begin", G_CALLBACK(on_pinch_begin), self);
    g_signal_connect_swapped(pinch, "scale-changed", G_CALLBACK(on_pinch), self);
    g_signal_connect_swapped(secondary, "pressed", G_CALLBACK(on_secondary), self);
    g_signal_connect_swapped(rl_add_controller(self->area, gtk_gesture_click_new()), "released",
                             G_CALLBACK(on_released), self);
    g_signal_connect_swapped(
        rl_add_controller(self->area,
                          gtk_event_controller_scroll_new(GTK_EVENT_CONTROLLER_SCROLL_BOTH_AXES)),
        "scroll", G_CALLBACK(on_scroll), self);
    g_signal_connect_swapped(self->area, "query-tooltip", G_CALLBACK(on_query_tooltip), self);
    RL_CONNECT(area, state, "notify::dataset", forget_painter);
}
