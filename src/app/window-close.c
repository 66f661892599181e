/* Asks before a window closes with something unsaved. */
#include "window-private.h"

/* Returns its window. The question lives until its signal's handlers have run, and must not point
 * to a window that has gone by then. */
static GtkWindow *dismiss(GtkWindow *question)
{
    GtkWindow *window = gtk_window_get_transient_for(question);
    gtk_window_set_transient_for(question, NULL);
    gtk_window_destroy(question);
    return window;
}

static void on_answer(GtkWindow *question, int answer)
{
    GtkWindow *window = dismiss(question);
    if (window && answer == GTK_RESPONSE_ACCEPT)
        gtk_window_destroy(window);
}

static GtkDialog *ask(GtkWindow *window, const char *title, const char *detail, const char *anyway)
{
    GtkDialog *question =
        g_object_new(GTK_TYPE_MESSAGE_DIALOG, "transient-for", window, "modal", TRUE,
                     "destroy-with-parent", TRUE, "text", title, "secondary-text", detail, NULL);
    gtk_dialog_add_button(question, _("Keep the Window Open"), GTK_RESPONSE_CANCEL);
    gtk_widget_add_css_class(gtk_dialog_add_button(question, anyway, GTK_RESPONSE_ACCEPT),
                             "destructive-action");
    gtk_dialog_set_default_response(question, GTK_RESPONSE_CANCEL);
    g_signal_connect(question, "response", G_CALLBACK(on_answer), NULL);
    gtk_window_present(GTK_WINDOW(question));
    return question;
}

/* An export that failed has put up a banner, which the user must see. */
static void on_tasks_changed(GtkWindow *question)
{
    RlWindow *self = (RlWindow *)gtk_window_get_transient_for(question);
    if (!self || rl_task_group_is_running(rl_state_get_exports(self->state), NULL))
        return;
    g_autofree char *problem = NULL;
    g_object_get(self->state, "problem", &problem, NULL);
    const gboolean failed =
        g_strcmp0(problem, g_object_get_data(G_OBJECT(question), "problem")) != 0;
    dismiss(question);
    if (!failed)
        gtk_window_close(GTK_WINDOW(self));
}

static gboolean is_asking(GtkWindow *window)
{
    g_autoptr(GList) windows = gtk_window_list_toplevels();
    for (const GList *other = windows; other; other = other->next)
        if (GTK_IS_MESSAGE_DIALOG(other->data) &&
            gtk_window_get_transient_for(other->data) == window)
            return TRUE;
    return FALSE;
}

gboolean rl_window_may_close(RlWindow *self)
{
    GtkWindow *window = GTK_WINDOW(self);
    g_autoptr(GError) error = NULL;
    if (is_asking(window))
        return FALSE;
    if (!rl_document_flush(self->document, &error)) {
        g_autofree char *cause = g_utf8_make_valid(error->message, -1);
        ask(window, _("Some notes are not saved"), cause, _("Close Without Them"));
        return FALSE;
    }
    if (!rl_task_group_is_running(rl_state_get_exports(self->state), NULL))
        return TRUE;
    GtkDialog *question = ask(window, _("An export is still being written"),
                              _("The window will close when it is done."), _("Close Without It"));
    char *problem;
    g_object_get(self->state, "problem", &problem, NULL);
    g_object_set_data_full(G_OBJECT(question), "problem", problem, g_free);
    RL_CONNECT(question, rl_state_get_tasks(self->state), "changed", on_tasks_changed);
    return FALSE;
}
