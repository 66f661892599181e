/* Counter lanes and the report. */
#include <rankline/export/picture.h>

#include "../../src/render/timeline-private.h"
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

static void test_one_track_and_hiding(void)
{
    g_autoptr(RlCapture) capture = load_text(
        "[{\"ph\":\"X\",\"name\":\"gcoOS_Allocate\",\"pid\":1,\"tid\":1,\"ts\":0,\"dur\":1},"
        "{\"ph\":\"X\",\"name\":\"gcoOS_Free\",\"pid\":1,\"tid\":2,\"ts\":10,\"dur\":1},"
        "{\"ph\":\"X\",\"name\":\"gcoOS_Allocate\",\"pid\":1,\"tid\":1,\"ts\":20,\"dur\":1},"
        "{\"ph\":\"X\",\"name\":\"work\",\"pid\":1,\"tid\":1,\"ts\":30,\"dur\":1}]");
    char hidden[] = "gcoOS_*";
    g_autoptr(RlScene) scene = scene_of(capture, (RlOptions){.hide = (char *[]){hidden, NULL}});
    const RlCounter *counter = scene->counters->counters->pdata[0];
    const RlRange whole = rl_range_whole(capture);
    assert_extent(rl_counter_extent(counter, capture, RL_NONE, &whole), (RlExtent){0, 1});
    assert_extent(rl_counter_extent(counter, capture, 0, &whole), (RlExtent){0, 2});
    assert_extent(rl_counter_extent(counter, capture, 1, &whole), (RlExtent){-1, 0});
    assert_extent(rl_counter_extent(counter, scene->data->capture, RL_NONE, &scene->asked),
                  (RlExtent){0, 1});
}

/* A capture_from() script that keeps its own clock. */
typedef struct {
    GString *text;
    guint ms;
} Script;

/* Calls the path's names one inside another, and spends `ms` in the last. */
static void call(Script *script, const char *path, guint ms)
{
    g_auto(GStrv) names = g_strsplit(path, " ", -1);
    for (char **name = names; *name; name++)
        g_string_append_printf(script->text, "%s%s@%u", script->text->len ? " " : "", *name,
                               script->ms);
    script->ms += ms;
    for (char **name = names; *name; name++)
        g_string_append_printf(script->text, " /@%u", script->ms);
}

static RlCapture *finish(Script *script)
{
    g_autofree char *text = g_string_free(script->text, FALSE);
    return capture_from(text);
}

/* Without the pictures' data. The caller frees it. */
static char *report_on(RlCapture *capture)
{
    g_autoptr(RlScene) scene = scene_of(capture, (RlOptions){0});
    RlOutput *output = open_output();
    g_assert_true(rl_report_write(&(RlPicture){.scene = scene, .width = 900, .range = scene->asked},
                                  output, NULL, NULL));
    g_autoptr(GString) html = finish_output(output);
    g_assert_false(strstr(html->str, "<script") || strstr(html->str, "<b>"));
    for (const char *data = html->str; (data = strstr(data, "base64,"));)
        g_string_erase(html, data - html->str, (gssize)strcspn(data, "\""));
    /* Every link leads to a place in the page. */
    for (const char *link = html->str; (link = strstr(link, "href=\"")); link++) {
        const char *target = link + strlen("href=\"#");
        g_assert_cmpint(target[-1], ==, '#');
        assert_contains(html->str,
                        rl_short_text("id=\"%.*s\"", (int)strcspn(target, "\""), target).text);
    }
    return g_strdup(strstr(html->str, "<nav>"));
}

static gboolean has_row_for(const char *report, guint frame)
{
    g_autofree char *row = g_strdup_printf("<tr><td class=\"number\">%u</td>", frame);
    return strstr(report, row) != NULL;
}

/* Every `period`th frame is slow, for one of two reasons. */
static RlCapture *record_frames(guint frames, guint period, guint usual_ms)
{
    Script script = {g_string_new(NULL), 0};
    for (guint frame = 0; frame <= frames; frame++) {
        call(&script, "draw", usual_ms);
        call(&script, "leaky gcoOS_Allocate", 0);
        if (frame > 0 && frame % period == 0)
            call(&script, frame / period % 2 ? "link compile" : "load <b>decode", 40);
        call(&script, "eglSwapBuffers", 6);
    }
    return finish(&script);
}

static void test_slow_frames(void)
{
    g_autoptr(RlCapture) capture = record_frames(100, 7, 10);
    g_autofree char *report = report_on(capture);
    for (guint frame = 1; frame <= 100; frame++)
        g_assert_cmpint(has_row_for(report, frame), ==, frame % 7 == 0);
    assert_contains(report, "<h3>Stutter: link</h3>");
    assert_contains(report, "<h3>Stutter: load</h3>");
    assert_contains(report, "in &lt;b&gt;decode");
    assert_contains(report, "Findings</h2>\n<p>Found: 14 slow frames, 1 leak. ");
    assert_contains(report, "<a href=\"#frames\">Frames</a>");
    assert_contains(report, "href=\"#finding-3\">Leak: ");
    assert_contains(report, "id=\"finding-1\"><img alt=\"Frame ");
    g_assert_null(strstr(report, "finding-4"));
    assert_contains(report, "Frame 7, the worst of 7 that come every 14 frames");
    assert_contains(report, "link took 40 ms");
    assert_contains(report, "in compile");

    g_autoptr(RlCapture) smooth = record_frames(30, 99, 10);
    g_autofree char *calm = report_on(smooth);
    assert_contains(calm, "No stutter.");
    g_assert_null(strstr(calm, "<h3>"));
    g_assert_null(strstr(calm, "#warnings"));
}

static void test_many_slow_frames(void)
{
    g_autoptr(RlCapture) capture = record_frames(4400, 4, 10);
    g_autofree char *report = report_on(capture);
    assert_contains(report, "550 frames: 4, 12, 20, ");
    assert_contains(report, "550 frames: 8, 16, 24, ");
    g_assert_cmpuint(strlen(report), <, 20000);

    g_autoptr(RlCapture) sluggish = record_frames(100, 50, 27);
    g_autofree char *steady = report_on(sluggish);
    assert_contains(steady, "<h3>Low frame rate: draw</h3>");
    assert_contains(steady, "100 frames: 1–100.");
    g_assert_true(has_row_for(steady, 50) && has_row_for(steady, 100));
}

static void test_report_counters(void)
{
    g_autoptr(RlCapture) capture = record_frames(30, 99, 10);
    g_autofree char *report = report_on(capture);
    const char *counters = strstr(report, "Counters</h2>");
    g_assert_nonnull(counters);
    assert_contains(counters,
                    "Allocations</td>\n<td class=\"number\">0</td>\n<td class=\"number\">31<");
    assert_contains(counters, ">leaky</td><td class=\"number\">31<");
    g_assert_null(strstr(counters, "Mutexes"));

    g_autoptr(RlCapture) trace =
        load_text("[{\"ph\":\"C\",\"name\":\"<b>\",\"pid\":1,\"ts\":0,\"args\":{\"v\":7}},"
                  "{\"ph\":\"C\",\"name\":\"<b>\",\"pid\":1,\"ts\":9,\"args\":{\"v\":-2}}]");
    g_autofree char *own = report_on(trace);
    assert_contains(own, "<td class=\"number\">-2</td>\n<td class=\"number\">7<");
}

int main(int argc, char **argv)
{
    test_init(&argc, &argv);
    test_add_property("/report/extents", check_extents, 30);
    test_add_property("/report/lanes", check_lanes, 10);
    g_test_add_func("/report/one-track-and-hiding", test_one_track_and_hiding);
    g_test_add_func("/report/slow-frames", test_slow_frames);
    g_test_add_func("/report/many-slow-frames", test_many_slow_frames);
    g_test_add_func("/report/counters", test_report_counters);
    return g_test_run();
}
