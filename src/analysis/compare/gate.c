/* The regression gate. It asks three things: whether there are new hitches, more work, or longer
 * frames. One that is proved, beyond noise and beyond what the machine could do, fails the run.
 * The run passes only if all are ruled out.
 *
 * Hitches are new if the earlier run would call them late, and lacks their cause or has it at
 * far less cost. A growth is ruled out if it stays under the limit with its error added, and
 * with any extra load that the earlier run had.
 *
 * Where a recording shows the scheduler, the machine is allowed PACE_DRIFT plus the difference
 * in the share of time pre-empted, and time between calls counts as work. Elsewhere load is
 * judged by how much neighbouring frames or calls differ. Under one tick of busy time a frame,
 * half a tick is allowed. The machine may also cause one or two short hitches, or any that are
 * no worse than the unexplained ones; but never a new function, more calls or measured work.
 *
 * There is no verdict if time between calls grew and may be sleep, if late frames with no clear
 * cause grew, if a new cause replaces one of about its cost, or if a run without frames lasts
 * longer by more than the limit. */
#include <math.h>
#include <rankline/capture/timestamp.h>

#include "compare-private.h"

/* With fewer ticks of busy time, even a doubling is within the clock's noise. */
#define MIN_TICKS 50U
/* The same work takes this much longer in one run than another on a shared machine. */
#define PACE_DRIFT 0.15
/* Load makes neighbouring frames or calls differ, and adds up to this many times as much. */
#define LOAD_FACTOR 2.0
/* Under one load, a run is up to this many times as rough as another by chance. */
#define ROUGHER 1.5
/* Likewise, the share of its working time for which it is pre-empted differs by up to this. */
#define SAME_LOAD 0.2
/* Hitches have grown if they cost this many times as much. */
#define HITCH_FACTOR 2.0
/* More of them are no chance beyond so many standard errors. Few causes are tested at once. */
#define COUNT_ERRORS 3.0
/* So many hitches with one cause are no accident. */
#define RECURRING 3U
/* A start-up and an ending are not compared, and may differ by so much. */
#define UNFRAMED_SLACK_NS RL_SECOND

typedef struct {
    const RlComparison *comparison;
    double percent;
    GString *proofs;
    char *doubt;       /* the first */
    RlHitches hitches; /* those that are proved */
} Gate;

static void prove(Gate *gate, char *sentence)
{
    g_string_append(g_string_append(gate->proofs, gate->proofs->len ? " " : ""), sentence);
    g_free(sentence);
}

static void doubt(Gate *gate, char *sentences)
{
    g_autofree char *later = gate->doubt ? sentences : NULL;
    gate->doubt = later ? gate->doubt : sentences;
}

static RlShortText time_text(const Gate *gate, double ns)
{
    return rl_comparison_time_text(gate->comparison, "", ns);
}

static gboolean shows_preemption(const Gate *gate)
{
    const RlMeasuredRun *runs = gate->comparison->runs;
    return runs[0].subject.frames->roles.has_scheduler &&
           runs[1].subject.frames->roles.has_scheduler;
}

static double load_of(const RlMeasuredRun *run)
{
    return rl_profile_time(&run->profile, 0, RL_USES(PREEMPTED)) /
           MAX(rl_profile_time(&run->profile, 0, RL_USES(PREEMPTED) | RL_USES(WORK)), 1);
}

/* Whether the later run clearly had more load. Without the scheduler, its ordinary frames tell. */
static gboolean has_more_load(const Gate *gate)
{
    const RlMeasuredRun *runs = gate->comparison->runs;
    return shows_preemption(gate)
               ? load_of(&runs[1]) - load_of(&runs[0]) > SAME_LOAD
               : runs[1].typical.jitter_ns >
                     ROUGHER * runs[0].typical.jitter_ns + rl_clock_margin(rl_run_facts(&runs[1]));
}

/* What load may have added to a cost in one run, going by how much rougher that run is. Proof needs
 * more than all of it; the earlier run hides something only if it is clearly the rougher. */
static double added_by_load(const RlShift *shift, guint side)
{
    const double own = shift->rough_ns[side], other = shift->rough_ns[!side];
    return own > (side ? 1 : ROUGHER) * other ? LOAD_FACTOR * (own - other) : 0;
}

/* Asks of one cost. `slowed_ns` is what the machine may have added to it, before and after. Returns
 * whether its growth is proved. */
static gboolean weigh(Gate *gate, const char *name, const RlShift *shift, const double slowed_ns[2],
                      double limit_ns)
{
    if (shift->real_ns > MAX(limit_ns, slowed_ns[1]))
        return TRUE;
    if (shift->real_ns > limit_ns)
        doubt(
            gate,
            g_strdup_printf(
                _("Cannot judge: %s grew by %s, over the limit of %s, but the machine’s load, speed or clock could account for that. Record both runs on an equally quiet machine, or raise the limit."),
                name, time_text(gate, shift->real_ns).text, time_text(gate, limit_ns).text));
    else if (shift->most_ns > limit_ns)
        doubt(
            gate,
            g_strdup_printf(
                _("Cannot judge: noise could hide a growth of %s in %s, and the limit is %s. Record longer runs on a quiet machine, or raise the limit."),
                time_text(gate, shift->most_ns).text, name, time_text(gate, limit_ns).text));
    else if (shift->most_ns + slowed_ns[0] > limit_ns)
        doubt(
            gate,
            g_strdup_printf(
                _("Cannot judge: the earlier run seems to have been under more load, which could hide a growth of %s in %s, and the limit is %s. Record both runs on an equally quiet machine."),
                time_text(gate, shift->most_ns + slowed_ns[0]).text, name,
                time_text(gate, limit_ns).text));
    return FALSE;
}

static gboolean weigh_work(Gate *gate, const char *name, const RlJudgement *cost, double limit_ns)
{
    const RlMeasuredRun *runs = gate->comparison->runs;
    const RlShift *own = &cost->busy, *all = &gate->comparison->total->busy;
    double slowed_ns[] = {0, added_by_load(all, 1)};
    if (shows_preemption(gate)) {
        /* Pre-emption is left out, but it empties the caches, and holds up what a call waits for.
         */
        const double more_load = load_of(&runs[1]) - load_of(&runs[0]);
        slowed_ns[0] = own->before_ns * MAX(-more_load - SAME_LOAD, 0);
        slowed_ns[1] = own->before_ns * (PACE_DRIFT + MAX(-more_load, 0)) +
                       MAX(all->before_ns, own->before_ns) * MAX(more_load, 0);
        if (load_of(&runs[1]) > SAME_LOAD && cost->more_blocked_ns > 0)
            slowed_ns[1] = rl_is_most(cost->more_blocked_ns, own->change_ns)
                               ? INFINITY
                               : MAX(slowed_ns[1], limit_ns) + cost->more_blocked_ns;
    } else {
        /* What is erratic in both runs may be load as well. */
        slowed_ns[0] = added_by_load(own, 0);
        slowed_ns[1] += MIN(all->rough_ns[0], own->rough_ns[1]);
    }
    /* Frames that keep time with a coarse clock meet its ticks at the same points again and again,
     * so work that is shorter than a tick is not sampled fairly. */
    const double tick_ns = (double)rl_comparison_coarser(gate->comparison)->facts->tick_ns;
    if (gate->comparison->per_frame && all->before_ns < tick_ns)
        slowed_ns[1] = MAX(slowed_ns[1], tick_ns / 2);
    return weigh(gate, name, own, slowed_ns, limit_ns);
}

static const char *name_of_row(const Gate *gate, guint row)
{
    return rl_table_cell(gate->comparison->table, row, RL_COMPARE_NAME).text;
}

/* A limiter that was not recorded takes up whatever the calls leave, which is no growth. */
static RlShift shift_between_calls(const RlComparison *comparison)
{
    if (!comparison->per_frame)
        return (RlShift){0};
    RlShift shift = rl_runs_shift_frames(comparison->runs, rl_time_between_calls, RL_HICCUP_NS);
    shift.real_ns += MIN(comparison->total->busy.change_ns, 0);
    shift.most_ns += MIN(comparison->total->busy.change_ns, 0);
    return shift;
}

static void judge_work(Gate *gate)
{
    const RlComparison *comparison = gate->comparison;
    const RlJudgement between = {.busy = shift_between_calls(comparison)};
    /* Where time off the processor is shown, what is left between calls is work. */
    const gboolean is_work = shows_preemption(gate);
    const double both_ns = comparison->busy_before_ns + between.busy.before_ns,
                 before_ns = is_work ? both_ns : comparison->busy_before_ns,
                 limit_ns = before_ns * gate->percent / 100;
    const gboolean timed = rl_comparison_has_times(comparison),
                   all = timed && weigh_work(gate, _("the busy time"), comparison->total, limit_ns);
    const gboolean outside = is_work
                                 ? weigh_work(gate, _("the time between calls"), &between, limit_ns)
                                 : weigh(gate, _("the time between calls"), &between.busy,
                                         (double[]){0, INFINITY}, both_ns * gate->percent / 100);
    guint row = 0;
    while (row < comparison->table->n_rows &&
           !weigh_work(gate, name_of_row(gate, row), rl_comparison_row(comparison, row), limit_ns))
        row++;
    const gboolean one = row < comparison->table->n_rows;
    const RlShortText growth =
        time_text(gate, one ? rl_comparison_row(comparison, row)->busy.real_ns : 0);
    if (one && !timed)
        prove(gate,
              g_strdup_printf(_("The share of %s grew by %s of all samples. The limit is %g%%."),
                              name_of_row(gate, row), growth.text, gate->percent));
    else if (one)
        prove(gate, g_strdup_printf(comparison->per_frame ? _("%s is slower by %s a frame.")
                                                          : _("%s is slower by %s."),
                                    name_of_row(gate, row), growth.text));
    if (all)
        prove(gate, g_strdup_printf(comparison->per_frame ? _("Total busy time grew by %s a frame.")
                                                          : _("Total busy time grew by %s."),
                                    time_text(gate, comparison->busy_regression_ns).text));
    if (outside)
        prove(gate, g_strdup_printf(_("The time between calls grew by %s a frame."),
                                    time_text(gate, between.busy.real_ns).text));
    if (timed && (one || all || outside))
        prove(gate, g_strdup_printf(_("The limit is %s: %g%% of the %s of busy time before."),
                                    rl_duration_text(limit_ns).text, gate->percent,
                                    time_text(gate, before_ns).text));
}

/* Waiting, and time between calls, cost only what they add to a frame. */
static void judge_length(Gate *gate)
{
    const RlComparison *comparison = gate->comparison;
    const RlShift *shift = &comparison->total->length;
    const double limit_ns = comparison->length_ns[0] * gate->percent / 100;
    if (weigh(gate, _("the frame time"), shift,
              (double[]){added_by_load(shift, 0), shows_preemption(gate) && has_more_load(gate)
                                                      ? INFINITY
                                                      : added_by_load(shift, 1)},
              limit_ns))
        prove(gate,
              g_strdup_printf(
                  _("Frames take %s longer. The limit is %s: %g%% of the frame time of %s before."),
                  time_text(gate, shift->real_ns).text, rl_duration_text(limit_ns).text,
                  gate->percent, time_text(gate, comparison->length_ns[0]).text));
}

typedef enum {
    AS_BEFORE,
    PERHAPS_WORSE,
    WORSE
} Novelty;

static const RlLateGroup *find_cause(const GPtrArray *groups, guint64 key)
{
    for (guint i = 0; i < groups->len; i++) {
        const RlLateGroup *group = groups->pdata[i];
        if (group->lateness == RL_LATE_CAUSED && group->key == key)
            return group;
    }
    return NULL;
}

static guint32 count_uncut_frames(const RlMeasuredRun *run)
{
    return run->uncut_end - run->span.first;
}

/* Whether late frames of the later run have a cause that the earlier lacks, or has far less of. */
static Novelty find_novelty(const Gate *gate, const RlLateGroup *group, const GPtrArray *earlier,
                            const GPtrArray *later)
{
    const RlMeasuredRun *runs = gate->comparison->runs;
    const guint32 frames[] = {rl_run_frames(&runs[0]), count_uncut_frames(&runs[1])};
    const RlLateGroup *old = find_cause(earlier, group->key);
    if (old) {
        const double now = group->frames->len,
                     then = (double)old->frames->len * frames[1] / frames[0];
        /* One or two hitches say little of their usual length. */
        const double factor = HITCH_FACTOR * (MIN(now, then) < RECURRING ? HITCH_FACTOR : 1);
        const gboolean longer = group->cause_ns / now > factor * old->cause_ns / old->frames->len;
        if (!longer && group->cause_ns / frames[1] <= HITCH_FACTOR * old->cause_ns / frames[0])
            return AS_BEFORE;
        const gboolean more = now - then > COUNT_ERRORS * sqrt(now + then);
        return (longer || more) && (shows_preemption(gate) || !has_more_load(gate)) ? WORSE
                                                                                    : PERHAPS_WORSE;
    }
    /* A cause of that size that is gone may be this one, blamed on another path. */
    for (guint i = 0; i < earlier->len; i++) {
        old = earlier->pdata[i];
        if (old->lateness == RL_LATE_CAUSED && !find_cause(later, old->key) &&
            (has_more_load(gate) ||
             group->cause_ns / frames[1] <= HITCH_FACTOR * old->cause_ns / frames[0]))
            return PERHAPS_WORSE;
    }
    return WORSE;
}

/* The most that a frame lost for no cause of the program's. */
static double worst_hiccup(const GPtrArray *groups)
{
    double ns = 0;
    for (guint i = 0; i < groups->len; i++) {
        const RlLateGroup *group = groups->pdata[i];
        if (group->lateness == RL_LATE_SCATTERED)
            ns = MAX(ns, group->worst_ns / (group->worst.end - group->worst.first));
    }
    return ns;
}

char *rl_hitches_cause(const RlHitches *hitches, const char *name)
{
    return !hitches->name  ? g_strdup(_("time between calls"))
           : hitches->held ? g_strdup_printf(_("waiting for %s on another thread"), name)
                           : g_strdup(name);
}

static gboolean report_hitches(Gate *gate, const RlTypical *typical, const RlLateGroup *group,
                               Novelty novelty, double hiccup_ns, GError **error)
{
    g_auto(RlFrameContrast) found = {0};
    if (!rl_frame_contrast_init(&found, typical, group->worst, &typical->profile, error))
        return FALSE;
    const RlCause *cause = &found.cause;
    const gboolean held = rl_cause_is_held(cause);
    const guint32 node = held ? cause->holder.node : cause->culprit.node;
    const char *function =
        node == 0 || node == RL_NONE
            ? NULL
            : rl_stacks_name(held ? cause->other.stacks : found.profile.stacks, node);
    const guint count = group->frames->len;
    const double each_ns = group->cause_ns / count;
    const RlHitches hitches = {count, found.frame, function, each_ns, held};
    g_autofree char *name = rl_hitches_cause(&hitches, function);
    if (each_ns <= gate->comparison->length_ns[0] * gate->percent / 100 ||
        rl_frames_get(typical->frames, found.frame)->duration_ns <= gate->comparison->late_ns)
        return TRUE;
    if (g_array_index(group->frames, guint32, 0) >= gate->comparison->runs[1].span.end) {
        doubt(
            gate,
            g_strdup_printf(
                _("Cannot judge: frame %u is late because of %s, and the earlier run ended before it. Record both runs for as long."),
                found.frame + 1, name));
        return TRUE;
    }
    /* Load makes no calls, and no work where pre-emption is shown. Anything else must recur or be
     * long, and stand out from what the machine did to other frames. */
    const RlNames *earlier = &rl_run_facts(gate->comparison->runs)->functions;
    const gboolean own =
        cause->culprit.growth == RL_GREW_COUNT ||
        (function && rl_names_find(earlier, function) == RL_NONE) ||
        (shows_preemption(gate) && (cause->use == RL_USE_WORK || held)) ||
        each_ns > (count >= RECURRING ? hiccup_ns : MAX(RL_HICCUP_NS, HITCH_FACTOR * hiccup_ns));
    const gboolean certain = own && novelty == WORSE;
    if (certain)
        gate->hitches = hitches;
    const char *format =
        certain
            ? ngettext(
                  "%u frame is newly late because of %s (%s more than usual): see frame %u.",
                  "%u frames are newly late because of %s (%s more than usual in each): see frame %u.",
                  count)
            : ngettext(
                  "Cannot judge: %u frame is newly late because of %s (%s more than usual; see frame %u), but load or chance could account for that. Record both runs on an equally quiet machine.",
                  "Cannot judge: %u frames are newly late because of %s (%s more than usual in each; see frame %u), but load or chance could account for that. Record both runs on an equally quiet machine.",
                  count);
    (certain ? prove : doubt)(
        gate, g_strdup_printf(format, count, name, time_text(gate, each_ns).text, found.frame + 1));
    return TRUE;
}

/* Those that have no clear cause, and are late even without their pre-emption. */
static double count_unexplained(const Gate *gate, const GPtrArray *groups, guint side)
{
    double count = 0;
    for (guint i = 0; i < groups->len; i++) {
        const RlLateGroup *group = groups->pdata[i];
        for (guint n = 0; group->lateness != RL_LATE_CAUSED && n < group->frames->len; n++) {
            const RlFrame *frame = rl_frames_get(gate->comparison->runs[side].subject.frames,
                                                 g_array_index(group->frames, guint32, n));
            count += frame->duration_ns - frame->preempted_ns > gate->comparison->late_ns;
        }
    }
    return count;
}

static gboolean judge_hitches(Gate *gate, const RlProgress *progress, GError **error)
{
    const RlMeasuredRun *runs = gate->comparison->runs;
    RlTypical typical[] = {runs[0].typical, runs[1].typical};
    typical[0].profile.profiler.progress = typical[1].profile.profiler.progress = progress;
    g_autoptr(GPtrArray) earlier = rl_late_frames_find(&typical[0], runs[0].span, error);
    g_autoptr(GPtrArray) later =
        earlier ? rl_late_frames_find(&typical[1],
                                      (RlFrameSpan){runs[1].span.first, runs[1].uncut_end}, error)
                : NULL;
    if (!later)
        return FALSE;
    for (guint i = 0; i < later->len && gate->proofs->len == 0; i++) {
        const RlLateGroup *group = later->pdata[i];
        const Novelty novelty = group->lateness == RL_LATE_CAUSED
                                    ? find_novelty(gate, group, earlier, later)
                                    : AS_BEFORE;
        if (novelty != AS_BEFORE &&
            !report_hitches(gate, &typical[1], group, novelty,
                            MAX(worst_hiccup(earlier), worst_hiccup(later)), error))
            return FALSE;
    }
    const double now = count_unexplained(gate, later, 1),
                 then = count_unexplained(gate, earlier, 0) * count_uncut_frames(&runs[1]) /
                        rl_run_frames(runs);
    if (now - then > RL_BOUND_ERRORS * sqrt(now + then))
        doubt(
            gate,
            g_strdup_printf(
                _("Cannot judge: the late frames with no clear cause went from %.0f to %.0f. Record both runs on an equally quiet machine."),
                then, now));
    return TRUE;
}

gboolean rl_comparison_find_hitches(const RlComparison *comparison, RlHitches *hitches,
                                    const RlProgress *progress, GError **error)
{
    g_autoptr(GString) proofs = g_string_new(NULL);
    Gate gate = {.comparison = comparison->by_path ? comparison->by_function : comparison,
                 .proofs = proofs};
    const gboolean judged = !comparison->per_frame || judge_hitches(&gate, progress, error);
    g_free(gate.doubt);
    *hitches = gate.hitches;
    return judged;
}

/* Doubts a run whose time outside any compared frame grew much. */
static void judge_unframed(Gate *gate)
{
    const RlComparison *comparison = gate->comparison;
    const RlShift *length = &comparison->total->length;
    const RlMeasuredRun *runs = comparison->runs;
    const gint64 more_ns = MAX(runs[1].start_up_ns - runs[0].start_up_ns, 0) +
                           MAX(runs[1].ending_ns - runs[0].ending_ns, 0);
    if (!comparison->per_frame && length->most_ns > comparison->length_ns[0] * gate->percent / 100)
        doubt(
            gate,
            g_strdup_printf(
                _("Cannot judge: the run lasts %s longer, and without frames its waiting cannot be judged. Choose a function of its loop with --marker, or the same part of both runs with --from and --to."),
                time_text(gate, length->change_ns).text));
    if (more_ns > UNFRAMED_SLACK_NS)
        doubt(
            gate,
            g_strdup_printf(
                _("Cannot judge: the start-up or the ending takes %s longer, and only frames are compared. See the later run’s findings, or leave those parts out with --from and --to."),
                rl_duration_text((double)more_ns).text));
}

/* However noisy a recording is, it is no slower than itself. */
static gboolean is_same_recording(const RlComparison *comparison)
{
    for (guint row = 0; row < comparison->table->n_rows; row++)
        if (rl_table_cell(comparison->table, row, RL_COMPARE_CHANGE).value != 0)
            return FALSE;
    const RlJudgement *total = comparison->total;
    return total->length.change_ns == 0 && total->busy.rough_ns[0] == total->busy.rough_ns[1];
}

RlGateResult rl_gate_judge(const RlComparison *comparison, double percent, RlHitches *hitches,
                           const RlProgress *progress, GError **reason)
{
    g_autoptr(GString) proofs = g_string_new(NULL);
    Gate gate = {.comparison = comparison, .percent = percent, .proofs = proofs};
    const double busy_ns = comparison->busy_before_ns * comparison->runs->profile.units,
                 needed_ns =
                     MIN_TICKS * (double)MAX(rl_comparison_coarser(comparison)->facts->tick_ns, 1);
    if (rl_comparison_has_times(comparison) && busy_ns < needed_ns)
        doubt(
            &gate,
            g_strdup_printf(
                _("The capture is too short to judge. Busy time: %s, where its clock needs %s. Record a longer run."),
                rl_duration_text(busy_ns).text, rl_duration_text(needed_ns).text));
    if (rl_comparison_has_times(comparison))
        judge_unframed(&gate);
    const gboolean going = !comparison->per_frame || judge_hitches(&gate, progress, reason);
    if (going && !is_same_recording(comparison)) {
        judge_work(&gate);
        if (comparison->per_frame)
            judge_length(&gate);
    }
    if (hitches)
        *hitches = gate.hitches;
    g_autofree char *doubts = gate.doubt;
    if (going && (proofs->len || doubts))
        g_set_error_literal(reason, RL_ERROR, RL_ERROR_LIMIT, proofs->len ? proofs->str : doubts);
    return !going        ? RL_GATE_UNSURE
           : proofs->len ? RL_GATE_FAILED
           : doubts      ? RL_GATE_UNSURE
                         : RL_GATE_PASSED;
}
