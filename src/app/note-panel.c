/* The bar in which a note is typed. */
#include "panel.h"

typedef struct {
    RlPanel panel;
    GtkEditable *text;
} Note;

static void edit_note(GSimpleAction *action, GVariant *unused, gpointer data)
{
    Note *self = data;
    const RlScene *scene = self->panel.state->scene;
    RlRange range;
    if (!rl_scene_selection(scene, &range)) {
        rl_state_say(self->panel.state, _("Select a call or a range first."));
        return;
    }
    const RlNote *note = rl_scene_selected_note(scene);
    g_autofree char *title =
        scene->has_range
            ? g_strdup(_("Note on the range"))
            : g_strdup_printf(_("Note on %s"), rl_call_name(scene->capture, scene->selected));
    gtk_label_set_text(rl_panel_get(&self->panel, "title"), title);
    gtk_editable_set_text(self->text, note ? note->text : "");
    gtk_widget_set_visible(rl_panel_get(&self->panel, "delete"), note != NULL);
    gtk_widget_set_visible(self->panel.root, TRUE);
    gtk_widget_grab_focus(GTK_WIDGET(self->text));
}

static void close_bar(Note *self)
{
    gtk_widget_activate_action(self->panel.root, "view.focus-timeline", NULL);
    gtk_widget_set_visible(self->panel.root, FALSE);
}

static void on_save(Note *self)
{
    rl_scene_annotate(self->panel.state->scene, gtk_editable_get_text(self->text));
    close_bar(self);
    rl_state_announce(self->panel.state, RL_CHANGED_NOTES);
}

static void on_delete(Note *self)
{
    gtk_editable_set_text(self->text, "");
    on_save(self);
}

static gboolean on_key(Note *self, guint key)
{
    if (key == GDK_KEY_Escape)
        close_bar(self);
    return key == GDK_KEY_Escape;
}

/* A note belongs to what was selected when it was begun. */
static void update(gpointer data, guint changes)
{
    Note *self = data;
    if (gtk_widget_get_visible(self->panel.root))
        close_bar(self);
}

void rl_note_panel_new(RlState *state, GtkBox *box)
{
    static const RlPanelType type = {"note", sizeof(Note), RL_CHANGED_CALL | RL_CHANGED_RANGE,
                                     TRUE,   update,       NULL};
    static const GActionEntry actions[] = {RL_ACTION("note", edit_note, NULL)};
    Note *self = rl_panel_new(&type, state, box);
    self->text = rl_panel_get(&self->panel, "text");
    gtk_entry_set_max_length(GTK_ENTRY(self->text), RL_MAX_NOTE_CHARACTERS);
    RL_CONNECT(self, self->text, "activate", on_save);
    RL_CONNECT(self, rl_panel_get(&self->panel, "save"), "clicked", on_save);
    RL_CONNECT(self, rl_panel_get(&self->panel, "delete"), "clicked", on_delete);
    RL_CONNECT(self, rl_add_controller(self->panel.root, gtk_event_controller_key_new()),
               "key-pressed", on_key);
    g_action_map_add_action_entries(G_ACTION_MAP(state->actions), actions, G_N_ELEMENTS(actions),
                                    self);
    rl_panel_start(&self->panel);
}
