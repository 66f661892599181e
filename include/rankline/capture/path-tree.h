/* Call paths as a tree, in which each path is stored once. A user's node is a struct that begins
 * with the members of RlPathKey and goes on with figures of its own. Node 0 is the empty path, and
 * a parent always comes before its children. */
#pragma once

#include <rankline/base/array.h>
#include <rankline/base/map.h>

typedef struct {
    guint32 function, parent; /* both are RL_NONE in node 0 */
} RlPathKey;

typedef struct {
    RlArray nodes;
    RlMap children;
} RlPathTree;

void rl_path_tree_clear(RlPathTree *tree);

/* Appends a copy of `node`, which has `size` bytes. FALSE when memory runs out. */
gboolean rl_path_tree_add(RlPathTree *tree, const void *node, gsize size);

/* RL_NONE if `parent` never calls that function. */
static inline guint32 rl_path_tree_find(const RlPathTree *tree, gsize size, guint32 parent,
                                        guint32 function)
{
    /* A child that was added straight after its parent, as many are, is not in the map. */
    if (parent + 1 < tree->nodes.length) {
        const RlPathKey *next = (const void *)(RL_ITEMS(&tree->nodes, char) + (parent + 1) * size);
        if (next->function == function && next->parent == parent)
            return parent + 1;
    }
    return rl_map_get(&tree->children, (guint64)parent << 32 | function);
}
