/* rankline-cli: finds the command, and runs it. */
#include "command.h"

static const struct {
    const char *name, *arguments, *summary;
    gboolean (*run)(RlCommand *command, GError **error);
} commands[] = {
    {"info", "FILE", N_("Say what a capture holds and what is wrong with it"), rl_command_info},
    {"findings", "FILE", N_("Say what is slow or leaks, faults first"), rl_command_findings},
    {"list", "FILE", N_("List the calls"), rl_command_list},
    {"stats", "FILE", N_("Total the time of each function"), rl_command_stats},
    {"frames", "FILE", N_("List the frames, or explain a slow one"), rl_command_frames},
    {"counters", "FILE", N_("Balance counters by caller, to find a leak"), rl_command_counters},
    {"diff", "BEFORE AFTER", N_("Compare two captures, worst regression first"), rl_command_diff},
    {"render", "FILE -o OUT",
     N_("Draw the timeline, the outline or a flame graph as PNG, SVG or PDF"), rl_command_render},
    {"export", "FILE -o OUT", N_("Write a database, Chrome JSON, folded stacks or an HTML report"),
     rl_command_convert},
};

static void print_usage(void (*print)(const char *format, ...) G_GNUC_PRINTF(1, 2))
{
    print("%s\n\n", _("Usage: rankline-cli COMMAND FILE [OPTION…]"));
    for (gsize i = 0; i < G_N_ELEMENTS(commands); i++)
        print("  %-9s %-13s %s\n", commands[i].name, commands[i].arguments, _(commands[i].summary));
    print("\n%s\n",
          _("A FILE of - is standard input. “rankline-cli COMMAND --help” lists the options."));
}

static int run(gsize which, char **argv)
{
    RlCommand command = {.name = commands[which].name,
                         .arguments = commands[which].arguments,
                         .summary = commands[which].summary,
                         .argv = g_strdupv(argv)};
    g_autoptr(GError) error = NULL;
    const int status = commands[which].run(&command, &error)
                           ? command.status
                           : rl_terminal_fail(error, command.culprit);
    rl_terminal_clear();
    rl_command_clear(&command);
    return status;
}

int main(int argc, char **argv)
{
    rl_terminal_init("rankline-cli");
    const char *name = argc > 1 ? argv[1] : "";
    if (g_str_equal(name, "--version") || (argc == 3 && g_str_equal(argv[2], "--version"))) {
        g_print("rankline-cli " RL_VERSION "\n");
        return EXIT_SUCCESS;
    }
    for (gsize i = 0; i < G_N_ELEMENTS(commands); i++)
        if (g_str_equal(name, commands[i].name))
            return run(i, argv + 1);
    const gboolean asked = g_strv_contains((const char *[]){"--help", "-h", "help", NULL}, name);
    print_usage(asked ? g_print : g_printerr);
    return asked ? EXIT_SUCCESS : EXIT_FAILURE;
}
