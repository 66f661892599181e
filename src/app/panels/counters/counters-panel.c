/* The counters' balance by caller, and the way to their editor. */
#include "app/panels/panels.h"
#include "counter-editor.h"

struct _RlCountersPanel {
    RlPanel panel;
    RlTableView *table;
};

G_DEFINE_FINAL_TYPE(RlCountersPanel, rl_counters_panel, RL_TYPE_PANEL)

static gpointer balance(const RlScene *scene, gconstpointer input, const RlProgress *progress,
                        GError **error)
{
    const RlSubject subject = rl_scene_subject(scene, NULL);
    return rl_counters_table(scene->counters, &subject, progress);
}

static void take_table(gpointer owner, gpointer table, const GError *error)
{
    const RlTable *rows = table;
    const gboolean blank = rows && rows->n_rows == 0 && !rows->caption;
    rl_table_view_show(
        ((RlCountersPanel *)owner)->table, table,
        error ? error->message
        : blank
            ? _("No counter counts anything in this capture. A counter adds one at each call of some functions and subtracts one at others, which shows a leak.")
            : NULL);
}

static const RlTaskType table_task = {
    .run = balance, .done = take_table, .free_result = (GDestroyNotify)rl_table_unref};

static void on_new(RlCountersPanel *self)
{
    rl_counter_editor_show(self->panel.state, GTK_WIDGET(self), TRUE);
}

static void on_edit(RlCountersPanel *self)
{
    rl_counter_editor_show(self->panel.state, GTK_WIDGET(self), FALSE);
}

static void refresh(RlCountersPanel *self)
{
    const RlScene *scene = rl_panel_scene(self);
    if (scene->counters)
        rl_task_group_start(self->panel.tasks, &table_task, scene, NULL);
    else
        rl_table_view_show(self->table, NULL,
                           _("The counters could not be read. Edit Counters shows the mistake."));
}

static void forget(RlCountersPanel *self)
{
    rl_task_group_drop(self->panel.tasks, NULL);
    rl_table_view_show(self->table, NULL, NULL);
}

static void attach(RlPanel *panel, RlState *state)
{
    RlCountersPanel *self = RL_COUNTERS_PANEL(panel);
    rl_panel_lead_to_calls(self, self->table);
    RL_CONNECT(self, state, "notify::dataset", forget);
    rl_follow(self, state, "range counters", G_CALLBACK(refresh));
}

static void rl_counters_panel_class_init(RlCountersPanelClass *class)
{
    GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(class);
    class->parent_class.attach = attach;
    gtk_widget_class_set_template_from_resource(widget_class, RL_RESOURCES "counters.ui");
    gtk_widget_class_bind_template_child(widget_class, RlCountersPanel, table);
    gtk_widget_class_bind_template_callback(widget_class, on_new);
    gtk_widget_class_bind_template_callback(widget_class, on_edit);
}

static void rl_counters_panel_init(RlCountersPanel *self)
{
    gtk_widget_init_template(GTK_WIDGET(self));
}
