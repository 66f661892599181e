/* Actions that change what is looked at. Each edits the scene's options and makes it again. */
#include "actions.h"

static void replace(char **option, const char *value)
{
    g_free(*option);
    *option = value && *value ? g_strdup(value) : NULL;
}

static void add_hidden(RlOptions *options, const char *pattern)
{
    const guint count = options->hide ? g_strv_length(options->hide) : 0;
    if (count > 0 && g_strv_contains((const char *const *)options->hide, pattern))
        return;
    options->hide = g_renew(char *, options->hide, count + 2);
    options->hide[count] = g_strdup(pattern);
    options->hide[count + 1] = NULL;
}

static void set_max_rank(RlOptions *options, const char *rank)
{
    replace(&options->max_rank, rank);
}

static void set_marker(RlOptions *options, const char *name)
{
    replace(&options->marker, name);
}

static void set_track(RlOptions *options, const char *track)
{
    replace(&options->track, track);
    /* A view named by the records of another track would have nothing left to hold on to. */
    if (options->from && *options->from == '@') {
        replace(&options->from, NULL);
        replace(&options->to, NULL);
    }
}

static void set_waits(RlOptions *options, const char *names)
{
    g_strfreev(options->wait);
    options->wait = *names ? g_regex_split_simple("\\s*;\\s*", names, 0, 0) : NULL;
}

static void set_threads(RlOptions *options, const char *word)
{
    replace(&options->threads, word);
    replace(&options->track, NULL);
    g_clear_pointer(&options->collapse, g_strfreev);
}

static void choose_waits(GSimpleAction *action, GVariant *names, gpointer state)
{
    rl_state_rebuild(state, set_waits, g_variant_get_string(names, NULL));
}

static void choose_threads(GSimpleAction *action, GVariant *recorded, gpointer state)
{
    g_simple_action_set_state(action, recorded);
    rl_state_rebuild(state, set_threads, rl_threads_words[g_variant_get_boolean(recorded)]);
}

static void clear_filter(RlOptions *options, const char *unused)
{
    g_clear_pointer(&options->hide, g_strfreev);
    replace(&options->max_rank, NULL);
    replace(&options->track, NULL);
}

static void hide(GSimpleAction *action, GVariant *pattern, gpointer state)
{
    rl_state_rebuild(state, add_hidden, g_variant_get_string(pattern, NULL));
}

static void limit_rank(GSimpleAction *action, GVariant *rank, gpointer state)
{
    rl_state_rebuild(state, set_max_rank, g_variant_get_string(rank, NULL));
}

static void choose_marker(GSimpleAction *action, GVariant *name, gpointer state)
{
    rl_state_rebuild(state, set_marker, g_variant_get_string(name, NULL));
}

static void show_all(GSimpleAction *action, GVariant *unused, gpointer state)
{
    rl_state_rebuild(state, clear_filter, NULL);
}

static void use_selected(GSimpleAction *action, GVariant *purpose, gpointer data)
{
    RlState *state = data;
    const RlCallRef call = state->scene->selected;
    const char *word = g_variant_get_string(purpose, NULL);
    if (!rl_call_exists(call)) {
        rl_state_say(state, _("Select a call first."));
        return;
    }
    const char *name = rl_call_name(state->scene->capture, call);
    g_autofree char *quoted = g_strdup_printf("\"%s\"", name);
    if (g_str_equal(word, "hide"))
        rl_state_rebuild(state, add_hidden, strpbrk(name, "*?") ? quoted : name);
    else if (g_str_equal(word, "marker"))
        rl_state_rebuild(state, set_marker, strpbrk(name, "*?") ? quoted : name);
    else if (g_str_equal(word, "rank"))
        rl_state_rebuild(state, set_max_rank, rl_timestamp_text(call.rank, RL_UNITS_NS).text);
    else if (g_str_equal(word, "track"))
        rl_state_rebuild(state, set_track, rl_timestamp_text(call.track + 1, RL_UNITS_NS).text);
    else
        rl_state_search(state, quoted, 0);
}

void rl_actions_add_filters(RlState *state)
{
    static const GActionEntry entries[] = {
        RL_ACTION("hide", hide, "s"),
        RL_ACTION("max-rank", limit_rank, "s"),
        RL_ACTION("marker", choose_marker, "s"),
        RL_ACTION("wait", choose_waits, "s"),
        {.name = "as-recorded", .state = "false", .change_state = choose_threads},
        RL_ACTION("show-all", show_all, NULL),
        RL_ACTION("use-selected", use_selected, "s"),
    };
    g_action_map_add_action_entries(G_ACTION_MAP(state->actions), entries, G_N_ELEMENTS(entries),
                                    state);
}
