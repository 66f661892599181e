#include "shell.h"

#include <sys/wait.h>

void run_clear(Run *run)
{
    g_free(run->out);
    g_free(run->err);
}

gboolean skip_without_memory_limits(void)
{
    const char *why = g_getenv("RL_SANITIZED")  ? "A sanitizer cannot run under a limit on memory"
                      : g_getenv("RL_EMULATED") ? "A limit on memory would bind the emulator"
                                                : NULL;
    if (why)
        g_test_skip(why);
    return why != NULL;
}

Run run_shell(const char *script)
{
    g_autofree char *folder = test_path("", NULL);
    g_autofree char *path = g_strconcat(g_getenv("RL_PROGRAMS"), ":", g_getenv("PATH"), NULL);
    g_auto(GStrv) environment = g_environ_setenv(g_get_environ(), "PATH", path, TRUE);
    environment = g_environ_unsetenv(environment, "DISPLAY");
    Run run = {0};
    g_assert_true(g_spawn_sync(
        folder, (char **)(const char *[]){"bash", "-o", "pipefail", "-c", script, NULL},
        environment, G_SPAWN_SEARCH_PATH, NULL, NULL, &run.out, &run.err, &run.status, NULL));
    g_assert_true(WIFEXITED(run.status));
    run.status = WEXITSTATUS(run.status);
    return run;
}

void assert_prints(const char *script, const char *expected)
{
    g_auto(Run) run = run_shell(script);
    if (run.status != 0)
        g_error("%s: status %d: %s", script, run.status, run.err);
    assert_contains(run.out, expected);
}

void assert_fails(const char *script, int status, const char *message)
{
    g_auto(Run) run = run_shell(script);
    assert_contains(run.err, message);
    g_assert_cmpint(run.status, ==, status);
}
