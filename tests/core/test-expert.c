/* The rules by which the diagnosis says what an expert would, and a verdict only what was checked.
 */
#include <rankline/export/page.h>

#include "found.h"
#include "shell.h"

#define RUN(frame) "SWAP 160*{ " frame " }"

static const Case cases[] = {
    {"lateness/repaid", RUN("draw=5 SWAP{ [30,71]=20 [1-29,31-70,72-160]~16 }"),
     "NOT Found AND frames a second"},
    {"lateness/scattered", RUN("draw{ =5 [50]PRE=30 } SWAP{ =11 [30,71]=10 }"),
     "NOT Found AND No late frame is clearly the program’s doing AND · Scattered late frames.* 3 frames are late. The worst, frame 50, took 46 ms.*\\{30, 50, 71}"},
    {"lateness/gpu-bound", RUN("draw=5 SWAP{ =11 [91-150]=17 }"),
     "! Slow phase: eglSwapBuffers.* eglSwapBuffers waited 28 ms, against the usual 11 ms"},
    {"lateness/warm-up", RUN("draw=5 [1,2]compile=90 SWAP=11"),
     "NOT Found|Stutter AND Start-up and the slow first frames take 212 ms. compile"},
    {"scheduler/charged-to-its-caller",
     RUN("draw=5 [30]set_wallpaper/glTexImage2D{ =6 OFF=184 } SWAP=11"),
     "! Stutter: set_wallpaper.* glTexImage2D AND NOT linux:"},
    {"scheduler/splits-no-group", RUN("draw=5 [30]load{ =6 OFF=60 } [70]load=50 SWAP=11"),
     "! Stutter: load.*\\{30, 70}"},
    {"scheduler/pre-emption-is-no-wait", RUN("draw{ =5 PRE=4 } SWAP=7"),
     "5 ms in the program, 7 ms waiting, 4 ms pre-empted"},
    {"slow-typical-frame", RUN("draw=5 grab/glReadPixels=30 [69]link=90 SWAP=5"),
     "^.*\n! Low frame rate: glReadPixels · 23.3 ms over the budget in each frame: Every frame is over the budget of 16.7 ms, and a typical one takes 40 ms. glReadPixels .from grab. took 30 ms.*\n! Stutter: link"},
    {"count/outermost",
     RUN("markers{ 30*marker/glDrawArrays=0.1 [16]270*marker/glDrawArrays=0.1 } SWAP=13"),
     "! Stutter: marker .* was called 300 times, against the usual 30, and took 30 ms"},
    {"count/or-time", RUN("markers{ 30*marker/glDrawArrays{ =0.1 [16]=0.9 } } SWAP=13"),
     "! Stutter.* took 30 ms, against the usual 3 ms AND NOT was called"},
    {"shape/rising", RUN("track=3+0.5 SWAP"),
     "! Frames grow: track.* Frames grow steadily, from 7.* early in the run to 77.* at its end AND NOT Stutter|Slow phase"},
    {"shape/periodic", RUN("draw=5 [%36]flush=40 SWAP=11"),
     "the worst of 4 that come every 36 frames"},
    {"shape/phase", RUN("draw{ =5 [91-150]=20 } SWAP=11"),
     "! Slow phase: draw.* Frames 91 to 150 take about 36 ms each, against a typical 16 ms."},
    {"dominant/growing", "main{ compress=19.6 600*add/find=0.01+0.002 }",
     "! Ever slower: find.* find .from add. is 95% of the work: 365 ms in 600 calls. The calls of find grow longer and longer, from "},
    {"dominant/steady", "main{ compress=19.6 600*add/find=0.6 }",
     "· Costliest path: find AND NOT Found"},
    {"summed-callees",
     "20*{ main::$_1::operator(){ tidy=1 [9]{ 3*Parser::parse=10 paint=12 } } sem_wait=99 }",
     "! Stall: Parser::parse.* in 3 calls AND NOT call of main::"},
    {"no-stall/thread-loop",
     "main/pthread_join=1150 | Pool::work{ 100*job=11.5 } | Pool::work{ 10*job=11.5 }",
     "No call stalls AND NOT Found|Long call"},
    {"no-stall/awaiting-a-key", "main{ 20*{ read/OFF{ =300,400 [9]=9000 } echo=1 } }",
     "No call stalls AND Its threads wait AND NOT Found|Long call"},
    {"marker-is-found", "main{ 100*{ poll=10 handle{ =1 [12,40,55,91]save_history=80 } } }",
     "Found: 4 slow frames AND inferred from poll AND ! Stutter: save_history"},
    {"leak/usual-pairs",
     RUN("clock_label/glGenTextures icon{ glGenTextures glDeleteTextures } SWAP=16"),
     "! Leak: Textures · 160 not released: “Textures” keeps growing: 160 calls of glGenTextures .from clock_label. are matched by no release."},
    {"leak/steady-growth-only",
     RUN("[1-30]cache/glGenTextures icon{ glGenTextures glDeleteTextures } SWAP=16"),
     "NOT Found AND no leak"},
    {"between-calls/hole", "10*open=6 =4000 10*close=6",
     "97% of the time is between calls AND The longest gap is 4 s, after open AND NOT No call stalls"},
    {"between-calls/hitch", RUN("glClear=4 =1 [30]=80 SWAP=11"),
     "! Stutter.* 81 ms passed between calls, against the usual 1 ms"},

    {"verdict/no-counter", RUN("draw=5 SWAP=11"),
     "^It runs at 6[23].* frames a second. No stutter. Leaks were not checked: no counter matches these calls.\n"},
    {"verdict/counters-that-match", RUN("malloc free glGenBuffers glDeleteBuffers SWAP=16"),
     "2 counters show no leak"},
    {"verdict/no-release", "100*{ load/malloc=1 index/malloc=1 }",
     "“Heap blocks” was not checked AND NOT Found|no leak"},
    {"verdict/no-frames", "20*job=5", "There are no frames AND NOT stutter|a second"},
    {"verdict/no-clock", "TICK=0 20*job",
     "no time can be judged AND NOT No stutter|No call stalls"},
    {"verdict/no-calls", "8*{ #heap=5 =1 }",
     "There are no calls AND NOT No stutter|No call stalls"},
};

static void write_script(const char *script)
{
    g_autoptr(GString) json = json_of_script(script);
    g_free(test_path("t.json", json));
}

static void test_frames_that_take_no_time(void)
{
    write_script("main{ SWAP=0 usleep=0 SWAP=0 }");
    assert_prints("rankline-cli render t.json --max-rank 0 -o p.svg && cat p.svg", "</svg>");
}

static void test_json(void)
{
    write_script(RUN("draw=5 [30]load/link=30 SWAP=11"));
    g_auto(Run) run = run_shell("rankline-cli findings t.json --json");
    expect_says(
        run.out,
        "^\\[\n  \\{\"kind\": \"slow-frames\", \"fault\": true, \"title\": \"Stutter: load\", \"text\": \"Frame 30 [^\"]+\", \"advice\": null, \"cost_ns\": 30000000, \"path\": \\[\"load\"], \"frames\": \\[30], \"options\": \\[\"--frame\", \"30\", .*\"--finding\", \"1\"]},\n  \\{\"kind\": \"steady\", \"fault\": false, ");
}

static void test_marker_none(void)
{
    write_script(RUN("draw=5 SWAP=11"));
    assert_prints("rankline-cli findings t.json --marker none", "There are no frames.");
    assert_fails("rankline-cli render t.json --marker none --frame 1 -o p.png", 1, "No frames");
}

static void test_finding_by_number(void)
{
    const char *script = RUN("draw=5 [30]link=60 [70]load=30 SWAP=11");
    char number[] = "2";
    g_auto(Found) found = find_with(capture_of_script(script), &(RlOptions){.finding = number});
    const RlPicture picture = {.scene = found.scene, .width = 900};
    g_autoptr(RlPage) page = rl_page_new(&picture, NULL);
    g_assert_cmpuint(page->frame + 1, ==, 70);
    expect_says(page->finding, "^Frame 70 .* load took 30 ms");
    write_script(script);
    assert_prints("rankline-cli render t.json --finding 3 -o p.png && test -s p.png", "");
    assert_fails("rankline-cli render t.json --finding 4 -o p.png", 1, "There is no finding 4");
    assert_fails("rankline-cli render t.json --finding 0 -o p.png", 1, "finding");
    assert_fails("rankline-cli render t.json --finding x -o p.png", 1, "--finding");
}

static void test_unmatched_counters_are_not_shown(void)
{
    write_script(RUN("malloc=1 free=1 SWAP=14"));
    g_auto(Run) run = run_shell("rankline-cli counters t.json");
    expect_says(run.out, "Heap blocks AND NOT Textures|Allocations");
}

int main(int argc, char **argv)
{
    test_init(&argc, &argv);
    ADD_CASES("expert", cases);
    g_test_add_func("/expert/frames-that-take-no-time", test_frames_that_take_no_time);
    g_test_add_func("/expert/json", test_json);
    g_test_add_func("/expert/marker-none", test_marker_none);
    g_test_add_func("/expert/finding-by-number", test_finding_by_number);
    g_test_add_func("/expert/unmatched-counters-are-not-shown",
                    test_unmatched_counters_are_not_shown);
    return g_test_run();
}
