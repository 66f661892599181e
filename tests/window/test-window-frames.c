/* Choosing a frame, by any means, selects and explains it. */
#include <rankline/render/overview.h>

#include "panels/frames/frame-tooltip.h"
#include "widgets/table-rows.h"
#include "widgets/table-view.h"
#include "window-driver.h"

static void point_at_bar(RlWindow *window, guint32 index)
{
    const RlScene *scene = scene_of(window);
    GtkWidget *strip = find_widget(window, "overview");
    const RlRange range = rl_frames_range(scene->data->frames, scene->data->capture, index, index);
    const double middle =
        (rl_axis_locate(&scene->axis, &range.from) + rl_axis_locate(&scene->axis, &range.to)) / 2;
    point_at(window, strip,
             RL_GUTTER_WIDTH + middle / rl_axis_end(&scene->axis) *
                                   (gtk_widget_get_width(strip) - RL_GUTTER_WIDTH),
             RL_OVERVIEW_HEIGHT - 8);
}

static guint32 selected_row(RlTableView *table)
{
    const RlTableRow *row = gtk_single_selection_get_selected_item(
        GTK_SINGLE_SELECTION(gtk_column_view_get_model(find_widget(table, "view"))));
    return row ? rl_table_link(row->table, row->row).number : RL_NONE;
}

static void assert_explains(RlWindow *window, guint32 index)
{
    RlTableView *table = find_widget(window, "table");
    g_autofree char *sentence = g_strdup_printf("Frame %u took", index + 1);
    g_assert_cmpuint(rl_scene_selected_frame(scene_of(window)), ==, index);
    WAIT_FOR(
        shows_text(find_widget(window, "explanation"), sentence) && selected_row(table) == index &&
        rl_table_view_get_table(table)->n_rows == rl_frames_count(scene_of(window)->data->frames));
}

static void assert_cursor(GtkWidget *widget, const char *name)
{
    GdkCursor *cursor = gtk_widget_get_cursor(widget);
    g_assert_cmpstr(cursor ? gdk_cursor_get_name(cursor) : NULL, ==, name);
}

static void test_the_explanation_follows(void)
{
    RlWindow *window = open_gles(21);
    activate(window, "win.page(3)");
    point_at_bar(window, 30);
    assert_cursor(find_widget(window, "overview"), "pointer");
    xdotool(window, "click 1");
    assert_explains(window, 30);
    activate(window, "view.step-frame(1)");
    assert_explains(window, 31);

    /* The ruler's left end has the last of the frame before. */
    GtkWidget *area = find_widget(window, "area");
    point_at(window, area, RL_GUTTER_WIDTH + 5, 30);
    assert_cursor(area, "pointer");
    xdotool(window, "click 1");
    assert_explains(window, 30);

    rl_table_view_choose(find_widget(window, "table"), 5);
    assert_explains(window, 5);
    activate(window, "view.hide::gcoOS_*");
    assert_explains(window, 5);

    activate(window, "win.page(0)");
    rl_state_show_frame(state_of(window), 8);
    activate(window, "win.page(3)");
    assert_explains(window, 8);
    driver_close(window);
}

static void test_a_range_is_not_explained(void)
{
    RlWindow *window = open_gles(22);
    activate(window, "win.page(3)");
    rl_state_show_frame(state_of(window), 3);
    assert_explains(window, 3);
    GtkWidget *explanation = find_widget(window, "explanation");
    RlTableView *table = find_widget(window, "table");
    const RlDataset *data = scene_of(window)->data;
    const RlRange range = rl_frames_range(data->frames, data->capture, 3, 6);
    rl_state_select_range(state_of(window), &range);
    g_assert_false(gtk_widget_get_visible(explanation));
    WAIT_FOR(rl_table_view_get_table(table)->n_rows == 4 && !rl_table_view_is_busy(table));
    g_assert_cmpuint(selected_row(table), ==, RL_NONE);
    rl_table_view_choose(table, 4);
    assert_explains(window, 4);
    driver_close(window);
}

static void test_tree_follows_frames(void)
{
    g_autoptr(GString) bytes = database_from("a@0 /@1 b@1 /@2 a@2 /@3 c@3 /@4 b@4 /@5 c@5 /@6");
    g_autofree char *path = test_path("capture", bytes);
    RlWindow *window = driver_open(path);
    g_object_set(state_of(window), "marker", "b", NULL);
    GtkWidget *tree = find_widget(window, "tree");
    WAIT_FOR(shows_text(tree, "Frame 1") && shows_text(tree, "After the last frame"));
    GtkSelectionModel *rows = gtk_column_view_get_model(find_widget(tree, "view"));

    gtk_selection_model_select_item(rows, 1, TRUE);
    g_assert_cmpuint(rl_scene_selected_frame(scene_of(window)), ==, 0);
    gtk_selection_model_select_item(rows, 0, TRUE);
    g_assert_cmpint(rl_range_duration(&scene_of(window)->range), ==, 2 * RL_MS);
    g_assert_true(gtk_selection_model_is_selected(rows, 0));

    rl_state_show_frame(state_of(window), 0);
    g_assert_true(gtk_selection_model_is_selected(rows, 1));
    gtk_selection_model_select_item(rows, 3, TRUE);
    g_assert_true(has_selected(window, "c") && !scene_of(window)->view.has_range);
    driver_close(window);
}

static void assert_tooltip(const RlScene *scene, guint32 index, guint32 among, const char *expected)
{
    g_autofree char *markup = rl_frame_tooltip(scene, index, among);
    g_assert_cmpstr(markup, ==, expected);
}

static void test_tooltips(void)
{
    g_autoptr(RlCapture) capture = capture_from(
        "eglSwapBuffers@0 /@1 a@1 /@4 eglSwapBuffers@4 /@17 a@17 /@57 eglSwapBuffers@57 /@67");
    g_autoptr(RlScene) scene =
        rl_scene_new(capture, "test", &(RlOptions){0}, RL_WITH_FRAMES, NULL, NULL);
    assert_tooltip(scene, 0, 1,
                   "<b>Frame 1</b>\n16 ms, on time for the budget of 16.7 ms\nBusy: 3 ms");
    assert_tooltip(scene, 1, 2,
                   "<b>Frame 2</b>\n50 ms, over the budget of 16.7 ms\nBusy: 40 ms\n"
                   "the longest of 2 frames here");
}

int main(int argc, char **argv)
{
    driver_init(&argc, &argv);
    g_test_add_func("/frames/the-explanation-follows", test_the_explanation_follows);
    g_test_add_func("/frames/a-range-is-not-explained", test_a_range_is_not_explained);
    g_test_add_func("/frames/the-tree-follows", test_tree_follows_frames);
    g_test_add_func("/frames/tooltips", test_tooltips);
    return g_test_run();
}
