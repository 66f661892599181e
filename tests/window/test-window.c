#include "panels/export/export.h"
#include "window-driver.h"

static void test_explore(void)
{
    RlWindow *window = open_gles(1);
    const double whole = span_of(window);
    g_assert_cmpint(scene_of(window)->axis.kind, ==, RL_AXIS_SPREAD);
    WAIT_FOR(shows_text(find_widget(window, "view"), "Frame 1"));

    point_at_rank(window, 0.015, 1);
    xdotool(window, "click --repeat 3 --delay 10 4");
    WAIT_FOR(span_of(window) < whole / 2);
    xdotool(window, "click 1");
    WAIT_FOR(has_selected(window, "gcoOS_LoadLibrary") &&
             shows_text(find_widget(window, "view"), "gcoOS_LoadLibrary"));
    xdotool(window, "key Up");
    WAIT_FOR(has_selected(window, "eglInitialize"));

    activate(window, "win.timestamps::absolute");
    activate(window, "win.units::human");
    WAIT_FOR(shows_text(find_widget(window, "view"), "1:10:11 "));
    g_assert_cmpint(g_settings_get_enum(driver_settings, "units"), ==, RL_UNITS_HUMAN);
    g_settings_reset(driver_settings, "timestamps");
    g_settings_reset(driver_settings, "units");

    xdotool(window, "key 3 0");
    WAIT_FOR(scene_of(window)->axis.kind == RL_AXIS_ORDER && scene_of(window)->from == 0);
    /* Key 41 is F, which fits the selection, and must do so on a Russian layout too. */
    g_assert_true(g_spawn_command_line_sync("setxkbmap ru", NULL, NULL, NULL, NULL));
    xdotool(window, "key 41");
    WAIT_FOR(span_of(window) < 10);
    g_assert_true(g_spawn_command_line_sync("setxkbmap us", NULL, NULL, NULL, NULL));
    driver_close(window);
}

/* GTK goes on using a link after it has been followed, so its label must not change meanwhile. */
static void test_a_caller_is_a_link(void)
{
    RlWindow *window = open_gles(1);
    rl_state_select(state_of(window), (RlCallRef){0, 2, 0}, TRUE);
    WAIT_FOR(find_widget(window, "self_time"));
    GtkLabel *stack = find_widget(gtk_widget_get_parent(find_widget(window, "self_time")), "stack");
    g_autofree char *before = g_strdup(gtk_label_get_label(stack));
    g_signal_emit_by_name(stack, "activate-link", "0", &(gboolean){FALSE});
    g_assert_cmpstr(gtk_label_get_label(stack), ==, before);
    WAIT_FOR(scene_of(window)->selected.rank == 0);
    driver_close(window);
}

static void test_a_row_leads_to_the_timeline(void)
{
    RlWindow *window = open_gles(2);
    WAIT_FOR(shows_text(window, "Frame 1"));
    point_at(window, find_widget(window, "view"), 500, 37);
    xdotool(window, "click 1 key Right");
    WAIT_FOR(shows_text(window, "_ModuleConstructor"));
    point_at(window, find_widget(window, "view"), 500, 57);
    xdotool(window, "click 1");
    WAIT_FOR(has_selected(window, "_ModuleConstructor") && span_of(window) < 100 * RL_MS);
    xdotool(window, "key shift+Right");
    WAIT_FOR(shows_text(window, "3 × gcoOS_CreateMutex") &&
             shows_text(window, "gcoOS_AllocateMemory"));
    xdotool(window, "key shift+Down ctrl+c");
    WAIT_FOR(shows_text(window, "Copied 2 rows."));
    xdotool(window, "key Left");
    WAIT_FOR(!shows_text(window, "3 × gcoOS_CreateMutex"));
    driver_close(window);
}

static void test_search_note_and_reopen(void)
{
    RlWindow *window = open_gles(3);
    xdotool(window, "key ctrl+f type gllink");
    xdotool(window, "key Return");
    WAIT_FOR(has_selected(window, "glLinkProgram") && shows_text(window, "1 of 1"));
    xdotool(window, "key F6 f m");
    xdotool(window, "type '<b>slow & \"why\"'");
    xdotool(window, "key Return ctrl+shift+c");
    WAIT_FOR(gdk_content_formats_contain_gtype(
        gdk_clipboard_get_formats(gtk_widget_get_clipboard(GTK_WIDGET(window))), GDK_TYPE_TEXTURE));
    const double from = scene_of(window)->from;
    driver_close(window);

    g_autofree char *renamed = write_simulated(
        "renamed",
        (RlSimulation){.shape = RL_SHAPE_GLES, .seed = 3, .calls = 50000, .tick_ns = RL_MS});
    window = driver_open(renamed);
    g_assert_cmpfloat_with_epsilon(scene_of(window)->from, from, 1000);
    g_assert_cmpstr(rl_scene_selected_note(scene_of(window))->text, ==, "<b>slow & \"why\"");
    driver_close(window);
}

static void test_hiding(void)
{
    RlWindow *window = open_gles(4);
    const guint64 calls = scene_of(window)->data->capture->n_calls;
    rl_state_find(state_of(window), "gcoBUFFER_Reserve");
    WAIT_FOR(has_selected(window, "gcoBUFFER_Reserve"));
    xdotool(window, "key F6 h");
    WAIT_FOR(shows_text(window, "Hidden: gcoBUFFER_Reserve ("));
    g_assert_cmpuint(scene_of(window)->data->capture->n_calls, <, calls);
    activate(window, "view.show-all");
    g_assert_cmpuint(scene_of(window)->data->capture->n_calls, ==, calls);
    g_assert_false(shows_text(window, "Hidden:"));
    driver_close(window);
}

/* NOLINTNEXTLINE(misc-no-recursion): as deep as the window's widgets */
static void assert_named(GtkWidget *widget)
{
    const char *label = GTK_IS_MENU_BUTTON(widget)
                            ? gtk_menu_button_get_label(GTK_MENU_BUTTON(widget))
                        : GTK_IS_BUTTON(widget) ? gtk_button_get_label(GTK_BUTTON(widget))
                                                : NULL;
    const gboolean control = GTK_IS_BUTTON(widget) || GTK_IS_MENU_BUTTON(widget) ||
                             GTK_IS_EDITABLE(widget) || GTK_IS_DROP_DOWN(widget) ||
                             GTK_IS_DRAWING_AREA(widget) || GTK_IS_COLUMN_VIEW(widget) ||
                             GTK_IS_TEXT_VIEW(widget);
    if (control && !label &&
        !gtk_test_accessible_has_property(GTK_ACCESSIBLE(widget), GTK_ACCESSIBLE_PROPERTY_LABEL))
        g_error("a %s has no accessible name", G_OBJECT_TYPE_NAME(widget));
    for (GtkWidget *child = gtk_widget_get_first_child(widget);
         child && !control && !GTK_IS_WINDOW_CONTROLS(widget) && !GTK_IS_NOTEBOOK(widget);
         child = gtk_widget_get_next_sibling(child))
        assert_named(child);
    for (int page = 0;
         GTK_IS_NOTEBOOK(widget) && page < gtk_notebook_get_n_pages(GTK_NOTEBOOK(widget)); page++)
        assert_named(gtk_notebook_get_nth_page(GTK_NOTEBOOK(widget), page));
}

static void test_pages(void)
{
    g_autofree char *faster = write_simulated(
        "earlier",
        (RlSimulation){.shape = RL_SHAPE_GLES, .seed = 5, .calls = 50000, .tick_ns = RL_MS});
    g_autofree char *slower =
        write_simulated("later", (RlSimulation){.shape = RL_SHAPE_GLES,
                                                .seed = 6,
                                                .calls = 50000,
                                                .tick_ns = RL_MS,
                                                .slower = "gcoSTREAM_Upload"});
    g_autofree char *compare = g_strconcat("view.compare-with::file://", faster, NULL);
    RlWindow *window = driver_open(slower);
    xdotool(window, "key alt+2");
    WAIT_FOR(shows_text(window, "gcoOS_WaitSignal") && shows_text(window, "± "));
    activate(window, "win.page(3)");
    WAIT_FOR(shows_text(window, "ended by eglSwapBuffers"));
    gtk_widget_activate(find_widget(window, "worst"));
    WAIT_FOR(shows_text(window, "glLinkProgram > gcLinkShaders > gcOptimizeShader"));

    activate(window, "view.findings");
    activate(window, "win.page(4)");
    WAIT_FOR(shows_text(window, "(the program itself)"));

    activate(window, "win.page(5)");
    activate(window, compare);
    WAIT_FOR(shows_text(window, "Frame time") && shows_text(window, "Slower") &&
             shows_text(window, "gcoSTREAM_Upload"));
    activate(window, "view.move::child");
    g_autofree char *mismatch = gtk_test_accessible_check_property(
        find_widget(window, "area"), GTK_ACCESSIBLE_PROPERTY_DESCRIPTION, "No call is selected");
    assert_contains(mismatch, "Selected: ");
    assert_named(GTK_WIDGET(window));
    int least_width, least_height;
    gtk_widget_measure(GTK_WIDGET(window), GTK_ORIENTATION_HORIZONTAL, -1, &least_width, NULL, NULL,
                       NULL);
    gtk_widget_measure(GTK_WIDGET(window), GTK_ORIENTATION_VERTICAL, MAX(least_width, 1024),
                       &least_height, NULL, NULL, NULL);
    g_assert_cmpint(least_width, <=, 1024);
    g_assert_cmpint(least_height, <=, 600);
    driver_close(window);
}

/* A thin divider takes the clicks for many pixels around it. */
static void test_the_top_of_a_tab_takes_a_click(void)
{
    RlWindow *window = open_gles(1);
    GtkNotebook *pages = GTK_NOTEBOOK(find_widget(window, "pages"));
    point_at(window, gtk_notebook_get_tab_label(pages, gtk_notebook_get_nth_page(pages, 1)), 10, 1);
    xdotool(window, "click 1");
    WAIT_FOR(gtk_notebook_get_current_page(pages) == 1);
    driver_close(window);
}

static void test_export(void)
{
    RlWindow *window = open_gles(7);
    xdotool(window, "key ctrl+e");
    WAIT_FOR(newest_window() != GTK_WINDOW(window));
    GtkWindow *dialog = newest_window();
    GtkPicture *preview = find_widget(dialog, "preview");
    gtk_spin_button_set_value(find_widget(dialog, "width"), 900);
    WAIT_FOR(gtk_picture_get_paintable(preview) &&
             gdk_paintable_get_intrinsic_width(gtk_picture_get_paintable(preview)) == 900);
    assert_named(GTK_WIDGET(dialog));
    gtk_window_close(dialog);

    g_autofree char *path = test_path("view.png", NULL);
    g_autoptr(GFile) file = g_file_new_for_path(path);
    const RlExport export = {.picture = {.scene = scene_of(window), .width = 700}};
    rl_export_start(state_of(window), &export, file);
    WAIT_FOR(shows_text(window, "Saved view.png."));
    cairo_surface_t *image = cairo_image_surface_create_from_png(path);
    g_assert_cmpint(cairo_image_surface_get_width(image), ==, 700);
    cairo_surface_destroy(image);
    rl_export_start(state_of(window), &export, rl_state_get_file(state_of(window)));
    WAIT_FOR(shows_text(window, "never overwrites"));
    driver_close(window);
}

static void test_damage_and_reload(void)
{
    g_autoptr(GString) bytes = database_from("a@0 b@1 /@2 /@3 c@4 /@9 d@9 /@20");
    g_autoptr(GString) cut = g_string_new_len(bytes->str, (gssize)bytes->len - 3);
    g_autofree char *path = test_path("growing", cut);
    RlWindow *window = driver_open(path);
    g_assert_true(shows_text(window, "Records cut short"));
    rl_state_set_visible(state_of(window), RL_MS, 5 * RL_MS);
    g_free(test_path("growing", bytes));
    WAIT_FOR(shows_text(window, "changed on disk"));
    xdotool(window, "key F5");
    WAIT_FOR(!shows_text(window, "Records cut short"));
    g_assert_cmpint(scene_of(window)->data->capture->facts->end_ns, ==, T0 + 20 * RL_MS);
    g_assert_cmpfloat(scene_of(window)->to, ==, 5 * RL_MS);
    driver_close(window);
}

static void test_empty_failure_and_paste(void)
{
    RlWindow *window = driver_open(NULL);
    g_assert_true(shows_text(window, "Drop a profile.database"));
    g_autoptr(GString) nothing = g_string_new(NULL);
    g_autofree char *path = test_path("empty.database", nothing);
    g_autoptr(GFile) file = g_file_new_for_path(path);
    rl_window_open(window, file, NULL);
    WAIT_FOR(shows_text(window, "Cannot Open empty") && shows_text(window, "probably killed"));

    gdk_clipboard_set_text(gtk_widget_get_clipboard(GTK_WIDGET(window)),
                           "  0n:    a()\n  1m0u0n:    |-- b()\n  5m0u0n:    c()\n");
    xdotool(window, "key ctrl+v");
    WAIT_FOR(scene_of(window));
    g_assert_cmpint(rl_range_duration(&scene_of(window)->asked), ==, 5 * RL_MS);
    activate(window, "win.listing::previous");
    g_assert_cmpint(rl_range_duration(&scene_of(window)->asked), ==, 6 * RL_MS);
    driver_close(window);
}

static void test_deep_calls_reroot_the_tree(void)
{
    g_autofree char *path = write_simulated(
        "deep", (RlSimulation){.shape = RL_SHAPE_DEEP, .seed = 1, .calls = 3000, .tick_ns = 1});
    RlWindow *window = driver_open(path);
    rl_state_select(state_of(window), (RlCallRef){0, 190, 0}, TRUE);
    WAIT_FOR(shows_text(window, "Showing the calls inside"));
    g_assert_cmpfloat(scene_of(window)->view.scroll, >, 170 * RL_ROW_HEIGHT);
    activate(window, "win.flat");
    g_assert_false(shows_text(window, "Showing the calls inside"));
    g_settings_reset(driver_settings, "flat");
    driver_close(window);
}

static void test_self_time_of_a_wide_call(void)
{
    g_autofree char *path = write_simulated(
        "wide", (RlSimulation){.shape = RL_SHAPE_WIDE, .seed = 1, .calls = 30000, .tick_ns = 1});
    RlWindow *window = driver_open(path);
    const RlCapture *capture = scene_of(window)->data->capture;
    const RlCallRef root = {0, 0, 0};
    const RlShortText expected =
        rl_call_time_text(capture->facts, rl_call_self_time(capture, root, NULL));
    rl_state_select(state_of(window), root, FALSE);
    WAIT_FOR(shows_text(window, expected.text));
    g_assert_cmpstr(rl_state_get_self_time(state_of(window), root).text, ==, expected.text);
    driver_close(window);
}

static void test_dark_theme_and_dialogs(void)
{
    RlWindow *window = driver_open(NULL);
    gboolean dark;
    activate(window, "win.theme::dark");
    g_object_get(gtk_settings_get_default(), "gtk-application-prefer-dark-theme", &dark, NULL);
    g_assert_true(dark);
    activate(window, "win.theme::system");
    g_object_get(gtk_settings_get_default(), "gtk-application-prefer-dark-theme", &dark, NULL);
    g_assert_false(dark);
    activate(window, "win.shortcuts");
    WAIT_FOR(shows_text(newest_window(), "Next slow frame"));
    gtk_window_close(newest_window());
    driver_close(window);
}

int main(int argc, char **argv)
{
    driver_init(&argc, &argv);
    g_test_add_func("/window/explore", test_explore);
    g_test_add_func("/window/a-caller-is-a-link", test_a_caller_is_a_link);
    g_test_add_func("/window/a-row-leads-to-the-timeline", test_a_row_leads_to_the_timeline);
    g_test_add_func("/window/search-note-and-reopen", test_search_note_and_reopen);
    g_test_add_func("/window/hiding", test_hiding);
    g_test_add_func("/window/pages", test_pages);
    g_test_add_func("/window/the-top-of-a-tab-takes-a-click", test_the_top_of_a_tab_takes_a_click);
    g_test_add_func("/window/export", test_export);
    g_test_add_func("/window/damage-and-reload", test_damage_and_reload);
    g_test_add_func("/window/empty-failure-and-paste", test_empty_failure_and_paste);
    g_test_add_func("/window/deep-calls-reroot-the-tree", test_deep_calls_reroot_the_tree);
    g_test_add_func("/window/self-time-of-a-wide-call", test_self_time_of_a_wide_call);
    g_test_add_func("/window/dark-theme-and-dialogs", test_dark_theme_and_dialogs);
    return g_test_run();
}
