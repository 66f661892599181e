/* A segment tree that gives the lowest and highest of any run of values. */
#pragma once

#include <rankline/analysis/counters.h>

/* The extent of values `first` to `end`, half-open, read one by one. */
typedef RlExtent (*RlExtentScan)(gconstpointer values, gsize first, gsize end);

/* NULL for lack of memory. The caller frees it with g_free(). */
RlExtentTree *rl_extent_tree_new(RlExtentScan scan, gconstpointer values, gsize count);

/* Without a tree, it scans. */
RlExtent rl_extent_tree_search(const RlExtentTree *tree, RlExtentScan scan, gconstpointer values,
                               gsize first, gsize end);
