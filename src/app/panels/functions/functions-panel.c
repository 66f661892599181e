/* The table of functions, and the closer look at the chosen one. */
#include <rankline/analysis/stats.h>

#include "app/panels/panels.h"

typedef struct {
    guint32 function;
    gboolean async;
} Choice;

struct _RlFunctionsPanel {
    RlPanel panel;
    RlTableView *table, *detail_view;
    GtkCheckButton *by_module;
    GtkDropDown *which;
    GtkWidget *detail_pane;
    GtkLabel *chosen;
    GPtrArray *detail; /* of RlTable */
    Choice choice;
};

G_DEFINE_FINAL_TYPE(RlFunctionsPanel, rl_functions_panel, RL_TYPE_PANEL)

static gpointer total_functions(const RlScene *scene, gconstpointer by_module,
                                const RlProgress *progress, GError **error)
{
    const RlSubject subject = rl_scene_subject(scene, NULL);
    return rl_stats_table(scene->data->capture, &subject.range, by_module != NULL, progress);
}

static void take_table(gpointer owner, gpointer table, const GError *error)
{
    rl_table_view_show(((RlFunctionsPanel *)owner)->table, table, error ? error->message : NULL);
}

static const RlTaskType table_task = {
    .run = total_functions, .done = take_table, .free_result = (GDestroyNotify)rl_table_unref};

static gpointer look_closely(const RlScene *scene, gconstpointer input, const RlProgress *progress,
                             GError **error)
{
    const RlSubject subject = rl_scene_subject(scene, NULL);
    const Choice *choice = input;
    return rl_function_detail_new(scene->data->capture, &subject.range, choice->function,
                                  choice->async, progress, error);
}

static void show_detail(RlFunctionsPanel *self)
{
    const guint which = gtk_drop_down_get_selected(self->which);
    RlTable *table = self->detail ? rl_table_ref(self->detail->pdata[which]) : NULL;
    rl_table_view_show(self->detail_view, table,
                       table && table->n_rows == 0 ? _("There are none in this range.") : NULL);
    gtk_widget_set_visible(self->detail_pane, self->detail != NULL);
}

static void take_detail(gpointer owner, gpointer detail, const GError *error)
{
    RlFunctionsPanel *self = owner;
    rl_defer((GDestroyNotify)g_ptr_array_unref, self->detail);
    self->detail = detail;
    if (detail)
        gtk_label_set_text(self->chosen, rl_capture_function(rl_panel_scene(self)->data->capture,
                                                             self->choice.function));
    if (error)
        rl_state_complain(self->panel.state, error);
    show_detail(self);
}

static const RlTaskType detail_task = {.run = look_closely,
                                       .done = take_detail,
                                       .free_input = g_free,
                                       .free_result = (GDestroyNotify)g_ptr_array_unref};

static void refresh_detail(RlFunctionsPanel *self)
{
    if (self->choice.function != RL_NONE)
        rl_task_group_start(self->panel.tasks, &detail_task, rl_panel_scene(self),
                            g_memdup2(&self->choice, sizeof(Choice)));
}

static void on_row_chosen(RlFunctionsPanel *self, guint row, gboolean activated)
{
    const RlTable *table = rl_table_view_get_table(self->table);
    const guint32 function = rl_table_link(table, row).number;
    g_autofree char *pattern =
        g_strdup_printf(function == RL_NONE ? "%s*" : "\"%s\"", rl_table_cell(table, row, 0).text);
    if (activated) {
        rl_state_find(self->panel.state, pattern);
    } else if (function != RL_NONE) {
        self->choice = (Choice){function, rl_table_is_apart(table, row)};
        refresh_detail(self);
    }
}

static void refresh_table(RlFunctionsPanel *self)
{
    rl_task_group_start(self->panel.tasks, &table_task, rl_panel_scene(self),
                        GINT_TO_POINTER(gtk_check_button_get_active(self->by_module)));
}

static void on_filter_changed(RlFunctionsPanel *self, GtkEditable *entry)
{
    rl_table_view_filter(self->table, gtk_editable_get_text(entry));
}

/* The histogram and the slowest calls need durations. */
static void offer_details(RlFunctionsPanel *self)
{
    const char *names[] = {_("Callers"), _("Callees"), _("Histogram"), _("Slowest calls"), NULL};
    const guint count = rl_has(rl_panel_scene(self)->data->capture->facts, RL_CALLS)
                            ? RL_N_DETAILS
                            : RL_DETAIL_HISTOGRAM;
    GListModel *offered = gtk_drop_down_get_model(self->which);
    names[count] = NULL;
    if (g_list_model_get_n_items(offered) != count)
        gtk_string_list_splice(GTK_STRING_LIST(offered), 0, g_list_model_get_n_items(offered),
                               names);
}

static void forget(RlFunctionsPanel *self)
{
    rl_task_group_drop(self->panel.tasks, NULL);
    rl_table_view_show(self->table, NULL, NULL);
    self->choice.function = RL_NONE;
    take_detail(self, NULL, NULL);
    offer_details(self);
}

static void attach(RlPanel *panel, RlState *state)
{
    RlFunctionsPanel *self = RL_FUNCTIONS_PANEL(panel);
    rl_panel_lead_to_calls(self, self->detail_view);
    RL_CONNECT(self, state, "notify::dataset", forget);
    offer_details(self);
    rl_follow(self, state, "range", G_CALLBACK(refresh_table));
    rl_follow(self, state, "range", G_CALLBACK(refresh_detail));
}

static void dispose(GObject *object)
{
    RlFunctionsPanel *self = RL_FUNCTIONS_PANEL(object);
    G_OBJECT_CLASS(rl_functions_panel_parent_class)->dispose(object);
    rl_defer((GDestroyNotify)g_ptr_array_unref, g_steal_pointer(&self->detail));
}

static void rl_functions_panel_class_init(RlFunctionsPanelClass *class)
{
    GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(class);
    class->parent_class.attach = attach;
    G_OBJECT_CLASS(class)->dispose = dispose;
    gtk_widget_class_set_template_from_resource(widget_class, RL_RESOURCES "functions.ui");
    gtk_widget_class_bind_template_child(widget_class, RlFunctionsPanel, table);
    gtk_widget_class_bind_template_child(widget_class, RlFunctionsPanel, detail_view);
    gtk_widget_class_bind_template_child(widget_class, RlFunctionsPanel, by_module);
    gtk_widget_class_bind_template_child(widget_class, RlFunctionsPanel, which);
    gtk_widget_class_bind_template_child(widget_class, RlFunctionsPanel, detail_pane);
    gtk_widget_class_bind_template_child(widget_class, RlFunctionsPanel, chosen);
    gtk_widget_class_bind_template_callback(widget_class, refresh_table);
    gtk_widget_class_bind_template_callback(widget_class, on_filter_changed);
    gtk_widget_class_bind_template_callback(widget_class, show_detail);
    gtk_widget_class_bind_template_callback(widget_class, on_row_chosen);
}

static void rl_functions_panel_init(RlFunctionsPanel *self)
{
    gtk_widget_init_template(GTK_WIDGET(self));
    self->choice.function = RL_NONE;
}
