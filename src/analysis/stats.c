/* Lays out the table of functions, or of modules, from a range's totals. */
#include <rankline/analysis/stats.h>

#include <rankline/capture/sampling.h>
#include <rankline/capture/timestamp.h>

enum {
    NAME,
    CALLS,
    TOTAL,
    SELF,
    ERROR,
    MEAN,
    SHORTEST,
    LONGEST,
    ASYNC,
    FIRST_SHARE /* this and the rest are only in a sampled profile */
};

static const RlTableColumn columns[] = {
    [NAME] = {"name", N_("Name"), RL_KIND_TEXT, FALSE},
    [CALLS] = {"calls", N_("Calls"), RL_KIND_COUNT, TRUE},
    [TOTAL] = {"total_ns", N_("Total"), RL_KIND_SUM, TRUE},
    [SELF] = {"self_ns", N_("Self"), RL_KIND_SUM, TRUE},
    [ERROR] = {"self_error_ns", N_("Error"), RL_KIND_ERROR, FALSE},
    [MEAN] = {"mean_ns", N_("Mean"), RL_KIND_MEAN, FALSE},
    [SHORTEST] = {"min_ns", N_("Minimum"), RL_KIND_LENGTH, FALSE},
    [LONGEST] = {"max_ns", N_("Maximum"), RL_KIND_LENGTH, FALSE},
    [ASYNC] = {"async", N_("Kind"), RL_KIND_FLAG, FALSE},
    {"share_total", NULL, RL_KIND_FRACTION, FALSE},
    {"share_total_error", NULL, RL_KIND_FRACTION, FALSE},
    {"share_self", NULL, RL_KIND_FRACTION, FALSE},
    {"share_self_error", NULL, RL_KIND_FRACTION, FALSE},
};

static guint32 *group_by_module(const RlNames *functions, RlNames *modules)
{
    guint32 *groups = g_new0(guint32, rl_names_count(functions) + 1);
    rl_names_add(modules, "(other)", strlen("(other)"));
    for (guint32 function = 0; function < rl_names_count(functions); function++) {
        const char *name = rl_names_get(functions, function);
        const gsize length = rl_name_module_length(name);
        const guint32 module = length ? rl_names_add(modules, name, length) : 0;
        groups[function] = module == RL_NONE ? 0 : module;
    }

    return groups;
}

static void add_rows(RlTable *table, const RlRange *range, const RlGrouping *grouping,
                     const RlProgress *progress)
{
    const RlFacts *facts = table->capture->facts;
    g_autofree RlTotals *totals = rl_totals_compute(table->capture, range, grouping, progress);
    for (guint32 i = 0; i < rl_names_count(grouping->names); i++) {
        const RlTotals *row = &totals[i];
        if (row->calls == 0)
            continue;
        const gint64 error = facts->coarse ? (gint64)rl_measure_error(facts, (double)row->self_ns,
                                                                      (double)row->samples, 0)
                                           : 0;
        rl_table_add(table, (RlLink){RL_NO_CALL, grouping->groups ? RL_NONE : i},
                     (RlCell[]){{.text = rl_names_get(grouping->names, i)},
                                {row->calls},
                                {row->total_ns},
                                {grouping->async ? RL_NO_VALUE : row->self_ns},
                                {grouping->async ? RL_NO_VALUE : error},
                                {row->total_ns / row->calls},
                                {row->min_ns},
                                {row->max_ns},
                                {grouping->async}});
    }
}

static RlTable *sampled_table(RlCapture *capture, const RlRange *range, RlGrouping grouping,
                              const RlProgress *progress)
{
    const RlFacts *facts = capture->facts;
    RlTable *table = rl_table_new(columns, G_N_ELEMENTS(columns), capture);
    table->hidden = ~(1U << NAME | 1U << TOTAL | 1U << SELF);
    table->whole = rl_range_weight(capture, range);
    g_autofree RlTotals *totals = rl_sampled_totals(capture, range, &grouping, progress);
    for (guint32 i = 0; i < rl_names_count(grouping.names); i++) {
        if (totals[i].total_ns == 0)
            continue;
        const RlShare total = rl_share(facts, totals[i].total_ns, table->whole),
                      self = rl_share(facts, totals[i].self_ns, table->whole);
        rl_table_add(table, (RlLink){RL_NO_CALL, grouping.groups ? RL_NONE : i},
                     (RlCell[]){{.text = rl_names_get(grouping.names, i)},
                                {RL_NO_VALUE},
                                {totals[i].total_ns},
                                {totals[i].self_ns},
                                {(gint64)(self.error * (double)table->whole + 0.5)},
                                {RL_NO_VALUE},
                                {RL_NO_VALUE},
                                {RL_NO_VALUE},
                                {FALSE},
                                rl_fraction_cell(total.share),
                                rl_fraction_cell(total.error),
                                rl_fraction_cell(self.share),
                                rl_fraction_cell(self.error)});
    }
    rl_table_sort(table, TOTAL);
    rl_table_sort(table, SELF);
    table->caption = rl_sampling_explain(facts, table->whole);
    if (facts->sampling.inlined.count > 0)
        rl_table_remark(
            table, _("Self of an inlined function counts towards the function that contains it."));
    return table;
}

static double count_calls(const RlTable *table, guint row, guint column)
{
    return (double)rl_table_cell(table, row, CALLS).value;
}

static RlTable *traced_table(RlCapture *capture, const RlRange *range, RlGrouping grouping,
                             const RlProgress *progress)
{
    const RlFacts *facts = capture->facts;
    const gboolean has_async = rl_count_async_tracks(capture) > 0;
    RlTable *table = rl_table_new(columns, FIRST_SHARE, capture);
    table->hidden = (facts->coarse ? 0 : 1U << ERROR) | (has_async ? 0 : 1U << ASYNC);
    for (grouping.async = FALSE; grouping.async <= has_async; grouping.async++)
        add_rows(table, range, &grouping, progress);
    table->count_averaged = count_calls;
    table->minor |= 1U << CALLS | 1U << TOTAL;
    table->apart = has_async ? ASYNC : RL_NONE;
    rl_table_sort(table, has_async ? TOTAL : CALLS);
    rl_table_sort(table, SELF);
    if (facts->coarse && facts->tick_ns > 0)
        table->caption = g_strdup_printf(
            _("The clock ticks every %s, so a time counts the ticks that fell inside the function. Error is one standard error of Self."),
            rl_duration_text((double)facts->tick_ns).text);
    if (table->largest[ASYNC] > 0)
        rl_table_remark(
            table,
            _("Async spans come last, marked “async”. They overlap the threads’ work, so they have no self time."));
    return table;
}

RlTable *rl_stats_table(RlCapture *capture, const RlRange *range, gboolean by_module,
                        const RlProgress *progress)
{
    const RlFacts *facts = capture->facts;
    RlNames modules = {0};
    g_autofree guint32 *groups = by_module ? group_by_module(&facts->functions, &modules) : NULL;
    const RlGrouping grouping = {groups, by_module ? &modules : &facts->functions, FALSE};
    RlTable *table = rl_has(facts, RL_CALLS) ? traced_table(capture, range, grouping, progress)
                                             : sampled_table(capture, range, grouping, progress);
    rl_names_clear(&modules);
    return table;
}
