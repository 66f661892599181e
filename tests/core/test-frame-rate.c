/* A run as a whole: its typical frame, a rate that is low or that falls, and its start-up. */
#include "found.h"

#define RUN(frame) "SWAP 80*{ " frame " }"

static const Threshold thresholds[] = {
    {"budget", RUN("draw=@ SWAP"), "17.4", "17.6", "! Low frame rate: draw"},
    {"top-share", RUN("draw=10 tidy=@ SWAP=5"), "0.5", "0.55", "Costliest: .*tidy"},
    {"part-share", RUN("draw=5 =@ SWAP=11"), "0.155", "0.17", "between calls"},
    {"resting-share", RUN("draw=30 usleep=@ SWAP"), "3.4", "3.2", "! Low frame rate: draw"},
    {"own-share", RUN("draw=@ PRE=20 SWAP"), "8.2", "8.5", "! Low frame rate"},
    {"limiter-slack", RUN("=@ SWAP=0.001"), "33.9", "34.1", "! Low frame rate"},
    {"limiter-jitter", RUN("=36,36,38,39,40,42,@,@ SWAP=0.001"), "46.8", "47.2",
     "! Low frame rate"},
    {"fewest-frames", "SWAP @*{ draw=5+2 SWAP=1 }", "23", "24", "! Frames grow: draw"},
    {"growth-factor", RUN("draw=10+@ SWAP=1"), "0.07", "0.077", "! Frames grow: draw"},
    {"budget-share", RUN("draw=1+@ SWAP~16"), "0.095", "0.103", "! Frames grow: draw"},
    {"long-ending", RUN("draw=5 SWAP=11") " save=@", "990", "1010", "The last .* have no frames"},
    {"slow-start", "load=@ " RUN("draw=5 SWAP=11"), "1010", "1020", "! Slow start-up: load"},
};

static const Case cases[] = {
    {"top-paths", RUN("a=4 b=3 c=2 SWAP=7"), "Costliest: a 4 ms, b 3 ms\\."},
    {"blocked", RUN("draw=2 load/OFF=3 glClear/OFF=1 SWAP=10"),
     "1 ms in the driver, 2 ms in the program, 3 ms blocked, 10 ms waiting"},
    {"own-pace", RUN("draw=5 usleep=35 SWAP"),
     "NOT Found AND over the budget of 16.7 ms, but the program rests in each frame, so it sets this pace itself"},
    {"short-sleep-is-no-limiter", RUN("draw=80 usleep=10 SWAP"), "! Low frame rate: draw"},
    {"hang-after-the-frames", RUN("draw=5 SWAP=11") " draw/spin=10000", "Costliest path: spin"},
    {"unseen-limiter", RUN("glClear=1 =39 SWAP"),
     "NOT Found AND so even a rate suggests a limiter"},
    {"busy-machine", RUN("draw=5 PRE=20 SWAP"),
     "NOT Found AND 20 ms pre-empted.* because the machine is busy with other work"},
    {"most-frames", RUN("draw=30,30,30,30,10 SWAP"),
     "Most frames are over the budget of 16.7 ms, and a typical one takes 30 ms"},
    {"work-grows-under-a-limiter", RUN("draw=1+0.15 usleep~16 SWAP"),
     "The work in a frame grows steadily, from 1.* to 12.* draw goes from"},
    {"calls-multiply", RUN("10+1*draw=0.5 SWAP=1"),
     "! Frames grow: draw.* as its calls in a frame go from 1[45] to 8[45]"},
    {"gaps-grow", RUN("glClear=1 =5+0.5 SWAP=1"),
     "! Frames grow.* The time between calls goes from 7.* to 42"},
    {"one-step-is-no-growth", RUN("draw{ =5 [41-80]=20 } SWAP=11"),
     "! Slow phase: draw AND NOT grow"},
    {"start-up", "load=200 " RUN("draw=5 SWAP=11"),
     "· Start-up · 200 ms to start: The first frame comes after 200 ms. load took 200 ms."},
    {"start-up-awaits-input", "getchar=3000 " RUN("draw=5 SWAP=11"),
     "· Start-up.* getchar waited 3 s.*\\[getchar] AND NOT Found"},
};

int main(int argc, char **argv)
{
    test_init(&argc, &argv);
    ADD_THRESHOLDS("frame-rate", thresholds);
    ADD_CASES("frame-rate", cases);
    return g_test_run();
}
