/* Lays merged stacks out in rows, the heaviest child first. */
#include <rankline/analysis/stacks.h>

typedef struct {
    guint32 first_child, next_sibling; /* 0 for none */
} Branch;

static gint64 width_of(const RlFlame *flame, guint32 node)
{
    const RlStack *stack = rl_stacks_node(flame->stacks, node);
    return flame->weight == RL_WEIGHT_TIME ? stack->total_ns : stack->total_calls;
}

static int heaviest_first(gconstpointer a, gconstpointer b)
{
    const RlFlameBox *x = a, *y = b;
    return x->width != y->width ? RL_COMPARE(y->width, x->width) : RL_COMPARE(x->node, y->node);
}

static gboolean add_children(RlFlame *flame, const Branch *branches, RlFlameBox parent)
{
    const gsize first = flame->boxes.length;
    for (guint32 node = branches[parent.node].first_child; node != 0;
         node = branches[node].next_sibling)
        if (!RL_APPEND(&flame->boxes, RlFlameBox, 0, width_of(flame, node), node))
            return FALSE;
    if (flame->boxes.length == first)
        return TRUE;
    RlArray children = {.data = RL_ITEMS(&flame->boxes, RlFlameBox) + first,
                        .length = flame->boxes.length - first};
    rl_array_sort(&children, sizeof(RlFlameBox), heaviest_first);
    for (RlFlameBox *box = children.data; box < RL_ITEMS(&children, RlFlameBox) + children.length;
         box++) {
        box->start = parent.start;
        parent.start = rl_add_time(parent.start, box->width);
    }
    return TRUE;
}

static gboolean lay_out(RlFlame *flame)
{
    const RlStacks *stacks = flame->stacks;
    g_autofree Branch *branches = g_try_new0(Branch, rl_stacks_count(stacks));
    if (!branches)
        return FALSE;
    for (guint32 node = rl_stacks_count(stacks) - 1; node > 0; node--) {
        Branch *parent = &branches[rl_stacks_node(stacks, node)->parent];
        if (width_of(flame, node) > 0) {
            branches[node].next_sibling = parent->first_child;
            parent->first_child = node;
        }
    }
    flame->total = width_of(flame, 0);
    gboolean going =
        RL_APPEND(&flame->row_starts, guint32, 0) && add_children(flame, branches, (RlFlameBox){0});
    for (guint32 box = 0; going && box < flame->boxes.length;) {
        const guint32 row_end = (guint32)flame->boxes.length;
        for (going = RL_APPEND(&flame->row_starts, guint32, row_end); going && box < row_end; box++)
            going = add_children(flame, branches, RL_ITEMS(&flame->boxes, RlFlameBox)[box]);
    }
    return going;
}

RlFlame *rl_flame_of_stacks(RlStacks *stacks, RlWeight weight, GError **error)
{
    rl_stacks_total(stacks);
    g_autoptr(RlFlame) flame = g_atomic_rc_box_new(RlFlame);
    *flame = (RlFlame){.stacks = stacks, .weight = weight};
    return lay_out(flame) || rl_fail_memory(error) ? g_steal_pointer(&flame) : NULL;
}

RlFlame *rl_flame_new(RlCapture *capture, const RlRange *range, RlWeight weight, gboolean inverted,
                      const RlProgress *progress, GError **error)
{
    g_autoptr(RlStacks) stacks = rl_stacks_new(capture);
    if (!rl_stacks_add(stacks, range, RL_NONE, progress, error))
        return NULL;
    RlStacks *shown =
        inverted ? rl_stacks_invert(stacks, progress, error) : g_steal_pointer(&stacks);
    RlFlame *flame = shown ? rl_flame_of_stacks(shown, weight, error) : NULL;
    if (flame)
        flame->inverted = inverted;
    return flame;
}

RlFlame *rl_flame_ref(RlFlame *flame)
{
    return g_atomic_rc_box_acquire(flame);
}

static void clear_flame(gpointer data)
{
    RlFlame *flame = data;
    g_clear_pointer(&flame->stacks, rl_stacks_free);
    g_free(flame->changes);
    rl_array_clear(&flame->boxes);
    rl_array_clear(&flame->row_starts);
}

void rl_flame_unref(RlFlame *flame)
{
    g_atomic_rc_box_release_full(flame, clear_flame);
}

const RlFlameBox *rl_flame_find(const RlFlame *flame, guint32 row, double position)
{
    const RlFlameBox *boxes = flame->boxes.data;
    const guint32 end = RL_ITEMS(&flame->row_starts, guint32)[row + 1];
    guint32 low = RL_ITEMS(&flame->row_starts, guint32)[row];
    RL_BISECT(low, end, i, (double)boxes[i].start + (double)boxes[i].width <= position);
    return low < end ? &boxes[low] : NULL;
}

RlFlameCursor rl_flame_move(const RlFlame *flame, RlFlameCursor cursor, RlFlameMove move)
{
    const RlFlameBox *boxes = flame->boxes.data, *box = &boxes[cursor.box];
    const guint32 *starts = flame->row_starts.data;
    if (move == RL_FLAME_PREVIOUS)
        return (RlFlameCursor){cursor.row, cursor.box - (cursor.box > starts[cursor.row])};
    if (move == RL_FLAME_NEXT)
        return (RlFlameCursor){cursor.row, cursor.box + (cursor.box + 1 < starts[cursor.row + 1])};
    const guint32 row = move == RL_FLAME_PARENT ? cursor.row - 1 : cursor.row + 1;
    const RlFlameBox *found =
        row < rl_flame_rows(flame) ? rl_flame_find(flame, row, (double)box->start) : NULL;
    return found && found->start <= box->start ? (RlFlameCursor){row, (guint32)(found - boxes)}
                                               : cursor;
}
