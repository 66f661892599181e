/* rankline-cli list: prints a line for each call. */
#include <rankline/formats/write.h>

#include "command.h"

gboolean rl_command_list(RlCommand *command, GError **error)
{
    gboolean flat = FALSE;
    RlListingStyle style = {0};
    const GOptionEntry entries[] = {
        {"flat", 0, 0, G_OPTION_ARG_NONE, &flat, N_("Do not draw the tree"), NULL},
        {"fold", 0, 0, G_OPTION_ARG_NONE, &style.fold,
         N_("Fold repeated calls and sequences into one line"), NULL},
        {"durations", 0, 0, G_OPTION_ARG_NONE, &style.durations, N_("Add each call’s duration"),
         NULL},
        {0},
    };
    g_autoptr(RlScene) scene = rl_command_parse(command, entries, RL_OPTIONS_TIMES, error)
                                   ? rl_command_open(command, 0, 0, error)
                                   : NULL;
    if (!scene || (style.durations && !rl_command_needs_calls(scene, "--durations", error)) ||
        (style.fold && !rl_command_needs_calls(scene, "--fold", error)) ||
        !rl_terminal_may_list(scene->data->source, error))
        return FALSE;
    style.time = scene->view.time;
    style.tree = !flat;
    g_autoptr(RlOutput) output = rl_command_output();
    rl_write_listing(output, scene->data->capture, &scene->asked, &style);
    return rl_output_finish(output, error);
}
