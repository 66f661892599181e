/* What can be done with a track's title: its buttons, its menu, and dragging it to another place.
 */
#pragma once

#include <gtk/gtk.h>

#include "app/state/state.h"

typedef struct RlTrackTitles RlTrackTitles;

/* Gives `panel` the "track" actions that `menu` uses, and `area` a controller. All are borrowed. */
RlTrackTitles *rl_track_titles_new(RlState *state, GtkWidget *panel, GtkWidget *area,
                                   GMenuModel *menu);

/* Call it while the panel is disposed of. */
void rl_track_titles_free(RlTrackTitles *self);

void rl_track_titles_show_menu(RlTrackTitles *self, guint32 track, double x, double y);

/* Marks where a title that is being dragged would land. */
void rl_track_titles_draw(const RlTrackTitles *self, cairo_t *cr);
