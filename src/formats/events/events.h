/* Gathers the events of a trace, which come in any order, and nests them into tracks at the end. */
#pragma once

#include "formats/reader.h"

/* The end of a span that the trace never closes. */
#define RL_OPEN_END G_MAXINT64

/* `order` is an event's number, or its line: it breaks ties, and is the location given in notices.
 */
typedef struct {
    gint64 ns;
    guint32 function : 31; /* RL_EDGE_UNNAMED for an end that names none */
    guint32 ends : 1;
    guint32 order;
} RlEdge;

#define RL_EDGE_UNNAMED 0x7fffffffU
/* The function of an end that cuts off every open call. */
#define RL_EDGE_LOSS 0x7ffffffeU
/* The partner of an end that names no open call. */
#define RL_STRAY (RL_NONE - 1)

/* Events whose order lies between the two cannot be trusted: others among them are missing. */
typedef struct {
    guint32 after, before;
    gint64 ns; /* of the event `after` */
} RlLoss;

typedef struct {
    gint64 start, end;
    guint32 function, order;
} RlSpan;

/* A thread, or one kind of async span. It becomes a track, or several if its spans overlap. */
typedef struct {
    char *name;
    char *pid, *thread_name; /* NULL where they are not known */
    guint32 number;
    guint32 track;       /* its first, once it is nested; RL_NONE if it has none */
    gboolean async, gpu; /* as in RlTrack */
    gboolean kernel;     /* its events came through a kernel, so losses apply to it */
    RlArray edges, spans, instants;
    RlArray gaps, flushes; /* as in RlTrack; only an export of ours has any */
    RlArray partners;      /* guint32: for each edge paired so far, its other's index or RL_NONE */
    guint32 top;           /* the innermost beginning that is not yet paired */
    guint32 matched, strays; /* named ends that did, and did not, find their beginning */
    guint32 unended;         /* beginnings that found no end */
    guint32 outer_ends;      /* ends that name a call further out than the innermost */
    gboolean loses_ends;     /* such an end cuts off the calls inside, with a notice */
    gboolean ignore_names;   /* of ends, because they differ from those of beginnings */
    gboolean disordered;     /* the edges did not come by time */
} RlLane;

/* The edges of async spans. They pair up and nest only within their family, and a trace can have a
 * family for each span, so one takes little more than its key. */
typedef struct {
    RlArray edges; /* each family's are chained */
    RlArray keys;  /* bytes: for each family, its last edge's index, its key and a NUL */
    RlArray slots; /* guint32: a hash table of where those begin, or RL_NONE */
    gsize n_families;
} RlAsyncEdges;

#define RL_MAX_KINDS_NAMED 6U
/* Arguments that pass this end in an ellipsis. */
#define RL_MAX_ARGS_BYTES 4096U

typedef struct RlRecentArgs RlRecentArgs;

typedef struct {
    RlBuilder *builder;
    const RlProgress *progress;
    RlLocationUnit unit;
    gint64 last_ns;
    RlNames lane_keys, series_keys;
    guint64 multiplier; /* for hashes */
    GPtrArray *lanes;
    GString *key;
    GHashTable *process_names; /* by pid */
    RlAsyncEdges async;
    RlArray args;              /* by order: the number of the event's arguments */
    RlRecentArgs *recent_args; /* NULL until there are any */
    RlArray families;          /* by order: an async span's family */
    RlArray async_ends;        /* by order: that of the span's end, if it has arguments */
    RlNames kinds_not_shown;
    RlArray losses;          /* RlLoss, ascending and apart */
    RlMap cut_off;           /* by the order of either edge: the spans that are unfinished */
    gboolean damaged;        /* some events could not be read */
    gsize name_bytes;        /* of lanes, tracks and counters so far */
    gboolean children_first; /* the producer writes a span when it ends */
} RlEvents;

void rl_events_init(RlEvents *events, const RlReading *reading, RlLocationUnit unit);
void rl_events_clear(RlEvents *events);

/* Counts a name of a lane, a track or a counter. One long name in a file can be part of thousands
 * of those, so their sum has a limit. FALSE once the builder has failed. */
gboolean rl_events_count_name(RlEvents *events, gsize length);

/* The lane (borrowed) with this key, added unnamed if new. NULL once the builder has failed. */
RlLane *rl_events_lane(RlEvents *events, const char *key, gsize length);

typedef enum {
    RL_LANE_THREAD = 't',
    RL_LANE_ASYNC = 'a',
    RL_LANE_INSTANTS = 'i',
} RlLaneKind;

/* The lane of `pid` that `kind` and `name` pick out, as rl_events_lane(). A thread's name is its
 * tid. Ids are text, and a pid may be empty. */
RlLane *rl_events_process_lane(RlEvents *events, RlLaneKind kind, const char *pid,
                               const char *name);

/* The lane for the instants of a whole process. */
RlLane *rl_events_instants_lane(RlEvents *events, const char *pid);

/* The lane for async spans of one category or name. */
RlLane *rl_events_async_lane(RlEvents *events, const char *pid, const char *label);

/* The latest name is kept. */
void rl_lane_name_thread(RlLane *lane, const char *name);
void rl_events_name_process(RlEvents *events, const char *pid, const char *name);

void rl_events_add_edge(RlEvents *events, RlLane *lane, RlEdge edge);

static inline RlEdge rl_edge(gint64 ns, guint32 function, gboolean ends, guint32 order)
{
    return (RlEdge){ns, function & RL_EDGE_UNNAMED, ends != FALSE, order};
}

void rl_events_add_span(RlEvents *events, RlLane *lane, RlSpan span);

/* Edges with one `family` pair up, whatever their threads. A span goes to its beginning's lane. */
void rl_events_add_async(RlEvents *events, RlLane *lane, const char *family, RlEdge edge);

void rl_events_add_instant(RlEvents *events, RlLane *lane, gint64 ns, const char *name,
                           gsize length);

/* Here its waiter and its waker are the numbers of lanes. */
void rl_events_add_wake(RlEvents *events, RlWake wake);

/* Whether a counter may have this value: it is a number, and sums of such do not overflow. */
static inline gboolean rl_is_usable_value(double value)
{
    return value > -1e100 && value < 1e100;
}

void rl_events_add_sample(RlEvents *events, const char *name, gint64 ns, double value);

/* An array "by order" has a guint32 for each event, up to the last that has a value. */
void rl_events_set(RlEvents *events, RlArray *by_order, guint32 order, guint32 value);

/* The value, or RL_NONE. */
static inline guint32 rl_events_get(const RlArray *by_order, guint32 order)
{
    return order < by_order->length ? RL_ITEMS(by_order, guint32)[order] : RL_NONE;
}

/* Copies text with no NUL into the capture's raw arguments. Returns its number there, or RL_NONE
 * when memory runs out. */
guint32 rl_events_keep_args(RlEvents *events, const char *text, gsize length);

/* The same for the arguments of an event. */
void rl_events_add_args(RlEvents *events, guint32 order, const char *text, gsize length);

/* Gives the call that enters next the arguments of its two events. `end` may be RL_NONE. */
void rl_events_attach_args(RlEvents *events, guint32 begin, guint32 end);

void rl_events_skip(RlEvents *events, guint32 order, const char *kind, gsize length);

static inline void rl_events_notice(RlEvents *events, RlNoticeKind kind, guint32 order)
{
    rl_notice_count(rl_builder_notice(events->builder, kind), events->unit, order);
}

/* For step `done` of a long loop: now and then, fails if the work has been cancelled. */
static inline void rl_events_pace(RlEvents *events, gsize done)
{
    if (G_UNLIKELY(done % 4096 == 0))
        rl_builder_check(events->builder, events->progress);
}

/* Feeds everything to the builder. Every lane that has events must have a name by now. */
void rl_events_build(RlEvents *events);

/* Gives the lanes of processes their full names. */
void rl_name_lanes(RlEvents *events);

/* Turns the async edges into spans of their lanes. */
void rl_pair_async_edges(RlEvents *events);

/* Goes on pairing a lane's edges, up to the one at `end`. Each may change places with the next. */
void rl_pair_edges(RlEvents *events, RlLane *lane, guint32 end);

/* Puts the lane's edges in order, and pairs them all. */
void rl_pair_lane(RlEvents *events, RlLane *lane);

/* The same for every lane, once it is known how far the names of ends can be trusted. */
void rl_finish_pairing(RlEvents *events);

/* uftrace writes this end, with no beginning, each time that a thread was pre-empted. */
gboolean rl_ends_preemption(const RlEvents *events, guint32 function);

/* Adds a loss that ends later than all before it. */
void rl_events_add_loss(RlEvents *events, RlLoss loss);

/* The first loss (borrowed) that is not over by the event `order` of `lane`, or NULL. */
const RlLoss *rl_next_loss(const RlEvents *events, const RlLane *lane, guint32 order);

/* Replaces the lane's edges within each loss by one RL_EDGE_LOSS. */
void rl_apply_losses(RlEvents *events, RlLane *lane);

/* Moves the calls and instants of `from` to `to`. An end closes only a beginning of its own lane.
 * Every loss, and every edge of both, must be known by now. */
void rl_events_move_lane(RlEvents *events, RlLane *from, RlLane *to);

/* Counts an end with nothing to close, unless a loss explains it. */
void rl_events_surplus_end(RlEvents *events, const RlLane *lane, guint32 order);

/* Nests one lane into tracks, and empties it. `budget` is as for rl_deal_spans(). */
void rl_nest_lane(RlEvents *events, RlLane *lane, guint64 *budget);

/* Deals sorted spans out, each to the first track where it nests. `tracks` gains an RlArray of
 * spans for each. Every track that is tried costs one of `budget`. */
void rl_deal_spans(RlEvents *events, const RlLane *lane, const RlArray *spans, RlArray *tracks,
                   guint64 *budget);

static inline guint32 rl_span_family(const RlEvents *events, const RlLane *lane, const RlSpan *span)
{
    return lane->async ? rl_events_get(&events->families, span->order) : 0;
}

int rl_compare_edges(gconstpointer a, gconstpointer b);
