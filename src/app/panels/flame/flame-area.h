/* Draws a flame graph, and lets the pointer and the keys explore it. It emits "box-chosen" (guint
 * node, gboolean activated): on a click, and activated from the keyboard. Its property "scrollbar"
 * is the one that scrolls its rows. */
#pragma once

#include <gtk/gtk.h>
#include <rankline/render/flame.h>
#include <rankline/view/dataset.h>

#define RL_TYPE_FLAME_AREA (rl_flame_area_get_type())
G_DECLARE_FINAL_TYPE(RlFlameArea, rl_flame_area, RL, FLAME_AREA, GtkDrawingArea)

/* Each takes its argument, which may be NULL. */
void rl_flame_area_show(RlFlameArea *self, RlFlame *flame);
void rl_flame_area_set_matches(RlFlameArea *self, guint8 *matches);

/* The dataset says which boxes are waits. With NULL none is grey. */
void rl_flame_area_set_dataset(RlFlameArea *self, RlDataset *data);

void rl_flame_area_fit(RlFlameArea *self);

/* What is in view, without the matches. The flame is borrowed, and may be NULL. */
RlFlameView rl_flame_area_get_view(RlFlameArea *self);
