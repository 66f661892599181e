/* Gathers the edges of async spans by family, and pairs them. Without a chain for each family,
 * reading them takes 90% longer. */
#include "events.h"

#define FIRST_SLOTS 1024U
#define SEARCHED_SPANS 64U

typedef struct {
    RlEdge edge;
    guint32 next; /* of its family, or RL_NONE */
    guint32 lane : 31;
    guint32 first : 1;
} Edge;

static char *key_at(const RlAsyncEdges *async, gsize start)
{
    return RL_ITEMS(&async->keys, char) + start + sizeof(guint32);
}

/* The slot where a search for `key` begins. */
static gsize first_slot(const RlEvents *events, const char *key, gsize length)
{
    const guint64 hash = rl_hash_bytes(key, length, events->multiplier) * events->multiplier;
    return (gsize)(hash >> (64 - g_bit_storage(events->async.slots.length - 1)));
}

static gboolean grow_slots(RlEvents *events)
{
    RlAsyncEdges *async = &events->async;
    const gsize count = MAX(2 * async->slots.length, FIRST_SLOTS);
    rl_array_clear(&async->slots);
    guint32 *slots = rl_array_extend(&async->slots, count, sizeof *slots);
    if (!slots)
        return FALSE;
    memset(slots, 0xff, count * sizeof *slots);
    for (gsize start = 0; start < async->keys.length;) {
        const gsize length = strlen(key_at(async, start));
        gsize at = first_slot(events, key_at(async, start), length);
        while (slots[at] != RL_NONE)
            at = (at + 1) & (count - 1);
        slots[at] = (guint32)start;
        start += sizeof(guint32) + length + 1;
    }
    return TRUE;
}

/* Where the index of the family's last edge is kept, unaligned: RL_NONE in a new family. NULL when
 * memory runs out. */
static char *find_family(RlEvents *events, const char *key)
{
    RlAsyncEdges *async = &events->async;
    if (2 * async->n_families >= async->slots.length && !grow_slots(events))
        return NULL;
    const gsize length = strlen(key), start = async->keys.length;
    guint32 *slots = async->slots.data;
    gsize at = first_slot(events, key, length);
    for (; slots[at] != RL_NONE; at = (at + 1) & (async->slots.length - 1))
        if (g_str_equal(key_at(async, slots[at]), key))
            return RL_ITEMS(&async->keys, char) + slots[at];
    char *family =
        start < RL_NONE ? rl_array_extend(&async->keys, sizeof(guint32) + length + 1, 1) : NULL;
    if (!family)
        return NULL;
    slots[at] = (guint32)start;
    async->n_families++;
    memcpy(key_at(async, start), key, length + 1);
    return memcpy(family, &(guint32){RL_NONE}, sizeof(guint32));
}

void rl_events_add_async(RlEvents *events, RlLane *lane, const char *family, RlEdge edge)
{
    RlArray *edges = &events->async.edges;
    const guint32 index = (guint32)edges->length;
    char *kept = find_family(events, family);
    Edge *added = kept ? rl_array_extend(edges, 1, sizeof *added) : NULL;
    if (!rl_builder_need(events->builder, added != NULL))
        return;
    guint32 last;
    memcpy(&last, kept, sizeof last);
    memcpy(kept, &index, sizeof index);
    *added = (Edge){edge, RL_NONE, lane->number % RL_MAX_TRACKS, last == RL_NONE};
    if (last != RL_NONE)
        RL_ITEMS(edges, Edge)[last].next = index;
    lane->async = TRUE;
    events->last_ns = MAX(events->last_ns, edge.ns);
}

static RlLane *lane_of(const RlEvents *events, const Edge *edge)
{
    return events->lanes->pdata[edge->lane];
}

static const RlLoss *next_loss(const RlEvents *events, const Edge *edge)
{
    return events->losses.length > 0 ? rl_next_loss(events, lane_of(events, edge), edge->edge.order)
                                     : NULL;
}

/* `end` is NULL if none came. */
static void add_span(RlEvents *events, guint32 family, const Edge *begin, const RlEdge *end)
{
    RlSpan span = {begin->edge.ns, end ? end->ns : RL_OPEN_END, begin->edge.function,
                   begin->edge.order};
    const RlLoss *loss = end ? NULL : next_loss(events, begin);
    if (loss)
        span.end = MAX(span.start, loss->ns);
    if (loss || (end && end->function == RL_EDGE_LOSS))
        rl_builder_need(events->builder, rl_map_set(&events->cut_off, span.order, TRUE));
    rl_events_set(events, &events->families, span.order, family);
    if (end && rl_events_get(&events->args, end->order) != RL_NONE)
        rl_events_set(events, &events->async_ends, span.order, end->order);
    rl_events_add_span(events, lane_of(events, begin), span);
}

/* An end closes the innermost open span of its family that it names, or else the innermost. */
static gsize find_begin(const Edge *open, gsize depth, const RlEdge *end)
{
    for (gsize i = depth; i > 0 && depth - i < SEARCHED_SPANS; i--)
        if (open[i - 1].edge.function == end->function)
            return i - 1;
    return depth - 1;
}

/* The stack of open spans reuses the edges already passed. */
static void pair_family(RlEvents *events, guint32 family, Edge *edges, gsize count)
{
    gsize depth = 0;
    for (gsize i = 0; i < count; i++) {
        const RlLoss *loss = next_loss(events, &edges[i]);
        while (depth > 0 && next_loss(events, &edges[0]) != loss)
            add_span(events, family, &edges[--depth], NULL);
        if (loss && loss->after < edges[i].edge.order)
            continue;
        if (!edges[i].edge.ends) {
            /* Android starts a span again while it is open, and finishes it once. */
            if (!lane_of(events, &edges[i])->kernel || depth == 0 ||
                edges[depth - 1].edge.function != edges[i].edge.function)
                edges[depth++] = edges[i];
        } else if (edges[i].edge.function == RL_EDGE_LOSS) {
            while (depth > 0)
                add_span(events, family, &edges[--depth], &edges[i].edge);
        } else if (depth == 0) {
            rl_events_surplus_end(events, lane_of(events, &edges[i]), edges[i].edge.order);
        } else {
            const gsize begin = find_begin(edges, depth, &edges[i].edge);
            add_span(events, family, &edges[begin], &edges[i].edge);
            memmove(edges + begin, edges + begin + 1, (--depth - begin) * sizeof *edges);
        }
    }
    while (depth > 0)
        add_span(events, family, &edges[--depth], NULL);
}

void rl_pair_async_edges(RlEvents *events)
{
    RlAsyncEdges *async = &events->async;
    rl_array_clear(&async->keys);
    rl_array_clear(&async->slots);
    const Edge *edges = async->edges.data;
    g_auto(RlArray) own = {0};
    for (guint32 first = 0; first < async->edges.length; first++) {
        if (!edges[first].first)
            continue;
        own.length = 0;
        guint32 at = first;
        while (at != RL_NONE && rl_array_append(&own, &edges[at], sizeof *edges))
            at = edges[at].next;
        if (!rl_builder_need(events->builder, at == RL_NONE))
            break;
        rl_array_sort(&own, sizeof *edges, rl_compare_edges);
        pair_family(events, first, own.data, own.length);
    }
    rl_array_clear(&async->edges);
}
