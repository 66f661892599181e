/* Counters whose lowest value keeps rising, and the call path that each grows by. A capture has
 * no arguments, and one call may release many objects, so a sentence speaks of calls. Like the
 * counters, this reads the unfiltered capture.
 *
 * A counter that goes below zero is not judged. Nor is one with no release at all, unless it counts
 * a driver's objects or grows in one function: the recording may have missed the releases. */
#include "accounts.h"
#include "kinds.h"

/* A batch job may keep what it builds, so there growth is a leak only if one function of the
 * program's has this share of it. */
#define SOLE_SHARE 0.9
/* Growth is released at the end if no more than this share is left, with what start-up keeps. */
#define KEPT_SHARE 0.25

/* The stretches in which growth is judged. */
typedef struct {
    const RlCounter *counter;
    RlCapture *capture;
    gint64 ns[RL_STRETCHES + 1];
    const RlFrames *whole_frames; /* NULL if the stretches are not of frames */
    RlRecords records;            /* of those */
    GHashTable *lasting;          /* the processes that are judged */
} Span;

/* Where a stretch begins in a track. No counted call is cut in two. */
static guint32 find_cut(const Span *span, guint32 number, guint stretch)
{
    const RlTrack *track = rl_capture_track(span->capture, number);
    guint32 record = rl_track_find_tick(track, span->ns[stretch] + (stretch == RL_STRETCHES), 0);
    if (span->whole_frames && span->whole_frames->track == number)
        record = CLAMP(record, span->records.first, span->records.end);
    g_autofree guint32 *open = rl_track_find_enclosing(track, record);
    for (guint32 rank = 0, depth = rl_track_depth(track, record); rank < depth; rank++)
        if (span->counter->signs[rl_track_entered(track, open[rank])])
            return open[rank];
    return record;
}

/* A short-lived process, such as a shell's command, gives everything back by exiting. */
static gboolean counts_in(const Span *span, guint32 track)
{
    return span->counter->tracks[track].counted.total > 0 &&
           g_hash_table_contains(span->lasting,
                                 GUINT_TO_POINTER(rl_capture_track(span->capture, track)->process));
}

/* `sign` is -1 to ask whether it keeps falling. */
static gboolean keeps_growing(const Span *span, int sign)
{
    double floors[RL_STRETCHES], left_out[RL_STRETCHES + 1] = {0};
    gsize steps[RL_STRETCHES + 1] = {0};
    for (guint32 track = 0; track < span->capture->tracks->len; track++)
        for (guint i = 0; span->counter->tracks[track].counted.total > 0 && i <= RL_STRETCHES;
             i++) {
            const guint32 count = rl_counter_steps_before(span->counter, span->capture, track,
                                                          find_cut(span, track, i));
            steps[i] += count;
            if (!counts_in(span, track))
                left_out[i] +=
                    (double)rl_steps_value(rl_counter_steps(span->counter, track), count);
        }
    for (guint i = 0; i < RL_STRETCHES; i++)
        floors[i] = sign * (rl_steps_extent(rl_counter_steps(span->counter, RL_NONE), steps[i],
                                            steps[i + 1])
                                .lowest -
                            MIN(left_out[i], left_out[i + 1]));
    return rl_keeps_rising(floors);
}

/* What is known of one counter that grows. */
typedef struct {
    RlProfile profile; /* of the whole range */
    GArray *accounts;  /* RlAccount, of the same */
    gint64 balance;    /* of all callers */
    gint64 growth;     /* the part of that which is in the stretches */
    gboolean released; /* most of that is given back at the end */
    gboolean guessed;  /* the callers' amounts do not pair up */
    gboolean fault;
} Growth;

static void clear_growth(Growth *growth)
{
    rl_profile_clear(&growth->profile);
    g_array_unref(growth->accounts);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Growth, clear_growth)

static char *describe(const Span *span, const Growth *growth, guint32 adder, gint64 calls)
{
    const char *title = rl_counter_title(span->counter->name);
    g_autofree char *name = rl_path_label(&growth->profile, adder);
    GString *text = g_string_new(NULL);
    if (rl_nesting_is_unsure(span->capture))
        rl_append_sentence(text, _("“%s” keeps growing, by %s in all."), title,
                           rl_count_text(calls).text);
    else if (growth->guessed || growth->released)
        rl_append_sentence(text,
                           growth->guessed
                               ? _("“%s” keeps growing, by %s in all. The likeliest source is %s.")
                               : _("“%s” keeps growing, by %s from %s."),
                           title, rl_count_text(calls).text, name);
    else
        rl_append_sentence(text,
                           ngettext("“%s” keeps growing: %s call of %s is matched by no release.",
                                    "“%s” keeps growing: %s calls of %s are matched by no release.",
                                    (gulong)calls),
                           title, rl_count_text(calls).text, name);
    if (growth->released)
        rl_append_sentence(text, "%s", _("That is released at the end, so it is no leak."));
    else if (!growth->fault)
        rl_append_sentence(text, "%s", _("A batch job may keep what it builds until it exits."));
    else if (!growth->guessed && growth->balance != calls)
        rl_append_sentence(text, _("All callers together leave %s."),
                           rl_count_text(growth->balance).text);
    return g_string_free(text, FALSE);
}

static void add_finding(RlInquiry *inquiry, const Span *span, const Growth *growth,
                        const RlAccount *leaker)
{
    const RlCapture *shown = inquiry->subject.capture;
    const RlCallRecord call = rl_profile_node(&growth->profile, leaker->adder)->example;
    const guint32 record = rl_record_from_source(shown, call.track, call.enter);
    const gboolean hidden = rl_record_to_source(shown, call.track, record) != call.enter;
    /* The figure is that of the whole range, as in the counters' table. */
    const RlAccount *whole = &g_array_index(growth->accounts, RlAccount, leaker->caller);
    const gint64 calls =
        growth->guessed ? growth->growth
                        : leaker->balance +
                              (growth->released ? 0 : MAX(whole->balance - whole->last_balance, 0));
    const char *title = rl_counter_title(span->counter->name);
    RlFinding *finding = rl_inquiry_add(
        inquiry, g_strdup_printf(growth->fault ? _("Leak: %s") : _("Growth: %s"), title),
        describe(span, growth, leaker->adder, calls),
        g_strdup_printf(growth->released ? _("grew by %s") : _("%s not released"),
                        rl_count_text(calls).text),
        (double)inquiry->budget_ns,
        hidden ? RL_NO_CALL_RECORD : (RlCallRecord){call.track, record});
    if (!rl_nesting_is_unsure(shown))
        finding->breakdown =
            rl_breakdown_of_counter(&growth->profile, span->counter->signs, leaker->caller);
    finding->fault = growth->fault;
    finding->show = RL_SHOW_PATH;
    finding->counter = g_strdup(span->counter->name);
    if (rl_nesting_is_unsure(shown)) {
        g_strfreev(finding->path);
        finding->path = g_new0(char *, 2);
        *finding->path = g_strdup(rl_stacks_name(growth->profile.stacks, leaker->adder));
    } else if (hidden) {
        g_strfreev(finding->path);
        finding->path = rl_call_path(span->capture, call);
    }
}

/* Adds each track's calls from one cut to the next. Before the first and after the last are the
 * ends of the range. */
static gboolean add_stretch(RlStacks *stacks, const RlInquiry *inquiry, const Span *span,
                            int stretch, GError **error)
{
    const RlRange whole = rl_range_to_source(inquiry->subject.capture, inquiry->subject.range);
    for (guint32 track = 0; track < span->capture->tracks->len; track++) {
        if (!counts_in(span, track))
            continue;
        RlRecords records = rl_range_records(span->capture, &whole, track);
        records.first = stretch < 0 ? records.first : find_cut(span, track, (guint)stretch);
        records.end =
            stretch == RL_STRETCHES ? records.end : find_cut(span, track, (guint)(stretch + 1));
        const RlRange range = rl_track_range(track, records, whole.from.ns, whole.to.ns);
        if (records.first < records.end &&
            !rl_stacks_add(stacks, &range, track, inquiry->profiler.progress, error))
            return FALSE;
    }
    return TRUE;
}

/* Completes `growth`. FALSE if it cannot be judged. */
static gboolean judge(RlInquiry *inquiry, const Span *span, const RlAccount *largest,
                      Growth *growth)
{
    gint64 releases = 0;
    for (guint32 node = 1; node < rl_profile_count(&growth->profile); node++) {
        const RlStack *stack = rl_profile_node(&growth->profile, node);
        growth->balance += span->counter->signs[stack->function] * stack->calls;
        releases += span->counter->signs[stack->function] < 0 ? stack->calls : 0;
    }
    const gboolean named = largest->caller != 0,
                   sole = named && (double)largest->balance >= SOLE_SHARE * (double)growth->balance;
    /* uftrace misses every call of a function whose address the program takes, as many do of free.
     */
    if (releases == 0 && !sole &&
        !(rl_profile_flags(&growth->profile, largest->adder) & RL_ROLE_DRIVER)) {
        rl_append_sentence(inquiry->checks,
                           _("“%s” was not checked: no release was recorded at all."),
                           rl_counter_title(span->counter->name));
        return FALSE;
    }
    growth->released = (double)growth->balance <= KEPT_SHARE * (double)growth->growth;
    growth->fault = !growth->released &&
                    (span->whole_frames || sole || (named && rl_inquiry_mostly_rests(inquiry, 0)));
    return TRUE;
}

/* As malloc is by operator new: the outer counter tells of that leak. */
static gboolean is_counted_further_out(const RlInquiry *inquiry, const Growth *growth,
                                       guint32 caller)
{
    const GPtrArray *counters = inquiry->counters->counters;
    for (guint i = 0; caller != 0 && i < counters->len; i++)
        if (((const RlCounter *)counters->pdata[i])
                    ->signs[rl_profile_node(&growth->profile, caller)->function] > 0 &&
            rl_profile_flags(&growth->profile, caller) & RL_ROLE_PLUMBING)
            return TRUE;
    return FALSE;
}

/* Adds to `leaks` those that are faults. */
static gboolean trace_growth(RlInquiry *inquiry, const Span *span, guint *leaks, GError **error)
{
    g_autoptr(RlStacks) stacks = rl_stacks_new(span->capture);
    g_auto(Growth) growth = {.accounts = g_array_new(FALSE, TRUE, sizeof(RlAccount))};
    for (int i = 0; i < (int)RL_STRETCHES; i++) {
        if (!add_stretch(stacks, inquiry, span, i, error))
            return FALSE;
        rl_accounts_update(growth.accounts, stacks, span->counter);
    }
    for (guint i = 0; i < growth.accounts->len; i++)
        growth.growth += g_array_index(growth.accounts, RlAccount, i).balance;
    g_autoptr(GArray) leakers = rl_accounts_settle(growth.accounts, stacks, &growth.guessed);
    /* Without nesting, only the total holds. */
    if (rl_nesting_is_unsure(span->capture)) {
        growth.guessed = TRUE;
        g_array_set_size(leakers, MIN(leakers->len, 1));
    }
    if (!add_stretch(stacks, inquiry, span, -1, error) ||
        !add_stretch(stacks, inquiry, span, RL_STRETCHES, error))
        return FALSE;
    rl_accounts_update(growth.accounts, stacks, span->counter);
    if (!rl_profile_stacks(&growth.profile,
                           &(RlProfiler){span->capture, inquiry->profiler.roles, NULL},
                           g_steal_pointer(&stacks), 1, error))
        return FALSE;
    if (leakers->len == 0 || !judge(inquiry, span, &g_array_index(leakers, RlAccount, 0), &growth))
        return TRUE;
    for (guint i = 0; i < leakers->len && *leaks < RL_MOST_OF_A_KIND; i++) {
        const RlAccount *leaker = &g_array_index(leakers, RlAccount, i);
        if (leaker->balance >= RL_FEWEST_RISES &&
            !is_counted_further_out(inquiry, &growth, leaker->caller) &&
            (growth.fault || (i == 0 && (span->whole_frames || !growth.released)))) {
            add_finding(inquiry, span, &growth, leaker);
            *leaks += growth.fault != FALSE;
        }
    }
    return TRUE;
}

/* Whole frames if there are enough: what start-up allocates is no leak. */
static Span find_span(const RlInquiry *inquiry)
{
    const RlSubject *subject = &inquiry->subject;
    const guint32 first = inquiry->span.first, count = inquiry->span.end - first;
    Span span = {.capture = inquiry->counters->capture,
                 .whole_frames = count >= RL_STRETCHES ? subject->frames : NULL};
    for (guint i = 0; i < RL_STRETCHES; i++)
        span.ns[i] =
            span.whole_frames
                ? rl_frames_get(subject->frames, first + count * i / RL_STRETCHES)->start_ns
                : subject->range.from.ns + rl_range_duration(&subject->range) / RL_STRETCHES * i;
    span.ns[RL_STRETCHES] = subject->range.to.ns;
    if (span.whole_frames) {
        const RlFrame *last = rl_frames_get(subject->frames, inquiry->span.end - 1);
        span.ns[RL_STRETCHES] = last->start_ns + last->duration_ns;
        span.records =
            (RlRecords){rl_frames_get(subject->frames, first)->records.first, last->records.end};
    }
    return span;
}

typedef struct {
    gint64 from_ns, to_ns;
} Life;

static gboolean is_short(gpointer process G_GNUC_UNUSED, gpointer value, gpointer capture)
{
    const Life *life = value;
    const RlFacts *facts = ((const RlCapture *)capture)->facts;
    return !rl_is_most((double)(life->to_ns - life->from_ns),
                       (double)(facts->end_ns - facts->start_ns));
}

/* Those that live for most of the time, and that of the first thread. */
static GHashTable *find_lasting_processes(RlCapture *capture)
{
    GHashTable *lives = g_hash_table_new_full(NULL, NULL, NULL, g_free);
    for (guint32 number = 0; number < capture->tracks->len; number++) {
        const RlTrack *track = rl_capture_track(capture, number);
        if (track->n_records == 0)
            continue;
        const Life *old = g_hash_table_lookup(lives, GUINT_TO_POINTER(track->process));
        Life life = {rl_track_tick(track, 0), track->last_ns};
        if (old)
            life = (Life){MIN(life.from_ns, old->from_ns), MAX(life.to_ns, old->to_ns)};
        g_hash_table_insert(lives, GUINT_TO_POINTER(track->process), g_memdup2(&life, sizeof life));
    }
    g_hash_table_foreach_remove(lives, is_short, capture);
    if (capture->n_calls > 0)
        g_hash_table_insert(
            lives,
            GUINT_TO_POINTER(rl_capture_track(capture, rl_capture_first_track(capture))->process),
            NULL);
    return lives;
}

gboolean rl_find_leaks(RlInquiry *inquiry, GError **error)
{
    guint level = 0, others = 0, leaks = 0;
    Span span = inquiry->counters ? find_span(inquiry) : (Span){0};
    g_autoptr(GHashTable) lasting = inquiry->counters ? find_lasting_processes(span.capture) : NULL;
    span.lasting = lasting;
    for (guint i = 0; inquiry->counters && i < inquiry->counters->counters->len; i++) {
        span.counter = inquiry->counters->counters->pdata[i];
        if (!span.counter->balanced || rl_counter_steps(span.counter, RL_NONE)->ups.total == 0)
            continue;
        const gboolean grows = keeps_growing(&span, 1), falls = keeps_growing(&span, -1);
        *(grows || falls ? &others : &level) += 1;
        if (falls)
            rl_append_sentence(
                inquiry->checks,
                _("“%s” was not checked: it releases more than was seen to be acquired."),
                rl_counter_title(span.counter->name));
        if (grows && !trace_growth(inquiry, &span, &leaks, error))
            return FALSE;
    }
    rl_inquiry_tally(inquiry, ngettext("%s leak", "%s leaks", leaks), leaks);
    const guint32 frames = inquiry->span.end - inquiry->span.first;
    if (level + others == 0)
        rl_append_sentence(inquiry->checks, "%s",
                           _("Leaks were not checked: no counter matches these calls."));
    else if (others == 0 && frames > 0 && frames < RL_STRETCHES)
        rl_append_sentence(inquiry->checks, "%s",
                           _("There are too few frames to rule out a leak."));
    else if (others == 0)
        rl_append_sentence(
            inquiry->checks,
            ngettext("%u counter shows no leak.", "%u counters show no leak.", level), level);
    return TRUE;
}
