/* A finding's card leads to its evidence, here in a real program's recording. */
#include "render/timeline-private.h"
#include "state/state-tracks.h"
#include "window-driver.h"

/* Four frames wait for a lock that another thread holds. */
static RlWindow *open_lock(void)
{
    g_autofree char *path = g_test_build_filename(G_TEST_DIST, "data", "loom-dye.tar.xz", NULL);
    g_settings_set(driver_settings, "window-size", "(ii)", 1280, 720);
    /* A view that an earlier test left would be restored. */
    RlWindow *window = driver_open_with(path, &(RlOptions){.axis = (char *)"time"});
    click_on(window, find_widget(find_widget(window, "side"), "title"));
    return window;
}

static void assert_in_view(RlWindow *window, RlCallRef call)
{
    GtkWidget *area = find_widget(window, "area");
    const RlLayout layout = rl_layout_for_window(scene_of(window), gtk_widget_get_width(area),
                                                 gtk_widget_get_height(area));
    g_assert_true(rl_call_exists(call));
    g_assert_cmpfloat(rl_layout_call_y(&layout, call), >=, layout.top);
    g_assert_cmpfloat(rl_layout_call_y(&layout, call) + RL_ROW_HEIGHT, <=, layout.height);
}

static void test_both_threads_of_a_lock(void)
{
    RlWindow *window = open_lock();
    const RlWakeUp wake_up = scene_of(window)->wake_up;
    g_assert_true(has_selected(window, "Palette::mixDye"));
    assert_in_view(window, scene_of(window)->selected);
    assert_in_view(window, wake_up.waiter);
    g_assert_cmpuint(wake_up.waiter.track, !=, wake_up.waker.track);

    /* The arrow is also found for a wait that the user selects. */
    rl_state_select(state_of(window), RL_NO_CALL, FALSE);
    g_assert_false(rl_call_exists(scene_of(window)->wake_up.waker));
    rl_state_select(state_of(window), wake_up.waiter, FALSE);
    WAIT_FOR(rl_call_equal(scene_of(window)->wake_up.waker, wake_up.waker));
    driver_close(window);
}

static guint32 frame_of(RlWindow *window)
{
    g_assert_nonnull(scene_of(window)->finding);
    return scene_of(window)->finding->frame;
}

static void test_steps(void)
{
    RlWindow *window = open_lock();
    const guint32 worst = frame_of(window);
    const double from = scene_of(window)->from;
    click_on(window, find_widget(find_widget(window, "side"), "next"));
    g_assert_cmpuint(frame_of(window), !=, worst);
    g_assert_cmpfloat(scene_of(window)->from, !=, from);
    xdotool(window, "key Left");
    g_assert_cmpuint(frame_of(window), ==, worst);

    GtkWidget *chart = find_widget(window, "chart");
    point_at(window, chart, gtk_widget_get_width(chart) - 2, 10);
    xdotool(window, "click 1");
    g_assert_true(shows_text(window, "4 of 4"));
    xdotool(window, "key Right");
    g_assert_true(shows_text(window, "1 of 4"));
    driver_close(window);
}

static void test_back(void)
{
    RlWindow *window = open_lock();
    const guint32 worst = frame_of(window);
    rl_state_show_frame(state_of(window), 2);
    driver_settle(window);
    g_assert_null(scene_of(window)->finding);
    activate(window, "view.back");
    g_assert_cmpuint(frame_of(window), ==, worst);

    /* With other counters, that number may be another finding's. */
    activate(window, "view.forward");
    rl_state_recount(state_of(window));
    driver_settle(window);
    activate(window, "view.back");
    g_assert_true(has_selected(window, "Palette::mixDye"));
    g_assert_null(scene_of(window)->finding);
    driver_close(window);
}

static void test_moving_a_track_leaves_the_finding(void)
{
    RlWindow *window = open_lock();
    GtkWidget *card = gtk_widget_get_ancestor(find_widget(window, "chart"), GTK_TYPE_LIST_BOX_ROW);
    g_assert_true(gtk_widget_has_css_class(card, "chosen"));
    rl_state_move_track(state_of(window), 1, 0);
    g_assert_false(gtk_widget_has_css_class(card, "chosen"));
    driver_close(window);
}

int main(int argc, char **argv)
{
    driver_init(&argc, &argv);
    g_test_add_func("/cards/both-threads-of-a-lock", test_both_threads_of_a_lock);
    g_test_add_func("/cards/steps", test_steps);
    g_test_add_func("/cards/back", test_back);
    g_test_add_func("/cards/moving-a-track", test_moving_a_track_leaves_the_finding);
    return g_test_run();
}
