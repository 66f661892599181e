/* Opens what is chosen, pasted or dropped. */
#include "simulate.h"
#include "state/actions.h"
#include "widgets/file-dialog.h"
#include "window-private.h"

#define RECENT_ON_EMPTY_PAGE 5

static void open_file(gpointer window, GFile *file)
{
    g_signal_emit_by_name(window, "open", file, NULL);
}

static void choose(GSimpleAction *action, GVariant *unused, gpointer window)
{
    rl_choose_files(window, _("Open a Capture"), TRUE, open_file, window);
}

static void open_uri(GSimpleAction *action, GVariant *uri, gpointer window)
{
    g_autoptr(GFile) file = g_file_new_for_uri(g_variant_get_string(uri, NULL));
    open_file(window, file);
}

/* An example is a file like any other, so that notes, reloading and Copy as Command can be tried
 * too. Where it cannot be written, opening it tells why. */
static void open_example(gpointer window, const char *name,
                         gboolean (*write)(const char *path, GError **error))
{
    g_autofree char *folder = g_build_filename(g_get_user_cache_dir(), "rankline", NULL);
    g_autoptr(GFile) file = g_file_new_build_filename(folder, name, NULL);
    g_autoptr(GError) error = NULL;
    g_mkdir_with_parents(folder, 0700);
    if (!write(g_file_peek_path(file), &error))
        g_message("%s", error->message);
    open_file(window, file);
}

static gboolean write_simulated(const char *path, GError **error)
{
    return rl_simulate_file(&(RlSimulation){.seed = 1, .calls = 60000, .tick_ns = RL_MS}, path,
                            error);
}

static gboolean write_real(const char *path, GError **error)
{
    g_autoptr(GBytes) bytes = g_resources_lookup_data("/org/rankline/Rankline/lanterns-example.xz",
                                                      G_RESOURCE_LOOKUP_FLAGS_NONE, error);
    return bytes && g_file_set_contents(path, g_bytes_get_data(bytes, NULL),
                                        (gssize)g_bytes_get_size(bytes), error);
}

static void open_simulated(GSimpleAction *action, GVariant *unused, gpointer window)
{
    open_example(window, "simulated-example.database", write_simulated);
}

static void open_real(GSimpleAction *action, GVariant *unused, gpointer window)
{
    open_example(window, "lanterns-example.xz", write_real);
}

/* The value holds files or text. */
static gboolean open_value(GtkWidget *window, const GValue *value)
{
    if (G_VALUE_HOLDS_STRING(value) && g_value_get_string(value)) {
        g_autoptr(GBytes) text =
            g_bytes_new(g_value_get_string(value), strlen(g_value_get_string(value)));
        g_signal_emit_by_name(window, "open", NULL, text);
    } else if (G_VALUE_HOLDS(value, GDK_TYPE_FILE_LIST)) {
        g_autoptr(GPtrArray) files = rl_distinct_captures(g_value_get_boxed(value));
        for (guint i = 0; i < files->len; i++)
            open_file(window, files->pdata[i]);
    }
    return TRUE;
}

static gboolean on_drop(GtkWidget *window, const GValue *files, double x, double y)
{
    GtkWidget *under = gtk_widget_pick(window, x, y, GTK_PICK_DEFAULT);
    GtkWidget *page = under ? gtk_widget_get_ancestor(under, rl_compare_panel_get_type()) : NULL;
    return page ? rl_compare_panel_drop(RL_COMPARE_PANEL(page), g_value_get_boxed(files), x)
                : open_value(window, files);
}

static void on_pasted(GObject *clipboard, GAsyncResult *result, gpointer data)
{
    g_autoptr(GtkWidget) window = data;
    const GValue *value = gdk_clipboard_read_value_finish(GDK_CLIPBOARD(clipboard), result, NULL);
    if (gtk_widget_get_realized(window) && value)
        open_value(window, value);
    else if (gtk_widget_get_realized(window))
        rl_state_say(((RlWindow *)window)->state, _("The clipboard holds no text."));
}

static void paste(GSimpleAction *action, GVariant *unused, gpointer window)
{
    GdkClipboard *clipboard = gtk_widget_get_clipboard(window);
    const gboolean files =
        gdk_content_formats_contain_gtype(gdk_clipboard_get_formats(clipboard), GDK_TYPE_FILE_LIST);
    gdk_clipboard_read_value_async(clipboard, files ? GDK_TYPE_FILE_LIST : G_TYPE_STRING,
                                   G_PRIORITY_DEFAULT, NULL, on_pasted, g_object_ref(window));
}

/* Most captures are called profile.database, so the folder is what tells them apart. */
static char *describe_recent(const char *uri)
{
    g_autoptr(GFile) file = g_file_new_for_uri(uri);
    g_autoptr(GFile) folder = g_file_get_parent(file);
    g_autofree char *name = rl_file_title(file);
    g_autofree char *place = folder ? rl_file_title(folder) : g_strdup("");
    return g_strdup_printf("%s — %s", name, place);
}

static void fill_recent_menu(GtkMenuButton *button, gpointer settings)
{
    g_auto(GStrv) uris = g_settings_get_strv(settings, "recent");
    g_autoptr(GMenu) menu = g_menu_new();
    for (char **uri = uris; *uri; uri++) {
        g_autofree char *text = describe_recent(*uri);
        g_autoptr(GString) label = g_string_new(text);
        g_string_replace(label, "_", "__", 0);
        g_autoptr(GMenuItem) item = g_menu_item_new(label->str, NULL);
        g_menu_item_set_action_and_target(item, "win.open-uri", "s", *uri);
        g_menu_append_item(menu, item);
    }
    if (!*uris)
        g_menu_append(menu, _("No recent captures"), "win.none");
    gtk_menu_button_set_menu_model(button, G_MENU_MODEL(menu));
}

static void fill_recent_box(GtkBox *box, GSettings *settings)
{
    g_auto(GStrv) uris = g_settings_get_strv(settings, "recent");
    gtk_widget_set_visible(GTK_WIDGET(box), *uris != NULL);
    for (guint i = 0; i < RECENT_ON_EMPTY_PAGE && uris[i]; i++) {
        g_autofree char *text = describe_recent(uris[i]);
        GtkWidget *button =
            g_object_new(GTK_TYPE_BUTTON, "label", text, "has-frame", FALSE, "action-target",
                         g_variant_new_string(uris[i]), "action-name", "win.open-uri", NULL);
        gtk_label_set_ellipsize(GTK_LABEL(gtk_button_get_child(GTK_BUTTON(button))),
                                PANGO_ELLIPSIZE_MIDDLE);
        gtk_box_append(box, button);
    }
}

void rl_window_add_opening(RlWindow *self)
{
    static const GActionEntry actions[] = {
        RL_ACTION("open", choose, NULL), RL_ACTION("open-uri", open_uri, "s"),
        RL_ACTION("example", open_simulated, NULL), RL_ACTION("real-example", open_real, NULL),
        RL_ACTION("paste", paste, NULL)};
    g_action_map_add_action_entries(G_ACTION_MAP(self), actions, G_N_ELEMENTS(actions), self);
    gtk_menu_button_set_create_popup_func(self->recent_button, fill_recent_menu,
                                          rl_state_get_settings(self->state), NULL);
    if (!rl_document_is_loading(self->document) && !rl_state_get_scene(self->state))
        fill_recent_box(self->recent, rl_state_get_settings(self->state));
    else
        gtk_widget_set_visible(GTK_WIDGET(self->recent), FALSE);
    GtkDropTarget *drop =
        rl_add_controller(self, gtk_drop_target_new(GDK_TYPE_FILE_LIST, GDK_ACTION_COPY));
    RL_CONNECT(self, drop, "drop", on_drop);
}
