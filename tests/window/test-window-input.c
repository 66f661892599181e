/* What the pointer and the keys do, with real input. */
#include <fcntl.h>
#include <gdk/x11/gdkx.h>
#include <math.h>
#include <rankline/render/flame.h>
#include <sys/stat.h>
#include <unistd.h>

#include "widgets/table-rows.h"
#include "widgets/table-view.h"
#include "window-driver.h"

static const RlSimulation three_threads = {
    .seed = 2, .calls = 30000, .tick_ns = RL_MS, .sleeper = TRUE, .loader = TRUE};

/* NOLINTNEXTLINE(misc-no-recursion): as deep as the window's widgets */
static GtkWidget *find_label(GtkWidget *widget, const char *text)
{
    if (!gtk_widget_get_mapped(widget) || gtk_widget_get_width(widget) == 0)
        return NULL;
    if (GTK_IS_LABEL(widget))
        return g_str_equal(gtk_label_get_text(GTK_LABEL(widget)), text) ? widget : NULL;
    GtkWidget *found = NULL;
    for (GtkWidget *child = gtk_widget_get_first_child(widget); child && !found;
         child = gtk_widget_get_next_sibling(child))
        found = find_label(child, text);
    return found;
}

/* Unlike the driver's input, this does not wait for work to end. */
static void click_label(gpointer root, const char *text)
{
    GtkWidget *label;
    WAIT_FOR((label = find_label(root, text)));
    GtkNative *native = gtk_widget_get_native(label);
    double left, top, x, y;
    gtk_native_get_surface_transform(native, &left, &top);
    gtk_widget_translate_coordinates(label, GTK_WIDGET(native), 5, 5, &x, &y);
    g_autofree char *command = g_strdup_printf(
        "xdotool mousemove --window %lu %d %d click 1",
        gdk_x11_surface_get_xid(gtk_native_get_surface(native)), (int)(left + x), (int)(top + y));
    g_assert_true(g_spawn_command_line_sync(command, NULL, NULL, NULL, NULL));
}

static void choose(RlWindow *window, const char *text)
{
    click_label(window, text);
    driver_settle(window);
}

static void drag_by(RlWindow *window, int dx)
{
    xdotool(window, "mousedown 1 mousemove_relative -- %d 0", dx / 2);
    xdotool(window, "mousemove_relative -- %d 0", dx - dx / 2);
    xdotool(window, "mouseup 1");
}

static RlLayout layout_of(RlWindow *window)
{
    GtkWidget *area = find_widget(window, "area");
    return rl_layout_for_window(scene_of(window), gtk_widget_get_width(area),
                                gtk_widget_get_height(area));
}

static void test_cancel_a_load(void)
{
    g_autofree char *path = test_path("silent", NULL);
    g_autoptr(GFile) file = g_file_new_for_path(path);
    g_assert_cmpint(mkfifo(path, 0600), ==, 0);
    const int writer = open(path, O_RDWR | O_CLOEXEC);
    RlWindow *window = driver_open(NULL);
    rl_window_open(window, file, NULL);
    WAIT_FOR(shows_text(window, "Opening silent"));
    click_label(window, "Cancel");
    WAIT_FOR(shows_text(window, "Drop a profile.database"));
    g_assert_false(rl_document_is_loading(rl_window_document(window)));
    close(writer);

    g_autoptr(GString) bytes = database_from("a@0 /@3");
    g_autofree char *next_path = test_path("next", bytes);
    g_autoptr(GFile) next = g_file_new_for_path(next_path);
    rl_window_open(window, next, NULL);
    WAIT_FOR(scene_of(window));
    g_assert_cmpstr(scene_of(window)->data->title, ==, "next");
    driver_close(window);
}

static void test_cancel_a_rebuild(void)
{
    RlWindow *window = open_gles(1);
    const guint64 calls = scene_of(window)->data->capture->n_calls;
    /* The result goes to a context that nobody runs, so the rebuild lasts as long as is needed. */
    g_autoptr(GMainContext) held = g_main_context_new();
    g_main_context_push_thread_default(held);
    rl_state_hide(state_of(window), "gco*");
    g_main_context_pop_thread_default(held);
    click_label(window, "Cancel");
    WAIT_FOR(shows_text(window, "Cancelled."));
    WAIT_FOR(g_main_context_iteration(held, FALSE));
    driver_settle(window);
    g_assert_cmpuint(scene_of(window)->data->capture->n_calls, ==, calls);

    activate(window, "view.hide::glClear");
    WAIT_FOR(shows_text(window, "Hidden: glClear ("));
    g_assert_false(shows_text(window, "gco*"));
    driver_close(window);
}

static void test_drag_to_pan(void)
{
    RlWindow *window = open_gles(2);
    point_at_rank(window, 0.5, 0);
    xdotool(window, "key w w w");
    const double from = scene_of(window)->from, span = span_of(window),
                 pixel = layout_of(window).columns.width;
    drag_by(window, -120);
    WAIT_FOR(fabs(scene_of(window)->from - (from + 120 * pixel)) < pixel);
    g_assert_cmpfloat_with_epsilon(span_of(window), span, pixel);
    g_assert_false(rl_call_exists(scene_of(window)->selected));
    g_assert_false(scene_of(window)->view.has_range);
    driver_close(window);
}

static void assert_range_between(RlWindow *window, double left, double right)
{
    const RlLayout layout = layout_of(window);
    const RlScene *scene = scene_of(window);
    const double start = (double)scene->data->capture->facts->start_ns;
    g_assert_true(scene->view.has_range);
    g_assert_cmpfloat_with_epsilon((double)scene->range.from.ns - start,
                                   rl_layout_position(&layout, left), 2 * layout.columns.width);
    g_assert_cmpfloat_with_epsilon((double)scene->range.to.ns - start,
                                   rl_layout_position(&layout, right), 2 * layout.columns.width);
}

static void test_drag_to_select_a_range(void)
{
    RlWindow *window = open_gles(3);
    xdotool(window, "key 2");
    const double span = span_of(window);
    point_at(window, find_widget(window, "area"), 300, 5);
    drag_by(window, 200);
    assert_range_between(window, 300, 500);

    point_at(window, find_widget(window, "area"), 800, layout_of(window).top + 5);
    xdotool(window, "keydown shift");
    drag_by(window, -150);
    xdotool(window, "keyup shift");
    assert_range_between(window, 650, 800);
    g_assert_cmpfloat(span_of(window), ==, span);
    xdotool(window, "key Escape");
    WAIT_FOR(!scene_of(window)->view.has_range);
    driver_close(window);
}

static void assert_overview_shows(RlWindow *window, double left, double right)
{
    const RlScene *scene = scene_of(window);
    const double pixel = rl_axis_end(&scene->axis) /
                         (gtk_widget_get_width(find_widget(window, "overview")) - RL_GUTTER_WIDTH);
    g_assert_cmpfloat_with_epsilon(RL_GUTTER_WIDTH + scene->from / pixel, left, 2);
    g_assert_cmpfloat_with_epsilon(RL_GUTTER_WIDTH + scene->to / pixel, right, 2);
}

static void test_overview(void)
{
    static const struct {
        int x, dx, left, right;
    } drags[] = {
        {300, 200, 300, 500},  /* a new range */
        {400, 100, 400, 600},  /* its middle */
        {400, -60, 340, 600},  /* its left edge */
        {600, 40, 340, 640},   /* its right edge */
        {800, -100, 700, 800}, /* a new range, leftwards */
    };
    RlWindow *window = open_gles(4);
    for (gsize i = 0; i < G_N_ELEMENTS(drags); i++) {
        point_at(window, find_widget(window, "overview"), drags[i].x, 20);
        drag_by(window, drags[i].dx);
        assert_overview_shows(window, drags[i].left, drags[i].right);
        g_assert_false(scene_of(window)->view.has_range);
    }
    /* A click before the first frame only moves it. */
    point_at(window, find_widget(window, "overview"), 110, 20);
    drag_by(window, 0);
    assert_overview_shows(window, RL_GUTTER_WIDTH, RL_GUTTER_WIDTH + 100);
    driver_close(window);
}

/* 1 if the rows' counts in a column only rise, -1 if they only fall, or else 0. */
static int order_of(GtkWidget *table, guint column)
{
    GListModel *rows = G_LIST_MODEL(gtk_column_view_get_model(find_widget(table, "view")));
    gboolean rises = FALSE, falls = FALSE;
    gint64 previous = 0;
    for (guint i = 0; i < g_list_model_get_n_items(rows); i++) {
        g_autoptr(RlTableRow) row = g_list_model_get_item(rows, i);
        RlShortText buffer;
        gint64 count = 0;
        for (const char *c = rl_table_text(row->table, row->row, column, &buffer); *c; c++)
            count = g_ascii_isdigit(*c) ? count * 10 + (*c - '0') : count;
        rises |= i > 0 && count > previous;
        falls |= i > 0 && count < previous;
        previous = count;
    }
    return rises - falls;
}

static void test_sort_by_a_header(void)
{
    RlWindow *window = open_gles(5);
    xdotool(window, "key alt+2");
    GtkWidget *table = find_widget(window, "table");
    WAIT_FOR(shows_text(table, "gcoOS_WaitSignal"));
    guint calls = 0;
    while (g_strcmp0(rl_table_view_get_table(RL_TABLE_VIEW(table))->columns[calls].title, "Calls"))
        calls++;
    g_assert_cmpint(order_of(table, calls), ==, 0);
    /* A header ignores the second click of a double click. */
    g_object_set(gtk_settings_get_default(), "gtk-double-click-time", 1, NULL);
    click_label(table, "Calls");
    int order;
    WAIT_FOR((order = order_of(table, calls)) != 0);
    driver_settle(window);
    click_label(table, "Calls");
    WAIT_FOR(order_of(table, calls) == -order);
    gtk_settings_reset_property(gtk_settings_get_default(), "gtk-double-click-time");
    driver_close(window);
}

/* The frame in the middle of the view. */
static guint32 frame_shown(RlWindow *window)
{
    const RlScene *scene = scene_of(window);
    const RlFrames *frames = scene->data->frames;
    return rl_frames_before(frames, rl_axis_record(&scene->axis, frames->track,
                                                   (scene->from + scene->to) / 2, 0)) -
           1;
}

static void test_frame_stepping(void)
{
    RlWindow *window = open_gles(6);
    const RlFrames *frames = scene_of(window)->data->frames;
    xdotool(window, "key bracketright");
    WAIT_FOR(frame_shown(window) == 0);
    g_assert_cmpfloat(span_of(window), <, 2.0 * (double)rl_frames_get(frames, 0)->duration_ns);
    xdotool(window, "key bracketright bracketright bracketright bracketleft");
    WAIT_FOR(frame_shown(window) == 2);

    guint32 slow = 3;
    while (rl_frames_get(frames, slow)->duration_ns <=
           rl_frames_allowance(frames, RL_DEFAULT_BUDGET_NS))
        g_assert_cmpuint(++slow, <, rl_frames_count(frames));
    g_assert_cmpuint(slow, >, 3);
    xdotool(window, "key braceright");
    WAIT_FOR(frame_shown(window) == slow);
    xdotool(window, "key 0 bracketright bracketleft");
    WAIT_FOR(shows_text(window, "no such frame"));
    g_assert_cmpuint(frame_shown(window), ==, 0);
    driver_close(window);
}

static guint tracks_with_calls(RlWindow *window)
{
    const RlCapture *capture = scene_of(window)->data->capture;
    guint count = 0;
    for (guint32 track = 0; track < capture->tracks->len; track++)
        count += rl_capture_track(capture, track)->n_records > 0;
    return count;
}

static RlWindow *open_threads(const char *name, guint32 seed)
{
    RlSimulation simulation = three_threads;
    simulation.seed = seed;
    g_autofree char *path = write_simulated(name, simulation);
    RlWindow *window = driver_open(path);
    g_assert_cmpuint(tracks_with_calls(window), >, 1);
    return window;
}

static void test_tracks(void)
{
    RlWindow *window = open_threads("tracks", 2);
    const guint tracks = tracks_with_calls(window);
    xdotool(window, "key Down ctrl+Down");
    WAIT_FOR(scene_of(window)->selected.track == 1);
    xdotool(window, "key ctrl+Up");
    WAIT_FOR(scene_of(window)->selected.track == 0);

    const RlLayout open = layout_of(window);
    const double height = rl_layout_content_height(&open);
    xdotool(window, "key c");
    WAIT_FOR(scene_of(window)->view.collapsed[0]);
    const RlLayout collapsed = layout_of(window);
    g_assert_cmpfloat(rl_layout_content_height(&collapsed), <, height);
    point_at(window, find_widget(window, "area"), 20, collapsed.top + 5);
    xdotool(window, "click 1");
    WAIT_FOR(!scene_of(window)->view.collapsed[0]);

    xdotool(window, "key ctrl+Down Menu");
    choose(window, "Show Only This Track");
    WAIT_FOR(tracks_with_calls(window) == 1);
    g_assert_cmpuint(rl_capture_track(scene_of(window)->data->capture, 1)->n_records, >, 0);
    xdotool(window, "key shift+h");
    WAIT_FOR(tracks_with_calls(window) == tracks);
    driver_close(window);
}

static void toggle_as_recorded(RlWindow *window)
{
    point_at(window, find_widget(window, "main_button"), 10, 10);
    xdotool(window, "click 1");
    choose(window, "Threads as Recorded");
}

static void assert_note_on(RlWindow *window, const char *name, gint64 ns)
{
    const RlScene *scene = scene_of(window);
    g_assert_cmpuint(scene->notes->len, ==, 1);
    const RlCallRef call = rl_scene_note_call(scene, &g_array_index(scene->notes, RlNote, 0));
    g_assert_true(rl_call_exists(call));
    g_assert_cmpstr(rl_call_name(scene->data->capture, call), ==, name);
    g_assert_cmpint(rl_range_of_call(scene->data->capture, call).from.ns, ==, ns);
}

static void test_a_note_stays_on_its_call_as_recorded(void)
{
    RlWindow *window = open_threads("noted", 3);
    const guint tracks = tracks_with_calls(window);
    xdotool(window, "key Down ctrl+Down Right Right m");
    const RlScene *scene = scene_of(window);
    g_assert_cmpuint(scene->selected.track, ==, 1);
    g_autofree char *name = g_strdup(rl_call_name(scene->data->capture, scene->selected));
    const gint64 ns = rl_range_of_call(scene->data->capture, scene->selected).from.ns;
    xdotool(window, "type here");
    xdotool(window, "key Return");
    assert_note_on(window, name, ns);
    toggle_as_recorded(window);
    WAIT_FOR(tracks_with_calls(window) == 1);
    assert_note_on(window, name, ns);
    toggle_as_recorded(window);
    WAIT_FOR(tracks_with_calls(window) == tracks);
    assert_note_on(window, name, ns);
    driver_close(window);
}

static gint64 first_frame_waits(RlWindow *window)
{
    return rl_frames_get(scene_of(window)->data->frames, 0)->waiting_ns;
}

static void test_waiting_functions(void)
{
    g_autoptr(GString) bytes = database_from(
        "eglSwapBuffers@0 /@0 fence@0 /@10 idle@10 /@13 draw@13 /@20 eglSwapBuffers@20 /@20");
    g_autofree char *path = test_path("waits", bytes);
    RlWindow *window = driver_open(path);
    g_assert_cmpint(first_frame_waits(window), ==, 0);
    point_at_rank(window, 0.3, 0);
    xdotool(window, "click 3");
    choose(window, "Count This Function as Waiting");
    WAIT_FOR(first_frame_waits(window) == 10 * RL_MS);

    xdotool(window, "key alt+4");
    GtkWidget *waits = find_widget(window, "waits");
    g_assert_cmpstr(gtk_editable_get_text(GTK_EDITABLE(waits)), ==, "fence");
    point_at(window, waits, 20, 10);
    xdotool(window, "click 1 key End type '; idle'");
    xdotool(window, "key Return");
    WAIT_FOR(first_frame_waits(window) == 13 * RL_MS);
    WAIT_FOR(shows_text(find_widget(window, "table"), "13"));
    driver_close(window);
}

static void test_flame(void)
{
    /* From the left: a, for 80 of 100 ms, with c for 60 of those; then b, with another c. */
    g_autoptr(GString) bytes = database_from("a@0 c@0 /@10 c@10 /@60 /@80 b@80 c@80 /@100 /@100");
    g_autofree char *path = test_path("flame", bytes);
    RlWindow *window = driver_open(path);
    xdotool(window, "key alt+3");
    GtkWidget *area = find_widget(find_widget(window, "pages"), "area");
    const double width = gtk_widget_get_width(area), y = 1.5 * RL_ROW_HEIGHT;
    point_at(window, area, 0.05 * width, y);
    xdotool(window, "click 1");
    WAIT_FOR(has_selected(window, "c"));
    g_assert_cmpuint(scene_of(window)->selected.index, ==, 1); /* the longest of that stack */
    point_at(window, area, 0.9 * width, y);
    xdotool(window, "click 1");
    WAIT_FOR(scene_of(window)->selected.index == 2);

    point_at(window, area, 0.3 * width, y);
    xdotool(window, "click --repeat 2 --delay 20 1");
    g_autofree char *shown = gtk_test_accessible_check_property(
        GTK_ACCESSIBLE(area), GTK_ACCESSIBLE_PROPERTY_DESCRIPTION, "");
    assert_contains(shown, "(60");
    rl_state_select(state_of(window), RL_NO_CALL, FALSE);
    point_at(window, area, 0.9 * width, y);
    xdotool(window, "click 1");
    WAIT_FOR(has_selected(window, "c"));
    g_assert_cmpuint(scene_of(window)->selected.index, ==, 1);
    driver_close(window);
}

static void test_wrapped_text_does_not_change_the_least_height(void)
{
    RlWindow *window = open_gles(7);
    xdotool(window, "key alt+4");
    choose(window, "Go to the Worst");
    find_widget(window, "explanation");
    int narrow, any;
    GtkWidget *columns = find_widget(window, "columns");
    gtk_widget_measure(columns, GTK_ORIENTATION_VERTICAL, 1024, &narrow, NULL, NULL, NULL);
    gtk_widget_measure(columns, GTK_ORIENTATION_VERTICAL, -1, &any, NULL, NULL, NULL);
    g_assert_cmpint(narrow, ==, any);

    g_autofree char *text = g_strnfill(600, 'x');
    g_object_set(state_of(window), "problem", text, NULL);
    gtk_widget_measure(GTK_WIDGET(window), GTK_ORIENTATION_VERTICAL, 1024, &narrow, NULL, NULL,
                       NULL);
    gtk_widget_measure(GTK_WIDGET(window), GTK_ORIENTATION_VERTICAL, -1, &any, NULL, NULL, NULL);
    g_assert_cmpint(narrow, ==, any);
    driver_close(window);
}

/* As happens when a reload removes the row that has the focus. */
static void test_details_take_the_focus_from_a_removed_row(void)
{
    RlWindow *window = open_gles(8);
    xdotool(window, "key Down");
    GtkWidget *details = find_widget(window, "side");
    GtkWidget *row = gtk_button_new();
    gtk_box_append(GTK_BOX(details), row);
    g_assert_true(gtk_widget_grab_focus(row));
    gtk_box_remove(GTK_BOX(details), row);
    g_assert_true(gtk_widget_grab_focus(find_widget(details, "name")));
    g_assert_true(gtk_widget_is_ancestor(gtk_root_get_focus(GTK_ROOT(window)), details));
    driver_close(window);
}

static void test_a_dialog_closes_with_a_menu_open(void)
{
    RlWindow *window = open_gles(10);
    xdotool(window, "key ctrl+e");
    xdotool(window, "key Menu");
    WAIT_FOR(newest_window() != GTK_WINDOW(window));
    gtk_window_close(newest_window());
    driver_focus(window);
    xdotool(window, "key 3");
    g_assert_cmpint(scene_of(window)->axis.kind, ==, RL_AXIS_ORDER);
    driver_close(window);
}

static void forget_object(gpointer living, GObject *object)
{
    g_hash_table_remove(living, object);
}

static void watch_object(GHashTable *living, gpointer object)
{
    if (g_str_has_prefix(G_OBJECT_TYPE_NAME(object), "Rl") && g_hash_table_add(living, object))
        g_object_weak_ref(object, forget_object, living);
}

/* NOLINTNEXTLINE(misc-no-recursion): as deep as the window's widgets */
static void watch_widgets(GHashTable *living, GtkWidget *widget)
{
    watch_object(living, widget);
    for (GtkWidget *child = gtk_widget_get_first_child(widget); child;
         child = gtk_widget_get_next_sibling(child))
        watch_widgets(living, child);
}

static void test_closing_frees_every_panel(void)
{
    g_autoptr(GHashTable) living = g_hash_table_new(NULL, NULL);
    RlWindow *window = open_gles(9);
    point_at_rank(window, 0.5, 0);
    xdotool(window, "click 3");
    xdotool(window, "key Escape");
    for (int page = 6; page >= 1; page--)
        xdotool(window, "key alt+%d", page);
    xdotool(window, "key Down Menu");
    xdotool(window, "key Escape");
    xdotool(window, "key ctrl+f type gl");
    xdotool(window, "key ctrl+e");
    WAIT_FOR(newest_window() != GTK_WINDOW(window));
    watch_widgets(living, GTK_WIDGET(newest_window()));
    watch_widgets(living, GTK_WIDGET(window));
    watch_object(living, rl_window_document(window));
    watch_object(living, state_of(window));
    watch_object(living, rl_state_get_notebook(state_of(window)));
    g_assert_cmpuint(g_hash_table_size(living), >, 20);
    driver_close(window);
    g_autoptr(GList) left = g_hash_table_get_keys(living);
    for (const GList *link = left; link; link = link->next)
        g_test_message("%s is left", G_OBJECT_TYPE_NAME(link->data));
    WAIT_FOR(g_hash_table_size(living) == 0);
}

int main(int argc, char **argv)
{
    driver_init(&argc, &argv);
    g_test_add_func("/input/cancel-a-load", test_cancel_a_load);
    g_test_add_func("/input/cancel-a-rebuild", test_cancel_a_rebuild);
    g_test_add_func("/input/drag-to-pan", test_drag_to_pan);
    g_test_add_func("/input/drag-to-select-a-range", test_drag_to_select_a_range);
    g_test_add_func("/input/overview", test_overview);
    g_test_add_func("/input/sort-by-a-header", test_sort_by_a_header);
    g_test_add_func("/input/frame-stepping", test_frame_stepping);
    g_test_add_func("/input/tracks", test_tracks);
    g_test_add_func("/input/a-note-stays-on-its-call-as-recorded",
                    test_a_note_stays_on_its_call_as_recorded);
    g_test_add_func("/input/waiting-functions", test_waiting_functions);
    g_test_add_func("/input/flame", test_flame);
    g_test_add_func("/input/wrapped-text-does-not-change-the-least-height",
                    test_wrapped_text_does_not_change_the_least_height);
    g_test_add_func("/input/details-take-the-focus-from-a-removed-row",
                    test_details_take_the_focus_from_a_removed_row);
    g_test_add_func("/input/closing-frees-every-panel", test_closing_frees_every_panel);
    g_test_add_func("/input/a-dialog-closes-with-a-menu-open",
                    test_a_dialog_closes_with_a_menu_open);
    return g_test_run();
}
