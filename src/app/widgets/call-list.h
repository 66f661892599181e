/* One level of the call tree as a list model. Its rows are found when it is first read. */
#pragma once

#include "call-entry.h"

/* GtkTreeListModel pays for every sibling up front, so longer lists are cut into groups. */
#define RL_MAX_SIBLING_ROWS 10000U

#define RL_TYPE_CALL_ROW (rl_call_row_get_type())
G_DECLARE_FINAL_TYPE(RlCallRow, rl_call_row, RL, CALL_ROW, GObject)

struct _RlCallRow {
    GObject parent;
    RlCallEntry entry;
    gint64 spacing_ns; /* rl_median_gap() of the starts of its level's rows */
};

#define RL_TYPE_CALL_LIST (rl_call_list_get_type())
G_DECLARE_FINAL_TYPE(RlCallList, rl_call_list, RL, CALL_LIST, GObject)

/* The top level: the tracks, in `order` unless that is NULL, or the only track's rows; or just
 * `root` if that exists. The caller unrefs it. It holds references to the set's parts. */
RlCallList *rl_call_list_new(const RlCallSet *set, const guint32 *order, RlCallRef root);

/* What is inside a row, or NULL if nothing is. `list` is any level of the same tree. */
RlCallList *rl_call_list_open(const RlCallList *list, const RlCallEntry *entry);

/* The position of the row that is, or holds, the call that enters at a record. */
guint rl_call_list_find(RlCallList *list, RlCallRecord call);

/* The same for a frame, or RL_NONE if the list does not have it. */
guint rl_call_list_find_frame(RlCallList *list, guint32 frame);

/* The rank of the call's outermost caller that lies in the same frame; 0 without frames. */
guint32 rl_call_set_top_rank(const RlCallSet *set, RlCallRef call);
