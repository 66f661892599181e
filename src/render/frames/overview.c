/* Paints the overview of the whole capture, and a picture's strip of frames. */
#include <math.h>

#include "chart.h"

/* Each track costs a search for every column. */
#define MAX_TRACKS 128U
/* A picture shows so many frames around its own. */
#define STRIP_FRAMES 90U

static RlPixelColumns whole_columns(const RlScene *scene, int width)
{
    return rl_columns_for(0, rl_axis_end(&scene->axis), width - RL_GUTTER_WIDTH);
}

static void add_bar(RlPainter *painter, int column, int width, double share)
{
    const double height = ceil(RL_CHART_HEIGHT * MIN(share, 1));
    cairo_rectangle(painter->cr, RL_GUTTER_WIDTH + column, RL_CHART_BOTTOM - height, width, height);
}

/* How many records each column holds; on Order, where that is constant, how much time; in a
 * sampled profile, how many threads have a sample. */
static void paint_activity(RlPainter *painter, const RlScene *scene, const RlPixelColumns *columns,
                           gboolean with_bars)
{
    g_autofree guint32 *starts = g_new(guint32, (gsize)columns->count + 1);
    g_autofree double *amounts = g_new0(double, (gsize)columns->count);
    double most = 1;
    for (guint32 track = 0; track < MIN(scene->data->capture->tracks->len, MAX_TRACKS); track++) {
        rl_columns_first_records(columns, &scene->axis, track, starts);
        for (int i = 0; i < columns->count; i++) {
            if (!rl_has(scene->data->capture->facts, RL_CALLS))
                amounts[i] +=
                    starts[i + 1] > starts[i] ||
                    rl_track_depth(rl_capture_track(scene->data->capture, track), starts[i]) > 0;
            else if (scene->axis.kind != RL_AXIS_ORDER)
                amounts[i] += starts[i + 1] - starts[i];
            else if (track == scene->axis.track)
                amounts[i] =
                    (double)(rl_axis_time(&scene->axis, rl_columns_position(columns, i + 1)) -
                             rl_axis_time(&scene->axis, rl_columns_position(columns, i)));
            most = MAX(most, amounts[i]);
            if (scene->search && rl_search_count_before(scene->search, track, starts[i + 1]) >
                                     rl_search_count_before(scene->search, track, starts[i]))
                cairo_rectangle(painter->cr, RL_GUTTER_WIDTH + i, 0, 2, RL_MATCH_HEIGHT);
        }
    }
    rl_fill_path(painter, painter->theme->match);
    for (int i = 0; with_bars && i < columns->count; i++)
        add_bar(painter, i, 1, sqrt(amounts[i] / most));
    rl_fill_path(painter, rl_mix(painter->theme->busy, painter->theme->paper, 35));
}

static gboolean has_any_frames(const RlScene *scene)
{
    return scene->data->frames && rl_frames_count(scene->data->frames) > 0;
}

RlStripHit rl_overview_hit(const RlScene *scene, int width, double x)
{
    const RlPixelColumns columns = whole_columns(scene, width);
    return has_any_frames(scene) && x >= RL_GUTTER_WIDTH && x < width
               ? rl_frame_chart_hit(scene, &columns, (int)x - RL_GUTTER_WIDTH)
               : (RlStripHit){RL_NONE, 0};
}

static RlShortText line_text(const RlScene *scene, RlChartLine line)
{
    return line.is_budget ? rl_duration_text((double)scene->view.budget_ns)
                          : rl_measured_text(scene->data->capture->facts, line.worst_ns);
}

void rl_paint_overview(RlPainter *painter, const RlScene *scene, int width)
{
    const RlPixelColumns columns = whole_columns(scene, width);
    const gboolean has_frames = has_any_frames(scene);
    rl_fill(painter, painter->theme->paper, 0, 0, width, RL_OVERVIEW_HEIGHT);
    rl_fill(painter, painter->theme->rule, 0, RL_OVERVIEW_HEIGHT - 1, width, 1);
    if (!has_frames || scene->search)
        paint_activity(painter, scene, &columns, !has_frames);
    if (has_frames) {
        const RlChartLine line = rl_paint_frame_chart(painter, scene, &columns);
        g_autofree char *text = g_strconcat(line.is_budget || line.worst_ns == 0 ? "" : "≤ ",
                                            line_text(scene, line).text, NULL);
        rl_queue_text(painter, painter->theme->faint, 8, 21, RL_GUTTER_WIDTH - 10, text);
    }
    rl_paint_text(painter, painter->theme->faint, 8, 4, RL_GUTTER_WIDTH - 10,
                  has_frames                                       ? _("Frames")
                  : !rl_has(scene->data->capture->facts, RL_CALLS) ? _("Threads")
                  : scene->axis.kind == RL_AXIS_ORDER              ? _("Time")
                                                                   : _("Calls"));
}

static double strip_x(const RlScene *scene, const RlPixelColumns *columns, const RlMark *mark)
{
    return RL_GUTTER_WIDTH + floor(rl_columns_x(columns, rl_axis_locate(&scene->axis, mark)));
}

static void mark_frame(RlPainter *painter, const RlScene *scene, const RlPixelColumns *columns,
                       guint32 index)
{
    const RlRange range = rl_frames_range(scene->data->frames, scene->data->capture, index, index);
    const double left = strip_x(scene, columns, &range.from),
                 width = MAX(strip_x(scene, columns, &range.to) - left, 1);
    rl_tint(painter, painter->theme->selection, 0.25, left, 0, width, RL_CHART_BOTTOM);
    cairo_move_to(painter->cr, left + width / 2, RL_MATCH_HEIGHT + 2);
    cairo_rel_line_to(painter->cr, 7, -RL_MATCH_HEIGHT - 2);
    cairo_rel_line_to(painter->cr, -14, 0);
    rl_fill_path(painter, painter->theme->selection);
}

void rl_paint_visible_range(RlPainter *painter, const RlScene *scene, int width)
{
    const RlPixelColumns columns = whole_columns(scene, width);
    const double left =
        MIN(RL_GUTTER_WIDTH + floor(rl_columns_x(&columns, scene->from)), width - 4);
    const double right =
        CLAMP(RL_GUTTER_WIDTH + ceil(rl_columns_x(&columns, scene->to)), left + 4, width);
    rl_tint(painter, painter->theme->paper, 0.45, RL_GUTTER_WIDTH, RL_MATCH_HEIGHT,
            left - RL_GUTTER_WIDTH, RL_CHART_BOTTOM - RL_MATCH_HEIGHT);
    rl_tint(painter, painter->theme->paper, 0.45, right, RL_MATCH_HEIGHT, width - right,
            RL_CHART_BOTTOM - RL_MATCH_HEIGHT);
    cairo_rectangle(painter->cr, left + 1, 1, right - left - 2, RL_OVERVIEW_HEIGHT - 3);
    cairo_set_line_width(painter->cr, 2);
    rl_use_colour(painter, painter->theme->selection, 1);
    cairo_stroke(painter->cr);
    const guint32 frame = rl_scene_selected_frame(scene);
    if (frame != RL_NONE)
        mark_frame(painter, scene, &columns, frame);
}

/* Beneath the bars. Returns where its middle is. */
static double paint_strip_label(RlPainter *painter, RlColour colour, double centre, int width,
                                const char *text)
{
    const double room = rl_text_width(painter, text);
    const double x = CLAMP(centre - room / 2, RL_GUTTER_WIDTH, width - room);
    rl_paint_text(painter, colour, x, RL_CHART_BOTTOM + 4, room, text);
    return x + room / 2;
}

/* Underlines a frame and names it, and says which frames the strip has where there is room. */
static void label_strip(RlPainter *painter, const RlScene *scene, const RlPixelColumns *columns,
                        RlFrameSummary shown, guint32 marked)
{
    if (shown.first == shown.end || marked >= rl_frames_count(scene->data->frames))
        return;
    const int width = RL_GUTTER_WIDTH + columns->count;
    const RlRange range =
        rl_frames_range(scene->data->frames, scene->data->capture, marked, marked);
    const double left = CLAMP(strip_x(scene, columns, &range.from), RL_GUTTER_WIDTH, width - 3),
                 right = CLAMP(strip_x(scene, columns, &range.to), left + 3, width);
    g_autofree char *name = g_strdup_printf(_("Frame %u"), marked + 1);
    rl_fill(painter, painter->theme->ink, left, RL_CHART_BOTTOM + 2, right - left, 3);
    const double middle =
        paint_strip_label(painter, painter->theme->ink, (left + right) / 2, width, name);
    const guint32 ends[] = {shown.first, shown.end - 1};
    for (gsize i = 0; i < G_N_ELEMENTS(ends); i++) {
        const RlRange other =
            rl_frames_range(scene->data->frames, scene->data->capture, ends[i], ends[i]);
        const RlShortText number = rl_count_text(ends[i] + 1);
        const double centre =
            CLAMP((strip_x(scene, columns, &other.from) + strip_x(scene, columns, &other.to)) / 2,
                  RL_GUTTER_WIDTH, width);
        if (fabs(centre - middle) >
            rl_text_width(painter, name) / 2 + rl_text_width(painter, number.text) + 8)
            paint_strip_label(painter, painter->theme->faint, centre, width, number.text);
    }
}

int rl_paint_frame_strip(RlPainter *painter, const RlScene *scene, const RlRange *range, int width)
{
    RlFrames *frames = scene->data->frames;
    const guint32 count = rl_frames_count(frames);
    RlSubject subject = {scene->data->capture, *range, frames};
    const RlFrameSummary own = rl_frames_summarise(&subject);
    RlFrameSummary shown = own;
    double from = scene->from, to = scene->to;
    if (own.end - own.first <= 2) {
        const guint32 end = MIN(MAX(own.first + STRIP_FRAMES / 2, STRIP_FRAMES), count);
        subject.range =
            rl_frames_range(frames, subject.capture, end - MIN(end, STRIP_FRAMES), end - 1);
        shown = rl_frames_summarise(&subject);
        from = rl_axis_locate(&scene->axis, &subject.range.from);
        to = MAX(rl_axis_locate(&scene->axis, &subject.range.to), from + 1);
    }
    const RlPixelColumns columns = rl_columns_for(from, to, width - RL_GUTTER_WIDTH);
    const RlChartLine line = rl_paint_frame_chart(painter, scene, &columns);
    const RlShortText length = line_text(scene, line);
    const char *const lines[] = {line.is_budget ? _("Budget") : _("Worst"), length.text};
    for (int i = 0; i < 2; i++)
        rl_paint_text(painter, painter->theme->faint,
                      MAX(RL_GUTTER_WIDTH - 6 - rl_text_width(painter, lines[i]), 0),
                      MAX(line.y - 17, -3) + 15 * i, RL_GUTTER_WIDTH - 6, lines[i]);
    if (own.end > own.first)
        label_strip(painter, scene, &columns, shown, own.worst);
    return RL_CHART_BOTTOM + 4 + RL_ROW_HEIGHT;
}
