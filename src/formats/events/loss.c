/* While one CPU's events are missing, a thread that moves between CPUs has its beginnings paired
 * with the ends of other calls. So the calls in such a stretch are left out. */
#include "events.h"

void rl_events_add_loss(RlEvents *events, RlLoss loss)
{
    const RlLoss *losses = events->losses.data;
    while (events->losses.length > 0 && losses[events->losses.length - 1].before > loss.after) {
        const RlLoss *last = &losses[--events->losses.length];
        if (last->after < loss.after)
            loss = (RlLoss){last->after, loss.before, last->ns};
    }
    rl_builder_need(events->builder, rl_array_append(&events->losses, &loss, sizeof loss));
}

const RlLoss *rl_next_loss(const RlEvents *events, const RlLane *lane, guint32 order)
{
    if (!lane->kernel || !events->losses.data)
        return NULL;
    const gsize next = rl_array_search(&events->losses, sizeof(RlLoss), order);
    const RlLoss *losses = events->losses.data;
    if (next > 0 && order < losses[next - 1].before)
        return &losses[next - 1];
    return next < events->losses.length ? &losses[next] : NULL;
}

void rl_apply_losses(RlEvents *events, RlLane *lane)
{
    RlArray kept = {0};
    const RlEdge *edges = lane->edges.data;
    for (gsize i = 0; i < lane->edges.length && !rl_builder_error(events->builder); i++) {
        const RlLoss *loss = rl_next_loss(events, lane, edges[i].order);
        if (loss && loss->after < edges[i].order)
            continue;
        rl_builder_need(events->builder, rl_array_append(&kept, &edges[i], sizeof *edges));
        if (loss && (i + 1 == lane->edges.length || edges[i + 1].order > loss->after)) {
            const RlEdge cut =
                rl_edge(MAX(edges[i].ns, loss->ns), RL_EDGE_LOSS, TRUE, loss->before);
            events->last_ns = MAX(events->last_ns, cut.ns);
            lane->disordered |= i + 1 < lane->edges.length && edges[i + 1].ns < cut.ns;
            rl_builder_need(events->builder, rl_array_append(&kept, &cut, sizeof cut));
        }
    }
    rl_array_clear(&lane->edges);
    lane->edges = kept;
}

/* Pairs the edges of `from`, and gives their calls to `to` as whole spans. */
static void move_as_spans(RlEvents *events, RlLane *from, RlLane *to)
{
    rl_pair_lane(events, from);
    const RlEdge *edges = from->edges.data;
    for (gsize i = 0; i < from->edges.length && !rl_builder_error(events->builder); i++) {
        const guint32 partner = RL_ITEMS(&from->partners, guint32)[i];
        if (!edges[i].ends)
            rl_events_add_span(events, to,
                               (RlSpan){edges[i].ns,
                                        partner == RL_NONE ? RL_OPEN_END : edges[partner].ns,
                                        edges[i].function, edges[i].order});
        else if (partner >= RL_STRAY && edges[i].function != RL_EDGE_LOSS)
            rl_events_surplus_end(events, from, edges[i].order);
    }
    rl_array_clear(&from->edges);
}

void rl_events_move_lane(RlEvents *events, RlLane *from, RlLane *to)
{
    if (to->edges.length > 0) {
        move_as_spans(events, from, to);
    } else {
        rl_array_clear(&to->edges);
        to->edges = from->edges;
        to->kernel = from->kernel;
        to->disordered = TRUE;
        from->edges = (RlArray){0};
    }
    rl_builder_need(events->builder, rl_array_append_all(&to->instants, from->instants.data,
                                                         from->instants.length, sizeof(RlInstant)));
    rl_array_clear(&from->partners);
    rl_array_clear(&from->instants);
}

void rl_events_surplus_end(RlEvents *events, const RlLane *lane, guint32 order)
{
    if (!lane->kernel || events->losses.length == 0 ||
        order < RL_ITEMS(&events->losses, RlLoss)->before)
        rl_events_notice(events, RL_NOTICE_SURPLUS_EXIT, order);
}
