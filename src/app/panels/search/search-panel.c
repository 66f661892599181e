/* The search bar: ties its fields to the state, and counts the matches. */
#include <math.h>
#include <rankline/export/picture.h>

#include "app/panels/panels.h"
#include "app/widgets/shortcuts.h"

struct _RlSearchPanel {
    RlPanel panel;
    GtkEditable *pattern, *at_least;
    GtkLabel *count;
};

G_DEFINE_FINAL_TYPE(RlSearchPanel, rl_search_panel, RL_TYPE_PANEL)

/* 0 if it is empty; negative if it is no time. */
static gint64 typed_length(const RlSearchPanel *self)
{
    const char *text = gtk_editable_get_text(self->at_least);
    double ns = 0;
    return !*text || rl_time_parse(text, &ns, NULL) ? (gint64)MIN(ceil(ns), (double)RL_MAX_TICK)
                                                    : -1;
}

static void on_length_typed(RlSearchPanel *self)
{
    const gint64 ns = typed_length(self);
    rl_set_class(self->at_least, "error", ns < 0);
    rl_state_search(self->panel.state, rl_panel_scene(self)->view.pattern, MAX(ns, 0));
}

static void show_length(RlSearchPanel *self)
{
    const gint64 ns = rl_panel_scene(self)->view.at_least_ns;
    gtk_widget_set_visible(GTK_WIDGET(self->at_least),
                           rl_has(rl_panel_scene(self)->data->capture->facts, RL_CALLS));
    if (MAX(typed_length(self), 0) == ns)
        return;
    /* Setting the text empties it first, which is not a search. */
    g_signal_handlers_block_by_func(self->at_least, on_length_typed, self);
    gtk_editable_set_text(self->at_least, ns ? rl_timestamp_text(ns, RL_UNITS_PLAIN).text : "");
    g_signal_handlers_unblock_by_func(self->at_least, on_length_typed, self);
}

static void on_enter(RlSearchPanel *self)
{
    rl_state_step_match(self->panel.state, 1);
}

void rl_search_panel_open(RlSearchPanel *self)
{
    gtk_widget_set_visible(GTK_WIDGET(self), TRUE);
    gtk_widget_grab_focus(GTK_WIDGET(self->pattern));
    gtk_editable_select_region(self->pattern, 0, -1);
}

static void on_close(RlSearchPanel *self)
{
    gtk_widget_activate_action(GTK_WIDGET(self), "view.focus-timeline", NULL);
    rl_state_search(self->panel.state, NULL, 0);
    gtk_widget_set_visible(GTK_WIDGET(self), FALSE);
}

static char *describe_count(const RlScene *scene)
{
    const RlSearch *search = scene->search;
    if (!search || search->count == 0)
        return g_strdup(search ? _("No matches") : "");
    if (!rl_has(scene->data->capture->facts, RL_CALLS))
        return g_strdup(rl_caption_matched_share(scene).text);
    const guint32 enter = rl_call_exists(scene->selected)
                              ? rl_capture_call(scene->data->capture, scene->selected)->enter
                              : RL_NONE;
    if (enter != RL_NONE && rl_bitset_has(&search->tracks[scene->selected.track].enters, enter))
        return g_strdup_printf(
            _("%s of %s"),
            rl_count_text(rl_search_count_before(search, scene->selected.track, enter) + 1).text,
            rl_count_text(search->count).text);
    return g_strdup_printf(ngettext("%s match", "%s matches", search->count),
                           rl_count_text(search->count).text);
}

static void show_count(RlSearchPanel *self)
{
    const RlScene *scene = rl_panel_scene(self);
    g_autofree char *count = describe_count(scene);
    gtk_label_set_text(self->count, count);
    if (rl_scene_has_query(scene))
        gtk_widget_set_visible(GTK_WIDGET(self), TRUE);
}

static void attach(RlPanel *panel, RlState *state)
{
    RlSearchPanel *self = RL_SEARCH_PANEL(panel);
    g_object_bind_property(state, "pattern", self->pattern, "text",
                           G_BINDING_SYNC_CREATE | G_BINDING_BIDIRECTIONAL);
    rl_follow(self, state, "at-least", G_CALLBACK(show_length));
    RL_CONNECT(self, state, "notify::search", show_count);
    RL_CONNECT(self, state, "notify::call", show_count);
    show_count(self);
}

static void rl_search_panel_class_init(RlSearchPanelClass *class)
{
    GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(class);
    class->parent_class.attach = attach;
    gtk_widget_class_set_template_from_resource(widget_class, RL_RESOURCES "search.ui");
    gtk_widget_class_bind_template_child(widget_class, RlSearchPanel, pattern);
    gtk_widget_class_bind_template_child(widget_class, RlSearchPanel, at_least);
    gtk_widget_class_bind_template_child(widget_class, RlSearchPanel, count);
    gtk_widget_class_bind_template_callback(widget_class, on_enter);
    gtk_widget_class_bind_template_callback(widget_class, on_length_typed);
    gtk_widget_class_bind_template_callback(widget_class, on_close);
}

static void rl_search_panel_init(RlSearchPanel *self)
{
    gtk_widget_init_template(GTK_WIDGET(self));
    rl_shortcuts_attach(GTK_WIDGET(self), RL_KEYS_SEARCH);
}
