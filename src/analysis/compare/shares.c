/* Compares two sampled profiles. Their totals depend on how long and how often each was sampled, so
 * both are scaled to one whole, and only shares are judged. */
#include <math.h>
#include <rankline/capture/sampling.h>

#include "compare-private.h"

/* The whole, where it is not a time. */
#define PLAIN_WHOLE 1e9

static const RlSampling *sampling_of(const RlSubject *subject)
{
    return &subject->capture->facts->sampling;
}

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

gboolean rl_subjects_comparable(const RlSubject *before, const RlSubject *after, GError **error)
{
    const char *events[] = {sampling_of(before)->event, sampling_of(after)->event};
    if (rl_is_sampled(before->capture->facts) != rl_is_sampled(after->capture->facts))
        g_set_error_literal(
            error, RL_ERROR, RL_ERROR_INVALID,
            _("One is a sampled profile, which has shares, and the other a trace, which has calls and times, so they cannot be compared. Record both with the same tool."));
    else if (!is_same_event(events[0], events[1]))
        g_set_error(
            error, RL_ERROR, RL_ERROR_INVALID,
            _("The profiles sample different events, %s and %s, so they cannot be compared. Record both with the same event, or choose one with --event."),
            events[0], events[1]);
    else
        return TRUE;
    return FALSE;
}

gboolean rl_runs_measure_shares(RlMeasuredRun runs[2], const RlProgress *progress, GError **error)
{
    for (RlMeasuredRun *run = runs; run < runs + 2; run++) {
        const RlSubject *subject = run->subject;
        const gint64 weight = rl_range_weight(subject->capture, &subject->range);
        run->weight = weight;
        run->busy_ns = sampling_of(runs[0].subject)->clock && runs[0].weight > 0
                           ? (double)runs[0].weight
                           : PLAIN_WHOLE;
        if (!(run->entries = g_try_new0(RlFigures, rl_run_count(run) + 1)))
            return rl_fail_memory(error);
        g_autofree RlTotals *totals =
            run->stacks ? rl_paths_total(run, &subject->range, progress)
                        : rl_sampled_totals(subject->capture, &subject->range, NULL, progress);
        for (guint32 i = 0; i < rl_run_count(run); i++)
            run->entries[i] = (RlFigures){.calls = (double)totals[i].calls,
                                          .self_ns = (double)totals[i].self_ns /
                                                     (double)MAX(weight, 1) * run->busy_ns};
    }
    return rl_progress_check(progress, error);
}

double rl_run_samples(const RlMeasuredRun *run)
{
    return MAX((double)run->weight / sampling_of(run->subject)->sample_width, 1);
}

/* The test of two proportions: had nothing changed, both would be draws from their pooled share. */
static RlJudgement judge_shares(const RlMeasuredRun runs[2], const RlFigures *before,
                                const RlFigures *after)
{
    const double whole = runs[0].busy_ns, old = rl_run_samples(&runs[0]),
                 new = rl_run_samples(&runs[1]);
    const double pooled = (before->self_ns * old + after->self_ns * new) / whole / (old + new);
    /* One more sample allows for counts being whole numbers. */
    const double noise =
        whole * (RL_NOISE_ERRORS * sqrt(MAX(pooled * (1 - pooled), 0) * (1 / old + 1 / new)) +
                 (pooled > 0 ? (1 / old + 1 / new) / 2 : 0));
    const double change = after->self_ns - before->self_ns;
    const gboolean beyond = fabs(change) > noise;
    /* A function that no sample caught may still have run. */
    return (RlJudgement){.change_ns = change,
                         .noise_ns = noise,
                         .regression_ns = beyond ? change : 0,
                         .beyond_noise = beyond,
                         .status = !beyond              ? RL_STATUS_NOISE
                                   : before->calls <= 0 ? RL_STATUS_NEW
                                   : after->calls <= 0  ? RL_STATUS_VANISHED
                                   : change > 0         ? RL_STATUS_SLOWER
                                                        : RL_STATUS_FASTER};
}

void rl_runs_judge_shares(const RlMeasuredRun runs[2], const GArray *items, GArray *judgements)
{
    for (guint32 item = 0; item < items->len; item++) {
        const guint32 *entries = g_array_index(items, RlComparedItem, item).entries;
        const RlFigures *before = rl_run_figures(&runs[0], entries[0]);
        const RlFigures *after = rl_run_figures(&runs[1], entries[1]);
        if (before->calls <= 0 && after->calls <= 0)
            continue;
        RlJudgement judgement = judge_shares(runs, before, after);
        judgement.item = item;
        g_array_append_val(judgements, judgement);
    }
}

char *rl_runs_describe_shares(const RlMeasuredRun runs[2])
{
    const RlFacts *facts[] = {runs[0].subject->capture->facts, runs[1].subject->capture->facts};
    GString *text = g_string_new(NULL);
    g_string_printf(
        text, _("Compared as shares: %s before, %s after. When one share grows, the others fall."),
        rl_samples_text(facts[0], runs[0].weight).text,
        rl_samples_text(facts[1], runs[1].weight).text);
    if (facts[0]->sampling.counted || facts[1]->sampling.counted)
        g_string_append(g_string_append_c(text, ' '),
                        _("Each count of a folded stack is taken as one sample."));
    return g_string_free(text, FALSE);
}
