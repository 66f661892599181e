/* Tests what the timeline writes on its boxes, and which of them it shows as waits. */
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

static View view_with(RlCapture *capture, RlAxisKind axis, const RlOptions *options)
{
    g_autoptr(GError) error = NULL;
    cairo_surface_t *image = cairo_image_surface_create(CAIRO_FORMAT_RGB24, WIDTH, HEIGHT);
    const View view = {.scene =
                           rl_scene_new(capture, "file", options, RL_WITH_FRAMES, NULL, &error),
                       .painter = rl_painter_new(capture),
                       .cr = cairo_create(image)};
    g_assert_no_error(error);
    cairo_surface_destroy(image);
    rl_scene_set_axis(view.scene, axis);
    rl_scene_set_view(view.scene, 0, rl_axis_end(&view.scene->axis));
    return view;
}

static View view_of(RlCapture *capture, RlAxisKind axis)
{
    return view_with(capture, axis, &(RlOptions){0});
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
        if (label->calls.count > 1)
            assert_run_is_true(painter->capture, label, text);
        if (!label->whole)
            assert_no_short_stub(text);
        for (guint other = 0; other < i; other++)
            g_assert_false(ABS(rl_label_at(labels, other)->y - label->y) < RL_BOX_HEIGHT &&
                           rl_spans_meet(rl_label_at(labels, other)->span, label->span));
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

static void test_run_leaves_out_a_wide_call(void)
{
    g_autoptr(GString) script = g_string_new(NULL);
    guint now = 0;
    for (guint i = 0; i < 301; i++)
        put_call(script, "index", &now, i == 140 ? 400 : 2, 0);
    g_autoptr(RlCapture) capture = capture_from(script->str);
    g_auto(View) view = view_of(capture, RL_AXIS_TIME);
    const RlLabels *labels = paint(&view);
    g_assert_nonnull(find_label(labels, "140 × index · 280 ms"));
    g_assert_nonnull(find_label(labels, "index · 400 ms"));
    g_assert_nonnull(find_label(labels, "160 × index · 320 ms"));
}

static void test_run_keeps_away_from_a_match(void)
{
    g_autoptr(GString) script = g_string_new(NULL);
    guint now = 0;
    for (guint i = 0; i < 2001; i++)
        put_call(script, i == 1000 ? "stall" : "step", &now, i == 1000 ? 5 : 1, 0);
    g_autoptr(RlCapture) capture = capture_from(script->str);
    g_auto(View) view = view_with(capture, RL_AXIS_TIME, &(RlOptions){.highlight = "stall"});
    const RlLabels *labels = paint(&view);
    g_assert_cmpuint(labels->placed->len, ==, 2);
    g_assert_cmpint(rl_label_at(labels, 1)->span.left, >, labels->width / 2 + 100);
}

static void test_sequence_label_is_short(void)
{
    static const char *const names[] = {"Track::findCrossings", "MapView::renderTiles",
                                        "Compositor::showFrame"};
    g_autoptr(GString) script = g_string_new(NULL);
    guint now = 0;
    for (guint i = 0; i < 3 * 200; i++)
        put_call(script, names[i % 3], &now, 2, 0);
    g_autoptr(RlCapture) capture = capture_from(script->str);
    g_auto(View) view = view_of(capture, RL_AXIS_TIME);
    const RlLabel *label = rl_label_at(paint(&view), 0);
    g_assert_cmpint(label->span.right - label->span.left, <, WIDTH / 3);
}

/* Hairlines with paper between them cannot bear a label, so it follows them. */
static void test_sparse_run(void)
{
    g_autoptr(GString) script = g_string_new("frame@0");
    guint now = 0;
    for (guint i = 0; i < 30; i++)
        put_call(script, "draw", &now, 2, 8);
    g_string_append(script, " /@1000");
    g_autoptr(RlCapture) capture = capture_from(script->str);
    g_auto(View) view = view_of(capture, RL_AXIS_TIME);
    const RlLabel *label = find_label(paint(&view), "30 × draw · 60 ms");
    g_assert_true(label && label->kind == RL_LABEL_BESIDE);
    assert_tidy(view.painter);
}

static char *all_labels(View *view)
{
    const RlLabels *labels = paint(view);
    GString *text = g_string_new("|");
    for (guint i = 0; i < labels->placed->len; i++)
        g_string_append_printf(text, "%s|", rl_label_text(labels, rl_label_at(labels, i)));
    return g_string_free(text, FALSE);
}

static void test_no_label_passes_for_a_callee(void)
{
    static const char *const cases[][2] = {
        {"first@0 second@0 third@0 /@8 /@8 /@8 long@9 /@999", "|long · 990 ms|"},
        {"main@0 first@0 second@0 /@7 /@8 /@1000", "|main · 1 s|first · 8 ms|"},
        {"main@0 hairline@100 /@100 /@1000", "|main · 1 s|"},
    };
    for (gsize i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autoptr(RlCapture) capture = capture_from(cases[i][0]);
        g_auto(View) view = view_of(capture, RL_AXIS_TIME);
        g_autofree char *labels = all_labels(&view);
        g_assert_cmpstr(labels, ==, cases[i][1]);
    }
}

/* For each row in view, a letter for each box: c for a colour, w for a wait, p for pre-emption. */
static void assert_waits(const RlLabels *labels, const char *expected)
{
    g_autoptr(GString) found = g_string_new(NULL);
    for (guint i = 0; i < labels->rows->len; i++) {
        const RlLabelRow *row = rl_label_row(labels, i);
        g_string_append(found, i > 0 ? " " : "");
        for (const RlBox *box = row->boxes; box < row->boxes + row->count; box++)
            g_string_append_c(found, box->flags & RL_BOX_WAITS       ? 'w'
                                     : box->flags & RL_BOX_PREEMPTED ? 'p'
                                                                     : 'c');
    }
    g_assert_cmpstr(found->str, ==, expected);
}

static void test_waits(void)
{
    static const char *const cases[][2] = {
        {"glClear@0 ioctl@0 /@40 /@40 eglSwapBuffers@40 ioctl@40 /@80 /@80", "cw cw"},
        {"limit@0 usleep@1 /@99 /@100 half@100 usleep@100 /@150 /@200", "wc ww"},
        {"lookup@0 pthread_mutex_lock@0 /@99 /@100", "c w"},
        {"glReadPixels@0 gcoOS_WaitSignal@0 /@99 /@100", "c w"},
        {"loop@0 read@0 /@99 /@100", "w w"},
        {"nap@0 tick@10 /@20 /@100 f@100 /@200", "wc w"},
    };
    for (gsize i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autoptr(RlCapture) capture = capture_from(cases[i][0]);
        g_auto(View) view =
            view_with(capture, RL_AXIS_TIME, &(RlOptions){.wait = (char *[]){(char *)"nap", NULL}});
        assert_waits(paint(&view), cases[i][1]);
    }
}

static void test_crowded_waits_leave_work_coloured(void)
{
    g_autoptr(GString) script = g_string_new("start@0 /@0");
    for (guint now = 0; now < 30000; now += 10)
        g_string_append_printf(script, " usleep@%u /@%u work@%u inner@%u /@%u /@%u", now, now + 3,
                               now + 3, now + 3, now + 10, now + 10);
    g_autoptr(RlCapture) capture = capture_from(script->str);
    g_auto(View) view = view_of(capture, RL_AXIS_TIME);
    const RlLabelRow *row = rl_label_row(paint(&view), 1);
    for (int i = 0; i < row->count; i++)
        g_assert_false(row->boxes[i].flags & RL_BOX_WAITS);
}

static void test_own_waits_in_a_flame(void)
{
    g_autoptr(RlCapture) capture = capture_from("nap@0 /@50 work@50 /@99");
    g_autoptr(RlDataset) data = rl_dataset_new(
        capture, "", &(RlOptions){.wait = (char *[]){(char *)"nap", NULL}}, 0, NULL, NULL);
    g_auto(View) view = view_of(capture, RL_AXIS_TIME);
    const RlRange range = rl_range_whole(capture);
    g_autoptr(RlFlame) flame = rl_flame_new(capture, &range, RL_WEIGHT_TIME, FALSE, NULL, NULL);
    rl_painter_begin(view.painter, view.cr, FALSE);
    rl_painter_use_waits(view.painter, data);
    rl_paint_flame(view.painter, &(RlFlameView){flame, 0, (double)flame->total, NULL}, 0, WIDTH,
                   HEIGHT);
    assert_waits(view.painter->labels, "wc");
}

static void test_waits_above_the_view(void)
{
    g_autoptr(RlCapture) capture =
        capture_from("usleep@0 a@0 b@0 /@50 /@50 /@50 f@50 a@50 b@50 /@99 /@99 /@99");
    g_auto(View) view = view_of(capture, RL_AXIS_TIME);
    view.layout = rl_layout_for_window(view.scene, WIDTH, HEIGHT);
    view.layout.scroll = 2 * RL_ROW_HEIGHT;
    rl_painter_begin(view.painter, view.cr, FALSE);
    rl_paint_timeline(view.painter, &view.layout);
    assert_waits(view.painter->labels, "wc");

    const RlRange range = rl_range_whole(capture);
    g_autoptr(RlFlame) flame = rl_flame_new(capture, &range, RL_WEIGHT_TIME, FALSE, NULL, NULL);
    rl_paint_flame(view.painter, &(RlFlameView){flame, 0, (double)flame->total, NULL}, 2, WIDTH,
                   HEIGHT);
    assert_waits(view.painter->labels, "wc");
}

#define SPAN(thread, name, start, length)                                                          \
    "{\"ph\":\"X\",\"pid\":1,\"tid\":" #thread ",\"name\":\"" name "\",\"ts\":" #start             \
    ",\"dur\":" #length "}"

static void test_scheduler(void)
{
    g_autoptr(RlCapture) capture = load_text("[" SPAN(1, "usleep", 0, 900) "," SPAN(
        1, "linux:schedule", 1, 400) "," SPAN(1, "linux:schedule (pre-empted)", 450, 401) "]");
    g_auto(View) view = view_of(capture, RL_AXIS_TIME);
    g_autofree char *labels = all_labels(&view);
    g_assert_cmpstr(labels, ==, "|usleep · 900 µs|off the processor · 400 µs|pre-empted · 401 µs|");
    assert_waits(view.painter->labels, "w wp");
}

static void test_between_calls(void)
{
    g_autoptr(RlCapture) capture =
        capture_from("a@0 /@1000 b@1100 c@1100 /@1101 /@2000 d@6000 /@8000");
    g_auto(View) view = view_of(capture, RL_AXIS_TIME);
    const RlLabel *label = find_label(paint(&view), "between calls · 4 s");
    g_assert_nonnull(label);
    assert_tidy(view.painter);
    const double x = RL_GUTTER_WIDTH + label->span.left, y = label->y + 5,
                 short_gap = RL_GUTTER_WIDTH + rl_columns_x(&view.layout.columns, 1050 * RL_MS);
    RlRange range;
    g_assert_true(rl_layout_between_calls_at(&view.layout, x, y, &range));
    g_assert_cmpint(range.from.ns, ==, T0 + 2000 * RL_MS);
    g_assert_cmpint(range.to.ns, ==, T0 + 6000 * RL_MS);
    g_assert_false(rl_layout_between_calls_at(&view.layout, x, y + RL_ROW_HEIGHT, &range));
    g_assert_false(rl_layout_between_calls_at(&view.layout, short_gap, y, &range));
    g_assert_false(rl_layout_between_calls_at(&view.layout, WIDTH - 20, y, &range));
}

static void test_between_calls_without_frames(void)
{
    g_autoptr(RlCapture) capture = load_text(
        "[" SPAN(1, "a", 0, 100000) "," SPAN(1, "b", 900000, 100000) "," SPAN(2, "c", 0, 1000) "]");
    g_auto(View) view = view_of(capture, RL_AXIS_TIME);
    g_assert_nonnull(find_label(paint(&view), "between calls · 800 ms"));
}

static RlColour pixel_at(const View *view, int x, int y)
{
    const guint32 *pixels = (void *)cairo_image_surface_get_data(cairo_get_target(view->cr));
    return pixels[y * WIDTH + x] & 0xffffff;
}

static void test_wake_up(void)
{
    g_autoptr(RlCapture) capture = load_text("[" SPAN(1, "pthread_mutex_lock", 0, 501) "," SPAN(
        2, "load", 0, 500) "," SPAN(2, "rest", 503, 497) "]");
    g_auto(View) view = view_of(capture, RL_AXIS_TIME);
    const RlCallRef waiter = {0, 0, 0};
    g_assert_null(find_label(paint(&view), "probably ended this wait"));
    rl_scene_set_wake_up(view.scene, (RlWakeUp){.waiter = waiter, .waker = {1, 0, 0}});
    for (guint8 collapsed = 0; collapsed < 2; collapsed++) {
        view.scene->view.collapsed[1] = collapsed;
        g_assert_nonnull(find_label(paint(&view), "probably ended this wait"));
        assert_tidy(view.painter);
        const int end =
                      RL_GUTTER_WIDTH + rl_calls_span(&view.layout, (RlSiblings){waiter, 1}).right,
                  below = view.layout.top + (int)rl_layout_row_top(&view.layout, waiter) +
                          RL_BOX_HEIGHT;
        g_assert_cmphex(pixel_at(&view, end - 2, below + 6), ==, view.painter->theme->ink);
    }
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
    g_test_add_func("/labels/names-are-listed-once", test_names_are_listed_once);
    g_test_add_func("/labels/legible-run", test_legible_run);
    g_test_add_func("/labels/slow-round-in-view", test_slow_round_in_view);
    g_test_add_func("/labels/sparse-run", test_sparse_run);
    g_test_add_func("/labels/no-label-passes-for-a-callee", test_no_label_passes_for_a_callee);
    g_test_add_func("/labels/waits", test_waits);
    g_test_add_func("/labels/waits-above-the-view", test_waits_above_the_view);
    g_test_add_func("/labels/scheduler", test_scheduler);
    g_test_add_func("/labels/between-calls", test_between_calls);
    g_test_add_func("/labels/between-calls-without-frames", test_between_calls_without_frames);
    g_test_add_func("/labels/run-leaves-out-a-wide-call", test_run_leaves_out_a_wide_call);
    g_test_add_func("/labels/run-keeps-away-from-a-match", test_run_keeps_away_from_a_match);
    g_test_add_func("/labels/sequence-label-is-short", test_sequence_label_is_short);
    g_test_add_func("/labels/crowded-waits-leave-work-coloured",
                    test_crowded_waits_leave_work_coloured);
    g_test_add_func("/labels/own-waits-in-a-flame", test_own_waits_in_a_flame);
    g_test_add_func("/labels/wake-up", test_wake_up);
    g_test_add_func("/labels/modules", test_modules);
    return g_test_run();
}
