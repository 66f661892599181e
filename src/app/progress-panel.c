#include "panel.h"

#define POLL_MS 80
#define PATIENCE_US 200000

typedef struct {
    RlPanel panel;
    guint timer;
} Progress;

static gboolean poll_crew(gpointer data)
{
    Progress *self = data;
    GtkProgressBar *bar = rl_panel_get(&self->panel, "bar");
    gint64 age_us = 0;
    double fraction = 0;
    const gboolean busy = rl_crew_progress(self->panel.state->crew, &age_us, &fraction);
    gtk_widget_set_visible(self->panel.root, age_us > PATIENCE_US);
    if (fraction < 0)
        gtk_progress_bar_pulse(bar);
    else
        gtk_progress_bar_set_fraction(bar, fraction);
    self->timer = busy ? self->timer : 0;
    return busy;
}

static void on_work_started(Progress *self)
{
    if (!self->timer)
        self->timer = g_timeout_add(POLL_MS, poll_crew, self);
}

static void on_cancel(Progress *self)
{
    rl_crew_cancel(self->panel.state->crew);
}

static void on_closing(Progress *self)
{
    g_clear_handle_id(&self->timer, g_source_remove);
}

void rl_progress_panel_new(RlState *state, GtkBox *box)
{
    static const RlPanelType type = {"progress", sizeof(Progress), 0, FALSE, NULL, NULL};
    Progress *self = rl_panel_new(&type, state, box);
    RL_CONNECT(self, rl_panel_get(&self->panel, "cancel"), "clicked", on_cancel);
    RL_CONNECT(self, state, "working", on_work_started);
    rl_panel_start(&self->panel);
    RL_CONNECT(self, state, "closing", on_closing);
    on_work_started(self);
}
