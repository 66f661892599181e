#include "panel.h"

#define MESSAGE_SECONDS 5

typedef struct {
    RlPanel panel;
    guint timer;
} Status;

static gboolean clear_message(gpointer data)
{
    Status *self = data;
    self->timer = 0;
    rl_state_say(self->panel.state, NULL);
    return G_SOURCE_REMOVE;
}

static void forget(gpointer data)
{
    g_clear_handle_id(&((Status *)data)->timer, g_source_remove);
}

static void update(gpointer data, guint changes)
{
    Status *self = data;
    const RlState *state = self->panel.state;
    GtkWidget *remark = rl_panel_get(&self->panel, "remark");
    g_autofree char *summary = rl_capture_summary(state->scene->capture);
    gtk_label_set_text(rl_panel_get(&self->panel, "summary"), summary);
    gtk_label_set_text(GTK_LABEL(remark), state->message
                                              ? state->message
                                              : rl_axis_explanation(state->scene->axis.kind));
    (state->message ? gtk_widget_remove_css_class : gtk_widget_add_css_class)(remark, "dim-label");
    forget(self);
    if (state->message)
        self->timer = g_timeout_add_seconds(MESSAGE_SECONDS, clear_message, self);
}

void rl_status_panel_new(RlState *state, GtkBox *box)
{
    static const RlPanelType type = {"status", sizeof(Status), RL_CHANGED_AXIS | RL_CHANGED_MESSAGE,
                                     FALSE,    update,         forget};
    Status *self = rl_panel_new(&type, state, box);
    rl_progress_panel_new(state, GTK_BOX(self->panel.root));
    rl_panel_start(&self->panel);
}
