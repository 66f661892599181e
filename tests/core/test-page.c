/* The picture as a whole: its sentences, its parts, its lanes and its size. */
#include <rankline/export/page.h>
#include <rankline/findings/findings.h>

#include "../../src/export/breakdown-table.h"
#include "../../src/export/caption.h"
#include "found.h"
#include "shell.h"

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
        g_autoptr(RlFinding) of_frame =
            rl_finding_of_frame(&subject, ODD_FRAME - 1, RL_DEFAULT_BUDGET_NS, NULL, NULL);
        expect_says(of_frame->text, cases[i].finding);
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

/* `frame` counts from 1; 0 is none. */
static void assert_subject(const RlScene *scene, guint32 frame)
{
    const RlPicture picture = {.scene = scene, .width = 900};
    g_autoptr(RlPage) page = page_of(&picture);
    g_assert_cmpuint(page->frame + 1, ==, frame);
    g_assert_cmpstr(page->title, ==,
                    frame > 0    ? rl_short_text("Frame %u", frame).text
                    : page->lead ? page->lead->title
                                 : "file");
    expect_says(page->title, frame > 0 ? "^Frame" : "NOT ^Frame|, frame");
    g_assert_cmphex(page->parts, ==, DEFAULT_PARTS | RL_PART_FRAMES);
}

static void test_picture_of_a_frame(void)
{
    g_autoptr(RlScene) scene = scene_of(frames_with(USUAL_FRAME, USUAL_FRAME), "6");
    for (RlAxisKind axis = RL_AXIS_SPREAD; axis <= RL_AXIS_ORDER; axis++) {
        rl_scene_set_axis(scene, axis);
        assert_subject(scene, 6);
    }
    rl_scene_set_axis(scene, RL_AXIS_TIME);
    rl_scene_set_view(scene, 95 * RL_MS, 114 * RL_MS);
    assert_subject(scene, 7);
    rl_scene_set_view(scene, 98 * RL_MS, 104 * RL_MS);
    assert_subject(scene, 0);
    rl_scene_set_view(scene, 64 * RL_MS, 128 * RL_MS);
    assert_subject(scene, 0);
    rl_scene_select_range(scene, &scene->asked);
    assert_subject(scene, 6);
    rl_scene_set_view(scene, 0, 48 * RL_MS);
    assert_subject(scene, 0);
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
                                        "finding,frames,timeline,table",
                                        "finding,frames,timeline,table,counters",
                                        "finding,frames,timeline,table,counters,outline",
                                        "legend, finding,frames,timeline,table,counters,outline"};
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

static RlScene *scene_of_script(const char *script, RlOptions options)
{
    g_autoptr(RlCapture) capture = capture_of_script(script);
    RlScene *scene =
        rl_scene_new(capture, "file", &options, RL_WITH_FRAMES | RL_WITH_COUNTERS, NULL, NULL);
    g_assert_nonnull(scene);
    return scene;
}

/* A line for each row: "*" if it is blamed, its indented name, its detail and its figures. */
static char *table_text(const RlPage *page)
{
    GString *text = g_string_new(NULL);
    for (guint i = 0; page->table && i < page->table->count; i++) {
        const RlBreakdownRow *row = &page->table->rows[i];
        g_auto(RlBreakdownLine) line =
            rl_breakdown_line(page->table, page->scene->data->capture, i);
        g_string_append_printf(text, "%*s%s%s|%s|%s|%s|%s\n", (int)row->depth, "",
                               row->blamed ? "*" : "", line.name, line.detail ? line.detail : "",
                               line.figures[0].text, line.figures[1].text, line.figures[2].text);
    }
    return g_string_free(text, FALSE);
}

#define STUTTERS                                                                                   \
    "SWAP=0 100*{ draw=2 tidy=1 [30]link{ 30*optimize=1.5 emit=15 } [70]link{ emit=30 } =1 SWAP=12 }"
#define LOCK                                                                                             \
    "SWAP=0 60*{ paint{ lookup/pthread_mutex_lock=0.5 [30]lookup/pthread_mutex_lock=40 } SWAP=15.5 } | " \
    "usleep=464.5 refresh{ decode=39 upload=1 } usleep=400"
#define STALLS "main{ 80*{ poll=20 handle{ parse=1 [20]save/write=200 [60]save/write=100 } } }"
#define LEAK                                                                                       \
    "SWAP=0 80*{ clock/make/glGenTextures=1 speed{ make/glGenTextures=1 glDeleteTextures=1 } SWAP=13 }"
#define CREEP "SWAP=0 80*{ cross=1+0.5 draw=2 SWAP=1 }"

static void test_tables(void)
{
    static const char worst[] = "*link||1|60 ms|–\n"
                                " *optimize||30|45 ms|–\n"
                                " emit||1|15 ms|–\n"
                                "Waiting in eglSwapBuffers||1|12 ms|12 ms\n"
                                "Everything else||2|4 ms|4 ms\n";
    static const struct {
        const char *script, *finding, *frame, *title, *table;
    } cases[] = {
        {STUTTERS, "1", NULL, "Stutter: link", worst},
        {STUTTERS, "1", "70", "Stutter: link",
         "*link||1|30 ms|–\n"
         " *emit||1|30 ms|–\n"
         "Waiting in eglSwapBuffers||1|12 ms|12 ms\n"
         "Between calls|||1 ms|1 ms\n"
         "Everything else||2|3 ms|3 ms\n"},
        {STUTTERS, NULL, "worst", "Slow frame: link", worst},
        {"SWAP=0 60*{ map{ 3*marker=1 [30]27*marker=1 } [30]PRE=5 SWAP=13 }", "1", NULL,
         "Stutter: marker",
         "*marker|from map|3 → 30|30 ms|3 ms\n"
         "Waiting in eglSwapBuffers||1|13 ms|13 ms\n"
         "Pre-empted|||5 ms|–\n"},
        {"SWAP=0 60*{ draw=2 [30]=40 =1 SWAP=13 }", "1", NULL, "Stutter: time between calls",
         "*Between calls|||41 ms|1 ms\n"
         "Waiting in eglSwapBuffers||1|13 ms|13 ms\n"
         "Everything else||1|2 ms|2 ms\n"},
        {"SWAP=0 60*{ draw=2 [30]load=50 [1-29,31-60]nanosleep=13 SWAP=1 }", "1", NULL,
         "Stutter: load",
         "*load||1|50 ms|–\n"
         "Other waiting|||1 ms|14 ms\n"
         "Everything else||2|2 ms|2 ms\n"},
        {LOCK, "1", NULL, "Lock contention",
         "*Waiting in pthread_mutex_lock|from lookup|1 → 2|40.5 ms|500 µs\n"
         " *decode|meanwhile, on “t2 (2)”|1|39 ms|\n"
         "Waiting in eglSwapBuffers||1|15.5 ms|15.5 ms\n"},
        {"main{ 40*{ job{ parse=2 [20]save/write=200 } } }", "1", NULL, "Stall: save",
         "*save||1|200 ms|–\n"
         " *write||1|200 ms|–\n"
         "Everything else||1|2 ms|2 ms\n"},
        {LEAK, "1", NULL, "Leak: Textures",
         "*clock||80|0|80\n"
         "speed||80|80|0\n"},
        {CREEP, "1", NULL, "Frames grow: cross",
         "*cross||1|38.3 ms|3.25 ms\n"
         "Waiting in eglSwapBuffers||1|1 ms|1 ms\n"
         "Everything else||1|2 ms|2 ms\n"},
    };
    for (gsize i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autoptr(RlScene) scene =
            scene_of_script(cases[i].script, (RlOptions){.finding = (char *)cases[i].finding,
                                                         .frame = (char *)cases[i].frame});
        const RlPicture picture = {.scene = scene, .width = 900};
        g_autoptr(RlPage) page = page_of(&picture);
        g_autofree char *table = table_text(page);
        g_assert_cmpstr(page->title, ==, cases[i].title);
        g_assert_cmpstr(table, ==, cases[i].table);
        g_assert_true(page->lead->fault && !page->outline && page->parts & RL_PART_FRAMES);
        /* A trend is all in its chart. */
        g_assert_cmpint(page->lanes == NULL, ==, rl_finding_is_trend(page->lead));
    }
}

static void assert_table_says(const char *script, const char *patterns)
{
    g_autoptr(RlScene) scene = scene_of_script(script, (RlOptions){.finding = (char *)"1"});
    const RlPicture picture = {.scene = scene, .width = 900};
    g_autoptr(RlPage) page = page_of(&picture);
    g_autofree char *table = table_text(page);
    expect_says(table, patterns);
}

static void test_names_of_rows(void)
{
    assert_table_says("SWAP=0 60*{ draw=2 [30]save{ =30 OFF=20 PRE=10 } SWAP=14 }",
                      " of which blocked AND  of which pre-empted");
    assert_table_says("SWAP=0 60*{ draw=2 [30]`main::$_1::operator()() const`=60 SWAP=14 }",
                      "^.a lambda");
    /* It is much of a typical frame, but nothing in this one. */
    assert_table_says("SWAP=0 60*{ draw=2 [30]load=100 =1 SWAP=13 }",
                      "Everything else AND NOT Between calls");
}

/* Direct callees on one thread do not overlap. Time off the processor overlaps with them. */
static void assert_rows_hold_their_parts(const RlBreakdown *table)
{
    const RlBreakdownRow *end = table->rows + table->count;
    for (const RlBreakdownRow *row = table->rows; row < end; row++) {
        double callees_ns = 0;
        for (const RlBreakdownRow *part = row + 1; part < end && part->depth > row->depth; part++) {
            g_assert_cmpfloat(part->change.ns, <=, row->change.ns + 1);
            if (part->depth == row->depth + 1 && part->function != RL_NONE)
                callees_ns += part->change.ns;
        }
        g_assert_cmpfloat(callees_ns, <=, row->change.ns + 1);
    }
}

/* The remainder is found by subtraction, so here it is set against the calls that have no row. */
static void check_remainder(GRand *random)
{
    g_autoptr(GString) script = g_string_new("SWAP=0 20*{ [10]load=300");
    guint lengths[12];
    for (guint i = 0; i < G_N_ELEMENTS(lengths); i++)
        g_string_append_printf(script, " f%u=%u", i, lengths[i] = 1 + pick(random, i ? 9 : 200));
    g_autoptr(RlScene) scene =
        scene_of_script(g_string_append(script, " SWAP=0 }")->str, (RlOptions){0});
    const RlSubject subject = rl_scene_subject(scene, NULL);
    g_autoptr(RlFinding) finding =
        rl_finding_of_frame(&subject, 9, RL_DEFAULT_BUDGET_NS, NULL, NULL);
    const RlBreakdownRow *rows = finding->breakdown->rows,
                         *rest = &rows[finding->breakdown->count - 1];
    double ns = 0;
    for (guint i = 0; i < G_N_ELEMENTS(lengths); i++) {
        const guint32 function =
            rl_names_find(&subject.capture->facts->functions, rl_short_text("f%u", i).text);
        const RlBreakdownRow *row = rows;
        while (row < rest && row->function != function)
            row++;
        ns += row == rest ? (double)lengths[i] * RL_MS : 0;
    }
    g_assert_cmpint(rest->kind, ==, RL_ROW_REST);
    g_assert_cmpfloat_with_epsilon(rest->change.ns, ns, 2);
    g_assert_cmpfloat_with_epsilon(rest->change.usual_ns, ns, 2);
}

static void test_occurrence_is_shown_its_own_way(void)
{
    g_auto(Found) found =
        find_in(capture_of_script("SWAP=0 120*{ draw=2 [41-70,100]shade=30 SWAP=14 }"));
    const RlFinding *phase = found.all->pdata[0];
    g_assert_cmpuint(phase->occurrences->len, ==, 2);
    g_autoptr(RlFinding) lone = rl_finding_at(phase, 1);
    g_autoptr(RlFinding) back = rl_finding_at(lone, 0);
    g_assert_cmpint(lone->show, ==, RL_SHOW_CALL);
    g_assert_cmpint(back->show, ==, RL_SHOW_PATH);
    g_assert_cmpstr(back->text, ==, phase->text);
}

static void test_titles_tell_of_another_thread(void)
{
    g_auto(Found) start = find_in(capture_of_script(
        "init/pthread_mutex_lock=2000 60*{ draw=2 SWAP=14 } | decode=2000 usleep=900"));
    g_autofree char *text = found_text(&start);
    expect_says(text, "! Lock contention.* ran decode for 2 s of that time");
    g_auto(Found) creep = find_in(capture_of_script(
        "SWAP=0 80*{ pthread_mutex_lock=1+0.5 SWAP=3 } | 80*{ decode=1+0.5 usleep=3 }"));
    g_autofree char *grows = found_text(&creep);
    expect_says(grows, "! Lock contention.* grow steadily");
}

static void test_report_draws_a_finding_once(void)
{
    g_autoptr(GString) json = json_of_script(STUTTERS);
    g_free(test_path("r.json", json));
    assert_prints("rankline-cli export r.json --finding 1 -o r.html && grep -c '<img' r.html",
                  "1\n");
}

/* Any frame of a run of random calls, waits and pre-emption. */
static void check_rows_add_up(GRand *random)
{
    static const char *const words[] = {
        "a{",   "b{",   "c{",         "std::invoke{",       "}", "}", "d=", "e=", "=",
        "PRE=", "OFF=", "nanosleep=", "pthread_mutex_lock="};
    g_autoptr(GString) script = g_string_new("SWAP=0 20*{");
    guint depth = 0;
    for (guint i = 5 + pick(random, 60); i > 0; i--) {
        const char *word = words[pick(random, G_N_ELEMENTS(words))];
        if (g_str_has_suffix(word, "=")) {
            g_string_append_printf(script, " %s%s%u", pick(random, 3) ? "" : "[10]", word,
                                   1 + pick(random, 30));
        } else if (*word != '}' || depth > 0) {
            depth = *word == '}' ? depth - 1 : depth + 1;
            g_string_append_printf(script, " %s", word);
        }
    }
    for (; depth > 0; depth--)
        g_string_append(script, " }");
    g_autoptr(RlScene) scene =
        scene_of_script(g_string_append(script, " SWAP=1 }")->str, (RlOptions){0});
    const RlSubject subject = rl_scene_subject(scene, NULL);
    g_autoptr(RlFinding) finding =
        rl_finding_of_frame(&subject, 9, RL_DEFAULT_BUDGET_NS, NULL, NULL);
    assert_rows_hold_their_parts(finding->breakdown);
    double ns = 0, usual_ns = 0;
    for (guint i = 0; i < finding->breakdown->count; i++) {
        const RlBreakdownRow *row = &finding->breakdown->rows[i];
        ns += row->depth == 0 ? row->change.ns : 0;
        usual_ns += row->depth == 0 ? row->change.usual_ns : 0;
    }
    g_assert_cmpfloat_with_epsilon(ns, (double)rl_frames_get(subject.frames, 9)->duration_ns, 2);
    g_assert_cmpfloat_with_epsilon(usual_ns, (double)rl_frames_get(subject.frames, 4)->duration_ns,
                                   2);
}

static void test_other_occurrences(void)
{
    g_autoptr(RlScene) phase =
        scene_of_script("SWAP=0 120*{ draw=2 [41-80]shade=30 [50]shade=9 SWAP=14 }",
                        (RlOptions){.finding = (char *)"1", .frame = (char *)"50"});
    const RlPicture of_frame = {.scene = phase, .width = 900};
    g_autoptr(RlPage) page = page_of(&of_frame);
    g_assert_cmpstr(page->title, ==, "Slow phase: shade");
    expect_says(page->finding, "^Frame 50 took 55 ms.* shade took 39 ms");
    g_assert_cmpfloat(page->table->rows[0].change.ns, ==, 39 * RL_MS);

    g_autoptr(RlScene) stalls = scene_of_script(STALLS, (RlOptions){.finding = (char *)"1",
                                                                    .marker = (char *)RL_NO_MARKER,
                                                                    .from = (char *)"1440ms",
                                                                    .to = (char *)"1580ms"});
    const RlPicture of_call = {.scene = stalls, .width = 900};
    g_autoptr(RlPage) second = page_of(&of_call);
    expect_says(second->finding, "save took 100 ms");
    g_assert_cmpfloat(second->table->rows[0].change.ns, ==, 100 * RL_MS);
}

static void test_other_views_keep_the_outline(void)
{
    g_autoptr(RlScene) whole = scene_of_script(STUTTERS, (RlOptions){0});
    const RlPicture of_all = {.scene = whole, .width = 900};
    g_autoptr(RlPage) page = page_of(&of_all);
    g_assert_cmpstr(page->title, ==, "Stutter: link");
    g_assert_true(page->outline && !page->table);

    g_autoptr(RlScene) scene = scene_of_script(STUTTERS, (RlOptions){.finding = (char *)"1"});
    const RlPicture asked = {.kind = RL_PICTURE_OUTLINE, .scene = scene, .width = 900};
    g_autoptr(RlPage) outline = page_of(&asked);
    g_assert_true(outline->outline && !outline->table && !outline->lanes);
}

static void test_evidence_keeps_its_caveats(void)
{
    char hidden[] = "tidy";
    g_autoptr(RlScene) scene = scene_of_script(
        "TICK=1 " STUTTERS, (RlOptions){.finding = (char *)"1", .hide = (char *[]){hidden, NULL}});
    const RlPicture picture = {.scene = scene, .width = 900};
    g_autoptr(RlPage) page = page_of(&picture);
    g_autofree char *small_print = rl_caption_small_print(page, FALSE);
    expect_says(small_print, "Hidden: tidy AND ticks every 1 ms AND NOT Selected|axis");
}

static guint32 png_height(const char *path)
{
    cairo_surface_t *image = cairo_image_surface_create_from_png(path);
    const guint32 height = (guint32)cairo_image_surface_get_height(image);
    cairo_surface_destroy(image);
    return height;
}

/* A lock, deep in a recursion of long names on each side, among many threads and many other costs.
 */
static void test_evidence_fits(void)
{
    g_autofree char *name = g_strnfill(300, 'W');
    g_autoptr(GString) deep = g_string_new(NULL);
    for (guint rank = 0; rank < 60; rank++)
        g_string_append_printf(deep, "%s%u/", name, rank % 2);
    g_autoptr(GString) script = g_string_new("SWAP=0 30*{ SWAP=8 ");
    for (guint i = 0; i < 10; i++)
        g_string_append_printf(script, "[10,20]%s_%u/nanosleep=4 ", name, i);
    g_string_append_printf(
        script,
        "[10]%spthread_mutex_lock=100 [20]%sload%s=90 clock/glGenTextures=8 } | usleep=192 %sdecode%s=100 usleep=300",
        deep->str, deep->str, name, deep->str, name);
    for (guint i = 0; i < 40; i++)
        g_string_append(script, " | worker{ 30*{ usleep=20 step=1 } }");
    g_autoptr(GString) json = json_of_script(script->str);
    g_free(test_path("t.json", json));
    g_auto(Found) found = find_in(capture_of_script(script->str));
    g_autofree char *all = found_text(&found);
    expect_says(all, "Lock contention AND Stutter AND Leak");
    for (guint i = 0; i < 2 * (found.all->len + 1); i++) {
        g_autofree char *command = g_strdup_printf(
            "LANGUAGE=%s rankline-cli render t.json %s --width 900 --hide step -o p.png",
            i % 2 ? "ru" : "en",
            i < 2 ? "--frame worst" : rl_short_text("--finding %u", i / 2).text);
        assert_prints(command, "");
        g_autofree char *path = test_path("p.png", NULL);
        g_assert_cmpuint(png_height(path), >, 0);
        g_assert_cmpuint(png_height(path), <=, RL_EVIDENCE_HEIGHT);
    }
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
    g_test_add_func("/page/tables", test_tables);
    test_add_property("/page/rows-add-up", check_rows_add_up, 200);
    test_add_property("/page/remainder", check_remainder, 50);
    g_test_add_func("/page/names-of-rows", test_names_of_rows);
    g_test_add_func("/page/occurrence-is-shown-its-own-way", test_occurrence_is_shown_its_own_way);
    g_test_add_func("/page/titles-tell-of-another-thread", test_titles_tell_of_another_thread);
    g_test_add_func("/page/report-draws-a-finding-once", test_report_draws_a_finding_once);
    g_test_add_func("/page/other-occurrences", test_other_occurrences);
    g_test_add_func("/page/other-views", test_other_views_keep_the_outline);
    g_test_add_func("/page/caveats", test_evidence_keeps_its_caveats);
    g_test_add_func("/page/evidence-fits", test_evidence_fits);
    return g_test_run();
}
