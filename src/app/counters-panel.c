/* The counters' balance by caller, and their editor. */
#include "table-view.h"

typedef struct {
    RlPanel panel;
    RlTableView *table;
    GtkTextBuffer *buffer;
} Counters;

typedef struct {
    char *path, *text;
} Edit;

static gpointer balance(const RlScene *scene, gconstpointer input, const RlProgress *progress,
                        GError **error)
{
    const RlSubject subject = rl_scene_subject(scene, NULL);
    return rl_counters_table(scene->counters, &subject, progress);
}

static const RlWorkType table_work = {balance, rl_table_view_take, NULL,
                                      (GDestroyNotify)rl_table_unref};

static gpointer save_and_count(const RlScene *scene, gconstpointer input,
                               const RlProgress *progress, GError **error)
{
    const Edit *edit = input;
    g_autoptr(GPtrArray) rules = rl_counter_rules_parse(edit->text, -1, error);
    g_autofree char *folder = g_path_get_dirname(edit->path);
    g_mkdir_with_parents(folder, 0700);
    return rules && g_file_set_contents(edit->path, edit->text, -1, error)
               ? rl_counters_new(scene->source, rules, progress, error)
               : NULL;
}

static void show_mistake(const Counters *self, const GError *error)
{
    gtk_label_set_text(rl_panel_get(&self->panel, "mistake"), error ? error->message : NULL);
    gtk_widget_set_visible(rl_panel_get(&self->panel, "mistake"), error != NULL);
}

static void take_counters(gpointer owner, gpointer counters, const GError *error)
{
    Counters *self = owner;
    RlState *state = self->panel.state;
    show_mistake(self, error);
    if (!counters)
        return;
    rl_defer((GDestroyNotify)rl_counters_unref, state->scene->counters);
    state->scene->counters = counters;
    rl_state_announce(state, RL_CHANGED_COUNTERS);
}

static void free_edit(gpointer data)
{
    g_autofree Edit *edit = data;
    g_free(edit->path);
    g_free(edit->text);
}

static const RlWorkType edit_work = {save_and_count, take_counters, free_edit,
                                     (GDestroyNotify)rl_counters_unref};

static void on_apply(Counters *self)
{
    Edit *edit = g_new(Edit, 1);
    edit->path = self->panel.state->counters_path ? g_strdup(self->panel.state->counters_path)
                                                  : rl_counter_rules_path();
    g_object_get(self->buffer, "text", &edit->text, NULL);
    rl_crew_start(self->panel.state->crew, &edit_work, self, self->panel.state->scene, edit);
}

/* As an edit, so that Ctrl+Z brings the user's own back. */
static void on_presets(Counters *self)
{
    GtkTextIter start, end;
    gtk_text_buffer_get_bounds(self->buffer, &start, &end);
    gtk_text_buffer_begin_user_action(self->buffer);
    gtk_text_buffer_delete(self->buffer, &start, &end);
    gtk_text_buffer_insert(self->buffer, &start, rl_counter_presets(), -1);
    gtk_text_buffer_end_user_action(self->buffer);
}

static void on_edit_toggled(Counters *self, GtkToggleButton *button)
{
    g_autoptr(GError) error = NULL;
    gtk_widget_set_visible(rl_panel_get(&self->panel, "editor"),
                           gtk_toggle_button_get_active(button));
    g_autoptr(GString) text = gtk_toggle_button_get_active(button)
                                  ? rl_counter_rules_read(self->panel.state->counters_path, &error)
                                  : NULL;
    g_autofree char *valid = text ? g_utf8_make_valid(text->str, (gssize)text->len) : NULL;
    if (valid)
        gtk_text_buffer_set_text(self->buffer, valid, -1);
    show_mistake(self, error);
}

static void update(gpointer data, guint changes)
{
    Counters *self = data;
    if (self->panel.state->scene->counters)
        rl_crew_start(self->panel.state->crew, &table_work, self->table, self->panel.state->scene,
                      NULL);
    else
        rl_table_view_show(self->table, NULL,
                           _("The counters could not be read. Edit them to mend the mistake."));
}

static void forget(gpointer data)
{
    Counters *self = data;
    rl_crew_drop(self->panel.state->crew, &table_work, self->table);
    rl_crew_drop(self->panel.state->crew, &edit_work, self);
}

void rl_counters_panel_new(RlState *state, GtkBox *box)
{
    static const RlPanelType type = {
        "counters", sizeof(Counters), RL_CHANGED_RANGE | RL_CHANGED_COUNTERS,
        FALSE,      update,           forget};
    Counters *self = rl_panel_new(&type, state, box);
    self->buffer = gtk_text_view_get_buffer(rl_panel_get(&self->panel, "text"));
    self->table =
        rl_table_view_new(state, rl_panel_get(&self->panel, "table"), _("Counters"), NULL, NULL);
    RL_CONNECT(self, rl_panel_get(&self->panel, "edit"), "toggled", on_edit_toggled);
    RL_CONNECT(self, rl_panel_get(&self->panel, "apply"), "clicked", on_apply);
    RL_CONNECT(self, rl_panel_get(&self->panel, "presets"), "clicked", on_presets);
    rl_panel_start(&self->panel);
}
