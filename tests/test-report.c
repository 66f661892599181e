/* Counter lanes, the comparison's picture and the report. */
#include <rankline/export/picture.h>

#include "../src/render/timeline-private.h"
#include "simulate.h"
#include "support.h"

static RlScene *scene_of(RlCapture *capture, RlOptions options)
{
    g_autoptr(GError) error = NULL;
    RlScene *scene = rl_scene_new(capture, "test.database", &options,
                                  RL_WITH_FRAMES | RL_WITH_COUNTERS, NULL, &error);
    g_assert_no_error(error);
    return scene;
}

#define STEP_NS (10 * RL_US)

/* Every 10 µs one of the threads allocates or frees, and the trace's own counter gives the sum. */
static RlCapture *load_steps(const GArray *values, GRand *random, guint threads)
{
    g_autoptr(GString) json = g_string_new("[");
    for (guint i = 1; i < values->len; i++) {
        const int value = g_array_index(values, int, i);
        g_string_append_printf(
            json,
            "{\"ph\":\"X\",\"name\":\"%s\",\"pid\":1,\"tid\":%u,\"ts\":%u,\"dur\":3},"
            "{\"ph\":\"C\",\"name\":\"own\",\"pid\":1,\"ts\":%u,\"args\":{\"v\":%d}},",
            value > g_array_index(values, int, i - 1) ? "gcoOS_Allocate" : "gcoOS_Free",
            1 + pick(random, threads), i * 10, i * 10, value);
    }
    g_string_append(json,
                    "{\"ph\":\"X\",\"name\":\"start\",\"pid\":1,\"tid\":1,\"ts\":0,\"dur\":1},"
                    "{\"ph\":\"C\",\"name\":\"own\",\"pid\":1,\"ts\":0,\"args\":{\"v\":0}}]");
    return load_string(json);
}

static GArray *random_values(GRand *random, guint count)
{
    GArray *values = g_array_new(FALSE, FALSE, sizeof(int));
    for (int value = 0; values->len < count; value += pick(random, 2) ? 1 : -1)
        g_array_append_val(values, value);
    return values;
}

static RlExtent naive_extent(const GArray *values, double from_ns, double to_ns)
{
    RlExtent extent = RL_NO_EXTENT;
    for (guint i = (guint)(from_ns / STEP_NS); i < values->len && i <= to_ns / STEP_NS; i++) {
        extent.lowest = MIN(extent.lowest, g_array_index(values, int, i));
        extent.highest = MAX(extent.highest, g_array_index(values, int, i));
    }
    return extent;
}

static void assert_extent(RlExtent extent, RlExtent expected)
{
    g_assert_cmpfloat(extent.lowest, ==, expected.lowest);
    g_assert_cmpfloat(extent.highest, ==, expected.highest);
}

static void check_extents(GRand *random)
{
    g_autoptr(GArray) values = random_values(random, 2 + pick(random, 3000));
    g_autoptr(RlCapture) capture = load_steps(values, random, 1 + pick(random, 5));
    g_autoptr(RlScene) scene = scene_of(capture, (RlOptions){0});
    const RlCounter *counter = scene->counters->counters->pdata[0];
    const RlSeries *series = capture->facts->series->pdata[0];
    for (guint i = 0; i < 50; i++) {
        const guint first = pick(random, values->len),
                    last = first + pick(random, values->len - first);
        const double from = (first + 0.5) * STEP_NS, to = (last + 0.5) * STEP_NS;
        const RlRange range = {rl_mark_at(capture, 0, from), rl_mark_at(capture, 0, to)};
        const RlExtent expected = naive_extent(values, from, to);
        assert_extent(rl_counter_extent(counter, capture, RL_NONE, &range), expected);
        assert_extent(rl_series_extent(scene->counters, series, &range), expected);
        assert_extent(rl_series_extent(NULL, series, &range), expected);
    }
}

/* The rows of one column of a lane that are in the band's colour, as distances from its top. */
static RlExtent painted_band(cairo_surface_t *image, int x, int top, RlColour colour)
{
    RlExtent rows = RL_NO_EXTENT;
    for (int y = RL_ROW_HEIGHT - 1; y < RL_COUNTER_HEIGHT; y++) {
        RlColour pixel;
        memcpy(&pixel,
               cairo_image_surface_get_data(image) +
                   (gsize)(top + y) * (gsize)cairo_image_surface_get_stride(image) +
                   (gsize)x * sizeof pixel,
               sizeof pixel);
        if ((pixel & 0xffffff) == colour)
            rows = rl_extent_join(rows, (RlExtent){y - RL_ROW_HEIGHT + 1, y - RL_ROW_HEIGHT + 1});
    }
    return rows;
}

static void check_lanes(GRand *random)
{
    g_autoptr(GArray) values = random_values(random, 500 + pick(random, 12000));
    g_autoptr(RlCapture) capture = load_steps(values, random, 1 + pick(random, 3));
    g_autoptr(RlScene) scene = scene_of(capture, (RlOptions){0});
    rl_scene_set_axis(scene, RL_AXIS_TIME);
    const RlLayout layout = rl_layout_for_window(scene, RL_GUTTER_WIDTH + 131, 400);
    g_autoptr(RlPainter) painter = rl_painter_new(capture);
    cairo_surface_t *image = cairo_image_surface_create(CAIRO_FORMAT_RGB24, layout.width, 400);
    cairo_t *cr = cairo_create(image);
    rl_painter_begin(painter, cr, FALSE);
    rl_paint_timeline(painter, &layout);
    cairo_destroy(cr);
    cairo_surface_flush(image);

    const RlExtent all = naive_extent(values, 0, INFINITY);
    const double scale = (RL_COUNTER_HEIGHT - RL_ROW_HEIGHT - 2) / (all.highest - all.lowest);
    guint lanes = 0;
    for (RlLaneBox lane = {0}; rl_layout_next_lane(&layout, &lane);) {
        lanes += lane.track == RL_NONE;
        for (int i = 0; lane.track == RL_NONE && i < layout.columns.count - 1; i++) {
            const RlExtent naive = naive_extent(values, rl_columns_position(&layout.columns, i),
                                                rl_columns_position(&layout.columns, i + 1));
            const RlExtent band =
                painted_band(image, RL_GUTTER_WIDTH + i, (int)rl_layout_y(&layout, lane.top),
                             painter->theme->busy);
            g_assert_cmpfloat_with_epsilon(band.lowest, (all.highest - naive.highest) * scale,
                                           0.51);
            g_assert_cmpfloat_with_epsilon(band.highest, (all.highest - naive.lowest) * scale,
                                           0.51);
        }
    }
    g_assert_cmpuint(lanes, ==, 2);
    cairo_surface_destroy(image);
}

int main(int argc, char **argv)
{
    test_init(&argc, &argv);
    test_add_property("/report/extents", check_extents, 30);
    test_add_property("/report/lanes", check_lanes, 10);
    return g_test_run();
}
