/* Findings as plain text. */
#include <rankline/export/findings.h>

#include <rankline/capture/sampling.h>

#define MAX_LISTED_RUNS 40U
/* A longer path keeps its two ends. */
#define MAX_LISTED_NAMES 8U

static int ascending(gconstpointer a, gconstpointer b)
{
    return RL_COMPARE(*(const guint32 *)a, *(const guint32 *)b);
}

void rl_frames_sort(GArray *indexes)
{
    g_array_sort(indexes, ascending);
}

char *rl_frames_list_text(const GArray *indexes)
{
    g_autoptr(GArray) sorted = g_array_copy((GArray *)indexes);
    rl_frames_sort(sorted);
    const guint32 *frames = &g_array_index(sorted, guint32, 0);
    GString *list = g_string_new(NULL);
    guint next = 0;
    for (guint runs = 0; next < indexes->len && runs < MAX_LISTED_RUNS; runs++) {
        const guint first = next++;
        while (next < indexes->len && frames[next] == frames[next - 1] + 1)
            next++;
        g_string_append_printf(list, "%s%u", runs ? ", " : "", frames[first] + 1);
        if (next > first + 1)
            g_string_append_printf(list, "–%u", frames[next - 1] + 1);
    }
    if (next < indexes->len)
        g_string_append_printf(list, _(" and %s more"), rl_count_text(indexes->len - next).text);
    return g_string_free(list, FALSE);
}

char *rl_finding_path_text(const RlFinding *finding)
{
    GString *text = g_string_new(NULL);
    const guint length = g_strv_length(finding->path);
    const guint first = finding->lead_in < length ? finding->lead_in : 0;
    g_string_append(text, first > 0 ? "…" : "");
    for (guint rank = first; rank < length; rank++) {
        if (rank == first + 2 && length - first > MAX_LISTED_NAMES) {
            g_string_append(text, " > …");
            rank = length - (MAX_LISTED_NAMES - 3);
        }
        g_autofree char *name = rl_sentence_name(finding->path[rank]);
        g_string_append_printf(text, "%s%s", rank ? " > " : "", name);
    }
    return g_string_free(text, length == 0);
}

static void append_count(GString *list, guint count, const char *format)
{
    g_autoptr(GString) item = g_string_new(format);
    g_string_replace(item, "%s", rl_count_text(count).text, 1);
    if (count > 0)
        g_string_append_printf(list, "%s%s", list->len ? ", " : "", item->str);
}

/* NULL if there are none. */
static char *list_faults(const GPtrArray *findings)
{
    guint counts[RL_FINDING_HOT + 1] = {0};
    for (guint i = 0; i < findings->len; i++) {
        const RlFinding *finding = findings->pdata[i];
        counts[finding->kind] += finding->fault ? MAX(finding->frames->len, 1) : 0;
    }
    const guint frames = counts[RL_FINDING_SLOW_FRAMES], calls = counts[RL_FINDING_LONG_CALL],
                leaks = counts[RL_FINDING_LEAK];
    GString *list = g_string_new(NULL);
    append_count(list, frames, ngettext("%s slow frame", "%s slow frames", frames));
    append_count(list, calls, ngettext("%s stall", "%s stalls", calls));
    append_count(list, leaks, ngettext("%s leak", "%s leaks", leaks));
    append_count(list, counts[RL_FINDING_START_UP], _("a slow start-up"));
    return g_string_free(list, list->len == 0);
}

static gboolean has_kind(const GPtrArray *findings, RlFindingKind kind)
{
    for (guint i = 0; i < findings->len; i++)
        if (((const RlFinding *)findings->pdata[i])->kind == kind)
            return TRUE;
    return FALSE;
}

char *rl_findings_verdict_in(const RlScene *scene, const RlRange *range, const GPtrArray *findings)
{
    const RlSubject subject = {scene->data->capture, *range, scene->data->frames};
    if (rl_is_sampled(subject.capture->facts)) {
        g_autofree char *shares =
            rl_sampling_explain(subject.capture->facts, rl_range_weight(subject.capture, range));
        return g_strjoin(" ",
                         _("A sampled profile shows where the work is, but not stalls or leaks."),
                         shares, NULL);
    }
    if (subject.capture->n_calls == 0)
        return g_strdup(_("There are no calls, so nothing can be judged."));
    const RlFrameSummary frames =
        subject.frames ? rl_frames_summarise(&subject) : (RlFrameSummary){0};
    const gboolean framed = frames.end > frames.first,
                   late = framed && frames.median_ns >
                                        rl_frames_allowance(subject.frames, scene->view.budget_ns);
    const RlShortText budget = rl_duration_text((double)scene->view.budget_ns);
    g_autofree char *faults = list_faults(findings);
    if (!faults && !rl_clock_has_unit(subject.capture->facts))
        return g_strdup(_(RL_NO_UNIT));
    if (faults)
        return late ? g_strdup_printf(_("Found: %s. Most frames are over the budget of %s."),
                                      faults, budget.text)
                    : g_strdup_printf(_("Found: %s."), faults);
    if (late)
        return g_strdup_printf(_("No frame stands out, but most are over the budget of %s."),
                               budget.text);
    if (framed && has_kind(findings, RL_FINDING_SLOW_FRAMES))
        return rl_frames_get(subject.frames, frames.worst)->duration_ns >
                       rl_frames_allowance(subject.frames, scene->view.budget_ns)
                   ? g_strdup(_("The only slow frames are probably the profiler’s doing."))
                   : g_strdup_printf(
                         _("All frames keep the budget of %s, though some are far slower than the rest."),
                         budget.text);
    if (subject.capture->facts->tick_ns == 0)
        return g_strdup(_("The clock never advances, so nothing can be judged."));
    if (framed)
        return g_strdup(_("Healthy: no slow frames and no leaks were found."));
    return g_strdup(has_kind(findings, RL_FINDING_LONG_CALL)
                        ? _("No stalls and no leaks were found. These are the longest calls.")
                        : _("Healthy: no long calls and no leaks were found."));
}

char *rl_findings_verdict(const RlScene *scene, const GPtrArray *findings)
{
    const RlRange whole = rl_range_whole(scene->data->capture);
    return rl_findings_verdict_in(scene, &whole, findings);
}

char *rl_finding_report_text(const RlScene *scene, const RlFinding *finding)
{
    GString *text = g_string_new(NULL);
    g_string_printf(text, "%s\n", finding->text);
    g_string_append_printf(text, _("Cost: %s"), finding->cost_text);
    if (finding->frames->len > 1) {
        g_autofree char *list = rl_frames_list_text(finding->frames);
        g_string_append_printf(g_string_append_c(text, '\n'), _("Frames: %s"), list);
    }
    g_autofree char *path = g_strjoinv(" > ", finding->path);
    if (*path)
        g_string_append_printf(g_string_append_c(text, '\n'), _("Call path: %s"), path);
    g_auto(RlOptions) options = {0};
    rl_finding_describe(scene, finding, &options);
    g_autofree char *command = rl_options_command(&options, scene->data->title);
    g_string_append_printf(text, "\n%s\n", command);
    return g_string_free(text, FALSE);
}
