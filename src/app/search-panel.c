#include <math.h>

#include "panel.h"
#include "shortcuts.h"

typedef struct {
    RlPanel panel;
    GtkEditable *pattern, *at_least;
    gboolean filling;
} Search;

/* 0 if it is empty; negative if it is no time. */
static gint64 typed_length(const Search *self)
{
    const char *text = gtk_editable_get_text(self->at_least);
    double ns = 0;
    return !*text || rl_time_parse(text, &ns, NULL) ? (gint64)MIN(ceil(ns), (double)RL_MAX_TICK)
                                                    : -1;
}

static void on_typed(Search *self)
{
    const gint64 ns = typed_length(self);
    (ns < 0 ? gtk_widget_add_css_class : gtk_widget_remove_css_class)(GTK_WIDGET(self->at_least),
                                                                      "error");
    if (!self->filling)
        rl_state_search(self->panel.state, gtk_editable_get_text(self->pattern), MAX(ns, 0));
}

static void on_enter(Search *self)
{
    rl_state_step_match(self->panel.state, 1);
}

static void open_search(GSimpleAction *action, GVariant *unused, gpointer data)
{
    Search *self = data;
    gtk_widget_set_visible(self->panel.root, TRUE);
    gtk_widget_grab_focus(GTK_WIDGET(self->pattern));
    gtk_editable_select_region(self->pattern, 0, -1);
}

static void on_close(Search *self)
{
    gtk_widget_activate_action(self->panel.root, "view.focus-timeline", NULL);
    gtk_widget_set_visible(self->panel.root, FALSE);
    rl_state_search(self->panel.state, NULL, 0);
}

static char *describe_count(const RlScene *scene)
{
    const RlSearch *search = scene->search;
    if (!search || search->count == 0)
        return g_strdup(search ? _("No matches") : "");
    const guint32 enter = rl_call_exists(scene->selected)
                              ? rl_capture_call(scene->capture, scene->selected)->enter
                              : RL_NONE;
    if (enter != RL_NONE && rl_bitset_has(&search->tracks[scene->selected.track].enters, enter))
        return g_strdup_printf(
            _("%s of %s"),
            rl_count_text(rl_search_count_before(search, scene->selected.track, enter) + 1).text,
            rl_count_text(search->count).text);
    return g_strdup_printf(ngettext("%s match", "%s matches", search->count),
                           rl_count_text(search->count).text);
}

static void update(gpointer data, guint changes)
{
    Search *self = data;
    const RlScene *scene = self->panel.state->scene;
    const char *pattern = scene->pattern ? scene->pattern : "";
    g_autofree char *count = describe_count(scene);
    gtk_label_set_text(rl_panel_get(&self->panel, "count"), count);
    if (!(changes & RL_CHANGED_SEARCH))
        return;
    self->filling = TRUE;
    if (!g_str_equal(gtk_editable_get_text(self->pattern), pattern))
        gtk_editable_set_text(self->pattern, pattern);
    if (MAX(typed_length(self), 0) != scene->at_least_ns)
        gtk_editable_set_text(
            self->at_least,
            scene->at_least_ns ? rl_timestamp_text(scene->at_least_ns, RL_UNITS_PLAIN).text : "");
    self->filling = FALSE;
    if (scene->search)
        gtk_widget_set_visible(self->panel.root, TRUE);
}

void rl_search_panel_new(RlState *state, GtkBox *box)
{
    static const RlPanelType type = {"search", sizeof(Search), RL_CHANGED_SEARCH | RL_CHANGED_CALL,
                                     TRUE,     update,         NULL};
    static const GActionEntry actions[] = {RL_ACTION("search", open_search, NULL)};
    Search *self = rl_panel_new(&type, state, box);
    self->pattern = rl_panel_get(&self->panel, "pattern");
    self->at_least = rl_panel_get(&self->panel, "at_least");
    RL_CONNECT(self, self->pattern, "changed", on_typed);
    RL_CONNECT(self, self->at_least, "changed", on_typed);
    RL_CONNECT(self, self->pattern, "activate", on_enter);
    RL_CONNECT(self, self->at_least, "activate", on_enter);
    RL_CONNECT(self, self->pattern, "stop-search", on_close);
    RL_CONNECT(self, rl_panel_get(&self->panel, "close"), "clicked", on_close);
    g_action_map_add_action_entries(G_ACTION_MAP(state->actions), actions, G_N_ELEMENTS(actions),
                                    self);
    rl_shortcuts_attach(self->panel.root, RL_KEYS_SEARCH);
    rl_panel_start(&self->panel);
}
