/* Where Spread puts records, judged by putting fine captures on a coarse clock. */
#include <math.h>

#include <rankline/base/parallel.h>
#include <rankline/capture/builder.h>
#include <rankline/capture/filter.h>
#include <rankline/view/scene.h>

#include "simulate.h"
#include "support.h"

static RlCapture *on_clock(const RlCapture *fine, gint64 tick_ns)
{
    g_autoptr(RlBuilder) builder = rl_builder_new(NULL);
    for (guint32 index = 0; index < fine->tracks->len; index++) {
        const RlTrack *track = rl_capture_track(fine, index);
        rl_builder_begin_track(builder, track->name, FALSE);
        for (guint32 record = 0; record < track->n_records; record++) {
            guint32 function = RL_LEAVE;
            if (rl_track_depth(track, record + 1) > rl_track_depth(track, record)) {
                const char *name = rl_capture_function(fine, rl_track_entered(track, record));
                function = rl_builder_function(builder, name, strlen(name));
            }
            rl_builder_put(builder, rl_track_tick(track, record) / tick_ns * tick_ns, function);
        }
    }
    RlCapture *coarse = rl_builder_finish(builder, NULL);
    g_assert_true(coarse->facts->coarse);
    return coarse;
}

static int compare_errors(gconstpointer a, gconstpointer b)
{
    return RL_COMPARE(*(const double *)a, *(const double *)b);
}

/* The median factor by which a call shorter than a tick is drawn too wide or too narrow. */
static double median_error(const RlCapture *fine, gint64 tick_ns)
{
    g_autoptr(RlCapture) coarse = on_clock(fine, tick_ns);
    g_autoptr(GArray) errors = g_array_new(FALSE, FALSE, sizeof(double));
    for (guint32 index = 0; index < fine->tracks->len; index++) {
        const RlTrack *track = rl_capture_track(fine, index);
        for (guint32 rank = 0; rank < track->n_ranks; rank++) {
            for (guint32 i = 0; i < rl_track_row(track, rank)->length; i++) {
                const RlCall *call = rl_track_call(track, rank, i);
                const gint64 ns = rl_call_duration(track, call);
                const double width = rl_spread_position(coarse, index, call->leave) -
                                     rl_spread_position(coarse, index, call->enter);
                if (ns > 0 && ns < tick_ns)
                    g_array_append_vals(errors, &(double){exp(fabs(log(width / (double)ns)))}, 1);
            }
        }
    }
    g_array_sort(errors, compare_errors);
    g_test_message("median error %.2f", g_array_index(errors, double, errors->len / 2));
    return g_array_index(errors, double, errors->len / 2);
}

static void test_simulated_gles(void)
{
    for (guint32 seed = 1; seed <= 3; seed++) {
        g_autoptr(RlCapture) fine =
            rl_simulate(&(RlSimulation){.seed = seed, .calls = 60000, .tick_ns = 1}, NULL);
        g_assert_cmpfloat(median_error(fine, RL_MS), <=, 2.5);
    }
}

static void test_simulated_threads(void)
{
    g_autoptr(RlCapture) fine = rl_simulate_threads(
        &(RlSimulation){.seed = 1, .calls = 60000, .tick_ns = 1, .sleeper = TRUE, .loader = TRUE},
        NULL);
    g_assert_cmpfloat(median_error(fine, RL_MS), <=, 2.5);
}

/* Where even sharing is already right, the noise of the estimates must not spoil it. */
static void test_steps_that_are_alike(void)
{
    g_autoptr(RlBuilder) builder = rl_builder_new(NULL);
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    rl_builder_begin_track(builder, NULL, FALSE);
    for (gint64 ns = 0; ns < 100 * RL_MS;) {
        const RlShortText name = rl_count_text(pick(random, 200));
        rl_builder_put(builder, ns += 950 + pick(random, 100),
                       rl_builder_function(builder, name.text, strlen(name.text)));
        rl_builder_put(builder, ns += 950 + pick(random, 100), RL_LEAVE);
    }
    g_autoptr(RlCapture) fine = rl_builder_finish(builder, NULL);
    g_assert_cmpfloat(median_error(fine, RL_MS), <=, 1.1);
}

static void test_es2gears(void)
{
    const char *samples = g_getenv("RL_SAMPLES");
    if (!samples || !g_file_test(samples, G_FILE_TEST_IS_DIR)) {
        g_test_skip("There is no folder of samples");
        return;
    }
    g_autoptr(GFile) file =
        g_file_new_build_filename(samples, "captures", "es2gears.database", NULL);
    g_autoptr(RlCapture) fine = rl_load_file(file, RL_LISTING_AUTO, NULL, NULL);
    g_assert_cmpfloat(median_error(fine, RL_MS), <=, 3);
}

static void assert_sound(GRand *random, const RlCapture *capture)
{
    const RlFacts *facts = capture->facts;
    double in_block[RL_BLOCK_RECORDS];
    for (guint32 index = 0; index < capture->tracks->len; index++) {
        const RlTrack *track = rl_capture_track(capture, index);
        for (guint32 record = 0; record < track->n_records; record++) {
            const double at = rl_spread_position(capture, index, record),
                         after = rl_spread_after(capture, index, record),
                         tick = (double)(rl_track_tick(track, record) - facts->start_ns);
            const guint32 hint = pick(random, track->n_records + 99);
            if (record % RL_BLOCK_RECORDS == 0)
                rl_spread_block(capture, index, record / RL_BLOCK_RECORDS, in_block);
            g_assert_cmpfloat(in_block[record % RL_BLOCK_RECORDS], ==, at);
            g_assert_cmpfloat(tick, <=, at);
            g_assert_cmpfloat(at, <, after);
            g_assert_cmpfloat(after, <, tick + (double)rl_spread_width(facts));
            g_assert_cmpfloat(after, <, rl_spread_position(capture, index, record + 1));
            g_assert_cmpuint(rl_spread_record(capture, index, at, hint), ==, record);
            g_assert_cmpuint(rl_spread_record(capture, index, nextafter(at, INFINITY), hint), ==,
                             record + 1);
        }
    }
}

static RlCapture *hide(RlCapture *capture, const char *pattern)
{
    g_auto(GStrv) patterns = g_strsplit(pattern, " ", -1);
    return rl_filter_apply(&(RlFilter){patterns, RL_NONE, RL_NONE}, capture, NULL, NULL);
}

static void check_inverse(GRand *random)
{
    g_autoptr(Naive) naive = naive_new(random, 600);
    g_autoptr(RlCapture) shown = hide(naive->capture, test_names[pick(random, N_NAMES)]);
    assert_sound(random, naive->capture);
    assert_sound(random, shown);
}

static void test_inferred_threads_and_hiding(void)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    g_autoptr(RlCapture) mixed = rl_simulate(
        &(RlSimulation){.seed = 1, .calls = 20000, .tick_ns = RL_MS, .sleeper = TRUE}, NULL);
    g_autoptr(RlCapture) capture = rl_capture_with_threads(mixed, RL_THREADS_SEPARATE, NULL, NULL);
    g_autoptr(RlCapture) shown = hide(capture, "gcoOS_*");
    g_assert_cmpuint(capture->tracks->len, >, 1);
    g_assert_cmpuint(shown->n_calls, <, capture->n_calls);
    assert_sound(random, capture);
    assert_sound(random, shown);
    for (guint32 record = 0; record < rl_capture_track(shown, 0)->n_records; record++)
        g_assert_cmpfloat(rl_spread_position(shown, 0, record), ==,
                          rl_spread_position(capture, 0, rl_record_to_source(shown, 0, record)));
}

static void test_any_number_of_cores(void)
{
    const RlSimulation simulation = {.seed = 1, .calls = 150000, .tick_ns = RL_MS};
    g_autoptr(RlCapture) one = rl_simulate(&simulation, NULL);
    g_autoptr(RlCapture) many = rl_simulate(&simulation, NULL);
    rl_set_cores(1);
    rl_spread_prepare(one);
    rl_set_cores(4);
    rl_spread_prepare(many);
    rl_set_cores(0);
    for (guint32 record = 0; record < rl_capture_track(one, 0)->n_records; record += 7)
        g_assert_cmpfloat(rl_spread_position(one, 0, record), ==,
                          rl_spread_position(many, 0, record));
}

static void test_costs_on_demand(void)
{
    const RlSimulation simulation = {.seed = 1, .calls = 150000, .tick_ns = RL_MS};
    g_autoptr(RlCapture) prepared = rl_simulate(&simulation, NULL);
    g_autoptr(RlCapture) asked = rl_simulate(&simulation, NULL);
    rl_spread_prepare(prepared);
    for (guint32 record = 0; record < rl_capture_track(asked, 0)->n_records; record += 1009) {
        const double at = rl_spread_position(prepared, 0, record);
        g_assert_cmpfloat(rl_spread_position(asked, 0, record), ==, at);
        g_assert_cmpuint(rl_spread_record(asked, 0, at, 0), ==, record);
    }
}

/* In each tick, `cheap` runs 100 times and then `dear` catches the next. Once, `cheap` does. */
static RlCapture *cheap_and_dear(void)
{
    g_autoptr(GString) script = g_string_new(NULL);
    for (guint tick = 0; tick < 50; tick++) {
        for (guint i = 0; i < 100; i++)
            g_string_append_printf(script, "cheap@%u /@%u ", tick, tick);
        g_string_append_printf(script, "dear@%u /@%u ", tick, tick + 1);
    }
    return capture_from(g_string_append(script, "cheap@50 /@51 once@51 /@52 long@52 /@55")->str);
}

static double step_width(const RlCapture *capture, guint32 record)
{
    return rl_spread_position(capture, 0, record + 1) - rl_spread_position(capture, 0, record);
}

static void test_the_dear_step_takes_the_tick(void)
{
    g_autoptr(RlCapture) capture = cheap_and_dear();
    g_assert_cmpfloat(step_width(capture, 202 * 10 + 200), >, 0.9 * RL_MS);
    g_assert_cmpfloat(step_width(capture, 202 * 10), <, RL_US);
    g_assert_cmpfloat(step_width(capture, 202 * 10), >, RL_MS / 202.0 / 256);
}

static void test_a_fine_clock_is_shared_evenly(void)
{
    g_autoptr(RlCapture) capture = capture_from("a@0 b@0 /@1 /@2 c@2 /@5");
    g_assert_false(capture->facts->coarse);
    const double expected[] = {0, 0.5, 1, 2, 2.5, 5, 6};
    for (guint32 record = 0; record < G_N_ELEMENTS(expected); record++)
        g_assert_cmpfloat(rl_spread_position(capture, 0, record), ==, expected[record] * RL_MS);
}

static void test_plain_commands_estimate_nothing(void)
{
    g_autoptr(RlCapture) capture = cheap_and_dear();
    g_autoptr(RlScene) scene = rl_scene_new(capture, "", &(RlOptions){0}, 0, NULL, NULL);
    RlOutput *output = open_output();
    rl_write_chrome(output, capture, &scene->asked, FALSE, NULL);
    g_string_free(finish_output(output), TRUE);
    g_assert_null(*capture->costs);
    g_autoptr(RlDataset) data =
        rl_dataset_new(capture, "", &(RlOptions){0}, RL_WITH_ROWS, NULL, NULL);
    g_assert_nonnull(*data->source->costs);
}

/* The note holds the time at which even sharing put its edge. */
static void check_stored_ranges_stay(GRand *random)
{
    g_autoptr(RlCapture) capture = capture_from(
        "a@0 /@0 a@0 /@0 wait@0 /@9 a@9 /@9 a@9 /@10 a@10 /@10 wait@10 /@13 a@13 /@13 a@13 /@13");
    static const double even[] = {0,   0.2,  0.4, 0.6,   0.8,  9,     9.25,
                                  9.5, 9.75, 10,  10.25, 10.5, 10.75, 13};
    const guint32 record = pick(random, G_N_ELEMENTS(even) - 1), hundredths = 1 + pick(random, 99);
    const double at = even[record] + (even[record + 1] - even[record]) * hundredths / 100;
    g_autoptr(RlDataset) data = rl_dataset_new(capture, "", &(RlOptions){0}, 0, NULL, NULL);
    g_auto(RlNote) note = {.anchor = g_strdup_printf("@%u.%02u..@15", record, hundredths),
                           .function = g_strdup(""),
                           .start_ns = T0 + (gint64)at * RL_MS};
    g_assert_true(rl_note_place(&note, data, NULL));
    g_assert_cmpuint(note.range.from.record, ==, record + 1);
    g_assert_cmpuint(note.range.to.record, ==, 15);
}

static void assert_described(const RlCapture *capture, guint32 index, const char *expected)
{
    g_autofree char *text = rl_call_describe_duration(capture, (RlCallRef){0, 0, index});
    g_assert_cmpstr(text, ==, expected);
}

static void test_one_tick_is_not_a_duration(void)
{
    g_autoptr(RlCapture) capture = cheap_and_dear();
    assert_described(capture, 0, "under 1 ms (no tick); mean 200 ns over 5,001 calls");
    assert_described(capture, 100, "under 2 ms (one tick); mean 1 ms over 50 calls");
    assert_described(capture, 5050, "under 2 ms (one tick); mean 200 ns over 5,001 calls");
    assert_described(capture, 5051, "under 2 ms (one tick)");
    assert_described(capture, 5052, "3 ms");
    g_autoptr(RlCapture) fine = capture_from("a@0 /@1 a@2 /@4");
    assert_described(fine, 0, "1 ms");
}

int main(int argc, char **argv)
{
    test_init(&argc, &argv);
    g_test_add_func("/spread/simulated-gles", test_simulated_gles);
    g_test_add_func("/spread/simulated-threads", test_simulated_threads);
    g_test_add_func("/spread/steps-that-are-alike", test_steps_that_are_alike);
    g_test_add_func("/spread/es2gears", test_es2gears);
    test_add_property("/spread/inverse", check_inverse, 60);
    g_test_add_func("/spread/inferred-threads-and-hiding", test_inferred_threads_and_hiding);
    g_test_add_func("/spread/any-number-of-cores", test_any_number_of_cores);
    g_test_add_func("/spread/costs-on-demand", test_costs_on_demand);
    g_test_add_func("/spread/the-dear-step-takes-the-tick", test_the_dear_step_takes_the_tick);
    g_test_add_func("/spread/a-fine-clock-is-shared-evenly", test_a_fine_clock_is_shared_evenly);
    g_test_add_func("/spread/plain-commands-estimate-nothing",
                    test_plain_commands_estimate_nothing);
    test_add_property("/spread/stored-ranges-stay", check_stored_ranges_stay, 200);
    g_test_add_func("/spread/one-tick-is-not-a-duration", test_one_tick_is_not_a_duration);
    return g_test_run();
}
