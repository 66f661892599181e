/* Turns a scene back into options. */
#include <rankline/view/scene.h>

#include <math.h>

#include "anchor.h"
#include "arrangement-private.h"
#include "scene-finding.h"

/* With as many digits as place it to a thousandth of a pixel or so. */
static char *describe_edge(const RlScene *scene, double position, gboolean by_record)
{
    const RlCapture *capture = scene->data->capture;
    GString *text = g_string_new(NULL);
    if (scene->axis.kind == RL_AXIS_ORDER) {
        rl_anchor_append_record(
            text, capture, scene->axis.track,
            MIN(position, rl_capture_track(capture, scene->axis.track)->n_records), 5);
    } else if (scene->axis.kind == RL_AXIS_SPREAD &&
               (capture->facts->recorded || (by_record && capture->tracks->len == 1))) {
        const RlMark mark = rl_axis_mark(&scene->axis, position);
        rl_anchor_append_mark(text, capture, &mark);
    } else {
        rl_anchor_append_time(text, position,
                              CLAMP(13 - (int)floor(log10(scene->to - scene->from)), 1, 15));
    }
    return g_string_free(text, FALSE);
}

static char *describe_selection(const RlScene *scene)
{
    RlRange range;
    return rl_scene_selection(scene, &range)
               ? rl_anchor_describe(scene->data->capture, &range, !scene->view.has_range)
               : NULL;
}

static GStrv describe_notes(const RlScene *scene)
{
    GStrv notes = g_new0(char *, scene->notes->len + 1);
    for (guint i = 0; i < scene->notes->len; i++) {
        const RlNote *note = &g_array_index(scene->notes, RlNote, i);
        notes[i] = g_strconcat(note->anchor, "=", note->text, NULL);
    }
    return notes;
}

/* With no scroll position, the selection would be scrolled to. */
static char *describe_scroll(const RlScene *scene)
{
    const gboolean settled = scene->heights.rows && scene->shown->len > 1;
    return scene->view.scroll >= 1 ||
                   (settled && (scene->view.has_range || rl_call_exists(scene->selected)))
               ? g_strdup_printf("%u", (guint)scene->view.scroll)
               : NULL;
}

static char *describe_length(gint64 ns)
{
    return g_strdup_printf("%" G_GINT64_FORMAT "%s", ns % RL_MS ? ns : ns / RL_MS,
                           ns % RL_MS ? "ns" : "ms");
}

char *rl_scene_describe_budget(const RlScene *scene)
{
    return scene->view.budget_ns != RL_DEFAULT_BUDGET_NS ? describe_length(scene->view.budget_ns)
                                                         : NULL;
}

void rl_scene_describe(const RlScene *scene, gboolean by_record, RlOptions *options)
{
    const RlView *view = &scene->view;
    const gboolean other_track =
        view->axis == RL_AXIS_ORDER && scene->data->capture->tracks->len > 1;
    *options = (RlOptions){
        .from =
            scene->from > 0 || other_track ? describe_edge(scene, scene->from, by_record) : NULL,
        .to = scene->to < rl_axis_end(&scene->axis) ? describe_edge(scene, scene->to, by_record)
                                                    : NULL,
        .budget = rl_scene_describe_budget(scene),
        .axis = g_strdup(rl_axis_words[view->axis]),
        .highlight = g_strdup(view->pattern),
        .at_least = view->at_least_ns > 0 ? describe_length(view->at_least_ns) : NULL,
        .select = describe_selection(scene),
        .scroll = describe_scroll(scene),
        .notes = describe_notes(scene),
        .timestamps =
            view->time.since != RL_SINCE_START ? g_strdup(rl_since_words[view->time.since]) : NULL,
        .units =
            view->time.units != RL_UNITS_PLAIN ? g_strdup(rl_units_words[view->time.units]) : NULL,
    };
    rl_scene_describe_tracks(scene, options);
    rl_dataset_describe(scene->data, options);
}
