/* Stalls, where there are no frames: a call that takes far longer than the others on its path, or a
 * long one that breaks a loop's routine. Each is set against those others. */
#include "kinds.h"

/* A call stands out if it is this many times the mean of the others on its path. */
#define OUTLIER_FACTOR 4
/* So many calls make a routine that one can break. */
#define ROUTINE_CALLS 8
/* A stall exceeds the budget or, in a short range, this share of it. */
#define RANGE_SHARE 0.05
/* In a program that is always busy, a stall must have this share of the work. */
#define WORK_SHARE 0.1
/* Each costs a pass over its call. */
#define MAX_EXAMINED 32U

typedef struct {
    guint32 node;
    guint32 routine; /* if it is seldom called, what its caller calls again and again; else 0 */
    double excess_ns;
} Candidate;

static int largest_first(gconstpointer a, gconstpointer b)
{
    return RL_COMPARE(((const Candidate *)b)->excess_ns, ((const Candidate *)a)->excess_ns);
}

/* For each path, the callee that it calls most, if that makes a routine; or 0. */
static guint32 *find_routines(const RlProfile *whole)
{
    guint32 *routines = g_new0(guint32, rl_profile_count(whole));
    for (guint32 node = 1; node < rl_profile_count(whole); node++) {
        const RlStack *stack = rl_profile_node(whole, node);
        if (stack->calls >=
                MAX(ROUTINE_CALLS, rl_profile_node(whole, routines[stack->parent])->calls) &&
            !rl_profile_is_scheduler(whole, node))
            routines[stack->parent] = node;
    }
    return routines;
}

static GArray *find_candidates(const RlInquiry *inquiry, double least_ns)
{
    const RlProfile *whole = &inquiry->whole;
    const guint32 first_track = rl_capture_first_track(inquiry->subject.capture);
    const gboolean rests = rl_inquiry_mostly_rests(inquiry);
    g_autofree guint32 *routines = find_routines(whole);
    GArray *candidates = g_array_new(FALSE, FALSE, sizeof(Candidate));
    for (guint32 node = 1; node < rl_profile_count(whole); node++) {
        const RlStack *stack = rl_profile_node(whole, node);
        if ((double)stack->example_ns <= least_ns || rl_profile_is_scheduler(whole, node) ||
            whole->times[stack->parent].use != RL_USE_WORK)
            continue;
        /* A thread's own loop is long because the thread is. */
        const gboolean wraps = rl_wraps_thread(
            rl_capture_track(inquiry->subject.capture, stack->example.track), stack->example_ns);
        if (wraps && routines[node])
            continue;
        /* What a batch job seldom calls is one of its stages. */
        const gboolean rare = !wraps && stack->calls < ROUTINE_CALLS && routines[stack->parent] &&
                              (rests || stack->example.track != first_track);
        const double usual =
            rare ? 0
                 : (double)(stack->total_ns - stack->example_ns) / (double)MAX(stack->calls - 1, 1);
        if ((rare || stack->calls > 1) && (double)stack->example_ns >= OUTLIER_FACTOR * usual)
            g_array_append_vals(candidates,
                                &(Candidate){node, rare ? routines[stack->parent] : 0,
                                             (double)stack->example_ns - usual},
                                1);
    }
    g_array_sort(candidates, largest_first);
    return candidates;
}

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

/* Whether its thread's routine had begun before a call, and goes on after it. Before that is
 * start-up. A worker's last job may end its routine, but the first thread's last call shuts down.
 */
static gboolean is_within_routine(const RlInquiry *inquiry, Candidate candidate)
{
    const RlCallRecord call = rl_profile_node(&inquiry->whole, candidate.node)->example;
    const RlTrack *track = rl_capture_track(inquiry->subject.capture, call.track);
    const guint32 ordinal = rl_track_ordinal(track, call.enter),
                  function = rl_profile_node(&inquiry->whole,
                                             candidate.routine ? candidate.routine : candidate.node)
                                 ->function;
    const gboolean begun = rl_next_call_of(track, function, 0) < ordinal;
    if (call.track != rl_capture_first_track(inquiry->subject.capture))
        return begun || !candidate.routine;
    return begun && (!candidate.routine || rl_next_call_of(track, function, ordinal) != RL_NONE);
}

/* How many stalls there are like this one, if its culprit is not usually called. */
static guint count_repeats(const RlContrast *contrast, const RlCause *cause)
{
    const gboolean held = rl_cause_is_held(cause);
    const RlProfile *profile = held ? &cause->other : contrast->after;
    const guint32 node = held ? cause->holder.node : cause->culprit.node;
    g_auto(RlContrast) matched = rl_contrast_of(profile, contrast->before, FALSE);
    if ((!held && cause->culprit.growth != RL_GREW_NEW) || matched.twins[node] == RL_NONE)
        return 1;
    /* Calls that are far shorter than this one are no stalls. */
    const RlStack *here = rl_profile_node(profile, node),
                  *all = rl_profile_node(contrast->before, matched.twins[node]);
    const gint64 repeats = all->calls / here->calls;
    return repeats > 1 && all->total_ns / repeats >= here->total_ns / OUTLIER_FACTOR
               ? (guint)MIN(repeats, G_MAXINT)
               : 1;
}

static char *describe(const RlContrast *contrast, const RlCause *cause, guint32 top, guint repeats)
{
    const RlProfile *profile = contrast->after;
    const RlCapture *capture = profile->profiler.capture;
    const RlChange change = rl_contrast_change(contrast, top, RL_USES_ALL);
    g_autofree char *name = rl_path_name(profile, top), *reason = rl_cause_text(contrast, cause);
    GString *text = g_string_new(NULL);
    if (!rl_is_wrapper((double)rl_profile_node(profile, cause->culprit.node)->total_ns,
                       change.ns) &&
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
 * there it must do something unusual, or else keep other threads waiting. */
static gboolean breaks_routine(const RlInquiry *inquiry, Candidate candidate, const RlCause *cause,
                               double ns)
{
    const RlCapture *capture = inquiry->subject.capture;
    const RlStack *stack = rl_profile_node(&inquiry->whole, candidate.node);
    if ((!candidate.routine && stack->calls < ROUTINE_CALLS) ||
        !is_within_routine(inquiry, candidate))
        return FALSE;
    return rl_inquiry_mostly_rests(inquiry) ||
           (ns >= WORK_SHARE * rl_profile_time(&inquiry->whole, 0, RL_USES_OWN) &&
            (cause->culprit.growth != RL_GREW_SLOWER || rl_cause_is_held(cause) ||
             stack->example.track != rl_capture_first_track(capture)));
}

/* Adds to `stalls` those that are faults, and to `examined` the call that is to blame. */
static gboolean examine(RlInquiry *inquiry, Candidate candidate, double least_ns, GArray *examined,
                        guint *stalls, GError **error)
{
    const RlCapture *capture = inquiry->subject.capture;
    const RlStack *stack = rl_profile_node(&inquiry->whole, candidate.node);
    const RlRange range = rl_track_range_of_call(capture, stack->example);
    if (rl_range_duration(&range) != stack->example_ns || overlaps(examined, &range) ||
        (candidate.routine && !is_within_routine(inquiry, candidate)))
        return TRUE;
    g_auto(RlProfile) profile = {0};
    if (!rl_profile_range(&profile, &inquiry->profiler, &range, stack->example.track, error))
        return FALSE;
    RlProfile others = inquiry->whole;
    others.units = candidate.routine ? 1 : (double)stack->calls;
    g_auto(RlContrast) contrast = rl_contrast_of(&profile, &others, TRUE);
    g_auto(RlCause) cause = {0};
    const guint32 top = rl_node_of_call(capture, stack->example);
    if (!rl_contrast_cause(&contrast, top, &cause, error))
        return FALSE;
    const RlCallRecord call = rl_cause_call(&contrast, &cause);
    const RlRange blamed = rl_cause_is_held(&cause) ? rl_track_range_of_call(capture, call) : range;
    const gboolean known = overlaps(examined, &blamed);
    /* A worker that waits has merely nothing to do, and so has a thread that joins the others. */
    const gboolean idles =
        cause.use == RL_USE_IDLE &&
        (range.from.track != rl_capture_first_track(capture) || stack->calls < ROUTINE_CALLS);
    const double ns = cause.culprit.node == RL_NONE ? 0 : rl_cause_size(&cause);
    g_array_append_val(examined, range);
    if (known || idles || ns <= least_ns)
        return TRUE;
    g_array_append_val(examined, blamed);
    const guint repeats = count_repeats(&contrast, &cause);
    const gboolean fault =
        breaks_routine(inquiry, candidate, &cause, ns * repeats) && ns > (double)inquiry->budget_ns;
    if (!fault && ns < RANGE_SHARE * (double)rl_range_duration(&inquiry->subject.range))
        return TRUE;
    g_autofree char *name = rl_cause_name(&contrast, &cause);
    RlFinding *finding =
        rl_inquiry_add(inquiry, g_strdup_printf(fault ? _("Stall: %s") : _("Long call: %s"), name),
                       describe(&contrast, &cause, top, repeats),
                       g_strdup_printf(fault ? _("%s lost") : _("%s more than usual"),
                                       rl_time_text(&inquiry->profiler, ns * repeats, 1).text),
                       ns * repeats, call);
    finding->fault = fault;
    *stalls += fault ? repeats : 0;
    rl_finding_show_around(finding, range.from.ns, range.to.ns);
    return TRUE;
}

gboolean rl_find_stalls(RlInquiry *inquiry, GError **error)
{
    const double least_ns = MIN((double)inquiry->budget_ns,
                                RANGE_SHARE * (double)rl_range_duration(&inquiry->subject.range));
    g_autoptr(GArray) candidates = find_candidates(inquiry, least_ns);
    g_autoptr(GArray) examined = g_array_new(FALSE, FALSE, sizeof(RlRange));
    const guint end = inquiry->found->len + RL_MOST_OF_A_KIND;
    guint stalls = 0;
    for (guint i = 0, left = MAX_EXAMINED;
         i < candidates->len && left > 0 && inquiry->found->len < end; i++) {
        const Candidate candidate = g_array_index(candidates, Candidate, i);
        const RlCallRecord call = rl_profile_node(&inquiry->whole, candidate.node)->example;
        /* Callers come first, so a stall's own callees are passed over at no cost. */
        const RlRange entry =
            rl_track_range(call.track, (RlRecords){call.enter, call.enter + 1}, 0, 0);
        if (overlaps(examined, &entry))
            continue;
        left--;
        if (!examine(inquiry, candidate, least_ns, examined, &stalls, error))
            return FALSE;
    }
    rl_inquiry_tally(inquiry, ngettext("%s stall", "%s stalls", stalls), stalls);
    rl_inquiry_note(inquiry, "%s", _("There are no frames."));
    /* Where most of the time is between calls, a stall could be there unseen. */
    if (stalls == 0 && !rl_is_most(rl_inquiry_share_outside(inquiry), 1))
        rl_inquiry_note(inquiry, "%s", _("No call stalls a loop."));
    return TRUE;
}
