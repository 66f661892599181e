/* The bar in which a note is typed. What is typed stays, whatever is selected or reloaded
 * meanwhile, until it is saved or Escape discards it. */
#include "app/panels/panels.h"

struct _RlNotePanel {
    RlPanel panel;
    GtkLabel *title;
    GtkEditable *text;
    GtkWidget *remove;
    RlNote draft;
    RlNotebook *notebook; /* that the draft belongs in; NULL with no draft */
};

G_DEFINE_FINAL_TYPE(RlNotePanel, rl_note_panel, RL_TYPE_PANEL)

static void discard(RlNotePanel *self)
{
    rl_note_clear(&self->draft);
    g_clear_object(&self->notebook);
}

void rl_note_panel_save(RlNotePanel *self)
{
    if (!self->notebook)
        return;
    g_autofree char *before = g_strdup(self->draft.text);
    rl_note_set_text(&self->draft, gtk_editable_get_text(self->text));
    if (g_str_equal(before, self->draft.text))
        return;
    rl_notebook_put(self->notebook, &self->draft);
    if (self->notebook != rl_state_get_notebook(self->panel.state))
        rl_state_say(self->panel.state, _("The note is saved with the run that it was begun on."));
}

void rl_note_panel_edit(RlNotePanel *self)
{
    rl_note_panel_save(self);
    const RlScene *scene = rl_panel_scene(self);
    if (rl_state_is_partial(self->panel.state)) {
        rl_state_say(self->panel.state, _("Notes can be made only once the whole file is read."));
        return;
    }
    RlNote draft = {0};
    if (!rl_scene_draft_note(scene, &draft)) {
        rl_state_say(self->panel.state, _("Select a call or a range first."));
        return;
    }
    discard(self);
    self->draft = draft;
    self->notebook = g_object_ref(rl_state_get_notebook(self->panel.state));
    g_autofree char *title = draft.on_call ? g_strdup_printf(_("Note on %s"), draft.function)
                                           : g_strdup(_("Note on the range"));
    gtk_label_set_text(self->title, title);
    gtk_editable_set_text(self->text, draft.text);
    gtk_widget_set_visible(self->remove, *draft.text != '\0');
    gtk_widget_set_visible(GTK_WIDGET(self), TRUE);
    gtk_widget_grab_focus(GTK_WIDGET(self->text));
}

static void close_bar(RlNotePanel *self)
{
    discard(self);
    gtk_widget_activate_action(GTK_WIDGET(self), "view.focus-timeline", NULL);
    gtk_widget_set_visible(GTK_WIDGET(self), FALSE);
}

static void on_save(RlNotePanel *self)
{
    rl_note_panel_save(self);
    close_bar(self);
}

static void on_remove(RlNotePanel *self)
{
    gtk_editable_set_text(self->text, "");
    on_save(self);
}

static gboolean on_key(RlNotePanel *self, guint key)
{
    if (key == GDK_KEY_Escape)
        close_bar(self);
    return key == GDK_KEY_Escape;
}

static void dispose(GObject *object)
{
    RlNotePanel *self = RL_NOTE_PANEL(object);
    G_OBJECT_CLASS(rl_note_panel_parent_class)->dispose(object);
    discard(self);
}

static void rl_note_panel_class_init(RlNotePanelClass *class)
{
    GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(class);
    G_OBJECT_CLASS(class)->dispose = dispose;
    gtk_widget_class_set_template_from_resource(widget_class, RL_RESOURCES "note.ui");
    gtk_widget_class_bind_template_child(widget_class, RlNotePanel, title);
    gtk_widget_class_bind_template_child(widget_class, RlNotePanel, text);
    gtk_widget_class_bind_template_child(widget_class, RlNotePanel, remove);
    gtk_widget_class_bind_template_callback(widget_class, on_save);
    gtk_widget_class_bind_template_callback(widget_class, on_remove);
}

static void rl_note_panel_init(RlNotePanel *self)
{
    gtk_widget_init_template(GTK_WIDGET(self));
    gtk_entry_set_max_length(GTK_ENTRY(self->text), RL_MAX_NOTE_CHARACTERS);
    RL_CONNECT(self, rl_add_controller(self, gtk_event_controller_key_new()), "key-pressed",
               on_key);
}
