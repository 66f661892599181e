/* The call paths of two runs: finding, totalling and matching them. */
#include "compare-private.h"

/* Each row spells its path out, so deep stacks cost the square of their depth. */
static gboolean check_length(const RlStacks *stacks, GError **error)
{
    const RlNames *names = &stacks->capture->facts->functions;
    g_autofree gsize *lengths = g_new0(gsize, rl_stacks_count(stacks));
    gsize bytes = 0;
    for (guint32 node = 1; node < rl_stacks_count(stacks); node++) {
        const RlStack *stack = rl_stacks_node(stacks, node);
        lengths[node] = lengths[stack->parent] + rl_names_length(names, stack->function) + 1;
        bytes += lengths[node];
        if (bytes > RL_MAX_COMPARED_PATH_BYTES)
            return rl_fail_limit(error, _("bytes in the names of the call paths"),
                                 RL_MAX_COMPARED_PATH_BYTES);
    }
    return TRUE;
}

RlStacks *rl_paths_find(RlCapture *capture, const RlRange *range, const RlProgress *progress,
                        GError **error)
{
    g_autoptr(RlStacks) stacks = rl_stacks_new(capture);
    g_autoptr(GError) failure = NULL;
    stacks->limit = RL_MAX_COMPARED_PATHS;
    if (rl_stacks_add(stacks, range, RL_NONE, progress, &failure) && check_length(stacks, &failure))
        return g_steal_pointer(&stacks);
    if (g_error_matches(failure, RL_ERROR, RL_ERROR_LIMIT))
        g_set_error(error, RL_ERROR, RL_ERROR_LIMIT,
                    _("%s Compare by function, or leave out deep calls (--max-rank)."),
                    failure->message);
    else
        g_propagate_error(error, g_steal_pointer(&failure));
    return NULL;
}

guint8 *rl_run_waits(const RlMeasuredRun *run)
{
    const guint8 *of_function = run->subject->frames->waits;
    if (!run->stacks)
        return g_memdup2(of_function, rl_run_count(run));
    guint8 *waits = g_new0(guint8, rl_run_count(run));
    for (guint32 node = 1; node < rl_run_count(run); node++)
        waits[node] = of_function[rl_stacks_node(run->stacks, node)->function];
    return waits;
}

RlTotals *rl_paths_total(const RlMeasuredRun *run, const RlRange *range, const RlProgress *progress)
{
    g_autofree guint8 *waits = rl_run_waits(run);
    RlTotals *totals = rl_totals_compute(
        run->subject->capture, range,
        &(RlGrouping){.stacks = run->stacks, .n_groups = rl_run_count(run), .waits = waits},
        progress);
    /* Time outside any call is no path's. */
    totals[0] = (RlTotals){.calls = totals[0].calls};
    return totals;
}

static const char *name_of(const RlStacks *stacks, guint32 node)
{
    return rl_capture_function(stacks->capture, rl_stacks_node(stacks, node)->function);
}

void rl_paths_match(const RlMeasuredRun runs[2], GArray *items)
{
    const RlStacks *before = runs[0].stacks, *after = runs[1].stacks;
    /* For each earlier stack, its item plus one. The later stack n is item n - 1. */
    g_autofree guint32 *matches = g_new0(guint32, rl_stacks_count(before));
    for (guint32 node = 1; node < rl_stacks_count(after); node++) {
        const guint32 parent = rl_stacks_node(after, node)->parent;
        const guint32 old_parent =
            parent ? g_array_index(items, RlComparedItem, parent - 1).entries[0] : 0;
        const guint32 function =
            rl_names_find(&before->capture->facts->functions, name_of(after, node));
        const guint32 old = old_parent == RL_NONE || function == RL_NONE
                                ? RL_NONE
                                : rl_stacks_find_child(before, old_parent, function);
        if (old != RL_NONE)
            matches[old] = node;
        g_array_append_vals(
            items,
            &(RlComparedItem){
                name_of(after, node), parent ? parent - 1 : RL_NONE, {old, node}, RL_NONE, 0},
            1);
    }
    for (guint32 node = 1; node < rl_stacks_count(before); node++) {
        if (matches[node])
            continue;
        const guint32 parent = matches[rl_stacks_node(before, node)->parent];
        g_array_append_vals(
            items,
            &(RlComparedItem){
                name_of(before, node), parent ? parent - 1 : RL_NONE, {node, RL_NONE}, RL_NONE, 0},
            1);
        matches[node] = items->len;
    }
}

GPtrArray *rl_comparison_names(const RlComparison *comparison, guint32 item)
{
    guint count = 0;
    for (guint32 up = item; up != RL_NONE; up = rl_comparison_item(comparison, up)->caller)
        count++;
    GPtrArray *names = g_ptr_array_sized_new(count);
    g_ptr_array_set_size(names, (int)count);
    for (guint32 up = item; up != RL_NONE; up = rl_comparison_item(comparison, up)->caller)
        names->pdata[--count] = (gpointer)rl_comparison_item(comparison, up)->name;
    return names;
}
