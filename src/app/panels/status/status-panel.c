/* Keeps the status bar's texts up to date. */
#include "status-panel.h"

#include <rankline/render/timeline.h>

#include "app/panels/progress/progress-panel.h"
#include "app/widgets/widgets.h"

#define MESSAGE_SECONDS 5

struct _RlStatusPanel {
    GtkBox parent;
    RlState *state;
    GtkLabel *summary, *remark;
    guint timer;
};

G_DEFINE_FINAL_TYPE(RlStatusPanel, rl_status_panel, GTK_TYPE_BOX)

static gboolean clear_message(gpointer data)
{
    RlStatusPanel *self = data;
    self->timer = 0;
    rl_state_say(self->state, NULL);
    return G_SOURCE_REMOVE;
}

static void update(RlStatusPanel *self)
{
    g_autofree char *message = NULL;
    g_object_get(self->state, "message", &message, NULL);
    const RlScene *scene = rl_state_get_scene(self->state);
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

static void dispose(GObject *object)
{
    RlStatusPanel *self = RL_STATUS_PANEL(object);
    gtk_widget_dispose_template(GTK_WIDGET(self), RL_TYPE_STATUS_PANEL);
    G_OBJECT_CLASS(rl_status_panel_parent_class)->dispose(object);
    g_clear_handle_id(&self->timer, g_source_remove);
    g_clear_object(&self->state);
}

static void rl_status_panel_class_init(RlStatusPanelClass *class)
{
    GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(class);
    G_OBJECT_CLASS(class)->dispose = dispose;
    gtk_widget_class_set_template_from_resource(widget_class, RL_RESOURCES "status.ui");
    gtk_widget_class_bind_template_child(widget_class, RlStatusPanel, summary);
    gtk_widget_class_bind_template_child(widget_class, RlStatusPanel, remark);
}

static void rl_status_panel_init(RlStatusPanel *self)
{
    gtk_widget_init_template(GTK_WIDGET(self));
}

GtkWidget *rl_status_panel_new(RlState *state)
{
    RlStatusPanel *self = g_object_new(RL_TYPE_STATUS_PANEL, NULL);
    self->state = g_object_ref(state);
    gtk_box_insert_child_after(GTK_BOX(self), rl_progress_panel_new(state),
                               GTK_WIDGET(self->remark));
    g_object_bind_property(state, "summary", self->summary, "label", G_BINDING_SYNC_CREATE);
    rl_follow(self, state, "axis message", G_CALLBACK(update));
    return GTK_WIDGET(self);
}
