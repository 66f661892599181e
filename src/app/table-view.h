/* Shows any RlTable: sortable, filterable, with bars. */
#pragma once

#include <rankline/analysis/table.h>

#include "panel.h"

typedef struct RlTableView RlTableView;

/* Called when a row is selected, and again with `activated` on a double click or Enter. */
typedef void (*RlRowChosen)(gpointer owner, const RlTable *table, guint row, gboolean activated);

/* Builds it inside `box`, which owns it. With no `chosen`, a row leads to its call. */
RlTableView *rl_table_view_new(RlState *state, GtkBox *box, const char *name, RlRowChosen chosen,
                               gpointer owner);

/* Takes `table`, which may be NULL. `message`, if any, is shown in place of its caption. */
void rl_table_view_show(RlTableView *self, RlTable *table, const char *message);

/* Shows only rows whose first column holds `text`, ignoring case. */
void rl_table_view_filter(RlTableView *self, const char *text);

/* Selects the row whose link has this number, as if the user had. */
void rl_table_view_choose(RlTableView *self, guint32 number);

/* An RlWorkType's `done` for work whose owner is a table view and whose result is a table. */
void rl_table_view_take(gpointer view, gpointer table, const GError *error);
