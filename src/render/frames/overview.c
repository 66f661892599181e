/* Paints the overview of the whole capture. */
#include <math.h>

#include "chart.h"

/* Each track costs a search for every bar, so the bars widen by a pixel for every so many. */
#define TRACKS_PER_PIXEL 20U
#define MAX_TRACKS 128U
#define MATCH_HEIGHT 5
#define BARS_BOTTOM (RL_OVERVIEW_HEIGHT - 6)
#define BARS_HEIGHT (BARS_BOTTOM - MATCH_HEIGHT - 2)
#define LEAST_RANGE_WIDTH 4
#define LABEL_LEFT 12
#define LABEL_TOP 6
#define LABEL_STEP 17

static RlPixelColumns whole_columns(const RlScene *scene, int width)
{
    return rl_columns_for(0, rl_axis_end(&scene->axis), width - RL_GUTTER_WIDTH);
}

static void add_bar(RlPainter *painter, int column, int width, double share)
{
    const double height = ceil(BARS_HEIGHT * MIN(share, 1));
    cairo_rectangle(painter->cr, RL_GUTTER_WIDTH + column, BARS_BOTTOM - height, width, height);
}

/* How many records each column holds; on Order, where that is constant, how much time; in a
 * sampled profile, how many threads have a sample. */
static void paint_activity(RlPainter *painter, const RlScene *scene, int width, gboolean with_bars)
{
    const guint32 tracks = MIN(scene->data->capture->tracks->len, MAX_TRACKS);
    const int count = MAX((width - RL_GUTTER_WIDTH) / (int)(1 + tracks / TRACKS_PER_PIXEL), 1);
    const double step = (double)(width - RL_GUTTER_WIDTH) / count;
    const RlPixelColumns columns = rl_columns_for(0, rl_axis_end(&scene->axis), count);
    g_autofree guint32 *starts = g_new(guint32, (gsize)count + 1);
    g_autofree double *amounts = g_new0(double, (gsize)count);
    double most = 1;
    for (guint32 track = 0; track < tracks; track++) {
        rl_columns_first_records(&columns, &scene->axis, track, starts);
        for (int i = 0; i < count; i++) {
            if (!rl_has(scene->data->capture->facts, RL_CALLS))
                amounts[i] +=
                    starts[i + 1] > starts[i] ||
                    rl_track_depth(rl_capture_track(scene->data->capture, track), starts[i]) > 0;
            else if (scene->axis.kind != RL_AXIS_ORDER)
                amounts[i] += starts[i + 1] - starts[i];
            else if (track == scene->axis.track)
                amounts[i] =
                    (double)(rl_axis_time(&scene->axis, rl_columns_position(&columns, i + 1)) -
                             rl_axis_time(&scene->axis, rl_columns_position(&columns, i)));
            most = MAX(most, amounts[i]);
            if (scene->search && rl_search_count_before(scene->search, track, starts[i + 1]) >
                                     rl_search_count_before(scene->search, track, starts[i]))
                cairo_rectangle(painter->cr, RL_GUTTER_WIDTH + floor(i * step), 0,
                                MAX(ceil(step), 2), MATCH_HEIGHT);
        }
    }
    rl_fill_path(painter, painter->theme->match);
    for (int i = 0; with_bars && i < count; i++)
        add_bar(painter, (int)(i * step), (int)ceil(step), sqrt(amounts[i] / most));
    rl_fill_path(painter, rl_chart_grey(painter->theme));
}

static RlFrameChart chart_of(const RlScene *scene, const RlPixelColumns *columns)
{
    return (RlFrameChart){.scene = scene,
                          .plot = {RL_GUTTER_WIDTH, columns->count, BARS_BOTTOM, BARS_HEIGHT},
                          .columns = columns,
                          .shown = RL_NONE,
                          .fault = TRUE};
}

RlStripHit rl_overview_hit(const RlScene *scene, int width, double x)
{
    const RlPixelColumns columns = whole_columns(scene, width);
    const RlFrameChart chart = chart_of(scene, &columns);
    return rl_dataset_has_frames(scene->data) && x >= RL_GUTTER_WIDTH && x < width
               ? rl_frame_chart_hit(&chart, (int)x - RL_GUTTER_WIDTH)
               : (RlStripHit){RL_NONE, 0};
}

static void paint_frames(RlPainter *painter, const RlScene *scene, const RlPixelColumns *columns,
                         const GArray *faulty)
{
    RlFrameChart chart = chart_of(scene, columns);
    chart.marked = faulty;
    if (scene->finding && scene->finding->fault)
        chart.shown = scene->finding->frame;
    const RlChartScale scale = rl_paint_frame_chart(painter, &chart);
    g_autofree char *text =
        scale.has_budget
            ? g_strdup(rl_duration_text((double)scene->view.budget_ns).text)
            : g_strconcat(scale.worst_ns > 0 ? "≤ " : "",
                          rl_measured_text(scene->data->capture->facts, scale.worst_ns).text, NULL);
    rl_queue_text(painter, painter->theme->faint, LABEL_LEFT, LABEL_TOP + LABEL_STEP,
                  RL_GUTTER_WIDTH - LABEL_LEFT, text);
}

void rl_paint_overview(RlPainter *painter, const RlScene *scene, const GArray *faulty, int width)
{
    const RlPixelColumns columns = whole_columns(scene, width);
    const gboolean has_frames = rl_dataset_has_frames(scene->data);
    rl_fill(painter, painter->theme->paper, 0, 0, width, RL_OVERVIEW_HEIGHT);
    rl_fill(painter, painter->theme->rule, 0, RL_OVERVIEW_HEIGHT - 1, width, 1);
    if (!has_frames || scene->search)
        paint_activity(painter, scene, width, !has_frames);
    if (has_frames)
        paint_frames(painter, scene, &columns, faulty);
    rl_paint_text(painter, painter->theme->faint, LABEL_LEFT, LABEL_TOP,
                  RL_GUTTER_WIDTH - LABEL_LEFT,
                  has_frames                                       ? _("Frames")
                  : !rl_has(scene->data->capture->facts, RL_CALLS) ? _("Threads")
                  : scene->axis.kind == RL_AXIS_ORDER              ? _("Time")
                                                                   : _("Calls"));
}

void rl_paint_visible_range(RlPainter *painter, const RlScene *scene, int width)
{
    const RlPixelColumns columns = whole_columns(scene, width);
    const RlColour colour = painter->theme->selection;
    const double left = MIN(RL_GUTTER_WIDTH + floor(rl_columns_x(&columns, scene->from)),
                            width - LEAST_RANGE_WIDTH);
    const double right = CLAMP(RL_GUTTER_WIDTH + ceil(rl_columns_x(&columns, scene->to)),
                               left + LEAST_RANGE_WIDTH, width);
    /* With everything in view there is nothing to point out. */
    if (scene->from > 0 || scene->to < rl_axis_end(&scene->axis)) {
        rl_tint(painter, colour, 0.12, left, 0, right - left, RL_OVERVIEW_HEIGHT - 1);
        rl_fill(painter, colour, left, RL_OVERVIEW_HEIGHT - 3, right - left, 3);
    }
    const guint32 frame = rl_scene_selected_frame(scene);
    if (frame == RL_NONE)
        return;
    const RlFrameChart chart = chart_of(scene, &columns);
    cairo_move_to(painter->cr, rl_frame_chart_x(&chart, frame), MATCH_HEIGHT);
    cairo_rel_line_to(painter->cr, MATCH_HEIGHT, -MATCH_HEIGHT);
    cairo_rel_line_to(painter->cr, -2 * MATCH_HEIGHT, 0);
    rl_fill_path(painter, colour);
}
