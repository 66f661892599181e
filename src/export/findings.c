/* Turns diagnoses into findings, with the options that show them, and a view back into its
 * finding. */
#include <rankline/export/findings.h>

#include "view/anchor.h"

#define MAX_FINDINGS 8U
#define MAX_LEAKS 3U
#define MAX_HOT_SPOTS 5U
#define MAX_LONG_CALLS 5U
/* A long call is shown with this share of its length on either side. */
#define CONTEXT_SHARE 0.15
#define SHORT_LEAD_IN 3U

#define KIND(name) (1U << RL_FINDING_##name)
#define ALL_KINDS G_MAXUINT

void rl_finding_free(RlFinding *finding)
{
    g_free(finding->text);
    g_free(finding->cost_text);
    g_strfreev(finding->path);
    g_array_unref(finding->frames);
    rl_options_clear(&finding->options);
    g_free(finding);
}

static char *record_text(const RlCapture *capture, guint32 track, guint32 record)
{
    GString *text = g_string_new(NULL);
    rl_anchor_append_record(text, capture, track, record, 1);
    return g_string_free(text, FALSE);
}

/* NULL outside the capture, where the view ends anyway. */
static char *time_text(const RlCapture *capture, gint64 ns)
{
    if (ns <= capture->facts->start_ns || ns >= capture->facts->end_ns)
        return NULL;
    GString *text = g_string_new(NULL);
    rl_anchor_append_time(text, (double)(ns - capture->facts->start_ns), 6);
    return g_string_free(text, FALSE);
}

static void frame_call(const RlCapture *capture, RlCallRecord record, RlOptions *options)
{
    const RlTrack *track = rl_capture_track(capture, record.track);
    const RlCall *call = &(RlCall){record.enter, rl_track_find_leave(track, record.enter)};
    const gint64 tick = MAX(capture->facts->tick_ns, 1),
                 margin =
                     (gint64)(CONTEXT_SHARE * (double)rl_call_duration(track, call)) / tick * tick +
                     tick;
    options->from = time_text(capture, rl_track_tick(track, call->enter) - margin);
    options->to = time_text(capture, rl_track_tick(track, call->leave) + margin);
}

static RlOptions options_for(const RlSubject *subject, const RlDiagnosis *found)
{
    const RlCapture *capture = subject->capture;
    RlOptions options = {
        .frame = found->frame == RL_NONE ? NULL : g_strdup_printf("%u", found->frame + 1)};
    if (found->kind == RL_FINDING_START_UP && subject->frames) {
        options.to = time_text(capture, rl_frames_get(subject->frames, 0)->start_ns);
    } else if (found->kind == RL_FINDING_LONG_CALL) {
        frame_call(capture, found->call, &options);
    } else if (found->kind == RL_FINDING_LEAK) {
        options.from = time_text(capture, subject->range.from.ns);
        options.to = time_text(capture, subject->range.to.ns);
    }
    if (found->call.track == RL_NONE)
        return options;
    if (found->kind == RL_FINDING_HOT)
        options.highlight = g_strdup_printf("\"%s\"", found->path[g_strv_length(found->path) - 1]);
    else if (found->kind == RL_FINDING_LEAK || found->kind == RL_FINDING_STEADY)
        options.highlight = rl_path_pattern((const char *const *)found->path);
    else
        options.select = record_text(capture, found->call.track, found->call.enter);
    return options;
}

static int costliest_first(gconstpointer a, gconstpointer b)
{
    return RL_COMPARE((*(RlFinding *const *)b)->cost_ns, (*(RlFinding *const *)a)->cost_ns);
}

/* A thread's outermost calls often each last for nearly all of its life. The last of them is
 * enough. */
static guint32 count_lead_in(const RlCapture *capture, RlCallRecord record)
{
    if (record.track == RL_NONE)
        return 0;
    const RlTrack *track = rl_capture_track(capture, record.track);
    const double least = RL_WRAPPER_SHARE * (double)(track->last_ns - rl_track_tick(track, 0));
    g_autofree guint32 *enters = rl_track_find_enclosing(track, record.enter);
    guint32 wrappers = 0;
    RL_BISECT(wrappers, rl_track_depth(track, record.enter), rank,
              (double)rl_call_duration(
                  track, &(RlCall){enters[rank], rl_track_find_leave(track, enters[rank])}) >=
                  least);
    return wrappers > SHORT_LEAD_IN ? wrappers - 1 : 0;
}

/* Takes what it can from `found`. */
static RlFinding *finding_from(const RlScene *scene, const RlSubject *subject, RlDiagnosis *found)
{
    RlFinding *finding = g_new(RlFinding, 1);
    const RlOptions options = options_for(subject, found);
    rl_frames_sort(found->frames);
    *finding = (RlFinding){.kind = found->kind,
                           .fault = found->fault,
                           .text = g_steal_pointer(&found->text),
                           .cost_ns = found->cost_ns,
                           .cost_text = g_steal_pointer(&found->cost_text),
                           .path = g_steal_pointer(&found->path),
                           .lead_in = count_lead_in(subject->capture, found->call),
                           .frames = g_steal_pointer(&found->frames),
                           .track = found->call.track != RL_NONE ? found->call.track
                                    : found->kind != RL_FINDING_LEAK && subject->frames
                                        ? subject->frames->track
                                        : scene->data->track,
                           .options = options};
    return finding;
}

static gboolean diagnose(const RlInquiry *inquiry, guint kinds, GError **error)
{
    const RlSubject *subject = &inquiry->subject;
    if (rl_is_sampled(subject->capture->facts))
        return rl_find_hot_spots(inquiry, MAX_HOT_SPOTS, error) &&
               rl_progress_check(inquiry->progress, error);
    const RlFrameSummary frames =
        subject->frames ? rl_frames_summarise(subject) : (RlFrameSummary){0};
    const guint32 count = frames.end - frames.first;
    /* It takes another frame to judge one by. */
    if (count == 0 || rl_frames_count(subject->frames) == 1)
        kinds &= ~KIND(SLOW_FRAMES);
    else
        kinds &= ~KIND(LONG_CALL);
    if (!rl_clock_has_unit(subject->capture->facts))
        kinds &= KIND(LEAK);
    if (count < 2)
        kinds &= ~KIND(STEADY);
    if (!subject->frames || rl_frames_count(subject->frames) == 0)
        kinds &= ~KIND(START_UP);
    const GPtrArray *found = inquiry->found;
    return (!(kinds & KIND(LEAK)) || rl_find_leaks(inquiry, MAX_LEAKS, error)) &&
           (!(kinds & KIND(START_UP)) || rl_find_start_up(inquiry, error)) &&
           (!(kinds & KIND(STEADY)) || rl_find_steady_cost(inquiry, error)) &&
           (!(kinds & KIND(SLOW_FRAMES)) ||
            rl_find_slow_frames(inquiry, MAX_FINDINGS - found->len, error)) &&
           (!(kinds & KIND(LONG_CALL)) ||
            rl_find_long_calls(inquiry, MIN(MAX_LONG_CALLS, MAX_FINDINGS - found->len), error)) &&
           rl_progress_check(inquiry->progress, error);
}

static GPtrArray *find(const RlScene *scene, const RlRange *range, guint kinds,
                       const RlProgress *progress, GError **error)
{
    g_autoptr(GPtrArray) found = rl_diagnoses_new();
    const RlInquiry inquiry = {{scene->data->capture, *range, scene->data->frames},
                               scene->counters,
                               scene->view.budget_ns,
                               progress,
                               found};
    if (!diagnose(&inquiry, kinds, error))
        return NULL;
    GPtrArray *findings = g_ptr_array_new_with_free_func((GDestroyNotify)rl_finding_free);
    for (guint i = 0; i < found->len; i++)
        g_ptr_array_add(findings, finding_from(scene, &inquiry.subject, found->pdata[i]));
    g_ptr_array_sort(findings, costliest_first);
    return findings;
}

GPtrArray *rl_scene_findings_in(const RlScene *scene, const RlRange *range,
                                const RlProgress *progress, GError **error)
{
    return find(scene, range, ALL_KINDS, progress, error);
}

GPtrArray *rl_scene_findings(const RlScene *scene, const RlProgress *progress, GError **error)
{
    const RlRange whole = rl_range_whole(scene->data->capture);
    return find(scene, &whole, ALL_KINDS, progress, error);
}

/* Whether a range is the time before the first frame, give or take a view's margins. */
static gboolean is_start_up(const RlScene *scene, const RlRange *range)
{
    const RlFrames *frames = scene->data->frames;
    if (!frames || rl_frames_count(frames) == 0)
        return FALSE;
    const RlFacts *facts = frames->capture->facts;
    const gint64 end_ns = rl_frames_get(frames, 0)->start_ns,
                 margin = (end_ns - facts->start_ns) / 10 + facts->tick_ns;
    return range->from.ns - facts->start_ns <= margin && ABS(range->to.ns - end_ns) <= margin;
}

/* The kinds that a view could be of. This is quick, and most views are of none. */
static guint possible_kinds(const RlScene *scene, const RlRange *range, guint32 frame)
{
    if (rl_is_sampled(scene->data->capture->facts))
        return scene->view.pattern ? KIND(HOT) : 0;
    g_auto(GStrv) path = rl_path_pattern_parse(scene->view.pattern);
    if (path)
        return KIND(LEAK) | (frame == RL_NONE ? 0 : KIND(STEADY));
    if (frame != RL_NONE)
        return rl_call_exists(scene->selected) ? KIND(SLOW_FRAMES) : 0;
    const RlCapture *capture = scene->data->capture;
    const gboolean call_fills_view =
        rl_call_exists(scene->selected) &&
        rl_range_clip(range, rl_capture_track(capture, scene->selected.track),
                      rl_capture_call(capture, scene->selected)) >= rl_range_duration(range) / 4;
    return (is_start_up(scene, range) ? KIND(START_UP) : 0) |
           (call_fills_view ? KIND(LONG_CALL) : 0);
}

static gboolean is_shown(const RlScene *scene, const RlFinding *finding, guint32 frame)
{
    const RlCapture *capture = scene->data->capture;
    if (finding->options.frame && g_ascii_strtoull(finding->options.frame, NULL, 10) - 1 != frame)
        return FALSE;
    if (finding->options.highlight)
        return g_strcmp0(finding->options.highlight, scene->view.pattern) == 0;
    g_autofree char *selected = rl_call_exists(scene->selected)
                                    ? record_text(capture, scene->selected.track,
                                                  rl_capture_call(capture, scene->selected)->enter)
                                    : NULL;
    return g_strcmp0(finding->options.select, selected) == 0;
}

gboolean rl_scene_shown_finding(const RlScene *scene, const RlRange *range, guint32 frame,
                                RlFinding **shown, const RlProgress *progress, GError **error)
{
    const guint kinds = possible_kinds(scene, range, frame);
    const RlRange whole = rl_range_whole(scene->data->capture);
    /* A leak's options name the range that it was found in. The others' lead to a part of it. */
    const struct {
        const RlRange *range;
        guint kinds;
    } searches[] = {{&whole, kinds & KIND(STEADY)},
                    {range, kinds & (KIND(LEAK) | KIND(HOT))},
                    {&whole, kinds & ~(KIND(STEADY) | KIND(HOT))}};
    *shown = NULL;
    for (gsize i = 0; !*shown && i < G_N_ELEMENTS(searches); i++) {
        if (!searches[i].kinds)
            continue;
        g_autoptr(GPtrArray) findings =
            find(scene, searches[i].range, searches[i].kinds, progress, error);
        if (!findings)
            return FALSE;
        for (guint n = 0; !*shown && n < findings->len; n++)
            if (is_shown(scene, findings->pdata[n], frame))
                *shown = g_ptr_array_steal_index(findings, n);
    }
    return TRUE;
}

void rl_finding_describe(const RlScene *scene, const RlFinding *finding, RlOptions *options)
{
    rl_options_copy(options, &finding->options, RL_OPTIONS_SCOPE | RL_OPTIONS_VIEW);
    rl_dataset_describe(scene->data, options);
    if (scene->view.budget_ns != RL_DEFAULT_BUDGET_NS) {
        GString *budget = g_string_new(NULL);
        rl_anchor_append_time(budget, (double)scene->view.budget_ns, 6);
        options->budget = g_string_free(budget, FALSE);
    }
}
