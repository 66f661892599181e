/* What the call tree and the tables share of GtkColumnView. */
#pragma once

#include <gtk/gtk.h>

typedef struct {
    const char *title;
    int characters;
    gboolean text; /* it is aligned left, and takes a share of any spare width */
    gboolean tree; /* its cells hold the expander */
    gboolean bar;
    /* Fills a cell, which is a GtkInscription, for the list's item. */
    void (*fill)(gpointer owner, guint column, gpointer item, GtkInscription *cell);
    gpointer owner;
    guint number;
} RlListColumn;

/* Copies `column`. The result is borrowed from the view. */
GtkColumnViewColumn *rl_list_add_column(GtkColumnView *view, const RlListColumn *column);

/* Sets the bar behind a cell of a column that has bars, from -1 to 1. */
void rl_list_set_bar(GtkInscription *cell, double length);

/* Fills again the cells that exist, when their items stay but their texts change. */
void rl_list_refill(GtkColumnView *view);

void rl_list_scroll_to(GtkColumnView *view, guint position);

/* The position of the row at a point of the view, or GTK_INVALID_LIST_POSITION. */
guint rl_list_position_at(GtkColumnView *view, double x, double y);
