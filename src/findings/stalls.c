/* Stalls, where there are no frames: a call that takes far longer than the others on its path,
 * or a long one that breaks a loop's routine. Each is set against those others.
 *
 * In a program that is always busy, a stall must also call something unusual, wait for another
 * thread or be a worker's job. A thread's own loop, start-up, and a wait for input or for work
 * are no stalls. A wait that the loop does not usually make is a remark. */
#include "kinds.h"
#include "outliers.h"

/* A stall exceeds the budget or, in a short range, this share of it. */
#define RANGE_SHARE 0.05
/* In a program that is always busy, a stall must have this share of the work. */
#define WORK_SHARE 0.1
/* Each costs a pass over its call. */
#define MAX_EXAMINED 32U

static gboolean overlaps(const GArray *ranges, const RlRange *range)
{
    for (guint i = 0; i < ranges->len; i++) {
        const RlRange *other = &g_array_index(ranges, RlRange, i);
        if (other->from.track == range->from.track && other->from.record < range->to.record &&
            range->from.record < other->to.record)
            return TRUE;
    }
    return FALSE;
}

/* A trace that says who woke whom is of a whole system, and its first thread is like any other. */
static gboolean is_main_thread(const RlCapture *capture, guint32 track)
{
    return track == rl_capture_first_track(capture) && !rl_knows_wakers(capture);
}

/* Whether its thread's routine had begun before a call, and goes on after it. Before that is
 * start-up. A worker's last job may end its routine, but the first thread's last call shuts down.
 */
static gboolean is_within_routine(const RlInquiry *inquiry, const RlOutlier *outlier)
{
    const RlCallRecord call = rl_profile_node(&inquiry->whole, outlier->node)->example;
    const RlTrack *track = rl_capture_track(inquiry->subject.capture, call.track);
    const guint32 ordinal = rl_track_ordinal(track, call.enter),
                  function = rl_profile_node(&inquiry->whole,
                                             outlier->routine ? outlier->routine : outlier->node)
                                 ->function;
    const gboolean begun = rl_next_call_of(track, function, 0) < ordinal;
    if (!is_main_thread(inquiry->subject.capture, call.track))
        return begun || !outlier->routine;
    return begun && (!outlier->routine || rl_next_call_of(track, function, ordinal) != RL_NONE);
}

static char *describe(const RlContrast *contrast, const RlCause *cause, guint32 top, guint repeats)
{
    const RlProfile *profile = contrast->after;
    const RlCapture *capture = profile->profiler.capture;
    const RlChange change = rl_contrast_change(contrast, top, RL_USES_ALL);
    g_autofree char *name = rl_path_name(profile, top), *reason = rl_cause_text(contrast, cause);
    GString *text = g_string_new(NULL);
    if ((cause->culprit.node == RL_NONE ||
         !rl_is_wrapper((double)rl_profile_node(profile, cause->culprit.node)->total_ns,
                        change.ns)) &&
        !rl_cause_is_held(cause) && !(rl_profile_flags(profile, top) & RL_ROLE_PLUMBING))
        rl_append_sentence(text, _("One call of %s took %s."), name,
                           rl_time_text(&profile->profiler, change.ns, 1).text);
    rl_append_sentence(text, "%s", reason);
    if (repeats > 1)
        rl_append_sentence(
            text, ngettext("That happens %u time.", "That happens %u times.", repeats), repeats);
    const char *thread =
        rl_capture_track(capture, rl_profile_node(profile, top)->example.track)->name;
    if (thread && rl_capture_count_tracks(capture) > 1 && !rl_cause_is_held(cause))
        rl_append_sentence(text, _("It ran on “%s”."), thread);
    return g_string_free(text, FALSE);
}

/* Whether a long call is a stall. In a batch job's own loop it may merely have had more to do, so
 * there it must be one of few, and do something unusual, wait for another thread, or be a
 * worker's job. */
static gboolean breaks_routine(const RlInquiry *inquiry, const RlOutlier *outlier,
                               const RlCause *cause, double lost_ns)
{
    const RlStack *stack = rl_profile_node(&inquiry->whole, outlier->node);
    if ((!outlier->routine && stack->calls < RL_ROUTINE_CALLS) ||
        !is_within_routine(inquiry, outlier))
        return FALSE;
    return rl_inquiry_mostly_rests(inquiry, lost_ns) ||
           (lost_ns >= WORK_SHARE * rl_profile_time(&inquiry->whole, 0, RL_USES_OWN) &&
            (outlier->routine || outlier->longer->len <= stack->calls / RL_ROUTINE_CALLS) &&
            (cause->culprit.growth != RL_GREW_SLOWER || rl_cause_is_held(cause) ||
             !is_main_thread(inquiry->subject.capture, stack->example.track)));
}

/* Whether it is worth setting against the usual calls. What a batch job's first thread seldom calls
 * is one of its stages. Stretches of unknown code differ widely, so a long one stands out only if
 * the others are a routine and such long ones are not. */
static gboolean is_suspect(const RlInquiry *inquiry, const RlOutlier *outlier)
{
    const RlStack *stack = rl_profile_node(&inquiry->whole, outlier->node);
    if (rl_profile_flags(&inquiry->whole, outlier->node) & RL_ROLE_STRETCH)
        return stack->calls >= RL_ROUTINE_CALLS && outlier->longer->len < RL_ROUTINE_CALLS;
    return !outlier->routine ||
           ((!is_main_thread(inquiry->subject.capture, stack->example.track) ||
             rl_inquiry_mostly_rests(
                 inquiry, rl_profile_time(&inquiry->whole, outlier->node, RL_USES_OWN))) &&
            is_within_routine(inquiry, outlier));
}

static int earliest_first(gconstpointer a, gconstpointer b, gpointer capture)
{
    const RlCallRecord x = ((const RlTimedCall *)a)->call, y = ((const RlTimedCall *)b)->call;
    return RL_COMPARE(rl_track_tick(rl_capture_track(capture, x.track), x.enter),
                      rl_track_tick(rl_capture_track(capture, y.track), y.enter));
}

/* One long call against the usual ones. */
typedef struct {
    RlProfile profile;
    RlContrast contrast;
    RlCause cause;
    guint32 top; /* the call's own node */
} Stall;

static void clear_stall(Stall *stall)
{
    rl_cause_clear(&stall->cause);
    rl_contrast_clear(&stall->contrast);
    rl_profile_clear(&stall->profile);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Stall, clear_stall)

static gboolean explain(Stall *stall, const RlProfile *usual, RlCallRecord call, GError **error)
{
    const RlProfiler *profiler = &usual->profiler;
    const RlRange range = rl_track_range_of_call(profiler->capture, call);
    if (!rl_profile_range(&stall->profile, profiler, &range, call.track, error))
        return FALSE;
    stall->contrast = rl_contrast_of(&stall->profile, usual, FALSE);
    stall->top = rl_node_of_call(profiler->capture, call);
    if (!rl_contrast_cause(&stall->contrast, stall->top, &stall->cause, error))
        return FALSE;
    rl_cause_admit_rest(&stall->cause, &stall->contrast, stall->top);
    return TRUE;
}

/* The longest of the calls that stand out, each with its own culprit. */
static gboolean add_occurrences(const RlInquiry *inquiry, RlFinding *finding,
                                const RlOutlier *outlier, const RlProfile *usual, GError **error)
{
    RlCapture *capture = inquiry->subject.capture;
    const RlCallRecord own = rl_profile_node(&inquiry->whole, outlier->node)->example;
    const guint count = outlier->longer->len;
    g_autoptr(GArray) calls = g_array_new(FALSE, FALSE, sizeof(RlTimedCall));
    g_array_append_vals(calls, &(RlTimedCall){.call = own}, 1);
    for (guint i = count; i-- > 0 && calls->len < RL_MOST_OCCURRENCES;) {
        const RlTimedCall *other = &g_array_index(outlier->longer, RlTimedCall, i);
        if (other->call.track != own.track || other->call.enter != own.enter)
            g_array_append_vals(calls, other, 1);
    }
    g_array_sort_with_data(calls, earliest_first, capture);
    finding->n_occurrences = count;
    for (guint i = 0; i < calls->len; i++) {
        const RlCallRecord call = g_array_index(calls, RlTimedCall, i).call;
        const RlRange range = rl_track_range_of_call(capture, call);
        g_autoptr(RlFinding) other = NULL;
        if (call.track != own.track || call.enter != own.enter) {
            g_auto(Stall) stall = {0};
            if (!explain(&stall, usual, call, error))
                return FALSE;
            const RlCallRecord culprit = rl_cause_call(&stall.contrast, &stall.cause);
            other =
                rl_finding_new(inquiry, describe(&stall.contrast, &stall.cause, stall.top, count),
                               culprit.track == RL_NONE ? call : culprit);
            other->breakdown =
                rl_breakdown_new(RL_OF_CALL, &stall.contrast, &stall.cause, stall.top, RL_USES_ALL);
            rl_finding_add_waiter(other, inquiry, &stall.contrast, &stall.cause);
        }
        rl_finding_add_occurrence(finding, other ? other : finding, range.from.ns, range.to.ns,
                                  rl_range_duration(&range));
    }
    return TRUE;
}

/* Returns the finding (borrowed), or NULL if the call is not worth one. */
static RlFinding *add_finding(RlInquiry *inquiry, const RlOutlier *outlier,
                              const RlContrast *contrast, const RlCause *cause, guint32 top)
{
    const RlStack *stack = rl_profile_node(contrast->after, top);
    const double ns = rl_cause_size(cause);
    /* The others are taken to have as much of their excess from the same cause. */
    double lost_ns = 0;
    for (guint i = 0; i < outlier->longer->len; i++)
        lost_ns += ns *
                   ((double)g_array_index(outlier->longer, RlTimedCall, i).ns - outlier->usual_ns) /
                   ((double)stack->example_ns - outlier->usual_ns);
    const gboolean breaks =
        ns > (double)inquiry->budget_ns && breaks_routine(inquiry, outlier, cause, lost_ns);
    if (!breaks && ns < RANGE_SHARE * (double)rl_range_duration(&inquiry->unframed))
        return NULL;
    /* It may have waited for the user, which is nobody's fault. */
    const gboolean fault = breaks && !rl_cause_is_rest(cause);
    RlFinding *finding = rl_inquiry_add(
        inquiry, rl_cause_title(fault ? _("Stall: %s") : _("Long call: %s"), contrast, cause),
        describe(contrast, cause, top, outlier->longer->len),
        g_strdup_printf(fault ? _("%s lost") : _("%s more than usual"),
                        rl_time_text(&inquiry->profiler, lost_ns, 1).text),
        lost_ns, rl_cause_call(contrast, cause));
    const RlRange range = rl_track_range_of_call(inquiry->subject.capture, stack->example);
    rl_finding_show_around(finding, range.from.ns, range.to.ns);
    rl_finding_add_waiter(finding, inquiry, contrast, cause);
    finding->breakdown = rl_breakdown_new(RL_OF_CALL, contrast, cause, top, RL_USES_ALL);
    finding->fault = fault;
    return finding;
}

/* Adds to `stalls` those that are faults, and to `examined` the call that is to blame. */
static gboolean examine(RlInquiry *inquiry, const RlOutlier *outlier, double least_ns,
                        GArray *examined, guint *stalls, GError **error)
{
    const RlCapture *capture = inquiry->subject.capture;
    const RlStack *stack = rl_profile_node(&inquiry->whole, outlier->node);
    const RlRange range = rl_track_range_of_call(capture, stack->example);
    if (rl_range_duration(&range) != stack->example_ns || overlaps(examined, &range) ||
        !is_suspect(inquiry, outlier))
        return TRUE;
    g_auto(RlProfile) usual = {0};
    g_auto(Stall) stall = {0};
    if (!rl_outlier_profile_usual(&usual, &inquiry->profiler, outlier, error) ||
        !explain(&stall, &usual, stack->example, error))
        return FALSE;
    const RlCause *cause = &stall.cause;
    const RlRange blamed =
        rl_cause_is_held(cause)
            ? rl_track_range_of_call(capture, rl_cause_call(&stall.contrast, cause))
            : range;
    const gboolean known = overlaps(examined, &blamed);
    /* A worker that waits has merely nothing to do. So has a thread that joins the others, or that
     * waits longer where it always waits. A client whose server is slow is none of those. */
    const gboolean idles = cause->use == RL_USE_IDLE &&
                           !(cause->asked && rl_cause_is_held(cause)) &&
                           (!is_main_thread(capture, range.from.track) ||
                            (!outlier->routine && stack->calls < RL_ROUTINE_CALLS) ||
                            (rl_cause_is_rest(cause) && cause->culprit.growth == RL_GREW_SLOWER));
    g_array_append_val(examined, range);
    if (known || idles || cause->culprit.node == RL_NONE || rl_cause_size(cause) <= least_ns)
        return TRUE;
    g_array_append_val(examined, blamed);
    RlFinding *finding = add_finding(inquiry, outlier, &stall.contrast, cause, stall.top);
    *stalls += finding && finding->fault ? outlier->longer->len : 0;
    return !finding || add_occurrences(inquiry, finding, outlier, &usual, error);
}

gboolean rl_find_stalls(RlInquiry *inquiry, GError **error)
{
    const double least_ns = MIN((double)inquiry->budget_ns,
                                RANGE_SHARE * (double)rl_range_duration(&inquiry->unframed));
    g_autoptr(GArray) outliers = rl_outliers_find(&inquiry->whole, &inquiry->unframed, least_ns);
    g_autoptr(GArray) examined = g_array_new(FALSE, FALSE, sizeof(RlRange));
    const guint end = inquiry->found->len + RL_MOST_OF_A_KIND;
    guint stalls = 0;
    for (guint i = 0, left = MAX_EXAMINED;
         i < outliers->len && left > 0 && inquiry->found->len < end; i++) {
        const RlOutlier *outlier = &g_array_index(outliers, RlOutlier, i);
        const RlCallRecord call = rl_profile_node(&inquiry->whole, outlier->node)->example;
        /* Callers come first, so a stall's own callees are passed over at no cost. */
        const RlRange entry =
            rl_track_range(call.track, (RlRecords){call.enter, call.enter + 1}, 0, 0);
        if (outlier->longer->len == 0 || overlaps(examined, &entry))
            continue;
        left--;
        if (!examine(inquiry, outlier, least_ns, examined, &stalls, error))
            return FALSE;
    }
    rl_inquiry_tally(inquiry, ngettext("%s stall", "%s stalls", stalls), stalls);
    /* A long call, or much time between calls, may still be a stall, so it gets no all-clear. */
    if (inquiry->found->len == 0)
        rl_append_sentence(inquiry->checks, "%s", _("No call stalls a loop."));
    return TRUE;
}
