/* Findings: planted faults are found, a healthy capture has none, and each can be shown. */
#include <rankline/export/page.h>
#include <rankline/findings/findings.h>

#include "simulate.h"
#include "support.h"

#define PARTS (RL_WITH_FRAMES | RL_WITH_COUNTERS)

typedef struct {
    RlScene *scene;
    GPtrArray *all;
    char *verdict;
} Found;

static void clear_found(Found *found)
{
    rl_scene_free(found->scene);
    g_ptr_array_unref(found->all);
    g_free(found->verdict);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Found, clear_found)

/* Its options must give a picture that has its sentence, and its culprit selected or lit. */
static void assert_shown(const RlScene *whole, const RlFinding *finding)
{
    g_auto(RlOptions) options = {0};
    rl_finding_describe(whole, finding, &options);
    g_autoptr(RlScene) scene =
        rl_scene_new(whole->data->source, "file", &options, PARTS, NULL, NULL);
    g_assert_nonnull(scene);
    const RlCallRef call = scene->search ? rl_search_nth(scene->search, 0) : scene->selected;
    g_auto(GStrv) path =
        rl_call_path(scene->data->capture, rl_call_record(scene->data->capture, call));
    g_assert_cmpstrv(path, finding->path);
    const RlPicture picture = {.scene = scene, .width = 900, .parts = RL_PART_FINDING};
    g_autoptr(RlPage) page = rl_page_new(&picture, NULL);
    g_assert_cmpstr(page->finding, ==, finding->text);
}

/* It takes the capture. */
static Found find_with(RlCapture *capture, const RlOptions *options)
{
    Found found = {.scene = rl_scene_new(capture, "file", options, PARTS, NULL, NULL)};
    rl_capture_unref(capture);
    found.all = rl_scene_findings_in(found.scene, &found.scene->asked, NULL, NULL);
    found.verdict = rl_findings_verdict_in(found.scene, &found.scene->asked, found.all);
    g_assert_cmpuint(found.all->len, <=, 8);
    for (guint i = 1; i < found.all->len; i++)
        g_assert_cmpint(((const RlFinding *)found.all->pdata[i - 1])->cost_ns, >=,
                        ((const RlFinding *)found.all->pdata[i])->cost_ns);
    return found;
}

static Found find_in(RlCapture *capture)
{
    return find_with(capture, &(RlOptions){0});
}

/* The n-th of a kind, or NULL. */
static const RlFinding *nth(const Found *found, RlFindingKind kind, guint n)
{
    for (guint i = 0; i < found->all->len; i++)
        if (((const RlFinding *)found->all->pdata[i])->kind == kind && n-- == 0)
            return found->all->pdata[i];
    return NULL;
}

static void assert_path(const RlFinding *finding, const char *expected)
{
    g_assert_nonnull(finding);
    g_autofree char *path = g_strjoinv(" ", finding->path);
    g_assert_cmpstr(path, ==, expected);
}

static void assert_frames(const RlFinding *finding, const char *expected)
{
    g_autofree char *list = rl_frames_list_text(finding->frames);
    g_assert_cmpstr(list, ==, expected);
}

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
    g_assert_cmpstr(found.verdict, ==, "Found: 2 slow frames, 1 leak.");
    for (guint i = 0; i < 2; i++) {
        const RlFinding *slow = nth(&found, RL_FINDING_SLOW_FRAMES, i);
        const gboolean links = g_str_equal(slow->options.frame, "23");
        assert_frames(slow, links ? "23" : "57");
        assert_path(slow, links ? "glLinkProgram" : "glTexImage2D");
    }
    assert_path(nth(&found, RL_FINDING_LEAK, 0), "gcoOS_Allocate");
    assert_path(nth(&found, RL_FINDING_START_UP, 0), "eglInitialize gcoOS_LoadLibrary");
    for (guint i = 0; i < found.all->len; i++)
        assert_shown(found.scene, found.all->pdata[i]);
}

static void check_healthy(GRand *random)
{
    RlSimulation simulation = random_simulation(random);
    simulation.no_stutter = simulation.no_leak = TRUE;
    g_auto(Found) found = find_in(rl_simulate(&simulation, NULL));
    g_assert_true(g_str_has_prefix(found.verdict, "Healthy"));
    g_assert_nonnull(nth(&found, RL_FINDING_STEADY, 0));
    for (guint i = 0; i < found.all->len; i++)
        g_assert_false(((const RlFinding *)found.all->pdata[i])->fault);

    /* With no frames, short calls that catch a tick are not long. */
    simulation.shape = RL_SHAPE_FLAT + pick(random, 2);
    g_auto(Found) flat = find_in(rl_simulate(&simulation, NULL));
    for (guint i = 0; i < flat.all->len; i++)
        assert_path(flat.all->pdata[i], "main");
}

/* Chrome JSON, written a thread at a time. */
typedef struct {
    GString *json;
    guint thread, us;
} Trace;

static void span(const Trace *trace, const char *name, guint us)
{
    g_string_append(trace->json, trace->json->len ? ",{\"name\":" : "[{\"name\":");
    rl_text_append_json(trace->json, name);
    g_string_append_printf(trace->json, ",\"ph\":\"X\",\"pid\":1,\"tid\":%u,\"ts\":%u,\"dur\":%u}",
                           trace->thread + 1, trace->us, us);
}

/* Nested calls that all last `us`, with their names between bars. */
static void call(Trace *trace, const char *path, guint us)
{
    g_auto(GStrv) names = g_strsplit(path, "|", -1);
    for (char **name = names; *name; name++)
        span(trace, *name, us);
    trace->us += us + 1;
}

static RlCapture *finish(const Trace *trace)
{
    g_autoptr(GString) json = g_string_append_c(trace->json, ']');
    return load_string(json);
}

#define ROUND_US 2000
#define STALL_US 80000
#define STALLED_ROUND 12
#define JOB "std::function::operator()|main::$_0::operator()|run_job"
#define WAIT "std::condition_variable::wait|linux:schedule"

/* A main thread that waits for two workers, beside a thread that is always busy and a timer. */
static RlCapture *record_pool(const char *stall)
{
    Trace trace = {g_string_new(NULL), 0, 0};
    const guint end_us = 30 * (ROUND_US + 20) + (stall ? STALL_US : 0);
    for (; trace.thread < 3; trace.thread++) {
        trace.us = 0;
        span(&trace, trace.thread ? "work_loop" : "main", end_us);
        for (guint round = 0, next = 0; round < 30; round++, trace.us = next) {
            const guint us = round == STALLED_ROUND && stall ? STALL_US : ROUND_US;
            next += us + 10;
            if (trace.thread == 0) {
                call(&trace, "wait_all|" WAIT, us + 2);
                call(&trace, "present", 1);
            } else if (trace.thread == 2 && us == STALL_US) {
                call(&trace, stall, us);
            } else {
                call(&trace, JOB "|crunch", ROUND_US - 100);
                call(&trace, WAIT, us - ROUND_US + 100);
            }
        }
    }
    for (; trace.thread < 5; trace.thread++) {
        trace.us = 0;
        span(&trace, "background", end_us);
        while (trace.us + 30001 < end_us)
            call(&trace, trace.thread == 3 ? "mix_audio" : "usleep",
                 trace.thread == 3 ? 900 : 30000);
    }
    return finish(&trace);
}

static void test_pool(void)
{
    static const char *const stalls[] = {JOB "|load", JOB "|load|nanosleep|linux:schedule",
                                         JOB "|load|std::sort|std::__introsort_loop"};
    char marker[] = "present";
    for (gsize i = 0; i < 2 * G_N_ELEMENTS(stalls); i++) {
        g_auto(Found) found =
            find_with(record_pool(stalls[i / 2]), &(RlOptions){.marker = i % 2 ? marker : NULL});
        const RlFinding *first = found.all->pdata[0];
        g_assert_cmpstr(found.verdict, ==, i % 2 ? "Found: 1 slow frame." : "Found: 1 stall.");
        assert_path(first,
                    "work_loop std::function::operator() main::$_0::operator() run_job load");
        g_assert_cmpuint(first->track, ==, 2);
        assert_contains(first->text,
                        i % 2 ? "load, called by run_job, took 80 ms" : "load took 80 ms");
        assert_shown(found.scene, first);
        if (i % 2) {
            const RlSubject subject = rl_scene_subject(found.scene, NULL);
            g_autofree char *frame =
                rl_frame_finding(&subject, STALLED_ROUND - 1, RL_DEFAULT_BUDGET_NS, NULL, NULL);
            assert_contains(frame, first->text + strlen("Frame 12: "));
        }
    }
    char budget[] = "100ms";
    g_auto(Found) spike =
        find_with(record_pool(stalls[0]), &(RlOptions){.marker = marker, .budget = budget});
    assert_contains(spike.verdict, "All frames keep the budget");
    assert_frames(spike.all->pdata[0], "12");
    g_assert_false(((const RlFinding *)spike.all->pdata[0])->fault);
    g_auto(Found) calm = find_in(record_pool(NULL));
    g_assert_cmpstr(calm.verdict, ==, "Healthy: no long calls and no leaks were found.");
}

/* The main thread only joins, the other jobs are inlined, and the stall is called once. */
static void test_stall_in_a_loop(void)
{
    static const char *const stalls[][2] = {{"load|usleep", "work_loop load"},
                                            {"usleep", "work_loop usleep"}};
    for (gsize i = 0; i < G_N_ELEMENTS(stalls); i++) {
        Trace trace = {g_string_new(NULL), 0, 0};
        call(&trace, "main|pthread_join", 400000);
        for (trace.thread = 1; trace.thread < 3; trace.thread++) {
            trace.us = 1;
            span(&trace, "work_loop", 399000);
            for (guint job = 0; job < 20; job++, trace.us += 10000)
                if (job == 9 && trace.thread == 2)
                    call(&trace, stalls[i][0], STALL_US);
                else
                    call(&trace, "take_job", 5);
        }
        g_auto(Found) found = find_in(finish(&trace));
        g_assert_cmpstr(found.verdict, ==, "Found: 1 stall.");
        assert_path(found.all->pdata[0], stalls[i][1]);
    }
}

static void test_caught_in_mid_run(void)
{
    Trace trace = {g_string_new(NULL), 0, 0};
    call(&trace, "another_program", 2000000);
    trace.thread++;
    for (guint frame = 0; frame < 10; frame++)
        call(&trace, "eglSwapBuffers", 16000);
    g_auto(Found) found = find_in(finish(&trace));
    g_assert_null(nth(&found, RL_FINDING_START_UP, 0));
}

/* Each frame has these calls, with "+" for an allocation and "-" for a release. A number before a
 * caller limits it to every so-manyth frame, and "<" to the first ten. */
static RlCapture *record_allocations(const char *frame, gboolean marked)
{
    Trace trace = {g_string_new(NULL), 0, 0};
    g_auto(GStrv) words = g_strsplit(frame, " ", -1);
    for (guint number = 0; number <= 120; number++) {
        for (char **word = words; *word; word++) {
            char *rest;
            const guint64 period = g_ascii_strtoull(*word, &rest, 10);
            if (number % MAX(period, 1) != 0 || (*rest == '<' && number >= 10))
                continue;
            rest += *rest == '<';
            const int length = (int)strcspn(rest, "+-");
            for (const char *sign = rest + length; *sign; sign++) {
                g_autofree char *path = g_strdup_printf(
                    "%.*s|%s", length, rest, *sign == '+' ? "gcoOS_Allocate" : "gcoOS_Free");
                call(&trace, path, 5);
            }
        }
        call(&trace, marked ? "eglSwapBuffers" : "usleep", 16000);
    }
    return finish(&trace);
}

static void test_leaks(void)
{
    static const char *const cases[][2] = {
        {"busy++++---- 5drip+", "drip gcoOS_Allocate"},
        {"create++++ 5drip+ destroy----", "drip gcoOS_Allocate"},
        {"genBuffers+ drip+ deleteBuffers-", "drip gcoOS_Allocate"},
        {"drip+ genBuffers+ deleteBuffers-", "drip gcoOS_Allocate"},
        {"a+++++ b+++ c++ drip++++ collect----------", "drip gcoOS_Allocate"},
        {"a++ b+++ 4a+ freeA-- freeB---", "a gcoOS_Allocate"},
        {"100load++++++++++++++++++++++++++++++ 8drip+", "drip gcoOS_Allocate"},
        {"one|make+ 5two|make+ one|drop-", "two make gcoOS_Allocate"},
        {"create++++ destroy----", NULL},
        {"<cache+++ busy+-", NULL},
        {"50load+++++", NULL},
        {"fill+ 7flush-------", NULL},
    };
    for (gsize i = 0; i < 2 * G_N_ELEMENTS(cases); i++) {
        g_test_message("%s", cases[i / 2][0]);
        g_auto(Found) found = find_in(record_allocations(cases[i / 2][0], i % 2 == 0));
        const RlFinding *leak = nth(&found, RL_FINDING_LEAK, 0);
        if (!cases[i / 2][1]) {
            g_assert_null(leak);
            continue;
        }
        assert_path(leak, cases[i / 2][1]);
        assert_shown(found.scene, leak);
        g_assert_null(nth(&found, RL_FINDING_LEAK, 1));
    }
    g_auto(Found) two = find_in(record_allocations("make++ 3slow+ fast+ drop--", TRUE));
    assert_path(nth(&two, RL_FINDING_LEAK, 0), "fast gcoOS_Allocate");
    assert_path(nth(&two, RL_FINDING_LEAK, 1), "slow gcoOS_Allocate");
}

static void test_hiding_and_scope(void)
{
    char drip[] = "drip", allocate[] = "gcoOS_*", from[] = "600ms";
    g_auto(Found) moved = find_with(record_allocations("draw|drip+", TRUE),
                                    &(RlOptions){.hide = (char *[]){drip, NULL}});
    assert_path(nth(&moved, RL_FINDING_LEAK, 0), "draw gcoOS_Allocate");
    g_auto(Found) hidden = find_with(record_allocations("draw|drip+", TRUE),
                                     &(RlOptions){.hide = (char *[]){allocate, NULL}});
    assert_path(nth(&hidden, RL_FINDING_LEAK, 0), "draw drip gcoOS_Allocate");
    g_assert_null(nth(&hidden, RL_FINDING_LEAK, 0)->options.highlight);

    const RlSimulation simulation = {.seed = 1, .calls = 70000, .tick_ns = RL_MS};
    g_auto(Found) later = find_with(rl_simulate(&simulation, NULL), &(RlOptions){.from = from});
    g_assert_cmpstr(later.verdict, ==, "Found: 1 slow frame, 1 leak.");
    g_assert_null(nth(&later, RL_FINDING_START_UP, 0));
    assert_shown(later.scene, nth(&later, RL_FINDING_LEAK, 0));
}

static void test_long_calls(void)
{
    g_auto(Found) found = find_in(capture_from("a@0 /@1 load@1 /@3 load@3 /@508 b@508 /@510"));
    g_assert_cmpuint(found.all->len, ==, 1);
    g_autofree char *text = rl_finding_report_text(found.scene, found.all->pdata[0]);
    g_assert_true(g_str_has_prefix(
        text, "The second load took 505 ms.\nCost: 505 ms\nCall path: load\nrankline file "));
    assert_shown(found.scene, found.all->pdata[0]);
}

static void test_many_causes(void)
{
    Trace trace = {g_string_new(NULL), 0, 0};
    for (guint frame = 0; frame <= 400; frame++) {
        g_autofree char *name = g_strdup_printf("cause%u", frame / 10 % 20);
        if (frame % 10 == 5)
            call(&trace, name, 20000 + frame / 10 % 20 * 1000);
        call(&trace, "eglSwapBuffers", 16000);
    }
    g_auto(Found) found = find_in(finish(&trace));
    g_assert_cmpstr(found.verdict, ==, "Found: 40 slow frames.");
    assert_contains(nth(&found, RL_FINDING_SLOW_FRAMES, 0)->text,
                    "slow frames are not explained here");
    assert_path(nth(&found, RL_FINDING_SLOW_FRAMES, 1), "cause19");
    assert_frames(nth(&found, RL_FINDING_SLOW_FRAMES, 1), "195, 395");
}

static void test_steadily_slow(void)
{
    Trace trace = {g_string_new(NULL), 0, 0};
    for (guint frame = 0; frame <= 20; frame++) {
        call(&trace, "think", 20000);
        call(&trace, "glDrawArrays|upload", 9000);
        call(&trace, "eglSwapBuffers", 4000);
    }
    g_auto(Found) found = find_in(finish(&trace));
    g_assert_cmpstr(found.verdict, ==,
                    "No frame stands out, but most are over the budget of 16.7 ms.");
    g_assert_cmpstr(
        nth(&found, RL_FINDING_STEADY, 0)->text, ==,
        "A typical frame takes 33 ms: 9 ms in the driver, 20 ms in the program and 4 ms waiting. Costliest: think (20 ms), upload (9 ms).");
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
    g_auto(Found) found = find_in(record_allocations("drip+", TRUE));
    g_autoptr(GCancellable) cancellable = g_cancellable_new();
    g_autoptr(GError) error = NULL;
    g_cancellable_cancel(cancellable);
    g_assert_null(
        rl_scene_findings(found.scene, &(RlProgress){.cancellable = cancellable}, &error));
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
    g_ptr_array_extend_and_steal(found.all, rl_scene_findings_in(found.scene, &range, NULL, NULL));
    for (guint i = 0; i < found.all->len; i++) {
        const RlFinding *finding = found.all->pdata[i];
        g_autoptr(RlScene) scene = rl_scene_new_whole(found.scene->data);
        g_assert_true(rl_scene_apply(scene, &finding->options, NULL));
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
