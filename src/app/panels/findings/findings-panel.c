/* The side pane's verdict and findings. Choosing one shows it on the timeline. */
#include <rankline/capture/measure.h>

#include "app/panels/panels.h"
#include "finding-row.h"

struct _RlFindingsPanel {
    RlPanel panel;
    GtkLabel *verdict;
    GtkListBox *list;
    GtkWidget *hint;
    RlFindings *findings; /* NULL until they are found */
    int chosen;           /* or -1 */
    gboolean going;       /* to the chosen one, so the changes are not the user's */
};

G_DEFINE_FINAL_TYPE(RlFindingsPanel, rl_findings_panel, RL_TYPE_PANEL)

static void choose(RlFindingsPanel *self, int index)
{
    self->chosen = index;
    GtkListBoxRow *row;
    for (int i = 0; (row = gtk_list_box_get_row_at_index(self->list, i)); i++)
        rl_finding_row_set_chosen(RL_FINDING_ROW(row), i == index);
}

/* Takes `findings`, which may be NULL. */
static void show(RlFindingsPanel *self, RlFindings *findings, const char *verdict)
{
    GtkListBoxRow *row;
    while ((row = gtk_list_box_get_row_at_index(self->list, 0)))
        gtk_list_box_remove(self->list, GTK_WIDGET(row));
    g_clear_pointer(&self->findings, rl_findings_free);
    self->findings = findings;
    for (guint i = 0; findings && i < findings->all->len; i++)
        gtk_list_box_append(self->list, rl_finding_row_new(findings->all->pdata[i]));
    gtk_label_set_text(self->verdict, verdict);
    choose(self, -1);
}

static gpointer find(const RlScene *scene, gconstpointer unused, const RlProgress *progress,
                     GError **error)
{
    return rl_scene_findings(scene, NULL, progress, error);
}

static void go(RlFindingsPanel *self, int index)
{
    choose(self, index);
    self->going = TRUE;
    rl_state_show_finding(self->panel.state, index < 0 ? NULL : self->findings->all->pdata[index]);
    self->going = FALSE;
}

static void take_findings(gpointer owner, gpointer result, const GError *error)
{
    RlFindingsPanel *self = owner;
    RlFindings *findings = result;
    show(self, findings, findings ? findings->verdict : error->message);
    const guint asked = rl_state_take_asked_finding(self->panel.state);
    go(self, findings && asked <= findings->all->len ? (int)asked - 1 : -1);
}

static const RlTaskType find_task = {
    .run = find, .done = take_findings, .free_result = (GDestroyNotify)rl_findings_free};

static void refresh(RlFindingsPanel *self)
{
    gtk_widget_set_visible(self->hint,
                           rl_has(rl_panel_scene(self)->data->capture->facts, RL_CALLS));
    if (rl_state_is_partial(self->panel.state)) {
        show(self, NULL, _("Findings need the whole file, and this is only its beginning."));
        return;
    }
    show(self, NULL, _("Looking…"));
    rl_task_group_start(self->panel.tasks, &find_task, rl_panel_scene(self), NULL);
}

static void on_row_activated(RlFindingsPanel *self, GtkListBoxRow *row)
{
    go(self, gtk_list_box_row_get_index(row));
}

static void on_selection_changed(RlFindingsPanel *self)
{
    if (!self->going && self->chosen >= 0)
        go(self, -1);
}

/* For a bug report: the sentence, the frames, the whole call path and the command that shows it. */
static char *write_finding(const RlScene *scene, const RlFinding *finding)
{
    GString *text = g_string_new(NULL);
    g_string_printf(text, "%s · %s\n%s", finding->title, finding->figure, finding->text);
    g_autofree char *list = rl_frames_list_text(finding->frames),
                    *path = g_strjoinv(" > ", finding->path);
    if (finding->frames->len > 1)
        g_string_append_printf(g_string_append_c(text, '\n'), _("Frames: %s"), list);
    if (*path)
        g_string_append_printf(g_string_append_c(text, '\n'), _("Call path: %s"), path);
    g_auto(RlOptions) options = {0};
    rl_scene_describe_finding(scene, finding, &options);
    g_autofree char *command = rl_options_command(&options, scene->data->title);
    g_string_append_printf(text, "\n%s\n", command);
    return g_string_free(text, FALSE);
}

static void copy_text(GtkWidget *widget, const char *action, GVariant *unused)
{
    RlFindingsPanel *self = RL_FINDINGS_PANEL(widget);
    if (self->chosen < 0)
        return;
    g_autofree char *text =
        write_finding(rl_panel_scene(self), self->findings->all->pdata[self->chosen]);
    gdk_clipboard_set_text(gtk_widget_get_clipboard(widget), text);
    rl_state_say(self->panel.state, _("Copied the finding."));
}

gboolean rl_findings_panel_is_followed(RlFindingsPanel *self)
{
    return self->chosen >= 0;
}

static void attach(RlPanel *panel, RlState *state)
{
    RlFindingsPanel *self = RL_FINDINGS_PANEL(panel);
    RL_CONNECT(self, state, "notify::call", on_selection_changed);
    RL_CONNECT(self, state, "notify::range", on_selection_changed);
    RL_CONNECT(self, state, "notify::pattern", on_selection_changed);
    /* A new dataset notifies these too. */
    rl_follow(self, state, "counters budget", G_CALLBACK(refresh));
}

static void dispose(GObject *object)
{
    RlFindingsPanel *self = RL_FINDINGS_PANEL(object);
    G_OBJECT_CLASS(rl_findings_panel_parent_class)->dispose(object);
    g_clear_pointer(&self->findings, rl_findings_free);
}

static void rl_findings_panel_class_init(RlFindingsPanelClass *class)
{
    GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(class);
    class->parent_class.attach = attach;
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
