/* The frames command: a table of them, or one explained. */
#include "command.h"

gboolean rl_command_frames(RlCommand *command, GError **error)
{
    g_autofree char *explain = NULL;
    const GOptionEntry entries[] = {
        {"explain", 0, 0, G_OPTION_ARG_STRING, &explain,
         N_("List the call paths that made a frame slower than a typical one"), "N|worst"},
        {0},
    };
    g_autoptr(RlScene) scene =
        rl_command_parse(command, entries, RL_TAKES_JSON | RL_TAKES_CSV, error)
            ? rl_command_open(command, 0, RL_WITH_FRAMES | RL_IN_FILE_ORDER, error)
            : NULL;
    if (!scene || !rl_command_needs_calls(scene, command->name, error))
        return FALSE;
    const RlSubject subject = rl_scene_subject(scene, &scene->asked);
    guint32 index;
    if (!rl_frames_parse(&subject, explain ? explain : "worst", &index, error))
        return FALSE;
    g_autoptr(RlTable) table = explain ? rl_frames_explain(&subject, index, scene->view.budget_ns,
                                                           rl_terminal_progress(), error)
                                       : rl_frames_table(&subject, scene->view.budget_ns);
    return table && rl_command_print(command, table, error);
}
