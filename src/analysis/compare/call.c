/* The call that a row of a comparison leads to. */
#include <rankline/capture/walk.h>

#include "compare-private.h"

typedef struct {
    const RlSought *sought;
    const guint32 *functions; /* for each of its names */
    const RlRoles *roles;
    RlArray *costs;
} Search;

guint rl_comparison_slow_side(const RlComparison *comparison, guint32 item, guint otherwise)
{
    const guint row = rl_comparison_item(comparison, item)->row;
    if (row == RL_NONE)
        return otherwise;
    const RlJudgement *judged = rl_comparison_row(comparison, row);
    if (judged->calls[0] <= 0 || judged->calls[1] <= 0)
        return judged->calls[1] > 0;
    return judged->regression_ns == 0 ? otherwise : judged->regression_ns > 0;
}

/* Calls that took no time can only be typical if all did, so just the first of them is kept. */
static gboolean search_track(Search *search, RlWalk *walk)
{
    g_autofree gint64 *self_ns = g_new0(gint64, walk->track->n_ranks + 2);
    gint64 last_ns = walk->start_ns;
    guint32 depth = 0, matched = 0;
    for (RlStep step = rl_walk_start(walk); rl_walk_next(walk, &step); last_ns = step.ns) {
        self_ns[depth] += depth > 0 ? step.ns - last_ns : 0;
        if (step.enters) {
            matched += matched == depth && depth < search->sought->length &&
                       step.call->function == search->functions[depth];
            self_ns[++depth] = 0;
            continue;
        }
        const gboolean wanted = search->sought->any_rank
                                    ? step.call->function == search->functions[0]
                                    : matched == depth && depth == search->sought->length;
        if (wanted && (self_ns[depth] > 0 || search->costs->length == 0) &&
            !RL_APPEND(search->costs, RlCallCost, self_ns[depth], rl_walk_call(walk, &step)))
            return FALSE;
        const RlUse use = search->roles->uses[step.call->function];
        if (use == RL_USE_BLOCKED || (search->sought->with_callees && use != RL_USE_PREEMPTED))
            self_ns[depth - 1] += self_ns[depth];
        depth--;
        matched = MIN(matched, depth);
    }
    return TRUE;
}

static int longest_first(gconstpointer a, gconstpointer b)
{
    const RlCallCost *x = a, *y = b;
    if (x->ns != y->ns)
        return RL_COMPARE(y->ns, x->ns);
    return x->call.track != y->call.track ? RL_COMPARE(x->call.track, y->call.track)
                                          : RL_COMPARE(x->call.enter, y->call.enter);
}

RlCallCost rl_weightiest_cost(RlArray *costs)
{
    rl_array_sort(costs, sizeof(RlCallCost), longest_first);
    const RlCallCost *all = costs->data;
    gint64 total = 0;
    for (gsize i = 0; i < costs->length; i++)
        total = rl_add_time(total, all[i].ns);
    gsize chosen = 0;
    for (gint64 sum = all[0].ns; sum < total - sum; sum = rl_add_time(sum, all[chosen].ns))
        chosen++;
    return all[chosen];
}

gboolean rl_run_find_calls(const RlMeasuredRun *run, const RlSought *sought, RlArray *costs,
                           const RlProgress *progress, GError **error)
{
    const RlCapture *capture = run->subject.capture;
    g_autofree guint32 *functions = g_new0(guint32, sought->length + 1);
    for (guint i = 0; i < sought->length; i++)
        if ((functions[i] = rl_names_find(&capture->facts->functions, sought->names[i])) == RL_NONE)
            return TRUE;
    Search search = {sought, functions, &run->subject.frames->roles, costs};
    for (guint32 track = 0; track < capture->tracks->len; track++) {
        if (rl_capture_track(capture, track)->async)
            continue;
        g_auto(RlWalk) walk;
        rl_walk_init(&walk, capture, track, &run->subject.range, progress);
        if (!search_track(&search, &walk))
            return rl_fail_memory(error);
        if (!rl_progress_check(progress, error))
            return FALSE;
    }
    return TRUE;
}

gboolean rl_comparison_find_call(const RlComparison *comparison, guint32 item, guint side,
                                 RlCallRecord *call, const RlProgress *progress, GError **error)
{
    g_autoptr(GPtrArray) names = rl_comparison_names(comparison, item);
    const RlSought sought = {(const char *const *)names->pdata, names->len, !comparison->by_path,
                             FALSE};
    g_auto(RlArray) costs = {0};
    if (!rl_run_find_calls(&comparison->runs[side], &sought, &costs, progress, error))
        return FALSE;
    if (costs.length == 0)
        g_set_error_literal(error, RL_ERROR, RL_ERROR_INVALID,
                            _("There are no calls in this range."));
    else
        *call = rl_weightiest_cost(&costs).call;
    return costs.length > 0;
}
