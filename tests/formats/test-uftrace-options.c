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
    return g_test_run();
}
