#include <rankline/render/outline.h>

#include "window-driver.h"

static void take_text(GObject *clipboard, GAsyncResult *result, gpointer text)
{
    *(char **)text = gdk_clipboard_read_text_finish(GDK_CLIPBOARD(clipboard), result, NULL);
}

/* Whether the rows, as Ctrl+C copies them, hold `part`. */
static gboolean has_rows(RlWindow *window, const char *part)
{
    GdkClipboard *clipboard = gtk_widget_get_clipboard(GTK_WIDGET(window));
    g_autofree char *text = NULL;
    driver_settle(window);
    rl_state_say(state_of(window), "-");
    xdotool(window, "key ctrl+c");
    WAIT_FOR(shows_text(window, "Copied the outline"));
    gdk_clipboard_read_text_async(clipboard, NULL, take_text, (gpointer)&text);
    WAIT_FOR(g_atomic_pointer_get(&text));
    return strstr(text, part) != NULL;
}

/* A view is stored by the file's content, so each test names the `last` function otherwise. */
static RlWindow *open_outline(const char *last)
{
    g_autofree char *script = g_strdup_printf("setup@0 load@0 /@4 load@5 /@20 /@20 "
                                              "draw@30 bind@30 /@31 flush@31 /@60 /@60 %s@99 /@100",
                                              last);
    g_autoptr(GString) bytes = database_from(script);
    g_autofree char *path = test_path("outline.database", bytes);
    RlWindow *window = driver_open(path);
    xdotool(window, "key alt+7");
    WAIT_FOR(shows_text(window, "Copy as Text"));
    driver_settle(window);
    return window;
}

static void test_keys(void)
{
    RlWindow *window = open_outline("end");
    g_assert_true(has_rows(window, "2       19 ms    load\n"));
    xdotool(window, "key Down Down Down Right");
    WAIT_FOR(has_selected(window, "bind"));
    xdotool(window, "key Left Left");
    WAIT_FOR(has_selected(window, "draw") && has_rows(window, "draw  +2 inside\n"));

    /* The rows follow the view, and one that was closed stays so. */
    xdotool(window, "key Return");
    WAIT_FOR(span_of(window) < 50 * RL_MS && !has_rows(window, "setup"));
    g_assert_true(has_rows(window, "draw  +2 inside\n"));
    xdotool(window, "key Right");
    WAIT_FOR(has_rows(window, "flush"));

    /* A selected range holds them still. */
    xdotool(window, "key r 0");
    WAIT_FOR(span_of(window) > 90 * RL_MS);
    g_assert_false(has_rows(window, "setup"));
    xdotool(window, "key ctrl+shift+c");
    WAIT_FOR(shows_text(window, "Copied the picture"));
    xdotool(window, "key Escape");
    WAIT_FOR(has_rows(window, "setup"));
    xdotool(window, "key Home Down h");
    WAIT_FOR(scene_of(window)->data->capture->n_calls == 5 && !has_rows(window, "load"));
    driver_close(window);
}

static void click_row(RlWindow *window, double x, int row)
{
    point_at(window, gtk_root_get_focus(GTK_ROOT(window)), x,
             RL_OUTLINE_HEADER_HEIGHT + (row + 0.5) * RL_ROW_HEIGHT);
    xdotool(window, "click 1");
}

static void test_clicks(void)
{
    RlWindow *window = open_outline("quit");
    const double span = span_of(window);
    click_row(window, 100, 1);
    WAIT_FOR(has_selected(window, "load"));
    g_assert_cmpuint(scene_of(window)->selected.index, ==, 1);
    g_assert_cmpfloat(span_of(window), ==, span);
    click_row(window, 10, 0);
    WAIT_FOR(has_rows(window, "setup  +2 inside\n"));
    click_row(window, 100, 2);
    WAIT_FOR(has_selected(window, "bind"));
    driver_close(window);
}

int main(int argc, char **argv)
{
    driver_init(&argc, &argv);
    g_test_add_func("/window-outline/keys", test_keys);
    g_test_add_func("/window-outline/clicks", test_clicks);
    return g_test_run();
}
