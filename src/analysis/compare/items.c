/* The rows of a comparison: the functions, or the call paths, that either run has. */
#include "compare-private.h"

static guint32 add_item(RlComparison *comparison, const char *name, guint32 caller)
{
    g_array_append_vals(comparison->items, &(RlComparedItem){name, caller, RL_NONE}, 1);
    return comparison->items->len - 1;
}

/* Time off the processor is its caller's, and so are the samples of a function that is inlined. */
static void match_functions(RlComparison *comparison, guint32 *const items[2])
{
    const RlNames *later = comparison->runs[1].profile.stacks->names;
    for (guint32 i = 0; i < rl_names_count(later); i++)
        add_item(comparison, rl_names_get(later, i), RL_NONE);
    for (guint side = 0; side < 2; side++) {
        const RlMeasuredRun *run = &comparison->runs[side];
        const RlStacks *stacks = run->profile.stacks;
        g_autofree guint32 *of_function = g_new(guint32, rl_names_count(stacks->names) + 1);
        for (guint32 i = 0; i < rl_names_count(stacks->names); i++) {
            const char *name = rl_names_get(stacks->names, i);
            const guint32 item = side ? i : rl_names_find(later, name);
            of_function[i] = item == RL_NONE ? add_item(comparison, name, RL_NONE) : item;
        }
        for (guint32 node = 1; node < rl_stacks_count(stacks); node++) {
            const RlStack *stack = rl_stacks_node(stacks, rl_stacks_container(stacks, node));
            items[side][node] = rl_run_is_scheduler(run, node) ? items[side][stack->parent]
                                                               : of_function[stack->function];
        }
    }
}

/* In JSON and CSV each row spells its path out, so deep stacks cost the square of their depth. */
static gboolean check_size(const RlStacks *stacks, GError **error)
{
    if (rl_stacks_count(stacks) > RL_MAX_COMPARED_PATHS)
        return rl_fail_limit(error, _("distinct call stacks"), RL_MAX_COMPARED_PATHS);
    g_autofree gsize *lengths = g_new0(gsize, rl_stacks_count(stacks));
    gsize bytes = 0;
    for (guint32 node = 1; node < rl_stacks_count(stacks); node++) {
        const RlStack *stack = rl_stacks_node(stacks, node);
        lengths[node] =
            lengths[stack->parent] + rl_names_length(stacks->names, stack->function) + 1;
        bytes += lengths[node];
        if (bytes > RL_MAX_COMPARED_PATH_BYTES)
            return rl_fail_limit(error, _("bytes in the names of the call paths"),
                                 RL_MAX_COMPARED_PATH_BYTES);
    }
    return TRUE;
}

static gboolean match_paths(RlComparison *comparison, guint32 *const items[2], GError **error)
{
    const RlMeasuredRun *runs = comparison->runs;
    g_autoptr(GError) limit = NULL;
    if (!check_size(runs[0].profile.stacks, &limit) ||
        !check_size(runs[1].profile.stacks, &limit)) {
        g_set_error(error, RL_ERROR, RL_ERROR_LIMIT,
                    _("%s Compare by function, or leave out deep calls (--max-rank)."),
                    limit->message);
        return FALSE;
    }
    g_auto(RlContrast) backwards = rl_contrast_of(&runs[0].profile, &runs[1].profile, FALSE);
    for (guint side = 2; side-- > 0;) {
        const RlStacks *stacks = runs[side].profile.stacks;
        for (guint32 node = 1; node < rl_stacks_count(stacks); node++) {
            const guint32 caller = items[side][rl_stacks_node(stacks, node)->parent],
                          twin = side ? RL_NONE : backwards.twins[node];
            items[side][node] = rl_run_is_scheduler(&runs[side], node) ? caller
                                : twin != RL_NONE
                                    ? items[1][twin]
                                    : add_item(comparison, rl_stacks_name(stacks, node), caller);
        }
    }
    return TRUE;
}

gboolean rl_comparison_match(RlComparison *comparison, guint32 *const items[2], GError **error)
{
    items[0][0] = items[1][0] = RL_NONE;
    if (comparison->by_path)
        return match_paths(comparison, items, error);
    match_functions(comparison, items);
    return TRUE;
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
