/* What counts as growth and as a leak, in counted calls and in a trace's own counters. */
#include "found.h"

/* Some release must be recorded for a counter to be judged. */
#define BALANCED "tmp{ malloc free } "
#define RUN(frame) "SWAP 80*{ " BALANCED frame " SWAP=16 }"
#define HEAP(values) "8*{ #heap=" values " step=1 }"
#define GROWS "! Growing counter: heap"

static const Threshold thresholds[] = {
    {"stretches", "@*{ #heap=100+10 step=1 }", "7", "8", GROWS},
    {"fewest-rises", HEAP("100,100,100,100,@,120,130,140"), "100", "110", GROWS},
    {"rise-share", HEAP("1000,1000,1000,1000,@,1400,1700,2000"), "1029", "1031", GROWS},
    {"dip-share", HEAP("100,120,160,@,170,180,190,200"), "134", "136", GROWS},
    {"late-share", HEAP("100,120,140,160,180,@,195,200"), "191", "189", GROWS},
    {"growth-share", HEAP("1000+@"), "7", "7.3", GROWS},
    {"sole-share", "100*{ " BALANCED "@*load/malloc=0.1 index/malloc=0.1 }", "8", "10", "! Leak"},
    {"kept-share", RUN("keep/malloc") " @*quit/free", "61", "59", "! Leak"},
    {"pairing-parts", RUN("make/malloc [1-@]drop/free 3*drip/malloc"), "77", "79", "NOT likeliest"},
    {"leak-parts", RUN("@*pour/malloc drip/malloc"), "10", "8", "! Leak.* .from drip"},
    {"rises-of-a-path", RUN("drip/malloc [@]10*load/malloc"), "15,35", "15,35,55",
     "! Leak.* .from load"},
};

static const Case cases[] = {
    {"max-leaks", RUN("5*a/malloc 4*b/malloc 3*c/malloc 2*d/malloc"),
     "Found: 3 leaks AND from c AND NOT from d"},
    {"max-growing", "8*{ #a=100+9 #b=100+9 #c=100+9 #d=100+9 step=1 }",
     "Found: 4 growing counters AND counter: c AND NOT counter: d"},
    {"own-counter", HEAP("100+10"),
     "Found: 1 growing counter AND grew by 70: The trace’s counter “heap.*” keeps growing, from 100 to 170."},
    {"own-counter-is-level", HEAP("100,140"),
     "The trace’s own counters show no leak AND NOT Found"},
    {"own-counter-counts-events", HEAP("1+1"), "NOT Found|Growing"},
    {"objects",
     RUN("`operator new(unsigned long)` `operator delete(void*)` spawn/`operator new(unsigned long)`"),
     "! Leak: C.. objects.* 80 calls of operator new .from spawn"},
    {"images", RUN("import/eglCreateImageKHR"), "! Leak: EGL images"},
    {"released-at-the-end", RUN("keep/malloc") " 80*quit/free",
     "NOT Found AND by 80 from malloc .from keep.. That is released at the end, so it is no leak."},
    {"batch-job-keeps", "100*{ " BALANCED "load/malloc=0.1 index/malloc=0.1 }",
     "NOT Found AND A batch job may keep what it builds until it exits"},
    {"start-up-is-no-leak", "500*load/malloc=0.1 " RUN(""),
     "NOT Found AND 1 counter shows no leak"},
};

/* Callers that pair up, beside one that leaks. */
static char *text_with_pairs(guint pairs)
{
    g_autoptr(GString) script = g_string_new("SWAP 8*{ 2*drip/malloc");
    for (guint i = 0; i < pairs; i++)
        g_string_append_printf(script, " make%u/malloc drop%u/free", i, i);
    g_auto(Found) found = find_in(capture_of_script(g_string_append(script, " SWAP=16 }")->str));
    return found_text(&found);
}

static void test_max_paired(void)
{
    g_autofree char *paired = text_with_pairs(127), *guessed = text_with_pairs(128);
    expect_says(paired, "16 calls of malloc .from drip");
    expect_says(guessed, "by 16 in all. The likeliest source is");
}

/* Each turn runs a command that exits without freeing: as a process, or else as a thread. */
static void test_short_lived_processes(void)
{
    for (guint forks = 0; forks < 2; forks++) {
        g_autoptr(GString) json = g_string_new("[");
        for (guint i = 0; i < 40; i++)
            g_string_append_printf(
                json,
                "{\"name\":\"eglSwapBuffers\",\"ph\":\"X\",\"pid\":1,\"tid\":1,\"ts\":%u,\"dur\":15001},"
                "{\"name\":\"glGenTextures\",\"ph\":\"X\",\"pid\":%u,\"tid\":%u,\"ts\":%u,\"dur\":1},",
                i * 16000, forks ? i + 2 : 1, i + 2, i * 16000 + 100);
        g_auto(Found) found = find_in(load_string(g_string_append(json, "{}]")));
        expect_says(found.verdict, forks ? "NOT Found" : "Found: 1 leak");
    }
}

/* A second process lives throughout, on one short thread after another. Its calls overlap, so some
 * go to a further track. */
static void test_process_of_short_threads(void)
{
    g_autoptr(GString) json = g_string_new("[");
    for (guint i = 0; i < 40; i++)
        g_string_append_printf(
            json,
            "{\"name\":\"eglSwapBuffers\",\"ph\":\"X\",\"pid\":1,\"tid\":1,\"ts\":%u,\"dur\":15001},"
            "{\"name\":\"load\",\"ph\":\"X\",\"pid\":2,\"tid\":%u,\"ts\":%u,\"dur\":10},"
            "{\"name\":\"glGenTextures\",\"ph\":\"X\",\"pid\":2,\"tid\":%u,\"ts\":%u,\"dur\":10},",
            i * 16000, i + 2, i * 16000 + 100, i + 2, i * 16000 + 105);
    g_auto(Found) found = find_in(load_string(g_string_append(json, "{}]")));
    expect_says(found.verdict, "Found: 1 leak");
}

int main(int argc, char **argv)
{
    test_init(&argc, &argv);
    ADD_THRESHOLDS("growth", thresholds);
    ADD_CASES("growth", cases);
    g_test_add_func("/growth/max-paired", test_max_paired);
    g_test_add_func("/growth/short-lived-processes", test_short_lived_processes);
    g_test_add_func("/growth/process-of-short-threads", test_process_of_short_threads);
    return g_test_run();
}
