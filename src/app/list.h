/* What the call tree and the tables share of GtkColumnView.
 *
 * GTK makes 200 rows of widgets at once whenever its items change, which holds the main loop for a
 * fifth of a second. So the view is given items that stand only for positions: their number changes
 * a few at a time, and new content fills the widgets that are already there. */
#pragma once

#include <gtk/gtk.h>

typedef struct {
    const char *title;
    gboolean text; /* it is aligned left, and takes a share of any spare width */
    gboolean tree; /* its cells lie in a GtkTreeExpander */
    gboolean bar;
    guint number;
} RlListColumn;

/* Fills a cell. A `position` past the rows is a row on its way out, and must be blanked. */
typedef void (*RlFillCell)(gpointer owner, guint column, guint position, GtkInscription *cell);

#define RL_TYPE_LIST (rl_list_get_type())
G_DECLARE_FINAL_TYPE(RlList, rl_list, RL, LIST, GObject)

struct _RlList {
    GObject parent;
    GtkColumnView *view;
    GtkSelectionModel *selection;
    RlFillCell fill;
    gpointer owner;
    guint count, wanted_count;
    guint wanted_row; /* to select once it exists */
    gboolean stale;
    guint edition;  /* of the content: each row's widget knows which it was last filled with */
    gboolean quiet; /* the selection is changing, but not by the user's hand */
    guint ticker;
};

/* Becomes the view's model. The view owns it. */
RlList *rl_list_attach(GtkColumnView *view, gboolean multiple, RlFillCell fill, gpointer owner);

/* No cell is filled after this. */
void rl_list_stop(RlList *list);

/* Copies `about`. The result is borrowed from the view. */
GtkColumnViewColumn *rl_list_add_column(RlList *list, const RlListColumn *about);

/* All rows are new: the selection goes, and the view returns to the top. */
void rl_list_reset(RlList *list, guint count);

/* As GListModel's "items-changed". With 0, 0, 0 it only fills the cells again. */
void rl_list_splice(RlList *list, guint position, guint removed, guint added);

/* Selects one row and scrolls to it. GTK_INVALID_LIST_POSITION selects none. */
void rl_list_select(RlList *list, guint position);

/* The first selected row, or GTK_INVALID_LIST_POSITION. */
guint rl_list_selected(const RlList *list);

/* The position of the row at a point of the view, or GTK_INVALID_LIST_POSITION. */
guint rl_list_position_at(const RlList *list, double x, double y);

/* Sets a cell's text and width and, if its column has bars, the bar: from -1 to 1. */
void rl_cell_set(GtkInscription *cell, const char *text, int characters, double bar);

/* For list.c. It fills the stale rows in view or else some others; FALSE once none is left. */
gboolean rl_list_fill_cells(const RlList *list);
void rl_list_scroll_to(const RlList *list, guint position);
