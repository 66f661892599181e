/* The selected call and the search, and what is found for them in the background. */
#include <rankline/view/arrangement.h>

#include "state-private.h"

/* A self time costs a look at every child, so past this many it is found in the background. */
#define QUICK_CHILDREN 4000U

static gpointer find_same_calls(const RlScene *scene, gconstpointer input,
                                const RlProgress *progress, GError **error)
{
    RlCapture *capture = scene->data->capture;
    return rl_search_new_for_function(capture, rl_call_function(capture, scene->selected), progress,
                                      error);
}

static void take_same_calls(gpointer owner, gpointer search, const GError *error)
{
    RlState *self = owner;
    const int steps = self->waiting_same_steps;
    self->same_calls = search;
    self->waiting_same_steps = 0;
    rl_state_notify(self, "same-calls");
    for (int i = 0; search && i < ABS(steps); i++)
        rl_state_step_same(self, steps);
}

static const RlTaskType same_calls_task = {.run = find_same_calls,
                                           .done = take_same_calls,
                                           .free_result = (GDestroyNotify)rl_search_unref};

static void renew_same_calls(RlState *self)
{
    rl_defer((GDestroyNotify)rl_search_unref, g_steal_pointer(&self->same_calls));
    rl_task_group_drop(self->tasks, &same_calls_task);
    self->waiting_same_steps = 0;
    if (rl_call_exists(self->scene->selected))
        rl_task_group_start(self->tasks, &same_calls_task, self->scene, NULL);
}

const RlSearch *rl_state_get_same_calls(RlState *self)
{
    return self->same_calls;
}

static gpointer find_wake_up(const RlScene *scene, gconstpointer input, const RlProgress *progress,
                             GError **error)
{
    RlWakeUp found;
    return rl_scene_find_wake_up(scene, &found, progress, error) ? g_memdup2(&found, sizeof found)
                                                                 : NULL;
}

static void take_wake_up(gpointer owner, gpointer result, const GError *error)
{
    RlState *self = owner;
    g_autofree RlWakeUp *found = result;
    if (!found || !rl_call_exists(found->waker))
        return;
    rl_scene_set_wake_up(self->scene, *found);
    rl_state_notify(self, "scroll");
}

static const RlTaskType wake_up_task = {
    .run = find_wake_up, .done = take_wake_up, .free_result = g_free};

static void renew_wake_up(RlState *self)
{
    rl_task_group_drop(self->tasks, &wake_up_task);
    if (rl_call_exists(self->scene->selected) && self->scene->shown->len > 1)
        rl_task_group_start(self->tasks, &wake_up_task, self->scene, NULL);
}

static guint32 selected_function(const RlScene *scene)
{
    return rl_call_exists(scene->selected) ? rl_call_function(scene->data->capture, scene->selected)
                                           : RL_NONE;
}

void rl_state_select(RlState *self, RlCallRef call, gboolean reveal)
{
    const guint32 function = selected_function(self->scene);
    rl_scene_select(self->scene, call);
    rl_state_forget_finding(self);
    if (selected_function(self->scene) != function)
        renew_same_calls(self);
    renew_wake_up(self);
    if (reveal && rl_call_exists(call)) {
        rl_scene_reveal(self->scene, call);
        rl_state_notify(self, "visible");
    }
    rl_state_notify(self, "call");
}

/* From the selected call or, with none, from the start of the selected range or of the view. */
static void step_through(RlState *self, const RlSearch *search, int direction)
{
    const RlScene *scene = self->scene;
    const RlMark start = scene->view.has_range ? scene->range.from : rl_scene_visible(scene).from;
    RlCallRef call;
    if (rl_call_exists(scene->selected))
        call = rl_search_step(search, scene->selected.track,
                              rl_capture_call(scene->data->capture, scene->selected)->enter,
                              direction > 0);
    else if (direction > 0 && search->count > 0)
        call = rl_search_nth(search, rl_search_count_before(search, start.track, start.record) %
                                         search->count);
    else
        call = rl_search_step(search, start.track, start.record, FALSE);
    if (rl_call_exists(call))
        rl_state_select(self, call, TRUE);
}

void rl_state_step_same(RlState *self, int direction)
{
    if (self->same_calls)
        step_through(self, self->same_calls, direction);
    else
        self->waiting_same_steps += direction;
}

static gpointer search(const RlScene *scene, gconstpointer input, const RlProgress *progress,
                       GError **error)
{
    return rl_search_new(scene->data->capture, scene->view.pattern, scene->view.at_least_ns,
                         progress, error);
}

static void take_search(gpointer owner, gpointer result, const GError *error)
{
    RlState *self = owner;
    const int step = self->waiting_step;
    self->waiting_step = 0;
    rl_defer((GDestroyNotify)rl_search_unref, self->scene->search);
    self->scene->search = result;
    rl_state_notify(self, "search");
    if (error)
        rl_state_complain(self, error);
    else if (result && step)
        step_through(self, result, step);
}

static const RlTaskType search_task = {
    .run = search, .done = take_search, .free_result = (GDestroyNotify)rl_search_unref};

static void renew_search(RlState *self)
{
    rl_task_group_drop(self->tasks, &search_task);
    if (rl_scene_has_query(self->scene))
        rl_task_group_start(self->tasks, &search_task, self->scene, NULL);
}

void rl_state_search(RlState *self, const char *pattern, gint64 at_least_ns)
{
    RlView *view = &self->scene->view;
    g_autofree char *wanted = pattern && *pattern ? g_strdup(pattern) : NULL;
    const gboolean answered = self->scene->search ||
                              rl_task_group_is_running(self->tasks, &search_task) ||
                              !rl_scene_has_query(self->scene);
    if (answered && g_strcmp0(wanted, view->pattern) == 0 && at_least_ns == view->at_least_ns)
        return;
    g_free(view->pattern);
    view->pattern = g_steal_pointer(&wanted);
    view->at_least_ns = at_least_ns;
    rl_state_forget_finding(self);
    self->waiting_step = 0;
    renew_search(self);
    if (!rl_scene_has_query(self->scene))
        take_search(self, NULL, NULL);
    rl_state_notify(self, "pattern at-least");
}

void rl_state_step_match(RlState *self, int direction)
{
    /* A search that was cancelled starts again. */
    rl_state_search(self, self->scene->view.pattern, self->scene->view.at_least_ns);
    if (rl_task_group_is_running(self->tasks, &search_task))
        self->waiting_step = direction;
    else if (self->scene->search)
        step_through(self, self->scene->search, direction);
}

/* `finding` may be NULL. */
static void go(RlState *self, const RlOptions *options, RlFinding *finding)
{
    RlScene *scene = self->scene;
    const guint32 function = selected_function(scene);
    /* Borrowed, and only those that say where to look. */
    const RlOptions view = {.from = options->from,
                            .to = options->to,
                            .frame = options->frame,
                            .axis = options->axis,
                            .highlight = options->highlight,
                            .at_least = options->at_least,
                            .select = options->select,
                            .scroll = options->scroll};
    rl_defer((GDestroyNotify)rl_search_unref, g_steal_pointer(&scene->search));
    rl_scene_apply(scene, &view, NULL);
    rl_scene_set_finding(scene, finding);
    if (finding)
        rl_scene_seek_evidence(scene);
    if (selected_function(scene) != function)
        renew_same_calls(self);
    renew_wake_up(self);
    renew_search(self);
    rl_state_notify(self, "finding axis visible scroll call range pattern at-least search");
}

void rl_state_go(RlState *self, const RlOptions *options)
{
    go(self, options, NULL);
    rl_state_ask_finding(self, options->finding);
    rl_state_resume_finding(self);
}

void rl_state_show_finding(RlState *self, RlFinding *finding)
{
    /* `finding` may be the scene's own, which go() releases. */
    g_autoptr(RlFinding) kept = rl_finding_ref(finding);
    g_auto(RlOptions) options = {0};
    rl_scene_describe_finding(self->scene, kept, &options);
    go(self, &options, kept);
}

void rl_state_find(RlState *self, const char *pattern)
{
    rl_state_select(self, RL_NO_CALL, FALSE);
    rl_state_search(self, pattern, 0);
    rl_state_step_match(self, 1);
}

typedef struct {
    const RlCall *call;
    gint64 ns;
} SelfTime;

static gpointer find_self_time(const RlScene *scene, gconstpointer input,
                               const RlProgress *progress, GError **error)
{
    const RlCallRef *call = input;
    const SelfTime found = {rl_capture_call(scene->data->capture, *call),
                            rl_call_self_time(scene->data->capture, *call, progress)};
    return rl_progress_check(progress, error) ? g_memdup2(&found, sizeof found) : NULL;
}

/* Those who show self times then ask for the next one that is missing. */
static void take_self_time(gpointer owner, gpointer result, const GError *error)
{
    RlState *self = owner;
    if (!result)
        return;
    g_hash_table_insert(self->self_times, (gpointer)((SelfTime *)result)->call, result);
    rl_state_notify(self, "self-times");
}

static const RlTaskType self_time_task = {
    .run = find_self_time, .done = take_self_time, .free_input = g_free, .free_result = g_free};

RlShortText rl_state_get_self_time(RlState *self, RlCallRef call)
{
    const RlCapture *capture = self->scene->data->capture;
    if (rl_call_children(capture, call).count <= QUICK_CHILDREN)
        return rl_call_time_text(capture->facts, rl_call_self_time(capture, call, NULL));
    const SelfTime *known = g_hash_table_lookup(self->self_times, rl_capture_call(capture, call));
    if (!known && !rl_task_group_is_running(self->tasks, &self_time_task))
        rl_task_group_start(self->tasks, &self_time_task, self->scene,
                            g_memdup2(&call, sizeof call));
    return known ? rl_call_time_text(capture->facts, known->ns) : (RlShortText){"…"};
}

void rl_state_renew_searches(RlState *self)
{
    rl_task_group_drop(self->tasks, &self_time_task);
    g_hash_table_remove_all(self->self_times);
    renew_same_calls(self);
    renew_wake_up(self);
    renew_search(self);
}
