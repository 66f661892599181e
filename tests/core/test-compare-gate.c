/* The gate's rules, each on both sides of its threshold, and its answers on real recordings. */
#include <rankline/analysis/compare.h>
#include <rankline/capture/builder.h>

#include "script.h"
#include "shell.h"

#define FRAMES 200U
#define PREEMPTED "linux:schedule (pre-empted)"

/* A frame calls draw and then the marker. Times are microseconds. */
typedef struct {
    guint work;
    guint uneven;             /* is added to the work in every other frame */
    guint blocked, preempted; /* within draw; either makes the capture show the scheduler */
    guint gap;                /* between calls */
    guint wait;               /* in the marker; 0: until 16 ms have passed */
    guint hitches, hitch;     /* so many frames take that much longer */
    const char *hitch_in;     /* a function of their own, or "" for between calls; NULL: draw */
    guint hiccup;             /* one wait is this much longer, and the next frames repay it */
    guint tick, frames;
    const char *marker;
} Plan;

typedef struct {
    const char *name;
    Plan before, after;
    RlGateResult result;
    const char *reason;
} Case;

typedef struct {
    RlBuilder *builder;
    gint64 us, tick;
} Player;

/* Enters a function or, with NULL, leaves one, and then lets time pass. */
static void step(Player *player, const char *name, gint64 us)
{
    rl_builder_put(player->builder, player->us * RL_US / player->tick * player->tick,
                   name ? rl_builder_function(player->builder, name, strlen(name)) : RL_LEAVE);
    player->us += us;
}

static void call(Player *player, const char *name, gint64 us)
{
    if (us > 0) {
        step(player, name, us);
        step(player, NULL, 0);
    }
}

static RlCapture *play(const Plan *plan)
{
    g_autoptr(RlBuilder) builder = rl_builder_new(NULL);
    rl_builder_begin_track(builder, NULL, FALSE);
    Player player = {builder, 1000001, MAX(plan->tick, 1) * RL_US};
    const guint frames = plan->frames ? plan->frames : FRAMES;
    for (guint frame = 0; frame <= frames; frame++) {
        const gint64 start = player.us,
                     hitch = frame % 9 == 0 && frame / 9 - 1 < plan->hitches ? plan->hitch : 0;
        step(&player, "draw", plan->work + frame % 2 * plan->uneven + (plan->hitch_in ? 0 : hitch));
        call(&player, "linux:schedule", plan->blocked);
        call(&player, PREEMPTED, plan->preempted);
        step(&player, NULL, plan->gap + (plan->hitch_in && !*plan->hitch_in ? hitch : 0));
        call(&player, plan->hitch_in, plan->hitch_in && *plan->hitch_in ? hitch : 0);
        call(&player, plan->marker ? plan->marker : "eglSwapBuffers",
             (plan->wait ? plan->wait : MAX(start + 16000 - player.us, 1)) +
                 (frame == 100 ? plan->hiccup : 0));
    }
    RlCapture *capture = rl_builder_finish(builder, NULL);
    /* The round numbers would pass for a coarser clock. */
    capture->facts->tick_ns = player.tick;
    capture->facts->coarse = plan->tick > 0;
    return capture;
}

/* It takes the captures. */
static RlComparison *compare(RlCapture *before, RlCapture *after)
{
    g_autoptr(RlCapture) old = before;
    g_autoptr(RlCapture) new = after;
    g_autoptr(RlFrames) old_frames = rl_frames_new(old, NULL, NULL, NULL);
    g_autoptr(RlFrames) new_frames = rl_frames_new(new, NULL, NULL, NULL);
    return rl_comparison_new(&(RlSubject){old, rl_range_whole(old), old_frames},
                             &(RlSubject){new, rl_range_whole(new), new_frames},
                             RL_DEFAULT_BUDGET_NS, NULL, NULL);
}

#define PASSES RL_GATE_PASSED, NULL
#define UNSURE(reason) RL_GATE_UNSURE, reason
#define FAILS(reason) RL_GATE_FAILED, reason

/* All are judged at 5%. */
static const Case cases[] = {
    {"work/under", {.work = 4000}, {.work = 4190}, PASSES},
    {"work/over", {.work = 4000}, {.work = 4210}, FAILS("draw is slower by 210 µs a frame.")},
    {"noise/small",
     {.work = 4000, .uneven = 2000, .frames = 60},
     {.work = 3600, .uneven = 2000, .frames = 60},
     PASSES},
    {"noise/could-hide",
     {.work = 4000, .uneven = 2000, .frames = 60},
     {.work = 3900, .uneven = 2000, .frames = 60},
     UNSURE("noise could hide")},
    {"noise/cancels", {.work = 4000, .uneven = 2000}, {.work = 4100, .uneven = 2000}, PASSES},
    {"pre-emption/left-out",
     {.work = 4000, .preempted = 1, .wait = 100},
     {.work = 4000, .preempted = 9000, .wait = 100},
     PASSES},
    {"drift/within",
     {.work = 4000, .preempted = 1},
     {.work = 4500, .preempted = 1},
     UNSURE("load, speed or clock")},
    {"drift/beyond",
     {.work = 4000, .preempted = 1},
     {.work = 4700, .preempted = 1},
     FAILS("draw is slower")},
    {"more-load/within",
     {.work = 4000, .preempted = 1},
     {.work = 6000, .preempted = 6000},
     UNSURE("load, speed or clock")},
    {"more-load/beyond",
     {.work = 4000, .preempted = 1},
     {.work = 7000, .preempted = 7000},
     FAILS("draw is slower")},
    {"less-load/slightly",
     {.work = 4000, .preempted = 1000},
     {.work = 3999, .preempted = 1},
     PASSES},
    {"less-load/much",
     {.work = 4000, .preempted = 1600},
     {.work = 4001, .preempted = 1},
     UNSURE("under more load")},
    {"blocked/quiet",
     {.work = 4000, .blocked = 1, .preempted = 900},
     {.work = 4000, .blocked = 2001, .preempted = 900},
     FAILS("draw is slower by 2 ms")},
    {"blocked/loaded",
     {.work = 4000, .blocked = 1, .preempted = 1100},
     {.work = 4000, .blocked = 2001, .preempted = 1100},
     UNSURE("load, speed or clock")},
    {"rougher/within",
     {.work = 4000},
     {.work = 5300, .uneven = 1000},
     UNSURE("load, speed or clock")},
    {"rougher/beyond", {.work = 4000}, {.work = 5700, .uneven = 1000}, FAILS("draw is slower")},
    {"smoother/slightly", {.work = 4000, .uneven = 1400}, {.work = 4200, .uneven = 1000}, PASSES},
    {"smoother/much",
     {.work = 4000, .uneven = 1600},
     {.work = 4300, .uneven = 1000},
     UNSURE("under more load")},
    {"clock/under-half-a-tick",
     {.work = 300, .wait = 15367, .tick = 1000, .frames = 3000},
     {.work = 700, .wait = 14967, .tick = 1000, .frames = 3000},
     UNSURE("load, speed or clock")},
    {"clock/over-half-a-tick",
     {.work = 300, .wait = 15367, .tick = 1000, .frames = 3000},
     {.work = 900, .wait = 14767, .tick = 1000, .frames = 3000},
     FAILS("draw is slower")},
    {"waiting/under", {.work = 100, .wait = 9900}, {.work = 100, .wait = 10300}, PASSES},
    {"waiting/over",
     {.work = 100, .wait = 9900},
     {.work = 100, .wait = 10500},
     FAILS("Frames take 600 µs longer. The limit is 500 µs: 5% of the frame time of 10 ms")},
    {"waiting/for-events",
     {.work = 1000, .wait = 9000, .marker = "poll"},
     {.work = 1000, .wait = 14000, .marker = "poll"},
     PASSES},
    {"waiting/for-the-clock",
     {.work = 1000, .wait = 9000, .marker = "usleep"},
     {.work = 1000, .wait = 14000, .marker = "usleep"},
     FAILS("Frames take 5 ms longer.")},
    {"between/may-be-sleep",
     {.work = 1000, .gap = 1000},
     {.work = 1000, .gap = 3000},
     UNSURE("between calls grew by 2 ms")},
    {"between/takes-up-a-gain",
     {.work = 3000, .gap = 1000, .preempted = 1},
     {.work = 1000, .gap = 3000, .preempted = 1},
     PASSES},
    {"between/is-work",
     {.work = 1000, .gap = 1000, .preempted = 1},
     {.work = 1000, .gap = 3000, .preempted = 1},
     FAILS("between calls grew by 2 ms")},
    {"hitch/new-call",
     {.work = 9000},
     {.work = 9000, .hitches = 1, .hitch = 40000, .hitch_in = "decode"},
     FAILS("1 frame is newly late because of decode (40 ms more than usual): see frame 9.")},
    {"hitch/twice",
     {.work = 9000},
     {.work = 9000, .hitches = 2, .hitch = 40000, .hitch_in = ""},
     UNSURE("2 frames are newly late")},
    {"hitch/thrice",
     {.work = 9000},
     {.work = 9000, .hitches = 3, .hitch = 40000, .hitch_in = ""},
     FAILS("because of time between calls")},
    {"hitch/like-the-machine",
     {.work = 9000, .hiccup = 45000},
     {.work = 9000, .hitches = 3, .hitch = 40000, .hitch_in = ""},
     UNSURE("load or chance")},
    {"hitch/short",
     {.work = 9000},
     {.work = 9000, .hitches = 1, .hitch = 95000},
     UNSURE("1 frame is newly late")},
    {"hitch/long",
     {.work = 9000},
     {.work = 9000, .hitches = 1, .hitch = 105000},
     FAILS("because of draw")},
    {"hitch/measured",
     {.work = 9000, .preempted = 1},
     {.work = 9000, .preempted = 1, .hitches = 1, .hitch = 40000},
     FAILS("because of draw")},
    {"hitch/grew-little",
     {.work = 9000, .frames = 2000, .hitches = 3, .hitch = 30000},
     {.work = 9000, .frames = 2000, .hitches = 3, .hitch = 55000},
     PASSES},
    {"hitch/grew-much",
     {.work = 9000, .frames = 2000, .hitches = 3, .hitch = 30000},
     {.work = 9000, .frames = 2000, .hitches = 3, .hitch = 65000},
     FAILS("3 frames are newly late")},
    {"hitch/one-grew-little",
     {.work = 9000, .frames = 2000, .hitches = 1, .hitch = 30000},
     {.work = 9000, .frames = 2000, .hitches = 1, .hitch = 115000},
     UNSURE("load or chance")},
    {"hitch/one-grew-much",
     {.work = 9000, .frames = 2000, .hitches = 1, .hitch = 30000},
     {.work = 9000, .frames = 2000, .hitches = 1, .hitch = 125000},
     FAILS("1 frame is newly late")},
    {"hitch/more-by-chance",
     {.work = 9000, .frames = 2000, .hitches = 3, .hitch = 30000},
     {.work = 9000, .frames = 2000, .hitches = 15, .hitch = 30000},
     UNSURE("load or chance")},
    {"hitch/many-more",
     {.work = 9000, .frames = 2000, .hitches = 3, .hitch = 30000},
     {.work = 9000, .frames = 2000, .hitches = 17, .hitch = 30000},
     FAILS("17 frames are newly late")},
    {"wholes/as-long",
     {.work = 1000, .gap = 9000, .wait = 1, .marker = "flip"},
     {.work = 1000, .gap = 9400, .wait = 1, .marker = "flip"},
     PASSES},
    {"wholes/longer",
     {.work = 1000, .gap = 9000, .wait = 1, .marker = "flip"},
     {.work = 1000, .gap = 9600, .wait = 1, .marker = "flip"},
     UNSURE("the run lasts")},
    {"wholes/few-calls",
     {.work = 10000, .frames = 6, .wait = 1, .marker = "flip"},
     {.work = 10800, .frames = 6, .wait = 1, .marker = "flip"},
     UNSURE("the run lasts")},
    {"wholes/enough-calls",
     {.work = 10000, .frames = 7, .wait = 1, .marker = "flip"},
     {.work = 10800, .frames = 7, .wait = 1, .marker = "flip"},
     FAILS("draw is slower")},
    {"wholes/one-has-no-loop",
     {.work = 4000, .wait = 9000, .marker = "usleep"},
     {.work = 15000, .wait = 1, .marker = "flip"},
     FAILS("draw is slower by 2.21 s.")},
};

typedef struct {
    const char *name, *before, *after;
    RlGateResult result;
    const char *reason;
} ScriptCase;

#define RUN(frame) "SWAP 200*{ " frame " }"
#define PLAIN RUN("draw=5 SWAP=11")
#define LONG_RUN(frame) "SWAP 2000*{ " frame " }"
#define SCENES "[1-25,51-75,101-125,151-175]draw=3 draw=3"
#define EVENT_LOOP(wait) "main{ 200*iterate{ 2*poll=5 handle{ =1 pthread_cond_wait=" wait " } } }"

static const ScriptCase script_cases[] = {
    {"ending/short", PLAIN, PLAIN " save=990", PASSES},
    {"ending/long", PLAIN, PLAIN " save=1010", UNSURE("the ending takes 1.01 s longer")},
    {"start-up/long", PLAIN, "load=1010 " PLAIN, UNSURE("the start-up or the ending")},
    {"ending/is-not-hidden-by-a-gain", "load=3000 " PLAIN, PLAIN " save=3000",
     UNSURE("the ending takes 3 s longer")},
    {"cut-off/same-hitches", RUN(SCENES " [%40]save=30 SWAP~16"),
     "SWAP 800*{ " SCENES " [%40]save=30 SWAP~16 }", PASSES},
    {"cut-off/plain", RUN(SCENES " SWAP~16"), "SWAP 215*{ " SCENES " SWAP~16 }", PASSES},
    {"cut-off/grown-hitch", RUN(SCENES " [50]save=30 SWAP~16"),
     "SWAP 1600*{ " SCENES " [50]save=200 SWAP~16 }", FAILS("late because of save")},
    {"cut-off/hitch", RUN(SCENES " SWAP~16"), "SWAP 215*{ " SCENES " [206]decode=500 SWAP~16 }",
     UNSURE("frame 206 is late because of decode, and the earlier run ended")},
    {"hitch/moved", RUN("draw=5 [%50]on_timer/save=40 SWAP=11"),
     RUN("draw=5 [%50]on_idle/save=30 SWAP=11"), UNSURE("because of on_idle")},
    {"hitch/moved-and-grew", RUN("draw=5 [%50]on_timer/save=40 SWAP=11"),
     RUN("draw=5 [%50]on_idle/save=90 SWAP=11"), FAILS("because of on_idle")},
    {"hitch/left-of-a-gain", RUN("draw=5 layout=30 SWAP=1"), RUN("draw=5 [%50]layout=30 SWAP=1"),
     PASSES},
    {"unexplained/by-chance", LONG_RUN("draw=5 SWAP=11"),
     LONG_RUN("draw=5 SWAP{ =11 [70,400,530,1100]=40 }"), PASSES},
    {"unexplained/more", LONG_RUN("draw=5 SWAP=11"),
     LONG_RUN("draw=5 SWAP{ =11 [70,400,530,1100,1800]=40 }"),
     UNSURE("no clear cause went from 0 to 5")},
    {"waiting/in-a-handler", EVENT_LOOP("0.1"), EVENT_LOOP("4"),
     FAILS("Frames take 3.9 ms longer.")},
    {"waiting/under-more-load", RUN("draw{ =4 PRE=0.001 } SWAP=11"),
     RUN("draw{ =4 PRE=2 } SWAP=15"), UNSURE("the frame time grew")},
};

static void assert_judged(RlCapture *before, RlCapture *after, RlGateResult expected,
                          const char *says)
{
    g_autoptr(RlComparison) comparison = compare(before, after);
    g_autoptr(GError) reason = NULL;
    guint culprit;
    g_assert_true(rl_gate_can_judge(comparison, NULL, &culprit, NULL));
    const RlGateResult result = rl_gate_judge(comparison, 5, NULL, NULL, &reason);
    if (says)
        assert_contains(reason ? reason->message : "", says);
    else
        g_assert_no_error(reason);
    g_assert_cmpint(result, ==, expected);
}

static void test_rule(gconstpointer data)
{
    const Case *test = data;
    assert_judged(play(&test->before), play(&test->after), test->result, test->reason);
}

static void test_script(gconstpointer data)
{
    const ScriptCase *test = data;
    assert_judged(capture_of_script(test->before), capture_of_script(test->after), test->result,
                  test->reason);
}

static void test_caption(void)
{
    g_autoptr(RlComparison) comparison =
        compare(play(&(Plan){.work = 4000, .blocked = 500, .preempted = 500}),
                play(&(Plan){
                    .work = 4000, .blocked = 500, .preempted = 500, .hitches = 4, .hitch = 61000}));
    assert_contains(comparison->table->caption, "Busy time: 4.5 ms before");
    assert_contains(
        comparison->table->caption,
        "Frame time: 16 ms before (63 frames a second), 17 ms after (59 frames a second). Late frames (over 17.5 ms): 0 before, 4 after. Longest: 16 ms before, 66 ms after.");
    /* Only draw and the swap: the scheduler has no rows. */
    g_assert_cmpuint(comparison->table->n_rows, ==, 2);
    g_autoptr(RlComparison) paths = rl_comparison_by_path(comparison, NULL);
    g_assert_cmpuint(paths->table->n_rows, ==, 2);
}

/* Names are those of tests/data, less the extension. */
static Run run_gate(const char *before, const char *after)
{
    g_autofree char *script = g_strdup_printf(
        "cd \"$G_TEST_SRCDIR/data\" && rankline-cli diff %s.tar.xz %s.tar.xz --fail-above 5",
        before, after);
    return run_shell(script);
}

static void test_real_faults(void)
{
    static const char *const faults[][3] = {
        {"aquarium-ok", "aquarium-murky",
         "30 frames are newly late because of eglSwapBuffers (49.6 ms more"},
        {"aquarium-ok", "aquarium-shoal", "because of draw_fish"},
        {"sonar-ok", "sonar-archive", "because of archive_survey"},
        {"sonar-ok", "sonar-echoes", "because of match_echoes"},
        {"sonar-ok", "sonar-shallows", "because of filter_ping"},
        {"sonar-ok", "sonar-smooth", "blur_waterfall is slower by 70.5 ms a frame."},
        {"again/sonar-busy", "sonar-archive", "because of archive_survey"},
        {"turnstile-ok", "turnstile-verify", "because of ask_back_office"},
        {"turnstile_plain-ok", "turnstile_plain-rekey", "because of time between calls"},
        {"aligner-ok", "aligner-growing", "Table::rank is slower"},
        {"aligner-ok", "aligner-lock", "Table::checkpoint is slower"},
        {"aligner-ok", "aligner-uneven", "Read::search_repeats is slower"}};
    for (gsize i = 0; i < G_N_ELEMENTS(faults); i++) {
        g_auto(Run) run = run_gate(faults[i][0], faults[i][1]);
        assert_contains(run.err, faults[i][2]);
        g_assert_cmpint(run.status, ==, RL_GATE_FAILED);
    }
}

/* The folder again/ has second recordings of healthy programs; "busy" ones are under heavy load. */
static void test_real_healthy(void)
{
    static const struct {
        const char *names[2];
        RlGateResult forwards, backwards;
    } pairs[] = {
        {{"aquarium-ok", "aquarium-ok"}, RL_GATE_PASSED, RL_GATE_PASSED},
        {{"again/aligner-busy", "again/aligner-busy"}, RL_GATE_PASSED, RL_GATE_PASSED},
        {{"sonar-ok", "again/sonar-ok"}, RL_GATE_PASSED, RL_GATE_UNSURE},
        {{"turnstile-ok", "again/turnstile-ok"}, RL_GATE_PASSED, RL_GATE_UNSURE},
        {{"aquarium-ok", "again/aquarium-busy"}, RL_GATE_UNSURE, RL_GATE_UNSURE},
        {{"sonar-ok", "again/sonar-busy"}, RL_GATE_UNSURE, RL_GATE_UNSURE},
        {{"turnstile_plain-ok", "again/turnstile_plain-busy"}, RL_GATE_PASSED, RL_GATE_UNSURE},
        {{"aligner-ok", "again/aligner-busy"}, RL_GATE_PASSED, RL_GATE_UNSURE}};
    for (gsize i = 0; i < G_N_ELEMENTS(pairs); i++) {
        g_auto(Run) forwards = run_gate(pairs[i].names[0], pairs[i].names[1]);
        g_auto(Run) backwards = run_gate(pairs[i].names[1], pairs[i].names[0]);
        g_test_message("%s: %s%s", pairs[i].names[1], forwards.err, backwards.err);
        g_assert_cmpint(forwards.status, ==, pairs[i].forwards);
        g_assert_cmpint(backwards.status, ==, pairs[i].backwards);
    }
}

int main(int argc, char **argv)
{
    test_init(&argc, &argv);
    for (gsize i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autofree char *path = g_strconcat("/gate/rules/", cases[i].name, NULL);
        g_test_add_data_func(path, &cases[i], test_rule);
    }
    for (gsize i = 0; i < G_N_ELEMENTS(script_cases); i++) {
        g_autofree char *path = g_strconcat("/gate/scripts/", script_cases[i].name, NULL);
        g_test_add_data_func(path, &script_cases[i], test_script);
    }
    g_test_add_func("/gate/caption", test_caption);
    g_test_add_func("/gate/real/faults", test_real_faults);
    g_test_add_func("/gate/real/healthy", test_real_healthy);
    return g_test_run();
}
