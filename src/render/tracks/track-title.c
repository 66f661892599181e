/* A track's title row: its name, its instants, a sketch of the ranks that have no row, and in a
 * window its buttons. */
#include <math.h>

#include "render/timeline-private.h"

#define HEIGHT (RL_TRACK_HEADER_HEIGHT - 1)
#define NAME_LEFT 22
#define ACTIVITY_STEP 3 /* pixels */

static void paint_instants(RlPainter *painter, const RlLayout *layout, const RlArray *instants,
                           double y, double left)
{
    const RlAxis *axis = &layout->scene->axis;
    for (gsize at = 0; left < layout->width; at++) {
        at = MAX(at, rl_array_search_time(instants, sizeof(RlInstant),
                                          rl_axis_time(axis, rl_layout_position(layout, left))));
        if (at >= instants->length)
            break;
        const double x =
            floor(rl_layout_x(layout,
                              rl_axis_locate_time(axis, RL_ITEMS(instants, RlInstant)[at].ns))) +
            0.5;
        cairo_move_to(painter->cr, x, y + RL_TRACK_HEADER_HEIGHT - 7);
        cairo_rel_line_to(painter->cr, 3.5, 6);
        cairo_rel_line_to(painter->cr, -7, 0);
        left = MAX(left, x) + 4;
    }
    rl_fill_path(painter, painter->theme->good);
}

/* Bars as tall as the stack is deep, darker where calls begin or end. */
static void paint_activity(RlPainter *painter, const RlLayout *layout, guint32 track, guint32 ranks,
                           double y)
{
    const RlTrack *calls = rl_capture_track(layout->scene->data->capture, track);
    const RlPixelColumns *pixels = &layout->columns;
    const RlPixelColumns steps = {pixels->count / ACTIVITY_STEP + 2,
                                  floor(pixels->first / ACTIVITY_STEP),
                                  pixels->width * ACTIVITY_STEP};
    const double left = RL_GUTTER_WIDTH + steps.first * ACTIVITY_STEP - pixels->first;
    g_autofree guint32 *starts = g_new(guint32, (gsize)steps.count + 1);
    g_autofree int *bars = g_new0(int, (gsize)steps.count);
    rl_columns_first_records(&steps, &layout->scene->axis, track, starts);
    for (int i = 0; i < steps.count; i++) {
        const guint32 records = starts[i + 1] - starts[i];
        const guint32 depth = MAX(rl_track_depth(calls, starts[i] + records / 2), records > 0);
        bars[i] = (int)ceil((HEIGHT - 2.0) * MIN(depth, ranks) / ranks);
    }
    for (gboolean busy = FALSE; busy <= TRUE; busy++) {
        for (int first = 0, end = 1; first < steps.count; first = end++) {
            if ((starts[end] > starts[first]) != busy || bars[first] == 0)
                continue;
            while (end < steps.count && bars[end] == bars[first] &&
                   (starts[end + 1] > starts[end]) == busy)
                end++;
            const double x = MAX(left + first * ACTIVITY_STEP, RL_GUTTER_WIDTH);
            cairo_rectangle(painter->cr, x, y + HEIGHT - bars[first],
                            left + end * ACTIVITY_STEP - x, bars[first]);
        }
        rl_fill_path(painter, rl_mix(painter->theme->busy, painter->theme->panel, busy ? 45 : 82));
    }
}

void rl_paint_expander(RlPainter *painter, double x, double y, gboolean open)
{
    cairo_move_to(painter->cr, x + (open ? 0 : 2), y + (open ? 8 : 6));
    cairo_rel_line_to(painter->cr, open ? 8 : 5, open ? 0 : 4);
    cairo_rel_line_to(painter->cr, open ? -4 : -5, open ? 5 : 4);
    rl_fill_path(painter, painter->theme->faint);
}

static void paint_pin(RlPainter *painter, double x, double y)
{
    rl_fill(painter, painter->theme->faint, x + 2, y + 4, 5, 6);
    rl_fill(painter, painter->theme->faint, x, y + 10, 9, 2);
    rl_fill(painter, painter->theme->faint, x + 4, y + 12, 1, 5);
}

/* Paints text on a translucent backing, so that it can be read over the bars. */
static void paint_words(RlPainter *painter, RlColour colour, double x, double y, double room,
                        const char *text)
{
    rl_tint(painter, painter->theme->panel, 0.7, x - 4, y,
            floor(MIN(rl_text_width(painter, text), room)) + 8, HEIGHT);
    rl_paint_text(painter, colour, x, y, room, text);
}

/* Returns where they begin. */
static double paint_buttons(RlPainter *painter, const RlLayout *layout, const RlLaneBox *lane,
                            guint32 left_out, double y)
{
    const double menu = layout->width - RL_TRACK_MENU_WIDTH;
    rl_tint(painter, painter->theme->panel, 0.85, menu, y, RL_TRACK_MENU_WIDTH, HEIGHT);
    for (int line = 0; line < 3; line++)
        rl_fill(painter, painter->theme->faint, menu + 7, y + 5 + 4 * line, 12, 2);
    /* Tags keep clear of it as they do of text. */
    g_array_append_vals(painter->written, &(RlWritten){(int)menu, layout->width, (int)y}, 1);
    if (!rl_lane_offers_ranks(layout, lane))
        return menu;
    g_autofree char *text =
        layout->scene->view.tracks[lane->track].expanded
            ? g_strdup(_("Show fewer ranks"))
            : g_strdup_printf(ngettext("Show %u more rank", "Show %u more ranks", left_out),
                              left_out);
    const double width = MIN(ceil(rl_text_width(painter, text)), RL_TRACK_RANKS_WIDTH);
    paint_words(painter, painter->theme->selection, menu - 4 - width, y, width, text);
    return menu - 8 - width;
}

void rl_paint_track_title(RlPainter *painter, const RlLayout *layout, const RlLaneBox *lane)
{
    const RlScene *scene = layout->scene;
    const RlTrack *track = rl_capture_track(scene->data->capture, lane->track);
    const double y = rl_layout_title_y(layout, lane);
    const gboolean collapsed = scene->view.collapsed[lane->track],
                   pinned = scene->view.tracks[lane->track].pinned;
    const guint32 ranks = rl_ranks_in_view(scene, lane->track),
                  left_out = rl_lane_left_out(lane, ranks);
    rl_fill(painter, painter->theme->panel, 0, y, layout->width, HEIGHT);
    if (left_out > 0 && (collapsed || !layout->trimmed))
        paint_activity(painter, layout, lane->track, ranks, y);
    const double right =
        layout->trimmed ? layout->width : paint_buttons(painter, layout, lane, left_out, y);
    const double left = NAME_LEFT + (pinned ? 16 : 0);
    g_autofree char *title = rl_track_title(track);
    rl_paint_expander(painter, 8, y, !collapsed);
    if (pinned)
        paint_pin(painter, NAME_LEFT, y);
    paint_words(painter, painter->theme->ink, left, y, right - left - 8, title);
    paint_instants(painter, layout, &track->instants, y, RL_GUTTER_WIDTH);
}
