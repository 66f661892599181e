#include "extent-tree.h"

#define BLOCK_VALUES 64U

struct RlExtentTree {
    gsize blocks;
    RlExtent nodes[]; /* node n joins 2n and 2n + 1; the blocks come last */
};

RlExtentTree *rl_extent_tree_new(RlExtentScan scan, gconstpointer values, gsize count)
{
    const gsize blocks = count / BLOCK_VALUES;
    RlExtentTree *tree = g_try_malloc(sizeof *tree + 2 * blocks * sizeof(RlExtent));
    if (!tree)
        return NULL;
    tree->blocks = blocks;
    for (gsize block = 0; block < blocks; block++)
        tree->nodes[blocks + block] =
            scan(values, block * BLOCK_VALUES, (block + 1) * BLOCK_VALUES);
    for (gsize node = blocks; node-- > 1;)
        tree->nodes[node] = rl_extent_join(tree->nodes[2 * node], tree->nodes[2 * node + 1]);
    return tree;
}

RlExtent rl_extent_tree_search(const RlExtentTree *tree, RlExtentScan scan, gconstpointer values,
                               gsize first, gsize end)
{
    gsize low = (first + BLOCK_VALUES - 1) / BLOCK_VALUES, high = end / BLOCK_VALUES;
    if (!tree || low >= high)
        return scan(values, first, end);
    RlExtent extent = rl_extent_join(scan(values, first, low * BLOCK_VALUES),
                                     scan(values, high * BLOCK_VALUES, end));
    for (low += tree->blocks, high += tree->blocks; low < high; low = (low + 1) / 2, high /= 2)
        extent = rl_extent_join(extent, rl_extent_join(tree->nodes[low], tree->nodes[high - 1]));
    return extent;
}
