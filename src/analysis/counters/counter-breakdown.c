/* Chooses the rows of a leak's table: who acquires and who releases. */
#include <rankline/analysis/breakdown.h>

/* Finding a path's caller takes a pass over the profile, so only the first few get one. */
#define MOST_COUNTED_PATHS 32U
#define MOST_CALLERS 6U

/* The blamed row first, then the largest balance of either sign, then the most acquired. */
static int blamed_first(gconstpointer a, gconstpointer b)
{
    const RlBreakdownRow *x = a, *y = b;
    const int order = RL_COMPARE(ABS(y->acquired - y->released), ABS(x->acquired - x->released));
    return x->blamed != y->blamed ? y->blamed - x->blamed
           : order                ? order
                                  : RL_COMPARE(y->acquired, x->acquired);
}

/* A row for each path that calls counted functions. Its node is the one that it calls most. */
static GArray *list_counting_paths(const RlProfile *profile, const gint8 *signs, guint32 blamed)
{
    GArray *rows = g_array_new(FALSE, FALSE, sizeof(RlBreakdownRow));
    g_autofree guint *places = g_new0(guint, rl_profile_count(profile)); /* in `rows`, plus one */
    for (guint32 node = 1; node < rl_profile_count(profile); node++) {
        const RlStack *stack = rl_profile_node(profile, node);
        if (signs[stack->function] == 0)
            continue;
        const RlBreakdownRow added = {
            .blamed = stack->parent == blamed, .node = node, .caller = RL_NONE};
        if (places[stack->parent] == 0)
            places[stack->parent] = g_array_append_val(rows, added)->len;
        RlBreakdownRow *row = &g_array_index(rows, RlBreakdownRow, places[stack->parent] - 1);
        *(signs[stack->function] > 0 ? &row->acquired : &row->released) += stack->calls;
        if (signs[stack->function] > 0 &&
            (row->acquired == stack->calls ||
             stack->calls > rl_profile_node(profile, row->node)->calls))
            row->node = node;
    }
    g_array_sort(rows, blamed_first);
    return rows;
}

static void add_counts(RlBreakdownRow *sum, const RlBreakdownRow *row)
{
    sum->acquired += row->acquired;
    sum->released += row->released;
}

RlBreakdown *rl_breakdown_of_counter(const RlProfile *profile, const gint8 *signs, guint32 blamed)
{
    g_autoptr(GArray) paths = list_counting_paths(profile, signs, blamed);
    RlBreakdown *breakdown = g_new0(RlBreakdown, 1);
    breakdown->kind = RL_OF_COUNTER;
    RlBreakdownRow rest = {.kind = RL_ROW_REST, .function = RL_NONE, .caller = RL_NONE};
    /* Paths with the same distinguishing caller share a row. A function that acquires through one
     * helper and releases through another then shows no balance. */
    for (guint i = 0; i < paths->len; i++) {
        RlBreakdownRow *path = &g_array_index(paths, RlBreakdownRow, i);
        guint at = MOST_CALLERS;
        if (i < MOST_COUNTED_PATHS) {
            const guint32 caller = rl_profile_distinguishing_caller(profile, path->node);
            path->function =
                rl_profile_node(profile,
                                caller ? caller : rl_profile_node(profile, path->node)->parent)
                    ->function;
            path->kind = path->function == RL_NONE ? RL_ROW_BETWEEN : RL_ROW_PATH;
            for (at = 0; at < breakdown->count; at++)
                if (breakdown->rows[at].function == path->function && !breakdown->rows[at].blamed)
                    break;
        }
        if (at == MOST_CALLERS)
            add_counts(&rest, path);
        else if (at < breakdown->count)
            add_counts(&breakdown->rows[at], path);
        else
            breakdown->rows[breakdown->count++] = *path;
    }
    qsort(breakdown->rows, breakdown->count, sizeof *breakdown->rows, blamed_first);
    if (rest.acquired + rest.released > 0)
        breakdown->rows[breakdown->count++] = rest;
    return breakdown;
}
