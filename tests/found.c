/* Runs the diagnosis for the tests, and their tables of cases. */
#include "found.h"

#include <rankline/export/page.h>

#define PARTS (RL_WITH_FRAMES | RL_WITH_COUNTERS)

void found_clear(Found *found)
{
    rl_scene_free(found->scene);
    rl_findings_free(found->findings);
}

Found find_with(RlCapture *capture, const RlOptions *options)
{
    RlScene *scene = rl_scene_new(capture, "file", options, PARTS, NULL, NULL);
    rl_capture_unref(capture);
    g_assert_nonnull(scene);
    RlFindings *findings = rl_scene_findings(scene, &scene->asked, NULL, NULL);
    for (guint i = 1; i < findings->all->len; i++) {
        const RlFinding *before = findings->all->pdata[i - 1], *finding = findings->all->pdata[i];
        g_assert_cmpuint(finding->number, ==, i + 1);
        g_assert_true(!finding->fault || (before->fault && before->cost_ns >= finding->cost_ns));
    }
    return (Found){scene, findings, findings->all, findings->verdict};
}

Found find_in(RlCapture *capture)
{
    return find_with(capture, &(RlOptions){0});
}

const RlFinding *nth_finding(const Found *found, const char *kind, guint n)
{
    for (guint i = 0; i < found->all->len; i++)
        if (g_str_equal(((const RlFinding *)found->all->pdata[i])->kind, kind) && n-- == 0)
            return found->all->pdata[i];
    return NULL;
}

void assert_path(const RlFinding *finding, const char *expected)
{
    g_assert_nonnull(finding);
    g_autofree char *path = g_strjoinv(" ", finding->path);
    g_assert_cmpstr(path, ==, expected);
}

void assert_frames(const RlFinding *finding, const char *expected)
{
    g_assert_nonnull(finding);
    g_autofree char *list = rl_frames_list_text(finding->frames);
    g_assert_cmpstr(list, ==, expected);
}

void assert_shown(const RlScene *whole, const RlFinding *finding)
{
    g_auto(RlOptions) options = {0};
    rl_scene_describe_finding(whole, finding, &options);
    g_autoptr(RlScene) scene =
        rl_scene_new(whole->data->source, "file", &options, PARTS, NULL, NULL);
    g_assert_nonnull(scene);
    const RlCallRef call = scene->search ? rl_search_nth(scene->search, 0) : scene->selected;
    g_auto(GStrv) path = rl_call_path(
        scene->data->capture,
        call.track == RL_NONE ? RL_NO_CALL_RECORD : rl_call_record(scene->data->capture, call));
    g_assert_cmpstrv(path, finding->path);
    const RlPicture picture = {.scene = scene, .width = 900, .parts = RL_PART_FINDING};
    g_autoptr(RlPage) page = rl_page_new(&picture, NULL);
    g_assert_cmpstr(page->finding, ==, finding->text);
    g_assert_cmpstr(page->advice, ==, finding->advice);
}

char *found_text(const Found *found)
{
    GString *text = g_string_new(found->verdict);
    for (guint i = 0; i < found->all->len; i++) {
        const RlFinding *finding = found->all->pdata[i];
        g_autofree char *path = rl_finding_path_text(finding);
        g_autofree char *frames = rl_frames_list_text(finding->frames);
        g_string_append_printf(text, "\n%s %s · %s: %s [%s] {%s}", finding->fault ? "!" : "·",
                               finding->title, finding->figure, finding->text, path ? path : "",
                               frames);
        if (finding->advice)
            g_string_append_printf(text, " Advice: %s", finding->advice);
    }
    return g_string_free(text, FALSE);
}

static gboolean says(const char *text, const char *patterns)
{
    g_auto(GStrv) list = g_strsplit(patterns, " AND ", -1);
    gboolean all = TRUE;
    for (char **pattern = list; *pattern; pattern++) {
        const gboolean denied = g_str_has_prefix(*pattern, "NOT ");
        g_autoptr(GError) error = NULL;
        g_autoptr(GRegex) regex =
            g_regex_new(*pattern + (denied ? strlen("NOT ") : 0), 0, 0, &error);
        g_assert_no_error(error);
        all &= g_regex_match(regex, text, 0, NULL) != denied;
    }
    return all;
}

static void expect(const char *text, const char *patterns, gboolean wanted)
{
    const gboolean failed = says(text, patterns) != wanted;
    if (failed || g_getenv("RL_SHOW_FINDINGS"))
        g_printerr("%s: %s /%s/ in:\n%s\n", failed ? "FAILED" : "Passed",
                   wanted ? "expected" : "did not expect", patterns, text);
    if (failed)
        g_test_fail();
}

void expect_says(const char *text, const char *patterns)
{
    expect(text, patterns, TRUE);
}

static char *text_of_script(const char *script)
{
    g_auto(Found) found =
        find_in(g_str_has_suffix(script, "\n") ? load_text(script) : capture_of_script(script));
    return found_text(&found);
}

static void run_case(gconstpointer data)
{
    const Case *row = data;
    g_autofree char *text = text_of_script(row->script);
    expect_says(text, row->says);
}

static void run_threshold(gconstpointer data)
{
    const Threshold *row = data;
    for (int with = FALSE; with <= TRUE; with++) {
        g_autoptr(GString) script = g_string_new(row->script);
        g_string_replace(script, "@", with ? row->with : row->without, 0);
        g_autofree char *text = text_of_script(script->str);
        expect(text, row->says, with);
    }
}

static void add_row(const char *suite, const char *name, gconstpointer row, GTestDataFunc run)
{
    g_autofree char *path = g_strdup_printf("/%s/%s", suite, name);
    g_test_add_data_func(path, row, run);
}

void add_cases(const char *suite, const Case *rows, gsize count)
{
    for (gsize i = 0; i < count; i++)
        add_row(suite, rows[i].name, &rows[i], run_case);
}

void add_thresholds(const char *suite, const Threshold *rows, gsize count)
{
    for (gsize i = 0; i < count; i++)
        add_row(suite, rows[i].name, &rows[i], run_threshold);
}
