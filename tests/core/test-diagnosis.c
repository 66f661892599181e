/* The diagnosis of real programs' recordings, against the causes that were planted in them. */
#include <rankline/export/page.h>
#include <yajl/yajl_tree.h>

#include "found.h"

/* What is wrong in a recording. tests/data/expected.ini explains the members. */
typedef struct {
    gboolean fault, leak;
    GStrv culprits;
    int *frames;
    gsize n_frames;
    char *must_say;
} Label;

static void clear_label(Label *label)
{
    g_strfreev(label->culprits);
    g_free(label->frames);
    g_free(label->must_say);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Label, clear_label)

static GKeyFile *labels;

/* In its sentence, or at the end of its path. */
static gboolean names_culprit(const RlFinding *finding, const Label *label)
{
    const char *last = "";
    for (char **name = finding->path; *name; name++)
        last = g_str_has_prefix(*name, "linux:") ? last : *name;
    for (char **name = label->culprits; *name; name++) {
        g_autofree char *escaped = g_regex_escape_string(*name, -1);
        g_autofree char *word = g_strdup_printf("(?<!\\w)%s(?!\\w)", escaped);
        if (g_str_equal(last, *name) || g_regex_match_simple(word, finding->text, 0, 0))
            return TRUE;
    }
    return FALSE;
}

static gboolean lists_half_the_frames(const RlFinding *finding, const Label *label)
{
    gsize listed = 0;
    for (gsize i = 0; i < label->n_frames; i++)
        for (guint j = 0; j < finding->frames->len; j++)
            listed += (int)g_array_index(finding->frames, guint32, j) + 1 == label->frames[i];
    return 2 * listed >= label->n_frames;
}

/* Why the first fault is not right, or NULL if it is. */
static const char *find_mistake(const Found *found, const Label *label)
{
    const RlFinding *first = found->all->len > 0 ? found->all->pdata[0] : NULL;
    if (label->must_say && !(first && g_regex_match_simple(label->must_say, first->text, 0, 0)))
        return "it does not say what it must";
    if (!first || !first->fault)
        return label->fault ? "the fault is missed" : NULL;
    if (!label->fault)
        return "a false alarm";
    if (label->leak && !nth_finding(found, "leak", 0))
        return "the leak is missed";
    if (!names_culprit(first, label))
        return "the culprit is not named";
    if (!lists_half_the_frames(first, label))
        return "the frames are not listed";
    const guint depth = g_strv_length(first->path);
    return depth > 0 && g_str_equal(first->path[depth - 1], "linux:schedule (pre-empted)")
               ? "pre-emption is blamed"
               : NULL;
}

static Label label_from_ini(const char *name)
{
    Label label = {.fault = g_key_file_get_boolean(labels, name, "fault", NULL),
                   .leak = g_key_file_get_boolean(labels, name, "leak", NULL),
                   .culprits = g_key_file_get_string_list(labels, name, "culprit", NULL, NULL),
                   .must_say = g_key_file_get_value(labels, name, "must-say", NULL)};
    label.frames = g_key_file_get_integer_list(labels, name, "frames", &label.n_frames, NULL);
    g_assert_true(!label.fault || label.culprits);
    return label;
}

static void test_recording(gconstpointer name)
{
    g_autoptr(GFile) file =
        g_file_new_for_path(g_test_get_filename(G_TEST_DIST, "data", name, NULL));
    g_autoptr(GError) error = NULL;
    RlCapture *capture = rl_load_file(file, RL_LISTING_AUTO, NULL, &error);
    g_assert_no_error(error);
    g_auto(Found) found = find_in(capture);
    g_auto(Label) label = label_from_ini(name);
    g_autofree char *said = found_text(&found);
    const char *mistake = find_mistake(&found, &label);
    if (mistake) {
        g_printerr("FAILED: %s in:\n%s\n", mistake, said);
        g_test_fail();
    }
    g_autofree char *advice = g_key_file_get_value(labels, name, "advice", NULL);
    g_autofree char *pattern = g_strconcat("Advice: .*", advice, NULL);
    expect_says(said, advice ? pattern : "NOT Advice");
    g_assert_cmpint(rl_frames_count(found.scene->data->frames) > 0, ==,
                    g_key_file_get_boolean(labels, name, "has-frames", NULL));

    for (guint i = 0; i < found.all->len; i++)
        assert_shown(found.scene, found.all->pdata[i]);
    const RlPicture picture = {.scene = found.scene, .width = 900};
    g_autoptr(RlPage) page = rl_page_new(&picture, NULL);
    g_assert_cmpuint(found.all->len, >, 0);
    g_assert_cmpstr(page->finding, ==, ((const RlFinding *)found.all->pdata[0])->text);
}

static void test_all_are_labelled(void)
{
    g_autoptr(GDir) folder = g_dir_open(g_test_get_filename(G_TEST_DIST, "data", NULL), 0, NULL);
    for (const char *name; (name = g_dir_read_name(folder));)
        if (g_str_has_suffix(name, ".xz") && !g_key_file_has_group(labels, name))
            g_error("expected.ini has no label for %s", name);
}

static yajl_val member(yajl_val object, const char *key)
{
    return yajl_tree_get(object, (const char *[]){key, NULL}, yajl_t_any);
}

static Label label_from_json(yajl_val object)
{
    yajl_val culprits = member(object, "culprit"), frames = member(object, "frames"),
             fault = member(object, "fault"), leak = member(object, "leak"),
             must_say = member(object, "must_say");
    Label label = {.fault = YAJL_IS_TRUE(fault),
                   .leak = YAJL_IS_TRUE(leak),
                   .culprits = g_new0(char *, culprits->u.array.len + 1),
                   .n_frames = frames ? frames->u.array.len : 0,
                   .must_say = g_strdup(YAJL_GET_STRING(must_say))};
    for (gsize i = 0; i < culprits->u.array.len; i++)
        label.culprits[i] = g_strdup(culprits->u.array.values[i]->u.string);
    label.frames = g_new(int, label.n_frames);
    for (gsize i = 0; i < label.n_frames; i++)
        label.frames[i] = (int)frames->u.array.values[i]->u.number.i;
    return label;
}

static void assert_score(const char *folder, gsize percent)
{
    g_autofree char *path = g_build_filename(g_getenv("RL_SAMPLES"), folder, "EXPECTED.json", NULL);
    g_autofree char *json = NULL;
    if (!g_file_get_contents(path, &json, NULL, NULL)) {
        g_test_skip("The samples have no recordings with known causes");
        return;
    }
    yajl_val files = yajl_tree_parse(json, NULL, 0);
    g_assert_true(YAJL_IS_OBJECT(files) && files->u.object.len > 0);
    gsize right = 0;
    for (gsize i = 0; i < files->u.object.len; i++) {
        g_auto(Found) found = find_in(load_sample(folder, files->u.object.keys[i], NULL));
        g_auto(Label) label = label_from_json(files->u.object.values[i]);
        const char *mistake = find_mistake(&found, &label);
        if (mistake)
            g_test_message("%s: %s", files->u.object.keys[i], mistake);
        right += !mistake;
    }
    g_test_message("%s: %zu of %zu are right", folder, right, files->u.object.len);
    g_assert_cmpuint(100 * right, >=, percent * files->u.object.len);
    yajl_tree_free(files);
}

static void test_samples(void)
{
    if (!have_samples())
        return;
    assert_score("diagnosis/quiet", 90);
    assert_score("diagnosis/busy", 80);
}

int main(int argc, char **argv)
{
    test_init(&argc, &argv);
    g_autoptr(GKeyFile) file = labels = g_key_file_new();
    g_autofree char *path = g_test_build_filename(G_TEST_DIST, "data", "expected.ini", NULL);
    g_assert_true(g_key_file_load_from_file(file, path, G_KEY_FILE_NONE, NULL));
    g_auto(GStrv) names = g_key_file_get_groups(file, NULL);
    for (char **name = names; *name; name++) {
        g_autofree char *test = g_strconcat("/diagnosis/", *name, NULL);
        g_test_add_data_func(test, *name, test_recording);
    }
    g_test_add_func("/diagnosis/all-are-labelled", test_all_are_labelled);
    g_test_add_func("/diagnosis/samples", test_samples);
    return g_test_run();
}
