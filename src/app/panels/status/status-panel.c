/* A passing message, which floats over the foot of the window. */
#include "app/panels/panels.h"

#define MESSAGE_SECONDS 5

struct _RlStatusPanel {
    RlPanel panel;
    GtkLabel *message;
    guint timer;
};

G_DEFINE_FINAL_TYPE(RlStatusPanel, rl_status_panel, RL_TYPE_PANEL)

static gboolean clear_message(gpointer data)
{
    RlStatusPanel *self = data;
    self->timer = 0;
    rl_state_say(self->panel.state, NULL);
    return G_SOURCE_REMOVE;
}

static void update(RlStatusPanel *self)
{
    g_autofree char *message = NULL;
    g_object_get(self->panel.state, "message", &message, NULL);
    rl_show_text(self->message, message);
    g_clear_handle_id(&self->timer, g_source_remove);
    if (message)
        self->timer = g_timeout_add_seconds(MESSAGE_SECONDS, clear_message, self);
}

static void attach(RlPanel *panel, RlState *state)
{
    RlStatusPanel *self = RL_STATUS_PANEL(panel);
    rl_follow(self, state, "message", G_CALLBACK(update));
}

static void dispose(GObject *object)
{
    RlStatusPanel *self = RL_STATUS_PANEL(object);
    G_OBJECT_CLASS(rl_status_panel_parent_class)->dispose(object);
    g_clear_handle_id(&self->timer, g_source_remove);
}

static void rl_status_panel_class_init(RlStatusPanelClass *class)
{
    GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(class);
    class->parent_class.attach = attach;
    G_OBJECT_CLASS(class)->dispose = dispose;
    gtk_widget_class_set_template_from_resource(widget_class, RL_RESOURCES "status.ui");
    gtk_widget_class_bind_template_child(widget_class, RlStatusPanel, message);
}

static void rl_status_panel_init(RlStatusPanel *self)
{
    gtk_widget_init_template(GTK_WIDGET(self));
}
