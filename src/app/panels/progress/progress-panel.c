/* A bar and a Cancel button, shown once work has gone on for a while. */
#include "app/panels/panels.h"

#define POLL_MS 80
#define PATIENCE_US 200000

struct _RlProgressPanel {
    RlPanel panel;
    GtkProgressBar *bar;
    guint timer;
};

G_DEFINE_FINAL_TYPE(RlProgressPanel, rl_progress_panel, RL_TYPE_PANEL)

static gboolean poll_tasks(gpointer data)
{
    RlProgressPanel *self = data;
    gint64 age_us = 0;
    double fraction = 0;
    const gboolean busy =
        rl_task_group_get_progress(rl_state_get_tasks(self->panel.state), &age_us, &fraction);
    gtk_widget_set_visible(GTK_WIDGET(self), age_us > PATIENCE_US);
    if (fraction < 0)
        gtk_progress_bar_pulse(self->bar);
    else
        gtk_progress_bar_set_fraction(self->bar, fraction);
    self->timer = busy ? self->timer : 0;
    return busy;
}

static void on_tasks_changed(RlProgressPanel *self)
{
    if (!self->timer)
        self->timer = g_timeout_add(POLL_MS, poll_tasks, self);
}

static void on_cancel(RlProgressPanel *self)
{
    rl_task_group_cancel(rl_state_get_tasks(self->panel.state));
}

static void attach(RlPanel *panel, RlState *state)
{
    RlProgressPanel *self = RL_PROGRESS_PANEL(panel);
    RL_CONNECT(self, rl_state_get_tasks(state), "changed", on_tasks_changed);
    on_tasks_changed(self);
}

static void dispose(GObject *object)
{
    RlProgressPanel *self = RL_PROGRESS_PANEL(object);
    G_OBJECT_CLASS(rl_progress_panel_parent_class)->dispose(object);
    g_clear_handle_id(&self->timer, g_source_remove);
}

static void rl_progress_panel_class_init(RlProgressPanelClass *class)
{
    GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(class);
    class->parent_class.attach = attach;
    G_OBJECT_CLASS(class)->dispose = dispose;
    gtk_widget_class_set_template_from_resource(widget_class, RL_RESOURCES "progress.ui");
    gtk_widget_class_bind_template_child(widget_class, RlProgressPanel, bar);
    gtk_widget_class_bind_template_callback(widget_class, on_cancel);
}

static void rl_progress_panel_init(RlProgressPanel *self)
{
    gtk_widget_init_template(GTK_WIDGET(self));
}
