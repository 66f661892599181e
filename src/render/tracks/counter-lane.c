/* Paints a counter's values in a lane of the timeline. */
#include <math.h>

#include "render/timeline-private.h"

/* The label has a line of its own, so that it covers no peak. */
#define CHART_TOP (RL_ROW_HEIGHT - 1)
#define CHART_HEIGHT (RL_COUNTER_HEIGHT - CHART_TOP - 3)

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
static int chart_row(RlExtent view, double value)
{
    const double share = (view.highest - value) / (view.highest - view.lowest);
    return share >= 0 && share < 1 ? (int)round(share * CHART_HEIGHT) : CHART_HEIGHT;
}

static char *describe_lane(const RlLaneBox *lane, double first, double last, RlExtent view)
{
    GString *text = g_string_new(NULL);
    g_string_printf(text, "%s: %s → %s",
                    lane->series ? lane->series->name : rl_counter_title(lane->counter->name),
                    rl_value_text(first).text, rl_value_text(last).text);
    if (view.lowest < view.highest)
        g_string_append_printf(text, _(" · lowest %s, highest %s"), rl_value_text(view.lowest).text,
                               rl_value_text(view.highest).text);
    return g_string_free(text, FALSE);
}

void rl_paint_counter_lane(RlPainter *painter, const RlLayout *layout, const RlLaneBox *lane,
                           RlColumnRecords *starts)
{
    const RlScene *scene = layout->scene;
    const RlTheme *theme = painter->theme;
    const int count = layout->columns.count;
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
        bands[i] = (Span){chart_row(view, extent.highest), chart_row(view, extent.lowest) + 1};
        areas[i] = (Span){bands[i].bottom, CHART_HEIGHT + 1};
    }
    const double top = rl_layout_y(layout, lane->top);
    rl_fill(painter, theme->rule, 0, top + 1, layout->width, 1);
    fill_spans(painter, rl_mix(theme->busy, theme->paper, 72), top + CHART_TOP, areas, count);
    fill_spans(painter, theme->busy, top + CHART_TOP, bands, count);
    g_autofree char *label = describe_lane(lane, first, last, view);
    rl_paint_text(painter, theme->ink, 8, top + 1, layout->width - 16, label);
}
