#include "frames-panel.h"

#include "app/panels/table-links.h"
#include "app/widgets/widgets.h"

struct _RlFramesPanel {
    GtkBox parent;
    RlState *state;
    RlTaskGroup *tasks;
    RlTableView *table, *explanation;
    GtkEditable *marker, *waits, *budget;
    GtkWidget *worst;
};

G_DEFINE_FINAL_TYPE(RlFramesPanel, rl_frames_panel, GTK_TYPE_BOX)

static gpointer list_frames(const RlScene *scene, gconstpointer input, const RlProgress *progress,
                            GError **error)
{
    const RlSubject subject = rl_scene_subject(scene, NULL);
    return rl_frames_table(&subject, scene->view.budget_ns);
}

static gpointer explain_frame(const RlScene *scene, gconstpointer index, const RlProgress *progress,
                              GError **error)
{
    const RlSubject subject = rl_scene_subject(scene, NULL);
    return rl_frames_explain(&subject, GPOINTER_TO_UINT(index), progress, error);
}

static void take_table(gpointer owner, gpointer table, const GError *error)
{
    rl_table_view_show(((RlFramesPanel *)owner)->table, table, error ? error->message : NULL);
}

static void take_explanation(gpointer owner, gpointer table, const GError *error)
{
    rl_table_view_show(((RlFramesPanel *)owner)->explanation, table, error ? error->message : NULL);
}

static const RlTaskType table_task = {
    .run = list_frames, .done = take_table, .free_result = (GDestroyNotify)rl_table_unref};
static const RlTaskType explain_task = {
    .run = explain_frame, .done = take_explanation, .free_result = (GDestroyNotify)rl_table_unref};

static void on_row_chosen(RlFramesPanel *self, guint row)
{
    const guint32 index = rl_table_link(rl_table_view_get_table(self->table), row).number;
    rl_state_show_frame(self->state, index);
    gtk_widget_set_visible(GTK_WIDGET(self->explanation), TRUE);
    rl_task_group_start(self->tasks, &explain_task, rl_state_get_scene(self->state),
                        GUINT_TO_POINTER(index));
}

static void on_worst(RlFramesPanel *self)
{
    const RlSubject subject = rl_scene_subject(rl_state_get_scene(self->state), NULL);
    rl_table_view_choose(self->table, rl_frames_summarise(&subject).worst);
}

static void on_marker_entered(RlFramesPanel *self)
{
    g_object_set(self->state, "marker", gtk_editable_get_text(self->marker), NULL);
}

static void on_waits_entered(RlFramesPanel *self)
{
    g_object_set(self->state, "waits", gtk_editable_get_text(self->waits), NULL);
}

static void on_budget_entered(RlFramesPanel *self)
{
    const char *text = gtk_editable_get_text(self->budget);
    g_autoptr(GError) error = NULL;
    double ns = 0;
    if (*text && !rl_time_parse(text, &ns, &error))
        rl_state_complain(self->state, error);
    else
        g_object_set(self->state, "budget",
                     ns >= 1 ? (gint64)MIN(ns, (double)RL_HOUR) : RL_DEFAULT_BUDGET_NS, NULL);
}

static void refresh(RlFramesPanel *self)
{
    const RlScene *scene = rl_state_get_scene(self->state);
    gtk_editable_set_text(self->budget, rl_duration_text((double)scene->view.budget_ns).text);
    gtk_widget_set_sensitive(self->worst, rl_frames_count(scene->data->frames) > 0);
    rl_task_group_start(self->tasks, &table_task, scene, NULL);
}

static void forget(RlFramesPanel *self)
{
    rl_task_group_drop(self->tasks, NULL);
    rl_table_view_show(self->table, NULL, NULL);
    rl_table_view_show(self->explanation, NULL, NULL);
    gtk_widget_set_visible(GTK_WIDGET(self->explanation), FALSE);
}

static void dispose(GObject *object)
{
    RlFramesPanel *self = RL_FRAMES_PANEL(object);
    gtk_widget_dispose_template(GTK_WIDGET(self), RL_TYPE_FRAMES_PANEL);
    G_OBJECT_CLASS(rl_frames_panel_parent_class)->dispose(object);
    g_clear_pointer(&self->tasks, rl_task_group_free);
    g_clear_object(&self->state);
}

static void rl_frames_panel_class_init(RlFramesPanelClass *class)
{
    GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(class);
    G_OBJECT_CLASS(class)->dispose = dispose;
    g_type_ensure(RL_TYPE_TABLE_VIEW);
    gtk_widget_class_set_template_from_resource(widget_class, RL_RESOURCES "frames.ui");
    gtk_widget_class_bind_template_child(widget_class, RlFramesPanel, table);
    gtk_widget_class_bind_template_child(widget_class, RlFramesPanel, explanation);
    gtk_widget_class_bind_template_child(widget_class, RlFramesPanel, marker);
    gtk_widget_class_bind_template_child(widget_class, RlFramesPanel, waits);
    gtk_widget_class_bind_template_child(widget_class, RlFramesPanel, budget);
    gtk_widget_class_bind_template_child(widget_class, RlFramesPanel, worst);
    gtk_widget_class_bind_template_callback(widget_class, on_worst);
    gtk_widget_class_bind_template_callback(widget_class, on_marker_entered);
    gtk_widget_class_bind_template_callback(widget_class, on_waits_entered);
    gtk_widget_class_bind_template_callback(widget_class, on_budget_entered);
    gtk_widget_class_bind_template_callback(widget_class, on_row_chosen);
}

static void rl_frames_panel_init(RlFramesPanel *self)
{
    gtk_widget_init_template(GTK_WIDGET(self));
}

GtkWidget *rl_frames_panel_new(RlState *state)
{
    RlFramesPanel *self = g_object_new(RL_TYPE_FRAMES_PANEL, NULL);
    self->state = g_object_ref(state);
    self->tasks = rl_task_group_new(rl_state_get_tasks(state), self);
    g_object_bind_property(state, "marker", self->marker, "text", G_BINDING_SYNC_CREATE);
    g_object_bind_property(state, "waits", self->waits, "text", G_BINDING_SYNC_CREATE);
    rl_table_view_lead_to_calls(self->explanation, state);
    RL_CONNECT(self, state, "notify::dataset", forget);
    rl_follow(self, state, "range budget", G_CALLBACK(refresh));
    return GTK_WIDGET(self);
}
