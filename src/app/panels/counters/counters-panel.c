/* The counters' balance by caller, and their editor. */
#include "app/panels/panels.h"

struct _RlCountersPanel {
    RlPanel panel;
    RlTableView *table;
    GtkWidget *editor, *apply, *presets;
    GtkTextView *text;
    GtkLabel *mistake;
    char *base; /* what the file held when the editor was filled */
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
    rl_table_view_show(((RlCountersPanel *)owner)->table, table, error ? error->message : NULL);
}

static const RlTaskType table_task = {
    .run = balance, .done = take_table, .free_result = (GDestroyNotify)rl_table_unref};

/* As an edit, so that Ctrl+Z brings the user's own back. */
static void replace_text(const RlCountersPanel *self, const char *text)
{
    GtkTextBuffer *buffer = gtk_text_view_get_buffer(self->text);
    GtkTextIter start, end;
    gtk_text_buffer_get_bounds(buffer, &start, &end);
    gtk_text_buffer_begin_user_action(buffer);
    gtk_text_buffer_delete(buffer, &start, &end);
    gtk_text_buffer_insert(buffer, &start, text, -1);
    gtk_text_buffer_end_user_action(buffer);
}

/* The caller frees it. */
static char *typed_text(const RlCountersPanel *self)
{
    char *text;
    g_object_get(gtk_text_view_get_buffer(self->text), "text", &text, NULL);
    return text;
}

static void enable_buttons(const RlCountersPanel *self)
{
    g_autofree char *typed = typed_text(self);
    gtk_widget_set_sensitive(self->apply, g_strcmp0(typed, self->base) != 0);
    gtk_widget_set_sensitive(self->presets, !g_str_equal(typed, rl_counter_presets()));
}

/* The file is small, and saving it here leaves no moment at which closing could lose the edit. */
static void on_apply(RlCountersPanel *self)
{
    g_autoptr(GError) error = NULL;
    g_autofree char *typed = typed_text(self);
    char *saved = rl_counter_rules_save(rl_state_get_counters_path(self->panel.state),
                                        self->base ? self->base : "", typed, &error);
    rl_show_text(self->mistake, error ? error->message : NULL);
    if (!saved)
        return;
    if (!g_str_equal(saved, typed))
        replace_text(self, saved);
    g_free(self->base);
    self->base = saved;
    enable_buttons(self);
    rl_state_recount(self->panel.state);
}

static void on_presets(RlCountersPanel *self)
{
    replace_text(self, rl_counter_presets());
}

/* Text that was typed and not applied is still there when the editor is opened again. */
static void on_edit_toggled(RlCountersPanel *self, GtkToggleButton *button)
{
    g_autoptr(GError) error = NULL;
    g_autofree char *typed = typed_text(self);
    gtk_widget_set_visible(self->editor, gtk_toggle_button_get_active(button));
    if (!gtk_toggle_button_get_active(button) || (self->base && !g_str_equal(typed, self->base)))
        return;
    g_autoptr(GString) text =
        rl_counter_rules_read(rl_state_get_counters_path(self->panel.state), &error);
    rl_show_text(self->mistake, error ? error->message : NULL);
    if (!text)
        return;
    g_free(self->base);
    self->base = g_utf8_make_valid(text->str, (gssize)text->len);
    gtk_text_buffer_set_text(gtk_text_view_get_buffer(self->text), self->base, -1);
    enable_buttons(self);
}

static void refresh(RlCountersPanel *self)
{
    const RlScene *scene = rl_panel_scene(self);
    if (scene->counters)
        rl_task_group_start(self->panel.tasks, &table_task, scene, NULL);
    else
        rl_table_view_show(self->table, NULL,
                           _("The counters could not be read. Edit them to mend the mistake."));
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

static void dispose(GObject *object)
{
    RlCountersPanel *self = RL_COUNTERS_PANEL(object);
    G_OBJECT_CLASS(rl_counters_panel_parent_class)->dispose(object);
    g_clear_pointer(&self->base, g_free);
}

static void rl_counters_panel_class_init(RlCountersPanelClass *class)
{
    GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(class);
    class->parent_class.attach = attach;
    G_OBJECT_CLASS(class)->dispose = dispose;
    gtk_widget_class_set_template_from_resource(widget_class, RL_RESOURCES "counters.ui");
    gtk_widget_class_bind_template_child(widget_class, RlCountersPanel, table);
    gtk_widget_class_bind_template_child(widget_class, RlCountersPanel, editor);
    gtk_widget_class_bind_template_child(widget_class, RlCountersPanel, apply);
    gtk_widget_class_bind_template_child(widget_class, RlCountersPanel, presets);
    gtk_widget_class_bind_template_child(widget_class, RlCountersPanel, text);
    gtk_widget_class_bind_template_child(widget_class, RlCountersPanel, mistake);
    gtk_widget_class_bind_template_callback(widget_class, on_edit_toggled);
    gtk_widget_class_bind_template_callback(widget_class, on_apply);
    gtk_widget_class_bind_template_callback(widget_class, on_presets);
}

static void rl_counters_panel_init(RlCountersPanel *self)
{
    gtk_widget_init_template(GTK_WIDGET(self));
    RL_CONNECT(self, gtk_text_view_get_buffer(self->text), "changed", enable_buttons);
}
