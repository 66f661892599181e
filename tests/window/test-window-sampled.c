/* The window offers only what a sampled profile can answer. */
#include "window-driver.h"

#define FOLDED "main;draw;shade 240\nmain;draw 60\nmain;walk;walk;walk 100\n"

static RlWindow *open_text(const char *name, const char *text)
{
    g_autoptr(GString) data = g_string_new(text);
    g_autofree char *path = test_path(name, data);
    return driver_open(path);
}

static void assert_nothing_about_calls(RlWindow *window)
{
    static const char *const words[] = {"Spread",   "Order",    "Timestamps", "Calls",   "Frames",
                                        "Counters", "At least", "By time",    "Duration"};
    for (gsize i = 0; i < G_N_ELEMENTS(words); i++)
        if (shows_text(window, words[i]))
            g_error("The window shows “%s”.", words[i]);
}

static void test_opens_on_the_flame_graph(void)
{
    RlWindow *window = open_text("a.folded", FOLDED);
    GtkWidget *flame = find_widget(window, "area");
    g_assert_cmpstr(G_OBJECT_TYPE_NAME(flame), ==, "RlFlameArea");
    g_assert_true(gtk_window_get_focus(GTK_WINDOW(window)) == flame);
    g_assert_cmpint(gtk_widget_get_height(flame), >, gtk_widget_get_height(GTK_WIDGET(window)) / 2);
    g_assert_true(shows_text(window, "The file has no times"));

    /* No key leads to a page about calls, or to an empty window. */
    xdotool(window, "key alt+1 alt+4 ctrl+F9");
    point_at(window, flame, 20, 2.5 * RL_ROW_HEIGHT);
    xdotool(window, "click 1");
    WAIT_FOR(shows_text(window, "60% ± 2.4% (240 samples)"));
    rl_state_search(state_of(window), "walk", 0);
    WAIT_FOR(shows_text(window, "25% ± 2.2%"));
    assert_nothing_about_calls(window);
    driver_close(window);
}

static void test_reloaded_as_a_trace(void)
{
    RlWindow *window = open_text("changing", FOLDED);
    g_autoptr(GString) database = database_from("a@0 b@1 /@2 /@3");
    g_free(test_path("changing", database));
    activate(window, "win.reload");
    WAIT_FOR(shows_text(window, "Timestamps") && shows_text(window, "Counters"));
    WAIT_FOR(find_widget(window, "overview") != NULL);
    driver_close(window);
}

static void test_choosing_the_event(void)
{
    RlWindow *window =
        open_text("two.txt", "demo 7 10.001000: 1000000 cpu-clock:\n\t10 shade+0x1 (/demo)\n\n"
                             "demo 7 10.002000: 1000000 cpu-clock:\n\t10 shade+0x1 (/demo)\n\n"
                             "io 8 10.002500: 1 page-faults:\n\t10 load+0x1 (/demo)\n\n");
    g_assert_true(shows_text(window, "2 samples of cpu-clock"));
    g_assert_nonnull(find_widget(window, "overview"));
    assert_nothing_about_calls(window);
    rl_state_select(state_of(window), (RlCallRef){0, 0, 0}, FALSE);
    activate(window, "view.event::page-faults");
    WAIT_FOR(shows_text(window, "1 sample of page-faults"));
    g_assert_true(shows_text(find_widget(window, "event_button"), "page-faults"));
    g_assert_false(rl_call_exists(scene_of(window)->selected));
    activate(window, "view.event::cpu-clock");
    WAIT_FOR(shows_text(window, "2 samples of cpu-clock"));
    driver_close(window);
}

int main(int argc, char **argv)
{
    driver_init(&argc, &argv);
    g_test_add_func("/sampled/opens-on-the-flame-graph", test_opens_on_the_flame_graph);
    g_test_add_func("/sampled/reloaded-as-a-trace", test_reloaded_as_a_trace);
    g_test_add_func("/sampled/choosing-the-event", test_choosing_the_event);
    return g_test_run();
}
