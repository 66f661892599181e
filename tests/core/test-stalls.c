/* Where there are no frames: stalls, long calls, and the path that dominates. */
#include <math.h>

#include "found.h"

/* A service that mostly waits for its next job. */
#define SERVICE(job) "20*{ " job " sem_wait=200 }"

static const Threshold thresholds[] = {
    {"outlier-factor", "10*job{ =10 [5]=@ }", "29", "31", "Long call: job"},
    {"routine-calls", "@*{ job{ =1 [5]=50 } sem_wait=100 }", "7", "8", "! Stall: job"},
    {"range-share", "100*job{ =1 [50]=@ }", "5.1", "5.4", "Long call: job"},
    {"budget", SERVICE("job{ =1 [5]=@ }"), "16.4", "17", "! Stall: job"},
    {"work-share", "100*job{ =10 [50]save=@ }", "108", "114", "! Stall: save"},
    {"mostly-unseen", "job 10*{ =@ job=10 }", "10.5", "9.5", "No call stalls"},
    {"mostly-between-calls", "job 10*{ =@ job=10 }", "9.5", "10.5",
     "% of the time is between calls"},
    {"long-gap", "20*open=500 =@ close=1", "990", "1010", "gap.* after open"},
    {"fewest-calls", "8*{ @*{ find=1,2,4,8,16,32,64,200 sem_wait~1000 } }", "3", "4",
     "! Ever slower: find"},
    {"growth-factor", "200*find=1+@", "0.014", "0.017", "! Ever slower: find"},
    {"growing-share", "200*{ find=1+0.05 a=@ b=@ c=@ }", "4.8", "4.5", "! Ever slower: find"},
};

static const Case cases[] = {
    {"max-stalls", SERVICE("a{ =1 [3]=90 } b{ =1 [6]=80 } c{ =1 [9]=70 } d{ =1 [12]=60 }"),
     "Stall: c AND NOT Stall: d"},
    {"behind-a-deep-one",
     SERVICE(
         "a/a/a/a/a/a/a/a/b/b/b/b/b/b/b/b/c/c/c/c/c/c/c/c/d/d/d/d/d/d/d/d/p{ =1 [3]=90 } z{ =1 [6]=50 }"),
     "Stall: p AND Stall: z"},
    {"repeats", SERVICE("job{ =1 [4,9,17]save=50 }"),
     "Found: 3 stalls AND save .*took 50 ms.* That happens 3 times. AND NOT Costliest"},
    {"the-call-and-its-culprit", SERVICE("job{ =10 [4]save=50 }"),
     "! Stall: save · 50 ms lost: One call of job took 60 ms. save .from job. took 50 ms."},
    {"first-call-sets-up", SERVICE("job{ =1 [1]=500 }"), "Long call: job AND NOT Found"},
    {"batch-job-has-more-to-do", "20*job{ =10 [5]=200 }", "Long call: job AND NOT Found"},
    {"worker", "main/pthread_join=400 | work{ 20*job{ =10 [5]=200 } }",
     "! Stall: job.* It ran on “t2"},
    {"unusual-wait", "main{ 60*{ poll=300,900,500 job{ query=1 [30]read=1000 } } }",
     "· Long call: read AND NOT Found|No call stalls|poll"},
    {"few-long-calls-grow", "72*find=1+1", "! Ever slower: find"},
    {"sampled-calls", "63*job{ =1,10,10,10,10,10,10 [30]=100 }",
     "job took 110 ms, against the usual (8|9|10)"},
    {"caller-grows", "100*insert{ 1+1*strcmp=0.02 }", "! Ever slower: insert.* strcmp"},
};

/* Calls that were only pre-empted are longer than the stall, and so are examined first. */
static void test_max_examined(void)
{
    for (guint longer = 31; longer <= 32; longer++) {
        g_autoptr(GString) script = g_string_new("20*{ job{ =1 [5]=50 } sem_wait=900");
        for (guint i = 0; i < longer; i++)
            g_string_append_printf(script, " step%u{ =1 [9]PRE=60 }", i);
        g_auto(Found) found = find_in(capture_of_script(g_string_append(script, " }")->str));
        expect_says(found.verdict, longer < 32 ? "Found: 1 stall" : "NOT Found");
    }
}

static void test_a_stall_is_shown_in_context(void)
{
    g_auto(Found) found = find_in(capture_of_script(SERVICE("job{ =1 [2]=99 }")));
    const RlFinding *stall = nth_finding(&found, "long-call", 0);
    g_assert_cmpint(llround((double)stall->from_ns / RL_MS), ==, 201 - 15);
    g_assert_cmpint(llround((double)stall->to_ns / RL_MS), ==, 301 + 15);
    assert_shown(found.scene, stall);
}

int main(int argc, char **argv)
{
    test_init(&argc, &argv);
    ADD_THRESHOLDS("stalls", thresholds);
    ADD_CASES("stalls", cases);
    g_test_add_func("/stalls/a-stall-is-shown-in-context", test_a_stall_is_shown_in_context);
    g_test_add_func("/stalls/max-examined", test_max_examined);
    return g_test_run();
}
