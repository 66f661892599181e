/* The diff command: prints or draws a comparison, and applies the gate. */
#include <math.h>

#include "command.h"

typedef enum {
    BY_FUNCTION,
    BY_PATH,
    AS_FLAME
} Form;

static gboolean parse_percent(const char *text, double *percent, GError **error)
{
    g_autofree char *typed = g_strdelimit(g_strdup(text), ",", '.');
    char *rest;
    *percent = g_ascii_strtod(typed, &rest);
    return (rest > typed && (!*rest || g_str_equal(rest, "%")) && isfinite(*percent) &&
            *percent >= 0) ||
           rl_fail_invalid(error, "%s", _("--fail-above takes a percentage, such as 5."));
}

/* Prints or draws the comparison, by path if that is asked for. `hitches` may be NULL. */
static gboolean report(RlCommand *command, RlExport *export, RlComparison *by_function,
                       RlDataset *const data[2], Form form, const RlHitches *hitches,
                       GError **error)
{
    g_autoptr(RlComparison) comparison = form == BY_FUNCTION
                                             ? rl_comparison_ref(by_function)
                                             : rl_comparison_by_path(by_function, error);
    if (!comparison)
        return FALSE;
    if (!command->output)
        return rl_command_print(command, comparison->table, error);
    g_autoptr(RlFlame) flame = NULL;
    if (form == AS_FLAME) {
        if (!(flame = rl_comparison_flame(comparison, error)))
            return FALSE;
        export->picture.flame = (RlFlameView){flame, 0, (double)flame->total, NULL};
    }
    g_autoptr(RlSides) sides =
        flame ? rl_sides_new_empty(comparison, data, hitches, rl_terminal_progress(), error)
              : rl_sides_new(comparison, data, RL_NONE, hitches, rl_terminal_progress(), error);
    if (!sides)
        return FALSE;
    export->picture.sides = sides;
    export->picture.kind = RL_PICTURE_COMPARISON;
    export->picture.comparison = comparison;
    return rl_command_export(command, export, export->picture.scene, error);
}

gboolean rl_command_diff(RlCommand *command, GError **error)
{
    g_autofree char *fail_above = NULL, *view = NULL;
    gboolean by_path = FALSE;
    const GOptionEntry entries[] = {
        {"by-path", 0, 0, G_OPTION_ARG_NONE, &by_path, N_("A row for each call path"), NULL},
        {"view", 0, 0, G_OPTION_ARG_STRING, &view, N_("What to draw"), "bars|flame"},
        {"fail-above", 0, 0, G_OPTION_ARG_STRING, &fail_above,
         N_("Exit with 2 if the later run is slower by more than this, and with 1 if noise could hide that"),
         "PERCENT"},
        {0},
    };
    double percent = 0;
    RlExport export = {0};
    if (!rl_command_parse(command, entries,
                          RL_TAKES_JSON | RL_TAKES_CSV | RL_TAKES_PICTURE | RL_TAKES_TWO_FILES,
                          error) ||
        (fail_above && !parse_percent(fail_above, &percent, error)) ||
        (command->output &&
         !rl_command_prepare_export(command, RL_EXPORT_PNG, RL_EXPORT_PDF, &export, error)))
        return FALSE;
    const int flame =
        rl_parse_choice("--view", view, (const char *[]){"bars", "flame", NULL}, 0, error);
    if (flame < 0)
        return FALSE;
    if (view && !command->output)
        return rl_fail_invalid(error, "%s", _("--view chooses a picture. Name its file with -o."));
    g_autoptr(RlScene) before =
        rl_command_open(command, 0, RL_WITH_FRAMES | RL_IN_FILE_ORDER, error);
    g_autoptr(GFile) input = command->input ? rl_file_resolve(command->input) : NULL;
    if (!before || (command->output && !rl_output_spares(command->output, input, error)))
        return FALSE;
    g_autoptr(RlScene) after =
        rl_command_open(command, 1, RL_WITH_FRAMES | RL_IN_FILE_ORDER, error);
    if (!after)
        return FALSE;
    const RlSubject subjects[] = {rl_scene_subject(before, &before->asked),
                                  rl_scene_subject(after, &after->asked)};
    g_autoptr(RlComparison) comparison = rl_comparison_new(
        &subjects[0], &subjects[1], after->view.budget_ns, rl_terminal_progress(), error);
    if (!comparison)
        return FALSE;
    guint culprit;
    if (fail_above && !rl_gate_can_judge(comparison, after->data->marker, &culprit, error)) {
        command->culprit = command->files[culprit];
        return FALSE;
    }
    if (fail_above && !rl_comparison_has_times(comparison))
        rl_terminal_note(
            _("The gate judges shares of the samples, so it cannot see all functions slowing down alike."),
            NULL);
    g_autoptr(GError) reason = NULL;
    RlHitches hitches = {0};
    const RlGateResult result =
        fail_above ? rl_gate_judge(comparison, percent, &hitches, rl_terminal_progress(), &reason)
                   : RL_GATE_PASSED;
    export.picture.scene = after;
    if (!report(command, &export, comparison, (RlDataset *[]){before->data, after->data},
                flame     ? AS_FLAME
                : by_path ? BY_PATH
                          : BY_FUNCTION,
                fail_above ? &hitches : NULL, error))
        return FALSE;
    command->status = (int)result;
    if (reason)
        rl_terminal_fail(reason, command->files[1]);
    return TRUE;
}
