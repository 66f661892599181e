/* The changes that lead a comparison, and the callers through which each came. */
#include "compare-private.h"

/* A change of less than this share of the largest does not lead. */
#define SLIGHT_SHARE 0.02
/* Gains may have one in so many of the places, and any that slowdowns leave. */
#define PLACES_PER_GAIN 3U
/* A second caller is named if it has this share of a change; a chain goes on if one has this. */
#define NAMED_SHARE 0.1
#define CHAIN_SHARE 0.75

/* One path's part in a change, followed up through its callers. */
typedef struct {
    guint32 node;
    double ns;
} Part;

/* Where each function's parts are summed. Rank 0 takes the last place. */
static guint32 place_of(const RlStacks *stacks, guint32 node)
{
    return node ? rl_stacks_node(stacks, node)->function : rl_names_count(stacks->names);
}

/* Takes out the parts of the function that has the most, and returns them moved up to their
 * callers. `best` is one of its nodes, and their sum. */
static GArray *take_largest(const RlStacks *stacks, GArray *parts, Part *best)
{
    g_autofree double *sums = g_new0(double, rl_names_count(stacks->names) + 1);
    Part *all = (Part *)parts->data;
    for (guint i = 0; i < parts->len; i++)
        sums[place_of(stacks, all[i].node)] += all[i].ns;
    *best = (Part){0};
    for (guint i = 0; i < parts->len; i++)
        if (sums[place_of(stacks, all[i].node)] > best->ns)
            *best = (Part){all[i].node, sums[place_of(stacks, all[i].node)]};
    GArray *taken = g_array_new(FALSE, FALSE, sizeof(Part));
    for (guint i = parts->len; i-- > 0;)
        if (place_of(stacks, all[i].node) == place_of(stacks, best->node)) {
            g_array_append_vals(taken,
                                &(Part){rl_stacks_node(stacks, all[i].node)->parent, all[i].ns}, 1);
            g_array_remove_index_fast(parts, i);
        }
    return taken;
}

/* Recursion is named once. */
static void add_to_chain(RlCallerChain *chain, const char *name)
{
    if (chain->length == 0 || !g_str_equal(chain->names[chain->length - 1], name))
        chain->names[chain->length++] = name;
}

/* Takes the parts of the largest caller that is left, and follows them up. */
static RlCallerChain follow_chain(const RlStacks *stacks, GArray *parts, double all_ns)
{
    Part caller;
    g_autoptr(GArray) above = take_largest(stacks, parts, &caller);
    RlCallerChain chain = {.share = caller.ns / all_ns};
    const double least_ns = CHAIN_SHARE * caller.ns;
    for (guint step = 0; step < RL_MAX_CHAIN_LENGTH && caller.node && caller.ns >= least_ns;
         step++) {
        add_to_chain(&chain, rl_stacks_name(stacks, caller.node));
        g_autoptr(GArray) below = above;
        above = take_largest(stacks, below, &caller);
    }
    return chain;
}

/* `own` has the change in each path's self time, in the run where the function is the slower. */
static void find_chains(const RlStacks *stacks, const RlChange *own, const char *name,
                        RlLeadingChange *change)
{
    const guint32 function = rl_names_find(stacks->names, name);
    g_autoptr(GArray) parts = g_array_new(FALSE, FALSE, sizeof(Part));
    /* A function is no news as its own caller, so recursion is put down to its outermost call. */
    g_autofree guint32 *callers = g_new0(guint32, rl_stacks_count(stacks));
    double all_ns = 0;
    for (guint32 node = 1; node < rl_stacks_count(stacks); node++) {
        const guint32 parent = rl_stacks_node(stacks, node)->parent;
        if (rl_stacks_node(stacks, node)->function != function)
            continue;
        callers[node] = place_of(stacks, parent) == function ? callers[parent] : parent;
        const Part part = {callers[node], MAX(own[node].ns - own[node].usual_ns, 0)};
        g_array_append_val(parts, part);
        all_ns += part.ns;
    }
    for (guint i = 0; all_ns > 0 && i < RL_MAX_CALLER_CHAINS; i++) {
        change->chains[i] = follow_chain(stacks, parts, all_ns);
        change->n_chains += i == 0 || change->chains[i].share >= NAMED_SHARE;
    }
}

/* A path has only the one chain. */
static void copy_chain(const RlComparison *comparison, RlLeadingChange *change)
{
    RlCallerChain *chain = &change->chains[change->n_chains++];
    chain->share = 1;
    const guint32 item = rl_table_link(comparison->table, change->row).number;
    for (guint32 up = rl_comparison_item(comparison, item)->caller;
         up != RL_NONE && chain->length < RL_MAX_CHAIN_LENGTH;
         up = rl_comparison_item(comparison, up)->caller) {
        add_to_chain(chain, rl_comparison_item(comparison, up)->name);
        chain->repeats[chain->length - 1]++;
    }
}

static gboolean leads(const RlComparison *comparison, guint row, gboolean grew)
{
    return (grew ? 1 : -1) * rl_comparison_row(comparison, row)->regression_ns >
           SLIGHT_SHARE * (double)comparison->table->largest[RL_COMPARE_REGRESSION];
}

GArray *rl_comparison_leading(const RlComparison *comparison, guint most)
{
    GArray *changes = g_array_new(FALSE, FALSE, sizeof(RlLeadingChange));
    guint gains = 0;
    for (guint row = 0; row < comparison->judgements->len; row++)
        gains += leads(comparison, row, FALSE) ? 1 : 0;
    for (guint grew = 2; grew-- > 0;) {
        const RlProfile *slow = &comparison->runs[grew].profile;
        g_auto(RlContrast) contrast = rl_contrast_of(slow, &comparison->runs[!grew].profile, FALSE);
        g_autofree RlChange *own =
            rl_contrast_self_changes(&contrast, RL_USES_ALL & ~RL_USES(PREEMPTED));
        const guint end = grew ? most - MIN(gains, most / PLACES_PER_GAIN) : most;
        for (guint row = 0; row < comparison->judgements->len && changes->len < end; row++) {
            const RlJudgement *judged = rl_comparison_row(comparison, row);
            RlLeadingChange change = {.row = row};
            if (!leads(comparison, row, grew == 1))
                continue;
            if (comparison->by_path)
                copy_chain(comparison, &change);
            else
                find_chains(slow->stacks, own, rl_comparison_item(comparison, judged->item)->name,
                            &change);
            g_array_append_val(changes, change);
        }
    }
    return changes;
}
