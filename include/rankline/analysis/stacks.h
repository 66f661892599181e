/* The call paths of a range as one tree with totals, and its layout as a flame graph. */
#pragma once

#include <rankline/base/output.h>
#include <rankline/capture/path-tree.h>
#include <rankline/capture/range.h>

#define RL_MAX_STACKS 20000000U

/* A call that lasts for this share of its thread's time, or of its caller's, only wraps the rest.
 */
#define RL_WRAPPER_SHARE 0.95
/* Up to so many wrappers at the head of a thread are shown. More are folded away. */
#define RL_SHORT_LEAD_IN 2U

static inline gboolean rl_is_wrapper(double ns, double outer_ns)
{
    return ns > 0 && ns >= RL_WRAPPER_SHARE * outer_ns;
}

/* The same for a call of that length on a track that has calls. */
static inline gboolean rl_wraps_thread(const RlTrack *track, gint64 ns)
{
    return rl_is_wrapper((double)ns, (double)(track->last_ns - rl_track_tick(track, 0)));
}

typedef struct {
    guint32 function, parent; /* as in RlPathKey */
    gint64 calls, self_ns;
    RlCallRecord example; /* the longest of its calls */
    gint64 example_ns;
    gint64 total_calls, total_ns; /* with all that it calls; see rl_stacks_total() */
} RlStack;

typedef struct {
    RlCapture *capture;
    const RlNames *names; /* the capture's, or else `own_names` */
    RlNames own_names;
    RlPathTree tree; /* of RlStack; the self time of node 0 is the time between calls */
    guint32 limit;   /* of nodes: RL_MAX_STACKS, unless it is lowered before any are added */
} RlStacks;

typedef enum {
    RL_WEIGHT_TIME,
    RL_WEIGHT_CALLS
} RlWeight;

/* The words for the above. NULL-terminated. */
extern const char *const rl_weight_words[];

/* Empty. Holds a reference to `capture`. */
RlStacks *rl_stacks_new(RlCapture *capture);
void rl_stacks_free(RlStacks *stacks);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(RlStacks, rl_stacks_free)

/* The number of tracks that have async spans. */
guint32 rl_count_async_tracks(const RlCapture *capture);

/* What stacks from all tracks do with the capture's async spans (static); NULL if it has none. */
const char *rl_stacks_remark(const RlCapture *capture);

/* Merges in the calls of a range, from one track or (RL_NONE) from all. That leaves out the async
 * spans, unless there is nothing else. */
gboolean rl_stacks_add(RlStacks *stacks, const RlRange *range, guint32 track,
                       const RlProgress *progress, GError **error);

/* Works out the totals, once all is added. Those of node 0 leave out the time between calls. */
void rl_stacks_total(RlStacks *stacks);

/* New stacks with that one range added and totalled. The caller frees them. */
RlStacks *rl_stacks_of(RlCapture *capture, const RlRange *range, guint32 track,
                       const RlProgress *progress, GError **error);

/* For stacks that are made by hand: adds an empty node and returns it, or RL_NONE. The first is the
 * root, whose parent and function are RL_NONE. */
guint32 rl_stacks_add_node(RlStacks *stacks, guint32 parent, guint32 function, GError **error);

/* Gives empty stacks names of their own, for the caller to add to. */
RlNames *rl_stacks_own_names(RlStacks *stacks);

/* The same stacks read from callee to caller. The caller frees the result. */
RlStacks *rl_stacks_invert(const RlStacks *stacks, const RlProgress *progress, GError **error);

static inline RlStack *rl_stacks_node(const RlStacks *stacks, guint32 node)
{
    return &RL_ITEMS(&stacks->tree.nodes, RlStack)[node];
}

static inline guint32 rl_stacks_count(const RlStacks *stacks)
{
    return (guint32)stacks->tree.nodes.length;
}

/* Borrowed. Node 0 has none. */
static inline const char *rl_stacks_name(const RlStacks *stacks, guint32 node)
{
    return rl_names_get(stacks->names, rl_stacks_node(stacks, node)->function);
}

/* RL_NONE if `parent` never calls that function. */
static inline guint32 rl_stacks_find_child(const RlStacks *stacks, guint32 parent, guint32 function)
{
    return rl_path_tree_find(&stacks->tree, sizeof(RlStack), parent, function);
}

/* Appends the names from rank 0 down to `node`. A ';' within a name becomes ':'. */
void rl_stacks_append_path(const RlStacks *stacks, guint32 node, const char *separator,
                           GString *out);

/* One line for each stack that has weight: "a;b;c 1000". */
void rl_stacks_write_folded(const RlStacks *stacks, RlWeight weight, RlOutput *output);

typedef struct {
    gint64 start, width; /* in the weight's units */
    guint32 node;
} RlFlameBox;

/* How a stack differs between two runs, beyond noise. */
typedef struct {
    gint64 real_ns;    /* in its self time */
    double beneath_ns; /* in all that it calls */
} RlFlameChange;

typedef struct {
    RlStacks *stacks;
    RlFlameChange *changes; /* for each node; NULL unless it shows a comparison */
    double averaged;        /* the frames that those are means of, or 1 */
    double whole;           /* what they are shares of, in sampled profiles */
    RlWeight weight;
    gboolean inverted;
    gint64 total;
    RlArray boxes;      /* RlFlameBox, row after row, each from left to right */
    RlArray row_starts; /* guint32, with one more to end the last row */
} RlFlame;

/* The caller unrefs the result. */
RlFlame *rl_flame_new(RlCapture *capture, const RlRange *range, RlWeight weight, gboolean inverted,
                      const RlProgress *progress, GError **error);

/* The same of `stacks`, which it takes. */
RlFlame *rl_flame_of_stacks(RlStacks *stacks, RlWeight weight, GError **error);
RlFlame *rl_flame_ref(RlFlame *flame);
void rl_flame_unref(RlFlame *flame);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(RlFlame, rl_flame_unref)

static inline guint32 rl_flame_rows(const RlFlame *flame)
{
    return (guint32)flame->row_starts.length - 1;
}

/* The first box (borrowed) of a row that ends after `position`, or NULL. */
const RlFlameBox *rl_flame_find(const RlFlame *flame, guint32 row, double position);

/* A change in a comparison's flame graph, after `sign`. */
RlShortText rl_flame_change_text(const RlFlame *flame, const char *sign, double ns);

/* A box of a flame graph, by its row and its index among all the boxes. */
typedef struct {
    guint32 row, box;
} RlFlameCursor;

typedef enum {
    RL_FLAME_PARENT,
    RL_FLAME_CHILD, /* the widest */
    RL_FLAME_PREVIOUS,
    RL_FLAME_NEXT, /* in the row */
} RlFlameMove;

/* The cursor stays where it is if there is no such box. */
RlFlameCursor rl_flame_move(const RlFlame *flame, RlFlameCursor cursor, RlFlameMove move);

/* The nearest of a node and its callers that is not inlined. */
guint32 rl_stacks_container(const RlStacks *stacks, guint32 node);
