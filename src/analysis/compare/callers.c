/* The changes that lead a comparison, and the callers through which each came. */
#include <math.h>

#include <rankline/analysis/stacks.h>
#include <rankline/capture/sampling.h>

#include "compare-private.h"

/* A change of less than this share of the busy time does not lead. */
#define SLIGHT_SHARE 0.0005
#define MAX_SLOWER 12U
#define MAX_FASTER 6U
/* A second caller is named if it has this share of a change; a chain goes on if one has this. */
#define NAMED_SHARE 0.1
#define CHAIN_SHARE 0.75

/* One stack's part in a change, followed up through its callers. */
typedef struct {
    const RlStacks *stacks;
    guint32 node;
    double ns;
} Part;

/* The parts that one function called. */
typedef struct {
    const char *name;
    double ns;
    GArray *parts;
} Caller;

static void free_caller(gpointer caller)
{
    g_array_unref(((Caller *)caller)->parts);
    g_free(caller);
}

static int largest_caller_first(gconstpointer a, gconstpointer b)
{
    return RL_COMPARE((*(Caller *const *)b)->ns, (*(Caller *const *)a)->ns);
}

/* Largest first. They are matched by name, which is NULL for rank 0. */
static GPtrArray *group_by_caller(const GArray *parts)
{
    GPtrArray *callers = g_ptr_array_new_with_free_func(free_caller);
    g_autoptr(GHashTable) by_name = g_hash_table_new(g_str_hash, g_str_equal);
    for (guint i = 0; i < parts->len; i++) {
        Part part = g_array_index(parts, Part, i);
        part.node = rl_stacks_node(part.stacks, part.node)->parent;
        const char *name =
            part.node ? rl_capture_function(part.stacks->capture,
                                            rl_stacks_node(part.stacks, part.node)->function)
                      : NULL;
        const char *key = name ? name : "";
        Caller *caller = g_hash_table_lookup(by_name, key);
        if (!caller) {
            caller = g_memdup2(&(Caller){name, 0, g_array_new(FALSE, FALSE, sizeof(Part))},
                               sizeof *caller);
            g_hash_table_insert(by_name, (gpointer)key, caller);
            g_ptr_array_add(callers, caller);
        }
        caller->ns += part.ns;
        g_array_append_val(caller->parts, part);
    }
    g_ptr_array_sort(callers, largest_caller_first);
    return callers;
}

/* Recursion is named once. */
static void add_to_chain(RlCallerChain *chain, const char *name)
{
    if (chain->length == 0 || !g_str_equal(chain->names[chain->length - 1], name))
        chain->names[chain->length++] = name;
}

static RlCallerChain follow_chain(const Caller *caller, double all_ns)
{
    RlCallerChain chain = {.share = caller->ns / all_ns};
    const double least_ns = CHAIN_SHARE * caller->ns;
    g_autoptr(GPtrArray) callers = NULL;
    for (guint step = 0; step < RL_MAX_CHAIN_LENGTH && caller->name && caller->ns >= least_ns;
         step++) {
        add_to_chain(&chain, caller->name);
        GPtrArray *next = group_by_caller(caller->parts);
        g_clear_pointer(&callers, g_ptr_array_unref);
        callers = next;
        caller = callers->pdata[0];
    }
    return chain;
}

static void add_parts(GArray *parts, const RlStacks *stacks, const char *name, double weight)
{
    const guint32 function = rl_names_find(&stacks->capture->facts->functions, name);
    /* A function is no news as its own caller, so recursion is put down to its outermost call. */
    g_autofree guint32 *outermost = g_new0(guint32, rl_stacks_count(stacks));
    for (guint32 node = 1; node < rl_stacks_count(stacks); node++) {
        const RlStack *stack = rl_stacks_node(stacks, node);
        if (stack->function != function)
            continue;
        outermost[node] = outermost[stack->parent] ? outermost[stack->parent] : node;
        g_array_append_vals(parts,
                            &(Part){stacks, outermost[node], weight * (double)stack->self_ns}, 1);
    }
}

/* `lengths` are what makes the two sides alike: their frames, or their samples' widths. */
static void find_chains(const RlComparison *comparison, RlStacks *const stacks[2],
                        const double lengths[2], RlLeadingChange *change)
{
    const RlTable *table = comparison->table;
    const char *name = rl_table_cell(table, change->row, RL_COMPARE_NAME).text;
    const gboolean grew = rl_table_cell(table, change->row, RL_COMPARE_CHANGE).value >= 0;
    g_autoptr(GArray) parts = g_array_new(FALSE, FALSE, sizeof(Part));
    for (int i = 0; i < 2; i++)
        add_parts(parts, stacks[i], name, (i == grew ? 1.0 : -1.0) / lengths[i]);
    g_autoptr(GPtrArray) callers = group_by_caller(parts);
    double all_ns = 0;
    for (guint i = 0; i < callers->len; i++)
        all_ns += MAX(((const Caller *)callers->pdata[i])->ns, 0);
    for (guint i = 0; all_ns > 0 && i < MIN(callers->len, RL_MAX_CALLER_CHAINS); i++) {
        const Caller *caller = callers->pdata[i];
        if (i == 0 || caller->ns >= NAMED_SHARE * all_ns)
            change->chains[change->n_chains++] = follow_chain(caller, all_ns);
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

static GArray *find_leading(const RlComparison *comparison, const RlProgress *progress)
{
    const RlTable *table = comparison->table;
    GArray *changes = g_array_new(FALSE, FALSE, sizeof(RlLeadingChange));
    const double slight_ns = SLIGHT_SHARE * comparison->busy_before_ns;
    for (guint row = 0, slower = 0, faster = 0; row < table->n_rows; row++) {
        const double real = (double)rl_table_cell(table, row, RL_COMPARE_REGRESSION).value;
        if (fabs(real) > slight_ns && (real > 0 ? slower++ < MAX_SLOWER : faster++ < MAX_FASTER))
            g_array_append_vals(changes, &(RlLeadingChange){.row = row}, 1);
    }
    if (comparison->by_path) {
        for (guint i = 0; i < changes->len; i++)
            copy_chain(comparison, &g_array_index(changes, RlLeadingChange, i));
        return changes;
    }
    g_autoptr(RlStacks) before = rl_stacks_new(comparison->captures[0]);
    g_autoptr(RlStacks) after = rl_stacks_new(comparison->captures[1]);
    double lengths[2];
    for (guint i = 0; i < 2; i++)
        lengths[i] = comparison->sampled ? 1 + (double)rl_range_weight(comparison->captures[i],
                                                                       &comparison->ranges[i])
                                         : MAX(comparison->frames[i], 1);
    if (changes->len > 0 &&
        rl_stacks_add(before, &comparison->ranges[0], RL_NONE, progress, NULL) &&
        rl_stacks_add(after, &comparison->ranges[1], RL_NONE, progress, NULL))
        for (guint i = 0; i < changes->len; i++)
            find_chains(comparison, (RlStacks *[]){before, after}, lengths,
                        &g_array_index(changes, RlLeadingChange, i));
    return changes;
}

GArray *rl_comparison_leading(RlComparison *comparison, const RlProgress *progress)
{
    g_mutex_lock(&comparison->lock);
    GArray *changes =
        comparison->leading ? g_array_ref(comparison->leading) : find_leading(comparison, progress);
    if (!comparison->leading && rl_progress_check(progress, NULL))
        comparison->leading = g_array_ref(changes);
    g_mutex_unlock(&comparison->lock);
    return changes;
}
