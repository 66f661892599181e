/* The picture as a whole: its sentences, its parts, its lanes and its size. */
#include <rankline/export/page.h>
#include <rankline/findings/findings.h>

#include "found.h"

#define DEFAULT_PARTS (RL_PART_FINDING | RL_PART_TIMELINE | RL_PART_OUTLINE | RL_PART_LEGEND)
#define USUAL_FRAME "draw@0 upload@0 /@2 /@2 eglSwapBuffers@3 /@16"
#define ODD_FRAME 6

static RlScene *scene_of(RlCapture *capture, const char *frame)
{
    const RlOptions options = {.frame = (char *)frame};
    RlScene *scene =
        rl_scene_new(capture, "file", &options, RL_WITH_FRAMES | RL_WITH_COUNTERS, NULL, NULL);
    g_assert_nonnull(scene);
    rl_capture_unref(capture);
    return scene;
}

/* Twelve frames, all `usual` but one. In each script, times count from the frame's start. */
static RlCapture *frames_with(const char *usual, const char *odd)
{
    g_autoptr(GString) script = g_string_new("eglSwapBuffers@0 /@0");
    gint64 start = 0;
    for (int frame = 1; frame <= 12; frame++) {
        g_auto(GStrv) words = g_strsplit(frame == ODD_FRAME ? odd : usual, " ", -1);
        gint64 time = start;
        for (char **word = words; *word; word++) {
            const char *at = strchr(*word, '@');
            time = start + g_ascii_strtoll(at + 1, NULL, 10);
            g_string_append_printf(script, " %.*s@%" G_GINT64_FORMAT, (int)(at - *word), *word,
                                   time);
        }
        start = time;
    }
    return capture_from(script->str);
}

static RlPage *page_of(const RlPicture *picture)
{
    RlPage *page = rl_page_new(picture, NULL);
    g_assert_nonnull(page);
    return page;
}

static void test_frame_findings(void)
{
    static const struct {
        const char *usual, *odd, *finding;
    } cases[] = {
        {USUAL_FRAME, "link@0 optimize@0 /@48 /@48 draw@48 /@50 eglSwapBuffers@51 /@64",
         "Frame 6 took 64 ms, against a typical 16 ms. link took 48 ms.* not usually called.* optimize."},
        {USUAL_FRAME, "draw@0 upload@0 /@26 /@26 eglSwapBuffers@27 /@40",
         "40 ms, against a typical 16 ms.* upload .from draw. took 26 ms.* 2 ms"},
        /* It is called typically, though by another path. */
        {USUAL_FRAME, "upload@0 /@35 eglSwapBuffers@35 /@48",
         "48 ms.* upload took 35 ms AND NOT is not usually called\\."},
        {USUAL_FRAME, "draw@0 /@2 eglSwapBuffers@99 /@112",
         "112 ms.* 97 ms passed between calls.* 1 ms"},
        {USUAL_FRAME, "draw@0 /@2 eglSwapBuffers@3 gcoOS_WaitSignal@3 /@32 /@32",
         "32 ms.* eglSwapBuffers waited 29 ms.* 13 ms"},
        /* The longer wait only follows from the missed refresh. */
        {"draw@0 /@12 eglSwapBuffers@13 /@16", "draw@0 /@19 eglSwapBuffers@20 /@32",
         "32 ms.* draw took 19 ms.* 12 ms"},
        {USUAL_FRAME,
         "a@0 /@1 b@1 /@2 c@2 /@3 d@3 /@4 e@4 /@5 f@5 /@6 g@6 /@7 eglSwapBuffers@8 /@21",
         "21 ms, against a typical 16 ms.* No one function"},
        {USUAL_FRAME, "rare@0 /@1 draw@1 /@3 eglSwapBuffers@4 /@17",
         "17 ms, as most do.* eglSwapBuffers waited 13 ms"},
        {"draw@0 /@29 eglSwapBuffers@30 /@40", "draw@0 /@29 eglSwapBuffers@30 /@40",
         "40 ms, as most do, though the budget is 16.7 ms.* draw took 29 ms"},
        {USUAL_FRAME, "eglSwapBuffers@1 /@2", "2 ms, against a typical 16 ms.$"},
    };
    for (gsize i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autoptr(RlScene) scene = scene_of(frames_with(cases[i].usual, cases[i].odd), NULL);
        const RlSubject subject = rl_scene_subject(scene, NULL);
        g_autofree char *finding =
            rl_frame_finding(&subject, ODD_FRAME - 1, RL_DEFAULT_BUDGET_NS, NULL, NULL);
        expect_says(finding, cases[i].finding);
    }
}

static void assert_finding(RlCapture *capture, const char *expected)
{
    g_autoptr(RlScene) scene = scene_of(capture, NULL);
    const RlPicture picture = {.scene = scene, .width = 900};
    g_autoptr(RlPage) page = page_of(&picture);
    expect_says(page->finding, expected);
}

static void test_range_findings(void)
{
    assert_finding(capture_from("a@0 /@1 load@1 /@3 load@3 /@508"), "^load took 505 ms.* 2 ms");
    assert_finding(capture_from("main@0 a@1 /@30 b@30 /@99 /@100"), "^b .from main.* 69 ms");
    assert_finding(capture_from("main@0 a@1 /@3 /@100"), "^main .*100 ms");
    assert_finding(capture_from("a@0 /@1 nanosleep@1 /@90 b@90 /@100"), "^b .* 10 ms");
    assert_finding(capture_from("a@0 /@0 b@0 /@1 c@1 /@1 d@2 /@2"),
                   "long enough for the clock to measure");
    assert_finding(frames_with(USUAL_FRAME, USUAL_FRAME), "^A typical frame takes 16 ms");
    assert_finding(frames_with(USUAL_FRAME, "link@0 /@19 eglSwapBuffers@19 /@32"),
                   "^Frame 6 took 32 ms.* link took 19 ms");
}

static void assert_title(const RlScene *scene, const char *expected)
{
    const RlPicture picture = {.scene = scene, .width = 900};
    g_autoptr(RlPage) page = page_of(&picture);
    g_assert_cmpstr(page->title, ==, expected);
    g_assert_cmphex(page->parts, ==, DEFAULT_PARTS | RL_PART_FRAMES);
}

static void test_picture_of_a_frame(void)
{
    g_autoptr(RlScene) scene = scene_of(frames_with(USUAL_FRAME, USUAL_FRAME), "6");
    for (RlAxisKind axis = RL_AXIS_SPREAD; axis <= RL_AXIS_ORDER; axis++) {
        rl_scene_set_axis(scene, axis);
        assert_title(scene, "file, frame 6");
    }
    rl_scene_set_axis(scene, RL_AXIS_TIME);
    rl_scene_set_view(scene, 95 * RL_MS, 114 * RL_MS);
    assert_title(scene, "file, frame 7");
    rl_scene_set_view(scene, 98 * RL_MS, 104 * RL_MS);
    assert_title(scene, "file");
    rl_scene_set_view(scene, 64 * RL_MS, 128 * RL_MS);
    assert_title(scene, "file");
    rl_scene_select_range(scene, &scene->asked);
    assert_title(scene, "file, frame 6");
    rl_scene_set_view(scene, 0, 48 * RL_MS);
    assert_title(scene, "file");
}

static int height_of(const RlPicture *picture)
{
    cairo_surface_t *image = rl_picture_render(picture, NULL);
    const int height = cairo_image_surface_get_height(image);
    g_assert_cmpint(cairo_image_surface_get_width(image), ==,
                    (gint64)picture->width * MAX(picture->scale, 1));
    cairo_surface_destroy(image);
    return height;
}

static void test_parts(void)
{
    static const char *const lists[] = {"finding",
                                        "finding,frames",
                                        "finding,frames,timeline",
                                        "finding,frames,timeline,counters",
                                        "finding,frames,timeline,counters,outline",
                                        "legend, finding,frames,timeline,counters,outline"};
    const char *frame = "gcoOS_Allocate@0 /@0 gcoOS_Free@1 /@1 eglSwapBuffers@3 /@16";
    g_autoptr(RlScene) scene = scene_of(frames_with(frame, frame), "6");
    RlPicture picture = {.scene = scene, .width = 900};
    int last = 0;
    for (gsize i = 0; i < G_N_ELEMENTS(lists); i++) {
        g_assert_true(rl_page_parse_parts(lists[i], &picture.parts, NULL));
        const int height = height_of(&picture);
        g_assert_cmpint(height, >, last);
        last = height;
    }
    g_assert_false(rl_page_parse_parts("", &picture.parts, NULL));
    g_assert_false(rl_page_parse_parts("outline,", &picture.parts, NULL));

    picture = (RlPicture){.kind = RL_PICTURE_OUTLINE, .scene = scene, .width = 900};
    g_autoptr(RlPage) page = page_of(&picture);
    g_assert_true(page->outline && !page->lanes && !(page->parts & RL_PART_FRAMES));
}

static guint count_lanes(const char *usual, const char *odd, const char *frame,
                         RlPictureParts parts)
{
    g_autoptr(RlScene) scene = scene_of(frames_with(usual, odd), frame);
    const RlPicture picture = {.scene = scene, .width = 900, .parts = parts};
    g_autoptr(RlPage) page = page_of(&picture);
    return page->lanes->n_counters;
}

#define TAKE "gcoOS_Allocate@1 /@1 "
#define GIVE "gcoOS_Free@2 /@2 "
#define SWAP "eglSwapBuffers@3 /@16"
#define SIX(words) words words words words words words

static void test_counter_lanes(void)
{
    const char *pair = TAKE GIVE SWAP, *leak = TAKE TAKE GIVE SWAP,
               *peak = SIX(TAKE) SIX(GIVE) SWAP;
    g_assert_cmpuint(count_lanes(pair, pair, NULL, 0), ==, 0);
    g_assert_cmpuint(count_lanes(pair, pair, "6", 0), ==, 0);
    g_assert_cmpuint(count_lanes(pair, pair, "6", RL_PART_COUNTERS), ==, 1);
    g_assert_cmpuint(count_lanes(pair, leak, NULL, 0), ==, 1);
    g_assert_cmpuint(count_lanes(pair, leak, "6", 0), ==, 1);
    g_assert_cmpuint(count_lanes(pair, leak, "6", RL_PART_TIMELINE), ==, 0);
    g_assert_cmpuint(count_lanes(pair, leak, "8", 0), ==, 0);
    g_assert_cmpuint(count_lanes(SWAP, leak, "8", 0), ==, 0);
    g_assert_cmpuint(count_lanes(pair, peak, NULL, 0), ==, 1);
    g_assert_cmpuint(count_lanes(peak, peak, NULL, 0), ==, 0);
}

#define EVENT "{\"ph\":\"X\",\"pid\":1,\"tid\":%d,\"name\":\"f\",\"ts\":%d,\"dur\":%d},"

static guint32 rows_of(const RlScene *scene, RlPictureParts parts, guint32 track)
{
    const RlPicture picture = {.scene = scene, .width = 900, .parts = parts};
    g_autoptr(RlPage) page = page_of(&picture);
    return page->lanes->rows[track];
}

static void test_tracks_take_little_room(void)
{
    g_autoptr(GString) json = g_string_new("[");
    for (int rank = 0; rank < 20; rank++)
        g_string_append_printf(json, EVENT, 1, 500000 + rank, (rank < 2 ? 100000 : 100) - 2 * rank);
    for (int rank = 0; rank < 3; rank++)
        g_string_append_printf(json, EVENT, 2, rank, 1000000 - 2 * rank);
    json->str[json->len - 1] = ']';
    g_autoptr(RlScene) scene = scene_of(load_string(json), NULL);
    const guint32 busy = rl_capture_track(scene->data->capture, 0)->n_ranks == 20 ? 0 : 1;
    g_assert_cmpuint(rows_of(scene, 0, busy), ==, 2);
    g_assert_cmpuint(rows_of(scene, RL_PART_TIMELINE, busy), ==, 20);
    g_assert_cmpuint(rows_of(scene, 0, !busy), ==, 3);
    rl_scene_set_view(scene, 400 * RL_MS, 700 * RL_MS);
    g_assert_cmpuint(rows_of(scene, 0, !busy), ==, 1);
    rl_scene_select(scene, (RlCallRef){busy, 9, 0});
    g_assert_cmpuint(rows_of(scene, 0, busy), ==, 10);
}

static void assert_margins_are_clear(cairo_surface_t *image)
{
    const int width = cairo_image_surface_get_width(image);
    for (int y = 0; y < cairo_image_surface_get_height(image); y++) {
        const guint32 *row = (void *)(cairo_image_surface_get_data(image) +
                                      (gsize)y * (gsize)cairo_image_surface_get_stride(image));
        for (int x = 0; x < RL_PAGE_MARGIN - 2; x++)
            g_assert_cmphex(row[x] & row[width - 1 - x] & 0xffffff, ==, 0xffffff);
    }
}

static void test_widths(void)
{
    static const int widths[] = {RL_PICTURE_MIN_WIDTH, RL_PICTURE_TRACKER_WIDTH, 1401};
    g_autofree char *name = g_strnfill(200, 'W');
    g_autofree char *odd = g_strdup_printf("%s@0 /@50 eglSwapBuffers@51 /@64", name);
    g_autoptr(RlScene) scene = scene_of(frames_with(USUAL_FRAME, odd), "6");
    for (gsize i = 0; i < G_N_ELEMENTS(widths); i++) {
        RlPicture picture = {.scene = scene, .title = name, .width = widths[i]};
        cairo_surface_t *image = rl_picture_render(&picture, NULL);
        assert_margins_are_clear(image);
        picture.scale = 2;
        g_assert_cmpint(height_of(&picture), ==, 2 * (gint64)cairo_image_surface_get_height(image));
        cairo_surface_destroy(image);
    }
}

static void test_cancelling(void)
{
    g_autoptr(RlScene) scene = scene_of(frames_with(USUAL_FRAME, USUAL_FRAME), "6");
    g_autoptr(GCancellable) cancellable = g_cancellable_new();
    g_autoptr(GError) error = NULL;
    g_cancellable_cancel(cancellable);
    const RlProgress progress = {.cancellable = cancellable};
    g_assert_null(rl_picture_render(
        &(RlPicture){.scene = scene, .width = 900, .progress = &progress}, &error));
    g_assert_error(error, G_IO_ERROR, G_IO_ERROR_CANCELLED);
}

static void test_outline_shows_the_selected_call(void)
{
    g_autoptr(GString) script = g_string_new("a@0 b@0 c@0 d@0 culprit@0 e@0 f@0 g@0");
    for (guint i = 0; i < 60; i++)
        g_string_append_printf(script, " leaf%u@%u /@%u", i, i, i + 1);
    g_string_append(script, " /@60 /@60 /@60 /@60 /@60 /@60 /@60 /@60");
    g_autoptr(RlScene) scene = scene_of(capture_from(script->str), NULL);
    rl_scene_select(scene, (RlCallRef){0, 4, 0});
    const RlPicture picture = {.scene = scene, .width = RL_PICTURE_TRACKER_WIDTH};
    g_autoptr(RlPage) page = page_of(&picture);
    g_autoptr(GArray) rows = rl_paths_rows(page->outline->paths, page->outline->shown);
    g_autofree char *text = rl_outline_rows_text(page->outline->paths, rows);
    assert_contains(text, "culprit");
}

static void test_path_skips_the_way_in(void)
{
    g_autoptr(RlScene) scene = scene_of(
        capture_from("start@0 run@0 invoke@0 call@0 worker@0 step@0 /@1 step@1 /@2 load@2 /@800 "
                     "step@800 /@801 /@1000 /@1000 /@1000 /@1000 /@1000"),
        NULL);
    g_autoptr(RlFindings) found = rl_scene_findings(scene, NULL, NULL, NULL);
    const GPtrArray *findings = found->all;
    g_autoptr(GString) paths = g_string_new(NULL);
    for (guint i = 0; i < findings->len; i++) {
        g_autofree char *path = rl_finding_path_text(findings->pdata[i]);
        g_string_append_printf(paths, "|%s|", path);
    }
    assert_contains(paths->str, "|… > worker > load|");
}

int main(int argc, char **argv)
{
    test_init(&argc, &argv);
    g_test_add_func("/page/frame-findings", test_frame_findings);
    g_test_add_func("/page/range-findings", test_range_findings);
    g_test_add_func("/page/picture-of-a-frame", test_picture_of_a_frame);
    g_test_add_func("/page/parts", test_parts);
    g_test_add_func("/page/counter-lanes", test_counter_lanes);
    g_test_add_func("/page/tracks-take-little-room", test_tracks_take_little_room);
    g_test_add_func("/page/widths", test_widths);
    g_test_add_func("/page/cancelling", test_cancelling);
    g_test_add_func("/page/selected-call", test_outline_shows_the_selected_call);
    g_test_add_func("/page/way-in", test_path_skips_the_way_in);
    return g_test_run();
}
