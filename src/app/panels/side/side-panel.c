/* The side pane: the details of the selection or, with none, the findings; and the notes. */
#include "app/panels/findings/findings-panel.h"
#include "app/panels/panels.h"

struct _RlSidePanel {
    RlPanel panel;
    GtkStack *stack;
    GtkWidget *findings, *details;
};

G_DEFINE_FINAL_TYPE(RlSidePanel, rl_side_panel, RL_TYPE_PANEL)

static void update(RlSidePanel *self)
{
    RlRange range;
    const gboolean details = rl_scene_selection(rl_panel_scene(self), &range) &&
                             !rl_findings_panel_is_followed(RL_FINDINGS_PANEL(self->findings));
    gtk_stack_set_visible_child(self->stack, details ? self->details : self->findings);
}

void rl_side_panel_show_findings(RlSidePanel *self)
{
    rl_state_select_range(self->panel.state, NULL);
    rl_state_select(self->panel.state, RL_NO_CALL, FALSE);
    gtk_root_set_focus(gtk_widget_get_root(GTK_WIDGET(self)), NULL);
    gtk_widget_child_focus(self->findings, GTK_DIR_TAB_FORWARD);
}

static void rl_side_panel_class_init(RlSidePanelClass *class)
{
    GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(class);
    gtk_widget_class_set_template_from_resource(widget_class, RL_RESOURCES "side.ui");
    gtk_widget_class_bind_template_child(widget_class, RlSidePanel, stack);
}

static void rl_side_panel_init(RlSidePanel *self)
{
    gtk_widget_init_template(GTK_WIDGET(self));
}

GtkWidget *rl_side_panel_new(RlState *state)
{
    RlSidePanel *self = rl_panel_new(rl_side_panel_get_type(), state);
    self->findings = rl_findings_panel_new(state);
    self->details = rl_details_panel_new(state);
    gtk_stack_add_child(self->stack, self->findings);
    gtk_stack_add_child(self->stack, self->details);
    /* After the findings, which hear first that they are no longer followed. */
    RL_CONNECT(self, state, "notify::call", update);
    RL_CONNECT(self, state, "notify::range", update);
    RL_CONNECT(self, state, "notify::pattern", update);
    update(self);
    return GTK_WIDGET(self);
}
