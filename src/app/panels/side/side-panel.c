/* Chooses what the side pane shows. */
#include "side-panel.h"

#include "app/panels/details/details-panel.h"
#include "app/panels/findings/findings-panel.h"
#include "app/widgets/widgets.h"

struct _RlSidePanel {
    GtkBox parent;
    RlState *state;
    GtkStack *stack;
    GtkWidget *findings, *details;
};

G_DEFINE_FINAL_TYPE(RlSidePanel, rl_side_panel, GTK_TYPE_BOX)

static void update(RlSidePanel *self)
{
    RlRange range;
    const gboolean details = rl_scene_selection(rl_state_get_scene(self->state), &range) &&
                             !rl_findings_panel_is_followed(RL_FINDINGS_PANEL(self->findings));
    gtk_stack_set_visible_child(self->stack, details ? self->details : self->findings);
}

void rl_side_panel_show_findings(RlSidePanel *self)
{
    rl_state_select_range(self->state, NULL);
    rl_state_select(self->state, RL_NO_CALL, FALSE);
    gtk_root_set_focus(gtk_widget_get_root(GTK_WIDGET(self)), NULL);
    gtk_widget_child_focus(self->findings, GTK_DIR_TAB_FORWARD);
}

static void dispose(GObject *object)
{
    RlSidePanel *self = RL_SIDE_PANEL(object);
    gtk_widget_dispose_template(GTK_WIDGET(self), RL_TYPE_SIDE_PANEL);
    G_OBJECT_CLASS(rl_side_panel_parent_class)->dispose(object);
    g_clear_object(&self->state);
}

static void rl_side_panel_class_init(RlSidePanelClass *class)
{
    GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(class);
    G_OBJECT_CLASS(class)->dispose = dispose;
    gtk_widget_class_set_template_from_resource(widget_class, RL_RESOURCES "side.ui");
    gtk_widget_class_bind_template_child(widget_class, RlSidePanel, stack);
}

static void rl_side_panel_init(RlSidePanel *self)
{
    gtk_widget_init_template(GTK_WIDGET(self));
}

GtkWidget *rl_side_panel_new(RlState *state)
{
    RlSidePanel *self = g_object_new(RL_TYPE_SIDE_PANEL, NULL);
    self->state = g_object_ref(state);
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
