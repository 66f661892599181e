/* Which frames are late, and when that is the program's fault. The budget is 16.7 ms, and a frame
 * is on time up to 17.5 ms. */
#include <rankline/analysis/late-frames.h>

#include "found.h"

#define RUN(frame) "SWAP 60*{ " frame " }"
/* A capture that shows the scheduler proves that a call's time was work. */
#define SCHEDULED "PRE=0.001 "

static const Threshold thresholds[] = {
    {"least-share", SCHEDULED RUN("draw=5 [30]link=@ SWAP=11"), "4", "4.3", "! Stutter: link"},
    {"least-share-if-late-by-pre-emption",
     RUN("draw=5 [30]{ link=@ PRE=10 } SWAP{ =1 [1-29,31-60]=10 }"), "8.2", "8.5",
     "! Stutter: link"},
    {"least-share-at-a-period", RUN("draw=5 SWAP{ =11 [%10]=@ }"), "4", "4.3",
     "! Stutter: eglSwapBuffers"},
    {"least-phase-share", RUN("draw{ =6 [20-40]=@ } SWAP=11"), "0.8", "0.9", "! Slow phase: draw"},
    {"jitter-factor-once", RUN("draw{ =4,4,4,5.4 [30]=@ } SWAP=12"), "11", "11.5",
     "! Stutter: draw"},
    {"jitter-factor-repeated", RUN("draw{ =4,4,4,6.5 [10,21,45]=@ } SWAP=10"), "9.8", "10.3",
     "! Stutter: draw"},
    {"notable-repeats", RUN("draw{ =4,4,4,6.5 [@]=12 } SWAP=10"), "10,21", "10,21,45",
     "! Stutter: draw"},
    {"lost-share", RUN("draw=5 [30]link=@ SWAP=11"), "8.2", "8.5", "! Stutter: link"},
    {"display-frames", RUN("draw=5 SWAP{ =11 [30]=@ }"), "49", "51", "! Stutter: eglSwapBuffers"},
    {"repaid-share", SCHEDULED RUN("draw=5 [30]link=10 SWAP{ [1-30,32-60]=11 [31]=@ }"), "3.4",
     "3.6", "! Stutter: link"},
    {"costly-share", RUN("draw=5 SWAP{ =11.5 [5,8,17,22,35,38,47,58]=@ }"), "12", "13",
     "! Stutter: eglSwapBuffers"},
    {"fewest-repeats", RUN("draw=5 SWAP{ =11 [@]=10 }"), "10,20,30", "10,20,30,40",
     "! Stutter.* every 10 frames"},
    {"period-slack", "SWAP 90*{ draw=5 [20,40,@,80]link=30 SWAP=11 }", "63", "62",
     "every 20 frames"},
    /* A wait for a lock takes a look at every other thread. */
    {"spare-records", "SWAP @*{ draw=5 [%3]pthread_mutex_lock=30 SWAP=11 } 2000*{ | idle=0.001 }",
     "4200", "6000", "Other late frames"},

    {"phase-frames", RUN("draw{ =5 [20-@]=10 } SWAP=11"), "27", "28", "! Slow phase: draw"},
    {"pace-percentile", "SWAP 180*{ draw{ =5 [@-180]=20 } SWAP=11 }", "10", "19",
     "! Slow phase: draw"},
    {"late-share", RUN("draw{ =10 [20-40]=@ } usleep=30 SWAP"), "7.8", "8.2", "! Slow phase: draw"},
    {"clock-margin", "TICK=4 " RUN("draw{ =8 [30]=@ } SWAP=12"), "4", "8", "NOT No stutter"},
    {"refresh-jitter-parts", RUN("draw{ =5 [30]=@ } SWAP=11"), "1.4", "1.6", "NOT No stutter"},
    {"jitter-percentile",
     RUN("draw{ =4,4,4,4,4,4,4,4,4,4,4,4,4.5,4.5,4.5,4.5,4.5,@,5.4,5.4 [20]=8.5 } SWAP=12"), "5.4",
     "4.5", "! Stutter: draw"},
    {"quartile-factor", "SWAP 64*{ draw{ =4,4,4,4,4,@,6.5,6.5 [32]=10 } SWAP=10 }", "4.42", "4.35",
     "! Stutter: draw"},
    {"hitch-factor", RUN("draw=5,5,@,5,@ SWAP=11"), "15", "15.5", "A typical frame takes 16 ms"},
    {"warm-up-frames", RUN("draw=5 [1-@]link=30 SWAP=11"), "3", "4", "! Stutter: link"},

    {"spike-factor", RUN("draw=1 [30]link=@ SWAP"), "8.8", "9.2", "· Stutter: link"},
    {"spike-share", RUN("draw=0.1 [30]link=@ SWAP"), "4", "4.2", "· Stutter: link"},
    {"max-causes", RUN("[5]a=30 [12]b=30 [20]c=30 [27]d=30 [35]e=30 @ SWAP=16"), "", "[44]f=30",
     "Other late frames"},
    {"max-findings", RUN("[5]a=30 [12]b=30 [20]c=30 [27]d=30 [35]e=30 #x=100+9 #y=100+9 @ SWAP=16"),
     "#z=100+9", "", "A typical frame"},
};

static const Case cases[] = {
    {"one", RUN("draw=5 [30]link=30 SWAP=11"),
     "! Stutter: link · 30 ms lost: Frame 30 took 46 ms, against a typical 16 ms. link took 30 ms. It is not usually called. .link. \\{30}"},
    {"several", RUN("draw=5 [9,30,33]link=30 [30]link=1 SWAP=11"),
     "Frame 30, the worst of 3, took 47 ms, against a typical 16 ms. link took 31 ms in 2 calls."},
    {"two-phases", RUN("draw{ =5 [10-29,45-54]=10 } SWAP=11"),
     "Frames 10 to 29 .* 10 more frames are like them.* \\{10–29, 45–54}"},
    {"only-rested", RUN("draw=5 poll{ =11 [30]=300 } SWAP"), "· Pause: poll AND NOT Found"},
    {"new-sleep", RUN("draw=5 [30]load/usleep=40 SWAP=11"), "! Stutter: load"},
    {"too-many-to-look-into",
     "SWAP 7200*{ draw=5 SWAP=6 sem_wait{ =5 [%3]=30 } } 2000*{ | idle=0.001 }",
     "Not all late frames could be looked into AND NOT No stutter"},
    {"many-are-explained",
     "SWAP 9900*{ [%3]a/b/c/d/e/f/g/h/i/j/k/l/m/n/o/p/q/r/s/t/u/v/w/x/y/z=30 SWAP=16 }",
     "the worst of 3,300 AND NOT Other late"},
};

static void test_one_frame(void)
{
    static const char *const frames[][2] = {
        {"SWAP draw=5 SWAP=11", "^Frame 1 took 16 ms, and there is no other to compare it with."},
        {RUN("draw{ =5 [1]PRE=30 } SWAP=11"),
         "typical 16 ms. The thread was pre-empted for 30 ms."},
    };
    for (gsize i = 0; i < G_N_ELEMENTS(frames); i++) {
        g_auto(Found) found = find_in(capture_of_script(frames[i][0]));
        const RlSubject subject = rl_scene_subject(found.scene, NULL);
        g_autoptr(RlFinding) of_frame =
            rl_finding_of_frame(&subject, 0, RL_DEFAULT_BUDGET_NS, NULL, NULL);
        expect_says(of_frame->text, frames[i][1]);
    }
}

/* The database's suite checks which frames get this mark. */
static void test_the_profilers_own_stall(void)
{
    g_auto(Found) found = find_in(capture_of_script(RUN("draw{ =5 [30]=90 } SWAP=11")));
    RL_ITEMS(&found.scene->data->frames->frames, RlFrame)[29].flushed = TRUE;
    g_autoptr(RlFindings) findings = rl_scene_findings(found.scene, NULL, NULL, NULL);
    g_autofree char *text =
        found_text(&(Found){.all = findings->all, .verdict = findings->verdict});
    expect_says(text,
                "NOT Found AND · The profiler’s own stalls.* probably the profiler’s.*\\{30}");
}

static void test_long_runs_are_sampled(void)
{
    static const struct {
        const char *script;
        guint sampled;
    } runs[] = {{"SWAP 396*SWAP=16", 198}, {"SWAP 400*SWAP=16", 100}};
    for (gsize i = 0; i < G_N_ELEMENTS(runs); i++) {
        g_auto(Found) found = find_in(capture_of_script(runs[i].script));
        const RlSubject subject = rl_scene_subject(found.scene, NULL);
        g_auto(RlTypical) typical = {0};
        g_assert_true(rl_typical_init(&typical, &subject, RL_DEFAULT_BUDGET_NS, NULL, NULL));
        g_assert_cmpuint(typical.sample->len, ==, runs[i].sampled);
    }
}

static void test_long_lists_are_cut(void)
{
    g_autoptr(GString) script = g_string_new("SWAP 200*{ [%4]link=30 [99]{");
    for (guint i = 0; i < 210; i++)
        g_string_append_printf(script, " step%u=1", i);
    g_auto(Found) found = find_in(capture_of_script(g_string_append(script, " } SWAP=16 }")->str));
    g_autofree char *text = found_text(&found);
    expect_says(text, "\\{4, 8, .*, 160 and 10 more}");
    const RlSubject subject = rl_scene_subject(found.scene, NULL);
    g_autoptr(RlTable) table = rl_frames_explain(&subject, 98, RL_DEFAULT_BUDGET_NS, NULL, NULL);
    g_assert_cmpuint(table->n_rows, ==, 200);
}

int main(int argc, char **argv)
{
    test_init(&argc, &argv);
    ADD_THRESHOLDS("late-frames", thresholds);
    ADD_CASES("late-frames", cases);
    g_test_add_func("/late-frames/long-runs-are-sampled", test_long_runs_are_sampled);
    g_test_add_func("/late-frames/long-lists-are-cut", test_long_lists_are_cut);
    g_test_add_func("/late-frames/one-frame", test_one_frame);
    g_test_add_func("/late-frames/profiler", test_the_profilers_own_stall);
    return g_test_run();
}
