/* The side pane's stack: the details of the selection or, with none, the findings. */
#include "app/panels/panels.h"

static void update(GtkStack *stack, GParamSpec *unused, RlState *state)
{
    RlFindingsPanel *findings = RL_FINDINGS_PANEL(gtk_stack_get_child_by_name(stack, "findings"));
    RlRange range;
    const gboolean details = rl_scene_selection(rl_state_get_scene(state), &range) &&
                             !rl_findings_panel_is_followed(findings);
    gtk_stack_set_visible_child_name(stack, details ? "details" : "findings");
}

GtkWidget *rl_side_panel_new(RlState *state)
{
    GtkStack *stack = g_object_new(GTK_TYPE_STACK, "width-request", 200, "vexpand", TRUE,
                                   "hhomogeneous", FALSE, "vhomogeneous", FALSE, NULL);
    gtk_stack_add_named(stack, rl_findings_panel_new(state), "findings");
    gtk_stack_add_named(stack, rl_details_panel_new(state), "details");
    /* After the findings, which hear first that they are no longer followed. */
    RL_CONNECT(stack, state, "notify::call", update);
    RL_CONNECT(stack, state, "notify::range", update);
    RL_CONNECT(stack, state, "notify::pattern", update);
    update(stack, NULL, state);
    return GTK_WIDGET(stack);
}
