/* Finds the end of each beginning in a lane. While edges come in order this keeps up with the
 * reader, which leaves less to do once the file has ended.
 *
 * An end closes the innermost call. One that names no open call is skipped, unless the trace's
 * ends are just named differently from its beginnings. One that names a call further out ends
 * those inside it as unfinished, if the thread would otherwise be left with open calls. */
#include "events.h"

#define SEARCHED_RANKS 64U

gboolean rl_ends_preemption(const RlEvents *events, guint32 function)
{
    return function != RL_EDGE_UNNAMED &&
           g_str_equal(rl_capture_function(rl_builder_capture(events->builder), function),
                       "linux:schedule");
}

static guint32 find_open_call(const RlLane *lane, guint32 top, guint32 function)
{
    for (guint i = 0; i < SEARCHED_RANKS && top != RL_NONE; i++) {
        if (RL_ITEMS(&lane->edges, RlEdge)[top].function == function)
            return top;
        top = RL_ITEMS(&lane->partners, guint32)[top];
    }
    return RL_NONE;
}

/* Gives `end` to the open calls from `top` out to, but not including, `kept`. */
static void cut_off(RlEvents *events, RlLane *lane, guint32 top, guint32 kept, guint32 end)
{
    guint32 *partners = lane->partners.data;
    for (guint32 caller; top != kept; top = caller) {
        caller = partners[top];
        partners[top] = end;
        if (end == RL_NONE)
            lane->unended++;
        else
            rl_builder_need(
                events->builder,
                rl_map_set(&events->cut_off, RL_ITEMS(&lane->edges, RlEdge)[top].order, TRUE));
    }
}

/* For an end that does not plainly belong to `top`. Returns the call that is then innermost. */
G_NO_INLINE static guint32 pair_odd_end(RlEvents *events, RlLane *lane, guint32 end, guint32 top)
{
    guint32 *partners = lane->partners.data;
    const guint32 function = RL_ITEMS(&lane->edges, RlEdge)[end].function;
    if (function == RL_EDGE_LOSS) {
        cut_off(events, lane, top, RL_NONE, end);
        return RL_NONE;
    }
    const guint32 named = lane->ignore_names ? top : find_open_call(lane, top, function);
    const gboolean preempted = rl_ends_preemption(events, function);
    if (preempted || (named == RL_NONE && top != RL_NONE)) {
        partners[end] = RL_STRAY;
        lane->strays += !preempted;
        return top;
    }
    if (top == RL_NONE)
        return top;
    lane->outer_ends += named != top;
    /* Where ends are known to go missing, one loss must not shift every later end by a rank. */
    if (events->damaged || lane->strays > 0 || lane->loses_ends) {
        for (guint32 lost = top; lane->loses_ends && lost != named; lost = partners[lost])
            rl_events_notice(events, RL_NOTICE_LOST_EXIT,
                             RL_ITEMS(&lane->edges, RlEdge)[lost].order);
        cut_off(events, lane, top, named, RL_NONE);
        top = named;
    }
    const guint32 caller = partners[top];
    partners[top] = end;
    return caller;
}

/* While a call is open its slot holds its caller's index, so the stack needs no memory. */
void rl_pair_edges(RlEvents *events, RlLane *lane, guint32 end)
{
    const guint32 first = (guint32)lane->partners.length, count = (guint32)lane->edges.length;
    guint32 *added = rl_array_extend(&lane->partners, end - first, sizeof *added);
    if (!rl_builder_need(events->builder, added != NULL) || rl_builder_error(events->builder))
        return;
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
        } else if (top != RL_NONE &&
                   (edge.function == edges[top].function || edge.function == RL_EDGE_UNNAMED)) {
            lane->matched += edge.function != RL_EDGE_UNNAMED;
            top = partners[top];
            partners[partners[i]] = i;
        } else {
            top = pair_odd_end(events, lane, i, top);
        }
    }
    lane->top = top;
}

static void finish_lane(RlEvents *events, RlLane *lane, gboolean afresh)
{
    if (afresh) {
        rl_array_clear(&lane->partners);
        lane->matched = lane->strays = lane->unended = lane->outer_ends = 0;
    }
    rl_pair_edges(events, lane, (guint32)lane->edges.length);
    if (!rl_builder_error(events->builder))
        cut_off(events, lane, lane->top, RL_NONE, RL_NONE);
}

int rl_compare_edges(gconstpointer a, gconstpointer b)
{
    const RlEdge *x = a, *y = b;
    return x->ns != y->ns ? RL_COMPARE(x->ns, y->ns) : RL_COMPARE(x->order, y->order);
}

void rl_pair_lane(RlEvents *events, RlLane *lane)
{
    const gboolean lossy = lane->kernel && events->losses.length > 0;
    if (lossy)
        rl_apply_losses(events, lane);
    if (lane->disordered)
        rl_array_sort(&lane->edges, sizeof(RlEdge), rl_compare_edges);
    finish_lane(events, lane, lossy || lane->disordered || events->damaged);
}

void rl_finish_pairing(RlEvents *events)
{
    guint64 matched = 0, strays = 0, unended = 0;
    for (guint i = 0; i < events->lanes->len; i++) {
        RlLane *lane = events->lanes->pdata[i];
        rl_pair_lane(events, lane);
        matched += lane->matched + lane->outer_ends;
        strays += lane->strays;
        unended += lane->unended;
    }
    /* Names were trusted so far. That was wrong if it left most ends and most calls unpaired, or a
     * call without an end for each stray: then the ends are only spelt differently. */
    const gboolean mostly_unpaired = matched <= MIN(strays, unended);
    for (guint i = 0; i < events->lanes->len; i++) {
        RlLane *lane = events->lanes->pdata[i];
        lane->ignore_names =
            lane->strays > 0 &&
            (mostly_unpaired || (lane->strays == lane->unended && !events->damaged));
        /* Ends that are only out of order leave no call open, while lost ones do. */
        lane->loses_ends =
            lane->outer_ends > 0 && lane->unended > 0 && !lane->ignore_names && !events->damaged;
        if (lane->ignore_names || lane->loses_ends)
            finish_lane(events, lane, TRUE);
    }
}
