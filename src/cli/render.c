/* rankline-cli render: draws a picture. */
#include <rankline/export/page.h>

#include "command.h"

gboolean rl_command_render(RlCommand *command, GError **error)
{
    g_autofree char *view = NULL, *parts = NULL;
    gboolean bottom_up = FALSE;
    const GOptionEntry entries[] = {
        {"view", 0, 0, G_OPTION_ARG_STRING, &view, N_("What to draw"), "timeline|outline|flame"},
        {"parts", 0, 0, G_OPTION_ARG_STRING, &parts,
         N_("What the picture holds, of frames,finding,timeline,table,outline,counters,legend"),
         "LIST"},
        {"bottom-up", 0, 0, G_OPTION_ARG_NONE, &bottom_up,
         N_("Draw the flame graph from callees to callers"), NULL},
        {0},
    };
    RlExport export;
    int kind;
    if (!rl_command_parse(command, entries,
                          RL_OPTIONS_VIEW | RL_OPTIONS_TIMES | RL_OPTIONS_COUNTERS |
                              RL_TAKES_PICTURE | RL_TAKES_WEIGHT,
                          error) ||
        !rl_command_prepare_export(command, RL_EXPORT_PNG, RL_EXPORT_PDF, &export, error) ||
        (kind =
             rl_parse_choice("--view", view, (const char *[]){"timeline", "flame", "outline", NULL},
                             RL_PICTURE_TIMELINE, error)) < 0 ||
        !rl_page_parse_parts(parts, &export.picture.parts, error))
        return FALSE;
    if (parts && kind == RL_PICTURE_FLAME)
        return rl_fail_invalid(error, _("A flame graph has no --parts."));
    if (parts && kind == RL_PICTURE_OUTLINE)
        export.picture.parts |= RL_PART_OUTLINE;
    export.picture.kind = (RlPictureKind)kind;
    g_autoptr(RlScene) scene = rl_command_open(
        command, 0, kind == RL_PICTURE_FLAME ? 0 : RL_WITH_FRAMES | RL_WITH_COUNTERS, error);
    if (!scene)
        return FALSE;
    if (export.picture.parts & RL_PART_FRAMES && rl_frames_count(scene->data->frames) == 0)
        rl_terminal_note(_(RL_NO_FRAMES), NULL);
    g_autoptr(RlFlame) flame = NULL;
    if (kind == RL_PICTURE_FLAME) {
        const RlSubject subject = rl_scene_subject(scene, &scene->asked);
        if (!(flame = rl_flame_new(scene->data->capture, &subject.range, export.weight, bottom_up,
                                   rl_terminal_progress(), error)))
            return FALSE;
        export.picture.flame = (RlFlameView){flame, 0, (double)flame->total, NULL};
    }
    return rl_command_export(command, &export, scene, error);
}
