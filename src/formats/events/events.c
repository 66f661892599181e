#include "events.h"

#define MAX_KINDS_NAMED 6U
#define PAIRED_AT_ONCE 1024U
/* How many tracks may be tried for overlapping spans before the trace is refused. */
#define SPARE_TRIES 500000000U
#define TRIES_PER_SPAN ((guint64)1024)

typedef struct {
    RlEdge edge;
    guint32 family;
    RlLane *lane;
} AsyncEdge;

static void free_lane(gpointer data)
{
    RlLane *lane = data;
    rl_array_clear(&lane->edges);
    rl_array_clear(&lane->partners);
    rl_array_clear(&lane->spans);
    rl_array_clear(&lane->instants);
    g_free(lane->name);
    g_free(lane);
}

void rl_events_init(RlEvents *events, const RlReading *reading, RlPlaceUnit unit)
{
    *events = (RlEvents){.builder = reading->builder,
                         .progress = reading->progress,
                         .unit = unit,
                         .last_ns = -RL_MAX_TICK,
                         .lanes = g_ptr_array_new_with_free_func(free_lane)};
    rl_names_init(&events->lane_keys);
    rl_names_init(&events->series_keys);
    rl_names_init(&events->family_keys);
    rl_names_init(&events->kinds_not_shown);
    rl_map_init(&events->families);
    rl_map_init(&events->cut_off);
}

void rl_events_clear(RlEvents *events)
{
    rl_names_clear(&events->lane_keys);
    rl_names_clear(&events->series_keys);
    rl_names_clear(&events->family_keys);
    rl_names_clear(&events->kinds_not_shown);
    rl_map_clear(&events->families);
    rl_map_clear(&events->cut_off);
    rl_array_clear(&events->losses);
    g_ptr_array_unref(events->lanes);
    rl_array_clear(&events->async_edges);
    rl_array_clear(&events->args);
}

static guint32 intern(RlEvents *events, RlNames *names, const char *text, gsize length)
{
    const guint32 number = rl_names_add(names, text, MIN(length, RL_MAX_NAME_BYTES));
    rl_builder_need(events->builder, number != RL_NONE);
    return number;
}

RlLane *rl_events_lane(RlEvents *events, const char *key, gsize length)
{
    const guint32 number = intern(events, &events->lane_keys, key, length);
    if (number >= RL_MAX_TRACKS)
        rl_builder_refuse(events->builder, _("tracks"), RL_MAX_TRACKS);
    if (rl_builder_error(events->builder))
        return NULL;
    if (number == events->lanes->len)
        g_ptr_array_add(events->lanes, g_new0(RlLane, 1));
    return events->lanes->pdata[number];
}

void rl_events_add_edge(RlEvents *events, RlLane *lane, RlEdge edge)
{
    const gsize count = lane->edges.length;
    events->last_ns = MAX(events->last_ns, edge.ns);
    lane->disordered |= count > 0 && edge.ns < RL_ITEMS(&lane->edges, RlEdge)[count - 1].ns;
    if (G_UNLIKELY(!rl_array_append(&lane->edges, &edge, sizeof edge)))
        rl_builder_need(events->builder, FALSE);
    else if (count - lane->partners.length == PAIRED_AT_ONCE && !lane->disordered)
        rl_pair_edges(events, lane, (guint32)count);
}

void rl_events_add_span(RlEvents *events, RlLane *lane, RlSpan span)
{
    events->last_ns = MAX(events->last_ns, span.end == RL_OPEN_END ? span.start : span.end);
    rl_builder_need(events->builder, rl_array_append(&lane->spans, &span, sizeof span));
}

void rl_events_add_async(RlEvents *events, RlLane *lane, const char *family, RlEdge edge)
{
    const AsyncEdge async = {edge, intern(events, &events->family_keys, family, strlen(family)),
                             lane};
    lane->async = TRUE;
    events->last_ns = MAX(events->last_ns, edge.ns);
    rl_builder_need(events->builder, rl_array_append(&events->async_edges, &async, sizeof async));
}

void rl_events_add_instant(RlEvents *events, RlLane *lane, gint64 ns, const char *name,
                           gsize length)
{
    const guint32 label = intern(events, &rl_builder_facts(events->builder)->labels, name, length);
    events->last_ns = MAX(events->last_ns, ns);
    rl_builder_need(events->builder, RL_APPEND(&lane->instants, RlInstant, ns, label));
}

void rl_events_add_sample(RlEvents *events, const char *name, gint64 ns, double value)
{
    GPtrArray *all = rl_builder_facts(events->builder)->series;
    const guint32 number = intern(events, &events->series_keys, name, strlen(name));
    if (number >= RL_MAX_TRACKS)
        rl_builder_refuse(events->builder, _("counters"), RL_MAX_TRACKS);
    if (rl_builder_error(events->builder))
        return;
    if (number == all->len) {
        const RlSeries first = {.name = g_strdup(rl_names_get(&events->series_keys, number)),
                                .lowest = value,
                                .highest = value};
        g_ptr_array_add(all, g_memdup2(&first, sizeof first));
    }
    RlSeries *series = all->pdata[number];
    series->lowest = MIN(series->lowest, value);
    series->highest = MAX(series->highest, value);
    events->last_ns = MAX(events->last_ns, ns);
    rl_builder_need(events->builder, RL_APPEND(&series->samples, RlSample, ns, value));
}

void rl_events_add_args(RlEvents *events, guint32 order, const char *text, gsize length)
{
    const guint32 label = intern(events, &rl_builder_facts(events->builder)->labels, text, length);
    rl_builder_need(events->builder, RL_APPEND(&events->args, RlArgs, order, label));
}

void rl_events_notice(RlEvents *events, RlNoticeKind kind, guint32 order)
{
    rl_notice_count(rl_builder_notice(events->builder, kind), events->unit, order);
}

void rl_events_skip(RlEvents *events, guint32 order, const char *kind, gsize length)
{
    rl_events_notice(events, RL_NOTICE_NOT_SHOWN, order);
    if (rl_names_count(&events->kinds_not_shown) <= MAX_KINDS_NAMED)
        intern(events, &events->kinds_not_shown, kind, MIN(length, 40));
}

static void name_kinds_not_shown(RlEvents *events)
{
    const guint32 count = rl_names_count(&events->kinds_not_shown);
    GString *kinds = g_string_new(NULL);
    for (guint32 i = 0; i < count; i++)
        g_string_append_printf(kinds, "%s%s", i ? ", " : "",
                               i < MAX_KINDS_NAMED ? rl_names_get(&events->kinds_not_shown, i)
                                                   : "…");
    rl_builder_notice(events->builder, RL_NOTICE_NOT_SHOWN)->detail =
        g_string_free(kinds, count == 0);
}

int rl_compare_edges(gconstpointer a, gconstpointer b)
{
    const RlEdge *x = a, *y = b;
    return x->ns != y->ns ? RL_COMPARE(x->ns, y->ns) : RL_COMPARE(x->order, y->order);
}

static int compare_async(gconstpointer a, gconstpointer b)
{
    const AsyncEdge *x = a, *y = b;
    return x->family != y->family ? RL_COMPARE(x->family, y->family) : rl_compare_edges(a, b);
}

/* `end` is NULL if none came. */
static void add_async_span(RlEvents *events, const AsyncEdge *begin, const RlEdge *end)
{
    RlSpan span = {begin->edge.ns, end ? end->ns : RL_OPEN_END, begin->edge.function,
                   begin->edge.order};
    const RlLoss *loss = end ? NULL : rl_next_loss(events, begin->lane, span.order);
    if (loss) {
        span.end = MAX(span.start, loss->ns);
        rl_builder_need(events->builder, rl_map_set(&events->cut_off, span.order, TRUE));
    }
    rl_builder_need(events->builder, rl_map_set(&events->families, span.order, begin->family));
    rl_events_add_span(events, begin->lane, span);
}

/* Whether `next` may still end the span that `begin` opened. */
static gboolean continues(const RlEvents *events, const AsyncEdge *begin, const AsyncEdge *next)
{
    return begin->family == next->family && rl_next_loss(events, begin->lane, begin->edge.order) ==
                                                rl_next_loss(events, next->lane, next->edge.order);
}

/* An end closes the innermost open span of its family that it names, or else the innermost. */
static gsize find_async_begin(const AsyncEdge *open, gsize depth, const RlEdge *end)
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
    rl_array_sort(&events->async_edges, sizeof(AsyncEdge), compare_async);
    AsyncEdge *edges = events->async_edges.data;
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

/* Instants and samples both begin with their time. */
static int compare_times(gconstpointer a, gconstpointer b)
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
            rl_array_sort(&lane->instants, sizeof(RlInstant), compare_times);
            budget += TRIES_PER_SPAN * (lane->edges.length + lane->spans.length);
            rl_nest_lane(events, lane, &budget);
        }
    }
    for (guint i = 0; i < rl_builder_facts(builder)->series->len; i++) {
        RlSeries *series = rl_builder_facts(builder)->series->pdata[i];
        rl_array_sort(&series->samples, sizeof(RlSample), compare_times);
    }
}
