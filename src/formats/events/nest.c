/* Nests a lane's begin and end edges and its whole spans into calls. Edges keep the nesting that
 * their order gives them, even within one tick; spans are fitted around them by time. */
#include "events.h"

#define CANCEL_CHECK_CALLS 4096U
#define RELEASED_EDGES (1U << 20)

typedef struct {
    RlSpan span;
    guint32 begin, end; /* indices of its edges; `begin` is RL_NONE for a whole span */
} Item;

typedef struct {
    gint64 ns;
    guint32 end; /* as in Item */
    guint32 family;
    gboolean paired, unfinished;
} Open;

typedef struct {
    RlEvents *events;
    RlLane *lane;
    RlColumn open;    /* Open */
    RlColumn spilled; /* RlSpan: what did not fit on this track */
    guint placed;
} Nester;

static int compare_spans(gconstpointer a, gconstpointer b)
{
    const RlSpan *x = a, *y = b;
    if (x->start != y->start)
        return RL_COMPARE(x->start, y->start);
    return x->end != y->end ? RL_COMPARE(y->end, x->end) : RL_COMPARE(x->order, y->order);
}

/* Most tools write a span when it ends, and so after those inside it. One pass from the back with a
 * stack puts such spans in order, and leaves the sort nothing to do. */
static gboolean sort_spans(RlColumn *column)
{
    g_auto(RlColumn) stack = {0};
    RlSpan *spans = column->data;
    gsize placed = column->length;
    for (gsize i = column->length; i-- > 0;) {
        const RlSpan span = spans[i], *waiting = stack.data;
        while (stack.length > 0 && compare_spans(&waiting[stack.length - 1], &span) > 0)
            spans[--placed] = waiting[--stack.length];
        if (!rl_column_append(&stack, &span, sizeof span))
            return FALSE;
    }
    while (stack.length > 0)
        spans[--placed] = RL_ITEMS(&stack, RlSpan)[--stack.length];
    rl_column_clear(&stack);
    rl_column_sort(column, sizeof(RlSpan), compare_spans);
    return TRUE;
}

/* Leaves the calls that end before `item` begins, or all of them. Returns the one that is then
 * innermost, if any. */
static inline const Open *leave_before(Nester *nester, const Item *item)
{
    for (; nester->open.length > 0; nester->open.length--) {
        const Open *top = &RL_ITEMS(&nester->open, Open)[nester->open.length - 1];
        if (item &&
            (top->ns > item->span.start || (top->ns == item->span.start && item->begin != RL_NONE &&
                                            top->paired && top->end > item->begin)))
            return top;
        if (top->unfinished)
            rl_builder_abandon(nester->events->builder, top->ns);
        else
            rl_builder_put(nester->events->builder, top->ns, RL_LEAVE);
    }
    return NULL;
}

static guint32 find_args(const RlEvents *events, guint32 order)
{
    const gsize at = rl_column_search(&events->args, sizeof(RlArgs), order);
    const RlArgs *args = events->args.data;
    return at < events->args.length && args[at].record == order ? args[at].label : RL_NONE;
}

static void attach_args(Nester *nester, const Item *item)
{
    RlBuilder *builder = nester->events->builder;
    RlNames *labels = &builder->capture->facts->labels;
    guint32 label = find_args(nester->events, item->span.order);
    const guint32 at_end =
        item->end == RL_NONE
            ? RL_NONE
            : find_args(nester->events, RL_ITEMS(&nester->lane->edges, RlEdge)[item->end].order);
    if (label == RL_NONE) {
        label = at_end;
    } else if (at_end != RL_NONE && at_end != label) {
        g_autofree char *both =
            g_strjoin(" ", rl_names_get(labels, label), rl_names_get(labels, at_end), NULL);
        label = rl_names_add(labels, both, strlen(both));
    }
    if (label != RL_NONE)
        rl_builder_need(builder,
                        RL_APPEND(&builder->track->args, RlArgs, builder->track->n_records, label));
}

static inline void place(Nester *nester, const Item *item)
{
    RlEvents *events = nester->events;
    if (G_UNLIKELY(++nester->placed % CANCEL_CHECK_CALLS == 0) && !events->builder->error)
        rl_job_check(events->job, &events->builder->error);
    const Open *parent = leave_before(nester, item);
    const gboolean unfinished = item->span.end == RL_OPEN_END;
    const gint64 end = !unfinished ? item->span.end : parent ? parent->ns : events->last_ns;
    const guint32 family =
        nester->lane->async ? rl_map_get(&events->families, item->span.order) : 0;
    if (parent && (end > parent->ns || family != parent->family)) {
        rl_builder_need(events->builder,
                        rl_column_append(&nester->spilled, &item->span, sizeof(RlSpan)));
        return;
    }
    if (events->args.length > 0)
        attach_args(nester, item);
    if (RL_APPEND(&nester->open, Open, end, item->end, family, item->begin != RL_NONE, unfinished))
        rl_builder_put(events->builder, item->span.start, item->span.function);
    else
        rl_builder_need(events->builder, FALSE);
}

/* Of two that start together the longer goes first; but zero-length edges keep their place. */
static gboolean goes_before(const RlSpan *span, const Item *paired)
{
    if (span->start != paired->span.start)
        return span->start < paired->span.start;
    return span->end > paired->span.end && paired->span.end > paired->span.start;
}

static void fill_track(Nester *nester)
{
    RlLane *lane = nester->lane;
    const RlEdge *edges = lane->edges.data;
    const RlSpan *spans = lane->spans.data;
    gsize next_span = 0;
    for (guint32 i = 0; i < lane->edges.length && !nester->events->builder->error; i++) {
        /* The track then grows into the memory that the edges leave. */
        if (i % RELEASED_EDGES == 0)
            rl_column_release(&lane->edges, i * sizeof *edges);
        const guint32 end = RL_ITEMS(&lane->partners, guint32)[i];
        if (edges[i].ends && end == RL_NONE)
            rl_events_notice(nester->events, RL_NOTICE_SURPLUS_EXIT, edges[i].order);
        if (edges[i].ends)
            continue;
        const Item paired = {{edges[i].ns, end == RL_NONE ? RL_OPEN_END : edges[end].ns,
                              edges[i].function, edges[i].order},
                             i,
                             end};
        for (; next_span < lane->spans.length && goes_before(&spans[next_span], &paired);
             next_span++)
            place(nester, &(Item){spans[next_span], RL_NONE, RL_NONE});
        place(nester, &paired);
    }
    for (; next_span < lane->spans.length && !nester->events->builder->error; next_span++)
        place(nester, &(Item){spans[next_span], RL_NONE, RL_NONE});
    leave_before(nester, NULL);
}

void rl_nest_lane(RlEvents *events, RlLane *lane, guint64 *budget)
{
    RlBuilder *builder = events->builder;
    Nester nester = {.events = events, .lane = lane};
    rl_finish_pairing(events, lane);
    for (guint part = 1;
         !builder->error && lane->edges.length + lane->spans.length + lane->instants.length > 0;
         part++) {
        g_autofree char *name =
            part == 1 ? g_strdup(lane->name) : g_strdup_printf("%s #%u", lane->name, part);
        rl_builder_begin_track(builder, name, lane->async);
        builder->track->instants = lane->instants;
        lane->instants = (RlColumn){0};
        rl_builder_need(builder, sort_spans(&lane->spans));
        fill_track(&nester);
        rl_column_clear(&lane->edges);
        rl_column_clear(&lane->partners);
        rl_column_clear(&lane->spans);
        lane->spans = nester.spilled;
        nester.spilled = (RlColumn){0};
        for (gsize i = 0; part == 1 && !lane->async && i < lane->spans.length; i++)
            rl_events_notice(events, RL_NOTICE_OVERLAP, RL_ITEMS(&lane->spans, RlSpan)[i].order);
        if (lane->spans.length > *budget && !builder->error)
            g_set_error_literal(
                &builder->error, RL_ERROR, RL_ERROR_LIMIT,
                _("Too many spans overlap at once: they would need thousands of tracks."));
        *budget -= MIN(*budget, lane->spans.length);
    }
    rl_column_clear(&nester.open);
}
