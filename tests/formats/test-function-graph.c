#include <rankline/analysis/compare.h>
#include <rankline/capture/roles.h>
#include <rankline/findings/findings.h>
#include <yajl/yajl_tree.h>

#include "support.h"

#define HEADER "# tracer: function_graph\n#\n"
#define RULE " ------------------------------------------\n"

static void assert_graph(const char *text, const char *calls, const char *notices)
{
    g_autoptr(RlCapture) capture = load_text(text);
    g_assert_cmpstr(capture->facts->format, ==, "function-graph");
    assert_outline(capture, RL_US, calls);
    assert_notices(capture, notices);
}

static void assert_tracks(const RlCapture *capture, const char *expected)
{
    g_autoptr(GString) names = g_string_new(NULL);
    for (guint32 track = 0; track < capture->tracks->len; track++)
        g_string_append_printf(names, "%s%s", track ? ", " : "",
                               rl_capture_track(capture, track)->name);
    g_assert_cmpstr(names->str, ==, expected);
}

static void test_any_columns(void)
{
    static const struct {
        const char *time, *duration, *body;
    } lines[] = {
        {"   44.000100", "             ", "outer.isra.0() {"},
        {"   44.000110", "  ==========>", NULL},
        {"   44.000110", "+ 20.000 us  ", "  inner [brd]();"},
        {"   44.002100", "# 2000.000 us", "}"},
    };
    enum {
        TIME = 1,
        CPU = 2,
        TASK = 4,
        FLAGS = 8,
        DURATION = 16
    };
    for (guint columns = 0; columns < 2 * DURATION; columns++) {
        g_autoptr(GString) text =
            g_string_new(columns & ~(guint)FLAGS && columns % 3 ? "" : HEADER);
        for (gsize i = 0; i < G_N_ELEMENTS(lines); i++) {
            if (columns & TIME)
                g_string_append_printf(text, "%s |  ", lines[i].time);
            g_string_append(text, columns & CPU ? " 1) " : "");
            g_string_append(text, columns & TASK ? " a) |-1-154   | " : "");
            g_string_append(text, columns & FLAGS ? " d..2. | " : "");
            if (columns & DURATION)
                g_string_append_printf(text, "%s |  ", lines[i].duration);
            g_string_append_printf(text, "%s\n (Overruns: 0)\n",
                                   lines[i].body        ? lines[i].body
                                   : columns & DURATION ? ""
                                                        : "==========>");
        }
        g_test_message("%s", text->str);
        g_autoptr(RlCapture) capture = load_text(text->str);
        const gboolean measured = (columns & DURATION) != 0, timed = measured && columns & TIME;
        assert_outline(capture, RL_US,
                       timed      ? "outer.isra.0[0,2000]{inner [brd][10,30]}"
                       : measured ? "outer.isra.0[0,2000]{inner [brd][0,20]}"
                                  : "outer.isra.0[0,0]{inner [brd][0,0]}");
        g_assert_cmpint(capture->facts->positions == RL_POSITIONS_ESTIMATED, ==,
                        measured && !timed);
        g_assert_cmpint(capture->facts->tick_ns > 0, ==, measured);
        assert_notices(capture, timed ? "" : measured ? "no-timestamps=2" : "no-durations=2");
    }
}

static void test_latency_tracer(void)
{
    assert_graph("# tracer: irqsoff\n"
                 "        3 us |   0)   bash-1507    |  d..1 |               |  lock() {\n"
                 "        4 us |   0)   bash-1507    |  d..1 |   2.000 us    |    spin();\n"
                 "        9 us |   0)   bash-1507    |  d..1 |   6.000 us    |  }\n"
                 " => lock\n",
                 "lock[0,6]{spin[1,3]}", "");
    assert_graph("  48875555 us |  sleep();\n", "sleep[0,48875555]", "no-timestamps=1");
}

static void test_arguments(void)
{
    static const char *const forms[][3] = {
        {"f() {", "} /* f = -22 */", "{\"ret\":\"-22\"}"},
        {"f() {", "} /* f ret=-22 */", "{\"ret\":\"-22\"}"},
        {"f(); /* = 0x0 */", NULL, "{\"ret\":\"0x0\"}"},
        {"f(); /* ret=0x0 */", NULL, "{\"ret\":\"0x0\"}"},
        {"f() { /* <-g+0x6c/0xb0 */", "}", "{\"caller\":\"g+0x6c/0xb0\"}"},
        {"f(a=0x1); /* <-g+0x6c/0xb0 ret=0x1 */", NULL,
         "{\"args\":\"a=0x1\",\"caller\":\"g+0x6c/0xb0\",\"ret\":\"0x1\"}"},
        {"f(a=(\"), b=2) {", "} /* f ret=3 */", "{\"args\":\"a=(\\\"), b=2\",\"ret\":\"3\"}"},
        {"f(); (0) (ret=-11)", NULL, "{\"ret\":\"-11\"}"},
        {"f() /* <-g */ {", "} /* f */ (ret=0x20)", "{\"caller\":\"g\",\"ret\":\"0x20\"}"},
        {"f() { (0)", "} /* f */ (0)", NULL},
    };
    for (gsize i = 0; i < G_N_ELEMENTS(forms); i++) {
        g_autofree char *text = forms[i][1] ? g_strdup_printf(" 0)   |  %s\n 0) 5.000 us |  %s\n",
                                                              forms[i][0], forms[i][1])
                                            : g_strdup_printf(" 0) 5.000 us |  %s\n", forms[i][0]);
        g_autoptr(RlCapture) capture = load_text(text);
        assert_outline(capture, RL_US, "f[0,5]");
        g_autofree char *args = rl_call_args(capture, (RlCallRecord){0, 0});
        g_assert_cmpstr(args, ==, forms[i][2]);
    }
}

/* CPU 0's first switch comes only after its task has gone on elsewhere. */
static void test_tasks_from_switches(void)
{
    g_autoptr(RlCapture) capture =
        load_text(" 0)               |  move() {\n"
                  " 1)   1.000 us    |  idle();\n" RULE " 1)    <idle>-0    =>   a => b-7   \n" RULE
                  "\n 1)   9.000 us    |  } /* move */\n"
                  " 2)   2.000 us    |  alone();\n"
                  " 0)    a => b-7    =>    <idle>-0   \n"
                  " 0)   3.000 us    |  idle();\n");
    assert_outline(capture, RL_US, "move[0,9] | idle[0,1] | alone[0,2] | idle[0,3]");
    assert_tracks(capture, "a => b (7), <idle> (CPU 1), task on CPU 2, <idle> (CPU 0)");

    static const char mixed[] = "  1.000 us |  f();\n 0)  a-1  =>  b-2\n 1)  c-3  =>  d-4\n";
    assert_refused(mixed, strlen(mixed), "funcgraph-proc");
}

static void test_interrupts(void)
{
    /* At the depth of a call that is about to end: inside its duration, and after it. */
    assert_graph(" 0)            |  a() {\n 0)  1.000 us  |    b();\n 0)  5.000 us  |  irq();\n"
                 " 0)  9.000 us  |  }\n",
                 "a[0,9]{b[0,1]irq[1,6]}", "no-timestamps=3");
    assert_graph(" 0)            |  a() {\n 0)  1.000 us  |    b();\n 0)  5.000 us  |  irq();\n"
                 " 0)  2.000 us  |  }\n",
                 "a[0,2]{b[0,1]}irq[2,7]", "no-timestamps=3");
    /* Before the entry of the call that it is part of. */
    assert_graph(" 0)            |  a() {\n 0)  5.000 us  |      irq();\n 0)  6.000 us  |    b();\n"
                 " 0)  7.000 us  |  }\n",
                 "a[0,7]{b[0,6]{irq[0,5]}}", "no-timestamps=3");
}

static void test_durations_are_kept(void)
{
    assert_graph(" 1.000000 |  0)            |  a() {\n"
                 " 1.000008 |  0)  4.000 us  |    b();\n"
                 " 1.000009 |  0)  3.000 us  |    c();\n"
                 " 1.000012 |  0) 10.000 us  |  }\n"
                 " 1.000009 |  0)  1.000 us  |  d();\n",
                 "a[0,10]{b[3,7]c[7,10]}d[10,11]", "");
    /* Seven digits leave the caller shorter than its callees. */
    g_autoptr(RlCapture) capture =
        load_text(" 0)              |  a() {\n 0) $ 2000000 us |    b();\n"
                  " 0)   0.500 us   |    c();\n 0) $ 2000000 us |  }\n");
    assert_outline(capture, 100, "a[0,20000005]{b[0,20000000]c[20000000,20000005]}");
    assert_graph(" 0)  |  a() {\n 0) 1.000 us |    b();\n 0) $ 18446744073709551 us |  }\n",
                 "a[0,1]!{b[0,1]}", "no-timestamps=2 bad-event=1");
}

static void test_loss(void)
{
    assert_graph(
        " 0)  1.000 us  |      }\n 0)  2.000 us  |      b();\n 0)  5.000 us  |    } /* a */\n"
        " 0)            |  open() {\n 0)  1.000 us  |    c();\n",
        "a[0,5]{(unnamed)[0,1]b[1,3]}open[5,6]!{c[5,6]}", "began-inside=2 no-timestamps=5");
    /* A call whose exit is lost holds neither later calls of its depth nor another's callees. */
    assert_graph(" 1.000000 |  0)            |  a() {\n"
                 " 1.000001 |  0)  1.000 us  |    b();\n"
                 "CPU:0 [LOST 12 EVENTS]\n"
                 " 1.000050 |  0)  2.000 us  |    d();\n"
                 " 1.000055 |  0) 10.000 us  |  } /* c */\n"
                 " 1.000060 |  0)            |  e() {\n"
                 " 1.000070 |  0)  2.000 us  |  f();\n",
                 "a[0,2]!{b[1,2]}c[45,55]{d[50,52]}e[60,60]!f[70,72]",
                 "lost-events=1 lost-entry=1");
}

static void test_exits_only(void)
{
    assert_graph(" 1.000100 |  0)  50.000 us  |      } /* c */\n"
                 " 1.000150 |  0)             |  /* hello */\n"
                 " 1.000200 |  0)  40.000 us  |    } /* d */\n"
                 " 1.000300 |  0) 300.000 us  |  } /* a */\n"
                 " 1.000400 |  0)  20.000 us  |    } /* e */\n"
                 " 1.000900 |  0) 100.000 us  |  } /* f */\n",
                 "a[0,300]{c[50,100]d[160,200]}e[380,400]f[800,900]",
                 "began-inside=3 lost-entry=2");
}

static void test_report(void)
{
    g_autoptr(RlCapture) capture =
        load_text("cpus=2\nCPU:1 [17 EVENTS DROPPED]\n"
                  "       <idle>-0  [000] 8.000001: irq_handler_entry: irq=3\n"
                  "  render loop-29 [001] 8.000001: funcgraph_entry:              |  write() {\n"
                  "  render loop-29 [001] 8.000002: print:    tracing_mark_write: B|29|frame\n"
                  "  render loop-29 [000] 8.000003: funcgraph_entry:   1.000 us   |    lock();\n"
                  "  render loop-29 [000] 8.000005: funcgraph_exit:    4.000 us   |  }\n"
                  "  render loop-29 [000] 8.000009: print:    tracing_mark_write: E|29\n");
    assert_outline(capture, RL_US, "write[0,4]{lock[2,3]} | frame[1,8]");
    assert_tracks(capture, "render loop (29), render loop (29) markers, <idle> (CPU 0)");
    assert_graph("render l-29  1d.h3.  8.000001000: funcgraph_entry:  + 12.000 us |  f(); (0)\n",
                 "f[0,12]", "");
    assert_graph("a-29 [001] 3.0: fgraph_retaddr_entry:  + 12.000 us |  f(); /* <-g */\n",
                 "f[0,12]", "");
    assert_graph("a-29 [001] 3: funcgraph_entry:  + 12.000 us |  f();\n", "f[0,12]",
                 "no-timestamps=1");
}

static void assert_instant(const RlCapture *capture, gsize index, gint64 us, const char *label)
{
    const RlArray *instants = &rl_capture_track(capture, 0)->instants;
    g_assert_cmpuint(index, <, instants->length);
    const RlInstant *instant = &RL_ITEMS(instants, RlInstant)[index];
    g_assert_cmpint(instant->ns - capture->facts->start_ns, ==, us * RL_US);
    g_assert_cmpstr(rl_names_get(&capture->facts->labels, instant->label), ==, label);
}

static void test_comments(void)
{
    static const char *const lines[] = {
        "           |  write() {",
        " 1.000 us  |    lock();",
        "           |  /* B|7|draw(); { */",
        "           |        /* sched_switch: next_comm=render loop next_pid=7 */",
        " 4.000 us  |  }",
        "           |  /* C|7|queue|3 */",
        "           |  /* tracing_mark_write: E|7 */",
    };
    g_autoptr(GString) timed_text = g_string_new(NULL);
    g_autoptr(GString) untimed_text = g_string_new(NULL);
    for (guint i = 0; i < G_N_ELEMENTS(lines); i++) {
        g_string_append_printf(timed_text, " 1.00000%u |  0)  render -7  | %s\n", i, lines[i]);
        g_string_append_printf(untimed_text, " 0)  render -7  | %s\n", lines[i]);
    }
    g_autoptr(RlCapture) timed = load_string(timed_text);
    assert_outline(timed, RL_US, "write[0,4]{lock[1,2]} | draw(); {[2,6]");
    assert_tracks(timed, "render loop (7), render loop (7) markers");
    assert_instant(timed, 0, 3, "sched_switch: next_comm=render loop next_pid=7");
    g_assert_cmpuint(timed->facts->series->len, ==, 1);

    /* A span would have an invented length. */
    g_autoptr(RlCapture) untimed = load_string(untimed_text);
    assert_outline(untimed, RL_US, "write[0,4]{lock[0,1]}");
    assert_instant(untimed, 0, 1, "B|7|draw(); {");
    assert_instant(untimed, 3, 4, "E|7");
}

/* CPU 1's lines begin late, so the first B would meet the end of another span. */
static void test_markers_in_a_wrapped_file(void)
{
    assert_graph(" 1.000001 |  0)  a-7  | 1.000 us |  } /* f */\n"
                 " 1.000002 |  0)  a-7  |          |  /* B|7|false */\n"
                 " 1.000050 |  0)  a-7  |          |  /* E|7 */\n"
                 " 1.000060 |  1)  a-7  | 1.000 us |    g();\n"
                 " 1.000062 |  1)  a-7  |          |  /* B|7|true */\n"
                 " 1.000064 |  0)  a-7  |          |  /* E|7 */\n",
                 "f[0,1]g[60,61] | true[62,64]", "lost-events=1 began-inside=1");
    /* Here it was only idle. */
    assert_graph(" 1.000001 |  0)  a-7  | 1.000 us |  } /* f */\n"
                 " 1.000002 |  0)  a-7  |          |  /* B|7|true */\n"
                 " 1.000050 |  0)  a-7  |          |  /* E|7 */\n"
                 " 1.000060 |  1)  a-7  | 1.000 us |  g();\n",
                 "f[0,1]g[60,61] | true[2,50]", "began-inside=1");
}

static void test_counter_clock(void)
{
    g_autoptr(GString) text = g_string_new(NULL);
    for (guint i = 0; i < 3; i++)
        g_string_append(text, " 0.000001 |  0)   |  f() {\n 0.000001 |  0) 50.000 us |  }\n");
    g_string_append(text, " 0.000002 |  0)   |  /* B|1|frame */\n");
    assert_graph(text->str, "f[0,50]f[50,100]f[100,150]", "no-timestamps=3 not-shown=1");
}

static void test_copies(void)
{
    assert_graph("0 us  |  cut();\nroot@board:~# cat trace\r\n"
                 "[  12.500000]  0)            |  a() {\r\n"
                 "\xc2\xa0"
                 "0)\xc2\xa0 1.000\xc2\xa0us  |\xc2\xa0\xc2\xa0  b();\r\n"
                 "\033[1;32m 0)  5.000 us  |  \033[m\033[K}\r\n 0)  5.000 us  |  } /* cu",
                 "a[0,5]{b[0,1]}", "cut-short=1 broken-line=1 no-timestamps=2");
    static const char raw[] = "a-4 [000] 1.0: funcgraph_entry:  func=0xffffffff81000100 depth=0\n";
    assert_refused(raw, strlen(raw), "without -R");
    assert_refused(HEADER, strlen(HEADER), "no calls");
    static const char source[] = "main() {\n  f();\n}\n1) see();\n";
    assert_refused(source, strlen(source), "not a capture");
}

static void test_no_invented_times(void)
{
    g_autoptr(RlCapture) capture = load_text(" 0) 5.000 us |  flip();\n 0) 7.000 us |  flip();\n");
    g_assert_cmpstr(rl_moment_text(capture->facts, 5 * RL_US, RL_UNITS_PLAIN).text, ==, "≈ 5 µs");
    g_assert_cmpstr(rl_call_time_text(capture->facts, 5 * RL_US).text, ==, "5 µs");

    g_autoptr(GError) error = NULL;
    g_assert_null(rl_frames_new(capture, &(RlFrameRules){"flip", NULL, RL_NONE}, NULL, &error));
    assert_contains(error->message, "funcgraph-abstime");

    g_clear_error(&error);
    const RlRange whole = rl_range_whole(capture);
    g_autoptr(RlCapture) counts = load_text(HEADER " 0) flip();\n");
    g_assert_null(rl_comparison_new(&(RlSubject){counts, rl_range_whole(counts), NULL},
                                    &(RlSubject){capture, whole, NULL}, RL_DEFAULT_BUDGET_NS, NULL,
                                    &error));
    assert_contains(error->message, "funcgraph-duration");

    RlOutput *output = open_output();
    rl_write_chrome(output, capture, &whole, FALSE, NULL);
    g_autoptr(GString) json = finish_output(output);
    g_autoptr(RlCapture) exported = load_string(json);
    g_assert_cmpint(exported->facts->positions, ==, RL_POSITIONS_ESTIMATED);
}

static gboolean schedule_waits(const char *text)
{
    g_autoptr(RlCapture) capture = load_text(text);
    g_auto(RlRoles) roles = rl_roles_of(&capture->facts->functions);
    return (roles.flags[rl_names_find(&capture->facts->functions, "schedule")] & RL_ROLE_WAIT) != 0;
}

static void test_scheduler_waits(void)
{
    g_assert_true(schedule_waits(" 0)  |  do_nanosleep() {\n 0) 5.000 us |    schedule();\n"));
    g_assert_false(schedule_waits("app-1 [000] 1.0: tracing_mark_write: B|1|schedule\n"));
}

/* For each function, the count and the total of its finished calls, then those of all. */
typedef struct {
    gint64 calls, ns;
} Sum;

static Sum *sum_calls(const RlCapture *capture, gboolean markers)
{
    const guint32 all = rl_names_count(&capture->facts->functions);
    Sum *sums = g_new0(Sum, all + 1);
    for (guint32 number = 0; number < capture->tracks->len; number++) {
        const RlTrack *track = rl_capture_track(capture, number);
        if (!markers && track->name && g_str_has_suffix(track->name, " markers"))
            continue;
        for (guint32 rank = 0; rank < track->n_ranks; rank++) {
            for (guint32 i = 0; i < rl_track_row(track, rank)->length; i++) {
                const RlCall *call = rl_track_call(track, rank, i);
                if (rl_call_is_unfinished(track, call))
                    continue;
                Sum *sum = &sums[rl_row_function(track, rank, call)];
                sum->ns += rl_track_tick(track, call->leave) - rl_track_tick(track, call->enter);
                sum->calls++;
                sums[all].calls++;
            }
        }
    }
    return sums;
}

static Sum sum_of(const RlCapture *capture, const Sum *sums, const char *name)
{
    const guint32 function = rl_names_find(&capture->facts->functions, name);
    return function == RL_NONE ? (Sum){0} : sums[function];
}

/* Whatever is lost or out of place, each exit is one call of its printed duration. */
static void check_totals(GRand *random)
{
    g_autoptr(GString) text = g_string_new(HEADER);
    const gboolean timed = g_rand_boolean(random);
    Sum expected = {0};
    for (guint i = 0; i < 300; i++) {
        const guint kind = i ? pick(random, 3) : 1, ns = pick(random, 2U << pick(random, 18));
        if (timed)
            g_string_append_printf(text, " 1.%06u | ", 10 * i + pick(random, 30));
        g_string_append_printf(text, " 0)  t-%u | ", pick(random, 2));
        if (kind > 0) {
            g_string_append_printf(text, "%u.%03u us", ns / 1000, ns % 1000);
            expected = (Sum){expected.calls + 1, expected.ns + ns};
        }
        g_string_append_printf(text, " |  %*s%s\n", 2 * (int)pick(random, 4), "",
                               (const char *[]){"f() {", "f();", "} /* f */"}[kind]);
    }
    g_autoptr(RlCapture) capture = load_string(text);
    g_autofree Sum *sums = sum_calls(capture, FALSE);
    g_assert_cmpint(sum_of(capture, sums, "f").calls, ==, expected.calls);
    g_assert_cmpint(sum_of(capture, sums, "f").ns, ==, expected.ns);
}

/* -1 if there is none. */
static gint64 figure(yajl_val object, const char *key)
{
    yajl_val value = yajl_tree_get(object, (const char *[]){key, NULL}, yajl_t_number);
    return value ? YAJL_GET_INTEGER(value) : -1;
}

static void check_recording(const char *name, yajl_val expected)
{
    g_test_message("%s", name);
    g_autoptr(GError) error = NULL;
    g_autoptr(RlCapture) capture = load_sample("recordings/kernel", name, &error);
    g_assert_no_error(error);
    const RlFacts *facts = capture->facts;
    const gboolean markers = g_str_has_prefix(name, "markers");
    g_autofree Sum *sums = sum_calls(capture, markers);
    g_assert_cmpint(sums[rl_names_count(&facts->functions)].calls, ==, figure(expected, "calls"));
    if (markers) {
        const RlSeries *series = facts->series->pdata[0];
        g_assert_cmpint((gint64)series->samples.length, ==, figure(expected, "counter_values"));
    } else {
        g_assert_cmpint((gint64)capture->n_unfinished, ==, figure(expected, "unfinished"));
        g_assert_cmpint((gint64)(facts->notices[RL_NOTICE_BEGAN_INSIDE].count +
                                 facts->notices[RL_NOTICE_LOST_ENTRY].count),
                        ==, figure(expected, "entry_lost"));
        g_assert_cmpint(sum_of(capture, sums, "(unnamed)").calls, ==, figure(expected, "unnamed"));
    }
    yajl_val functions =
        yajl_tree_get(expected, (const char *[]){"functions", NULL}, yajl_t_object);
    g_assert_nonnull(functions);
    for (gsize i = 0; i < functions->u.object.len; i++) {
        yajl_val function = functions->u.object.values[i];
        const Sum sum = sum_of(capture, sums, functions->u.object.keys[i]);
        gint64 ns = figure(function, "total_ns_as_printed");
        if (ns < 0)
            ns = MAX(MAX(figure(function, "total_ns"), figure(function, "total_ticks")), 0);
        g_assert_cmpint(sum.calls, ==, figure(function, "calls"));
        g_assert_cmpint(sum.ns, ==, ns);
    }
}

static void test_recordings(void)
{
    if (!have_samples())
        return;
    g_autofree char *path =
        g_build_filename(g_getenv("RL_SAMPLES"), "recordings", "kernel", "EXPECTED.json", NULL);
    g_autofree char *json = NULL;
    g_assert_true(g_file_get_contents(path, &json, NULL, NULL));
    yajl_val files = yajl_tree_parse(json, NULL, 0);
    g_assert_true(YAJL_IS_OBJECT(files));
    for (gsize i = 0; i < files->u.object.len; i++)
        check_recording(files->u.object.keys[i], files->u.object.values[i]);
    yajl_tree_free(files);
}

static void assert_summed_up(const char *text, const char *words)
{
    g_autoptr(RlCapture) capture = load_text(text);
    g_autoptr(RlFindings) found =
        rl_findings_new(&(RlSubject){capture, rl_range_whole(capture), NULL}, NULL,
                        RL_DEFAULT_BUDGET_NS, NULL, NULL);
    assert_contains(
        found->all->len ? ((const RlFinding *)found->all->pdata[0])->text : found->verdict, words);
}

static void test_a_picture_names_the_call_that_slept(void)
{
    assert_summed_up(HEADER " 0)   900.000 us  |  do_nanosleep();\n"
                            " 0)               |  do_nanosleep() {\n"
                            " 0) @ 120000.0 us |    schedule();\n"
                            " 0) @ 120010.0 us |  }\n",
                     "do_nanosleep took 120 ms");
}

static void test_a_counting_clock_gives_no_times(void)
{
    assert_summed_up("# tracer: nop\n"
                     "  app-7 [000] .....     3: tracing_mark_write: B|7|mix\n"
                     "  app-7 [000] .....    28: tracing_mark_write: E|7\n",
                     "unknown unit");
}

int main(int argc, char **argv)
{
    test_init(&argc, &argv);
    g_test_add_func("/function-graph/any-columns", test_any_columns);
    g_test_add_func("/function-graph/latency-tracer", test_latency_tracer);
    g_test_add_func("/function-graph/arguments", test_arguments);
    g_test_add_func("/function-graph/tasks-from-switches", test_tasks_from_switches);
    g_test_add_func("/function-graph/interrupts", test_interrupts);
    g_test_add_func("/function-graph/durations-are-kept", test_durations_are_kept);
    g_test_add_func("/function-graph/loss", test_loss);
    g_test_add_func("/function-graph/exits-only", test_exits_only);
    g_test_add_func("/function-graph/report", test_report);
    g_test_add_func("/function-graph/comments", test_comments);
    g_test_add_func("/function-graph/markers-in-a-wrapped-file", test_markers_in_a_wrapped_file);
    g_test_add_func("/function-graph/counter-clock", test_counter_clock);
    g_test_add_func("/function-graph/copies", test_copies);
    g_test_add_func("/function-graph/no-invented-times", test_no_invented_times);
    g_test_add_func("/function-graph/scheduler-waits", test_scheduler_waits);
    test_add_property("/function-graph/totals", check_totals, 40);
    g_test_add_func("/function-graph/recordings", test_recordings);
    g_test_add_func("/function-graph/picture-names-the-sleep",
                    test_a_picture_names_the_call_that_slept);
    g_test_add_func("/function-graph/counting-clock", test_a_counting_clock_gives_no_times);
    return g_test_run();
}
