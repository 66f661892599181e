/* The columns of a table's view: their cells, their widths, and which one is sorted. */
#pragma once

#include <gtk/gtk.h>
#include <rankline/analysis/table.h>

typedef struct RlTableColumns RlTableColumns;

typedef struct {
    RlTableColumns *owner;
    guint number;
    int characters;              /* 0 if it is not shown */
    GtkColumnViewColumn *column; /* borrowed */
    int text_width;              /* as last set, so that a width which the user dragged stays */
    gint64 spacing_ns;           /* between the moments in a column of them */
} RlShownColumn;

/* Zeroed but for `view`, it has no columns. The view's items must be RlTableRow. */
struct RlTableColumns {
    GtkColumnView *view;
    const RlTableColumn *kinds;
    RlShownColumn shown[RL_MAX_TABLE_COLUMNS];
    guint32 minor; /* as in RlTable */
    guint asked;   /* the column whose sorter was last asked */
};

/* Fits the columns to `table`. If it has other columns than the last, none is then sorted. The view
 * must have no rows. */
void rl_table_columns_fit(RlTableColumns *self, const RlTable *table);

/* Hides minor columns and narrows those of text until all fit the view's width, if they can. */
void rl_table_columns_squeeze(RlTableColumns *self);

/* The column by which the user wants `table` sorted, or RL_NONE. */
guint rl_table_columns_get_sorted(RlTableColumns *self, const RlTable *table, gboolean *descending);
