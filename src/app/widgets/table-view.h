/* Shows any RlTable: sortable, filterable, with bars. It emits "row-chosen" (guint row, gboolean
 * activated) when the user selects a row, and again on a double click or Enter. Its write-only
 * property "label" is its accessible name. */
#pragma once

#include <gtk/gtk.h>
#include <rankline/analysis/table.h>

#define RL_TYPE_TABLE_VIEW (rl_table_view_get_type())
G_DECLARE_FINAL_TYPE(RlTableView, rl_table_view, RL, TABLE_VIEW, GtkBox)

/* Takes `table`, which may be NULL. `message`, if any, is shown in place of its caption; an empty
 * one hides that. */
void rl_table_view_show(RlTableView *self, RlTable *table, const char *message);

/* Borrowed; may be NULL. */
const RlTable *rl_table_view_get_table(RlTableView *self);

/* Shows only rows whose first column holds `text`, ignoring case. */
void rl_table_view_filter(RlTableView *self, const char *text);

/* Selects the row whose link has this number and scrolls to it, as if the user had. If the view is
 * busy, that happens when it is done. */
void rl_table_view_choose(RlTableView *self, guint32 number);

/* The same without emitting "row-chosen". If no row has this number, none is left selected. */
void rl_table_view_select(RlTableView *self, guint32 number);

/* Whether rows are still being sorted or put in. */
gboolean rl_table_view_is_busy(RlTableView *self);
