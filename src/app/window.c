/* The window's frame: which page it shows, and where each panel goes. */
#include "window.h"

#include "export.h"
#include "shortcuts.h"

struct _RlWindow {
    GtkApplicationWindow parent;
    RlDocument *document;
    gboolean furnished;
    GtkStack *stack;
    GtkNotebook *pages;
    GtkPaned *rows, *columns;
    GtkLabel *loading_title, *failure_title, *failure;
    GtkMenuButton *recent_button, *times_button, *export_button, *main_button;
    GtkBox *axes, *tools, *bars, *timeline, *details, *status, *loading, *hide, *recent;
};

G_DEFINE_FINAL_TYPE(RlWindow, rl_window, GTK_TYPE_APPLICATION_WINDOW)

RlDocument *rl_window_document(RlWindow *self)
{
    return self->document;
}

/* A page is built when it is first shown, which keeps the start quick. */
static void on_page_shown(RlWindow *self, GtkWidget *page, guint number)
{
    static void (*const builders[])(RlState *, GtkBox *) = {
        rl_calls_panel_new,  rl_functions_panel_new, rl_flame_panel_new,
        rl_frames_panel_new, rl_counters_panel_new,  rl_compare_panel_new};
    if (self->document && !gtk_widget_get_first_child(page))
        builders[number](self->document->state, GTK_BOX(page));
}

static gboolean build_first_page(GtkWidget *widget, GdkFrameClock *clock, gpointer frames_left)
{
    RlWindow *self = RL_WINDOW(widget);
    if (--*(int *)frames_left > 0)
        return G_SOURCE_CONTINUE;
    on_page_shown(self, gtk_notebook_get_nth_page(self->pages, 0), 0);
    return G_SOURCE_REMOVE;
}

/* The timeline is on screen a frame before the call tree, whose rows are slow to make. */
static void furnish(RlWindow *self)
{
    RlState *state = self->document->state;
    self->furnished = TRUE;
    gtk_widget_insert_action_group(GTK_WIDGET(self), "view", G_ACTION_GROUP(state->actions));
    rl_banners_panel_new(state, self->bars);
    rl_search_panel_new(state, self->bars);
    rl_note_panel_new(state, self->bars);
    rl_timeline_panel_new(state, self->timeline);
    rl_details_panel_new(state, self->details);
    rl_status_panel_new(state, self->status);
    rl_hide_panel_new(state, self->hide);
    g_signal_connect_swapped(self->pages, "switch-page", G_CALLBACK(on_page_shown), self);
    gtk_widget_add_tick_callback(GTK_WIDGET(self), build_first_page,
                                 g_memdup2(&(int){2}, sizeof(int)), g_free);
    gtk_widget_set_visible(GTK_WIDGET(self->axes), TRUE);
    gtk_widget_set_visible(GTK_WIDGET(self->tools), TRUE);
    gtk_stack_set_visible_child_name(self->stack, "capture");
    gtk_widget_activate_action(GTK_WIDGET(self), "view.focus-timeline", NULL);
}

static GSimpleAction *find_action(RlWindow *self, const char *name)
{
    return G_SIMPLE_ACTION(g_action_map_lookup_action(G_ACTION_MAP(self), name));
}

static void on_state_changed(RlWindow *self, guint changes)
{
    const RlDocument *document = self->document;
    const RlScene *scene = document->state->scene;
    if (!(changes & RL_CHANGED_DOCUMENT))
        return;
    gtk_window_set_title(GTK_WINDOW(self), document->title ? document->title : "Rankline");
    g_simple_action_set_enabled(find_action(self, "reload"),
                                document->title && rl_document_can_reload(document));
    g_simple_action_set_enabled(find_action(self, "listing"), scene &&
                                                                  scene->source->facts->estimated &&
                                                                  rl_document_can_reload(document));
    if (scene) {
        g_simple_action_set_state(find_action(self, "listing"),
                                  g_variant_new_string(rl_listing_words[scene->listing]));
        if (!self->furnished)
            furnish(self);
        return;
    }
    g_autofree char *heading =
        document->title ? g_strdup_printf(document->loading ? _("Opening %s") : _("Cannot Open %s"),
                                          document->title)
                        : NULL;
    gtk_label_set_text(document->loading ? self->loading_title : self->failure_title, heading);
    gtk_label_set_text(self->failure, document->failure);
    gtk_stack_set_visible_child_name(self->stack, document->loading   ? "loading"
                                                  : document->failure ? "failure"
                                                                      : "empty");
}

static void reload(GSimpleAction *action, GVariant *listing, gpointer self)
{
    rl_document_reload(RL_WINDOW(self)->document,
                       listing ? g_variant_get_string(listing, NULL) : NULL);
}

static void show_page(GSimpleAction *action, GVariant *number, gpointer data)
{
    RlWindow *self = data;
    if (!self->furnished)
        return;
    gtk_notebook_set_current_page(self->pages, g_variant_get_int32(number));
    GtkWidget *page = gtk_notebook_get_nth_page(self->pages, g_variant_get_int32(number));
    gtk_root_set_focus(GTK_ROOT(self), NULL);
    gtk_widget_child_focus(page, GTK_DIR_TAB_FORWARD);
}

static void show_shortcuts(GSimpleAction *action, GVariant *unused, gpointer self)
{
    rl_shortcuts_show(self);
}

static void show_about(GSimpleAction *action, GVariant *unused, gpointer self)
{
    gtk_show_about_dialog(self, "program-name", "Rankline", "version", RL_VERSION, "logo-icon-name",
                          RL_APP_ID, "license-type", GTK_LICENSE_MIT_X11, "comments",
                          _("A timeline viewer for the call captures of Vivante GPU drivers"),
                          "copyright", _("© The Rankline developers"), NULL);
}

static void add_setting_actions(RlWindow *self, GSettings *settings)
{
    static const char *const keys[] = {"timestamps", "units", "flat", "fold", "theme"};
    for (gsize i = 0; i < G_N_ELEMENTS(keys); i++) {
        g_autoptr(GAction) action = g_settings_create_action(settings, keys[i]);
        g_action_map_add_action(G_ACTION_MAP(self), action);
    }
}

static void save_geometry(RlWindow *self)
{
    GSettings *settings = self->document->state->settings;
    int width, height;
    gtk_window_get_default_size(GTK_WINDOW(self), &width, &height);
    g_settings_set(settings, "window-size", "(ii)", width, height);
    g_settings_set_boolean(settings, "maximized", gtk_window_is_maximized(GTK_WINDOW(self)));
    if (self->furnished)
        g_settings_set(settings, "panes", "(ii)", gtk_paned_get_position(self->rows),
                       gtk_widget_get_width(GTK_WIDGET(self->details)));
}

/* A remembered size can come from a larger screen. */
static void restore_geometry(RlWindow *self, GSettings *settings)
{
    int width, height, timeline_height, details_width;
    GdkRectangle screen = {.width = G_MAXINT, .height = G_MAXINT};
    g_autoptr(GdkMonitor) monitor = g_list_model_get_item(
        gdk_display_get_monitors(gtk_widget_get_display(GTK_WIDGET(self))), 0);
    if (monitor)
        gdk_monitor_get_geometry(monitor, &screen);
    g_settings_get(settings, "window-size", "(ii)", &width, &height);
    g_settings_get(settings, "panes", "(ii)", &timeline_height, &details_width);
    width = MIN(width, screen.width);
    height = MIN(height, screen.height);
    gtk_window_set_default_size(GTK_WINDOW(self), width, height);
    gtk_paned_set_position(self->rows, height < screen.height
                                           ? timeline_height
                                           : MIN(timeline_height, height * 9 / 20));
    gtk_paned_set_position(self->columns, width - MIN(details_width, width / 3) - 1);
    g_object_set(self, "maximized", g_settings_get_boolean(settings, "maximized"), NULL);
}

static void close_document(RlWindow *self)
{
    if (!self->document)
        return;
    gtk_widget_insert_action_group(GTK_WIDGET(self), "view", NULL);
    rl_document_free(g_steal_pointer(&self->document));
}

static gboolean close_request(GtkWindow *window)
{
    save_geometry(RL_WINDOW(window));
    return GTK_WINDOW_CLASS(rl_window_parent_class)->close_request(window);
}

/* A window can outlive its closing, as long as anything refers to it. */
static void unrealize(GtkWidget *widget)
{
    close_document(RL_WINDOW(widget));
    GTK_WIDGET_CLASS(rl_window_parent_class)->unrealize(widget);
}

static void dispose(GObject *object)
{
    close_document(RL_WINDOW(object));

    G_OBJECT_CLASS(rl_window_parent_class)->dispose(object);
}

static void rl_window_class_init(RlWindowClass *class)
{
    GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(class);
    G_OBJECT_CLASS(class)->dispose = dispose;
    GTK_WINDOW_CLASS(class)->close_request = close_request;
    widget_class->unrealize = unrealize;
    gtk_widget_class_set_template_from_resource(widget_class, RL_RESOURCES "window.ui");
#define CHILD(name)                                                                                \
    {                                                                                              \
#name, G_STRUCT_OFFSET(RlWindow, name)                                                     \
    }
    static const struct {
        const char *id;
        gssize offset;
    } children[] = {
        CHILD(stack),         CHILD(pages),         CHILD(rows),        CHILD(columns),
        CHILD(loading_title), CHILD(failure_title), CHILD(failure),     CHILD(recent_button),
        CHILD(times_button),  CHILD(export_button), CHILD(main_button), CHILD(axes),
        CHILD(tools),         CHILD(bars),          CHILD(timeline),    CHILD(details),
        CHILD(status),        CHILD(loading),       CHILD(hide),        CHILD(recent)};
#undef CHILD
    for (gsize i = 0; i < G_N_ELEMENTS(children); i++)
        gtk_widget_class_bind_template_child_full(widget_class, children[i].id, FALSE,
                                                  children[i].offset);
}

static void rl_window_init(RlWindow *self)
{
    static const GActionEntry actions[] = {
        RL_ACTION("reload", reload, NULL),
        RL_ACTION("page", show_page, "i"),
        RL_ACTION("shortcuts", show_shortcuts, NULL),
        RL_ACTION("about", show_about, NULL),
        {.name = "listing", .parameter_type = "s", .state = "'auto'", .change_state = reload}};
    gtk_widget_init_template(GTK_WIDGET(self));
    g_action_map_add_action_entries(G_ACTION_MAP(self), actions, G_N_ELEMENTS(actions), self);
    rl_set_lazy_menu(self->times_button, "times");
    rl_set_lazy_menu(self->export_button, "export");
    rl_set_lazy_menu(self->main_button, "main");
    rl_shortcuts_attach(GTK_WIDGET(self), RL_KEYS_WINDOW);
    GtkWidget *button = gtk_widget_get_first_child(GTK_WIDGET(self->axes));
    for (RlAxisKind kind = 0; button; kind++, button = gtk_widget_get_next_sibling(button))
        gtk_widget_set_tooltip_text(button, rl_axis_explanation(kind));
}

RlWindow *rl_window_new(GtkApplication *application, RlDocument *document)
{
    RlWindow *self = g_object_new(RL_TYPE_WINDOW, "application", application, NULL);
    RlState *state = document->state;
    self->document = document;
    add_setting_actions(self, state->settings);
    rl_actions_add_navigation(state);
    rl_actions_add_filters(state);
    rl_actions_add_export(state, GTK_WIDGET(self));
    rl_window_add_opening(self, self->recent_button, self->recent);
    rl_progress_panel_new(state, self->loading);
    restore_geometry(self, state->settings);
    g_signal_connect_object(state, "changed", G_CALLBACK(on_state_changed), self,
                            G_CONNECT_SWAPPED);
    rl_state_announce(state, RL_CHANGED_ALL);
    gtk_window_present(GTK_WINDOW(self));
    return self;
}
