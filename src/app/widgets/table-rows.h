/* A table's rows, filtered and sorted, as a list model whose items are made on demand.
 *
 * GtkSortListModel would make an object for each of millions of rows, and sort them on the main
 * loop. This sorts their numbers, on any thread. */
#pragma once

#include <rankline/analysis/table.h>

#define RL_TYPE_TABLE_ROW (rl_table_row_get_type())
G_DECLARE_FINAL_TYPE(RlTableRow, rl_table_row, RL, TABLE_ROW, GObject)

struct _RlTableRow {
    GObject parent;
    const RlTable *table; /* borrowed from the model */
    guint row;
};

#define RL_TYPE_TABLE_ROWS (rl_table_rows_get_type())
G_DECLARE_FINAL_TYPE(RlTableRows, rl_table_rows, RL, TABLE_ROWS, GObject)

/* It holds a reference to `table`, and is empty until arranged. `filter` may be NULL, and a
 * `column` of RL_NONE keeps the table's own order. */
RlTableRows *rl_table_rows_new(RlTable *table, const char *filter, guint column,
                               gboolean descending);

/* Call it once, before anything watches the model. */
void rl_table_rows_arrange(RlTableRows *self, GCancellable *cancellable);

const RlTable *rl_table_rows_get_table(RlTableRows *self);

/* The position of the first row whose link has this number, or RL_NONE. */
guint rl_table_rows_find(RlTableRows *self, guint32 number);
