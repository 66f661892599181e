/* Nests a lane's begin and end edges and its whole spans into calls. Edges keep the nesting that
 * their order gives them, even within one tick; spans are fitted around them by time.
 *
 * Of two spans that start together, the longer is the parent. Of two equal ones the first is,
 * unless the trace mostly has children before parents, as clang's do. An overlap of 1 ns is
 * taken for rounding. */
#include "events.h"

#define RELEASED_EDGES (1U << 20)
/* A start and a length that were rounded apart can put an end this much too late. */
#define ROUNDING_NS 1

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
    RlArray open;    /* Open */
    RlArray spilled; /* RlSpan: what did not fit on this track */
    guint nested;
} Nester;

static int compare_spans(gconstpointer a, gconstpointer b)
{
    const RlSpan *x = a, *y = b;
    if (x->start != y->start)
        return RL_COMPARE(x->start, y->start);
    return x->end != y->end ? RL_COMPARE(y->end, x->end) : RL_COMPARE(x->order, y->order);
}

/* Of equal spans, puts the last written outermost. Those of no length are siblings, and stay. */
static void reverse_equal_spans(RlArray *array)
{
    RlSpan *spans = array->data;
    for (gsize first = 0, next = 1; first < array->length; first = next++) {
        while (next < array->length && spans[next].start == spans[first].start &&
               spans[next].end == spans[first].end && spans[next].end > spans[next].start &&
               spans[next].end != RL_OPEN_END)
            next++;
        for (gsize a = first, b = next - 1; a < b; a++, b--) {
            const RlSpan span = spans[a];
            spans[a] = spans[b];
            spans[b] = span;
        }
    }
}

/* Most tools write a span when it ends, and so after those inside it. One pass from the back with a
 * stack puts such spans in order, and leaves the sort nothing to do. */
static gboolean sort_spans(RlArray *array, gboolean children_first)
{
    g_auto(RlArray) stack = {0};
    RlSpan *spans = array->data;
    gsize placed = array->length;
    for (gsize i = array->length; i-- > 0;) {
        const RlSpan span = spans[i], *waiting = stack.data;
        while (stack.length > 0 && compare_spans(&waiting[stack.length - 1], &span) > 0)
            spans[--placed] = waiting[--stack.length];
        if (!rl_array_append(&stack, &span, sizeof span))
            return FALSE;
    }
    while (stack.length > 0)
        spans[--placed] = RL_ITEMS(&stack, RlSpan)[--stack.length];
    rl_array_clear(&stack);
    rl_array_sort(array, sizeof(RlSpan), compare_spans);
    if (children_first)
        reverse_equal_spans(array);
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

static void attach_args(Nester *nester, const Item *item)
{
    const guint32 end = item->end == RL_NONE
                            ? rl_events_get(&nester->events->async_ends, item->span.order)
                            : RL_ITEMS(&nester->lane->edges, RlEdge)[item->end].order;
    rl_events_attach_args(nester->events, item->span.order, end);
}

/* For an item that outlasts the innermost call: if only rounding makes them overlap, shortens the
 * one that ends late. Returns the call that is then innermost, if any. */
G_NO_INLINE static const Open *undo_rounding(Nester *nester, const Item *item, gint64 *end)
{
    const Open *parent = leave_before(nester, item);
    while (parent && *end > parent->ns && parent->ns == item->span.start + ROUNDING_NS) {
        RL_ITEMS(&nester->open, Open)[nester->open.length - 1].ns = item->span.start;
        parent = leave_before(nester, item);
    }
    if (parent && *end == parent->ns + ROUNDING_NS)
        *end = parent->ns;
    return parent;
}

static gboolean is_cut_off(const Nester *nester, const Item *item)
{
    const RlMap *cut_off = &nester->events->cut_off;
    return rl_map_get(cut_off, item->span.order) != RL_NONE ||
           (item->end != RL_NONE &&
            rl_map_get(cut_off, RL_ITEMS(&nester->lane->edges, RlEdge)[item->end].order) !=
                RL_NONE);
}

static inline void nest_item(Nester *nester, const Item *item)
{
    RlEvents *events = nester->events;
    rl_events_pace(events, ++nester->nested);
    const Open *parent = leave_before(nester, item);
    const gboolean endless = item->span.end == RL_OPEN_END;
    gint64 end = !endless ? item->span.end : parent ? parent->ns : events->last_ns;
    const guint32 family = rl_span_family(events, nester->lane, &item->span);
    if (G_UNLIKELY(parent && end > parent->ns) && !nester->lane->async)
        parent = undo_rounding(nester, item, &end);
    if (parent && (end > parent->ns || family != parent->family)) {
        rl_builder_need(events->builder,
                        rl_array_append(&nester->spilled, &item->span, sizeof(RlSpan)));
        return;
    }
    if (events->args.length > 0)
        attach_args(nester, item);
    const gboolean unfinished = endless || (events->cut_off.count > 0 && is_cut_off(nester, item));
    const guint32 last_edge = endless && parent && parent->paired ? parent->end : item->end;
    const Open open = {end, last_edge, family, item->begin != RL_NONE, unfinished};
    if (rl_builder_need(events->builder, rl_array_append(&nester->open, &open, sizeof open)))
        rl_builder_put(events->builder, item->span.start, item->span.function);
}

/* Of two that start together the longer goes first; but zero-length edges keep their place. */
static gboolean goes_before(const RlSpan *span, const Item *paired)
{
    if (span->start != paired->span.start)
        return span->start < paired->span.start;
    return span->end > paired->span.end && paired->span.end > paired->span.start;
}

static void count_unpaired_end(const Nester *nester, const RlEdge *edge, gboolean stray)
{
    RlBuilder *builder = nester->events->builder;
    if (!stray) {
        rl_events_surplus_end(nester->events, nester->lane, edge->order);
        return;
    }
    const RlNoticeKind kind = rl_ends_preemption(nester->events, edge->function)
                                  ? RL_NOTICE_STRAY_END
                                  : RL_NOTICE_LOST_BEGINNING;
    RlNotice *notice = rl_builder_notice(builder, kind);
    rl_events_notice(nester->events, kind, edge->order);
    if (notice->location == edge->order) {
        g_free(notice->detail);
        notice->detail = g_strdup(rl_capture_function(rl_builder_capture(builder), edge->function));
    }
}

static void fill_track(Nester *nester)
{
    RlLane *lane = nester->lane;
    const RlEdge *edges = lane->edges.data;
    const RlSpan *spans = lane->spans.data;
    gsize next_span = 0;
    for (guint32 i = 0; i < lane->edges.length && !rl_builder_error(nester->events->builder); i++) {
        /* The track then grows into the memory that the edges leave. */
        if (i % RELEASED_EDGES == 0)
            rl_array_release(&lane->edges, i * sizeof *edges);
        const guint32 end = RL_ITEMS(&lane->partners, guint32)[i];
        if (edges[i].ends && end >= RL_STRAY && edges[i].function != RL_EDGE_LOSS)
            count_unpaired_end(nester, &edges[i], end == RL_STRAY);
        if (edges[i].ends)
            continue;
        const Item paired = {{edges[i].ns, end == RL_NONE ? RL_OPEN_END : edges[end].ns,
                              edges[i].function, edges[i].order},
                             i,
                             end};
        for (; next_span < lane->spans.length && goes_before(&spans[next_span], &paired);
             next_span++)
            nest_item(nester, &(Item){spans[next_span], RL_NONE, RL_NONE});
        nest_item(nester, &paired);
    }
    for (; next_span < lane->spans.length && !rl_builder_error(nester->events->builder);
         next_span++)
        nest_item(nester, &(Item){spans[next_span], RL_NONE, RL_NONE});
    leave_before(nester, NULL);
    rl_array_clear(&lane->edges);
    rl_array_clear(&lane->partners);
    rl_array_clear(&lane->spans);
}

static void begin_track(RlBuilder *builder, const RlLane *lane, const char *name)
{
    rl_builder_begin_track(builder, name, lane->async);
    rl_builder_set_gpu(builder, lane->gpu);
    rl_builder_set_process(builder, lane->pid ? g_str_hash(lane->pid) : 0);
}

void rl_nest_lane(RlEvents *events, RlLane *lane, guint64 *budget)
{
    RlBuilder *builder = events->builder;
    if (lane->edges.length + lane->spans.length + lane->instants.length == 0)
        return;
    Nester nester = {.events = events, .lane = lane};
    const gboolean children_first = events->children_first && !lane->async;
    lane->track = rl_builder_capture(builder)->tracks->len;
    begin_track(builder, lane, lane->name);
    rl_builder_take_instants(builder, &lane->instants);
    rl_builder_need(builder, sort_spans(&lane->spans, children_first));
    fill_track(&nester);
    rl_builder_take_marks(builder, &lane->gaps, &lane->flushes);

    g_auto(RlArray) further = {0};
    for (gsize i = 0; !lane->async && i < nester.spilled.length; i++)
        rl_events_notice(events, RL_NOTICE_OVERLAP, RL_ITEMS(&nester.spilled, RlSpan)[i].order);
    rl_builder_need(builder, sort_spans(&nester.spilled, children_first));
    rl_deal_spans(events, lane, &nester.spilled, &further, budget);
    rl_array_clear(&nester.spilled);
    for (gsize i = 0; i < further.length; i++) {
        g_autofree char *name = g_strdup_printf("%s #%" G_GSIZE_FORMAT, lane->name, i + 2);
        if (rl_events_count_name(events, strlen(name)))
            begin_track(builder, lane, name);
        lane->spans = RL_ITEMS(&further, RlArray)[i];
        fill_track(&nester);
    }
    rl_array_clear(&nester.open);
}
