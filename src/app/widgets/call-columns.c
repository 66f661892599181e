/* Makes the call tree's columns, and fills their cells. */
#include "call-columns.h"

#include <math.h>

#include "column-view.h"

static const struct {
    const char *title;
    guint characters;
} headings[] = {[RL_CALL_COLUMN_TIMESTAMP] = {N_("Timestamp"), 14},
                [RL_CALL_COLUMN_FUNCTION] = {N_("Function"), 20},
                [RL_CALL_COLUMN_DURATION] = {N_("Duration"), 10},
                [RL_CALL_COLUMN_SELF] = {N_("Self"), 10},
                [RL_CALL_COLUMN_RANK] = {N_("Rank"), 4}};

typedef struct {
    const RlCallSource *source;
    RlCallColumnId id;
    GPtrArray *bound; /* GtkListItem, borrowed */
} Column;

struct RlCallColumns {
    GtkColumnView *view;
    Column columns[RL_N_CALL_COLUMNS];
};

static RlShortText figure(const Column *column, const RlCallRow *row)
{
    const RlCallSource *source = column->source;
    const RlCapture *capture = source->capture;
    const RlCallRef call = rl_call_list_first_call(source->top, row);
    if (column->id == RL_CALL_COLUMN_TIMESTAMP)
        return rl_moment_text(capture->facts,
                              rl_timestamp_of_call(capture, call, source->time.since),
                              source->time.units);
    if (row->kind != RL_ROW_CALL)
        return column->id == RL_CALL_COLUMN_DURATION && !source->flat
                   ? rl_amount_text(capture->facts, rl_siblings_span(capture, row->calls))
                   : (RlShortText){""};
    if (column->id == RL_CALL_COLUMN_SELF)
        return source->self_time ? source->self_time(source->self_time_data, call)
                                 : (RlShortText){""};
    return column->id == RL_CALL_COLUMN_DURATION ? rl_call_duration_text(capture, call)
                                                 : rl_count_text(call.rank);
}

static void fill_cell(const Column *column, GtkListItem *item)
{
    GtkTreeListRow *node = gtk_list_item_get_item(item);
    g_autoptr(RlCallRow) row = gtk_tree_list_row_get_item(node);
    GtkWidget *cell = gtk_list_item_get_child(item);
    if (column->id == RL_CALL_COLUMN_FUNCTION) {
        g_autofree char *label = rl_call_list_label(column->source->top, row);
        GtkTreeExpander *expander = GTK_TREE_EXPANDER(cell);
        gtk_tree_expander_set_list_row(expander, node);
        gtk_inscription_set_text(GTK_INSCRIPTION(gtk_tree_expander_get_child(expander)), label);
        return;
    }
    const RlShortText text = figure(column, row);
    gtk_inscription_set_text(GTK_INSCRIPTION(cell), text.text);
    /* Most calls are under a coarse tick; the few that are not should stand out. */
    gtk_widget_set_css_classes(cell,
                               (const char *[]){*text.text == '<' ? "dim-label" : NULL, NULL});
    gtk_inscription_set_min_chars(GTK_INSCRIPTION(cell), MAX(headings[column->id].characters,
                                                             (guint)g_utf8_strlen(text.text, -1)));
}

static void set_up_cell(const Column *column, GtkListItem *item)
{
    GtkWidget *cell = rl_column_view_new_cell(column->id == RL_CALL_COLUMN_FUNCTION);
    if (column->id == RL_CALL_COLUMN_FUNCTION) {
        g_object_set(cell, "hexpand", TRUE, "min-chars", headings[column->id].characters, NULL);
        cell = g_object_new(GTK_TYPE_TREE_EXPANDER, "child", cell, NULL);
    }
    gtk_list_item_set_child(item, cell);
}

static void bind_cell(const Column *column, GtkListItem *item)
{
    g_ptr_array_add(column->bound, item);
    fill_cell(column, item);
}

static void unbind_cell(const Column *column, GtkListItem *item)
{
    g_ptr_array_remove_fast(column->bound, item);
    if (column->id == RL_CALL_COLUMN_FUNCTION)
        gtk_tree_expander_set_list_row(GTK_TREE_EXPANDER(gtk_list_item_get_child(item)), NULL);
}

RlCallColumns *rl_call_columns_new(GtkColumnView *view, const RlCallSource *source)
{
    RlCallColumns *self = g_new(RlCallColumns, 1);
    self->view = view;
    for (RlCallColumnId id = 0; id < RL_N_CALL_COLUMNS; id++) {
        Column *column = &self->columns[id];
        *column = (Column){source, id, g_ptr_array_new()};
        GtkListItemFactory *factory = gtk_signal_list_item_factory_new();
        g_signal_connect_swapped(factory, "setup", G_CALLBACK(set_up_cell), column);
        g_signal_connect_swapped(factory, "bind", G_CALLBACK(bind_cell), column);
        g_signal_connect_swapped(factory, "unbind", G_CALLBACK(unbind_cell), column);
        rl_column_view_add(view, _(headings[id].title), id == RL_CALL_COLUMN_FUNCTION, factory);
    }
    return self;
}

void rl_call_columns_free(RlCallColumns *self)
{
    for (RlCallColumnId id = 0; id < RL_N_CALL_COLUMNS; id++)
        g_ptr_array_unref(self->columns[id].bound);
    g_free(self);
}

void rl_call_columns_refresh(RlCallColumns *self, RlCallColumnId id)
{
    const Column *column = &self->columns[id];
    for (guint i = 0; i < column->bound->len; i++)
        fill_cell(column, column->bound->pdata[i]);
}

static gboolean locate_item(const RlCallColumns *self, GtkListItem *item, graphene_rect_t *bounds)
{
    GtkWidget *cell = gtk_list_item_get_child(item);
    return gtk_widget_get_mapped(cell) &&
           gtk_widget_compute_bounds(cell, GTK_WIDGET(self->view), bounds);
}

/* The nearest cell, since the padding between cells belongs to their rows too. */
guint rl_call_columns_position_at(const RlCallColumns *self, double y)
{
    const GPtrArray *items = self->columns[RL_CALL_COLUMN_FUNCTION].bound;
    const double header =
        gtk_widget_get_height(GTK_WIDGET(self->view)) -
        gtk_adjustment_get_page_size(gtk_scrollable_get_vadjustment(GTK_SCROLLABLE(self->view)));
    guint position = GTK_INVALID_LIST_POSITION;
    double nearest = G_MAXDOUBLE;
    for (guint i = 0; y >= header && i < items->len; i++) {
        graphene_rect_t bounds;
        if (!locate_item(self, items->pdata[i], &bounds))
            continue;
        const double distance = fabs(bounds.origin.y + bounds.size.height / 2 - y);
        if (distance < MIN(nearest, bounds.size.height)) {
            nearest = distance;
            position = gtk_list_item_get_position(items->pdata[i]);
        }
    }
    return position;
}

gboolean rl_call_columns_locate(const RlCallColumns *self, guint position, graphene_rect_t *bounds)
{
    const GPtrArray *items = self->columns[RL_CALL_COLUMN_FUNCTION].bound;
    for (guint i = 0; i < items->len; i++)
        if (gtk_list_item_get_position(items->pdata[i]) == position)
            return locate_item(self, items->pdata[i], bounds) && bounds->origin.y >= 0 &&
                   bounds->origin.y < (float)gtk_widget_get_height(GTK_WIDGET(self->view));
    return FALSE;
}
