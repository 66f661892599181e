/* Runs each kind's search, puts the findings in order, and gives the verdict. If a run goes on
 * for long after its last frame, that part is searched as one without frames. */
#include "kinds.h"

/* Remarks past this many findings are dropped, so that the list stays short. */
#define MAX_FINDINGS 8U
/* A program takes no longer than this to shut down after its last frame. */
#define LONG_ENDING_NS RL_SECOND

void rl_findings_free(RlFindings *findings)
{
    g_ptr_array_unref(findings->all);
    g_array_unref(findings->faulty_frames);
    g_free(findings->verdict);
    g_free(findings->checks);
    g_free(findings);
}

void rl_inquiry_tally(RlInquiry *inquiry, const char *format, guint count)
{
    g_autoptr(GString) item = g_string_new(format);
    g_string_replace(item, "%s", rl_count_text(count).text, 1);
    if (count > 0)
        g_string_append_printf(inquiry->faults, "%s%s", inquiry->faults->len ? ", " : "",
                               item->str);
}

gboolean rl_inquiry_mostly_rests(const RlInquiry *inquiry, double stalled_ns)
{
    const RlProfile *whole = &inquiry->whole;
    return whole->stacks && rl_profile_time(whole, 0, RL_USES_RESTING) > 0 &&
           !rl_is_most(rl_profile_time(whole, 0, RL_USES_ALL & ~RL_USES_RESTING) - stalled_ns,
                       (double)rl_range_duration(&inquiry->unframed) - stalled_ns);
}

guint32 rl_next_call_of(const RlTrack *track, guint32 function, guint32 first)
{
    for (guint32 ordinal = first; ordinal < track->n_records / 2; ordinal++)
        if (rl_track_function(track, ordinal) == function)
            return ordinal;
    return RL_NONE;
}

/* The frames whose two ends are in the range. */
static RlFrameSpan find_whole_frames(const RlSubject *subject)
{
    const RlFrameSummary touched = rl_frames_summarise(subject);
    RlFrameSpan span = {touched.first, touched.end};
    if (span.first < span.end &&
        rl_frames_get(subject->frames, span.first)->start_ns < subject->range.from.ns)
        span.first++;
    const RlFrame *last =
        span.first < span.end ? rl_frames_get(subject->frames, span.end - 1) : NULL;
    span.end -= last && last->start_ns + last->duration_ns > subject->range.to.ns;
    return span;
}

/* Why no time can be judged, or NULL if it can. */
static const char *find_obstacle(const RlCapture *capture)
{
    if (!rl_has(capture->facts, RL_TIMES))
        return _("A sampled profile shows where the work is, but not stalls or leaks.");
    if (capture->n_calls == 0)
        return _("There are no calls, so no time can be judged.");
    if (rl_nesting_is_unsure(capture))
        return _(RL_UNSURE_NESTING);
    if (capture->facts->notices[RL_NOTICE_UNKNOWN_CLOCK].count > 0)
        return _("The clock counts in an unknown unit, so no time can be judged.");
    return capture->facts->tick_ns == 0 ? _("The clock never advances, so no time can be judged.")
                                        : NULL;
}

static gboolean has_threads(const RlCapture *capture)
{
    return rl_count_async_tracks(capture) < rl_capture_count_tracks(capture);
}

/* Fills in the stretch that frames leave unchecked. FALSE if it is too short to matter. */
static gboolean find_unframed(RlInquiry *inquiry, gboolean framed)
{
    const RlSubject *subject = &inquiry->subject;
    inquiry->unframed = subject->range;
    if (!framed) {
        rl_append_sentence(inquiry->checks, "%s", _("There are no frames."));
        return TRUE;
    }
    const RlFrame *last = rl_frames_get(subject->frames, inquiry->span.end - 1);
    const gint64 ns = subject->range.to.ns - last->start_ns - last->duration_ns;
    if (ns <= LONG_ENDING_NS)
        return FALSE;
    inquiry->unframed.from = rl_frames_range(subject->frames, subject->capture,
                                             inquiry->span.end - 1, inquiry->span.end - 1)
                                 .to;
    rl_append_sentence(inquiry->checks, _("The last %s have no frames."),
                       rl_time_text(&inquiry->profiler, (double)ns, 1).text);
    return TRUE;
}

/* Works out what the searches share, and which of their needs are met. */
static gboolean prepare(RlInquiry *inquiry, gboolean met[RL_N_NEEDS], GError **error)
{
    const RlSubject *subject = &inquiry->subject;
    const char *obstacle = find_obstacle(subject->capture);
    if (obstacle)
        rl_append_sentence(inquiry->checks, "%s", obstacle);
    const gboolean threads = has_threads(subject->capture);
    if (!obstacle && !threads)
        rl_append_sentence(inquiry->checks, "%s",
                           _("No thread has calls, so stalls and frames cannot be judged."));
    met[RL_NEEDS_CALLS] = rl_has(subject->capture->facts, RL_CALLS);
    met[RL_NEEDS_TIMES] = !obstacle;
    met[RL_NEEDS_NO_NESTING] = rl_nesting_is_unsure(subject->capture);
    met[RL_NEEDS_SHARES] = !met[RL_NEEDS_CALLS];
    met[RL_NEEDS_FIRST_FRAME] = !obstacle && rl_frames_count(subject->frames) > 1;
    inquiry->span = find_whole_frames(subject);
    met[RL_NEEDS_FRAMES] = met[RL_NEEDS_FIRST_FRAME] && inquiry->span.end > inquiry->span.first;
    met[RL_NEEDS_NO_FRAMES] = !obstacle && threads && find_unframed(inquiry, met[RL_NEEDS_FRAMES]);
    if (subject->capture->source && !obstacle)
        rl_append_sentence(
            inquiry->checks, "%s",
            _("What is hidden counts as its caller’s time, or as time between calls."));
    return (!met[RL_NEEDS_FIRST_FRAME] ||
            rl_typical_init(&inquiry->typical, subject, inquiry->budget_ns,
                            inquiry->profiler.progress, error)) &&
           (!met[RL_NEEDS_NO_FRAMES] || rl_profile_range(&inquiry->whole, &inquiry->profiler,
                                                         &inquiry->unframed, RL_NONE, error));
}

static gboolean search_all(RlInquiry *inquiry, GError **error)
{
#define TABLE_ROW(search, word, need) {search, word, need},
    static const struct {
        gboolean (*search)(RlInquiry *inquiry, GError **error);
        const char *word;
        RlNeed need;
    } kinds[] = {RL_FINDING_KINDS(TABLE_ROW)};
    gboolean met[RL_N_NEEDS], going = prepare(inquiry, met, error);
    for (gsize i = 0; going && i < G_N_ELEMENTS(kinds); i++) {
        inquiry->kind = kinds[i].word;
        going = !met[kinds[i].need] || kinds[i].search(inquiry, error);
    }
    return going && rl_progress_check(inquiry->profiler.progress, error);
}

/* Remarks with advice come next. The sort is stable, so the others stay in the order of their
 * kinds. */
static int faults_first(gconstpointer a, gconstpointer b)
{
    const RlFinding *x = *(RlFinding *const *)a, *y = *(RlFinding *const *)b;
    if (!x->fault && !y->fault)
        return (y->advice != NULL) - (x->advice != NULL);
    return x->fault && y->fault ? RL_COMPARE(y->cost_ns, x->cost_ns) : y->fault - x->fault;
}

static void sort_uniquely(GArray *numbers)
{
    g_array_sort(numbers, rl_compare_numbers);
    guint kept = 0;
    for (guint i = 0; i < numbers->len; i++)
        if (i == 0 || g_array_index(numbers, guint32, i) != g_array_index(numbers, guint32, i - 1))
            g_array_index(numbers, guint32, kept++) = g_array_index(numbers, guint32, i);
    g_array_set_size(numbers, kept);
}

static RlFindings *conclude(const RlInquiry *inquiry)
{
    GPtrArray *all = inquiry->found;
    g_ptr_array_sort(all, faults_first);
    for (guint i = all->len; i-- > 0;) {
        RlFinding *finding = all->pdata[i];
        finding->number = i + 1;
        if (i >= MAX_FINDINGS && !finding->fault)
            g_ptr_array_remove_index(all, i);
    }
    GString *verdict = g_string_new(NULL);
    if (inquiry->faults->len > 0)
        g_string_printf(verdict, _("Found: %s."), inquiry->faults->str);
    rl_append_sentence(verdict, "%s", inquiry->checks->str);
    RlFindings findings = {.all = g_ptr_array_ref(all),
                           .verdict = g_strchomp(g_string_free(verdict, FALSE)),
                           .checks = g_strdup(inquiry->checks->str),
                           .judged_times = !find_obstacle(inquiry->subject.capture) &&
                                           has_threads(inquiry->subject.capture),
                           .faulty_frames = g_array_new(FALSE, FALSE, sizeof(guint32))};
    for (guint i = 0; i < all->len && ((const RlFinding *)all->pdata[i])->fault; i++) {
        const GArray *frames = ((const RlFinding *)all->pdata[i])->frames;
        g_array_append_vals(findings.faulty_frames, frames->data, frames->len);
        findings.n_faults++;
    }
    sort_uniquely(findings.faulty_frames);
    return g_memdup2(&findings, sizeof findings);
}

RlFindings *rl_findings_new(const RlSubject *subject, const RlCounters *counters, gint64 budget_ns,
                            const RlProgress *progress, GError **error)
{
    g_autoptr(RlFrames) frames =
        subject->frames
            ? rl_frames_ref(subject->frames)
            : rl_frames_new(subject->capture, &(RlFrameRules){RL_NO_MARKER, NULL, RL_NONE},
                            progress, error);
    if (!frames)
        return NULL;
    g_autoptr(GPtrArray) found = g_ptr_array_new_with_free_func((GDestroyNotify)rl_finding_unref);
    g_autoptr(GString) faults = g_string_new(NULL);
    g_autoptr(GString) checks = g_string_new(NULL);
    RlInquiry inquiry = {.subject = {subject->capture, subject->range, frames},
                         .counters = counters,
                         .budget_ns = budget_ns,
                         .profiler = {subject->capture, &frames->roles, progress},
                         .found = found,
                         .faults = faults,
                         .checks = checks};
    RlFindings *findings = search_all(&inquiry, error) ? conclude(&inquiry) : NULL;
    rl_typical_clear(&inquiry.typical);
    rl_profile_clear(&inquiry.whole);
    return findings;
}
