/* Puts each track's merged stacks in preorder, and keeps the costliest. */
#include <rankline/analysis/outline.h>

#include <rankline/capture/measure.h>

#define KEPT_PATHS 4096U /* shared among the tracks */

/* Of two nodes. A caller comes before all that it calls. */
static int costliest_first(gconstpointer a, gconstpointer b, gpointer stacks)
{
    const guint32 i = *(const guint32 *)a, j = *(const guint32 *)b;
    const RlStack *x = rl_stacks_node(stacks, i), *y = rl_stacks_node(stacks, j);
    if (x->total_ns != y->total_ns)
        return RL_COMPARE(y->total_ns, x->total_ns);
    return x->total_calls != y->total_calls ? RL_COMPARE(y->total_calls, x->total_calls)
                                            : RL_COMPARE(i, j);
}

static void cut_to_costliest(GArray *kept, RlStacks *stacks, guint limit)
{
    g_array_sort_with_data(kept, costliest_first, stacks);
    g_array_set_size(kept, MIN(kept->len, limit));
}

/* Nodes in order of first call, so the root is first. */
static GArray *keep_costliest(RlStacks *stacks, guint limit)
{
    GArray *kept = g_array_new(FALSE, FALSE, sizeof(guint32));
    guint32 least = RL_NONE;
    for (guint32 node = 0; node < rl_stacks_count(stacks); node++) {
        if (least == RL_NONE || costliest_first(&node, &least, stacks) < 0)
            g_array_append_val(kept, node);
        if (kept->len == 2 * limit) {
            cut_to_costliest(kept, stacks, limit);
            least = g_array_index(kept, guint32, limit - 1);
        }
    }
    cut_to_costliest(kept, stacks, limit);
    g_array_sort(kept, rl_compare_numbers);
    return kept;
}

/* A kept stack. */
typedef struct {
    RlPath others;     /* its children that are not kept */
    guint32 size;      /* the paths that it and all within it take */
    guint32 at, after; /* its path, and that of its next child */
} Branch;

static void add_other(RlPath *others, const RlStack *stack)
{
    if (others->siblings++ == 0) {
        others->function = stack->function;
        others->longest = stack->example;
    }
    others->calls += stack->calls;
    others->calls_inside += stack->total_calls - stack->calls;
    others->total_ns = rl_add_time(others->total_ns, stack->total_ns);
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
        const RlStack *stack = rl_stacks_node(stacks, g_array_index(kept, guint32, i));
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
                          .calls_inside = stack->total_calls - stack->calls,
                          .total_ns = stack->total_ns,
                          .longest = stack->example},
                 branch->at, branch->size, above ? above->at : 0);
        RlPath others = branch->others;
        others.kind = others.siblings == 1 ? RL_PATH_FUNCTION : RL_PATH_OTHERS;
        others.function = others.siblings == 1 ? others.function : RL_NONE;
        if (others.siblings > 0)
            put_path(paths, others, branch->at + branch->size - 1, 1, branch->at);
    }
}

static gboolean add_track(RlPaths *paths, guint32 track, RlStacks *stacks, guint limit)
{
    g_autofree guint32 *branch_of = g_try_new0(guint32, rl_stacks_count(stacks));
    if (!branch_of)
        return FALSE;
    g_autoptr(GArray) kept = keep_costliest(stacks, limit);
    g_autofree Branch *branches = g_new0(Branch, kept->len);
    for (guint i = 0; i < kept->len; i++)
        branch_of[g_array_index(kept, guint32, i)] = i;
    for (guint32 node = rl_stacks_count(stacks); node-- > 0;) {
        const guint32 parent = rl_stacks_node(stacks, node)->parent;
        Branch *branch = &branches[branch_of[node]];
        if (node == 0 || branch_of[node]) {
            branch->size += branch->others.siblings > 0 ? 2 : 1;
            if (node != 0)
                branches[branch_of[parent]].size += branch->size;
        } else if (parent == 0 || branch_of[parent]) {
            add_other(&branches[branch_of[parent]].others, rl_stacks_node(stacks, node));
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
    *paths = (RlPaths){rl_capture_ref(capture), g_array_new(FALSE, TRUE, sizeof(RlPath)),
                       tracks > 1, rl_measure_whole(capture, range)};
    g_array_append_vals(paths->items, &(RlPath){.track = RL_NONE, .function = RL_NONE}, 1);
    for (guint32 track = 0; track < capture->tracks->len; track++) {
        g_autoptr(RlStacks) stacks = rl_stacks_of(capture, range, track, progress, error);
        if (!stacks)
            return NULL;
        if (rl_stacks_count(stacks) > 1 && !add_track(paths, track, stacks, limit)) {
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
