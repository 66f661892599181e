/* A capture's calls as a tree or a flat list. Only the user's own doing makes it emit:
 *   "call-selected" (const RlCallRef *), "range-selected" (const RlRange *, of frames or
 *   what lies around them), "range-activated" (const RlRange *),
 *   "menu-requested" (double x, double y, in the tree) and "message" (const char *).
 * Its actions are "tree.expand" (0 collapses, 1 expands, 2 the whole subtree), "tree.copy" and
 * "tree.menu". Its write-only properties "flat" and "fold" are those of the settings. */
#pragma once

#include <gtk/gtk.h>
#include <rankline/analysis/frames.h>
#include <rankline/capture/timestamp.h>

#define RL_TYPE_CALL_TREE (rl_call_tree_get_type())
G_DECLARE_FINAL_TYPE(RlCallTree, rl_call_tree, RL, CALL_TREE, GtkBox)

/* Holds references to `capture` and its `frames`; each may be NULL. Nothing is then selected. The
 * tracks come in `order`, which has each once, or (NULL) in the capture's. */
void rl_call_tree_set_capture(RlCallTree *self, RlCapture *capture, RlFrames *frames,
                              const guint32 *order);

/* Changes the order alone, and keeps the selection. */
void rl_call_tree_set_order(RlCallTree *self, const guint32 *order);

/* Shows these frames in red: guint32 indexes in rising order, or NULL. */
void rl_call_tree_mark_frames(RlCallTree *self, GArray *frames);
void rl_call_tree_set_time_style(RlCallTree *self, RlTimeStyle style);

/* Opens the tree down to the call, selects it and scrolls to it; RL_NO_CALL selects none. It leaves
 * the rows alone if the one selected row already begins with that call. */
void rl_call_tree_select(RlCallTree *self, RlCallRef call);

/* The same for a frame's row, which it opens too. */
void rl_call_tree_select_frame(RlCallTree *self, guint32 frame);

/* A self time can take long to find, so the tree asks for each, and again after a refresh. */
typedef RlShortText (*RlSelfTimeFunc)(gpointer data, RlCallRef call);
void rl_call_tree_set_self_times(RlCallTree *self, RlSelfTimeFunc function, gpointer data);
void rl_call_tree_refresh_self_times(RlCallTree *self);

/* Whether rows are still being put in or expanded. */
gboolean rl_call_tree_is_busy(RlCallTree *self);
