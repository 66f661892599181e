/* Paints the frames' bars, and finds the frame under the pointer. If the worst frame is over
 * four times a usual one (the 75th percentile), heights above the usual one are logarithmic. */
#include "chart.h"

#include <math.h>
#include <rankline/analysis/stats.h>

/* A typical frame gets at least this share of the height. */
#define KNEE 0.25
#define HEADROOM 1.25
#define CAP_HEIGHT 2
#define LEAST_MARK_WIDTH 3
#define REACH 2 /* columns: how near a hairline counts as on it */

/* The frames that touch some columns. */
typedef struct {
    int left, width;
    guint32 first, end, worst;
    double sum_ns, busy_ns;
    guint32 marked;   /* how many of them the chart's `marked` lists */
    gint64 marked_ns; /* the longest of those */
} Bar;

static gint64 duration_of(const RlFrameChart *chart, guint32 frame)
{
    return rl_frames_get(chart->scene->data->frames, frame)->duration_ns;
}

static guint32 source_record(const RlFrameChart *chart, int column)
{
    const RlScene *scene = chart->scene;
    const guint32 track = scene->data->frames->track;
    return rl_record_to_source(
        scene->data->capture, track,
        rl_axis_record(&scene->axis, track, rl_columns_position(chart->columns, column), 0));
}

static RlFrameSpan frames_in(const RlFrameChart *chart, int left, int right)
{
    if (!chart->columns) {
        const double each = (double)(chart->span.end - chart->span.first) / chart->plot.width;
        const guint32 first = chart->span.first + (guint32)(left * each),
                      end = chart->span.first + (guint32)(right * each + 1e-6);
        return (RlFrameSpan){first, MIN(MAX(end, first + 1), chart->span.end)};
    }
    const RlFrames *frames = chart->scene->data->frames;
    const guint32 from = source_record(chart, left), to = source_record(chart, right);
    RlFrameSpan span = {0, rl_frames_before(frames, MIN(to, RL_NONE - 1) + 1)};
    RL_BISECT(span.first, span.end, i, rl_frames_get(frames, i)->records.end <= from);
    return span;
}

static Bar add_up(const RlFrameChart *chart, int left, RlFrameSpan span)
{
    Bar bar = {left, 1, span.first, span.end, .worst = span.first};
    for (guint32 i = span.first; i < span.end; i++) {
        const RlFrame *frame = rl_frames_get(chart->scene->data->frames, i);
        bar.worst = frame->duration_ns > duration_of(chart, bar.worst) ? i : bar.worst;
        bar.sum_ns += (double)frame->duration_ns;
        bar.busy_ns += (double)frame->busy_ns;
    }
    const guint count = chart->marked ? chart->marked->len : 0;
    guint next = 0;
    RL_BISECT(next, count, i, g_array_index(chart->marked, guint32, i) < span.first);
    for (; next < count && g_array_index(chart->marked, guint32, next) < span.end; next++) {
        bar.marked++;
        bar.marked_ns =
            MAX(bar.marked_ns, duration_of(chart, g_array_index(chart->marked, guint32, next)));
    }
    return bar;
}

RlStripHit rl_frame_chart_hit(const RlFrameChart *chart, int column)
{
    RlFrameSpan span =
        frames_in(chart, MAX(column - REACH, 0), MIN(column + REACH + 1, chart->plot.width));
    const gboolean wide = span.end - span.first <= 2;
    span = wide ? frames_in(chart, column, column + 1) : span;
    return span.end == span.first
               ? (RlStripHit){RL_NONE, 0}
               : (RlStripHit){add_up(chart, column, span).worst, wide ? 1 : span.end - span.first};
}

double rl_frame_chart_x(const RlFrameChart *chart, guint32 frame)
{
    const RlScene *scene = chart->scene;
    if (!chart->columns)
        return chart->plot.left + ((double)frame - chart->span.first + 0.5) * chart->plot.width /
                                      (chart->span.end - chart->span.first);
    const RlRange range = rl_frames_range(scene->data->frames, scene->data->capture, frame, frame);
    return chart->plot.left +
           rl_columns_x(chart->columns, (rl_axis_locate(&scene->axis, &range.from) +
                                         rl_axis_locate(&scene->axis, &range.to)) /
                                            2);
}

static GArray *find_bars(const RlFrameChart *chart)
{
    GArray *bars = g_array_new(FALSE, FALSE, sizeof(Bar));
    for (int column = 0; column < chart->plot.width; column++) {
        Bar bar = add_up(chart, column, frames_in(chart, column, column + 1));
        if (bar.first == bar.end)
            continue;
        /* Along the time, a frame that outweighs its neighbours has the bar to itself. */
        if (chart->columns && 2 * (double)duration_of(chart, bar.worst) >= bar.sum_ns)
            bar = add_up(chart, column, (RlFrameSpan){bar.worst, bar.worst + 1});
        Bar *last = bars->len ? &g_array_index(bars, Bar, bars->len - 1) : NULL;
        if (last && last->first == bar.first && last->end == bar.end)
            last->width++;
        else
            g_array_append_val(bars, bar);
    }
    return bars;
}

static double mean_of(const Bar *bar)
{
    return bar->sum_ns / (bar->end - bar->first);
}

/* It is linear unless the worst frame would flatten the rest; then it is logarithmic above a
 * typical one. */
typedef struct {
    double typical_ns, top_ns;
    gint64 worst_ns;
    int height;
    gboolean crowded; /* most bars have a marked frame */
} Scale;

static Scale choose_scale(const RlFrameChart *chart, const GArray *bars, double allowance)
{
    g_autofree gint64 *means = g_new(gint64, bars->len + 1);
    Scale scale = {.height = chart->plot.height};
    guint marked = 0;
    for (guint i = 0; i < bars->len; i++) {
        const Bar *bar = &g_array_index(bars, Bar, i);
        means[i] = (gint64)MIN(mean_of(bar), (double)RL_MAX_TICK);
        scale.worst_ns = MAX(scale.worst_ns, duration_of(chart, bar->worst));
        marked += bar->marked > 0;
    }
    scale.crowded = 2 * marked > bars->len;
    /* Above the median, so that frames that grow keep a linear scale, and so their shape. */
    const gint64 usual = rl_percentile(means, bars->len, 0, 75);
    scale.typical_ns =
        (double)(usual > 0 ? usual : MAX(chart->scene->data->capture->facts->tick_ns, 1));
    scale.top_ns = MAX((double)scale.worst_ns, scale.typical_ns * HEADROOM);
    if (allowance <= MAX(scale.top_ns, scale.typical_ns / KNEE))
        scale.top_ns = MAX(scale.top_ns, allowance * HEADROOM);
    return scale;
}

static double height_of(const Scale *scale, double ns)
{
    const double times = ns / scale->typical_ns, most = scale->top_ns / scale->typical_ns;
    const double share = most * KNEE <= 1 ? times / most
                         : times <= 1     ? times * KNEE
                                          : KNEE + (1 - KNEE) * log(times) / log(most);
    return CLAMP(round(scale->height * share), 1, scale->height);
}

/* From back to front. A bar of many frames is as tall as their mean, and a stem rises from it to
 * the worst. */
typedef enum {
    STEM,
    WHOLE,
    BUSY,
    MARK,
    MARKED_SHARE,
    SHOWN,
    N_PARTS
} Part;

/* The heights between which a part of a bar lies; it has none unless they rise. */
static RlExtent find_part(const RlFrameChart *chart, const Scale *scale, const Bar *bar, Part part)
{
    const double body = height_of(scale, mean_of(bar)),
                 mark = bar->marked ? height_of(scale, (double)bar->marked_ns) : 0;
    /* If most bars hold a marked frame, colouring each in full would hide the chart. A bar then
     * gets a thin cap at its longest marked frame, and is coloured by the share that is marked. */
    const gboolean capped = scale->crowded && bar->end - bar->first > 1;
    switch (part) {
    case STEM:
        return (RlExtent){body, height_of(scale, (double)duration_of(chart, bar->worst))};
    case WHOLE:
        return (RlExtent){0, body};
    case BUSY:
        return (RlExtent){0, round(body * bar->busy_ns / MAX(bar->sum_ns, 1))};
    case MARK:
        return (RlExtent){capped ? MAX(mark - CAP_HEIGHT, 0) : 0, mark};
    case MARKED_SHARE:
        return (RlExtent){
            capped ? body - round(body * bar->marked / (bar->end - bar->first)) : body, body};
    default:
        return (RlExtent){0, chart->shown >= bar->first && chart->shown < bar->end
                                 ? height_of(scale, (double)duration_of(chart, chart->shown))
                                 : 0};
    }
}

/* Each colour is one fill. */
static void paint_bars(RlPainter *painter, const RlFrameChart *chart, const Scale *scale,
                       const GArray *bars)
{
    const RlTheme *theme = painter->theme;
    const RlPlot plot = chart->plot;
    const RlColour grey = rl_chart_grey(theme), mark = rl_mark_colour(theme, chart->fault, FALSE);
    const RlColour colours[N_PARTS] = {[STEM] = rl_mix(grey, theme->paper, 45),
                                       [WHOLE] = grey,
                                       [BUSY] = rl_mix(grey, theme->faint, 22),
                                       [MARK] = mark,
                                       [MARKED_SHARE] = mark,
                                       [SHOWN] = rl_mark_colour(theme, chart->fault, TRUE)};
    /* Gaps between only some of the bars would be a pattern that means nothing. */
    const int gap = (guint)plot.width >= LEAST_MARK_WIDTH * bars->len;
    for (Part part = 0; part < N_PARTS; part++) {
        const int least =
            part == SHOWN || (part == MARK && !scale->crowded && !gap) ? LEAST_MARK_WIDTH : 1;
        for (guint i = 0; i < bars->len; i++) {
            const Bar *bar = &g_array_index(bars, Bar, i);
            const RlExtent y = find_part(chart, scale, bar, part);
            const int width = MAX(bar->width - gap, least),
                      left = bar->left - MAX(width - bar->width, 0) / 2;
            if (y.highest > y.lowest)
                cairo_rectangle(painter->cr, plot.left + CLAMP(left, 0, plot.width - width),
                                plot.bottom - y.highest, width, y.highest - y.lowest);
        }
        rl_fill_path(painter, colours[part]);
    }
}

RlChartScale rl_paint_frame_chart(RlPainter *painter, const RlFrameChart *chart)
{
    const RlScene *scene = chart->scene;
    const RlPlot plot = chart->plot;
    const double allowance =
        (double)rl_frames_allowance(scene->data->frames, scene->view.budget_ns);
    g_autoptr(GArray) bars = find_bars(chart);
    const Scale scale = choose_scale(chart, bars, allowance);
    paint_bars(painter, chart, &scale, bars);
    const RlChartScale result = {
        allowance <= scale.top_ns, plot.bottom - height_of(&scale, allowance) - 1,
        plot.bottom - height_of(&scale, (double)scale.worst_ns), scale.worst_ns};
    if (result.has_budget) {
        cairo_save(painter->cr);
        cairo_set_dash(painter->cr, (const double[]){3}, 1, 0);
        cairo_set_line_width(painter->cr, 1);
        cairo_move_to(painter->cr, plot.left, result.budget_y + 0.5);
        cairo_rel_line_to(painter->cr, plot.width, 0);
        rl_use_colour(painter, painter->theme->faint, 0.6);
        cairo_stroke(painter->cr);
        cairo_restore(painter->cr);
    }
    return result;
}
