/* Once every event is gathered: pairs the async edges, and has each lane nested. */
#include "events.h"

/* How many tracks may be tried for overlapping spans before the trace is refused. */
#define SPARE_TRIES 500000000U
#define TRIES_PER_SPAN ((guint64)1024)

static int compare_async(gconstpointer a, gconstpointer b)
{
    const RlAsyncEdge *x = a, *y = b;
    return x->family != y->family ? RL_COMPARE(x->family, y->family) : rl_compare_edges(a, b);
}

/* `end` is NULL if none came. */
static void add_async_span(RlEvents *events, const RlAsyncEdge *begin, const RlEdge *end)
{
    RlSpan span = {begin->edge.ns, end ? end->ns : RL_OPEN_END, begin->edge.function,
                   begin->edge.order};
    const RlLoss *loss = end ? NULL : rl_next_loss(events, begin->lane, span.order);
    if (loss) {
        span.end = MAX(span.start, loss->ns);
        rl_builder_need(events->builder, rl_map_set(&events->cut_off, span.order, TRUE));
    }
    rl_builder_need(events->builder, rl_map_set(&events->families, span.order, begin->family));
    if (end && rl_events_find_args(events, end->order) != RL_NONE)
        rl_builder_need(events->builder, rl_map_set(&events->async_ends, span.order, end->order));
    rl_events_add_span(events, begin->lane, span);
}

/* Whether `next` may still end the span that `begin` opened. */
static gboolean continues(const RlEvents *events, const RlAsyncEdge *begin, const RlAsyncEdge *next)
{
    return begin->family == next->family && rl_next_loss(events, begin->lane, begin->edge.order) ==
                                                rl_next_loss(events, next->lane, next->edge.order);
}

/* An end closes the innermost open span of its family that it names, or else the innermost. */
static gsize find_async_begin(const RlAsyncEdge *open, gsize depth, const RlEdge *end)
{
    enum {
        SEARCHED = 64
    };
    for (gsize i = depth; i > 0 && depth - i < SEARCHED; i--)
        if (open[i - 1].edge.function == end->function)
            return i - 1;
    return depth - 1;
}

static void pair_async_edges(RlEvents *events)
{
    rl_array_sort(&events->async_edges, sizeof(RlAsyncEdge), compare_async);
    RlAsyncEdge *edges = events->async_edges.data;
    /* The stack of open spans reuses the edges already passed. */
    gsize depth = 0;
    for (gsize i = 0; i <= events->async_edges.length; i++) {
        const gboolean at_end = i == events->async_edges.length;
        while (depth > 0 && (at_end || !continues(events, &edges[0], &edges[i])))
            add_async_span(events, &edges[--depth], NULL);
        if (at_end)
            break;
        const RlLoss *loss = rl_next_loss(events, edges[i].lane, edges[i].edge.order);
        if (loss && loss->after < edges[i].edge.order)
            continue;
        if (!edges[i].edge.ends) {
            /* Android starts a span again while it is open, and finishes it once. */
            if (!edges[i].lane->kernel || depth == 0 ||
                edges[depth - 1].edge.function != edges[i].edge.function)
                edges[depth++] = edges[i];
        } else if (depth == 0) {
            rl_events_surplus_end(events, edges[i].lane, edges[i].edge.order);
        } else {
            const gsize begin = find_async_begin(edges, depth, &edges[i].edge);
            add_async_span(events, &edges[begin], &edges[i].edge);
            memmove(edges + begin, edges + begin + 1, (--depth - begin) * sizeof *edges);
        }
    }
    rl_array_clear(&events->async_edges);
}

static void name_kinds_not_shown(RlEvents *events)
{
    const guint32 count = rl_names_count(&events->kinds_not_shown);
    GString *kinds = g_string_new(NULL);
    for (guint32 i = 0; i < count; i++)
        g_string_append_printf(kinds, "%s%s", i ? ", " : "",
                               i < RL_MAX_KINDS_NAMED ? rl_names_get(&events->kinds_not_shown, i)
                                                      : "…");
    rl_builder_notice(events->builder, RL_NOTICE_NOT_SHOWN)->detail =
        g_string_free(kinds, count == 0);
}

int rl_compare_times(gconstpointer a, gconstpointer b)
{
    return RL_COMPARE(*(const gint64 *)a, *(const gint64 *)b);
}

static gboolean encloses(const RlSpan *outer, const RlSpan *inner)
{
    return outer->start <= inner->start && inner->start < inner->end && inner->end <= outer->end;
}

/* Neighbours in the file vote. Two equal spans enclose each other, and so cancel out. */
static gboolean children_come_first(const RlEvents *events)
{
    gint64 votes = 0;
    for (guint number = 0; number < events->lanes->len; number++) {
        const RlLane *lane = events->lanes->pdata[number];
        const RlSpan *spans = lane->spans.data;
        for (gsize i = 1; i < lane->spans.length; i++)
            votes += encloses(&spans[i], &spans[i - 1]) - encloses(&spans[i - 1], &spans[i]);
    }
    return votes > 0;
}

void rl_events_build(RlEvents *events)
{
    RlBuilder *builder = events->builder;
    if (rl_builder_error(builder))
        return;
    name_kinds_not_shown(events);
    events->children_first = children_come_first(events);
    pair_async_edges(events);
    rl_finish_pairing(events);
    guint64 budget = SPARE_TRIES;
    for (gboolean async = FALSE; async <= TRUE; async++) {
        for (guint i = 0; i < events->lanes->len && !rl_builder_error(builder); i++) {
            RlLane *lane = events->lanes->pdata[i];
            if (lane->async != async)
                continue;
            rl_array_sort(&lane->instants, sizeof(RlInstant), rl_compare_times);
            budget += TRIES_PER_SPAN * (lane->edges.length + lane->spans.length);
            rl_nest_lane(events, lane, &budget);
        }
    }
    for (guint i = 0; i < rl_builder_facts(builder)->series->len; i++) {
        RlSeries *series = rl_builder_facts(builder)->series->pdata[i];
        rl_array_sort(&series->samples, sizeof(RlSample), rl_compare_times);
    }
}
