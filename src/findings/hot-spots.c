/* Where a sampled profile's samples are: the functions with most of their own. */
#include "kinds.h"

#include <rankline/capture/sampling.h>

/* The table of functions has the rest. */
#define MAX_SPOTS 5U
/* After the first, a function is named only with this share, and more of it than chance gives. */
#define NOTABLE_SHARE 0.05
#define NOTABLE_ERRORS 2
/* A caller is named if this share of a function's samples is under it. */
#define CALLER_SHARE 0.75

/* A function's own samples, or those of the idle task. */
typedef struct {
    gint64 width, node_width;
    guint32 node; /* the call path that has most of them; 0 for the idle task */
} Spot;

/* Fills in each path's own samples, with those of what is inlined into it. Idle ones go to node 0.
 */
static void find_spots(const RlStacks *stacks, const RlRoles *roles, Spot *spots, gint64 *own)
{
    g_autofree guint8 *idle = g_new0(guint8, rl_stacks_count(stacks));
    for (guint32 node = 1; node < rl_stacks_count(stacks); node++) {
        const RlStack *stack = rl_stacks_node(stacks, node);
        idle[node] = idle[stack->parent] || roles->flags[stack->function] & RL_ROLE_IDLE_LOOP ||
                     (stack->parent == 0 && rl_name_is_idle_task(rl_stacks_name(stacks, node)));
        own[idle[node] ? 0 : rl_stacks_container(stacks, node)] += stack->self_ns;
    }
    for (guint32 node = 1; node < rl_stacks_count(stacks); node++) {
        Spot *spot = &spots[rl_stacks_node(stacks, node)->function];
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
    for (guint32 node = 1; node < rl_stacks_count(stacks); node++) {
        const RlStack *stack = rl_stacks_node(stacks, node);
        if (stack->function == heaviest->function && stack->parent != 0 &&
            rl_stacks_node(stacks, stack->parent)->function == caller)
            width += own[node];
    }
    return heaviest->parent != 0 && caller != heaviest->function &&
           (double)width >= CALLER_SHARE * (double)spot->width;
}

static char *describe(const RlStacks *stacks, const gint64 *own, const Spot *spot,
                      const char *share)
{
    if (spot->node == 0)
        return g_strdup_printf(_("%s of the samples are idle: the processor had nothing to run."),
                               share);
    const char *function = rl_stacks_name(stacks, spot->node);
    if (g_pattern_match_simple("[unknown in perf-*.map]", function))
        return g_strdup_printf(
            _("%s of the samples are in code generated at run time, %s. Have its compiler write that map file for perf to see its functions."),
            share, function);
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
            ? rl_sentence_name(rl_stacks_name(stacks, rl_stacks_node(stacks, spot->node)->parent))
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

gboolean rl_find_hot_spots(RlInquiry *inquiry, GError **error)
{
    const RlSubject *subject = &inquiry->subject;
    const RlFacts *facts = subject->capture->facts;
    g_autoptr(RlStacks) stacks = rl_stacks_new(subject->capture);
    gint64 idle_width = 0;
    for (guint32 track = 0; track < subject->capture->tracks->len; track++) {
        if (rl_name_is_idle_task(rl_capture_track(subject->capture, track)->name))
            idle_width += rl_track_weight(subject->capture, &subject->range, track);
        else if (!rl_stacks_add(stacks, &subject->range, track, inquiry->profiler.progress, error))
            return FALSE;
    }
    const guint32 count = rl_names_count(&facts->functions) + 1;
    g_autofree Spot *spots = g_new0(Spot, count);
    g_autofree gint64 *own = g_new0(gint64, rl_stacks_count(stacks) + 1);
    find_spots(stacks, inquiry->profiler.roles, spots, own);
    spots[count - 1].width = own[0] + idle_width;
    qsort(spots, count, sizeof *spots, widest_first);
    const gint64 whole = rl_measure_whole(subject->capture, &subject->range);
    g_autofree char *shares = rl_sampling_explain(facts, whole);
    rl_append_sentence(inquiry->checks, "%s", shares);
    for (const Spot *spot = spots; spot < spots + MIN(count, MAX_SPOTS) && spot->width > 0;
         spot++) {
        const double width = (double)spot->width;
        if (spot > spots &&
            width < MAX(NOTABLE_SHARE * (double)whole,
                        NOTABLE_ERRORS * rl_measure_error(facts, width, 1, (double)whole)))
            break;
        g_autofree char *name =
            spot->node ? rl_sentence_name(rl_stacks_name(stacks, spot->node)) : NULL;
        rl_inquiry_add(inquiry,
                       name ? g_strdup_printf(_("Hot spot: %s"), name) : g_strdup(_("Idle")),
                       describe(stacks, own, spot, rl_total_text(facts, spot->width, whole).text),
                       g_strdup(rl_amount_text(facts, spot->width).text), width,
                       name ? rl_stacks_node(stacks, spot->node)->example : RL_NO_CALL_RECORD)
            ->show = RL_SHOW_FUNCTION;
    }
    return TRUE;
}
