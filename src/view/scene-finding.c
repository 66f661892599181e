/* A scene's findings, and the options that show each. */
#include "scene-finding.h"

#include <rankline/analysis/contrast.h>
#include <rankline/view/occurrence.h>

#include "anchor.h"
#include "arrangement-private.h"

RlFindings *rl_scene_findings(const RlScene *scene, const RlRange *range,
                              const RlProgress *progress, GError **error)
{
    const RlDataset *data = scene->data;
    const RlSubject subject = {data->capture, range ? *range : rl_range_whole(data->capture),
                               data->frames};
    return rl_findings_new(&subject, scene->counters, scene->view.budget_ns, progress, error);
}

static RlWakeUp wake_up_of(const RlCapture *capture, RlCallRecord waiter, RlCallRecord waker)
{
    return waker.track == RL_NONE
               ? RL_NO_WAKE_UP
               : (RlWakeUp){rl_call_at_record(capture, waiter.track, waiter.enter),
                            rl_call_at_record(capture, waker.track, waker.enter)};
}

gboolean rl_scene_find_wake_up(const RlScene *scene, RlWakeUp *wake_up, const RlProgress *progress,
                               GError **error)
{
    RlCapture *capture = scene->data->capture;
    RlCallRef call = scene->selected;
    *wake_up = RL_NO_WAKE_UP;
    if (!rl_call_exists(call) || !scene->data->frames || !rl_has(capture->facts, RL_CALLS))
        return TRUE;
    const RlRoles *roles = &scene->data->frames->roles;
    if (call.rank > 0 && rl_is_scheduler(roles, rl_call_function(capture, call)))
        call = rl_call_parent(capture, call);
    const RlCallRecord waiter = {call.track, rl_capture_call(capture, call)->enter};
    RlCallRecord waker;
    if (!rl_wait_find_waker(&(RlProfiler){capture, roles, progress}, waiter, &waker, error))
        return FALSE;
    *wake_up = wake_up_of(capture, waiter, waker);
    return TRUE;
}

void rl_scene_set_wake_up(RlScene *scene, RlWakeUp wake_up)
{
    const RlFinding *finding = scene->finding;
    scene->wake_up = wake_up;
    if (finding)
        scene->leading_waker = wake_up.waiter.track == finding->waiter.track ||
                                       wake_up.waiter.track == finding->call.track
                                   ? wake_up.waker.track
                                   : RL_NONE;
    rl_scene_list_tracks(scene);
}

void rl_scene_set_finding(RlScene *scene, RlFinding *finding)
{
    RlFinding *old = scene->finding;
    scene->finding = finding ? rl_finding_ref(finding) : NULL;
    g_clear_pointer(&old, rl_finding_unref);
    g_clear_pointer(&scene->leading, rl_finding_unref);
    scene->leading = finding ? rl_finding_ref(finding) : NULL;
    const RlCapture *capture = scene->data->capture;
    rl_scene_set_wake_up(scene,
                         finding && finding->waiter.track != RL_NONE
                             ? wake_up_of(capture, finding->waiter,
                                          rl_wait_waker(capture, finding->waiter, finding->call))
                             : scene->wake_up);
}

void rl_scene_leave_finding(RlScene *scene)
{
    g_clear_pointer(&scene->finding, rl_finding_unref);
}

/* NULL outside the capture, where the view ends anyway. */
static char *time_text(const RlFacts *facts, gint64 ns)
{
    if (ns <= facts->start_ns || ns >= facts->end_ns)
        return NULL;
    GString *text = g_string_new(NULL);
    rl_anchor_append_time(text, (double)(ns - facts->start_ns), 6);
    return g_string_free(text, FALSE);
}

static void describe_place(const RlCapture *capture, const RlFinding *finding, RlOptions *options)
{
    if (finding->frame != RL_NONE) {
        options->frame = g_strdup_printf("%u", finding->frame + 1);
    } else {
        options->from = time_text(capture->facts, finding->from_ns);
        options->to = time_text(capture->facts, finding->to_ns);
    }
    options->highlight = rl_finding_pattern(finding);
    if (finding->call.track != RL_NONE && !options->highlight) {
        GString *text = g_string_new(NULL);
        rl_anchor_append_record(text, capture, finding->call.track, finding->call.enter, 1);
        options->select = g_string_free(text, FALSE);
    }
}

static gboolean is_whole(const RlCapture *capture, const RlRange *range)
{
    const RlRange whole = rl_range_whole(capture);
    return range->from.at <= whole.from.at && range->to.at >= whole.to.at;
}

char *rl_scene_name_finding(const RlScene *scene, const RlFinding *finding)
{
    const RlCapture *capture = scene->data->capture;
    if (!finding)
        return NULL;
    if (is_whole(capture, &finding->range))
        return g_strdup_printf("%u", finding->number);
    g_autofree char *scope = rl_anchor_describe(capture, &finding->range, FALSE);
    return g_strdup_printf("%u:%s", finding->number, scope);
}

void rl_scene_describe_finding(const RlScene *scene, const RlFinding *finding, RlOptions *options)
{
    describe_place(scene->data->capture, finding, options);
    options->finding = rl_scene_name_finding(scene, finding);
    options->budget = rl_scene_describe_budget(scene);
    rl_dataset_describe(scene->data, options);
}

RlFinding *rl_scene_pick_occurrence(const RlScene *scene, RlFinding *finding)
{
    const RlCapture *capture = scene->data->capture;
    const RlCallRecord selected = rl_call_exists(scene->selected)
                                      ? rl_call_record(capture, scene->selected)
                                      : RL_NO_CALL_RECORD;
    guint best = finding->occurrence;
    double most = 0;
    for (guint i = 0; i < finding->occurrences->len; i++) {
        const RlOccurrence *other = &g_array_index(finding->occurrences, RlOccurrence, i);
        const double filled = (double)(MIN(other->to_ns, scene->asked.to.ns) -
                                       MAX(other->from_ns, scene->asked.from.ns)),
                     weight = selected.track != RL_NONE &&
                                      selected.track == other->example->call.track &&
                                      selected.enter == other->example->call.enter
                                  ? INFINITY
                              : is_whole(scene->data->capture, &scene->asked) ? 0
                                                                              : filled;
        best = weight > most ? i : best;
        most = MAX(most, weight);
    }
    return best == finding->occurrence ? rl_finding_ref(finding) : rl_finding_at(finding, best);
}

gboolean rl_scene_lacks_evidence(const RlScene *scene, const RlFinding *finding)
{
    RlRange range;
    if (rl_scene_selection(scene, &range) || scene->view.pattern)
        return FALSE;
    const gboolean whole = is_whole(scene->data->capture, &scene->asked);
    if (whole || finding->frame == RL_NONE)
        return whole;
    range =
        rl_frames_range(scene->data->frames, scene->data->capture, finding->frame, finding->frame);
    return range.from.at == scene->asked.from.at && range.to.at == scene->asked.to.at;
}

gboolean rl_scene_read_finding(RlScene *scene, const RlOptions *options, const RlProgress *progress,
                               GError **error)
{
    g_auto(GStrv) parts = g_strsplit(options->finding, ":", 2);
    RlRange range = rl_range_whole(scene->data->capture);
    guint32 number = 0;
    gboolean on_call;
    if (!rl_parse_number("--finding", options->finding[0] ? parts[0] : "", &number, error) ||
        (parts[1] && !rl_anchor_parse_range(scene->data, scene->data->capture, parts[1],
                                            scene->data->track, &range, &on_call, error)))
        return FALSE;
    if (parts[1] && on_call)
        range = rl_range_from_source(scene->data->capture, range);
    g_autoptr(RlFindings) findings = rl_scene_findings(scene, &range, progress, error);
    if (!findings)
        return FALSE;
    if (number < 1 || number > findings->all->len)
        return rl_fail_invalid(
            error, _("There is no finding %u. “rankline-cli findings” lists them."), number);
    g_autoptr(RlFinding) finding =
        rl_scene_pick_occurrence(scene, findings->all->pdata[number - 1]);
    if (rl_scene_lacks_evidence(scene, finding)) {
        g_auto(RlOptions) view = {0};
        rl_options_copy(&view, options, RL_OPTIONS_VIEW);
        g_clear_pointer(&view.from, g_free);
        g_clear_pointer(&view.to, g_free);
        g_clear_pointer(&view.frame, g_free);
        describe_place(scene->data->capture, finding, &view);
        if (!rl_scene_apply(scene, &view, error))
            return FALSE;
    }
    rl_scene_set_finding(scene, finding);
    return TRUE;
}
