/* The list of notes, and the offer to undo a deletion. It is hidden while it has neither. */
#include <rankline/export/picture.h>

#include "app/panels/panels.h"
#include "app/state/actions.h"

struct _RlNotesPanel {
    RlPanel panel;
    GtkWidget *scroller, *offer;
    GtkListBox *list;
    GtkLabel *deleted;
    GArray *listed; /* RlNote, for each row: the scene's, then those that have lost their place */
    char *declined; /* the id of the deleted note whose offer was closed */
};

G_DEFINE_FINAL_TYPE(RlNotesPanel, rl_notes_panel, RL_TYPE_PANEL)

static const RlNote *note_of(const RlNotesPanel *self, GtkWidget *part)
{
    GtkListBoxRow *row = GTK_LIST_BOX_ROW(gtk_widget_get_ancestor(part, GTK_TYPE_LIST_BOX_ROW));
    return &g_array_index(self->listed, RlNote, gtk_list_box_row_get_index(row));
}

static void on_row_activated(RlNotesPanel *self, GtkWidget *row)
{
    rl_notes_select(self->panel.state, note_of(self, row), TRUE);
}

static void on_edit(RlNotesPanel *self, GtkWidget *button)
{
    on_row_activated(self, button);
    gtk_widget_activate_action(GTK_WIDGET(self), "view.note", NULL);
}

static void on_delete(RlNotesPanel *self, GtkWidget *button)
{
    rl_notes_delete(self->panel.state, note_of(self, button));
}

static GtkWidget *add_button(GtkWidget *box, const char *icon, const char *name)
{
    GtkWidget *button = g_object_new(GTK_TYPE_BUTTON, "icon-name", icon, "tooltip-text", name,
                                     "has-frame", FALSE, "valign", GTK_ALIGN_CENTER, NULL);
    gtk_accessible_update_property(GTK_ACCESSIBLE(button), GTK_ACCESSIBLE_PROPERTY_LABEL, name, -1);
    gtk_box_append(GTK_BOX(box), button);
    return button;
}

static char *describe_place(const RlScene *scene, const RlNote *note)
{
    const RlShortText length = rl_caption_note_length(scene, note);
    return note->on_call ? g_strdup_printf("%s · %s", length.text, note->function)
                         : g_strdup_printf(_("%s · a range"), length.text);
}

static void add_row(RlNotesPanel *self, const RlNote *note, gboolean placed)
{
    g_autofree char *place = placed ? describe_place(rl_panel_scene(self), note)
                                    : g_strdup(_("Its call is not where it was"));
    g_autofree char *markup = g_markup_printf_escaped(
        "%s\n<small><span alpha='70%%'>%s</span></small>", note->text, place);
    g_autofree char *tooltip = g_strjoin("\n", note->text, place, NULL);
    GtkWidget *box = g_object_new(GTK_TYPE_BOX, "margin-start", 10, NULL);
    gtk_box_append(GTK_BOX(box), g_object_new(GTK_TYPE_LABEL, "use-markup", TRUE, "label", markup,
                                              "tooltip-text", tooltip, "xalign", 0.0, "hexpand",
                                              TRUE, "ellipsize", PANGO_ELLIPSIZE_END, NULL));
    if (placed)
        RL_CONNECT(self, add_button(box, "document-edit-symbolic", _("Edit the note")), "clicked",
                   on_edit);
    RL_CONNECT(self, add_button(box, "user-trash-symbolic", _("Delete the note")), "clicked",
               on_delete);
    g_array_append_vals(self->listed, (RlNote[]){rl_note_copy(note)}, 1);
    gtk_list_box_append(self->list, rl_activate_on_enter(g_object_new(
                                        GTK_TYPE_LIST_BOX_ROW, "child", box, "activatable", placed,
                                        "selectable", placed, NULL)));
}

static void mark_selected(RlNotesPanel *self)
{
    const RlNote *note = rl_scene_selected_note(rl_panel_scene(self));
    const guint index = note ? rl_notes_find(self->listed, note->id) : RL_NONE;
    GtkListBoxRow *row =
        index == RL_NONE ? NULL : gtk_list_box_get_row_at_index(self->list, (int)index);
    gtk_list_box_select_row(self->list, row);
    graphene_rect_t bounds;
    if (row && gtk_widget_compute_bounds(GTK_WIDGET(row), GTK_WIDGET(self->list), &bounds) &&
        bounds.size.height > 0)
        gtk_adjustment_clamp_page(gtk_list_box_get_adjustment(self->list), bounds.origin.y,
                                  bounds.origin.y + bounds.size.height);
}

/* Else the keys would go nowhere once the focused widget is gone. */
static void give_up_focus(RlNotesPanel *self)
{
    if (gtk_widget_get_state_flags(GTK_WIDGET(self)) & GTK_STATE_FLAG_FOCUS_WITHIN)
        gtk_widget_activate_action(GTK_WIDGET(self), "view.focus-timeline", NULL);
}

static void show_offer(RlNotesPanel *self)
{
    const RlNote *deleted = rl_notebook_get_deleted(rl_state_get_notebook(self->panel.state));
    const gboolean offered = deleted && g_strcmp0(deleted->id, self->declined) != 0;
    g_autofree char *text = offered ? g_strdup_printf(_("Deleted “%s”"), deleted->text) : NULL;
    gtk_label_set_text(self->deleted, text);
    gtk_widget_set_visible(self->offer, offered);
    gtk_widget_set_visible(GTK_WIDGET(self), offered || self->listed->len > 0);
}

static void on_decline(RlNotesPanel *self)
{
    give_up_focus(self);
    g_free(self->declined);
    self->declined =
        g_strdup(rl_notebook_get_deleted(rl_state_get_notebook(self->panel.state))->id);
    show_offer(self);
}

static void refresh(RlNotesPanel *self)
{
    const GArray *placed = rl_panel_scene(self)->notes,
                 *all = rl_notebook_get_notes(rl_state_get_notebook(self->panel.state));
    give_up_focus(self);
    for (GtkListBoxRow *row; (row = gtk_list_box_get_row_at_index(self->list, 0));)
        gtk_list_box_remove(self->list, GTK_WIDGET(row));
    g_array_set_size(self->listed, 0);
    for (guint i = 0; i < placed->len; i++)
        add_row(self, &g_array_index(placed, RlNote, i), TRUE);
    for (guint i = 0; i < all->len; i++)
        if (rl_notes_find(placed, g_array_index(all, RlNote, i).id) == RL_NONE)
            add_row(self, &g_array_index(all, RlNote, i), FALSE);
    if (rl_notes_find(all, self->declined) != RL_NONE)
        g_clear_pointer(&self->declined, g_free);
    gtk_widget_set_visible(self->scroller, self->listed->len > 0);
    mark_selected(self);
    show_offer(self);
}

static void attach(RlPanel *panel, RlState *state)
{
    RlNotesPanel *self = RL_NOTES_PANEL(panel);
    RL_CONNECT(self, state, "notify::notes", refresh);
    RL_CONNECT(self, state, "notify::call", mark_selected);
    RL_CONNECT(self, state, "notify::range", mark_selected);
    refresh(self);
}

static void dispose(GObject *object)
{
    RlNotesPanel *self = RL_NOTES_PANEL(object);
    G_OBJECT_CLASS(rl_notes_panel_parent_class)->dispose(object);
    g_clear_pointer(&self->listed, g_array_unref);
    g_clear_pointer(&self->declined, g_free);
}

static void rl_notes_panel_class_init(RlNotesPanelClass *class)
{
    GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(class);
    class->parent_class.attach = attach;
    G_OBJECT_CLASS(class)->dispose = dispose;
    gtk_widget_class_set_template_from_resource(widget_class, RL_RESOURCES "notes.ui");
    gtk_widget_class_bind_template_child(widget_class, RlNotesPanel, scroller);
    gtk_widget_class_bind_template_child(widget_class, RlNotesPanel, list);
    gtk_widget_class_bind_template_child(widget_class, RlNotesPanel, offer);
    gtk_widget_class_bind_template_child(widget_class, RlNotesPanel, deleted);
    gtk_widget_class_bind_template_callback(widget_class, on_row_activated);
    gtk_widget_class_bind_template_callback(widget_class, on_decline);
}

static void rl_notes_panel_init(RlNotesPanel *self)
{
    self->listed = rl_notes_new();
    gtk_widget_init_template(GTK_WIDGET(self));
    gtk_list_box_set_adjustment(
        self->list, gtk_scrolled_window_get_vadjustment(GTK_SCROLLED_WINDOW(self->scroller)));
}
