/* The base class of the panels, and what several of them do. */
#include "panel.h"

G_DEFINE_ABSTRACT_TYPE(RlPanel, rl_panel, GTK_TYPE_BOX)

static void get_state(GObject *object, guint id, GValue *value, GParamSpec *spec)
{
    g_value_set_object(value, ((RlPanel *)object)->state);
}

static void set_state(GObject *object, guint id, const GValue *value, GParamSpec *spec)
{
    RlPanel *self = (RlPanel *)object;
    const RlPanelClass *class = (RlPanelClass *)G_OBJECT_GET_CLASS(self);
    g_return_if_fail(!self->state);
    self->state = g_value_dup_object(value);
    self->tasks = rl_task_group_new(rl_state_get_tasks(self->state), self);
    if (class->attach)
        class->attach(self, self->state);
}

static void dispose(GObject *object)
{
    RlPanel *self = (RlPanel *)object;
    gtk_widget_dispose_template(GTK_WIDGET(self), G_OBJECT_TYPE(self));
    G_OBJECT_CLASS(rl_panel_parent_class)->dispose(object);
    g_clear_pointer(&self->tasks, rl_task_group_free);
    g_clear_object(&self->state);
}

static void rl_panel_class_init(RlPanelClass *class)
{
    G_OBJECT_CLASS(class)->dispose = dispose;
    G_OBJECT_CLASS(class)->get_property = get_state;
    G_OBJECT_CLASS(class)->set_property = set_state;
    g_object_class_install_property(
        G_OBJECT_CLASS(class), 1,
        g_param_spec_object("state", NULL, NULL, RL_TYPE_STATE, G_PARAM_READWRITE));
    g_type_ensure(RL_TYPE_TABLE_VIEW);
}

static void rl_panel_init(RlPanel *self)
{
}

const RlScene *rl_panel_scene(gconstpointer panel)
{
    return rl_state_get_scene(((const RlPanel *)panel)->state);
}

static void on_row_chosen(RlPanel *self, guint row, gboolean activated, RlTableView *view)
{
    const RlCallRef call = rl_table_link(rl_table_view_get_table(view), row).call;
    if (!rl_call_exists(call))
        return;
    const RlRange range = rl_range_of_call(rl_panel_scene(self)->data->capture, call);
    rl_state_select(self->state, call, TRUE);
    if (activated)
        rl_state_fit(self->state, &range);
}

void rl_panel_lead_to_calls(gpointer panel, RlTableView *view)
{
    RL_CONNECT(panel, view, "row-chosen", on_row_chosen);
}
