/* Findings: planted faults are found, a healthy capture has none, and each can be shown. */
#include "found.h"
#include "simulate.h"

static RlSimulation random_simulation(GRand *random)
{
    static const gint64 ticks[] = {1, RL_US, 999847, RL_MS, 4 * RL_MS};
    return (RlSimulation){.seed = g_rand_int(random),
                          .calls = 50000,
                          .tick_ns = ticks[pick(random, G_N_ELEMENTS(ticks))]};
}

static void check_planted(GRand *random)
{
    const RlSimulation simulation = random_simulation(random);
    g_auto(Found) found = find_in(rl_simulate(&simulation, NULL));
    assert_contains(found.verdict, "Found: 2 slow frames, 1 leak.");
    for (guint i = 0; i < 2; i++) {
        const RlFinding *slow = nth_finding(&found, "slow-frames", i);
        const gboolean links = slow->frame + 1 == 23;
        assert_frames(slow, links ? "23" : "57");
        assert_path(slow, links ? "glLinkProgram" : "glTexImage2D");
    }
    assert_path(nth_finding(&found, "leak", 0), "gcoOS_Allocate");
    assert_path(nth_finding(&found, "start-up", 0), "eglInitialize gcoOS_LoadLibrary");
    for (guint i = 0; i < found.all->len; i++)
        assert_shown(found.scene, found.all->pdata[i]);
}

static void check_healthy(GRand *random)
{
    RlSimulation simulation = random_simulation(random);
    simulation.no_stutter = simulation.no_leak = TRUE;
    g_auto(Found) found = find_in(rl_simulate(&simulation, NULL));
    expect_says(found.verdict, "NOT Found AND frames a second AND no leak");
    g_assert_nonnull(nth_finding(&found, "steady", 0));
    for (guint i = 0; i < found.all->len; i++)
        g_assert_false(((const RlFinding *)found.all->pdata[i])->fault);

    /* With no frames, short calls that catch a tick are not long. */
    simulation.shape = RL_SHAPE_FLAT + pick(random, 2);
    g_auto(Found) flat = find_in(rl_simulate(&simulation, NULL));
    g_autofree char *text = found_text(&flat);
    expect_says(text, "NOT Found|Long call AND NOT Costliest path: (?!main)");
}

#define JOB "std::function::operator()/main::$_0::operator()/run_job"
#define WAIT "std::condition_variable::wait/OFF"
#define WORKER(odd)                                                                                \
    "| work_loop{ 30*{ [1-12,14-30]{ " JOB "/crunch=1.9 " WAIT "=0.11 } [13]{ " odd " } } }"

/* A main thread that waits for two workers, beside a thread that is always busy and a timer. One
 * worker spends the thirteenth round, of `ms`, in `job`. */
static RlCapture *record_pool(const char *job, guint ms)
{
    g_autofree char *script = g_strdup_printf(
        "main{ 30*{ [1-12,14-30]wait_all/" WAIT "=2.002 [13]wait_all/" WAIT
        "=%u.002 gather=0.008 } }" WORKER(JOB "/crunch=1.9 " WAIT "=%u.11")
            WORKER("%s=%u =0.01") "| background{ %u*mix_audio=1 } | background{ %u*usleep=30 }",
        ms, ms - 2, job, ms, 58 + ms, (58 + ms) / 30);
    return capture_of_script(script);
}

static void test_pool(void)
{
    static const char *const stalls[] = {JOB "/load", JOB "/load/nanosleep/OFF",
                                         JOB "/load/std::sort/std::__introsort_loop"};
    char marker[] = "gather";
    for (gsize i = 0; i < 2 * G_N_ELEMENTS(stalls); i++) {
        g_auto(Found) found = find_with(record_pool(stalls[i / 2], 80),
                                        &(RlOptions){.marker = i % 2 ? marker : NULL});
        const RlFinding *first = found.all->pdata[0];
        assert_contains(found.verdict, i % 2 ? "Found: 1 slow frame." : "Found: 1 stall.");
        assert_path(first,
                    "work_loop std::function::operator() main::$_0::operator() run_job load");
        g_assert_cmpuint(first->call.track, ==, 2);
        expect_says(first->text, "load AND 80 ms");
        assert_shown(found.scene, first);
        if (i % 2) {
            const RlSubject subject = rl_scene_subject(found.scene, NULL);
            g_autoptr(RlFinding) of_frame =
                rl_finding_of_frame(&subject, first->frame, RL_DEFAULT_BUDGET_NS, NULL, NULL);
            assert_frames(first, "12");
            g_assert_cmpstr(of_frame->text, ==, first->text);
        }
    }
    char budget[] = "100ms";
    g_auto(Found) spike =
        find_with(record_pool(stalls[0], 80), &(RlOptions){.marker = marker, .budget = budget});
    expect_says(spike.verdict, "NOT Found AND No stutter");
    assert_frames(nth_finding(&spike, "slow-frames", 0), "12");
    g_assert_false(nth_finding(&spike, "slow-frames", 0)->fault);
    g_auto(Found) calm = find_in(record_pool(JOB "/crunch", 2));
    expect_says(calm.verdict, "NOT Found AND No call stalls");
}

/* The main thread only joins, the other jobs are inlined, and the stall is called once. */
static void test_stall_in_a_loop(void)
{
    static const char *const stalls[][2] = {{"load/usleep", "work_loop load"},
                                            {"usleep", "work_loop usleep"}};
    for (gsize i = 0; i < G_N_ELEMENTS(stalls); i++) {
        g_autofree char *script =
            g_strdup_printf("main/pthread_join=400 | work_loop{ 20*{ take_job=0.005 =10 } =199 } "
                            "| work_loop{ 20*{ [10]%s=80 take_job=0.005 =10 } =119 }",
                            stalls[i][0]);
        g_auto(Found) found = find_in(capture_of_script(script));
        assert_contains(found.verdict, "Found: 1 stall.");
        assert_path(found.all->pdata[0], stalls[i][1]);
    }
}

static void test_caught_in_mid_run(void)
{
    g_auto(Found) found = find_in(capture_of_script("another_program=2000 | =2000 10*SWAP=16"));
    g_assert_null(nth_finding(&found, "start-up", 0));
}

/* Each turn has these calls, with "+" for an allocation and "-" for a release, and ends in `last`.
 */
static RlCapture *record_allocations(const char *turn, const char *last)
{
    g_autoptr(GString) script = g_string_new("121*{ ");
    for (const char *c = turn; *c; c++)
        if ((*c == '+' || *c == '-') && !g_ascii_isdigit(c[1]))
            g_string_append(script, *c == '+' ? "/gcoOS_Allocate=0.005" : "/gcoOS_Free=0.005");
        else
            g_string_append_c(script, *c);
    g_string_append_printf(script, " %s=16 }", last);
    return capture_of_script(script->str);
}

static void test_leaks(void)
{
    static const char *const cases[][2] = {
        {"4*busy+ 4*busy- [%5]drip+", "drip gcoOS_Allocate"},
        {"4*create+ [%5]drip+ 4*destroy-", "drip gcoOS_Allocate"},
        {"genBuffers+ drip+ deleteBuffers-", "drip gcoOS_Allocate"},
        {"drip+ genBuffers+ deleteBuffers-", "drip gcoOS_Allocate"},
        {"5*a+ 3*b+ 2*c+ 4*drip+ 10*collect-", "drip gcoOS_Allocate"},
        {"2*a+ 3*b+ [%4]a+ 2*freeA- 3*freeB-", "a gcoOS_Allocate"},
        {"[%100]30*load+ [%8]drip+", "drip gcoOS_Allocate"},
        {"one/make+ [%5]two/make+ one/drop-", "two make gcoOS_Allocate"},
        {"4*create+ 4*destroy-", NULL},
        {"[1-10]3*cache+ busy+ busy-", NULL},
        {"[%50]5*load+", NULL},
        {"fill+ [%7]7*flush-", NULL},
    };
    /* Frames, inferred frames, and a service that has none. */
    static const char *const lasts[] = {"SWAP", "usleep", "sem_wait"};
    for (gsize i = 0; i < 3 * G_N_ELEMENTS(cases); i++) {
        g_test_message("%s %s", cases[i / 3][0], lasts[i % 3]);
        g_auto(Found) found = find_in(record_allocations(cases[i / 3][0], lasts[i % 3]));
        const RlFinding *leak = nth_finding(&found, "leak", 0);
        if (!cases[i / 3][1]) {
            g_assert_null(leak);
            continue;
        }
        assert_path(leak, cases[i / 3][1]);
        assert_shown(found.scene, leak);
        g_assert_null(nth_finding(&found, "leak", 1));
    }
    g_auto(Found) two = find_in(record_allocations("2*make+ [%3]slow+ fast+ 2*drop-", "SWAP"));
    assert_path(nth_finding(&two, "leak", 0), "fast gcoOS_Allocate");
    assert_path(nth_finding(&two, "leak", 1), "slow gcoOS_Allocate");
}

static void test_hiding_and_scope(void)
{
    char drip[] = "drip", allocate[] = "gcoOS_*", from[] = "600ms";
    g_auto(Found) moved = find_with(record_allocations("draw/drip+", "SWAP"),
                                    &(RlOptions){.hide = (char *[]){drip, NULL}});
    assert_path(nth_finding(&moved, "leak", 0), "draw gcoOS_Allocate");
    g_auto(Found) hidden = find_with(record_allocations("draw/drip+", "SWAP"),
                                     &(RlOptions){.hide = (char *[]){allocate, NULL}});
    assert_path(nth_finding(&hidden, "leak", 0), "draw drip gcoOS_Allocate");
    g_auto(RlOptions) options = {0};
    rl_scene_describe_finding(hidden.scene, nth_finding(&hidden, "leak", 0), &options);
    g_assert_null(options.highlight);

    const RlSimulation simulation = {.seed = 1, .calls = 70000, .tick_ns = RL_MS};
    g_auto(Found) later = find_with(rl_simulate(&simulation, NULL), &(RlOptions){.from = from});
    assert_contains(later.verdict, "Found: 1 slow frame, 1 leak.");
    g_assert_null(nth_finding(&later, "start-up", 0));
    assert_shown(later.scene, nth_finding(&later, "leak", 0));
}

static void test_long_calls(void)
{
    g_auto(Found) found = find_in(capture_from("a@0 /@1 load@1 /@3 load@3 /@508 b@508 /@510"));
    g_assert_cmpuint(found.all->len, ==, 1);
    g_autofree char *text = found_text(&found);
    expect_says(text, "· Long call: load · 503 ms .*: load took 505 ms.* \\[load\\]");
    assert_shown(found.scene, found.all->pdata[0]);
}

static void test_many_causes(void)
{
    g_autoptr(GString) script = g_string_new("SWAP 400*{");
    for (guint cause = 0; cause < 20; cause++)
        g_string_append_printf(script, " [%u,%u]cause%u=%u", 10 * cause + 5, 10 * cause + 205,
                               cause, 20 + cause);
    g_auto(Found) found = find_in(capture_of_script(g_string_append(script, " SWAP=16 }")->str));
    assert_contains(found.verdict, "Found: 40 slow frames.");
    assert_contains(nth_finding(&found, "slow-frames", 5)->text, "too many causes");
    assert_path(nth_finding(&found, "slow-frames", 0), "cause19");
    assert_frames(nth_finding(&found, "slow-frames", 0), "195, 395");
}

static void test_steadily_slow(void)
{
    char budget[] = "40ms";
    const char *script = "21*{ think=20 glDrawArrays/upload=9 SWAP=4 }";
    g_auto(Found) slow = find_in(capture_of_script(script));
    assert_contains(slow.verdict, "Found: a low frame rate.");
    assert_path(slow.all->pdata[0], "think");
    g_auto(Found) allowed = find_with(capture_of_script(script), &(RlOptions){.budget = budget});
    g_assert_cmpstr(
        nth_finding(&allowed, "steady", 0)->text, ==,
        "A typical frame takes 33 ms: 9 ms in the driver, 20 ms in the program, 4 ms waiting. Costliest: think 20 ms, upload (from glDrawArrays) 9 ms.");
}

static void check_path_search(GRand *random)
{
    g_autoptr(Naive) naive = naive_new(random, 400);
    RlCapture *capture = naive->capture;
    const NaiveCall *chosen = NAIVE_CALL(naive, pick(random, naive->calls->len));
    g_auto(GStrv) path = rl_call_path(capture, (RlCallRecord){0, chosen->enter});
    g_autofree char *pattern = rl_path_pattern((const char *const *)path);
    g_autoptr(RlSearch) search = rl_search_new(capture, pattern, 0, NULL, NULL);
    for (guint i = 0; i < naive->calls->len; i++) {
        const NaiveCall *a = NAIVE_CALL(naive, i), *b = chosen;
        while (a->name == b->name && a->parent >= 0 && b->parent >= 0) {
            a = NAIVE_CALL(naive, a->parent);
            b = NAIVE_CALL(naive, b->parent);
        }
        g_assert_cmpint(rl_bitset_has(&search->tracks[0].enters, NAIVE_CALL(naive, i)->enter), ==,
                        a->name == b->name && a->parent < 0 && b->parent < 0);
    }
}

static void test_path_patterns(void)
{
    const char *const names[] = {"operator\"\" _k", "a\" > \"b", "vector<int>::operator>", "\"",
                                 NULL};
    for (const char *const *path = names; *path; path++) {
        g_autofree char *pattern = rl_path_pattern(path);
        g_auto(GStrv) parsed = rl_path_pattern_parse(pattern);
        g_assert_cmpstrv(parsed, path);
    }
    const char *const others[] = {"", ">", "a > b", "\"a\"", "\"a\" >", "\"a\" > \"b", "> \"a\" b"};
    for (gsize i = 0; i < G_N_ELEMENTS(others); i++)
        g_assert_null(rl_path_pattern_parse(others[i]));
}

static void test_cancelling(void)
{
    g_auto(Found) found = find_in(record_allocations("drip+", "SWAP"));
    g_autoptr(GCancellable) cancellable = g_cancellable_new();
    g_autoptr(GError) error = NULL;
    g_cancellable_cancel(cancellable);
    g_assert_null(
        rl_scene_findings(found.scene, NULL, &(RlProgress){.cancellable = cancellable}, &error));
    g_assert_error(error, G_IO_ERROR, G_IO_ERROR_CANCELLED);
}

/* Whatever the calls, the range and the clock, the options of each finding can be applied. */
static void check_any_capture(GRand *random)
{
    g_autoptr(Naive) naive = naive_new(random, 1 + pick(random, 600));
    g_autofree char *marker = g_strdup(test_names[pick(random, N_NAMES)]);
    char budget[] = "1us";
    g_auto(Found) found =
        find_with(rl_capture_ref(naive->capture),
                  &(RlOptions){.marker = pick(random, 2) ? marker : NULL, .budget = budget});
    const RlRange range = random_range(random, found.scene->data->capture);
    g_autoptr(RlFindings) part = rl_scene_findings(found.scene, &range, NULL, NULL);
    for (guint i = 0; i < part->all->len; i++)
        g_ptr_array_add(found.all, rl_finding_ref(part->all->pdata[i]));
    for (guint i = 0; i < found.all->len; i++) {
        const RlFinding *finding = found.all->pdata[i];
        g_autoptr(RlScene) scene = rl_scene_new_whole(found.scene->data);
        g_auto(RlOptions) options = {0};
        rl_scene_describe_finding(found.scene, finding, &options);
        g_assert_true(rl_scene_apply(scene, &options, NULL));
        g_assert_cmpint(finding->cost_ns, >=, 0);
    }
}

int main(int argc, char **argv)
{
    test_init(&argc, &argv);
    test_add_property("/findings/planted", check_planted, 20);
    test_add_property("/findings/healthy", check_healthy, 20);
    g_test_add_func("/findings/pool", test_pool);
    g_test_add_func("/findings/stall-in-a-loop", test_stall_in_a_loop);
    g_test_add_func("/findings/caught-in-mid-run", test_caught_in_mid_run);
    g_test_add_func("/findings/leaks", test_leaks);
    g_test_add_func("/findings/hiding-and-scope", test_hiding_and_scope);
    g_test_add_func("/findings/long-calls", test_long_calls);
    g_test_add_func("/findings/many-causes", test_many_causes);
    g_test_add_func("/findings/steadily-slow", test_steadily_slow);
    test_add_property("/findings/path-search", check_path_search, 40);
    g_test_add_func("/findings/path-patterns", test_path_patterns);
    g_test_add_func("/findings/cancelling", test_cancelling);
    test_add_property("/findings/any-capture", check_any_capture, 300);
    return g_test_run();
}
