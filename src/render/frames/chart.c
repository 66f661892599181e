/* Paints the frames' bars, and finds the frame under the pointer. */
#include "chart.h"

#include <math.h>
#include <rankline/analysis/stats.h>

/* A typical frame gets at least this share of the height. */
#define KNEE (1 / 3.0)
#define HEADROOM 1.25
#define CAP_HEIGHT 2
#define REACH 2 /* columns: how near a hairline counts as on it */

/* The frames that touch some columns. */
typedef struct {
    int left, width;
    guint32 first, end, worst, late;
    double sum_ns, busy_ns;
} Bar;

static guint32 source_record(const RlScene *scene, const RlPixelColumns *columns, int column)
{
    const guint32 track = scene->data->frames->track;
    return rl_record_to_source(
        scene->data->capture, track,
        rl_axis_record(&scene->axis, track, rl_columns_position(columns, column), 0));
}

/* Gives a bar the frames from `first` to `end`. */
static void add_up(const RlScene *scene, Bar *bar, guint32 first, guint32 end)
{
    const RlFrames *frames = scene->data->frames;
    const gint64 allowance = rl_frames_allowance(frames, scene->view.budget_ns);
    *bar = (Bar){bar->left, bar->width, first, end, .worst = first};
    for (guint32 i = first; i < end; i++) {
        const RlFrame *frame = rl_frames_get(frames, i);
        if (frame->duration_ns > rl_frames_get(frames, bar->worst)->duration_ns)
            bar->worst = i;
        bar->late += frame->duration_ns > allowance;
        bar->sum_ns += (double)frame->duration_ns;
        bar->busy_ns += (double)frame->busy_ns;
    }
}

static Bar measure(const RlScene *scene, const RlPixelColumns *columns, int left, int width)
{
    const RlFrames *frames = scene->data->frames;
    const guint32 from = source_record(scene, columns, left),
                  to = source_record(scene, columns, left + width);
    Bar bar = {left, width, .end = rl_frames_before(frames, MIN(to, RL_NONE - 1) + 1)};
    RL_BISECT(bar.first, bar.end, i, rl_frames_get(frames, i)->records.end <= from);
    add_up(scene, &bar, bar.first, bar.end);
    return bar;
}

RlStripHit rl_frame_chart_hit(const RlScene *scene, const RlPixelColumns *columns, int column)
{
    const int left = MAX(column - REACH, 0), right = MIN(column + REACH + 1, columns->count);
    Bar bar = measure(scene, columns, left, right - left);
    if (bar.end - bar.first <= 2) {
        bar = measure(scene, columns, column, 1);
        bar.first = bar.worst;
        bar.end = MIN(bar.end, bar.worst + 1);
    }
    return (RlStripHit){bar.end > bar.first ? bar.worst : RL_NONE, bar.end - bar.first};
}

static GArray *find_bars(const RlScene *scene, const RlPixelColumns *columns)
{
    GArray *bars = g_array_new(FALSE, FALSE, sizeof(Bar));
    for (int column = 0; column < columns->count; column++) {
        Bar bar = measure(scene, columns, column, 1);
        if (bar.first == bar.end)
            continue;
        /* A frame that outweighs its neighbours has the bar to itself. */
        if (2 * (double)rl_frames_get(scene->data->frames, bar.worst)->duration_ns >= bar.sum_ns)
            add_up(scene, &bar, bar.worst, bar.worst + 1);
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
    double striking_ns; /* a late frame this long stands out among the columns' worst */
} Scale;

static Scale choose_scale(const RlFrames *frames, const GArray *bars, double allowance)
{
    g_autofree gint64 *means = g_new(gint64, bars->len + 1);
    g_autofree gint64 *worsts = g_new(gint64, bars->len + 1);
    Scale scale = {0};
    for (guint i = 0; i < bars->len; i++) {
        const Bar *bar = &g_array_index(bars, Bar, i);
        means[i] = (gint64)MIN(mean_of(bar), (double)RL_MAX_TICK);
        worsts[i] = rl_frames_get(frames, bar->worst)->duration_ns;
        scale.worst_ns = MAX(scale.worst_ns, worsts[i]);
    }
    const double common = (double)rl_percentile(worsts, bars->len, 0, 75);
    scale.striking_ns = common > allowance ? 2 * common : allowance;
    const gint64 median = rl_percentile(means, bars->len, 0, 50);
    scale.typical_ns = (double)(median > 0 ? median : MAX(frames->capture->facts->tick_ns, 1));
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
    return CLAMP(ceil(RL_CHART_HEIGHT * share), 1, RL_CHART_HEIGHT);
}

/* From back to front. A bar of many frames is as tall as their mean, with its share of late ones at
 * the top; a stem rises from it to a cap at the worst. Most stems are pale, or they would be a
 * wall. */
typedef enum {
    STEM,
    LATE_STEM,
    STRIKING_STEM,
    CAP,
    LATE_CAP,
    WHOLE,
    LATE_WHOLE,
    BUSY,
    LATE_BUSY,
    LATE_SHARE,
    N_PARTS
} Part;

typedef struct {
    double low[N_PARTS], high[N_PARTS];
} Heights;

static Heights stack_parts(const RlScene *scene, const Scale *scale, const Bar *bar)
{
    const RlFrames *frames = scene->data->frames;
    const guint32 count = bar->end - bar->first;
    const guint mostly_late = bar->late > count / 2, any_late = bar->late > 0;
    const double worst_ns = (double)rl_frames_get(frames, bar->worst)->duration_ns;
    const double body = height_of(scale, mean_of(bar)), worst = height_of(scale, worst_ns);
    const Part stem = worst_ns > scale->striking_ns ? STRIKING_STEM : any_late ? LATE_STEM : STEM;
    Heights parts = {0};
    parts.high[WHOLE + mostly_late] = body;
    parts.high[BUSY + mostly_late] = ceil(body * bar->busy_ns / MAX(bar->sum_ns, 1));
    if (count == 1)
        return parts;
    parts.low[stem] = body;
    parts.high[stem] = parts.high[CAP + any_late] = worst;
    parts.low[CAP + any_late] = MAX(worst - CAP_HEIGHT, body);
    if (any_late && !mostly_late) {
        parts.low[LATE_SHARE] = body - round(body * bar->late / count);
        parts.high[LATE_SHARE] = body;
        /* A late frame is never lost in the mean. */
        parts.low[LATE_CAP] = MIN(parts.low[LATE_CAP], worst - 1);
        parts.high[WHOLE] = MIN(body, parts.low[LATE_CAP]);
        parts.high[BUSY] = MIN(parts.high[BUSY], parts.high[WHOLE]);
    }
    return parts;
}

/* Each colour is one fill. */
static void paint_bars(RlPainter *painter, const RlScene *scene, const Scale *scale,
                       const GArray *bars)
{
    const RlTheme *theme = painter->theme;
    g_autofree Heights *heights = g_new(Heights, bars->len + 1);
    for (guint i = 0; i < bars->len; i++)
        heights[i] = stack_parts(scene, scale, &g_array_index(bars, Bar, i));
    const RlColour colours[N_PARTS] = {[STEM] = rl_mix(theme->waiting, theme->paper, 55),
                                       [LATE_STEM] = rl_mix(theme->warning, theme->paper, 85),
                                       [STRIKING_STEM] = theme->warning,
                                       [CAP] = rl_mix(theme->faint, theme->paper, 35),
                                       [LATE_CAP] = theme->warning,
                                       [WHOLE] = theme->waiting,
                                       [LATE_WHOLE] = rl_mix(theme->warning, theme->paper, 45),
                                       [BUSY] = theme->busy,
                                       [LATE_BUSY] = theme->warning,
                                       [LATE_SHARE] = theme->warning};
    for (Part part = 0; part < N_PARTS; part++) {
        for (guint i = 0; i < bars->len; i++) {
            const Bar *bar = &g_array_index(bars, Bar, i);
            const double high = heights[i].high[part], low = heights[i].low[part];
            if (high > low)
                cairo_rectangle(painter->cr, RL_GUTTER_WIDTH + bar->left, RL_CHART_BOTTOM - high,
                                bar->width - (bar->width > 3), high - low);
        }
        rl_fill_path(painter, colours[part]);
    }
}

RlChartLine rl_paint_frame_chart(RlPainter *painter, const RlScene *scene,
                                 const RlPixelColumns *columns)
{
    const RlFrames *frames = scene->data->frames;
    const double allowance = (double)rl_frames_allowance(frames, scene->view.budget_ns);
    g_autoptr(GArray) bars = find_bars(scene, columns);
    const Scale scale = choose_scale(frames, bars, allowance);
    paint_bars(painter, scene, &scale, bars);
    const gboolean is_budget = allowance <= scale.top_ns;
    const double y =
        RL_CHART_BOTTOM - height_of(&scale, is_budget ? allowance : (double)scale.worst_ns) - 1;
    rl_tint(painter, painter->theme->ink, is_budget ? 0.45 : 0.15, RL_GUTTER_WIDTH, y,
            columns->count, 1);
    return (RlChartLine){is_budget, scale.worst_ns, y};
}
