#include <math.h>
#include <rankline/export/picture.h>

#include "simulate.h"
#include "support.h"

#define WIDTH 672
#define COLUMNS (WIDTH - RL_GUTTER_WIDTH)

/* Parses `arguments` as a shell would; the first two words are the program and the file. */
static RlScene *scene_for(RlCapture *capture, const char *arguments)
{
    g_auto(RlOptions) options = {0};
    g_auto(GStrv) words = NULL;
    g_autoptr(GError) error = NULL;
    g_autoptr(GOptionContext) context = g_option_context_new(NULL);
    rl_options_add_entries(&options, context,
                           RL_OPTIONS_SCOPE | RL_OPTIONS_VIEW | RL_OPTIONS_TIMES);
    g_assert_true(g_shell_parse_argv(arguments, NULL, &words, NULL) &&
                  g_option_context_parse_strv(context, &words, NULL));
    RlScene *scene = rl_scene_new(capture, "<b>&\".database", &options,
                                  RL_WITH_FRAMES | RL_WITH_COUNTERS, NULL, &error);
    g_assert_no_error(error);
    return scene;
}

static RlScene *random_view(GRand *random, RlCapture *capture, const char *arguments)
{
    RlScene *scene = scene_for(capture, arguments);
    rl_scene_set_axis(scene, (RlAxisKind)pick(random, 3));
    const double centre = rl_axis_position(
        &scene->axis, 0, pick(random, rl_capture_track(scene->data->capture, 0)->n_records));
    const double width = rl_axis_end(&scene->axis) / pow(10, g_rand_double(random) * 3);
    rl_scene_set_view(scene, centre - width / 2, centre + width / 2);
    return scene;
}

static void check_axes(GRand *random)
{
    g_autoptr(Naive) naive = naive_new(random, 300);
    const RlFacts *facts = naive->capture->facts;
    for (RlAxisKind kind = RL_AXIS_SPREAD; kind <= RL_AXIS_ORDER; kind++) {
        const RlAxis axis = {naive->capture, kind, 0};
        double last = -1;
        guint32 first_of_tick = 0;
        for (guint32 record = 0; record < naive->ticks->len; record++) {
            const double position = rl_axis_position(&axis, 0, record),
                         time = (double)(NAIVE_TICK(naive, record) - facts->start_ns);
            first_of_tick = NAIVE_TICK(naive, record) > NAIVE_TICK(naive, first_of_tick)
                                ? record
                                : first_of_tick;
            g_assert_true(kind == RL_AXIS_TIME ? position == time : position > last);
            g_assert_true(kind != RL_AXIS_SPREAD ||
                          (position >= time && position < time + (double)rl_spread_width(facts)));
            g_assert_cmpfloat(position, <, rl_axis_end(&axis));
            g_assert_cmpuint(rl_axis_record(&axis, 0, position, pick(random, 999)), ==,
                             kind == RL_AXIS_TIME ? first_of_tick : record);
            g_assert_cmpint(rl_axis_mark(&axis, position).ns, ==, NAIVE_TICK(naive, record));
            last = position;
        }
    }
}

static void check_switching_axes(GRand *random)
{
    g_autoptr(Naive) naive = naive_new(random, 300);
    g_autoptr(RlScene) scene = random_view(random, naive->capture, "rankline file");
    const RlRange before = rl_scene_visible(scene);
    for (guint i = 0; i < 4; i++) {
        rl_scene_set_axis(scene, (RlAxisKind)pick(random, 3));
        const RlRange after = rl_scene_visible(scene);
        const guint32 slack = scene->axis.kind == RL_AXIS_TIME ? RL_NONE / 2 : 1;
        g_assert_cmpuint(before.from.record + 1 - after.from.record, <=, slack + 1);
        g_assert_cmpuint(after.to.record + 1 - before.to.record, <=, slack + 1);
    }
}

static int boxes_of(const RlLayout *layout, guint32 rank, RlBox *boxes)
{
    guint32 edges[COLUMNS + 1];
    rl_columns_first_records(&layout->columns, &layout->scene->axis, 0, edges);
    return rl_timeline_boxes(layout->scene, &layout->columns, edges, 0, rank, boxes);
}

static const RlBox *box_at(const RlBox *boxes, int count, double x)
{
    for (int i = 0; i < count; i++)
        if (boxes[i].left <= x && x < boxes[i].right)
            return &boxes[i];
    return NULL;
}

static void check_boxes_and_hits(GRand *random)
{
    g_autoptr(Naive) naive = naive_new(random, 1500);
    g_autoptr(RlScene) scene = random_view(random, naive->capture, "rankline file");
    const RlLayout layout = rl_layout_for_window(scene, WIDTH, 2000);
    const guint32 rank = pick(random, MIN(naive->capture->n_ranks, 3));
    RlBox boxes[COLUMNS];
    const int count = boxes_of(&layout, rank, boxes);
    for (int i = 0; i < count; i++)
        g_assert_true(boxes[i].left >= (i ? boxes[i - 1].right : 0) &&
                      boxes[i].right > boxes[i].left && boxes[i].right <= COLUMNS);
    for (guint i = 0; i < naive->calls->len; i++) {
        const NaiveCall *call = NAIVE_CALL(naive, i);
        const double left =
            rl_columns_x(&layout.columns, rl_axis_position(&scene->axis, 0, call->enter));
        const double right =
            rl_columns_x(&layout.columns, rl_axis_position(&scene->axis, 0, call->leave));
        if (call->rank != rank || left < 0.01 || right >= COLUMNS - 1)
            continue;
        /* Every call has a box where it begins, and a wide one has its own. */
        g_assert_true(box_at(boxes, count, left + 1e-4) || box_at(boxes, count, left - 1e-4));
        if (right - left < 4)
            continue;
        const double middle = (left + right) / 2;
        const RlBox *box = box_at(boxes, count, middle);
        const RlHit hit = rl_layout_hit(&layout, RL_GUTTER_WIDTH + middle,
                                        layout.top + (rank + 0.5) * RL_ROW_HEIGHT);
        g_assert_cmpstr(rl_capture_function(scene->data->capture, box->function), ==,
                        test_names[call->name]);
        g_assert_cmpint(box->kind, ==,
                        call->end > call->start ? RL_BOX_MEASURED : RL_BOX_ZERO_LENGTH);
        g_assert_cmpint(hit.kind, ==, RL_HIT_CALL);
        g_assert_cmpuint(rl_capture_call(scene->data->capture, hit.call)->enter, ==, call->enter);
    }
}

static void check_panning_does_not_shimmer(GRand *random)
{
    g_autoptr(RlCapture) capture = rl_simulate(
        &(RlSimulation){
            .shape = RL_SHAPE_GLES, .seed = g_rand_int(random), .calls = 30000, .tick_ns = RL_MS},
        NULL);
    g_autoptr(RlScene) scene =
        scene_for(capture, "rankline file --from 100ms --to 400ms --highlight Upload");
    RlBox before[COLUMNS], after[COLUMNS];
    RlLayout layout = rl_layout_for_window(scene, WIDTH, 400);
    const int count = boxes_of(&layout, 2, before), shift = 1 + (int)pick(random, 50);
    rl_scene_set_view(scene, scene->from + shift * layout.columns.width,
                      scene->to + shift * layout.columns.width);
    layout = rl_layout_for_window(scene, WIDTH, 400);
    const int new_count = boxes_of(&layout, 2, after);
    for (const RlBox *old = before; old < before + count; old++) {
        const RlBox *new = box_at(after, new_count, old->left - shift);
        if (old->left > shift + 1 && old->right < COLUMNS)
            g_assert_true(new &&new->right == old->right - shift &&new->function ==
                          old->function &&new->kind == old->kind &&new->flags == old->flags);
    }
}

static char *command_for(const RlScene *scene)
{
    g_auto(RlOptions) options = {0};
    rl_scene_describe(scene, FALSE, &options);
    return rl_options_command(&options, "it's here");
}

static void annotate(RlScene *scene, const char *text)
{
    g_auto(RlNote) note = {0};
    g_autoptr(GArray) notes = rl_notes_copy(scene->notes);
    g_assert_true(rl_scene_draft_note(scene, &note));
    rl_note_set_text(&note, text);
    rl_notes_put(notes, &note);
    g_autoptr(GArray) unplaced = rl_scene_set_notes(scene, notes);
    g_assert_cmpuint(unplaced->len, ==, 0);
}

/* Hiding and showing again comes back to the same view, and to the same selection. */
static void check_the_view_outlives_hiding(GRand *random)
{
    g_autoptr(Naive) naive = naive_new(random, 300);
    g_autoptr(RlScene) scene = random_view(random, naive->capture, "rankline file");
    rl_scene_select(
        scene, rl_call_at_record(naive->capture, 0,
                                 pick(random, rl_capture_track(naive->capture, 0)->n_records)));
    const RlRange range = random_range(random, naive->capture);
    rl_scene_select_range(scene, &range);
    g_autoptr(RlDataset) fewer =
        rl_dataset_new(naive->capture, "",
                       &(RlOptions){.hide = (char *[]){(char *)"gcoOS_*", NULL}}, 0, NULL, NULL);
    g_autoptr(RlScene) hidden = rl_scene_with_dataset(scene, fewer);
    g_assert_cmpint(rl_call_exists(hidden->selected), !=,
                    g_str_has_prefix(rl_call_name(naive->capture, scene->selected), "gcoOS_"));
    g_autoptr(RlScene) again = rl_scene_with_dataset(hidden, scene->data);
    g_assert_true(rl_call_equal(again->selected, scene->selected));
    g_assert_cmpuint(again->range.from.record, ==, range.from.record);
    g_assert_cmpuint(again->range.to.record, ==, range.to.record);
    g_assert_cmpfloat_with_epsilon(again->from, scene->from, (scene->to - scene->from) / 1000);
    g_assert_cmpfloat_with_epsilon(again->to, scene->to, (scene->to - scene->from) / 1000);
}

static void check_commands_reopen_the_view(GRand *random)
{
    g_autoptr(Naive) naive = naive_new(random, 300);
    g_autoptr(RlScene) scene =
        random_view(random, naive->capture,
                    pick(random, 2) ? "rankline file --hide 'gcoOS_*' --highlight '<b>' --units ns"
                                    : "rankline file");
    rl_scene_select(scene, rl_call_at_record(
                               scene->data->capture, 0,
                               pick(random, rl_capture_track(scene->data->capture, 0)->n_records)));
    annotate(scene, "it's $HOME; \"да\" = ..");
    const gboolean has_range = g_rand_boolean(random);
    const RlRange range = random_range(random, scene->data->capture);
    rl_scene_select_range(scene, has_range ? &range : NULL);
    annotate(scene, "second");
    g_autofree char *command = command_for(scene);
    g_autoptr(RlScene) again = scene_for(naive->capture, command);
    g_assert_cmpint(again->axis.kind, ==, scene->axis.kind);
    g_assert_cmpfloat_with_epsilon(again->from, scene->from, (scene->to - scene->from) / 5000);
    g_assert_cmpfloat_with_epsilon(again->to, scene->to, (scene->to - scene->from) / 5000);
    g_assert_cmpuint(again->data->capture->n_calls, ==, scene->data->capture->n_calls);
    g_assert_cmpstr(again->view.pattern, ==, scene->view.pattern);
    g_assert_cmpuint(again->notes->len, ==, scene->notes->len);
    if (scene->view.has_range) {
        g_assert_cmpuint(again->range.from.record, ==, scene->range.from.record);
        g_assert_cmpuint(again->range.to.record, ==, scene->range.to.record);
        g_assert_cmpint(again->range.from.ns, ==, scene->range.from.ns);
        g_assert_cmpint(again->range.to.ns, ==, scene->range.to.ns);
    } else {
        g_assert_true(rl_call_equal(again->selected, scene->selected));
    }
    g_assert_cmpstr(rl_scene_selected_note(again)->text, ==, "second");
}

static GString *write_picture(const RlPicture *picture, RlExportFormat format)
{
    RlOutput *output = open_output();
    g_assert_true(format == RL_EXPORT_HTML ? rl_report_write(picture, output, NULL, NULL)
                                           : rl_picture_write(picture, format, output, NULL));
    return finish_output(output);
}

static void assert_well_formed(const GString *xml)
{
    g_autoptr(GMarkupParseContext) parser =
        g_markup_parse_context_new(&(GMarkupParser){0}, 0, NULL, NULL);
    g_assert_true(g_markup_parse_context_parse(parser, xml->str, (gssize)xml->len, NULL) &&
                  g_markup_parse_context_end_parse(parser, NULL));
}

static void test_names_stay_text(void)
{
    static const char *const signatures[] = {[RL_EXPORT_PNG] = "\x89PNG",
                                             [RL_EXPORT_SVG] = "<?xml",
                                             [RL_EXPORT_PDF] = "%PDF",
                                             [RL_EXPORT_HTML] = "<!DOCTYPE html>"};
    g_autoptr(RlCapture) capture = capture_from("<b>&\"@0 名前\xff@1 /@2 /@3");
    g_autoptr(RlCapture) blank = capture_from(".@0 名前\xff@1 /@2 /@3");
    g_autoptr(RlScene) scene =
        scene_for(capture, "rankline file --note '@0=<b>note' --highlight '<b>' --hide '<b>x'");
    g_autoptr(RlScene) other =
        scene_for(blank, "rankline file --note '@0=<b>note' --highlight '<b>' --hide '<b>x'");
    for (RlExportFormat format = 0; format < G_N_ELEMENTS(signatures); format++) {
        if (!signatures[format])
            continue;
        g_autoptr(GString) file = write_picture(
            &(RlPicture){.scene = scene, .title = "<b>", .width = 800, .range = scene->asked},
            format);
        g_autoptr(GString) without = write_picture(
            &(RlPicture){.scene = other, .title = "<b>", .width = 800, .range = other->asked},
            format);
        g_assert_true(g_str_has_prefix(file->str, signatures[format]));
        g_assert_cmpuint(file->len, !=, without->len);
        if (format == RL_EXPORT_SVG)
            assert_well_formed(file);
        if (format == RL_EXPORT_SVG || format == RL_EXPORT_HTML)
            g_assert_null(strstr(file->str, "<b>"));
        if (format == RL_EXPORT_HTML)
            g_assert_true(strstr(file->str, "&lt;b&gt;note") && !strstr(file->str, "<script") &&
                          !strstr(file->str, "http:"));
    }
}

/* Size follows pixels, so what matters is that every column of every row is in use. */
static void test_vector_pictures_stay_small(void)
{
    for (RlShape shape = RL_SHAPE_GLES; shape <= RL_SHAPE_MANY; shape++) {
        g_autoptr(RlCapture) capture = rl_simulate(
            &(RlSimulation){.shape = shape, .seed = 1, .calls = 300000, .tick_ns = 1}, NULL);
        g_autoptr(RlScene) scene = scene_for(capture, "rankline file --axis order");
        for (guint zoom = 0; zoom < 3; zoom++, rl_scene_zoom(scene, 0.5, 14)) {
            g_autoptr(GString) svg =
                write_picture(&(RlPicture){.scene = scene, .width = 1920}, RL_EXPORT_SVG);
            g_assert_cmpuint(svg->len, <, 2000000);
        }
    }
}

static guint32 colour_inside(cairo_surface_t *image, const RlLayout *layout, RlCallRef call)
{
    const RlScene *scene = layout->scene;
    const int x =
        RL_GUTTER_WIDTH +
        (int)rl_columns_x(
            &layout->columns,
            rl_axis_position(&scene->axis, 0, rl_capture_call(scene->data->capture, call)->leave)) -
        8;
    const guint32 *pixels = (void *)cairo_image_surface_get_data(image);
    return pixels[(layout->top + 10) * WIDTH + x] & 0xffffff;
}

static void test_zero_length_looks_different(void)
{
    g_autoptr(RlCapture) capture = capture_from("f@0 /@0 f@0 /@1");
    g_autoptr(RlScene) scene = scene_for(capture, "rankline file");
    g_autoptr(RlPainter) painter = rl_painter_new(capture);
    const RlLayout layout = rl_layout_for_window(scene, WIDTH, 200);
    cairo_surface_t *image = cairo_image_surface_create(CAIRO_FORMAT_RGB24, WIDTH, 200);
    cairo_t *cr = cairo_create(image);
    rl_painter_begin(painter, cr, FALSE);
    rl_paint_timeline(painter, &layout);
    cairo_destroy(cr);
    const guint32 pale = colour_inside(image, &layout, (RlCallRef){0, 0, 0}),
                  solid = colour_inside(image, &layout, (RlCallRef){0, 0, 1});
    g_assert_cmphex(pale, <, 0xffffff);
    for (guint shift = 0; shift < 24; shift += 8)
        g_assert_cmpuint(pale >> shift & 0xff, >=, solid >> shift & 0xff);
    g_assert_cmphex(pale, !=, solid);
    cairo_surface_destroy(image);
}

int main(int argc, char **argv)
{
    test_init(&argc, &argv);
    test_add_property("/render/axes", check_axes, 40);
    test_add_property("/render/switching-axes", check_switching_axes, 100);
    test_add_property("/render/boxes-and-hits", check_boxes_and_hits, 120);
    test_add_property("/render/panning-does-not-shimmer", check_panning_does_not_shimmer, 10);
    test_add_property("/render/commands-reopen-the-view", check_commands_reopen_the_view, 200);
    test_add_property("/render/the-view-outlives-hiding", check_the_view_outlives_hiding, 200);
    g_test_add_func("/render/names-stay-text", test_names_stay_text);
    g_test_add_func("/render/vector-pictures-stay-small", test_vector_pictures_stay_small);
    g_test_add_func("/render/zero-length-looks-different", test_zero_length_looks_different);
    return g_test_run();
}
