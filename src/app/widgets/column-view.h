/* What the call tree and the tables both need of GtkColumnView. */
#pragma once

#include <gtk/gtk.h>

#include "app/state/defer.h"

/* Takes `factory`. A column of text takes a share of any spare width; one of figures has its title
 * at the right. The result is borrowed. */
GtkColumnViewColumn *rl_column_view_add(GtkColumnView *view, const char *title, gboolean text,
                                        GtkListItemFactory *factory);

/* A GtkInscription, aligned left for text and right for figures. */
GtkWidget *rl_column_view_new_cell(gboolean text);

/* Scrolls to the first selected row and a few around it, once the view is shown and laid out. */
void rl_column_view_scroll_to_selection(GtkColumnView *view);

/* The focus leaves with the row that has it. Ask before rows go, and restore it after. */
gboolean rl_column_view_has_focus(GtkColumnView *view);
void rl_column_view_restore_focus(GtkColumnView *view);

/* The median gap between neighbours that differ, or G_MAXINT64. It overwrites `times`. */
gint64 rl_median_gap(gint64 *times, gsize count);
