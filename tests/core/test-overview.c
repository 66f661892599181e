/* The strip of frames: what it shows of many or fast ones, and which of them a point means. */
#include <rankline/render/overview.h>

#include <rankline/findings/findings.h>

#include "support.h"

#define COLUMNS 600
#define WIDTH (RL_GUTTER_WIDTH + COLUMNS)

static RlScene *scene_of_frames(guint32 count, gint64 (*length_of)(guint32))
{
    g_autoptr(GString) bytes = g_string_new(NULL);
    Database database = {bytes, FALSE};
    guint64 now = T0;
    put_define(&database, "eglSwapBuffers", 1, now);
    put_leave(&database, now + 1);
    for (guint32 i = 0; i < count; i++) {
        put_enter(&database, 1, now + 1001);
        now += (guint64)length_of(i);
        put_leave(&database, now + 1);
    }
    g_autoptr(RlCapture) capture = load_string(bytes);
    RlScene *scene = rl_scene_new(capture, "test", &(RlOptions){0}, RL_WITH_FRAMES, NULL, NULL);
    g_assert_cmpuint(rl_frames_count(scene->data->frames), ==, count);
    return scene;
}

static double x_of(const RlScene *scene, guint32 index)
{
    const RlRange range = rl_frames_range(scene->data->frames, scene->data->capture, index, index);
    const double middle =
        (rl_axis_locate(&scene->axis, &range.from) + rl_axis_locate(&scene->axis, &range.to)) / 2;
    return RL_GUTTER_WIDTH + middle / rl_axis_end(&scene->axis) * COLUMNS;
}

typedef struct {
    int inked, red; /* pixels */
} Ink;

typedef void (*Paint)(RlPainter *painter, const RlScene *scene, const GArray *late);

static Ink ink_of(Paint paint, const RlScene *scene, int left, int right)
{
    cairo_surface_t *image =
        cairo_image_surface_create(CAIRO_FORMAT_RGB24, WIDTH, RL_OVERVIEW_HEIGHT);
    cairo_t *cr = cairo_create(image);
    g_autoptr(RlPainter) painter = rl_painter_new(scene->data->capture);
    rl_painter_begin(painter, cr, FALSE);
    cairo_set_source_rgb(cr, 1, 1, 1);
    cairo_paint(cr);
    const RlFrames *frames = scene->data->frames;
    g_autoptr(GArray) late = g_array_new(FALSE, FALSE, sizeof(guint32));
    for (guint32 i = 0; i < rl_frames_count(frames); i++)
        if (rl_frames_get(frames, i)->duration_ns >
            rl_frames_allowance(frames, scene->view.budget_ns))
            g_array_append_val(late, i);
    paint(painter, scene, late);
    cairo_surface_flush(image);
    const guint32 *pixels = (const void *)cairo_image_surface_get_data(image);
    Ink ink = {0};
    for (int y = 0; y < RL_OVERVIEW_HEIGHT - 1; y++) {
        for (int x = left; x < right; x++) {
            const guint32 pixel = pixels[y * WIDTH + x] & 0xffffff;
            ink.inked += pixel != 0xffffff;
            ink.red += (pixel >> 16) > (pixel & 0xff) + 60;
        }
    }
    cairo_destroy(cr);
    cairo_surface_destroy(image);
    return ink;
}

static void paint_overview(RlPainter *painter, const RlScene *scene, const GArray *late)
{
    rl_paint_overview(painter, scene, late, WIDTH);
}

static Ink ink_between(const RlScene *scene, int left, int right)
{
    return ink_of(paint_overview, scene, left, right);
}

/* Every column has a late frame, and the last sixth has more. */
static gint64 often_late(guint32 i)
{
    if (i == 40000)
        return 400 * RL_MS;
    return i % (i < 125000 ? 50 : 3) == 0 ? 45 * RL_MS : 16 * RL_MS + i % 7;
}

static void test_many_frames(void)
{
    g_autoptr(RlScene) scene = scene_of_frames(150000, often_late);
    const int worst = (int)x_of(scene, 40000);
    const Ink calm = ink_between(scene, 300, 400), rough = ink_between(scene, WIDTH - 100, WIDTH);
    g_assert_cmpint(calm.red, >=, 100);
    g_assert_cmpint((gint64)calm.red * 4, <, calm.inked);
    g_assert_cmpint(rough.red, >, (gint64)calm.red * 2);
    const Ink spike = ink_between(scene, worst, worst + 1);
    g_assert_cmpint(spike.inked, >, RL_OVERVIEW_HEIGHT * 2 / 3);
    g_assert_cmpint(spike.red, >, 0);
    for (int miss = -2; miss <= 2; miss++) {
        const RlStripHit hit = rl_overview_hit(scene, WIDTH, worst + miss);
        g_assert_cmpuint(hit.frame, ==, 40000);
        g_assert_cmpuint(hit.among, >, 1000);
    }
}

static gint64 fast(guint32 i)
{
    return (i < 50 ? 200 : 400) * RL_US + i % 7;
}

static void test_fast_frames(void)
{
    g_autoptr(RlScene) scene = scene_of_frames(100, fast);
    const Ink early = ink_between(scene, 100, 200), later = ink_between(scene, 500, 600);
    g_assert_cmpint(early.red + later.red, ==, 0);
    g_assert_cmpint(early.inked, >, 100 * RL_OVERVIEW_HEIGHT / 5);
    g_assert_cmpint(later.inked, >, early.inked * 3 / 2);
}

static gint64 one_stall(guint32 i)
{
    return i == 20 ? 100 * RL_MS : 16 * RL_MS + i % 7;
}

/* A wide bar means its own frame, even beside a worse one. */
static void test_each_frame_can_be_hit(void)
{
    g_autoptr(RlScene) scene = scene_of_frames(40, one_stall);
    for (RlAxisKind axis = 0; axis < 3; axis++) {
        rl_scene_set_axis(scene, axis);
        const RlLayout layout = rl_layout_for_window(scene, WIDTH, 200);
        for (guint32 i = 0; i < 40; i++) {
            const RlStripHit hit = rl_overview_hit(scene, WIDTH, x_of(scene, i));
            g_assert_cmpuint(hit.frame, ==, i);
            g_assert_cmpuint(hit.among, ==, 1);
            g_assert_cmpuint(rl_layout_frame_at(&layout, x_of(scene, i), 30), ==, i);
            g_assert_cmpuint(rl_layout_frame_at(&layout, x_of(scene, i), 10), ==, RL_NONE);
        }
    }
    g_assert_cmpuint(rl_overview_hit(scene, WIDTH, RL_GUTTER_WIDTH - 1).frame, ==, RL_NONE);
    g_assert_cmpuint(rl_overview_hit(scene, WIDTH, WIDTH).frame, ==, RL_NONE);
}

/* It ends above the first row. */
static void paint_ruler(RlPainter *painter, const RlScene *scene, const GArray *late G_GNUC_UNUSED)
{
    RlLayout layout = rl_layout_for_lanes(scene, WIDTH, NULL);
    layout.height = layout.top;
    rl_paint_timeline(painter, &layout);
}

static void paint_strip(RlPainter *painter, const RlScene *scene, const GArray *late G_GNUC_UNUSED)
{
    rl_paint_frame_strip(painter, scene, &scene->asked, WIDTH);
}

static void assert_red(const RlScene *scene, gboolean red)
{
    g_assert_cmpint(ink_of(paint_ruler, scene, 0, WIDTH).red > 0, ==, red);
    g_assert_cmpint(ink_of(paint_strip, scene, 0, WIDTH).red > 0, ==, red);
}

static void test_red_means_a_fault(void)
{
    g_autoptr(RlScene) scene = scene_of_frames(40, one_stall);
    assert_red(scene, FALSE);
    g_autoptr(RlFindings) findings = rl_scene_findings(scene, NULL, NULL, NULL);
    g_assert_cmpuint(findings->n_faults, ==, 1);
    rl_scene_set_finding(scene, findings->all->pdata[0]);
    assert_red(scene, TRUE);
    g_assert_true(rl_scene_apply(scene, &(RlOptions){.frame = "21"}, NULL));
    assert_red(scene, TRUE);
    g_assert_true(rl_scene_apply(scene, &(RlOptions){.frame = "5"}, NULL));
    assert_red(scene, FALSE);
}

static void paint_chart(RlPainter *painter, const RlScene *scene, const GArray *late G_GNUC_UNUSED)
{
    rl_paint_finding_chart(painter, scene, scene->finding, RL_NONE, WIDTH, 40);
}

static void test_occurrences_are_blocks(void)
{
    g_autoptr(RlCapture) capture = capture_from("a@0 /@680");
    g_autoptr(RlScene) scene =
        rl_scene_new(capture, "test", &(RlOptions){0}, RL_WITH_FRAMES, NULL, NULL);
    g_autoptr(GArray) none = g_array_new(FALSE, FALSE, sizeof(guint32));
    g_autoptr(GArray) stalls = g_array_new(FALSE, FALSE, sizeof(RlOccurrence));
    /* A pixel is a millisecond. The second lies within the first. */
    g_array_append_vals(stalls,
                        (RlOccurrence[]){{T0 + 100 * RL_MS, T0 + 400 * RL_MS, .ns = 300},
                                         {T0 + 200 * RL_MS, T0 + 210 * RL_MS, .ns = 10},
                                         {T0 + 420 * RL_MS, T0 + 421 * RL_MS, .ns = 1}},
                        3);
    RlFinding finding = {.fault = TRUE,
                         .frames = none,
                         .trend = none,
                         .frame = RL_NONE,
                         .occurrences = stalls,
                         .range = rl_range_whole(capture)};
    static const guint hits[][2] = {{0, 0}, {205, 1}, {230, 0}, {395, 0}, {415, 2}, {679, 2}};
    for (gsize i = 0; i < G_N_ELEMENTS(hits); i++)
        g_assert_cmpuint(rl_finding_chart_hit(scene, &finding, WIDTH, 40, hits[i][0]), ==,
                         hits[i][1]);
    scene->finding = &finding;
    g_assert_cmpint(ink_of(paint_chart, scene, 390, 391).red, ==, 40);
    scene->finding = NULL;
}

static void test_an_explanation_has_no_noise(void)
{
    g_autoptr(RlCapture) capture = capture_from(
        "eglSwapBuffers@0 /@0 draw@0 /@2 eglSwapBuffers@2 /@2 draw@2 /@3 eglSwapBuffers@3 /@3 "
        "draw@3 /@5 link@5 /@15 eglSwapBuffers@15 /@15");
    g_autoptr(RlFrames) frames = rl_frames_new(capture, NULL, NULL, NULL);
    g_autoptr(RlTable) table =
        rl_frames_explain(&(RlSubject){capture, rl_range_whole(capture), frames}, 2,
                          RL_DEFAULT_BUDGET_NS, NULL, NULL);
    g_autoptr(GString) row = g_string_new(NULL);
    RlShortText buffer;
    g_assert_cmpuint(table->n_rows, ==, 1);
    for (guint column = 0; column < table->n_columns; column++)
        if (rl_table_shows(table, column))
            g_string_append_printf(row, "%s|", rl_table_text(table, 0, column, &buffer));
    g_assert_cmpstr(row->str, ==, "+10 ms|link|–|");
}

int main(int argc, char **argv)
{
    test_init(&argc, &argv);
    g_test_add_func("/overview/many-frames", test_many_frames);
    g_test_add_func("/overview/fast-frames", test_fast_frames);
    g_test_add_func("/overview/each-frame-can-be-hit", test_each_frame_can_be_hit);
    g_test_add_func("/overview/red-means-a-fault", test_red_means_a_fault);
    g_test_add_func("/overview/occurrences-are-blocks", test_occurrences_are_blocks);
    g_test_add_func("/overview/an-explanation-has-no-noise", test_an_explanation_has_no_noise);
    return g_test_run();
}
