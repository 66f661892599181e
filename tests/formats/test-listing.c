#include "support.h"

#define LINE(timestamp, rest) "               " timestamp ":    " rest "\n"

static void check_one_combination(const Naive *naive, guint flags, gboolean echoed)
{
    const gboolean relative = (flags & 1) != 0, multilevel = (flags & 2) != 0,
                   human = (flags & 4) != 0, tree = (flags & 8) != 0;
    const RlListingStyle style = {.time = {multilevel && tree ? RL_SINCE_SIBLING
                                           : relative         ? RL_SINCE_PREVIOUS
                                                              : RL_SINCE_BOOT,
                                           human ? RL_UNITS_HUMAN : RL_UNITS_NS},
                                  .tree = tree};
    const RlRange whole = rl_range_whole(naive->capture);
    RlOutput *output = open_output();
    if (echoed)
        g_string_printf(
            output->buffer, "login: root\n# ./vivante_profile_parser -f my.rmt%s%s%s%s\n",
            relative ? " -r" : "", multilevel ? " -m" : "", human ? " -h" : "", tree ? " -t" : "");
    rl_write_listing(output, naive->capture, &whole, &style);
    g_autoptr(GString) text =
        g_string_append(finish_output(output), "[ 12.5] usb 1-1: new device\n# ");
    g_string_replace(text, "\n", "\r\n", 0);
    g_autoptr(RlCapture) capture = load_string(text);
    g_assert_true(capture->facts->estimated);
    g_assert_cmpuint(capture->n_calls, ==, naive->calls->len);
    g_assert_cmpint(capture->facts->notices[RL_NOTICE_FLAT_LISTING].count > 0, ==, !tree);
    if (capture->facts->notices[RL_NOTICE_LISTING_GUESS].count > 0 &&
        style.time.since != RL_SINCE_SIBLING) {
        g_assert_false(echoed);
        return;
    }
    for (guint i = 0; i < naive->calls->len; i++) {
        const NaiveCall *expected = NAIVE_CALL(naive, i);
        const RlCallRef call = rl_call_at_record(
            capture, 0, rl_track_record_of_ordinal(rl_capture_track(capture, 0), i));
        g_assert_cmpstr(rl_call_name(capture, call), ==, test_names[expected->name]);
        g_assert_cmpuint(call.rank, ==, tree ? expected->rank : 0);
        g_assert_cmpint(rl_call_start(capture, call) - capture->facts->start_ns, ==,
                        expected->start - NAIVE_TICK(naive, 0));
    }
}

static void check_all_combinations(GRand *random)
{
    g_autoptr(Naive) naive = naive_new(random, 80);
    for (guint flags = 0; flags < 16; flags++) {
        check_one_combination(naive, flags, TRUE);
        check_one_combination(naive, flags, FALSE);
    }
}

/* A listing of a range has the same lines as the whole one. */
static void check_ranges(GRand *random)
{
    g_autoptr(Naive) naive = naive_new(random, pick(random, 12) ? 100 : 150000);
    const RlRange range = random_range(random, naive->capture);
    const RlListingStyle style = {.time = {(RlSince)pick(random, 4), (RlUnits)pick(random, 3)},
                                  .tree = TRUE,
                                  .durations = pick(random, 3) > 0};
    g_autoptr(GString) expected = g_string_new(NULL);
    for (guint i = 0; i < naive->calls->len; i++)
        if (naive_touches(NAIVE_CALL(naive, i), &range))
            rl_listing_append_line(
                expected, naive->capture,
                rl_call_at_record(naive->capture, 0, NAIVE_CALL(naive, i)->enter), NULL, &style);
    RlOutput *output = open_output();
    rl_write_listing(output, naive->capture, &range, &style);
    g_autoptr(GString) text = finish_output(output);
    g_assert_cmpstr(text->str, ==, expected->str);
}

static const char ambiguous[] =
    LINE("    0n", "a()") LINE("1m0u0n", "|-- b()") LINE("2m0u0n", "|-- c()") LINE("5m0u0n", "d()");

static void test_estimates_and_the_guess(void)
{
    g_autoptr(RlCapture) guessed = load_text(ambiguous);
    assert_outline(guessed, RL_MS, "a[0,5]{b[1,3]c[3,3]}d[5,5]");
    assert_notices(guessed, "listing-guess=1");
    g_assert_cmpstr(rl_call_duration_text(guessed, (RlCallRef){0, 0, 0}).text, ==, "≈ 5 ms");

    g_autoptr(GBytes) bytes = g_bytes_new_static(ambiguous, strlen(ambiguous));
    g_autoptr(RlCapture) told = rl_load_bytes(bytes, RL_LISTING_PREVIOUS, NULL, NULL);
    assert_outline(told, RL_MS, "a[0,8]{b[1,3]c[3,3]}d[8,8]");
    assert_notices(told, "");
}

static void test_a_mention_is_no_command(void)
{
    g_autofree char *text = g_strconcat("# ls\nvivante_profile_parser\n", ambiguous, NULL);
    g_autoptr(RlCapture) capture = load_text(text);
    assert_notices(capture, "listing-guess=1");
}

static void test_beginning_below_rank_0(void)
{
    g_autoptr(RlCapture) capture = load_text(LINE("    0n", "|   |-- a()") LINE("1m0u0n", "b()"));
    assert_outline(capture, RL_MS, "(unnamed)[0,1]{(unnamed)[0,0]{a[0,0]}}b[1,1]");
    assert_notices(capture, "missing-parent=2");
}

static void test_console_noise(void)
{
    g_autoptr(RlCapture) capture = load_text(
        "# vivante_profile_parser -rht\n"
        "[12:00:01]                    0n:    a()\n"
        "error 5:    open()\n" LINE("1m0u0n", "|-- b()[ 3.1] eth0: up") LINE("1m0u0n", "|-- gco")
            LINE("1m0u0n", "c()") "Profile DB reading (file: \"x\"):\n" LINE("    0n", "other()"));
    assert_outline(capture, RL_MS, "a[0,2]{b[1,1]}c[2,2]");
    assert_notices(capture, "broken-line=1 further-listing=1");
}

static void test_last_line_cut_short(void)
{
    const gsize whole = strlen(ambiguous);
    for (gsize length = whole - strlen("0u0n:    d()\n"); length < whole - 1; length++) {
        g_autoptr(RlCapture) capture = load_data(ambiguous, length, NULL);
        g_assert_cmpuint(capture->n_calls, ==, 3);
        g_assert_cmpuint(capture->facts->notices[RL_NOTICE_CUT_SHORT].count, ==, 1);
    }
}

static GString *list_whole(const RlCapture *capture, const RlListingStyle *style)
{
    const RlRange whole = rl_range_whole(capture);
    RlOutput *output = open_output();
    rl_write_listing(output, capture, &whole, style);
    return finish_output(output);
}

/* Listed again without durations, what was read gives the text that the original gives. */
static void check_list_reads_back(GRand *random)
{
    g_autoptr(Naive) naive = naive_new(random, 80);
    const RlListingStyle style = {.time = {(RlSince)pick(random, 4), (RlUnits)pick(random, 3)},
                                  .tree = TRUE,
                                  .durations = pick(random, 2) == 0};
    g_autoptr(GString) text = list_whole(naive->capture, &style);
    const gboolean echoed = pick(random, 2) == 0;
    g_autofree char *command = g_strdup_printf("$ rankline-cli list . --timestamps %s\n",
                                               rl_since_words[style.time.since]);
    g_autoptr(RlCapture) capture = load_string(g_string_prepend(text, echoed ? command : ""));
    g_assert_true(capture->facts->estimated);
    g_assert_null(rl_capture_track(capture, 0)->name);
    if (!echoed && capture->facts->notices[RL_NOTICE_LISTING_GUESS].count > 0)
        return;
    const RlListingStyle exact = {.time = {RL_SINCE_START, RL_UNITS_NS}, .tree = TRUE};
    g_autoptr(GString) expected = list_whole(naive->capture, &exact);
    g_autoptr(GString) actual = list_whole(capture, &exact);
    g_assert_cmpstr(actual->str, ==, expected->str);
    assert_notices(capture, "");
}

static void check_broken_lines_are_joined(GRand *random)
{
    g_autoptr(Naive) naive = naive_new(random, 80);
    g_autoptr(GString) text =
        list_whole(naive->capture, &(RlListingStyle){.time.units = RL_UNITS_HUMAN, .tree = TRUE});
    g_autoptr(GString) log = g_string_new(NULL);
    const guint width = pick(random, 2) ? 44 + pick(random, 40) : G_MAXUINT;
    for (gsize i = 0, column = 0; i < text->len; i++) {
        if (column == width && text->str[i] != '\n') {
            /* What is copied from a terminal loses the spaces at its end, or gains some. */
            while (log->str[log->len - 1] == ' ')
                g_string_truncate(log, log->len - 1);
            g_string_append(log, width % 2 ? "\r\n" : "  \r\n");
            column = 0;
        }
        while (width == G_MAXUINT && pick(random, 100) == 0)
            g_string_append(log, "[  812.004512] eth0: reset() done\n");
        g_string_append_c(log, text->str[i]);
        column = text->str[i] == '\n' ? 0 : column + 1;
    }
    g_autoptr(RlCapture) clean = load_string(text);
    g_autoptr(RlCapture) capture = load_string(log);
    assert_same_calls(capture, clean);
    assert_notices(capture, "");
}

static void test_russian_with_durations(void)
{
    g_autoptr(RlCapture) capture = load_text(LINE("1,5 мс", "a()  ≥ 9 мс") LINE(
        "2,5 мс", "|-- operator()()  2 мс") LINE("6,5 мс", "|-- c()  < 1 мс"));
    assert_outline(capture, RL_MS, "a[0,9]{operator()[1,3]c[5,5]}");
    assert_notices(capture, "");
}

static void test_one_tick_reads_back(void)
{
    g_autoptr(RlCapture) source = capture_from("a@0 /@0 b@0 /@0 c@0 /@1 d@4 /@4 e@4 /@6 f@6 /@6");
    g_autoptr(GString) text = list_whole(
        source, &(RlListingStyle){
                    .time = {RL_SINCE_START, RL_UNITS_PLAIN}, .tree = TRUE, .durations = TRUE});
    assert_contains(text->str, "c()  0–2 ms\n");
    g_autoptr(RlCapture) capture = load_string(text);
    assert_outline(capture, RL_MS, "a[0,0]b[0,0]c[0,1]d[4,4]e[4,6]f[6,6]");
}

static void test_tracks(void)
{
    g_autoptr(RlCapture) capture = load_text("# main\n" LINE("  0 ns", "a()") LINE(
        "  4 ms", "|-- b()") "# worker 2\n" LINE("  1 ms", "c()"));
    assert_outline(capture, RL_MS, "a[0,4]{b[4,4]} | c[1,1]");
    g_assert_cmpstr(rl_capture_track(capture, 1)->name, ==, "worker 2");
    g_autoptr(RlCapture) prompted = load_text("# cat saved\n" LINE("  0 ns", "a()"));
    g_assert_null(rl_capture_track(prompted, 0)->name);
}

static void test_folded_and_copied_rows(void)
{
    g_autoptr(RlCapture) source = capture_from("p@0 a@1 /@2 b@2 /@3 a@3 /@4 b@4 /@5 /@5 q@6 /@7");
    const RlListingStyle style = {
        .time = {RL_SINCE_BOOT, RL_UNITS_PLAIN}, .tree = TRUE, .fold = TRUE};
    g_autoptr(GString) text = list_whole(source, &style);
    g_autoptr(RlCapture) folded = load_string(text);
    assert_outline(folded, RL_MS, "p[0,6]{2 × (a, b)[1,1]}q[6,6]");
    assert_notices(folded, "folded-rows=1");

    /* In the call tree an open row is followed by what it holds. */
    rl_listing_append_line(g_string_truncate(text, 0), source, (RlCallRef){0, 0, 0}, "Calls 1 to 1",
                           &style);
    rl_listing_append_line(text, source, (RlCallRef){0, 0, 0}, NULL, &style);
    rl_listing_append_line(text, source, (RlCallRef){0, 1, 0}, "2 × (a, b)", &style);
    for (guint32 i = 0; i < 4; i++)
        rl_listing_append_line(text, source, (RlCallRef){0, 1, i}, NULL, &style);
    rl_listing_append_line(text, source, (RlCallRef){0, 0, 1}, "Calls 2 to 3", &style);
    g_autoptr(RlCapture) copied = load_string(text);
    assert_outline(copied, RL_MS, "p[0,6]{a[1,2]b[2,3]a[3,4]b[4,4]}Calls 2 to 3[6,6]");
    assert_notices(copied, "folded-rows=1");
}

int main(int argc, char **argv)
{
    test_init(&argc, &argv);
    test_add_property("/listing/all-combinations", check_all_combinations, 15);
    test_add_property("/listing/ranges", check_ranges, 60);
    g_test_add_func("/listing/estimates-and-the-guess", test_estimates_and_the_guess);
    g_test_add_func("/listing/beginning-below-rank-0", test_beginning_below_rank_0);
    g_test_add_func("/listing/a-mention-is-no-command", test_a_mention_is_no_command);
    g_test_add_func("/listing/console-noise", test_console_noise);
    g_test_add_func("/listing/last-line-cut-short", test_last_line_cut_short);
    test_add_property("/listing/list-reads-back", check_list_reads_back, 200);
    test_add_property("/listing/broken-lines-are-joined", check_broken_lines_are_joined, 100);
    g_test_add_func("/listing/one-tick-reads-back", test_one_tick_reads_back);
    g_test_add_func("/listing/russian-with-durations", test_russian_with_durations);
    g_test_add_func("/listing/tracks", test_tracks);
    g_test_add_func("/listing/folded-and-copied-rows", test_folded_and_copied_rows);
    return g_test_run();
}
