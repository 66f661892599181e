/* Makes the call tree's columns, and fills their cells. */
#include "call-columns.h"

#include <math.h>
#include <rankline/base/bisect.h>

#include "column-view.h"
#include "widgets.h"

static const struct {
    const char *title;
    guint characters;
} headings[] = {[RL_CALL_COLUMN_TIMESTAMP] = {N_("Time"), 9},
                [RL_CALL_COLUMN_FUNCTION] = {N_("Function"), 20},
                [RL_CALL_COLUMN_DURATION] = {N_("Duration"), 10},
                [RL_CALL_COLUMN_SELF] = {N_("Self"), 10},
                [RL_CALL_COLUMN_RANK] = {N_("Rank"), 4}};

typedef struct {
    RlCallColumns *owner;
    RlCallColumnId id;
    GtkColumnViewColumn *column;
    GPtrArray *bound; /* GtkListItem, borrowed */
} Column;

struct RlCallColumns {
    GtkColumnView *view;
    const RlCallSource *source;
    Column columns[RL_N_CALL_COLUMNS];
    gint64 spacing_ns; /* the least of the rows that have cells; it sets the times' digits */
    guint respacer;
};

/* The caller unrefs it. */
static RlCallRow *row_of(GtkListItem *item)
{
    return gtk_tree_list_row_get_item(gtk_list_item_get_item(item));
}

/* Only the usual style is rounded: the others are chosen for their exact figures. */
static RlShortText time_text(const RlCallColumns *self, const RlCallEntry *entry)
{
    const RlCapture *capture = self->source->set.capture;
    const RlFacts *facts = capture->facts;
    const RlTimeStyle style = self->source->time;
    if (style.since == RL_SINCE_START && style.units == RL_UNITS_PLAIN)
        return rl_column_time_text(facts, entry->start_ns - facts->start_ns, self->spacing_ns);
    if (style.since == RL_SINCE_START || style.since == RL_SINCE_BOOT)
        return rl_moment_text(
            facts, entry->start_ns - (style.since == RL_SINCE_START ? facts->start_ns : 0),
            style.units);
    if (rl_call_entry_is_interval(entry))
        return (RlShortText){""};
    return rl_moment_text(facts, rl_timestamp_of_call(capture, entry->first, style.since),
                          style.units);
}

static RlShortText figure(const Column *column, const RlCallEntry *entry)
{
    const RlCallSource *source = column->owner->source;
    if (column->id == RL_CALL_COLUMN_TIMESTAMP)
        return time_text(column->owner, entry);
    if (column->id == RL_CALL_COLUMN_DURATION)
        return rl_call_entry_duration(&source->set, entry);
    if (entry->kind != RL_ROW_CALL)
        return (RlShortText){""};
    if (column->id == RL_CALL_COLUMN_RANK)
        return rl_count_text(entry->first.rank);
    return source->self_time ? source->self_time(source->self_time_data, entry->first)
                             : (RlShortText){""};
}

static gboolean has_marked_frame(const GArray *marked, const RlCallEntry *entry)
{
    if (!marked || !rl_call_entry_is_interval(entry))
        return FALSE;
    guint next = 0;
    RL_BISECT(next, marked->len, i, g_array_index(marked, guint32, i) < entry->number);
    return next < marked->len &&
           g_array_index(marked, guint32, next) - entry->number < entry->count;
}

static void fill_name(GtkWidget *cell, const RlCallSource *source, const RlCallEntry *entry)
{
    g_autofree char *label = rl_call_entry_label(&source->set, entry);
    g_autofree char *remarked = rl_call_entry_continues(&source->set, entry)
                                    ? g_strdup_printf(_("%s · continues below"), label)
                                    : NULL;
    gtk_inscription_set_text(GTK_INSCRIPTION(cell), remarked ? remarked : label);
    rl_set_class(cell, "fault", has_marked_frame(source->marked, entry));
}

static void fill_cell(const Column *column, GtkListItem *item)
{
    g_autoptr(RlCallRow) row = row_of(item);
    GtkWidget *cell = gtk_list_item_get_child(item);
    if (column->id == RL_CALL_COLUMN_FUNCTION) {
        GtkTreeExpander *expander = GTK_TREE_EXPANDER(cell);
        gtk_tree_expander_set_list_row(expander, gtk_list_item_get_item(item));
        fill_name(gtk_tree_expander_get_child(expander), column->owner->source, &row->entry);
        return;
    }
    const RlShortText text = figure(column, &row->entry);
    gtk_inscription_set_text(GTK_INSCRIPTION(cell), text.text);
    /* Most calls are under a coarse tick; the few that are not should stand out. */
    const gboolean dim = column->id == RL_CALL_COLUMN_TIMESTAMP || *text.text == '<';
    rl_set_class(cell, "dim-label", dim);
    gtk_inscription_set_min_chars(GTK_INSCRIPTION(cell), MAX(headings[column->id].characters,
                                                             (guint)g_utf8_strlen(text.text, -1)));
}

static gboolean respace(gpointer data)
{
    RlCallColumns *self = data;
    const GPtrArray *items = self->columns[RL_CALL_COLUMN_TIMESTAMP].bound;
    gint64 closest = G_MAXINT64;
    self->respacer = 0;
    for (guint i = 0; i < items->len; i++) {
        g_autoptr(RlCallRow) row = row_of(items->pdata[i]);
        closest = MIN(closest, row->spacing_ns);
    }
    if (closest != self->spacing_ns) {
        self->spacing_ns = closest;
        rl_call_columns_refresh(self, RL_CALL_COLUMN_TIMESTAMP);
    }
    return G_SOURCE_REMOVE;
}

/* Once for all the cells that come and go together, and ahead of drawing them. */
static void queue_respacing(RlCallColumns *self)
{
    if (!self->respacer)
        self->respacer = g_idle_add_full(G_PRIORITY_HIGH_IDLE, respace, self, NULL);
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
    queue_respacing(column->owner);
}

static void unbind_cell(const Column *column, GtkListItem *item)
{
    g_ptr_array_remove_fast(column->bound, item);
    queue_respacing(column->owner);
    if (column->id == RL_CALL_COLUMN_FUNCTION)
        gtk_tree_expander_set_list_row(GTK_TREE_EXPANDER(gtk_list_item_get_child(item)), NULL);
}

RlCallColumns *rl_call_columns_new(GtkColumnView *view, const RlCallSource *source)
{
    RlCallColumns *self = g_new(RlCallColumns, 1);
    *self = (RlCallColumns){view, source, .spacing_ns = G_MAXINT64};
    for (RlCallColumnId id = 0; id < RL_N_CALL_COLUMNS; id++) {
        Column *column = &self->columns[id];
        *column = (Column){self, id, .bound = g_ptr_array_new()};
        GtkListItemFactory *factory = gtk_signal_list_item_factory_new();
        g_signal_connect_swapped(factory, "setup", G_CALLBACK(set_up_cell), column);
        g_signal_connect_swapped(factory, "bind", G_CALLBACK(bind_cell), column);
        g_signal_connect_swapped(factory, "unbind", G_CALLBACK(unbind_cell), column);
        column->column =
            rl_column_view_add(view, _(headings[id].title), id == RL_CALL_COLUMN_FUNCTION, factory);
    }
    return self;
}

void rl_call_columns_free(RlCallColumns *self)
{
    for (RlCallColumnId id = 0; id < RL_N_CALL_COLUMNS; id++)
        g_ptr_array_unref(self->columns[id].bound);
    g_clear_handle_id(&self->respacer, g_source_remove);
    g_free(self);
}

void rl_call_columns_show(RlCallColumns *self, RlCallColumnId id, gboolean shown)
{
    gtk_column_view_column_set_visible(self->columns[id].column, shown);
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
