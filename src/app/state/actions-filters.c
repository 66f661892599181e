/* The window's actions that hide calls and tracks, or change how the capture is read. */
#include "actions.h"

void rl_actions_add_property(GActionMap *map, gpointer object, const char *property)
{
    g_autoptr(GPropertyAction) action = g_property_action_new(property, object, property);
    g_action_map_add_action(map, G_ACTION(action));
}

static void hide(GSimpleAction *action, GVariant *pattern, gpointer state)
{
    rl_state_hide(state, g_variant_get_string(pattern, NULL));
}

static void show_all(GSimpleAction *action, GVariant *unused, gpointer state)
{
    rl_state_show_all(state);
}

static void use_selected(GSimpleAction *action, GVariant *purpose, gpointer state)
{
    const RlScene *scene = rl_state_get_scene(state);
    const RlCallRef call = scene->selected;
    const char *word = g_variant_get_string(purpose, NULL);
    const char *name = rl_call_name(scene->data->capture, call);
    g_autofree char *pattern = rl_name_pattern(name);
    g_autofree char *quoted = g_strdup_printf("\"%s\"", name);
    if (g_str_equal(word, "hide"))
        rl_state_hide(state, pattern);
    else if (g_str_equal(word, "wait"))
        rl_state_add_wait(state, pattern);
    else if (g_str_equal(word, "marker"))
        g_object_set(state, "marker", pattern, NULL);
    else if (g_str_equal(word, "rank"))
        g_object_set(state, "max-rank", rl_timestamp_text(call.rank, RL_UNITS_NS).text, NULL);
    else
        rl_state_search(state, quoted, 0);
}

static void only_track(GSimpleAction *action, GVariant *unused, gpointer state)
{
    rl_state_show_only_track(state, rl_state_get_scene(state)->selected.track);
}

void rl_actions_add_filters(GActionMap *map, RlState *state)
{
    static const GActionEntry entries[] = {
        RL_ACTION("hide", hide, "s"),
        RL_ACTION("show-all", show_all, NULL),
        RL_ACTION("use-selected", use_selected, "s"),
        RL_ACTION("use-for-frames", use_selected, "s"),
        RL_ACTION("only-track", only_track, NULL),
    };
    g_action_map_add_action_entries(map, entries, G_N_ELEMENTS(entries), state);
    rl_actions_add_property(map, state, "marker");
    rl_actions_add_property(map, state, "max-rank");
    rl_actions_add_property(map, state, "event");
    if (rl_capture_lacks_thread_ids(rl_state_get_scene(state)->data->source))
        rl_actions_add_property(map, state, "as-recorded");
}
