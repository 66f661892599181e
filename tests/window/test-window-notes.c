/* Notes can be clicked, stepped through, edited, deleted and brought back. */
#include "panels/timeline/timeline-private.h"
#include "state/defer.h"
#include "window-driver.h"

/* Each test has a capture of its own, and so a stored file of its own. */
static char *write_capture(void)
{
    g_autofree char *script =
        g_strdup_printf("a@0 b@10 /@20 /@30 c@40 /@60 %x@70 /@90", g_str_hash(g_test_get_path()));
    g_autoptr(GString) bytes = database_from(script);
    return test_path("capture", bytes);
}

static void type_note(RlWindow *window, const char *text)
{
    GtkWidget *entry = gtk_widget_get_parent(gtk_root_get_focus(GTK_ROOT(window)));
    gtk_editable_set_text(GTK_EDITABLE(entry), text);
    g_signal_emit_by_name(entry, "activate");
    driver_settle(window);
}

static void note_call(RlWindow *window, guint32 record, const char *text)
{
    rl_state_select_range(state_of(window), NULL);
    rl_state_select(state_of(window), rl_call_at_record(scene_of(window)->data->capture, 0, record),
                    FALSE);
    activate(window, "view.note");
    type_note(window, text);
}

/* On b, on a range over most of c, and on the last call. */
static RlWindow *open_noted(const char *path)
{
    RlWindow *window = driver_open(path);
    const RlAxis *axis = &scene_of(window)->axis;
    const RlRange range = {rl_axis_mark(axis, 35.3 * RL_MS), rl_axis_mark(axis, 55.7 * RL_MS)};
    note_call(window, 6, "last");
    note_call(window, 1, "<first>");
    rl_state_select_range(state_of(window), &range);
    activate(window, "view.note");
    type_note(window, "range");
    rl_state_select_range(state_of(window), NULL);
    rl_state_select(state_of(window), RL_NO_CALL, FALSE);
    driver_settle(window);
    return window;
}

static void assert_notes(RlWindow *window, const char *expected)
{
    driver_settle(window);
    const GArray *notes = scene_of(window)->notes;
    g_autoptr(GString) texts = g_string_new(NULL);
    for (guint i = 0; i < notes->len; i++)
        g_string_append_printf(texts, "%s%s", i ? " " : "", g_array_index(notes, RlNote, i).text);
    g_assert_cmpstr(texts->str, ==, expected);
}

static void assert_selected(RlWindow *window, const char *text)
{
    const RlNote *note = rl_scene_selected_note(scene_of(window));
    g_assert_cmpstr(note ? note->text : NULL, ==, text);
}

static void point_at_note(RlWindow *window, const char *text)
{
    GtkWidget *area = find_widget(window, "area");
    const RlLayout layout = rl_timeline_layout(state_of(window), area);
    g_autoptr(RlPainter) painter = rl_painter_new(layout.scene->data->capture);
    for (int y = 0; y < layout.top; y += 4) {
        for (int x = 0; x < layout.width; x += 4) {
            const RlNote *note = rl_layout_note_at(&layout, painter, x, y);
            if (note && g_str_equal(note->text, text)) {
                point_at(window, area, x + 8, y + 8);
                return;
            }
        }
    }
    g_assert_not_reached();
}

static void click_widget(RlWindow *window, GtkWidget *widget)
{
    WAIT_FOR(gtk_widget_get_width(widget) > 0);
    point_at(window, widget, 8, 8);
    xdotool(window, "click 1");
}

static GtkWidget *find_panel(RlWindow *window)
{
    return gtk_widget_get_parent(find_widget(window, "offer"));
}

static void test_click_edit_delete_and_undo(void)
{
    g_autofree char *path = write_capture();
    RlWindow *window = open_noted(path);
    point_at_note(window, "range");
    xdotool(window, "click --repeat 2 --delay 1 1");
    type_note(window, "span");
    assert_notes(window, "<first> span last");
    point_at_note(window, "<first>");
    xdotool(window, "click 1");
    g_assert_true(has_selected(window, "b"));
    xdotool(window, "key n Delete");
    assert_notes(window, "<first> last");
    xdotool(window, "key n Delete");
    assert_notes(window, "<first>");
    g_assert_true(shows_text(find_panel(window), "Deleted “last”"));
    click_widget(window, find_widget(window, "undo"));
    assert_selected(window, "last");
    xdotool(window, "key ctrl+z");
    assert_selected(window, "span");
    xdotool(window, "key ctrl+z");
    assert_notes(window, "<first> span last");
    driver_close(window);
    window = driver_open(path);
    assert_notes(window, "<first> span last");
    driver_close(window);
}

static void test_stepping(void)
{
    static const struct {
        const char *key, *text;
    } steps[] = {{"n", "<first>"},    {"n", "range"},       {"n", "last"},         {"n", "<first>"},
                 {"shift+n", "last"}, {"shift+n", "range"}, {"shift+n", "<first>"}};
    g_autofree char *path = write_capture();
    RlWindow *window = open_noted(path);
    /* The second time, one note's call is hidden, and so is the call under the range. */
    for (int round = 0; round < 2; round++) {
        for (gsize i = 0; i < G_N_ELEMENTS(steps); i++) {
            xdotool(window, "key %s", steps[i].key);
            assert_selected(window, steps[i].text);
        }
        activate(window, "view.hide::b");
        activate(window, "view.hide::c");
        activate(window, "view.fit-all");
    }
    xdotool(window, "key Delete");
    assert_notes(window, "range last");
    driver_close(window);
}

static void test_a_deletion_lasts(void)
{
    g_autofree char *path = write_capture();
    RlWindow *first = open_noted(path);
    rl_defer_finish();
    RlWindow *second = driver_open(path);
    assert_notes(second, "<first> range last");
    activate(first, "view.step-note(1)");
    activate(first, "view.step-note(1)");
    activate(first, "view.delete-note");
    activate(first, "win.reload");
    assert_notes(first, "<first> last");
    note_call(second, 0, "other");
    activate(second, "win.reload");
    assert_notes(second, "other <first> last");
    driver_close(first);
    driver_close(second);
    first = driver_open(path);
    assert_notes(first, "other <first> last");
    driver_close(first);
}

static GtkWidget *row_button(RlWindow *window, int row, gboolean deletes)
{
    GtkWidget *button = gtk_widget_get_last_child(gtk_list_box_row_get_child(
        gtk_list_box_get_row_at_index(find_widget(find_panel(window), "list"), row)));
    return deletes ? button : gtk_widget_get_prev_sibling(button);
}

static void test_the_list(void)
{
    g_autofree char *path = write_capture();
    RlWindow *window = open_noted(path);
    activate(window, "view.step-note(-1)");
    activate(window, "view.delete-note");
    GtkWidget *panel = find_panel(window);
    g_assert_true(shows_text(panel, "<first>\n10 ms · b"));
    click_widget(window, row_button(window, 0, FALSE));
    type_note(window, "edited");
    click_widget(window, row_button(window, 1, TRUE));
    assert_notes(window, "edited");

    /* The keys still work, though the button that had them is gone. */
    xdotool(window, "key Delete");
    assert_notes(window, "");
    click_widget(window, find_widget(panel, "decline"));
    g_assert_false(gtk_widget_get_visible(panel));
    xdotool(window, "key n Delete ctrl+z");
    assert_notes(window, "edited");
    g_assert_true(gtk_widget_get_visible(panel));
    driver_close(window);
}

static void test_a_note_moves_no_row(void)
{
    g_autofree char *path = write_capture();
    RlWindow *window = driver_open(path);
    GtkWidget *area = find_widget(window, "area");
    const int top = rl_timeline_layout(state_of(window), area).top;
    note_call(window, 1, "one");
    g_assert_cmpint(rl_timeline_layout(state_of(window), area).top, ==, top);
    driver_close(window);
}

int main(int argc, char **argv)
{
    driver_init(&argc, &argv);
    g_test_add_func("/notes/click-edit-delete-and-undo", test_click_edit_delete_and_undo);
    g_test_add_func("/notes/stepping", test_stepping);
    g_test_add_func("/notes/a-deletion-lasts", test_a_deletion_lasts);
    g_test_add_func("/notes/the-list", test_the_list);
    g_test_add_func("/notes/a-note-moves-no-row", test_a_note_moves_no_row);
    return g_test_run();
}
