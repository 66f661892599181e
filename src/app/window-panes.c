/* Restores, folds and saves the window's panes. */
#include "window-private.h"

/* The timeline has at least this share of a window that opens or is resized. */
#define TIMELINE_SHARE 0.57

/* The height to keep for all but the timeline: as stored, or as the user has since dragged it. */
static int besides_timeline(const RlWindow *self)
{
    const int position = gtk_paned_get_position(self->rows);
    return position == self->timeline_height || self->height == 0 ? self->besides_timeline
                                                                  : self->height - position;
}

/* GtkPaned could do this, but would then also move the handle whenever a bar appears. */
void rl_window_share_height(RlWindow *self, int height)
{
    if (height == self->height)
        return;
    self->besides_timeline = besides_timeline(self);
    self->height = height;
    self->timeline_height = MAX(height - self->besides_timeline, (int)(TIMELINE_SHARE * height));
    gtk_paned_set_position(self->rows, self->timeline_height);
}

static void add_fold_action(RlWindow *self, const char *name, GtkWidget *pane)
{
    g_autoptr(GPropertyAction) action = g_property_action_new(name, pane, "visible");
    g_action_map_add_action(G_ACTION_MAP(self), G_ACTION(action));
}

/* Each window folds its own panes; the settings only say how the next one starts. */
static void add_fold(RlWindow *self, const char *name, GtkPaned *paned)
{
    GtkWidget *pane = gtk_paned_get_end_child(paned);
    g_settings_bind(rl_state_get_settings(self->state), name, pane, "visible",
                    G_SETTINGS_BIND_GET | G_SETTINGS_BIND_GET_NO_CHANGES | G_SETTINGS_BIND_SET |
                        G_SETTINGS_BIND_NO_SENSITIVITY);
    add_fold_action(self, name, pane);
}

/* A remembered size can come from a larger screen. */
void rl_window_add_panes(RlWindow *self)
{
    GSettings *settings = rl_state_get_settings(self->state);
    int width, height, timeline_height, side_width;
    GdkRectangle screen = {.width = G_MAXINT, .height = G_MAXINT};
    g_autoptr(GdkMonitor) monitor = g_list_model_get_item(
        gdk_display_get_monitors(gtk_widget_get_display(GTK_WIDGET(self))), 0);
    if (monitor)
        gdk_monitor_get_geometry(monitor, &screen);
    g_settings_get(settings, "window-size", "(ii)", &width, &height);
    g_settings_get(settings, "panes", "(ii)", &timeline_height, &side_width);
    self->besides_timeline = height - timeline_height;
    width = MIN(width, screen.width);
    gtk_window_set_default_size(GTK_WINDOW(self), width, MIN(height, screen.height));
    gtk_paned_set_position(self->columns,
                           width - MIN(side_width, width < 1200 ? width / 4 : width / 2) - 1);
    g_object_set(self, "maximized", g_settings_get_boolean(settings, "maximized"), NULL);
    add_fold(self, "lower-pane", self->rows);
    add_fold(self, "side-pane", self->columns);
}

void rl_window_show_timeline(RlWindow *self, gboolean shown)
{
    GtkWidget *timeline = gtk_paned_get_start_child(self->rows),
              *lower = gtk_paned_get_end_child(self->rows);
    if (gtk_widget_get_visible(timeline) == shown)
        return;
    gtk_widget_set_visible(timeline, shown);
    if (shown) {
        add_fold_action(self, "lower-pane", lower);
        return;
    }
    g_action_map_remove_action(G_ACTION_MAP(self), "lower-pane");
    g_settings_unbind(lower, "visible");
    gtk_widget_set_visible(lower, TRUE);
}

void rl_window_save_panes(RlWindow *self)
{
    GSettings *settings = rl_state_get_settings(self->state);
    GtkWidget *side = gtk_paned_get_end_child(self->columns);
    int width, height, timeline_height, side_width;
    gtk_window_get_default_size(GTK_WINDOW(self), &width, &height);
    g_settings_set(settings, "window-size", "(ii)", width, height);
    g_settings_set_boolean(settings, "maximized", gtk_window_is_maximized(GTK_WINDOW(self)));
    g_settings_get(settings, "panes", "(ii)", &timeline_height, &side_width);
    g_settings_set(settings, "panes", "(ii)",
                   gtk_widget_get_mapped(gtk_paned_get_start_child(self->rows))
                       ? height - besides_timeline(self)
                       : timeline_height,
                   gtk_widget_get_mapped(side) ? gtk_widget_get_width(side) : side_width);
}
