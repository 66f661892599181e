/* Grows a tree of call paths. */
#include <rankline/capture/path-tree.h>

void rl_path_tree_clear(RlPathTree *tree)
{
    rl_array_clear(&tree->nodes);
    rl_map_clear(&tree->children);
}

gboolean rl_path_tree_add(RlPathTree *tree, const void *node, gsize size)
{
    const RlPathKey *key = node;
    const guint32 number = (guint32)tree->nodes.length;
    return rl_array_append(&tree->nodes, node, size) &&
           (number == key->parent + 1 ||
            rl_map_set(&tree->children, (guint64)key->parent << 32 | key->function, number));
}
