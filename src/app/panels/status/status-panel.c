/* The status bar: what the capture holds, and a passing message or what the axis means. */
#include <rankline/render/timeline.h>

#include "app/panels/panels.h"

#define MESSAGE_SECONDS 5

struct _RlStatusPanel {
    RlPanel panel;
    GtkLabel *summary, *remark;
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
    const RlScene *scene = rl_panel_scene(self);
    g_autofree char *summary = rl_capture_summary(scene->data->capture);
    gtk_label_set_text(self->summary, summary);
    const char *positions = rl_explain_positions(scene);
    gtk_label_set_text(self->remark, message     ? message
                                     : positions ? positions
                                                 : rl_axis_explanation(scene->axis.kind));
    (message ? gtk_widget_remove_css_class : gtk_widget_add_css_class)(GTK_WIDGET(self->remark),
                                                                       "dim-label");
    g_clear_handle_id(&self->timer, g_source_remove);
    if (message)
        self->timer = g_timeout_add_seconds(MESSAGE_SECONDS, clear_message, self);
}

static void attach(RlPanel *panel, RlState *state)
{
    RlStatusPanel *self = RL_STATUS_PANEL(panel);
    rl_follow(self, state, "dataset axis message", G_CALLBACK(update));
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
    gtk_widget_class_bind_template_child(widget_class, RlStatusPanel, summary);
    gtk_widget_class_bind_template_child(widget_class, RlStatusPanel, remark);
}

static void rl_status_panel_init(RlStatusPanel *self)
{
    gtk_widget_init_template(GTK_WIDGET(self));
}
