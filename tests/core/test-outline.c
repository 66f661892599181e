#include <rankline/render/outline.h>

#include "support.h"

static RlScene *scene_with(RlCapture *capture, const RlOptions *options)
{
    g_autoptr(GError) error = NULL;
    RlScene *scene = rl_scene_new(capture, "test", options, 0, NULL, &error);
    g_assert_no_error(error);
    return scene;
}

static RlOutline *outline_with(RlCapture *capture, const RlRange *range, const RlOptions *options)
{
    g_autoptr(RlScene) scene = scene_with(capture, options);
    RlOutline *outline = rl_outline_for_scene(scene, range ? range : &scene->asked, NULL, NULL);
    g_assert_nonnull(outline);
    return outline;
}

static RlOutline *outline_of_script(const char *script, const char *pattern)
{
    g_autoptr(RlCapture) capture = capture_from(script);
    return outline_with(capture, NULL, &(RlOptions){.highlight = (char *)pattern});
}

/* A line for each row: "depth name calls total inside", with a star if it is costly. */
static char *describe(const RlOutline *outline, const guint8 *shown)
{
    g_autoptr(GArray) rows = rl_paths_rows(outline->paths, shown);
    GString *out = g_string_new("\n");
    for (guint i = 0; i < rows->len; i++) {
        const RlOutlineRow *row = &g_array_index(rows, RlOutlineRow, i);
        g_auto(RlRowTexts) texts = rl_outline_row_texts(outline->paths, row);
        g_string_append_printf(out, "%u %s%s|%s|%s|%s\n", row->path.depth, texts.name,
                               row->costly ? "*" : "", texts.calls.text, texts.total.text,
                               texts.inside);
    }
    return g_string_free(out, FALSE);
}

static void assert_rows(const RlOutline *outline, const char *expected)
{
    g_autofree char *rows = describe(outline, outline->shown);
    assert_contains(rows, expected);
}

static guint count_rows(const RlOutline *outline)
{
    g_autoptr(GArray) rows = rl_paths_rows(outline->paths, outline->shown);
    return rows->len;
}

static guint32 child_named(const RlPaths *paths, guint32 parent, const char *name)
{
    RL_FOR_EACH_CHILD (child, paths, parent) {
        if (g_str_equal(rl_capture_function(paths->capture, rl_paths_at(paths, child)->function),
                        name))
            return child;
    }
    g_assert_not_reached();
}

static gboolean is_marked(const RlArray *marks, double column)
{
    for (gsize i = 0; i < marks->length; i++) {
        const RlOutlineMark *mark = &RL_ITEMS(marks, RlOutlineMark)[i];
        if (mark->first <= column + 1 && column - 2 <= mark->last)
            return TRUE;
    }
    return FALSE;
}

static double column_of(const RlOutline *outline, guint32 record)
{
    const double share = (rl_axis_position(&outline->axis, 0, record) - outline->from) /
                         (outline->to - outline->from);
    return CLAMP(share, 0, 1) * RL_OUTLINE_COLUMNS;
}

static void check_paths_agree_with_the_naive_model(GRand *random)
{
    g_autoptr(Naive) naive = naive_new(random, 200);
    const RlRange range = random_range(random, naive->capture);
    g_autoptr(RlOutline) outline =
        outline_with(naive->capture, &range,
                     &(RlOptions){.axis = (char *)rl_axis_words[pick(random, 3)],
                                  .threads = (char *)"recorded"});
    const RlPaths *paths = outline->paths;
    g_autofree RlPath *sums = g_new0(RlPath, paths->items->len);
    g_autofree guint32 *newest_child = g_new0(guint32, paths->items->len);
    g_autofree guint32 *path_of = g_new0(guint32, naive->calls->len);
    for (guint i = 0; i < naive->calls->len; i++) {
        const NaiveCall *call = NAIVE_CALL(naive, i);
        if (!naive_touches(call, &range))
            continue;
        const guint32 parent = call->parent < 0 ? 1 : path_of[call->parent],
                      path = path_of[i] = child_named(paths, parent, test_names[call->name]);
        if (sums[path].calls++ == 0) {
            g_assert_cmpuint(path, >, newest_child[parent]);
            newest_child[parent] = path;
        }
        sums[path].total_ns += naive_clipped(call, &range);
        for (int above = call->parent; above >= 0; above = NAIVE_CALL(naive, above)->parent)
            sums[path_of[above]].calls_inside++;
        g_assert_cmpuint(rl_paths_at(paths, path)->depth, ==, call->rank);
        g_assert_true(is_marked(&outline->marks[path], column_of(outline, call->enter)));
        if (call->leave < range.to.record)
            g_assert_true(is_marked(&outline->marks[path], column_of(outline, call->leave)));
    }
    for (guint32 i = 2; i < paths->items->len; i++) {
        g_assert_cmpint(rl_paths_at(paths, i)->calls, ==, sums[i].calls);
        g_assert_cmpint(rl_paths_at(paths, i)->calls_inside, ==, sums[i].calls_inside);
        g_assert_cmpint(rl_paths_at(paths, i)->total_ns, ==, sums[i].total_ns);
    }
}

/* Each call is in a row or counted inside one, but for those beside a folded run. */
static void check_rows_account_for_every_call(GRand *random)
{
    g_autoptr(Naive) naive = naive_new(random, 20 + pick(random, 150));
    g_autoptr(RlOutline) outline =
        outline_with(naive->capture, NULL, &(RlOptions){.threads = (char *)"recorded"});
    const RlPaths *paths = outline->paths;
    if (paths->items->len - 2 <= RL_OUTLINE_ALL_PATHS)
        g_assert_cmpuint(count_rows(outline), ==, paths->items->len - 2);
    else
        g_assert_cmpuint(count_rows(outline), <=, RL_OUTLINE_ROWS);
    g_autofree guint8 *shown = g_memdup2(outline->shown, paths->items->len);
    for (guint32 i = 0; i < paths->items->len; i++)
        if (rl_paths_folded_child(paths, shown, i) != RL_NONE || pick(random, 30) == 0)
            rl_paths_set_open(paths, shown, i, i < 2 || g_rand_boolean(random));
    g_autoptr(GArray) rows = rl_paths_rows(paths, shown);
    gint64 calls = 0;
    for (guint i = 0; i < rows->len; i++) {
        const RlOutlineRow *row = &g_array_index(rows, RlOutlineRow, i);
        calls += row->path.calls + (row->open ? 0 : row->path.calls_inside);
    }
    g_assert_cmpint(calls, ==, naive->calls->len);
}

static void test_each_function_of_a_small_range_is_named(void)
{
    g_autoptr(RlOutline) outline =
        outline_of_script("c@0 /@0 a@0 b@0 /@1 c@1 /@1 b@1 /@9 /@9 c@9 /@9", NULL);
    g_autoptr(GArray) rows = rl_paths_rows(outline->paths, outline->shown);
    g_autofree char *text = rl_outline_rows_text(outline->paths, rows);
    g_assert_cmpstr(text, ==,
                    "      Calls       Total  Function\n"
                    "          2           –  c\n"
                    "          1        9 ms  a\n"
                    "          2        9 ms    b\n"
                    "          1           –    c\n"
                    "– too short for the clock to measure.\n");
}

/* `count` functions that each call "leaf". Only the last takes any time. */
static GString *many_callers(guint count)
{
    GString *script = g_string_new(NULL);
    for (guint i = 1; i < count; i++)
        g_string_append_printf(script, "f%u@0 leaf%u@0 /@0 /@0 ", i, i);
    g_string_append(script, "slow@0 culprit@1 /@50 /@50");
    return script;
}

static void test_the_costliest_stay_open(void)
{
    g_autoptr(GString) fitting = many_callers(RL_OUTLINE_ALL_PATHS / 2);
    g_autoptr(RlOutline) all = outline_of_script(fitting->str, NULL);
    g_assert_cmpuint(count_rows(all), ==, RL_OUTLINE_ALL_PATHS);

    g_autoptr(GString) more = many_callers(30);
    g_autoptr(RlOutline) some = outline_of_script(more->str, NULL);
    g_assert_cmpuint(count_rows(some), ==, RL_OUTLINE_ROWS);
    assert_rows(some, "\n0 f29|1|–|+1 inside\n0 slow*|1|50 ms|\n1 culprit*|1|49 ms|\n");

    g_autoptr(RlOutline) searched = outline_of_script(more->str, "leaf29");
    assert_rows(searched, "\n0 f29|1|–|\n1 leaf29|1|–|\n");
    const guint32 caller = child_named(searched->paths, 1, "f29");
    g_assert_true(rl_paths_at(searched->paths, caller)->holds_match);
    g_assert_false(rl_paths_at(searched->paths, caller)->matches);
    g_assert_true(RL_ITEMS(&searched->marks[caller + 1], RlOutlineMark)->matches);
}

static void test_thousands_of_paths_are_summed_up(void)
{
    g_autoptr(GString) script = many_callers(10000);
    g_autoptr(RlOutline) outline = outline_of_script(script->str, NULL);
    g_assert_cmpuint(outline->paths->items->len, <, 10000);
    assert_rows(outline, "\n1 culprit*|1|49 ms|\n0 9,962 more functions|9,962|–|+9,962 inside\n");
}

static void test_wrappers_are_folded(void)
{
    g_autoptr(GString) script = many_callers(30);
    g_string_prepend(script, "run@0 w1@0 side@0 /@0 w2@0 w3@0 w4@0 work@0 ");
    g_string_append(script, " /@90 /@90 /@90 /@90 /@90 /@90");
    g_autoptr(RlOutline) outline = outline_of_script(script->str, NULL);
    assert_rows(outline, "\n0 run*|1|90 ms|+4 levels\n1 work*|1|90 ms|\n2 f1|");
    g_autofree guint8 *shown = g_memdup2(outline->shown, outline->paths->items->len);
    rl_paths_set_open(outline->paths, shown, 2, TRUE);
    g_autofree char *unfolded = describe(outline, shown);
    assert_contains(unfolded, "\n0 run*|1|90 ms|\n1 w1*|1|90 ms|\n2 side|1|–|\n2 w2*|");
    g_autoptr(RlOutline) searched = outline_of_script(script->str, "side");
    assert_rows(searched, "\n2 side|1|–|\n");
}

static void test_estimates(void)
{
    /* In each of 100 frames: "draw" catches a tick in every fourth, "never" catches none, "stall"
     * is long just once, and "wait" is long in all but the first two. */
    g_autoptr(GString) script = g_string_new(NULL);
    for (guint frame = 0, at = 0; frame < 100; frame++, at += 100) {
        const guint drawn = at + (frame % 4 == 3), stalled = drawn + (frame == 50 ? 40 : 0);
        g_string_append_printf(script, "draw@%u never@%u /@%u /@%u stall@%u /@%u wait@%u /@%u ", at,
                               at, at, drawn, drawn, stalled, stalled,
                               stalled + (frame < 2 ? 0 : 5));
    }
    g_autoptr(RlCapture) capture = capture_from(g_strchomp(script->str));
    g_assert_true(capture->facts->coarse);
    const RlRange two = {rl_mark_before(capture, 0, 0), rl_mark_after(capture, 0, 15)};
    g_autoptr(RlOutline) outline = outline_with(capture, &two, &(RlOptions){0});
    assert_rows(outline, "\n0 draw|2|≈ 500 µs|\n1 never|2|–|\n0 stall|2|–|\n0 wait|2|–|\n");
    g_autoptr(GArray) rows = rl_paths_rows(outline->paths, outline->shown);
    g_autofree char *key = rl_outline_rows_key(outline->paths, rows);
    assert_contains(key, "estimated from the whole capture");

    const RlRange four = {two.from, rl_mark_after(capture, 0, 31)};
    g_autoptr(RlOutline) measured = outline_with(capture, &four, &(RlOptions){0});
    assert_rows(measured, "\n0 draw|4|1 ms|\n");
}

static void test_no_times(void)
{
    g_autoptr(RlOutline) outline = outline_of_script("a@0 b@0 /@0 /@0", NULL);
    g_autoptr(GArray) rows = rl_paths_rows(outline->paths, outline->shown);
    g_autofree char *key = rl_outline_rows_key(outline->paths, rows);
    g_assert_cmpstr(key, ==, "– not measured: the clock never advances.");
}

static void test_tracks_are_grouped(void)
{
    g_autoptr(RlCapture) capture =
        load_text("[{\"ph\":\"M\",\"name\":\"thread_name\",\"tid\":1,\"args\":{\"name\":\"one\"}},"
                  "{\"ph\":\"M\",\"name\":\"thread_name\",\"tid\":2,\"args\":{\"name\":\"two\"}},"
                  "{\"ph\":\"X\",\"name\":\"a\",\"tid\":1,\"ts\":0,\"dur\":7},"
                  "{\"ph\":\"X\",\"name\":\"a\",\"tid\":2,\"ts\":1,\"dur\":3},"
                  "{\"ph\":\"X\",\"name\":\"a\",\"tid\":2,\"ts\":8,\"dur\":2}]");
    g_autoptr(RlOutline) outline = outline_with(capture, NULL, &(RlOptions){0});
    assert_rows(outline, "one (1)||7 µs|\n1 a*|1|7 µs|\n0 ");
    assert_rows(outline, "two (2)||5 µs|\n1 a*|2|5 µs|\n");
    g_assert_true(rl_call_equal(rl_outline_find_call(outline, 4, 0.8, 0.85), (RlCallRef){1, 0, 1}));
    g_assert_true(rl_call_equal(rl_outline_find_call(outline, 4, 0, 0), (RlCallRef){1, 0, 0}));
}

static void test_names_get_the_width_that_they_need(void)
{
    const char *name = "gcoHARDWARE_DrawIndexedPrimitivesOfAVeryLongNameIndeed";
    g_autofree char *script = g_strdup_printf("a@0 %s@0 /@0 /@9", name);
    g_autoptr(RlCapture) capture = capture_from(script);
    g_autoptr(RlScene) scene = scene_with(capture, &(RlOptions){0});
    g_autoptr(RlOutline) outline = rl_outline_for_scene(scene, &scene->asked, NULL, NULL);
    g_autoptr(GArray) rows = rl_paths_rows(outline->paths, outline->shown);
    g_autoptr(RlPainter) painter = rl_painter_new(capture);
    cairo_surface_t *image = cairo_image_surface_create(CAIRO_FORMAT_RGB24, 868, 100);
    cairo_t *cr = cairo_create(image);
    rl_painter_begin(painter, cr, FALSE);
    const RlOutlineView view = {outline, outline->shown, rows, FALSE, RL_NONE};
    const RlOutlineLayout layout = rl_outline_layout(painter, &view, 868);
    /* Its letters average more than six pixels. */
    g_assert_cmpint(layout.names_end, >, 6 * (gint64)strlen(name));
    g_assert_cmpint(rl_paint_outline(painter, scene, outline, 868), >=,
                    RL_OUTLINE_HEADER_HEIGHT + 2 * RL_ROW_HEIGHT);
    cairo_surface_flush(image);
    const guint32 *pixels = (void *)cairo_image_surface_get_data(image);
    const gsize in_first_mark =
        (gsize)(RL_OUTLINE_HEADER_HEIGHT + 10) * 868 + (gsize)layout.marks_start + 50;
    g_assert_cmphex(pixels[in_first_mark] & 0xffffff, !=, 0xffffff);
    cairo_destroy(cr);
    cairo_surface_destroy(image);
}

static void test_cancelling(void)
{
    g_autoptr(RlCapture) capture = capture_from("a@0 /@1");
    g_autoptr(RlScene) scene = scene_with(capture, &(RlOptions){0});
    g_autoptr(GCancellable) cancellable = g_cancellable_new();
    g_autoptr(GError) error = NULL;
    g_cancellable_cancel(cancellable);
    g_assert_null(rl_outline_for_scene(scene, &scene->asked,
                                       &(RlProgress){.cancellable = cancellable}, &error));
    g_assert_error(error, G_IO_ERROR, G_IO_ERROR_CANCELLED);
}

int main(int argc, char **argv)
{
    test_init(&argc, &argv);
    test_add_property("/outline/paths-agree-with-the-naive-model",
                      check_paths_agree_with_the_naive_model, 100);
    test_add_property("/outline/rows-account-for-every-call", check_rows_account_for_every_call,
                      100);
    g_test_add_func("/outline/each-function-of-a-small-range-is-named",
                    test_each_function_of_a_small_range_is_named);
    g_test_add_func("/outline/the-costliest-stay-open", test_the_costliest_stay_open);
    g_test_add_func("/outline/thousands-of-paths-are-summed-up",
                    test_thousands_of_paths_are_summed_up);
    g_test_add_func("/outline/wrappers-are-folded", test_wrappers_are_folded);
    g_test_add_func("/outline/estimates", test_estimates);
    g_test_add_func("/outline/no-times", test_no_times);
    g_test_add_func("/outline/tracks-are-grouped", test_tracks_are_grouped);
    g_test_add_func("/outline/names-get-the-width-that-they-need",
                    test_names_get_the_width_that_they_need);
    g_test_add_func("/outline/cancelling", test_cancelling);
    return g_test_run();
}
