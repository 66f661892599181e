/* A comparison by path as a flame graph. */
#include <math.h>

#include "compare-private.h"

RlFlame *rl_comparison_flame(const RlComparison *comparison, GError **error)
{
    const guint32 count = comparison->items->len;
    g_autoptr(RlStacks) stacks = rl_stacks_new(rl_comparison_coarser(comparison));
    /* Neither run need have all the names. */
    RlNames *names = rl_stacks_own_names(stacks);
    g_autofree RlFlameChange *changes = g_new0(RlFlameChange, count + 1);
    if (rl_stacks_add_node(stacks, RL_NONE, RL_NONE, error) == RL_NONE)
        return NULL;
    for (guint32 i = 0; i < count; i++) {
        const RlComparedItem *item = rl_comparison_item(comparison, i);
        const guint32 parent = item->caller == RL_NONE ? 0 : item->caller + 1,
                      function = rl_names_add(names, item->name, strlen(item->name));
        if ((function == RL_NONE && !rl_fail_memory(error)) ||
            rl_stacks_add_node(stacks, parent, function, error) == RL_NONE)
            return NULL;
        if (item->row == RL_NONE)
            continue;
        const double *busy_ns = rl_comparison_row(comparison, item->row)->busy_ns;
        const gint64 real_ns =
            rl_table_cell(comparison->table, item->row, RL_COMPARE_REGRESSION).value;
        changes[i + 1].real_ns = real_ns;
        /* Waiting takes no room, unless it has become a cost. */
        rl_stacks_node(stacks, i + 1)->self_ns =
            MAX(rl_round_ns(fmax(busy_ns[0], busy_ns[1])), ABS(real_ns));
    }
    for (guint32 node = count; node > 0; node--)
        changes[rl_stacks_node(stacks, node)->parent].beneath_ns +=
            (double)changes[node].real_ns + changes[node].beneath_ns;
    RlFlame *flame = rl_flame_of_stacks(g_steal_pointer(&stacks), RL_WEIGHT_TIME, error);
    if (!flame)
        return NULL;
    flame->changes = g_steal_pointer(&changes);
    flame->averaged = MAX(comparison->frames[1], 1);
    flame->whole = comparison->busy_before_ns;
    return flame;
}

RlShortText rl_flame_change_text(const RlFlame *flame, const char *sign, double ns)
{
    return rl_change_text(flame->stacks->capture->facts, sign, fabs(ns), flame->averaged,
                          flame->whole);
}
