/* Comparing costs what the input holds, however it is shaped. */
#include "shell.h"

/* Spelt out, the paths take 200 MB. */
static void test_long_names_by_path(void)
{
    if (skip_without_memory_limits())
        return;
    g_autofree char *argument = g_strnfill(500, 'T');
    g_autoptr(GString) text = g_string_new(NULL);
    for (int stack = 0; stack < 20; stack++) {
        for (int rank = 0; rank < 200; rank++)
            g_string_append_printf(text, "%sf%d<%s>", rank ? ";" : "", (stack + rank) % 20,
                                   argument);
        g_string_append(text, " 100\n");
    }
    g_free(test_path("long", text));
    assert_prints(
        "ulimit -d 100000; rankline-cli diff --by-path long long | grep -c 'No share changed'",
        "1");
}

/* Each frame starts a thread, which works for `us` then and again 500 frames later, and another
 * that spends a hundred frames in one call. */
static void write_short_threads(const char *name, int us)
{
    static const char event[] = "{\"ph\":\"X\",\"tid\":%d,\"ts\":%d,\"dur\":%d,\"name\":\"%s\"},\n";
    g_autoptr(GString) text = g_string_new("[");
    for (int frame = 0; frame < 1000; frame++) {
        g_string_append_printf(text, event, 1, 1000 * frame, 900, "draw");
        g_string_append_printf(text, event, 1, 1000 * frame + 900, 100, "eglSwapBuffers");
        g_string_append_printf(text, event, 2 + frame, 1000 * frame + 10, us, "job");
        g_string_append_printf(text, event, 5000 + frame, 1000 * frame, 100000 + us, "long");
        if (frame >= 500)
            g_string_append_printf(text, event, 2 + frame - 500, 1000 * frame + 10, us, "job");
    }
    g_free(test_path(name, text));
}

static void test_idle_threads_are_counted(void)
{
    write_short_threads("before", 100);
    write_short_threads("after", 300);
    assert_prints(
        "rankline-cli diff before after --csv | grep '^\"\\(job\\|long\\)' | sort | cut -d, -f2,3 | xargs",
        "150060,450160 95234234,95414414");
}

int main(int argc, char **argv)
{
    test_init(&argc, &argv);
    g_test_add_func("/cost/long-names-by-path", test_long_names_by_path);
    g_test_add_func("/cost/idle-threads-are-counted", test_idle_threads_are_counted);
    return g_test_run();
}
