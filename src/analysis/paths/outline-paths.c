/* Puts each track's merged stacks in preorder, and keeps the costliest. */
#include <rankline/analysis/outline.h>

#include <rankline/capture/sampling.h>

#define KEPT_PATHS 4096U /* shared among the tracks */

/* A stack with all that it calls. */
typedef struct {
    gint64 ns;
    guint32 calls, node;
} Subtree;

/* A caller comes before all that it calls. */
static int costliest_first(gconstpointer a, gconstpointer b)
{
    const Subtree *x = a, *y = b;
    if (x->ns != y->ns)
        return RL_COMPARE(y->ns, x->ns);
    return x->calls != y->calls ? RL_COMPARE(y->calls, x->calls) : RL_COMPARE(x->node, y->node);
}

static int first_called_first(gconstpointer a, gconstpointer b)
{
    return RL_COMPARE(((const Subtree *)a)->node, ((const Subtree *)b)->node);
}

/* NULL when memory runs out. */
static Subtree *sum_subtrees(const RlStacks *stacks)
{
    Subtree *sums = g_try_new0(Subtree, stacks->nodes.length);
    for (guint32 node = (guint32)stacks->nodes.length - 1; sums && node > 0; node--) {
        const RlStack *stack = rl_stacks_node(stacks, node);
        sums[node] = (Subtree){rl_add_time(sums[node].ns, stack->self_ns),
                               sums[node].calls + (guint32)stack->calls, node};
        sums[stack->parent].ns = rl_add_time(sums[stack->parent].ns, sums[node].ns);
        sums[stack->parent].calls += sums[node].calls;
    }
    return sums;
}

static void cut_to_costliest(GArray *kept, guint limit)
{
    g_array_sort(kept, costliest_first);
    g_array_set_size(kept, MIN(kept->len, limit));
}

/* In order of first call, so the root is first. */
static GArray *keep_costliest(const Subtree *sums, gsize count, guint limit)
{
    GArray *kept = g_array_new(FALSE, FALSE, sizeof(Subtree));
    Subtree least = {.ns = -1};
    for (const Subtree *sum = sums; sum < sums + count; sum++) {
        if (costliest_first(sum, &least) < 0)
            g_array_append_vals(kept, sum, 1);
        if (kept->len == 2 * limit) {
            cut_to_costliest(kept, limit);
            least = g_array_index(kept, Subtree, limit - 1);
        }
    }
    cut_to_costliest(kept, limit);
    g_array_sort(kept, first_called_first);
    return kept;
}

/* A kept stack. */
typedef struct {
    RlPath others;     /* its children that are not kept */
    guint32 size;      /* the paths that it and all within it take */
    guint32 at, after; /* its path, and that of its next child */
} Branch;

static void add_other(RlPath *others, const RlStacks *stacks, const Subtree *sum)
{
    const RlStack *stack = rl_stacks_node(stacks, sum->node);
    if (others->siblings++ == 0) {
        others->function = stack->function;
        others->longest = stack->example;
    }
    others->calls += stack->calls;
    others->calls_inside += sum->calls - stack->calls;
    others->total_ns = rl_add_time(others->total_ns, sum->ns);
}

static void put_path(RlPaths *paths, RlPath path, guint32 at, guint32 size, guint32 parent)
{
    const RlPath *above = rl_paths_at(paths, parent);
    path.parent = parent;
    path.end = at + size;
    path.track = parent == 0 ? path.track : above->track;
    path.depth = parent == 0 ? 0 : above->depth + (above->kind != RL_PATH_TRACK || paths->grouped);
    /* By name, since a reload may number the functions anew. */
    const guint32 own = path.kind == RL_PATH_FUNCTION
                            ? g_str_hash(rl_capture_function(paths->capture, path.function))
                            : path.track;
    path.key = (above->key ^ above->key >> 29) * 0x9e3779b97f4a7c15U + 1 + own;
    *rl_paths_at(paths, at) = path;
}

static void put_branches(RlPaths *paths, guint32 track, const RlStacks *stacks, const GArray *kept,
                         const guint32 *branch_of, Branch *branches)
{
    const guint32 first = paths->items->len;
    g_array_set_size(paths->items, first + branches[0].size);
    for (guint i = 0; i < kept->len; i++) {
        const Subtree *sum = &g_array_index(kept, Subtree, i);
        const RlStack *stack = rl_stacks_node(stacks, sum->node);
        Branch *branch = &branches[i], *above = i ? &branches[branch_of[stack->parent]] : NULL;
        branch->at = above ? above->after : first;
        branch->after = branch->at + 1;
        if (above)
            above->after += branch->size;
        put_path(paths,
                 (RlPath){.kind = above ? RL_PATH_FUNCTION : RL_PATH_TRACK,
                          .track = track,
                          .function = stack->function,
                          .siblings = 1,
                          .calls = stack->calls,
                          .calls_inside = sum->calls - stack->calls,
                          .total_ns = sum->ns,
                          .longest = stack->example},
                 branch->at, branch->size, above ? above->at : 0);
        RlPath others = branch->others;
        others.kind = others.siblings == 1 ? RL_PATH_FUNCTION : RL_PATH_OTHERS;
        others.function = others.siblings == 1 ? others.function : RL_NONE;
        if (others.siblings > 0)
            put_path(paths, others, branch->at + branch->size - 1, 1, branch->at);
    }
}

static gboolean add_track(RlPaths *paths, guint32 track, const RlStacks *stacks, guint limit)
{
    g_autofree Subtree *sums = sum_subtrees(stacks);
    g_autofree guint32 *branch_of = g_try_new0(guint32, stacks->nodes.length);
    if (!sums || !branch_of)
        return FALSE;
    g_autoptr(GArray) kept = keep_costliest(sums, stacks->nodes.length, limit);
    g_autofree Branch *branches = g_new0(Branch, kept->len);
    for (guint i = 0; i < kept->len; i++)
        branch_of[g_array_index(kept, Subtree, i).node] = i;
    for (guint32 node = (guint32)stacks->nodes.length; node-- > 0;) {
        const guint32 parent = rl_stacks_node(stacks, node)->parent;
        Branch *branch = &branches[branch_of[node]];
        if (node == 0 || branch_of[node]) {
            branch->size += branch->others.siblings > 0 ? 2 : 1;
            if (node != 0)
                branches[branch_of[parent]].size += branch->size;
        } else if (parent == 0 || branch_of[parent]) {
            add_other(&branches[branch_of[parent]].others, stacks, &sums[node]);
        }
    }
    put_branches(paths, track, stacks, kept, branch_of, branches);
    return TRUE;
}

RlPaths *rl_paths_new(RlCapture *capture, const RlRange *range, const RlProgress *progress,
                      GError **error)
{
    const guint32 tracks = rl_capture_count_tracks(capture);
    const guint limit = MAX(KEPT_PATHS / MAX(tracks, 1), RL_OUTLINE_ALL_PATHS + 1);
    g_autoptr(RlPaths) paths = g_new(RlPaths, 1);
    *paths =
        (RlPaths){rl_capture_ref(capture), g_array_new(FALSE, TRUE, sizeof(RlPath)), tracks > 1,
                  rl_is_sampled(capture->facts) ? rl_range_weight(capture, range) : 0};
    g_array_append_vals(paths->items, &(RlPath){.track = RL_NONE, .function = RL_NONE}, 1);
    for (guint32 track = 0; track < capture->tracks->len; track++) {
        g_autoptr(RlStacks) stacks = rl_stacks_new(capture);
        if (!rl_stacks_add(stacks, range, track, progress, error))
            return NULL;
        if (stacks->nodes.length > 1 && !add_track(paths, track, stacks, limit)) {
            rl_fail_memory(error);
            return NULL;
        }
    }
    rl_paths_at(paths, 0)->end = paths->items->len;
    return g_steal_pointer(&paths);
}

void rl_paths_free(RlPaths *paths)
{
    rl_capture_unref(paths->capture);
    g_array_unref(paths->items);
    g_free(paths);
}
