/* What the user must know before trusting the view: damage, what is hidden, and failures. */
#include "panel.h"

typedef struct {
    RlPanel panel;
} Banners;

static void set_banner(const Banners *self, const char *id, const char *text)
{
    GtkWidget *label = rl_panel_get(&self->panel, id);
    gtk_label_set_text(GTK_LABEL(label), text);
    gtk_widget_set_visible(gtk_widget_get_parent(label), text != NULL);
}

static void show_notices(const Banners *self, const RlFacts *facts)
{
    g_autoptr(GString) all = g_string_new(NULL);
    g_autofree char *first = NULL;
    for (RlNoticeKind kind = 0; kind < RL_N_NOTICES; kind++) {
        if (facts->notices[kind].count == 0)
            continue;
        g_autofree char *message = rl_notice_message(kind, &facts->notices[kind]);
        g_string_append_printf(all, "%s%s", first ? "\n\n" : "", message);
        first = first ? first : g_steal_pointer(&message);
    }
    const guint count = rl_facts_count_notices(facts);
    g_autofree char *button =
        g_strdup_printf(ngettext("Show %u Warning", "Show %u Warnings", count), count);
    set_banner(self, "notice", first);
    gtk_menu_button_set_label(rl_panel_get(&self->panel, "notice_button"), button);
    gtk_label_set_text(rl_panel_get(&self->panel, "notices"), all->str);
}

static void update(gpointer data, guint changes)
{
    const Banners *self = data;
    const RlState *state = self->panel.state;
    set_banner(self, "problem", state->problem);
    set_banner(self, "changed", state->changed_on_disk ? _("The file has changed on disk.") : NULL);
    if (changes & RL_CHANGED_SCENE) {
        g_autofree char *hidden = rl_filter_describe(&state->scene->filter, state->scene->capture);
        set_banner(self, "hidden", hidden);
        show_notices(self, state->scene->capture->facts);
    }
}

static void on_dismiss(Banners *self)
{
    rl_state_complain(self->panel.state, NULL);
}

void rl_banners_panel_new(RlState *state, GtkBox *box)
{
    static const RlPanelType type = {
        "banners", sizeof(Banners), RL_CHANGED_MESSAGE | RL_CHANGED_DOCUMENT, TRUE, update, NULL};
    Banners *self = rl_panel_new(&type, state, box);
    RL_CONNECT(self, rl_panel_get(&self->panel, "dismiss"), "clicked", on_dismiss);
    rl_panel_start(&self->panel);
}
