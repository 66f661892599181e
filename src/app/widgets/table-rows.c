/* Filters and sorts a table's row numbers, and serves them as a list model. */
#include "table-rows.h"

G_DEFINE_FINAL_TYPE(RlTableRow, rl_table_row, G_TYPE_OBJECT)

static void rl_table_row_class_init(RlTableRowClass *class)
{
}

static void rl_table_row_init(RlTableRow *row)
{
}

struct _RlTableRows {
    GObject parent;
    RlTable *table;
    char *filter;
    guint column;
    gboolean descending;
    GArray *order; /* guint: the row at each position */
};

static GType get_row_type(GListModel *model)
{
    return RL_TYPE_TABLE_ROW;
}

static guint count_rows(GListModel *model)
{
    return RL_TABLE_ROWS(model)->order->len;
}

static gpointer get_row(GListModel *model, guint position)
{
    const RlTableRows *self = RL_TABLE_ROWS(model);
    if (position >= self->order->len)
        return NULL;
    RlTableRow *item = g_object_new(RL_TYPE_TABLE_ROW, NULL);
    item->table = self->table;
    item->row = g_array_index(self->order, guint, position);
    return item;
}

static void model_init(GListModelInterface *interface)
{
    interface->get_item_type = get_row_type;
    interface->get_n_items = count_rows;
    interface->get_item = get_row;
}

G_DEFINE_FINAL_TYPE_WITH_CODE(RlTableRows, rl_table_rows, G_TYPE_OBJECT,
                              G_IMPLEMENT_INTERFACE(G_TYPE_LIST_MODEL, model_init))

static void finalize(GObject *object)
{
    RlTableRows *self = RL_TABLE_ROWS(object);
    rl_table_unref(self->table);
    g_free(self->filter);
    g_array_unref(self->order);
    G_OBJECT_CLASS(rl_table_rows_parent_class)->finalize(object);
}

static void rl_table_rows_class_init(RlTableRowsClass *class)
{
    G_OBJECT_CLASS(class)->finalize = finalize;
}

static void rl_table_rows_init(RlTableRows *self)
{
    self->order = g_array_new(FALSE, FALSE, sizeof(guint));
}

RlTableRows *rl_table_rows_new(RlTable *table, const char *filter, guint column,
                               gboolean descending)
{
    RlTableRows *self = g_object_new(RL_TYPE_TABLE_ROWS, NULL);
    self->table = rl_table_ref(table);
    self->filter = g_strdup(filter);
    self->column = column;
    self->descending = descending;
    return self;
}

void rl_table_rows_arrange(RlTableRows *self, GCancellable *cancellable)
{
    for (guint row = 0; row < self->table->n_rows && !g_cancellable_is_cancelled(cancellable);
         row++) {
        RlShortText buffer;
        if (!self->filter || strcasestr(rl_table_text(self->table, row, 0, &buffer), self->filter))
            g_array_append_val(self->order, row);
    }
    if (self->column != RL_NONE && !g_cancellable_is_cancelled(cancellable))
        rl_table_order(self->table, self->order, self->column, self->descending);
}

const RlTable *rl_table_rows_get_table(RlTableRows *self)
{
    return self->table;
}

guint rl_table_rows_find(RlTableRows *self, guint32 number)
{
    for (guint position = 0; position < self->order->len; position++)
        if (rl_table_link(self->table, g_array_index(self->order, guint, position)).number ==
            number)
            return position;
    return RL_NONE;
}
