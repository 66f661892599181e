/* Keeps an outline's open rows and its cursor by path. */
#include "outline-tree.h"

static void update_rows(RlOutlineTree *tree)
{
    g_clear_pointer(&tree->shown, g_free);
    g_clear_pointer(&tree->rows, g_array_unref);
    if (!tree->outline)
        return;
    const RlPaths *paths = tree->outline->paths;
    tree->shown = g_memdup2(tree->outline->shown, paths->items->len);
    for (guint32 i = 0; tree->choices && i < paths->items->len; i++) {
        gpointer open;
        if (g_hash_table_lookup_extended(tree->choices, &rl_paths_at(paths, i)->key, NULL, &open))
            rl_paths_set_open(paths, tree->shown, i, open != NULL);
    }
    tree->rows = rl_paths_rows(paths, tree->shown);
}

void rl_outline_tree_take(RlOutlineTree *tree, RlOutline *outline)
{
    g_clear_pointer(&tree->outline, rl_outline_free);
    tree->outline = outline;
    update_rows(tree);
}

void rl_outline_tree_clear(RlOutlineTree *tree)
{
    rl_outline_tree_take(tree, NULL);
    g_clear_pointer(&tree->choices, g_hash_table_unref);
}

const RlOutlineRow *rl_outline_tree_row(const RlOutlineTree *tree, guint number)
{
    return number < rl_outline_tree_length(tree) ? &g_array_index(tree->rows, RlOutlineRow, number)
                                                 : NULL;
}

guint rl_outline_tree_find(const RlOutlineTree *tree, guint64 key)
{
    for (guint number = 0; number < rl_outline_tree_length(tree); number++)
        if (rl_outline_tree_row(tree, number)->path.key == key)
            return number;
    return RL_NONE;
}

guint rl_outline_tree_parent(const RlOutlineTree *tree, guint number)
{
    const RlOutlineRow *row = rl_outline_tree_row(tree, number);
    while (row && number-- > 0)
        if (rl_outline_tree_row(tree, number)->path.depth < row->path.depth)
            return number;
    return RL_NONE;
}

gboolean rl_outline_tree_set_open(RlOutlineTree *tree, guint number, gboolean open)
{
    const RlOutlineRow *row = rl_outline_tree_row(tree, number);
    if (!row || !rl_outline_row_opens(row, tree->shown) ||
        (open ? row->open && row->levels == 0 : !row->open))
        return FALSE;
    /* A row that sums up siblings opens into them. */
    const guint32 index = row->path.kind == RL_PATH_OTHERS ? row->path.parent : row->index;
    const RlPaths *paths = tree->outline->paths;
    if (!tree->choices)
        tree->choices = g_hash_table_new_full(g_int64_hash, g_int64_equal, g_free, NULL);
    g_hash_table_insert(tree->choices, g_memdup2(&rl_paths_at(paths, index)->key, sizeof(guint64)),
                        open ? tree : NULL);
    if (row->path.key == tree->cursor_key)
        tree->cursor_key = rl_paths_at(paths, row->index)->key;
    update_rows(tree);
    return TRUE;
}

RlOutlineView rl_outline_tree_view(const RlOutlineTree *tree)
{
    return (RlOutlineView){tree->outline, tree->shown, tree->rows, TRUE,
                           rl_outline_tree_find(tree, tree->cursor_key)};
}
