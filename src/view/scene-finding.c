/* A scene's findings, and the options that show each. */
#include "scene-finding.h"

#include <rankline/analysis/contrast.h>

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
    scene->wake_up = wake_up;
    rl_scene_list_tracks(scene);
}

void rl_scene_set_finding(RlScene *scene, RlFinding *finding)
{
    RlFinding *old = scene->finding;
    scene->finding = finding ? rl_finding_ref(finding) : NULL;
    g_clear_pointer(&old, rl_finding_unref);
    const RlCapture *capture = scene->data->capture;
    rl_scene_set_wake_up(scene,
                         finding && finding->waiter.track != RL_NONE
                             ? wake_up_of(capture, finding->waiter,
                                          rl_wait_waker(capture, finding->waiter, finding->call))
                             : scene->wake_up);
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
    if (finding->call.track == RL_NONE)
        return;
    if (finding->show == RL_SHOW_FUNCTION) {
        options->highlight =
            g_strdup_printf("\"%s\"", finding->path[g_strv_length(finding->path) - 1]);
    } else if (finding->show == RL_SHOW_PATH) {
        options->highlight = rl_path_pattern((const char *const *)finding->path);
    } else {
        GString *text = g_string_new(NULL);
        rl_anchor_append_record(text, capture, finding->call.track, finding->call.enter, 1);
        options->select = g_string_free(text, FALSE);
    }
}

void rl_scene_describe_finding(const RlScene *scene, const RlFinding *finding, RlOptions *options)
{
    const RlCapture *capture = scene->data->capture;
    const RlRange whole = rl_range_whole(capture);
    g_autofree char *scope =
        finding->range.from.at > whole.from.at || finding->range.to.at < whole.to.at
            ? rl_anchor_describe(capture, &finding->range, FALSE)
            : NULL;
    describe_place(capture, finding, options);
    options->finding =
        g_strdup_printf("%u%s%s", finding->number, scope ? ":" : "", scope ? scope : "");
    options->budget = rl_scene_describe_budget(scene);
    rl_dataset_describe(scene->data, options);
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
    RlFinding *finding = findings->all->pdata[number - 1];
    if (!options->from && !options->to && !options->frame && !options->select &&
        !options->highlight) {
        g_auto(RlOptions) view = {0};
        rl_options_copy(&view, options, RL_OPTIONS_VIEW);
        describe_place(scene->data->capture, finding, &view);
        if (!rl_scene_apply(scene, &view, error))
            return FALSE;
    }
    rl_scene_set_finding(scene, finding);
    return TRUE;
}
