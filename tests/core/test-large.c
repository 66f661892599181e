/* What only size brings out: second threads, wide numbers, and searches that skip. */
#include <rankline/analysis/stacks.h>
#include <rankline/analysis/stats.h>
#include <rankline/capture/filter.h>
#include <rankline/capture/walk.h>

#include "support.h"

#define LARGE 100000U

static void check_rows(GRand *random)
{
    g_autoptr(Naive) naive = naive_new(random, LARGE);
    const RlTrack *track = rl_capture_track(naive->capture, 0);
    g_autofree guint32 *next = g_new0(guint32, track->n_ranks);
    for (guint i = 0; i < naive->calls->len; i++) {
        const NaiveCall *expected = NAIVE_CALL(naive, i);
        const RlCallRef call = {0, expected->rank, next[expected->rank]++};
        const RlCall *records = rl_capture_call(naive->capture, call);
        g_assert_cmpuint(records->enter, ==, expected->enter);
        g_assert_cmpuint(records->leave, ==, expected->leave);
        g_assert_cmpstr(rl_call_name(naive->capture, call), ==, test_names[expected->name]);
        g_assert_cmpint(rl_call_is_measured(track, records), ==, expected->end > expected->start);
        if (expected->parent >= 0)
            g_assert_cmpuint(rl_track_find_enter(track, expected->enter), ==,
                             NAIVE_CALL(naive, expected->parent)->enter);
    }
    for (guint32 rank = 0; rank < track->n_ranks; rank++) {
        g_assert_cmpuint(next[rank], >, 0);
        g_assert_cmpuint(rl_track_row(track, rank)->length, ==, next[rank]);
    }
}

static void append_repeated(GString *script, const char *piece, guint times)
{
    while (times-- > 0)
        g_string_append(script, piece);
}

/* Its callers enter thousands of records back, and one tick holds thousands of records too. */
static void check_long_calls(GRand *random)
{
    const guint before = pick(random, 5000), inside = pick(random, 9000);
    g_autoptr(GString) script = g_string_new("outer@0 ");
    append_repeated(script, "a@0 /@0 ", before);
    g_string_append(script, "inner@1 ");
    append_repeated(script, "b@1 /@1 ", inside);
    g_autoptr(RlCapture) capture = capture_from(g_string_append(script, "/@1 /@1")->str);
    const RlTrack *track = rl_capture_track(capture, 0);
    g_autofree guint32 *enters = rl_track_find_enclosing(track, track->n_records - 2);
    g_assert_cmpuint(enters[0], ==, 0);
    g_assert_cmpuint(enters[1], ==, 1 + 2 * before);
    g_assert_true(rl_call_is_measured(track, rl_track_call(track, 0, 0)));
    g_assert_false(rl_call_is_measured(track, rl_track_call(track, 1, before)));
}

/* The functions are repacked at the 257th and at the 65,537th. */
static void test_many_functions(void)
{
    const guint counts[] = {256, 257, 65536, 65537};
    for (gsize n = 0; n < G_N_ELEMENTS(counts); n++) {
        g_autoptr(GString) bytes = g_string_new(NULL);
        Database database = {bytes, FALSE};
        for (guint i = 0; i < 2 * counts[n]; i++) {
            g_autofree char *name = g_strdup_printf("f%u", i);
            if (i < counts[n])
                put_define(&database, name, i, T0 + 10 * (gint64)i);
            else
                put_enter(&database, i - counts[n], T0 + 10 * (gint64)i);
            put_leave(&database, T0 + 10 * (gint64)i + i % counts[n] % 7);
        }
        g_autoptr(RlCapture) capture = load_string(bytes);
        const RlRange whole = rl_range_whole(capture);
        g_autofree RlTotals *totals = rl_totals_compute(capture, &whole, NULL, NULL);
        for (guint i = 0; i < 2 * counts[n]; i++) {
            g_assert_cmpuint(rl_call_function(capture, (RlCallRef){0, 0, i}), ==, i % counts[n]);
            g_assert_cmpint(totals[i % counts[n]].self_ns, ==, 2 * (gint64)(i % counts[n] % 7));
        }
    }
}

typedef struct {
    gint64 ns;
    guint32 function;
    gboolean enters;
} Seen;

static void append_steps(GArray *steps, const RlCapture *capture, const RlRange *range,
                         RlWalkSlice slice)
{
    g_auto(RlWalk) walk;
    rl_walk_init_slice(&walk, capture, 0, range, slice, NULL);
    for (RlStep step = rl_walk_start(&walk); rl_walk_next(&walk, &step);)
        if (slice.number == 0 || step.record >= walk.records.first)
            g_array_append_vals(steps,
                                &(Seen){step.enters ? step.ns : step.ns - step.call->start_ns,
                                        step.call->function, step.enters},
                                1);
}

static void check_slices_make_up_the_walk(GRand *random)
{
    g_autoptr(Naive) naive = naive_new(random, 300);
    const RlRange range = random_range(random, naive->capture);
    g_autoptr(GArray) whole = g_array_new(FALSE, FALSE, sizeof(Seen));
    g_autoptr(GArray) pieces = g_array_new(FALSE, FALSE, sizeof(Seen));
    append_steps(whole, naive->capture, &range, (RlWalkSlice){0, 1});
    for (RlWalkSlice slice = {0, 2 + pick(random, 9)}; slice.number < slice.count; slice.number++)
        append_steps(pieces, naive->capture, &range, slice);
    g_assert_cmpmem(pieces->data, pieces->len * sizeof(Seen), whole->data,
                    whole->len * sizeof(Seen));
}

/* Stacks are numbered as they are first met, so the naive calls can follow them by number. */
static void check_stacks(GRand *random)
{
    g_autoptr(Naive) naive = naive_new(random, LARGE);
    const RlRange range = random_range(random, naive->capture);
    g_autofree gint64 *self = naive_self_times(naive, &range);
    g_autoptr(RlStacks) stacks = rl_stacks_new(naive->capture);
    g_assert_true(rl_stacks_add(stacks, &range, RL_NONE, NULL, NULL));
    g_autofree guint32 *nodes = g_new0(guint32, naive->calls->len);
    g_autofree guint32 *children = g_new0(guint32, rl_stacks_count(stacks) * N_NAMES);
    g_autofree RlStack *sums = g_new0(RlStack, rl_stacks_count(stacks));
    guint32 count = 1;
    for (guint i = 0; i < naive->calls->len; i++) {
        const NaiveCall *call = NAIVE_CALL(naive, i);
        if (!naive_touches(call, &range))
            continue;
        guint32 *child =
            &children[(call->parent < 0 ? 0 : nodes[call->parent]) * N_NAMES + call->name];
        nodes[i] = *child = *child ? *child : count++;
        g_assert_cmpuint(nodes[i], <, rl_stacks_count(stacks));
        RlStack *sum = &sums[nodes[i]];
        sum->self_ns += self[i];
        if (sum->calls++ == 0 || naive_clipped(call, &range) > sum->example_ns) {
            sum->example.enter = call->enter;
            sum->example_ns = naive_clipped(call, &range);
        }
    }
    g_assert_cmpuint(count, ==, rl_stacks_count(stacks));
    for (guint32 node = 1; node < count; node++) {
        g_assert_cmpint(rl_stacks_node(stacks, node)->calls, ==, sums[node].calls);
        g_assert_cmpint(rl_stacks_node(stacks, node)->self_ns, ==, sums[node].self_ns);
        g_assert_cmpuint(rl_stacks_node(stacks, node)->example.enter, ==, sums[node].example.enter);
    }
}

/* The stack that a function last went to is right for it only under the same caller. */
static void test_stacks_of_many_functions(void)
{
    const guint functions = 10000;
    g_autoptr(GString) script = g_string_new(NULL);
    for (const char *caller = "aabaaaba"; *caller; caller++) {
        g_string_append_printf(script, "%c@0 ", *caller);
        for (guint i = 0; i < functions; i++)
            g_string_append_printf(script, "f%u@0 /@0 ", i);
        g_string_append(script, caller[1] ? "/@0 " : "/@0");
    }
    g_autoptr(RlCapture) capture = capture_from(script->str);
    const RlRange whole = rl_range_whole(capture);
    g_autoptr(RlStacks) stacks = rl_stacks_new(capture);
    g_assert_true(rl_stacks_add(stacks, &whole, RL_NONE, NULL, NULL));
    g_assert_cmpuint(rl_stacks_count(stacks), ==, 1 + 2 * (1 + functions));
    for (guint32 node = 1; node < rl_stacks_count(stacks); node++) {
        g_autoptr(GString) path = g_string_new(NULL);
        rl_stacks_append_path(stacks, node, ";", path);
        g_assert_cmpint(rl_stacks_node(stacks, node)->calls, ==, *path->str == 'a' ? 6 : 2);
    }
}

static void check_hiding(GRand *random)
{
    g_autoptr(Naive) naive = naive_new(random, LARGE);
    const int hidden = (int)pick(random, N_NAMES);
    g_auto(GStrv) patterns = g_strsplit(test_names[hidden], ",", -1);
    g_autoptr(RlCapture) shown =
        rl_filter_apply(&(RlFilter){patterns, RL_NONE, RL_NONE}, naive->capture, NULL, NULL);
    guint64 kept = 0;
    for (guint i = 0; i < naive->calls->len; i++) {
        const NaiveCall *expected = NAIVE_CALL(naive, i);
        if (expected->name == hidden)
            continue;
        const RlCallRef call =
            rl_call_at_record(shown, 0, rl_record_from_source(shown, 0, expected->enter));
        g_assert_cmpstr(rl_call_name(shown, call), ==, test_names[expected->name]);
        g_assert_cmpint(rl_call_start(shown, call), ==, expected->start);
        g_assert_cmpint(rl_siblings_span(shown, (RlSiblings){call, 1}), ==,
                        expected->end - expected->start);
        kept++;
    }
    g_assert_cmpuint(shown->n_calls, ==, kept);
}

static void check_chrome_round_trip(GRand *random)
{
    g_autoptr(Naive) naive = naive_new(random, LARGE);
    const RlRange whole = rl_range_whole(naive->capture);
    RlOutput *output = open_output();
    rl_write_chrome(output, naive->capture, &whole, FALSE, NULL);
    g_autoptr(GString) json = finish_output(output);
    g_autoptr(RlCapture) again = load_string(json);
    assert_same_calls(again, naive->capture);
    assert_notices(again, "");
}

/* By then the earlier edges have been paired, and must be paired anew. */
static void test_a_late_edge_out_of_order(void)
{
    g_autoptr(GString) json = g_string_new("[");
    for (guint i = 1; i <= 3000; i++)
        g_string_append_printf(json,
                               "{\"ph\":\"B\",\"name\":\"a\",\"ts\":%u},{\"ph\":\"E\",\"ts\":%u},",
                               2 * i, 2 * i + 1);
    g_string_append(json, "{\"ph\":\"E\",\"ts\":9000},{\"ph\":\"B\",\"name\":\"main\",\"ts\":0}]");
    g_autoptr(RlCapture) capture = load_string(json);
    assert_notices(capture, "");
    g_assert_cmpuint(rl_track_roots(capture, 0).count, ==, 1);
    g_assert_cmpuint(rl_call_children(capture, (RlCallRef){0, 0, 0}).count, ==, 3000);
    g_assert_cmpint(rl_call_self_time(capture, (RlCallRef){0, 0, 0}, NULL), ==, 6000 * RL_US);
}

static void test_thread_counts(void)
{
    rl_set_cores(64);
    g_assert_cmpuint(rl_count_threads(0, 0), ==, 1);
    g_assert_cmpuint(rl_count_threads(5, 1024), ==, 5);
    g_assert_cmpuint(rl_count_threads(1000, 1024), ==, 64);
    g_assert_cmpuint(rl_count_threads(1000, (gsize)8 << 20), <=, 8);
    g_assert_cmpuint(rl_count_threads(1000, (gsize)1 << 30), ==, 2);
    rl_set_cores(0);
    g_assert_cmpuint(rl_count_threads(G_MAXUINT, 0), ==, g_get_num_processors());
}

/* All that threads make from a capture, as text. */
static GString *results_on(guint cores, const GString *file)
{
    rl_set_cores(cores);
    g_autoptr(RlCapture) loaded = load_string(file);
    g_auto(GStrv) hidden = g_strsplit(test_names[1], ",", -1);
    g_autoptr(RlCapture) capture =
        rl_filter_apply(&(RlFilter){hidden, RL_NONE, RL_NONE}, loaded, NULL, NULL);
    const RlRange whole = rl_range_whole(capture);
    RlOutput *output = open_output();
    rl_write_chrome(output, capture, &whole, FALSE, NULL);
    g_autoptr(RlTable) stats = rl_stats_table(capture, &whole, FALSE, NULL);
    rl_table_write(stats, output, RL_TABLE_CSV, G_MAXUINT);
    g_autoptr(RlFlame) flame = rl_flame_new(capture, &whole, RL_WEIGHT_TIME, FALSE, NULL, NULL);
    for (gsize i = 0; i < flame->boxes.length; i++)
        g_string_append_printf(output->buffer, "%" G_GINT64_FORMAT " ",
                               RL_ITEMS(&flame->boxes, RlFlameBox)[i].width);
    const RlTrack *track = rl_capture_track(capture, 0);
    for (guint32 rank = 0; rank < track->n_ranks; rank++) {
        const RlRow *row = rl_track_row(track, rank);
        g_string_append_len(output->buffer, (const char *)row->calls,
                            (gssize)(row->length * sizeof(RlCall)));
    }
    rl_set_cores(0);
    return finish_output(output);
}

static void check_any_number_of_cores(GRand *random)
{
    g_autoptr(Naive) naive = naive_new(random, 3 * LARGE);
    const RlRange whole = rl_range_whole(naive->capture);
    RlOutput *output = open_output();
    rl_write_chrome(output, naive->capture, &whole, FALSE, NULL);
    g_autoptr(GString) json = finish_output(output);
    g_autoptr(GString) alone = results_on(1, json);
    for (guint cores = 3; cores <= 64; cores += 61) {
        g_autoptr(GString) together = results_on(cores, json);
        g_assert_true(g_string_equal(alone, together));
    }
}

static void cancel_at_once(double fraction, gpointer cancellable)
{
    g_cancellable_cancel(cancellable);
}

static void test_cancelling_stops_all_threads(void)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    g_autoptr(Naive) naive = naive_new(random, 4 * LARGE);
    const RlRange whole = rl_range_whole(naive->capture);
    rl_set_cores(2); /* on more, slices end before their first report */
    g_autoptr(GCancellable) cancellable = g_cancellable_new();
    const RlProgress progress = {cancellable, cancel_at_once, cancellable};
    g_autoptr(GError) error = NULL;
    g_assert_null(rl_flame_new(naive->capture, &whole, RL_WEIGHT_TIME, FALSE, &progress, &error));
    g_assert_error(error, G_IO_ERROR, G_IO_ERROR_CANCELLED);

    g_cancellable_reset(cancellable);
    RlOutput *output = open_output();
    rl_write_chrome(output, naive->capture, &whole, FALSE, &progress);
    g_autoptr(GString) json = finish_output(output);
    g_autoptr(RlCapture) part = load_string(json);
    g_assert_cmpuint(part->n_calls, <, naive->capture->n_calls / 2);

    g_cancellable_reset(cancellable);
    g_autoptr(GBytes) bytes = g_bytes_new_static(naive->bytes->str, naive->bytes->len);
    g_assert_null(rl_load_bytes(bytes, RL_LISTING_AUTO, &progress, NULL));
    rl_set_cores(0);
}

/* Functions keep appearing, so their numbers widen after the second thread has read some. */
static void assert_totals_follow(guint32 functions, gboolean followed)
{
    const guint32 turns = 150000;
    Database database = {g_string_new(NULL), FALSE};
    g_autoptr(GString) bytes = database.bytes;
    guint64 tick = T0;
    for (guint32 i = 0, named = 0; i < turns; i++) {
        g_autofree char *name = g_strdup_printf("f%u", named);
        if ((guint64)named * turns <= (guint64)i * functions)
            put_define(&database, name, named++, tick += i % 3);
        else
            put_enter(&database, i % named, tick += i % 3);
        put_enter(&database, i * 7 % named, tick += i % 5);
        put_leave(&database, tick += i % 1000);
        put_leave(&database, tick += i % 2);
    }
    rl_set_cores(1);
    g_autoptr(RlCapture) alone = load_string(bytes);
    rl_set_cores(2);
    g_autoptr(RlCapture) capture = load_string(bytes);
    rl_set_cores(0);
    g_assert_null(rl_capture_track(alone, 0)->totaller);
    g_assert_cmpint(rl_capture_track(capture, 0)->totaller != NULL, ==, followed);
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    const gsize size = functions * sizeof(RlTotals);
    for (guint i = 0; i < 5; i++) {
        const RlRange range = i == 0 ? rl_range_whole(capture) : random_range(random, capture);
        g_autofree RlTotals *expected = rl_totals_compute(alone, &range, NULL, NULL);
        g_autofree RlTotals *totals = rl_totals_compute(capture, &range, NULL, NULL);
        g_assert_cmpmem(totals, size, expected, size);
    }
}

/* There are more long threads than are followed, and they take turns. Then the same load fails at
 * its very end, with the second thread at work. */
static void test_totals_of_threads_in_turns(void)
{
    const guint32 threads = 17, turns = 14, calls = 10000;
    Database database = {g_string_new("\4RLS1\n"), G_BYTE_ORDER == G_BIG_ENDIAN};
    g_autoptr(GString) bytes = g_string_append_len(database.bytes, (char *)&(guint32){1}, 4);
    guint64 tick = T0;
    for (guint32 turn = 0; turn < threads * turns; turn++) {
        const guint32 mark[10] = {1, turn % threads};
        g_string_append_len(g_string_append(bytes, "\4RLT"), (const char *)mark, sizeof mark);
        put_define(&database, "outer", 0, ++tick);
        for (guint32 i = 1; i < calls; i++) {
            put_enter(&database, 0, ++tick);
            put_leave(&database, ++tick);
        }
        put_leave(&database, ++tick);
    }
    rl_set_cores(2);
    g_autoptr(RlCapture) capture = load_string(bytes);
    g_assert_nonnull(rl_capture_track(capture, threads - 2)->totaller);
    g_assert_null(rl_capture_track(capture, threads - 1)->totaller);
    const RlRange whole = rl_range_whole(capture);
    g_autofree RlTotals *totals = rl_totals_compute(capture, &whole, NULL, NULL);
    g_assert_cmpint(totals->calls, ==, (gint64)threads * turns * calls);
    g_assert_cmpint(totals->total_ns, ==, (gint64)threads * turns * (2 * calls - 1));
    g_autofree char *name = g_strnfill(RL_MAX_NAME_BYTES + 1, 'a');
    put_define(&database, name, 1, ++tick);
    assert_refused(bytes->str, bytes->len, "bytes in one name");
    rl_set_cores(0);
}

static void test_totals_made_while_reading(void)
{
    assert_totals_follow(400, TRUE);
    assert_totals_follow(RL_CACHED_FUNCTIONS + 1, FALSE);
}

int main(int argc, char **argv)
{
    test_init(&argc, &argv);
    test_add_property("/large/rows", check_rows, 4);
    test_add_property("/large/long-calls", check_long_calls, 30);
    g_test_add_func("/large/totals-made-while-reading", test_totals_made_while_reading);
    g_test_add_func("/large/totals-of-threads-in-turns", test_totals_of_threads_in_turns);
    g_test_add_func("/large/many-functions", test_many_functions);
    test_add_property("/large/slices-make-up-the-walk", check_slices_make_up_the_walk, 200);
    test_add_property("/large/stacks", check_stacks, 8);
    g_test_add_func("/large/stacks-of-many-functions", test_stacks_of_many_functions);
    test_add_property("/large/hiding", check_hiding, 3);
    test_add_property("/large/chrome-round-trip", check_chrome_round_trip, 3);
    g_test_add_func("/large/a-late-edge-out-of-order", test_a_late_edge_out_of_order);
    g_test_add_func("/large/thread-counts", test_thread_counts);
    test_add_property("/large/any-number-of-cores", check_any_number_of_cores, 2);
    g_test_add_func("/large/cancelling-stops-all-threads", test_cancelling_stops_all_threads);
    return g_test_run();
}
