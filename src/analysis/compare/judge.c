/* Tells real changes from noise, in the same way for functions, call paths and shares. Work and
 * waiting are judged apart, and pre-emption is left out.
 *
 * Time blocked inside an ordinary call is that call's own. Waiting for the display, a lock, the
 * clock or an event is a cost only as far as frames got longer. */
#include <math.h>

#include "compare-private.h"

/* Fewer calls show no spread of their own, and are given this share of their time as an error. */
#define FEW_CALLS 8U
#define FEW_CALLS_ERROR 0.02

/* One run's paths, listed by item, and room for a cost. */
typedef struct {
    const RlMeasuredRun *run;
    guint32 *first, *next; /* for each item, and each path; 0 ends a list */
    double *pieces;        /* for each path: the stretches that its self time is made of */
    RlObservation observations[RL_MAX_BATCHES];
} Side;

static void list_paths(Side *side, const guint32 *items, guint n_items)
{
    const RlProfile *profile = &side->run->profile;
    side->first = g_new0(guint32, n_items + 1);
    side->next = g_new0(guint32, rl_profile_count(profile));
    side->pieces = g_new0(double, rl_profile_count(profile));
    for (guint32 node = rl_profile_count(profile); node-- > 1;) {
        const RlStack *stack = rl_profile_node(profile, node);
        side->pieces[node] += (double)stack->calls;
        side->pieces[stack->parent] += (double)stack->calls;
        if (items[node] != RL_NONE) {
            side->next[node] = side->first[items[node]];
            side->first[items[node]] = node;
        }
    }
}

static gboolean has_use(const RlMeasuredRun *run, guint32 node, guint uses)
{
    const RlUse use =
        rl_has(rl_run_facts(run), RL_TIMES) ? run->profile.times[node].use : RL_USE_WORK;
    return (uses & 1U << use) != 0;
}

/* From running sums: an observation for each batch of frames, or each batch in which calls end. */
static RlCost observe(const RlMeasuredRun *run, RlObservation *sums, double pieces)
{
    const double per = run->profile.units;
    RlObservation last = {0};
    guint count = 0;
    for (guint i = 0; i < run->n_batches; i++) {
        const RlObservation sum = sums[i];
        const double units = rl_run_frames(run) ? run->batches[i].frames : sum.units - last.units;
        if (units > 0) {
            sums[count++] = (RlObservation){sum.ns - last.ns, units};
            last = sum;
        }
    }
    const double whole = (double)rl_measure_whole(run->subject.capture, &run->subject.range);
    const double error = rl_measure_error(rl_run_facts(run), last.ns, pieces, whole);
    if (whole > 0)
        return (RlCost){sums, count, per, error / per, INFINITY};
    return (RlCost){sums, count, per,
                    MAX(error, count < FEW_CALLS ? FEW_CALLS_ERROR * last.ns : 0) / per,
                    (double)rl_run_facts(run)->tick_ns};
}

/* An item's time in some uses. It is added to `total`, for each batch, unless that is NULL. */
static RlCost find_cost(Side *side, guint32 item, guint uses, RlObservation *total)
{
    const RlMeasuredRun *run = side->run;
    double pieces = 0;
    memset(side->observations, 0, run->n_batches * sizeof(RlObservation));
    for (guint32 node = side->first[item]; node != 0; node = side->next[node]) {
        const gboolean used = has_use(run, node, uses), called = !rl_run_is_scheduler(run, node);
        pieces += used ? side->pieces[node] : 0;
        for (guint i = run->n_batches; i-- > 0 && node < run->batches[i].n_nodes;) {
            side->observations[i].ns += used ? run->batches[i].sums[node].ns : 0;
            side->observations[i].units += called ? run->batches[i].sums[node].units : 0;
        }
    }
    for (guint i = 0; total && i < run->n_batches; i++)
        total[i].ns += side->observations[i].ns;
    return observe(run, side->observations, pieces);
}

static RlJudgement sum_item(const Side sides[2], guint32 item)
{
    RlJudgement judgement = {.item = item};
    for (guint i = 0; i < 2; i++) {
        const RlMeasuredRun *run = sides[i].run;
        for (guint32 node = sides[i].first[item]; node != 0; node = sides[i].next[node]) {
            const RlStack *stack = rl_profile_node(&run->profile, node);
            const double ns = (double)stack->self_ns / run->profile.units;
            judgement.calls[i] +=
                rl_run_is_scheduler(run, node) ? 0 : (double)stack->calls / run->profile.units;
            judgement.busy_ns[i] += has_use(run, node, RL_USES_OWN) ? ns : 0;
            judgement.more_blocked_ns += has_use(run, node, RL_USES(BLOCKED)) ? (i ? ns : -ns) : 0;
            judgement.waiting_ns[i] += has_use(run, node, RL_USES_WAITING) ? ns : 0;
        }
    }
    return judgement;
}

static gint64 duration_of(const RlFrame *frame)
{
    return frame->duration_ns;
}

static gint64 busy_time_of(const RlFrame *frame)
{
    return frame->busy_ns;
}

RlShift rl_runs_shift_frames(const RlMeasuredRun runs[2], gint64 (*part)(const RlFrame *frame),
                             double hiccup_ns)
{
    RlObservation *seen[2];
    RlCost costs[2];
    for (guint i = 0; i < 2; i++) {
        const guint32 count = rl_run_frames(&runs[i]);
        seen[i] = g_new(RlObservation, count);
        for (guint32 n = 0; n < count; n++) {
            const RlFrame *frame = rl_frames_get(runs[i].subject.frames, runs[i].span.first + n);
            seen[i][n] = (RlObservation){(double)part(frame), 1};
        }
        const double tick_ns = (double)rl_run_facts(&runs[i])->tick_ns;
        costs[i] = (RlCost){seen[i], count, count, tick_ns / count, tick_ns};
    }
    const RlShift shift = rl_shift_find(costs, hiccup_ns);
    g_free(seen[0]);
    g_free(seen[1]);
    return shift;
}

/* The part of a run's length, or of a frame's, that is not the program's doing: pre-emption, and
 * the time for which an event loop had no events. */
static double excused_time(const RlMeasuredRun *run)
{
    const RlFrames *frames = run->subject.frames;
    double ns = rl_run_frames(run) ? 0 : rl_profile_time(&run->profile, 0, RL_USES(PREEMPTED));
    for (guint32 i = run->span.first; i < run->span.end; i++)
        ns += (double)rl_frames_get(frames, i)->preempted_ns;
    g_autofree gboolean *in_marker = g_new0(gboolean, rl_profile_count(&run->profile));
    for (guint32 node = 1; frames->inferred && node < rl_profile_count(&run->profile); node++) {
        const RlStack *stack = rl_profile_node(&run->profile, node);
        const guint32 waiter = rl_run_is_scheduler(run, node) ? stack->parent : node;
        in_marker[node] = in_marker[stack->parent] || stack->function == frames->marker;
        if (in_marker[node] && has_use(run, node, RL_USES(IDLE)) &&
            rl_profile_flags(&run->profile, waiter) &
                (RL_ROLE_PACES | RL_ROLE_INPUT | RL_ROLE_EVENTS))
            ns += (double)stack->self_ns;
    }
    return ns / run->profile.units;
}

/* Fills in how much longer frames, or the runs, became. Returns the hiccup for rl_shift_find(). */
static double shift_length(RlComparison *comparison)
{
    const RlMeasuredRun *runs = comparison->runs;
    RlShift *length = &comparison->total->length;
    double hiccup_ns = RL_HICCUP_NS;
    if (comparison->per_frame) {
        /* A hitch that the earlier run has may fall in another function next time. */
        for (guint32 i = runs->span.first; i < runs->span.end; i++) {
            const double ns = (double)rl_frames_get(runs->subject.frames, i)->duration_ns;
            hiccup_ns = MAX(hiccup_ns, 2 * (ns - runs->typical.ns));
        }
        *length = rl_runs_shift_frames(runs, duration_of, hiccup_ns);
    } else {
        length->most_ns = length->change_ns = comparison->length_ns[1] - comparison->length_ns[0];
    }
    const double excused_ns = MAX(excused_time(&runs[1]) - excused_time(&runs[0]), 0);
    length->most_ns -= excused_ns;
    if (length->real_ns > 0)
        length->real_ns = MAX(MIN(length->real_ns, length->change_ns - excused_ns), 0);
    return hiccup_ns;
}

/* Without frames the calls of different functions are not alike, so the rows' noise is added up. */
static void add_to_total(RlJudgement *total, const RlJudgement *row)
{
    RlShift *sum = &total->busy;
    for (guint i = 0; i < 2; i++) {
        total->busy_ns[i] += row->busy_ns[i];
        sum->rough_ns[i] += row->busy.rough_ns[i];
    }
    total->more_blocked_ns += row->more_blocked_ns;
    sum->before_ns += row->busy.before_ns;
    sum->change_ns += row->busy.change_ns;
    sum->error_ns = hypot(sum->error_ns, row->busy.error_ns);
    sum->noise_ns =
        hypot(sum->noise_ns, MAX(row->busy.noise_ns, RL_NOISE_ERRORS * row->busy.error_ns));
    sum->real_ns = fabs(sum->change_ns) > sum->noise_ns ? sum->change_ns : 0;
    sum->most_ns = sum->change_ns + RL_BOUND_ERRORS * sum->error_ns;
}

/* Under vsync, waiting takes up whatever the work leaves. Only a longer frame makes it a cost. */
static double find_regression(const RlJudgement *row, double longer_ns)
{
    const double ns =
        row->busy.real_ns + CLAMP(row->waiting.real_ns, MIN(longer_ns, 0), MAX(longer_ns, 0));
    return ns * (row->busy.change_ns + row->waiting.change_ns) > 0 ? ns : 0;
}

void rl_comparison_judge(RlComparison *comparison, guint32 *const items[2])
{
    const RlMeasuredRun *runs = comparison->runs;
    RlJudgement *total = comparison->total;
    Side sides[] = {{.run = &runs[0]}, {.run = &runs[1]}};
    RlObservation busy[2][RL_MAX_BATCHES] = {0};
    for (guint i = 0; i < 2; i++)
        list_paths(&sides[i], items[i], comparison->items->len);
    const double hiccup_ns = shift_length(comparison);
    for (guint32 item = 0; item < comparison->items->len; item++) {
        RlJudgement row = sum_item(sides, item);
        if (row.calls[0] + row.calls[1] <= 0)
            continue;
        row.busy = rl_shift_find((RlCost[]){find_cost(&sides[0], item, RL_USES_OWN, busy[0]),
                                            find_cost(&sides[1], item, RL_USES_OWN, busy[1])},
                                 hiccup_ns);
        if (row.waiting_ns[0] + row.waiting_ns[1] > 0)
            row.waiting =
                rl_shift_find((RlCost[]){find_cost(&sides[0], item, RL_USES_WAITING, NULL),
                                         find_cost(&sides[1], item, RL_USES_WAITING, NULL)},
                              hiccup_ns);
        row.regression_ns = find_regression(&row, total->length.real_ns);
        add_to_total(total, &row);
        g_array_append_val(comparison->judgements, row);
    }
    if (comparison->per_frame) {
        /* Busy is read off the clock about once a frame, however many functions share it. */
        total->busy = rl_shift_find((RlCost[]){observe(&runs[0], busy[0], rl_run_frames(&runs[0])),
                                               observe(&runs[1], busy[1], rl_run_frames(&runs[1]))},
                                    hiccup_ns);
        /* A batch of several frames would smooth load away. */
        const RlShift unbatched = rl_runs_shift_frames(runs, busy_time_of, hiccup_ns);
        for (guint i = 0; i < 2; i++)
            total->busy.rough_ns[i] = MAX(total->busy.rough_ns[i], unbatched.rough_ns[i]);
    }
    for (Side *side = sides; side < sides + 2; side++) {
        g_free(side->first);
        g_free(side->next);
        g_free(side->pieces);
    }
}
