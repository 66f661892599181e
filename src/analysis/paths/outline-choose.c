/* Which paths are shown when there are too many for all. The selected call comes first, then the
 * search's matches, then the costliest paths. */
#include <rankline/analysis/outline.h>

/* So few siblings are shown together: a row to sum up some of them would save little. */
#define FEW_SIBLINGS 2U
#define FEW_OUTERMOST 12U
#define SPARE_TRACK_ROWS 4U /* so many tracks take no row from the paths */
/* A run of wrappers that passes this part of its time on is folded into one row, or the likes of
 * std::thread would use up the rows before the program's own functions. */
#define RUN_SHARE 0.85
#define SHORTEST_RUN 4U

/* A caller comes before all that it calls. */
static int most_telling_first(gconstpointer a, gconstpointer b, gpointer paths)
{
    const guint32 i = *(const guint32 *)a, j = *(const guint32 *)b;
    const RlPath *x = rl_paths_at(paths, i), *y = rl_paths_at(paths, j);
    const gint64 keys[][2] = {{x->selected || x->holds_selected, y->selected || y->holds_selected},
                              {x->matches || x->holds_match, y->matches || y->holds_match},
                              {!rl_path_is_async(paths, x), !rl_path_is_async(paths, y)},
                              {x->total_ns, y->total_ns},
                              {x->calls + x->calls_inside, y->calls + y->calls_inside}};
    for (gsize key = 0; key < G_N_ELEMENTS(keys); key++)
        if (keys[key][0] != keys[key][1])
            return RL_COMPARE(keys[key][1], keys[key][0]);
    return RL_COMPARE(i, j);
}

static guint count_hidden(const RlPaths *paths, const guint8 *shown, guint32 parent)
{
    guint hidden = 0;
    RL_FOR_EACH_CHILD (child, paths, parent) {
        hidden += !shown[child];
    }
    return hidden;
}

typedef struct {
    const RlPaths *paths;
    guint8 *shown;
    guint8 *opened; /* it has a row for its hidden children */
    guint8 *sealed; /* it is part of a folded run */
    guint rows_left;
} Choice;

/* The callee that has nearly all of a path's time, or RL_NONE. A match or the selected call is
 * never folded away. */
static guint32 wrapped_by(const RlPaths *paths, guint32 wrapper)
{
    const RlPath *path = rl_paths_at(paths, wrapper);
    guint32 wrapped = RL_NONE;
    RL_FOR_EACH_CHILD (child, paths, wrapper) {
        const RlPath *callee = rl_paths_at(paths, child);
        if (callee->kind == RL_PATH_FUNCTION &&
            rl_is_wrapper((double)callee->total_ns, (double)path->total_ns))
            wrapped = child;
        else if (callee->matches || callee->holds_match || callee->selected ||
                 callee->holds_selected)
            return RL_NONE;
    }
    return path->kind == RL_PATH_FUNCTION && !path->matches && !path->selected ? wrapped : RL_NONE;
}

/* Shows what a long run of wrappers from `head` leads to. FALSE if there is no such run. */
static gboolean fold_run(Choice *choice, guint32 head)
{
    const RlPaths *paths = choice->paths;
    const double least = RUN_SHARE * (double)rl_paths_at(paths, head)->total_ns;
    guint32 end = head, length = 0;
    for (guint32 next = wrapped_by(paths, head);
         next != RL_NONE && (double)rl_paths_at(paths, next)->total_ns >= least;
         next = wrapped_by(paths, next), length++)
        end = next;
    if (length < SHORTEST_RUN)
        return FALSE;
    choice->rows_left--;
    choice->shown[end] = RL_SHOWN;
    while (end != head) {
        end = rl_paths_at(paths, end)->parent;
        choice->shown[end] = end == head ? RL_SHOWN : RL_FOLDED;
        choice->sealed[end] = TRUE;
    }
    return TRUE;
}

/* Shows a path whose parent is shown, if that fits in the rows that are left. */
static void show_path(Choice *choice, guint32 index)
{
    const RlPaths *paths = choice->paths;
    const guint32 parent = rl_paths_at(paths, index)->parent;
    if (choice->sealed[parent] || (!choice->opened[parent] && fold_run(choice, parent)))
        return;
    const gboolean outermost =
        rl_paths_at(paths, parent)->kind == (paths->grouped ? RL_PATH_ROOT : RL_PATH_TRACK);
    const guint hidden = count_hidden(paths, choice->shown, parent),
                for_all = hidden - choice->opened[parent], for_one = 2U - choice->opened[parent];
    const gboolean all =
        hidden <= (outermost ? FEW_OUTERMOST : FEW_SIBLINGS) && for_all <= choice->rows_left;
    if (!all && (for_one > choice->rows_left || rl_paths_at(paths, index)->kind == RL_PATH_OTHERS))
        return;
    choice->rows_left -= all ? for_all : for_one;
    choice->opened[parent] = TRUE;
    RL_FOR_EACH_CHILD (child, paths, parent) {
        if (all || child == index)
            choice->shown[child] = RL_SHOWN;
    }
}

guint8 *rl_paths_choose(const RlPaths *paths)
{
    const guint32 count = paths->items->len;
    guint8 *shown = g_new0(guint8, count);
    g_autofree guint8 *opened = g_new0(guint8, count);
    g_autofree guint8 *sealed = g_new0(guint8, count);
    g_autofree guint32 *order = g_new(guint32, count);
    guint functions = 0;
    for (guint32 i = 0; i < count; i++) {
        order[i] = i;
        functions += rl_paths_at(paths, i)->kind > RL_PATH_TRACK;
    }
    if (functions <= RL_OUTLINE_ALL_PATHS)
        return memset(shown, RL_SHOWN, count);
    g_qsort_with_data(order, (int)count, sizeof *order, most_telling_first, (gpointer)paths);
    shown[0] = RL_SHOWN;
    Choice choice = {paths, shown, opened, sealed,
                     RL_OUTLINE_ROWS + MIN(count_hidden(paths, shown, 0), SPARE_TRACK_ROWS)};
    for (guint32 i = 0; i < count && choice.rows_left > 0; i++)
        if (!shown[order[i]] && shown[rl_paths_at(paths, order[i])->parent])
            show_path(&choice, order[i]);
    return shown;
}

void rl_paths_set_open(const RlPaths *paths, guint8 *shown, guint32 index, gboolean open)
{
    if (shown[index] == RL_FOLDED)
        return;
    /* A folded run that begins here goes the same way, all at once. */
    while (index != RL_NONE) {
        const guint32 next = rl_paths_folded_child(paths, shown, index);
        RL_FOR_EACH_CHILD (child, paths, index) {
            shown[child] = open ? RL_SHOWN : RL_HIDDEN;
        }
        index = next;
    }
}
