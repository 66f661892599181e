/* Paints a counter's values in a lane of the timeline. */
#include <math.h>

#include "render/timeline-private.h"

/* The label has a line of its own, so that it covers no peak. */
#define CHART_TOP (RL_ROW_HEIGHT - 1)
#define CHART_MARGIN 3

/* The number of steps or samples before each column, and before the one after the last. */
static void cut_lane(const RlScene *scene, const RlLaneBox *lane, RlColumnRecords *starts,
                     gsize *cuts)
{
    const RlPixelColumns *columns = starts->columns;
    const RlDataset *data = scene->data;
    for (int i = 0; i <= columns->count; i++)
        cuts[i] = lane->series ? rl_series_samples_until(
                                     lane->series,
                                     rl_axis_time(&scene->axis, rl_columns_position(columns, i)))
                               : 0;
    for (guint32 track = 0; lane->counter && track < data->capture->tracks->len; track++) {
        if (lane->counter->tracks[track].counted.total == 0 ||
            (data->filter.track != RL_NONE && data->filter.track != track))
            continue;
        const guint32 *records = rl_column_records(starts, track);
        /* Hidden calls may come before the first that is shown. */
        for (int i = 0; i <= columns->count; i++)
            if (rl_columns_position(columns, i) > 0)
                cuts[i] += rl_counter_steps_before(lane->counter, data->capture, track, records[i]);
    }
}

static RlExtent lane_extent(const RlScene *scene, const RlLaneBox *lane, gsize first, gsize last)
{
    return lane->series
               ? rl_series_samples_extent(scene->counters, lane->series, first, last)
               : rl_steps_extent(rl_counter_steps(lane->counter, scene->data->filter.track), first,
                                 last);
}

static double value_at(const RlScene *scene, const RlLaneBox *lane, gsize cut)
{
    const RlExtent extent = lane_extent(scene, lane, cut, cut);
    return extent.lowest <= extent.highest ? extent.lowest : NAN;
}

double rl_lane_value(const RlLayout *layout, const RlLaneBox *lane, double position)
{
    gsize cut = 0;
    cut_lane(layout->scene, lane,
             &(RlColumnRecords){&(RlPixelColumns){0, 1, position}, &layout->scene->axis, RL_NONE,
                                (guint32[1]){0}},
             &cut);
    return value_at(layout->scene, lane, cut);
}

/* Rows of pixels, half-open. */
typedef struct {
    int top, bottom;
} Span;

/* Like neighbours make one rectangle, which keeps a vector picture small. */
static void fill_spans(RlPainter *painter, RlColour colour, double y, const Span *spans, int count)
{
    for (int left = 0, right = 1; left < count; left = right++) {
        const Span span = spans[left];
        while (right < count && spans[right].top == span.top && spans[right].bottom == span.bottom)
            right++;
        if (span.bottom > span.top)
            cairo_rectangle(painter->cr, RL_GUTTER_WIDTH + left, y + span.top, right - left,
                            span.bottom - span.top);
    }
    rl_fill_path(painter, colour);
}

/* The scale is that of the view: on the whole capture's, a frame's changes would be flat. */
static int chart_row(RlExtent view, int height, double value)
{
    const double share = (view.highest - value) / (view.highest - view.lowest);
    return share >= 0 && share < 1 ? (int)round(share * height) : height;
}

static char *describe_lane(const RlLaneBox *lane, double first, double last, RlExtent view)
{
    GString *text = g_string_new(NULL);
    g_string_printf(text, "%s → %s", rl_value_text(first).text, rl_value_text(last).text);
    if (view.lowest < view.highest && !rl_lane_is_finding_counter(lane))
        g_string_append_printf(text, _(" · lowest %s, highest %s"), rl_value_text(view.lowest).text,
                               rl_value_text(view.highest).text);
    return g_string_free(text, FALSE);
}

/* A line and a figure for the highest value and for the lowest. */
static void paint_scale(RlPainter *painter, const RlLayout *layout, RlExtent view, double y,
                        int height)
{
    for (int i = 0; i < (view.lowest <= view.highest) + (view.lowest < view.highest); i++) {
        const double value = i == 0 ? view.lowest : view.highest,
                     line = y + chart_row(view, height, value);
        rl_fill(painter, painter->theme->rule, RL_GUTTER_WIDTH, line, layout->columns.count, 1);
        rl_paint_text(painter, painter->theme->faint, RL_TITLE_LEFT,
                      line - (i == 0 ? RL_TEXT_BASELINE : RL_ROW_HEIGHT / 4),
                      RL_GUTTER_WIDTH - RL_TITLE_LEFT, rl_value_text(value).text);
    }
}

void rl_paint_counter_lane(RlPainter *painter, const RlLayout *layout, const RlLaneBox *lane,
                           RlColumnRecords *starts)
{
    if (lane->idle > 0)
        return;
    const RlScene *scene = layout->scene;
    const RlTheme *theme = painter->theme;
    const int count = layout->columns.count, height = (int)lane->height - CHART_TOP - CHART_MARGIN;
    g_autofree gsize *cuts = g_new0(gsize, (gsize)count + 1);
    cut_lane(scene, lane, starts, cuts);
    const double first = value_at(scene, lane, cuts[0]), last = value_at(scene, lane, cuts[count]);
    /* Several samples may share the capture's first tick. */
    if (layout->columns.first <= 0)
        cuts[0] = 0;
    const RlExtent view = lane_extent(scene, lane, cuts[0], cuts[count]);

    g_autofree Span *bands = g_new0(Span, (gsize)count);
    g_autofree Span *areas = g_new0(Span, (gsize)count);
    for (int i = 0; i < count; i++) {
        const RlExtent extent = lane_extent(scene, lane, cuts[i], cuts[i + 1]);
        if (extent.lowest > extent.highest)
            continue;
        bands[i] = (Span){chart_row(view, height, extent.highest),
                          chart_row(view, height, extent.lowest) + 1};
        areas[i] = (Span){bands[i].bottom, height + 1};
    }
    const double top = rl_layout_y(layout, lane->top);
    const RlColour colour =
        rl_lane_is_finding_counter(lane) && scene->leading->fault ? theme->warning : theme->busy;
    if (rl_lane_is_finding_counter(lane))
        paint_scale(painter, layout, view, top + CHART_TOP, height);
    fill_spans(painter, rl_mix(colour, theme->paper, 82), top + CHART_TOP, areas, count);
    fill_spans(painter, colour, top + CHART_TOP, bands, count);
    g_autofree char *remark = describe_lane(lane, first, last, view);
    rl_paint_lane_title(painter, layout, top, RL_TITLE_LEFT,
                        lane->series ? lane->series->name : rl_counter_title(lane->counter->name),
                        remark);
}
