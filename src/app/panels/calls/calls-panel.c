/* The call tree, sharing its selection with the timeline. */
#include "app/panels/panels.h"
#include "app/widgets/call-tree.h"
#include "app/widgets/shortcuts.h"

struct _RlCallsPanel {
    RlPanel panel;
    RlCallTree *tree;
    GtkWidget *menu;
    gboolean filled;
    gboolean waited;
};

G_DEFINE_FINAL_TYPE(RlCallsPanel, rl_calls_panel, RL_TYPE_PANEL)

static void on_call_selected(RlCallsPanel *self, const RlCallRef *call)
{
    /* As a click on the timeline does: a range left by a frame's row would outrank the call. */
    rl_state_select_range(self->panel.state, NULL);
    rl_state_select(self->panel.state, *call, TRUE);
}

static void on_range_selected(RlCallsPanel *self, const RlRange *range)
{
    RlState *state = self->panel.state;
    rl_state_select(state, RL_NO_CALL, FALSE);
    rl_state_select_range(state, range);
    const guint32 frame = rl_scene_selected_frame(rl_panel_scene(self));
    if (frame != RL_NONE)
        rl_state_show_frame(state, frame);
    else
        rl_state_fit(state, range);
}

static void on_menu_requested(RlCallsPanel *self, double x, double y)
{
    rl_show_menu(&self->menu, self, "row", GTK_WIDGET(self->tree), x, y);
}

/* The menu is the panel's child, so its items look for the tree's actions here. */
static void pass_to_tree(GtkWidget *widget, const char *action, GVariant *parameter)
{
    gtk_widget_activate_action_variant(GTK_WIDGET(RL_CALLS_PANEL(widget)->tree), action, parameter);
}

static RlShortText find_self_time(gpointer state, RlCallRef call)
{
    return rl_state_get_self_time(state, call);
}

/* Even a hidden tree must not ask about the calls of another dataset. */
static void forget(RlCallsPanel *self)
{
    rl_call_tree_set_capture(self->tree, NULL, NULL, NULL);
    self->filled = FALSE;
}

static void update(RlCallsPanel *self)
{
    const RlScene *scene = rl_panel_scene(self);
    if (!self->filled)
        rl_call_tree_set_capture(self->tree, scene->data->capture, scene->data->frames,
                                 scene->view.order);
    self->filled = TRUE;
    if (rl_call_exists(scene->selected))
        rl_call_tree_select(self->tree, scene->selected);
    else
        rl_call_tree_select_frame(self->tree, rl_scene_selected_frame(scene));
}

static void update_order(RlCallsPanel *self)
{
    rl_call_tree_set_order(self->tree, rl_panel_scene(self)->view.order);
}

static void update_faults(RlCallsPanel *self)
{
    const RlFindings *findings = rl_state_get_findings(self->panel.state, NULL);
    rl_call_tree_mark_frames(self->tree, findings ? findings->faulty_frames : NULL);
}

static void update_times(RlCallsPanel *self)
{
    rl_call_tree_set_time_style(self->tree, rl_panel_scene(self)->view.time);
}

/* Rows are slow to make, so the timeline is on screen a frame before them. */
static gboolean fill_later(GtkWidget *widget, GdkFrameClock *clock, gpointer unused)
{
    RlCallsPanel *self = RL_CALLS_PANEL(widget);
    if (!self->waited) {
        self->waited = TRUE;
        return G_SOURCE_CONTINUE;
    }
    rl_follow(self, self->panel.state, "timestamps units", G_CALLBACK(update_times));
    rl_follow(self, self->panel.state, "findings", G_CALLBACK(update_faults));
    rl_follow(self, self->panel.state, "visible", G_CALLBACK(update_order));
    rl_follow(self, self->panel.state, "call range", G_CALLBACK(update));
    return G_SOURCE_REMOVE;
}

static void attach(RlPanel *panel, RlState *state)
{
    RlCallsPanel *self = RL_CALLS_PANEL(panel);
    g_settings_bind(rl_state_get_settings(state), "flat", self->tree, "flat", G_SETTINGS_BIND_GET);
    g_settings_bind(rl_state_get_settings(state), "fold", self->tree, "fold", G_SETTINGS_BIND_GET);
    rl_call_tree_set_self_times(self->tree, find_self_time, state);
    RL_CONNECT(state, self->tree, "range-activated", rl_state_fit);
    RL_CONNECT(state, self->tree, "message", rl_state_say);
    RL_CONNECT(self->tree, state, "notify::self-times", rl_call_tree_refresh_self_times);
    RL_CONNECT(self, state, "notify::dataset", forget);
    gtk_widget_add_tick_callback(GTK_WIDGET(self), fill_later, NULL, NULL);
}

static void rl_calls_panel_class_init(RlCallsPanelClass *class)
{
    GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(class);
    class->parent_class.attach = attach;
    g_type_ensure(RL_TYPE_CALL_TREE);
    gtk_widget_class_install_action(widget_class, "tree.expand", "i", pass_to_tree);
    gtk_widget_class_install_action(widget_class, "tree.copy", NULL, pass_to_tree);
    gtk_widget_class_set_template_from_resource(widget_class, RL_RESOURCES "calls.ui");
    gtk_widget_class_bind_template_child(widget_class, RlCallsPanel, tree);
    gtk_widget_class_bind_template_callback(widget_class, on_call_selected);
    gtk_widget_class_bind_template_callback(widget_class, on_range_selected);
    gtk_widget_class_bind_template_callback(widget_class, on_menu_requested);
}

static void rl_calls_panel_init(RlCallsPanel *self)
{
    gtk_widget_init_template(GTK_WIDGET(self));
    rl_shortcuts_attach(GTK_WIDGET(self->tree), RL_KEYS_TREE);
}
