/* From opening a capture to a picture of what is wrong, and back, in a window that stays still. */
#include "window-driver.h"

static GtkWidget *finding_with(RlWindow *window, const char *text)
{
    GtkListBox *list = find_widget(find_widget(window, "side"), "list");
    GtkListBoxRow *row;
    for (int i = 0; (row = gtk_list_box_get_row_at_index(list, i)); i++)
        if (shows_text(row, text))
            return GTK_WIDGET(row);
    g_error("No finding says %s", text);
}

static gboolean clipboard_has(RlWindow *window, GType type)
{
    return gdk_content_formats_contain_gtype(
        gdk_clipboard_get_formats(gtk_widget_get_clipboard(GTK_WIDGET(window))), type);
}

static void test_two_clicks_copy_the_stutter_and_the_leak(void)
{
    RlWindow *window = open_gles(1);
    const double whole = span_of(window);
    GtkWidget *row = finding_with(window, "glLinkProgram");
    click_on(window, row);
    g_assert_true(has_selected(window, "glLinkProgram"));
    g_assert_cmpfloat(span_of(window), <, whole / 5);
    click_on(window, find_widget(row, "copy_picture"));
    g_assert_true(clipboard_has(window, GDK_TYPE_TEXTURE));
    click_on(window, find_widget(row, "copy_text"));
    g_assert_true(clipboard_has(window, G_TYPE_STRING));

    row = finding_with(window, "gcoOS_Allocate");
    click_on(window, row);
    g_assert_nonnull(scene_of(window)->search);
    click_on(window, find_widget(row, "copy_picture"));
    g_assert_true(clipboard_has(window, GDK_TYPE_TEXTURE));
    driver_close(window);
}

static void test_details_give_way_to_the_findings(void)
{
    RlWindow *window = open_gles(2);
    GtkWidget *side = find_widget(window, "side");
    xdotool(window, "key braceright");
    g_assert_true(shows_text(side, "Selected range") && shows_text(side, "glLinkProgram took"));
    xdotool(window, "key braceright");
    g_assert_true(shows_text(side, "glTexImage2D") && !shows_text(side, "glLinkProgram"));
    click_on(window, find_widget(side, "to_findings"));
    g_assert_false(scene_of(window)->view.has_range || shows_text(side, "Selected range"));
    finding_with(window, "glLinkProgram");
    xdotool(window, "key Return");
    g_assert_true(rl_call_exists(scene_of(window)->selected));
    driver_close(window);
}

static void test_back_and_forward(void)
{
    RlWindow *window = open_gles(3);
    const guint64 all = scene_of(window)->data->capture->n_calls;
    const double whole = span_of(window);
    g_assert_false(gtk_widget_is_sensitive(find_widget(window, "back")));
    click_on(window, finding_with(window, "glLinkProgram"));
    const double from = scene_of(window)->from, span = span_of(window);
    xdotool(window, "key h");
    g_assert_cmpuint(scene_of(window)->data->capture->n_calls, ==, all - 1);
    xdotool(window, "key 0");

    xdotool(window, "key alt+Left");
    g_assert_cmpfloat_with_epsilon(span_of(window), span, span / 100);
    g_assert_cmpuint(scene_of(window)->data->capture->n_calls, ==, all - 1);
    xdotool(window, "click 8");
    g_assert_cmpuint(scene_of(window)->data->capture->n_calls, ==, all);
    g_assert_true(has_selected(window, "glLinkProgram"));
    click_on(window, find_widget(window, "back"));
    g_assert_cmpfloat(span_of(window), ==, whole);
    g_assert_false(rl_call_exists(scene_of(window)->selected));
    g_assert_false(gtk_widget_is_sensitive(find_widget(window, "back")));

    xdotool(window, "click 9");
    g_assert_cmpfloat_with_epsilon(scene_of(window)->from, from, span / 100);
    xdotool(window, "key alt+Right");
    g_assert_cmpuint(scene_of(window)->data->capture->n_calls, ==, all - 1);

    /* A new step forgets those ahead. */
    g_assert_true(gtk_widget_is_sensitive(find_widget(window, "forward")));
    xdotool(window, "key 3");
    g_assert_false(gtk_widget_is_sensitive(find_widget(window, "forward")));
    driver_close(window);
}

static graphene_rect_t bounds_of(RlWindow *window, const char *id)
{
    graphene_rect_t bounds;
    g_assert_true(gtk_widget_compute_bounds(find_widget(window, id), GTK_WIDGET(window), &bounds));
    return bounds;
}

static void test_bars_move_nothing(void)
{
    RlWindow *window = open_gles(4);
    xdotool(window, "getwindowfocus windowsize --sync 1024 600");
    const graphene_rect_t area = bounds_of(window, "area"), pages = bounds_of(window, "pages");
    xdotool(window, "key Down h Down m");
    activate(window, "view.search");
    g_object_set(state_of(window), "problem", "A problem", NULL);
    driver_settle(window);
    g_assert_true(shows_text(window, "Save Note") && shows_text(window, "At least"));
    g_assert_true(shows_text(window, "Show All") && shows_text(window, "A problem"));
    const graphene_rect_t after = bounds_of(window, "area");
    g_assert_true(graphene_rect_equal(&area, &after));
    g_assert_cmpfloat(bounds_of(window, "pages").origin.y, ==, pages.origin.y);
    driver_close(window);
    g_settings_reset(driver_settings, "window-size");
    g_settings_reset(driver_settings, "panes");
}

static float height_of(RlWindow *window, const char *id)
{
    return bounds_of(window, id).size.height;
}

static void test_the_timeline_takes_the_height(void)
{
    /* These are an earlier release's sizes, which gave the timeline less. */
    g_settings_set(driver_settings, "panes", "(ii)", 380, 300);
    RlWindow *window = open_gles(4);
    g_assert_cmpfloat(height_of(window, "timeline"), >=,
                      0.55 * gtk_widget_get_height(GTK_WIDGET(window)));
    driver_close(window);

    g_settings_set(driver_settings, "panes", "(ii)", 600, 300);
    window = open_gles(4);
    const float pages = height_of(window, "pages");
    g_assert_cmpfloat_with_epsilon(height_of(window, "timeline"), 600, 20);
    xdotool(window, "getwindowfocus windowsize --sync 1920 1080");
    WAIT_FOR(height_of(window, "timeline") > 750);
    g_assert_cmpfloat(height_of(window, "pages"), ==, pages);
    xdotool(window, "getwindowfocus windowsize --sync 1024 600");
    g_assert_cmpfloat(height_of(window, "timeline"), >=, 0.55 * 600);
    driver_close(window);
    g_settings_reset(driver_settings, "window-size");
    g_settings_reset(driver_settings, "panes");
}

static void test_a_banner_is_whole(void)
{
    g_autoptr(GString) bytes = database_from("/@0 a@1 /@2 b@2");
    g_autofree char *path = test_path("damaged", g_string_truncate(bytes, bytes->len - 3));
    RlWindow *window = driver_open(path);
    xdotool(window, "getwindowfocus windowsize --sync 1024 600");
    PangoLayout *layout = gtk_label_get_layout(find_widget(window, "notice"));
    g_assert_cmpint(pango_layout_get_line_count(layout), >, 1);
    g_assert_false(pango_layout_is_ellipsized(layout));
    g_assert_true(shows_text(find_widget(window, "summary"), "1 call"));
    driver_close(window);
    g_settings_reset(driver_settings, "window-size");
    g_settings_reset(driver_settings, "panes");
}

static void test_a_dismissed_banner_can_be_had_back(void)
{
    RlWindow *window = open_gles(5);
    xdotool(window, "key Down h");
    click_on(window, find_widget(window, "dismiss_hidden"));
    g_assert_false(shows_text(window, "Show All"));
    click_on(window, find_widget(window, "show_banners"));
    g_assert_true(shows_text(window, "Show All"));
    click_on(window, find_widget(window, "dismiss_hidden"));
    xdotool(window, "key F6 Down h");
    g_assert_true(shows_text(window, "Show All"));
    driver_close(window);
}

static gboolean applies(RlWindow *window, const char *action, GVariant *target)
{
    GtkWidget *button = g_object_new(GTK_TYPE_BUTTON, "action-target", target, NULL);
    gtk_box_append(find_widget(window, "status"), button);
    gtk_actionable_set_action_name(GTK_ACTIONABLE(button), action);
    const gboolean sensitive = gtk_widget_get_sensitive(button);
    gtk_box_remove(find_widget(window, "status"), button);
    return sensitive;
}

static void test_actions_that_do_not_apply_are_disabled(void)
{
    RlWindow *window = open_gles(6);
    for (int selected = FALSE; selected <= TRUE; selected++) {
        g_assert_cmpint(applies(window, "view.fit", NULL), ==, selected);
        g_assert_cmpint(applies(window, "view.note", NULL), ==, selected);
        g_assert_cmpint(applies(window, "view.use-selected", g_variant_new_string("hide")), ==,
                        selected);
        g_assert_false(applies(window, "view.only-track", NULL));
        g_assert_false(applies(window, "view.show-all", NULL));
        g_assert_false(applies(window, "view.step-match", g_variant_new_int32(1)));
        xdotool(window, "key Down");
    }
    xdotool(window, "key h");
    g_assert_true(applies(window, "view.show-all", NULL));
    driver_close(window);
}

static void test_panes_fold_away_and_stay_so(void)
{
    RlWindow *window = open_gles(7);
    const graphene_rect_t before = bounds_of(window, "area");
    click_on(window, find_widget(window, "side_pane"));
    xdotool(window, "key ctrl+F9");
    driver_close(window);
    window = open_gles(7);
    g_assert_cmpfloat(bounds_of(window, "area").size.width, >, before.size.width + 150);
    g_assert_cmpfloat(bounds_of(window, "area").size.height, >, before.size.height + 150);
    xdotool(window, "key alt+2 alt+0");
    const graphene_rect_t after = bounds_of(window, "area");
    g_assert_true(graphene_rect_equal(&before, &after));
    driver_close(window);
}

static void test_the_empty_window_offers_an_example(void)
{
    RlWindow *window = driver_open(NULL);
    click_on(window, find_widget(window, "example"));
    g_assert_cmpstr(scene_of(window)->data->title, ==, "simulated-example.database");
    finding_with(window, "glLinkProgram");
    driver_close(window);
}

static void test_the_real_example_gives_advice(void)
{
    RlWindow *window = driver_open(NULL);
    click_on(window, find_widget(window, "real_example"));
    g_assert_cmpstr(scene_of(window)->data->title, ==, "lanterns-example.xz");
    GtkWidget *advice = find_widget(finding_with(window, "glDrawArrays"), "advice");
    g_assert_true(gtk_widget_get_mapped(advice));
    g_assert_nonnull(strstr(gtk_label_get_text(GTK_LABEL(advice)), "compiles a shader"));
    driver_close(window);
}

int main(int argc, char **argv)
{
    driver_init(&argc, &argv);
    g_test_add_func("/findings/two-clicks", test_two_clicks_copy_the_stutter_and_the_leak);
    g_test_add_func("/findings/details-give-way", test_details_give_way_to_the_findings);
    g_test_add_func("/findings/example", test_the_empty_window_offers_an_example);
    g_test_add_func("/findings/real-example", test_the_real_example_gives_advice);
    g_test_add_func("/history/back-and-forward", test_back_and_forward);
    g_test_add_func("/calm/bars-move-nothing", test_bars_move_nothing);
    g_test_add_func("/calm/timeline-takes-the-height", test_the_timeline_takes_the_height);
    g_test_add_func("/calm/whole-banner", test_a_banner_is_whole);
    g_test_add_func("/calm/dismissed-banner", test_a_dismissed_banner_can_be_had_back);
    g_test_add_func("/calm/disabled-actions", test_actions_that_do_not_apply_are_disabled);
    g_test_add_func("/calm/folded-panes", test_panes_fold_away_and_stay_so);
    return g_test_run();
}
