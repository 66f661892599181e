#include <rankline/stacks.h>

#include <rankline/walk.h>

/* Read from the callee, a stack of any depth could be as many new ones. Callers past this are cut.
 */
#define MAX_INVERTED_DEPTH 64U

const char *const rl_weight_words[] = {"time", "calls", NULL};

RlStacks *rl_stacks_new(RlCapture *capture)
{
    RlStacks *stacks = g_new0(RlStacks, 1);
    stacks->capture = rl_capture_ref(capture);
    rl_map_init(&stacks->children);
    return stacks;
}

void rl_stacks_free(RlStacks *stacks)
{
    rl_capture_unref(stacks->capture);
    rl_column_clear(&stacks->nodes);
    rl_map_clear(&stacks->children);
    g_free(stacks);
}

static guint32 add_node(RlStacks *stacks, guint32 parent, guint32 function, GError **error)
{
    const guint32 node = (guint32)stacks->nodes.length;
    if (node >= RL_MAX_STACKS)
        rl_fail_limit(error, _("distinct call stacks"), RL_MAX_STACKS);
    else if (!RL_APPEND(&stacks->nodes, RlStack, function, parent, 0, 0, RL_NO_CALL, -1) ||
             !rl_map_set(&stacks->children, (guint64)parent << 32 | function, node))
        rl_fail_memory(error);
    else
        return node;
    return RL_NONE;
}

static inline guint32 child_of(RlStacks *stacks, guint32 parent, guint32 function, GError **error)
{
    const guint32 node = rl_map_get(&stacks->children, (guint64)parent << 32 | function);
    return G_LIKELY(node != RL_NONE) ? node : add_node(stacks, parent, function, error);
}

static gboolean ensure_root(RlStacks *stacks, GError **error)
{
    return child_of(stacks, RL_NONE, RL_NONE, error) != RL_NONE;
}

static gboolean add_track(RlStacks *stacks, const RlRange *range, guint32 track, const RlJob *job,
                          GError **error)
{
    g_auto(RlWalk) walk;
    rl_walk_init(&walk, stacks->capture, track, range, job);
    g_autofree gint64 *starts = g_new0(gint64, rl_track_ranks(walk.track) + 1);
    guint32 top = 0;
    gint64 last_ns = range->from.ns;
    for (RlStep step = {0}; rl_walk_next(&walk, &step); last_ns = step.ns) {
        RlStack *node = rl_stacks_node(stacks, top);
        if (step.ns != last_ns)
            node->self_ns = rl_add_time(node->self_ns, step.ns - last_ns);
        if (step.enters) {
            starts[step.rank] = step.ns;
            top = child_of(stacks, top, step.call->function, error);
            if (G_UNLIKELY(top == RL_NONE))
                return FALSE;
            continue;
        }
        node->calls++;
        if (G_UNLIKELY(step.ns - starts[step.rank] > node->example_ns)) {
            node->example_ns = step.ns - starts[step.rank];
            node->example = rl_walk_call(&walk, track, &step);
        }
        top = node->parent;
    }
    RlStack *root = rl_stacks_node(stacks, 0);
    root->self_ns = rl_add_time(root->self_ns, range->to.ns - last_ns);
    return rl_job_check(job, error);
}

gboolean rl_stacks_add(RlStacks *stacks, const RlRange *range, guint32 track, const RlJob *job,
                       GError **error)
{
    gboolean going = ensure_root(stacks, error);
    for (guint32 i = 0; going && i < stacks->capture->tracks->len; i++)
        going = (track != RL_NONE && track != i) || add_track(stacks, range, i, job, error);
    return going;
}

RlStacks *rl_stacks_invert(const RlStacks *stacks, const RlJob *job, GError **error)
{
    g_autoptr(RlStacks) inverted = rl_stacks_new(stacks->capture);
    if (!ensure_root(inverted, error))
        return NULL;
    for (guint32 i = 1; i < stacks->nodes.length; i++) {
        const RlStack *leaf = rl_stacks_node(stacks, i);
        guint32 to = 0;
        for (guint32 from = i, depth = 0; from != 0 && depth < MAX_INVERTED_DEPTH;
             from = rl_stacks_node(stacks, from)->parent, depth++) {
            if ((to = child_of(inverted, to, rl_stacks_node(stacks, from)->function, error)) ==
                RL_NONE)
                return NULL;
            RlStack *node = rl_stacks_node(inverted, to);
            if (leaf->example_ns > node->example_ns) {
                node->example_ns = leaf->example_ns;
                node->example = leaf->example;
            }
        }
        RlStack *end = rl_stacks_node(inverted, to);
        end->calls += leaf->calls;
        end->self_ns = rl_add_time(end->self_ns, leaf->self_ns);
        if (i % 4096 == 0 && !rl_job_step(job, i, stacks->nodes.length))
            break;
    }
    return rl_job_check(job, error) ? g_steal_pointer(&inverted) : NULL;
}

void rl_stacks_append_path(const RlStacks *stacks, guint32 node, const char *separator,
                           GString *out)
{
    g_autoptr(GArray) functions = g_array_new(FALSE, FALSE, sizeof(guint32));
    for (; node != 0; node = rl_stacks_node(stacks, node)->parent)
        g_array_append_val(functions, rl_stacks_node(stacks, node)->function);
    for (guint i = functions->len; i-- > 0;) {
        const gsize start = out->len;
        g_string_append(out,
                        rl_capture_function(stacks->capture, g_array_index(functions, guint32, i)));
        g_strdelimit(out->str + start, ";", ':');
        g_string_append(out, i ? separator : "");
    }
}

void rl_stacks_write_folded(const RlStacks *stacks, RlWeight weight, RlOutput *output)
{
    for (guint32 node = 1; node < stacks->nodes.length && rl_output_drain(output); node++) {
        const gint64 value = rl_stack_weight(rl_stacks_node(stacks, node), weight);
        if (value > 0) {
            rl_stacks_append_path(stacks, node, ";", output->buffer);
            g_string_append_printf(output->buffer, " %" G_GINT64_FORMAT "\n", value);
        }
    }
}
