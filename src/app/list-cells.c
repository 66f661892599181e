/* The widgets inside a list's cells. */
#include "list.h"

#include <math.h>

#define ROWS_FILLED_AT_ONCE 55U

/* Holds a cell and paints a bar behind it. */
#define RL_TYPE_BAR (rl_bar_get_type())
G_DECLARE_FINAL_TYPE(RlBar, rl_bar, RL, BAR, GtkWidget)

struct _RlBar {
    GtkWidget parent;
    double length;
};

G_DEFINE_FINAL_TYPE(RlBar, rl_bar, GTK_TYPE_WIDGET)

static void snapshot_bar(GtkWidget *widget, GtkSnapshot *snapshot)
{
    const double length = RL_BAR(widget)->length;
    const GdkRGBA colour =
        length > 0 ? (GdkRGBA){0.29F, 0.53F, 0.8F, 0.32F} : (GdkRGBA){0.11F, 0.6F, 0.5F, 0.32F};
    const float width = (float)ceil(fabs(length) * gtk_widget_get_width(widget));
    gtk_snapshot_append_color(
        snapshot, &colour, &GRAPHENE_RECT_INIT(0, 0, width, (float)gtk_widget_get_height(widget)));
    GTK_WIDGET_CLASS(rl_bar_parent_class)->snapshot(widget, snapshot);
}

static void dispose_bar(GObject *object)
{
    GtkWidget *cell = gtk_widget_get_first_child(GTK_WIDGET(object));
    if (cell)
        gtk_widget_unparent(cell);
    G_OBJECT_CLASS(rl_bar_parent_class)->dispose(object);
}

static void rl_bar_class_init(RlBarClass *class)
{
    G_OBJECT_CLASS(class)->dispose = dispose_bar;
    GTK_WIDGET_CLASS(class)->snapshot = snapshot_bar;
    gtk_widget_class_set_layout_manager_type(GTK_WIDGET_CLASS(class), GTK_TYPE_BIN_LAYOUT);
}

static void rl_bar_init(RlBar *bar)
{
}

void rl_cell_set(GtkInscription *cell, const char *text, int characters, double bar)
{
    GtkWidget *holder = gtk_widget_get_parent(GTK_WIDGET(cell));
    gtk_inscription_set_text(cell, text);
    gtk_inscription_set_min_chars(cell, (guint)characters);
    if (RL_IS_BAR(holder)) {
        RL_BAR(holder)->length = bar;
        gtk_widget_queue_draw(holder);
    }
}

typedef struct {
    RlListColumn about;
    const RlList *list;
} Column;

static void set_up_cell(GtkListItemFactory *factory, GtkListItem *item, Column *column)
{
    GtkWidget *cell = g_object_new(GTK_TYPE_INSCRIPTION, "xalign", column->about.text ? 0.0 : 1.0,
                                   "text-overflow", GTK_INSCRIPTION_OVERFLOW_ELLIPSIZE_MIDDLE,
                                   "hexpand", column->about.tree, NULL);
    GtkWidget *holder = column->about.tree  ? gtk_tree_expander_new()
                        : column->about.bar ? g_object_new(RL_TYPE_BAR, NULL)
                                            : cell;
    if (column->about.tree)
        gtk_tree_expander_set_child(GTK_TREE_EXPANDER(holder), cell);
    else if (column->about.bar)
        gtk_widget_set_parent(cell, holder);
    g_object_set_data(G_OBJECT(holder), "list-item", item);
    g_object_set_data(G_OBJECT(item), "cell", cell);
    g_object_set_data(G_OBJECT(item), "column", column);
    gtk_list_item_set_child(item, holder);
}

static void fill_cell(GtkListItemFactory *factory, GtkListItem *item)
{
    const Column *column = g_object_get_data(G_OBJECT(item), "column");
    if (column->list->fill)
        column->list->fill(column->list->owner, column->about.number,
                           gtk_list_item_get_position(item),
                           g_object_get_data(G_OBJECT(item), "cell"));
}

GtkColumnViewColumn *rl_list_add_column(RlList *list, const RlListColumn *about)
{
    GtkListItemFactory *factory = gtk_signal_list_item_factory_new();
    Column *column = g_memdup2(&(Column){*about, list}, sizeof *column);
    g_object_set_data_full(G_OBJECT(factory), "column", column, g_free);
    g_signal_connect(factory, "setup", G_CALLBACK(set_up_cell), column);
    g_signal_connect(factory, "bind", G_CALLBACK(fill_cell), NULL);
    g_autoptr(GtkColumnViewColumn) added = gtk_column_view_column_new(about->title, factory);
    gtk_column_view_column_set_expand(added, about->text);
    gtk_column_view_column_set_resizable(added, TRUE);
    gtk_column_view_append_column(list->view, added);
    /* GTK has no API to align a title with its figures. The header is the view's first child. */
    GtkWidget *title =
        gtk_widget_get_last_child(gtk_widget_get_first_child(GTK_WIDGET(list->view)));
    if (!about->text && title && gtk_widget_get_first_child(title))
        g_object_set(gtk_widget_get_first_child(title), "halign", GTK_ALIGN_END, "hexpand", TRUE,
                     NULL);
    return added;
}

/* GTK 4.8 has no API for the rest either, so it goes through the view's inner list. */
static GtkWidget *inner_list(const RlList *list)
{
    GtkWidget *child = gtk_widget_get_first_child(GTK_WIDGET(list->view));
    while (child && !GTK_IS_LIST_VIEW(child))
        child = gtk_widget_get_next_sibling(child);
    return child;
}

static GtkListItem *item_of_cell(GtkWidget *cell)
{
    GtkWidget *holder = cell ? gtk_widget_get_first_child(cell) : NULL;
    return holder ? g_object_get_data(G_OBJECT(holder), "list-item") : NULL;
}

static gboolean is_in_view(GtkWidget *row)
{
    GtkAllocation place;
    gtk_widget_get_allocation(row, &place);
    return place.y + place.height > 0 &&
           place.y < gtk_widget_get_height(gtk_widget_get_parent(row));
}

/* Returns how many rows it filled. */
static guint fill_stale_rows(const RlList *list, gboolean only_in_view, guint most)
{
    guint filled = 0;
    for (GtkWidget *row = gtk_widget_get_first_child(inner_list(list)); row && filled < most;
         row = gtk_widget_get_next_sibling(row)) {
        if (GPOINTER_TO_UINT(g_object_get_data(G_OBJECT(row), "edition")) == list->edition ||
            (only_in_view && !is_in_view(row)))
            continue;
        g_object_set_data(G_OBJECT(row), "edition", GUINT_TO_POINTER(list->edition));
        for (GtkWidget *cell = gtk_widget_get_first_child(row); cell;
             cell = gtk_widget_get_next_sibling(cell))
            if (item_of_cell(cell))
                fill_cell(NULL, item_of_cell(cell));
        filled++;
    }
    return filled;
}

gboolean rl_list_fill_cells(const RlList *list)
{
    return fill_stale_rows(list, TRUE, G_MAXUINT) > 0 ||
           fill_stale_rows(list, FALSE, ROWS_FILLED_AT_ONCE) == ROWS_FILLED_AT_ONCE;
}

void rl_list_scroll_to(const RlList *list, guint position)
{
    gtk_widget_activate_action(inner_list(list), "list.scroll-to-item", "u", position);
}

guint rl_list_position_at(const RlList *list, double x, double y)
{
    GtkWidget *row = gtk_widget_pick(GTK_WIDGET(list->view), x, y, GTK_PICK_DEFAULT);
    while (row && gtk_widget_get_parent(row) != inner_list(list))
        row = gtk_widget_get_parent(row);
    GtkListItem *item = row ? item_of_cell(gtk_widget_get_first_child(row)) : NULL;
    return item ? gtk_list_item_get_position(item) : GTK_INVALID_LIST_POSITION;
}
