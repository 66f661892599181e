#include "list.h"

#define ROWS_WITH_WIDGETS 220U
#define ROWS_OF_CONTEXT 6U
#define ROWS_PER_STEP 10U

static GType get_item_type(GListModel *model)
{
    return G_TYPE_OBJECT;
}

static guint get_n_items(GListModel *model)
{
    return RL_LIST(model)->count;
}

static gpointer get_item(GListModel *model, guint position)
{
    return position < RL_LIST(model)->count ? g_object_new(G_TYPE_OBJECT, NULL) : NULL;
}

static void model_init(GListModelInterface *interface)
{
    interface->get_item_type = get_item_type;
    interface->get_n_items = get_n_items;
    interface->get_item = get_item;
}

G_DEFINE_FINAL_TYPE_WITH_CODE(RlList, rl_list, G_TYPE_OBJECT,
                              G_IMPLEMENT_INTERFACE(G_TYPE_LIST_MODEL, model_init))

static void rl_list_class_init(RlListClass *class)
{
}

static void rl_list_init(RlList *list)
{
    list->wanted_row = GTK_INVALID_LIST_POSITION;
}

RlList *rl_list_attach(GtkColumnView *view, gboolean multiple, RlFillCell fill, gpointer owner)
{
    RlList *list = g_object_new(RL_TYPE_LIST, NULL);
    g_autoptr(GtkSelectionModel) selection =
        multiple ? GTK_SELECTION_MODEL(gtk_multi_selection_new(G_LIST_MODEL(list)))
                 : GTK_SELECTION_MODEL(gtk_single_selection_new(G_LIST_MODEL(list)));
    if (!multiple)
        g_object_set(selection, "autoselect", FALSE, "can-unselect", TRUE, NULL);
    list->view = view;
    list->selection = selection;
    list->fill = fill;
    list->owner = owner;
    gtk_column_view_set_model(view, selection);
    return list;
}

void rl_list_stop(RlList *list)
{
    if (list->ticker)
        gtk_widget_remove_tick_callback(GTK_WIDGET(list->view), list->ticker);
    list->ticker = 0;
    list->fill = NULL;
}

static void step_count(RlList *list)
{
    const guint old = list->count, wanted = list->wanted_count;
    if (wanted > old)
        list->count = old >= ROWS_WITH_WIDGETS ? wanted : MIN(wanted, old + ROWS_PER_STEP);
    else
        list->count = MAX(wanted, old > ROWS_WITH_WIDGETS ? ROWS_WITH_WIDGETS
                                                          : old - MIN(old, 2 * ROWS_PER_STEP));
    const guint kept = MIN(old, list->count);
    g_list_model_items_changed(G_LIST_MODEL(list), kept, old - kept, list->count - kept);
}

/* The rows after it come into view first, so that it does not end up on the very edge. */
static void select_wanted_row(RlList *list)
{
    const guint row = list->wanted_row;
    const gboolean selected = gtk_selection_model_is_selected(list->selection, row);
    gtk_selection_model_select_item(list->selection, row, TRUE);
    rl_list_scroll_to(list, selected ? row : MIN(row + ROWS_OF_CONTEXT, list->count - 1));
    if (selected)
        list->wanted_row = GTK_INVALID_LIST_POSITION;
}

/* One step a frame: GTK can scroll only to a row that it has laid out. */
static gboolean catch_up(GtkWidget *view, GdkFrameClock *clock, gpointer data)
{
    RlList *list = data;
    list->quiet = TRUE;
    if (list->stale)
        list->stale = rl_list_fill_cells(list);
    else if (list->wanted_row < list->count &&
             (list->wanted_row + ROWS_OF_CONTEXT < list->count ||
              list->count == list->wanted_count) &&
             gtk_widget_get_height(view) > 0)
        select_wanted_row(list);
    else if (list->count != list->wanted_count || list->wanted_row < list->count)
        step_count(list);
    else
        list->ticker = 0;
    list->quiet = FALSE;
    return list->ticker != 0;
}

static void schedule(RlList *list)
{
    if (!list->ticker && list->fill)
        list->ticker = gtk_widget_add_tick_callback(GTK_WIDGET(list->view), catch_up, list, NULL);
}

void rl_list_select(RlList *list, guint position)
{
    list->quiet = TRUE;
    gtk_selection_model_unselect_all(list->selection);
    if (GTK_IS_SINGLE_SELECTION(list->selection))
        gtk_single_selection_set_selected(GTK_SINGLE_SELECTION(list->selection),
                                          GTK_INVALID_LIST_POSITION);
    list->quiet = FALSE;
    list->wanted_row = position;
    schedule(list);
}

void rl_list_reset(RlList *list, guint count)
{
    list->wanted_count = count;
    list->edition++;
    list->stale = TRUE;
    rl_list_select(list, GTK_INVALID_LIST_POSITION);
    if (list->count > 0)
        rl_list_scroll_to(list, 0);
}

void rl_list_splice(RlList *list, guint position, guint removed, guint added)
{
    g_autoptr(GtkBitset) before = gtk_selection_model_get_selection(list->selection);
    if (removed + added > 0 && !gtk_bitset_is_empty(before) &&
        gtk_bitset_get_maximum(before) >= position) {
        g_autoptr(GtkBitset) after = gtk_bitset_copy(before);
        g_autoptr(GtkBitset) all = gtk_bitset_new_range(0, list->count);
        gtk_bitset_splice(after, position, removed, added);
        list->quiet = TRUE;
        gtk_selection_model_set_selection(list->selection, after, all);
        list->quiet = FALSE;
    }
    list->wanted_count += added - removed;
    list->edition++;
    list->stale = TRUE;
    schedule(list);
}

guint rl_list_selected(const RlList *list)
{
    g_autoptr(GtkBitset) selected = gtk_selection_model_get_selection(list->selection);
    return gtk_bitset_is_empty(selected) ? list->wanted_row : gtk_bitset_get_minimum(selected);
}
