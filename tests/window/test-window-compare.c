/* The Compare page, and the flame graphs' keys. */
#include "app/panels/compare/sides-area.h"
#include "app/widgets/table-view.h"
#include "window-driver.h"

#define SLOWED "gcoSTREAM_Upload"

static void click(RlWindow *window, const char *id)
{
    GtkWidget *widget = find_widget(find_widget(window, "pages"), id);
    point_at(window, widget, gtk_widget_get_width(widget) / 2.0,
             gtk_widget_get_height(widget) / 2.0);
    xdotool(window, "click 1");
}

/* Opens one of two runs, and compares it with the other as the earlier. */
static RlWindow *open_pair(gboolean slow_here)
{
    RlSimulation simulation = {.shape = RL_SHAPE_GLES, .seed = 3, .calls = 60000, .tick_ns = RL_MS};
    g_autofree char *quick = write_simulated("quick", simulation);
    simulation.slower = SLOWED;
    g_autofree char *slow = write_simulated("slow", simulation);
    g_autofree char *action =
        g_strconcat("view.compare-with::file://", slow_here ? quick : slow, NULL);
    RlWindow *window = driver_open(slow_here ? slow : quick);
    activate(window, action);
    WAIT_FOR(shows_text(window, SLOWED) &&
             shows_text(window, slow_here ? "Before: quick" : "Before: slow"));
    return window;
}

static void click_first_row(RlWindow *window, const char *how)
{
    driver_settle(window);
    point_at(window, find_widget(find_widget(window, "pages"), "view"), 40, 36);
    xdotool(window, "click %s 1", how);
}

static gint64 selected_ns(RlWindow *window)
{
    const RlScene *scene = scene_of(window);
    const RlRange range = rl_range_of_call(scene->data->capture, scene->selected);
    return rl_range_duration(&range);
}

static void test_row_and_picture(void)
{
    RlWindow *window = open_pair(TRUE);
    g_assert_true(shows_text(window, "Slower: a frame is busy"));
    g_assert_true(shows_text(window, " · late frames "));
    click_first_row(window, "");
    WAIT_FOR(has_selected(window, SLOWED));
    g_assert_cmpint(selected_ns(window), >=, RL_MS);
    click(window, "copy");
    GdkClipboard *clipboard = gtk_widget_get_clipboard(GTK_WIDGET(window));
    WAIT_FOR(
        gdk_content_formats_contain_gtype(gdk_clipboard_get_formats(clipboard), GDK_TYPE_TEXTURE));
    driver_close(window);
}

static gboolean draws(RlWindow *window, const char *name)
{
    const RlSides *sides = rl_sides_area_get_sides(find_widget(window, "sides"));
    const RlSide *after = sides ? &sides->sides[1] : NULL;
    return after && rl_call_exists(after->changed) &&
           g_str_equal(rl_call_name(after->scene->data->capture, after->changed), name);
}

static void test_fold_and_both_runs(void)
{
    RlWindow *window = open_pair(TRUE);
    RlTableView *view = find_widget(find_widget(window, "pages"), "table");
    const guint folded = rl_table_view_get_table(view)->n_rows;
    g_assert_true(gtk_widget_get_mapped(find_widget(window, "sides")));
    g_assert_true(draws(window, SLOWED));
    g_assert_true(shows_text(window, "more functions, within noise"));
    rl_table_view_choose(view, RL_NONE);
    WAIT_FOR(rl_table_view_get_table(view)->n_rows > folded + 10);
    driver_settle(window);
    g_assert_false(shows_text(window, "more functions, within noise"));
    const RlNames *functions = &scene_of(window)->data->capture->facts->functions;
    rl_table_view_choose(view, rl_names_find(functions, "glDrawElements"));
    WAIT_FOR(draws(window, "glDrawElements"));
    driver_close(window);
}

static void test_slow_in_the_other(void)
{
    RlWindow *window = open_pair(FALSE);
    g_assert_true(shows_text(window, "Faster: a frame is busy"));
    click(window, "swap");
    WAIT_FOR(shows_text(window, "After: slow") && shows_text(window, "Slower: a frame is busy"));
    click_first_row(window, "");
    WAIT_FOR(shows_text(window, "Show in the other capture"));
    driver_settle(window);
    g_assert_true(newest_window() == GTK_WINDOW(window));
    g_assert_false(rl_call_exists(scene_of(window)->selected));
    click(window, "elsewhere");
    WAIT_FOR(newest_window() != GTK_WINDOW(window));
    RlWindow *other = RL_WINDOW(newest_window());
    WAIT_FOR(scene_of(other) && has_selected(other, SLOWED));
    g_assert_cmpstr(scene_of(other)->data->title, ==, "slow");
    g_assert_cmpint(selected_ns(other), >=, RL_MS);
    driver_close(other);
    driver_close(window);
}

static void test_paths_and_flame(void)
{
    RlWindow *window = open_pair(TRUE);
    gtk_drop_down_set_selected(find_widget(window, "form"), 1);
    WAIT_FOR(shows_text(window, "gcoVERTEXARRAY_Bind ← glDraw"));
    gtk_drop_down_set_selected(find_widget(window, "form"), 2);
    driver_settle(window);
    gtk_widget_grab_focus(find_widget(window, "flame"));
    xdotool(window, "key space");
    WAIT_FOR(has_selected(window, SLOWED));
    driver_close(window);
}

static void test_flame_keys(void)
{
    g_autoptr(GString) bytes = database_from("a@0 c@0 /@60 d@60 /@70 /@80 b@80 e@80 /@100 /@100");
    g_autofree char *path = test_path("flame", bytes);
    RlWindow *window = driver_open(path);
    xdotool(window, "key alt+3");
    driver_settle(window);
    GtkWidget *area = find_widget(find_widget(window, "pages"), "area");
    gtk_widget_grab_focus(area);
    static const char *const steps[][2] = {{"Down", "a"},  {"Down", "c"}, {"Right", "d"},
                                           {"Right", "e"}, {"Up", "b"},   {"Left", "a"}};
    for (gsize i = 0; i < G_N_ELEMENTS(steps); i++) {
        xdotool(window, "key %s space", steps[i][0]);
        WAIT_FOR(has_selected(window, steps[i][1]));
    }
    /* Zoomed to b, it lies at the left edge; in the whole graph, a does. */
    xdotool(window, "key Right Return");
    point_at(window, area, 10, RL_ROW_HEIGHT / 2.0);
    xdotool(window, "click 1");
    WAIT_FOR(has_selected(window, "b"));
    xdotool(window, "key Home");
    point_at(window, area, 100, RL_ROW_HEIGHT / 2.0);
    xdotool(window, "click 1");
    WAIT_FOR(has_selected(window, "a"));
    driver_close(window);
}

int main(int argc, char **argv)
{
    driver_init(&argc, &argv);
    g_test_add_func("/compare-page/row-and-picture", test_row_and_picture);
    g_test_add_func("/compare-page/fold-and-both-runs", test_fold_and_both_runs);
    g_test_add_func("/compare-page/slow-in-the-other", test_slow_in_the_other);
    g_test_add_func("/compare-page/paths-and-flame", test_paths_and_flame);
    g_test_add_func("/compare-page/flame-keys", test_flame_keys);
    return g_test_run();
}
