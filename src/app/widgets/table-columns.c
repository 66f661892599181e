/* Makes a view's columns to suit its table, and fills their cells. */
#include "table-columns.h"

#include <math.h>
#include <rankline/capture/timestamp.h>

#include "column-view.h"
#include "table-rows.h"

#define MAX_NAME_WIDTH 28
#define MIN_NAME_WIDTH 8
#define CELL_PADDING 16  /* as in style.css */
#define TITLE_PADDING 30 /* with the arrow of a sorted column */
#define MAX_TOOLTIP_BYTES 2000
#define ROWS_MEASURED 200

/* A text's tooltip has all of it, and the row's columns that gave way. */
static void describe_text(GString *out, const RlTableColumns *self, const RlTableRow *row,
                          guint column)
{
    RlShortText buffer;
    const char *text = rl_table_text(row->table, row->row, column, &buffer);
    if (strlen(text) < MAX_TOOLTIP_BYTES)
        g_string_append(out, text);
    for (guint i = 0; i < row->table->n_columns; i++) {
        if (!self->shown[i].column || gtk_column_view_column_get_visible(self->shown[i].column))
            continue;
        text = rl_table_text(row->table, row->row, i, &buffer);
        if (*text && !rl_table_lacks_ticks(row->table, row->row, i))
            g_string_append_printf(out, "%s%s: %s", out->len ? "\n" : "", _(self->kinds[i].title),
                                   text);
    }
}

static gboolean on_query_tooltip(GtkWidget *cell, int x, int y, gboolean keyboard,
                                 GtkTooltip *tooltip, GtkListItem *item)
{
    const RlShownColumn *column = g_object_get_data(G_OBJECT(item), "column");
    const RlTableRow *row = gtk_list_item_get_item(item);
    if (!row)
        return FALSE;
    g_autofree char *dot = rl_table_lacks_ticks(row->table, row->row, column->number)
                               ? rl_table_explain_dot(row->table)
                               : NULL;
    g_autoptr(GString) text = g_string_new(dot);
    if (row->table->columns[column->number].kind == RL_KIND_TEXT)
        describe_text(text, column->owner, row, column->number);
    gtk_tooltip_set_text(tooltip, text->str);
    return text->len > 0;
}

static void draw_bar(GtkDrawingArea *area, cairo_t *cr, int width, int height, gpointer item)
{
    static const GdkRGBA worse = {0.88F, 0.2F, 0.11F, 0.22F},
                         positive = {0.29F, 0.53F, 0.8F, 0.32F},
                         negative = {0.11F, 0.6F, 0.5F, 0.32F};
    const RlShownColumn *column = g_object_get_data(item, "column");
    const RlTableRow *row = gtk_list_item_get_item(item);
    const double length = row ? rl_table_bar(row->table, row->row, column->number) : 0;
    const gboolean is_worse = gtk_widget_has_css_class(gtk_list_item_get_child(item), "worse");
    gdk_cairo_set_source_rgba(cr, is_worse ? &worse : length > 0 ? &positive : &negative);
    cairo_rectangle(cr, 0, 0, ceil(fabs(length) * width), height);
    cairo_fill(cr);
}

/* Returns an overlay that has the item's bar behind `cell`, its last child. */
static GtkWidget *add_bar(GtkWidget *cell, GtkListItem *item)
{
    GtkDrawingArea *bar = GTK_DRAWING_AREA(gtk_drawing_area_new());
    GtkOverlay *overlay = g_object_new(GTK_TYPE_OVERLAY, "child", bar, NULL);
    gtk_drawing_area_set_draw_func(bar, draw_bar, item, NULL);
    gtk_overlay_add_overlay(overlay, cell);
    gtk_overlay_set_measure_overlay(overlay, cell, TRUE);
    return GTK_WIDGET(overlay);
}

static void set_up_cell(RlShownColumn *column, GtkListItem *item)
{
    const RlTableColumn *kind = &column->owner->kinds[column->number];
    GtkWidget *cell = rl_column_view_new_cell(kind->kind == RL_KIND_TEXT);
    gtk_widget_set_has_tooltip(cell, TRUE);
    g_object_set_data(G_OBJECT(item), "column", column);
    g_signal_connect_object(cell, "query-tooltip", G_CALLBACK(on_query_tooltip), item, 0);
    gtk_list_item_set_child(item, kind->bar ? add_bar(cell, item) : cell);
}

/* The table's text for a cell, but a time is rounded to the digits that tell the rows apart. */
static const char *cell_text(const RlShownColumn *column, const RlTable *table, guint row,
                             RlShortText *buffer)
{
    const RlFacts *facts = table->capture->facts;
    const RlCell cell = rl_table_cell(table, row, column->number);
    if (table->columns[column->number].kind != RL_KIND_TIME || cell.value == RL_NO_VALUE)
        return rl_table_text(table, row, column->number, buffer);
    *buffer = rl_column_time_text(facts, cell.value - facts->start_ns, column->spacing_ns);
    return buffer->text;
}

static void bind_cell(const RlShownColumn *column, GtkListItem *item)
{
    const RlTableRow *row = gtk_list_item_get_item(item);
    GtkWidget *cell = gtk_list_item_get_child(item);
    const char *tone = rl_table_tone_class(row->table, row->row, column->number);
    gtk_widget_set_css_classes(cell, (const char *[]){tone, NULL});
    if (GTK_IS_OVERLAY(cell)) {
        gtk_widget_queue_draw(gtk_overlay_get_child(GTK_OVERLAY(cell)));
        cell = gtk_widget_get_last_child(cell);
    }
    RlShortText buffer;
    const char *text = cell_text(column, row->table, row->row, &buffer);
    gtk_inscription_set_text(GTK_INSCRIPTION(cell), text);
    if (row->table->columns[column->number].kind != RL_KIND_TEXT)
        gtk_inscription_set_min_chars(GTK_INSCRIPTION(cell), (guint)column->characters);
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
    column->column = rl_column_view_add(column->owner->view, _(kind->title),
                                        kind->kind == RL_KIND_TEXT, factory);
    gtk_column_view_column_set_sorter(column->column, sorter);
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

/* The usual gap between neighbours in a column of times, judged by its first rows. */
static gint64 spacing_of(const RlTable *table, guint column)
{
    gint64 times[ROWS_MEASURED];
    gsize count = 0;
    for (guint row = 0;
         table->columns[column].kind == RL_KIND_TIME && row < MIN(table->n_rows, ROWS_MEASURED);
         row++) {
        times[count] = rl_table_cell(table, row, column).value;
        count += times[count] != RL_NO_VALUE;
    }
    return rl_median_gap(times, count);
}

/* A column's width in characters, judged by its first rows. */
static int width_of(const RlTable *table, const RlShownColumn *shown)
{
    const guint column = shown->number;
    const RlCellKind kind = table->columns[column].kind;
    glong widest = kind == RL_KIND_TEXT ? 1
                   : kind == RL_KIND_COUNT
                       ? g_utf8_strlen(rl_count_text(table->largest[column]).text, -1)
                       : 7;
    RlShortText buffer;
    for (guint row = 0; row < MIN(table->n_rows, ROWS_MEASURED); row++)
        widest = MAX(widest, g_utf8_strlen(cell_text(shown, table, row, &buffer), -1));
    if (kind == RL_KIND_TIME && table->n_rows > 0)
        widest =
            MAX(widest, g_utf8_strlen(cell_text(shown, table, table->n_rows - 1, &buffer), -1));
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
    if (renewed) {
        remove_columns(self->view);
        memset(self->shown, 0, sizeof self->shown);
    }
    self->minor = table->minor;
    self->kinds = table->columns;
    for (guint i = 0; i < table->n_columns; i++) {
        self->shown[i].owner = self;
        self->shown[i].number = i;
        self->shown[i].spacing_ns = spacing_of(table, i);
        self->shown[i].characters = rl_table_shows(table, i) ? width_of(table, &self->shown[i]) : 0;
        if (renewed && rl_table_shows(table, i))
            add_column(&self->shown[i]);
    }
    rl_table_columns_squeeze(self);
}

/* The pixels that a column takes for so many characters. Its title is bold. */
static int pixels_for(const RlShownColumn *column, int characters)
{
    GtkWidget *view = GTK_WIDGET(column->owner->view);
    PangoFontMetrics *font =
        pango_context_get_metrics(gtk_widget_get_pango_context(view), NULL, NULL);
    const int each = MAX(pango_font_metrics_get_approximate_char_width(font),
                         pango_font_metrics_get_approximate_digit_width(font));
    pango_font_metrics_unref(font);
    g_autoptr(PangoLayout) layout = gtk_widget_create_pango_layout(view, NULL);
    g_autofree char *title =
        g_markup_printf_escaped("<b>%s</b>", gtk_column_view_column_get_title(column->column));
    int title_width;
    pango_layout_set_markup(layout, title, -1);
    pango_layout_get_pixel_size(layout, &title_width, NULL);
    return MAX(PANGO_PIXELS_CEIL(characters * each) + CELL_PADDING, title_width + TITLE_PADDING);
}

/* Text takes it, or else the bars: GTK shades the edge of a view that is not filled. */
static void share_spare_room(const RlTableColumns *self)
{
    gboolean has_text = FALSE;
    for (guint i = 0; i < RL_MAX_TABLE_COLUMNS; i++)
        has_text |= self->shown[i].column && self->kinds[i].kind == RL_KIND_TEXT &&
                    gtk_column_view_column_get_visible(self->shown[i].column);
    for (guint i = 0; i < RL_MAX_TABLE_COLUMNS; i++)
        if (self->shown[i].column && self->kinds[i].bar)
            gtk_column_view_column_set_expand(self->shown[i].column, !has_text);
}

void rl_table_columns_squeeze(RlTableColumns *self)
{
    const int room = gtk_widget_get_width(GTK_WIDGET(self->view));
    int wanted[RL_MAX_TABLE_COLUMNS] = {0}, yielding[RL_MAX_TABLE_COLUMNS] = {0};
    int excess = -room, all_yielding = 0;
    for (guint i = 0; i < RL_MAX_TABLE_COLUMNS; i++) {
        const RlShownColumn *shown = &self->shown[i];
        if (!shown->column)
            continue;
        excess += wanted[i] = pixels_for(shown, shown->characters);
        if (self->kinds[i].kind == RL_KIND_TEXT)
            all_yielding += yielding[i] =
                wanted[i] - pixels_for(shown, MIN(shown->characters, MIN_NAME_WIDTH));
    }
    for (guint i = RL_MAX_TABLE_COLUMNS; i-- > 0;) {
        const gboolean hidden = room > 0 && excess > 0 && (self->minor >> i & 1);
        if (self->shown[i].column)
            gtk_column_view_column_set_visible(self->shown[i].column, !hidden);
        excess -= hidden ? wanted[i] : 0;
        all_yielding -= hidden ? yielding[i] : 0;
    }
    share_spare_room(self);
    const double share = CLAMP((double)excess / MAX(all_yielding, 1), 0, 1);
    for (guint i = 0; i < RL_MAX_TABLE_COLUMNS; i++) {
        RlShownColumn *shown = &self->shown[i];
        if (!shown->column || self->kinds[i].kind != RL_KIND_TEXT)
            continue;
        /* GTK 4.8 keeps room for a hidden column of fixed width. */
        const int width = gtk_column_view_column_get_visible(shown->column)
                              ? (int)(wanted[i] - share * yielding[i])
                              : -1;
        if (width == shown->text_width)
            continue;
        shown->text_width = width;
        gtk_column_view_column_set_fixed_width(shown->column, width);
    }
}

guint rl_table_columns_get_sorted(RlTableColumns *self, const RlTable *table, gboolean *descending)
{
    GtkSorter *sorter = gtk_column_view_get_sorter(self->view);
    self->asked = RL_NONE;
    *descending = gtk_sorter_compare(sorter, sorter, self->view) == GTK_ORDERING_LARGER;
    return has_columns_of(self, table) ? self->asked : RL_NONE;
}
