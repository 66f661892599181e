/* What a Perfetto trace can lose: no call is invented, and the gate does not judge. */
#include "perfetto-script.h"
#include "shell.h"

static void test_losses(void)
{
    /* The end at 6 is not that of "a". */
    check(START BEGIN(0, "a") BEGIN(1, "b")
              END(2) "1{10=1 42=1}" BEGIN(4, "c") "1{10=1 13=1 59{11{11=7}}}" END(6) BEGIN(7, "d")
                  END(8),
          "a[0,2]!{b[1,2]}d[7,8]", NULL, "surplus-exit=1 lost-packets=1 lost-state=1");
    check_refused(BEGIN(0, "a") END(1), "clear_period_ms");
    check("1{10=1 13=2 42=1 60{1=8 2'Early'}}" START EVENT(0, "9=1 23'a' 11=8")
              EVENT(1, "9=2 11=8"),
          "a[0,1]", "Early", "");
}

static void test_every_track_of_a_writer(void)
{
    check(START "1{10=1 60{1=9 4{1=10 2=12}}}" BEGIN(0, "a") EVENT(1, "9=1 23'b' 11=8")
              EVENT(2, "9=1 23'c' 11=9") START END(90) EVENT(91, "9=2 11=8") EVENT(92, "9=2 11=9"),
          "a[0,2]! | c[2,2]! | b[1,2]!", NULL, "surplus-exit=3 lost-packets=1");
}

static void test_dropped_bundles(void)
{
    check("1{10=2 1{" MARKER(1, 20, "B|20|short") "}} 1{10=2 42=1 1{10=899 " MARKER(900, 20,
                                                                                    "E") "}}",
          "short[0,0]!", NULL, "lost-packets=1");
    check("1{10=2 1{" MARKER(1, 20, "B|20|short") "}} 1{10=2 42=1 1{" MARKER(900, 20, "E") "}}",
          "short[0,0]!", NULL, "lost-packets=1");
    /* CPU 0 never writes again, so its share of the loss is unknown. */
    check("1{10=2 1{" MARKER(1, 20, "B|20|short") "}} 1{10=2 42=1 1{1=1 10=0 " MARKER(900, 20,
                                                                                      "E") "}}",
          "short[0,0]!", NULL, "lost-packets=1");
    /* What was lost was no bundle of this CPU's. */
    check("1{10=2 1{" MARKER(1, 20, "B|20|long") "}} 1{10=2 42=1 1{10=1 " MARKER(900, 20, "E") "}}",
          "long[0,899]", NULL, "lost-packets=1");
}

static void test_wrapped_bundles(void)
{
    check("1{10=2 42=1 1{10=1 " MARKER(2, 20, "B|20|short") MARKER(45, 20, "E")
              MARKER(60, 20, "B|20|short") "}}"
                                           "1{10=2 1{1=1 9=50 " MARKER(61, 20, "E") "}}",
          "short[0,1]", NULL, "buffer-full=1");
    check("1{10=2 42=1 1{10=0 " MARKER(2, 20, "B|20|a") "}} 1{10=2 1{10=2 " MARKER(5, 20, "E") "}}",
          "a[0,3]", NULL, "");
}

/* Gates a healthy trace against the same with `tail` in place of its statistics. `cause` is NULL
 * if it must pass. */
static void check_gate(const char *tail, gsize cut_bytes, const char *cause)
{
    const char *const names[] = {"before", "after"};
    for (guint side = 0; side < 2; side++) {
        g_autoptr(GString) script = g_string_new("1{10=9 33{}}" START);
        for (guint i = 0; i < 100; i++)
            g_string_append_printf(
                script, "1{10=1 8=%u000 11{9=1 23'draw'}} 1{10=1 8=%u900 11{9=2}}", i, i);
        g_autoptr(GString) trace =
            encode(g_string_append(script, side ? tail : "1{10=9 35{1{}}}")->str);
        g_free(test_path(names[side], g_string_truncate(trace, trace->len - side * cut_bytes)));
    }
    if (cause)
        assert_fails(
            "rankline-cli diff before after --fail-above 5 2>&1 | grep -A9 'too damaged' >&2", 1,
            cause);
    else
        assert_prints("rankline-cli diff before after --fail-above 5", "draw");
}

static void test_gate(void)
{
    check_gate("1{10=9 35{1{} 15=1}}", 0, NULL);
    check_gate("1{10=9 35{1{}}}", 2, "end before all their events");
    check_gate("", 0, "end before all their events");
    check_gate("1{10=9 35{15=2}}", 0, "end before all their events");
    check_gate("1{10=9 35{1{3=1}}}", 0, "filled up");
    check_gate("1{10=9 35{1{18=1}}}", 0, "filled up");
    check_gate("1{10=1 42=1} 1{10=9 35{}}", 0, "lost packets");
    check_gate("1{10=2 13=2 8=1 11{9=1}} 1{10=9 35{}}", 0, "depend on others");
    check_gate("1{10=2 8=1 58=200 11{9=1}} 1{10=9 35{}}", 0, "not tied");
    check_gate("1{10=2 11'\x08'} 1{10=9 35{}}", 0, "unreadable");
}

static void test_real_traces(void)
{
    if (!have_samples())
        return;
#define GATE(name)                                                                                 \
    "cd \"$RL_SAMPLES/recordings/perfetto\" && rankline-cli diff " name " " name " --fail-above 5"
    assert_prints(GATE("sdk-frames.pftrace"), "eglSwapBuffers");
    assert_prints(GATE("sdk-gpu-atrace.pftrace"), "eglSwapBuffers");
    assert_prints(GATE("chromium.pftrace.gz"), "RunTask");
    assert_fails(GATE("sdk-cut-off.pftrace"), 1, "too damaged");
    assert_fails(GATE("sdk-ring-wrapped.pftrace"), 1, "too damaged");
}

int main(int argc, char **argv)
{
    test_init(&argc, &argv);
    g_test_add_func("/perfetto-losses/losses", test_losses);
    g_test_add_func("/perfetto-losses/every-track-of-a-writer", test_every_track_of_a_writer);
    g_test_add_func("/perfetto-losses/dropped-bundles", test_dropped_bundles);
    g_test_add_func("/perfetto-losses/wrapped-bundles", test_wrapped_bundles);
    g_test_add_func("/perfetto-losses/gate", test_gate);
    g_test_add_func("/perfetto-losses/real-traces", test_real_traces);
    return g_test_run();
}
