/* The window's frame: which page it shows, and where each panel goes. */
#include <rankline/capture/sample-set.h>

#include "state/actions.h"
#include "widgets/shortcuts.h"
#include "window-private.h"

G_DEFINE_FINAL_TYPE(RlWindow, rl_window, GTK_TYPE_APPLICATION_WINDOW)

RlDocument *rl_window_document(RlWindow *self)
{
    return self->document;
}

/* Returns `page`. */
static gpointer turn_to(RlWindow *self, gpointer page)
{
    gtk_widget_set_visible(gtk_paned_get_end_child(self->rows), TRUE);
    gtk_notebook_set_current_page(self->pages, gtk_notebook_page_num(self->pages, page));
    return page;
}

/* Focuses the timeline, or the flame graph if the capture has no timeline. */
static void focus_timeline(GSimpleAction *action, GVariant *unused, gpointer data)
{
    RlWindow *self = data;
    if (gtk_widget_get_visible(GTK_WIDGET(self->timeline)))
        rl_timeline_panel_focus(self->timeline);
    else
        rl_flame_panel_focus(turn_to(self, self->flame_page));
}

static void scroll(GSimpleAction *action, GVariant *direction, gpointer self)
{
    rl_timeline_panel_turn_page(RL_WINDOW(self)->timeline, g_variant_get_int32(direction));
}

static void search(GSimpleAction *action, GVariant *unused, gpointer self)
{
    rl_search_panel_open(RL_WINDOW(self)->search_bar);
}

static void edit_note(GSimpleAction *action, GVariant *unused, gpointer self)
{
    rl_note_panel_edit(RL_WINDOW(self)->note_bar);
}

static void show_findings(GSimpleAction *action, GVariant *unused, gpointer data)
{
    RlWindow *self = data;
    gtk_widget_set_visible(GTK_WIDGET(self->side), TRUE);
    /* With nothing selected, the side pane turns to the findings. */
    rl_state_select_range(self->state, NULL);
    rl_state_select(self->state, RL_NO_CALL, FALSE);
    gtk_root_set_focus(GTK_ROOT(self), NULL);
    gtk_widget_child_focus(GTK_WIDGET(self->side_pages), GTK_DIR_TAB_FORWARD);
}

static void compare_with(GSimpleAction *action, GVariant *uri, gpointer self)
{
    g_autoptr(GFile) file = g_file_new_for_uri(g_variant_get_string(uri, NULL));
    rl_compare_panel_open(turn_to(self, RL_WINDOW(self)->compare_page), file);
}

/* Adds the actions that need a capture. */
static void add_view_actions(RlWindow *self)
{
    static const GActionEntry entries[] = {RL_ACTION("focus-timeline", focus_timeline, NULL),
                                           RL_ACTION("scroll", scroll, "i"),
                                           RL_ACTION("search", search, NULL),
                                           RL_ACTION("note", edit_note, NULL),
                                           RL_ACTION("compare-with", compare_with, "s"),
                                           RL_ACTION("findings", show_findings, NULL)};
    g_autoptr(GSimpleActionGroup) group = g_simple_action_group_new();
    GActionMap *map = G_ACTION_MAP(group);
    g_action_map_add_action_entries(map, entries, G_N_ELEMENTS(entries), self);
    rl_actions_add_navigation(map, self->state);
    rl_actions_add_filters(map, self->state);
    rl_actions_add_notes(map, self->state);
    rl_window_add_export(self, map);
    rl_actions_add_history(map, self->state);
    rl_actions_enable(map, self->state);
    rl_banners_panel_watch(self->banners, self->document, map);
    gtk_widget_insert_action_group(GTK_WIDGET(self), "view", G_ACTION_GROUP(group));
}

static void offer_events(RlWindow *self)
{
    const RlCapture *source = rl_state_get_scene(self->state)->data->source;
    g_auto(GStrv) events = rl_capture_events(source);
    gtk_widget_set_visible(GTK_WIDGET(self->event_button), *events != NULL);
    if (!*events)
        return;
    g_autoptr(GMenu) menu = g_menu_new();
    for (char **event = events; *event; event++) {
        /* A single underscore would mark a mnemonic. */
        g_autoptr(GString) label = g_string_new(*event);
        g_string_replace(label, "_", "__", 0);
        g_autoptr(GMenuItem) item = g_menu_item_new(label->str, NULL);
        g_menu_item_set_action_and_target(item, "view.event", "s", *event);
        g_menu_append_item(menu, item);
    }
    gtk_menu_button_set_menu_model(self->event_button, G_MENU_MODEL(menu));
}

static void suit_capture(RlWindow *self)
{
    const RlFacts *facts = rl_state_get_scene(self->state)->data->capture->facts;
    offer_events(self);
    rl_window_show_timeline(self, rl_has(facts, RL_TIME_ORDER));
}

/* The side pane has the details of the selection or, with none, the findings. */
static void turn_side(RlWindow *self)
{
    RlRange range;
    const gboolean details = rl_scene_selection(rl_state_get_scene(self->state), &range) &&
                             !rl_state_get_scene(self->state)->finding;
    gtk_stack_set_visible_child(self->side_pages,
                                details ? self->details : GTK_WIDGET(self->findings));
}

static void attach_panels(RlWindow *self)
{
    RlState *state = self->state;
    if (!rl_has(rl_state_get_scene(state)->data->capture->facts, RL_CALLS))
        gtk_notebook_set_current_page(
            self->pages, gtk_notebook_page_num(self->pages, GTK_WIDGET(self->flame_page)));
    self->attached = TRUE;
    g_object_notify(G_OBJECT(self), "state");
    add_view_actions(self);
    RL_CONNECT(self, state, "notify::call", turn_side);
    RL_CONNECT(self, state, "notify::range", turn_side);
    RL_CONNECT(self, state, "notify::finding", turn_side);
    turn_side(self);
    RL_CONNECT(self, state, "notify::dataset", suit_capture);
    suit_capture(self);
    gtk_widget_set_visible(GTK_WIDGET(self->tools), TRUE);
    gtk_stack_set_visible_child_name(self->stack, "capture");
    focus_timeline(NULL, NULL, self);
}

static GSimpleAction *find_action(RlWindow *self, const char *name)
{
    return G_SIMPLE_ACTION(g_action_map_lookup_action(G_ACTION_MAP(self), name));
}

static void on_document_changed(RlWindow *self)
{
    const RlScene *scene = rl_state_get_scene(self->state);
    const RlDocumentStatus *status = rl_document_get_status(self->document);
    const char *title = status->title;
    const gboolean loading = status->loading, can_reload = rl_document_can_reload(self->document);
    gtk_window_set_title(GTK_WINDOW(self), title ? title : "Rankline");
    g_simple_action_set_enabled(find_action(self, "reload"), can_reload);
    g_simple_action_set_enabled(find_action(self, "listing"),
                                scene && scene->data->source->facts->estimated && can_reload);
    if (scene) {
        g_simple_action_set_state(find_action(self, "listing"),
                                  g_variant_new_string(rl_listing_words[scene->data->listing]));
        if (!self->attached)
            attach_panels(self);
        return;
    }
    g_autofree char *heading =
        title ? g_strdup_printf(loading ? _("Opening %s") : _("Cannot Open %s"), title) : NULL;
    gtk_label_set_text(loading ? self->loading_title : self->failure_title, heading);
    gtk_label_set_text(self->failure, status->failure);
    gtk_stack_set_visible_child_name(self->stack, loading           ? "loading"
                                                  : status->failure ? "failure"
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
    GtkWidget *page = gtk_notebook_get_nth_page(self->pages, g_variant_get_int32(number));
    if (!self->attached || !gtk_widget_get_visible(page))
        return;
    turn_to(self, page);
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
    static const char *const keys[] = {"flat", "fold", "theme"};
    rl_actions_add_property(G_ACTION_MAP(self), self->state, "timestamps");
    rl_actions_add_property(G_ACTION_MAP(self), self->state, "units");
    for (gsize i = 0; i < G_N_ELEMENTS(keys); i++) {
        g_autoptr(GAction) action = g_settings_create_action(settings, keys[i]);
        g_action_map_add_action(G_ACTION_MAP(self), action);
    }
}

static gboolean close_request(GtkWindow *window)
{
    RlWindow *self = RL_WINDOW(window);
    rl_close_menus(window);
    rl_window_save_panes(self);
    if (self->attached)
        rl_note_panel_save(self->note_bar);
    return !rl_window_may_close(self);
}

/* A window can outlive its closing, as long as anything refers to it. Its work must not. */
static void unrealize(GtkWidget *widget)
{
    rl_document_close(RL_WINDOW(widget)->document);
    GTK_WIDGET_CLASS(rl_window_parent_class)->unrealize(widget);
}

/* GTK can keep a window's actions past its end, and would still tell it when their state changes.
 */
static void remove_actions(RlWindow *self)
{
    g_auto(GStrv) names = g_action_group_list_actions(G_ACTION_GROUP(self));
    for (char **name = names; *name; name++)
        g_action_map_remove_action(G_ACTION_MAP(self), *name);
}

static void dispose(GObject *object)
{
    RlWindow *self = RL_WINDOW(object);
    gtk_widget_insert_action_group(GTK_WIDGET(self), "view", NULL);
    gtk_window_set_child(GTK_WINDOW(self), NULL);
    gtk_widget_dispose_template(GTK_WIDGET(self), RL_TYPE_WINDOW);
    remove_actions(self);
    G_OBJECT_CLASS(rl_window_parent_class)->dispose(object);
}

static void finalize(GObject *object)
{
    g_object_unref(RL_WINDOW(object)->document);
    G_OBJECT_CLASS(rl_window_parent_class)->finalize(object);
}

/* Else GTK looks for the width at which wrapped banners fit the least height, and there may be
 * none. */
static GtkSizeRequestMode get_request_mode(GtkWidget *widget)
{
    return GTK_SIZE_REQUEST_CONSTANT_SIZE;
}

static void size_allocate(GtkWidget *widget, int width, int height, int baseline)
{
    rl_window_share_height(RL_WINDOW(widget), height);
    GTK_WIDGET_CLASS(rl_window_parent_class)->size_allocate(widget, width, height, baseline);
}

/* For a panel, which cannot call this file. It takes `document`. */
static gpointer show_document(RlWindow *self, RlDocument *document)
{
    return rl_window_new(gtk_window_get_application(GTK_WINDOW(self)), document);
}

/* The panels are bound to it, and so get it once it has a scene. */
static void get_state(GObject *object, guint id, GValue *value, GParamSpec *spec)
{
    const RlWindow *self = RL_WINDOW(object);
    g_value_set_object(value, self->attached ? self->state : NULL);
}

static void rl_window_class_init(RlWindowClass *class)
{
    GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(class);
    G_OBJECT_CLASS(class)->dispose = dispose;
    G_OBJECT_CLASS(class)->finalize = finalize;
    GTK_WINDOW_CLASS(class)->close_request = close_request;
    widget_class->size_allocate = size_allocate;
    widget_class->unrealize = unrealize;
    widget_class->get_request_mode = get_request_mode;
    g_signal_new_class_handler("open", RL_TYPE_WINDOW, G_SIGNAL_RUN_LAST,
                               G_CALLBACK(rl_window_open), NULL, NULL, NULL, G_TYPE_NONE, 2,
                               G_TYPE_FILE, G_TYPE_BYTES);
    g_signal_new_class_handler("show-document", RL_TYPE_WINDOW, G_SIGNAL_RUN_LAST,
                               G_CALLBACK(show_document), NULL, NULL, NULL, G_TYPE_POINTER, 1,
                               G_TYPE_POINTER);
    G_OBJECT_CLASS(class)->get_property = get_state;
    g_object_class_install_property(
        G_OBJECT_CLASS(class), 1,
        g_param_spec_object("state", NULL, NULL, RL_TYPE_STATE, G_PARAM_READABLE));
#define ENSURE_TYPE(Type, prefix, CAST) g_type_ensure(prefix##_get_type());
    RL_PANELS(ENSURE_TYPE)
    gtk_widget_class_set_template_from_resource(widget_class, RL_RESOURCES "window.ui");
    gtk_widget_class_bind_template_child(widget_class, RlWindow, stack);
    gtk_widget_class_bind_template_child(widget_class, RlWindow, pages);
    gtk_widget_class_bind_template_child(widget_class, RlWindow, rows);
    gtk_widget_class_bind_template_child(widget_class, RlWindow, columns);
    gtk_widget_class_bind_template_child(widget_class, RlWindow, loading_title);
    gtk_widget_class_bind_template_child(widget_class, RlWindow, failure_title);
    gtk_widget_class_bind_template_child(widget_class, RlWindow, failure);
    gtk_widget_class_bind_template_child(widget_class, RlWindow, recent_button);
    gtk_widget_class_bind_template_child(widget_class, RlWindow, times_button);
    gtk_widget_class_bind_template_child(widget_class, RlWindow, event_button);
    gtk_widget_class_bind_template_child(widget_class, RlWindow, export_button);
    gtk_widget_class_bind_template_child(widget_class, RlWindow, main_button);
    gtk_widget_class_bind_template_child(widget_class, RlWindow, tools);
    gtk_widget_class_bind_template_child(widget_class, RlWindow, timeline);
    gtk_widget_class_bind_template_child(widget_class, RlWindow, side);
    gtk_widget_class_bind_template_child(widget_class, RlWindow, loading);
    gtk_widget_class_bind_template_child(widget_class, RlWindow, recent);
    gtk_widget_class_bind_template_child(widget_class, RlWindow, flame_page);
    gtk_widget_class_bind_template_child(widget_class, RlWindow, compare_page);
    gtk_widget_class_bind_template_child(widget_class, RlWindow, findings);
    gtk_widget_class_bind_template_child(widget_class, RlWindow, details);
    gtk_widget_class_bind_template_child(widget_class, RlWindow, side_pages);
    gtk_widget_class_bind_template_child(widget_class, RlWindow, banners);
    gtk_widget_class_bind_template_child(widget_class, RlWindow, search_bar);
    gtk_widget_class_bind_template_child(widget_class, RlWindow, note_bar);
}

static void on_history_button(GtkGesture *click, int presses, double x, double y, gpointer action)
{
    gtk_gesture_set_state(click, GTK_EVENT_SEQUENCE_CLAIMED);
    rl_activate_detailed(gtk_event_controller_get_widget(GTK_EVENT_CONTROLLER(click)), action);
}

/* Binds a button on the mouse's side to Back or Forward. */
static void add_history_button(RlWindow *self, guint number, const char *action)
{
    GtkGesture *click = rl_add_controller(self, gtk_gesture_click_new());
    gtk_gesture_single_set_button(GTK_GESTURE_SINGLE(click), number);
    gtk_event_controller_set_propagation_phase(GTK_EVENT_CONTROLLER(click), GTK_PHASE_CAPTURE);
    g_signal_connect(click, "pressed", G_CALLBACK(on_history_button), (gpointer)action);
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
    rl_shortcuts_attach(GTK_WIDGET(self), RL_KEYS_ANYWHERE);
    add_history_button(self, 8, "view.back");
    add_history_button(self, 9, "view.forward");
}

RlWindow *rl_window_new(GtkApplication *application, RlDocument *document)
{
    RlWindow *self = g_object_new(RL_TYPE_WINDOW, "application", application, NULL);
    self->document = document;
    self->state = rl_document_get_state(document);
    add_setting_actions(self, rl_state_get_settings(self->state));
    rl_window_add_opening(self);
    g_object_set(self->loading, "state", self->state, NULL);
    rl_window_add_panes(self);
    RL_CONNECT(self, document, "changed", on_document_changed);
    on_document_changed(self);
    rl_document_present(document);
    gtk_window_present(GTK_WINDOW(self));
    return self;
}

void rl_window_open(RlWindow *window, GFile *file, GBytes *bytes)
{
    const gboolean taken =
        rl_state_get_scene(window->state) || rl_document_is_loading(window->document);
    RlDocument *document =
        taken ? rl_document_new(rl_state_get_settings(window->state), NULL) : window->document;
    rl_document_open(document, file, bytes);
    if (taken)
        rl_window_new(gtk_window_get_application(GTK_WINDOW(window)), document);
}
