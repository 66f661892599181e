/* Shows both runs of a comparison, with as many ranks as its height allows. */
#pragma once

#include <gtk/gtk.h>
#include <rankline/export/sides.h>

#define RL_TYPE_SIDES_AREA (rl_sides_area_get_type())
G_DECLARE_FINAL_TYPE(RlSidesArea, rl_sides_area, RL, SIDES_AREA, GtkDrawingArea)

/* Takes `sides`, which may be NULL. It is hidden while it has nothing to draw. */
void rl_sides_area_show(RlSidesArea *self, RlSides *sides);

/* Borrowed; may be NULL. */
RlSides *rl_sides_area_get_sides(RlSidesArea *self);
