/* The side pane's count of faults, what was checked, and a card for each finding. */
#include "app/panels/panels.h"
#include "finding-card.h"

struct _RlFindingsPanel {
    RlPanel panel;
    GtkLabel *count, *checks;
    GtkListBox *list;
};

G_DEFINE_FINAL_TYPE(RlFindingsPanel, rl_findings_panel, RL_TYPE_PANEL)

static void show_heading(const RlFindingsPanel *self, const RlFindings *findings,
                         const char *problem)
{
    const guint faults = findings ? findings->n_faults : 0;
    g_autofree char *count = g_strdup_printf(ngettext("%u fault", "%u faults", faults), faults);
    gtk_label_set_text(self->count, !findings                ? _("Findings")
                                    : faults > 0             ? count
                                    : findings->judged_times ? _("No faults found")
                                                             : _("Findings"));
    gtk_label_set_text(self->checks,
                       findings  ? findings->checks
                       : problem ? problem
                       : rl_state_is_partial(self->panel.state)
                           ? _("Findings need the whole file, and this is only its beginning.")
                           : _("Looking…"));
}

/* It does not wait until the panel is on screen, since a card refers to the dataset's calls. */
static void refresh(RlFindingsPanel *self)
{
    const char *problem;
    const RlFindings *findings = rl_state_get_findings(self->panel.state, &problem);
    show_heading(self, findings, problem);
    GtkListBoxRow *row;
    while ((row = gtk_list_box_get_row_at_index(self->list, 0)))
        gtk_list_box_remove(self->list, GTK_WIDGET(row));
    for (guint i = 0; findings && i < findings->all->len; i++)
        gtk_list_box_append(self->list,
                            rl_finding_card_new(self->panel.state, findings->all->pdata[i]));
}

static void add_header(GtkListBoxRow *row, GtkListBoxRow *before, gpointer panel)
{
    const RlFindings *findings = rl_state_get_findings(((RlPanel *)panel)->state, NULL);
    if (before && findings && (guint)gtk_list_box_row_get_index(row) == findings->n_faults &&
        !gtk_list_box_row_get_header(row))
        gtk_list_box_row_set_header(
            row, g_object_new(GTK_TYPE_LABEL, "label", _("Also"), "xalign", 0.0, NULL));
}

static void on_row_activated(GtkListBox *list, RlFindingCard *card)
{
    rl_finding_card_show(card);
}

static void attach(RlPanel *panel, RlState *state)
{
    RL_CONNECT(panel, state, "notify::findings", refresh);
    refresh(RL_FINDINGS_PANEL(panel));
}

static void rl_findings_panel_class_init(RlFindingsPanelClass *class)
{
    GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(class);
    class->parent_class.attach = attach;
    gtk_widget_class_set_template_from_resource(widget_class, RL_RESOURCES "findings.ui");
    gtk_widget_class_bind_template_child(widget_class, RlFindingsPanel, count);
    gtk_widget_class_bind_template_child(widget_class, RlFindingsPanel, checks);
    gtk_widget_class_bind_template_child(widget_class, RlFindingsPanel, list);
    gtk_widget_class_bind_template_callback(widget_class, on_row_activated);
}

static void rl_findings_panel_init(RlFindingsPanel *self)
{
    gtk_widget_init_template(GTK_WIDGET(self));
    gtk_list_box_set_header_func(self->list, add_header, self, NULL);
}
