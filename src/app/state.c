#include "state.h"

G_DEFINE_FINAL_TYPE(RlState, rl_state, G_TYPE_OBJECT)

static guint changed_signal, working_signal, closing_signal;

static void finalize(GObject *object)
{
    RlState *state = RL_STATE(object);
    g_free(state->counters_path);
    rl_defer((GDestroyNotify)rl_scene_free, state->scene);
    rl_defer((GDestroyNotify)rl_search_unref, state->same_calls);
    g_hash_table_unref(state->self_times);
    g_object_unref(state->settings);
    g_object_unref(state->actions);
    g_clear_object(&state->file);
    g_free(state->message);
    g_free(state->problem);
    G_OBJECT_CLASS(rl_state_parent_class)->finalize(object);
}

static void rl_state_class_init(RlStateClass *class)
{
    G_OBJECT_CLASS(class)->finalize = finalize;
    changed_signal = g_signal_new("changed", RL_TYPE_STATE, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL,
                                  G_TYPE_NONE, 1, G_TYPE_UINT);
    working_signal = g_signal_new("working", RL_TYPE_STATE, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL,
                                  G_TYPE_NONE, 0);
    closing_signal = g_signal_new("closing", RL_TYPE_STATE, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL,
                                  G_TYPE_NONE, 0);
}

static void on_work_started(gpointer state)
{
    g_signal_emit(state, working_signal, 0);
}

static void rl_state_init(RlState *state)
{
    state->crew = rl_crew_new(on_work_started, state);
    state->lifetime = g_object_new(G_TYPE_OBJECT, NULL);
    state->actions = g_simple_action_group_new();
    state->self_times = g_hash_table_new_full(NULL, NULL, NULL, g_free);
    state->pointer = -1;
}

static void on_setting_changed(RlState *state, const char *key)
{
    if (!state->scene ||
        !g_strv_contains((const char *[]){"timestamps", "units", "flat", "fold", "theme", NULL},
                         key))
        return;
    if (g_str_equal(key, "timestamps"))
        state->scene->time.since = (RlSince)g_settings_get_enum(state->settings, key);
    else if (g_str_equal(key, "units"))
        state->scene->time.units = (RlUnits)g_settings_get_enum(state->settings, key);
    rl_state_announce(state, RL_CHANGED_SETTINGS);
}

RlState *rl_state_new(GSettings *settings)
{
    RlState *state = g_object_new(RL_TYPE_STATE, NULL);
    state->settings = g_object_ref(settings);
    g_signal_connect_object(settings, "changed", G_CALLBACK(on_setting_changed), state,
                            G_CONNECT_SWAPPED);
    return state;
}

void rl_state_close(RlState *state)
{
    g_signal_emit(state, closing_signal, 0);
    g_clear_object(&state->lifetime);
    g_clear_pointer(&state->crew, rl_crew_free);
}

void rl_state_announce(RlState *state, guint changes)
{
    if (state->crew)
        g_signal_emit(state, changed_signal, 0, changes);
}

void rl_state_say(RlState *state, const char *message)
{
    g_free(state->message);
    state->message = g_strdup(message);
    rl_state_announce(state, RL_CHANGED_MESSAGE);
}

void rl_state_complain(RlState *state, const GError *error)
{
    if (g_error_matches(error, G_IO_ERROR, G_IO_ERROR_CANCELLED)) {
        rl_state_say(state, _("Cancelled."));
        return;
    }
    g_free(state->problem);
    state->problem = error ? g_utf8_make_valid(error->message, -1) : NULL;
    rl_state_announce(state, RL_CHANGED_MESSAGE);
}

static gpointer find_same_calls(const RlScene *scene, gconstpointer input,
                                const RlProgress *progress, GError **error)
{
    return rl_search_new_for_function(
        scene->capture, rl_call_function(scene->capture, scene->selected), progress, error);
}

static void take_same_calls(gpointer owner, gpointer search, const GError *error)
{
    RlState *state = owner;
    const int steps = state->waiting_same_steps;
    state->same_calls = search;
    state->waiting_same_steps = 0;
    rl_state_announce(state, RL_CHANGED_SAME_CALLS);
    for (int i = 0; search && i < ABS(steps); i++)
        rl_state_step_same(state, steps);
}

static const RlWorkType same_calls_work = {find_same_calls, take_same_calls, NULL,
                                           (GDestroyNotify)rl_search_unref};

static void renew_same_calls(RlState *state)
{
    rl_defer((GDestroyNotify)rl_search_unref, g_steal_pointer(&state->same_calls));
    rl_crew_drop(state->crew, &same_calls_work, state);
    state->waiting_same_steps = 0;
    if (state->scene && rl_call_exists(state->scene->selected))
        rl_crew_start(state->crew, &same_calls_work, state, state->scene, NULL);
}

static guint32 selected_function(const RlScene *scene)
{
    return rl_call_exists(scene->selected) ? rl_call_function(scene->capture, scene->selected)
                                           : RL_NONE;
}

void rl_state_select(RlState *state, RlCallRef call, gboolean reveal)
{
    const guint32 function = selected_function(state->scene);
    reveal = reveal && rl_call_exists(call);
    state->scene->selected = call;
    if (selected_function(state->scene) != function)
        renew_same_calls(state);
    if (reveal)
        rl_scene_reveal(state->scene, call);
    rl_state_announce(state, RL_CHANGED_CALL | (reveal ? RL_CHANGED_VIEW : 0));
}

void rl_state_select_range(RlState *state, const RlRange *range)
{
    if (!range && !state->scene->has_range)
        return;
    state->scene->has_range = range != NULL;
    if (range)
        state->scene->range = *range;
    rl_state_announce(state, RL_CHANGED_RANGE);
}

void rl_state_fit(RlState *state, const RlRange *range)
{
    rl_scene_fit(state->scene, range);
    rl_state_announce(state, RL_CHANGED_VIEW);
}

/* From the selected call or, with none, from the start of the selected range or of the view. */
static void step_through(RlState *state, const RlSearch *search, int direction)
{
    const RlScene *scene = state->scene;
    const RlMark start = scene->has_range ? scene->range.from : rl_scene_visible(scene).from;
    RlCallRef call;
    if (rl_call_exists(scene->selected))
        call =
            rl_search_step(search, scene->selected.track,
                           rl_capture_call(scene->capture, scene->selected)->enter, direction > 0);
    else if (direction > 0 && search->count > 0)
        call = rl_search_nth(search, rl_search_count_before(search, start.track, start.record) %
                                         search->count);
    else
        call = rl_search_step(search, start.track, start.record, FALSE);
    if (rl_call_exists(call))
        rl_state_select(state, call, TRUE);
}

void rl_state_step_same(RlState *state, int direction)
{
    if (state->same_calls)
        step_through(state, state->same_calls, direction);
    else
        state->waiting_same_steps += direction;
}

static gpointer search(const RlScene *scene, gconstpointer input, const RlProgress *progress,
                       GError **error)
{
    return rl_search_new(scene->capture, scene->pattern, scene->at_least_ns, progress, error);
}

static void set_search(RlState *state, RlSearch *result)
{
    rl_defer((GDestroyNotify)rl_search_unref, state->scene->search);
    state->scene->search = result;
    rl_state_announce(state, RL_CHANGED_SEARCH);
}

static void take_search(gpointer owner, gpointer result, const GError *error)
{
    RlState *state = owner;
    set_search(state, result);
    if (error)
        rl_state_complain(state, error);
    else if (state->waiting_steps)
        step_through(state, result, state->waiting_steps);
    state->waiting_steps = 0;
}

static const RlWorkType search_work = {search, take_search, NULL, (GDestroyNotify)rl_search_unref};

void rl_state_search(RlState *state, const char *pattern, gint64 at_least_ns)
{
    RlScene *scene = state->scene;
    pattern = pattern && *pattern ? pattern : NULL;
    if (g_strcmp0(pattern, scene->pattern) == 0 && at_least_ns == scene->at_least_ns)
        return;
    g_free(scene->pattern);
    scene->pattern = g_strdup(pattern);
    scene->at_least_ns = at_least_ns;
    state->waiting_steps = 0;
    rl_crew_drop(state->crew, &search_work, state);
    if (pattern || at_least_ns > 0)
        rl_crew_start(state->crew, &search_work, state, scene, NULL);
    else
        set_search(state, NULL);
}

void rl_state_step_match(RlState *state, int direction)
{
    if (rl_crew_is_doing(state->crew, &search_work))
        state->waiting_steps = direction;
    else if (state->scene->search)
        step_through(state, state->scene->search, direction);
}

void rl_state_find_function(RlState *state, const char *name)
{
    g_autofree char *pattern = g_strdup_printf("\"%s\"", name);
    rl_state_select(state, RL_NO_CALL, FALSE);
    rl_state_search(state, pattern, 0);
    rl_state_step_match(state, 1);
}

static gpointer rebuild(const RlScene *scene, gconstpointer options, const RlProgress *progress,
                        GError **error)
{
    return rl_scene_new(scene->source, scene->title, options, RL_WITH_FRAMES | RL_WITH_ROWS,
                        progress, error);
}

static void take_rebuilt(gpointer owner, gpointer result, const GError *error)
{
    RlState *state = owner;
    RlScene *scene = result;
    if (!scene) {
        rl_state_complain(state, error);
        return;
    }
    /* These belong to the unfiltered capture, and may have changed while the work ran. */
    if (scene->source == state->scene->source) {
        GArray *notes = scene->notes;
        scene->notes = state->scene->notes;
        state->scene->notes = notes;
        scene->counters = g_steal_pointer(&state->scene->counters);
    }
    scene->time = state->scene->time;
    rl_state_set_scene(state, scene);
}

static void free_options(gpointer options)
{
    rl_options_clear(options);
    g_free(options);
}

static const RlWorkType rebuild_work = {rebuild, take_rebuilt, free_options,
                                        (GDestroyNotify)rl_scene_free};

void rl_state_rebuild(RlState *state, void (*edit)(RlOptions *options, const char *value),
                      const char *value)
{
    RlOptions *options = g_new(RlOptions, 1);
    rl_scene_describe(state->scene, TRUE, options);
    edit(options, value);
    rl_crew_start(state->crew, &rebuild_work, state, state->scene, options);
}

void rl_state_set_scene(RlState *state, RlScene *scene)
{
    RlScene *old = state->scene;
    rl_crew_drop(state->crew, &search_work, state);
    rl_crew_drop(state->crew, &rebuild_work, state);
    rl_state_forget_self_times(state);
    state->scene = scene;
    renew_same_calls(state);
    rl_state_announce(state, RL_CHANGED_ALL);
    rl_defer((GDestroyNotify)rl_scene_free, old);
}
