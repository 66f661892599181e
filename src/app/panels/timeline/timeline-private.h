/* For the files that make up the timeline's panel. Each calls only those listed below it here. */
#pragma once

#include <rankline/render/timeline.h>

#include "app/panels/panels.h"
#include "app/widgets/canvas.h"

#define RL_LEGEND_HEIGHT 24

/* Decides when the tracks' heights follow the view. The owner fills in the first four members,
 * which are borrowed, and removes `timer` when it ends. */
typedef struct {
    RlState *state;
    GtkWidget *area;
    void (*changed)(gpointer owner); /* called when the heights have settled after a wait */
    gpointer owner;
    guint timer;
    double from, to; /* the view at the last update */
    int width, height;
    gboolean jumped; /* the wait follows a jump, so the pointer is on nothing in particular */
} RlTrackHeights;

struct _RlTimelinePanel {
    RlPanel panel;
    GtkWidget *area, *filter, *menu;
    GtkMenuButton *axis;
    GtkBox *axes; /* the entries of its menu, in the order of RlAxisKind */
    GtkScrollbar *horizontal, *vertical;
    GMenuModel *track_menu;
    RlCanvas canvas;
    RlTrackHeights heights;
    gboolean adjusting;

    struct {
        GtkWidget *menu;
        GActionMap *actions; /* borrowed from the panel */
        GtkGesture *drag;
        guint32 track;            /* the menu's */
        guint32 hovered, pressed; /* tracks, or RL_NONE */
        RlTitlePart part;         /* that was pressed */
        guint32 target;           /* the track whose place a dragged one would take, or RL_NONE */
        double line;
    } titles;

    double pointer_x, pinch;
    struct {
        enum {
            RL_DRAG_UNDECIDED,
            RL_DRAG_PAN,
            RL_DRAG_RANGE
        } kind;
        GtkGesture *gesture;
        gboolean measures;
        double x, y, from, to, scroll;
    } drag;
};

/* track-titles.c: gives the panel the "track" actions of its menu, and the area a controller. */
void rl_track_titles_add(RlTimelinePanel *self);
void rl_track_titles_show_menu(RlTimelinePanel *self, guint32 track, double x, double y);

/* The track whose title is at a point, or RL_NONE; and which part of it. */
guint32 rl_track_title_at(const RlTimelinePanel *self, double x, double y, RlTitlePart *part);

/* Marks where a title that is being dragged would land. */
void rl_track_titles_draw(const RlTimelinePanel *self, cairo_t *cr);

/* track-heights.c: call it when anything drawn has changed, before laying out. It ends a jump. */
void rl_track_heights_update(RlTrackHeights *self);

/* Call it when the pointer leaves: the heights that were kept for its sake may now change. */
void rl_track_heights_release(RlTrackHeights *self);

/* timeline-input.c: gives the area its controllers. A right click activates "timeline.menu-at". */
void rl_timeline_add_input(RlTimelinePanel *self);

/* The timeline as it is now drawn in `area`. */
RlLayout rl_timeline_layout(RlState *state, GtkWidget *area);
