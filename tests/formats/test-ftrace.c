#include "support.h"

#define MARK ": tracing_mark_write: "

static void assert_ftrace(const char *text, gint64 unit, const char *calls, const char *notices)
{
    g_autoptr(RlCapture) capture = load_text(text);
    assert_outline(capture, unit, calls);
    assert_notices(capture, notices);
}

static void test_markers(void)
{
    g_autoptr(RlCapture) capture = load_text(
        "TRACE:\n# tracer: nop\n"
        "  <idle>-0     [001] d..2  0.5: sched_switch: prev_comm=x next_comm=real name next_pid=19 next_prio=120\n"
        " irq/3-A: [1] s-12  (   10) [000] ...1  7.000001: tracing_mark_write: B|10|draw|more\r\n"
        "   <...>-19 (-----) [001] d...1. 7.000002: tracing_mark_write: B|10|wait\n"
        "   <...>-19 [001] 7.000003: 0: S|10|load|5\n"
        "   <...>-19 [001] 7.000004: 0: E|10\n"
        " irq/3-A: [1] s-12 [000] 7.000005: 0: C|10|queue|-4\n"
        " irq/3-A: [1] s-12 [000] 7.000006: 0: F|10|load|5\n"
        " irq/3-A: [1] s-12 [000] 7.000007: 0: E\n"
        "   dummy-0000  [000] 0.0: 0: trace_event_clock_sync: parent_ts=0.0\n");
    assert_outline(capture, RL_US, "draw|more[0,6] | wait[1,3] | load[2,5]");
    assert_notices(capture, "not-shown=1");
    g_assert_cmpstr(rl_capture_track(capture, 0)->name, ==, "irq/3-A: [1] s (12)");
    g_assert_cmpstr(rl_capture_track(capture, 1)->name, ==, "real name (19)");
    g_assert_cmpfloat(((const RlSeries *)capture->facts->series->pdata[0])->lowest, ==, -4);
}

static void test_layouts(void)
{
    /* What comes before and after the last digit of the time, in microseconds. */
    static const char *const layouts[][2] = {
        {"  gl-2 io-40 [001] 9.00000", ": print:                tracing_mark_write: "},
        {"  gl-2 io-40 [001] 9.00000", ": print:                0xffffffff8114: "},
        {"  gl-2 io-40 [001] .... 9.00000", ": tracing_mark_write.llvm.123: "},
        {"  gl-2 io-40 [001] .... 9.00000", ": tracing_mark_write+0x8d/0x100: "},
        {"  gl-2 io-40 [001] 9.00000", ": (+40)    print:                tracing_mark_write: "},
        {" gl-2 io-40       1..... 20615", "us#" MARK},
        {" gl-2 io-40      12dNh2.     ", "us " MARK},
        {" gl-2 io-40     0d..2.   9.00000", "000: print:                tracing_mark_write: "},
        {"[2026-03-02 10:15:01.123] gl-2 io-40 [001] .... 9.00000", MARK},
        {"10:15:01.123 ->          gl-2 io-40 [001] .... 9.00000", MARK},
        {"gpu:  gl-2 io-40     0d..2.   9.00000", MARK},
        {"a_long_buffer: gl-2 io-40 [001] 9.00000", MARK},
        {"10:15:01 gl-2 io-40 [001] 9.00000", MARK},
        {"gpu:          gl-2 io-40    [001] 9.00000", MARK},
        {"[   12.345678]  gl-2 io-40      0....    1", "us+" MARK},
    };
    for (gsize i = 0; i < G_N_ELEMENTS(layouts); i++) {
        g_autofree char *text = g_strdup_printf("%s1%sB|40|draw\n%s5%sE|40\n", layouts[i][0],
                                                layouts[i][1], layouts[i][0], layouts[i][1]);
        g_autoptr(RlCapture) capture = load_text(text);
        assert_outline(capture, RL_US, "draw[0,4]");
        assert_notices(capture, "");
        g_assert_cmpstr(rl_capture_track(capture, 0)->name, ==, "gl-2 io (40)");
    }
}

static void test_shortened_name(void)
{
    g_autoptr(RlCapture) capture = load_text(
        "render l-4  0.....  1.0: print: tracing_mark_write: B|4|draw\n"
        "  <idle>-0  0d..2.  2.0: sched_switch: swapper/0:0 [120] R ==> render loop:4 [120]\n");
    g_assert_cmpstr(rl_capture_track(capture, 0)->name, ==, "render loop (4)");
}

static void test_counter_clock(void)
{
    assert_ftrace("<...>-4 [000] ..... 3" MARK "B|4|a\n<...>-4 [000] ..... 8" MARK "E\n", 1,
                  "a[0,5]", "unknown-clock=2");
    assert_ftrace("<...>-4   0.....    3" MARK "B|4|a\n<...>-4   0.....    8" MARK "E\n", 1,
                  "a[0,5]", "unknown-clock=2");
}

static void test_async(void)
{
    g_autoptr(RlCapture) capture = load_text("t-4 [000] 1.0" MARK "G|4|Uploads|atlas|9\n"
                                             "t-4 [000] 2.0" MARK "G|4|Uploads|mesh|10\n"
                                             "u-5 [000] 3.0" MARK "H|4|Uploads|9\n"
                                             "t-4 [000] 4.0" MARK "N|4|Uploads|done\n"
                                             "t-4 [000] 5.0" MARK "H|4|Uploads|mesh|10\n");
    assert_outline(capture, RL_SECOND, "atlas[0,2] | mesh[1,4]");
    g_assert_cmpstr(rl_capture_track(capture, 0)->name, ==, "Uploads (4)");
    g_assert_cmpuint(rl_capture_track(capture, 0)->instants.length, ==, 1);
    assert_ftrace("t-4 [000] 1.0" MARK "S|4|lock|0\nt-4 [000] 2.0" MARK "S|4|lock|0\n"
                  "t-4 [000] 3.0" MARK "F|4|lock|0\n",
                  RL_SECOND, "lock[0,2]", "");
}

/* The thread's first E and second B were on CPU 0, and are overwritten. */
static void test_wrapped(void)
{
    static const char *const losses[] = {"##### CPU 0 buffer started ####",
                                         "CPU:0 [EVENTS DROPPED]", "CPU:0 [42 EVENTS DROPPED]",
                                         "CPU:0 [LOST 42 EVENTS]"};
    for (gsize i = 0; i < G_N_ELEMENTS(losses); i++) {
        g_autofree char *text = g_strconcat(
            "# entries-in-buffer/entries-written: 7/49   #P:2\n"
            "t-4 [001] 1.0" MARK "B|4|a\nt-4 [001] 2.0" MARK "S|4|s|1\nt-4 [001] 9.0" MARK "E\n",
            losses[i],
            "\nt-4 [000] 10.0" MARK "E\nt-4 [000] 10.0" MARK "F|4|s|1\n"
            "t-4 [000] 11.0" MARK "B|4|a\nt-4 [001] 12.0" MARK "E\n",
            NULL);
        assert_ftrace(text, RL_SECOND, "a[0,1]", "lost-events=1");
        /* A web page has no-break spaces. */
        g_auto(GStrv) words = g_strsplit(text, " ", -1);
        g_autofree char *copied = g_strjoinv("\xc2\xa0", words);
        assert_ftrace(copied, RL_SECOND, "a[0,1]", "lost-events=1");
    }
    assert_ftrace("# entries-in-buffer/entries-written: 3/90   #P:1\n"
                  "t-4 [000] 1.0" MARK "E\nt-4 [000] 2.0" MARK "B|4|a\nt-4 [000] 3.0" MARK "E\n",
                  RL_SECOND, "a[0,1]", "lost-events=1");
    assert_ftrace("# entries-in-buffer/entries-written: 2/2   #P:1\n"
                  "t-4 [000] 2.0" MARK "B|4|a\nt-4 [000] 3.0" MARK "E\n",
                  RL_SECOND, "a[0,1]", "");
}

static void test_loss_in_the_middle(void)
{
    assert_ftrace("t-4 [000] 0.0" MARK "B|4|a\nt-4 [000] 1.0" MARK "S|4|s|1\n"
                  "t-4 [000] 1.0" MARK "B|4|b\nt-4 [000] 2.0" MARK "E\n"
                  "t-4 [001] 3.0" MARK "B|4|c\nt-4 [001] 7.0" MARK "E\n"
                  "CPU:0 [LOST 9 EVENTS]\n"
                  "t-4 [000] 8.0" MARK "B|4|d\nt-4 [000] 9.0" MARK "E\n"
                  "t-4 [000] 10.0" MARK "E\nt-4 [000] 11.0" MARK "F|4|s|1\n",
                  RL_SECOND, "a[0,2]!{b[1,2]}d[8,9] | s[1,2]!", "lost-events=1");
}

static void test_pages(void)
{
    static const char *const wrappers[] = {
        "  <script class=\"trace-data\" type=\"application/text\">\n# tracer: nop\n"
        "t-4 [000] 1.0" MARK "B|4|say \"a\"\nt-4 [000] 2.0" MARK "E\n"
        "t-4 [000] 3.0" MARK "B|4|b\nt-4 [000] 4.0" MARK "E  </script>\n",
        "  <script>\n  var linuxPerfData = \"\\\n# tracer: nop\\n\\\n"
        "t-4 [000] 1.0" MARK "B|4|say \\\"a\\\"\\n\\\nt-4 [000] 2.0" MARK "E\\n\\\r\n"
        "t-4 [000] 3.0" MARK "B|4|b\\n\\\nt-4 [000] 4.0" MARK "E\\n\";\n  </script>\n",
    };
    for (gsize i = 0; i < 2 * G_N_ELEMENTS(wrappers); i++) {
        g_autoptr(GString) page = g_string_new("<!DOCTYPE html>\n<html><head><script>\n");
        while (page->len < (i % 2 ? 300 * 1024 : 100))
            g_string_append(page,
                            "// x-9 [000] 0.5" MARK "B|9|example\non('tracing_mark_write');\n");
        g_string_append(page, "</script></head><body>\n");
        if (i % 2)
            assert_refused(page->str, page->len, "holds no systrace data");
        g_string_append_printf(page, "%s</body></html>\n", wrappers[i / 2]);
        assert_ftrace(page->str, RL_SECOND, "say \"a\"[0,1]b[2,3]", "");
    }
}

int main(int argc, char **argv)
{
    test_init(&argc, &argv);
    g_test_add_func("/ftrace/markers", test_markers);
    g_test_add_func("/ftrace/layouts", test_layouts);
    g_test_add_func("/ftrace/shortened-name", test_shortened_name);
    g_test_add_func("/ftrace/counter-clock", test_counter_clock);
    g_test_add_func("/ftrace/async", test_async);
    g_test_add_func("/ftrace/wrapped", test_wrapped);
    g_test_add_func("/ftrace/loss-in-the-middle", test_loss_in_the_middle);
    g_test_add_func("/ftrace/pages", test_pages);
    return g_test_run();
}
