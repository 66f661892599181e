#include <math.h>
#include <rankline/capture/sampling.h>
#include <rankline/capture/timestamp.h>

#include "compare-private.h"

/* A total that is not proved to have changed is in doubt if the rows' real changes add up to the
 * first share of the smaller Busy, or if it differs by the second. */
#define NOTABLE_PARTS 0.05
#define NOTABLE_DIFFERENCE 0.5

static void match_functions(const RlMeasuredRun runs[2], GArray *items)
{
    const RlNames *old_names = &runs[0].subject->capture->facts->functions,
                  *new_names = &runs[1].subject->capture->facts->functions;
    g_autofree guint8 *matched = g_new0(guint8, rl_names_count(old_names) + 1);
    for (guint32 i = 0; i < rl_names_count(new_names); i++) {
        const char *name = rl_names_get(new_names, i);
        const guint32 old = rl_names_find(old_names, name);
        if (old != RL_NONE)
            matched[old] = TRUE;
        g_array_append_vals(items, &(RlComparedItem){name, RL_NONE, {old, i}, RL_NONE, 0}, 1);
    }
    for (guint32 i = 0; i < rl_names_count(old_names); i++)
        if (!matched[i])
            g_array_append_vals(
                items,
                &(RlComparedItem){rl_names_get(old_names, i), RL_NONE, {i, RL_NONE}, RL_NONE, 0},
                1);
}

static char *describe_method(const RlMeasuredRun runs[2], gboolean cut)
{
    if (rl_is_sampled(runs[0].subject->capture->facts))
        return rl_runs_describe_shares(runs);
    GString *text = g_string_new(NULL);
    if (runs[0].frames)
        g_string_printf(text,
                        _("Compared per frame, without start-up. Frames: %s before, %s after."),
                        rl_count_text(runs[0].frames).text, rl_count_text(runs[1].frames).text);
    else
        g_string_assign(text, _("Compared as wholes, since one of the captures has no frames."));
    if (cut)
        g_string_append(
            text,
            _(" The end of the longer run is left out, since the shorter matches its start."));
    return g_string_free(text, FALSE);
}

RlShortText rl_comparison_time_text(const RlComparison *comparison, const char *sign, double ns)
{
    if (comparison->sampled)
        return rl_part_text(sign, ns, comparison->busy_before_ns);
    return rl_mean_text(rl_comparison_coarser(comparison)->facts, sign, ns,
                        MAX(comparison->frames[1], 1));
}

static gboolean has_notable_parts(const RlComparison *comparison)
{
    return fabs(comparison->parts_ns) >
           NOTABLE_PARTS * MIN(comparison->busy_before_ns, comparison->busy_after_ns);
}

gboolean rl_comparison_is_unsettled(const RlComparison *comparison)
{
    const double before = comparison->busy_before_ns, after = comparison->busy_after_ns;
    return !comparison->sampled && comparison->busy_regression_ns == 0 &&
           (has_notable_parts(comparison) ||
            fabs(after - before) > NOTABLE_DIFFERENCE * MIN(before, after));
}

static char *describe_shares(const GArray *judgements)
{
    guint changed = 0;
    for (guint i = 0; i < judgements->len; i++)
        changed += g_array_index(judgements, RlJudgement, i).beyond_noise != FALSE;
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

/* Of runs that are measured. */
static RlComparison *begin_comparison(const RlMeasuredRun runs[2])
{
    RlComparison *comparison = g_atomic_rc_box_new0(RlComparison);
    comparison->items = g_array_new(FALSE, FALSE, sizeof(RlComparedItem));
    comparison->per_frame = runs[0].frames > 0;
    comparison->sampled = rl_is_sampled(runs[0].subject->capture->facts);
    comparison->by_path = runs[0].stacks != NULL;
    comparison->busy_before_ns = runs[0].busy_ns;
    comparison->busy_after_ns = runs[1].busy_ns;
    g_mutex_init(&comparison->lock);
    for (guint i = 0; i < 2; i++) {
        const RlMeasuredRun *run = &runs[i];
        comparison->captures[i] = rl_capture_ref(run->subject->capture);
        comparison->first_frames[i] = run->first_frame;
        comparison->frames[i] = run->frames;
        comparison->ranges[i] =
            run->frames ? rl_run_range(run, 0, run->frames) : run->subject->range;
        comparison->calls[i] = comparison->sampled ? rl_run_samples(run) : 0;
        for (guint32 n = 0; !comparison->sampled && n < rl_run_count(run); n++)
            comparison->calls[i] += run->entries[n].calls * MAX(run->frames, 1);
    }
    (comparison->by_path ? rl_paths_match : match_functions)(runs, comparison->items);
    return comparison;
}

/* `by_function` is NULL unless the runs are by path. It takes `method`. */
static RlComparison *compare_runs(const RlMeasuredRun runs[2], const RlComparison *by_function,
                                  char *method)
{
    RlComparison *comparison = begin_comparison(runs);
    g_autoptr(GArray) judgements =
        g_array_sized_new(FALSE, FALSE, sizeof(RlJudgement), comparison->items->len);
    double total_ns = 0;
    if (comparison->sampled)
        rl_runs_judge_shares(runs, comparison->items, judgements);
    else
        total_ns = rl_runs_judge(runs, comparison->items, judgements);
    comparison->busy_regression_ns = by_function ? by_function->busy_regression_ns : total_ns;
    for (guint i = 0; i < judgements->len; i++) {
        const double regression = g_array_index(judgements, RlJudgement, i).regression_ns;
        comparison->worst_regression_ns = MAX(comparison->worst_regression_ns, regression);
        comparison->parts_ns += regression;
    }
    comparison->method = method;
    comparison->verdict =
        comparison->sampled ? describe_shares(judgements) : describe_verdict(comparison);
    rl_comparison_tabulate(comparison, runs, judgements);
    return comparison;
}

static gboolean measure(RlMeasuredRun runs[2], const RlProgress *progress, GError **error)
{
    return (rl_is_sampled(runs[0].subject->capture->facts)
                ? rl_runs_measure_shares
                : rl_runs_measure)(runs, progress, error);
}

RlComparison *rl_comparison_new(const RlSubject *before, const RlSubject *after,
                                const RlProgress *progress, GError **error)
{
    if (!rl_subjects_comparable(before, after, error))
        return NULL;
    if (!before->capture->facts->notices[RL_NOTICE_NO_DURATIONS].count !=
        !after->capture->facts->notices[RL_NOTICE_NO_DURATIONS].count) {
        g_set_error_literal(
            error, RL_ERROR, RL_ERROR_INVALID,
            _("Only one of the traces has durations, so they cannot be compared. Record both with funcgraph-duration."));
        return NULL;
    }
    const RlFrameSummary frames[2] = {rl_frames_summarise(before), rl_frames_summarise(after)};
    const gboolean per_frame = frames[0].end > frames[0].first && frames[1].end > frames[1].first;
    RlMeasuredRun runs[2] = {{.subject = before}, {.subject = after}};
    for (guint i = 0; per_frame && i < 2; i++) {
        runs[i].first_frame = frames[i].first;
        runs[i].frames = frames[i].end - frames[i].first;
    }
    const gboolean cut = rl_runs_match_scenes(runs);
    RlComparison *comparison = measure(runs, progress, error)
                                   ? compare_runs(runs, NULL, describe_method(runs, cut))
                                   : NULL;
    rl_run_clear(&runs[0]);
    rl_run_clear(&runs[1]);
    return comparison;
}

RlComparison *rl_comparison_by_path(const RlComparison *by_function, const RlSubject subjects[2],
                                    const RlProgress *progress, GError **error)
{
    g_autoptr(RlStacks) before =
        rl_paths_find(subjects[0].capture, &by_function->ranges[0], progress, error);
    g_autoptr(RlStacks) after =
        before ? rl_paths_find(subjects[1].capture, &by_function->ranges[1], progress, error)
               : NULL;
    if (!after)
        return NULL;
    RlMeasuredRun runs[2];
    for (guint i = 0; i < 2; i++)
        runs[i] = (RlMeasuredRun){.subject = &subjects[i],
                                  .first_frame = by_function->first_frames[i],
                                  .frames = by_function->frames[i],
                                  .stacks = i ? after : before};
    RlComparison *comparison = measure(runs, progress, error)
                                   ? compare_runs(runs, by_function, g_strdup(by_function->method))
                                   : NULL;
    rl_run_clear(&runs[0]);
    rl_run_clear(&runs[1]);
    return comparison;
}

RlComparison *rl_comparison_ref(RlComparison *comparison)
{
    return g_atomic_rc_box_acquire(comparison);
}

static void clear_comparison(gpointer data)
{
    RlComparison *comparison = data;
    rl_table_unref(comparison->table);
    g_array_unref(comparison->items);
    g_free(comparison->method);
    g_free(comparison->verdict);
    rl_capture_unref(comparison->captures[0]);
    rl_capture_unref(comparison->captures[1]);
    g_clear_pointer(&comparison->leading, g_array_unref);
    g_mutex_clear(&comparison->lock);
}

void rl_comparison_unref(RlComparison *comparison)
{
    g_atomic_rc_box_release_full(comparison, clear_comparison);
}
