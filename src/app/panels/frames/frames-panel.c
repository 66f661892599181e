/* The table of frames, and why the chosen one was slow. */
#include "app/panels/panels.h"

struct _RlFramesPanel {
    RlPanel panel;
    RlTableView *table, *explanation;
    GtkEditable *marker, *waits, *budget;
    GtkWidget *worst;
    gint64 all_listed_for; /* the budget, if the table is of all frames; or else 0 */
    guint32 explained;     /* RL_NONE for none */
};

G_DEFINE_FINAL_TYPE(RlFramesPanel, rl_frames_panel, RL_TYPE_PANEL)

/* One selected frame is shown among all the others. */
static gboolean lists_all(const RlScene *scene)
{
    return !scene->view.has_range || rl_scene_selected_frame(scene) != RL_NONE;
}

static RlSubject listed_frames(const RlScene *scene)
{
    RlSubject subject = rl_scene_subject(scene, NULL);
    if (lists_all(scene))
        subject.range = rl_range_whole(subject.capture);
    return subject;
}

static gpointer list_frames(const RlScene *scene, gconstpointer input, const RlProgress *progress,
                            GError **error)
{
    const RlSubject subject = listed_frames(scene);
    return rl_frames_table(&subject, scene->view.budget_ns);
}

static gpointer explain_frame(const RlScene *scene, gconstpointer index, const RlProgress *progress,
                              GError **error)
{
    const RlSubject subject = rl_scene_subject(scene, NULL);
    return rl_frames_explain(&subject, GPOINTER_TO_UINT(index), scene->view.budget_ns, progress,
                             error);
}

static void take_table(gpointer owner, gpointer table, const GError *error)
{
    RlFramesPanel *self = owner;
    rl_table_view_show(self->table, table, error ? error->message : NULL);
    rl_table_view_select(self->table, self->explained);
    gtk_widget_set_sensitive(self->worst, table && ((RlTable *)table)->n_rows > 0);
    if (error)
        self->all_listed_for = 0;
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
    rl_state_show_frame(self->panel.state,
                        rl_table_link(rl_table_view_get_table(self->table), row).number);
}

static void on_worst(RlFramesPanel *self)
{
    const RlSubject subject = listed_frames(rl_panel_scene(self));
    const RlFrameSummary summary = rl_frames_summarise(&subject);
    if (summary.end > summary.first)
        rl_state_show_frame(self->panel.state, summary.worst);
}

/* The entry's id is the name of the state's property. */
static void on_names_entered(RlFramesPanel *self, GtkEditable *entry)
{
    g_object_set(self->panel.state, gtk_buildable_get_buildable_id(GTK_BUILDABLE(entry)),
                 gtk_editable_get_text(entry), NULL);
}

static void on_budget_entered(RlFramesPanel *self)
{
    const char *text = gtk_editable_get_text(self->budget);
    g_autoptr(GError) error = NULL;
    double ns = 0;
    if (*text && !rl_time_parse(text, &ns, &error))
        rl_state_complain(self->panel.state, error);
    else
        rl_state_set_budget(self->panel.state,
                            ns >= 1 ? (gint64)MIN(ns, (double)RL_HOUR) : RL_DEFAULT_BUDGET_NS);
}

/* The last frame's explanation goes at once, however long the next takes. */
static void explain(RlFramesPanel *self, guint32 index)
{
    self->explained = index;
    rl_task_group_drop(self->panel.tasks, &explain_task);
    rl_table_view_show(self->explanation, NULL, NULL);
    gtk_widget_set_visible(GTK_WIDGET(self->explanation), index != RL_NONE);
    rl_table_view_select(self->table, index);
    if (index != RL_NONE)
        rl_task_group_start(self->panel.tasks, &explain_task, rl_panel_scene(self),
                            GUINT_TO_POINTER(index));
}

static void refresh(RlFramesPanel *self)
{
    const RlScene *scene = rl_panel_scene(self);
    const guint32 selected = rl_scene_selected_frame(scene);
    const gint64 listed_for = self->all_listed_for;
    gtk_editable_set_text(self->budget, rl_duration_text((double)scene->view.budget_ns).text);
    self->all_listed_for = lists_all(scene) ? scene->view.budget_ns : 0;
    if (listed_for == 0 || listed_for != self->all_listed_for)
        rl_task_group_start(self->panel.tasks, &table_task, scene, NULL);
    if (selected != self->explained)
        explain(self, selected);
}

static void forget(RlFramesPanel *self)
{
    rl_task_group_drop(self->panel.tasks, NULL);
    rl_table_view_show(self->table, NULL, NULL);
    self->all_listed_for = 0;
    explain(self, RL_NONE);
}

static void attach(RlPanel *panel, RlState *state)
{
    RlFramesPanel *self = RL_FRAMES_PANEL(panel);
    rl_panel_lead_to_calls(self, self->explanation);
    RL_CONNECT(self, state, "notify::dataset", forget);
    rl_follow(self, state, "range budget", G_CALLBACK(refresh));
}

static void rl_frames_panel_class_init(RlFramesPanelClass *class)
{
    GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(class);
    class->parent_class.attach = attach;
    gtk_widget_class_set_template_from_resource(widget_class, RL_RESOURCES "frames.ui");
    gtk_widget_class_bind_template_child(widget_class, RlFramesPanel, table);
    gtk_widget_class_bind_template_child(widget_class, RlFramesPanel, explanation);
    gtk_widget_class_bind_template_child(widget_class, RlFramesPanel, marker);
    gtk_widget_class_bind_template_child(widget_class, RlFramesPanel, waits);
    gtk_widget_class_bind_template_child(widget_class, RlFramesPanel, budget);
    gtk_widget_class_bind_template_child(widget_class, RlFramesPanel, worst);
    gtk_widget_class_bind_template_callback(widget_class, on_worst);
    gtk_widget_class_bind_template_callback(widget_class, on_names_entered);
    gtk_widget_class_bind_template_callback(widget_class, on_budget_entered);
    gtk_widget_class_bind_template_callback(widget_class, on_row_chosen);
}

static void rl_frames_panel_init(RlFramesPanel *self)
{
    self->explained = RL_NONE;
    gtk_widget_init_template(GTK_WIDGET(self));
}
