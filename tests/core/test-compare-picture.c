/* A comparison's headline, its rows, and the frames or calls that it draws. */
#include <rankline/export/picture.h>

#include "../../src/export/compare/wording.h"
#include "script.h"

#define WIDTH 900

typedef struct {
    RlScene *scenes[2];
    RlComparison *comparison;
    RlSides *sides;
    RlHeadline headline;
} Pair;

static void pair_clear(Pair *pair)
{
    rl_headline_clear(&pair->headline);
    rl_sides_unref(pair->sides);
    rl_comparison_unref(pair->comparison);
    rl_scene_free(pair->scenes[0]);
    rl_scene_free(pair->scenes[1]);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Pair, pair_clear)

static RlSides *sides_of(const Pair *pair, guint32 item)
{
    RlSides *sides = rl_sides_new(pair->comparison,
                                  (RlDataset *[]){pair->scenes[0]->data, pair->scenes[1]->data},
                                  item, NULL, NULL, NULL);
    g_assert_nonnull(sides);
    return sides;
}

/* Takes both captures. `marker` may be NULL. */
static Pair compare(RlCapture *before, RlCapture *after, const char *marker)
{
    Pair pair = {0};
    RlSubject subjects[2];
    for (guint i = 0; i < 2; i++) {
        g_autoptr(RlCapture) capture = i ? after : before;
        pair.scenes[i] = rl_scene_new(capture, "run", &(RlOptions){.marker = (char *)marker},
                                      RL_WITH_FRAMES, NULL, NULL);
        subjects[i] = rl_scene_subject(pair.scenes[i], NULL);
    }
    pair.comparison =
        rl_comparison_new(&subjects[0], &subjects[1], RL_DEFAULT_BUDGET_NS, NULL, NULL);
    pair.sides = sides_of(&pair, RL_NONE);
    pair.headline = rl_headline_of(pair.comparison, &pair.sides->hitches);
    return pair;
}

static const char *lit_name(const RlSide *side)
{
    return rl_call_exists(side->changed) ? rl_call_name(side->scene->data->capture, side->changed)
                                         : NULL;
}

static gint64 lit_ms(const RlSide *side)
{
    const RlRange range = rl_range_of_call(side->scene->data->capture, side->changed);
    return rl_range_duration(&range) / RL_MS;
}

/* The caller destroys it. */
static cairo_surface_t *draw(const Pair *pair)
{
    cairo_surface_t *image = rl_picture_render(&(RlPicture){.kind = RL_PICTURE_COMPARISON,
                                                            .scene = pair->scenes[1],
                                                            .width = WIDTH,
                                                            .range = pair->scenes[1]->asked,
                                                            .comparison = pair->comparison,
                                                            .sides = pair->sides},
                                               NULL);
    g_assert_nonnull(image);
    return image;
}

/* Of a script, by a clock that ticks every millisecond. */
G_GNUC_PRINTF(1, 2) static RlCapture *record(const char *format, ...)
{
    g_autoptr(GString) script = g_string_new("TICK=1 ");
    va_list arguments;
    va_start(arguments, format);
    g_string_append_vprintf(script, format, arguments);
    va_end(arguments);
    return capture_of_script(script->str);
}

static RlCapture *record_run(gboolean after, guint scattered)
{
    g_autoptr(GString) small = g_string_new(NULL);
    for (guint i = 0; i < scattered; i++)
        g_string_append_printf(small, "small%u=%d ", i, after ? 4 : 1);
    return record(
        "30*{ menu/upload=20 %s steady=2 %s SWAP=1 }",
        after
            ? "draw/bind/upload/upload=41 left/sort=16 right/sort=6 draw/cull=3 draw/fresh=7 tiny_new=0"
            : "draw/bind/upload/upload=1 left/sort=1 right/sort=1 draw/cull=12 draw/gone=7 tiny_old=0",
        small->str);
}

static RlCapture *record_frames(const char *frame)
{
    return record("SWAP=1 60*{ steady=1 %s }", frame);
}

/* Frames of 16 ms, but for those with more work than that. */
static const char
    quick
        [] = "scene/draw=2 SWAP=13",
   slower[] = "scene/draw=9,8,7 SWAP=6,7,8",
   with_hitches[] =
       "[10,25,40,55]{ scene/draw=200 SWAP=1 } [1-9,11-24,26-39,41-54,56-60]{ scene/draw=2 SWAP=13 }",
   with_phase[] = "[21-40]{ scene/draw=30 SWAP=1 } [1-20,41-60]{ scene/draw=2 SWAP=13 }",
   often_a_tick_more[] = "scene/draw=3,3,3,2 SWAP=12,12,12,13";

static void test_rows(void)
{
    static const char *const expected[][4] = {
        {"upload", "+40 ms", "2.9× slower", "called from bind ← draw"},
        {"sort", "+20 ms", "11× slower", "75% from left · 25% from right"},
        {"fresh", "+7 ms", "new", "called from draw"},
        {"cull", "−9 ms", "4.0× faster", "called from draw"},
        {"gone", "−7 ms", "vanished", "called from draw"},
        {"9 more functions, within noise", "0 ns", "", "new: tiny_new · vanished: tiny_old"},
        {"Busy time per frame", "+51 ms", "2.2× slower", ""}};
    g_auto(Pair) pair = compare(record_run(FALSE, 0), record_run(TRUE, 0), NULL);
    g_autoptr(GArray) rows = rl_comparison_word(pair.comparison, 6);
    g_assert_cmpuint(rows->len, ==, G_N_ELEMENTS(expected) + 2);
    for (guint i = 0; i < G_N_ELEMENTS(expected); i++) {
        const RlChangeRow *row = &g_array_index(rows, RlChangeRow, i);
        g_assert_cmpstr(row->name, ==, expected[i][0]);
        g_assert_cmpstr(row->figures[RL_FIGURE_CHANGE], ==, expected[i][1]);
        g_assert_cmpstr(row->figures[RL_FIGURE_FACTOR], ==, expected[i][2]);
        g_assert_cmpstr(row->detail, ==, expected[i][3]);
    }
    g_autoptr(RlTable) folded = rl_comparison_fold(pair.comparison);
    g_assert_cmpuint(folded->n_rows, ==, 6);
    g_assert_cmpuint(pair.comparison->table->n_rows, ==, 5 + 9);
    assert_contains(rl_table_cell(folded, 5, RL_COMPARE_NAME).text,
                    "9 more functions, within noise");
    g_assert_cmpint(rl_table_cell(folded, 5, RL_COMPARE_AFTER).value, ==, 3 * RL_MS);
    g_assert_cmpuint(rl_table_link(folded, 5).number, ==, RL_NONE);
}

static void test_many_changes(void)
{
    g_auto(Pair) pair = compare(record_run(FALSE, 20), record_run(TRUE, 20), NULL);
    g_autoptr(GArray) rows = rl_comparison_word(pair.comparison, 6);
    g_assert_cmpstr(g_array_index(rows, RlChangeRow, 5).name, ==, "gone");
    g_assert_cmpstr(g_array_index(rows, RlChangeRow, 6).name, ==, "19 more functions, slower");
    g_assert_cmpstr(g_array_index(rows, RlChangeRow, 6).figures[RL_FIGURE_CHANGE], ==, "+57 ms");
    cairo_surface_t *image = draw(&pair);
    g_assert_cmpint(cairo_image_surface_get_height(image), <=, RL_EVIDENCE_HEIGHT);
    cairo_surface_destroy(image);
}

static void test_change_is_spread(void)
{
    g_auto(Pair) pair = compare(record_run(FALSE, 100), record_run(TRUE, 100), NULL);
    g_assert_true(pair.headline.regressed);
    assert_contains(pair.headline.sentence, "spread over many");
    g_assert_null(pair.sides->sides[1].scene->search);
}

static void test_no_change(void)
{
    g_auto(Pair) pair = compare(record_frames(with_hitches), record_frames(with_hitches), NULL);
    g_assert_cmpstr(pair.headline.title, ==, "No change beyond noise");
    g_assert_false(pair.headline.regressed);
    assert_contains(pair.sides->sides[1].label, "typical frame");
    g_assert_null(lit_name(&pair.sides->sides[1]));
}

static void test_typical_frames(void)
{
    g_auto(Pair) pair = compare(record_frames(quick), record_frames(slower), NULL);
    const RlSide *sides = pair.sides->sides;
    g_assert_cmpstr(pair.headline.title, ==, "Slower: a frame is busy for 9 ms, up from 3 ms");
    g_assert_cmpstr(pair.headline.sentence, ==, "draw takes 8 ms a frame, against 2 ms before.");
    g_assert_true(pair.headline.regressed);
    assert_contains(sides[1].label, "typical frame");
    g_assert_cmpstr(lit_name(&sides[0]), ==, "draw");
    g_assert_cmpint(lit_ms(&sides[0]), ==, 2);
    g_assert_cmpint(lit_ms(&sides[1]), ==, 8);
    g_assert_null(pair.sides->remark);

    const guint32 steady = rl_names_find(&pair.comparison->captures[1]->facts->functions, "steady");
    g_autoptr(RlSides) chosen = sides_of(&pair, steady);
    g_assert_cmpstr(lit_name(&chosen->sides[0]), ==, "steady");
    g_assert_cmpstr(lit_name(&chosen->sides[1]), ==, "steady");
}

static void test_below_a_tick(void)
{
    g_auto(Pair) pair = compare(record_frames(quick), record_frames(often_a_tick_more), NULL);
    assert_contains(pair.sides->remark, "below a tick (1 ms)");
    /* Their wait would leave the work a quarter of the width. */
    assert_contains(pair.sides->sides[1].label, "16 ms, first ");
    const RlScene *scene = pair.sides->sides[1].scene;
    g_assert_cmpfloat(scene->to - scene->from, <, 8 * RL_MS);
}

static void test_hitches(void)
{
    g_auto(Pair) pair = compare(record_frames(quick), record_frames(with_hitches), NULL);
    g_assert_cmpstr(pair.headline.title, ==, "Slower: draw makes 4 frames late");
    assert_contains(pair.sides->sides[0].label, "typical frame");
    g_assert_true(g_regex_match_simple("^slow frame (10|25|40|55) · 202 ms$",
                                       pair.sides->sides[1].label, 0, 0));
}

static void test_longer_frames_with_less_work(void)
{
    g_auto(Pair) pair =
        compare(record_frames("cull=9 SWAP=6"), record_frames("cull=2 SWAP=23"), NULL);
    g_assert_cmpstr(pair.headline.title, ==, "Slower: a frame takes 26 ms, up from 16 ms");
    g_assert_true(pair.headline.regressed);
}

static void test_gain_explains_no_slowdown(void)
{
    g_auto(Pair) pair =
        compare(record_frames("cull=9 SWAP=6"), record_frames("cull=2 =17 SWAP=6"), NULL);
    g_assert_cmpstr(pair.headline.sentence, ==, NULL);
    g_assert_true(pair.headline.regressed);
}

static void test_name_keeps_its_class(void)
{
    g_auto(Pair) pair =
        compare(record("40*Mesh::draw=7"), record("40*Mesh::draw=23"), RL_NO_MARKER);
    assert_contains(pair.headline.sentence, "Mesh::draw takes");
    assert_contains(pair.sides->sides[1].label, "a call of Mesh::draw");
}

static void test_hitch_from_another_thread(void)
{
    static const char script[] =
        "SWAP=0 60*{ paint{ lookup/pthread_mutex_lock=0.5 [30]lookup/pthread_mutex_lock=%d } SWAP=15.5 } | usleep=464.5 decode=%d usleep=400";
    g_auto(Pair) pair = compare(record(script, 0, 0), record(script, 200, 200), NULL);
    g_assert_cmpstr(pair.headline.title, ==,
                    "Slower: waiting for decode on another thread makes 1 frame late");
}

static void test_most_frames_are_no_hitches(void)
{
    g_auto(Pair) pair = compare(record_frames(quick), record_frames(slower), NULL);
    g_assert_true(
        rl_hitches_lead(&(RlHitches){.count = 4, .each_ns = 200 * RL_MS}, pair.comparison));
    g_assert_false(
        rl_hitches_lead(&(RlHitches){.count = 50, .each_ns = 200 * RL_MS}, pair.comparison));
}

static void test_phase_is_gone(void)
{
    g_auto(Pair) pair = compare(record_frames(with_phase), record_frames(quick), NULL);
    g_assert_true(g_str_has_prefix(pair.headline.title, "Faster: "));
    g_assert_false(pair.headline.regressed);
    assert_contains(pair.sides->sides[0].label, "slow frame");
    g_assert_cmpint(lit_ms(&pair.sides->sides[0]), ==, 30);
    assert_contains(pair.sides->sides[1].label, "typical frame");
}

static RlCapture *record_jobs(guint steps, guint step_ms)
{
    return record("main{ 40*{ fetch=1 job{ %u*step=%u } } }", steps, step_ms);
}

static void test_calls(void)
{
    g_auto(Pair) longer = compare(record_jobs(2, 7), record_jobs(2, 23), RL_NO_MARKER);
    g_assert_cmpstr(longer.sides->sides[0].label, ==, "a call of step · 7 ms");
    g_assert_cmpstr(longer.sides->sides[1].label, ==, "a call of step · 23 ms");
    /* Single calls are alike, so their caller shows that there are more. */
    g_auto(Pair) more = compare(record_jobs(2, 7), record_jobs(8, 7), RL_NO_MARKER);
    g_assert_cmpstr(more.sides->sides[0].label, ==, "a call of job · 14 ms");
    g_assert_cmpstr(more.sides->sides[1].label, ==, "a call of job · 56 ms");
    g_assert_cmpstr(lit_name(&more.sides->sides[0]), ==, "step");
}

/* The later run's other functions make a module of the prefix, which changes its colour. */
static RlCapture *record_module(guint ms, gboolean whole)
{
    return record("%s 40*zip_read=%u", whole ? "zip_open/zip_seek/zip_close=0" : "", ms);
}

/* The longest run of one colour, other than the paper's, in a line of an image. */
static int longest_run(cairo_surface_t *image, int y, guint32 *colour)
{
    const guint32 *line =
        (const guint32 *)(const void *)(cairo_image_surface_get_data(image) +
                                        (gsize)y * (gsize)cairo_image_surface_get_stride(image));
    int longest = 0;
    for (int x = 1, run = 0; x < WIDTH; x++) {
        run = line[x] == line[x - 1] && line[x] != line[0] ? run + 1 : 0;
        *colour = run > longest ? line[x] : *colour;
        longest = MAX(longest, run);
    }
    return longest;
}

static void test_one_scale_and_colour(void)
{
    g_auto(Pair) pair = compare(record_module(50, FALSE), record_module(200, TRUE), RL_NO_MARKER);
    cairo_surface_t *image =
        cairo_image_surface_create(CAIRO_FORMAT_RGB24, WIDTH, 5 * RL_ROW_HEIGHT);
    cairo_t *cr = cairo_create(image);
    g_autoptr(RlPainter) earlier = rl_painter_new(pair.comparison->captures[0]);
    g_autoptr(RlPainter) later = rl_painter_new(pair.comparison->captures[1]);
    rl_painter_begin(later, cr, FALSE);
    rl_paint_sides_pane(later, earlier, pair.sides, FALSE, WIDTH, 5 * RL_ROW_HEIGHT);
    cairo_destroy(cr);
    cairo_surface_flush(image);
    /* Each row lies under a label, and these lines pass over its text. */
    guint32 colours[2] = {0};
    const int before = longest_run(image, RL_ROW_HEIGHT + 3, &colours[0]),
              after = longest_run(image, 3 * RL_ROW_HEIGHT + 9, &colours[1]);
    g_assert_cmpint(after, >, WIDTH * 3 / 4);
    g_assert_cmpint(ABS(4 * before - after), <, 30);
    g_assert_cmphex(colours[0], ==, colours[1]);
    cairo_surface_destroy(image);
}

static void test_shares(void)
{
    g_auto(Pair) pair =
        compare(load_text("main;draw;shade 800\nmain;draw 200\nmain;walk 200\n"),
                load_text("main;draw;shade 480\nmain;draw 120\nmain;walk 600\n"), NULL);
    g_assert_true(rl_sides_are_empty(pair.sides));
    assert_contains(pair.headline.sentence, "The share of walk went from 16.7% to 50.0%");
    g_autoptr(GArray) rows = rl_comparison_word(pair.comparison, 1);
    g_assert_cmpstr(g_array_index(rows, RlChangeRow, 0).name, ==, "walk");
    for (guint i = 0; i < rows->len; i++) {
        const RlChangeRow *row = &g_array_index(rows, RlChangeRow, i);
        g_autofree char *words = g_strconcat(row->name, row->figures[RL_FIGURE_FACTOR], NULL);
        g_assert_false(g_regex_match_simple("slower|faster|×|Busy", words, 0, 0));
    }
    cairo_surface_destroy(draw(&pair));
}

int main(int argc, char **argv)
{
    test_init(&argc, &argv);
    g_test_add_func("/compare-picture/rows", test_rows);
    g_test_add_func("/compare-picture/many-changes", test_many_changes);
    g_test_add_func("/compare-picture/change-is-spread", test_change_is_spread);
    g_test_add_func("/compare-picture/no-change", test_no_change);
    g_test_add_func("/compare-picture/typical-frames", test_typical_frames);
    g_test_add_func("/compare-picture/below-a-tick", test_below_a_tick);
    g_test_add_func("/compare-picture/hitches", test_hitches);
    g_test_add_func("/compare-picture/longer-frames-with-less-work",
                    test_longer_frames_with_less_work);
    g_test_add_func("/compare-picture/gain-explains-no-slowdown", test_gain_explains_no_slowdown);
    g_test_add_func("/compare-picture/name-keeps-its-class", test_name_keeps_its_class);
    g_test_add_func("/compare-picture/hitch-from-another-thread", test_hitch_from_another_thread);
    g_test_add_func("/compare-picture/most-frames-are-no-hitches", test_most_frames_are_no_hitches);
    g_test_add_func("/compare-picture/phase-is-gone", test_phase_is_gone);
    g_test_add_func("/compare-picture/calls", test_calls);
    g_test_add_func("/compare-picture/one-scale-and-colour", test_one_scale_and_colour);
    g_test_add_func("/compare-picture/shares", test_shares);
    return g_test_run();
}
