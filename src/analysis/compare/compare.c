/* Makes a comparison from its steps (align, measure, match, judge, tabulate), and words it. */
#include <math.h>
#include <rankline/capture/sampling.h>
#include <rankline/capture/timestamp.h>

#include "compare-private.h"

/* A total that is not proved to have changed is in doubt if the rows' real changes add up to the
 * first share of the smaller Busy, or if it differs by the second. */
#define NOTABLE_PARTS 0.05
#define NOTABLE_DIFFERENCE 0.5

static gboolean is_same_event(const char *a, const char *b)
{
    if (!a || !b || (rl_event_is_time(a) && rl_event_is_time(b)))
        return TRUE;
    /* Modifiers follow the last colon, and are a few letters. */
    gsize lengths[2];
    for (guint i = 0; i < 2; i++) {
        const char *name = i ? b : a, *colon = strrchr(name, ':');
        const gboolean modified = colon && !colon[1 + strspn(colon + 1, "ukhIGHpPSDWeb")];
        lengths[i] = MIN(strcspn(name, "/"), modified ? (gsize)(colon - name) : strlen(name));
    }
    return lengths[0] == lengths[1] && strncmp(a, b, lengths[0]) == 0;
}

static gboolean check_comparable(const RlFacts *before, const RlFacts *after, GError **error)
{
    const char *events[] = {before->sampling.event, after->sampling.event};
    if (rl_has(before, RL_TIMES) != rl_has(after, RL_TIMES))
        g_set_error_literal(
            error, RL_ERROR, RL_ERROR_INVALID,
            _("One is a sampled profile, which has shares, and the other a trace, which has calls and times, so they cannot be compared. Record both with the same tool."));
    else if (!is_same_event(events[0], events[1]))
        g_set_error(
            error, RL_ERROR, RL_ERROR_INVALID,
            _("The profiles sample different events, %s and %s, so they cannot be compared. Record both with the same event, or choose one with --event."),
            events[0], events[1]);
    else if (!before->notices[RL_NOTICE_NO_DURATIONS].count !=
             !after->notices[RL_NOTICE_NO_DURATIONS].count)
        g_set_error_literal(
            error, RL_ERROR, RL_ERROR_INVALID,
            _("Only one of the traces has durations, so they cannot be compared. Record both with funcgraph-duration."));
    else
        return TRUE;
    return FALSE;
}

RlShortText rl_comparison_time_text(const RlComparison *comparison, const char *sign, double ns)
{
    return rl_change_text(rl_comparison_coarser(comparison)->facts, sign, ns,
                          MAX(comparison->frames[1], 1), comparison->busy_before_ns);
}

static char *describe_method(const RlMeasuredRun runs[2])
{
    const RlFacts *facts[] = {rl_run_facts(&runs[0]), rl_run_facts(&runs[1])};
    GString *text = g_string_new(NULL);
    if (!rl_has(facts[0], RL_TIMES))
        g_string_printf(
            text,
            _("Compared as shares: %s before, %s after. When one share grows, the others fall."),
            rl_amount_text(facts[0],
                           rl_measure_whole(runs[0].subject.capture, &runs[0].subject.range))
                .text,
            rl_amount_text(facts[1],
                           rl_measure_whole(runs[1].subject.capture, &runs[1].subject.range))
                .text);
    else if (rl_run_frames(runs))
        g_string_printf(text,
                        _("Compared per frame, without start-up. Frames: %s before, %s after."),
                        rl_count_text(rl_run_frames(&runs[0])).text,
                        rl_count_text(rl_run_frames(&runs[1])).text);
    else
        g_string_assign(text,
                        _("Compared as wholes, since the captures have no frames in common."));
    if (runs[0].span.end < runs[0].uncut_end || runs[1].span.end < runs[1].uncut_end)
        g_string_append(
            text,
            _(" The end of the longer run is left out, since the shorter matches its start."));
    if (facts[0]->sampling.counted || facts[1]->sampling.counted)
        g_string_append(g_string_append_c(text, ' '),
                        _("Each count of a folded stack is taken as one sample."));
    return g_string_free(text, FALSE);
}

/* One limit for both runs, the earlier's, so that frames that all became slow are all late. */
static char *describe_frames(RlComparison *comparison)
{
    comparison->late_ns = comparison->runs[0].typical.limit_ns;
    RlShortText rates[2];
    for (guint i = 0; i < 2; i++) {
        const RlMeasuredRun *run = &comparison->runs[i];
        rates[i] = rl_frame_rate_text(run->subject.frames, run->span);
        for (guint32 n = run->span.first; n < run->span.end; n++) {
            const gint64 ns = rl_frames_get(run->subject.frames, n)->duration_ns;
            comparison->late_frames[i] += ns > comparison->late_ns;
            comparison->longest_ns[i] = MAX(comparison->longest_ns[i], ns);
        }
    }
    return g_strdup_printf(
        _("Frame time: %s before (%s), %s after (%s). Late frames (over %s): %s before, %s after. Longest: %s before, %s after."),
        rl_comparison_time_text(comparison, "", comparison->length_ns[0]).text, rates[0].text,
        rl_comparison_time_text(comparison, "", comparison->length_ns[1]).text, rates[1].text,
        rl_duration_text((double)comparison->late_ns).text,
        rl_count_text(comparison->late_frames[0]).text,
        rl_count_text(comparison->late_frames[1]).text,
        rl_measured_text(comparison->captures[0]->facts, comparison->longest_ns[0]).text,
        rl_measured_text(comparison->captures[1]->facts, comparison->longest_ns[1]).text);
}

static gboolean has_notable_parts(const RlComparison *comparison)
{
    return fabs(comparison->parts_ns) >
           NOTABLE_PARTS * MIN(comparison->busy_before_ns, comparison->busy_after_ns);
}

gboolean rl_comparison_is_unsettled(const RlComparison *comparison)
{
    const double before = comparison->busy_before_ns, after = comparison->busy_after_ns;
    return comparison->busy_regression_ns == 0 &&
           (has_notable_parts(comparison) ||
            fabs(after - before) > NOTABLE_DIFFERENCE * MIN(before, after));
}

static char *describe_shares(const GArray *judgements)
{
    guint changed = 0;
    for (guint i = 0; i < judgements->len; i++)
        changed += g_array_index(judgements, RlJudgement, i).regression_ns != 0;
    return changed == 0
               ? g_strdup(_("No share changed beyond the sampling error."))
               : g_strdup_printf(ngettext("%u share changed beyond the sampling error.",
                                          "%u shares changed beyond the sampling error.", changed),
                                 changed);
}

static char *describe_verdict(const RlComparison *comparison)
{
    GString *text = g_string_new(NULL);
    g_string_printf(text, _(" Busy time: %s before, %s after."),
                    rl_comparison_time_text(comparison, "", comparison->busy_before_ns).text,
                    rl_comparison_time_text(comparison, "", comparison->busy_after_ns).text);
    const double change = comparison->busy_regression_ns, parts = comparison->parts_ns;
    if (change == 0 && has_notable_parts(comparison))
        g_string_append_printf(
            text,
            parts > 0
                ? _(" The total is too noisy to judge, but parts of it grew by %s beyond noise.")
                : _(" The total is too noisy to judge, but parts of it fell by %s beyond noise."),
            rl_comparison_time_text(comparison, "", fabs(parts)).text);
    else if (rl_comparison_is_unsettled(comparison))
        g_string_append(text, _(" The runs are too noisy to tell whether that is a real change."));
    else if (change == 0)
        g_string_append(text, _(" That is within noise."));
    else
        g_string_append_printf(text,
                               change > 0 ? _(" Beyond noise, it grew by %s.")
                                          : _(" Beyond noise, it fell by %s."),
                               rl_comparison_time_text(comparison, "", fabs(change)).text);
    return g_strchug(g_string_free(text, FALSE));
}

static RlComparison *begin_comparison(RlMeasuredRun *runs)
{
    RlComparison *comparison = g_atomic_rc_box_new0(RlComparison);
    comparison->runs = runs;
    comparison->items = g_array_new(FALSE, FALSE, sizeof(RlComparedItem));
    comparison->judgements = g_array_new(FALSE, FALSE, sizeof(RlJudgement));
    comparison->total = g_new0(RlJudgement, 1);
    return comparison;
}

/* Of a comparison whose runs are measured, and which has its method. */
static gboolean finish_comparison(RlComparison *comparison, GError **error)
{
    const RlMeasuredRun *runs = comparison->runs;
    comparison->per_frame = rl_run_frames(runs) > 0;
    for (guint i = 0; i < 2; i++) {
        comparison->captures[i] = runs[i].subject.capture;
        comparison->frames[i] = rl_run_frames(&runs[i]);
        comparison->length_ns[i] =
            (double)rl_range_duration(&runs[i].subject.range) / runs[i].profile.units;
    }
    g_autofree guint32 *before = g_new(guint32, rl_profile_count(&runs[0].profile));
    g_autofree guint32 *after = g_new(guint32, rl_profile_count(&runs[1].profile));
    if (!rl_comparison_match(comparison, (guint32 *[]){before, after}, error))
        return FALSE;
    rl_comparison_judge(comparison, (guint32 *[]){before, after});
    const RlJudgement *total = (comparison->by_path ? comparison->by_function : comparison)->total;
    const gboolean timed = rl_comparison_has_times(comparison);
    const double whole =
        (double)rl_measure_whole(runs->subject.capture, &runs->subject.range) / runs->profile.units;
    comparison->busy_before_ns = timed ? total->busy_ns[0] : whole;
    comparison->busy_after_ns = timed ? total->busy_ns[1] : whole;
    comparison->busy_regression_ns = timed ? total->busy.real_ns : 0;
    comparison->length_regression_ns = total->length.real_ns;
    for (guint i = 0; i < comparison->judgements->len; i++)
        comparison->parts_ns += rl_comparison_row(comparison, i)->busy.real_ns;
    g_autofree char *pace = comparison->per_frame ? describe_frames(comparison) : NULL;
    g_autofree char *verdict =
        timed ? describe_verdict(comparison) : describe_shares(comparison->judgements);
    rl_comparison_tabulate(comparison);
    comparison->table->caption = g_strjoin(" ", comparison->method, verdict, pace, NULL);
    return TRUE;
}

RlComparison *rl_comparison_new(const RlSubject *before, const RlSubject *after, gint64 budget_ns,
                                const RlProgress *progress, GError **error)
{
    if (!check_comparable(before->capture->facts, after->capture->facts, error))
        return NULL;
    RlMeasuredRun *runs = g_new0(RlMeasuredRun, 2);
    for (guint i = 0; i < 2; i++) {
        runs[i].subject = *(i ? after : before);
        rl_capture_ref(runs[i].subject.capture);
        rl_frames_ref(runs[i].subject.frames);
    }
    g_autoptr(RlComparison) comparison = begin_comparison(runs);
    if (!rl_runs_align(runs, budget_ns, progress, error) || !rl_runs_measure(runs, progress, error))
        return NULL;
    comparison->method = describe_method(runs);
    return finish_comparison(comparison, error) ? g_steal_pointer(&comparison) : NULL;
}

RlComparison *rl_comparison_by_path(RlComparison *by_function, GError **error)
{
    g_autoptr(RlComparison) comparison = begin_comparison(by_function->runs);
    comparison->by_function = rl_comparison_ref(by_function);
    comparison->by_path = TRUE;
    comparison->method = g_strdup(by_function->method);
    return finish_comparison(comparison, error) ? g_steal_pointer(&comparison) : NULL;
}

const RlFrames *rl_comparison_frames(const RlComparison *comparison, guint side)
{
    return comparison->runs[side].subject.frames;
}

RlComparison *rl_comparison_ref(RlComparison *comparison)
{
    return g_atomic_rc_box_acquire(comparison);
}

static void clear_comparison(gpointer data)
{
    RlComparison *comparison = data;
    g_clear_pointer(&comparison->table, rl_table_unref);
    g_array_unref(comparison->items);
    g_array_unref(comparison->judgements);
    g_free(comparison->total);
    g_free(comparison->method);
    if (comparison->by_path) {
        rl_comparison_unref(comparison->by_function);
        return;
    }
    rl_run_clear(&comparison->runs[0]);
    rl_run_clear(&comparison->runs[1]);
    g_free(comparison->runs);
}

void rl_comparison_unref(RlComparison *comparison)
{
    g_atomic_rc_box_release_full(comparison, clear_comparison);
}
