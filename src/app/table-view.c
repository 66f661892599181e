#include "table-view.h"

#include "list-column.h"

/* A list of so many identical items: a row is known by its position alone. */
#define RL_TYPE_ROW_LIST (rl_row_list_get_type())
G_DECLARE_FINAL_TYPE(RlRowList, rl_row_list, RL, ROW_LIST, GObject)

struct _RlRowList {
    GObject parent;
    guint count;
};

static GType get_item_type(GListModel *model)
{
    return G_TYPE_OBJECT;
}

static guint get_n_items(GListModel *model)
{
    return RL_ROW_LIST(model)->count;
}

static gpointer get_item(GListModel *model, guint position)
{
    GObject *item = position < RL_ROW_LIST(model)->count ? g_object_new(G_TYPE_OBJECT, NULL) : NULL;
    if (item)
        g_object_set_data(item, "position", GUINT_TO_POINTER(position));
    return item;
}

static void model_init(GListModelInterface *interface)
{
    interface->get_item_type = get_item_type;
    interface->get_n_items = get_n_items;
    interface->get_item = get_item;
}

G_DEFINE_FINAL_TYPE_WITH_CODE(RlRowList, rl_row_list, G_TYPE_OBJECT,
                              G_IMPLEMENT_INTERFACE(G_TYPE_LIST_MODEL, model_init))

static void rl_row_list_class_init(RlRowListClass *class)
{
}

static void rl_row_list_init(RlRowList *list)
{
}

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
    GtkSingleSelection *selection;
    RlRowList *list;
    const RlTableColumn *columns; /* that the view has */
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

static gpointer arrange(const RlScene *scene, gconstpointer input, const RlJob *job, GError **error)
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

static void fill_cell(gpointer owner, guint column, gpointer item, GtkInscription *cell)
{
    const RlTableView *self = owner;
    const guint position = GPOINTER_TO_UINT(g_object_get_data(item, "position"));
    if (!self->shown || position >= self->shown->rows->len)
        return;
    RlShortText buffer;
    const char *text = rl_table_text(self->shown->table, row_at(self, position), column, &buffer);
    gtk_inscription_set_text(cell, text);
    rl_list_set_bar(cell, rl_table_bar(self->shown->table, row_at(self, position), column));
    if (self->columns[column].kind == RL_KIND_TEXT)
        gtk_widget_set_tooltip_text(GTK_WIDGET(cell),
                                    strlen(text) > 24 && strlen(text) < 2000 ? text : NULL);
}

/* Rows that stay keep their widgets, which are slow to make; only their texts change. */
static void take_arrangement(gpointer owner, gpointer result, const GError *error)
{
    RlTableView *self = owner;
    if (error)
        return;
    const guint old = self->list->count;
    gtk_single_selection_set_selected(self->selection, GTK_INVALID_LIST_POSITION);
    rl_defer(free_arrangement, self->shown);
    self->shown = result;
    const guint count = self->shown ? self->shown->rows->len : 0, kept = MIN(old, count);
    self->list->count = count;
    g_list_model_items_changed(G_LIST_MODEL(self->list), kept, old - kept, count - kept);
    if (kept > 0) {
        rl_list_refill(self->view);
        rl_list_scroll_to(self->view, 0);
    }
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
                                                 self->selection) == GTK_ORDERING_LARGER;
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
    return (int)MIN(widest + 1, column + 1 == table->n_columns ? 80 : 30);
}

static void add_columns(RlTableView *self, const RlTable *table)
{
    GListModel *old = gtk_column_view_get_columns(self->view);
    while (g_list_model_get_n_items(old) > 0) {
        g_autoptr(GtkColumnViewColumn) column = g_list_model_get_item(old, 0);
        gtk_column_view_remove_column(self->view, column);
    }
    self->columns = table->columns;
    self->wanted.column = RL_NONE;
    for (guint i = 0; i < table->n_columns; i++) {
        if (!rl_table_shows(table, i))
            continue;
        GtkColumnViewColumn *column = rl_list_add_column(
            self->view,
            &(RlListColumn){_(table->columns[i].title), self->widths[i] = width_of(table, i),
                            table->columns[i].kind == RL_KIND_TEXT, FALSE, table->columns[i].bar,
                            fill_cell, self, i});
        g_autoptr(GtkSorter) sorter = GTK_SORTER(gtk_custom_sorter_new(tell_column, column, NULL));
        g_object_set_data(G_OBJECT(column), "table-view", self);
        g_object_set_data(G_OBJECT(column), "number", GUINT_TO_POINTER(i));
        gtk_column_view_column_set_sorter(column, sorter);
    }
}

static gboolean fits_columns(const RlTableView *self, const RlTable *table)
{
    gboolean fits = table->columns == self->columns;
    for (guint i = 0; fits && i < table->n_columns; i++)
        fits = !rl_table_shows(table, i) || width_of(table, i) <= self->widths[i];
    return fits;
}

void rl_table_view_show(RlTableView *self, RlTable *table, const char *message)
{
    const char *caption = message ? message : table ? table->caption : NULL;
    gtk_label_set_text(rl_panel_get(&self->panel, "caption"), caption);
    gtk_widget_set_visible(rl_panel_get(&self->panel, "caption"), caption != NULL);
    gtk_widget_set_visible(rl_panel_get(&self->panel, "scroller"), table && table->n_rows > 0);
    rl_defer((GDestroyNotify)rl_table_unref, g_steal_pointer(&self->wanted.table));
    if (table && table->n_rows > 0 && !fits_columns(self, table)) {
        rearrange(self);
        add_columns(self, table);
    }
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
    choose(self, gtk_single_selection_get_selected(self->selection), FALSE);
}

static void on_activate(RlTableView *self, guint position)
{
    choose(self, position, TRUE);
}

void rl_table_view_choose(RlTableView *self, guint32 number)
{
    for (guint position = 0; self->shown && position < self->shown->rows->len; position++) {
        if (rl_table_link(self->shown->table, row_at(self, position)).number == number) {
            gtk_single_selection_set_selected(self->selection, GTK_INVALID_LIST_POSITION);
            gtk_single_selection_set_selected(self->selection, position);
            rl_list_scroll_to(self->view, position);
            return;
        }
    }
}

static void forget(gpointer data)
{
    RlTableView *self = data;
    rl_table_view_show(self, NULL, NULL);
    /* Another clock may call for other columns. */
    self->columns = NULL;
}

RlTableView *rl_table_view_new(RlState *state, GtkBox *box, const char *name, RlRowChosen chosen,
                               gpointer owner)
{
    static const RlPanelType type = {"table", sizeof(RlTableView), 0, FALSE, NULL, forget};
    RlTableView *self = rl_panel_new(&type, state, box);
    self->view = rl_panel_get(&self->panel, "view");
    self->list = g_object_new(RL_TYPE_ROW_LIST, NULL);
    self->chosen = chosen;
    self->owner = owner;
    g_autoptr(GtkSingleSelection) selection = gtk_single_selection_new(G_LIST_MODEL(self->list));
    self->selection = selection;
    g_object_set(selection, "autoselect", FALSE, "can-unselect", TRUE, NULL);
    gtk_column_view_set_model(self->view, GTK_SELECTION_MODEL(selection));
    rl_set_accessible_name(self->view, name);
    RL_CONNECT(self, selection, "notify::selected", on_selected);
    RL_CONNECT(self, self->view, "activate", on_activate);
    RL_CONNECT(self, gtk_column_view_get_sorter(self->view), "changed", on_sorter_changed);
    rl_panel_start(&self->panel);
    return self;
}
