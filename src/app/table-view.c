#include "table-view.h"

#include "list.h"

#define MAX_NAME_WIDTH 28

/* Which rows to show, and in what order. */
typedef struct {
    RlTable *table;
    char *filter;
    guint column; /* RL_NONE: the table's own order */
    gboolean descending;
    GArray *rows;
} Arrangement;

struct RlTableView {
    RlPanel panel;
    GtkColumnView *view;
    RlList *list;
    const RlTableColumn *columns; /* that the view has */
    gboolean coarse;              /* which decides whether errors are shown */
    int widths[RL_MAX_TABLE_COLUMNS];
    Arrangement wanted; /* without rows */
    Arrangement *shown;
    RlRowChosen chosen;
    gpointer owner;
};

static void free_arrangement(gpointer data)
{
    Arrangement *arrangement = data;
    rl_table_unref(arrangement->table);
    g_clear_pointer(&arrangement->rows, g_array_unref);
    g_free(arrangement->filter);
    g_free(arrangement);
}

static Arrangement *copy_arrangement(const Arrangement *from)
{
    return g_memdup2(&(Arrangement){rl_table_ref(from->table), g_strdup(from->filter), from->column,
                                    from->descending, NULL},
                     sizeof *from);
}

static gpointer arrange(const RlScene *scene, gconstpointer input, const RlProgress *progress,
                        GError **error)
{
    Arrangement *result = copy_arrangement(input);
    result->rows = g_array_new(FALSE, FALSE, sizeof(guint));
    for (guint row = 0; row < result->table->n_rows; row++)
        if (!result->filter ||
            strcasestr(rl_table_cell(result->table, row, 0).text, result->filter))
            g_array_append_val(result->rows, row);
    if (result->column != RL_NONE)
        rl_table_order(result->table, result->rows, result->column, result->descending);
    return result;
}

static guint row_at(const RlTableView *self, guint position)
{
    return g_array_index(self->shown->rows, guint, position);
}

static void fill_cell(gpointer owner, guint column, guint position, GtkInscription *cell)
{
    const RlTableView *self = owner;
    if (!self->shown || position >= self->shown->rows->len ||
        self->shown->table->columns != self->columns) {
        rl_cell_set(cell, "", self->widths[column], 0);
        return;
    }
    RlShortText buffer;
    const char *text = rl_table_text(self->shown->table, row_at(self, position), column, &buffer);
    rl_cell_set(cell, text, self->widths[column],
                rl_table_bar(self->shown->table, row_at(self, position), column));
    if (self->columns[column].kind == RL_KIND_TEXT)
        gtk_widget_set_tooltip_text(
            GTK_WIDGET(cell), strlen(text) > MAX_NAME_WIDTH && strlen(text) < 2000 ? text : NULL);
}

static void take_arrangement(gpointer owner, gpointer result, const GError *error)
{
    RlTableView *self = owner;
    if (error)
        return;
    rl_defer(free_arrangement, self->shown);
    self->shown = result;
    rl_list_reset(self->list, self->shown ? self->shown->rows->len : 0);
}

static const RlWorkType arrange_work = {arrange, take_arrangement, free_arrangement,
                                        free_arrangement};

static void rearrange(RlTableView *self)
{
    RlCrew *crew = self->panel.state->crew;
    rl_crew_drop(crew, &arrange_work, self);
    if (self->wanted.table)
        rl_crew_start(crew, &arrange_work, self, NULL, copy_arrangement(&self->wanted));
    else
        take_arrangement(self, NULL, NULL);
}

/* GTK 4.8 does not say which column is sorted, so each column's sorter tells when it is asked. */
static int tell_column(gconstpointer a, gconstpointer b, gpointer column)
{
    RlTableView *self = g_object_get_data(column, "table-view");
    self->wanted.column = GPOINTER_TO_UINT(g_object_get_data(column, "number"));
    return -1;
}

static void on_sorter_changed(RlTableView *self)
{
    self->wanted.column = RL_NONE;
    self->wanted.descending = gtk_sorter_compare(gtk_column_view_get_sorter(self->view), self->list,
                                                 self->view) == GTK_ORDERING_LARGER;
    rearrange(self);
}

/* In characters, judged by the first rows. */
static int width_of(const RlTable *table, guint column)
{
    const gboolean text = table->columns[column].kind == RL_KIND_TEXT;
    glong widest = text ? 12
                   : table->columns[column].kind == RL_KIND_COUNT
                       ? g_utf8_strlen(rl_count_text(table->largest[column]).text, -1)
                       : 7;
    RlShortText buffer;
    for (guint row = 0; row < MIN(table->n_rows, 200); row++)
        widest = MAX(widest, g_utf8_strlen(rl_table_text(table, row, column, &buffer), -1));
    return (int)MIN(widest + 1, MAX_NAME_WIDTH);
}

static void add_columns(RlTableView *self, const RlTable *table)
{
    GListModel *old = gtk_column_view_get_columns(self->view);
    while (g_list_model_get_n_items(old) > 0) {
        g_autoptr(GtkColumnViewColumn) column = g_list_model_get_item(old, 0);
        gtk_column_view_remove_column(self->view, column);
    }
    self->columns = table->columns;
    self->coarse = table->capture->facts->coarse;
    self->wanted.column = RL_NONE;
    for (guint i = 0; i < table->n_columns; i++) {
        if (!rl_table_shows(table, i))
            continue;
        GtkColumnViewColumn *column =
            rl_list_add_column(self->list, &(RlListColumn){_(table->columns[i].title),
                                                           table->columns[i].kind == RL_KIND_TEXT,
                                                           FALSE, table->columns[i].bar, i});
        g_autoptr(GtkSorter) sorter = GTK_SORTER(gtk_custom_sorter_new(tell_column, column, NULL));
        g_object_set_data(G_OBJECT(column), "table-view", self);
        g_object_set_data(G_OBJECT(column), "number", GUINT_TO_POINTER(i));
        gtk_column_view_column_set_sorter(column, sorter);
    }
}

void rl_table_view_show(RlTableView *self, RlTable *table, const char *message)
{
    const char *caption = message ? message : table ? table->caption : NULL;
    gtk_label_set_text(rl_panel_get(&self->panel, "caption"), caption);
    gtk_widget_set_visible(rl_panel_get(&self->panel, "caption"), caption != NULL);
    gtk_widget_set_visible(rl_panel_get(&self->panel, "scroller"), table && table->n_rows > 0);
    rl_defer((GDestroyNotify)rl_table_unref, g_steal_pointer(&self->wanted.table));
    for (guint i = 0; table && i < table->n_columns; i++)
        self->widths[i] = rl_table_shows(table, i) ? width_of(table, i) : 0;
    if (table && (table->columns != self->columns || table->capture->facts->coarse != self->coarse))
        add_columns(self, table);
    self->wanted.table = table;
    rearrange(self);
}

void rl_table_view_take(gpointer view, gpointer table, const GError *error)
{
    rl_table_view_show(view, table, error ? error->message : NULL);
}

void rl_table_view_filter(RlTableView *self, const char *text)
{
    g_object_set_data_full(G_OBJECT(self->panel.root), "filter",
                           self->wanted.filter = g_strdup(text), g_free);
    rearrange(self);
}

static void choose(const RlTableView *self, guint position, gboolean activated)
{
    if (!self->shown || position >= self->shown->rows->len)
        return;
    RlState *state = self->panel.state;
    const RlCallRef call = rl_table_link(self->shown->table, row_at(self, position)).call;
    if (self->chosen) {
        self->chosen(self->owner, self->shown->table, row_at(self, position), activated);
    } else if (rl_call_exists(call)) {
        const RlRange range = rl_range_of_call(state->scene->capture, call);
        rl_state_select(state, call, TRUE);
        if (activated)
            rl_state_fit(state, &range);
    }
}

static void on_selected(RlTableView *self)
{
    if (!self->list->quiet)
        choose(self, rl_list_selected(self->list), FALSE);
}

static void on_activate(RlTableView *self, guint position)
{
    choose(self, position, TRUE);
}

void rl_table_view_choose(RlTableView *self, guint32 number)
{
    for (guint position = 0; self->shown && position < self->shown->rows->len; position++) {
        if (rl_table_link(self->shown->table, row_at(self, position)).number == number) {
            rl_list_select(self->list, position);
            choose(self, position, FALSE);
            return;
        }
    }
}

static void forget(gpointer self)
{
    rl_table_view_show(self, NULL, NULL);
}

RlTableView *rl_table_view_new(RlState *state, GtkBox *box, const char *name, RlRowChosen chosen,
                               gpointer owner)
{
    static const RlPanelType type = {"table", sizeof(RlTableView), 0, FALSE, NULL, forget};
    RlTableView *self = rl_panel_new(&type, state, box);
    self->view = rl_panel_get(&self->panel, "view");
    self->list = rl_list_attach(self->view, FALSE, fill_cell, self);
    g_signal_connect_object(state, "closing", G_CALLBACK(rl_list_stop), self->list,
                            G_CONNECT_SWAPPED);
    self->chosen = chosen;
    self->owner = owner;
    rl_set_accessible_name(self->view, name);
    RL_CONNECT(self, self->list->selection, "notify::selected", on_selected);
    RL_CONNECT(self, self->view, "activate", on_activate);
    RL_CONNECT(self, gtk_column_view_get_sorter(self->view), "changed", on_sorter_changed);
    rl_panel_start(&self->panel);
    return self;
}
