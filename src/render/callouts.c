/* Where the callouts of notes lie, and how they are painted. */
#include <math.h>

#include "timeline-private.h"

#define NARROWEST_CALLOUT 30
#define WIDEST_CALLOUT 280
#define CALLOUT_GAP 4

typedef struct {
    const RlNote *note;
    double span[2], anchor; /* the x of what it is on, and of its leader */
    double x, y, width;
} Callout;

/* In a picture each goes on the line that has most room. */
static void place_on_lines(const RlLayout *layout, GArray *callouts)
{
    double free_from[RL_MAX_NOTE_LINES] = {0};
    for (guint i = 0; i < callouts->len; i++) {
        Callout *callout = &g_array_index(callouts, Callout, i);
        int line = 0;
        for (int other = 1; other < layout->note_lines; other++)
            line = free_from[other] < free_from[line] ? other : line;
        callout->y = RL_RULER_HEIGHT + 2 + line * RL_NOTE_HEIGHT;
        callout->x = MAX(MIN(callout->anchor - 10, layout->width - callout->width - 1),
                         MAX(free_from[line], RL_GUTTER_WIDTH));
        callout->width = MIN(callout->width, layout->width - callout->x - 1);
        free_from[line] = callout->x + callout->width + CALLOUT_GAP;
    }
}

/* With no lines of their own they share the ruler's second, under its numbers, so that a new note
 * moves no row. */
static void place_on_ruler(const RlLayout *layout, GArray *callouts)
{
    const double widest = CLAMP(floor((double)layout->columns.count / callouts->len) - CALLOUT_GAP,
                                NARROWEST_CALLOUT, WIDEST_CALLOUT);
    double edge = RL_GUTTER_WIDTH;
    for (guint i = 0; i < callouts->len; i++) {
        Callout *callout = &g_array_index(callouts, Callout, i);
        callout->y = RL_STRIP_TOP;
        callout->width = MIN(callout->width, widest);
        callout->x = MAX(callout->anchor - 10, edge);
        edge = callout->x + callout->width + CALLOUT_GAP;
    }
    edge = layout->width - 1;
    for (guint i = callouts->len; i-- > 0;) {
        Callout *callout = &g_array_index(callouts, Callout, i);
        callout->x = MIN(callout->x, edge - callout->width);
        edge = callout->x - CALLOUT_GAP;
        /* One that was pushed aside still points straight down, if its call reaches that far. */
        if (callout->anchor < callout->x || callout->anchor >= callout->x + callout->width)
            callout->anchor = CLAMP(callout->x + 10, callout->span[0], callout->span[1]);
    }
}

static int compare_anchors(gconstpointer a, gconstpointer b)
{
    return RL_COMPARE(((const Callout *)a)->anchor, ((const Callout *)b)->anchor);
}

static GArray *place_callouts(RlPainter *painter, const RlLayout *layout)
{
    GArray *callouts = g_array_new(FALSE, FALSE, sizeof(Callout));
    for (guint i = 0; i < layout->scene->notes->len; i++) {
        const RlNote *note = &g_array_index(layout->scene->notes, RlNote, i);
        double from, to;
        if (!rl_note_in_view(layout->scene, note, &from, &to))
            continue;
        const double left = floor(rl_layout_x(layout, from)),
                     right = floor(rl_layout_x(layout, to));
        const Callout callout = {
            .note = note,
            .span = {left, right},
            .anchor = floor((MAX(left, RL_GUTTER_WIDTH) + MIN(right, layout->width - 1)) / 2),
            .width = ceil(rl_text_width(painter, note->text)) + 14};
        g_array_append_val(callouts, callout);
    }
    g_array_sort(callouts, compare_anchors);
    if (layout->note_lines > 0)
        place_on_lines(layout, callouts);
    else if (callouts->len > 0)
        place_on_ruler(layout, callouts);
    return callouts;
}

const RlNote *rl_layout_note_at(const RlLayout *layout, RlPainter *painter, double x, double y)
{
    g_autoptr(GArray) callouts = place_callouts(painter, layout);
    for (guint i = 0; x >= RL_GUTTER_WIDTH && i < callouts->len; i++) {
        const Callout *callout = &g_array_index(callouts, Callout, i);
        if (x >= callout->x && x < callout->x + callout->width && y >= callout->y &&
            y < callout->y + RL_BOX_HEIGHT)
            return callout->note;
    }
    return NULL;
}

/* A line down to the note's call, or a bracket over its range. */
static void paint_leader(RlPainter *painter, const RlLayout *layout, const Callout *callout)
{
    const RlColour colour = painter->theme->faint;
    const RlCallRef call = rl_scene_note_call(layout->scene, callout->note);
    const gboolean on_call = rl_call_exists(call) && rl_layout_has_track(layout, call.track);
    const double tip =
        on_call ? MAX(rl_layout_call_y(layout, call) + 2, layout->top - 2) : layout->top - 2;
    const double x = callout->anchor, y = callout->y + RL_BOX_HEIGHT,
                 joint = CLAMP(x, callout->x, callout->x + callout->width - 1);
    rl_fill(painter, colour, MIN(x, joint), y, fabs(joint - x) + 1, 1);
    rl_fill(painter, colour, x, y, 1, tip - y);
    if (on_call) {
        cairo_arc(painter->cr, x + 0.5, tip, 3, 0, 2 * G_PI);
        cairo_fill(painter->cr);
        return;
    }
    rl_fill(painter, colour, callout->span[0], tip - 1, callout->span[1] - callout->span[0] + 1, 2);
    for (int side = 0; side < 2; side++)
        rl_fill(painter, colour, callout->span[side], tip, 1, 8);
}

gboolean rl_notes_cover(RlPainter *painter, const RlLayout *layout, double left, double right)
{
    if (layout->note_lines > 0 || layout->scene->notes->len == 0)
        return FALSE;
    g_autoptr(GArray) callouts = place_callouts(painter, layout);
    for (guint i = 0; i < callouts->len; i++) {
        const Callout *callout = &g_array_index(callouts, Callout, i);
        if (callout->x < right && left < callout->x + callout->width)
            return TRUE;
    }
    return FALSE;
}

static void paint_callout(RlPainter *painter, const Callout *callout, gboolean selected)
{
    const double x = callout->x, y = callout->y, width = callout->width, edge = selected ? 2 : 1;
    if (width <= 14)
        return;
    rl_add_rounded_box(painter, x, y, width, RL_BOX_HEIGHT);
    rl_fill_path(painter, selected ? painter->theme->ink
                                   : rl_mix(painter->theme->note, painter->theme->ink, 25));
    rl_add_rounded_box(painter, x + edge, y + edge, width - 2 * edge, RL_BOX_HEIGHT - 2 * edge);
    rl_fill_path(painter, painter->theme->note);
    rl_paint_text(painter, painter->theme->ink_on_box, x + 7, y, width - 14, callout->note->text);
}

/* Leaders go first, so that none crosses a callout. */
void rl_paint_notes(RlPainter *painter, const RlLayout *layout)
{
    g_autoptr(GArray) callouts = place_callouts(painter, layout);
    const RlNote *selected = layout->trimmed ? NULL : rl_scene_selected_note(layout->scene);
    for (guint i = 0; i < callouts->len; i++)
        paint_leader(painter, layout, &g_array_index(callouts, Callout, i));
    for (guint i = 0; i < callouts->len; i++) {
        const Callout *callout = &g_array_index(callouts, Callout, i);
        paint_callout(painter, callout, selected && callout->note == selected);
    }
}
