#include "window-driver.h"

#include <gdk/x11/gdkx.h>

#include "application.h"
#include "widgets/widgets.h"

GSettings *driver_settings;
static GtkApplication *application;

void driver_init(int *argc, char ***argv)
{
    g_autofree char *schemas = g_build_filename(g_getenv("RL_PROGRAMS"), "data", NULL);
    g_setenv("GSETTINGS_SCHEMA_DIR", schemas, TRUE);
    rl_application_prepare_environment();
    test_init(argc, argv);
    gtk_init();
    driver_settings = rl_settings_new(NULL);
    application = rl_application_new(driver_settings);
    g_assert_true(g_application_register(G_APPLICATION(application), NULL, NULL));
    g_application_hold(G_APPLICATION(application));
}

void driver_spin(void)
{
    if (!g_main_context_iteration(NULL, FALSE))
        g_usleep(1000);
}

void driver_settle(RlWindow *window)
{
    gint64 age;
    double fraction;
    /* Long enough for input to arrive and for a frame or two. */
    for (gint64 until = g_get_monotonic_time() + 80000;
         g_get_monotonic_time() < until || g_main_context_pending(NULL); driver_spin())
        if (rl_task_group_get_progress(
                rl_state_get_tasks(rl_document_get_state(rl_window_document(window))), &age,
                &fraction))
            until = g_get_monotonic_time() + 80000;
}

void xdotool(RlWindow *window, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *rest = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    g_autofree char *command = g_strconcat("xdotool ", rest, NULL);
    int status;
    g_assert_true(g_spawn_command_line_sync(command, NULL, NULL, &status, NULL) && status == 0);
    gdk_display_sync(gdk_display_get_default());
    driver_settle(window);
}

static gulong x_window(gpointer widget)
{
    return gdk_x11_surface_get_xid(gtk_native_get_surface(gtk_widget_get_native(widget)));
}

void point_at(RlWindow *window, GtkWidget *widget, double x, double y)
{
    double left, top;
    gtk_native_get_surface_transform(gtk_widget_get_native(widget), &left, &top);
    gtk_widget_translate_coordinates(widget, GTK_WIDGET(gtk_widget_get_native(widget)), x, y, &x,
                                     &y);
    xdotool(window, "mousemove --window %lu %d %d", x_window(widget), (int)(left + x),
            (int)(top + y));
}

void click_on(RlWindow *window, GtkWidget *widget)
{
    point_at(window, widget, 12, gtk_widget_get_height(widget) / 2.0);
    xdotool(window, "click 1");
}

void driver_focus(RlWindow *window)
{
    gtk_window_present(GTK_WINDOW(window));
    xdotool(window, "windowraise %lu windowfocus --sync %lu", x_window(window), x_window(window));
}

RlWindow *driver_open(const char *path)
{
    return driver_open_with(path, NULL);
}

RlWindow *driver_open_with(const char *path, const RlOptions *options)
{
    RlDocument *document = rl_document_new(driver_settings, options);
    g_autoptr(GFile) file = path ? g_file_new_for_path(path) : NULL;
    if (file)
        rl_document_open(document, file, NULL);
    RlWindow *window = rl_window_new(application, document);
    WAIT_FOR(!rl_document_is_loading(document) && gtk_widget_get_width(GTK_WIDGET(window)) > 0);
    driver_settle(window);
    driver_focus(window);
    return window;
}

void driver_close(RlWindow *window)
{
    gtk_window_close(GTK_WINDOW(window));
    while (g_main_context_iteration(NULL, FALSE))
        continue;
    rl_defer_finish();
}

void activate(RlWindow *window, const char *detailed_action)
{
    g_assert_true(rl_activate_detailed(window, detailed_action));
    driver_settle(window);
}

/* NOLINTNEXTLINE(misc-no-recursion): as deep as the window's widgets */
static GtkWidget *search(GtkWidget *widget, gboolean (*test)(GtkWidget *, const char *),
                         const char *text)
{
    if (!gtk_widget_get_mapped(widget) || test(widget, text))
        return gtk_widget_get_mapped(widget) ? widget : NULL;
    GtkWidget *found = NULL;
    for (GtkWidget *child = gtk_widget_get_first_child(widget); child && !found;
         child = gtk_widget_get_next_sibling(child))
        found = search(child, test, text);
    return found;
}

static gboolean has_id(GtkWidget *widget, const char *id)
{
    return g_strcmp0(gtk_buildable_get_buildable_id(GTK_BUILDABLE(widget)), id) == 0;
}

static gboolean has_text(GtkWidget *widget, const char *part)
{
    const char *text = GTK_IS_LABEL(widget) ? gtk_label_get_text(GTK_LABEL(widget))
                       : GTK_IS_INSCRIPTION(widget)
                           ? gtk_inscription_get_text(GTK_INSCRIPTION(widget))
                           : NULL;
    return text && strstr(text, part);
}

gpointer find_widget(gpointer root, const char *id)
{
    GtkWidget *widget;
    WAIT_FOR((widget = search(root, has_id, id)));
    return widget;
}

gboolean shows_text(gpointer root, const char *part)
{
    return search(root, has_text, part) != NULL;
}

GtkWindow *newest_window(void)
{
    GListModel *windows = gtk_window_get_toplevels();
    GtkWindow *newest = NULL;
    for (guint i = 0; i < g_list_model_get_n_items(windows); i++) {
        g_autoptr(GtkWindow) window = g_list_model_get_item(windows, i);
        newest = gtk_widget_get_visible(GTK_WIDGET(window)) ? window : newest;
    }
    return newest;
}

char *write_simulated(const char *name, RlSimulation simulation)
{
    g_autoptr(RlCapture) capture = rl_simulate(&simulation, NULL);
    const RlRange whole = rl_range_whole(capture);
    RlOutput *output = open_output();
    rl_write_database(output, capture, 0, &whole, NULL);
    g_autoptr(GString) bytes = finish_output(output);
    return test_path(name, bytes);
}

RlWindow *open_gles(guint32 seed)
{
    g_autofree char *path = write_simulated(
        "gles.database",
        (RlSimulation){.shape = RL_SHAPE_GLES, .seed = seed, .calls = 50000, .tick_ns = RL_MS});
    return driver_open(path);
}

RlState *state_of(RlWindow *window)
{
    return rl_document_get_state(rl_window_document(window));
}

const RlScene *scene_of(RlWindow *window)
{
    return rl_state_get_scene(state_of(window));
}

gboolean has_selected(RlWindow *window, const char *name)
{
    const RlScene *scene = scene_of(window);
    return rl_call_exists(scene->selected) &&
           g_str_equal(rl_call_name(scene->data->capture, scene->selected), name);
}

double span_of(RlWindow *window)
{
    return scene_of(window)->to - scene_of(window)->from;
}

void point_at_rank(RlWindow *window, double share, guint32 rank)
{
    GtkWidget *area = find_widget(window, "area");
    const RlLayout layout = rl_layout_for_window(scene_of(window), gtk_widget_get_width(area), 300);
    point_at(window, area, RL_GUTTER_WIDTH + share * layout.columns.count,
             layout.top + (rank + 0.5) * RL_ROW_HEIGHT);
}
