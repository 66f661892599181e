/* Disables each action while it does not apply. */
#include "actions.h"

#include <rankline/render/timeline.h>

static void enable(GActionMap *map, const char *name, gboolean enabled)
{
    g_simple_action_set_enabled(G_SIMPLE_ACTION(g_action_map_lookup_action(map, name)), enabled);
}

static void on_selection_changed(GActionMap *map, GParamSpec *unused, RlState *state)
{
    const RlScene *scene = rl_state_get_scene(state);
    const gboolean call = rl_call_exists(scene->selected);
    const RlFacts *facts = scene->data->capture->facts;
    const gboolean selection = rl_has(facts, RL_TIME_ORDER) && (call || scene->view.has_range);
    const gboolean tracks = rl_capture_count_tracks(scene->data->capture) > 1;
    enable(map, "fit", selection);
    enable(map, "note", selection && !facts->sampling.first);
    enable(map, "step-same", call);
    enable(map, "use-selected", call);
    enable(map, "use-for-frames", call && rl_has(facts, RL_CALLS));
    enable(map, "only-track", call && tracks);
    enable(map, "step-match", rl_scene_has_query(scene));
}

/* By what is wanted, so that hiding can be undone before it is shown. */
static void on_hiding_changed(GActionMap *map, GParamSpec *unused, RlState *state)
{
    const RlOptions *wanted = rl_state_get_wanted(state);
    enable(map, "show-all", wanted->hide || wanted->max_rank || wanted->track);
}

static void on_dataset_changed(GActionMap *map, GParamSpec *unused, RlState *state)
{
    const RlDataset *data = rl_state_get_scene(state)->data;
    enable(map, "step-frame", rl_frames_count(data->frames) > 0);
    enable(map, "step-slow-frame", rl_frames_count(data->frames) > 0);
    /* A picture says in its title that it is of the beginning, but these could not. */
    const gboolean whole = !rl_state_is_partial(state);
    enable(map, "export", whole);
    enable(map, "copy-command", whole);
    enable(map, "export-calls", whole && rl_has(data->capture->facts, RL_CALLS));
    enable(map, "select-range", rl_has(data->capture->facts, RL_TIME_ORDER));
    enable(map, "step-track", rl_capture_count_tracks(data->capture) > 1);
}

void rl_actions_enable(GActionMap *map, RlState *state)
{
    static const struct {
        const char *signal;
        void (*handler)(GActionMap *, GParamSpec *, RlState *);
    } followed[] = {
        {"notify::call", on_selection_changed},    {"notify::range", on_selection_changed},
        {"notify::pattern", on_selection_changed}, {"notify::wanted", on_hiding_changed},
        {"notify::dataset", on_dataset_changed},
    };
    for (gsize i = 0; i < G_N_ELEMENTS(followed); i++) {
        g_signal_connect_object(state, followed[i].signal, G_CALLBACK(followed[i].handler), map,
                                G_CONNECT_SWAPPED);
        followed[i].handler(map, NULL, state);
    }
}
