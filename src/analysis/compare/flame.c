/* A comparison by path as a flame graph. */
#include <math.h>
#include <rankline/analysis/compare.h>
#include <rankline/capture/builder.h>
#include <rankline/capture/sampling.h>
#include <rankline/capture/timestamp.h>

/* Stacks and painters name functions by a capture's numbers, and neither run need have all the
 * names. This capture has them all, the coarser clock, and no calls. Fills in each item's function.
 */
static RlCapture *gather_names(const RlComparison *comparison, guint32 *functions, GError **error)
{
    g_autoptr(RlBuilder) builder = rl_builder_new(NULL);
    for (guint32 i = 0; i < comparison->items->len; i++) {
        const char *name = rl_comparison_item(comparison, i)->name;
        functions[i] = rl_builder_function(builder, name, strlen(name));
    }
    RlCapture *names = rl_builder_finish(builder, error);
    if (names) {
        names->facts->tick_ns = rl_comparison_coarser(comparison)->facts->tick_ns;
        names->facts->coarse = rl_comparison_coarser(comparison)->facts->coarse;
    }
    if (names && comparison->sampled) {
        const double samples = MIN(comparison->calls[0], comparison->calls[1]);
        names->facts->sampling = (RlSampling){.samples = (guint64)samples,
                                              .total = llround(comparison->busy_before_ns),
                                              .scale = 1,
                                              .sample_width = comparison->busy_before_ns / samples};
    }
    return names;
}

static RlFlameChange change_of(const RlComparison *comparison, const RlComparedItem *item)
{
    if (item->row == RL_NONE)
        return (RlFlameChange){0};
    const RlTable *table = comparison->table;
    return (RlFlameChange){.real_ns = rl_table_cell(table, item->row, RL_COMPARE_REGRESSION).value};
}

RlFlame *rl_comparison_flame(const RlComparison *comparison, GError **error)
{
    const guint32 count = comparison->items->len;
    g_autofree guint32 *functions = g_new0(guint32, count + 1);
    g_autoptr(RlCapture) names = gather_names(comparison, functions, error);
    if (!names)
        return NULL;
    g_autoptr(RlStacks) stacks = rl_stacks_new(names);
    g_autofree RlFlameChange *changes = g_new0(RlFlameChange, count + 1);
    if (rl_stacks_add_node(stacks, RL_NONE, RL_NONE, error) == RL_NONE)
        return NULL;
    for (guint32 i = 0; i < count; i++) {
        const RlComparedItem *item = rl_comparison_item(comparison, i);
        const guint32 parent = item->caller == RL_NONE ? 0 : item->caller + 1;
        if (rl_stacks_add_node(stacks, parent, functions[i], error) == RL_NONE)
            return NULL;
        changes[i + 1] = change_of(comparison, item);
        /* Waiting takes no room, unless it has become a cost. */
        rl_stacks_node(stacks, i + 1)->self_ns =
            MAX(llround(MIN(item->busy_ns, (double)RL_MAX_TICK)), ABS(changes[i + 1].real_ns));
    }
    for (guint32 node = count; node > 0; node--)
        changes[rl_stacks_node(stacks, node)->parent].beneath_ns +=
            (double)changes[node].real_ns + changes[node].beneath_ns;
    RlFlame *flame = rl_flame_of_stacks(g_steal_pointer(&stacks), RL_WEIGHT_TIME, error);
    if (!flame)
        return NULL;
    flame->changes = g_steal_pointer(&changes);
    flame->averaged = MAX(comparison->frames[1], 1);
    return flame;
}

RlShortText rl_flame_change_text(const RlFlame *flame, const char *sign, double ns)
{
    const RlFacts *facts = flame->stacks->capture->facts;
    if (rl_is_sampled(facts))
        return rl_part_text(sign, fabs(ns), (double)facts->sampling.total);
    return rl_mean_text(facts, sign, fabs(ns), flame->averaged);
}
