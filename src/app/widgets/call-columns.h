/* The columns of the call tree, and the cells that show its rows. */
#pragma once

#include "call-list.h"
#include "call-tree.h"

/* The view's items must be GtkTreeListRow, of RlCallRow. The tree sets what the cells show. */
typedef struct {
    RlCallSet set;
    GArray *marked; /* frames, in rising order; may be NULL */
    RlTimeStyle time;
    RlSelfTimeFunc self_time; /* may be NULL */
    gpointer self_time_data;
} RlCallSource;

typedef enum {
    RL_CALL_COLUMN_TIMESTAMP,
    RL_CALL_COLUMN_FUNCTION,
    RL_CALL_COLUMN_DURATION,
    RL_CALL_COLUMN_SELF,
    RL_CALL_COLUMN_RANK,
    RL_N_CALL_COLUMNS
} RlCallColumnId;

typedef struct RlCallColumns RlCallColumns;

/* Adds the columns to `view`. It borrows `source`. Free it only when the view has no rows. */
RlCallColumns *rl_call_columns_new(GtkColumnView *view, const RlCallSource *source);
void rl_call_columns_free(RlCallColumns *self);

void rl_call_columns_show(RlCallColumns *self, RlCallColumnId id, gboolean shown);

/* Writes a column's cells again. */
void rl_call_columns_refresh(RlCallColumns *self, RlCallColumnId id);

/* The position of the row at a height in the view, or GTK_INVALID_LIST_POSITION. */
guint rl_call_columns_position_at(const RlCallColumns *self, double y);

/* Where a row's function is, in the view. FALSE if it is out of sight. */
gboolean rl_call_columns_locate(const RlCallColumns *self, guint position, graphene_rect_t *bounds);
