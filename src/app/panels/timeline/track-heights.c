/* When the tracks' heights follow the view: at once after a jump, and otherwise when the gesture is
 * over. */
#include "app/state/state-tracks.h"
#include "timeline-private.h"

#define SETTLE_MS 250
#define ANY_BUTTON (GDK_BUTTON1_MASK | GDK_BUTTON2_MASK | GDK_BUTTON3_MASK)

typedef struct {
    double y; /* negative unless it is over the timeline */
    gboolean pressed;
} Pointer;

static Pointer find_pointer(GtkWidget *area)
{
    GtkNative *native = gtk_widget_get_native(area);
    GdkSeat *seat = gdk_display_get_default_seat(gtk_widget_get_display(area));
    GdkDevice *device = seat ? gdk_seat_get_pointer(seat) : NULL;
    GdkModifierType buttons = 0;
    double x, y, left, top;
    if (!device || !gtk_widget_get_mapped(area) ||
        !gdk_surface_get_device_position(gtk_native_get_surface(native), device, &x, &y, &buttons))
        return (Pointer){-1, FALSE};
    gtk_native_get_surface_transform(native, &left, &top);
    gtk_widget_translate_coordinates(GTK_WIDGET(native), area, x - left, y - top, &x, &y);
    return (Pointer){gtk_widget_contains(area, x, y) ? y : -1, (buttons & ANY_BUTTON) != 0};
}

static gboolean on_timer(gpointer data)
{
    RlTrackHeights *self = data;
    const Pointer pointer = find_pointer(self->area);
    if (pointer.pressed)
        return G_SOURCE_CONTINUE;
    self->timer = 0;
    rl_state_settle_heights(self->state, self->width, self->height, self->jumped ? -1 : pointer.y);
    self->jumped = FALSE;
    self->changed(self->owner);
    return G_SOURCE_REMOVE;
}

static void wait_for_rest(RlTrackHeights *self)
{
    g_clear_handle_id(&self->timer, g_source_remove);
    self->timer = g_timeout_add(SETTLE_MS, on_timer, self);
}

void rl_track_heights_update(RlTrackHeights *self)
{
    const RlLayout layout = rl_timeline_layout(self->state, self->area);
    const RlScene *scene = layout.scene;
    if (layout.height <= layout.top)
        return;
    const gboolean moved = scene->from != self->from || scene->to != self->to,
                   resized = layout.height != self->height;
    if (moved || rl_call_exists(scene->sought))
        self->jumped = rl_call_exists(scene->sought) || scene->heights.stale;
    self->from = scene->from;
    self->to = scene->to;
    self->width = layout.width;
    self->height = layout.height;
    if (rl_call_exists(scene->sought))
        rl_state_finish_jump(self->state, self->width, self->height);
    else if (!scene->heights.rows || scene->heights.stale || resized)
        rl_state_settle_heights(self->state, self->width, self->height,
                                moved || resized ? -1 : find_pointer(self->area).y);
    wait_for_rest(self);
}

void rl_track_heights_release(RlTrackHeights *self)
{
    if (rl_state_get_scene(self->state)->heights.held && find_pointer(self->area).y < 0)
        wait_for_rest(self);
}
