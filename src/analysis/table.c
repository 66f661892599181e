/* Fills and sorts a table, and words its cells. */
#include <rankline/analysis/table.h>

#include <rankline/capture/sampling.h>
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
                       .texts = g_string_chunk_new(4096),
                       .apart = RL_NONE,
                       .regression = RL_NONE};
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
    g_string_chunk_free(table->texts);
    g_free(table->steps);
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
        const RlCellKind kind = table->columns[column].kind;
        /* Many paths end in the same name. */
        if (kind == RL_KIND_TEXT && table->steps)
            row[column].text = g_string_chunk_insert_const(table->texts, row[column].text);
        else if (kind == RL_KIND_TEXT)
            row[column].text =
                *row[column].text ? g_string_chunk_insert(table->texts, row[column].text) : "";
        else if (kind != RL_KIND_PATH && row[column].value != RL_NO_VALUE)
            table->largest[column] = MAX(table->largest[column], ABS(row[column].value));
    }
    g_array_append_val(table->links, link);
}

char *rl_path_step_spell(const RlPathStep *path)
{
    gsize size = 0;
    for (const RlPathStep *step = path; step; step = step->caller)
        size += strlen(step->name) + 1;
    char *text = g_malloc0(size + 1);
    for (const RlPathStep *step = path; step; step = step->caller) {
        const gsize length = strlen(step->name);
        text[--size] = step == path ? '\0' : '\n';
        size -= length;
        memcpy(text + size, step->name, length);
    }
    return text;
}

const char *rl_table_tone_class(const RlTable *table, guint row, guint column)
{
    const RlCellKind kind = table->columns[column].kind;
    if (table->regression == RL_NONE || (kind != RL_KIND_TEXT && kind != RL_KIND_CHANGE))
        return NULL;
    const gint64 regression = rl_table_cell(table, row, table->regression).value;
    return regression > 0 ? "worse" : regression < 0 ? "better" : NULL;
}

void rl_table_remark(RlTable *table, const char *sentence)
{
    g_autofree char *old = table->caption;
    table->caption = old ? g_strjoin("\n", old, sentence, NULL) : g_strdup(sentence);
}

gboolean rl_table_shows(const RlTable *table, guint column)
{
    return table->columns[column].title && !(table->hidden & 1U << column);
}

const char *rl_caller_text(const char *name)
{
    return !name || g_str_equal(name, RL_RANK_ZERO) ? _("(the program itself)") : name;
}

gboolean rl_table_lacks_ticks(const RlTable *table, guint row, guint column)
{
    const RlCellKind kind = table->columns[column].kind;
    return table->capture->facts->coarse &&
           (kind == RL_KIND_LENGTH || kind == RL_KIND_SUM || kind == RL_KIND_MEAN) &&
           rl_table_cell(table, row, column).value == 0;
}

char *rl_table_explain_dot(const RlTable *table)
{
    const gint64 tick_ns = table->capture->facts->tick_ns;
    return tick_ns > 0
               ? g_strdup_printf(
                     _("A dot (·) is a time too short to catch a tick of the %s clock."),
                     rl_duration_text((double)tick_ns).text)
               : g_strdup(
                     _("A dot (·) is a time that was not measured: the clock never advances."));
}

static gboolean has_dots(const RlTable *table, guint rows)
{
    for (guint row = 0; table->capture->facts->coarse && row < rows; row++)
        for (guint column = 0; column < table->n_columns; column++)
            if (rl_table_shows(table, column) && rl_table_lacks_ticks(table, row, column))
                return TRUE;
    return FALSE;
}

char *rl_table_describe(const RlTable *table, guint rows)
{
    if (!has_dots(table, MIN(rows, table->n_rows)))
        return g_strdup(table->caption);
    g_autofree char *dot = rl_table_explain_dot(table);
    return table->caption ? g_strjoin("\n", table->caption, dot, NULL) : g_steal_pointer(&dot);
}

/* A mean, or a change of one. */
static RlShortText average_text(const RlTable *table, guint row, guint column, const char *sign)
{
    const RlFacts *facts = table->capture->facts;
    const double amount = (double)ABS(rl_table_cell(table, row, column).value);
    if (!rl_has(facts, RL_TIMES))
        return rl_part_text(sign, amount, (double)table->whole);
    return table->count_averaged
               ? rl_mean_text(facts, sign, amount, table->count_averaged(table, row, column))
               : rl_length_text(facts, sign, amount);
}

const char *rl_table_text(const RlTable *table, guint row, guint column, RlShortText *buffer)
{
    const RlFacts *facts = table->capture->facts;
    const RlCellKind kind = table->columns[column].kind;
    const RlCell cell = rl_table_cell(table, row, column);
    if (kind == RL_KIND_TEXT)
        return rl_caller_text(cell.text);
    const gboolean is_share = !rl_has(facts, RL_TIMES);
    if (cell.value == RL_NO_VALUE || (is_share && kind == RL_KIND_SUM && cell.value == 0))
        return "–";
    if (kind == RL_KIND_FLAG)
        return cell.value ? table->columns[column].key : "";
    if (rl_table_lacks_ticks(table, row, column))
        return "·";
    if ((kind == RL_KIND_CHANGE && cell.value == 0) ||
        (kind == RL_KIND_ERROR && column > 0 && rl_table_lacks_ticks(table, row, column - 1)))
        return "";
    if (kind == RL_KIND_COUNT || (kind == RL_KIND_RATE && cell.value % 1000 == 0))
        *buffer = rl_count_text(kind == RL_KIND_RATE ? cell.value / 1000 : cell.value);
    else if (kind == RL_KIND_RATE)
        *buffer = rl_short_text("%.*f", ABS(cell.value) < 10000 ? 3 : 1, (double)cell.value / 1000);
    else if (kind == RL_KIND_TIME)
        *buffer = rl_moment_text(facts, cell.value - facts->start_ns, RL_UNITS_PLAIN);
    else if (kind == RL_KIND_ERROR)
        *buffer = rl_change_text(facts, "± ", (double)cell.value, 1, (double)table->whole);
    else if (kind == RL_KIND_CHANGE)
        *buffer = average_text(table, row, column, cell.value > 0 ? "+" : "−");
    else if (kind == RL_KIND_MEAN && (cell.value != 0 || is_share))
        *buffer = average_text(table, row, column, facts->coarse || facts->estimated ? "≈ " : "");
    else
        *buffer = rl_total_text(facts, cell.value, table->whole);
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

static int compare_cells(RlCellKind kind, RlCell x, RlCell y)
{
    if (kind != RL_KIND_PATH)
        return kind == RL_KIND_TEXT ? g_ascii_strcasecmp(x.text, y.text)
                                    : RL_COMPARE(x.value, y.value);
    g_autofree char *first = rl_path_step_spell(x.path), *second = rl_path_step_spell(y.path);
    return g_ascii_strcasecmp(first, second);
}

static int compare_rows(gconstpointer a, gconstpointer b, gpointer data)
{
    const Order *order = data;
    const int apart = rl_table_is_apart(order->table, *(const guint *)a) -
                      rl_table_is_apart(order->table, *(const guint *)b);
    if (apart != 0)
        return apart;
    const RlCell x = rl_table_cell(order->table, *(const guint *)a, order->column);
    const RlCell y = rl_table_cell(order->table, *(const guint *)b, order->column);
    const int sign = compare_cells(order->table->columns[order->column].kind, x, y);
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
    table->n_rows = rows->len;
}

void rl_table_sort(RlTable *table, guint column)
{
    g_autoptr(GArray) rows = g_array_sized_new(FALSE, FALSE, sizeof(guint), table->n_rows);
    for (guint row = 0; row < table->n_rows; row++)
        g_array_append_val(rows, row);
    const RlCellKind kind = table->columns[column].kind;
    rl_table_order(table, rows, column, kind != RL_KIND_TEXT && kind != RL_KIND_PATH);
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
