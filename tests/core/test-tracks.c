/* How tracks are named, arranged, sized and scrolled to. */
#include <rankline/render/timeline.h>
#include <rankline/view/arrangement.h>

#include "../../src/render/timeline-private.h"
#include "support.h"

#define WIDTH 1000
#define HEIGHT 400

static RlScene *scene_with(RlCapture *capture, const RlOptions *options)
{
    g_autoptr(GError) error = NULL;
    RlScene *scene = rl_scene_new(capture, "test", options, RL_WITH_FRAMES, NULL, &error);
    g_assert_no_error(error);
    return scene;
}

static RlCapture *three_frames(void)
{
    return capture_from("eglSwapBuffers@0 /@1 a@1 /@3 eglSwapBuffers@3 /@9 b@9 /@9 a@9 /@12 "
                        "eglSwapBuffers@12 /@20 a@20 /@21 eglSwapBuffers@21 /@30 b@30 /@31");
}

static void test_selected_frame(void)
{
    g_autoptr(RlCapture) capture = three_frames();
    for (char **hidden = (char *[]){"none", "b", "a", "eglSwapBuffers", NULL}; *hidden; hidden++) {
        g_autoptr(RlScene) scene =
            scene_with(capture, &(RlOptions){.hide = (char *[]){*hidden, NULL}});
        const RlDataset *data = scene->data;
        g_assert_cmpuint(rl_scene_selected_frame(scene), ==, RL_NONE);
        for (guint32 index = 0; index < 3; index++) {
            const RlRange frame = rl_frames_range(data->frames, data->capture, index, index);
            g_auto(RlOptions) stored = {0};
            rl_scene_select_range(scene, &frame);
            g_assert_cmpuint(rl_scene_selected_frame(scene), ==, index);
            rl_scene_describe(scene, FALSE, &stored);
            g_autoptr(RlScene) restored = scene_with(capture, &stored);
            g_assert_cmpuint(rl_scene_selected_frame(restored), ==, index);
        }
        const RlRange two = rl_frames_range(data->frames, data->capture, 0, 1);
        rl_scene_select_range(scene, &two);
        g_assert_cmpuint(rl_scene_selected_frame(scene), ==, RL_NONE);
    }
}

static void test_apply_again(void)
{
    g_autoptr(RlCapture) capture = three_frames();
    g_autoptr(RlScene) scene = scene_with(capture, &(RlOptions){0});
    g_auto(RlOptions) before = {0}, after = {0};
    rl_scene_describe(scene, FALSE, &before);
    g_assert_true(rl_scene_apply(scene,
                                 &(RlOptions){.frame = "2",
                                              .select = "@2",
                                              .highlight = "a",
                                              .at_least = "1ms",
                                              .collapse = (char *[]){"1", NULL}},
                                 NULL));
    g_assert_true(rl_scene_apply(scene, &before, NULL));
    rl_scene_describe(scene, FALSE, &after);
    g_assert_true(rl_options_equal(&before, &after, RL_OPTIONS_SCOPE | RL_OPTIONS_VIEW));
}

/* Threads 0 to 99 are in process 1, threads 100 to 199 in process 2, and so on. */
static void add_span(GString *json, guint tid, const char *name, double start, double length)
{
    g_string_append_printf(json, "{'ph':'X','pid':%u,'tid':%u,'name':'%s','ts':%.3f,'dur':%.3f},",
                           tid / 100 + 1, tid, name, start, length);
}

static RlCapture *load_events(GString *json)
{
    /* Under AddressSanitizer, g_string_replace() is quadratic. */
    g_strdelimit(g_string_append(json, "{}]")->str, "'", '"');
    return load_string(json);
}

/* Each thread has four wrapper ranks, ten jobs below them, and in its first job 20 ranks of
 * hairlines. */
static RlCapture *pool_of(guint threads)
{
    g_autoptr(GString) json = g_string_new("[");
    for (guint tid = 1; tid <= threads; tid++) {
        g_string_append_printf(
            json, "{'ph':'M','pid':1,'tid':%u,'name':'thread_name','args':{'name':'%s'}},", tid,
            tid % 2 ? "Worker" : "Реестр");
        for (int rank = 0; rank < 4; rank++)
            add_span(json, tid, "wrapper", rank, 10000 - 2 * rank);
        for (int job = 0; job < 10; job++)
            add_span(json, tid, "job", 100 + job * 990, 800);
        for (int rank = 0; rank < 20; rank++)
            add_span(json, tid, "hair", 200 + rank * 0.01, 1 - rank * 0.02);
    }
    return load_events(json);
}

static void assert_shown(const RlScene *scene, const char *expected)
{
    g_autoptr(GString) text = g_string_new(NULL);
    for (guint i = 0; i < scene->shown->len; i++)
        g_string_append_printf(text, "%u", g_array_index(scene->shown, guint32, i) + 1);
    g_assert_cmpstr(text->str, ==, expected);
}

static void assert_rows(RlRankSpan rows, guint32 first, guint32 end)
{
    g_assert_cmpuint(rows.first, ==, first);
    g_assert_cmpuint(rows.first + rows.count, ==, end);
}

static RlHit hit_at(const RlScene *scene, double x, double y)
{
    const RlLayout layout = rl_layout_for_window(scene, WIDTH, HEIGHT);
    return rl_layout_hit(&layout, x, y);
}

/* Whether any pixel of the window is on that rank of the track. */
static gboolean can_click(const RlScene *scene, guint32 track, guint32 rank, double position)
{
    const RlLayout layout = rl_layout_for_window(scene, WIDTH, HEIGHT);
    for (int y = 0; y < HEIGHT; y++) {
        const RlHit hit =
            rl_layout_hit(&layout, RL_GUTTER_WIDTH + rl_columns_x(&layout.columns, position), y);
        if (hit.kind == RL_HIT_CALL && hit.call.track == track && hit.call.rank == rank)
            return TRUE;
    }
    return FALSE;
}

static void assert_names(const char *events, const char *expected)
{
    g_autoptr(GString) json = g_string_new(events), names = g_string_new(NULL);
    g_string_replace(json, "SPAN", "'ph':'X','name':'a','ts':0,'dur':1", 0);
    g_string_replace(json, "THREAD", "'ph':'M','name':'thread_name'", 0);
    g_string_replace(json, "PROCESS", "'ph':'M','name':'process_name'", 0);
    g_string_replace(json, "'", "\"", 0);
    g_autoptr(RlCapture) capture = load_string(json);
    for (guint32 i = 0; i < capture->tracks->len; i++)
        g_string_append_printf(names, "%s;", rl_capture_track(capture, i)->name);
    g_assert_cmpstr(names->str, ==, expected);
}

static void test_names_say_nothing_twice(void)
{
    /* uftrace, with a thread and then with a child process. */
    assert_names(
        "[{PROCESS,'pid':7,'args':{'name':'[7] hmi'}},{THREAD,'pid':7,'args':{'name':'[7] hmi'}},"
        "{PROCESS,'pid':8,'args':{'name':'[8] io'}},{THREAD,'pid':8,'args':{'name':'[8] io'}},"
        "{SPAN,'pid':7},{SPAN,'pid':7,'tid':8}]",
        "hmi (7);io (8);");
    assert_names(
        "[{PROCESS,'pid':7,'args':{'name':'[7] hmi'}},{THREAD,'pid':7,'args':{'name':'[7] hmi'}},"
        "{SPAN,'pid':7},{SPAN,'pid':9}]",
        "hmi (7);thread 9;");
    assert_names(
        "[{PROCESS,'pid':1,'args':{'name':'Browser'}},{THREAD,'pid':1,'tid':1,'args':{'name':'Main'}},"
        "{THREAD,'pid':1,'tid':2,'args':{'name':'Raster/2'}},"
        "{SPAN,'pid':1,'tid':1},{SPAN,'pid':1,'tid':2},{SPAN,'pid':3,'tid':2}]",
        "Browser: Main (1);Browser 1: Raster/2;3: thread 2;");
}

static void test_all_threads_are_seen(void)
{
    g_autoptr(RlCapture) capture = pool_of(4);
    g_autoptr(RlScene) scene = scene_with(capture, &(RlOptions){0});
    rl_heights_settle(scene, WIDTH, HEIGHT, -1);
    for (guint32 track = 0; track < 4; track++)
        g_assert_true(can_click(scene, track, 4, 5.5 * RL_MS));
    const RlLayout layout = rl_layout_for_window(scene, WIDTH, HEIGHT);
    g_assert_cmpfloat(rl_layout_content_height(&layout), <=, HEIGHT - layout.top);

    rl_heights_settle(scene, WIDTH, 250, -1);
    g_assert_true(scene->heights.rows[3].first == 4 && scene->heights.rows[3].count == 1);

    rl_scene_expand_track(scene, 1, TRUE);
    rl_heights_settle(scene, WIDTH, HEIGHT, -1);
    g_assert_cmpuint(scene->heights.rows[1].count, ==, 25);
    rl_scene_set_view(scene, 5 * RL_MS, 9 * RL_MS);
    g_assert_cmpuint(scene->heights.rows[1].count, ==, 25);
    rl_heights_settle(scene, WIDTH, HEIGHT, -1);
    g_assert_cmpuint(scene->heights.rows[1].count, ==, 5);
}

static void test_matches_have_rows(void)
{
    g_autoptr(RlCapture) capture = pool_of(4);
    g_autoptr(RlScene) scene = scene_with(capture, &(RlOptions){.highlight = "hair"});
    rl_heights_settle(scene, WIDTH, HEIGHT, -1);
    assert_rows(scene->heights.rows[3], 3, 25);
}

static void rearrange(GRand *random, RlScene *scene)
{
    const guint32 tracks = scene->data->source->tracks->len;
    for (guint i = pick(random, 12); i > 0; i--) {
        const guint32 track = pick(random, tracks), kind = pick(random, 6);
        if (kind == 0)
            rl_scene_pin_track(scene, track, TRUE);
        else if (kind == 1)
            rl_scene_expand_track(scene, track, TRUE);
        else if (kind == 2)
            rl_scene_collapse_track(scene, track, TRUE);
        else
            rl_scene_move_track(scene, track, pick(random, tracks));
    }
    rl_scene_filter_tracks(scene, pick(random, 3) ? NULL : "work");
}

static void look_anywhere(GRand *random, RlScene *scene)
{
    const double from = pick(random, 2) ? 0 : g_rand_double_range(random, 0, 9e6);
    rl_scene_set_view(scene, from, from + g_rand_double_range(random, 3e5, 1e7));
}

static void check_pointer_keeps_its_row(GRand *random)
{
    g_autoptr(RlCapture) capture = pool_of(2 + pick(random, 20));
    g_autoptr(RlScene) scene = scene_with(capture, &(RlOptions){0});
    rearrange(random, scene);
    rl_heights_settle(scene, WIDTH, HEIGHT, -1);
    scene->view.scroll = pick(random, 900);
    for (int step = 0; step < 20; step++) {
        const double y = 44 + pick(random, HEIGHT - 44);
        look_anywhere(random, scene);
        const RlHit before = hit_at(scene, 500, y);
        rl_heights_settle(scene, WIDTH, HEIGHT, y);
        const RlHit after = hit_at(scene, 500, y);
        if (before.kind != RL_HIT_NOTHING)
            g_assert_true(after.kind == before.kind && rl_call_equal(after.call, before.call));
    }
}

static void check_a_jump_shows_its_row(GRand *random)
{
    g_autoptr(RlCapture) capture = pool_of(2 + pick(random, 20));
    g_autoptr(RlScene) scene = scene_with(capture, &(RlOptions){0});
    rearrange(random, scene);
    for (int step = 0; step < 10; step++) {
        const RlCallRef call = {pick(random, capture->tracks->len), pick(random, 25), 0};
        rl_scene_select(scene, call);
        rl_scene_reveal(scene, call);
        rl_heights_settle(scene, WIDTH, HEIGHT, -1);
        const RlLayout layout = rl_layout_for_window(scene, WIDTH, HEIGHT);
        scene->view.scroll = rl_layout_scroll_to(&layout, call.track, call.rank);
        const RlRange range = rl_range_of_call(capture, call);
        g_assert_true(
            can_click(scene, call.track, call.rank,
                      MAX(range.from.at, scene->from) + (scene->to - scene->from) / 1000));
    }
}

static void check_arrangement_survives_options(GRand *random)
{
    g_autoptr(RlCapture) capture = pool_of(2 + pick(random, 12));
    g_autoptr(RlScene) scene = scene_with(capture, &(RlOptions){0});
    g_auto(RlOptions) options = {0};
    rearrange(random, scene);
    rl_scene_describe(scene, FALSE, &options);
    g_autoptr(RlScene) again = scene_with(capture, &options);
    const gsize tracks = capture->tracks->len;
    g_assert_cmpmem(again->view.order, tracks * sizeof(guint32), scene->view.order,
                    tracks * sizeof(guint32));
    g_assert_cmpmem(again->view.tracks, tracks * sizeof(RlTrackView), scene->view.tracks,
                    tracks * sizeof(RlTrackView));
    g_assert_cmpmem(again->view.collapsed, tracks, scene->view.collapsed, tracks);
}

static void test_arrangement(void)
{
    g_autoptr(RlCapture) capture = pool_of(6);
    g_autoptr(RlScene) scene = scene_with(
        capture, &(RlOptions){.track_order = "(6), 2-3,2", .pin = (char *[]){"4", NULL}});
    assert_shown(scene, "462315");
    rl_scene_move_track(scene, 0, 2);
    assert_shown(scene, "462135");
    rl_scene_move_track(scene, 5, 3);
    assert_shown(scene, "642135");
    rl_scene_pin_track(scene, 5, FALSE);
    rl_scene_filter_tracks(scene, "WORK");
    assert_shown(scene, "4135");
    rl_scene_seek(scene, 1, 0);
    assert_shown(scene, "42135");
    g_assert_true(rl_scene_apply(scene, &(RlOptions){.from = "1ms"}, NULL));
    assert_shown(scene, "4135");
    rl_scene_reset_tracks(scene);
    rl_scene_filter_tracks(scene, "реестр");
    assert_shown(scene, "246");
    g_assert_false(rl_scene_apply(scene, &(RlOptions){.track_order = "3,9-12"}, NULL));
    assert_shown(scene, "312456");
}

static void test_titles_and_pins_stay(void)
{
    g_autoptr(RlCapture) capture = pool_of(30);
    g_autoptr(RlScene) scene = scene_with(capture, &(RlOptions){.pin = (char *[]){"9", NULL},
                                                                .expand = (char *[]){"1", NULL},
                                                                .scroll = "130"});
    rl_heights_settle(scene, WIDTH, HEIGHT, -1);
    const RlLayout layout = rl_layout_for_window(scene, WIDTH, HEIGHT);
    const RlHit pinned = hit_at(scene, 300, layout.top + 5),
                stuck = hit_at(scene, 300, layout.top + layout.pinned + 5);
    g_assert_cmpfloat(layout.scroll, ==, 130);
    g_assert_true(pinned.kind == RL_HIT_TRACK && pinned.call.track == 8);
    g_assert_true(stuck.kind == RL_HIT_TRACK && stuck.call.track == 0);
}

static void test_a_picture_shows_the_selection(void)
{
    g_autoptr(RlCapture) capture = pool_of(30);
    g_autoptr(RlScene) scene = scene_with(capture, &(RlOptions){.select = "@0/20"});
    const RlLayout layout = rl_layout_for_lanes(scene, WIDTH, NULL);
    const double y = rl_layout_row_top(&layout, scene->selected) - layout.scroll;
    g_assert_true(y >= 0 && y + RL_ROW_HEIGHT <= layout.height - layout.top);
}

static guint32 colour_in_title(const RlScene *scene, int x)
{
    const RlLayout layout = rl_layout_for_window(scene, WIDTH, HEIGHT);
    cairo_surface_t *image = cairo_image_surface_create(CAIRO_FORMAT_RGB24, WIDTH, HEIGHT);
    cairo_t *cr = cairo_create(image);
    g_autoptr(RlPainter) painter = rl_painter_new(scene->data->capture);
    rl_painter_begin(painter, cr, FALSE);
    rl_paint_timeline(painter, &layout);
    cairo_surface_flush(image);
    const guint32 *pixels = (void *)cairo_image_surface_get_data(image);
    const guint32 colour = pixels[(layout.top + RL_TRACK_HEADER_HEIGHT) * WIDTH + x] & 0xffffff;
    cairo_destroy(cr);
    cairo_surface_destroy(image);
    return colour;
}

static void test_collapsed_activity(void)
{
    g_autoptr(RlCapture) capture = pool_of(2);
    g_autoptr(RlScene) scene = scene_with(
        capture, &(RlOptions){.from = "3.5ms", .to = "4.5ms", .collapse = (char *[]){"1", NULL}});
    /* In two jobs, and between them. */
    g_assert_cmphex(colour_in_title(scene, 300), ==, colour_in_title(scene, 800));
    g_assert_cmphex(colour_in_title(scene, 300), !=, colour_in_title(scene, 500));
}

static void test_a_step_zooms_least(void)
{
    g_autoptr(RlCapture) capture = pool_of(1);
    g_autoptr(RlScene) scene = scene_with(capture, &(RlOptions){.from = "0ms", .to = "2ms"});
    rl_scene_approach(scene, (RlCallRef){0, 4, 2});
    g_assert_cmpfloat_with_epsilon(scene->to - scene->from, 2e6, 1);
    g_assert_cmpfloat_with_epsilon(scene->to, 2.88e6, 1e5);
    rl_scene_approach(scene, (RlCallRef){0, 5, 0});
    g_assert_cmpfloat_with_epsilon(scene->to - scene->from, 250e3, 1);
    g_assert_true(scene->from < 200e3 && scene->to > 201e3);
    rl_scene_approach(scene, (RlCallRef){0, 0, 0});
    g_assert_cmpfloat_with_epsilon(scene->to - scene->from, 250e3, 1);
}

static guint32 top_rank_in_picture(const RlScene *scene, RlLaneChoice choice)
{
    const RlRange range = rl_scene_visible(scene);
    g_autofree RlLanes *lanes = rl_lanes_choose(scene, &range, WIDTH, choice);
    const RlLayout layout = rl_layout_for_lanes(scene, WIDTH, lanes);
    RlHit hit = {0};
    for (int y = 0; y < layout.height && hit.kind != RL_HIT_CALL; y++)
        hit = rl_layout_hit(&layout, WIDTH / 2.0, y);
    g_assert_cmpint(hit.kind, ==, RL_HIT_CALL);
    return hit.call.rank;
}

static void test_a_picture_folds_wrappers(void)
{
    g_autoptr(RlCapture) capture = pool_of(2);
    g_autoptr(RlScene) scene = scene_with(capture, &(RlOptions){0});
    g_assert_cmpuint(top_rank_in_picture(scene, RL_LANES_READABLE_RANKS), ==, 3);
    g_assert_cmpuint(top_rank_in_picture(scene, RL_LANES_ALL_RANKS), ==, 0);
    g_autoptr(RlScene) sought = scene_with(capture, &(RlOptions){.highlight = "wrapper"});
    g_assert_cmpuint(top_rank_in_picture(sought, RL_LANES_READABLE_RANKS), ==, 0);
    /* The job fills this view, but it is no wrapper. */
    g_autoptr(RlScene) near = scene_with(capture, &(RlOptions){.from = "150us", .to = "850us"});
    g_assert_cmpuint(top_rank_in_picture(near, RL_LANES_READABLE_RANKS), ==, 3);
}

/* In the file's order: one that only waits, one that hardly works, one that works a little, a busy
 * one, a third idle one, one that does nothing but draw the frames, and the busiest, of another
 * process. */
static RlCapture *mixed_threads(void)
{
    g_autoptr(GString) json = g_string_new("[");
    add_span(json, 1, "loop", 0, 9000);
    add_span(json, 1, "poll", 1, 8998);
    add_span(json, 2, "tick", 0, 10);
    add_span(json, 3, "some", 0, 1000);
    add_span(json, 4, "much", 0, 6000);
    add_span(json, 5, "tick", 0, 10);
    for (int frame = 0; frame < 3; frame++)
        add_span(json, 6, "eglSwapBuffers", frame * 3000, 10);
    add_span(json, 101, "most", 0, 9000);
    return load_events(json);
}

static guint count_idle_rows(const RlScene *scene)
{
    const RlLayout layout = rl_layout_for_window(scene, WIDTH, HEIGHT);
    guint count = 0;
    for (RlLaneBox lane = {0}; rl_layout_next_lane(&layout, &lane);)
        count += rl_layout_hit(&layout, 40, layout.top + lane.top + 5).kind == RL_HIT_IDLE_TRACKS;
    return count;
}

static void test_busy_threads_come_first(void)
{
    g_autoptr(RlCapture) capture = mixed_threads();
    g_autoptr(RlScene) scene = scene_with(capture, &(RlOptions){0});
    assert_shown(scene, "6437251");
    g_assert_cmpuint(scene->n_idle, ==, 3);
    g_assert_cmpuint(count_idle_rows(scene), ==, 1);
    g_assert_false(rl_scene_is_arranged(scene));
    g_assert_false(can_click(scene, 0, 0, 5 * RL_MS));

    rl_scene_seek(scene, 0, 0);
    assert_shown(scene, "6437125");
    g_assert_true(can_click(scene, 0, 0, 5 * RL_MS));
    g_assert_false(can_click(scene, 1, 0, 5000));
    rl_scene_open_idle_tracks(scene, TRUE);
    g_assert_true(can_click(scene, 1, 0, 5000));

    /* What the user calls a wait is no work either. */
    g_autoptr(RlScene) waits = scene_with(capture, &(RlOptions){.wait = (char *[]){"much", NULL}});
    g_assert_cmpuint(waits->n_idle, ==, 4);
}

static void test_reading_is_no_work(void)
{
    g_autoptr(GString) json = g_string_new("[");
    add_span(json, 1, "read", 0, 9000);
    add_span(json, 2, "crunch", 0, 3000);
    g_autoptr(RlCapture) capture = load_events(json);
    g_autoptr(RlScene) scene = scene_with(capture, &(RlOptions){0});
    g_assert_cmpuint(scene->data->busiest, ==, 1);
}

static void test_hiding_weighs_nothing_again(void)
{
    g_autoptr(RlCapture) capture = mixed_threads();
    g_autoptr(RlScene) scene = scene_with(capture, &(RlOptions){0});
    char *names[] = {(char *)"much", NULL};
    g_autoptr(RlDataset) hidden =
        rl_dataset_renew(scene->data, &(RlOptions){.hide = names}, NULL, NULL);
    g_autoptr(RlDataset) waits =
        rl_dataset_renew(scene->data, &(RlOptions){.wait = names}, NULL, NULL);
    g_assert_true(hidden->frames == scene->data->frames && hidden->order[0] == 5 &&
                  !hidden->idle[3]);
    g_assert_true(waits->frames != scene->data->frames && waits->idle[3]);
}

static void test_few_rows_skip_plumbing(void)
{
    g_autoptr(GString) json = g_string_new("[");
    static const char *const names[] = {"std::_Function_handler::_M_invoke", "index", "parse",
                                        "scan"};
    for (guint tid = 1; tid <= 4; tid++) {
        add_span(json, tid, "Pool::work", 0, 10000);
        for (int job = 0; job < 10; job++)
            for (int rank = 0; rank < 4; rank++)
                add_span(json, tid, names[rank], 10 + job * 990 + rank, 900 - 2 * rank);
    }
    g_autoptr(RlCapture) capture = load_events(json);
    g_autoptr(RlScene) scene = scene_with(capture, &(RlOptions){0});
    rl_heights_settle(scene, WIDTH, 340, -1);
    assert_rows(scene->heights.rows[3], 2, 4);
}

static void test_title_parts(void)
{
    g_autoptr(RlCapture) capture = pool_of(2);
    g_autoptr(RlScene) scene = scene_with(capture, &(RlOptions){0});
    g_autoptr(RlPainter) painter = rl_painter_new(capture);
    rl_heights_settle(scene, WIDTH, HEIGHT, -1);
    const RlLayout layout = rl_layout_for_window(scene, WIDTH, HEIGHT);
    g_assert_cmpint(rl_layout_title_part(&layout, painter, 0, 40), ==, RL_TITLE_NAME);
    g_assert_cmpint(rl_layout_title_part(&layout, painter, 0, 200), ==, RL_TITLE_RANKS);
    g_assert_cmpint(rl_layout_title_part(&layout, painter, 0, 700), ==, RL_TITLE_NAME);
    g_assert_cmpint(rl_layout_title_part(&layout, painter, 0, WIDTH - 5), ==, RL_TITLE_MENU);
    rl_scene_collapse_track(scene, 0, TRUE);
    g_assert_cmpint(rl_layout_title_part(&layout, painter, 0, 200), ==, RL_TITLE_NAME);
}

static void test_a_given_order_holds(void)
{
    g_autoptr(RlCapture) capture = mixed_threads();
    g_autoptr(RlScene) scene = scene_with(capture, &(RlOptions){.track_order = "1"});
    g_auto(RlOptions) stored = {0}, plain = {0};
    assert_shown(scene, "1234567");
    g_assert_cmpuint(count_idle_rows(scene), ==, 0);
    rl_scene_describe(scene, FALSE, &stored);
    g_assert_cmpstr(stored.track_order, ==, "1");
    g_assert_true(rl_scene_apply(scene, &(RlOptions){.pin = (char *[]){"5", NULL}}, NULL));
    assert_shown(scene, "5643721");
    rl_scene_describe(scene, FALSE, &plain);
    g_assert_null(plain.track_order);
    rl_scene_filter_tracks(scene, "thread");
    g_assert_cmpuint(count_idle_rows(scene), ==, 0);
}

static void test_wrappers_stay_folded(void)
{
    g_autoptr(RlCapture) capture = pool_of(2);
    g_autoptr(RlScene) scene = scene_with(capture, &(RlOptions){.from = "3ms", .to = "6ms"});
    const RlCallRef job = {1, 4, 4};
    rl_scene_select(scene, job);
    rl_scene_reveal(scene, job);
    rl_heights_settle(scene, WIDTH, HEIGHT, -1);
    assert_rows(scene->heights.rows[1], 3, 5);
    rl_scene_expand_track(scene, 1, TRUE);
    rl_heights_settle(scene, WIDTH, HEIGHT, -1);
    assert_rows(scene->heights.rows[1], 0, 5);
    rl_scene_select(scene, (RlCallRef){0, 1, 0});
    rl_heights_settle(scene, WIDTH, HEIGHT, -1);
    assert_rows(scene->heights.rows[0], 1, 5);
}

/* Thirty threads. The one that draws waits for a lock at rank 15 in one frame, while the last is at
 * work at rank 15. */
static RlCapture *deep_lock(void)
{
    g_autoptr(GString) json = g_string_new("[");
    for (int frame = 0; frame < 40; frame++)
        add_span(json, 1, "eglSwapBuffers", frame * 16000 + (frame > 20 ? 90000 : 0), 15000);
    for (guint tid = 2; tid < 30; tid++)
        for (int job = 0; job < 700; job++)
            add_span(json, tid, "poll", job * 1000, 500);
    for (int rank = 0; rank < 16; rank++) {
        add_span(json, 1, rank < 15 ? "draw" : "pthread_mutex_lock", 336000 + rank,
                 89000 - 2 * rank);
        add_span(json, 30, rank < 15 ? "load" : "decode", 335500 + rank, 89400 - 2 * rank);
    }
    return load_events(json);
}

static void test_both_ends_of_a_lock_are_seen(void)
{
    g_autoptr(RlCapture) capture = deep_lock();
    g_autoptr(RlScene) scene = scene_with(
        capture,
        &(RlOptions){.finding = "1", .track_order = "2-15,1", .collapse = (char *[]){"1", NULL}});
    g_assert_true(scene->finding->waiter.track == 0 && scene->finding->call.track == 29);
    const RlRange range = rl_scene_visible(scene);
    g_autofree RlLanes *lanes = rl_lanes_choose(scene, &range, WIDTH, RL_LANES_EVIDENCE);
    const RlLayout picture = rl_layout_for_lanes(scene, WIDTH, lanes);
    guint32 rows = 0;
    for (RlLaneBox lane = {0}; rl_layout_next_lane(&picture, &lane); rows += lane.ranks)
        g_assert_true((lane.track == 0 || lane.track == 29) && lane.first_rank + lane.ranks == 16);
    g_assert_cmpuint(rows, ==, 12);

    rl_scene_seek_evidence(scene);
    rl_heights_settle(scene, WIDTH, HEIGHT, -1);
    g_assert_true(can_click(scene, 0, 15, 380 * RL_MS));
    g_assert_true(can_click(scene, 29, 15, 380 * RL_MS));
}

static void test_a_click_moves_no_evidence(void)
{
    g_autoptr(RlCapture) capture = deep_lock();
    g_autoptr(RlScene) scene =
        scene_with(capture, &(RlOptions){.finding = "1", .track_order = "2-15,1"});
    rl_scene_select(scene, (RlCallRef){0, 14, 0});
    rl_scene_leave_finding(scene);
    rl_heights_settle(scene, WIDTH, HEIGHT, -1);
    g_assert_null(scene->finding);
    g_assert_true(can_click(scene, 29, 15, 380 * RL_MS));
    rl_scene_seek(scene, 0, 0);
    g_assert_cmpuint(g_array_index(scene->shown, guint32, 0), ==, 1);
}

static void test_a_selected_lock_has_its_waker(void)
{
    g_autoptr(RlCapture) capture = deep_lock();
    g_autoptr(RlScene) scene = scene_with(capture, &(RlOptions){0});
    const RlCallRef lock = {0, 15, 0};
    RlWakeUp found;
    rl_scene_select(scene, lock);
    g_assert_true(rl_scene_find_wake_up(scene, &found, NULL, NULL));
    g_assert_true(rl_call_equal(found.waiter, lock));
    g_assert_cmpuint(found.waker.track, ==, 29);
    rl_scene_select(scene, (RlCallRef){29, 15, 0});
    g_assert_true(rl_scene_find_wake_up(scene, &found, NULL, NULL));
    g_assert_false(rl_call_exists(found.waker));
}

static void test_a_finding_folds_every_wrapper(void)
{
    g_autoptr(GString) json = g_string_new("[");
    add_span(json, 1, "main", 0, 730000);
    for (int frame = 0; frame < 40; frame++)
        add_span(json, 1, "eglSwapBuffers", 1 + frame * 16000 + (frame > 20 ? 90000 : 0), 15000);
    add_span(json, 1, "link", 336000, 89000);
    g_autoptr(RlCapture) capture = load_events(json);
    g_autoptr(RlScene) scene = scene_with(capture, &(RlOptions){.finding = "1"});
    rl_heights_settle(scene, WIDTH, HEIGHT, -1);
    assert_rows(scene->heights.rows[0], 1, 2);
    rl_scene_expand_track(scene, 0, TRUE);
    rl_heights_settle(scene, WIDTH, HEIGHT, -1);
    assert_rows(scene->heights.rows[0], 0, 2);
}

static void test_evidence_without_a_call(void)
{
    g_autoptr(RlCapture) capture = mixed_threads();
    for (int framed = FALSE; framed <= TRUE; framed++) {
        g_autoptr(RlScene) scene =
            scene_with(capture, &(RlOptions){.marker = framed ? NULL : "none"});
        const RlRange range = rl_scene_visible(scene);
        g_autofree RlLanes *lanes = rl_lanes_choose(scene, &range, WIDTH, RL_LANES_EVIDENCE);
        for (guint32 track = 0; track < 7; track++)
            g_assert_cmpuint(lanes->rows[track], ==, track == (framed ? 5 : 6));
    }
}

static void assert_counter_lanes(RlScene *scene, const char *expected)
{
    g_autoptr(GString) text = g_string_new(NULL);
    rl_heights_settle(scene, WIDTH, HEIGHT, -1);
    const RlLayout layout = rl_layout_for_window(scene, WIDTH, HEIGHT);
    for (RlLaneBox lane = {0}; rl_layout_next_lane(&layout, &lane);)
        g_string_append_printf(text, "%s%s;",
                               lane.series    ? lane.series->name
                               : lane.counter ? lane.counter->name
                                              : "track",
                               lane.height == RL_TALL_COUNTER_HEIGHT ? " (tall)" : "");
    g_assert_cmpstr(text->str, ==, expected);
}

static void test_quiet_lanes_are_dropped(void)
{
    g_autoptr(GString) json = g_string_new("[");
    for (int i = 0; i < 200; i++) {
        add_span(json, 1, "take", i * 1000, 100);
        add_span(json, 1, "give", i * 1000 + 500, 100);
        g_string_append_printf(
            json, "{'ph':'C','pid':1,'name':'n','ts':%d,'args':{'flat':7,'flicker':%d,'step':%d}},",
            i * 1000, i % 2, i < 100 ? 0 : 50);
    }
    g_autoptr(RlCapture) capture = load_events(json);
    g_autoptr(RlScene) scene = scene_with(capture, &(RlOptions){.to = "20ms"});
    g_autoptr(GPtrArray) rules =
        rl_counter_rules_parse("[Own]\nadd=take\nsubtract=give\n", -1, NULL);
    scene->counters = rl_counters_new(capture, rules, NULL, NULL);
    assert_counter_lanes(scene, "track;Own;n step (1);");

    RlFinding finding = {
        .call = RL_NO_CALL_RECORD, .waiter = RL_NO_CALL_RECORD, .counter = "n flat (1)"};
    scene->leading = &finding;
    assert_counter_lanes(scene, "n flat (1) (tall);track;Own;n step (1);");
    scene->leading = NULL;
}

int main(int argc, char **argv)
{
    test_init(&argc, &argv);
    g_test_add_func("/tracks/selected-frame", test_selected_frame);
    g_test_add_func("/tracks/apply-again", test_apply_again);
    g_test_add_func("/tracks/names-say-nothing-twice", test_names_say_nothing_twice);
    g_test_add_func("/tracks/all-threads-are-seen", test_all_threads_are_seen);
    g_test_add_func("/tracks/matches-have-rows", test_matches_have_rows);
    g_test_add_func("/tracks/arrangement", test_arrangement);
    g_test_add_func("/tracks/titles-and-pins-stay", test_titles_and_pins_stay);
    g_test_add_func("/tracks/a-picture-shows-the-selection", test_a_picture_shows_the_selection);
    g_test_add_func("/tracks/a-picture-folds-wrappers", test_a_picture_folds_wrappers);
    g_test_add_func("/tracks/collapsed-activity", test_collapsed_activity);
    g_test_add_func("/tracks/a-step-zooms-least", test_a_step_zooms_least);
    g_test_add_func("/tracks/busy-threads-come-first", test_busy_threads_come_first);
    g_test_add_func("/tracks/a-given-order-holds", test_a_given_order_holds);
    g_test_add_func("/tracks/wrappers-stay-folded", test_wrappers_stay_folded);
    g_test_add_func("/tracks/both-ends-of-a-lock-are-seen", test_both_ends_of_a_lock_are_seen);
    g_test_add_func("/tracks/reading-is-no-work", test_reading_is_no_work);
    g_test_add_func("/tracks/hiding-weighs-nothing-again", test_hiding_weighs_nothing_again);
    g_test_add_func("/tracks/few-rows-skip-plumbing", test_few_rows_skip_plumbing);
    g_test_add_func("/tracks/title-parts", test_title_parts);
    g_test_add_func("/tracks/a-click-moves-no-evidence", test_a_click_moves_no_evidence);
    g_test_add_func("/tracks/a-selected-lock-has-its-waker", test_a_selected_lock_has_its_waker);
    g_test_add_func("/tracks/a-finding-folds-every-wrapper", test_a_finding_folds_every_wrapper);
    g_test_add_func("/tracks/evidence-without-a-call", test_evidence_without_a_call);
    g_test_add_func("/tracks/quiet-lanes-are-dropped", test_quiet_lanes_are_dropped);
    test_add_property("/tracks/pointer-keeps-its-row", check_pointer_keeps_its_row, 100);
    test_add_property("/tracks/a-jump-shows-its-row", check_a_jump_shows_its_row, 100);
    test_add_property("/tracks/arrangement-survives-options", check_arrangement_survives_options,
                      100);
    return g_test_run();
}
