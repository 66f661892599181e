/* The counters' form in a real window. */
#include <unistd.h>

#include "window-driver.h"

#define FIRST "# Mine\n[First]\nadd = a\n"

static char *write_capture(void)
{
    g_autoptr(GString) bytes = database_from("a@0 /@1 b@1 /@2 a@2 /@3 c@3 /@4 b@4 /@5 c@5 /@6");
    return test_path("capture", bytes);
}

static char *write_rules(const char *text)
{
    g_autoptr(GString) rules = g_string_new(text);
    return test_path("counters.ini", rules);
}

static void assert_file(const char *path, const char *expected)
{
    g_autofree char *text = NULL;
    g_assert_true(g_file_get_contents(path, &text, NULL, NULL));
    g_assert_cmpstr(text, ==, expected);
}

static void click(gpointer root, const char *id)
{
    g_signal_emit_by_name(find_widget(root, id), "clicked");
}

static GtkWindow *open_editor(RlWindow *window, const char *button)
{
    activate(window, "win.page(4)");
    click(window, button);
    return newest_window();
}

static void type(GtkWindow *editor, const char *id, const char *text)
{
    gtk_editable_set_text(find_widget(editor, id), text);
}

static void test_new_counter(void)
{
    g_autofree char *path = write_capture(), *rules = write_rules(FIRST);
    RlWindow *window = driver_open_with(path, &(RlOptions){.counters = rules});
    GtkWindow *editor = open_editor(window, "new");
    type(editor, "name", "First");
    WAIT_FOR(shows_text(editor, "Another counter has this name."));
    click(editor, "save");
    assert_file(rules, FIRST);

    type(editor, "name", "Second");
    type(editor, "search", "c");
    GtkListBox *functions = find_widget(editor, "functions");
    WAIT_FOR(shows_text(functions, "2 calls") && !gtk_list_box_get_row_at_index(functions, 1));
    GtkWidget *row = gtk_list_box_row_get_child(gtk_list_box_get_row_at_index(functions, 0));
    GtkWidget *buttons = gtk_widget_get_last_child(row);
    g_signal_emit_by_name(gtk_widget_get_first_child(buttons), "clicked");
    g_signal_emit_by_name(gtk_widget_get_last_child(buttons), "clicked");
    click(editor, "save");
    assert_file(rules, FIRST "\n[Second]\nsubtract=c\n");
    WAIT_FOR(scene_of(window)->counters->counters->len == 2);

    editor = open_editor(window, "edit");
    click(editor, "remove");
    click(editor, "remove");
    WAIT_FOR(shows_text(editor, "There are no counters."));
    click(editor, "save");
    assert_file(rules, "# Mine\n\n");
    driver_close(window);
}

static void test_broken_file_is_left(void)
{
    g_autofree char *path = write_capture(), *rules = write_rules(FIRST);
    RlWindow *window = driver_open_with(path, &(RlOptions){.counters = rules});
    GtkWindow *editor = open_editor(window, "edit");
    type(editor, "adding", "b");
    g_free(write_rules(FIRST "oops\n"));
    click(editor, "save");
    WAIT_FOR(shows_text(editor, "nothing was saved"));
    gtk_window_close(editor);

    editor = open_editor(window, "edit");
    WAIT_FOR(shows_text(editor, "line 4"));
    g_assert_false(gtk_widget_is_sensitive(find_widget(editor, "save")));
    assert_file(rules, FIRST "oops\n");
    driver_close(window);
}

static void test_counters_in_two_windows(void)
{
    static const char *const names[] = {"Second", "Third"};
    g_autofree char *path = write_capture(), *real = write_rules(FIRST);
    g_autofree char *link = test_path("link.ini", NULL);
    g_assert_cmpint(symlink(real, link), ==, 0);
    RlWindow *windows[2];
    GtkWindow *editors[2];
    for (int i = 0; i < 2; i++) {
        windows[i] = driver_open_with(path, &(RlOptions){.counters = link});
        editors[i] = open_editor(windows[i], "new");
        type(editors[i], "name", names[i]);
        type(editors[i], "adding", "b");
    }
    for (int i = 0; i < 2; i++)
        click(editors[i], "save");
    WAIT_FOR(scene_of(windows[1])->counters->counters->len == 3);
    assert_file(real, FIRST "\n[Third]\nadd=b\n\n[Second]\nadd=b\n");
    g_assert_true(g_file_test(link, G_FILE_TEST_IS_SYMLINK));
    driver_close(windows[0]);
    driver_close(windows[1]);
}

int main(int argc, char **argv)
{
    driver_init(&argc, &argv);
    g_test_add_func("/counters/new", test_new_counter);
    g_test_add_func("/counters/broken-file-is-left", test_broken_file_is_left);
    g_test_add_func("/counters/in-two-windows", test_counters_in_two_windows);
    return g_test_run();
}
