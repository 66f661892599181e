/* Real drags of files, from another process as from a file manager. */
#include "window-driver.h"

#define SOURCE_OPTION "--drag-source"
#define SOURCE_TITLE "files-to-drag"

static const char *program;

/* The other process: a window from which `paths` can be dragged. */
static int offer_files(char **paths)
{
    gtk_init();
    g_autoslist(GFile) files = NULL;
    for (; *paths; paths++)
        files = g_slist_append(files, g_file_new_for_path(*paths));
    g_autoptr(GdkContentProvider) content =
        gdk_content_provider_new_typed(GDK_TYPE_FILE_LIST, files);
    GtkWidget *window = g_object_new(GTK_TYPE_WINDOW, "title", SOURCE_TITLE, "decorated", FALSE,
                                     "default-width", 100, "default-height", 100, NULL);
    gtk_widget_add_controller(window, g_object_new(GTK_TYPE_DRAG_SOURCE, "content", content, NULL));
    gtk_window_present(GTK_WINDOW(window));
    while (gtk_widget_get_visible(window))
        g_main_context_iteration(NULL, TRUE);
    return 0;
}

static gboolean is_dragged_over(RlWindow *window)
{
    g_autoptr(GListModel) controllers = gtk_widget_observe_controllers(GTK_WIDGET(window));
    for (guint i = 0; i < g_list_model_get_n_items(controllers); i++) {
        g_autoptr(GObject) controller = g_list_model_get_item(controllers, i);
        if (GTK_IS_DROP_TARGET(controller) &&
            gtk_drop_target_get_current_drop(GTK_DROP_TARGET(controller)))
            return TRUE;
    }
    return FALSE;
}

/* Drags one file, or two, to the middle of a widget. */
static void drop(RlWindow *window, GtkWidget *widget, const char *path, const char *second)
{
    g_autoptr(GSubprocess) source =
        g_subprocess_new(G_SUBPROCESS_FLAGS_NONE, NULL, program, SOURCE_OPTION, path, second, NULL);
    g_assert_nonnull(source);
    xdotool(window, "search --sync --onlyvisible --name " SOURCE_TITLE
                    " windowmove --sync 1800 960 mousemove 1850 1010 mousedown 1");
    /* The source begins the drag in its own time, and only while the pointer moves. */
    for (int tries = 0; !is_dragged_over(window); tries++) {
        g_assert_cmpint(tries, <, 100);
        xdotool(window, "mousemove 1820 1010");
        point_at(window, widget, gtk_widget_get_width(widget) / 2.0,
                 gtk_widget_get_height(widget) / 2.0);
    }
    xdotool(window, "mousemove_relative 1 1");
    xdotool(window, "mouseup 1");
    WAIT_FOR(!is_dragged_over(window));
    g_subprocess_force_exit(source);
    g_assert_true(g_subprocess_wait(source, NULL, NULL));
    driver_settle(window);
}

static char *write_capture(const char *name)
{
    return write_simulated(name, (RlSimulation){.seed = 1, .calls = 2000, .tick_ns = RL_MS});
}

static gboolean shows_capture(RlWindow *window, const char *title)
{
    return scene_of(window) && g_str_equal(scene_of(window)->data->title, title);
}

static void test_several(void)
{
    g_autofree char *first = write_capture("два слова #1");
    g_autofree char *second = write_capture("second");
    RlWindow *window = driver_open(NULL);
    drop(window, GTK_WIDGET(window), first, second);
    WAIT_FOR(shows_capture(window, "два слова #1") && newest_window() != GTK_WINDOW(window));
    RlWindow *other = RL_WINDOW(newest_window());
    WAIT_FOR(shows_capture(other, "second"));
    driver_close(other);
    driver_close(window);
}

/* The parts are empty, so the window says what the recording lacks: once. */
static void test_parts_of_a_recording(void)
{
    g_autofree char *folder = test_path("uftrace.data", NULL);
    g_assert_cmpint(g_mkdir_with_parents(folder, 0700), ==, 0);
    g_autoptr(GString) nothing = g_string_new(NULL);
    g_autofree char *first = test_path("uftrace.data/1.dat", nothing);
    g_autofree char *second = test_path("uftrace.data/2.dat", nothing);
    RlWindow *window = driver_open(NULL);
    drop(window, GTK_WIDGET(window), first, second);
    WAIT_FOR(shows_text(window, "uftrace recording"));
    g_assert_true(newest_window() == GTK_WINDOW(window));
    driver_close(window);
}

static void test_compare(gconstpointer button)
{
    const gboolean later = g_str_equal(button, "later");
    g_autofree char *first = write_capture("first");
    g_autofree char *second = write_capture("second");
    RlWindow *window = open_gles(1);
    activate(window, "win.page(5)");
    drop(window, find_widget(window, button), first, NULL);
    WAIT_FOR(shows_text(window, later ? "After: first" : "Before: first"));
    drop(window, find_widget(window, "pages"), first, second);
    WAIT_FOR(shows_text(window, "Drop one capture"));
    drop(window, find_widget(window, "pages"), second, NULL);
    WAIT_FOR(shows_text(window, later ? "After: second" : "Before: second"));
    g_assert_true(newest_window() == GTK_WINDOW(window));
    driver_close(window);
}

int main(int argc, char **argv)
{
    if (g_strcmp0(argv[1], SOURCE_OPTION) == 0)
        return offer_files(argv + 2);
    program = argv[0];
    driver_init(&argc, &argv);
    g_test_add_func("/drop/several", test_several);
    g_test_add_func("/drop/parts-of-a-recording", test_parts_of_a_recording);
    g_test_add_data_func("/drop/compare-with-earlier", "earlier", test_compare);
    g_test_add_data_func("/drop/compare-with-later", "later", test_compare);
    return g_test_run();
}
