/* A lane's title row: its name, a remark on the ranks that have no row, and a track's instants. */
#include <math.h>

#include "render/timeline-private.h"

#define NAME_LEFT 22
#define PIN_WIDTH 16
#define REMARK_GAP 14
#define MENU_WIDTH 28
#define TEXT_TOP ((RL_TRACK_HEADER_HEIGHT - RL_ROW_HEIGHT) / 2.0 + 1)
#define ACTIVITY_STEP 3 /* pixels */
#define ACTIVITY_HEIGHT 4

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
        cairo_move_to(painter->cr, x, y + RL_TRACK_HEADER_HEIGHT - 5);
        cairo_rel_line_to(painter->cr, 2.5, 4);
        cairo_rel_line_to(painter->cr, -5, 0);
        left = MAX(left, x) + 4;
    }
    rl_fill_path(painter, rl_mix(painter->theme->faint, painter->theme->paper, 50));
}

/* A strip under a collapsed track's name, where it is in more than wrappers; darker where calls
 * begin or end.
 */
static void paint_activity(RlPainter *painter, const RlLayout *layout, guint32 track, double y)
{
    const RlTrack *calls = rl_capture_track(layout->scene->data->capture, track);
    const RlPixelColumns *pixels = &layout->columns;
    const RlPixelColumns steps = {pixels->count / ACTIVITY_STEP + 2,
                                  floor(pixels->first / ACTIVITY_STEP),
                                  pixels->width * ACTIVITY_STEP};
    const double left = RL_GUTTER_WIDTH + steps.first * ACTIVITY_STEP - pixels->first;
    const guint32 wrappers = rl_wrapper_ranks(layout->scene, track);
    g_autofree guint32 *starts = g_new(guint32, (gsize)steps.count + 1);
    rl_columns_first_records(&steps, &layout->scene->axis, track, starts);
    for (gboolean busy = FALSE; busy <= TRUE; busy++) {
        for (int first = 0, end = 1; first < steps.count; first = end++) {
            if ((starts[end] > starts[first]) != busy)
                continue;
            while (end < steps.count && (starts[end + 1] > starts[end]) == busy)
                end++;
            const double x = MAX(left + first * ACTIVITY_STEP, RL_GUTTER_WIDTH);
            if (busy || rl_track_depth(calls, starts[first]) > wrappers)
                cairo_rectangle(painter->cr, x, y, left + end * ACTIVITY_STEP - x, ACTIVITY_HEIGHT);
        }
        rl_fill_path(painter, rl_mix(painter->theme->busy, painter->theme->paper, busy ? 45 : 82));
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

/* A long name leaves the remark a third of the width. */
static double room_for_name(const RlLayout *layout, double left)
{
    return (layout->width - MENU_WIDTH - left) * 2 / 3;
}

static double remark_left(double name_right)
{
    return MAX(name_right + REMARK_GAP, RL_GUTTER_WIDTH);
}

static void paint_rule(RlPainter *painter, const RlLayout *layout, double y)
{
    if (y > layout->top)
        rl_fill(painter, painter->theme->rule, 0, y, layout->width, 1);
}

void rl_paint_lane_title(RlPainter *painter, const RlLayout *layout, double y, double left,
                         const char *name, const char *remark)
{
    paint_rule(painter, layout, y);
    const double right =
        left + rl_paint_weighted_text(painter, painter->theme->ink, left, y + TEXT_TOP,
                                      room_for_name(layout, left), name, TRUE);
    if (remark)
        rl_paint_text(painter, painter->theme->faint, remark_left(right), y + TEXT_TOP,
                      layout->width - MENU_WIDTH - remark_left(right), remark);
}

/* What a click would unfold or fold again; NULL if nothing. */
static char *describe_ranks(const RlLayout *layout, const RlLaneBox *lane)
{
    const RlScene *scene = layout->scene;
    if (rl_layout_collapses(layout, lane->track))
        return NULL;
    if (scene->view.tracks[lane->track].expanded && !layout->trimmed)
        return g_strdup(_("all ranks shown"));
    const guint32 outer = lane->first_rank > 0 ? rl_wrapper_ranks(scene, lane->track) : 0,
                  wrappers = MIN(lane->first_rank, outer),
                  others = rl_lane_left_out(lane, rl_ranks_in_view(scene, lane->track)) - wrappers;
    GString *text = g_string_new(NULL);
    if (wrappers > 0)
        g_string_printf(text,
                        ngettext("%u wrapper rank folded", "%u wrapper ranks folded", wrappers),
                        wrappers);
    if (others > 0 && !layout->trimmed)
        g_string_append_printf(g_string_append(text, wrappers > 0 ? " · " : ""),
                               ngettext("%u more rank", "%u more ranks", others), others);
    return g_string_free(text, text->len == 0);
}

static double name_left(const RlLayout *layout, guint32 track)
{
    return layout->trimmed ? RL_TITLE_LEFT
                           : NAME_LEFT + (layout->scene->view.tracks[track].pinned ? PIN_WIDTH : 0);
}

RlTitlePart rl_layout_title_part(const RlLayout *layout, RlPainter *painter, guint32 track,
                                 double x)
{
    RlLaneBox lane = {0};
    if (x >= layout->width - MENU_WIDTH)
        return RL_TITLE_MENU;
    g_autofree char *remark =
        rl_layout_find_track(layout, track, &lane) ? describe_ranks(layout, &lane) : NULL;
    if (!remark)
        return RL_TITLE_NAME;
    g_autofree char *name = rl_track_title(rl_capture_track(layout->scene->data->capture, track));
    const double left = name_left(layout, track),
                 from = remark_left(left + MIN(rl_weighted_text_width(painter, name, TRUE),
                                               room_for_name(layout, left)));
    return x >= from - REMARK_GAP / 2.0 && x < from + rl_text_width(painter, remark) + REMARK_GAP
               ? RL_TITLE_RANKS
               : RL_TITLE_NAME;
}

static void paint_idle_row(RlPainter *painter, const RlLayout *layout, guint count, double y)
{
    const RlScene *scene = layout->scene;
    gboolean any_async = FALSE;
    for (guint i = scene->shown->len - count; i < scene->shown->len; i++)
        any_async |=
            rl_capture_track(scene->data->capture, g_array_index(scene->shown, guint32, i))->async;
    g_autofree char *text =
        g_strdup_printf(any_async ? ngettext("%u idle track", "%u idle tracks", count)
                                  : ngettext("%u idle thread", "%u idle threads", count),
                        count);
    paint_rule(painter, layout, y);
    rl_paint_expander(painter, RL_TITLE_LEFT, y + TEXT_TOP, scene->view.idle_open);
    rl_paint_text(painter, painter->theme->faint, NAME_LEFT, y + TEXT_TOP,
                  layout->width - NAME_LEFT, text);
}

static void paint_controls(RlPainter *painter, const RlLayout *layout, guint32 track, double y)
{
    rl_paint_expander(painter, RL_TITLE_LEFT, y, !layout->scene->view.collapsed[track]);
    if (layout->scene->view.tracks[track].pinned)
        paint_pin(painter, NAME_LEFT, y);
    for (int dot = 0; dot < 3 && track == layout->hovered; dot++)
        rl_fill(painter, painter->theme->ink, layout->width - MENU_WIDTH + 7 + 5 * dot, y + 9, 2,
                2);
}

void rl_paint_track_title(RlPainter *painter, const RlLayout *layout, const RlLaneBox *lane)
{
    const double y = rl_layout_title_y(layout, lane);
    /* Rows that have scrolled under it must not show through. */
    if (y > rl_layout_y(layout, lane->top))
        rl_fill(painter, painter->theme->paper, 0, y, layout->width, lane->header);
    if (lane->idle > 0) {
        paint_idle_row(painter, layout, lane->idle, y);
        return;
    }
    const RlTrack *track = rl_capture_track(layout->scene->data->capture, lane->track);
    g_autofree char *name = rl_track_title(track);
    g_autofree char *remark = describe_ranks(layout, lane);
    rl_paint_lane_title(painter, layout, y, name_left(layout, lane->track), name, remark);
    if (!layout->trimmed)
        paint_controls(painter, layout, lane->track, y + TEXT_TOP);
    if (rl_layout_collapses(layout, lane->track))
        paint_activity(painter, layout, lane->track, y + lane->header - 1);
    paint_instants(painter, layout, &track->instants, y, RL_GUTTER_WIDTH);
}
