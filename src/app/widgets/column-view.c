/* Helpers for a GtkColumnView's columns, scrolling and focus. */
#include "column-view.h"

#include <rankline/analysis/stats.h>

#define ROWS_OF_CONTEXT 6

/* GTK has no property for this. A title is a box in a button, with its label and then the arrow of
 * a sorted column; one that is built otherwise is left as it is. */
static void align_last_title_right(GtkColumnView *view)
{
    GtkWidget *header = gtk_widget_get_first_child(GTK_WIDGET(view));
    GtkWidget *button = header ? gtk_widget_get_last_child(header) : NULL;
    GtkWidget *box = button ? gtk_widget_get_first_child(button) : NULL;
    if (!GTK_IS_BOX(box) || !GTK_IS_LABEL(gtk_widget_get_first_child(box)))
        return;
    gtk_widget_set_halign(box, GTK_ALIGN_END);
    gtk_box_reorder_child_after(GTK_BOX(box), gtk_widget_get_last_child(box), NULL);
}

GtkColumnViewColumn *rl_column_view_add(GtkColumnView *view, const char *title, gboolean text,
                                        GtkListItemFactory *factory)
{
    g_autoptr(GtkColumnViewColumn) column = gtk_column_view_column_new(title, factory);
    gtk_column_view_column_set_expand(column, text);
    gtk_column_view_column_set_resizable(column, TRUE);
    gtk_column_view_append_column(view, column);
    if (!text)
        align_last_title_right(view);
    return column;
}

GtkWidget *rl_column_view_new_cell(gboolean text)
{
    return g_object_new(GTK_TYPE_INSCRIPTION, "xalign", text ? 0.0 : 1.0, "text-overflow",
                        GTK_INSCRIPTION_OVERFLOW_ELLIPSIZE_MIDDLE, NULL);
}

/* All rows are as high as each other, so the adjustment tells where any of them lies. */
static void scroll_to_row(GtkColumnView *view, guint position, guint n_rows)
{
    GtkAdjustment *adjustment = gtk_scrollable_get_vadjustment(GTK_SCROLLABLE(view));
    const double height = gtk_adjustment_get_upper(adjustment) / n_rows;
    const double spare = MAX(0, gtk_adjustment_get_page_size(adjustment) - height);
    g_autoptr(GObject) row =
        g_list_model_get_item(G_LIST_MODEL(gtk_column_view_get_model(view)), position);
    /* An open row goes near the top, to leave the room to what is inside it. */
    const gboolean open =
        GTK_IS_TREE_LIST_ROW(row) && gtk_tree_list_row_get_expanded(GTK_TREE_LIST_ROW(row));
    const double above = MIN((open ? 1 : ROWS_OF_CONTEXT) * height, spare / 3);
    gtk_adjustment_clamp_page(adjustment, position * height - above,
                              (position + 1) * height + (open ? spare - above : above));
}

/* A tick comes before its frame's layout, so the adjustment fits the rows only if there are as many
 * as at the tick before. */
static gboolean scroll_when_laid_out(GtkWidget *widget, GdkFrameClock *clock, gpointer data)
{
    guint *rows_before = data;
    GtkSelectionModel *selection = gtk_column_view_get_model(GTK_COLUMN_VIEW(widget));
    g_autoptr(GtkBitset) selected = gtk_selection_model_get_selection(selection);
    const guint n_rows = g_list_model_get_n_items(G_LIST_MODEL(selection));
    if (gtk_bitset_is_empty(selected))
        return G_SOURCE_REMOVE;
    if (!gtk_widget_get_mapped(widget)) {
        rl_column_view_scroll_to_selection(GTK_COLUMN_VIEW(widget));
        return G_SOURCE_REMOVE;
    }
    if (n_rows != *rows_before) {
        *rows_before = n_rows;
        return G_SOURCE_CONTINUE;
    }
    scroll_to_row(GTK_COLUMN_VIEW(widget), gtk_bitset_get_minimum(selected), n_rows);
    return G_SOURCE_REMOVE;
}

void rl_column_view_scroll_to_selection(GtkColumnView *view)
{
    g_signal_handlers_disconnect_by_func(view, rl_column_view_scroll_to_selection, NULL);
    if (gtk_widget_get_mapped(GTK_WIDGET(view)))
        gtk_widget_add_tick_callback(GTK_WIDGET(view), scroll_when_laid_out, g_new0(guint, 1),
                                     g_free);
    else
        g_signal_connect(view, "map", G_CALLBACK(rl_column_view_scroll_to_selection), NULL);
}

gboolean rl_column_view_has_focus(GtkColumnView *view)
{
    GtkRoot *root = gtk_widget_get_root(GTK_WIDGET(view));
    GtkWidget *focus = root ? gtk_root_get_focus(root) : NULL;
    return focus && gtk_widget_is_ancestor(focus, GTK_WIDGET(view));
}

void rl_column_view_restore_focus(GtkColumnView *view)
{
    if (!rl_column_view_has_focus(view))
        gtk_widget_child_focus(GTK_WIDGET(view), GTK_DIR_TAB_FORWARD);
}

gint64 rl_median_gap(gint64 *times, gsize count)
{
    gsize gaps = 0;
    for (gsize i = 1; i < count; i++) {
        const gint64 gap = ABS(times[i] - times[i - 1]);
        if (gap > 0)
            times[gaps++] = gap;
    }
    return gaps > 0 ? rl_percentile(times, gaps, 0, 50) : G_MAXINT64;
}
