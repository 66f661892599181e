/* The widget that puts a table's rows and columns in a column view. */
#include "table-view.h"

#include "app/state/task-group.h"
#include "column-view.h"
#include "table-columns.h"
#include "table-rows.h"
#include "widgets.h"

/* GTK keeps widgets for about 200 rows, and makes or destroys them all in one go. So the view is
 * given a slice of the rows, which shrinks by steps before they are replaced and grows after. */
#define ROWS_WITH_WIDGETS 250U
#define ROWS_PER_STEP 50U
#define MESSAGE_LINES 3

struct _RlTableView {
    GtkBox parent;
    GtkLabel *caption;
    GtkWidget *scroller;
    GtkColumnView *view;
    GtkSingleSelection *selection;
    GtkSliceListModel *slice;
    RlTableColumns columns;

    RlTable *table;
    char *filter;
    RlTaskGroup *tasks; /* a root of its own, so that sorting shows no progress bar */
    gboolean replacing; /* the slice's rows are to give way to `next`, which may be NULL */
    RlTableRows *next;
    guint stepper, squeezer;
    gboolean choosing; /* `chosen` is to be selected once all rows are there */
    gboolean quietly;  /* and without "row-chosen" */
    guint32 chosen;
};

G_DEFINE_FINAL_TYPE(RlTableView, rl_table_view, GTK_TYPE_BOX)

static RlTableRows *shown_rows(RlTableView *self)
{
    return RL_TABLE_ROWS(gtk_slice_list_model_get_model(self->slice));
}

/* Rows of an earlier table stay in view for a moment, and their numbers mean nothing in this one.
 */
static void emit_chosen(RlTableView *self, guint position, gboolean activated)
{
    g_autoptr(RlTableRow) item = g_list_model_get_item(G_LIST_MODEL(self->slice), position);
    if (item && item->table == self->table)
        g_signal_emit_by_name(self, "row-chosen", item->row, activated);
}

static void on_selected(RlTableView *self)
{
    emit_chosen(self, gtk_single_selection_get_selected(self->selection), FALSE);
}

static void on_activate(RlTableView *self, guint position)
{
    emit_chosen(self, position, TRUE);
}

static void select_chosen(RlTableView *self)
{
    if (!self->choosing || rl_table_view_is_busy(self))
        return;
    self->choosing = FALSE;
    const guint position =
        shown_rows(self) ? rl_table_rows_find(shown_rows(self), self->chosen) : RL_NONE;
    const gboolean moves = position != gtk_single_selection_get_selected(self->selection);
    if (position == RL_NONE && !self->quietly)
        return;
    /* A row that the user has just clicked stays under the pointer. */
    if (moves || !self->quietly)
        rl_column_view_scroll_to_selection(self->view);
    g_signal_handlers_block_by_func(self->selection, on_selected, self);
    gtk_single_selection_set_selected(self->selection, position);
    g_signal_handlers_unblock_by_func(self->selection, on_selected, self);
    if (!self->quietly)
        on_selected(self);
}

static void rearrange(RlTableView *self);

/* Takes `rows`, which may be NULL. */
static void set_rows(RlTableView *self, RlTableRows *rows)
{
    RlTableRows *old = shown_rows(self) ? g_object_ref(shown_rows(self)) : NULL;
    gtk_slice_list_model_set_model(self->slice, NULL);
    rl_defer(g_object_unref, old);
    if (!rows)
        return;
    GtkSorter *sorter = gtk_column_view_get_sorter(self->view);
    g_signal_handlers_block_by_func(sorter, rearrange, self);
    rl_table_columns_fit(&self->columns, rl_table_rows_get_table(rows));
    g_signal_handlers_unblock_by_func(sorter, rearrange, self);
    gtk_slice_list_model_set_size(self->slice, ROWS_PER_STEP);
    gtk_slice_list_model_set_model(self->slice, G_LIST_MODEL(rows));
    g_object_unref(rows);
}

static void step_to_next_rows(RlTableView *self, guint count)
{
    const gboolean focused = rl_column_view_has_focus(self->view);
    gtk_single_selection_set_selected(self->selection, GTK_INVALID_LIST_POSITION);
    gtk_adjustment_set_value(gtk_scrollable_get_vadjustment(GTK_SCROLLABLE(self->view)), 0);
    self->replacing = count > ROWS_PER_STEP;
    if (self->replacing)
        gtk_slice_list_model_set_size(self->slice, MIN(count, ROWS_WITH_WIDGETS) - ROWS_PER_STEP);
    else
        set_rows(self, g_steal_pointer(&self->next));
    if (focused)
        rl_column_view_restore_focus(self->view);
}

static gboolean step(gpointer data)
{
    RlTableView *self = data;
    const guint count = g_list_model_get_n_items(G_LIST_MODEL(self->slice));
    if (self->replacing) {
        step_to_next_rows(self, count);
    } else if (count == gtk_slice_list_model_get_size(self->slice)) {
        gtk_slice_list_model_set_size(self->slice,
                                      count < ROWS_WITH_WIDGETS ? count + ROWS_PER_STEP : G_MAXINT);
    } else {
        self->stepper = 0;
        select_chosen(self);
        return G_SOURCE_REMOVE;
    }
    return G_SOURCE_CONTINUE;
}

/* Takes `rows`, which may be NULL. */
static void replace_rows(RlTableView *self, RlTableRows *rows)
{
    rl_defer(g_object_unref, self->next);
    self->next = rows;
    self->replacing = TRUE;
    if (!self->stepper)
        self->stepper = g_idle_add(step, self);
}

static gpointer arrange(const RlScene *unused, gconstpointer rows, const RlProgress *progress,
                        GError **error)
{
    rl_table_rows_arrange((gpointer)rows, progress->cancellable);
    return g_object_ref((gpointer)rows);
}

static void take_rows(gpointer self, gpointer rows, const GError *error)
{
    replace_rows(self, rows);
}

static const RlTaskType arrange_task = {
    .run = arrange, .done = take_rows, .free_input = g_object_unref, .free_result = g_object_unref};

static void rearrange(RlTableView *self)
{
    rl_task_group_drop(self->tasks, NULL);
    if (!self->table) {
        replace_rows(self, NULL);
        return;
    }
    gboolean descending;
    const guint column = rl_table_columns_get_sorted(&self->columns, self->table, &descending);
    rl_task_group_start(self->tasks, &arrange_task, NULL,
                        rl_table_rows_new(self->table, self->filter, column, descending));
}

/* Above rows a caption keeps to one line, and its tooltip has the rest. */
static void show_caption(RlTableView *self, const char *caption, gboolean has_rows)
{
    g_autofree char *line = has_rows && caption ? g_strdelimit(g_strdup(caption), "\n", ' ') : NULL;
    gtk_label_set_text(self->caption, line ? line : caption);
    gtk_label_set_wrap(self->caption, !has_rows);
    gtk_label_set_lines(self->caption, has_rows ? -1 : MESSAGE_LINES);
    gtk_widget_set_tooltip_text(GTK_WIDGET(self->caption), caption);
    gtk_widget_set_visible(GTK_WIDGET(self->caption), caption && *caption);
}

void rl_table_view_show(RlTableView *self, RlTable *table, const char *message)
{
    const gboolean has_rows = table && table->n_rows > 0;
    g_autofree char *caption =
        table && table->caption ? rl_table_describe(table, ROWS_WITH_WIDGETS) : NULL;
    show_caption(self, message ? message : caption, has_rows);
    gtk_widget_set_visible(self->scroller, has_rows);
    rl_defer((GDestroyNotify)rl_table_unref, self->table);
    self->table = table;
    self->choosing = FALSE;
    /* Rows that still wait their turn could bring other columns, and so undo the order chosen here.
     */
    rl_defer(g_object_unref, g_steal_pointer(&self->next));
    rearrange(self);
}

const RlTable *rl_table_view_get_table(RlTableView *self)
{
    return self->table;
}

void rl_table_view_filter(RlTableView *self, const char *text)
{
    g_free(self->filter);
    self->filter = text && *text ? g_strdup(text) : NULL;
    rearrange(self);
}

static void choose(RlTableView *self, guint32 number, gboolean quietly)
{
    self->choosing = TRUE;
    self->quietly = quietly;
    self->chosen = number;
    select_chosen(self);
}

void rl_table_view_choose(RlTableView *self, guint32 number)
{
    choose(self, number, FALSE);
}

void rl_table_view_select(RlTableView *self, guint32 number)
{
    choose(self, number, TRUE);
}

gboolean rl_table_view_is_busy(RlTableView *self)
{
    return rl_task_group_is_running(self->tasks, NULL) || self->stepper;
}

static void squeeze(gpointer data)
{
    RlTableView *self = data;
    self->squeezer = 0;
    rl_table_columns_squeeze(&self->columns);
}

/* This comes during layout, when columns must not change. */
static void on_width_changed(RlTableView *self)
{
    if (!self->squeezer)
        self->squeezer = g_idle_add_once(squeeze, self);
}

static void set_label(GObject *object, guint id, const GValue *value, GParamSpec *spec)
{
    gtk_accessible_update_property(GTK_ACCESSIBLE(RL_TABLE_VIEW(object)->view),
                                   GTK_ACCESSIBLE_PROPERTY_LABEL, g_value_get_string(value), -1);
}

static void dispose(GObject *object)
{
    RlTableView *self = RL_TABLE_VIEW(object);
    g_clear_pointer(&self->tasks, rl_task_group_free);
    g_clear_handle_id(&self->stepper, g_source_remove);
    rl_defer((GDestroyNotify)rl_table_unref, g_steal_pointer(&self->table));
    rl_defer(g_object_unref, g_steal_pointer(&self->next));
    if (self->view) {
        g_signal_handlers_disconnect_by_data(gtk_column_view_get_sorter(self->view), self);
        g_signal_handlers_disconnect_by_data(
            gtk_scrollable_get_hadjustment(GTK_SCROLLABLE(self->view)), self);
        set_rows(self, NULL);
    }
    g_clear_handle_id(&self->squeezer, g_source_remove);
    g_clear_pointer(&self->filter, g_free);
    gtk_widget_dispose_template(GTK_WIDGET(self), RL_TYPE_TABLE_VIEW);
    G_OBJECT_CLASS(rl_table_view_parent_class)->dispose(object);
}

static void rl_table_view_class_init(RlTableViewClass *class)
{
    GObjectClass *object_class = G_OBJECT_CLASS(class);
    GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(class);
    object_class->set_property = set_label;
    object_class->dispose = dispose;
    g_object_class_install_property(
        object_class, 1, g_param_spec_string("label", NULL, NULL, NULL, G_PARAM_WRITABLE));
    g_signal_new("row-chosen", RL_TYPE_TABLE_VIEW, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL,
                 G_TYPE_NONE, 2, G_TYPE_UINT, G_TYPE_BOOLEAN);
    gtk_widget_class_set_template_from_resource(widget_class, RL_RESOURCES "table-view.ui");
    gtk_widget_class_bind_template_child(widget_class, RlTableView, caption);
    gtk_widget_class_bind_template_child(widget_class, RlTableView, scroller);
    gtk_widget_class_bind_template_child(widget_class, RlTableView, view);
    gtk_widget_class_bind_template_child(widget_class, RlTableView, selection);
    gtk_widget_class_bind_template_child(widget_class, RlTableView, slice);
    gtk_widget_class_bind_template_callback(widget_class, on_selected);
    gtk_widget_class_bind_template_callback(widget_class, on_activate);
}

static void rl_table_view_init(RlTableView *self)
{
    gtk_widget_init_template(GTK_WIDGET(self));
    self->tasks = rl_task_group_new(NULL, self);
    self->columns.view = self->view;
    g_signal_connect_swapped(gtk_column_view_get_sorter(self->view), "changed",
                             G_CALLBACK(rearrange), self);
    g_signal_connect_swapped(gtk_scrollable_get_hadjustment(GTK_SCROLLABLE(self->view)),
                             "notify::page-size", G_CALLBACK(on_width_changed), self);
}
