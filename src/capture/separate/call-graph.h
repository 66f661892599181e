/* What each function of a mixed track usually calls, and with which call it ends. A cost is in
 * bits. It is 0 for anything usual, so nothing is gained by moving a call that fits where it is. */
#pragma once

#include <rankline/base/map.h>
#include <rankline/capture/roles.h>
#include <rankline/capture/track.h>

/* The most that mere rarity costs. A child that costs more contradicts its parent. */
#define RL_RARE_COST 12.0F

typedef struct {
    const RlRoleSet *roles;
    guint32 *calls;    /* of each function, those that ended */
    guint8 *delegates; /* of each function: it waits in a call of its own to the kernel */
    RlMap numbers;     /* of the edges, by parent and child */
    RlArray edges;
} RlCallGraph;

/* Learns from the nesting as it was recorded, and borrows `roles`. FALSE when memory runs out. */
gboolean rl_call_graph_init(RlCallGraph *graph, const RlTrack *track, const RlRoleSet *roles,
                            guint32 functions, const RlProgress *progress);
void rl_call_graph_clear(RlCallGraph *graph);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(RlCallGraph, rl_call_graph_clear)

float rl_call_graph_child_cost(const RlCallGraph *graph, guint32 parent, guint32 child);

/* `last` is the call's last child, or RL_NONE. */
float rl_call_graph_end_cost(const RlCallGraph *graph, guint32 function, guint32 last);

/* Whether a function seldom calls anything. */
gboolean rl_call_graph_is_leaf(const RlCallGraph *graph, guint32 function);

/* Whether a function does nothing but wait, which is when other threads run. */
static inline gboolean rl_only_waits(RlRoleSet roles)
{
    return roles & RL_ROLE_WAIT && roles & RL_ROLE_BLOCKS;
}
