/* Where a sampled profile's samples are. */
#include <rankline/capture/sampling.h>

#include "findings-private.h"

/* After the first, a function is named only with this share, and more of it than chance gives. */
#define NOTABLE_SHARE 0.05
#define NOTABLE_ERRORS 2

/* A function's own samples; the entry after the last function's holds those of the idle task. */
typedef struct {
    gint64 width, node_width;
    guint32 node; /* the call path that has most of them */
} Spot;

static gboolean is_idle_loop(const char *name)
{
    return g_strv_contains(
        (const char *[]){"do_idle", "cpu_idle", "cpu_idle_loop", "cpu_startup_entry", NULL}, name);
}

/* Fills in each path's own samples, with those of what is inlined into it. */
static void find_spots(const RlStacks *stacks, Spot *spots, gint64 *own)
{
    const guint32 n_functions = rl_names_count(&stacks->capture->facts->functions);
    g_autofree guint32 *idle = g_new0(guint32, stacks->nodes.length);
    for (guint32 node = 1; node < stacks->nodes.length; node++) {
        const RlStack *stack = rl_stacks_node(stacks, node);
        idle[node] = idle[stack->parent] ? idle[stack->parent]
                     : is_idle_loop(rl_capture_function(stacks->capture, stack->function)) ? node
                                                                                           : 0;
        own[idle[node] ? idle[node] : rl_stacks_container(stacks, node)] += stack->self_ns;
    }
    for (guint32 node = 1; node < stacks->nodes.length; node++) {
        Spot *spot = &spots[idle[node] ? n_functions : rl_stacks_node(stacks, node)->function];
        spot->width += own[node];
        if (own[node] > spot->node_width)
            *spot = (Spot){spot->width, own[node], node};
    }
}

/* Whether most of a function's samples have the caller that its heaviest path has. */
static gboolean has_one_caller(const RlStacks *stacks, const gint64 *own, const Spot *spot)
{
    const RlStack *heaviest = rl_stacks_node(stacks, spot->node);
    const guint32 caller = rl_stacks_node(stacks, heaviest->parent)->function;
    gint64 width = 0;
    for (guint32 node = 1; node < stacks->nodes.length; node++) {
        const RlStack *stack = rl_stacks_node(stacks, node);
        if (stack->function == heaviest->function && stack->parent != 0 &&
            rl_stacks_node(stacks, stack->parent)->function == caller)
            width += own[node];
    }
    return heaviest->parent != 0 && caller != heaviest->function &&
           (double)width >= RL_CALLEE_SHARE * (double)spot->width;
}

static char *describe(const RlStacks *stacks, const gint64 *own, const Spot *spot,
                      const char *share)
{
    const RlStack *stack = rl_stacks_node(stacks, spot->node);
    const char *function = rl_capture_function(stacks->capture, stack->function);
    if (is_idle_loop(function))
        return g_strdup_printf(_("%s of the samples are in the kernel’s idle loop."), share);
    if (g_str_has_prefix(function, "[unknown"))
        return g_strdup_printf(
            _("%s of the samples are in code with no symbols, %s. Give perf the unstripped files to see its functions."),
            share, function);
    if (g_str_equal(function, RL_NO_STACK))
        return g_strdup_printf(
            _("%s of the samples have no stack. Record with -g to see where they are."), share);
    g_autofree char *name = rl_sentence_name(function);
    g_autofree char *caller =
        has_one_caller(stacks, own, spot)
            ? rl_sentence_name(rl_capture_function(stacks->capture,
                                                   rl_stacks_node(stacks, stack->parent)->function))
            : NULL;
    return caller ? g_strdup_printf(_("%s of the samples are in %s itself, mostly under %s."),
                                    share, name, caller)
                  : g_strdup_printf(_("%s of the samples are in %s itself."), share, name);
}

static int widest_first(gconstpointer a, gconstpointer b)
{
    const Spot *x = a, *y = b;
    return x->width != y->width ? RL_COMPARE(y->width, x->width) : RL_COMPARE(x->node, y->node);
}

gboolean rl_find_hot_spots(const RlInquiry *inquiry, guint most, GError **error)
{
    const RlSubject *subject = &inquiry->subject;
    const RlFacts *facts = subject->capture->facts;
    g_autoptr(RlStacks) stacks = rl_stacks_new(subject->capture);
    if (!rl_stacks_add(stacks, &subject->range, RL_NONE, inquiry->progress, error))
        return FALSE;
    const guint32 count = rl_names_count(&facts->functions) + 1;
    g_autofree Spot *spots = g_new0(Spot, count);
    g_autofree gint64 *own = g_new0(gint64, stacks->nodes.length);
    find_spots(stacks, spots, own);
    qsort(spots, count, sizeof *spots, widest_first);
    const gint64 whole = rl_range_weight(subject->capture, &subject->range);
    for (const Spot *spot = spots; spot < spots + MIN(count, most) && spot->width > 0; spot++) {
        const RlShare share = rl_share(facts, spot->width, whole);
        if (spot > spots && share.share < MAX(NOTABLE_SHARE, NOTABLE_ERRORS * share.error))
            break;
        RlDiagnosis *found = rl_inquiry_add(
            inquiry, RL_FINDING_HOT,
            describe(stacks, own, spot, rl_share_text(facts, spot->width, whole).text), spot->width,
            rl_stacks_node(stacks, spot->node)->example);
        g_free(found->cost_text);
        found->cost_text = g_strdup(rl_samples_text(facts, spot->width).text);
    }
    return TRUE;
}
