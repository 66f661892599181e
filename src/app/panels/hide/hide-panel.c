/* The popover for hiding functions by pattern and limiting the rank. */
#include "app/panels/panels.h"

struct _RlHidePanel {
    RlPanel panel;
    GtkEditable *rank;
};

G_DEFINE_FINAL_TYPE(RlHidePanel, rl_hide_panel, RL_TYPE_PANEL)

/* Closes the popover. The caller frees the text. */
static char *finish_typing(RlHidePanel *self, GtkEditable *entry)
{
    gtk_popover_popdown(GTK_POPOVER(gtk_widget_get_ancestor(GTK_WIDGET(self), GTK_TYPE_POPOVER)));
    return g_strstrip(g_strdup(gtk_editable_get_text(entry)));
}

static void on_pattern(RlHidePanel *self, GtkEditable *entry)
{
    g_autofree char *pattern = finish_typing(self, entry);
    rl_state_hide(self->panel.state, pattern);
    gtk_editable_set_text(entry, "");
}

static void on_rank(RlHidePanel *self, GtkEditable *entry)
{
    g_autofree char *rank = finish_typing(self, entry);
    g_object_set(self->panel.state, "max-rank", rank, NULL);
}

static void rl_hide_panel_class_init(RlHidePanelClass *class)
{
    GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(class);
    gtk_widget_class_set_template_from_resource(widget_class, RL_RESOURCES "hide.ui");
    gtk_widget_class_bind_template_child(widget_class, RlHidePanel, rank);
    gtk_widget_class_bind_template_callback(widget_class, on_pattern);
    gtk_widget_class_bind_template_callback(widget_class, on_rank);
}

static void rl_hide_panel_init(RlHidePanel *self)
{
    gtk_widget_init_template(GTK_WIDGET(self));
}
