#include "extent-tree.h"

#define BLOCK_VALUES 64U

gboolean rl_extent_tree_build(RlExtentTree *tree, RlExtentScan scan, gconstpointer values,
                              gsize count)
{
    tree->blocks = count / BLOCK_VALUES;
    RlExtent *nodes = tree->nodes = g_try_new(RlExtent, 2 * tree->blocks + 1);
    if (!nodes)
        return FALSE;
    for (gsize block = 0; block < tree->blocks; block++)
        nodes[tree->blocks + block] =
            scan(values, block * BLOCK_VALUES, (block + 1) * BLOCK_VALUES);
    for (gsize node = tree->blocks; node-- > 1;)
        nodes[node] = rl_extent_join(nodes[2 * node], nodes[2 * node + 1]);
    return TRUE;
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

void rl_extent_tree_free(gpointer tree)
{
    g_free(((RlExtentTree *)tree)->nodes);
    g_free(tree);
}
