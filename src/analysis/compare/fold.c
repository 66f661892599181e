/* Folds a comparison's rows that are within noise into one. */
#include "compare-private.h"

gboolean rl_comparison_is_noise(const RlComparison *comparison, guint row)
{
    return !rl_table_cell(comparison->table, row, RL_COMPARE_BEYOND_NOISE).value &&
           !g_str_equal(rl_table_cell(comparison->table, row, RL_COMPARE_STATUS).text, "slack");
}

static gint64 add_cell(gint64 sum, const RlTable *table, guint row, guint column)
{
    const gint64 value = rl_table_cell(table, row, column).value;
    return value == RL_NO_VALUE ? sum : rl_add_time(sum, value);
}

void rl_comparison_sum_row(const RlComparison *comparison, guint row, RlRowSum *sum)
{
    for (guint i = 0; i < 2; i++)
        sum->ns[i] = add_cell(sum->ns[i], comparison->table, row, RL_COMPARE_BEFORE + i);
    sum->regression_ns =
        add_cell(sum->regression_ns, comparison->table, row, RL_COMPARE_REGRESSION);
}

char *rl_comparison_name_noise(const RlComparison *comparison, guint count)
{
    const RlShortText number = rl_count_text(count);
    if (count == comparison->table->n_rows)
        return g_strdup_printf(
            comparison->by_path
                ? ngettext("%s path, within noise", "%s paths, within noise", count)
                : ngettext("%s function, within noise", "%s functions, within noise", count),
            number.text);
    return g_strdup_printf(
        comparison->by_path
            ? ngettext("%s more path, within noise", "%s more paths, within noise", count)
            : ngettext("%s more function, within noise", "%s more functions, within noise", count),
        number.text);
}

/* An empty table that is shown as `whole` is. */
static RlTable *begin_like(const RlTable *whole)
{
    RlTable *table = rl_table_new(whole->columns, whole->n_columns, whole->capture);
    table->whole = whole->whole;
    table->regression = whole->regression;
    table->hidden = whole->hidden;
    table->minor = whole->minor;
    table->count_averaged = whole->count_averaged;
    return table;
}

RlTable *rl_comparison_fold(const RlComparison *comparison)
{
    RlTable *whole = comparison->table;
    g_autoptr(RlTable) table = begin_like(whole);
    RlRowSum sum = {0};
    RlCell cells[RL_COMPARE_N_COLUMNS];
    for (guint row = 0; row < whole->n_rows; row++) {
        for (guint column = 0; column < whole->n_columns; column++)
            cells[column] = rl_table_cell(whole, row, column);
        /* The steps of a path are the whole table's, and only machines read them. */
        cells[RL_COMPARE_PATH].path = NULL;
        if (!rl_comparison_is_noise(comparison, row))
            rl_table_add(table, rl_table_link(whole, row), cells);
        else
            rl_comparison_sum_row(comparison, row, &sum);
    }
    const guint folded = whole->n_rows - table->n_rows;
    if (folded < 2)
        return rl_table_ref(whole);
    for (guint column = 0; column < RL_COMPARE_PATH; column++)
        cells[column] = whole->columns[column].kind == RL_KIND_TEXT ? (RlCell){.text = ""}
                                                                    : (RlCell){RL_NO_VALUE};
    g_autofree char *name = rl_comparison_name_noise(comparison, folded),
                    *marked = g_strconcat("▸ ", name, NULL);
    cells[RL_COMPARE_NAME].text = marked;
    cells[RL_COMPARE_BEFORE].value = sum.ns[0];
    cells[RL_COMPARE_AFTER].value = sum.ns[1];
    cells[RL_COMPARE_CHANGE].value = sum.ns[1] - sum.ns[0];
    cells[RL_COMPARE_REGRESSION].value = 0;
    cells[RL_COMPARE_FRAMES_BEFORE].value = comparison->frames[0];
    cells[RL_COMPARE_FRAMES_AFTER].value = comparison->frames[1];
    rl_table_add(table, (RlLink){RL_NO_CALL, RL_NONE}, cells);
    return g_steal_pointer(&table);
}
