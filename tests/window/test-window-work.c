/* Nothing that the user did is lost. To act while work is running, these do several things without
 * letting the main loop turn, so that no result can arrive in between. */
#include <glib/gstdio.h>
#include <signal.h>
#include <sys/resource.h>
#include <unistd.h>

#include "panels/export/export.h"
#include "widgets/widgets.h"
#include "window-driver.h"

static void act(RlWindow *window, const char *detailed_action)
{
    g_assert_true(rl_activate_detailed(window, detailed_action));
}

static void select_record(RlWindow *window, guint32 record)
{
    rl_state_select(state_of(window), rl_call_at_record(scene_of(window)->data->capture, 0, record),
                    FALSE);
}

static GtkEditable *begin_note(RlWindow *window, guint32 record, const char *text)
{
    select_record(window, record);
    act(window, "view.note");
    GtkEditable *entry = GTK_EDITABLE(gtk_widget_get_parent(gtk_root_get_focus(GTK_ROOT(window))));
    gtk_editable_set_text(entry, text);
    return entry;
}

static void write_note(RlWindow *window, guint32 record, const char *text)
{
    g_signal_emit_by_name(begin_note(window, record, text), "activate");
}

static void assert_notes(RlWindow *window, const char *expected)
{
    g_auto(RlOptions) options = {0};
    driver_settle(window);
    rl_scene_describe(scene_of(window), FALSE, &options);
    g_autofree char *notes = g_strjoinv(" ", options.notes);
    g_assert_cmpstr(notes, ==, expected);
}

static void assert_notes_on_opening(const char *path, const char *expected)
{
    RlWindow *window = driver_open(path);
    assert_notes(window, expected);
    driver_close(window);
}

/* Each test has a capture of its own, and so a stored file of its own. */
static char *write_capture(const char *more)
{
    g_autofree char *script =
        g_strdup_printf("a@0 b@1 /@2 /@3 %x@4 /@9%s", g_str_hash(g_test_get_path()), more);
    g_autoptr(GString) bytes = database_from(script);
    return test_path("capture", bytes);
}

static char *stored_path(RlWindow *window)
{
    return g_strdup_printf("%s/rankline/captures/%s.ini", g_get_user_data_dir(),
                           scene_of(window)->data->source->facts->fingerprint);
}

static void test_sliding_onto_the_menu(void)
{
    RlWindow *window = open_gles(1);
    for (int round = 0; round < 2; round++) {
        point_at_rank(window, 0.3, 0);
        xdotool(window, "click 3");
        xdotool(window,
                "mousemove_relative -- -12 30 mousedown 1 mousemove_relative 40 0 mouseup 1");
        xdotool(window, "key Escape");
    }
    driver_focus(window);
    xdotool(window, "key alt+2");
    WAIT_FOR(shows_text(window, "Minimum"));
    driver_close(window);
}

static void test_edits_add_up(void)
{
    RlWindow *window = open_gles(2);
    const double whole = span_of(window);
    act(window, "view.hide::gcoOS_Free");
    act(window, "view.hide::glClear");
    act(window, "view.marker::glDrawElements");
    act(window, "view.zoom(1)");
    select_record(window, 0);
    const double zoomed = span_of(window);
    WAIT_FOR(shows_text(window, "Hidden: gcoOS_Free, glClear ("));
    g_assert_cmpstr(scene_of(window)->data->marker, ==, "glDrawElements");
    g_assert_cmpfloat(zoomed, <, whole);
    g_assert_cmpfloat_with_epsilon(span_of(window), zoomed, RL_MS);
    g_assert_true(has_selected(window, "_ModuleConstructor"));

    act(window, "win.reload");
    act(window, "view.hide::glDrawElements");
    act(window, "view.zoom(1)");
    driver_settle(window);
    g_assert_true(shows_text(window, "Hidden: gcoOS_Free, glClear, glDrawElements ("));
    g_assert_cmpfloat(span_of(window), <, zoomed * 0.7);
    driver_close(window);
}

/* A limit on the size of files makes every write fail as a full disk does. */
static void set_disk_full(gboolean full)
{
    struct rlimit limit;
    rl_defer_finish();
    g_assert_cmpint(getrlimit(RLIMIT_FSIZE, &limit), ==, 0);
    limit.rlim_cur = full ? 0 : limit.rlim_max;
    g_assert_true(signal(SIGXFSZ, SIG_IGN) != SIG_ERR);
    g_assert_cmpint(setrlimit(RLIMIT_FSIZE, &limit), ==, 0);
}

static void test_a_failed_save_is_made_good(void)
{
    g_autofree char *path = write_capture("");
    RlWindow *window = driver_open(path);
    set_disk_full(TRUE);
    write_note(window, 0, "first");
    gtk_window_close(GTK_WINDOW(window));
    set_disk_full(FALSE);
    WAIT_FOR(shows_text(newest_window(), "Some notes are not saved"));
    gtk_dialog_response(GTK_DIALOG(newest_window()), GTK_RESPONSE_CANCEL);
    WAIT_FOR(shows_text(window, "could not be saved"));
    write_note(window, 1, "second");
    rl_defer_finish();
    assert_notes_on_opening(path, "@0=first @1=second");
    driver_close(window);
}

static void test_an_old_command_hides_nothing(void)
{
    g_autofree char *path = write_capture("");
    RlWindow *window = driver_open(path);
    g_auto(RlOptions) command = {0};
    write_note(window, 1, "old");
    rl_scene_describe(scene_of(window), FALSE, &command);
    write_note(window, 1, "new");
    driver_close(window);
    window = driver_open_with(path, &command);
    g_assert_cmpstr(rl_scene_selected_note(scene_of(window))->text, ==, "new");
    driver_close(window);
    assert_notes_on_opening(path, "@1=new");
}

static void test_two_windows_share_a_note(void)
{
    g_autofree char *path = write_capture("");
    RlWindow *first = driver_open(path);
    write_note(first, 1, "old");
    rl_defer_finish();
    RlWindow *second = driver_open(path);
    write_note(first, 1, "new");
    rl_defer_finish();
    write_note(second, 0, "other");
    act(second, "win.reload");
    assert_notes(second, "@0=other @1=new");
    driver_close(first);
    driver_close(second);
    assert_notes_on_opening(path, "@0=other @1=new");
}

static void test_another_run_gets_no_notes(void)
{
    static const char *const runs[][2] = {
        {"  0n:    a()\n  1m0u0n:    |-- b()\n  5m0u0n:    c()\n",
         "  0n:    a()\n  2m0u0n:    |-- b()\n  7m0u0n:    c()\n  1m0u0n:    d()\n"},
        {"[{\"ph\":\"X\",\"name\":\"a\",\"ts\":0,\"dur\":5}]",
         "[{\"ph\":\"X\",\"name\":\"z\",\"ts\":0,\"dur\":50}]"}};
    for (gsize i = 0; i < G_N_ELEMENTS(runs); i++) {
        g_autoptr(GString) first = g_string_new(runs[i][0]);
        g_autoptr(GString) second = g_string_new(runs[i][1]);
        g_autofree char *path = test_path("trace", first);
        RlWindow *window = driver_open(path);
        write_note(window, 0, "mine");
        g_free(test_path("trace", second));
        act(window, "win.reload");
        assert_notes(window, "");
        g_assert_true(shows_text(window, "another run"));
        driver_close(window);
        assert_notes_on_opening(path, "");
        g_free(test_path("trace", first));
        assert_notes_on_opening(path, "@0=mine");
    }
}

static void test_a_damaged_store(void)
{
    g_autofree char *path = write_capture("");
    RlWindow *window = driver_open(path);
    g_autofree char *stored = stored_path(window);
    driver_close(window);
    g_assert_true(g_file_set_contents(
        stored, "[Rankline]\nversion=1\n\n[View]\nnote=@0=go\xffod;@99=far;@1=fine;\n", -1, NULL));
    for (int round = 0; round < 2; round++) {
        window = driver_open(path);
        assert_notes(window, round ? "@0=go\uFFFDod @1=fine @4=more" : "@0=go\uFFFDod @1=fine");
        g_assert_true(shows_text(window, "1 note is kept but not shown") &&
                      shows_text(window, "“far”"));
        g_assert_cmpint(shows_text(window, "damaged"), ==, round == 0);
        write_note(window, 4, "more");
        driver_close(window);
    }
}

static void test_notes_outlive_reloading_and_growth(void)
{
    g_autofree char *path = write_capture("");
    RlWindow *window = driver_open(path);
    act(window, "win.reload");
    write_note(window, 0, "during");
    assert_notes(window, "@0=during");

    begin_note(window, 1, "half");
    g_free(write_capture(" d@9 /@20"));
    xdotool(window, "key F5");
    WAIT_FOR(scene_of(window)->data->capture->n_calls == 4);
    xdotool(window, "key End type ' typed'");
    xdotool(window, "key Return");
    assert_notes(window, "@0=during @1=half typed");
    begin_note(window, 4, "closed on");
    driver_close(window);

    g_free(write_capture(" d@9 /@20 e@21 /@22"));
    for (int round = 0; round < 2; round++)
        assert_notes_on_opening(path, "@0=during @1=half typed @4=closed on");
}

static void test_closing_waits_for_an_export(void)
{
    for (int quits = FALSE; quits <= TRUE; quits++) {
        RlWindow *window = open_gles(3);
        g_autofree char *path = test_path(quits ? "quit.json" : "close.json", NULL);
        g_autoptr(GFile) file = g_file_new_for_path(path);
        const RlPicture picture = {.scene = scene_of(window), .range = scene_of(window)->asked};
        g_object_add_weak_pointer(G_OBJECT(window), (gpointer *)&window);
        rl_export_start(state_of(window), &(RlExport){.format = RL_EXPORT_JSON, .picture = picture},
                        file);
        act(window, quits ? "app.quit" : "window.close");
        g_assert_true(GTK_IS_MESSAGE_DIALOG(newest_window()));
        WAIT_FOR(!g_atomic_pointer_get(&window));
        g_autoptr(RlCapture) written = rl_load_file(file, RL_LISTING_AUTO, NULL, NULL);
        g_assert_cmpuint(written->n_calls, >=, 50000);
    }
}

static void test_the_file_to_compare_stays_chosen(void)
{
    g_autofree char *other =
        write_simulated("other", (RlSimulation){.seed = 9, .calls = 50000, .tick_ns = RL_MS});
    g_autofree char *compare = g_strconcat("view.compare-with::file://", other, NULL);
    RlWindow *window = open_gles(4);
    activate(window, "win.page(5)");
    act(window, compare);
    act(window, "view.select-range");
    act(window, "view.hide::glClear");
    WAIT_FOR(shows_text(window, "Before: other") && shows_text(window, "Frame time"));
    driver_close(window);
}

static void assert_timestamps(RlWindow *window, RlSince since)
{
    g_autoptr(GVariant) shown =
        g_action_group_get_action_state(G_ACTION_GROUP(window), "timestamps");
    g_assert_cmpint(scene_of(window)->view.time.since, ==, since);
    g_assert_cmpstr(g_variant_get_string(shown, NULL), ==, rl_since_words[since]);
}

static void test_given_timestamps_hold(void)
{
    g_autofree char *path = write_capture("");
    g_settings_set_string(driver_settings, "timestamps", "absolute");
    RlWindow *window = driver_open_with(path, &(RlOptions){.timestamps = (char *)"start"});
    assert_timestamps(window, RL_SINCE_START);
    activate(window, "win.reload");
    assert_timestamps(window, RL_SINCE_START);
    g_assert_cmpint(g_settings_get_enum(driver_settings, "timestamps"), ==, RL_SINCE_BOOT);
    activate(window, "win.timestamps::absolute");
    assert_timestamps(window, RL_SINCE_BOOT);
    g_settings_reset(driver_settings, "timestamps");
    driver_close(window);
}

static void test_hiding_a_name_with_a_star(void)
{
    g_autofree char *path = write_capture(" operator*@9 /@10 operator+@10 /@11");
    RlWindow *window = driver_open(path);
    select_record(window, 6);
    g_assert_true(has_selected(window, "operator*"));
    activate(window, "view.use-selected::hide");
    g_assert_cmpuint(scene_of(window)->data->capture->n_calls, ==, 4);
    select_record(window, 6);
    g_assert_true(has_selected(window, "operator+"));
    driver_close(window);
}

static void test_f6_from_each_page(void)
{
    RlWindow *window = open_gles(5);
    GtkWidget *timeline = find_widget(window, "area");
    for (int page = 1; page <= 6; page++) {
        xdotool(window, "key alt+%d", page);
        g_assert_true(gtk_root_get_focus(GTK_ROOT(window)) != timeline);
        xdotool(window, "key F6");
        g_assert_true(gtk_root_get_focus(GTK_ROOT(window)) == timeline);
    }
    driver_close(window);
}

int main(int argc, char **argv)
{
    driver_init(&argc, &argv);
    g_test_add_func("/work/sliding-onto-the-menu", test_sliding_onto_the_menu);
    g_test_add_func("/work/edits-add-up", test_edits_add_up);
    g_test_add_func("/work/a-failed-save-is-made-good", test_a_failed_save_is_made_good);
    g_test_add_func("/work/an-old-command-hides-nothing", test_an_old_command_hides_nothing);
    g_test_add_func("/work/two-windows-share-a-note", test_two_windows_share_a_note);
    g_test_add_func("/work/another-run-gets-no-notes", test_another_run_gets_no_notes);
    g_test_add_func("/work/a-damaged-store", test_a_damaged_store);
    g_test_add_func("/work/notes-outlive-reloading-and-growth",
                    test_notes_outlive_reloading_and_growth);
    g_test_add_func("/work/closing-waits-for-an-export", test_closing_waits_for_an_export);
    g_test_add_func("/work/the-file-to-compare-stays-chosen",
                    test_the_file_to_compare_stays_chosen);
    g_test_add_func("/work/given-timestamps-hold", test_given_timestamps_hold);
    g_test_add_func("/work/hiding-a-name-with-a-star", test_hiding_a_name_with_a_star);
    g_test_add_func("/work/f6-from-each-page", test_f6_from_each_page);
    return g_test_run();
}
