/* Runs GTK's file choosers. */
#include "file-dialog.h"

#include <glib/gi18n-lib.h>
#include <rankline/formats/load.h>

typedef struct {
    RlFileChosen chosen;
    gpointer data;
} Request;

GPtrArray *rl_distinct_captures(const GSList *files)
{
    GPtrArray *distinct = g_ptr_array_new_with_free_func(g_object_unref);
    g_autoptr(GHashTable) seen =
        g_hash_table_new_full(g_file_hash, (GEqualFunc)g_file_equal, g_object_unref, NULL);
    for (const GSList *each = files; each; each = each->next)
        /* Looking at a remote file could hold the main loop. */
        if (!files->next || !g_file_is_native(each->data) ||
            g_hash_table_add(seen, rl_file_resolve(each->data)))
            g_ptr_array_add(distinct, g_object_ref(each->data));
    return distinct;
}

static void on_response(GtkNativeDialog *dialog, int response, const Request *request)
{
    g_autoptr(GtkNativeDialog) kept = g_object_ref(dialog);
    g_autoptr(GListModel) files = gtk_file_chooser_get_files(GTK_FILE_CHOOSER(kept));
    g_object_set_data(G_OBJECT(gtk_native_dialog_get_transient_for(dialog)), "file-dialog", NULL);
    if (response != GTK_RESPONSE_ACCEPT)
        return;
    g_autoslist(GFile) list = NULL;
    for (guint i = g_list_model_get_n_items(files); i > 0; i--)
        list = g_slist_prepend(list, g_list_model_get_item(files, i - 1));
    g_autoptr(GPtrArray) distinct = rl_distinct_captures(list);
    for (guint i = 0; i < distinct->len; i++)
        request->chosen(request->data, distinct->pdata[i]);
}

static void close_dialog(gpointer dialog)
{
    gtk_native_dialog_destroy(dialog);
    g_object_unref(dialog);
}

static GtkFileChooser *new_dialog(GtkWidget *widget, const char *title, GtkFileChooserAction action,
                                  Request request)
{
    GtkWindow *window = GTK_WINDOW(gtk_widget_get_root(widget));
    GtkFileChooserNative *dialog = gtk_file_chooser_native_new(title, window, action, NULL, NULL);
    Request *kept = g_memdup2(&request, sizeof request);
    gtk_native_dialog_set_modal(GTK_NATIVE_DIALOG(dialog), TRUE);
    g_object_set_data_full(G_OBJECT(dialog), "request", kept, g_free);
    g_object_set_data_full(G_OBJECT(window), "file-dialog", dialog, close_dialog);
    g_signal_connect(dialog, "response", G_CALLBACK(on_response), kept);
    return GTK_FILE_CHOOSER(dialog);
}

/* There is no filter: a capture is told by its content, and can have any name. */
void rl_choose_files(GtkWidget *widget, const char *title, gboolean several, RlFileChosen chosen,
                     gpointer data)
{
    GtkFileChooser *dialog =
        new_dialog(widget, title, GTK_FILE_CHOOSER_ACTION_OPEN, (Request){chosen, data});
    gtk_file_chooser_set_select_multiple(dialog, several);
    gtk_native_dialog_show(GTK_NATIVE_DIALOG(dialog));
}

void rl_choose_destination(GtkWidget *widget, const char *suggested_name, RlFileChosen chosen,
                           gpointer data, GDestroyNotify free_data)
{
    GtkFileChooser *dialog =
        new_dialog(widget, _("Export"), GTK_FILE_CHOOSER_ACTION_SAVE, (Request){chosen, data});
    g_object_set_data_full(G_OBJECT(dialog), "data", data, free_data);
    gtk_file_chooser_set_current_name(dialog, suggested_name);
    gtk_native_dialog_show(GTK_NATIVE_DIALOG(dialog));
}
