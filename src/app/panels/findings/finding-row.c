/* One finding in the side pane. */
#include "finding-row.h"

#include "app/widgets/widgets.h"

struct _RlFindingRow {
    GtkListBoxRow parent;
    GtkLabel *title, *text, *path, *figure;
    GtkWidget *buttons;
};

G_DEFINE_FINAL_TYPE(RlFindingRow, rl_finding_row, GTK_TYPE_LIST_BOX_ROW)

static void dispose(GObject *object)
{
    gtk_widget_dispose_template(GTK_WIDGET(object), RL_TYPE_FINDING_ROW);
    G_OBJECT_CLASS(rl_finding_row_parent_class)->dispose(object);
}

static void rl_finding_row_class_init(RlFindingRowClass *class)
{
    GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(class);
    G_OBJECT_CLASS(class)->dispose = dispose;
    gtk_widget_class_set_template_from_resource(widget_class, RL_RESOURCES "finding.ui");
    gtk_widget_class_bind_template_child(widget_class, RlFindingRow, text);
    gtk_widget_class_bind_template_child(widget_class, RlFindingRow, path);
    gtk_widget_class_bind_template_child(widget_class, RlFindingRow, buttons);
    gtk_widget_class_bind_template_child(widget_class, RlFindingRow, figure);
    gtk_widget_class_bind_template_child(widget_class, RlFindingRow, title);
}

static void rl_finding_row_init(RlFindingRow *self)
{
    gtk_widget_init_template(GTK_WIDGET(self));
    gtk_widget_set_cursor_from_name(GTK_WIDGET(self), "pointer");
}

GtkWidget *rl_finding_row_new(const RlFinding *finding)
{
    RlFindingRow *self = g_object_new(RL_TYPE_FINDING_ROW, NULL);
    g_autofree char *path = rl_finding_path_text(finding);
    gtk_label_set_text(self->text, finding->text);
    gtk_label_set_text(self->path, path);
    gtk_label_set_text(self->figure, finding->figure);
    gtk_label_set_text(self->title, finding->title);
    /* A path of one name only repeats the sentence. */
    gtk_widget_set_visible(GTK_WIDGET(self->path), path && finding->path[1]);
    if (finding->fault)
        gtk_widget_add_css_class(GTK_WIDGET(self), "fault");
    return rl_activate_on_enter(GTK_WIDGET(self));
}

void rl_finding_row_set_chosen(RlFindingRow *self, gboolean chosen)
{
    gtk_widget_set_visible(self->buttons, chosen);
    (chosen ? gtk_widget_add_css_class : gtk_widget_remove_css_class)(GTK_WIDGET(self), "chosen");
}
