#include <math.h>

#include "timeline-private.h"

#define CHART_TOP 5
#define CHART_HEIGHT (RL_COUNTER_HEIGHT - 8)

RlShortText rl_value_text(double value)
{
    RlShortText text = {"–"};
    if (value == floor(value) && fabs(value) < 1e15)
        return rl_count_text((gint64)value);
    if (!isnan(value))
        g_snprintf(text.text, sizeof text.text, "%.4g", value);
    return text;
}

/* The values at the left edges of the columns, and at the right edge of the last. */
static void sample_lane(const RlScene *scene, const RlLaneBox *lane, RlColumnRecords *starts,
                        double *values)
{
    const RlPixelColumns *columns = starts->columns;
    if (lane->series) {
        const RlArray *samples = &lane->series->samples;
        for (int i = 0; i <= columns->count; i++) {
            const gsize later = rl_array_search_time(
                samples, sizeof(RlSample),
                rl_axis_time(&scene->axis, rl_columns_position(columns, i)) + 1);
            values[i] = later > 0 ? RL_ITEMS(samples, RlSample)[later - 1].value : NAN;
        }
        return;
    }

    memset(values, 0, ((gsize)columns->count + 1) * sizeof *values);
    for (guint32 track = 0; track < scene->data->capture->tracks->len; track++) {
        if (!lane->counter->ups[track].words ||
            (scene->data->filter.track != RL_NONE && scene->data->filter.track != track))
            continue;
        const guint32 *records = rl_column_records(starts, track);
        const RlTrack *source = rl_capture_track(scene->counters->capture, track);
        for (int i = 0; i <= columns->count; i++) {
            const guint32 record = rl_record_to_source(scene->data->capture, track, records[i]);
            values[i] +=
                (double)rl_counter_value(lane->counter, track, rl_track_ordinal(source, record));
        }
    }
}

double rl_lane_value(const RlLayout *layout, const RlLaneBox *lane, double position)
{
    double values[1] = {0};
    sample_lane(layout->scene, lane,
                &(RlColumnRecords){&(RlPixelColumns){0, 1, position}, &layout->scene->axis, RL_NONE,
                                   (guint32[1]){0}},
                values);
    return values[0];
}

void rl_paint_counter_lane(RlPainter *painter, const RlLayout *layout, const RlLaneBox *lane,
                           RlColumnRecords *starts)
{
    const RlTheme *theme = painter->theme;
    const int count = layout->columns.count;
    g_autofree double *values = g_new0(double, (gsize)count + 1);
    sample_lane(layout->scene, lane, starts, values);
    const double lowest =
        MIN(lane->series ? lane->series->lowest : (double)lane->counter->lowest, 0);
    const double highest =
        MAX(lane->series ? lane->series->highest : (double)lane->counter->highest, 0);
    const double scale = highest > lowest ? CHART_HEIGHT / (highest - lowest) : 0;
    const double top = rl_layout_y(layout, lane->top),
                 zero = round(top + CHART_TOP + highest * scale);

    rl_fill(painter, theme->rule, 0, top + 1, layout->width, 1);
    rl_use_colour(painter, rl_mix(theme->busy, theme->paper, 55), 1);
    for (int left = 0, right = 1; left < count; left = right++) {
        const double height = round(values[right] * scale);
        while (right < count && round(values[right + 1] * scale) == height)
            right++;
        if (!isnan(height))
            cairo_rectangle(painter->cr, RL_GUTTER_WIDTH + left, zero - MAX(height, 0),
                            right - left, fabs(height) + 1);
    }
    cairo_fill(painter->cr);

    g_autofree char *label = g_strdup_printf(
        "%s: %s → %s", lane->series ? lane->series->name : rl_counter_title(lane->counter->name),
        rl_value_text(values[0]).text, rl_value_text(values[count]).text);
    const double width = MIN(rl_text_width(painter, label), layout->width - 16);
    rl_tint(painter, theme->paper, 0.8, 4, top + 3, width + 8, RL_ROW_HEIGHT - 3);
    rl_paint_text(painter, theme->ink, 8, top + 2, width, label);
}
