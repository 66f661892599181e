/* Words what a comparison comes to: a verdict, and the function that accounts for it. */
#include <rankline/export/sides.h>
#include <rankline/findings/findings.h>

static RlShortText time_text(const RlComparison *comparison, double ns)
{
    return rl_comparison_time_text(comparison, "", ns);
}

static RlHeadline describe_hitches(const RlHitches *hitches)
{
    g_autofree char *function = hitches->name ? rl_sentence_name(hitches->name) : NULL;
    g_autofree char *name = rl_hitches_cause(hitches, function);
    return (RlHeadline){g_strdup_printf(ngettext("Slower: %s makes %s frame late",
                                                 "Slower: %s makes %s frames late", hitches->count),
                                        name, rl_count_text(hitches->count).text),
                        g_strdup_printf(ngettext("It adds %s to that frame.",
                                                 "On average it adds %s to each.", hitches->count),
                                        rl_duration_text(hitches->each_ns).text),
                        TRUE};
}

static char *describe_row(const RlComparison *comparison, guint row)
{
    const RlTable *table = comparison->table;
    g_autofree char *name = rl_sentence_name(rl_table_cell(table, row, RL_COMPARE_NAME).text);
    const gint64 before = rl_table_cell(table, row, RL_COMPARE_BEFORE).value,
                 after = rl_table_cell(table, row, RL_COMPARE_AFTER).value;
    const RlShortText was = time_text(comparison, (double)MAX(before, 0)),
                      now = time_text(comparison, (double)MAX(after, 0));
    if (!rl_comparison_has_times(comparison))
        return g_strdup_printf(_("The share of %s went from %s to %s."), name, was.text, now.text);
    if (before == RL_NO_VALUE)
        return g_strdup_printf(comparison->per_frame ? _("%s is new, and takes %s a frame.")
                                                     : _("%s is new, and takes %s."),
                               name, now.text);
    if (after == RL_NO_VALUE)
        return g_strdup_printf(comparison->per_frame ? _("%s is gone. It took %s a frame.")
                                                     : _("%s is gone. It took %s."),
                               name, was.text);
    return g_strdup_printf(comparison->per_frame ? _("%s takes %s a frame, against %s before.")
                                                 : _("%s takes %s, against %s before."),
                           name, now.text, was.text);
}

static char *describe_busy(const RlComparison *comparison)
{
    const gboolean slower = comparison->busy_regression_ns > 0;
    return g_strdup_printf(comparison->per_frame
                               ? (slower ? _("Slower: a frame is busy for %s, up from %s")
                                         : _("Faster: a frame is busy for %s, down from %s"))
                               : (slower ? _("Slower: busy for %s, up from %s")
                                         : _("Faster: busy for %s, down from %s")),
                           time_text(comparison, comparison->busy_after_ns).text,
                           time_text(comparison, comparison->busy_before_ns).text);
}

static char *describe_length(const RlComparison *comparison)
{
    return g_strdup_printf(comparison->length_regression_ns > 0
                               ? _("Slower: a frame takes %s, up from %s")
                               : _("Faster: a frame takes %s, down from %s"),
                           time_text(comparison, comparison->length_ns[1]).text,
                           time_text(comparison, comparison->length_ns[0]).text);
}

RlHeadline rl_headline_of(const RlComparison *comparison, const RlHitches *hitches)
{
    const guint row = rl_comparison_leading_row(comparison);
    const gboolean changed = row != RL_NONE;
    const gboolean grew =
        changed && rl_table_cell(comparison->table, row, RL_COMPARE_REGRESSION).value > 0;
    const RlLeadingTotal total = rl_comparison_leading_total(comparison);
    if (rl_hitches_lead(hitches, comparison))
        return describe_hitches(hitches);
    RlHeadline headline = {.sentence = changed ? describe_row(comparison, row) : NULL};
    if (!rl_comparison_has_times(comparison)) {
        headline.title = g_strdup(changed ? _("The shares changed") : _("No change beyond noise"));
        headline.regressed = grew;
    } else if (total.regression_ns != 0) {
        headline.title = total.of_length ? describe_length(comparison) : describe_busy(comparison);
        headline.regressed = total.regression_ns > 0;
    } else if (rl_comparison_is_unsettled(comparison) || comparison->busy_regression_ns != 0) {
        headline.title = g_strdup(_("The total is too noisy to judge"));
    } else {
        headline.title =
            g_strdup(changed ? _("The total is within noise") : _("No change beyond noise"));
    }
    if (!changed && comparison->busy_regression_ns != 0 &&
        comparison->busy_regression_ns * total.regression_ns >= 0)
        headline.sentence = g_strdup(
            comparison->by_path
                ? _("No single path accounts for the change: it is spread over many.")
                : _("No single function accounts for the change: it is spread over many."));
    return headline;
}

void rl_headline_clear(RlHeadline *headline)
{
    g_clear_pointer(&headline->title, g_free);
    g_clear_pointer(&headline->sentence, g_free);
}
