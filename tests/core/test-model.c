#include <rankline/capture/filter.h>
#include <rankline/capture/fold.h>
#include <rankline/capture/walk.h>

#include "support.h"

static void check_call(const Naive *naive, guint ordinal, const gint64 *self)
{
    const RlCapture *capture = naive->capture;
    const RlTrack *track = rl_capture_track(capture, 0);
    const NaiveCall *expected = NAIVE_CALL(naive, ordinal);
    const RlCallRef call = rl_call_at_record(capture, 0, expected->enter);
    g_assert_true(rl_call_equal(call, rl_call_at_record(capture, 0, expected->leave)));
    g_assert_cmpuint(call.rank, ==, expected->rank);
    g_assert_cmpstr(rl_call_name(capture, call), ==, test_names[expected->name]);
    g_assert_cmpuint(rl_track_ordinal(track, expected->enter), ==, ordinal);
    g_assert_cmpuint(rl_track_record_of_ordinal(track, ordinal), ==, expected->enter);
    g_assert_cmpuint(rl_track_find_leave(track, expected->enter), ==, expected->leave);
    g_assert_cmpint(rl_call_self_time(capture, call, NULL), ==, self[ordinal]);
    g_assert_cmpint(rl_call_is_measured(track, rl_capture_call(capture, call)), ==,
                    expected->end > expected->start);
    g_assert_cmpint(rl_call_is_unfinished(track, rl_capture_call(capture, call)), ==,
                    expected->unfinished);
    if (expected->parent >= 0)
        g_assert_cmpuint(rl_capture_call(capture, rl_call_parent(capture, call))->enter, ==,
                         NAIVE_CALL(naive, expected->parent)->enter);

    const RlSiblings children = rl_call_children(capture, call);
    guint32 count = 0;
    for (guint other = ordinal + 1;
         other < naive->calls->len && NAIVE_CALL(naive, other)->enter < expected->leave; other++)
        if (NAIVE_CALL(naive, other)->parent == (int)ordinal)
            g_assert_cmpuint(rl_capture_call(capture, children.first)[count++].enter, ==,
                             NAIVE_CALL(naive, other)->enter);
    g_assert_cmpuint(children.count, ==, count);
}

static void check_tree(GRand *random)
{
    g_autoptr(Naive) naive = naive_new(random, 400);
    const RlRange whole = rl_range_whole(naive->capture);
    g_autofree gint64 *self = naive_self_times(naive, &whole);
    g_assert_cmpuint(naive->capture->n_calls, ==, naive->calls->len);
    assert_notices(naive->capture, "");
    for (guint ordinal = 0; ordinal < naive->calls->len; ordinal++)
        check_call(naive, ordinal, self);
}

static void check_ticks(GRand *random)
{
    g_autoptr(Naive) naive = naive_new(random, 600);
    const RlTrack *track = rl_capture_track(naive->capture, 0);
    for (guint32 record = 0; record < naive->ticks->len; record++) {
        const gint64 wanted = NAIVE_TICK(naive, record) + pick(random, 3) - 1;
        guint32 first = 0;
        while (first < naive->ticks->len && NAIVE_TICK(naive, first) < wanted)
            first++;
        g_assert_cmpint(rl_track_tick(track, record), ==, NAIVE_TICK(naive, record));
        g_assert_cmpuint(rl_track_find_tick(track, wanted, pick(random, track->n_records + 200)),
                         ==, first);
    }
}

static void check_batch_search(GRand *random)
{
    g_autoptr(Naive) naive = naive_new(random, 3000);
    const RlTrack *track = rl_capture_track(naive->capture, 0);
    guint32 records[2500], found[2500];
    const guint count = 1 + pick(random, G_N_ELEMENTS(records));
    for (guint i = 0; i < count; i++)
        records[i] = (i ? records[i - 1] : 0) + pick(random, 6);
    rl_track_find_calls(track, 0, records, count, found);
    for (guint32 i = 0, expected = 0; i < count; i++) {
        while (expected < rl_track_row(track, 0)->length &&
               rl_track_call(track, 0, expected)->leave < records[i])
            expected++;
        g_assert_cmpuint(found[i], ==, expected);
    }
}

static void check_timestamps(GRand *random)
{
    g_autoptr(Naive) naive = naive_new(random, 150);
    for (guint i = 0; i < naive->calls->len; i++) {
        const NaiveCall *expected = NAIVE_CALL(naive, i),
                        *reference =
                            expected->parent < 0 ? expected : NAIVE_CALL(naive, expected->parent);
        for (guint other = 0; other < i; other++)
            reference = NAIVE_CALL(naive, other)->parent == expected->parent
                            ? NAIVE_CALL(naive, other)
                            : reference;
        const RlCallRef call = rl_call_at_record(naive->capture, 0, expected->enter);
        g_assert_cmpint(rl_timestamp_of_call(naive->capture, call, RL_SINCE_BOOT), ==,
                        expected->start);
        g_assert_cmpint(rl_timestamp_of_call(naive->capture, call, RL_SINCE_START), ==,
                        expected->start - NAIVE_TICK(naive, 0));
        g_assert_cmpint(rl_timestamp_of_call(naive->capture, call, RL_SINCE_PREVIOUS), ==,
                        expected->start - NAIVE_CALL(naive, i ? i - 1 : 0)->start);
        g_assert_cmpint(rl_timestamp_of_call(naive->capture, call, RL_SINCE_SIBLING), ==,
                        expected->start - reference->start);
    }
}

static void check_filter(GRand *random)
{
    g_autoptr(Naive) naive = naive_new(random, 300);
    const int hidden = (int)pick(random, N_NAMES);
    g_auto(GStrv) patterns = g_strsplit(test_names[hidden], ",", -1);
    const RlFilter filter = {patterns, pick(random, 2) ? pick(random, 4) : RL_NONE, RL_NONE};
    g_autoptr(RlCapture) shown = rl_filter_apply(&filter, naive->capture, NULL, NULL);
    guint kept = 0;
    for (guint i = 0; i < naive->calls->len; i++) {
        const NaiveCall *expected = NAIVE_CALL(naive, i);
        guint32 rank = 0;
        for (int up = expected->parent; up >= 0; up = NAIVE_CALL(naive, up)->parent)
            rank += NAIVE_CALL(naive, up)->name != hidden;
        if (expected->name == hidden || rank > filter.max_rank)
            continue;
        const guint32 enter = rl_track_record_of_ordinal(rl_capture_track(shown, 0), kept++);
        const RlCallRef call = rl_call_at_record(shown, 0, enter);
        g_assert_cmpuint(call.rank, ==, rank);
        g_assert_cmpuint(rl_record_to_source(shown, 0, enter), ==, expected->enter);
        g_assert_cmpuint(rl_record_from_source(shown, 0, expected->enter), ==, enter);
        g_assert_cmpint(rl_siblings_span(shown, (RlSiblings){call, 1}), ==,
                        expected->end - expected->start);
        g_assert_cmpint(
            rl_call_is_unfinished(rl_capture_track(shown, 0), rl_capture_call(shown, call)), ==,
            expected->unfinished);
    }
    g_assert_cmpuint(shown->n_calls, ==, kept);
}

static void check_bitset(GRand *random)
{
    RlBitset set;
    guint8 members[500] = {0};
    g_assert_true(rl_bitset_init(&set, sizeof members));
    for (guint i = 0; i < 6; i++) {
        const guint32 first = pick(random, 400), count = 1 + pick(random, i ? 5 : 99);
        for (guint32 member = first; member < first + count; member++)
            rl_bitset_add(&set, member);
        memset(members + first, 1, count);
    }
    rl_bitset_seal(&set);
    for (guint32 number = 0, below = 0; number < sizeof members; below += members[number++]) {
        g_assert_cmpint(rl_bitset_has(&set, number), ==, members[number]);
        g_assert_cmpuint(rl_bitset_count_below(&set, number), ==, below);
        if (members[number])
            g_assert_cmpuint(rl_bitset_nth(&set, below), ==, number);
    }
    rl_bitset_clear(&set);
}

static void assert_clock(const gint64 *steps, guint count, gint64 tick)
{
    Database database = {g_string_new(NULL), FALSE};
    gint64 now = T0;
    for (guint i = 0; i <= 3 * count; now += steps[i++ % count]) {
        put_define(&database, "f", 1, (guint64)now);
        put_leave(&database, (guint64)now);
    }
    g_autoptr(RlCapture) capture = load_string(database.bytes);
    g_assert_cmpint(capture->facts->tick_ns, ==, tick);
    g_string_free(database.bytes, TRUE);
}

static void test_clock(void)
{
    assert_clock((gint64[]){999847, 1999694, 999847, 9998470}, 4, 999847);
    assert_clock((gint64[]){2000, 2000, 4000, 6000, 2000, 2000, 8000, 2000, 2000, 2000, 137}, 11,
                 2000);
    assert_clock((gint64[]){1000000, 1004000, 3010000}, 3, 1004000);
    assert_clock((gint64[]){131, 977, 58, 2203, 409}, 5, 1);
    assert_clock((gint64[]){0}, 1, 0);
}

static void test_lengths_are_honest(void)
{
    g_autoptr(RlCapture) capture = capture_from("a@0 /@0 b@0 /@1 c@1 d@3");
    g_assert_true(capture->facts->coarse);
    g_assert_cmpstr(rl_call_duration_text(capture, (RlCallRef){0, 0, 0}).text, ==, "< 1 ms");
    g_assert_cmpstr(rl_call_duration_text(capture, (RlCallRef){0, 0, 1}).text, ==, "0–2 ms");
    g_assert_cmpstr(rl_call_duration_text(capture, (RlCallRef){0, 0, 2}).text, ==, "≥ 2 ms");
    g_assert_cmpstr(rl_call_duration_text(capture, (RlCallRef){0, 1, 0}).text, ==, "unfinished");
}

static void test_fold(void)
{
    g_autoptr(GString) script = g_string_new("clear@0 /@0");
    for (guint i = 0; i < 28; i++)
        g_string_append(script, " tls@0 get@0 /@0 /@0 uniform@0 /@0 draw@0 /@0");
    g_string_append(script, " swap@0 env@0 /@0 env@0 /@0 env@1 /@1 /@2");
    g_autoptr(RlCapture) capture = capture_from(script->str);
    const RlRange whole = rl_range_whole(capture);
    RlOutput *output = open_output();
    rl_write_listing(output, capture, &whole,
                     &(RlListingStyle){{RL_SINCE_START, RL_UNITS_NS}, TRUE, TRUE, TRUE});
    g_autoptr(GString) text = finish_output(output);
    g_assert_cmpstr(text->str, ==,
                    "                    0:    clear()  < 1 ms\n"
                    "                    0:    28 × (tls, uniform, draw)  < 1 ms\n"
                    "                    0:    swap()  2 ms\n"
                    "                    0:    |-- 3 × env  1 ms\n");
}

int main(int argc, char **argv)
{
    test_init(&argc, &argv);
    test_add_property("/model/tree", check_tree, 60);
    test_add_property("/model/ticks", check_ticks, 30);
    test_add_property("/model/batch-search", check_batch_search, 20);
    test_add_property("/model/timestamp-modes", check_timestamps, 30);
    test_add_property("/model/filter", check_filter, 60);
    test_add_property("/model/bitset", check_bitset, 40);
    g_test_add_func("/model/clock", test_clock);
    g_test_add_func("/model/lengths-are-honest", test_lengths_are_honest);
    g_test_add_func("/model/fold", test_fold);
    return g_test_run();
}
