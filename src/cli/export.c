/* rankline-cli export: writes a capture in another format. */
#include "command.h"

gboolean rl_command_convert(RlCommand *command, GError **error)
{
    RlExport export;
    if (!rl_command_parse(command, NULL,
                          RL_OPTIONS_VIEW | RL_OPTIONS_TIMES | RL_OPTIONS_COUNTERS |
                              RL_TAKES_PICTURE | RL_TAKES_WEIGHT,
                          error) ||
        !rl_command_prepare_export(command, RL_EXPORT_DATABASE, RL_EXPORT_HTML, &export, error))
        return FALSE;
    g_autoptr(RlScene) scene = rl_command_open(
        command, 0, export.format == RL_EXPORT_HTML ? RL_WITH_FRAMES | RL_WITH_COUNTERS : 0, error);
    if (!scene)
        return FALSE;
    /* Spread is a coarse clock's default axis, but true times are the default here. */
    const RlAxisKind axis = command->options.axis ? scene->axis.kind : RL_AXIS_TIME;
    export.spread = axis == RL_AXIS_SPREAD;
    if (export.format != RL_EXPORT_HTML && axis != RL_AXIS_TIME &&
        !(export.spread && export.format == RL_EXPORT_JSON))
        return rl_fail_invalid(
            error,
            _("Only Chrome JSON can hold other times than the true ones, and only with --axis spread."));
    if (!rl_command_export(command, &export, scene, error))
        return FALSE;
    g_autofree char *remark = rl_export_remark(&export);
    if (remark)
        rl_terminal_note(remark, NULL);
    return TRUE;
}
