/* The tracks' titles, menu and filter, with a real pointer and keys. */
#include "panels/timeline/timeline-private.h"
#include "state/state-tracks.h"
#include "window-driver.h"

/* Threads named "alpha", "beta", "alpha"... Only the last has frames, and only the first half of
 * each has deep calls. */
static RlWindow *open_threads(const char *name, guint threads)
{
    g_autoptr(GString) json = g_string_new("[");
    for (guint tid = 1; tid <= threads; tid++) {
        g_string_append_printf(json,
                               "{'ph':'M','tid':%u,'name':'thread_name','args':{'name':'%s'}},",
                               tid, tid % 2 ? "alpha" : "beta");
        for (int call = 0; call < 8; call++)
            for (int rank = 0; rank < (call < 4 ? 20 : 1); rank++)
                g_string_append_printf(json, "{'ph':'X','tid':%u,'name':'%s','ts':%d,'dur':%d},",
                                       tid, rank > 0 || tid < threads ? name : "eglSwapBuffers",
                                       call * 1000 + rank, 900 - 2 * rank);
    }
    g_string_replace(g_string_append(json, "{}]"), "'", "\"", 0);
    g_autofree char *path = test_path(name, json);
    return driver_open(path);
}

static RlLayout layout_of(RlWindow *window)
{
    return rl_timeline_layout(state_of(window), find_widget(window, "area"));
}

/* A negative `x` counts from the right. */
static void point_at_title(RlWindow *window, guint32 track, double x)
{
    const RlLayout layout = layout_of(window);
    point_at(window, find_widget(window, "area"), x < 0 ? layout.width + x : x,
             rl_layout_track_y(&layout, track) + 10);
}

static guint32 first_shown(RlWindow *window)
{
    return g_array_index(scene_of(window)->shown, guint32, 0);
}

static void choose(RlWindow *window, const char *action)
{
    WAIT_FOR(shows_text(window, "Pin to the Top"));
    g_assert_true(gtk_widget_activate_action(find_widget(window, "area"), action, NULL));
    WAIT_FOR(!shows_text(window, "Pin to the Top"));
    driver_settle(window);
    driver_focus(window);
}

static void test_title(void)
{
    RlWindow *window = open_threads("title", 3);
    point_at_title(window, 1, 130);
    xdotool(window, "click 1");
    WAIT_FOR(scene_of(window)->heights.rows[1].count == 20);
    xdotool(window, "click 1");
    WAIT_FOR(scene_of(window)->heights.rows[1].count < 20);
    g_assert_false(rl_scene_is_arranged(scene_of(window)));

    point_at_title(window, 1, -10);
    xdotool(window, "click 1");
    choose(window, "track.up");
    g_assert_cmpuint(first_shown(window), ==, 1);
    point_at_title(window, 2, 50);
    xdotool(window, "click 3");
    choose(window, "track.pin");
    g_assert_cmpuint(first_shown(window), ==, 2);
    gtk_widget_activate_action(find_widget(window, "area"), "timeline.track-menu", NULL);
    choose(window, "track.reset");
    g_assert_false(rl_scene_is_arranged(scene_of(window)));
    driver_close(window);
}

static void test_drag_is_stored(void)
{
    RlWindow *window = open_threads("drag", 3);
    point_at_title(window, 2, 50);
    xdotool(window, "mousedown 1 mousemove_relative -- 0 -10");
    point_at_title(window, 0, 50);
    xdotool(window, "mouseup 1");
    WAIT_FOR(first_shown(window) == 2);
    g_assert_false(scene_of(window)->view.collapsed[2]);
    driver_close(window);
    window = open_threads("drag", 3);
    g_assert_cmpuint(first_shown(window), ==, 2);
    driver_close(window);
}

static void test_filter(void)
{
    RlWindow *window = open_threads("filter", 5);
    gtk_widget_activate_action(find_widget(window, "area"), "timeline.filter", NULL);
    xdotool(window, "key b e t a");
    WAIT_FOR(g_strcmp0(scene_of(window)->view.track_filter, "beta") == 0);
    g_assert_cmpuint(scene_of(window)->shown->len, ==, 2);
    xdotool(window, "key Escape");
    WAIT_FOR(scene_of(window)->shown->len == 5);
    driver_close(window);
}

static void test_a_frame_is_scrolled_to(void)
{
    RlWindow *window = open_threads("frame", 40);
    rl_state_filter_tracks(state_of(window), "alpha");
    rl_state_show_frame(state_of(window), 1);
    const RlLayout layout = layout_of(window);
    const double y = rl_layout_row_top(&layout, (RlCallRef){39, 0, 0}) - layout.scroll;
    g_assert_true(y >= 0 && y + RL_ROW_HEIGHT <= layout.height - layout.top);
    driver_close(window);
}

static void test_heights_wait_for_the_gesture(void)
{
    RlWindow *window = open_threads("gesture", 2);
    point_at_title(window, 0, 400);
    rl_state_set_visible(state_of(window), 5 * RL_MS, 7 * RL_MS);
    g_assert_cmpuint(scene_of(window)->heights.rows[1].count, >, 1);
    WAIT_FOR(scene_of(window)->heights.rows[1].count == 1);

    /* A pointer that only rests there holds nothing against a jump. */
    point_at_title(window, 1, 400);
    rl_state_approach(state_of(window), (RlCallRef){0, 0, 0});
    rl_state_approach(state_of(window), (RlCallRef){0, 0, 7});
    WAIT_FOR(scene_of(window)->heights.rows[0].count == 1);
    driver_close(window);
}

/* Two threads at work, with a long hole in the first, and four idle ones. */
static RlWindow *open_mostly_idle(const char *name)
{
    g_autoptr(GString) json = g_string_new("[{'ph':'X','tid':1,'name':'a','ts':0,'dur':2e6},"
                                           "{'ph':'X','tid':1,'name':'a','ts':8e6,'dur':2e6},"
                                           "{'ph':'X','tid':2,'name':'b','ts':0,'dur':3e6},");
    for (guint tid = 3; tid <= 6; tid++)
        g_string_append_printf(json, "{'ph':'X','tid':%u,'name':'%s','ts':7,'dur':1},", tid, name);
    g_string_replace(g_string_append(json, "{}]"), "'", "\"", 0);
    g_autofree char *path = test_path(name, json);
    return driver_open(path);
}

static void click_first(RlWindow *window, RlHitKind kind, double x)
{
    const RlLayout layout = layout_of(window);
    int y = 0;
    while (rl_layout_hit(&layout, x, y).kind != kind)
        g_assert_cmpint(++y, <, layout.height);
    point_at(window, find_widget(window, "area"), x, y + 10);
    xdotool(window, "click 1");
}

static void test_idle_row_opens(void)
{
    RlWindow *window = open_mostly_idle("idle");
    click_first(window, RL_HIT_IDLE_TRACKS, 50);
    WAIT_FOR(scene_of(window)->heights.rows[5].count == 1);
    driver_close(window);
}

static void test_keys_reach_idle_tracks(void)
{
    RlWindow *window = open_mostly_idle("keys");
    for (int step = 0; step < 5; step++)
        activate(window, "view.step-track(1)");
    g_assert_cmpuint(scene_of(window)->selected.track, ==, 5);
    driver_close(window);
}

static void test_time_between_calls_is_selected(void)
{
    RlWindow *window = open_mostly_idle("between");
    const RlLayout layout = layout_of(window);
    point_at(window, find_widget(window, "area"), layout.width / 2.0,
             layout.top + rl_layout_row_top(&layout, (RlCallRef){0, 0, 0}) + 10);
    xdotool(window, "click 1");
    WAIT_FOR(scene_of(window)->view.has_range);
    g_assert_cmpint(rl_range_duration(&scene_of(window)->range), ==, 6 * RL_SECOND);
    driver_close(window);
}

static void test_axis_menu(void)
{
    RlWindow *window = open_mostly_idle("axis");
    GtkMenuButton *button = find_widget(window, "axis");
    g_assert_cmpstr(gtk_menu_button_get_label(button), ==, "Time");
    gtk_menu_button_popup(button);
    WAIT_FOR(shows_text(button, "Order"));
    g_assert_false(shows_text(button, "Spread"));
    gtk_widget_activate(find_widget(button, "axis_order"));
    WAIT_FOR(scene_of(window)->axis.kind == RL_AXIS_ORDER);
    g_assert_cmpstr(gtk_menu_button_get_label(button), ==, "Order");
    WAIT_FOR(!shows_text(button, "Time"));
    driver_close(window);
}

int main(int argc, char **argv)
{
    driver_init(&argc, &argv);
    g_test_add_func("/window-tracks/title", test_title);
    g_test_add_func("/window-tracks/drag-is-stored", test_drag_is_stored);
    g_test_add_func("/window-tracks/filter", test_filter);
    g_test_add_func("/window-tracks/a-frame-is-scrolled-to", test_a_frame_is_scrolled_to);
    g_test_add_func("/window-tracks/heights-wait-for-the-gesture",
                    test_heights_wait_for_the_gesture);
    g_test_add_func("/window-tracks/idle-row-opens", test_idle_row_opens);
    g_test_add_func("/window-tracks/keys-reach-idle-tracks", test_keys_reach_idle_tracks);
    g_test_add_func("/window-tracks/time-between-calls-is-selected",
                    test_time_between_calls_is_selected);
    g_test_add_func("/window-tracks/axis-menu", test_axis_menu);
    return g_test_run();
}
