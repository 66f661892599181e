#include "findings-panel.h"

#include "app/widgets/widgets.h"
#include "finding-row.h"

struct _RlFindingsPanel {
    GtkBox parent;
    RlState *state;
    RlTaskGroup *tasks;
    GtkLabel *verdict;
    GtkListBox *list;
    GtkWidget *hint;
    GPtrArray *findings; /* NULL until they are found */
    int chosen;          /* or -1 */
    gboolean going;      /* to the chosen one, so the changes are not the user's */
};

G_DEFINE_FINAL_TYPE(RlFindingsPanel, rl_findings_panel, GTK_TYPE_BOX)

static void choose(RlFindingsPanel *self, int index)
{
    self->chosen = index;
    GtkListBoxRow *row;
    for (int i = 0; (row = gtk_list_box_get_row_at_index(self->list, i)); i++)
        rl_finding_row_set_chosen(RL_FINDING_ROW(row), i == index);
}

/* Takes `findings`, which may be NULL. */
static void show(RlFindingsPanel *self, GPtrArray *findings, const char *verdict)
{
    GtkListBoxRow *row;
    while ((row = gtk_list_box_get_row_at_index(self->list, 0)))
        gtk_list_box_remove(self->list, GTK_WIDGET(row));
    g_clear_pointer(&self->findings, g_ptr_array_unref);
    self->findings = findings;
    for (guint i = 0; findings && i < findings->len; i++)
        gtk_list_box_append(self->list, rl_finding_row_new(g_ptr_array_index(findings, i)));
    gtk_label_set_text(self->verdict, verdict);
    choose(self, -1);
}

static gpointer find(const RlScene *scene, gconstpointer unused, const RlProgress *progress,
                     GError **error)
{
    return rl_scene_findings(scene, progress, error);
}

static void take_findings(gpointer owner, gpointer findings, const GError *error)
{
    RlFindingsPanel *self = owner;
    g_autofree char *verdict = findings
                                   ? rl_findings_verdict(rl_state_get_scene(self->state), findings)
                                   : g_strdup(error->message);
    show(self, findings, verdict);
}

static const RlTaskType find_task = {
    .run = find, .done = take_findings, .free_result = (GDestroyNotify)g_ptr_array_unref};

static void refresh(RlFindingsPanel *self)
{
    gtk_widget_set_visible(self->hint,
                           !rl_is_sampled(rl_state_get_scene(self->state)->data->capture->facts));
    if (rl_state_is_partial(self->state)) {
        show(self, NULL, _("Findings need the whole file, and this is only its beginning."));
        return;
    }
    show(self, NULL, _("Looking…"));
    rl_task_group_start(self->tasks, &find_task, rl_state_get_scene(self->state), NULL);
}

static void on_row_activated(RlFindingsPanel *self, GtkListBoxRow *row)
{
    choose(self, gtk_list_box_row_get_index(row));
    const RlFinding *finding = g_ptr_array_index(self->findings, self->chosen);
    self->going = TRUE;
    rl_state_go(self->state, &finding->options);
    self->going = FALSE;
}

static void on_selection_changed(RlFindingsPanel *self)
{
    if (!self->going && self->chosen >= 0)
        choose(self, -1);
}

static void copy_text(GtkWidget *widget, const char *action, GVariant *unused)
{
    RlFindingsPanel *self = RL_FINDINGS_PANEL(widget);
    if (self->chosen < 0)
        return;
    g_autofree char *text = rl_finding_report_text(rl_state_get_scene(self->state),
                                                   g_ptr_array_index(self->findings, self->chosen));
    gdk_clipboard_set_text(gtk_widget_get_clipboard(widget), text);
    rl_state_say(self->state, _("Copied the finding."));
}

gboolean rl_findings_panel_is_followed(RlFindingsPanel *self)
{
    return self->chosen >= 0;
}

static void dispose(GObject *object)
{
    RlFindingsPanel *self = RL_FINDINGS_PANEL(object);
    gtk_widget_dispose_template(GTK_WIDGET(self), RL_TYPE_FINDINGS_PANEL);
    G_OBJECT_CLASS(rl_findings_panel_parent_class)->dispose(object);
    g_clear_pointer(&self->tasks, rl_task_group_free);
    g_clear_pointer(&self->findings, g_ptr_array_unref);
    g_clear_object(&self->state);
}

static void rl_findings_panel_class_init(RlFindingsPanelClass *class)
{
    GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(class);
    G_OBJECT_CLASS(class)->dispose = dispose;
    gtk_widget_class_install_action(widget_class, "findings.copy-text", NULL, copy_text);
    gtk_widget_class_set_template_from_resource(widget_class, RL_RESOURCES "findings.ui");
    gtk_widget_class_bind_template_child(widget_class, RlFindingsPanel, verdict);
    gtk_widget_class_bind_template_child(widget_class, RlFindingsPanel, list);
    gtk_widget_class_bind_template_child(widget_class, RlFindingsPanel, hint);
    gtk_widget_class_bind_template_callback(widget_class, on_row_activated);
}

static void rl_findings_panel_init(RlFindingsPanel *self)
{
    gtk_widget_init_template(GTK_WIDGET(self));
    self->chosen = -1;
}

GtkWidget *rl_findings_panel_new(RlState *state)
{
    RlFindingsPanel *self = g_object_new(RL_TYPE_FINDINGS_PANEL, NULL);
    self->state = g_object_ref(state);
    self->tasks = rl_task_group_new(rl_state_get_tasks(state), self);
    RL_CONNECT(self, state, "notify::call", on_selection_changed);
    RL_CONNECT(self, state, "notify::range", on_selection_changed);
    RL_CONNECT(self, state, "notify::pattern", on_selection_changed);
    /* A new dataset notifies these too. */
    rl_follow(self, state, "counters budget", G_CALLBACK(refresh));
    return GTK_WIDGET(self);
}
