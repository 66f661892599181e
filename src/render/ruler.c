/* The ruler labels only what the clock measured: never a time between two ticks. */
#include <math.h>

#include "timeline-private.h"

#define LABEL_GAP 28
#define NARROWEST_TICK 10
#define MARK_TOP 4
#define MARK_HEIGHT 16
#define LEAST_SPACING 80

/* The least of 1, 2, 5, 10, 20… that is at least `least`. */
static double round_step(double least)
{
    const double power = pow(10, floor(log10(MAX(least, 1))));
    return power * (least <= power ? 1 : least <= 2 * power ? 2 : least <= 5 * power ? 5 : 10);
}

/* Times relative to another call mean nothing on a ruler, so they count from the start. */
static gint64 origin_of(const RlScene *scene)
{
    return scene->view.time.since == RL_SINCE_BOOT ? 0 : scene->data->capture->facts->start_ns;
}

static RlShortText label_for(const RlScene *scene, gint64 ns)
{
    return rl_timestamp_text(ns - origin_of(scene), scene->view.time.units);
}

/* A reading of the clock, unlike a mark of the scale, is seldom a round number. */
static RlShortText tick_label(const RlScene *scene, gint64 ns)
{
    return rl_moment_text(scene->data->capture->facts, ns - origin_of(scene),
                          scene->view.time.units);
}

static gboolean is_estimated(const RlScene *scene)
{
    return scene->data->capture->facts->positions == RL_POSITIONS_ESTIMATED;
}

static void paint_mark(RlPainter *painter, const RlLayout *layout, double position,
                       const char *label)
{
    const double x = floor(rl_layout_x(layout, position));
    rl_fill(painter, painter->theme->rule, x, MARK_TOP, 1, MARK_HEIGHT);
    if (!layout->trimmed && layout->height > layout->top) {
        rl_fill(painter, rl_grid_colour(painter->theme), x, layout->top, 1,
                layout->height - layout->top);
        g_array_append_vals(painter->grid, &(int){(int)x}, 1);
    }
    const gboolean unmarked = is_estimated(layout->scene) && !g_str_has_prefix(label, "≈");
    g_autofree char *text = g_strconcat(unmarked ? "≈ " : "", label, NULL);
    if (x >= RL_GUTTER_WIDTH && x + 4 + rl_text_width(painter, text) <= layout->width)
        rl_queue_text(painter, painter->theme->faint, x + 4, 1, layout->width, text);
}

static double label_room(RlPainter *painter, const RlScene *scene, gint64 ns)
{
    return rl_text_width(painter, label_for(scene, ns).text) + LABEL_GAP;
}

static void paint_order(RlPainter *painter, const RlLayout *layout)
{
    const RlScene *scene = layout->scene;
    const RlTrack *track = rl_capture_track(scene->data->capture, scene->axis.track);
    const RlFacts *facts = scene->data->capture->facts;
    const double room = MAX(label_room(painter, scene, facts->end_ns),
                            label_room(painter, scene, facts->end_ns - facts->tick_ns));
    const guint64 step = (guint64)round_step(MAX(room, LEAST_SPACING) * layout->columns.width);
    gint64 last = G_MININT64;
    for (guint64 record = (guint64)ceil(scene->from / (double)step) * step;
         (double)record < MIN(scene->to, track->n_records); record += step) {
        const gint64 ns = rl_track_tick(track, (guint32)record);
        if (ns != last)
            paint_mark(painter, layout, (double)record, tick_label(scene, ns).text);
        last = ns;
    }
}

/* Marks the clock's own ticks, and labels every `labelled`-th unless that is 0. */
static void paint_ticks(RlPainter *painter, const RlLayout *layout, gint64 labelled)
{
    const RlScene *scene = layout->scene;
    const RlFacts *facts = scene->data->capture->facts;
    const gint64 first = rl_mark_at(scene->data->capture, scene->axis.track, scene->from).ns;
    gboolean any = FALSE;
    for (gint64 ns = first; ns <= facts->end_ns && (double)(ns - facts->start_ns) <= scene->to;
         ns = rl_add_time(ns, facts->tick_ns)) {
        const double position = (double)(ns - facts->start_ns),
                     x = floor(rl_layout_x(layout, position));
        rl_fill(painter, painter->theme->waiting, x, RL_STRIP_TOP - 3, 1, 3);
        if (labelled && (ns - facts->start_ns) / facts->tick_ns % labelled == 0) {
            paint_mark(painter, layout, position, tick_label(scene, ns).text);
            any |= x >= RL_GUTTER_WIDTH && x < RL_GUTTER_WIDTH + layout->columns.count / 2.0;
        }
    }
    if (labelled == 1 && !any) {
        g_autofree char *text =
            g_strdup_printf(_("within the tick at %s"), tick_label(scene, first).text);
        rl_queue_text(painter, painter->theme->faint, RL_GUTTER_WIDTH + 4, 1,
                      layout->columns.count / 2.0 - 8, text);
    }
}

static void paint_time(RlPainter *painter, const RlLayout *layout)
{
    const RlScene *scene = layout->scene;
    const RlFacts *facts = scene->data->capture->facts;
    const gint64 origin = origin_of(scene),
                 first = rl_axis_time(&scene->axis, scene->from) - origin,
                 last = rl_axis_time(&scene->axis, scene->to) - origin;
    const double tick_width = (double)facts->tick_ns / layout->columns.width;
    gint64 step = (gint64)MIN(round_step(LEAST_SPACING * layout->columns.width), 1e18);
    while (step < G_GINT64_CONSTANT(1000000000000000000) &&
           (double)step / layout->columns.width <
               MAX(label_room(painter, scene, origin + last / step * step),
                   label_room(painter, scene, origin + last / step * step - step)))
        step = (gint64)round_step((double)step * 1.5);
    if (facts->coarse && tick_width >= NARROWEST_TICK) {
        const double room =
            MAX(label_room(painter, scene, origin + last / facts->tick_ns * facts->tick_ns),
                LEAST_SPACING);
        const gboolean by_ticks = step <= facts->tick_ns;
        paint_ticks(painter, layout, by_ticks ? (gint64)round_step(room / tick_width) : 0);
        if (by_ticks)
            return;
    }
    for (gint64 value = first / step * step; value <= last && value <= G_MAXINT64 - step;
         value += step)
        paint_mark(painter, layout, (double)(value - (facts->start_ns - origin)),
                   label_for(scene, value + origin).text);
}

void rl_paint_ruler(RlPainter *painter, const RlLayout *layout)
{
    const RlScene *scene = layout->scene;
    /* A window has its menu of axes here, and plain time needs no name. */
    if (layout->trimmed && (is_estimated(scene) || scene->axis.kind != RL_AXIS_TIME))
        rl_queue_text(painter, painter->theme->faint, 8, 1, RL_GUTTER_WIDTH - 10,
                      is_estimated(scene) ? C_("ruler", "Estimate")
                                          : rl_axis_name(scene->axis.kind));
    rl_clip(painter, RL_GUTTER_WIDTH, 0, layout->columns.count,
            MAX(layout->height, RL_RULER_HEIGHT));
    if (scene->data->capture->facts->tick_ns == 0)
        rl_queue_text(painter, painter->theme->faint, RL_GUTTER_WIDTH + 4, 1, layout->columns.count,
                      _("the clock never advances"));
    else if (scene->axis.kind == RL_AXIS_ORDER)
        paint_order(painter, layout);
    else
        paint_time(painter, layout);
    rl_unclip(painter);
}
