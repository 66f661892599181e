/* Paints both runs of a comparison with the timeline's painter. Each is as wide as it is long, and
 * is cut down to the rows around what changed. There is no ruler, as their times have nothing in
 * common. */
#include <math.h>

#include "render/timeline-private.h"
#include "sides-private.h"

#define SIDE_GAP 6
#define WORD_GAP 8
#define PANE_MARGIN 8
/* In less room, the numbers of the ranks give way to the calls. */
#define WIDTH_WITH_GUTTER 600
/* What changed is shown with so many ranks of its callees, if its callers leave room. */
#define CALLEE_RANKS 2U
#define MAX_ROWS 48

/* Some ranks of one track. */
typedef struct {
    guint32 track;
    RlRankSpan ranks;
} Strip;

typedef struct {
    int width, gutter;
    double pixels_per_ns;
} Scale;

/* With the gutter. */
static int width_of(const RlScene *scene, const Scale *scale)
{
    return RL_GUTTER_WIDTH + MAX((int)round((scene->to - scene->from) * scale->pixels_per_ns), 1);
}

/* At most `room` of the ranks from `first`, down to the last that is more than hairlines. A `lit`
 * one is among them. */
static Strip choose_strip(const RlScene *scene, const Scale *scale, guint32 track, guint32 first,
                          guint32 lit, guint32 room)
{
    const RlLayout layout = rl_layout_for_lanes(scene, width_of(scene, scale), NULL);
    const guint32 ranks = rl_ranks_in_view(scene, track),
                  end = rl_readable_ranks(&layout, track, lit < ranks ? MAX(lit, first) : first,
                                          ranks);
    first = MIN(first, end);
    if (lit < end && room > 0) {
        const guint32 last = MIN(lit + MIN(CALLEE_RANKS, (room - 1) / 3), end - 1);
        first = MAX(MIN(first, lit), last + 1 - MIN(room, last + 1));
        /* Ranks far below it are not worth all of the room. */
        room = MAX(last + 1 - first, room - room / 3);
    }
    return (Strip){track, {first, MIN(room, end - first)}};
}

static gboolean spans_two_tracks(const RlSide *side)
{
    return rl_call_exists(side->changed) && side->changed.track != side->track;
}

/* Returns how many strips to draw: one for the side's own track, and a second if what changed ran
 * on another. A side in which it did not run at all shows the same ranks as `other`. */
static guint choose_strips(const RlSide *side, const RlSide *other, const Scale *scale,
                           guint32 room, Strip strips[2])
{
    const RlScene *scene = side->scene;
    const RlCallRef changed = side->changed;
    if (side->track == RL_NONE)
        return 0;
    if (!spans_two_tracks(side)) {
        const guint32 lit =
            rl_call_exists(changed) ? changed.rank
            : rl_call_exists(other->changed) && other->changed.track == other->track
                ? MIN(other->changed.rank, MAX(rl_ranks_in_view(scene, side->track), 1) - 1)
                : RL_NONE;
        strips[0] = choose_strip(scene, scale, side->track, side->first_rank, lit, room);
        return 1;
    }
    /* Its own track shows what it did meanwhile. The second has a title, which takes a row. */
    const RlCall *call = rl_capture_call(scene->data->capture, changed);
    const double from = rl_axis_position(&scene->axis, changed.track, call->enter),
                 to = MIN(rl_axis_position(&scene->axis, changed.track, call->leave), scene->to);
    const RlCallRef meanwhile = rl_side_call_at(side, (from + to) / 2);
    const guint32 own = room / 2;
    strips[0] = choose_strip(scene, scale, side->track, side->first_rank,
                             rl_call_exists(meanwhile) ? meanwhile.rank : RL_NONE, own);
    strips[1] = choose_strip(scene, scale, changed.track, rl_side_first_rank(side, changed.track),
                             changed.rank, room - own - (room > 2));
    return 2;
}

/* Returns its height. */
static int paint_strip(RlPainter *painter, const RlScene *scene, const Strip *strip,
                       const Scale *scale, int y)
{
    if (strip->ranks.count == 0)
        return 0;
    const int width = width_of(scene, scale), height = (int)strip->ranks.count * RL_ROW_HEIGHT;
    g_autofree RlLanes *lanes = rl_lanes_choose(scene, &scene->asked, width, 0);
    lanes->evidence = TRUE;
    lanes->firsts[strip->track] = strip->ranks.first;
    lanes->rows[strip->track] = strip->ranks.first + strip->ranks.count;
    const RlLayout layout = rl_layout_for_lanes(scene, width, lanes);
    rl_clip(painter, 0, y, scale->width, height);
    cairo_translate(
        painter->cr, scale->gutter - RL_GUTTER_WIDTH,
        y - rl_layout_call_y(&layout, (RlCallRef){strip->track, strip->ranks.first, 0}));
    rl_paint_timeline(painter, &layout);
    rl_unclip(painter);
    return height;
}

/* The file's name is the first to give way. */
static void paint_label(RlPainter *painter, const RlSide *side, const char *name,
                        const Scale *scale, int y)
{
    const RlTheme *theme = painter->theme;
    double x =
        rl_paint_weighted_text(painter, theme->ink, 0, y, scale->width, name, TRUE) + WORD_GAP;
    x = MAX(x, scale->gutter);
    x += rl_paint_text(painter, theme->ink, x, y, scale->width - x, side->label) + WORD_GAP;
    const char *file = side->scene->data->title;
    x = MAX(x, scale->width - ceil(rl_text_width(painter, file)));
    rl_paint_text(painter, theme->faint, x, y, scale->width - x, file);
}

/* A module's hue depends on which others a capture has, so one run must decide for both. */
static void adopt_modules(RlPainter *painter, const RlPainter *model)
{
    rl_names_clear(&painter->modules);
    painter->modules = (RlNames){0};
    for (guint32 i = 0; i < rl_names_count(&model->modules); i++)
        rl_names_add(&painter->modules, rl_names_get(&model->modules, i),
                     rl_names_length(&model->modules, i));
    memcpy(painter->module_colours, model->module_colours, sizeof painter->module_colours);
    painter->has_modules = model->has_modules;
}

/* Half of the rows, or two thirds for a side that alone has two tracks. */
static guint32 rows_for(const RlSides *sides, guint side, guint32 rows)
{
    const gboolean own = spans_two_tracks(&sides->sides[side]);
    const guint32 third = MAX(rows / 3, 1);
    return own == spans_two_tracks(&sides->sides[!side]) ? rows / 2 : own ? rows - third : third;
}

int rl_paint_sides(RlPainter *painter, RlPainter *earlier, const RlSides *sides, gboolean dark,
                   int width, int height)
{
    rl_painter_begin(earlier, painter->cr, dark);
    adopt_modules(earlier, painter);
    double longest = 0;
    for (const RlSide *side = sides->sides; side < sides->sides + 2; side++)
        longest = MAX(longest, side->track == RL_NONE ? 0 : side->scene->to - side->scene->from);
    const int gutter = width >= WIDTH_WITH_GUTTER ? RL_GUTTER_WIDTH : 0;
    const Scale scale = {width, gutter, longest > 0 ? (width - gutter) / longest : 0};
    const int lines = (height - SIDE_GAP) / RL_ROW_HEIGHT - 2 - (sides->remark != NULL);
    const guint32 rows = (guint32)CLAMP(lines, 2, MAX_ROWS);
    int y = 0;
    for (guint i = 0; i < 2; i++) {
        const RlSide *side = &sides->sides[i];
        RlPainter *own = i ? painter : earlier;
        paint_label(own, side, i ? _("After") : _("Before"), &scale, y);
        y += RL_ROW_HEIGHT;
        Strip strips[2];
        const guint32 room = rows_for(sides, i, rows);
        const guint count = choose_strips(side, &sides->sides[!i], &scale, room, strips);

        for (guint n = 0; n < count; n++) {
            const char *thread =
                rl_capture_track(side->scene->data->capture, strips[n].track)->name;
            if (n > 0 && thread && room > 2) {
                rl_paint_text(own, own->theme->faint, gutter, y, width - gutter, thread);
                y += RL_ROW_HEIGHT;
            }
            y += paint_strip(own, side->scene, &strips[n], &scale, y);
        }

        y += i ? 0 : SIDE_GAP;
    }
    if (sides->remark)
        y += 3 + rl_paint_paragraph(painter, painter->theme->faint, gutter, y + 3, width - gutter,
                                    sides->remark);
    return y;
}

void rl_paint_sides_pane(RlPainter *painter, RlPainter *earlier, const RlSides *sides,
                         gboolean dark, int width, int height)
{
    rl_fill(painter, painter->theme->paper, 0, 0, width, height);
    cairo_translate(painter->cr, PANE_MARGIN, 0);
    rl_paint_sides(painter, earlier, sides, dark, MAX(width - 2 * PANE_MARGIN, 1), height);
}
