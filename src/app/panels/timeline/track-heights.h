/* When the tracks' heights follow the view: at once after a jump, and otherwise when the gesture is
 * over. */
#pragma once

#include <gtk/gtk.h>

#include "app/state/state.h"

/* The owner fills in the first four members, which are borrowed. */
typedef struct {
    RlState *state;
    GtkWidget *area;
    void (*changed)(gpointer owner); /* called when they have settled after a wait */
    gpointer owner;
    guint timer;
    double from, to; /* the view at the last update */
    int width, height;
    gboolean jumped; /* the wait follows a jump, so the pointer is on nothing in particular */
} RlTrackHeights;

/* Call it when anything that is drawn has changed, before laying out. It also ends a jump. */
void rl_track_heights_update(RlTrackHeights *self);

/* Call it when the pointer leaves: the heights that were kept for its sake may now change. */
void rl_track_heights_release(RlTrackHeights *self);

void rl_track_heights_stop(RlTrackHeights *self);
