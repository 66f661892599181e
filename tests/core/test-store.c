/* The stored notes and view, and what tells a note's call from another. */
#include <rankline/view/scene.h>
#include <rankline/view/store.h>

#include "support.h"

static char *stored_path(const RlCapture *capture)
{
    g_autofree char *folder = g_build_filename(g_get_user_data_dir(), "rankline", "captures", NULL);
    g_assert_cmpint(g_mkdir_with_parents(folder, 0700), ==, 0);
    return g_strdup_printf("%s/%s.ini", folder, capture->facts->fingerprint);
}

static void write_stored(const RlCapture *capture, const char *text, gssize length)
{
    g_autofree char *path = stored_path(capture);
    g_assert_true(
        g_file_set_contents_full(path, text, length, G_FILE_SET_CONTENTS_CONSISTENT, 0600, NULL));
}

static char *read_stored(const RlCapture *capture)
{
    g_autofree char *path = stored_path(capture);
    char *text = NULL;
    g_assert_true(g_file_get_contents(path, &text, NULL, NULL));
    return text;
}

/* The command that shows what is stored, and then any notes that cannot be placed. */
static void assert_stored(RlCapture *capture, const char *expected)
{
    g_auto(RlStored) stored = {0};
    g_auto(RlOptions) options = {0};
    g_assert_true(rl_store_load(capture, &stored, NULL));
    g_autoptr(RlScene) scene = rl_scene_new(capture, "", &stored.view, 0, NULL, NULL);
    g_autoptr(GArray) unplaced = rl_scene_set_notes(scene, stored.notes);
    rl_scene_describe(scene, FALSE, &options);
    g_autofree char *command = rl_options_command(&options, "it's here");
    g_autoptr(GString) found = g_string_new(command);
    for (guint i = 0; i < unplaced->len; i++)
        g_string_append_printf(found, " # %s", g_array_index(unplaced, RlNote, i).text);
    g_assert_true(g_str_has_prefix(found->str, "rankline 'it'\\''s here' "));
    g_assert_cmpstr(found->str + strlen("rankline 'it'\\''s here' "), ==, expected);
}

static void save_note(RlCapture *capture, const char *id, const char *written)
{
    g_autoptr(RlDataset) dataset = rl_dataset_new(capture, "", &(RlOptions){0}, 0, NULL, NULL);
    g_autoptr(GArray) edits = rl_notes_new();
    RlNote note = {.id = g_strdup(id)};
    g_assert_true(rl_note_parse(written, &note, NULL) && rl_note_place(&note, dataset, NULL));
    g_array_append_val(edits, note);
    g_assert_true(rl_store_save(capture->facts->fingerprint, NULL, edits, NULL));
}

/* Users have files like these. Neither they nor the fingerprint may ever be edited to pass. */
static const char format_1[] =
    "[Rankline]\nversion=1\n\n[View]\nfrom=0.5ms;\nto=4ms;\naxis=time;\nhide=c;\nselect=@1;\nnote=@1=one\\;два;@0.5..@3.5=range;\n";
static const char format_2[] =
    "[Rankline]\nversion=2\n\n[View]\nfrom=0.5ms;\nto=4ms;\naxis=time;\nhide=c;\nselect=@1;\n\n[Notes]\n"
    "note-a=@1;one\\;два;b;5000000000000;auto;\nnote-b=@0.5..@3.5;range;;5000000000000;auto;\n";
static const char format_3[] =
    "[Rankline]\nversion=3\n\n[View]\naxis=time;\nexpand=1;\npin=2;\ntrack-order=2;\ntrack-filter=a\\;b;\n";
static const char both_show[] =
    "--from 0.5ms --to 4ms --hide c --axis time --select @1 --note '@0.5..@3.5=range' --note '@1=one;два'";

static void assert_migrates(RlCapture *capture)
{
    g_autoptr(GArray) none = rl_notes_new();
    g_assert_true(rl_store_save(capture->facts->fingerprint, NULL, none, NULL));
    g_autofree char *migrated = read_stored(capture);
    assert_contains(migrated, "version=3");
    assert_stored(capture, both_show);
}

static void test_format_1(void)
{
    g_autoptr(RlCapture) capture = capture_from("a@0 b@0 /@1 /@2 c@2 /@5");
    g_assert_cmpstr(capture->facts->fingerprint, ==, "4e5261c1a4d0fa9300784a60c0a28f52-72");
    write_stored(capture, format_1, -1);
    assert_stored(capture, both_show);
    assert_migrates(capture);
}

static void test_format_2(void)
{
    g_autoptr(RlCapture) capture = capture_from("a@0 b@0 /@1 /@2 c@2 /@5");
    write_stored(capture, format_2, -1);
    assert_stored(capture, both_show);
    assert_migrates(capture);
}

static void test_format_3(void)
{
    g_autoptr(RlCapture) capture = load_text(
        "[{\"ph\":\"X\",\"tid\":1,\"ts\":0,\"dur\":1},{\"ph\":\"X\",\"tid\":2,\"ts\":0,\"dur\":1}]");
    write_stored(capture, format_3, -1);
    assert_stored(capture, "--axis time --expand 1 --pin 2 --track-order 2 --track-filter 'a;b'");
}

static void test_edits_are_merged(void)
{
    g_autoptr(RlCapture) capture = capture_from("a@0 b@0 /@1 /@2");
    save_note(capture, "first", "@0=old");
    save_note(capture, "second", "@1=gone");
    save_note(capture, "first", "@0=new");
    save_note(capture, "third", "@1..@2=other");
    save_note(capture, "second", "@1=");
    assert_stored(capture, "--axis time --note '@0=new' --note '@1..@2=other'");
}

static void test_a_note_is_never_moved(void)
{
    g_autoptr(RlCapture) capture = capture_from("a@0 b@0 /@1 /@3");
    write_stored(
        capture,
        "[Notes]\nnote-a=@0;right;a;5000000000000;auto;\nnote-b=@1;name;c;5000000000000;auto;\n"
        "note-c=@1;time;b;5000001000000;auto;\nnote=@99=far;\n",
        -1);
    assert_stored(capture, "--axis time --note '@0=right' # name # time # far");
    save_note(capture, "d", "@1=new");
    assert_stored(capture, "--axis time --note '@0=right' --note '@1=new' # name # time # far");
}

static void check_grown(GRand *random)
{
    g_autoptr(Naive) naive = naive_new(random, pick(random, 2) ? 100 : 9000);
    const gsize cut = g_array_index(naive->ends, gsize, naive->ends->len * 3 / 4);
    g_autoptr(RlCapture) before = load_data(naive->bytes->str, cut, NULL);
    save_note(before, "a", "@0=kept");
    g_auto(RlStored) stored = {0};
    g_assert_true(rl_store_load(naive->capture, &stored, NULL));
    g_assert_true(stored.inherited);
    g_assert_cmpuint(stored.notes->len, ==, 1);
    g_assert_false(rl_capture_continues(before, naive->capture->facts->fingerprint));
    naive->bytes->str[2] ^= 1;
    g_autoptr(RlCapture) other = load_string(naive->bytes);
    g_assert_false(rl_capture_continues(other, before->facts->fingerprint));
}

/* Whatever byte is spoilt, at most the notes beside it suffer, and the file is kept as it was. */
static void test_any_bad_byte(void)
{
    g_autoptr(RlCapture) capture = capture_from("a@0 b@0 /@1 /@2 c@2 /@6");
    g_autoptr(GArray) none = rl_notes_new();
    for (const char *const *format = (const char *[]){format_1, format_2, NULL}; *format;
         format++) {
        for (gsize at = 0; at < strlen(*format); at++) {
            g_autoptr(GString) text = g_string_new(*format);
            g_auto(RlStored) stored = {0};
            text->str[at] = at % 2 ? '\xff' : '\0';
            write_stored(capture, text->str, (gssize)text->len);
            g_assert_true(rl_store_load(capture, &stored, NULL));
            g_assert_cmpuint(stored.notes->len, >=, 1);
            g_assert_true(rl_store_save(capture->facts->fingerprint, NULL, none, NULL));
            g_autofree char *path = g_strdup(strchr(stored.damage, '/'));
            g_autofree char *copy = NULL;
            gsize length;
            path[strlen(path) - 1] = '\0';
            g_assert_true(g_file_get_contents(path, &copy, &length, NULL));
            g_assert_cmpmem(copy, length, text->str, text->len);
        }
    }
}

static void test_a_later_format_is_left_alone(void)
{
    g_autoptr(RlCapture) capture = capture_from("a@0 /@2");
    g_autoptr(GArray) none = rl_notes_new();
    write_stored(capture, "[Rankline]\nversion=99\n", -1);
    g_assert_false(rl_store_save(capture->facts->fingerprint, &(RlOptions){0}, none, NULL));
    g_autofree char *text = read_stored(capture);
    g_assert_cmpstr(text, ==, "[Rankline]\nversion=99\n");
}

int main(int argc, char **argv)
{
    test_init(&argc, &argv);
    g_test_add_func("/store/format-1", test_format_1);
    g_test_add_func("/store/format-2", test_format_2);
    g_test_add_func("/store/format-3", test_format_3);
    g_test_add_func("/store/edits-are-merged", test_edits_are_merged);
    g_test_add_func("/store/a-note-is-never-moved", test_a_note_is_never_moved);
    test_add_property("/store/grown", check_grown, 10);
    g_test_add_func("/store/any-bad-byte", test_any_bad_byte);
    g_test_add_func("/store/a-later-format-is-left-alone", test_a_later_format_is_left_alone);
    return g_test_run();
}
