/* Every kind of damage that a console does, to every format that is text. */
#include "shell.h"

#define KERNEL_MESSAGE "[  812.004512] usb 1-1: new high-speed USB device number 2"
#define ROUNDS 40U

typedef struct {
    const char *head;
    /* Each "@" is the round's number, in three digits. */
    const char *round;
    gboolean wraps;
} Format;

static const Format formats[] = {
    {"Profile DB reading (file: \"profile.database\"):\n",
     "              1@000:    eglSwapBuffers()\n"
     "              1@200:    |-- gcoOS_WaitSignal()\n",
     FALSE},
    {"# tracer: nop\n#\n",
     "     render loop-412     [001] .....   100.@010: tracing_mark_write: B|412|draw the scene\n"
     "             app-410     [000] .....   100.@020: tracing_mark_write: B|410|load [1.5]\n"
     "     render loop-412     [001] .....   100.@050: tracing_mark_write: E|412\n"
     "             app-410     [000] .....   100.@090: tracing_mark_write: E|410\n",
     TRUE},
    {"# tracer: function_graph\n#\n",
     "  100.@010 |   0)    app-410     |               |  ksys_read_from_a_file() {\n"
     "  100.@012 |   0)    app-410     | + 20.000 us   |    vfs_read_and_verify_area();\n"
     "  100.@050 |   0)    app-410     | + 40.000 us   |  }\n",
     TRUE},
    {"", " 1)               |  open() {\n 1)   2.@ us    |    lock();\n 1)   5.000 us    |  }\n",
     FALSE},
    {"cpus=2\n",
     "             app-410   [000]   100.@010: funcgraph_entry:                   |  ksys_read() {\n"
     "             app-410   [000]   100.@050: funcgraph_exit:       + 40.000 us  |  }\n",
     TRUE},
    {"",
     "Web Content   412 [001]   100.@010:     500000 cpu-clock: \n"
     "\t            1175 hot+0xc (/opt/demo/bin/app)\n"
     "\t           891f5 start_thread+0x305 (/usr/lib/x86_64-linux-gnu/libc.so.6)\n\n"
     "app   410 [000]   100.@020:     500000 cpu-clock: \n"
     "\tffffffff81000e46 clear_page+0x16 ([kernel.kallsyms])\n"
     "\t            1465 main+0x20 (/opt/demo/bin/app)\n\n",
     TRUE},
    {"",
     "             app   410   100.@020:     500000 cpu-clock:      55ccc6370175 f@+0xc (/bin/app)\n",
     TRUE},
    {"",
     "Web Content;start_thread;run_the_event_loop;dispatch_one_event;draw(int, int);f@ 12\napp;main 3\nWeb Content 2\n",
     TRUE},
    {"begin-base64 644 stacks\n", NULL, FALSE},
    {"TRACEPRINTER version 1.02\n -- HEADER FILE INFORMATION -- \n"
     "  TRACE_CYCLES_PER_SEC:: 1000000000\n -- KERNEL EVENTS -- \n",
     "t:0x2000@010 CPU:00 PROCESS         :PROCTHREAD_NAME   \n"
     "                       pid:679956\n                       tid:12\n"
     "                      name:render loop\n"
     "t:0x2000@020 CPU:00 THREAD          :THRUNNING          pid:679956 tid:12 priority:10 policy:2\n"
     "t:0x2000@030 CPU:00 KER_CALL        :TIMER_TIMEOUT/75  \n"
     "             timeout_flags:0x00001000\nevent->sigev_notify_function_p:0x00000000\n"
     "t:0x2000@040 CPU:00 THREAD          :THNANOSLEEP        pid:679956 tid:12 priority:10 policy:2\n"
     "t:0x2000@050 CPU:00 THREAD          :THRUNNING          pid:679956 tid:12 priority:10 policy:2\n"
     "t:0x2000@060 CPU:00 KER_EXIT        :TIMER_TIMEOUT/75   ret_val:0x00000000 empty:0x00000000\n",
     TRUE},
};

static GString *write_rounds(const char *head, const char *round)
{
    GString *text = g_string_new(head);
    for (guint i = 0; i < ROUNDS; i++) {
        g_autoptr(GString) lines = g_string_new(round);
        g_autofree char *number = g_strdup_printf("%03u", i);
        g_string_replace(lines, "@", number, 0);
        g_string_append(text, lines->str);
    }
    return text;
}

static GString *write_clean(const Format *format)
{
    if (format->round)
        return write_rounds(format->head, format->round);
    g_autoptr(GString) stacks = write_rounds("", "main;draw;f@ 12\n");
    GString *text = g_string_new(format->head);
    for (gsize at = 0; at < stacks->len; at += 45) {
        g_autofree char *line =
            g_base64_encode((const guchar *)stacks->str + at, MIN(45, stacks->len - at));
        g_string_append_printf(text, "%s\n", line);
    }
    return g_string_append(text, "====\n");
}

typedef struct {
    const char *before, *after; /* each line */
    const char *space;
    const char *between;  /* comes after every seventh line */
    gboolean interrupted; /* every third line, by the kernel */
    guint width;
} Damage;

static void put_line(GString *log, const Damage *damage, const char *line, gsize length)
{
    g_autoptr(GString) text = g_string_new_len(line, (gssize)length);
    if (damage->space)
        g_string_replace(text, " ", damage->space, 0);
    g_string_append_printf(log, "%s%s%s", damage->before ? damage->before : "", text->str,
                           damage->after ? damage->after : "\n");
}

static void put_lines(GString *log, const Damage *damage, const char *text)
{
    for (const char *end; (end = strchr(text, '\n')); text = end + 1)
        put_line(log, damage, text, (gsize)(end - text));
}

static GString *write_log(const GString *clean, const Damage *damage, GRand *random)
{
    GString *log = g_string_new(NULL);
    put_lines(log, damage,
              "Last login: Mon Mar  2 on ttymxc0\nroot@board:~# cd /tmp;head -n 900\n");
    guint number = 0;
    for (const char *line = clean->str, *end; (end = strchr(line, '\n')); line = end + 1) {
        if (damage->interrupted && ++number % 3 == 0) {
            const guint cut = pick(random, (guint)(end - line) + 1);
            g_autofree char *broken =
                g_strdup_printf("%.*s" KERNEL_MESSAGE "\n" KERNEL_MESSAGE "\n", (int)cut, line);
            put_lines(log, damage, broken);
            line += cut;
        }
        for (; damage->width && end - line > (gssize)damage->width; line += damage->width)
            put_line(log, damage, line, damage->width);
        put_line(log, damage, line, (gsize)(end - line));
        if (damage->between && ++number % 7 == 0)
            put_lines(log, damage, damage->between);
    }
    return g_string_append(log, "root@board:~# ");
}

static void assert_same_figures(const RlCapture *capture, const RlCapture *clean)
{
    g_assert_cmpstr(capture->facts->format, ==, clean->facts->format);
    assert_same_calls(capture, clean);
    g_assert_cmpuint(capture->facts->sampling.samples, ==, clean->facts->sampling.samples);
    for (guint32 track = 0; track < clean->tracks->len; track++)
        g_assert_cmpstr(rl_capture_track(capture, track)->name, ==,
                        rl_capture_track(clean, track)->name);
    for (RlNoticeKind kind = 0; kind < RL_N_NOTICES; kind++)
        if (capture->facts->notices[kind].count != clean->facts->notices[kind].count)
            g_error("%s differs, on line %u", rl_notice_key(kind),
                    (guint)capture->facts->notices[kind].location);
}

static void check_every_damage(GRand *random)
{
    static const Damage damages[] = {
        {.before = "[  812.004512] "},
        {.before = "<6>[  812.004512][  T123] "},
        {.before = "[2026-03-02 10:15:01.123] "},
        {.before = "[Mon Mar 02 10:15:01.123 2026] "},
        {.before = "[10:15:01] [  812.004512] "},
        {.before = "[0.000123 0.000045] "},
        {.before = "Mar 02 10:15:01 "},
        {.before = "мар 02 10:15:01 "},
        {.before = "Mar  2 10:15:01 board kernel: "},
        {.before = "00:00:01 "},
        {.before = "1772446501.123456 "},
        {.before = "10:15:01.123 -> "},
        {.before = "2026-03-02 10:15:01,123 "},
        {.before = "2026-03-02T10:15:01.1234567Z "},
        {.before = "02.03.2026 10:15:01: "},
        {.after = "\r\n"},
        {.after = "\r\r\n"},
        {.after = "\r"},
        {.after = "  \n"},
        {.space = "\xc2\xa0"},
        {.before = "\033]0;a title\a\033[1;32mx\b", .after = "\033(B\033[m\033[K\n"},
        {.between = "dhcpcd: eth0: lease renewed\n"},
        {.between = "Warning:\nThe clock has changed!\n\nCheck the battery.\n"},
        {.between = "root@board:~# \n"},
        {.between = KERNEL_MESSAGE "\n"},
        {.interrupted = TRUE},
        {.interrupted = TRUE, .before = "[10:15:01] ", .after = "\r\n"},
        {.width = 72},
    };
    for (gsize f = 0; f < G_N_ELEMENTS(formats); f++) {
        g_autoptr(GString) text = write_clean(&formats[f]);
        g_autoptr(RlCapture) clean = load_string(text);
        for (gsize d = 0; d < G_N_ELEMENTS(damages); d++) {
            if (damages[d].width && !formats[f].wraps)
                continue;
            g_test_message("format %zu, damage %zu", f, d);
            g_autoptr(GString) log = write_log(text, &damages[d], random);
            g_autoptr(RlCapture) capture = load_string(log);
            assert_same_figures(capture, clean);
        }
    }
}

static void test_a_stamp_can_be_an_events_own(void)
{
    g_autoptr(RlCapture) capture = load_text("a-4 [000] 1.0: console: " KERNEL_MESSAGE "\n"
                                             "a-4 [000] 1.0: 0: B|4|draw\na-4 [000] 3.0: 0: E\n");
    assert_outline(capture, RL_SECOND, "draw[0,2]");
}

/* Equal headers that are the longest lines could pass for lines cut at a console's width. */
static void test_long_headers_are_not_wrapped_lines(void)
{
    static const char *const indents[] = {"\t    ", " ", ""};
    for (gsize i = 0; i < G_N_ELEMENTS(indents); i++) {
        g_autofree char *round =
            g_strdup_printf("demo 40 [001] 10.@000:    1000000 cpu-clock: \n"
                            "%s401000 draw+0x10 (/bin/demo)\n%s401010 main+0x20 (/bin/demo)\n\n",
                            indents[i], indents[i]);
        g_autoptr(GString) text = write_rounds("", round);
        g_autoptr(RlCapture) capture = load_string(text);
        g_assert_cmpuint(rl_names_count(&capture->facts->functions), ==, 2);
        g_assert_cmpuint(capture->facts->sampling.samples, ==, ROUNDS);
    }
}

static void test_uuencoded_lines_take_any_prefix(void)
{
    g_autoptr(GString) text = write_clean(&formats[8]);
    g_autoptr(GString) log = write_log(text, &(Damage){.before = "10:15 (ttyS0) "}, NULL);
    g_autoptr(RlCapture) clean = load_string(text);
    g_autoptr(RlCapture) capture = load_string(log);
    assert_same_figures(capture, clean);
}

static void test_a_listing_ends_where_time_restarts(void)
{
    g_autoptr(GString) once = write_rounds("", formats[0].round);
    g_autoptr(GString) twice = write_rounds(once->str, formats[0].round);
    g_autoptr(RlCapture) clean = load_string(once);
    g_autoptr(RlCapture) capture = load_string(twice);
    assert_same_calls(capture, clean);
    g_assert_cmpuint(capture->facts->notices[RL_NOTICE_FURTHER_LISTING].count, ==, 1);
}

static void assert_reads_as(const char *head, const char *round, const char *clean_round)
{
    g_autoptr(GString) log = write_rounds(head, round);
    g_autoptr(GString) text = write_rounds("", clean_round);
    g_autoptr(RlCapture) capture = load_string(log);
    g_autoptr(RlCapture) clean = load_string(text);
    assert_same_figures(capture, clean);
}

static void test_rarer_damage(void)
{
    /* The prompts of a shell whose program runs in the background. */
    assert_reads_as("$ cat stacks &\n", "main;f@ 12\n$ ls\n", "main;f@ 12\n");
    /* A kernel stamp that has lost some of its padding. */
    assert_reads_as("", "main;dr[ 12.004512] usb 1-1: reset\naw;f@ 12\n", "main;draw;f@ 12\n");
    /* A console of 40 columns that drops the space at the end of a row. */
    assert_reads_as("",
                    "main;run_the_event_loop;dispatch_i;f@\n12\n"
                    "main;run_the_event_loop;dispatch_one_eve\nnt 3\n",
                    "main;run_the_event_loop;dispatch_i;f@ 12\n"
                    "main;run_the_event_loop;dispatch_one_event 3\n");
}

static void test_a_line_past_the_limit_is_refused(void)
{
    g_autoptr(GString) text = write_clean(&formats[1]);
    g_free(test_path("clean", text));
    assert_fails(
        "(cat clean; head -c 68000000 /dev/zero | tr '\\0' a) | rankline-cli info /dev/stdin", 1,
        "bytes in one line");
}

/* The gate must not judge what `edit` makes of the clean text. */
static void assert_stops_gate(const Format *format, const char *edit, const char *words)
{
    g_autoptr(GString) text = write_clean(format);
    g_free(test_path("clean", text));
    g_autofree char *command =
        g_strdup_printf("(%s) >edited; rankline-cli diff clean edited --fail-above 5", edit);
    assert_fails(command, 1, words);
}

static void test_losses_reach_the_gate(void)
{
    const Format *listing = &formats[0], *ftrace = &formats[1], *graph = &formats[2],
                 *perf = &formats[5], *folded = &formats[7], *uuencoded = &formats[8];
    for (const Format *format = listing; format <= graph; format++)
        assert_stops_gate(format, "cat clean clean", "Further listings");
    assert_stops_gate(listing, "cat clean; echo '$ rankline-cli list .'; tail -n 4 clean",
                      "Further listings");
    for (const Format *format = listing; format <= folded; format++)
        assert_stops_gate(format, "cat clean; echo '$ cat other'; tail -n 12 clean",
                          "Commands in the middle");
    assert_stops_gate(ftrace,
                      "echo '# entries-in-buffer/entries-written: 160/160'; sed 9,20d clean",
                      "header counts");
    assert_stops_gate(ftrace, "sed 's/100\\.//' clean", "unknown unit");
    assert_stops_gate(graph, "head -c -30 clean", "cut short");
    assert_stops_gate(graph, "sed '/{/d' clean", "entry is missing");
    assert_stops_gate(perf, "echo 'Processed 9 events and lost 1 chunks!'; cat clean",
                      "lost samples");
    assert_stops_gate(folded, "sed '4s/ 12$//' clean", "not counted");
    assert_stops_gate(folded, "echo '$ cat'; cat clean; echo 'dhcpcd: renewing in 3600'",
                      "not counted");
    assert_stops_gate(&formats[9], "cat clean clean", "Further listings");
    assert_stops_gate(&formats[9], "sed 's/^t:0x2000...020//' clean", "garbled");
    assert_stops_gate(uuencoded, "sed '14s/.//' clean", "console garbled");
}

static void test_a_graph_that_begins_inside_calls_is_judged(void)
{
    g_autoptr(GString) exits = g_string_new(NULL);
    for (int depth = 6; depth > 0; depth--)
        g_string_append_printf(exits, " 1)   %d.000 us    |%*s}\n", 7 - depth, 2 * depth, "");
    g_autoptr(GString) text = write_rounds(exits->str, formats[3].round);
    g_autoptr(RlCapture) capture = load_string(text);
    g_assert_cmpuint(capture->facts->notices[RL_NOTICE_BEGAN_INSIDE].count, ==, 6);
    for (RlNoticeKind kind = 0; kind < RL_N_NOTICES; kind++)
        g_assert_true(capture->facts->notices[kind].count == 0 ||
                      rl_notice_harm(kind) == RL_SPOILS_NOTHING);
}

int main(int argc, char **argv)
{
    test_init(&argc, &argv);
    test_add_property("/console/every-damage", check_every_damage, 20);
    g_test_add_func("/console/a-stamp-can-be-an-events-own", test_a_stamp_can_be_an_events_own);
    g_test_add_func("/console/long-headers-are-not-wrapped-lines",
                    test_long_headers_are_not_wrapped_lines);
    g_test_add_func("/console/uuencoded-lines-take-any-prefix",
                    test_uuencoded_lines_take_any_prefix);
    g_test_add_func("/console/a-listing-ends-where-time-restarts",
                    test_a_listing_ends_where_time_restarts);
    g_test_add_func("/console/a-graph-that-begins-inside-calls-is-judged",
                    test_a_graph_that_begins_inside_calls_is_judged);
    g_test_add_func("/console/rarer-damage", test_rarer_damage);
    g_test_add_func("/console/a-line-past-the-limit-is-refused",
                    test_a_line_past_the_limit_is_refused);
    g_test_add_func("/console/losses-reach-the-gate", test_losses_reach_the_gate);
    return g_test_run();
}
