/* Writes a simulated profile.database. A developers' tool: it is not installed or translated. */
#include "simulate.h"

int main(int argc, char **argv)
{
    g_autofree char *shape_word = NULL;
    g_autofree char *slower = NULL;
    gint64 calls = 60000, tick_ns = RL_MS;
    int seed = 1, shape = 0, lost_exits = 0;
    gboolean sleeper = FALSE, loader = FALSE, no_stutter = FALSE, no_leak = FALSE;
    const GOptionEntry entries[] = {
        {"shape", 0, 0, G_OPTION_ARG_STRING, &shape_word, "gles, flat, wide, deep or many",
         "SHAPE"},
        {"calls", 0, 0, G_OPTION_ARG_INT64, &calls, "At least this many calls (60000)", "N"},
        {"tick", 0, 0, G_OPTION_ARG_INT64, &tick_ns, "The clock's tick in nanoseconds (1000000)",
         "NS"},
        {"seed", 0, 0, G_OPTION_ARG_INT, &seed, "The seed (1)", "N"},
        {"slower", 0, 0, G_OPTION_ARG_STRING, &slower,
         "Make a function of the gles shape five times slower", "NAME"},
        {"sleeper", 0, 0, G_OPTION_ARG_NONE, &sleeper, "Add a thread that waits in the driver",
         NULL},
        {"loader", 0, 0, G_OPTION_ARG_NONE, &loader, "Add a second GL context that uploads", NULL},
        {"lost-exits", 0, 0, G_OPTION_ARG_INT, &lost_exits, "Leave out this many exits", "N"},
        {"no-stutter", 0, 0, G_OPTION_ARG_NONE, &no_stutter, "Leave out the slow frames", NULL},
        {"no-leak", 0, 0, G_OPTION_ARG_NONE, &no_leak, "Leave out the leak", NULL},
        {0},
    };
    g_autoptr(GError) error = NULL;
    g_autoptr(GOptionContext) context = g_option_context_new("[OUT.database]");
    rl_init_locale();
    g_option_context_add_main_entries(context, entries, NULL);
    if (g_option_context_parse(context, &argc, &argv, &error) &&
        (shape = rl_parse_choice("--shape", shape_word, rl_shape_words, RL_SHAPE_GLES, &error)) >=
            0 &&
        rl_simulate_file(&(RlSimulation){(RlShape)shape, (guint32)seed, (guint64)MAX(calls, 1),
                                         MAX(tick_ns, 1), slower, sleeper, loader,
                                         (guint)MAX(lost_exits, 0), no_stutter, no_leak},
                         argv[1], &error))
        return EXIT_SUCCESS;
    g_printerr("%s\n", error->message);
    return EXIT_FAILURE;
}
