/* rankline-cli stats: prints the table of functions, or one function's details. */
#include <rankline/analysis/stats.h>

#include "command.h"

static gboolean print_detail(const RlCommand *command, const RlScene *scene, const char *name,
                             const char *show, gboolean async, GError **error)
{
    const guint32 function = rl_names_find(&scene->data->capture->facts->functions, name);
    const int which = rl_parse_choice("--show", show, rl_detail_words, RL_DETAIL_CALLERS, error);
    if (which < 0 || (which > RL_DETAIL_CALLEES && !rl_command_needs_calls(scene, show, error)))
        return FALSE;
    if (function == RL_NONE)
        return rl_fail_invalid(error, _("The capture has no function named “%s”."), name);
    g_autoptr(GPtrArray) detail = rl_function_detail_new(
        scene->data->capture, &scene->asked, function, async, rl_terminal_progress(), error);
    return detail && rl_command_print(command, detail->pdata[which], error);
}

gboolean rl_command_stats(RlCommand *command, GError **error)
{
    g_autofree char *sort = NULL;
    g_autofree char *function = NULL;
    g_autofree char *show = NULL;
    gboolean by_module = FALSE, async = FALSE;
    const GOptionEntry entries[] = {
        {"sort", 0, 0, G_OPTION_ARG_STRING, &sort,
         N_("Sort by name, calls, total, self, mean, min or max"), "KEY"},
        {"by-module", 0, 0, G_OPTION_ARG_NONE, &by_module,
         N_("Total by module instead of by function"), NULL},
        {"function", 0, 0, G_OPTION_ARG_STRING, &function, N_("Look closely at one function"),
         "NAME"},
        {"show", 0, 0, G_OPTION_ARG_STRING, &show,
         N_("For that function: callers, callees, histogram or slowest"), "TABLE"},
        {"async", 0, 0, G_OPTION_ARG_NONE, &async,
         N_("Look at the async spans of that name instead"), NULL},
        {0},
    };
    if (!rl_command_parse(command, entries, RL_TAKES_JSON | RL_TAKES_CSV, error))
        return FALSE;
    if (show && !function)
        return rl_fail_invalid(error, _("--show needs --function."));
    if (async && !function)
        return rl_fail_invalid(error, _("--async needs --function."));
    g_autoptr(RlScene) scene = rl_command_open(command, 0, 0, error);
    if (!scene || (async && !rl_command_needs_calls(scene, "--async", error)) ||
        (sort && g_strv_contains((const char *[]){"calls", "mean", "min", "max", NULL}, sort) &&
         !rl_command_needs_calls(scene, sort, error)))
        return FALSE;
    if (function)
        return print_detail(command, scene, function, show, async, error);
    g_autoptr(RlTable) table =
        rl_stats_table(scene->data->capture, &scene->asked, by_module, rl_terminal_progress());
    const int column = sort ? rl_table_find_column(table, "--sort", sort, error) : 0;
    if (sort && column >= 0)
        rl_table_sort(table, (guint)column);
    return column >= 0 && rl_command_print(command, table, error);
}
