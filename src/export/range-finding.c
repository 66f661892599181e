/* Sums up a range: by its frames if it has several, or else by its longest call or its
 * hottest function. */
#include <rankline/capture/roles.h>
#include <rankline/capture/timestamp.h>
#include <rankline/export/finding.h>

/* So many neighbours are passed over together if even their span is of no interest. */
#define GROUP_CALLS 64U

typedef enum {
    THROUGHOUT, /* it neither begins nor ends in the range */
    WAITS,
    WORKS,
    N_INTERESTS
} Interest;

typedef struct {
    RlCallRef call;
    gint64 ns; /* within the range */
} Candidate;

typedef struct {
    const RlSubject *subject;
    const RlProgress *progress;
    const guint8 *roles;
    Candidate longest[N_INTERESTS];
} Search;

static Interest interest_of(const Search *search, RlCallRef call, RlRecords records)
{
    const RlSubject *subject = search->subject;
    const RlCall *span = rl_capture_call(subject->capture, call);
    const guint32 function = rl_call_function(subject->capture, call);
    if (span->enter < records.first && span->leave >= records.end)
        return THROUGHOUT;
    return (subject->frames && subject->frames->waits ? subject->frames->waits[function]
                                                      : search->roles[function] & RL_ROLE_WAIT)
               ? WAITS
               : WORKS;
}

static void offer(Search *search, Candidate candidate, RlRecords records)
{
    Candidate *longest = &search->longest[interest_of(search, candidate.call, records)];
    if (candidate.ns > longest->ns)
        *longest = candidate;
}

/* The block that was last read: neighbouring calls mostly share it. */
typedef struct {
    const RlTrack *track;
    const RlRange *range;
    guint32 first;
    RlBatch batch;
} Ticks;

static inline gint64 clipped_tick(Ticks *ticks, guint32 record)
{
    if (record - ticks->first >= ticks->batch.count) {
        ticks->first = record - record % RL_BLOCK_RECORDS;
        rl_track_decode(ticks->track, ticks->first, ticks->track->n_records, &ticks->batch);
    }
    return CLAMP(ticks->batch.ticks[record - ticks->first], ticks->range->from.ns,
                 ticks->range->to.ns);
}

/* Offers the calls, but for one of over `wrapper_ns`, which goes to
 * `wrapper`. Returns their sum, or any figure from `enough_ns` up to it. */
static gint64 search_rank(Search *search, RlSiblings calls, RlRecords records, double wrapper_ns,
                          gint64 enough_ns, Candidate *wrapper)
{
    const RlSubject *subject = search->subject;
    const RlTrack *track = rl_capture_track(subject->capture, calls.first.track);
    RlCallRef call = calls.first;
    Ticks ticks = {.track = track, .range = &subject->range};
    gint64 sum = 0;
    for (guint32 i = 0; i < calls.count && rl_progress_pace(search->progress, i, calls.count);
         i++, call.index++) {
        const RlCall *next = rl_track_call(track, call.rank, call.index);
        if (i % GROUP_CALLS == 0 && calls.count - i >= GROUP_CALLS) {
            const gint64 span =
                rl_call_duration(track, &(RlCall){next->enter, next[GROUP_CALLS - 1].leave});
            if (span == 0 || (sum >= enough_ns && span <= search->longest[WORKS].ns &&
                              (double)span <= wrapper_ns)) {
                i += GROUP_CALLS - 1;
                call.index += GROUP_CALLS - 1;
                continue;
            }
        }
        const gint64 start = clipped_tick(&ticks, next->enter),
                     ns = clipped_tick(&ticks, next->leave) - start;
        /* Time off the processor belongs to the call that was in progress. */
        if (!((double)ns > wrapper_ns &&
              search->roles[rl_call_function(subject->capture, call)] & RL_ROLE_SCHEDULER))
            sum += ns;
        if ((double)ns > wrapper_ns && interest_of(search, call, records) != WAITS)
            *wrapper = (Candidate){call, ns};
        else if (ns > search->longest[WORKS].ns)
            offer(search, (Candidate){call, ns}, records);
    }
    return sum;
}

/* No callee is longer than its caller, so only what lies beneath a wrapper is searched. */
static void search_track(Search *search, guint32 number)
{
    const RlCapture *capture = search->subject->capture;
    const RlRange *range = &search->subject->range;
    const RlTrack *track = rl_capture_track(capture, number);
    if (track->n_records == 0)
        return;
    const RlRecords records = rl_range_records(capture, range, number);
    const gint64 lifetime =
        rl_range_clip(range, track, &(RlCall){.enter = 0, .leave = track->n_records - 1});
    RlRecords inside = records;
    Candidate outer = {RL_NO_CALL, 0};
    for (guint32 rank = 0; rank == 0 || rl_call_exists(outer.call); rank++) {
        Candidate wrapper = {RL_NO_CALL, 0};
        const gint64 sum =
            rank < track->n_ranks
                ? search_rank(search, rl_records_calls(capture, number, rank, inside), records,
                              RL_WRAPPER_SHARE * (double)lifetime, outer.ns / 2, &wrapper)
                : 0;
        if (sum < outer.ns / 2)
            offer(search, outer, records);
        outer = wrapper;
        if (rl_call_exists(outer.call))
            inside = (RlRecords){MAX(records.first, rl_capture_call(capture, outer.call)->enter),
                                 MIN(records.end, rl_capture_call(capture, outer.call)->leave)};
    }
}

/* Its length is 0 if none is longer than the clock's noise. */
static Candidate find_longest(const RlSubject *subject, const RlProgress *progress)
{
    const RlCapture *capture = subject->capture;
    g_autofree guint8 *roles = rl_names_roles(&capture->facts->functions);
    Search search = {.subject = subject, .progress = progress, .roles = roles};
    const gboolean only_async = rl_count_async_tracks(capture) == rl_capture_count_tracks(capture);
    for (guint32 track = 0; track < capture->tracks->len; track++)
        if (only_async || !rl_capture_track(capture, track)->async)
            search_track(&search, track);
    for (int interest = WORKS; interest >= THROUGHOUT; interest--)
        if (search.longest[interest].ns > capture->facts->tick_ns)
            return search.longest[interest];
    return (Candidate){RL_NO_CALL, 0};
}

static gboolean append_frames(GString *text, const RlSubject *subject, RlFrameSummary summary,
                              gint64 budget_ns, const RlProgress *progress, GError **error)
{
    const guint32 count = summary.end - summary.first;
    const RlShortText budget = rl_duration_text((double)budget_ns);
    guint32 late = 0;
    for (guint32 i = summary.first; i < summary.end; i++)
        late += rl_frames_get(subject->frames, i)->duration_ns >
                rl_frames_allowance(subject->frames, budget_ns);
    if (late == 0) {
        g_string_printf(text,
                        ngettext("%s frame, within the budget of %s.",
                                 "%s frames, all within the budget of %s.", count),
                        rl_count_text(count).text, budget.text);
        return TRUE;
    }
    g_autofree char *worst = rl_frame_finding(subject, summary.worst, budget_ns, progress, error);
    if (worst)
        g_string_printf(
            text,
            ngettext("%s frame of %s is over the budget of %s. It is frame %u: %s",
                     "%s frames of %s are over the budget of %s. The worst is frame %u: %s", late),
            rl_count_text(late).text, rl_count_text(count).text, budget.text, summary.worst + 1,
            worst);
    return worst != NULL;
}

/* Frames whose two ends are in the range. */
static RlFrameSummary whole_frames(const RlSubject *subject)
{
    const RlFrameSummary touched = rl_frames_summarise(subject);
    guint32 first = touched.first, end = touched.end;
    if (first < end && rl_frames_get(subject->frames, first)->start_ns < subject->range.from.ns)
        first++;
    if (first < end && rl_frames_get(subject->frames, end - 1)->start_ns +
                               rl_frames_get(subject->frames, end - 1)->duration_ns >
                           subject->range.to.ns)
        end--;
    if (first == end)
        return (RlFrameSummary){0};
    return rl_frames_summarise(&(RlSubject){
        subject->capture, rl_frames_range(subject->frames, subject->capture, first, end - 1),
        subject->frames});
}

static char *describe_hottest(const RlSubject *subject, const RlProgress *progress, GError **error)
{
    g_autoptr(GPtrArray) found = rl_diagnoses_new();
    if (!rl_find_hot_spots(&(RlInquiry){.subject = *subject, .progress = progress, .found = found},
                           1, error))
        return NULL;
    return g_strdup(found->len > 0 ? ((const RlDiagnosis *)found->pdata[0])->text
                                   : _("There are no samples in this range."));
}

char *rl_range_finding(const RlSubject *subject, gint64 budget_ns, const RlProgress *progress,
                       GError **error)
{
    if (rl_is_sampled(subject->capture->facts))
        return describe_hottest(subject, progress, error);
    if (!rl_clock_has_unit(subject->capture->facts))
        return g_strdup(_(RL_NO_UNIT));
    g_autoptr(GString) text = g_string_new(NULL);
    const RlFrameSummary frames = subject->frames ? whole_frames(subject) : (RlFrameSummary){0};
    const gboolean by_frames = frames.end - frames.first > 1;
    if (by_frames && !append_frames(text, subject, frames, budget_ns, progress, error))
        return NULL;
    const Candidate longest = find_longest(subject, progress);
    if (longest.ns > (by_frames ? rl_frames_get(subject->frames, frames.worst)->duration_ns : 0)) {
        /* A call that outlasts every frame is another matter, such as starting up. */
        g_autofree char *call =
            rl_describe_long_call(subject, rl_call_record(subject->capture, longest.call));
        g_string_append_printf(text, "%s%s", by_frames ? "\n" : "", call);
    } else if (!by_frames)
        g_string_assign(text, subject->capture->facts->tick_ns == 0
                                  ? _("The clock never advances, so nothing can be judged.")
                                  : _("No call here is long enough for the clock to measure."));
    return rl_progress_check(progress, error) ? g_string_free(g_steal_pointer(&text), FALSE) : NULL;
}
