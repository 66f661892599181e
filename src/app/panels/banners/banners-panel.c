/* What the user must know before trusting the view: damage, what is hidden, and failures. */
#include "app/panels/panels.h"

struct _RlBannersPanel {
    RlPanel panel;
    GtkWidget *partial_bar, *read_all, *problem_bar, *changed_bar, *notice_bar, *hidden_bar;
    GtkLabel *partial, *problem, *notice, *notices, *hidden;
    GtkMenuButton *notice_button;
    GSimpleAction *show_all;
    GPtrArray *dismissed; /* the bars that still hold, but were put away */
};

G_DEFINE_FINAL_TYPE(RlBannersPanel, rl_banners_panel, RL_TYPE_PANEL)

static void set_holds(RlBannersPanel *self, GtkWidget *bar, gboolean holds)
{
    g_ptr_array_remove(self->dismissed, bar);
    g_simple_action_set_enabled(self->show_all, self->dismissed->len > 0);
    gtk_widget_set_visible(bar, holds);
}

/* A dismissed bar comes back only with something new to say. */
static void say(RlBannersPanel *self, GtkWidget *bar, GtkLabel *label, const char *text)
{
    if (g_str_equal(gtk_label_get_text(label), text ? text : ""))
        return;
    gtk_label_set_text(label, text);
    set_holds(self, bar, text && *text);
}

static void on_dataset_changed(RlBannersPanel *self)
{
    const RlDataset *data = rl_panel_scene(self)->data;
    g_auto(GStrv) messages = rl_facts_notice_messages(data->capture->facts);
    const guint count = g_strv_length(messages);
    g_autofree char *all = g_strjoinv("\n\n", messages);
    g_autofree char *button =
        g_strdup_printf(ngettext("Show %u Warning", "Show %u Warnings", count), count);
    g_autofree char *hidden = rl_filter_describe(&data->filter, data->capture);
    gtk_label_set_text(self->notice, messages[0]);
    gtk_menu_button_set_label(self->notice_button, button);
    gtk_widget_set_visible(GTK_WIDGET(self->notice_button), count > 1);
    say(self, self->notice_bar, self->notices, all);
    say(self, self->hidden_bar, self->hidden, hidden);
}

static void on_document_changed(RlBannersPanel *self, RlDocument *document)
{
    const gboolean loading = rl_document_is_loading(document),
                   changed = rl_document_get_status(document)->changed_on_disk;
    gtk_label_set_text(
        self->partial,
        loading
            ? _("Only the beginning of the file is shown, in tables and pictures too. The rest is being read…")
            : _("Only the beginning of the file is shown, in tables and pictures too. The rest was not read."));
    gtk_widget_set_css_classes(
        self->partial_bar,
        (const char *[]){"horizontal", "bar", loading ? "information" : "caution", NULL});
    gtk_widget_set_visible(self->read_all, !loading && rl_document_can_reload(document));
    gtk_widget_set_visible(self->partial_bar, rl_state_is_partial(self->panel.state));
    /* A capture that is being written changes all the time. */
    if (!changed || !g_ptr_array_find(self->dismissed, self->changed_bar, NULL))
        set_holds(self, self->changed_bar, changed);
}

static void on_put_away(RlBannersPanel *self, GtkWidget *button)
{
    GtkWidget *bar = gtk_widget_get_parent(button);
    gtk_widget_set_visible(bar, FALSE);
    g_ptr_array_add(self->dismissed, bar);
    g_simple_action_set_enabled(self->show_all, TRUE);
}

static void on_show_all(RlBannersPanel *self)
{
    while (self->dismissed->len > 0)
        set_holds(self, g_ptr_array_index(self->dismissed, 0), TRUE);
}

static void on_problem_changed(RlBannersPanel *self)
{
    g_autofree char *problem = NULL;
    g_object_get(self->panel.state, "problem", &problem, NULL);
    gtk_label_set_text(self->problem, problem);
    gtk_widget_set_visible(self->problem_bar, problem != NULL);
}

static void on_dismiss(RlBannersPanel *self)
{
    g_object_set(self->panel.state, "problem", NULL, NULL);
}

static void attach(RlPanel *panel, RlState *state)
{
    RlBannersPanel *self = RL_BANNERS_PANEL(panel);
    RL_CONNECT(self, state, "notify::problem", on_problem_changed);
    on_problem_changed(self);
    RL_CONNECT(self, state, "notify::dataset", on_dataset_changed);
    on_dataset_changed(self);
}

void rl_banners_panel_watch(RlBannersPanel *self, RlDocument *document, GActionMap *map)
{
    g_action_map_add_action(map, G_ACTION(self->show_all));
    RL_CONNECT(self, document, "changed", on_document_changed);
    on_document_changed(self, document);
}

static void dispose(GObject *object)
{
    RlBannersPanel *self = RL_BANNERS_PANEL(object);
    G_OBJECT_CLASS(rl_banners_panel_parent_class)->dispose(object);
    g_clear_object(&self->show_all);
    g_clear_pointer(&self->dismissed, g_ptr_array_unref);
}

static void rl_banners_panel_class_init(RlBannersPanelClass *class)
{
    GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(class);
    class->parent_class.attach = attach;
    G_OBJECT_CLASS(class)->dispose = dispose;
    gtk_widget_class_set_template_from_resource(widget_class, RL_RESOURCES "banners.ui");
    gtk_widget_class_bind_template_child(widget_class, RlBannersPanel, partial_bar);
    gtk_widget_class_bind_template_child(widget_class, RlBannersPanel, partial);
    gtk_widget_class_bind_template_child(widget_class, RlBannersPanel, read_all);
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
    gtk_widget_class_bind_template_callback(widget_class, on_put_away);
}

static void rl_banners_panel_init(RlBannersPanel *self)
{
    gtk_widget_init_template(GTK_WIDGET(self));
    self->dismissed = g_ptr_array_new();
    self->show_all = g_simple_action_new("show-banners", NULL);
    RL_CONNECT(self, self->show_all, "activate", on_show_all);
}
