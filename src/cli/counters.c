#include "command.h"

gboolean rl_command_counters(RlCommand *command, GError **error)
{
    if (!rl_command_parse(command, NULL, RL_TAKES_JSON | RL_TAKES_CSV | RL_OPTIONS_COUNTERS, error))
        return FALSE;
    g_autoptr(RlScene) scene =
        rl_command_open(command, 0, RL_WITH_FRAMES | RL_WITH_COUNTERS | RL_IN_FILE_ORDER, error);
    if (!scene || !rl_command_needs_calls(scene, command->name, error))
        return FALSE;
    const RlSubject subject = rl_scene_subject(scene, &scene->asked);
    g_autoptr(RlTable) table = rl_counters_table(scene->counters, &subject, rl_terminal_progress());
    /* It went to standard error, as JSON and CSV have no place for a caption. */
    g_clear_pointer(&table->caption, g_free);
    return rl_command_print(command, table, error);
}
