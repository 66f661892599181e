#include "table-columns.h"

#include "bar-cell.h"
#include "column-view.h"
#include "table-rows.h"

#define MAX_NAME_WIDTH 28
#define MAX_TOOLTIP_BYTES 2000
#define ROWS_MEASURED 200

static void set_up_cell(const RlShownColumn *column, GtkListItem *item)
{
    const RlTableColumn *kind = &column->owner->kinds[column->number];
    GtkWidget *cell = rl_column_view_new_cell(kind->kind == RL_KIND_TEXT);
    gtk_list_item_set_child(item, kind->bar ? rl_bar_cell_new(cell) : cell);
}

static void bind_cell(const RlShownColumn *column, GtkListItem *item)
{
    const RlTableRow *row = gtk_list_item_get_item(item);
    GtkWidget *cell = gtk_list_item_get_child(item);
    const char *tone = rl_table_tone_class(row->table, row->row, column->number);
    gtk_widget_set_css_classes(cell, (const char *[]){tone, NULL});
    if (RL_IS_BAR_CELL(cell)) {
        rl_bar_cell_set_length(RL_BAR_CELL(cell),
                               rl_table_bar(row->table, row->row, column->number));
        cell = rl_bar_cell_get_child(RL_BAR_CELL(cell));
    }
    RlShortText buffer;
    const char *text = rl_table_text(row->table, row->row, column->number, &buffer);
    gtk_inscription_set_text(GTK_INSCRIPTION(cell), text);
    gtk_inscription_set_min_chars(GTK_INSCRIPTION(cell), (guint)column->characters);
    if (row->table->columns[column->number].kind == RL_KIND_TEXT)
        gtk_widget_set_tooltip_text(
            cell, strlen(text) > MAX_NAME_WIDTH && strlen(text) < MAX_TOOLTIP_BYTES ? text : NULL);
}

/* GTK 4.8 does not say which column is sorted, so each column's sorter tells when it is asked. */
static int tell_column(gconstpointer a, gconstpointer b, gpointer data)
{
    const RlShownColumn *column = data;
    column->owner->asked = column->number;
    return GTK_ORDERING_SMALLER;
}

static void add_column(RlShownColumn *column)
{
    const RlTableColumn *kind = &column->owner->kinds[column->number];
    GtkListItemFactory *factory = gtk_signal_list_item_factory_new();
    g_signal_connect_swapped(factory, "setup", G_CALLBACK(set_up_cell), column);
    g_signal_connect_swapped(factory, "bind", G_CALLBACK(bind_cell), column);
    g_autoptr(GtkSorter) sorter = GTK_SORTER(gtk_custom_sorter_new(tell_column, column, NULL));
    gtk_column_view_column_set_sorter(rl_column_view_add(column->owner->view, _(kind->title),
                                                         kind->kind == RL_KIND_TEXT, factory),
                                      sorter);
}

static void remove_columns(GtkColumnView *view)
{
    GListModel *columns = gtk_column_view_get_columns(view);
    gtk_column_view_sort_by_column(view, NULL, GTK_SORT_ASCENDING);
    while (g_list_model_get_n_items(columns) > 0) {
        g_autoptr(GtkColumnViewColumn) column = g_list_model_get_item(columns, 0);
        gtk_column_view_remove_column(view, column);
    }
}

/* In characters, judged by the first rows. */
static int width_of(const RlTable *table, guint column)
{
    const RlCellKind kind = table->columns[column].kind;
    glong widest = kind == RL_KIND_TEXT ? 12
                   : kind == RL_KIND_COUNT
                       ? g_utf8_strlen(rl_count_text(table->largest[column]).text, -1)
                       : 7;
    RlShortText buffer;
    for (guint row = 0; row < MIN(table->n_rows, ROWS_MEASURED); row++)
        widest = MAX(widest, g_utf8_strlen(rl_table_text(table, row, column, &buffer), -1));
    return (int)MIN(widest + 1, MAX_NAME_WIDTH);
}

static gboolean has_columns_of(const RlTableColumns *self, const RlTable *table)
{
    for (guint i = 0; i < table->n_columns; i++)
        if (!rl_table_shows(table, i) != !self->shown[i].characters)
            return FALSE;
    return table->columns == self->kinds;
}

void rl_table_columns_fit(RlTableColumns *self, const RlTable *table)
{
    const gboolean renewed = !has_columns_of(self, table);
    if (renewed)
        remove_columns(self->view);
    self->kinds = table->columns;
    for (guint i = 0; i < table->n_columns; i++) {
        self->shown[i] =
            (RlShownColumn){self, i, rl_table_shows(table, i) ? width_of(table, i) : 0};
        if (renewed && rl_table_shows(table, i))
            add_column(&self->shown[i]);
    }
}

guint rl_table_columns_get_sorted(RlTableColumns *self, const RlTable *table, gboolean *descending)
{
    GtkSorter *sorter = gtk_column_view_get_sorter(self->view);
    self->asked = RL_NONE;
    *descending = gtk_sorter_compare(sorter, sorter, self->view) == GTK_ORDERING_LARGER;
    return has_columns_of(self, table) ? self->asked : RL_NONE;
}
