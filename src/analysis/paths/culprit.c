/* Finds the path to blame for a difference. It descends by each callee's summed excess, and then
 * names the outermost function on the way that is new or is called more often; failing that, the
 * innermost. Lambdas and the C++ library are passed over. */
#include <rankline/analysis/contrast.h>

/* A callee with this share of the excess is to blame for it. */
#define CALLEE_SHARE 0.6
/* A count has grown if it is this many times the usual one. */
#define COUNT_FACTOR 1.5

/* What a path calls. */
typedef struct {
    guint32 costliest; /* or 0 */
    double costliest_ns, sum_ns;
} Callees;

static Callees *weigh_callees(const RlContrast *contrast, guint32 top, guint uses)
{
    const RlProfile *profile = contrast->after;
    Callees *all = g_new0(Callees, rl_profile_count(profile));
    for (guint32 node = top + 1; node < rl_profile_count(profile); node++) {
        if (rl_profile_is_scheduler(profile, node) || rl_profile_time(profile, node, uses) == 0)
            continue;
        const RlChange change = rl_contrast_change(contrast, node, uses);
        Callees *callees = &all[rl_profile_node(profile, node)->parent];
        callees->sum_ns += change.ns - change.usual_ns;
        if (change.excess_ns > callees->costliest_ns)
            *callees = (Callees){node, change.excess_ns, callees->sum_ns};
    }
    return all;
}

/* Such as main(), a thread's loop or a lambda, which it would say nothing to name. */
static gboolean only_wraps(const RlProfile *profile, guint32 node, guint32 top)
{
    if (node == top || rl_profile_flags(profile, node) & RL_ROLE_PLUMBING)
        return TRUE;
    const RlStack *stack = rl_profile_node(profile, node);
    return rl_wraps_thread(rl_capture_track(profile->profiler.capture, stack->example.track),
                           stack->example_ns) ||
           ((double)stack->calls <= profile->units &&
            rl_is_wrapper((double)stack->total_ns,
                          (double)rl_profile_node(profile, top)->total_ns));
}

static RlGrowth growth_of(const RlContrast *contrast, guint32 node, guint uses)
{
    const RlChange change = rl_contrast_change(contrast, node, uses);
    if (!contrast->before || node == 0)
        return RL_GREW_SLOWER;
    if (change.usual_calls < RL_RARE_SHARE * MIN(change.calls, 1))
        return RL_GREW_NEW;
    /* Time is the count times the time of each, and the larger factor is the cause. */
    const double factor = change.calls / change.usual_calls;
    return factor >= COUNT_FACTOR &&
                   (change.usual_ns == 0 || factor * factor * change.usual_ns >= change.ns)
               ? RL_GREW_COUNT
               : RL_GREW_SLOWER;
}

static gboolean is_origin(const RlContrast *contrast, guint32 node, guint uses)
{
    return !(rl_profile_flags(contrast->after, node) & RL_ROLE_PLUMBING) &&
           growth_of(contrast, node, uses) != RL_GREW_SLOWER;
}

/* The nearest of a path and its callers up to `top` that is not plumbing; in a recursion, the
 * outermost call. */
static guint32 nameable(const RlProfile *profile, guint32 node, guint32 top)
{
    guint32 named = RL_NONE;
    for (guint32 up = node; up >= MAX(top, 1); up = rl_profile_node(profile, up)->parent)
        if (named == RL_NONE ? !(rl_profile_flags(profile, up) & RL_ROLE_PLUMBING)
                             : rl_profile_node(profile, up)->function ==
                                   rl_profile_node(profile, named)->function)
            named = up;
    return named == RL_NONE ? node : named;
}

RlCulprit rl_contrast_culprit(const RlContrast *contrast, guint32 top, guint uses)
{
    const RlProfile *profile = contrast->after;
    g_autofree Callees *callees = weigh_callees(contrast, top, uses);
    RlCulprit culprit = {.node = RL_NONE};
    if (is_origin(contrast, top, uses))
        culprit.node = top;
    guint32 node = top, first = top;
    double whole_ns = 0; /* the excess of `first`, the outermost path that is no wrapper */
    for (guint32 next;
         (next = callees[node].costliest) != 0 && profile->times[node].use == RL_USE_WORK;
         node = next) {
        const gboolean wraps =
            whole_ns == 0 && culprit.node == RL_NONE && only_wraps(profile, node, top);
        const RlChange change = rl_contrast_change(contrast, node, uses);
        if (!wraps && whole_ns == 0) {
            whole_ns = change.excess_ns;
            first = node;
        }
        const double self_ns = change.ns - change.usual_ns - callees[node].sum_ns;
        if (callees[node].costliest_ns < (wraps ? self_ns : CALLEE_SHARE * whole_ns))
            break;
        if (culprit.node == RL_NONE && is_origin(contrast, next, uses))
            culprit.node = next;
    }
    culprit.inner = nameable(profile, node, MIN(first, culprit.node));
    culprit.node =
        culprit.node < culprit.inner ? nameable(profile, culprit.node, top) : culprit.inner;
    culprit.growth = growth_of(contrast, culprit.node, uses);
    if (culprit.node == 0) {
        g_autofree RlChange *own = rl_contrast_self_changes(contrast, uses);
        culprit.ns = own[0].excess_ns;
    } else {
        culprit.ns = rl_contrast_change(contrast, culprit.node, uses).excess_ns;
    }
    culprit.node = culprit.ns > 0 ? culprit.node : RL_NONE;
    return culprit;
}
