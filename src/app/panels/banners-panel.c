#include "banners-panel.h"

#include "app/widgets/widgets.h"

struct _RlBannersPanel {
    GtkBox parent;
    RlState *state;
    GtkWidget *problem_bar, *changed_bar, *notice_bar, *hidden_bar;
    GtkLabel *problem, *notice, *notices, *hidden;
    GtkMenuButton *notice_button;
};

G_DEFINE_FINAL_TYPE(RlBannersPanel, rl_banners_panel, GTK_TYPE_BOX)

static void show_notices(RlBannersPanel *self)
{
    g_auto(GStrv) messages =
        rl_facts_notice_messages(rl_state_get_scene(self->state)->data->capture->facts);
    const guint count = g_strv_length(messages);
    g_autofree char *all = g_strjoinv("\n\n", messages);
    g_autofree char *button =
        g_strdup_printf(ngettext("Show %u Warning", "Show %u Warnings", count), count);
    gtk_widget_set_visible(self->notice_bar, count > 0);
    gtk_label_set_text(self->notice, messages[0]);
    gtk_label_set_text(self->notices, all);
    gtk_menu_button_set_label(self->notice_button, button);
}

static void on_dismiss(RlBannersPanel *self)
{
    g_object_set(self->state, "problem", NULL, NULL);
}

static void dispose(GObject *object)
{
    RlBannersPanel *self = RL_BANNERS_PANEL(object);
    gtk_widget_dispose_template(GTK_WIDGET(self), RL_TYPE_BANNERS_PANEL);
    G_OBJECT_CLASS(rl_banners_panel_parent_class)->dispose(object);
    g_clear_object(&self->state);
}

static void rl_banners_panel_class_init(RlBannersPanelClass *class)
{
    GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(class);
    G_OBJECT_CLASS(class)->dispose = dispose;
    gtk_widget_class_set_template_from_resource(widget_class, RL_RESOURCES "banners.ui");
    gtk_widget_class_bind_template_child(widget_class, RlBannersPanel, problem_bar);
    gtk_widget_class_bind_template_child(widget_class, RlBannersPanel, changed_bar);
    gtk_widget_class_bind_template_child(widget_class, RlBannersPanel, notice_bar);
    gtk_widget_class_bind_template_child(widget_class, RlBannersPanel, hidden_bar);
    gtk_widget_class_bind_template_child(widget_class, RlBannersPanel, problem);
    gtk_widget_class_bind_template_child(widget_class, RlBannersPanel, notice);
    gtk_widget_class_bind_template_child(widget_class, RlBannersPanel, notices);
    gtk_widget_class_bind_template_child(widget_class, RlBannersPanel, hidden);
    gtk_widget_class_bind_template_child(widget_class, RlBannersPanel, notice_button);
    gtk_widget_class_bind_template_callback(widget_class, on_dismiss);
}

static void rl_banners_panel_init(RlBannersPanel *self)
{
    gtk_widget_init_template(GTK_WIDGET(self));
}

GtkWidget *rl_banners_panel_new(RlDocument *document)
{
    RlBannersPanel *self = g_object_new(RL_TYPE_BANNERS_PANEL, NULL);
    RlState *state = rl_document_get_state(document);
    self->state = g_object_ref(state);
    rl_bind_text(state, "problem", self->problem, self->problem_bar);
    rl_bind_text(state, "hidden", self->hidden, self->hidden_bar);
    g_object_bind_property(document, "changed-on-disk", self->changed_bar, "visible",
                           G_BINDING_SYNC_CREATE);
    RL_CONNECT(self, state, "notify::dataset", show_notices);
    show_notices(self);
    return GTK_WIDGET(self);
}
