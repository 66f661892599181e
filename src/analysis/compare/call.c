/* The call that a row of a comparison leads to. */
#include <rankline/capture/walk.h>

#include "compare-private.h"

typedef struct {
    gint64 self_ns;
    RlCallRecord call;
} Candidate;

typedef struct {
    const guint32 *functions; /* from rank 0; or only one, which may be at any rank */
    guint32 length;
    gboolean any_rank;
    const RlRoles *roles;
    RlArray candidates;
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
            matched += matched == depth && depth < search->length &&
                       step.call->function == search->functions[depth];
            self_ns[++depth] = 0;
            continue;
        }
        const gboolean wanted = search->any_rank ? step.call->function == search->functions[0]
                                                 : matched == depth && depth == search->length;
        if (wanted && (self_ns[depth] > 0 || search->candidates.length == 0) &&
            !RL_APPEND(&search->candidates, Candidate, self_ns[depth], rl_walk_call(walk, &step)))
            return FALSE;
        if (search->roles->uses[step.call->function] == RL_USE_BLOCKED)
            self_ns[depth - 1] += self_ns[depth];
        depth--;
        matched = MIN(matched, depth);
    }
    return TRUE;
}

static int longest_first(gconstpointer a, gconstpointer b)
{
    const Candidate *x = a, *y = b;
    if (x->self_ns != y->self_ns)
        return RL_COMPARE(y->self_ns, x->self_ns);
    return x->call.track != y->call.track ? RL_COMPARE(x->call.track, y->call.track)
                                          : RL_COMPARE(x->call.enter, y->call.enter);
}

static RlCallRecord choose_typical(RlArray *candidates)
{
    rl_array_sort(candidates, sizeof(Candidate), longest_first);
    const Candidate *all = candidates->data;
    gint64 total = 0;
    for (gsize i = 0; i < candidates->length; i++)
        total = rl_add_time(total, all[i].self_ns);
    gsize chosen = 0;
    for (gint64 sum = all[0].self_ns; sum < total - sum;
         sum = rl_add_time(sum, all[chosen].self_ns))
        chosen++;
    return all[chosen].call;
}

gboolean rl_comparison_find_call(const RlComparison *comparison, guint32 item, guint side,
                                 RlCallRecord *call, const RlProgress *progress, GError **error)
{
    const RlSubject *subject = &comparison->runs[side].subject;
    const RlCapture *capture = subject->capture;
    g_autoptr(GPtrArray) names = rl_comparison_names(comparison, item);
    g_autofree guint32 *functions = g_new0(guint32, names->len + 1);
    for (guint i = 0; i < names->len; i++)
        functions[i] = rl_names_find(&capture->facts->functions, names->pdata[i]);
    Search search = {.functions = functions,
                     .length = names->len,
                     .any_rank = !comparison->by_path,
                     .roles = &subject->frames->roles};
    gboolean going = TRUE;
    for (guint32 track = 0; going && track < capture->tracks->len; track++) {
        if (rl_capture_track(capture, track)->async)
            continue;
        g_auto(RlWalk) walk;
        rl_walk_init(&walk, capture, track, &subject->range, progress);
        going = (search_track(&search, &walk) || rl_fail_memory(error)) &&
                rl_progress_check(progress, error);
    }
    g_auto(RlArray) candidates = search.candidates;
    if (!going)
        return FALSE;
    if (candidates.length == 0)
        g_set_error_literal(error, RL_ERROR, RL_ERROR_INVALID,
                            _("There are no calls in this range."));
    else
        *call = choose_typical(&candidates);
    return candidates.length > 0;
}
