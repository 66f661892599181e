/* Disables each action while it does not apply. */
#include "actions.h"

static void enable(GActionMap *map, const char *name, gboolean enabled)
{
    g_simple_action_set_enabled(G_SIMPLE_ACTION(g_action_map_lookup_action(map, name)), enabled);
}

static void update(GActionMap *map, GParamSpec *unused, RlState *state)
{
    const RlScene *scene = rl_state_get_scene(state);
    const RlFacts *facts = scene->data->capture->facts;
    const gboolean call = rl_call_exists(scene->selected);
    const gboolean selection = rl_has(facts, RL_TIME_ORDER) && (call || scene->view.has_range);
    const gboolean tracks = rl_capture_count_tracks(scene->data->capture) > 1;
    enable(map, "fit", selection);
    enable(map, "select-range", rl_has(facts, RL_TIME_ORDER));
    enable(map, "step-same", call);
    enable(map, "step-match", rl_scene_has_query(scene));
    enable(map, "step-frame", rl_frames_count(scene->data->frames) > 0);
    enable(map, "step-slow-frame", rl_frames_count(scene->data->frames) > 0);
    enable(map, "step-track", tracks);

    enable(map, "use-selected", call);
    enable(map, "use-for-frames", call && rl_has(facts, RL_CALLS));
    enable(map, "only-track", call && tracks);
    /* By what is wanted, so that hiding can be undone before it is shown. */
    const RlOptions *wanted = rl_state_get_wanted(state);
    enable(map, "show-all", wanted->hide || wanted->max_rank || wanted->track);

    enable(map, "note", selection && !facts->sampling.first);
    enable(map, "step-note", scene->notes->len > 0);
    enable(map, "delete-note", rl_scene_selected_note(scene) != NULL);
    enable(map, "restore-note", rl_notebook_get_deleted(rl_state_get_notebook(state)) != NULL);

    /* A picture says in its title that it is of the beginning, but these could not. */
    const gboolean whole = !rl_state_is_partial(state);
    enable(map, "export", whole);
    enable(map, "copy-command", whole);
    enable(map, "export-calls", whole && rl_has(facts, RL_CALLS));
}

void rl_actions_enable(GActionMap *map, RlState *state)
{
    g_signal_connect_object(state, "notify", G_CALLBACK(update), map, G_CONNECT_SWAPPED);
    update(map, NULL, state);
}
