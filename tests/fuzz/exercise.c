#include "exercise.h"

#include <rankline/analysis/stats.h>
#include <rankline/export/picture.h>
#include <rankline/formats/write.h>
#include <rankline/render/overview.h>

#define WIDTH 160
#define HEIGHT 200
/* A listing or a folded stack is as long as its rank, by nature. */
#define MAX_WRITTEN_RANKS 300U

static void paint(RlPainter *painter, RlScene *scene, const RlFlameView *flame)
{
    cairo_surface_t *image = cairo_image_surface_create(CAIRO_FORMAT_RGB24, WIDTH, HEIGHT);
    cairo_t *cr = cairo_create(image);
    const RlLayout layout = rl_layout_for_window(scene, WIDTH, HEIGHT);
    rl_painter_begin(painter, cr, FALSE);
    rl_paint_timeline(painter, &layout);
    rl_paint_overview(painter, scene, NULL, WIDTH);
    rl_paint_legend(painter, 0, 0, WIDTH, 1);
    if (flame)
        rl_paint_flame(painter, flame, 0, WIDTH, HEIGHT);
    for (int y = 0; y < HEIGHT; y += 17) {
        const RlHit hit = rl_layout_hit(&layout, 100, y);
        if (hit.kind == RL_HIT_CALL)
            rl_scene_select(scene, hit.call);
    }
    g_assert_cmpint(cairo_status(cr), ==, CAIRO_STATUS_SUCCESS);
    cairo_destroy(cr);
    cairo_surface_destroy(image);
}

static void write_table(RlOutput *output, RlTable *table)
{
    rl_table_write(table, output, RL_TABLE_TEXT, 5);
    rl_table_write(table, output, RL_TABLE_CSV, 5);
    rl_table_unref(table);
}

static void analyse(const RlScene *scene, const RlSubject *subject)
{
    g_autoptr(RlOutput) output = rl_output_open("/dev/null", NULL, NULL);
    g_autoptr(RlComparison) comparison = rl_comparison_new(
        subject, &(RlSubject){scene->data->capture, scene->asked, scene->data->frames},
        RL_DEFAULT_BUDGET_NS, NULL, NULL);
    write_table(output, rl_table_ref(comparison->table));
    write_table(output, rl_stats_table(scene->data->capture, &subject->range, FALSE, NULL));
    write_table(output, rl_frames_table(subject, scene->view.budget_ns));
    write_table(output, rl_counters_table(scene->counters, subject, NULL));
    rl_findings_free(rl_scene_findings(scene, &subject->range, NULL, NULL));
    rl_findings_free(rl_scene_findings(scene, NULL, NULL, NULL));
    if (rl_frames_count(scene->data->frames) > 0)
        write_table(output, rl_frames_explain(subject, 0, RL_DEFAULT_BUDGET_NS, NULL, NULL));
    if (scene->data->capture->n_calls > 0)
        g_ptr_array_unref(
            rl_function_detail_new(scene->data->capture, &subject->range, 0, FALSE, NULL, NULL));
    if (scene->data->capture->n_ranks <= MAX_WRITTEN_RANKS)
        rl_write_listing(output, scene->data->capture, &subject->range,
                         &(RlListingStyle){{RL_SINCE_SIBLING, RL_UNITS_PLAIN}, TRUE, TRUE, TRUE});
    rl_write_chrome(output, scene->data->capture, &subject->range, TRUE, NULL);
    rl_write_database(output, scene->data->capture, 0, &subject->range, NULL);
}

static void explore(RlScene *scene, guint choice)
{
    g_autoptr(RlPainter) painter = rl_painter_new(scene->data->capture);
    g_autoptr(RlFlame) flame =
        rl_flame_new(scene->data->capture, &scene->asked, (RlWeight)(choice % 2),
                     (gboolean)(choice / 2 % 2), NULL, NULL);
    paint(painter, scene, &(RlFlameView){flame, 0, (double)flame->total, NULL});
    rl_scene_set_axis(scene, (RlAxisKind)(choice % 3));
    rl_scene_zoom(scene, choice % 5 / 4.0, choice % 7 ? 3 : 1e7);
    if (rl_call_exists(scene->selected))
        rl_scene_reveal(scene, scene->selected);
    const RlRange visible = rl_scene_visible(scene);
    g_auto(RlNote) note = {0};
    g_autoptr(GArray) notes = rl_notes_new();
    rl_scene_select_range(scene, &visible);
    rl_scene_draft_note(scene, &note);
    rl_note_set_text(&note, "note");
    rl_notes_put(notes, &note);
    g_array_unref(rl_scene_set_notes(scene, notes));
    paint(painter, scene, NULL);
    const RlSubject subject = rl_scene_subject(scene, NULL);
    analyse(scene, &subject);

    g_auto(RlOptions) options = {0};
    rl_scene_describe(scene, (gboolean)(choice % 2), &options);
    RlScene *again = rl_scene_new(scene->data->source, "", &options, 0, NULL, NULL);
    g_clear_pointer(&again, rl_scene_free);
}

gboolean exercise(const guint8 *data, gsize length, const char *format)
{
    g_autoptr(GBytes) bytes = g_bytes_new_static(data, length);
    g_autoptr(RlCapture) capture =
        rl_load_bytes(bytes, (RlListingMode)(length % 8 < 4 ? length % 4 : 0), NULL, NULL);
    if (!capture || (format && !g_str_equal(format, capture->facts->format)))
        return FALSE;
    g_strfreev(rl_facts_notice_messages(capture->facts));
    g_auto(RlOptions) options = {.highlight = g_strdup("a"),
                                 .marker = g_strdup(length % 2 ? "*" : NULL),
                                 .hide = length % 11 < 4 ? g_strsplit("*e*", ",", -1) : NULL};
    g_autoptr(RlScene) scene =
        rl_scene_new(capture, "", &options, RL_WITH_FRAMES | RL_WITH_COUNTERS, NULL, NULL);
    if (scene)
        explore(scene, (guint)length);
    return TRUE;
}
