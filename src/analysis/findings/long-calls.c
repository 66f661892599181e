/* The long calls of a capture that has no frames to judge them by. */
#include "findings-private.h"

/* A call stands out if it is this many times the mean of the others on its path. */
#define OUTLIER_FACTOR 4
/* A call shorter than the budget is still long if it has this share of the range. */
#define LONG_SHARE 0.05
#define LOOP_CALLS 8
#define MAX_CANDIDATES 64U
/* As uftrace names it. */
#define PREEMPTED "linux:schedule (pre-empted)"

/* How many calls of the function the records enter. */
static guint32 count_calls(const RlTrack *track, guint32 function, guint32 first, guint32 end)
{
    guint32 count = 0;
    for (guint32 i = rl_track_ordinal(track, first), last = rl_track_ordinal(track, end); i < last;
         i++)
        count += rl_track_function(track, i) == function;
    return count;
}

char *rl_describe_long_call(const RlSubject *subject, RlCallRecord longest)
{
    GString *text = g_string_new(NULL);
    const RlCapture *capture = subject->capture;
    const RlTrack *track = rl_capture_track(capture, longest.track);
    const RlCall *call = &(RlCall){longest.enter, rl_track_find_leave(track, longest.enter)};
    const RlRecords records = rl_range_records(capture, &subject->range, longest.track);
    const guint32 function = rl_track_entered(track, longest.enter);
    const guint32 before = count_calls(track, function, records.first, call->enter),
                  count = before + count_calls(track, function, call->enter, records.end);
    g_autofree char *name = rl_sentence_name(rl_capture_function(capture, function));
    const RlShortText length = rl_call_length_text(capture->facts, rl_call_duration(track, call),
                                                   rl_call_is_unfinished(track, call));
    const gint64 in_range = rl_range_clip(&subject->range, track, call);
    if (in_range < rl_call_duration(track, call))
        g_string_append_printf(text, _("%s took %s, of which %s is in view."), name, length.text,
                               rl_measured_text(capture->facts, in_range).text);
    else if (count <= 1)
        g_string_append_printf(text, _("%s took %s."), name, length.text);
    else if (before < 3 && rl_capture_count_tracks(capture) == 1)
        g_string_append_printf(text,
                               before == 0   ? _("The first %s took %s.")
                               : before == 1 ? _("The second %s took %s.")
                                             : _("The third %s took %s."),
                               name, length.text);
    else
        g_string_append_printf(text, _("One call of %s took %s."), name, length.text);
    g_autofree char *caller = rl_caller_name(capture, longest);
    if (caller)
        g_string_append_printf(g_string_append_c(text, ' '), _("It was called by %s."), caller);
    return g_string_free(text, FALSE);
}

typedef struct {
    RlCallRecord call;
    RlRange range;
    gint64 ns;       /* within the subject's range */
    gint64 usual_ns; /* if it stands out, the mean of the calls that it stands out from; else -1 */
    gint64 preempted_ns; /* of that, which is the machine's doing and not the call's */
    gboolean wraps;      /* such as a thread's loop: it is named only for want of anything else */
} LongCall;

typedef struct {
    const RlInquiry *inquiry;
    const RlProfiler *profiler;
    gint64 least_ns;
    GArray *calls; /* LongCall */
} Search;

static gint64 own_length(const LongCall *call)
{
    return call->ns - call->preempted_ns;
}

static int longest_first(gconstpointer a, gconstpointer b)
{
    return RL_COMPARE(own_length(b), own_length(a));
}

static int interest_of(const LongCall *call)
{
    return call->usual_ns >= 0 ? 2 : !call->wraps;
}

/* Those that stand out come first, so that they take the place of the same call found otherwise. */
static int outliers_first(gconstpointer a, gconstpointer b)
{
    const int order = interest_of(b) - interest_of(a);
    return order ? order : longest_first(a, b);
}

static gint64 usual_length(const Search *search, const RlProfile *profile, guint32 node)
{
    const RlStack *stack = rl_profile_node(profile, node);
    if (stack->calls < 2)
        return -1;
    const gint64 usual = (rl_profile_total(profile, node) - stack->example_ns) / (stack->calls - 1);
    return stack->example_ns / OUTLIER_FACTOR >= usual &&
                   stack->example_ns - usual > search->least_ns
               ? usual
               : -1;
}

/* What a path calls. */
typedef struct {
    gint64 ns;
    gboolean loops; /* it calls one function again and again */
} Callees;

static Callees *sum_callees(const RlProfile *profile)
{
    Callees *all = g_new0(Callees, rl_profile_count(profile));
    for (guint32 node = 1; node < rl_profile_count(profile); node++) {
        Callees *callees = &all[rl_profile_node(profile, node)->parent];
        if (rl_profile_roles(profile, node) & RL_ROLE_SCHEDULER)
            continue;
        callees->ns = rl_add_time(callees->ns, rl_profile_total(profile, node));
        callees->loops |= rl_profile_node(profile, node)->calls >= LOOP_CALLS;
    }
    return all;
}

static gboolean spans_thread(const RlCapture *capture, const RlStack *stack)
{
    const RlTrack *track = rl_capture_track(capture, stack->example.track);
    return (double)stack->example_ns >=
           RL_WRAPPER_SHARE * (double)(track->last_ns - rl_track_tick(track, 0));
}

/* Whether a path's longest call stands out, breaks a loop's routine or spends its time itself. Any
 * other long call is only the sum of its callees. */
static gboolean is_candidate(const RlProfile *profile, guint32 node, const Callees *callees,
                             LongCall *call)
{
    const RlCapture *capture = profile->stacks->capture;
    const RlStack *stack = rl_profile_node(profile, node);
    if (call->usual_ns >= 0)
        return TRUE;
    const RlUse use = profile->times[node].use;
    const gboolean spans = spans_thread(capture, stack),
                   in_worker = stack->example.track != rl_capture_first_track(capture),
                   breaks_loop = stack->calls == 1 && stack->parent && callees[stack->parent].loops;
    if (breaks_loop && in_worker && use != RL_USE_IDLE) {
        call->usual_ns = 0;
        return TRUE;
    }
    call->wraps = spans && stack->calls < LOOP_CALLS && callees[node].ns > 0;
    return use == RL_USE_WORK &&
           ((breaks_loop && !spans) || callees[node].ns <= rl_profile_total(profile, node) / 2);
}

static GArray *find_candidates(const Search *search, const RlProfile *profile)
{
    g_autofree Callees *callees = sum_callees(profile);
    GArray *candidates = g_array_new(FALSE, FALSE, sizeof(LongCall));
    for (guint32 node = 1; node < rl_profile_count(profile); node++) {
        const RlStack *stack = rl_profile_node(profile, node);
        if (stack->example_ns <= search->least_ns ||
            profile->times[stack->parent].use != RL_USE_WORK ||
            rl_profile_roles(profile, node) & RL_ROLE_SCHEDULER)
            continue;
        LongCall call = {.call = stack->example,
                         .ns = stack->example_ns,
                         .usual_ns = usual_length(search, profile, node)};
        if (is_candidate(profile, node, callees, &call))
            g_array_append_val(candidates, call);
    }
    g_array_sort(candidates, outliers_first);
    return g_array_set_size(candidates, MIN(candidates->len, MAX_CANDIDATES));
}

static double longest_call_of(gconstpointer profile, guint32 node)
{
    return (double)rl_profile_node(profile, node)->example_ns;
}

/* Replaces a call with the innermost that accounts for it. If it was only idle, that is what held
 * up the main thread; on another thread, which merely had nothing to do, it is no call. */
static gboolean narrow(const Search *search, LongCall *call, GError **error)
{
    const RlCapture *capture = search->profiler->capture;
    g_auto(RlProfile) profile = {0};
    if (!rl_profile_range(&profile, search->profiler, &call->range, call->call.track, error))
        return FALSE;
    g_autofree guint32 *longest = rl_profile_costliest(&profile, longest_call_of, &profile);
    /* The call's callers are the first nodes. */
    const guint32 top =
        rl_track_depth(rl_capture_track(capture, call->call.track), call->call.enter) + 1;
    if (profile.times[top].ns[RL_USE_IDLE] > rl_profile_total(&profile, top) / 2 &&
        rl_capture_count_tracks(capture) > 1) {
        RlCause other = {.call = RL_NO_CALL_RECORD};
        if (call->call.track == rl_capture_first_track(capture) &&
            !rl_find_meanwhile(search->profiler, &call->range, &other, error))
            return FALSE;
        call->call = other.call;
        return TRUE;
    }
    guint32 node = top;
    while (longest[node] && profile.times[longest[node]].use == RL_USE_WORK &&
           longest_call_of(&profile, longest[node]) >=
               RL_CALLEE_SHARE * longest_call_of(&profile, top))
        node = longest[node];
    call->call = rl_profile_node(&profile, rl_profile_skip_plumbing(&profile, node, top))->example;
    return TRUE;
}

static gboolean overlaps_found(const Search *search, const LongCall *call)
{
    for (guint i = 0; i < search->calls->len; i++) {
        const RlRange *found = &g_array_index(search->calls, LongCall, i).range;
        if (found->from.track == call->call.track && found->from.record < call->range.to.record &&
            call->range.from.record < found->to.record)
            return TRUE;
    }
    return FALSE;
}

/* Less than a share worth naming is left as part of the call. */
static gboolean measure_preemption(const Search *search, LongCall *call, GError **error)
{
    const RlCapture *capture = search->profiler->capture;
    const guint32 function = rl_names_find(&capture->facts->functions, PREEMPTED);
    g_auto(RlProfile) profile = {0};
    if (function == RL_NONE)
        return TRUE;
    if (!rl_profile_range(&profile, search->profiler, &call->range, call->call.track, error))
        return FALSE;
    gint64 ns = 0;
    for (guint32 node = 1; node < rl_profile_count(&profile); node++)
        if (rl_profile_node(&profile, node)->function == function)
            ns = rl_add_time(ns, rl_profile_total(&profile, node));
    call->preempted_ns = (double)ns >= RL_NAMED_SHARE * (double)call->ns ? MIN(ns, call->ns) : 0;
    return TRUE;
}

static gboolean consider(const Search *search, LongCall call, GError **error)
{
    const RlSubject *subject = &search->inquiry->subject;
    call.range = rl_track_range_of_call(subject->capture, call.call);
    if ((call.wraps && search->calls->len > 0) || overlaps_found(search, &call))
        return TRUE;
    if (!narrow(search, &call, error))
        return FALSE;
    if (call.call.track == RL_NONE)
        return TRUE;
    call.range = rl_track_range_of_call(subject->capture, call.call);
    call.ns = MIN(call.range.to.ns, subject->range.to.ns) -
              MAX(call.range.from.ns, subject->range.from.ns);
    if (call.ns <= search->least_ns || overlaps_found(search, &call))
        return TRUE;
    if (!measure_preemption(search, &call, error))
        return FALSE;
    g_array_append_val(search->calls, call);
    return TRUE;
}

static void add_finding(const RlInquiry *inquiry, const LongCall *call)
{
    const RlCapture *capture = inquiry->subject.capture;
    g_autofree char *sentence = rl_describe_long_call(&inquiry->subject, call->call);
    g_autofree char *thread = rl_thread_name(capture, call->call.track);
    char *text = rl_capture_count_tracks(capture) > 1
                     ? g_strdup_printf(_("%s It ran on “%s”."), sentence, thread)
                     : g_steal_pointer(&sentence);
    if (call->preempted_ns > 0) {
        g_autofree char *start = text;
        text = g_strdup_printf(_("%s For %s of that it was pre-empted."), start,
                               rl_measured_text(capture->facts, call->preempted_ns).text);
    }
    rl_inquiry_add(inquiry, RL_FINDING_LONG_CALL, text, own_length(call), call->call)->fault =
        call->usual_ns >= 0 && own_length(call) - call->usual_ns > inquiry->budget_ns;
}

gboolean rl_find_long_calls(const RlInquiry *inquiry, guint most, GError **error)
{
    const RlSubject *subject = &inquiry->subject;
    g_auto(RlProfiler) profiler = rl_profiler_for(subject, inquiry->progress);
    g_auto(RlProfile) profile = {0};
    if (!rl_profile_range(&profile, &profiler, &subject->range, RL_NONE, error))
        return FALSE;
    const gint64 share_ns = (gint64)(LONG_SHARE * (double)rl_range_duration(&subject->range));
    g_autoptr(GArray) calls = g_array_new(FALSE, FALSE, sizeof(LongCall));
    const Search search = {inquiry, &profiler,
                           MAX(rl_clock_noise(subject->capture), MIN(inquiry->budget_ns, share_ns)),
                           calls};
    g_autoptr(GArray) candidates = find_candidates(&search, &profile);
    for (guint i = 0; i < candidates->len; i++)
        if (!consider(&search, g_array_index(candidates, LongCall, i), error))
            return FALSE;
    g_array_sort(calls, longest_first);
    for (guint i = 0; i < MIN(calls->len, most); i++)
        add_finding(inquiry, &g_array_index(calls, LongCall, i));
    return TRUE;
}
