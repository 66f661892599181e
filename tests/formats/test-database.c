#include <rankline/analysis/frames.h>
#include <unistd.h>

#include "support.h"

static void assert_reads(const char *script, const char *calls, const char *notices)
{
    g_autoptr(RlCapture) capture = capture_from(script);
    assert_outline(capture, RL_MS, calls);
    assert_notices(capture, notices);
}

static void test_open_calls_are_normal(void)
{
    assert_reads("a@0 b@1 /@2 c@3", "a[0,3]!{b[1,2]c[3,3]!}", "");
}

static void test_surplus_exits(void)
{
    assert_reads("/@0 /@0 a@0 /@1 /@2", "a[0,1]", "surplus-exit=3");
}

static void test_ticks_that_step_back(void)
{
    assert_reads("a@0 /@5 b@3 /@6 c@7 /@8", "a[0,5]b[5,6]c[7,8]", "backward-tick=1");
}

static void test_wild_ticks(void)
{
    assert_reads("a@0 /@1 b@99999999 /@2 c@3 /@4", "a[0,1]b[1,2]c[3,4]", "wild-tick=1");
    assert_reads("a@99999999 /@0 b@1 /@2 c@3 /@4", "a[0,0]b[1,2]c[3,4]", "wild-tick=1");
    assert_reads("a@0 /@1 b@2 /@3 c@4 /@5 d@6 /@7 e@8 /@99999999", "a[0,1]b[2,3]c[4,5]d[6,7]e[8,8]",
                 "wild-tick=1");
    assert_reads("a@0 /@1 b@99999990 /@99999991 c@99999992 /@99999993",
                 "a[0,1]b[99999990,99999991]c[99999992,99999993]", "");
}

static void test_ids(void)
{
    Database database = {g_string_new(NULL), FALSE};
    g_autoptr(GString) bytes = database.bytes;
    put_enter(&database, 0x781c4010, T0);
    put_define(&database, "old", 7, T0);
    put_enter(&database, 7, T0);
    put_define(&database, "new", 7, T0);
    put_enter(&database, 7, T0);
    put_define(&database, "old", 8, T0);
    g_autoptr(RlCapture) capture = load_string(bytes);
    assert_outline(capture, 1,
                   "0x781c4010[0,0]!{old[0,0]!{old[0,0]!{new[0,0]!{new[0,0]!{old[0,0]!}}}}}");
    assert_notices(capture, "unnamed=1");
    g_assert_cmpuint(rl_names_count(&capture->facts->functions), ==, 3);
}

static void check_cut_at_every_byte(GRand *random)
{
    g_autoptr(Naive) naive = naive_new(random, 30);
    guint32 whole = 0;
    for (gsize length = g_array_index(naive->ends, gsize, 0); length <= naive->bytes->len;
         length++) {
        whole += whole < naive->ends->len && g_array_index(naive->ends, gsize, whole) == length;
        g_autoptr(RlCapture) cut = load_data(naive->bytes->str, length, NULL);
        g_assert_nonnull(cut);
        assert_notices(cut,
                       g_array_index(naive->ends, gsize, whole - 1) == length ? "" : "cut-short=1");
        guint count = 0;
        for (; count < naive->calls->len && NAIVE_CALL(naive, count)->enter < whole; count++) {
            const NaiveCall *expected = NAIVE_CALL(naive, count);
            const RlCallRef call = rl_call_at_record(cut, 0, expected->enter);
            g_assert_cmpstr(rl_call_name(cut, call), ==, test_names[expected->name]);
            g_assert_cmpint(rl_call_start(cut, call), ==, expected->start);
            g_assert_cmpint(rl_siblings_span(cut, (RlSiblings){call, 1}), ==,
                            NAIVE_TICK(naive, MIN(expected->leave, whole - 1)) - expected->start);
        }
        g_assert_cmpuint(cut->n_calls, ==, count);
    }
}

static void check_corruption(GRand *random)
{
    g_autoptr(Naive) naive = naive_new(random, pick(random, 10) ? 600 : 30000);
    g_autoptr(GString) bytes = g_string_new_len(naive->bytes->str, (gssize)naive->bytes->len);
    const gsize start = 400 + pick(random, (guint)bytes->len - 1000),
                length = 1 + pick(random, 512);
    const gboolean zeros = pick(random, 4) == 0;
    for (gsize i = start; i < start + length; i++)
        bytes->str[i] = (char)(zeros ? 0 : pick(random, 256));
    g_autoptr(RlCapture) damaged = load_string(bytes);
    const RlTrack *track = rl_capture_track(damaged, 0);
    /* The record just before the damage may be dropped as torn. */
    for (guint32 record = 0; g_array_index(naive->ends, gsize, record + 1) <= start; record++) {
        const RlCallRef call = rl_call_at_record(damaged, 0, record),
                        original = rl_call_at_record(naive->capture, 0, record);
        g_assert_true(rl_call_equal(call, original));
        g_assert_cmpstr(rl_call_name(damaged, call), ==, rl_call_name(naive->capture, original));
        g_assert_cmpint(rl_track_tick(track, record), ==, NAIVE_TICK(naive, record));
    }
    g_assert_cmpuint(damaged->n_calls + length / 13 + 6, >=, naive->calls->len);
    g_assert_cmpint(damaged->facts->end_ns, ==, naive->capture->facts->end_ns);
}

static void check_padding(GRand *random)
{
    g_autoptr(Naive) naive = naive_new(random, 60);
    const guint zeros = 1 + pick(random, pick(random, 2) ? 20 : 700000);
    g_autoptr(GString) bytes = g_string_new_len(naive->bytes->str, (gssize)naive->bytes->len);
    memset(g_string_set_size(bytes, bytes->len + zeros)->str + naive->bytes->len, 0, zeros);
    g_autoptr(RlCapture) padded = load_string(bytes);
    g_autofree char *notice = g_strdup_printf("padding=%u", zeros);
    assert_same_calls(padded, naive->capture);
    assert_notices(padded, notice);
}

static void check_text_mode(GRand *random)
{
    g_autoptr(Naive) naive = naive_new(random, 900);
    g_autoptr(GString) copy = g_string_new(NULL);
    for (gsize i = 0; i < naive->bytes->len; i++)
        g_string_append_c(g_string_append(copy, naive->bytes->str[i] == '\n' ? "\r" : ""),
                          naive->bytes->str[i]);
    if (copy->len > naive->bytes->len)
        assert_refused(copy->str, copy->len, "text mode");
}

static void test_crlf_by_chance(void)
{
    Database database = {g_string_new(NULL), FALSE};
    g_autoptr(GString) bytes = database.bytes;
    put_define(&database, "a", 0x0a0d0a0d, T0);
    put_leave(&database, T0 + 1);
    g_autoptr(RlCapture) capture = load_string(bytes);
    assert_outline(capture, 1, "a[0,1]");
}

static void test_gap(void)
{
    g_autoptr(GString) bytes = database_from("a@0 b@0 /@1 c@1 /@2 torn@2");
    g_autoptr(GString) rest = database_from("d@5 /@6 /@6 e@7 /@8");
    g_string_append_len(g_string_append(bytes, "\xee\xee\xee\xee\xee"), rest->str,
                        (gssize)rest->len);
    g_autoptr(GString) head = database_from("x@0 /@0 x@0 /@0");
    g_string_prepend_len(bytes, head->str, (gssize)head->len);
    g_autoptr(RlCapture) capture = load_string(bytes);
    assert_outline(capture, RL_MS, "x[0,0]x[0,0]a[0,2]!{b[0,1]c[1,2]}d[5,6]e[7,8]");
    assert_notices(capture, "garbage=1");
    g_assert_cmpuint(RL_ITEMS(&rl_capture_track(capture, 0)->gaps, guint32)[0], ==, 10);
}

static void check_starting_mid_record(GRand *random)
{
    g_autoptr(Naive) naive = naive_new(random, 200);
    const gsize skipped = 1 + pick(random, 400);
    g_autoptr(RlCapture) capture =
        load_data(naive->bytes->str + skipped, naive->bytes->len - skipped, NULL);
    g_assert_nonnull(capture);
    g_assert_cmpint(capture->facts->start_ns, >=, T0);
    g_assert_cmpint(capture->facts->end_ns, ==, naive->capture->facts->end_ns);
}

static void test_drifting_rank(void)
{
    Database database = {g_string_new(NULL), FALSE};
    g_autoptr(GString) bytes = database.bytes;
    put_define(&database, "leaky", 1, T0);
    for (guint i = 1; i < 70000; i++)
        put_enter(&database, 1, T0 + i);
    g_autoptr(RlCapture) capture = load_string(bytes);
    g_assert_cmpuint(capture->n_ranks, ==, 70000);
    assert_notices(capture, "rank-drift=70000");
    g_assert_cmpstr(capture->facts->notices[RL_NOTICE_RANK_DRIFT].detail, ==, "leaky");
    for (guint i = 70000; i <= RL_MAX_RANKS; i++)
        put_enter(&database, 1, T0 + i);
    assert_refused(bytes->str, bytes->len, "Too many ranks");
}

static void test_long_names(void)
{
    for (gsize length = RL_MAX_NAME_BYTES; length <= RL_MAX_NAME_BYTES + 1; length++) {
        g_autofree char *name = g_strnfill(length, 'n');
        Database database = {g_string_new(NULL), FALSE};
        g_autoptr(GString) bytes = database.bytes;
        for (guint i = 0; i < 40; i++) {
            put_define(&database, name, i, T0);
            put_leave(&database, T0);
        }
        g_autoptr(RlCapture) capture = load_data(bytes->str, bytes->len, NULL);
        if (length > RL_MAX_NAME_BYTES)
            assert_refused(bytes->str, bytes->len, "bytes in one name");
        else
            g_assert_cmpuint(capture->n_calls, ==, 40);
    }
}

static void test_a_million_functions(void)
{
    Database database = {g_string_new(NULL), TRUE};
    g_autoptr(GString) bytes = database.bytes;
    for (guint i = 0; i < 1000000; i++) {
        put_define(&database, rl_timestamp_text(i, RL_UNITS_NS).text, i * 16, T0 + i);
        put_leave(&database, T0 + i);
    }
    g_autoptr(RlCapture) capture = load_string(bytes);
    g_assert_cmpuint(rl_names_count(&capture->facts->functions), ==, 1000000);
}

static void test_refusals(void)
{
    static const char picture[] = "\x89PNG\r\n\x1a\n\0\0\0\rIHDR";
    assert_refused("", 0, "killed");
    assert_refused("Dear colleague,\n", 16, "Rankline reads");
    assert_refused(picture, sizeof picture, "PNG");
    assert_refused((char[64]){0}, 64, "zero bytes");
}

/* The buffer is written after the first rank-0 exit past 28 MiB, which here ends a frame. */
static void test_the_profilers_own_stall(void)
{
    Database database = {g_string_new(NULL), FALSE};
    g_autoptr(GString) bytes = database.bytes;
    guint32 stalled = 0;
    for (guint32 frame = 0; frame < 150; frame++) {
        put_define(&database, "eglSwapBuffers", 1, T0 + frame * RL_MS);
        for (guint i = 0; i < 10000; i++) {
            put_enter(&database, 2, T0 + frame * RL_MS);
            put_leave(&database, T0 + frame * RL_MS);
        }
        put_leave(&database, T0 + frame * RL_MS);
        stalled = !stalled && bytes->len > (gsize)28 << 20 ? frame : stalled;
    }
    g_autoptr(RlCapture) capture = load_string(bytes);
    g_autoptr(RlFrames) frames = rl_frames_new(capture, NULL, NULL, NULL);
    g_assert_cmpuint(rl_frames_count(frames), ==, 149);
    for (guint32 i = 0; i < rl_frames_count(frames); i++)
        g_assert_cmpint(rl_frames_get(frames, i)->flushed, ==, i == stalled);
}

static void cancel_halfway(double fraction, gpointer cancellable)
{
    g_assert_cmpfloat(fraction, >, 0);
    g_cancellable_cancel(cancellable);
}

static void test_cancelling(void)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    g_autoptr(Naive) naive = naive_new(random, 100000);
    g_autoptr(GBytes) bytes = g_bytes_new_static(naive->bytes->str, naive->bytes->len);
    g_autoptr(GCancellable) cancellable = g_cancellable_new();
    g_autoptr(GError) error = NULL;
    g_assert_null(rl_load_bytes(bytes, RL_LISTING_AUTO,
                                &(RlProgress){cancellable, cancel_halfway, cancellable}, &error));
    g_assert_error(error, G_IO_ERROR, G_IO_ERROR_CANCELLED);
}

static void shrink(double fraction, gpointer path)
{
    g_assert_cmpint(truncate(path, 3000001), ==, 0);
}

static void test_a_file_that_shrinks(void)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(2);
    g_autoptr(Naive) naive = naive_new(random, 1000000);
    g_autofree char *path = test_path("shrinking", naive->bytes);
    g_autoptr(GFile) file = g_file_new_for_path(path);
    g_autoptr(RlCapture) capture =
        rl_load_file(file, RL_LISTING_AUTO, &(RlProgress){NULL, shrink, path}, NULL);
    g_assert_cmpuint(capture->n_calls, >, 130000);
    g_assert_cmpuint(capture->n_calls, <, naive->calls->len);
}

static void check_export(GRand *random)
{
    g_autoptr(Naive) naive = naive_new(random, 200);
    const RlRange range = random_range(random, naive->capture);
    RlOutput *output = open_output();
    rl_write_database(output, naive->capture, 0, &range, NULL);
    g_autoptr(GString) bytes = finish_output(output);
    if (bytes->len == 0) {
        g_assert_cmpuint(range.from.record, ==, range.to.record);
        return;
    }
    g_autoptr(RlCapture) excerpt = load_string(bytes);
    guint32 count = 0;
    for (guint i = 0; i < naive->calls->len; i++) {
        const NaiveCall *expected = NAIVE_CALL(naive, i);
        if (!naive_touches(expected, &range))
            continue;
        const RlCallRef call = rl_call_at_record(
            excerpt, 0, rl_track_record_of_ordinal(rl_capture_track(excerpt, 0), count++));
        g_assert_cmpstr(rl_call_name(excerpt, call), ==, test_names[expected->name]);
        g_assert_cmpuint(call.rank, ==, expected->rank);
        g_assert_cmpint(rl_siblings_span(excerpt, (RlSiblings){call, 1}), ==,
                        naive_clipped(expected, &range));
    }
    g_assert_cmpuint(excerpt->n_calls, ==, count);
    if (range.from.record == 0 && range.to.record == naive->ticks->len && range.from.at == 0)
        assert_same_calls(excerpt, naive->capture);
}

int main(int argc, char **argv)
{
    test_init(&argc, &argv);
    g_test_add_func("/database/open-calls-are-normal", test_open_calls_are_normal);
    g_test_add_func("/database/surplus-exits", test_surplus_exits);
    g_test_add_func("/database/ticks-that-step-back", test_ticks_that_step_back);
    g_test_add_func("/database/wild-ticks", test_wild_ticks);
    g_test_add_func("/database/ids", test_ids);
    test_add_property("/database/cut-at-every-byte", check_cut_at_every_byte, 6);
    test_add_property("/database/corruption", check_corruption, 400);
    test_add_property("/database/padding", check_padding, 30);
    test_add_property("/database/text-mode", check_text_mode, 100);
    test_add_property("/database/starting-mid-record", check_starting_mid_record, 100);
    g_test_add_func("/database/crlf-by-chance", test_crlf_by_chance);
    g_test_add_func("/database/gap", test_gap);
    g_test_add_func("/database/drifting-rank", test_drifting_rank);
    g_test_add_func("/database/long-names", test_long_names);
    g_test_add_func("/database/a-million-functions", test_a_million_functions);
    g_test_add_func("/database/refusals", test_refusals);
    g_test_add_func("/database/the-profilers-own-stall", test_the_profilers_own_stall);
    g_test_add_func("/database/cancelling", test_cancelling);
    g_test_add_func("/database/a-file-that-shrinks", test_a_file_that_shrinks);
    test_add_property("/database/export", check_export, 150);
    return g_test_run();
}
