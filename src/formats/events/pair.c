/* Finds the end of each beginning in a lane. While edges come in order this keeps up with the
 * reader, which leaves less to do once the file has ended. */
#include "events.h"

/* While a call is open its slot holds its caller's index, so the stack needs no memory. */
void rl_pair_edges(RlEvents *events, RlLane *lane, guint32 end)
{
    const guint32 first = (guint32)lane->partners.length, count = (guint32)lane->edges.length;
    guint32 *added = rl_column_extend(&lane->partners, end - first, sizeof *added);
    if (!added) {
        rl_builder_need(events->builder, FALSE);
        return;
    }
    RlEdge *edges = lane->edges.data;
    guint32 *partners = added - first, top = first > 0 ? lane->top : RL_NONE;
    for (guint32 i = first; i < end; i++) {
        const RlEdge edge = edges[i];
        /* Some tools write a zero-length call's end just before its beginning. */
        if (edge.ends && (top == RL_NONE || edges[top].function != edge.function) &&
            i + 1 < count && !edges[i + 1].ends && edges[i + 1].ns == edge.ns &&
            edges[i + 1].function == edge.function) {
            edges[i] = edges[i + 1];
            edges[i + 1] = edge;
        }
        partners[i] = top;
        if (!edges[i].ends) {
            top = i;
        } else if (top != RL_NONE) {
            top = partners[top];
            partners[partners[i]] = i;
        }
    }
    lane->top = top;
}

void rl_finish_pairing(RlEvents *events, RlLane *lane)
{
    if (lane->disordered) {
        rl_column_clear(&lane->partners);
        rl_column_sort(&lane->edges, sizeof(RlEdge), rl_compare_edges);
    }
    rl_pair_edges(events, lane, (guint32)lane->edges.length);
    guint32 *partners = lane->partners.data;
    for (guint32 top = lane->top, caller; !events->builder->error && top != RL_NONE; top = caller) {
        caller = partners[top];
        partners[top] = RL_NONE;
    }
}
