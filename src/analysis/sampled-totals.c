/* Whose own samples are whose, as perf report has it. */
#include <rankline/analysis/stacks.h>
#include <rankline/analysis/stats.h>

guint32 rl_stacks_container(const RlStacks *stacks, guint32 node)
{
    const RlMap *inlined = &stacks->capture->facts->sampling.inlined;
    while (inlined->count > 0 && node != 0) {
        const RlStack *stack = rl_stacks_node(stacks, node);
        const guint32 caller = rl_stacks_node(stacks, stack->parent)->function;
        if (stack->parent == 0 ||
            rl_map_get(inlined, (guint64)caller << 32 | stack->function) == RL_NONE)
            break;
        node = stack->parent;
    }
    return node;
}

RlTotals *rl_sampled_totals(RlCapture *capture, const RlRange *range, const RlGrouping *grouping,
                            const RlProgress *progress)
{
    RlTotals *totals = rl_totals_compute(capture, range, grouping, progress);
    g_autoptr(RlStacks) stacks = rl_stacks_new(capture);
    if (capture->facts->sampling.inlined.count == 0 ||
        !rl_stacks_add(stacks, range, RL_NONE, progress, NULL))
        return totals;
    const guint32 *groups = grouping ? grouping->groups : NULL;
    for (guint32 node = 1; node < rl_stacks_count(stacks); node++) {
        const RlStack *stack = rl_stacks_node(stacks, node);
        const guint32 owner = rl_stacks_node(stacks, rl_stacks_container(stacks, node))->function;
        totals[groups ? groups[stack->function] : stack->function].self_ns -= stack->self_ns;
        totals[groups ? groups[owner] : owner].self_ns += stack->self_ns;
    }
    return totals;
}
