#include <rankline/compare.h>

#include <math.h>
#include <rankline/stats.h>
#include <rankline/timestamp.h>

/* A run is measured in this many batches of frames; how much they differ shows its own noise. */
#define BATCHES 16U
/* Standard errors. Hundreds of functions are tested at once, so two or three would cry wolf. */
#define THRESHOLD 4.0

/* One function in one capture, per frame or in all. */
typedef struct {
    double calls, self_ns, waiting_ns;
    double squares; /* of the batches' self times */
    gint64 samples;
} Figures;

typedef struct {
    const RlCapture *capture;
    Figures *functions;
    guint32 frames, batches;
    double duration_ns, busy_ns;
} Side;

enum {
    CALLS_BEFORE = RL_COMPARE_VERDICT + 1,
    CALLS_AFTER,
    EACH_BEFORE,
    EACH_AFTER,
    BEYOND_NOISE,
    STATUS,
    FRAMES_BEFORE,
    FRAMES_AFTER,
    REGRESSION,
    N_COLUMNS
};

static const RlTableColumn columns[N_COLUMNS] = {
    [RL_COMPARE_NAME] = {"name", N_("Name"), RL_KIND_TEXT, FALSE},
    [RL_COMPARE_BEFORE] = {"before", N_("Self before"), RL_KIND_MEAN, FALSE},
    [RL_COMPARE_AFTER] = {"after", N_("Self after"), RL_KIND_MEAN, FALSE},
    [RL_COMPARE_CHANGE] = {"self_change_ns", N_("Change"), RL_KIND_CHANGE, TRUE},
    [RL_COMPARE_NOISE] = {"noise_ns", NULL, RL_KIND_ERROR, FALSE},
    [RL_COMPARE_VERDICT] = {NULL, N_("Verdict"), RL_KIND_TEXT, FALSE},
    [CALLS_BEFORE] = {"calls_before", N_("Calls before"), RL_KIND_RATE, FALSE},
    [CALLS_AFTER] = {"calls_after", N_("Calls after"), RL_KIND_RATE, FALSE},
    [EACH_BEFORE] = {"per_call_before_ns", N_("Per call before"), RL_KIND_MEAN, FALSE},
    [EACH_AFTER] = {"per_call_after_ns", N_("Per call after"), RL_KIND_MEAN, FALSE},
    [BEYOND_NOISE] = {"beyond_noise", NULL, RL_KIND_FLAG, FALSE},
    [STATUS] = {"status", NULL, RL_KIND_TEXT, FALSE},
    [FRAMES_BEFORE] = {"frames_before", NULL, RL_KIND_COUNT, FALSE},
    [FRAMES_AFTER] = {"frames_after", NULL, RL_KIND_COUNT, FALSE},
    [REGRESSION] = {"regression_ns", NULL, RL_KIND_CHANGE, FALSE},
};

static void add_batch(Side *side, const RlSubject *subject, const RlRange *range, guint32 frames,
                      const RlJob *job)
{
    g_autofree RlTotals *totals = rl_totals_compute(
        subject->capture, range, &(RlGrouping){.waits = subject->frames->waits}, job);
    const double share = 1.0 / MAX(side->frames, 1);
    side->duration_ns += (double)rl_range_duration(range) * share;
    for (guint32 i = 0; i < rl_names_count(&subject->capture->facts->functions); i++) {
        Figures *figures = &side->functions[i];
        figures->calls += (double)totals[i].calls * share;
        figures->self_ns += (double)totals[i].self_ns * share;
        figures->waiting_ns += (double)totals[i].waiting_ns * share;
        figures->squares += (double)totals[i].self_ns * (double)totals[i].self_ns / frames * share;
        figures->samples += totals[i].samples;
        side->busy_ns += (double)(totals[i].self_ns - totals[i].waiting_ns) * share;
    }
}

/* A call that is open across a cut between batches was counted on both sides of it. */
static void uncount_open_calls(Side *side, const RlRange *range)
{
    for (guint32 number = 0; number < side->capture->tracks->len; number++) {
        const RlTrack *track = rl_capture_track(side->capture, number);
        const guint32 cut = rl_range_records(side->capture, range, number).first;
        g_autofree guint32 *enters = rl_track_find_enclosing(track, cut);
        for (guint32 rank = 0; rank < rl_track_depth(track, cut); rank++)
            side->functions[rl_track_entered(track, enters[rank])].calls -= 1.0 / side->frames;
    }
}

/* With no `frames` the range is measured whole. */
static Side measure(const RlSubject *subject, const RlFrameSummary *frames, const RlJob *job)
{
    Side side = {.capture = subject->capture,
                 .functions =
                     g_new0(Figures, rl_names_count(&subject->capture->facts->functions) + 1),
                 .frames = frames ? frames->end - frames->first : 0};
    side.batches = MIN(side.frames, BATCHES);
    const RlJob quiet = {.cancellable = job ? job->cancellable : NULL};
    if (!frames)
        add_batch(&side, subject, &subject->range, 1, job);
    for (guint32 batch = 0; frames && batch < side.batches && rl_job_step(job, batch, side.batches);
         batch++) {
        const guint32 first = frames->first + side.frames * batch / side.batches;
        const guint32 end = frames->first + side.frames * (batch + 1) / side.batches;
        const RlRange range = rl_frames_range(subject->frames, subject->capture, first, end - 1);
        add_batch(&side, subject, &range, end - first, &quiet);
        if (batch > 0)
            uncount_open_calls(&side, &range);
    }
    return side;
}

/* Of a self time: what the clock cannot resolve, or what varies within the run if that is more. */
static double variance(const Side *side, const Figures *figures)
{
    const double clock =
        rl_sampling_error(side->capture->facts, figures->samples) / MAX(side->frames, 1);
    const double run =
        side->batches > 1
            ? (figures->squares - figures->self_ns * figures->self_ns) / (side->batches - 1)
            : 0;
    return MAX(clock * clock, run);
}

static gint64 whole(double value)
{
    return llround(CLAMP(value, -(double)RL_MAX_TICK, (double)RL_MAX_TICK));
}

static gint64 figure(const Figures *figures, double value)
{
    return figures->calls > 0 ? whole(value) : RL_NO_VALUE;
}

static gint64 per_call(const Figures *figures)
{
    return figures->calls > 0 ? whole(figures->self_ns / figures->calls) : RL_NO_VALUE;
}

static void add_row(RlComparison *comparison, const Side sides[2], const char *name,
                    const Figures *before, const Figures *after, guint32 function)
{
    enum {
        NOISE,
        SLOWER,
        FASTER,
        SLACK,
        NEW,
        VANISHED
    };
    static const char *const statuses[] = {"noise", "slower", "faster", "slack", "new", "vanished"};
    static const char *const verdicts[] = {N_("within noise"),    N_("slower"), N_("faster"),
                                           N_("waits for vsync"), N_("new"),    N_("vanished")};
    const double change = after->self_ns - before->self_ns;
    const double noise = THRESHOLD * sqrt(variance(&sides[0], before) + variance(&sides[1], after));
    /* Under vsync, waiting takes up whatever the work leaves. Only a longer frame makes it a cost.
     */
    const double longer_frame = sides[1].duration_ns - sides[0].duration_ns,
                 more_waiting = after->waiting_ns - before->waiting_ns;
    const double slack = sides[0].frames ? more_waiting - CLAMP(more_waiting, MIN(longer_frame, 0),
                                                                MAX(longer_frame, 0))
                                         : 0;
    const gboolean beyond = fabs(change) > noise,
                   real = beyond && fabs(change - slack) > noise && change * (change - slack) > 0;
    const double regression =
        real ? (fabs(change) < fabs(change - slack) ? change : change - slack) : 0;
    const guint status = before->calls <= 0  ? NEW
                         : after->calls <= 0 ? VANISHED
                         : !beyond           ? NOISE
                         : !real             ? SLACK
                         : change > 0        ? SLOWER
                                             : FASTER;
    comparison->worst_regression_ns = MAX(comparison->worst_regression_ns, regression);
    rl_table_add(comparison->table, (RlLink){RL_NO_CALL, function},
                 (RlCell[]){{.text = name},
                            {figure(before, before->self_ns)},
                            {figure(after, after->self_ns)},
                            {whole(change)},
                            {whole(noise)},
                            {.text = _(verdicts[status])},
                            {whole(before->calls * 1000)},
                            {whole(after->calls * 1000)},
                            {per_call(before)},
                            {per_call(after)},
                            {beyond},
                            {.text = statuses[status]},
                            {sides[0].frames},
                            {sides[1].frames},
                            {whole(regression)}});
}

static void add_rows(RlComparison *comparison, const Side sides[2])
{
    const RlNames *old_names = &sides[0].capture->facts->functions,
                  *new_names = &sides[1].capture->facts->functions;
    const Figures absent = {0};
    for (guint32 i = 0; i < rl_names_count(new_names); i++) {
        const guint32 old = rl_names_find(old_names, rl_names_get(new_names, i));
        const Figures *before = old == RL_NONE ? &absent : &sides[0].functions[old];
        if (before->calls > 0 || sides[1].functions[i].calls > 0)
            add_row(comparison, sides, rl_names_get(new_names, i), before, &sides[1].functions[i],
                    i);
    }
    for (guint32 i = 0; i < rl_names_count(old_names); i++)
        if (sides[0].functions[i].calls > 0 &&
            rl_names_find(new_names, rl_names_get(old_names, i)) == RL_NONE)
            add_row(comparison, sides, rl_names_get(old_names, i), &sides[0].functions[i], &absent,
                    RL_NONE);
}

static char *describe_basis(const Side sides[2])
{
    GString *text = g_string_new(NULL);
    if (sides[0].frames)
        g_string_printf(text,
                        _("Compared per frame, without start-up. Frames: %s before, %s after."),
                        rl_count_text(sides[0].frames).text, rl_count_text(sides[1].frames).text);
    else
        g_string_assign(text, _("Compared as wholes, since one of the captures has no frames."));
    g_string_append_printf(text, _(" Busy time: %s before, %s after."),
                           rl_duration_text(sides[0].busy_ns).text,
                           rl_duration_text(sides[1].busy_ns).text);
    return g_string_free(text, FALSE);
}

RlComparison *rl_comparison_new(const RlSubject *before, const RlSubject *after, const RlJob *job,
                                GError **error)
{
    const RlFrameSummary frames[2] = {rl_frames_summarise(before), rl_frames_summarise(after)};
    const gboolean per_frame = frames[0].end > frames[0].first && frames[1].end > frames[1].first;
    const Side sides[2] = {measure(before, per_frame ? &frames[0] : NULL, job),
                           measure(after, per_frame ? &frames[1] : NULL, job)};
    g_autoptr(RlComparison) comparison = g_atomic_rc_box_new0(RlComparison);
    /* The table words its figures for its capture's clock, so it takes the coarser. */
    comparison->table = rl_table_new(
        columns, N_COLUMNS, before->capture->facts->coarse ? before->capture : after->capture);
    comparison->table->caption = describe_basis(sides);
    comparison->busy_before_ns = sides[0].busy_ns;
    add_rows(comparison, sides);
    rl_table_sort(comparison->table, RL_COMPARE_CHANGE);
    rl_table_sort(comparison->table, REGRESSION);
    g_free(sides[0].functions);
    g_free(sides[1].functions);
    return rl_job_check(job, error) ? g_steal_pointer(&comparison) : NULL;
}

RlComparison *rl_comparison_ref(RlComparison *comparison)
{
    return g_atomic_rc_box_acquire(comparison);
}

static void clear_comparison(gpointer comparison)
{
    rl_table_unref(((RlComparison *)comparison)->table);
}

void rl_comparison_unref(RlComparison *comparison)
{
    g_atomic_rc_box_release_full(comparison, clear_comparison);
}

gboolean rl_comparison_is_real(const RlComparison *comparison, guint row)
{
    return rl_table_cell(comparison->table, row, REGRESSION).value != 0;
}
