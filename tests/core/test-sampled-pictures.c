/* What is drawn of a sampled profile has shares, and neither counts of calls nor invented times. */
#include <rankline/export/page.h>
#include <rankline/findings/findings.h>

#include "../../src/export/caption.h"
#include "../../src/render/labels/labels.h"
#include "support.h"

#define WIDTH 900
#define FOLDED "main;draw;shade 240\nmain;draw 60\nmain;walk;walk;walk 100\n"

static RlScene *scene_of(const char *text, const RlOptions *options)
{
    g_autoptr(RlCapture) capture = load_text(text);
    g_autoptr(GError) error = NULL;
    RlScene *scene =
        rl_scene_new(capture, "file", options, RL_WITH_FRAMES | RL_WITH_COUNTERS, NULL, &error);
    g_assert_no_error(error);
    return scene;
}

static RlPicture picture_of(const RlScene *scene)
{
    return (RlPicture){
        .scene = scene, .width = WIDTH, .range = rl_range_whole(scene->data->capture)};
}

/* The labels of a page's flame graph or timeline, each between bars. The caller frees them. */
static char *labels_of(const RlPage *page)
{
    const RlScene *scene = page->picture->scene;
    g_autoptr(RlPainter) painter = rl_painter_new(scene->data->capture);
    cairo_surface_t *image = cairo_image_surface_create(CAIRO_FORMAT_RGB24, WIDTH, WIDTH);
    cairo_t *cr = cairo_create(image);
    const RlLayout layout = rl_layout_for_window(scene, WIDTH, WIDTH);
    rl_painter_begin(painter, cr, FALSE);
    if (page->flame.flame)
        rl_paint_flame(painter, &page->flame, 0, WIDTH, WIDTH);
    else
        rl_paint_timeline(painter, &layout);
    GString *text = g_string_new("|");
    for (guint i = 0; i < painter->labels->placed->len; i++)
        g_string_append_printf(text, "%s|",
                               rl_label_text(painter->labels, rl_label_at(painter->labels, i)));
    cairo_destroy(cr);
    cairo_surface_destroy(image);
    return g_string_free(text, FALSE);
}

static void assert_no_times(const char *text)
{
    if (g_regex_match_simple("[0-9] (ns|µs|ms|s|calls?|matches)\\b|clock [0-9]", text, 0, 0))
        g_error("There is a time or a count of calls in: %s", text);
}

static void test_flame_takes_the_place_of_the_timeline(void)
{
    g_autoptr(RlScene) scene = scene_of(FOLDED, &(RlOptions){0});
    const RlPicture picture = picture_of(scene);
    g_autoptr(RlPage) page = rl_page_new(&picture, NULL);
    g_assert_null(page->lanes);
    g_assert_nonnull(page->outline);
    g_autofree char *labels = labels_of(page);
    assert_contains(labels, "|main · 100%|draw · 75%|walk · 25%|shade · 60%|");
    g_autofree char *tooltip = rl_flame_describe(page->flame.flame, 240);
    g_assert_cmpstr(tooltip, ==, "60% ± 2.4% (240 samples)");
    g_autofree char *small_print = rl_caption_small_print(page, FALSE);
    assert_contains(small_print, "Shares of 400 samples");
    assert_no_times(small_print);
    assert_no_times(page->finding);
}

static void test_search_gives_a_share(void)
{
    g_autoptr(RlScene) scene = scene_of(FOLDED, &(RlOptions){.highlight = (char *)"walk"});
    const RlPicture picture = picture_of(scene);
    g_autoptr(RlPage) page = rl_page_new(&picture, NULL);
    g_autofree char *small_print = rl_caption_small_print(page, FALSE);
    assert_contains(small_print, "Search: walk (25% ± 2.2%)");
}

static void test_a_path_lights_the_flame_graph(void)
{
    g_autoptr(RlCapture) capture = load_text(FOLDED);
    g_autofree guint8 *matches = rl_flame_match(capture, "\"main\" > \"draw\"");
    g_assert_true(matches[rl_names_find(&capture->facts->functions, "draw")]);
    g_assert_false(matches[rl_names_find(&capture->facts->functions, "main")]);
}

static void test_exports_invent_no_calls(void)
{
    static const RlExport refused[] = {{.format = RL_EXPORT_DATABASE},
                                       {.format = RL_EXPORT_JSON},
                                       {.format = RL_EXPORT_FOLDED, .weight = RL_WEIGHT_CALLS}};
    g_autoptr(RlScene) scene = scene_of(FOLDED, &(RlOptions){0});
    g_autofree char *path = test_path("export", NULL);
    for (gsize i = 0; i < G_N_ELEMENTS(refused); i++) {
        RlExport export = refused[i];
        g_autoptr(GError) error = NULL;
        export.picture = picture_of(scene);
        g_assert_false(rl_export(&export, path, NULL, &error));
        assert_contains(error->message, "has no calls");
        g_assert_false(g_file_test(path, G_FILE_TEST_EXISTS));
    }
    g_assert_true(rl_export(&(RlExport){.format = RL_EXPORT_FOLDED, .picture = picture_of(scene)},
                            path, NULL, NULL));
}

/* Forty samples of 1 ms in two functions by turns, with a sleep halfway. */
static RlScene *timed_scene(const RlOptions *options)
{
    g_autoptr(GString) text = g_string_new(NULL);
    for (guint i = 0; i < 40; i++)
        g_string_append_printf(text,
                               "demo 7 10.%03u000: 1000000 cpu-clock:\n\t10 %s+0x1 (/demo)\n"
                               "\t20 main+0x1 (/demo)\n\n",
                               i < 20 ? i : i + 100, i % 4 ? "shade" : "raster");
    return scene_of(text->str, options);
}

static void test_flame_chart_counts_no_calls(void)
{
    g_autoptr(RlScene) scene = timed_scene(&(RlOptions){0});
    const RlPicture picture = picture_of(scene);
    g_autoptr(RlPage) page = rl_page_new(&picture, NULL);
    g_assert_nonnull(page->lanes);
    g_autofree char *labels = labels_of(page);
    assert_contains(labels, "|main|main|");
    g_assert_false(g_regex_match_simple("[0-9]", labels, 0, 0));
    g_assert_cmpstr(page->finding, ==,
                    "75% ± 6.8% of the samples are in shade itself, mostly under main.");
    g_assert_cmpstr(rl_range_length_text(scene->data->capture->facts, &picture.range).text, ==,
                    "140 ms");
}

static void test_findings_lead_to_their_function(void)
{
    g_autoptr(RlScene) scene = scene_of(FOLDED, &(RlOptions){0});
    g_autoptr(RlFindings) findings = rl_scene_findings(scene, NULL, NULL, NULL);
    g_assert_cmpuint(findings->all->len, ==, 3);
    const RlFinding *second = findings->all->pdata[1];
    g_auto(RlOptions) options = {0};
    rl_scene_describe_finding(scene, second, &options);
    g_assert_cmpstr(options.highlight, ==, "\"walk\"");
    g_autoptr(RlScene) followed = scene_of(FOLDED, &options);
    const RlPicture picture = picture_of(followed);
    g_autoptr(RlPage) page = rl_page_new(&picture, NULL);
    g_assert_cmpstr(page->finding, ==, second->text);
}

static void test_report(void)
{
    g_autoptr(RlScene) scene = scene_of(FOLDED, &(RlOptions){0});
    const RlPicture picture = picture_of(scene);
    g_autoptr(GString) html = g_string_new(NULL);
    g_assert_true(rl_report_write(&picture, &(RlOutput){.buffer = html}, NULL, NULL));
    assert_contains(html->str, "60% ± 2.4%");
    assert_no_times(html->str);
    g_assert_null(strstr(html->str, "Healthy"));
    g_assert_null(strstr(html->str, "Frames"));
}

static void test_estimated_positions(void)
{
    g_autoptr(RlScene) scene = scene_of("# tracer: function_graph\n"
                                        " 0)               |  outer() {\n"
                                        " 0)   2.125 us    |    inner();\n"
                                        " 0)   5.251 us    |  }\n"
                                        " 0)   7.003 us    |  later();\n",
                                        &(RlOptions){0});
    const RlPicture picture = picture_of(scene);
    g_autoptr(RlPage) page = rl_page_new(&picture, NULL);
    g_autofree char *labels = labels_of(page), *small_print = rl_caption_small_print(page, FALSE);
    assert_contains(labels, "|later · 7 µs|");
    assert_contains(small_print, "Lengths are measured, but positions are estimates");
}

int main(int argc, char **argv)
{
    test_init(&argc, &argv);
    g_test_add_func("/sampled-pictures/flame", test_flame_takes_the_place_of_the_timeline);
    g_test_add_func("/sampled-pictures/search", test_search_gives_a_share);
    g_test_add_func("/sampled-pictures/path", test_a_path_lights_the_flame_graph);
    g_test_add_func("/sampled-pictures/exports", test_exports_invent_no_calls);
    g_test_add_func("/sampled-pictures/estimated-positions", test_estimated_positions);
    g_test_add_func("/sampled-pictures/flame-chart", test_flame_chart_counts_no_calls);
    g_test_add_func("/sampled-pictures/findings", test_findings_lead_to_their_function);
    g_test_add_func("/sampled-pictures/report", test_report);
    return g_test_run();
}
