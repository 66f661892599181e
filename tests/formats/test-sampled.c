#include <rankline/analysis/stats.h>
#include <rankline/capture/sample-set.h>
#include <rankline/capture/sampling.h>
#include <rankline/findings/findings.h>
#include <rankline/view/scene.h>
#include <yajl/yajl_tree.h>

#include "shell.h"

#define CLOCK "1000000 cpu-clock:u:"

/* `stack` is folded, and `ms` counts from 100 s. */
static void put_sample(GString *text, const char *task, double ms, const char *event,
                       const char *stack)
{
    g_string_append_printf(text, "%s  %.6f:    %s \n", task, 100 + ms / 1000, event);
    g_auto(GStrv) frames = g_strsplit(stack, ";", -1);
    for (guint i = g_strv_length(frames); i-- > 0;)
        g_string_append_printf(text, "\t%16x %s+0x1a (/opt/my app (v2)/app)\n", 0x1000 + i,
                               frames[i]);
    g_string_append_c(text, '\n');
}

static GString *two_threads(void)
{
    GString *text = g_string_new(NULL);
    put_sample(text, "app    10", 0.5, "      1 page-faults:u:", "main;load");
    put_sample(text, "app    10", 1, CLOCK, "main;draw");
    put_sample(text, "app    11", 1, CLOCK, "run;decode");
    put_sample(text, "app    10", 2.1, CLOCK, "main;draw");
    put_sample(text, "app    10", 3.9, CLOCK, "main");
    put_sample(text, "Pool [3] 12/7    11", 50, CLOCK, "run;decode");
    return text;
}

static guint find_row(const RlTable *table, const char *name)
{
    for (guint row = 0; row < table->n_rows; row++)
        if (g_str_equal(rl_table_cell(table, row, 0).text, name))
            return row;
    g_error("no row for %s", name);
}

static double share_of(RlCapture *capture, const char *name, const char *key)
{
    const RlRange whole = rl_range_whole(capture);
    g_autoptr(RlTable) table = rl_stats_table(capture, &whole, FALSE, NULL);
    const int column = rl_table_find_column(table, "", key, NULL);
    g_assert_cmpint(column, >, 0);
    return (double)rl_table_cell(table, find_row(table, name), (guint)column).value / 1e6;
}

static void assert_share(RlCapture *capture, const char *name, double total, double self)
{
    g_assert_cmpfloat_with_epsilon(share_of(capture, name, "share_total"), total, 1e-4);
    g_assert_cmpfloat_with_epsilon(share_of(capture, name, "share_self"), self, 1e-4);
}

static void test_flame_chart(void)
{
    g_autoptr(GString) text = two_threads();
    g_autoptr(RlCapture) capture = load_string(text);
    g_assert_cmpstr(capture->facts->format, ==, "perf-script");
    g_assert_cmpint(capture->facts->positions, ==, RL_POSITIONS_MEASURED);
    assert_outline(capture, RL_MS,
                   "main[0,3]{draw[0,2]} | run[0,1]{decode[0,1]}run[49,50]{decode[49,50]}");
    g_assert_cmpstr(rl_capture_track(capture, 1)->name, ==, "Pool [3] 12/7 (11)");
    assert_share(capture, "main", 0.6, 0.2);
    assert_notices(capture, "other-events=1");
}

static void test_events(void)
{
    g_autoptr(GString) text = two_threads();
    g_autoptr(RlCapture) clock = load_string(text);
    g_autoptr(RlCapture) faults = rl_capture_with_event(clock, "page-faults", NULL, NULL);
    g_assert_cmpuint(clock->facts->sampling.samples, ==, 5);
    g_assert_cmpuint(faults->facts->sampling.samples, ==, 1);
    assert_share(faults, "load", 1, 1);
    g_autoptr(RlCapture) back = rl_capture_with_event(faults, NULL, NULL, NULL);
    g_assert_true(back == clock);
    g_autoptr(RlDataset) data =
        rl_dataset_new(clock, "", &(RlOptions){.event = (char[]){"page-faults"}}, 0, NULL, NULL);
    g_auto(RlOptions) described = {0};
    rl_dataset_describe(data, &described);
    g_assert_cmpstr(described.event, ==, "page-faults:u");
    g_autoptr(GError) error = NULL;
    g_assert_null(rl_capture_with_event(clock, "page", NULL, &error));
    assert_contains(error->message, "page-faults:u ×1, cpu-clock:u ×5");
}

/* With any periods and any times, a share is a sum of periods over their total. */
static void check_periods(GRand *random)
{
    g_autoptr(GString) text = g_string_new(NULL);
    const char *stacks[] = {"a", "a;b", "a;b;b", "b;a"};
    const gboolean cycles = g_rand_boolean(random);
    double sums[4] = {0}, ms = 0;
    for (guint i = 0; i < 200; i++) {
        const guint period = 100000 + pick(random, 900000), stack = i < 4 ? i : pick(random, 4);
        g_autofree char *event =
            g_strdup_printf("%7u %s:", period, cycles ? "cycles" : "task-clock");
        ms += pick(random, 20) ? g_rand_double(random) : 30;
        put_sample(text, pick(random, 2) ? "app    10" : "app    11", ms, event, stacks[stack]);
        sums[stack] += period;
    }
    g_autoptr(RlCapture) capture = load_string(text);
    const double total = sums[0] + sums[1] + sums[2] + sums[3];
    assert_share(capture, "a", 1, (sums[0] + sums[3]) / total);
    assert_share(capture, "b", 1 - sums[0] / total, (sums[1] + sums[2]) / total);
    g_assert_false(capture->facts->sampling.even);
}

static void test_fields(void)
{
    static const struct {
        const char *header, *track, *event;
        gboolean timed;
    } cases[] = {
        {"loop 2 7/12 [001]  5.000000001:       1000 cycles:u: ", "loop 2 (12)", "cycles:u", TRUE},
        {"loop 2    12  5.000001: sched:sched_switch: a=1 ==> b", "loop 2 (12)",
         "sched:sched_switch", TRUE},
        {"loop 2    12       1000 cycles: ", "loop 2 (12)", "cycles", FALSE},
        {"loop 2    12 cycles: ", "loop 2 (12)", "cycles", FALSE},
        {"a: b    12  5.000001: ", "a: b (12)", NULL, TRUE},
        {"loop 2    12 ", "loop 2 (12)", NULL, FALSE},
        {"swapper     0 [003]  5.000001: cycles: ", "swapper/3 (0)", "cycles", TRUE},
        {":-1    -1 [003]  5.000001: cycles: ", ":-1 (-1)", "cycles", TRUE},
        {"app ", "app", NULL, FALSE},
        {"", NULL, NULL, FALSE},
    };
    for (gsize i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autofree char *text =
            g_strdup_printf("%s\n\t            11a9 f(int (*)(int))\n\t            1465 main\n\n"
                            "%s\n\t            1465 main\n\n",
                            cases[i].header, cases[i].header);
        g_test_message("%s", cases[i].header);
        g_autoptr(RlCapture) capture = load_text(text);
        g_assert_cmpstr(rl_capture_track(capture, 0)->name, ==, cases[i].track);
        g_assert_cmpstr(capture->facts->sampling.event, ==, cases[i].event);
        g_assert_cmpint(capture->facts->positions != RL_POSITIONS_UNORDERED, ==, cases[i].timed);
        assert_share(capture, "f(int (*)(int))", 0.5, 0.5);
        assert_notices(capture, "");
    }
}

static void test_no_call_chains(void)
{
    g_autoptr(RlCapture) capture = load_text(
        "             cc1    10     5.001000:    1000000 cpu-clock:      55c7f2cdd1a9 add+0x20 (/bin/cc1)\n"
        "             cc1    10     5.002000:    1000000 cpu-clock:            401234 [unknown] (/lib/libGAL.so)\n"
        "             cc1    10     5.003000:    1000000 cpu-clock:  ffffffff976230db [unknown] ([unknown])\n");
    assert_outline(capture, RL_MS, "add[0,1][unknown in libGAL.so][1,2][unknown][2,3]");
}

/* Each is one sample, of which the file has four. */
static void test_further_fields(void)
{
    static const char *const cases[][3] = {
        {"        Render U    12 [000] K      5.000001: cycles:      55ccc6370175 hot (/p)\n",
         "Render U (12)", "hot"},
        {"p    12 2027-01-03 02:44:59.107207     5.000001: \n\t            1175 hot\n\n", "p (12)",
         "hot"},
        {"               p    12      55ccc6370175 hot ABI:2    AX:0xc394e5  ilen: 3 insn: 48 01 c2\n",
         "p (12)", "hot"},
        {"               p    12      55ccc6370175 hot+0xc (/p) N/A 4K\n|4        s += i;\n",
         "p (12)", "hot"},
        {"p    12 cycles: \n\t            1175 hot\n ABI:2    AX:0x35d52d \n", "p (12)", "hot"},
        {"     55ccc6370175 hot\n", NULL, "hot"},
        {"     55ccc6370175 [unknown] (/lib/libGAL.so+0x1234)\n", NULL, "[unknown in libGAL.so]"},
        {"  apply worker 40/41 [010] 10.000000: \n", "apply worker (41)", RL_NO_STACK},
        {"               p    12    1001001 \n", "p (12)", RL_NO_STACK},
        {"# worker    11  5.000001: cycles: \n\t            1175 hot\n\n", "# worker (11)", "hot"},
        {"Render\t4100/4130 [001] 5.000001:\t250000\tcpu-clock:\n\t          7a10c4 hot (/p)\n\n",
         "Render (4130)", "hot"},
    };
    for (gsize i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_test_message("%s", cases[i][0]);
        g_autofree char *text =
            g_strconcat(cases[i][0], cases[i][0], cases[i][0], cases[i][0], NULL);
        g_autoptr(RlCapture) capture = load_text(text);
        g_assert_cmpuint(capture->facts->sampling.samples, ==, 4);
        g_assert_cmpstr(rl_capture_track(capture, 0)->name, ==, cases[i][1]);
        assert_share(capture, cases[i][2], 1, 1);
        assert_notices(capture, "");
    }
}

static void test_a_number_in_a_comm_is_no_tid(void)
{
    g_autoptr(GString) text = g_string_new(NULL);
    for (guint i = 0; i < 12; i++)
        put_sample(text, i % 3 ? "worker 1" : "app", i, CLOCK, "main");
    g_autoptr(RlCapture) capture = load_string(text);
    g_assert_cmpuint(capture->facts->sampling.samples, ==, 12);
    g_assert_cmpstr(rl_capture_track(capture, 1)->name, ==, "worker 1");
}

static void test_special_events(void)
{
    g_autoptr(GString) text = g_string_new(NULL);
    put_sample(text, "app    10", 1, "3000 cpu_core/cycles/P:", "draw");
    put_sample(text, "app    10", 2, "2000 cpu_atom/cycles/P:", "flush");
    g_string_append(
        text,
        "app    10 18446744069.414584:  900000000 offcpu-time: \n\t            1200 nanosleep (/p)\n\n");
    g_autoptr(RlCapture) capture = load_string(text);
    g_assert_cmpstr(capture->facts->sampling.event, ==, "cycles:P");
    assert_share(capture, "draw", 0.6, 0.6);
    g_autoptr(RlCapture) asleep = rl_capture_with_event(capture, "offcpu-time", NULL, NULL);
    assert_outline(asleep, RL_MS, "nanosleep[0,900]");
}

static void test_delta_times(void)
{
    g_autoptr(GString) text = g_string_new(NULL);
    for (guint i = 0; i < 5; i++)
        put_sample(text, "app    10", i ? -99990 : -100000, CLOCK, "f");
    g_autoptr(RlCapture) capture = load_string(text);
    assert_outline(capture, RL_MS, "f[0,1]f[10,11]f[20,21]f[30,31]f[40,41]");
}

static void test_inlined(void)
{
    g_autoptr(RlCapture) capture = load_text(
        "app    10  5.001000:    " CLOCK
        "\n\t            19c6 dot+0x3e (inlined)\n\t            19c6 light+0x3e (/app)\n\n"
        "app    10  5.002000:    " CLOCK
        "\n\t            19c6 dot+0x3e\n  a.cc:10 (inlined)\n\t            19c6 light+0x3e (/app)\n  a.cc:11\n\n"
        "app    10  5.003000:    " CLOCK
        "\n\t            7000 alias+0x3e (inlined)\n\t            19c6 light+0x3e (/app)\n\n"
        "app    10  5.004000:    " CLOCK "\n\t            2000 dot+0x3e (/app)\n\n");
    assert_share(capture, "dot", 0.75, 0.25);
    assert_share(capture, "light", 0.75, 0.5);
    assert_share(capture, "alias", 0.25, 0.25);
    assert_notices(capture, "");
}

static void test_copies(void)
{
    static const char *const edits[][2] = {{"\n", "\r\n"}, {"\t", "        "},
                                           {"\n\n", "\n"}, {"\n", "\n\n"},
                                           {" \n", "\n"},  {"\t            ", " "}};
    g_autoptr(GString) clean = two_threads();
    g_autoptr(RlCapture) expected = load_string(clean);
    for (gsize i = 0; i < G_N_ELEMENTS(edits); i++) {
        g_autoptr(GString) text = g_string_new(clean->str);
        g_string_replace(text, edits[i][0], edits[i][1], 0);
        g_string_append(g_string_prepend(text, "root@board:~# perf script\n"), "root@board:~# ");
        g_autoptr(RlCapture) capture = load_string(text);
        assert_same_calls(capture, expected);
        assert_notices(capture, "other-events=1");
    }
}

static void test_untimed_copy(void)
{
    g_autoptr(RlCapture) capture = load_text(
        "app    10 \r\t            11a9 draw\r\t            1465 main\r\rapp    10 \r\t            1465 main\r\r");
    assert_outline(capture, 1, "main[0,2]{draw[0,1]}");
}

static void test_garbled_first_sample(void)
{
    g_autoptr(GString) text = two_threads();
    g_autoptr(RlCapture) capture =
        load_string(g_string_prepend(text, "\t            1000 main+0x1 (/app)\n\n"));
    assert_notices(capture, "other-events=1 broken-sample=1");
}

static void test_damage(void)
{
    g_autoptr(GString) text = g_string_new(NULL);
    put_sample(text, "app    10", 1, CLOCK, "main;draw");
    g_string_append(text, "app    10  100.002000: PERF_RECORD_LOST lost 7\n"
                          "ap 10 100.0\n\t            1000 stray+0x1 (/app)\n\n");
    put_sample(text, "app    10", 2, CLOCK, "main;draw");
    const gsize whole = text->len;
    g_autoptr(RlCapture) garbled = load_string(text);
    assert_outline(garbled, RL_MS, "main[0,2]{draw[0,2]}");
    assert_notices(garbled, "lost-samples=1 broken-sample=2");
    put_sample(text, "app    10", 3, CLOCK, "main;draw");
    /* Wherever the last sample is cut, no function becomes a root or gets half a name. */
    for (gsize length = whole; length < text->len; length++) {
        g_autoptr(RlCapture) cut = load_data(text->str, length, NULL);
        assert_share(cut, "main", 1, 0);
        assert_share(cut, "draw", 1, 1);
    }
}

static void test_folded(void)
{
    g_autoptr(RlCapture) capture = load_text(
        "Using local file ./app.\nmain<0000000000001189>;Vec<16>::at(int, int) 2\nidle 0\nrun;dot[inline] 1\n"
        "main 3\nmain;Vec<16>::at(int, int) 4\n");
    g_assert_cmpstr(capture->facts->format, ==, "folded");
    g_assert_cmpint(capture->facts->positions, ==, RL_POSITIONS_UNORDERED);
    g_assert_cmpuint(capture->facts->sampling.samples, ==, 10);
    assert_outline(capture, 1, "main[0,9]{Vec<16>::at(int, int)[0,6]}run[9,10]{dot[9,10]}");
    const char difference[] = "a;b 1 2\na;c 3 4\na;d 5 6\na;e 7 8\n";
    assert_refused(difference, strlen(difference), "two counts");
    const char huge[] = "a;b 999999999999999999\na;c 999999999999999999\n";
    assert_refused(huge, strlen(huge), "counts in one profile");
}

static void test_folded_forms(void)
{
    g_autoptr(RlCapture) marked =
        load_text(" 1e+01\nmain;inl_[i] 5\nmain;inl 2\nmain;read_[k] 3\n");
    assert_outline(marked, 1, "[no stack][0,10]main[10,20]{inl[10,17]read[17,20]}");
    g_autoptr(RlCapture) fractions = load_text("main 1\nmain;draw 12.5\nmain;load 2.5\n");
    assert_share(fractions, "draw", 12.5 / 16, 12.5 / 16);
    g_assert_cmpuint(fractions->facts->sampling.samples, ==, 16);
    g_assert_cmpstr(rl_share_text(fractions->facts, fractions->facts->sampling.total / 2,
                                  fractions->facts->sampling.total)
                        .text,
                    ==, "50% ± 12%");
    g_autoptr(RlCapture) addresses = load_text("3067607424;3067690168 30\n");
    assert_share(addresses, "3067690168", 1, 1);
    g_autoptr(RlCapture) python = load_text("process 4:\"import a; a.run()\";draw (a.py:9) 30\n");
    assert_share(python, "draw (a.py:9)", 1, 1);
}

static void test_rust_names(void)
{
    static const char stacks[] = "main;demo::parse::h0123456789abcdef";
    g_autoptr(GString) text = g_string_new(NULL);
    put_sample(text, "app    10", 1, CLOCK, stacks);
    put_sample(text, "app    10", 2, CLOCK, "main;_ZN4demo5parse17hfedcba9876543210E");
    g_autoptr(RlCapture) perf = load_string(text);
    assert_outline(perf, RL_MS, "main[0,2]{demo::parse[0,2]}");
    g_string_printf(text, "%s 1\nmain;demo::parse::hfedcba9876543210 2\n", stacks);
    g_autoptr(RlCapture) folded = load_string(text);
    assert_outline(folded, 1, "main[0,3]{demo::parse[0,3]}");
}

static void test_too_many_paths(void)
{
    g_autoptr(GString) text = g_string_new("main;a 1\n");
    g_autoptr(GString) deep = g_string_new(NULL);
    for (guint i = 0; i < RL_MAX_SAMPLED_STACKS / 100; i++)
        g_string_append(deep, ";a");
    for (guint i = 0; i < 100; i++)
        g_string_append_printf(text, "f%u%s 1\n", i, deep->str);
    assert_refused(text->str, text->len, "call paths");
}

static void test_long_line(void)
{
    g_autoptr(GString) text = g_string_new("main;a 1\nmain");
    for (guint i = 0; i < 30000; i++)
        g_string_append(text, ";recurse");
    g_autoptr(RlCapture) capture = load_string(g_string_append(text, " 3\n"));
    g_assert_cmpuint(capture->n_ranks, ==, 30001);
    assert_share(capture, "recurse", 0.75, 0.75);
}

static void test_other_text(void)
{
    static const char *const texts[] = {
        "apples 3\npears 5\n",
        "Chapter 1\nIt was late; the clock struck 12\nChapter 2\n",
        "2027-01-02 10:00:00;INFO;sent 15\n2027-01-02 10:00:01;INFO;sent 16\n",
        "[    1.000000] usb: port 1\n[    2.000000] usb: port 2\n",
        "nr_free_pages 1200\nnr_bounce 0\n",
        "int a;b = 1\nreturn;\n}\n",
        "MemTotal: 100\nMemFree: 50\n",
        "ffffffff81000000 T _text\nffffffff81000010 T start\nffffffff81000020 T next\n",
        "server 12 1700.123456: error: no route\n",
    };
    for (gsize i = 0; i < G_N_ELEMENTS(texts); i++)
        assert_refused(texts[i], strlen(texts[i]), "not a capture");
}

static void test_share_text(void)
{
    g_autoptr(RlCapture) capture = load_text("a;b 138\na;c 236\n");
    g_assert_cmpstr(rl_share_text(capture->facts, 138, 374).text, ==, "37% ± 2.5%");
    g_assert_cmpstr(rl_share_text(capture->facts, 1, 374).text, ==, "0.3% ± 0.3%");
    g_assert_cmpstr(rl_share_text(capture->facts, 374, 374).text, ==, "100% ± 0.3%");
}

static void write_files(void)
{
    g_autoptr(GString) perf = two_threads();
    g_autoptr(GString) trace = database_from("a@0 b@1 /@3 /@4");
    g_free(test_path("p.txt", perf));
    g_free(test_path("t.database", trace));
    assert_prints("f() { printf 'main;glFlush %d\\nmain;eglSwapBuffers %d\\n' $2 $3 >$1; };"
                  "f a 400 600; f longer 4100 5900; f worse 600 400; f short 4 6; echo done",
                  "done");
}

static void test_commands(void)
{
    write_files();
    assert_prints("rankline-cli info p.txt --json", "\"samples\": 5,\n  \"sampled\": true");
    assert_prints("rankline-cli info p.txt --json --event page-faults", "\"samples\": 1,");
    assert_prints("rankline-cli info a --json", "\"duration_ns\": null");
    assert_prints("rankline-cli stats p.txt --json",
                  "{\"name\": \"draw\", \"calls\": null, \"total_ns\": 2000000");
    assert_prints("rankline-cli stats p.txt --track Pool", "100% ± 35%");
    assert_prints("rankline-cli stats p.txt --hide run --hide decode", "Shares of 5 samples");
    assert_prints("rankline-cli stats a --function glFlush", "main  40% ± 1.5%");
    assert_prints("rankline-cli stats a", "if each count in the file is one sample");
    assert_prints("rankline-cli export p.txt -o - --format folded", "main;draw 2\n");
    assert_prints("rankline-cli export t.database -o t.folded; rankline-cli stats t.folded --csv",
                  ",0.500000,");
    assert_prints("rankline-cli export a --hide main -o f.folded; rankline-cli stats f.folded",
                  "60% ± 1.5%");
    static const char *const need_calls[] = {"frames",
                                             "counters",
                                             "list --durations",
                                             "list --fold",
                                             "stats --sort mean",
                                             "stats --frame 1",
                                             "stats --function draw --show slowest",
                                             "render -o p.png --at-least 1ms",
                                             "render -o p.png --axis order",
                                             "export -o p.folded --weight calls"};
    for (gsize i = 0; i < G_N_ELEMENTS(need_calls); i++) {
        g_autofree char *command = g_strdup_printf("rankline-cli %s p.txt", need_calls[i]);
        assert_fails(command, 1, "no call counts");
    }
    assert_fails("rankline-cli stats a --from 10ns", 1, "no time order");
    assert_fails("rankline-cli list a", 1, "no time order");
    assert_fails("rankline-cli info t.database --event cycles", 1, "names none");
}

static void test_comparison(void)
{
    write_files();
    assert_prints("rankline-cli diff a longer --fail-above 5", "No share changed");
    assert_prints("rankline-cli diff a worse --by-path", "+20.0%");
    assert_prints("rankline-cli diff a worse --json", "\"calls_before\": null");
    assert_prints("rankline-cli diff a worse --fail-above 25", "larger share");
    g_auto(Run) run = run_shell("rankline-cli diff a worse --fail-above 5");
    g_assert_cmpint(run.status, ==, 2);
    assert_contains(run.err, "The share of glFlush grew by 20.0%");
    assert_fails("rankline-cli diff a short --fail-above 5", 1, "Samples: 10,");
    assert_fails("rankline-cli diff a t.database", 1, "cannot be compared");
    assert_fails("sed s/cpu-clock/branches/ p.txt >b.txt; rankline-cli diff p.txt b.txt", 1,
                 "different events");
}

static void test_hot_spots(void)
{
    g_autoptr(RlCapture) capture = load_text(
        "main;draw;shade 500\nmain;copy 100\nmain;draw;copy 100\nmain 10\ncpu_startup_entry;do_idle;halt 290\n");
    g_autoptr(RlFindings) findings =
        rl_findings_new(&(RlSubject){capture, rl_range_whole(capture), NULL}, NULL,
                        RL_DEFAULT_BUDGET_NS, NULL, NULL);
    const GPtrArray *found = findings->all;
    static const char *const texts[] = {
        "50% ± 1.6% of the samples are in shade itself, mostly under draw.",
        "29% ± 1.4% of the samples are idle: the processor had nothing to run.",
        "20% ± 1.3% of the samples are in copy itself."};
    g_assert_cmpuint(found->len, ==, G_N_ELEMENTS(texts));
    for (guint i = 0; i < found->len; i++)
        g_assert_cmpstr(((const RlFinding *)found->pdata[i])->text, ==, texts[i]);
}

static yajl_val member(yajl_val object, const char *key)
{
    return yajl_tree_get(object, (const char *[]){key, NULL}, yajl_t_any);
}

static void check_recording(const char *name, yajl_val expected)
{
    g_test_message("%s", name);
    g_autoptr(RlCapture) capture = load_sample("recordings/sampled", name, NULL);
    g_assert_cmpint((gint64)capture->facts->sampling.samples, ==,
                    member(expected, "samples")->u.number.i);
    yajl_val functions = member(expected, "functions"),
             events = member(expected, "samples_by_event");
    for (gsize i = 0; i < functions->u.object.len; i++)
        assert_share(capture, functions->u.object.keys[i],
                     member(functions->u.object.values[i], "share_total")->u.number.d,
                     member(functions->u.object.values[i], "share_self")->u.number.d);
    for (gsize i = 0; events && i < events->u.object.len; i++) {
        g_autoptr(RlCapture) other =
            rl_capture_with_event(capture, events->u.object.keys[i], NULL, NULL);
        g_assert_cmpint((gint64)other->facts->sampling.samples, ==,
                        events->u.object.values[i]->u.number.i);
    }
    assert_notices(capture, events ? "other-events=1" : "");
}

static void test_recordings(void)
{
    if (!have_samples())
        return;
    g_autofree char *path =
        g_build_filename(g_getenv("RL_SAMPLES"), "recordings", "sampled", "EXPECTED.json", NULL);
    g_autofree char *json = NULL;
    g_assert_true(g_file_get_contents(path, &json, NULL, NULL));
    yajl_val files = yajl_tree_parse(json, NULL, 0);
    for (gsize i = 0; i < files->u.object.len; i++)
        check_recording(files->u.object.keys[i], files->u.object.values[i]);
    yajl_tree_free(files);
}

int main(int argc, char **argv)
{
    test_init(&argc, &argv);
    g_test_add_func("/perf/flame-chart", test_flame_chart);
    g_test_add_func("/perf/events", test_events);
    test_add_property("/perf/periods", check_periods, 20);
    g_test_add_func("/perf/fields", test_fields);
    g_test_add_func("/perf/no-call-chains", test_no_call_chains);
    g_test_add_func("/perf/further-fields", test_further_fields);
    g_test_add_func("/perf/a-number-in-a-comm-is-no-tid", test_a_number_in_a_comm_is_no_tid);
    g_test_add_func("/perf/special-events", test_special_events);
    g_test_add_func("/perf/delta-times", test_delta_times);
    g_test_add_func("/folded/folded-forms", test_folded_forms);
    g_test_add_func("/folded/too-many-paths", test_too_many_paths);
    g_test_add_func("/sampled/rust-names", test_rust_names);
    g_test_add_func("/perf/inlined", test_inlined);
    g_test_add_func("/perf/copies", test_copies);
    g_test_add_func("/perf/untimed-copy", test_untimed_copy);
    g_test_add_func("/perf/garbled-first-sample", test_garbled_first_sample);
    g_test_add_func("/perf/damage", test_damage);
    g_test_add_func("/folded/stacks", test_folded);
    g_test_add_func("/folded/long-line", test_long_line);
    g_test_add_func("/sampled/other-text", test_other_text);
    g_test_add_func("/sampled/share-text", test_share_text);
    g_test_add_func("/sampled/commands", test_commands);
    g_test_add_func("/sampled/comparison", test_comparison);
    g_test_add_func("/sampled/hot-spots", test_hot_spots);
    g_test_add_func("/sampled/recordings", test_recordings);
    return g_test_run();
}
