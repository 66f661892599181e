/* Learns a call graph from mixed nesting. An edge counts the parent's calls that have it: counting
 * children would let one call that another thread ran beneath vouch for itself thousands of times.
 */
#include "call-graph.h"

#include <math.h>

/* What a quarter of a function's calls do is usual. */
#define USUAL_SHARE 0.25F
#define UNLIKELY_COST 20.0F
#define IMPOSSIBLE_COST 40.0F
/* Fewer calls do not show that a wait has a callee, or that the driver calls its own API. */
#define FEWEST_PROOFS 3U

/* In an edge's `child`: the parent ended after that one. */
#define ENDS (1U << 31)

typedef struct {
    guint32 parent, child;
    guint32 calls;
    guint32 late_calls;          /* that have it only after their last wait */
    guint32 seen_at, counted_in; /* where the latest child enters, and the latest parent counted */
    float cost;
} Edge;

typedef struct {
    guint32 function, enter, last;
    guint32 undisturbed; /* the last record before its first pause or wait, or RL_NONE */
    guint32 children;    /* where its own begin in the learner's */
} Open;

typedef struct {
    guint32 edge, record;
} Child;

typedef struct {
    RlCallGraph *graph;
    Open *open;
    guint32 depth;
    guint32 last_pause, last_wait, last_api; /* records */
    RlArray children;                        /* Child: of the open calls, not yet counted */
    guint32 *between_waits;                  /* of each function, how often it was called there */
} Learner;

static guint32 ending(guint32 last)
{
    return ENDS | (last + 1);
}

static Edge *edge_at(const RlCallGraph *graph, guint32 number)
{
    return number == RL_NONE ? NULL : &RL_ITEMS(&graph->edges, Edge)[number];
}

static guint32 find_edge(const RlCallGraph *graph, guint32 parent, guint32 child)
{
    return rl_map_get(&graph->numbers, (guint64)parent << 32 | child);
}

/* RL_NONE when memory runs out. */
static inline guint32 make_edge(RlCallGraph *graph, guint32 parent, guint32 child)
{
    const guint32 known = find_edge(graph, parent, child), fresh = (guint32)graph->edges.length;
    if (G_LIKELY(known != RL_NONE))
        return known;
    return RL_APPEND(&graph->edges, Edge, parent, child, .counted_in = RL_NONE) &&
                   rl_map_set(&graph->numbers, (guint64)parent << 32 | child, fresh)
               ? fresh
               : RL_NONE;
}

static void disturb(Learner *learner, guint32 record)
{
    for (guint32 rank = learner->depth; rank-- > 0 && learner->open[rank].undisturbed == RL_NONE;)
        learner->open[rank].undisturbed = record;
}

static gboolean add_child(Learner *learner, Open *parent, guint32 record, guint32 function)
{
    RlCallGraph *graph = learner->graph;
    parent->last = function;
    /* A wrapper calls the API at once. After a pause, it may as well be another thread. */
    if (graph->roles[function] & RL_ROLE_API && graph->roles[parent->function] & RL_ROLE_DRIVER &&
        learner->last_pause > parent->enter)
        return TRUE;
    const guint32 number = make_edge(graph, parent->function, function);
    if (number == RL_NONE)
        return FALSE;
    const gboolean repeats =
        edge_at(graph, number)->seen_at > MAX(parent->enter, learner->last_wait);
    edge_at(graph, number)->seen_at = record;
    return repeats || RL_APPEND(&learner->children, Child, number, record);
}

static gboolean enter(Learner *learner, guint32 record, guint32 function)
{
    const RlRoleSet roles = learner->graph->roles[function];
    if (roles & RL_ROLE_API)
        learner->last_api = record;
    if (rl_only_waits(roles)) {
        learner->last_wait = record;
        disturb(learner, record);
    }
    if (learner->depth > 0 &&
        !add_child(learner, &learner->open[learner->depth - 1], record, function))
        return FALSE;
    learner->open[learner->depth++] =
        (Open){function, record, RL_NONE, RL_NONE, (guint32)learner->children.length};
    return TRUE;
}

/* What comes before a wait, once the call has paused or waited, may be a worker's turn. */
static void count_child(Learner *learner, const Open *call, const Child *child)
{
    Edge *edge = edge_at(learner->graph, child->edge);
    const gboolean late = child->record > call->undisturbed && learner->last_wait > call->enter;
    if (late && child->record < learner->last_wait) {
        learner->between_waits[edge->child]++;
    } else if (edge->counted_in != call->enter) {
        edge->counted_in = call->enter;
        *(late ? &edge->late_calls : &edge->calls) += 1;
    }
}

static gboolean leave(Learner *learner)
{
    RlCallGraph *graph = learner->graph;
    const Open *call = &learner->open[--learner->depth];
    const gboolean mixed =
        graph->roles[call->function] & RL_ROLE_BLOCKS && learner->last_api > call->enter;
    for (gsize i = call->children; !mixed && i < learner->children.length; i++)
        count_child(learner, call, &RL_ITEMS(&learner->children, Child)[i]);
    learner->children.length = call->children;
    graph->calls[call->function]++;
    Edge *end = edge_at(graph, make_edge(graph, call->function, ending(call->last)));
    if (end)
        end->calls++;
    return end != NULL;
}

static gboolean learn(Learner *learner, const RlTrack *track, const RlProgress *progress)
{
    const guint32 end = rl_track_real_end(track);
    gint64 ns = rl_track_tick(track, 0);
    gboolean going = TRUE;
    RlBatch batch;
    for (guint32 first = 0;
         going && first < end &&
         rl_progress_pace(progress, first / RL_BLOCK_RECORDS, track->blocks.length);
         first += batch.count) {
        rl_track_decode(track, first, end, &batch);
        for (guint i = 0, call = 0; going && i < batch.count; ns = batch.ticks[i++]) {
            if (batch.ticks[i] - ns > RL_MS / 2) {
                learner->last_pause = first + i;
                disturb(learner, first + i - 1);
            }
            going = batch.enters >> i & 1 ? enter(learner, first + i, batch.functions[call++])
                                          : leave(learner);
        }
    }
    rl_array_clear(&learner->children);
    return going;
}

/* The cost of what happened in so many of a function's calls. */
static float price_rarity(const RlCallGraph *graph, guint32 function, guint32 calls)
{
    const float share = ((float)calls + USUAL_SHARE) / (float)(graph->calls[function] + 1);
    return CLAMP(log2f(USUAL_SHARE / share), 0, RL_RARE_COST);
}

static float price_child(const RlCallGraph *graph, guint32 parent, guint32 child, guint32 calls)
{
    const RlRoleSet outer = graph->roles[parent], inner = graph->roles[child];
    const guint32 all = graph->calls[parent];
    if (outer & RL_ROLE_BLOCKS && (inner & RL_ROLE_API || child == parent))
        return IMPOSSIBLE_COST;
    if (rl_only_waits(outer) && (!(inner & RL_ROLE_BLOCKS) || rl_only_waits(inner)))
        return calls >= MAX(FEWEST_PROOFS, all - all / 10) ? 0 : UNLIKELY_COST;
    if (outer & RL_ROLE_DRIVER && inner & RL_ROLE_API)
        return calls >= MAX(FEWEST_PROOFS, all / 2) ? 0 : UNLIKELY_COST;
    /* A worker goes back to its wait beneath whatever it has interrupted. */
    if (rl_only_waits(inner) && (float)calls < USUAL_SHARE * (float)all)
        return RL_RARE_COST;
    return price_rarity(graph, parent, calls);
}

static float price_end(const RlCallGraph *graph, guint32 function, guint32 end, guint32 calls)
{
    return end == ending(RL_NONE) && rl_only_waits(graph->roles[function])
               ? 0
               : price_rarity(graph, function, calls);
}

gboolean rl_call_graph_init(RlCallGraph *graph, const RlTrack *track, const RlRoleSet *roles,
                            guint32 functions, const RlProgress *progress)
{
    *graph = (RlCallGraph){roles, .calls = g_new0(guint32, functions + 1),
                           .delegates = g_new0(guint8, functions + 1)};
    g_autofree Open *open = g_new0(Open, track->n_ranks + 1);
    g_autofree guint32 *between_waits = g_new0(guint32, functions + 1);
    if (!learn(&(Learner){graph, open, .between_waits = between_waits}, track, progress))
        return FALSE;
    for (guint32 i = 0; i < graph->edges.length; i++) {
        Edge *edge = edge_at(graph, i);
        /* Exits after a wait pair up wrongly, so a worker's calls turn up there too. */
        if (!(edge->child & ENDS) && between_waits[edge->child] < edge->late_calls / 2)
            edge->calls += edge->late_calls;
        edge->cost = (edge->child & ENDS ? price_end : price_child)(graph, edge->parent,
                                                                    edge->child, edge->calls);
        if (!(edge->child & ENDS) && rl_only_waits(roles[edge->parent]) &&
            roles[edge->child] & RL_ROLE_BLOCKS &&
            edge->calls >= MAX(FEWEST_PROOFS, graph->calls[edge->parent] / 2))
            graph->delegates[edge->parent] = TRUE;
    }
    return TRUE;
}

void rl_call_graph_clear(RlCallGraph *graph)
{
    g_clear_pointer(&graph->calls, g_free);
    g_clear_pointer(&graph->delegates, g_free);
    rl_map_clear(&graph->numbers);
    rl_array_clear(&graph->edges);
}

float rl_call_graph_child_cost(const RlCallGraph *graph, guint32 parent, guint32 child)
{
    const Edge *edge = edge_at(graph, find_edge(graph, parent, child));
    return edge ? edge->cost : price_child(graph, parent, child, 0);
}

float rl_call_graph_end_cost(const RlCallGraph *graph, guint32 function, guint32 last)
{
    const Edge *edge = edge_at(graph, find_edge(graph, function, ending(last)));
    return edge ? edge->cost : price_end(graph, function, ending(last), 0);
}

gboolean rl_call_graph_is_leaf(const RlCallGraph *graph, guint32 function)
{
    const Edge *edge = edge_at(graph, find_edge(graph, function, ending(RL_NONE)));
    return graph->roles[function] & RL_ROLE_BLOCKS ||
           (edge && (float)edge->calls > (1 - USUAL_SHARE) * (float)graph->calls[function]);
}
