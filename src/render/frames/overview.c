#include <math.h>

#include <rankline/render/overview.h>

#include "render/timeline-private.h"

#define MATCH_HEIGHT 6
#define CHART_BOTTOM (RL_OVERVIEW_HEIGHT - 2)
#define CHART_HEIGHT (CHART_BOTTOM - MATCH_HEIGHT - 1)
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
    const double height = ceil(CHART_HEIGHT * MIN(share, 1));
    cairo_rectangle(painter->cr, RL_GUTTER_WIDTH + column, CHART_BOTTOM - height, width, height);
}

static void fill_bars(RlPainter *painter, RlColour colour)
{
    rl_use_colour(painter, colour, 1);
    cairo_fill(painter->cr);
}

/* How many records each column holds; on Order, where that is constant, how much time. */
static void paint_activity(RlPainter *painter, const RlScene *scene, const RlPixelColumns *columns,
                           gboolean with_bars)
{
    g_autofree guint32 *starts = g_new(guint32, (gsize)columns->count + 1);
    g_autofree double *amounts = g_new0(double, (gsize)columns->count);
    double most = 1;
    for (guint32 track = 0; track < MIN(scene->data->capture->tracks->len, MAX_TRACKS); track++) {
        rl_columns_first_records(columns, &scene->axis, track, starts);
        for (int i = 0; i < columns->count; i++) {
            if (scene->axis.kind != RL_AXIS_ORDER)
                amounts[i] += starts[i + 1] - starts[i];
            else if (track == scene->axis.track)
                amounts[i] =
                    (double)(rl_axis_time(&scene->axis, rl_columns_position(columns, i + 1)) -
                             rl_axis_time(&scene->axis, rl_columns_position(columns, i)));
            most = MAX(most, amounts[i]);
            if (scene->search && rl_search_count_before(scene->search, track, starts[i + 1]) >
                                     rl_search_count_before(scene->search, track, starts[i]))
                cairo_rectangle(painter->cr, RL_GUTTER_WIDTH + i, 0, 2, MATCH_HEIGHT);
        }
    }
    fill_bars(painter, painter->theme->match);
    for (int i = 0; with_bars && i < columns->count; i++)
        add_bar(painter, i, 1, sqrt(amounts[i] / most));
    fill_bars(painter, rl_mix(painter->theme->busy, painter->theme->paper, 35));
}

typedef struct {
    int left, width;
    const RlFrame *frame;
} FrameBar;

/* Whole frames go first, then their busy parts; each colour is one fill. */
static void paint_frame_bars(RlPainter *painter, const GArray *bars, gint64 allowance, double scale)
{
    const RlTheme *theme = painter->theme;
    const RlColour colours[2][2] = {{theme->waiting, rl_mix(theme->warning, theme->paper, 45)},
                                    {theme->busy, theme->warning}};
    for (int busy = 0; busy < 2; busy++) {
        for (int late = 0; late < 2; late++) {
            for (guint i = 0; i < bars->len; i++) {
                const FrameBar *bar = &g_array_index(bars, FrameBar, i);
                if ((bar->frame->duration_ns > allowance) == late)
                    add_bar(painter, bar->left, bar->width - (bar->width > 3),
                            (double)(busy ? bar->frame->busy_ns : bar->frame->duration_ns) * scale);
            }
            fill_bars(painter, colours[busy][late]);
        }
    }
}

/* The longest frame from `next` on that has begun before the source's record `end`, or NULL. `next`
 * moves past those that have ended too. */
static const RlFrame *longest_frame(const RlFrames *frames, guint32 end, guint32 *next)
{
    const RlFrame *longest = NULL;
    for (; *next < rl_frames_count(frames); ++*next) {
        const RlFrame *frame = rl_frames_get(frames, *next);
        if (frame->records.first > end)
            break;
        if (!longest || frame->duration_ns > longest->duration_ns)
            longest = frame;
        if (frame->records.end > end)
            break;
    }
    return longest;
}

/* The chart's top stands for `tallest` times the allowance. Returns the y of the budget's line. */
static double paint_frames(RlPainter *painter, const RlScene *scene, const RlPixelColumns *columns,
                           double tallest)
{
    const RlFrames *frames = scene->data->frames;
    const gint64 allowance = rl_frames_allowance(frames, scene->view.budget_ns);
    const double scale = 1 / (tallest * (double)allowance);
    g_autoptr(GArray) bars = g_array_new(FALSE, FALSE, sizeof(FrameBar));
    g_autofree guint32 *starts = g_new(guint32, (gsize)columns->count + 1);
    rl_columns_first_records(columns, &scene->axis, frames->track, starts);
    const RlFrame *last = NULL;
    guint32 next =
        MAX(rl_frames_before(
                frames, rl_record_to_source(scene->data->capture, frames->track, starts[0]) + 1),
            1) -
        1;
    for (int column = 0; column < columns->count; column++) {
        const RlFrame *frame = longest_frame(
            frames, rl_record_to_source(scene->data->capture, frames->track, starts[column + 1]),
            &next);
        if (frame && frame == last)
            g_array_index(bars, FrameBar, bars->len - 1).width++;
        else if (frame)
            g_array_append_vals(bars, &(FrameBar){column, 1, frame}, 1);
        last = frame;
    }
    paint_frame_bars(painter, bars, allowance, scale);
    const double line = CHART_BOTTOM - ceil(CHART_HEIGHT / tallest) - 1;
    rl_tint(painter, painter->theme->ink, 0.45, RL_GUTTER_WIDTH, line, columns->count, 1);
    return line;
}

void rl_paint_overview(RlPainter *painter, const RlScene *scene, int width)
{
    const RlPixelColumns columns = whole_columns(scene, width);
    const gboolean has_frames = scene->data->frames && rl_frames_count(scene->data->frames) > 0;
    rl_fill(painter, painter->theme->paper, 0, 0, width, RL_OVERVIEW_HEIGHT);
    rl_fill(painter, painter->theme->rule, 0, RL_OVERVIEW_HEIGHT - 1, width, 1);
    if (!has_frames || scene->search)
        paint_activity(painter, scene, &columns, !has_frames);
    if (has_frames) {
        paint_frames(painter, scene, &columns, 2.5);
        rl_queue_text(painter, painter->theme->faint, 8, 21, RL_GUTTER_WIDTH - 10,
                      rl_duration_text((double)scene->view.budget_ns).text);
    }
    rl_paint_text(painter, painter->theme->faint, 8, 4, RL_GUTTER_WIDTH - 10,
                  has_frames                          ? _("Frames")
                  : scene->axis.kind == RL_AXIS_ORDER ? _("Time")
                                                      : _("Calls"));
}

void rl_paint_visible_range(RlPainter *painter, const RlScene *scene, int width)
{
    const RlPixelColumns columns = whole_columns(scene, width);
    const double left =
        MIN(RL_GUTTER_WIDTH + floor(rl_columns_x(&columns, scene->from)), width - 4);
    const double right =
        CLAMP(RL_GUTTER_WIDTH + ceil(rl_columns_x(&columns, scene->to)), left + 4, width);
    rl_tint(painter, painter->theme->paper, 0.45, RL_GUTTER_WIDTH, MATCH_HEIGHT,
            left - RL_GUTTER_WIDTH, CHART_BOTTOM - MATCH_HEIGHT);
    rl_tint(painter, painter->theme->paper, 0.45, right, MATCH_HEIGHT, width - right,
            CHART_BOTTOM - MATCH_HEIGHT);
    cairo_rectangle(painter->cr, left + 1, 1, right - left - 2, RL_OVERVIEW_HEIGHT - 3);
    cairo_set_line_width(painter->cr, 2);
    rl_use_colour(painter, painter->theme->selection, 1);
    cairo_stroke(painter->cr);
}

static double strip_x(const RlScene *scene, const RlPixelColumns *columns, const RlMark *mark)
{
    return RL_GUTTER_WIDTH + floor(rl_columns_x(columns, rl_axis_locate(&scene->axis, mark)));
}

/* Beneath the bars. Returns where its middle is. */
static double paint_strip_label(RlPainter *painter, RlColour colour, double centre, int width,
                                const char *text)
{
    const double room = rl_text_width(painter, text);
    const double x = CLAMP(centre - room / 2, RL_GUTTER_WIDTH, width - room);
    rl_paint_text(painter, colour, x, CHART_BOTTOM + 4, room, text);
    return x + room / 2;
}

/* Underlines a frame and names it, and says which frames the strip has where there is room. */
static void label_strip(RlPainter *painter, const RlScene *scene, const RlPixelColumns *columns,
                        RlFrameSummary shown, guint32 marked)
{
    const int width = RL_GUTTER_WIDTH + columns->count;
    const RlRange range =
        rl_frames_range(scene->data->frames, scene->data->capture, marked, marked);
    const double left = CLAMP(strip_x(scene, columns, &range.from), RL_GUTTER_WIDTH, width - 3),
                 right = CLAMP(strip_x(scene, columns, &range.to), left + 3, width);
    g_autofree char *name = g_strdup_printf(_("Frame %u"), marked + 1);
    rl_fill(painter, painter->theme->ink, left, CHART_BOTTOM + 2, right - left, 3);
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
    const double worst = (double)rl_frames_get(frames, MIN(shown.worst, count - 1))->duration_ns /
                         (double)rl_frames_allowance(frames, scene->view.budget_ns);
    const double line = paint_frames(painter, scene, &columns, CLAMP(worst, 1.25, 4));
    const RlShortText budget = rl_duration_text((double)scene->view.budget_ns);
    const char *const lines[] = {_("Budget"), budget.text};
    for (int i = 0; i < 2; i++)
        rl_paint_text(painter, painter->theme->faint,
                      MAX(RL_GUTTER_WIDTH - 6 - rl_text_width(painter, lines[i]), 0),
                      line - 17 + 15 * i, RL_GUTTER_WIDTH - 6, lines[i]);
    if (own.end > own.first)
        label_strip(painter, scene, &columns, shown, own.worst);
    return CHART_BOTTOM + 4 + RL_ROW_HEIGHT;
}
