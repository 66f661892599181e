/* Merges calls into a tree of paths. A long track is cut into slices, which threads merge into
 * trees of their own; those are then added together. */
#include <rankline/analysis/stacks.h>

#include <rankline/capture/sampling.h>
#include <rankline/capture/walk.h>

/* Read from the callee, a stack of any depth could be as many new ones. Callers past this are cut.
 */
#define MAX_INVERTED_DEPTH 64U
/* Each thread may find every stack, and their number is not known beforehand. */
#define STACKS_PER_FUNCTION 4U
#define FEWEST_EXPECTED_STACKS 100000U

const char *const rl_weight_words[] = {"time", "calls", NULL};

RlStacks *rl_stacks_new(RlCapture *capture)
{
    RlStacks *stacks = g_new0(RlStacks, 1);
    stacks->capture = rl_capture_ref(capture);
    stacks->limit = RL_MAX_STACKS;
    stacks->names = &capture->facts->functions;
    return stacks;
}

void rl_stacks_free(RlStacks *stacks)
{
    rl_capture_unref(stacks->capture);
    rl_path_tree_clear(&stacks->tree);
    rl_names_clear(&stacks->own_names);
    g_free(stacks);
}

RlNames *rl_stacks_own_names(RlStacks *stacks)
{
    stacks->names = &stacks->own_names;
    return &stacks->own_names;
}

guint32 rl_stacks_add_node(RlStacks *stacks, guint32 parent, guint32 function, GError **error)
{
    const guint32 node = rl_stacks_count(stacks);
    const RlStack added = {function, parent, .example = RL_NO_CALL_RECORD, .example_ns = -1};
    if (node >= stacks->limit)
        rl_fail_limit(error, _("distinct call stacks"), stacks->limit);
    else if (!rl_path_tree_add(&stacks->tree, &added, sizeof added))
        rl_fail_memory(error);
    else
        return node;
    return RL_NONE;
}

static inline guint32 child_of(RlStacks *stacks, guint32 parent, guint32 function, GError **error)
{
    const guint32 node = rl_stacks_find_child(stacks, parent, function);
    return G_LIKELY(node != RL_NONE) ? node : rl_stacks_add_node(stacks, parent, function, error);
}

static gboolean ensure_root(RlStacks *stacks, GError **error)
{
    return rl_stacks_count(stacks) > 0 ||
           rl_stacks_add_node(stacks, RL_NONE, RL_NONE, error) != RL_NONE;
}

static inline void take_example(RlStack *node, RlCallRecord example, gint64 ns)
{
    if (G_UNLIKELY(ns > node->example_ns)) {
        node->example_ns = ns;
        node->example = example;
    }
}

typedef struct {
    gint64 start_ns;
    guint32 enter, caller;
} Frame;

/* One thread, which merges its slice into stacks of its own. */
typedef struct {
    RlStacks *stacks;
    const RlRange *range;
    guint32 track;
    RlWalkSlice slice;
    RlProgress progress;
    GError *error;
    /* For each function, the node that it last went to, or NULL. That can be fetched ahead of need,
     * which a search by parent cannot. Without it, 100,000 functions take 32% longer. */
    guint32 *recent;
} Merger;

static inline guint32 enter_child(Merger *merger, guint32 parent, guint32 function)
{
    if (!merger->recent)
        return child_of(merger->stacks, parent, function, &merger->error);
    guint32 *recent = &merger->recent[function];
    if (rl_stacks_node(merger->stacks, *recent)->parent != parent)
        *recent = child_of(merger->stacks, parent, function, &merger->error);
    return *recent;
}

/* Where it is in the slice. */
typedef struct {
    Frame *stack, *frame; /* the next free one */
    guint32 top;
    gint64 last_ns;
} Cursor;

G_NO_INLINE static gboolean add_batch(Merger *merger, const RlWalk *walk, Cursor *cursor)
{
    const RlBatch *batch = &walk->batch;
    RlStacks *stacks = merger->stacks;
    Cursor at = *cursor;
    RlStack *node = rl_stacks_node(stacks, at.top);
    const guint32 *function = batch->functions;
    guint32 record = walk->record - batch->count;
    guint64 enters = batch->enters;
    for (const gint64 *tick = batch->ticks, *end = tick + batch->count; tick < end;
         tick++, record++, enters >>= 1) {
        const gint64 ns = *tick;
        if (ns > at.last_ns) {
            node->self_ns = rl_add_time(node->self_ns, ns - at.last_ns);
            at.last_ns = ns;
        }
        if (enters & 1) {
            *at.frame++ = (Frame){ns, record, at.top};
            if (G_UNLIKELY((at.top = enter_child(merger, at.top, *function++)) == RL_NONE))
                return FALSE;
        } else {
            const Frame *left = --at.frame;
            node->calls++;
            if (G_UNLIKELY(ns - left->start_ns > node->example_ns))
                take_example(node, rl_walk_call_at(walk, (guint32)(left - at.stack), left->enter),
                             ns - left->start_ns);
            at.top = left->caller;
        }
        node = rl_stacks_node(stacks, at.top);
    }
    *cursor = at;
    return TRUE;
}

static gpointer add_slice(gpointer data)
{
    Merger *merger = data;
    g_auto(RlWalk) walk;
    rl_walk_init_slice(&walk, merger->stacks->capture, merger->track, merger->range, merger->slice,
                       &merger->progress);
    g_autofree Frame *stack = g_new0(Frame, walk.track->n_ranks + 1);
    Cursor cursor = {stack, stack, 0, walk.start_ns};
    gboolean going = ensure_root(merger->stacks, &merger->error);
    const guint32 functions = rl_names_count(&merger->stacks->capture->facts->functions);
    g_autofree guint32 *recent = merger->recent =
        functions > RL_CACHED_FUNCTIONS && walk.whole.end - walk.whole.first > functions
            ? g_new0(guint32, functions)
            : NULL;
    while (going && rl_walk_refill(&walk)) {
        for (guint i = 0; recent && i < walk.batch.calls; i++)
            __builtin_prefetch(rl_stacks_node(merger->stacks, recent[walk.batch.functions[i]]), 1);
        going = add_batch(merger, &walk, &cursor);
    }
    if (going && merger->slice.number + 1 == merger->slice.count) {
        RlStack *root = rl_stacks_node(merger->stacks, 0);
        root->self_ns = rl_add_time(root->self_ns, merger->range->to.ns - cursor.last_ns);
    }
    return NULL;
}

/* Spoils `later`: each node's parent becomes the node that it went to. */
static gboolean absorb(RlStacks *stacks, const RlStacks *later, GError **error)
{
    for (guint32 i = 0; i < rl_stacks_count(later); i++) {
        RlStack *from = rl_stacks_node(later, i);
        from->parent = i == 0 ? 0
                              : child_of(stacks, rl_stacks_node(later, from->parent)->parent,
                                         from->function, error);
        if (from->parent == RL_NONE)
            return FALSE;
        RlStack *to = rl_stacks_node(stacks, from->parent);
        to->calls += from->calls;
        to->self_ns = rl_add_time(to->self_ns, from->self_ns);
        take_example(to, from->example, from->example_ns);
    }
    return TRUE;
}

static gboolean add_track(RlStacks *stacks, const RlRange *range, guint32 track,
                          const RlProgress *progress, GError **error)
{
    const gsize expected_stacks =
        MAX((gsize)rl_names_count(&stacks->capture->facts->functions) * STACKS_PER_FUNCTION,
            FEWEST_EXPECTED_STACKS);
    const guint count =
        rl_count_threads(rl_count_slices(stacks->capture, track, range),
                         expected_stacks * (sizeof(RlStack) + 2 * sizeof(RlMapSlot)));
    g_autofree Merger *mergers = g_new(Merger, count);
    for (guint i = 0; i < count; i++) {
        mergers[i] = (Merger){.stacks = i == 0 ? stacks : rl_stacks_new(stacks->capture),
                              .range = range,
                              .track = track,
                              .slice = {i, count},
                              .progress = rl_progress_for_thread(progress, i)};
        mergers[i].stacks->limit = stacks->limit;
    }
    rl_run_parallel(add_slice, mergers, sizeof *mergers, count);
    gboolean going = rl_progress_check(progress, error);
    for (Merger *merger = mergers; merger < mergers + count; merger++) {
        if (going && merger->error) {
            g_propagate_error(error, g_steal_pointer(&merger->error));
            going = FALSE;
        }
        g_clear_error(&merger->error);
        if (merger->stacks != stacks) {
            going = going && absorb(stacks, merger->stacks, error);
            rl_stacks_free(merger->stacks);
        }
    }
    return going;
}

guint32 rl_count_async_tracks(const RlCapture *capture)
{
    guint32 count = 0;
    for (guint32 i = 0; i < capture->tracks->len; i++)
        count += rl_capture_track(capture, i)->async && rl_capture_track(capture, i)->n_records > 0;
    return count;
}

static gboolean has_only_async(const RlCapture *capture)
{
    return rl_count_async_tracks(capture) == rl_capture_count_tracks(capture);
}

const char *rl_stacks_remark(const RlCapture *capture)
{
    if (rl_count_async_tracks(capture) == 0)
        return NULL;
    return has_only_async(capture)
               ? _("These are async spans: their time is not a thread’s work.")
               : _("Async spans are left out, as their time is not a thread’s work.");
}

gboolean rl_stacks_add(RlStacks *stacks, const RlRange *range, guint32 track,
                       const RlProgress *progress, GError **error)
{
    gboolean going = ensure_root(stacks, error);
    if (track != RL_NONE)
        return going && add_track(stacks, range, track, progress, error);
    const gboolean with_async = has_only_async(stacks->capture);
    for (guint32 i = 0; going && i < stacks->capture->tracks->len; i++)
        if (with_async || !rl_capture_track(stacks->capture, i)->async)
            going = add_track(stacks, range, i, progress, error);
    return going;
}

void rl_stacks_total(RlStacks *stacks)
{
    RlStack *nodes = stacks->tree.nodes.data;
    for (guint32 i = 0; i < rl_stacks_count(stacks); i++) {
        nodes[i].total_calls = nodes[i].calls;
        nodes[i].total_ns = i > 0 ? nodes[i].self_ns : 0;
    }
    for (guint32 i = rl_stacks_count(stacks); i-- > 1;) {
        RlStack *caller = &nodes[nodes[i].parent];
        caller->total_calls += nodes[i].total_calls;
        caller->total_ns = rl_add_time(caller->total_ns, nodes[i].total_ns);
    }
}

RlStacks *rl_stacks_of(RlCapture *capture, const RlRange *range, guint32 track,
                       const RlProgress *progress, GError **error)
{
    g_autoptr(RlStacks) stacks = rl_stacks_new(capture);
    if (!rl_stacks_add(stacks, range, track, progress, error))
        return NULL;
    rl_stacks_total(stacks);
    return g_steal_pointer(&stacks);
}

RlStacks *rl_stacks_invert(const RlStacks *stacks, const RlProgress *progress, GError **error)
{
    g_autoptr(RlStacks) inverted = rl_stacks_new(stacks->capture);
    if (!ensure_root(inverted, error))
        return NULL;
    for (guint32 i = 1; i < rl_stacks_count(stacks); i++) {
        const RlStack *leaf = rl_stacks_node(stacks, i);
        guint32 to = 0;
        for (guint32 from = i, depth = 0; from != 0 && depth < MAX_INVERTED_DEPTH;
             from = rl_stacks_node(stacks, from)->parent, depth++) {
            if ((to = child_of(inverted, to, rl_stacks_node(stacks, from)->function, error)) ==
                RL_NONE)
                return NULL;
            take_example(rl_stacks_node(inverted, to), leaf->example, leaf->example_ns);
        }
        RlStack *end = rl_stacks_node(inverted, to);
        end->calls += leaf->calls;
        end->self_ns = rl_add_time(end->self_ns, leaf->self_ns);
        if (!rl_progress_pace(progress, i, rl_stacks_count(stacks)))
            break;
    }
    return rl_progress_check(progress, error) ? g_steal_pointer(&inverted) : NULL;
}

/* From below `top` down to `node`. */
static void append_names(const RlStacks *stacks, guint32 node, guint32 top, const char *separator,
                         GString *out)
{
    g_autoptr(GArray) functions = g_array_new(FALSE, FALSE, sizeof(guint32));
    for (; node != top; node = rl_stacks_node(stacks, node)->parent)
        g_array_append_val(functions, rl_stacks_node(stacks, node)->function);
    for (guint i = functions->len; i-- > 0;) {
        const gsize start = out->len;
        g_string_append(out, rl_names_get(stacks->names, g_array_index(functions, guint32, i)));
        g_strdelimit(out->str + start, ";", ':');
        g_string_append(out, i ? separator : "");
    }
}

void rl_stacks_append_path(const RlStacks *stacks, guint32 node, const char *separator,
                           GString *out)
{
    append_names(stacks, node, 0, separator, out);
}

/* Turns the folded path of `old` into that of `node`, keeping the callers that they share. Each
 * name is followed by ';'. Building each path afresh takes four times as long. */
static void move_path(const RlStacks *stacks, guint32 old, guint32 node, GString *path)
{
    guint32 shared = node;
    while (old != shared) {
        if (old < shared) {
            shared = rl_stacks_node(stacks, shared)->parent;
            continue;
        }
        g_string_truncate(
            path,
            path->len - rl_names_length(stacks->names, rl_stacks_node(stacks, old)->function) - 1);
        old = rl_stacks_node(stacks, old)->parent;
    }
    append_names(stacks, node, shared, ";", path);
    g_string_append(path, node == shared ? "" : ";");
}

void rl_stacks_write_folded(const RlStacks *stacks, RlWeight weight, RlOutput *output)
{
    g_autoptr(GString) path = g_string_new(NULL);
    for (guint32 node = 1, written = 0; node < rl_stacks_count(stacks) && rl_output_drain(output);
         node++) {
        const RlStack *stack = rl_stacks_node(stacks, node);
        gint64 value = weight == RL_WEIGHT_TIME ? stack->self_ns : stack->calls;
        /* Whoever reads it back takes a count for samples. */
        if (stacks->capture->facts->sampling.even)
            value = rl_count_samples(stacks->capture->facts, value);
        if (value > 0) {
            move_path(stacks, written, node, path);
            written = node;
            g_string_append_len(output->buffer, path->str, (gssize)path->len - 1);
            g_string_append_printf(output->buffer, " %" G_GINT64_FORMAT "\n", value);
        }
    }
}
