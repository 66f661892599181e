/* Telling threads apart, against the truth of the simulator and of real recordings. */
#include <rankline/capture/walk.h>
#include <rankline/view/scene.h>
#include <simulate.h>

#include "shell.h"

static RlCapture *separated(RlCapture *recorded)
{
    g_autoptr(GError) error = NULL;
    RlCapture *capture = rl_capture_with_threads(recorded, RL_THREADS_SEPARATE, NULL, &error);
    g_assert_no_error(error);
    return capture;
}

/* For each call of a track, a hash of the names on its stack. */
static GArray *stacks_of(const RlCapture *capture, guint32 track)
{
    GArray *stacks = g_array_new(FALSE, FALSE, sizeof(guint));
    g_autofree guint *open = g_new0(guint, capture->n_ranks + 1);
    const RlRange whole = rl_range_whole(capture);
    g_auto(RlWalk) walk;
    rl_walk_init(&walk, capture, track, &whole, NULL);
    for (RlStep step = rl_walk_start(&walk); rl_walk_next(&walk, &step);) {
        const guint32 rank = rl_walk_rank(&walk, &step);
        if (step.enters) {
            open[rank + 1] =
                open[rank] * 31 + g_str_hash(rl_capture_function(capture, step.call->function));
            g_array_append_val(stacks, open[rank + 1]);
        }
    }
    return stacks;
}

typedef struct {
    guint calls[RL_N_SIMULATED];
    guint right[RL_N_SIMULATED]; /* on their true stack, and on the track that has most of those */
} Score;

static Score score(const RlCapture *truth, const GByteArray *owners, const RlCapture *recorded,
                   const RlCapture *capture)
{
    g_autoptr(GPtrArray) expected = g_ptr_array_new_with_free_func((GDestroyNotify)g_array_unref);
    g_autoptr(GPtrArray) found = g_ptr_array_new_with_free_func((GDestroyNotify)g_array_unref);
    for (guint32 track = 0; track < truth->tracks->len; track++)
        g_ptr_array_add(expected, stacks_of(truth, track));
    for (guint32 track = 0; track < capture->tracks->len; track++)
        g_ptr_array_add(found, stacks_of(capture, track));
    Score result = {0};
    guint right[RL_N_SIMULATED][8] = {0};
    for (guint32 ordinal = 0; ordinal < owners->len; ordinal++) {
        const guint thread = owners->data[ordinal];
        const RlCallRef call = rl_call_in_file(
            capture, 0, rl_track_record_of_ordinal(rl_capture_track(recorded, 0), ordinal));
        const guint32 own = rl_track_ordinal(rl_capture_track(capture, call.track),
                                             rl_capture_call(capture, call)->enter);
        right[thread][call.track] +=
            g_array_index((GArray *)found->pdata[call.track], guint, own) ==
            g_array_index((GArray *)expected->pdata[thread], guint, result.calls[thread]);
        result.calls[thread]++;
        if (thread == RL_SIMULATED_MAIN || call.track > 0)
            result.right[thread] = MAX(result.right[thread], right[thread][call.track]);
    }
    return result;
}

/* The frames that differ from those of the main thread alone by more than a tick of Busy. */
static guint count_spoilt_frames(RlSimulation simulation, RlCapture *capture, guint *count)
{
    simulation.sleeper = simulation.loader = FALSE;
    simulation.lost_exits = 0;
    g_autoptr(RlCapture) alone = rl_simulate(&simulation, NULL);
    g_autoptr(RlFrames) expected = rl_frames_new(alone, NULL, NULL, NULL);
    g_autoptr(RlFrames) found = rl_frames_new(capture, NULL, NULL, NULL);
    *count = rl_frames_count(expected);
    g_assert_cmpuint(rl_frames_count(found), <=, *count);
    guint spoilt = 0;
    for (guint32 i = 0; i < *count; i++)
        spoilt += i >= rl_frames_count(found) || ABS(rl_frames_get(found, i)->busy_ns -
                                                     rl_frames_get(expected, i)->busy_ns) > RL_MS;
    return spoilt;
}

static RlSimulation random_simulation(GRand *random)
{
    static const gint64 ticks[] = {RL_MS, RL_MS, 999847, 1};
    const guint32 seed = g_rand_int(random), calls = 25000 + pick(random, 50000);
    return (RlSimulation){.seed = seed, .calls = calls, .tick_ns = ticks[pick(random, 4)]};
}

static void check_against_truth(const RlSimulation *simulation)
{
    g_autoptr(GByteArray) owners = g_byte_array_new();
    g_autoptr(RlCapture) truth = rl_simulate_threads(simulation, NULL);
    g_autoptr(RlCapture) recorded = rl_simulate_mixing(simulation, truth, owners, NULL);
    g_autoptr(RlCapture) capture = separated(recorded);
    const Score result = score(truth, owners, recorded, capture);
    const guint *right = result.right, *calls = result.calls;
    guint frames;
    const guint spoilt = count_spoilt_frames(*simulation, capture, &frames);
    const guint64 losses = capture->facts->notices[RL_NOTICE_LOST_EXIT].count;
    g_test_message(
        "seed %u: main %u/%u, sleeper %u/%u, loader %u/%u, tracks %u, lost exits %u/%u, spoilt frames %u/%u",
        simulation->seed, right[0], calls[0], right[1], calls[1], right[2], calls[2],
        capture->tracks->len, (guint)losses, simulation->lost_exits, spoilt, frames);
    g_assert_cmpuint(capture->n_calls, ==, recorded->n_calls);
    const guint percent = 100 * (right[0] + right[1] + right[2]) / owners->len;
    if (simulation->sleeper || simulation->loader) {
        g_assert_cmpuint(capture->facts->notices[RL_NOTICE_THREADS_INFERRED].count, ==,
                         capture->tracks->len);
        /* It is a guess, and among many seeds a rare one is guessed badly. */
        static guint runs, misses, all_frames, all_spoilt;
        misses +=
            percent < 98 || 2 * (right[1] + right[2]) <= calls[1] + calls[2] || 2 * spoilt > frames;
        g_assert_cmpuint(misses, <=, ++runs / 50);
        /* So it is with frames: over many seeds, few are spoilt. */
        all_frames += frames;
        all_spoilt += spoilt;
        g_assert_cmpuint(all_spoilt, <=, 40 + all_frames / 25);
    } else {
        g_assert_cmpuint(percent, >=, 99);
        g_assert_cmpuint(spoilt, <=, simulation->lost_exits);
        g_assert_cmpuint(capture->tracks->len, ==, 1);
        g_assert_cmpuint(losses, ==, simulation->lost_exits);
    }
}

static void check_sleeper(GRand *random)
{
    RlSimulation simulation = random_simulation(random);
    simulation.sleeper = TRUE;
    check_against_truth(&simulation);
}

static void check_second_context(GRand *random)
{
    RlSimulation simulation = random_simulation(random);
    simulation.loader = TRUE;
    check_against_truth(&simulation);
}

static void check_lost_exits(GRand *random)
{
    RlSimulation simulation = random_simulation(random);
    simulation.lost_exits = 1 + pick(random, 2) * pick(random, 20);
    check_against_truth(&simulation);
}

static void check_all_at_once(GRand *random)
{
    RlSimulation simulation = random_simulation(random);
    simulation.sleeper = simulation.loader = TRUE;
    simulation.lost_exits = pick(random, 3);
    check_against_truth(&simulation);
}

static void assert_unaltered(RlCapture *capture)
{
    g_autoptr(RlCapture) same = separated(capture);
    g_assert_true(same == capture);
}

/* Its calls of the API, swaps among them, nest at random, and it ends with some open. */
static void check_one_thread_is_unaltered(GRand *random)
{
    g_autoptr(Naive) naive = naive_new(random, 1 + pick(random, 3000));
    assert_unaltered(naive->capture);
    RlSimulation simulation = random_simulation(random);
    simulation.shape = (RlShape)pick(random, RL_SHAPE_MANY);
    simulation.calls = 3000;
    g_autoptr(RlCapture) simulated = rl_simulate(&simulation, NULL);
    assert_unaltered(simulated);
}

static void test_wrappers_are_unaltered(void)
{
    g_autoptr(GString) script = g_string_new("main@0 glutMainLoop@0");
    for (int ms = 0; ms < 400; ms += 10)
        g_string_append_printf(
            script,
            " glCallList@%d glCallList@%d /@%d /@%d eglSwapBuffers@%d glFlush@%d /@%d gcoOS_WaitSignal@%d /@%d /@%d",
            ms, ms, ms, ms, ms, ms, ms, ms, ms + 9, ms + 9);
    g_string_append(script, " eglTerminate@400 glFinish@400 /@400 glDeleteTextures@400 /@400");
    g_autoptr(RlCapture) capture = capture_from(script->str);
    assert_unaltered(capture);
}

/* A main loop that is spelt like a function of the driver has lost no exit. */
static void test_main_loop_is_unaltered(void)
{
    g_autoptr(GString) script = g_string_new("_MainLoop@0");
    for (int ms = 0; ms < 400; ms += 10)
        g_string_append_printf(script, " glClear@%d /@%d eglSwapBuffers@%d /@%d", ms, ms, ms,
                               ms + 9);
    g_autoptr(RlCapture) capture = capture_from(script->str);
    assert_unaltered(capture);
}

static void test_recursive_blocking_is_unaltered(void)
{
    static const char *const names[] = {"gcoOS_DeviceControl", "gcoOS_WaitSignal", "ioctl", "poll"};
    for (gsize i = 0; i < G_N_ELEMENTS(names); i++) {
        g_autoptr(GString) script = g_string_new("glClear@0 /@0");
        for (int ms = 0; ms < 400; ms += 10) {
            g_string_append_printf(script, " eglSwapBuffers@%d %s@%d", ms, names[i], ms);
            if (ms == 200)
                g_string_append_printf(script, " %s@201 /@203", names[i]);
            g_string_append_printf(script, " /@%d /@%d", ms + 9, ms + 9);
        }
        g_autoptr(RlCapture) capture = capture_from(script->str);
        assert_unaltered(capture);
    }
}

static void test_many_lost_exits(void)
{
    assert_prints(
        "rankline-simulate --calls 36000 --lost-exits 1000 p; rankline-cli info p --json 2>&- | grep -E 'tracks|kind'",
        "\"tracks\": 1,\n    {\"kind\": \"lost-exit\", \"count\": 1000");
}

/* The percentage of a file's calls that have their true stack in `capture`. `threads` has the
 * thread of each record. */
static double percent_right(const RlCapture *recorded, const guint8 *threads,
                            const RlCapture *capture)
{
    const RlTrack *file = rl_capture_track(recorded, 0);
    g_autoptr(GPtrArray) found = g_ptr_array_new_with_free_func((GDestroyNotify)g_array_unref);
    for (guint32 track = 0; track < capture->tracks->len; track++)
        g_ptr_array_add(found, stacks_of(capture, track));
    guint open[32][32] = {0}, depths[32] = {0}, right = 0;
    for (guint32 record = 0; record < rl_track_real_end(file); record++) {
        guint *stack = open[threads[record]], *depth = &depths[threads[record]];
        if (rl_track_depth(file, record + 1) < rl_track_depth(file, record)) {
            --*depth;
            continue;
        }
        stack[*depth + 1] =
            stack[*depth] * 31 +
            g_str_hash(rl_capture_function(recorded, rl_track_entered(file, record)));
        const RlCallRef call = rl_call_in_file(capture, 0, record);
        const guint32 own = rl_track_ordinal(rl_capture_track(capture, call.track),
                                             rl_capture_call(capture, call)->enter);
        right += g_array_index((GArray *)found->pdata[call.track], guint, own) == stack[++*depth];
    }
    return 100.0 * right / (double)recorded->n_calls;
}

/* Made by tests/programs/interleave. */
typedef struct {
    const char *name;
    double least_percent; /* 0 where the nesting must be called unsure */
} Recording;

static const Recording recordings[] = {
    {"aquarium", 99},        {"loom", 90},           {"no-workers", 99}, {"two-contexts", 90},
    {"racing-contexts", 80}, {"twelve-contexts", 0},
};

static void test_recording(gconstpointer data)
{
    const Recording *recording = data;
    g_autofree char *unpack = g_strdup_printf(
        "for end in database threads; do xz -dc $G_TEST_SRCDIR/data/threads/%s.$end.xz >real.$end; done",
        recording->name);
    assert_prints(unpack, "");
    g_autofree char *path = test_path("real.database", NULL),
                    *truth_path = test_path("real.threads", NULL), *truth = NULL;
    g_autoptr(GFile) file = g_file_new_for_path(path);
    g_autoptr(RlCapture) recorded = rl_load_file(file, RL_LISTING_AUTO, NULL, NULL);
    g_autoptr(RlCapture) capture = separated(recorded);
    g_assert_true(g_file_get_contents(truth_path, &truth, NULL, NULL));
    const double before = percent_right(recorded, (guint8 *)truth, recorded),
                 after = percent_right(recorded, (guint8 *)truth, capture);
    g_test_message("%.1f%% as recorded, %.1f%% inferred", before, after);
    g_assert_cmpfloat(after, >=, MAX(before, recording->least_percent));
    g_assert_cmpint(rl_nesting_is_unsure(capture), ==, recording->least_percent == 0);
}

/* Real code takes rare branches all the time. One contradiction must not make them suspect. */
static void check_irregular_calls_are_kept(GRand *random)
{
    g_autoptr(GString) script = g_string_new(NULL);
    g_autoptr(GByteArray) threads = g_byte_array_new();
    for (guint i = 0, depth = 0; i < 40000 || depth > 0; i++) {
        const gboolean enters = depth == 0 || (i < 40000 && depth < 8 && pick(random, 100) < 48);
        if (enters)
            g_string_append_printf(script, " %s%u_%u@%u", depth ? "gcoStep" : "glCall", depth,
                                   pick(random, 1 + pick(random, 1 + pick(random, 60))), i / 300);
        else
            g_string_append_printf(script, " /@%u", i / 300);
        depth = enters ? depth + 1 : depth - 1;
        g_byte_array_append(threads, (const guint8[]){0}, 1);
        if (i == 5000) {
            g_string_append(script, " gcoOS_DeviceControl@16 glFlush@16 /@16 /@16");
            g_byte_array_append(threads, (const guint8[]){0, 1, 1, 0}, 4);
        }
    }
    g_autoptr(RlCapture) recorded = capture_from(script->str + 1);
    g_autoptr(RlCapture) capture = separated(recorded);
    g_assert_cmpfloat(percent_right(recorded, threads->data, capture), >, 99.5);
}

/* So many threads sleep in the driver and wake in turn, beside one that draws. */
static void write_sleepers(guint count)
{
    g_autoptr(GString) script = g_string_new("gcoOS_WaitSignal@0");
    for (guint i = 1; i < count; i++)
        g_string_append(script, " gcoOS_WaitSignal@0");
    for (guint ms = 1; ms < 1000; ms += 10)
        g_string_append_printf(
            script,
            " glGenTextures@%u /@%u eglSwapBuffers@%u /@%u /@%u gcoOS_Signal@%u /@%u gcoOS_WaitSignal@%u",
            ms, ms, ms, ms + 2, ms + 5, ms + 5, ms + 5, ms + 5);
    g_autoptr(GString) bytes = database_from(script->str);
    g_free(test_path("pool", bytes));
}

static void test_too_many(void)
{
    write_sleepers(2);
    assert_fails("rankline-cli diff pool pool --threads recorded --fail-above 5 >/dev/null", 1,
                 "cannot be judged as recorded");
    write_sleepers(7);
    assert_prints("rankline-cli info pool --json 2>&- | grep kind",
                  "\"threads-inferred\", \"count\": 8");
    write_sleepers(8);
    assert_prints("rankline-cli info pool --json 2>&- | grep kind",
                  "\"threads-unsure\", \"count\": 9");
    assert_prints(
        "cmp <(rankline-cli list pool 2>&-) <(rankline-cli list pool --threads recorded 2>&-)", "");
    assert_prints(
        "rankline-cli findings pool 2>&-",
        "Found: 1 leak. The threads could not be told apart, so nesting and lengths cannot be trusted. A swap begins every 10 ms on average.");
    assert_prints("rankline-cli findings pool 2>&-",
                  "keeps growing, by 99 in all.\n  Call path: glGenTextures\n");
    assert_prints("rankline-cli frames pool --csv 2>&- | cut -d, -f2,3 | sed -n 2p",
                  "1000000,10000000\n");
    assert_prints("rankline-cli export pool -o out.html 2>&-; cat out.html", "cannot be trusted");
    assert_fails("rankline-cli diff pool pool --fail-above 5 >/dev/null", 1,
                 "too damaged to judge. Threads that could not");
}

static RlScene *scene_of(RlCapture *capture, const RlOptions *options)
{
    g_autoptr(GError) error = NULL;
    RlScene *scene = rl_scene_new(capture, "t", options, 0, NULL, &error);
    g_assert_no_error(error);
    return scene;
}

static void assert_same_selection(const RlScene *a, const RlScene *b)
{
    g_assert_cmpstr(rl_call_name(a->data->capture, a->selected), ==,
                    rl_call_name(b->data->capture, b->selected));
    g_assert_cmpuint(rl_record_number(a->data->capture, a->selected.track,
                                      rl_capture_call(a->data->capture, a->selected)->enter),
                     ==,
                     rl_record_number(b->data->capture, b->selected.track,
                                      rl_capture_call(b->data->capture, b->selected)->enter));
    g_assert_cmpint(rl_call_start(a->data->capture, a->selected), ==,
                    rl_call_start(b->data->capture, b->selected));
}

/* An anchor means the same call whether it was written before threads were told apart or after. */
static void check_anchors(GRand *random)
{
    const RlSimulation simulation = {.seed = g_rand_int(random),
                                     .calls = 9000,
                                     .tick_ns = RL_MS,
                                     .sleeper = TRUE,
                                     .loader = TRUE,
                                     .lost_exits = 1};
    g_autoptr(RlCapture) recorded = rl_simulate(&simulation, NULL);
    g_autoptr(RlCapture) capture = separated(recorded);
    g_assert_cmpuint(capture->tracks->len, >, 1);
    for (guint i = 0; i < 40; i++) {
        const guint32 record =
            i % 2 ? pick(random, 18000)
                  : rl_record_number(capture, 1,
                                     pick(random, rl_capture_track(capture, 1)->n_records - 4));
        g_autofree char *anchor = g_strdup_printf("@%u", record);
        g_autofree char *note = g_strdup_printf("@%u=here", record);
        g_autofree char *range = g_strdup_printf(
            "@%u..@%u.5=there", record, MIN(record + 90, rl_count_file_records(capture, 0) - 1));
        RlOptions options = {.select = anchor, .notes = (char *[]){note, range, NULL}};
        g_autoptr(RlScene) scene = scene_of(capture, &options);
        options.threads = (char *)"recorded";
        g_autoptr(RlScene) as_written = scene_of(capture, &options);
        g_assert_true(as_written->data->source == recorded);
        assert_same_selection(scene, as_written);
        g_assert_cmpstr(rl_scene_selected_note(scene)->text, ==, "here");

        rl_scene_reveal(scene, scene->selected);
        g_auto(RlOptions) described = {0};
        rl_scene_describe(scene, FALSE, &described);
        g_autoptr(RlScene) again = scene_of(capture, &described);
        assert_same_selection(scene, again);
        g_assert_cmpfloat_with_epsilon(again->from, scene->from, (scene->to - scene->from) / 1000);
        described.threads = g_strdup("recorded");
        g_autoptr(RlScene) switched = scene_of(capture, &described);
        assert_same_selection(scene, switched);
    }
}

static void test_commands(void)
{
    assert_prints(
        "rankline-simulate --sleeper --calls 30000 mixed; rankline-simulate --calls 30000 alone;"
        "rankline-cli info mixed --json 2>&- | grep -E 'tracks|kind'",
        "\"tracks\": 2,\n    {\"kind\": \"threads-inferred\", \"count\": 2");
    assert_prints("rankline-cli info mixed --threads recorded --json | grep -E 'tracks|notes'",
                  "\"tracks\": 1,\n  \"notes\": []");
    assert_prints("rankline-cli frames mixed --explain worst --csv 2>&- | sed -n 2p",
                  "glLinkProgram");
    assert_prints(
        "cmp <(vivante_profile_parser -t -f mixed | sed 1d) <(rankline-cli list mixed --threads recorded --units ns --timestamps absolute)",
        "");
    assert_prints(
        "rankline-cli render mixed --frame 3 -o out.svg 2>&-; rankline-cli export mixed -o out.html 2>&-; cat out.html",
        "<p>Threads inferred from the order of the calls: 2.");
    assert_prints("LANGUAGE=ru rankline-cli info mixed --track 2 2>&-", "поток 2");
    assert_prints("rankline-cli export mixed -o copy.database 2>&-; cmp mixed copy.database", "");
    assert_fails("rankline-cli info mixed --threads some", 1, "separate, recorded");
}

static void test_listing(void)
{
    assert_prints(
        "rankline-simulate --sleeper --calls 30000 mixed; vivante_profile_parser -rmht -f mixed >log;"
        "rankline-cli info log --json 2>&- | grep -E 'ranks|tracks|kind'",
        "\"ranks\": 6,\n  \"tracks\": 2,\n");
    assert_prints("rankline-cli frames log --explain worst --csv 2>&- | sed -n 2p",
                  "glLinkProgram");
    assert_prints("rankline-cli stats log --track 2 --csv 2>&- | grep -c '^.gl'; true", "0\n");
    assert_prints("rankline-cli stats log --track 1 --csv 2>&- | grep -c SetDisplay; true", "0\n");
}

static void test_waiting(void)
{
    g_autoptr(GString) bytes = database_from(
        "glXSwapBuffers@0 /@0 glXWaitForMscOML@0 /@1 pthread_cond_wait@1 /@3 std::__1::condition_variable::wait(lock&)@3 /@7 "
        "selection@7 /@15 throttle@15 /@31 glXSwapBuffers@31 /@31");
    g_free(test_path("p", bytes));
    assert_prints("rankline-cli frames p --csv | cut -d, -f4,5", "\n24000000,7000000\n");
    assert_prints("rankline-cli frames p --csv --wait 'thr*' --wait none | cut -d, -f4,5",
                  "\n8000000,23000000\n");
}

int main(int argc, char **argv)
{
    test_init(&argc, &argv);
    test_add_property("/threads/sleeper", check_sleeper, 20);
    test_add_property("/threads/second-context", check_second_context, 20);
    test_add_property("/threads/lost-exits", check_lost_exits, 20);
    test_add_property("/threads/all-at-once", check_all_at_once, 20);
    test_add_property("/threads/one-thread-is-unaltered", check_one_thread_is_unaltered, 100);
    test_add_property("/threads/anchors", check_anchors, 5);
    g_test_add_func("/threads/wrappers-are-unaltered", test_wrappers_are_unaltered);
    g_test_add_func("/threads/main-loop-is-unaltered", test_main_loop_is_unaltered);
    test_add_property("/threads/irregular-calls-are-kept", check_irregular_calls_are_kept, 8);
    g_test_add_func("/threads/recursive-blocking-is-unaltered",
                    test_recursive_blocking_is_unaltered);
    g_test_add_func("/threads/many-lost-exits", test_many_lost_exits);
    g_test_add_func("/threads/too-many", test_too_many);
    for (gsize i = 0; i < G_N_ELEMENTS(recordings); i++) {
        g_autofree char *path = g_strconcat("/threads/real/", recordings[i].name, NULL);
        g_test_add_data_func(path, &recordings[i], test_recording);
    }
    g_test_add_func("/threads/commands", test_commands);
    g_test_add_func("/threads/listing", test_listing);
    g_test_add_func("/threads/waiting", test_waiting);
    return g_test_run();
}
