/* Matches the paths of two profiles, and says how each differs. */
#include <rankline/analysis/contrast.h>

#include <math.h>
#include <rankline/capture/measure.h>

/* A length is up to a tick out at either end, so a smaller difference means nothing. */
#define NOISE_ERRORS 2

/* A trend has this many rises, each of at least this share of its growth. */
#define FEWEST_RISES 4U
#define RISE_SHARE 0.03
/* Its dips add up to no more than this share, and its last quarter adds at least this one. */
#define DIP_SHARE 0.25
#define LATE_SHARE 0.1

RlContrast rl_contrast_of(const RlProfile *after, const RlProfile *before, gboolean nested)
{
    guint32 *twins = before ? g_new0(guint32, rl_profile_count(after)) : NULL;
    for (guint32 node = 1; before && node < rl_profile_count(after); node++) {
        const RlStack *stack = rl_profile_node(after, node);
        const guint32 function =
            before->stacks->names == after->stacks->names
                ? stack->function
                : rl_names_find(before->stacks->names, rl_stacks_name(after->stacks, node));
        twins[node] = twins[stack->parent] == RL_NONE || function == RL_NONE
                          ? RL_NONE
                          : rl_stacks_find_child(before->stacks, twins[stack->parent], function);
    }
    return (RlContrast){after, before, nested, twins};
}

void rl_contrast_clear(RlContrast *contrast)
{
    g_clear_pointer(&contrast->twins, g_free);
}

static guint32 twin_of(const RlContrast *contrast, guint32 node)
{
    return contrast->before ? contrast->twins[node] : RL_NONE;
}

static double usual(const RlContrast *contrast, double before, double after)
{
    const double others = contrast->before->units - contrast->nested;
    return others > 0 ? MAX(before - (contrast->nested ? after : 0), 0) / others : 0;
}

/* From a path's summed time on each side. */
static RlChange change_of(const RlContrast *contrast, guint32 node, double ns, double before_ns)
{
    const RlProfile *after = contrast->after;
    const guint32 twin = twin_of(contrast, node);
    const double calls = (double)rl_profile_node(after, node)->calls;
    RlChange change = {.calls = calls / after->units, .ns = ns / after->units};
    if (twin != RL_NONE) {
        change.usual_calls =
            usual(contrast, (double)rl_profile_node(contrast->before, twin)->calls, calls);
        change.usual_ns = usual(contrast, before_ns, ns);
    }
    /* What chance would do to the usual time: short calls catch ticks at random. */
    const double error =
        rl_measure_error(after->stacks->capture->facts, change.usual_ns * after->units,
                         node ? calls : INFINITY, (double)rl_profile_node(after, 0)->total_ns);
    if (change.ns - change.usual_ns > NOISE_ERRORS * error / after->units)
        change.excess_ns = change.ns - change.usual_ns;
    return change;
}

RlChange rl_contrast_change(const RlContrast *contrast, guint32 node, guint uses)
{
    const guint32 twin = twin_of(contrast, node);
    return change_of(contrast, node, rl_profile_time(contrast->after, node, uses),
                     twin == RL_NONE ? 0 : rl_profile_time(contrast->before, twin, uses));
}

static double *self_times(const RlProfile *profile, guint uses)
{
    double *times = g_new0(double, rl_profile_count(profile));
    g_autofree guint32 *owners = g_new0(guint32, rl_profile_count(profile));
    for (guint32 node = 0; node < rl_profile_count(profile); node++) {
        const RlStack *stack = rl_profile_node(profile, node);
        owners[node] = rl_profile_is_scheduler(profile, node) ? owners[stack->parent] : node;
        if (uses & 1U << profile->times[node].use)
            times[owners[node]] += (double)stack->self_ns;
    }
    return times;
}

RlChange *rl_contrast_self_changes(const RlContrast *contrast, guint uses)
{
    g_autofree double *after = self_times(contrast->after, uses);
    g_autofree double *before = contrast->before ? self_times(contrast->before, uses) : NULL;
    RlChange *changes = g_new(RlChange, rl_profile_count(contrast->after));
    for (guint32 node = 0; node < rl_profile_count(contrast->after); node++) {
        const guint32 twin = twin_of(contrast, node);
        changes[node] =
            change_of(contrast, node, after[node], before && twin != RL_NONE ? before[twin] : 0);
    }
    return changes;
}

gboolean rl_keeps_rising(const double values[RL_STRETCHES])
{
    const double last = values[RL_STRETCHES - 1], growth = last - values[0];
    double dips = 0;
    guint rises = 0;
    for (guint i = 1; i < RL_STRETCHES; i++) {
        rises += values[i] - values[i - 1] >= RISE_SHARE * growth;
        dips += MAX(values[i - 1] - values[i], 0);
    }
    return growth > 0 && rises >= FEWEST_RISES && dips <= DIP_SHARE * growth &&
           last - values[RL_STRETCHES - 1 - RL_STRETCHES / 4] >= LATE_SHARE * growth;
}
