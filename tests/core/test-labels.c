#include <math.h>

#include "../../src/render/labels/labels.h"
#include "support.h"

#define WIDTH 900
#define HEIGHT 700

typedef struct {
    RlScene *scene;
    RlPainter *painter;
    cairo_t *cr;
    RlLayout layout;
} View;

static void view_clear(View *view)
{
    rl_painter_free(view->painter);
    cairo_destroy(view->cr);
    rl_scene_free(view->scene);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(View, view_clear)

static View view_of(RlCapture *capture, RlAxisKind axis)
{
    g_auto(RlOptions) options = {0};
    g_autoptr(GError) error = NULL;
    cairo_surface_t *image = cairo_image_surface_create(CAIRO_FORMAT_RGB24, WIDTH, HEIGHT);
    const View view = {.scene =
                           rl_scene_new(capture, "file", &options, RL_WITH_FRAMES, NULL, &error),
                       .painter = rl_painter_new(capture),
                       .cr = cairo_create(image)};
    g_assert_no_error(error);
    cairo_surface_destroy(image);
    rl_scene_set_axis(view.scene, axis);
    rl_scene_set_view(view.scene, 0, rl_axis_end(&view.scene->axis));
    return view;
}

static const RlLabels *paint(View *view)
{
    view->layout = rl_layout_for_window(view->scene, WIDTH, HEIGHT);
    rl_painter_begin(view->painter, view->cr, FALSE);
    rl_paint_timeline(view->painter, &view->layout);
    return view->painter->labels;
}

static const RlLabel *find_label(const RlLabels *labels, const char *text)
{
    for (guint i = 0; i < labels->placed->len; i++)
        if (g_str_equal(rl_label_text(labels, rl_label_at(labels, i)), text))
            return rl_label_at(labels, i);
    return NULL;
}

static void put_call(GString *script, const char *name, guint *now, guint length, guint pause)
{
    g_string_append_printf(script, "%s%s@%u /@%u", script->len ? " " : "", name, *now,
                           *now + length);
    *now += length + pause;
}

/* Runs and sequences, with long names and a few long calls among them. */
static RlCapture *repetitive_capture(GRand *random)
{
    static const char *const names[] = {
        "gcOptimizeShader", "_M_x_run_all",       "fib",
        "Отрисовка",        "描画する関数の名前", "ns::Map<int,long>::find_or_insert(int)"};
    g_autoptr(GString) script = g_string_new(NULL);
    guint now = 0;
    for (guint run = 0; run < 20; run++) {
        const guint period = 1 + pick(random, 5), first = pick(random, 6);
        for (guint i = period * (1 + pick(random, 20)); i > 0; i--)
            put_call(script, names[(first + i % period) % G_N_ELEMENTS(names)], &now,
                     pick(random, pick(random, 40) ? 4 : 300), pick(random, 2));
    }
    return capture_from(script->str);
}

static RlCapture *random_capture(GRand *random)
{
    if (pick(random, 2))
        return repetitive_capture(random);
    g_autoptr(Naive) naive = naive_new(random, pick(random, 2) ? 60 : 1500);
    return rl_capture_ref(naive->capture);
}

static void zoom_at_random(GRand *random, RlScene *scene)
{
    const double end = rl_axis_end(&scene->axis), width = end / pow(10, g_rand_double(random) * 2),
                 from = g_rand_double(random) * (end - width);
    rl_scene_set_view(scene, from, from + width);
}

static void assert_clear_of_boxes(const RlLabels *labels, const RlLabel *label)
{
    for (guint i = 0; i < labels->rows->len; i++) {
        const RlLabelRow *row = rl_label_row(labels, i);
        for (int box = 0; row->y == label->y && box < row->count; box++)
            g_assert_false(rl_spans_meet(
                label->span, (RlPixelSpan){row->boxes[box].left, row->boxes[box].right}));
    }
}

static void assert_no_short_stub(const char *text)
{
    guint letters = 0;
    for (; *text && !g_str_has_prefix(text, "…"); text = g_utf8_next_char(text))
        letters += g_unichar_isalnum(g_utf8_get_char(text)) != FALSE;
    g_assert_cmpuint(letters, >=, 4);
}

static void assert_run_is_true(const RlCapture *capture, const RlLabel *run, const char *text)
{
    const guint32 times = (guint32)g_ascii_strtoull(text, NULL, 10);
    g_assert_cmpuint(times, >, 1);
    g_assert_cmpuint(run->calls.count % times, ==, 0);
    const RlTrack *track = rl_capture_track(capture, 0);
    const RlCall *calls = rl_capture_call(capture, run->calls.first);
    gint64 total = 0;
    for (guint32 i = 0; i < run->calls.count; i++) {
        g_assert_cmpuint(rl_track_entered(track, calls[i].enter), ==,
                         rl_track_entered(track, calls[i % (run->calls.count / times)].enter));
        total += rl_call_duration(track, &calls[i]);
    }
    g_assert_true(!run->timed || g_str_has_suffix(text, rl_duration_text((double)total).text));
}

static void assert_tidy(RlPainter *painter)
{
    const RlLabels *labels = painter->labels;
    for (guint i = 0; i < labels->placed->len; i++) {
        const RlLabel *label = rl_label_at(labels, i);
        const char *text = rl_label_text(labels, label);
        g_assert_true(label->span.left >= 0 && label->span.right <= labels->width);
        g_assert_cmpfloat(rl_text_width(painter, text), <=,
                          label->span.right - label->span.left + 1);
        if (label->kind == RL_LABEL_INSIDE || label->kind == RL_LABEL_RUN)
            g_assert_true(label->span.left > label->owner.left &&
                          label->span.right < label->owner.right);
        else
            assert_clear_of_boxes(labels, label);
        if (label->kind == RL_LABEL_BESIDE)
            g_assert_cmpint(ABS(label->span.left - label->owner.right), <, 10);
        if (label->kind == RL_LABEL_RUN)
            assert_run_is_true(painter->capture, label, text);
        if (!label->whole)
            assert_no_short_stub(text);
        for (guint other = 0; other < i; other++)
            g_assert_false(ABS(rl_label_at(labels, other)->y - label->y) < RL_BOX_HEIGHT &&
                           rl_spans_meet(rl_label_at(labels, other)->span, label->span));
    }
}

/* No call that lies wholly in view is longer than the longest one with a name and a duration. */
static void assert_longest_is_named(const View *view)
{
    const RlLabels *labels = view->painter->labels;
    const RlCapture *capture = view->painter->capture;
    const RlTrack *track = rl_capture_track(capture, 0);
    gint64 named = capture->facts->coarse ? capture->facts->tick_ns : 0;
    for (guint i = 0; i < labels->placed->len; i++) {
        const RlLabel *label = rl_label_at(labels, i);
        if (label->kind != RL_LABEL_RUN && label->whole && label->timed)
            named =
                MAX(named, rl_call_duration(track, rl_capture_call(capture, label->calls.first)));
    }
    for (guint32 i = 0; track->n_ranks > 0 && i < rl_track_row(track, 0)->length; i++) {
        const RlPixelSpan span = rl_calls_span(&view->layout, (RlSiblings){{0, 0, i}, 1});
        if (span.left > 0 && span.right < labels->width)
            g_assert_cmpint(rl_call_duration(track, rl_track_call(track, 0, i)), <=, named);
    }
}

static void check_random_views(GRand *random)
{
    g_autoptr(RlCapture) capture = random_capture(random);
    g_auto(View) view = view_of(capture, RL_AXIS_SPREAD);
    for (guint i = 0; i < 9; i++) {
        rl_scene_set_axis(view.scene, (RlAxisKind)(i % 3));
        zoom_at_random(random, view.scene);
        paint(&view);
        assert_tidy(view.painter);
        assert_longest_is_named(&view);
    }
}

static void check_flames(GRand *random)
{
    g_autoptr(RlCapture) capture = random_capture(random);
    g_auto(View) view = view_of(capture, RL_AXIS_SPREAD);
    const RlRange range = rl_range_whole(capture);
    g_autoptr(RlFlame) flame = rl_flame_new(capture, &range, RL_WEIGHT_CALLS, FALSE, NULL, NULL);
    rl_painter_begin(view.painter, view.cr, FALSE);
    rl_paint_flame(view.painter, &(RlFlameView){flame, 0, (double)flame->total, NULL}, 0, WIDTH,
                   HEIGHT);
    g_assert_cmpuint(view.painter->labels->placed->len, >, 0);
    assert_tidy(view.painter);
}

/* Away from the edges, a label moves with its calls and says the same. */
static void check_panning(GRand *random)
{
    enum {
        MARGIN = 60
    };
    g_autoptr(RlCapture) capture = repetitive_capture(random);
    g_auto(View) before = view_of(capture, (RlAxisKind)pick(random, 3));
    g_auto(View) after = view_of(capture, before.scene->axis.kind);
    zoom_at_random(random, before.scene);
    const RlLabels *old = paint(&before);
    const double step = before.layout.columns.width * (1 + pick(random, 20));
    rl_scene_set_view(after.scene, before.scene->from + step, before.scene->to + step);
    const RlLabels *new = paint(&after);
    const int moved = (int)(after.layout.columns.first - before.layout.columns.first);
    for (guint i = 0; i < old->placed->len; i++) {
        const RlLabel *label = rl_label_at(old, i);
        if (label->kind != RL_LABEL_RUN || label->owner.left < MARGIN ||
            label->owner.right > old->width - MARGIN)
            continue;
        gboolean kept = FALSE;
        for (guint j = 0; j < new->placed->len; j++)
            kept |= ABS(rl_label_at(new, j)->owner.right + moved - label->owner.right) <= 1 &&
                    g_str_equal(rl_label_text(new, rl_label_at(new, j)), rl_label_text(old, label));
        g_assert_true(kept);
    }
}

static void test_runs(void)
{
    g_autoptr(GString) script = g_string_new(NULL);
    guint now = 0;
    for (guint i = 0; i < 30; i++)
        put_call(script, "optimize", &now, 2, 1);
    put_call(script, "link", &now, 40, 0);
    for (guint i = 0; i < 2 * 20; i++)
        put_call(script, i % 2 ? "draw" : "bind", &now, 2, 0);
    for (guint i = 0; i < 5 * 12; i++)
        put_call(script, (const char *[]){"a", "b", "c", "d", "e"}[i % 5], &now, i % 5 < 2 ? 0 : 3,
                 0);
    g_autoptr(RlCapture) capture = capture_from(script->str);
    g_auto(View) view = view_of(capture, RL_AXIS_TIME);
    const RlLabels *labels = paint(&view);
    g_assert_nonnull(find_label(labels, "30 × optimize · 60 ms"));
    const RlLabel *link = find_label(labels, "link · 40 ms");
    g_assert_true(link && link->kind == RL_LABEL_INSIDE);
    g_assert_nonnull(find_label(labels, "20 × (bind, draw) · 80 ms"));
    g_assert_nonnull(find_label(labels, "12 × (c, d, e, …) · 108 ms"));

    /* The count is the whole run's, however much of it is in view. */
    rl_scene_set_view(view.scene, 30 * RL_MS, 250 * RL_MS);
    g_assert_nonnull(find_label(paint(&view), "30 × optimize · 60 ms"));
}

static void test_stray_repeat(void)
{
    g_autoptr(GString) script = g_string_new("upload@0 allocate@0 map@0 /@1 /@1 /@2");
    for (guint now = 2; now < 122; now += 4)
        g_string_append_printf(script, " optimize@%u allocate@%u map@%u /@%u /@%u /@%u", now, now,
                               now, now + 1, now + 2, now + 4);
    g_string_append(script, " upload@122 allocate@122 map@122 /@123 /@123 /@124");
    g_autoptr(RlCapture) capture = capture_from(script->str);
    g_auto(View) view = view_of(capture, RL_AXIS_TIME);
    const RlLabels *labels = paint(&view);
    g_assert_nonnull(find_label(labels, "30 × allocate · 60 ms"));
    g_assert_nonnull(find_label(labels, "30 × map · 30 ms"));
}

static void test_unmeasured_sequence(void)
{
    g_autoptr(GString) script = g_string_new("start@0 /@0");
    for (guint i = 0; i < 40; i++)
        g_string_append(script, " a@0 /@0 b@0 /@0 c@0 /@0 draw@0 emit@0 /@0 /@0");
    g_autoptr(RlCapture) capture = capture_from(script->str);
    g_auto(View) view = view_of(capture, RL_AXIS_ORDER);
    g_assert_nonnull(find_label(paint(&view), "40 × (a, b, draw, …)"));
}

static void test_names_are_listed_once(void)
{
    g_autoptr(GString) script = g_string_new(NULL);
    guint now = 0;
    for (guint i = 0; i < 5 * 40; i++)
        put_call(script, (const char *[]){"a", "b", "a", "c", "d"}[i % 5], &now, i % 5 < 3 ? 2 : 0,
                 0);
    g_autoptr(RlCapture) capture = capture_from(script->str);
    g_auto(View) view = view_of(capture, RL_AXIS_TIME);
    g_assert_nonnull(find_label(paint(&view), "40 × (a, b, …) · 240 ms"));
}

static void test_long_call_in_a_crowd(void)
{
    g_autoptr(GString) script = g_string_new(NULL);
    guint now = 0;
    for (guint i = 0; i < 20000; i++)
        put_call(script, i == 12345 ? "stall" : "step", &now, i == 12345 ? 50 : 1, 0);
    g_autoptr(RlCapture) capture = capture_from(script->str);
    for (RlAxisKind axis = RL_AXIS_SPREAD; axis <= RL_AXIS_ORDER; axis++) {
        g_auto(View) view = view_of(capture, axis);
        const RlLabels *labels = paint(&view);
        const RlLabel *tag = find_label(labels, "stall · 50 ms");
        g_assert_true(tag && tag->kind == RL_LABEL_TAG && tag->calls.first.index == 12345);
        g_assert_nonnull(find_label(labels, "12,345 × step · 12.3 s"));
    }
}

static void assert_no_runs(const RlLabels *labels)
{
    for (guint i = 0; i < labels->placed->len; i++)
        g_assert_cmpint(rl_label_at(labels, i)->kind, !=, RL_LABEL_RUN);
}

static void test_legible_run(void)
{
    g_autoptr(GString) script = g_string_new(NULL);
    guint now = 0;
    for (guint i = 0; i < 3 * 8; i++)
        put_call(script, (const char *[]){"lock_the_queue", "wait", "unlock_the_queue"}[i % 3],
                 &now, i % 3 == 1 ? 50 : 1, 0);
    g_autoptr(RlCapture) capture = capture_from(script->str);
    g_auto(View) view = view_of(capture, RL_AXIS_TIME);
    assert_no_runs(paint(&view));
    g_assert_nonnull(find_label(view.painter->labels, "wait · 50 ms"));
}

static void test_slow_round_in_view(void)
{
    g_autoptr(GString) script = g_string_new(NULL);
    guint now = 0;
    for (guint i = 0; i < 2 * 2000; i++)
        put_call(script, i % 2 ? "swap" : "draw", &now, i == 2001 ? 500 : 1, 0);
    g_autoptr(RlCapture) capture = capture_from(script->str);
    g_auto(View) view = view_of(capture, RL_AXIS_TIME);
    rl_scene_set_view(view.scene, 1970 * RL_MS, 2530 * RL_MS);
    assert_no_runs(paint(&view));
    g_assert_nonnull(find_label(view.painter->labels, "swap · 500 ms"));
}

static void test_tags_follow_a_search(void)
{
    g_autoptr(GString) script = g_string_new(NULL);
    guint now = 0;
    for (guint i = 0; i < 5000; i++)
        put_call(script,
                 i == 1000   ? "stall"
                 : i == 4000 ? "leak"
                             : "step",
                 &now, i == 1000 ? 50 : 1, 0);
    g_autoptr(RlCapture) capture = capture_from(script->str);
    g_auto(View) view = view_of(capture, RL_AXIS_TIME);
    g_assert_nonnull(find_label(paint(&view), "stall · 50 ms"));
    view.scene->search = rl_search_new(capture, "leak", 0, NULL, NULL);
    const RlLabels *labels = paint(&view);
    guint tags = 0;
    for (guint i = 0; i < labels->placed->len; i++)
        if (rl_label_at(labels, i)->kind == RL_LABEL_TAG && ++tags)
            g_assert_cmpuint(rl_label_at(labels, i)->calls.first.index, ==, 4000);
    g_assert_cmpuint(tags, ==, 1);
}

static const char *module_of(RlPainter *painter, const char *name)
{
    const guint32 function = rl_names_find(&painter->capture->facts->functions, name);
    const guint16 module = rl_function_tint(painter, function)->module;
    return module == RL_NO_MODULE ? NULL : rl_names_get(&painter->modules, module);
}

static void test_modules(void)
{
    static const char *const cases[][2] = {
        {"onDraw"},
        {"onLayout"},
        {"onMeasure"},
        {"get_a"},
        {"get_b"},
        {"get_c"},
        {"lonely_one"},
        {"main"},
        {"sqlite3_step", "sqlite3"},
        {"sqlite3_open", "sqlite3"},
        {"sqlite3VdbeExec", "sqlite3"},
        {"glClear", "gl"},
        {"gcLINKTREE_Build", "gcLINKTREE"},
        {"app::Pool<a::b>::run(int)", "Pool"},
        {"app::Pool<c>::run()::{lambda()#1}", "Pool"},
        {"app::Queue::pop", "Queue"},
        {"app::Mesh::operator()", "Mesh"},
        {"app::start", "app"},
    };
    g_autoptr(GString) script = g_string_new(NULL);
    guint now = 0;
    for (gsize i = 0; i < G_N_ELEMENTS(cases); i++)
        put_call(script, cases[i][0], &now, 1, 0);
    g_autoptr(RlCapture) capture = capture_from(script->str);
    g_autoptr(RlPainter) painter = rl_painter_new(capture);
    for (gsize i = 0; i < G_N_ELEMENTS(cases); i++)
        g_assert_cmpstr(module_of(painter, cases[i][0]), ==, cases[i][1]);
    for (guint32 module = 0; module < rl_names_count(&painter->modules); module++)
        for (guint32 other = 0; other < module; other++)
            g_assert_cmphex(painter->module_colours[module], !=, painter->module_colours[other]);
}

int main(int argc, char **argv)
{
    test_init(&argc, &argv);
    test_add_property("/labels/random-views", check_random_views, 80);
    test_add_property("/labels/flames", check_flames, 20);
    test_add_property("/labels/panning", check_panning, 100);
    g_test_add_func("/labels/runs", test_runs);
    g_test_add_func("/labels/stray-repeat", test_stray_repeat);
    g_test_add_func("/labels/unmeasured-sequence", test_unmeasured_sequence);
    g_test_add_func("/labels/long-call-in-a-crowd", test_long_call_in_a_crowd);
    g_test_add_func("/labels/names-are-listed-once", test_names_are_listed_once);
    g_test_add_func("/labels/legible-run", test_legible_run);
    g_test_add_func("/labels/slow-round-in-view", test_slow_round_in_view);
    g_test_add_func("/labels/tags-follow-a-search", test_tags_follow_a_search);
    g_test_add_func("/labels/modules", test_modules);
    return g_test_run();
}
