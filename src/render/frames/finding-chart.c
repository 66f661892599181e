/* Paints where a finding happens: among the frames, as a counter's curve, or along the time. */
#include <math.h>

#include "chart.h"

/* A chart this tall has room for its scale. */
#define LEAST_LABELLED_HEIGHT 60
#define STRIP_HEIGHT 72
#define LABEL_GAP 8
#define BASELINE_HEIGHT 2
#define LEAST_BLOCK_WIDTH 3

static RlPlot plot_for(int width, int height)
{
    return height < LEAST_LABELLED_HEIGHT
               ? (RlPlot){0, MAX(width, 1), height, height}
               : (RlPlot){RL_GUTTER_WIDTH, MAX(width - RL_GUTTER_WIDTH, 1), height - RL_ROW_HEIGHT,
                          height - RL_ROW_HEIGHT * 3 / 2};
}

/* In the gutter, level with `y`. A small chart has no gutter, and so no labels. */
static void label_height(RlPainter *painter, RlPlot plot, double y, const char *text)
{
    const double room = plot.left - LABEL_GAP;
    if (plot.left > 0)
        rl_paint_text(painter, painter->theme->faint, MAX(room - rl_text_width(painter, text), 0),
                      round(y - RL_ROW_HEIGHT / 2.0), room, text);
}

/* Beneath the plot: a text at each end, and `own` (if any) at `x`, which they give way to. */
static void label_length(RlPainter *painter, RlPlot plot, const char *first, const char *last,
                         const char *own, RlColour colour, double x)
{
    if (plot.left == 0)
        return;
    const double right = plot.left + plot.width, width = own ? rl_text_width(painter, own) : 0,
                 left = round(CLAMP(x - width / 2, plot.left, right - width)),
                 last_left = right - rl_text_width(painter, last);
    if (own)
        rl_paint_text(painter, colour, left, plot.bottom, plot.width, own);
    if (!own || plot.left + rl_text_width(painter, first) + LABEL_GAP < left)
        rl_paint_text(painter, painter->theme->faint, plot.left, plot.bottom, plot.width, first);
    if (!own || left + width + LABEL_GAP < last_left)
        rl_paint_text(painter, painter->theme->faint, last_left, plot.bottom, plot.width, last);
}

static void label_times(RlPainter *painter, const RlScene *scene, RlPlot plot, const RlRange *range)
{
    const gint64 start_ns = scene->data->capture->facts->start_ns;
    label_length(painter, plot,
                 range->from.ns > start_ns
                     ? rl_duration_text((double)(range->from.ns - start_ns)).text
                     : "0",
                 rl_duration_text((double)(range->to.ns - start_ns)).text, NULL, 0, 0);
}

static void paint_frames(RlPainter *painter, const RlFrameChart *chart)
{
    const RlScene *scene = chart->scene;
    const RlChartScale scale = rl_paint_frame_chart(painter, chart);
    if (scale.has_budget)
        label_height(painter, chart->plot, scale.budget_y,
                     rl_duration_text((double)scene->view.budget_ns).text);
    if (!scale.has_budget || scale.budget_y - scale.worst_y >= RL_TEXT_BASELINE)
        label_height(painter, chart->plot, scale.worst_y,
                     rl_measured_text(scene->data->capture->facts, scale.worst_ns).text);
    const gboolean shows = chart->shown >= chart->span.first && chart->shown < chart->span.end;
    g_autofree char *first = g_strdup_printf(_("Frame %u"), chart->span.first + 1),
                    *last = g_strdup_printf("%u", chart->span.end),
                    *own = shows ? g_strdup_printf(_("Frame %u"), chart->shown + 1) : NULL;
    label_length(painter, chart->plot, first, last, own,
                 rl_mark_colour(painter->theme, chart->fault, TRUE),
                 shows ? rl_frame_chart_x(chart, chart->shown) : 0);
}

static RlFrameChart chart_of_frames(const RlScene *scene, const RlFinding *finding,
                                    const RlRange *range, guint32 shown, int width, int height)
{
    RlFrames *frames = scene->data->frames;
    return (RlFrameChart){
        .scene = scene,
        .plot = plot_for(width, height),
        .span = rl_frames_touched(&(RlSubject){scene->data->capture, *range, frames}),
        .marked = finding ? finding->frames : NULL,
        .shown = shown,
        .fault = finding ? finding->fault
                         : shown < rl_frames_count(frames) && rl_frame_is_red(scene, shown, TRUE)};
}

int rl_paint_frame_strip(RlPainter *painter, const RlScene *scene, const RlRange *range, int width)
{
    const RlFrameSummary own =
        rl_frames_summarise(&(RlSubject){scene->data->capture, *range, scene->data->frames});
    const RlPixelColumns columns = rl_columns_for(scene->from, scene->to, width - RL_GUTTER_WIDTH);
    const RlRange whole = rl_range_whole(scene->data->capture);
    const gboolean in_view = own.end - own.first > 2;
    RlFrameChart chart =
        chart_of_frames(scene, scene->finding, in_view ? range : &whole,
                        own.end > own.first ? own.worst : RL_NONE, width, STRIP_HEIGHT);
    /* The worst frame in view may be no part of the fault. */
    if (chart.fault && chart.shown != RL_NONE && !rl_frame_is_red(scene, chart.shown, TRUE))
        chart.shown = RL_NONE;
    chart.columns = in_view ? &columns : NULL;
    paint_frames(painter, &chart);
    return STRIP_HEIGHT;
}

/* A line through each column's lowest value, which is what a leak raises, over a tinted area. */
static void paint_curve(RlPainter *painter, const RlScene *scene, const RlFinding *finding,
                        RlPlot plot)
{
    const RlAxis axis = {scene->data->capture,
                         scene->axis.kind == RL_AXIS_ORDER ? RL_AXIS_TIME : scene->axis.kind,
                         scene->axis.track};
    const double from = rl_axis_locate(&axis, &finding->range.from),
                 step = (rl_axis_locate(&axis, &finding->range.to) - from) / plot.width;
    RlLaneBox lane = {0};
    if (!rl_lane_find_counter(scene, finding->counter, &lane))
        return;
    g_autofree double *values = g_new(double, (gsize)plot.width);
    RlExtent all = RL_NO_EXTENT;
    RlRange column = {.to = finding->range.from};
    for (int i = 0; i < plot.width; i++) {
        column = (RlRange){column.to, rl_axis_mark(&axis, from + step * (i + 1))};
        values[i] = rl_lane_extent(scene, &lane, column.from, column.to).lowest;
        if (isfinite(values[i]))
            all = rl_extent_join(all, (RlExtent){values[i], values[i]});
    }
    if (!(all.lowest < all.highest))
        return;
    /* A pixel is spared above and below, so that the line's thickness is not cut off. */
    const double scale = (plot.height - 2) / (all.highest - all.lowest);
    cairo_t *cr = painter->cr;
    int first = -1;
    for (int i = 0; i < plot.width; i++) {
        if (!isfinite(values[i]))
            continue;
        first = first < 0 ? i : first;
        cairo_line_to(cr, plot.left + i + 0.5, plot.bottom - 1 - (values[i] - all.lowest) * scale);
    }
    const RlColour colour = rl_mark_colour(painter->theme, finding->fault, TRUE);
    cairo_save(cr);
    cairo_set_line_width(cr, 1.5);
    cairo_set_line_join(cr, CAIRO_LINE_JOIN_ROUND);
    rl_use_colour(painter, colour, 1);
    cairo_stroke_preserve(cr);
    cairo_line_to(cr, plot.left + plot.width, plot.bottom);
    cairo_line_to(cr, plot.left + first, plot.bottom);
    rl_use_colour(painter, colour, 0.13);
    cairo_fill(cr);
    cairo_restore(cr);
    label_height(painter, plot, plot.bottom - plot.height, rl_value_text(all.highest).text);
    label_height(painter, plot, plot.bottom, rl_value_text(all.lowest).text);
    label_times(painter, scene, plot, &finding->range);
}

static double x_of_time(const RlFinding *finding, RlPlot plot, gint64 ns)
{
    const double share =
        (double)(ns - finding->range.from.ns) / (double)MAX(rl_range_duration(&finding->range), 1);
    return plot.left + plot.width * CLAMP(share, 0, 1);
}

/* The columns of an occurrence's block: it is as wide as it lasts, but never too thin to see. */
static RlExtent block_columns(const RlFinding *finding, RlPlot plot, const RlOccurrence *bar)
{
    const double left = round(x_of_time(finding, plot, bar->from_ns)),
                 width =
                     MAX(round(x_of_time(finding, plot, bar->to_ns)) - left - 1, LEAST_BLOCK_WIDTH),
                 right = MIN(left + width, plot.left + plot.width);
    return (RlExtent){right - width, right};
}

static void add_bar(cairo_t *cr, const RlFinding *finding, RlPlot plot, const RlOccurrence *bar,
                    gint64 most_ns)
{
    const RlExtent x = block_columns(finding, plot, bar);
    const double height =
        MAX(ceil(plot.height * (double)bar->ns / (double)most_ns), BASELINE_HEIGHT);
    cairo_rectangle(cr, x.lowest, plot.bottom - height, x.highest - x.lowest, height);
}

/* A bar for each occurrence, or for each stretch of a trend. */
static void paint_along_time(RlPainter *painter, const RlScene *scene, const RlFinding *finding,
                             RlPlot plot)
{
    const GArray *bars = finding->trend->len > 0 ? finding->trend : finding->occurrences;
    gint64 most_ns = 1;
    for (guint i = 0; i < bars->len; i++)
        most_ns = MAX(most_ns, g_array_index(bars, RlOccurrence, i).ns);
    rl_fill(painter, rl_chart_grey(painter->theme), plot.left, plot.bottom - BASELINE_HEIGHT,
            plot.width, BASELINE_HEIGHT);
    for (gboolean shown = FALSE; shown <= TRUE; shown++) {
        for (guint i = 0; i < bars->len; i++)
            if (shown == (i == finding->occurrence))
                add_bar(painter->cr, finding, plot, &g_array_index(bars, RlOccurrence, i), most_ns);
        rl_fill_path(painter, rl_mark_colour(painter->theme, finding->fault, shown));
    }
    label_height(painter, plot, plot.bottom - plot.height,
                 rl_measured_text(scene->data->capture->facts, most_ns).text);
    label_times(painter, scene, plot, &finding->range);
}

static gboolean is_among_frames(const RlFinding *finding)
{
    return finding->frames->len > 0 || finding->frame != RL_NONE || finding->of_all_frames;
}

gboolean rl_finding_has_chart(const RlFinding *finding)
{
    return finding->counter || is_among_frames(finding) || finding->occurrences->len > 0 ||
           finding->trend->len > 0;
}

void rl_paint_finding_chart(RlPainter *painter, const RlScene *scene, const RlFinding *finding,
                            guint32 shown_frame, int width, int height)
{
    const RlRange range = finding ? finding->range : rl_range_whole(scene->data->capture);
    if (finding && finding->counter) {
        paint_curve(painter, scene, finding, plot_for(width, height));
    } else if (finding && !is_among_frames(finding)) {
        if (rl_finding_has_chart(finding))
            paint_along_time(painter, scene, finding, plot_for(width, height));
    } else if (rl_dataset_has_frames(scene->data)) {
        const RlFrameChart chart =
            chart_of_frames(scene, finding, &range, shown_frame, width, height);
        paint_frames(painter, &chart);
    }
}

guint rl_finding_chart_hit(const RlScene *scene, const RlFinding *finding, int width, int height,
                           double x)
{
    const RlFrameChart chart =
        is_among_frames(finding)
            ? chart_of_frames(scene, finding, &finding->range, RL_NONE, width, height)
            : (RlFrameChart){.plot = plot_for(width, height)};
    guint nearest = 0;
    double least = INFINITY;
    for (guint i = 0; i < finding->occurrences->len; i++) {
        const RlOccurrence *other = &g_array_index(finding->occurrences, RlOccurrence, i);
        const double middle = chart.scene ? rl_frame_chart_x(&chart, other->example->frame) : 0;
        const RlExtent block =
            chart.scene ? (RlExtent){middle, middle} : block_columns(finding, chart.plot, other);
        /* Where blocks overlap, the narrowest wins: the others can be hit elsewhere. */
        const double distance = fabs(x - CLAMP(x, block.lowest, block.highest)) +
                                (block.highest - block.lowest) / chart.plot.width;
        nearest = distance < least ? i : nearest;
        least = MIN(least, distance);
    }
    return nearest;
}
