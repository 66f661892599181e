/* Recordings made with uftrace's other options, and of other languages. */
#include "uftrace-recording.h"

static void check(const char *outline, const char *notices)
{
    g_autoptr(RlCapture) capture = open_recording("run");
    assert_outline(capture, RL_MS, outline);
    assert_notices(capture, notices);
}

static void test_depth_past_1024(void)
{
    record((Setup){0}, "+m [2100 +w] [2100 -w] -m $", NULL);
    g_autoptr(RlCapture) capture = open_recording("run");
    assert_notices(capture, "");
    g_assert_cmpuint(capture->n_calls, ==, 2101);
    g_assert_cmpuint(capture->n_unfinished, ==, 0);
}

static void test_depth_limit(void)
{
    record((Setup){0}, "[4000 +w] [4000 -w] $", NULL);
    g_autoptr(RlCapture) capture = open_recording("run");
    assert_notices(capture, "depth-limit=1");
}

static void test_estimated_returns(void)
{
    record((Setup){.features = UFTRACE_ESTIMATES}, "+m +w o . . . -w . . i . +w -w -m $", NULL);
    check("main[0,13]{work[1,10]{linux:schedule[2,9]}work[11,12]}", "estimated-returns=4");
}

static void test_tracing_off(void)
{
    record((Setup){.options = "-T work@trace_off"}, "+m (w . . +w -w -w -m $", NULL);
    check("main[0,7]{work[4,6]!{work[4,5]}}", "no-entry=1 tracing-off=1");
    record((Setup){.options = "--disable"}, "(m +w -w -m $", NULL);
    check("main[0,2]!{work[0,1]}", "tracing-off=1");
}

static void test_a_child_inherits_calls(void)
{
    record((Setup){0}, "(m (w -w -m $", NULL);
    assert_prints("echo 'FORK timestamp=1.0 pid=7 ppid=6' >>run/task.txt", "");
    check("main[0,1]{work[0,0]}", "");
}

static void write_calls(const guint64 *addresses, guint count)
{
    GString *records = g_string_new(NULL);
    for (guint i = 0; i < 2 * count; i++)
        put_call(records, RL_SECOND + (guint64)i * RL_MS, i % 2 != 0, 0, addresses[i / 2]);
    write_part("7.dat", records);
}

static void test_python_and_rust(void)
{
    record((Setup){0}, "[6 .] $", NULL);
    write_calls((const guint64[]){2, 0x1108, 0x1208}, 3);
    write_part("python.fake.sym", g_string_new("1 T frame\n2 P builtins.sum\n3 ? __sym_end\n"));
    write_part(
        "p.sym",
        g_string_new("100 t _ZN1r5twice17h5f1c0a9be3d24477E\n200 t _RINvC1r5twicelE\n300 ? end\n"));
    check("builtins.sum[0,1]r::twice[2,3]r::twice[4,5]", "");
}

static void test_libraries_reuse_addresses(void)
{
    record((Setup){0}, "[6 .] $", NULL);
    write_calls((const guint64[]){0x5108, 0x5108, 0x5108}, 3);
    write_part("a.sym", g_string_new("100 T a\n200 ? end\n"));
    write_part("b.sym", g_string_new("1100 T b\n1200 ? end\n"));
    assert_prints("printf 'DLOP timestamp=1.00%s000000 tid=7 sid=a base=%s libname=\"/%s\"\\n' "
                  "0 5000 a 2 4000 b 4 5000 a >>run/task.txt",
                  "");
    check("a[0,1]b[2,3]a[4,5]", "");
}

/* The child, 7, inherits "a" and then loads "b", while its parent and its sibling load "c". */
static void test_each_process_has_its_libraries(void)
{
    record((Setup){0}, "[6 .] $", NULL);
    write_calls((const guint64[]){0x5108, 0x5108}, 2);
    write_part("a.sym", g_string_new("100 T a\n200 ? end\n"));
    write_part("b.sym", g_string_new("100 T b\n200 ? end\n"));
    write_part("c.sym", g_string_new("100 T c\n200 ? end\n"));
    write_part("task.txt",
               g_string_new("SESS timestamp=0.1 pid=6 sid=a exename=\"/p\"\n"
                            "DLOP timestamp=0.2 tid=6 sid=a base=5000 libname=\"/a\"\n"
                            "FORK timestamp=0.3 pid=7 ppid=6\n"
                            "DLOP timestamp=0.4 tid=6 sid=a base=5000 libname=\"/c\"\n"
                            "FORK timestamp=0.5 pid=9 ppid=6\n"
                            "DLOP timestamp=1.001500000 tid=7 sid=a base=5000 libname=\"/b\"\n"
                            "DLOP timestamp=1.001600000 tid=9 sid=a base=5000 libname=\"/c\"\n"));
    GString *end = g_string_new(NULL);
    put_perf(end, '$', 9, 2 * RL_SECOND);
    write_part("perf-cpu1.dat", end);
    check("a[0,1]b[2,3]", "");
}

/* With a table of symbols for each exec, this would take 400 MB. */
static void test_execs_share_symbols(void)
{
    if (skip_without_memory_limits())
        return;
    record((Setup){0}, "$", NULL);
    GString *symbols = g_string_new(NULL), *tasks = g_string_new(NULL);
    GString *records = g_string_new(NULL);
    for (guint i = 0; i < 8000; i++)
        g_string_append_printf(symbols, "%x T f%u\n", i, i);
    for (guint i = 0; i < 1000; i++) {
        g_autofree char *map = g_strdup_printf("sid-%u.map", i);
        write_part(map, g_string_new("1000-2000 r-xp 0 00:00 0 /p\n"));
        g_string_append_printf(tasks, "SESS timestamp=%u.0 pid=7 sid=%u exename=\"/p\"\n", i + 1,
                               i);
        put_call(records, (guint64)(i + 1) * RL_SECOND, FALSE, 0, 0x1000 + i);
        put_call(records, (guint64)(i + 1) * RL_SECOND + RL_MS, TRUE, 0, 0x1000 + i);
    }
    write_part("p.sym", symbols);
    write_part("task.txt", tasks);
    write_part("7.dat", records);
    assert_prints("ulimit -d 100000; rankline-cli stats run --csv | grep -c '^\"f[0-9]'", "1000");
}

int main(int argc, char **argv)
{
    test_init(&argc, &argv);
    g_test_add_func("/uftrace-options/depth", test_depth_past_1024);
    g_test_add_func("/uftrace-options/depth-limit", test_depth_limit);
    g_test_add_func("/uftrace-options/estimated-returns", test_estimated_returns);
    g_test_add_func("/uftrace-options/tracing-off", test_tracing_off);
    g_test_add_func("/uftrace-options/fork", test_a_child_inherits_calls);
    g_test_add_func("/uftrace-options/languages", test_python_and_rust);
    g_test_add_func("/uftrace-options/dlopen", test_libraries_reuse_addresses);
    g_test_add_func("/uftrace-options/dlopen-after-fork", test_each_process_has_its_libraries);
    g_test_add_func("/uftrace-options/many-execs", test_execs_share_symbols);
    return g_test_run();
}
