/* Chooses a frame or a call of each run that shows a change. Each frame is given the cost in it of
 * what changed. If the typical frames account for most of the change, each run shows the typical
 * frame whose cost is nearest their mean. Otherwise the slower run shows a frame that stands for
 * its excess. */
#include <math.h>
#include <rankline/analysis/search.h>

#include "compare-private.h"

/* In a typical frame, the cost of what changed matters so many times more than its other figures.
 */
#define COST_WEIGHT 8

/* A real change among hitches may go against the totals, which then cannot stand for it. */
static gboolean totals_show(double real_ns, double before_ns, double after_ns)
{
    return real_ns * (after_ns - before_ns) > 0;
}

RlLeadingTotal rl_comparison_leading_total(const RlComparison *comparison)
{
    const double length_ns = comparison->length_regression_ns,
                 busy_ns = comparison->busy_regression_ns;
    /* A gain in one total never hides a loss in the other. */
    if (comparison->per_frame && (length_ns > 0 || busy_ns <= 0) &&
        totals_show(length_ns, comparison->length_ns[0], comparison->length_ns[1]))
        return (RlLeadingTotal){length_ns, TRUE};
    return (RlLeadingTotal){
        totals_show(busy_ns, comparison->busy_before_ns, comparison->busy_after_ns) ? busy_ns : 0,
        FALSE};
}

guint rl_comparison_leading_row(const RlComparison *comparison)
{
    const double total_ns = rl_comparison_leading_total(comparison).regression_ns;
    const guint count = comparison->judgements->len;
    guint row = 0;
    while (row < count && rl_comparison_row(comparison, row)->regression_ns * total_ns < 0)
        row++;
    return row < count && fabs(rl_comparison_row(comparison, row)->regression_ns) >
                              RL_NAMED_SHARE * fabs(comparison->busy_regression_ns)
               ? row
               : RL_NONE;
}

gboolean rl_hitches_lead(const RlHitches *hitches, const RlComparison *comparison)
{
    const guint row = rl_comparison_leading_row(comparison);
    /* When most frames are late, they are the typical ones. */
    return hitches->count > 0 && !rl_is_most(hitches->count, comparison->frames[1]) &&
           (row == RL_NONE || rl_is_most(hitches->each_ns * hitches->count / comparison->frames[1],
                                         rl_comparison_row(comparison, row)->regression_ns));
}

/* Frames */

/* What changed, in each of a run's frames. */
typedef struct {
    const RlMeasuredRun *run;
    gint64 *ns;
    RlCallCost *costliest;
    GArray *sample; /* guint32: the typical frames among those compared */
    double mean_ns, typical_ns;
} Costs;

static void costs_clear(Costs *costs)
{
    g_free(costs->ns);
    g_free(costs->costliest);
    g_clear_pointer(&costs->sample, g_array_unref);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Costs, costs_clear)

/* The compared frame in which a call begins. On a coarse clock only its record can tell. */
static guint32 frame_of(const RlMeasuredRun *run, RlCallRecord call)
{
    const RlCapture *capture = run->subject.capture;
    const RlFrames *frames = run->subject.frames;
    guint32 begun = 0;
    if (call.track == frames->track) {
        begun = rl_frames_before(frames, rl_record_to_source(capture, call.track, call.enter) + 1);
    } else {
        const gint64 ns = rl_track_tick(rl_capture_track(capture, call.track), call.enter);
        RL_BISECT(begun, rl_frames_count(frames), i, rl_frames_get(frames, i)->start_ns <= ns);
    }
    return CLAMP(begun, run->span.first + 1, run->span.end) - 1;
}

static GArray *typical_frames(const RlMeasuredRun *run)
{
    GArray *sample = g_array_new(FALSE, FALSE, sizeof(guint32));
    for (guint i = 0; i < run->typical.sample->len; i++) {
        const guint32 frame = g_array_index(run->typical.sample, guint32, i);
        if (frame >= run->span.first && frame < run->span.end)
            g_array_append_val(sample, frame);
    }
    /* A range may hold none of them. */
    const gboolean none = sample->len == 0;
    for (guint32 frame = run->span.first; none && frame < run->span.end; frame++)
        g_array_append_val(sample, frame);
    return sample;
}

/* With nothing sought, a frame's cost is its busy time. */
static gboolean costs_init(Costs *costs, const RlMeasuredRun *run, const RlSought *sought,
                           const RlProgress *progress, GError **error)
{
    const guint32 count = rl_frames_count(run->subject.frames);
    *costs = (Costs){.run = run,
                     .ns = g_new0(gint64, count),
                     .costliest = g_new(RlCallCost, count),
                     .sample = typical_frames(run)};
    for (guint32 frame = 0; frame < count; frame++) {
        costs->costliest[frame] = (RlCallCost){-1, RL_NO_CALL_RECORD};
        costs->ns[frame] = sought->length ? 0 : rl_frames_get(run->subject.frames, frame)->busy_ns;
    }
    g_auto(RlArray) calls = {0};
    if (sought->length && !rl_run_find_calls(run, sought, &calls, progress, error))
        return FALSE;
    for (gsize i = 0; i < calls.length; i++) {
        const RlCallCost cost = RL_ITEMS(&calls, RlCallCost)[i];
        const guint32 frame = frame_of(run, cost.call);
        costs->ns[frame] = rl_add_time(costs->ns[frame], cost.ns);
        if (cost.ns > costs->costliest[frame].ns)
            costs->costliest[frame] = cost;
    }
    for (guint32 frame = run->span.first; frame < run->span.end; frame++)
        costs->mean_ns += (double)costs->ns[frame] / rl_run_frames(run);
    for (guint i = 0; i < costs->sample->len; i++)
        costs->typical_ns +=
            (double)costs->ns[g_array_index(costs->sample, guint32, i)] / costs->sample->len;
    return TRUE;
}

static RlExample example_frame(const Costs *costs, RlExampleKind kind, guint32 frame)
{
    return (RlExample){kind, frame, RL_NO_CALL_RECORD, costs->costliest[frame].call};
}

static RlExample choose_typical(const Costs *costs, double cost_ns)
{
    const RlTypical *typical = &costs->run->typical;
    const double busy_ns =
        rl_profile_time(&typical->profile, 0, RL_USES_OWN) / typical->profile.units;
    guint32 best = g_array_index(costs->sample, guint32, 0);
    /* On a coarse clock many tie, and one from the middle of the run is the safest. */
    const double middle = (costs->run->span.first + costs->run->span.end) / 2.0;
    double least = INFINITY;
    for (guint i = 0; i < costs->sample->len; i++) {
        const guint32 index = g_array_index(costs->sample, guint32, i);
        const RlFrame *frame = rl_frames_get(typical->frames, index);
        const double distance = COST_WEIGHT * fabs((double)costs->ns[index] - cost_ns) +
                                fabs((double)frame->duration_ns - typical->ns) +
                                fabs((double)(frame->duration_ns - frame->waiting_ns) - busy_ns) +
                                fabs(index - middle) / middle;
        best = distance < least ? index : best;
        least = MIN(least, distance);
    }
    return example_frame(costs, RL_EXAMPLE_TYPICAL_FRAME, best);
}

static int costlier_first(gconstpointer a, gconstpointer b, gpointer ns)
{
    return RL_COMPARE(((const gint64 *)ns)[*(const guint32 *)b],
                      ((const gint64 *)ns)[*(const guint32 *)a]);
}

/* Half of the cost beyond the typical is in frames at least as slow as this one. RL_NONE if the
 * clock alone could make that frame stand out. */
static guint32 choose_slow(const Costs *costs)
{
    g_autoptr(GArray) frames = g_array_new(FALSE, FALSE, sizeof(guint32));
    double excess_ns = 0;
    for (guint32 frame = costs->run->span.first; frame < costs->run->span.end; frame++)
        if ((double)costs->ns[frame] > costs->typical_ns) {
            g_array_append_val(frames, frame);
            excess_ns += (double)costs->ns[frame] - costs->typical_ns;
        }
    g_array_sort_with_data(frames, costlier_first, costs->ns);
    double sum_ns = 0;
    for (guint i = 0; i < frames->len; i++) {
        const guint32 frame = g_array_index(frames, guint32, i);
        const double ns = (double)costs->ns[frame] - costs->typical_ns;
        sum_ns += ns;
        if (rl_is_most(sum_ns, excess_ns))
            return ns > rl_clock_margin(rl_run_facts(costs->run)) ? frame : RL_NONE;
    }
    return RL_NONE;
}

/* `regression_ns` is the real change in what is sought. A `slow` frame of the later run may be
 * given. */
static gboolean choose_frames(RlExamples *examples, const RlComparison *comparison,
                              const RlSought *sought, double regression_ns, guint32 slow,
                              const RlProgress *progress, GError **error)
{
    const guint side = regression_ns >= 0;
    g_auto(Costs) more = {0};
    g_auto(Costs) less = {0};
    if (!costs_init(&more, &comparison->runs[side], sought, progress, error) ||
        !costs_init(&less, &comparison->runs[!side], sought, progress, error))
        return FALSE;
    const double typical_change_ns = more.typical_ns - less.typical_ns;
    if (slow == RL_NONE && regression_ns != 0 &&
        !rl_is_most(typical_change_ns, more.mean_ns - less.mean_ns))
        slow = choose_slow(&more);
    examples->sides[side] = slow == RL_NONE ? choose_typical(&more, more.typical_ns)
                                            : example_frame(&more, RL_EXAMPLE_SLOW_FRAME, slow);
    /* If frames vary widely, the chosen one may be far from the mean. The other run's must be as
     * far from its own, or the pair would misstate the change. */
    const double miss = slow == RL_NONE && more.typical_ns > 0
                            ? (double)more.ns[examples->sides[side].frame] / more.typical_ns
                            : 1;
    examples->sides[!side] = choose_typical(&less, miss * less.typical_ns);
    const gint64 shown_ns =
        more.ns[examples->sides[side].frame] - less.ns[examples->sides[!side].frame];
    const RlFacts *clock = rl_comparison_coarser(comparison)->facts;
    examples->below_tick = clock->coarse && regression_ns != 0 && slow == RL_NONE &&
                           MIN(typical_change_ns, (double)shown_ns) < (double)clock->tick_ns;
    return TRUE;
}

/* Calls */

/* Leaves `call` as it is if there is none. */
static gboolean find_typical_call(const RlMeasuredRun *run, const RlSought *sought,
                                  RlCallCost *call, const RlProgress *progress, GError **error)
{
    g_auto(RlArray) costs = {0};
    if (!rl_run_find_calls(run, sought, &costs, progress, error))
        return FALSE;
    if (costs.length > 0)
        *call = rl_weightiest_cost(&costs);
    return TRUE;
}

static gboolean is_called_as_often(const RlComparison *comparison, guint32 item)
{
    const guint32 row = item == RL_NONE ? RL_NONE : rl_comparison_item(comparison, item)->row;
    const double *calls = row == RL_NONE ? NULL : rl_comparison_row(comparison, row)->calls;
    return calls && !rl_figures_differ(calls[0], calls[1]);
}

/* By function, every name has one item. */
static guint32 item_of_function(const RlComparison *comparison, const char *name)
{
    guint32 item = 0;
    while (!g_str_equal(rl_comparison_item(comparison, item)->name, name))
        item++;
    return item;
}

/* Goes up from a call of an item to the nearest that both runs make about as often, and returns its
 * item. If there is none, that is the outermost. */
static guint32 find_common_caller(const RlComparison *comparison, guint side, guint32 item,
                                  RlCallRef *call)
{
    const RlCapture *capture = comparison->captures[side];
    /* The later run's functions are the first items, and only those can be common to both. */
    const RlNames *later = comparison->runs[1].profile.stacks->names;
    while (call->rank > 0 && !is_called_as_often(comparison, item)) {
        *call = rl_call_parent(capture, *call);
        item = comparison->by_path ? rl_comparison_item(comparison, item)->caller
                                   : rl_names_find(later, rl_call_name(capture, *call));
    }
    return item == RL_NONE ? item_of_function(comparison, rl_call_name(capture, *call)) : item;
}

static gboolean choose_calls(RlExamples *examples, const RlComparison *comparison, guint32 item,
                             const RlSought *sought, const RlProgress *progress, GError **error)
{
    const guint side = rl_comparison_slow_side(comparison, item, 1);
    const RlCapture *capture = comparison->captures[side];
    RlCallCost slow = {0, RL_NO_CALL_RECORD}, other = slow;
    if (!find_typical_call(&comparison->runs[side], sought, &slow, progress, error))
        return FALSE;
    if (slow.call.track == RL_NONE)
        return TRUE;
    RlCallRef call = rl_call_from_record(capture, slow.call);
    const guint32 common = find_common_caller(comparison, side, item, &call);
    g_autoptr(GPtrArray) names = rl_comparison_names(comparison, common);
    const RlSought caller = {(const char *const *)names->pdata, names->len, sought->any_rank,
                             common != item};
    if (!find_typical_call(&comparison->runs[!side], &caller, &other, progress, error))
        return FALSE;
    examples->sides[side] = (RlExample){
        RL_EXAMPLE_CALL, RL_NONE, {call.track, rl_capture_call(capture, call)->enter}, slow.call};
    if (other.call.track != RL_NONE)
        examples->sides[!side] = (RlExample){RL_EXAMPLE_CALL, RL_NONE, other.call,
                                             common == item ? other.call : RL_NO_CALL_RECORD};
    const RlFacts *clock = rl_comparison_coarser(comparison)->facts;
    examples->below_tick =
        clock->coarse && common == item && ABS(slow.ns - other.ns) < clock->tick_ns;
    return TRUE;
}

static char *pattern_for(const RlSought *sought)
{
    g_autofree const char **path = g_new0(const char *, sought->length + 1);
    memcpy((void *)path, (const void *)sought->names, sought->length * sizeof *path);
    return sought->any_rank ? g_strdup_printf("\"%s\"", path[0]) : rl_path_pattern(path);
}

gboolean rl_examples_init(RlExamples *examples, const RlComparison *comparison, guint32 item,
                          const RlHitches *hitches, const RlProgress *progress, GError **error)
{
    if (!rl_has(comparison->captures[0]->facts, RL_CALLS))
        return TRUE;
    if (item == RL_NONE && rl_hitches_lead(hitches, comparison)) {
        const RlSought cause = {&hitches->name, hitches->name != NULL, TRUE, TRUE};
        examples->pattern = hitches->name ? pattern_for(&cause) : NULL;
        return choose_frames(examples, comparison, &cause, hitches->each_ns, hitches->frame,
                             progress, error);
    }
    const guint row = item == RL_NONE ? rl_comparison_leading_row(comparison)
                                      : rl_comparison_item(comparison, item)->row;
    if (row == RL_NONE)
        return !comparison->per_frame ||
               choose_frames(examples, comparison, &(RlSought){0}, comparison->busy_regression_ns,
                             RL_NONE, progress, error);
    const RlJudgement *judged = rl_comparison_row(comparison, row);
    g_autoptr(GPtrArray) names = rl_comparison_names(comparison, judged->item);
    const RlSought sought = {(const char *const *)names->pdata, names->len, !comparison->by_path,
                             FALSE};
    examples->pattern = pattern_for(&sought);
    return comparison->per_frame
               ? choose_frames(examples, comparison, &sought, judged->regression_ns, RL_NONE,
                               progress, error)
               : choose_calls(examples, comparison, judged->item, &sought, progress, error);
}

void rl_examples_clear(RlExamples *examples)
{
    g_clear_pointer(&examples->pattern, g_free);
}
