/* What earlier releases stored is on its own call or on none, however the file is read today. */
#include <rankline/view/scene.h>
#include <rankline/view/store.h>

#include "support.h"

#define MARK(thread, time, text)                                                                   \
    " app-" thread " [000] ...1 " time ": tracing_mark_write: " text "\n"

static const char markers[] = "# tracer: nop\n" MARK("7", "10.000100", "B|7|draw")
    MARK("7", "10.000200", "E|7") MARK("7", "10.000300", "B|7|draw") MARK("7", "10.000400", "E|7")
        MARK("7", "10.000500", "B|7|twin") MARK("8", "10.000500", "B|7|twin")
            MARK("7", "10.000600", "E|7") MARK("8", "10.000600", "E|7");

/* Stores `ini` for the capture. Expects the selection, each placed note as "TEXT:FUNCTION@ANCHOR",
 * and each other as "TEXT?"; and that a save leaves `kept` in the file. */
static void assert_opens(RlCapture *taken, const char *ini, const char *expected, const char *kept)
{
    g_autoptr(RlCapture) capture = taken;
    g_autofree char *folder = g_build_filename(g_get_user_data_dir(), "rankline", "captures", NULL);
    g_autofree char *path = g_strdup_printf("%s/%s.ini", folder, capture->facts->fingerprint);
    g_assert_cmpint(g_mkdir_with_parents(folder, 0700), ==, 0);
    g_assert_true(g_file_set_contents(path, ini, -1, NULL));
    g_auto(RlStored) stored = {0};
    g_assert_true(rl_store_load(capture, &stored, NULL));
    g_autoptr(RlScene) scene = rl_scene_new(capture, "", &stored.view, 0, NULL, NULL);
    g_autoptr(GArray) unplaced = rl_scene_set_notes(scene, stored.notes);
    g_autoptr(GString) found = g_string_new(stored.view.select);
    for (guint i = 0; i < scene->notes->len; i++) {
        const RlNote *note = &g_array_index(scene->notes, RlNote, i);
        g_string_append_printf(found, " %s:%s%s", note->text,
                               rl_call_name(capture, rl_scene_note_call(scene, note)),
                               note->anchor);
    }
    for (guint i = 0; i < unplaced->len; i++)
        g_string_append_printf(found, " %s?", g_array_index(unplaced, RlNote, i).text);
    g_assert_cmpstr(g_strchug(found->str), ==, expected);

    g_autoptr(GArray) none = rl_notes_new();
    g_autofree char *saved = NULL;
    g_assert_true(rl_store_save(capture->facts->fingerprint, NULL, none, NULL));
    g_assert_true(g_file_get_contents(path, &saved, NULL, NULL));
    assert_contains(saved, kept);
}

static void test_a_number_alone_is_not_trusted(void)
{
    assert_opens(load_text(markers), "[Rankline]\nversion=1\n[View]\nselect=@2;\nnote=@2=old;\n",
                 "old?", "=@2;old;\n");
}

static void test_a_renumbered_call_is_followed(void)
{
    assert_opens(
        load_text(markers),
        "[Rankline]\nversion=3\n[Notes]\nnote-a=@0/1;moved;draw;10000300000;auto;\n"
        "note-b=@99/9;far;draw;10000100000;auto;\nnote-c=@2/1;gone;draw;10000250000;auto;\n"
        "note-d=@2/1;either;twin;10000500000;auto;\n",
        "far:draw@0/1 moved:draw@2/1 gone? either?", "=@2/1;gone;draw;10000250000;auto;\n");
}

static void test_samples_are_not_followed(void)
{
    assert_opens(load_text("main;a 5\nmain;b 7\n"),
                 "[Rankline]\nversion=3\n[Notes]\nnote-a=@3;old;main;0;auto;\n", "old?",
                 "=@3;old;main;0;auto;\n");
}

/* In one tick only the number tells the two calls apart. */
static void test_an_inferred_thread_is_gone(void)
{
    assert_opens(capture_from("a@0 /@0 a@0 /@0 b@1 /@2"),
                 "[Rankline]\nversion=3\n[Notes]\nnote-a=@2/3;second;a;5000000000000;auto;\n",
                 "second:a@2", "=@2/3;second;a;5000000000000;auto;\n");
}

static void test_a_renamed_function_is_unplaced(void)
{
    assert_opens(load_text(markers),
                 "[Rankline]\nversion=3\n[Notes]\nnote-a=@0/1;old;_Z4draw;10000100000;auto;\n",
                 "old?", "=@0/1;old;_Z4draw;10000100000;auto;\n");
}

/* What is shown is stored again, so whatever is dropped here is lost. */
static void test_a_track_that_is_gone_goes_alone(void)
{
    g_autoptr(RlCapture) capture = load_text(markers);
    const RlOptions view = {.collapse = (char *[]){(char *)"9", (char *)"1", NULL},
                            .pin = (char *[]){(char *)"2", NULL},
                            .track_order = (char *)"9,2"};
    g_autoptr(RlScene) scene = rl_scene_new(capture, "", &(RlOptions){0}, 0, NULL, NULL);
    g_autoptr(GError) error = NULL;
    g_assert_false(rl_scene_apply(scene, &view, &error));
    assert_contains(error->message, "9");
    g_assert_true(scene->view.collapsed[0]);
    g_assert_true(scene->view.tracks[1].pinned);
    g_assert_cmpuint(scene->view.order[0], ==, 1);
}

/* As 0.2.0 stored it: of the bytes, whatever becomes of the names. */
static void test_the_fingerprint_stays(void)
{
    g_autoptr(RlCapture) capture = load_text("main;_ZN3app4work17h0123456789abcdefE 5\nmain;b 7\n");
    g_assert_cmpstr(capture->facts->fingerprint, ==, "6e5f411278418c30620af5ec1f76eb6d-49");
}

int main(int argc, char **argv)
{
    test_init(&argc, &argv);
    g_test_add_func("/stored-notes/a-number-alone-is-not-trusted",
                    test_a_number_alone_is_not_trusted);
    g_test_add_func("/stored-notes/a-renumbered-call-is-followed",
                    test_a_renumbered_call_is_followed);
    g_test_add_func("/stored-notes/samples-are-not-followed", test_samples_are_not_followed);
    g_test_add_func("/stored-notes/an-inferred-thread-is-gone", test_an_inferred_thread_is_gone);
    g_test_add_func("/stored-notes/a-renamed-function-is-unplaced",
                    test_a_renamed_function_is_unplaced);
    g_test_add_func("/stored-notes/a-track-that-is-gone-goes-alone",
                    test_a_track_that_is_gone_goes_alone);
    g_test_add_func("/stored-notes/the-fingerprint-stays", test_the_fingerprint_stays);
    return g_test_run();
}
