/* Ties the popover's fields to what the state hides. */
#include "hide-panel.h"

#include "app/widgets/widgets.h"

struct _RlHidePanel {
    GtkBox parent;
    RlState *state;
    GtkEditable *rank;
};

G_DEFINE_FINAL_TYPE(RlHidePanel, rl_hide_panel, GTK_TYPE_BOX)

/* Closes the popover. The caller frees the text. */
static char *finish_typing(RlHidePanel *self, GtkEditable *entry)
{
    gtk_popover_popdown(GTK_POPOVER(gtk_widget_get_ancestor(GTK_WIDGET(self), GTK_TYPE_POPOVER)));
    return g_strstrip(g_strdup(gtk_editable_get_text(entry)));
}

static void on_pattern(RlHidePanel *self, GtkEditable *entry)
{
    g_autofree char *pattern = finish_typing(self, entry);
    rl_state_hide(self->state, pattern);
    gtk_editable_set_text(entry, "");
}

static void on_rank(RlHidePanel *self, GtkEditable *entry)
{
    g_autofree char *rank = finish_typing(self, entry);
    g_object_set(self->state, "max-rank", rank, NULL);
}

static void dispose(GObject *object)
{
    RlHidePanel *self = RL_HIDE_PANEL(object);
    gtk_widget_dispose_template(GTK_WIDGET(self), RL_TYPE_HIDE_PANEL);
    G_OBJECT_CLASS(rl_hide_panel_parent_class)->dispose(object);
    g_clear_object(&self->state);
}

static void rl_hide_panel_class_init(RlHidePanelClass *class)
{
    GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(class);
    G_OBJECT_CLASS(class)->dispose = dispose;
    gtk_widget_class_set_template_from_resource(widget_class, RL_RESOURCES "hide.ui");
    gtk_widget_class_bind_template_child(widget_class, RlHidePanel, rank);
    gtk_widget_class_bind_template_callback(widget_class, on_pattern);
    gtk_widget_class_bind_template_callback(widget_class, on_rank);
}

static void rl_hide_panel_init(RlHidePanel *self)
{
    gtk_widget_init_template(GTK_WIDGET(self));
}

GtkWidget *rl_hide_panel_new(RlState *state)
{
    RlHidePanel *self = g_object_new(RL_TYPE_HIDE_PANEL, NULL);
    self->state = g_object_ref(state);
    g_object_bind_property(state, "max-rank", self->rank, "text", G_BINDING_SYNC_CREATE);
    return GTK_WIDGET(self);
}
