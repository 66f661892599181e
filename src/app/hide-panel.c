/* The popover for hiding functions by pattern and limiting the rank. */
#include "panel.h"

typedef struct {
    RlPanel panel;
} Hide;

static void send(const Hide *self, const char *action, GtkEditable *entry)
{
    g_autofree char *text = g_strstrip(g_strdup(gtk_editable_get_text(entry)));
    if (*text || g_str_equal(action, "view.max-rank"))
        gtk_widget_activate_action(self->panel.root, action, "s", text);
    gtk_popover_popdown(GTK_POPOVER(gtk_widget_get_ancestor(self->panel.root, GTK_TYPE_POPOVER)));
}

static void on_pattern(Hide *self, GtkEditable *entry)
{
    send(self, "view.hide", entry);
    gtk_editable_set_text(entry, "");
}

static void on_rank(Hide *self, GtkEditable *entry)
{
    send(self, "view.max-rank", entry);
}

static void update(gpointer data, guint changes)
{
    const Hide *self = data;
    const RlFilter *filter = &self->panel.state->scene->filter;
    gtk_editable_set_text(
        rl_panel_get(&self->panel, "rank"),
        filter->max_rank == RL_NONE ? "" : rl_timestamp_text(filter->max_rank, RL_UNITS_NS).text);
}

void rl_hide_panel_new(RlState *state, GtkBox *box)
{
    static const RlPanelType type = {"hide", sizeof(Hide), 0, FALSE, update, NULL};
    Hide *self = rl_panel_new(&type, state, box);
    RL_CONNECT(self, rl_panel_get(&self->panel, "pattern"), "activate", on_pattern);
    RL_CONNECT(self, rl_panel_get(&self->panel, "rank"), "activate", on_rank);
    rl_panel_start(&self->panel);
}
