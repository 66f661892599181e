/* An outline's rows, with the reader's cursor and all that they have opened and closed. Those
 * belong to paths, so they hold for the outline of another range. */
#pragma once

#include <rankline/render/outline.h>

/* All zeros is an empty tree. */
typedef struct {
    RlOutline *outline; /* NULL until there is one; then so are the next two */
    guint8 *shown;
    GArray *rows;
    GHashTable *choices; /* by a path's key: whether it is open */
    guint64 cursor_key;
} RlOutlineTree;

void rl_outline_tree_clear(RlOutlineTree *tree);

/* Takes `outline`, which may be NULL. */
void rl_outline_tree_take(RlOutlineTree *tree, RlOutline *outline);

static inline guint rl_outline_tree_length(const RlOutlineTree *tree)
{
    return tree->rows ? tree->rows->len : 0;
}

/* Borrowed until the rows change; NULL past the last. */
const RlOutlineRow *rl_outline_tree_row(const RlOutlineTree *tree, guint number);

/* The number of the row of a path, or RL_NONE. */
guint rl_outline_tree_find(const RlOutlineTree *tree, guint64 key);

/* The number of the row that holds a row, or RL_NONE. */
guint rl_outline_tree_parent(const RlOutlineTree *tree, guint number);

/* FALSE if the row is so already, or holds nothing. */
gboolean rl_outline_tree_set_open(RlOutlineTree *tree, guint number, gboolean open);

RlOutlineView rl_outline_tree_view(const RlOutlineTree *tree);
