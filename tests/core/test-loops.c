/* Frames that are inferred from a loop, where there is no swap call. */
#include "found.h"

#define INFERRED "frames are inferred"

static const Threshold thresholds[] = {
    {"fewest-turns", "@*{ step=5 usleep=11 }", "9", "10", INFERRED},
    {"thread-share", "main=0.001 | 20*{ step=5 usleep=11 } | crunch=@", "105", "95", INFERRED},
    {"first-thread-share", "20*{ step=5 usleep=11 } | crunch=@", "920", "880", INFERRED},
    {"waiting-share", "20*{ step=10 poll=@ }", "0.5", "0.55", INFERRED},
    {"outer-turns", "20*step{ @*{ work=1 usleep=2 } }", "3", "4", INFERRED " from usleep"},
    {"covered-share", "load=@ 21*{ step=5 usleep=11 }", "960", "930", INFERRED},
    {"known-jitter", "21*{ step=1 poll=9,@ }", "14.2", "13.8", INFERRED},
    {"clock-jitter", "21*{ step=1 show/OFF=9,@ }", "9.22", "9.18", INFERRED},
    {"rate-slack", "30*{ step=5 paint=@ }", "12.75", "12.6", INFERRED " from paint"},
    {"rate-slack-at-half", "30*{ step=5 paint=@ }", "26.2", "26.5", INFERRED " from paint"},
    {"shortest-turn", "20*{ step=0.01 usleep=@ }", "0.085", "0.095", INFERRED},
    {"longest-wait", "20*{ step=1 poll=@ }", "255", "245", INFERRED},
};

static const Case cases[] = {
    {"finish", "30*{ draw=5 glFinish=11 }",
     "It runs at 6[23].* frames a second. There is no swap call, so frames are inferred from glFinish."},
    {"own-present", "main{ 30*{ draw=5 present/OFF=11 } }",
     INFERRED " from present AND 5 ms in the program, 11 ms waiting"},
    {"blocks-in-each-turn", "main{ 30*{ draw=5 show/OFF=35 } }",
     INFERRED " from show AND 35 ms waiting AND NOT Found"},
    {"late-turns-skip-the-sleep",
     "main{ 40*{ draw{ =5 [%10]=30 } [1-9,11-19,21-29,31-39]usleep=11 } }",
     INFERRED " from draw AND ! Stutter: draw"},
    {"swap-comes-first", "30*{ poll=5 draw=5 SWAP=6 }", "frames a second AND NOT inferred"},
    {"batch-job", "main{ 200*{ read=0.1 compress=5 write=0.1 } }",
     "There are no frames AND NOT a second|Found"},
    {"batch-job-that-grows-past-the-rate", "main{ 200*{ read=0.1 sum=2+0.145 write=0.1 } }",
     "There are no frames AND ! Ever slower: sum"},
    {"batch-job-that-blocks", "main{ 200*{ pread/OFF=1,3,2,5 compress=5 } }",
     "There are no frames"},
    {"batch-job-with-a-timer", "main{ 200*compress=5 } | ticker{ 50*{ report=0.1 usleep=20 } }",
     "There are no frames"},
};

static void test_marker_overrides(void)
{
    static const char *const markers[][3] = {
        {"none", "30*{ draw=5 glFinish=11 }", "There are no frames"},
        {"none", "30*{ draw=5 SWAP=11 }", "There are no frames"},
        {"draw", "30*{ 2*draw=5 glFinish=10 }",
         "It runs at 10[01] frames a second AND NOT inferred"},
    };
    for (gsize i = 0; i < G_N_ELEMENTS(markers); i++) {
        g_auto(Found) found = find_with(capture_of_script(markers[i][1]),
                                        &(RlOptions){.marker = (char *)markers[i][0]});
        expect_says(found.verdict, markers[i][2]);
    }
}

/* Adds calls of one function, too many for a script. */
static void put_calls(Database *database, guint64 *ns, const char *name, guint count,
                      guint64 each_ns)
{
    for (guint i = 0; i < count; i++) {
        if (i == 0)
            put_define(database, name, g_str_hash(name), *ns);
        else
            put_enter(database, g_str_hash(name), *ns);
        put_leave(database, *ns += each_ns);
    }
}

/* A capture of under a million calls is searched whole, so a loop at its very end is found. */
static void test_searched_calls(void)
{
    g_autoptr(GString) bytes = g_string_new(NULL);
    guint64 ns = T0;
    put_calls(&(Database){bytes, FALSE}, &ns, "parse", 900000, RL_US);
    put_calls(&(Database){bytes, FALSE}, &ns, "glFinish", 22, 16 * RL_MS);
    g_autoptr(RlCapture) capture = load_string(bytes);
    g_autoptr(RlFrames) frames = rl_frames_new(capture, NULL, NULL, NULL);
    g_assert_cmpuint(rl_frames_count(frames), ==, 21);
}

static void test_max_frames(void)
{
    g_autoptr(GString) bytes = g_string_new(NULL);
    guint64 ns = T0;
    put_calls(&(Database){bytes, FALSE}, &ns, "eglSwapBuffers", 2000002, RL_MS);
    g_autoptr(RlCapture) capture = load_string(bytes);
    g_autoptr(GError) error = NULL;
    g_assert_null(rl_frames_new(capture, NULL, NULL, &error));
    assert_contains(error->message, "2,000,000");
}

int main(int argc, char **argv)
{
    test_init(&argc, &argv);
    ADD_THRESHOLDS("loops", thresholds);
    ADD_CASES("loops", cases);
    g_test_add_func("/loops/marker-overrides", test_marker_overrides);
    g_test_add_func("/loops/searched-calls", test_searched_calls);
    g_test_add_func("/loops/max-frames", test_max_frames);
    return g_test_run();
}
