/* The window in a container with little memory. Files stand in for the kernel's. */
#include <sys/resource.h>

#include "shell.h"
#include "window-driver.h"

#define CONTAINER_KIB 131072

static void test_refuses_and_lives_on(void)
{
    if (skip_without_memory_limits())
        return;
    assert_prints("ulimit -Sd hard; rankline-simulate --calls 200000 >small &&"
                  "rankline-simulate --calls 10000000 --tick 1 >large && echo written",
                  "written");
    g_autofree char *large = test_path("large", NULL);
    g_autofree char *small = test_path("small", NULL);
    g_autoptr(GFile) file = g_file_new_for_path(small);
    RlWindow *window = driver_open(large);
    WAIT_FOR(shows_text(window, "not enough memory"));
    /* This window may hold the large one's beginning, and then the small one gets another. */
    rl_window_open(window, file, NULL);
    RlWindow *newest = RL_WINDOW(newest_window());
    WAIT_FOR(scene_of(newest) && g_str_equal(scene_of(newest)->data->title, "small"));
    driver_settle(newest);
    if (newest != window)
        driver_close(newest);
    struct rusage usage;
    g_assert_cmpint(getrusage(RUSAGE_SELF, &usage), ==, 0);
    g_assert_cmpint(usage.ru_maxrss, <, CONTAINER_KIB * 5 / 4); /* with the libraries' code */
    driver_close(window);
}

static void run_on(const char *root, const char *script)
{
    int status;
    g_assert_true(g_spawn_sync(NULL, (char **)(const char *[]){"sh", "-ec", script, root, NULL},
                               NULL, G_SPAWN_SEARCH_PATH, NULL, NULL, NULL, NULL, &status, NULL));
    g_assert_cmpint(status, ==, 0);
}

int main(int argc, char **argv)
{
    g_autofree char *root = g_dir_make_tmp("rankline-test-XXXXXX", NULL);
    run_on(root, "cd \"$0\"; mkdir -p proc/self sys/fs/cgroup; echo 0::/ >proc/self/cgroup;"
                 "echo $((" G_STRINGIFY(CONTAINER_KIB) " * 1024)) >sys/fs/cgroup/memory.max");
    g_setenv("RL_CGROUP_ROOT", root, TRUE);
    driver_init(&argc, &argv);
    run_on(root, "rm -r \"$0\"");
    g_test_add_func("/memory/refuses-and-lives-on", test_refuses_and_lives_on);
    return g_test_run();
}
