/* One level of the call tree as a list model. Its rows are made on demand. */
#pragma once

#include <rankline/capture/capture.h>

/* GtkTreeListModel pays for every sibling up front, so longer lists are cut into groups. */
#define RL_MAX_SIBLING_ROWS 10000U

typedef enum {
    RL_ROW_CALL,
    RL_ROW_GROUP,
    RL_ROW_REPEAT,
    RL_ROW_TRACK
} RlRowKind;

#define RL_TYPE_CALL_ROW (rl_call_row_get_type())
G_DECLARE_FINAL_TYPE(RlCallRow, rl_call_row, RL, CALL_ROW, GObject)

struct _RlCallRow {
    GObject parent;
    RlRowKind kind;
    RlSiblings calls; /* in a flat list, a group's index is a place in the listing */
    guint32 period;   /* of a repeat */
    guint32 number;   /* of a group's first call among its siblings, from 0 */
};

#define RL_TYPE_CALL_LIST (rl_call_list_get_type())
G_DECLARE_FINAL_TYPE(RlCallList, rl_call_list, RL, CALL_LIST, GObject)

/* The top level: the tracks, or the only track's calls; or just `root` if that exists. The caller
 * unrefs it. It holds a reference to `capture`. */
RlCallList *rl_call_list_new(RlCapture *capture, RlCallRef root, gboolean flat, gboolean fold);

/* What is inside `row`, or NULL if nothing is. `list` is any level of the same tree. */
RlCallList *rl_call_list_open(const RlCallList *list, const RlCallRow *row);

/* The position of the row that is `call` or holds it. */
guint rl_call_list_find(RlCallList *list, RlCallRef call);

RlCallRef rl_call_list_first_call(const RlCallList *list, const RlCallRow *row);

/* The text of the function column. The caller frees it. */
char *rl_call_list_label(const RlCallList *list, const RlCallRow *row);
