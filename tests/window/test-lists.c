/* The table view and the call tree, each alone in a window, under a real pointer and keyboard. */
#include <gdk/x11/gdkx.h>

#include "widgets/call-tree.h"
#include "widgets/column-view.h"
#include "widgets/table-view.h"
#include "window-driver.h"

typedef struct {
    GtkWidget *window;
    gpointer list;
    guint signals; /* how many times a row or a call was chosen */
    guint row, menus;
    gboolean activated;
    RlCallRef call;
    RlRange range;
    char *message;
} Fixture;

static gboolean is_busy(gpointer list)
{
    return RL_IS_CALL_TREE(list) ? rl_call_tree_is_busy(list) : rl_table_view_is_busy(list);
}

static void pass_frames(const Fixture *fixture)
{
    GdkFrameClock *clock = gtk_widget_get_frame_clock(fixture->window);
    const gint64 last = gdk_frame_clock_get_frame_counter(clock) + 4;
    gdk_frame_clock_begin_updating(clock);
    WAIT_FOR(gdk_frame_clock_get_frame_counter(clock) > last);
    gdk_frame_clock_end_updating(clock);
}

/* Until input has arrived, and the list is filled, laid out, scrolled and drawn. */
static void settle(const Fixture *fixture)
{
    pass_frames(fixture);
    WAIT_FOR(!is_busy(fixture->list));
    pass_frames(fixture);
}

static void send_input(const Fixture *fixture, const char *words)
{
    g_autofree char *command = g_strconcat("xdotool ", words, NULL);
    int status;
    g_assert_true(g_spawn_command_line_sync(command, NULL, NULL, &status, NULL) && status == 0);
    gdk_display_sync(gdk_display_get_default());
    settle(fixture);
}

static gulong x_window(const Fixture *fixture)
{
    return gdk_x11_surface_get_xid(gtk_native_get_surface(GTK_NATIVE(fixture->window)));
}

/* The widget in sight that has just this text. */
/* NOLINTNEXTLINE(misc-no-recursion): as deep as the window's widgets */
static GtkWidget *find_text(GtkWidget *widget, const char *text)
{
    if (!gtk_widget_get_mapped(widget))
        return NULL;
    if (GTK_IS_LABEL(widget) || GTK_IS_INSCRIPTION(widget)) {
        g_autofree char *own = NULL;
        g_object_get(widget, GTK_IS_LABEL(widget) ? "label" : "text", &own, NULL);
        return g_strcmp0(own, text) == 0 ? widget : NULL;
    }
    GtkWidget *found = NULL;
    for (GtkWidget *child = gtk_widget_get_first_child(widget); child && !found;
         child = gtk_widget_get_next_sibling(child))
        found = find_text(child, text);
    return found;
}

static gboolean has_tooltip(const Fixture *fixture, const char *text)
{
    for (GtkWidget *child = gtk_widget_get_first_child(fixture->window); child;
         child = gtk_widget_get_next_sibling(child))
        if (GTK_IS_NATIVE(child) && find_text(child, text))
            return TRUE;
    return FALSE;
}

static gboolean shows(const Fixture *fixture, const char *text)
{
    return find_text(fixture->window, text) != NULL;
}

static graphene_point_t centre_of(const Fixture *fixture, const char *text)
{
    WAIT_FOR(shows(fixture, text));
    graphene_rect_t bounds;
    graphene_point_t centre;
    g_assert_true(
        gtk_widget_compute_bounds(find_text(fixture->window, text), fixture->window, &bounds));
    graphene_rect_get_center(&bounds, &centre);
    return centre;
}

static void use_pointer(const Fixture *fixture, const char *text, const char *action)
{
    const graphene_point_t point = centre_of(fixture, text);
    g_autofree char *words = g_strdup_printf("mousemove --window %lu %d %d %s", x_window(fixture),
                                             (int)point.x, (int)point.y, action);
    send_input(fixture, words);
}

static void assert_above(const Fixture *fixture, const char *upper, const char *lower)
{
    g_assert_cmpfloat(centre_of(fixture, upper).y, <, centre_of(fixture, lower).y);
}

static void open_window(Fixture *fixture, gpointer list)
{
    fixture->list = list;
    fixture->window = g_object_new(GTK_TYPE_WINDOW, "child", list, "decorated", FALSE,
                                   "default-width", 900, "default-height", 500, NULL);
    gtk_window_present(GTK_WINDOW(fixture->window));
    settle(fixture);
    g_autofree char *words = g_strdup_printf("windowfocus --sync %lu", x_window(fixture));
    send_input(fixture, words);
}

static void close_window(Fixture *fixture, gconstpointer unused)
{
    g_object_add_weak_pointer(fixture->list, &fixture->list);
    gtk_window_destroy(GTK_WINDOW(fixture->window));
    WAIT_FOR(!fixture->list && !g_main_context_pending(NULL));
    rl_defer_finish();
    g_free(fixture->message);
}

static void on_row_chosen(Fixture *fixture, guint row, gboolean activated)
{
    fixture->signals++;
    fixture->row = row;
    fixture->activated = activated;
}

static void open_table(Fixture *fixture, gconstpointer unused)
{
    open_window(fixture, g_object_new(RL_TYPE_TABLE_VIEW, "label", "Rows", NULL));
    g_signal_connect_swapped(fixture->list, "row-chosen", G_CALLBACK(on_row_chosen), fixture);
}

/* Row i is named `prefix` and i, has a size of i, and links to 2i. The first is set apart. */
static RlTable *numbered_table(const char *prefix, guint n_rows)
{
    static const RlTableColumn columns[] = {{"name", "Name", RL_KIND_TEXT, FALSE},
                                            {"size", "Size", RL_KIND_COUNT, TRUE},
                                            {"apart", "Apart", RL_KIND_FLAG, FALSE}};
    g_autoptr(RlCapture) capture = capture_from("a@0 /@1");
    RlTable *table = rl_table_new(columns, G_N_ELEMENTS(columns), capture);
    table->apart = 2;
    for (guint i = 0; i < n_rows; i++) {
        g_autofree char *name = g_strdup_printf("%s%u", prefix, i);
        rl_table_add(table, (RlLink){RL_NO_CALL, 2 * i}, (RlCell[]){{.text = name}, {i}, {i == 0}});
    }
    return table;
}

static void show_rows(const Fixture *fixture, const char *prefix, guint n_rows)
{
    rl_table_view_show(fixture->list, numbered_table(prefix, n_rows), NULL);
    settle(fixture);
}

static void test_table_selection(Fixture *fixture, gconstpointer unused)
{
    show_rows(fixture, "row", 1000);
    g_assert_cmpuint(fixture->signals, ==, 0);
    use_pointer(fixture, "row3", "click 1");
    WAIT_FOR(fixture->row == 3);
    g_assert_false(fixture->activated);
    send_input(fixture, "key Down Return");
    WAIT_FOR(fixture->row == 4 && fixture->activated);

    /* The keys still work after the row that had the focus is gone. */
    show_rows(fixture, "other", 1000);
    send_input(fixture, "key End");
    WAIT_FOR(fixture->row == 999 && shows(fixture, "other999"));
}

static void test_table_quiet_selection(Fixture *fixture, gconstpointer unused)
{
    show_rows(fixture, "row", 1000);
    rl_table_view_select(fixture->list, 2 * 700);
    WAIT_FOR(shows(fixture, "row700"));
    g_assert_cmpuint(fixture->signals, ==, 0);
}

#define LONG_TITLE                                                                                 \
    "A title so long that it could fit no window of this size, in whichever font, "                \
    "and that goes on and on, well past the edge of the screen"

static void show_wide_row(const Fixture *fixture)
{
    static const RlTableColumn columns[] = {
        {NULL, "Name", RL_KIND_TEXT, FALSE},    {NULL, "First", RL_KIND_COUNT, FALSE},
        {NULL, "Second", RL_KIND_COUNT, FALSE}, {NULL, "Minor", RL_KIND_COUNT, FALSE},
        {NULL, "Barred", RL_KIND_COUNT, TRUE},  {NULL, LONG_TITLE, RL_KIND_COUNT, FALSE}};
    g_autoptr(RlCapture) capture = capture_from("a@0 /@1");
    RlTable *table = rl_table_new(columns, G_N_ELEMENTS(columns), capture);
    rl_table_add(table, (RlLink){RL_NO_CALL, 0},
                 (RlCell[]){{.text = "name"}, {11}, {22}, {33}, {44}, {55}});
    rl_table_view_show(fixture->list, table, NULL);
    settle(fixture);
}

static void test_table_narrow(Fixture *fixture, gconstpointer unused)
{
    show_wide_row(fixture);
    WAIT_FOR(shows(fixture, "33") && shows(fixture, "44") && !shows(fixture, "55"));
    gtk_widget_set_margin_end(fixture->list, gtk_widget_get_width(fixture->list) - 290);
    WAIT_FOR(!shows(fixture, "33") && shows(fixture, "44"));
    use_pointer(fixture, "name", "mousemove_relative 1 0");
    WAIT_FOR(has_tooltip(fixture, "name\nMinor: 33\n" LONG_TITLE ": 55"));
    gtk_widget_set_margin_end(fixture->list, 0);
    WAIT_FOR(shows(fixture, "33"));
}

static float right_edge(const Fixture *fixture, const char *text)
{
    graphene_rect_t bounds;
    g_assert_true(
        gtk_widget_compute_bounds(find_text(fixture->window, text), fixture->window, &bounds));
    return bounds.origin.x + bounds.size.width;
}

/* With no style sheet, a title and a cell have the theme's own paddings. */
static void test_table_titles(Fixture *fixture, gconstpointer unused)
{
    show_rows(fixture, "row", 8);
    g_assert_cmpfloat_with_epsilon(right_edge(fixture, "Size"), right_edge(fixture, "7"), 8);
    g_assert_cmpfloat(right_edge(fixture, "Name"), <, centre_of(fixture, "row7").x);
}

static void test_table_moments(Fixture *fixture, gconstpointer unused)
{
    static const RlTableColumn columns[] = {{"start", "Start", RL_KIND_TIME, FALSE}};
    g_autoptr(RlCapture) capture = capture_from("a@0 /@900");
    RlTable *table = rl_table_new(columns, 1, capture);
    rl_table_add(table, (RlLink){RL_NO_CALL, 0}, &(RlCell){capture->facts->start_ns + 643409445});
    rl_table_add(table, (RlLink){RL_NO_CALL, 1}, &(RlCell){capture->facts->start_ns + 643500350});
    rl_table_view_show(fixture->list, table, NULL);
    settle(fixture);
    g_assert_true(shows(fixture, "643.41 ms") && shows(fixture, "643.50 ms"));
}

static void test_table_sorting(Fixture *fixture, gconstpointer unused)
{
    show_rows(fixture, "row", 8);
    assert_above(fixture, "row0", "row1");
    use_pointer(fixture, "Size", "click 1");
    assert_above(fixture, "row1", "row7");
    assert_above(fixture, "row7", "row0");
    /* A little aside, since a header ignores the second half of a double click. */
    use_pointer(fixture, "Size", "mousemove_relative 12 0 click 1");
    assert_above(fixture, "row7", "row1");
    assert_above(fixture, "row1", "row0");

    show_rows(fixture, "next", 5000);
    assert_above(fixture, "next4999", "next4998");
    use_pointer(fixture, "next4998", "click 1");
    WAIT_FOR(fixture->row == 4998);
}

static void test_table_other_columns(Fixture *fixture, gconstpointer unused)
{
    static const RlTableColumn columns[] = {{"word", "Word", RL_KIND_TEXT, FALSE}};
    static const char long_name[] = "a_name_that_is_far_too_long_for_<its>_column";
    show_rows(fixture, "row", 300);
    use_pointer(fixture, "Size", "click 1");
    RlTable *table = rl_table_new(columns, 1, rl_table_view_get_table(fixture->list)->capture);
    rl_table_add(table, (RlLink){RL_NO_CALL, 0}, &(RlCell){.text = "z"});
    rl_table_add(table, (RlLink){RL_NO_CALL, 1}, &(RlCell){.text = long_name});
    rl_table_remark(table, "A remark.");
    rl_table_view_show(fixture->list, table, NULL);
    settle(fixture);
    assert_above(fixture, "A remark.", "Word");
    assert_above(fixture, "z", long_name);
    g_assert_false(shows(fixture, "Size"));
    use_pointer(fixture, long_name, "mousemove_relative 1 0");
    WAIT_FOR(has_tooltip(fixture, long_name));

    rl_table_view_show(fixture->list, NULL, "Nothing here.");
    settle(fixture);
    g_assert_true(shows(fixture, "Nothing here.") && !shows(fixture, "Word"));
}

static void test_table_filtering(Fixture *fixture, gconstpointer unused)
{
    show_rows(fixture, "row", 5000);
    rl_table_view_filter(fixture->list, "ROW432");
    settle(fixture);
    assert_above(fixture, "row432", "row4329");
    g_assert_false(shows(fixture, "row1"));
    rl_table_view_choose(fixture->list, 2);
    g_assert_cmpuint(fixture->signals, ==, 0);
    rl_table_view_filter(fixture->list, "");
    WAIT_FOR(shows(fixture, "row1"));
}

static void test_table_far_row(Fixture *fixture, gconstpointer unused)
{
    rl_table_view_show(fixture->list, numbered_table("row", 100000), NULL);
    rl_table_view_choose(fixture->list, 2 * 87654);
    WAIT_FOR(shows(fixture, "row87654") && shows(fixture, "row87657"));
    g_assert_cmpuint(fixture->row, ==, 87654);
    g_assert_cmpuint(fixture->signals, ==, 1);

    gtk_widget_hide(fixture->list);
    rl_table_view_choose(fixture->list, 2 * 500);
    settle(fixture);
    gtk_widget_show(fixture->list);
    WAIT_FOR(shows(fixture, "row500") && shows(fixture, "row497"));

    show_rows(fixture, "next", 100000);
    g_assert_true(shows(fixture, "next0"));
}

/* Each table is cut short after more turns than the last, and the window closes on one. */
static void test_table_interrupted(Fixture *fixture, gconstpointer unused)
{
    for (guint turns = 0; turns < 24; turns++) {
        rl_table_view_show(fixture->list, turns % 5 == 4 ? NULL : numbered_table("old", 2000),
                           NULL);
        rl_table_view_choose(fixture->list, 3000);
        for (guint i = 0; i < turns; i++)
            driver_spin();
    }
    fixture->signals = 0;
    show_rows(fixture, "new", 400);
    g_assert_true(shows(fixture, "new0") && !shows(fixture, "old0"));
    g_assert_cmpuint(fixture->signals, ==, 0);
    rl_table_view_show(fixture->list, numbered_table("last", 2000), NULL);
    WAIT_FOR(shows(fixture, "last0"));
    rl_table_view_filter(fixture->list, "7");
}

static void on_call_selected(Fixture *fixture, const RlCallRef *call)
{
    fixture->signals++;
    fixture->call = *call;
    rl_call_tree_select(fixture->list, *call);
}

static void on_range_activated(Fixture *fixture, const RlRange *range)
{
    fixture->activated = TRUE;
    fixture->range = *range;
}

/* The window answers by selecting no call, which must leave the row selected. */
static void on_range_selected(Fixture *fixture, const RlRange *range)
{
    fixture->signals++;
    fixture->range = *range;
    rl_call_tree_select(fixture->list, RL_NO_CALL);
}

static void on_menu_requested(Fixture *fixture)
{
    fixture->menus++;
}

static void on_message(Fixture *fixture, const char *message)
{
    g_free(fixture->message);
    fixture->message = g_strdup(message);
}

static void open_tree(Fixture *fixture, gconstpointer unused)
{
    open_window(fixture, g_object_new(RL_TYPE_CALL_TREE, NULL));
    g_object_connect(fixture->list, "swapped-signal::call-selected", on_call_selected, fixture,
                     "swapped-signal::range-activated", on_range_activated, fixture,
                     "swapped-signal::range-selected", on_range_selected, fixture,
                     "swapped-signal::menu-requested", on_menu_requested, fixture,
                     "swapped-signal::message", on_message, fixture, NULL);
}

/* Takes `capture`. */
static void show_calls(const Fixture *fixture, RlCapture *capture)
{
    rl_call_tree_set_capture(fixture->list, capture, NULL, NULL);
    rl_capture_unref(capture);
    settle(fixture);
}

/* `count` calls named f0, f1 and so on: each inside the last, or else each with one child. */
static RlCapture *numbered_calls(guint count, gboolean nested)
{
    Database database = {g_string_new(NULL), FALSE};
    guint64 tick = T0;
    for (guint i = 0; i < count; i++) {
        g_autofree char *name = g_strdup_printf("f%u", i);
        put_define(&database, name, i + 2, tick++);
        if (!nested) {
            if (i == 0)
                put_define(&database, "child", 1, tick++);
            else
                put_enter(&database, 1, tick++);
            put_leave(&database, tick++);
            put_leave(&database, tick++);
        }
    }
    for (guint i = 0; nested && i < count; i++)
        put_leave(&database, tick++);
    g_autoptr(GString) bytes = database.bytes;
    return load_string(bytes);
}

static void expand(const Fixture *fixture, int amount)
{
    g_assert_true(gtk_widget_activate_action(fixture->list, "tree.expand", "i", amount));
    settle(fixture);
}

static char *copy_rows(const Fixture *fixture)
{
    g_auto(GValue) value = G_VALUE_INIT;
    g_value_init(&value, G_TYPE_STRING);
    g_assert_true(gtk_widget_activate_action(fixture->list, "tree.copy", NULL));
    GdkContentProvider *content =
        gdk_clipboard_get_content(gtk_widget_get_clipboard(fixture->list));
    g_assert_true(gdk_content_provider_get_value(content, &value, NULL));
    return g_value_dup_string(&value);
}

static void test_tree_selection(Fixture *fixture, gconstpointer unused)
{
    show_calls(fixture, numbered_calls(10, FALSE));
    use_pointer(fixture, "f2", "click 1");
    WAIT_FOR(fixture->signals == 1);
    g_assert_cmpuint(fixture->call.index, ==, 2);
    use_pointer(fixture, "f4", "keydown shift click 1 keyup shift");
    use_pointer(fixture, "f3", "click 3");
    WAIT_FOR(fixture->menus == 1);
    g_autofree char *text = copy_rows(fixture);
    g_assert_true(g_pattern_match_simple("*f2*\n*f3*\n*f4*\n", text));
    g_assert_cmpstr(fixture->message, ==, "Copied 3 rows.");

    use_pointer(fixture, "Function", "click 3");
    g_assert_cmpuint(fixture->signals, ==, 1);
    use_pointer(fixture, "f7", "click 3");
    WAIT_FOR(fixture->call.index == 7);
    use_pointer(fixture, "f5", "click --repeat 2 --delay 10 1");
    WAIT_FOR(fixture->activated && shows(fixture, "child"));
    assert_above(fixture, "f5", "child");
    assert_above(fixture, "child", "f6");
    const guint menus = fixture->menus;
    gtk_widget_activate_action(fixture->list, "tree.menu", NULL);
    g_assert_cmpuint(fixture->menus, ==, menus + 1);

    /* The keys still work after the row that had the focus is gone. */
    show_calls(fixture, numbered_calls(500, FALSE));
    send_input(fixture, "key End");
    WAIT_FOR(fixture->call.index == 499);
}

static void test_tree_copy_fold(Fixture *fixture, gconstpointer unused)
{
    g_object_set(fixture->list, "fold", TRUE, NULL);
    show_calls(fixture, capture_from("a@0 /@1 a@1 /@2 a@2 /@3 b@3 /@4"));
    use_pointer(fixture, "3 × a", "click 1");
    WAIT_FOR(fixture->signals == 1);
    expand(fixture, 1);
    g_autofree char *fold = copy_rows(fixture);
    assert_contains(fold, "3 × a");
    use_pointer(fixture, "b", "keydown shift click 1 keyup shift");
    use_pointer(fixture, "b", "click 3");
    WAIT_FOR(fixture->menus == 1);
    g_autofree char *text = copy_rows(fixture);
    g_autoptr(RlCapture) copied = load_text(text);
    g_assert_cmpuint(copied->n_calls, ==, 4);
    g_assert_null(strstr(text, "×"));
    g_assert_cmpstr(fixture->message, ==, "Copied 4 rows.");
}

static void test_tree_far_call(Fixture *fixture, gconstpointer unused)
{
    show_calls(fixture, numbered_calls(12000, FALSE));
    g_assert_true(shows(fixture, "Calls 1 to 1,000"));
    rl_call_tree_select(fixture->list, (RlCallRef){.rank = 1, .index = 11500});
    WAIT_FOR(shows(fixture, "f11500") && shows(fixture, "f11503"));
    assert_above(fixture, "child", "f11501");
    g_object_set(fixture->list, "flat", TRUE, NULL);
    settle(fixture);
    assert_above(fixture, "f11500", "f11501");
    g_autofree char *text = copy_rows(fixture);
    assert_contains(text, "child");
    rl_call_tree_select(fixture->list, RL_NO_CALL);
    g_free(copy_rows(fixture));
    g_assert_cmpstr(fixture->message, ==, "Copied 0 rows.");
    g_assert_cmpuint(fixture->signals, ==, 0);
}

static void test_tree_deep_call(Fixture *fixture, gconstpointer unused)
{
    show_calls(fixture, numbered_calls(200, TRUE));
    rl_call_tree_select(fixture->list, (RlCallRef){.rank = 150});
    settle(fixture);
    assert_above(fixture, "Showing the calls inside f138, at rank 138", "f150");
    use_pointer(fixture, "Show From the Top", "click 1");
    WAIT_FOR(shows(fixture, "f0") && !shows(fixture, "Show From the Top"));
}

static void test_tree_expanding(Fixture *fixture, gconstpointer unused)
{
    show_calls(fixture, capture_from("a@0 b@1 c@2 /@3 /@4 /@5 d@6 e@7 /@8 /@9"));
    use_pointer(fixture, "a", "click 1");
    expand(fixture, 1);
    g_assert_true(shows(fixture, "b") && !shows(fixture, "c"));
    expand(fixture, 2);
    g_assert_true(shows(fixture, "c") && !shows(fixture, "e"));
    expand(fixture, 0);
    g_assert_false(shows(fixture, "b"));
    g_assert_null(fixture->message);
}

static void test_tree_folding(Fixture *fixture, gconstpointer unused)
{
    show_calls(fixture, capture_from("a@0 /@1 a@2 /@3 a@4 /@5 a@6 /@7 b@8 /@9"));
    g_assert_true(shows(fixture, "a"));
    g_object_set(fixture->list, "fold", TRUE, NULL);
    settle(fixture);
    g_assert_true(shows(fixture, "b") && !shows(fixture, "a"));

    /* The fold begins with the call that it selects, and must not open for that. */
    use_pointer(fixture, "b", "click 1 key Up");
    WAIT_FOR(fixture->signals == 2);
    g_assert_false(shows(fixture, "a"));
    rl_call_tree_select(fixture->list, (RlCallRef){.index = 2});
    WAIT_FOR(shows(fixture, "a"));
}

static RlShortText tell_self_time(gpointer text, RlCallRef call)
{
    return *(const RlShortText *)text;
}

static void test_tree_figures(Fixture *fixture, gconstpointer unused)
{
    static RlShortText self_time = {"waiting"};
    show_calls(fixture, capture_from("a@0 /@1 b@7 /@9"));
    rl_call_tree_set_self_times(fixture->list, tell_self_time, &self_time);
    g_assert_true(shows(fixture, "waiting"));
    self_time = (RlShortText){"found"};
    rl_call_tree_refresh_self_times(fixture->list);
    g_assert_true(shows(fixture, "found") && !shows(fixture, "waiting"));
    rl_call_tree_set_time_style(fixture->list, (RlTimeStyle){RL_SINCE_START, RL_UNITS_HUMAN});
    g_assert_true(shows(fixture, "7m0u0n"));
}

static void test_tree_frames(Fixture *fixture, gconstpointer unused)
{
    g_autoptr(RlCapture) capture =
        capture_from("main@0 swap@1 /@2 a@3 /@4 swap@9 /@10 b@11 /@50 swap@59 /@60 /@61");
    g_autoptr(RlFrames) frames =
        rl_frames_new(capture, &(RlFrameRules){"swap", .track = RL_NONE}, NULL, NULL);
    rl_call_tree_set_capture(fixture->list, capture, frames, NULL);
    use_pointer(fixture, "Frame 2", "click 1");
    WAIT_FOR(fixture->signals == 1);
    g_assert_cmpint(rl_range_duration(&fixture->range), ==, 50 * RL_MS);
    g_autofree char *text = copy_rows(fixture);
    assert_contains(text, "Frame 2");
    g_autoptr(GArray) marked = g_array_new(FALSE, FALSE, sizeof(guint32));
    rl_call_tree_mark_frames(fixture->list, g_array_append_vals(marked, &(guint32){1}, 1));
    g_assert_true(gtk_widget_has_css_class(find_text(fixture->window, "Frame 2"), "fault"));
    g_assert_false(gtk_widget_has_css_class(find_text(fixture->window, "Frame 1"), "fault"));
    rl_call_tree_mark_frames(fixture->list, NULL);
    g_assert_false(gtk_widget_has_css_class(find_text(fixture->window, "Frame 2"), "fault"));

    rl_call_tree_select_frame(fixture->list, 0);
    settle(fixture);
    g_assert_true(shows(fixture, "a") && !shows(fixture, "b") && !shows(fixture, "Rank"));
    rl_call_tree_select(fixture->list, (RlCallRef){.rank = 1, .index = 3});
    settle(fixture);
    assert_above(fixture, "Frame 2", "b");
    g_object_set(fixture->list, "flat", TRUE, NULL);
    settle(fixture);
    g_assert_true(shows(fixture, "Rank") && shows(fixture, "main") && !shows(fixture, "Frame 2"));
    g_assert_cmpuint(fixture->signals, ==, 1);
}

static void test_tree_digits(Fixture *fixture, gconstpointer unused)
{
    show_calls(fixture, load_text("t-1 [0] 1.000000: 0: B|1|a\nt-1 [0] 1.000001: 0: E\n"
                                  "t-1 [0] 1.020111: 0: B|1|b\nt-1 [0] 1.020222: 0: B|1|c\n"
                                  "t-1 [0] 1.020223: 0: E\nt-1 [0] 1.020444: 0: B|1|d\n"
                                  "t-1 [0] 1.020445: 0: E\nt-1 [0] 1.090000: 0: E\n"));
    rl_call_tree_set_time_style(fixture->list, (RlTimeStyle){RL_SINCE_START, RL_UNITS_PLAIN});
    g_assert_true(shows(fixture, "20 ms"));
    use_pointer(fixture, "b", "click 1");
    expand(fixture, 1);
    g_assert_true(shows(fixture, "0.0 ms") && shows(fixture, "20.2 ms") &&
                  shows(fixture, "20.4 ms"));
    expand(fixture, 0);
    g_assert_true(shows(fixture, "20 ms"));
    rl_call_tree_set_time_style(fixture->list, (RlTimeStyle){RL_SINCE_SIBLING, RL_UNITS_PLAIN});
    g_assert_true(shows(fixture, "20.111 ms"));
}

static void start_expanding(const Fixture *fixture, RlCapture *capture)
{
    rl_call_tree_set_capture(fixture->list, capture, NULL, NULL);
    rl_call_tree_select(fixture->list, (RlCallRef){0});
    gtk_widget_activate_action(fixture->list, "tree.expand", "i", 2);
}

static void test_tree_interrupted(Fixture *fixture, gconstpointer unused)
{
    g_autoptr(RlCapture) wide =
        rl_simulate(&(RlSimulation){.shape = RL_SHAPE_WIDE, .calls = 50000, .tick_ns = 1}, NULL);
    start_expanding(fixture, wide);
    settle(fixture);
    assert_contains(fixture->message, "too large to expand");
    for (guint turns = 0; turns < 5; turns++) {
        start_expanding(fixture, wide);
        for (guint i = 0; i < turns; i++)
            driver_spin();
    }
    show_calls(fixture, numbered_calls(3, FALSE));
    g_assert_true(shows(fixture, "f2") && !shows(fixture, "child"));
    start_expanding(fixture, wide);
    g_assert_true(rl_call_tree_is_busy(fixture->list));
}

int main(int argc, char **argv)
{
    static const struct {
        const char *path;
        void (*open)(Fixture *fixture, gconstpointer unused);
        void (*test)(Fixture *fixture, gconstpointer unused);
    } tests[] = {
        {"/table/selection", open_table, test_table_selection},
        {"/table/titles", open_table, test_table_titles},
        {"/table/moments", open_table, test_table_moments},
        {"/table/sorting", open_table, test_table_sorting},
        {"/table/quiet-selection", open_table, test_table_quiet_selection},
        {"/table/narrow", open_table, test_table_narrow},
        {"/table/other-columns", open_table, test_table_other_columns},
        {"/table/filtering", open_table, test_table_filtering},
        {"/table/far-row", open_table, test_table_far_row},
        {"/table/interrupted", open_table, test_table_interrupted},
        {"/tree/selection", open_tree, test_tree_selection},
        {"/tree/far-call", open_tree, test_tree_far_call},
        {"/tree/copy-fold", open_tree, test_tree_copy_fold},
        {"/tree/deep-call", open_tree, test_tree_deep_call},
        {"/tree/expanding", open_tree, test_tree_expanding},
        {"/tree/folding", open_tree, test_tree_folding},
        {"/tree/frames", open_tree, test_tree_frames},
        {"/tree/digits", open_tree, test_tree_digits},
        {"/tree/figures", open_tree, test_tree_figures},
        {"/tree/interrupted", open_tree, test_tree_interrupted},
    };
    driver_init(&argc, &argv);
    for (guint i = 0; i < G_N_ELEMENTS(tests); i++)
        g_test_add(tests[i].path, Fixture, NULL, tests[i].open, tests[i].test, close_window);
    return g_test_run();
}
