#include <rankline/analysis/table.h>

#include <rankline/capture/timestamp.h>

#define MAIN_COLUMNS 3

RlTable *rl_table_new(const RlTableColumn *columns, guint n_columns, RlCapture *capture)
{
    g_assert(n_columns <= RL_MAX_TABLE_COLUMNS);
    RlTable *table = g_atomic_rc_box_new(RlTable);
    *table = (RlTable){.columns = columns,
                       .n_columns = n_columns,
                       .capture = rl_capture_ref(capture),
                       .cells = g_array_new(FALSE, FALSE, sizeof(RlCell)),
                       .links = g_array_new(FALSE, FALSE, sizeof(RlLink)),
                       .tones = g_array_new(FALSE, TRUE, sizeof(guint8)),
                       .texts = g_string_chunk_new(4096),
                       .largest = g_new0(gint64, n_columns),
                       .apart = RL_NONE};
    for (guint column = 0, titled = 0; column < n_columns; column++)
        if (columns[column].title && ++titled > MAIN_COLUMNS && !columns[column].bar &&
            columns[column].kind != RL_KIND_TEXT && columns[column].kind != RL_KIND_FLAG)
            table->minor |= 1U << column;
    return table;
}

RlTable *rl_table_ref(RlTable *table)
{
    return g_atomic_rc_box_acquire(table);
}

static void clear_table(gpointer data)
{
    RlTable *table = data;
    rl_capture_unref(table->capture);
    g_array_unref(table->cells);
    g_array_unref(table->links);
    g_array_unref(table->tones);
    g_string_chunk_free(table->texts);
    g_free(table->largest);
    g_free(table->caption);
}

void rl_table_unref(RlTable *table)
{
    g_atomic_rc_box_release_full(table, clear_table);
}

void rl_table_add(RlTable *table, RlLink link, const RlCell *cells)
{
    g_array_append_vals(table->cells, cells, table->n_columns);
    RlCell *row = &g_array_index(table->cells, RlCell, (gsize)table->n_rows++ * table->n_columns);
    for (guint column = 0; column < table->n_columns; column++) {
        if (table->columns[column].kind == RL_KIND_TEXT)
            row[column].text =
                *row[column].text ? g_string_chunk_insert(table->texts, row[column].text) : "";
        else if (row[column].value != RL_NO_VALUE)
            table->largest[column] = MAX(table->largest[column], ABS(row[column].value));
    }
    g_array_append_val(table->links, link);
}

void rl_table_set_tone(RlTable *table, guint row, RlTone tone)
{
    g_array_set_size(table->tones, table->n_rows);
    g_array_index(table->tones, guint8, row) = (guint8)tone;
}

const char *rl_table_tone_class(const RlTable *table, guint row, guint column)
{
    static const char *const classes[] = {[RL_TONE_BETTER] = "better", [RL_TONE_WORSE] = "worse"};
    const RlCellKind kind = table->columns[column].kind;
    return row < table->tones->len && (kind == RL_KIND_TEXT || kind == RL_KIND_CHANGE)
               ? classes[g_array_index(table->tones, guint8, row)]
               : NULL;
}

void rl_table_remark(RlTable *table, const char *sentence)
{
    g_autofree char *old = table->caption;
    table->caption = old ? g_strjoin("\n", old, sentence, NULL) : g_strdup(sentence);
}

gboolean rl_table_shows(const RlTable *table, guint column)
{
    return table->columns[column].title &&
           (table->columns[column].kind != RL_KIND_ERROR || table->capture->facts->coarse);
}

const char *rl_table_text(const RlTable *table, guint row, guint column, RlShortText *buffer)
{
    const RlFacts *facts = table->capture->facts;
    const RlCellKind kind = table->columns[column].kind;
    const RlCell cell = rl_table_cell(table, row, column);
    if (kind == RL_KIND_TEXT)
        return cell.text;
    if (cell.value == RL_NO_VALUE)
        return "–";
    if (kind == RL_KIND_FLAG)
        return cell.value ? table->columns[column].key : "";
    if (cell.value == 0 && facts->coarse && (kind == RL_KIND_SUM || kind == RL_KIND_MEAN))
        return _("no ticks");
    if (kind == RL_KIND_COUNT || (kind == RL_KIND_RATE && cell.value % 1000 == 0))
        *buffer = rl_count_text(kind == RL_KIND_RATE ? cell.value / 1000 : cell.value);
    else if (kind == RL_KIND_RATE)
        g_snprintf(buffer->text, sizeof buffer->text, "%.*f", ABS(cell.value) < 10000 ? 3 : 1,
                   (double)cell.value / 1000);
    else if (kind == RL_KIND_LENGTH || kind == RL_KIND_SUM)
        *buffer = rl_measured_text(facts, cell.value);
    else if (kind == RL_KIND_MEAN)
        *buffer =
            rl_signed_duration_text(facts->coarse || facts->estimated ? "≈ " : "", cell.value);
    else if (kind == RL_KIND_TIME)
        *buffer = rl_timestamp_text(cell.value - facts->start_ns, RL_UNITS_PLAIN);
    else if (kind == RL_KIND_ERROR)
        *buffer = rl_signed_duration_text("± ", cell.value);
    else if (cell.value == 0)
        return "";
    else
        *buffer = rl_signed_duration_text(cell.value > 0 ? "+" : "−", ABS(cell.value));
    return buffer->text;
}

double rl_table_bar(const RlTable *table, guint row, guint column)
{
    const gint64 value = rl_table_cell(table, row, column).value;
    if (!table->columns[column].bar || value == RL_NO_VALUE || value == 0)
        return 0;
    return (double)value / (double)table->largest[column];
}

typedef struct {
    const RlTable *table;
    guint column;
    gboolean descending;
} Order;

static int compare_rows(gconstpointer a, gconstpointer b, gpointer data)
{
    const Order *order = data;
    const int apart = rl_table_is_apart(order->table, *(const guint *)a) -
                      rl_table_is_apart(order->table, *(const guint *)b);
    if (apart != 0)
        return apart;
    const RlCell x = rl_table_cell(order->table, *(const guint *)a, order->column);
    const RlCell y = rl_table_cell(order->table, *(const guint *)b, order->column);
    const int sign = order->table->columns[order->column].kind == RL_KIND_TEXT
                         ? g_ascii_strcasecmp(x.text, y.text)
                         : RL_COMPARE(x.value, y.value);
    return order->descending ? -sign : sign;
}

void rl_table_order(const RlTable *table, GArray *rows, guint column, gboolean descending)
{
    g_array_sort_with_data(rows, compare_rows, &(Order){table, column, descending});
}

static void permute(GArray **items, const GArray *rows, guint per_row)
{
    g_autoptr(GArray) old = *items;
    const guint size = g_array_get_element_size(old);
    *items = g_array_sized_new(FALSE, TRUE, size, rows->len * per_row);
    for (guint i = 0; i < rows->len; i++)
        g_array_append_vals(
            *items, old->data + (gsize)g_array_index(rows, guint, i) * per_row * size, per_row);
}

static void keep_rows(RlTable *table, const GArray *rows)
{
    permute(&table->cells, rows, table->n_columns);
    permute(&table->links, rows, 1);
    if (table->tones->len > 0) {
        g_array_set_size(table->tones, table->n_rows);
        permute(&table->tones, rows, 1);
    }
    table->n_rows = rows->len;
}

void rl_table_sort(RlTable *table, guint column)
{
    g_autoptr(GArray) rows = g_array_sized_new(FALSE, FALSE, sizeof(guint), table->n_rows);
    for (guint row = 0; row < table->n_rows; row++)
        g_array_append_val(rows, row);
    rl_table_order(table, rows, column, table->columns[column].kind != RL_KIND_TEXT);
    keep_rows(table, rows);
}

void rl_table_shorten(RlTable *table, guint count)
{
    g_autoptr(GArray) rows = g_array_new(FALSE, FALSE, sizeof(guint));
    guint seen[2] = {0};
    for (guint row = 0; row < table->n_rows; row++)
        if (seen[rl_table_is_apart(table, row)]++ < count)
            g_array_append_val(rows, row);
    keep_rows(table, rows);
}

int rl_table_find_column(const RlTable *table, const char *option, const char *key, GError **error)
{
    g_auto(GStrv) keys = g_new0(char *, table->n_columns + 1);
    for (guint column = 0; column < table->n_columns; column++) {
        const char *full = table->columns[column].key;
        if (g_strcmp0(key, full) == 0)
            return (int)column;
        keys[column] = full
                           ? g_strndup(full, strlen(full) - (g_str_has_suffix(full, "_ns") ? 3 : 0))
                           : g_strdup("");
    }
    return rl_parse_choice(option, key, (const char *const *)keys, 0, error);
}
