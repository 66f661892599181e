/* The hot spots of a sampled profile, and which of its samples are idle. */
#include "found.h"

#define SAMPLE(thread, time, frames) thread " [000] " time ": 1000000 cpu-clock:\n" frames "\n"
#define UNKNOWN                                                                                    \
    "\tffffffff81000010 [unknown] ([unknown])\n\tffffffff81000020 [unknown] ([unknown])\n"

static const Threshold thresholds[] = {
    {"notable-share", "main;a 95000\nmain;b @\n", "4900", "5100", "Hot spot: b"},
    {"notable-errors", "main;a 20\nmain;b @\n", "3", "5", "Hot spot: b"},
    {"caller-share", "main;draw;copy @\nmain;load;copy 250\n", "740", "760", "mostly under draw"},
};

static const Case cases[] = {
    {"max-spots", "m;a 900\nm;b 800\nm;c 700\nm;d 600\nm;e 500\nm;f 400\n",
     "Hot spot: e AND NOT Hot spot: f"},
    {"claims-no-more", "main;a 900\n",
     "not stalls or leaks AND NOT No stutter|No call stalls|no leak"},
    {"idle-thread",
     SAMPLE("swapper 0", "1.001000", UNKNOWN) SAMPLE("swapper 0", "1.002000", UNKNOWN)
         SAMPLE("app 7", "1.003000", "\t401000 draw (/app)\n"),
     "· Idle.* are idle AND NOT no symbols"},
    {"idle-thread-folded", "swapper;[unknown];[unknown] 900\napp;main;draw 100\n",
     "· Idle.* 90.* are idle AND NOT no symbols"},
    {"no-symbols", "app;[unknown] 900\napp;main;draw 100\n", "code with no symbols AND NOT idle"},
    {"generated-code", SAMPLE("app 7", "1.001000", "\t7f0010 [unknown] (/tmp/perf-7.map)\n"),
     "generated at run time AND NOT unstripped"},
    {"no-stack",
     SAMPLE("app 7", "1.001000", "") SAMPLE("app 7", "1.002000", "")
         SAMPLE("app 7", "1.003000", "\t401000 draw (/app)\n"),
     "have no stack. Record with -g"},
    {"own-do-idle", "main;do_idle 900\nmain;draw 100\n", "Hot spot: do_idle AND NOT are idle"},
    {"arch-cpu-idle", "start;arch_cpu_idle 900\nmain;draw 100\n",
     "· Idle.* 90.* are idle AND NOT Hot spot: arch"},
};

int main(int argc, char **argv)
{
    test_init(&argc, &argv);
    ADD_THRESHOLDS("hot-spots", thresholds);
    ADD_CASES("hot-spots", cases);
    return g_test_run();
}
