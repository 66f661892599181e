/* The regression gate, against simulated programs whose truth is known. With --verbose it prints
 * its rates of false alarms and misses. */
#include <math.h>
#include <rankline/analysis/compare.h>
#include <rankline/capture/builder.h>

#include "shell.h"

#define FUNCTIONS 24U
#define SCENES 4U
#define LIMIT_PERCENT 5.0
#define VSYNC_NS (1e9 / 59.94)

typedef enum {
    SAME,
    PHASE,
    EVERY_SCENE,
    STALL,
    SCATTERED
} Change;

enum {
    UNEVEN = 1,
    LENGTHS = 2,
    HITCHES = 4,
    LOADED = 8,
    NO_FRAMES = 16,
    EVERYTHING = UNEVEN | LENGTHS | HITCHES
};

typedef struct {
    const char *name;
    guint traits;
    Change change;
    guint most_wrong_percent; /* false alarms or, with a change, refusals to judge; a change never
                                 passes */
    guint least_passed_percent;
} Case;

typedef struct {
    guint traits, frames;
    gboolean vsync, stretches;
    gint64 tick_ns;
    double jitter, scenes[SCENES], costs_ns[FUNCTIONS];
} Program;

typedef struct {
    GRand *random;
    const Program *program;
    RlBuilder *builder;
    double now_ns, load;
} Player;

/* About 4 ms a frame, two fifths of it in the first function. */
static Program invent_program(GRand *random, guint traits, gint64 tick_ns)
{
    Program program = {.traits = traits, .tick_ns = tick_ns};
    program.frames = 200 + pick(random, 400);
    program.vsync = g_rand_boolean(random);
    program.stretches = g_rand_boolean(random);
    program.jitter = g_rand_double_range(random, 0.03, 0.3);
    for (guint i = 0; i < SCENES; i++)
        program.scenes[i] = traits & UNEVEN ? exp(g_rand_double_range(random, -1, 1)) : 1;
    for (guint i = 0; i < FUNCTIONS; i++)
        program.costs_ns[i] = i == 0 ? 1.6e6 : g_rand_double_range(random, 5e4, 15e4);
    return program;
}

static void call(Player *player, const char *name, double ns)
{
    const gint64 tick = player->program->tick_ns;
    const guint32 function = rl_builder_function(player->builder, name, strlen(name));
    rl_builder_put(player->builder, (gint64)player->now_ns / tick * tick, function);
    player->now_ns += ns;
    rl_builder_put(player->builder, (gint64)player->now_ns / tick * tick, RL_LEAVE);
}

static void work(Player *player, guint function, double ns)
{
    char name[16];
    g_snprintf(name, sizeof name, "f%u", function);
    ns *= 1 + player->program->jitter * g_rand_double_range(player->random, -1, 1);
    /* Pre-emptions of 4 ms on average add `load` times the work. */
    if (g_rand_double(player->random) < player->load * ns / 4e6)
        ns += g_rand_double_range(player->random, 1e6, 7e6);
    call(player, name, ns);
}

static void play_frame(Player *player, double scene, Change change, gboolean in_phase)
{
    const Program *program = player->program;
    for (guint i = 0; i < FUNCTIONS; i++) {
        const double factor = change == SCATTERED && i > 0            ? 1.6
                              : change == EVERY_SCENE && i == 0       ? 2
                              : change == PHASE && i == 0 && in_phase ? 10
                                                                      : 1;
        work(player, i, program->costs_ns[i] * scene * factor);
    }
    if (program->traits & HITCHES && pick(player->random, 100) == 0)
        call(player, "load", g_rand_double_range(player->random, 2e7, 6e7));
}

static RlCapture *play(GRand *random, const Program *program, Change change)
{
    g_autoptr(RlBuilder) builder = rl_builder_new(NULL);
    rl_builder_begin_track(builder, NULL, FALSE);
    Player player = {random, program, builder, g_rand_double_range(random, 1e9, 2e9), 0};
    player.load = program->traits & LOADED ? g_rand_double(random) : 0;
    const double share = program->traits & LENGTHS ? g_rand_double_range(random, 0.5, 1) : 1;
    const guint frames = (guint)(program->frames * share);
    const double span =
        (program->stretches ? frames : program->frames) * g_rand_double_range(random, 0.98, 1.02);
    const double pace = g_rand_double_range(random, 0.99, 1.01);
    const guint phase = pick(random, frames * 4 / 5), period = frames / (3 + pick(random, 4));
    const guint stall = pick(random, period);
    for (guint frame = 0; frame < frames; frame++) {
        const guint scene = MIN((guint)(frame * SCENES / span), SCENES - 1);
        play_frame(&player, program->scenes[scene] * pace, change,
                   frame >= phase && frame < phase + frames / 5);
        if (change == STALL && frame % period == stall)
            work(&player, 1, 2.5e8);
        if (!(program->traits & NO_FRAMES))
            call(&player, "eglSwapBuffers",
                 program->vsync ? VSYNC_NS - fmod(player.now_ns, VSYNC_NS) : 2e5);
    }
    return rl_builder_finish(builder, NULL);
}

static RlGateResult judge(RlCapture *old, RlCapture *new, double percent)
{
    g_autoptr(RlFrames) old_frames = rl_frames_new(old, NULL, NULL, NULL);
    g_autoptr(RlFrames) new_frames = rl_frames_new(new, NULL, NULL, NULL);
    g_autoptr(RlComparison) comparison = rl_comparison_new(
        &(RlSubject){old, rl_range_whole(old), old_frames},
        &(RlSubject){new, rl_range_whole(new), new_frames}, RL_DEFAULT_BUDGET_NS, NULL, NULL);
    guint culprit;
    g_assert_true(rl_gate_can_judge(comparison, NULL, &culprit, NULL));
    for (guint row = 0; row < comparison->table->n_rows; row++) {
        const gint64 real = rl_table_cell(comparison->table, row, RL_COMPARE_REGRESSION).value,
                     change = rl_table_cell(comparison->table, row, RL_COMPARE_CHANGE).value;
        g_assert_false((real > 0 && change < 0) || (real < 0 && change > 0));
    }
    return rl_gate_judge(comparison, percent, NULL, NULL, NULL);
}

static void test_rate(gconstpointer data)
{
    const Case *test = data;
    const guint pairs = g_test_thorough() ? 1000 : 40;
    guint results[3] = {0};
    for (guint seed = 0; seed < pairs; seed++) {
        g_autoptr(GRand) random = g_rand_new_with_seed(seed);
        const Program program = invent_program(random, test->traits, seed % 2 ? RL_MS : 1);
        g_autoptr(RlCapture) old = play(random, &program, SAME);
        g_autoptr(RlCapture) new = play(random, &program, test->change);
        results[judge(old, new, LIMIT_PERCENT)]++;
    }
    g_test_message("%s: %u passed, %u unsure, %u failed", test->name, results[RL_GATE_PASSED],
                   results[RL_GATE_UNSURE], results[RL_GATE_FAILED]);
    if (test->change == SAME) {
        g_assert_cmpuint(results[RL_GATE_FAILED], <=, pairs * test->most_wrong_percent / 100);
        g_assert_cmpuint(results[RL_GATE_PASSED], >=, pairs * test->least_passed_percent / 100);
    } else {
        g_assert_cmpuint(results[RL_GATE_PASSED], ==, 0);
        g_assert_cmpuint(results[RL_GATE_UNSURE], <=, pairs * test->most_wrong_percent / 100);
    }
}

/* Each frame calls `functions` functions for `us` each, and then `marker`. */
static void write_run(const char *name, guint frames, guint functions, guint us, const char *marker)
{
    g_autoptr(GString) text = g_string_new("[");
    for (guint i = 0; i < frames * (functions + 1); i++) {
        const guint place = i % (functions + 1);
        g_autofree char *function =
            place < functions ? g_strdup_printf("f%u", place) : g_strdup(marker);
        g_string_append_printf(text, "%s{\"ph\":\"X\",\"name\":\"%s\",\"ts\":%u,\"dur\":%u}\n",
                               i ? "," : "", function,
                               i / (functions + 1) * 20000 + place * (us + 1),
                               place < functions ? us : 19999 - functions * (us + 1));
    }
    g_free(test_path(name, g_string_append_c(text, ']')));
}

static void test_reasons(void)
{
    write_run("one", 50, 1, 4000, "eglSwapBuffers");
    write_run("one-slow", 50, 1, 6000, "eglSwapBuffers");
    assert_fails(
        "rankline-cli diff one one-slow --fail-above 5", 2,
        "f0 is slower by 2 ms a frame. Total busy time grew by 2 ms a frame. The limit is 200 µs: 5% of the 4 ms");
    assert_prints("rankline-cli diff one one-slow --fail-above 51",
                  "Beyond noise, it grew by 2 ms.");
    assert_prints("rankline-cli diff one-slow one --fail-above 1", "waits for vsync");
    assert_prints("rankline-cli diff one one --fail-above 0", "That is within noise.");
    assert_prints("rankline-cli diff one one-slow --fail-above 5 --json >out 2>err; tail -n 1 out",
                  "]");
    write_run("many", 50, 40, 100, "eglSwapBuffers");
    write_run("many-slow", 50, 40, 110, "eglSwapBuffers");
    assert_fails("rankline-cli diff many many-slow --fail-above 5", 2,
                 "many-slow: Total busy time grew by 400 µs a frame.");
    write_run("whole", 50, 1, 4000, "glFinish");
    write_run("whole-slow", 50, 1, 6000, "glFinish");
    assert_fails("rankline-cli diff whole whole-slow --marker none --fail-above 5", 2,
                 "f0 is slower by 100 ms. ");
    assert_prints("rankline-cli diff whole-slow whole --marker none --fail-above 5", "only waits");
}

static void test_too_short(void)
{
    write_run("long", 50, 1, 4000, "eglSwapBuffers");
    write_run("short", 4, 1, 4000, "eglSwapBuffers");
    write_run("none", 4, 1, 4000, "other");
    assert_fails("rankline-cli diff long long --marker nope --fail-above 5", 1,
                 "“nope” matches no function");
    assert_fails("rankline-cli diff long short --fail-above 5", 1,
                 "short: The capture is too short to judge. Frames: 3,");
    assert_fails("rankline-cli diff long none --fail-above 5", 1,
                 "none: The capture is too short to judge. Frames: 0,");
    assert_fails("rankline-cli diff none none --fail-above 5", 1, "Calls: 8,");
    assert_prints("rankline-cli diff long short", "3 after");
    g_autoptr(GString) ticks = database_from(
        "a@0 /@1 a@1 /@1 a@1 /@1 a@1 /@2 a@2 /@2 a@2 /@2 a@2 /@3 a@3 /@3 a@3 /@3 a@3 /@4");
    g_free(test_path("ticks", ticks));
    assert_fails("rankline-cli diff ticks ticks --fail-above 5", 1,
                 "Busy time: 4 ms, where its clock needs 50 ms");
}

static void test_damage(void)
{
    static const struct {
        RlNoticeKind kind;
        guint count, traits;
        gboolean judged;
    } cases[] = {
        {RL_NOTICE_THREADS_INFERRED, 500, 0, TRUE}, {RL_NOTICE_LOST_EXIT, 3, 0, TRUE},
        {RL_NOTICE_LOST_EXIT, 500, 0, FALSE},       {RL_NOTICE_GARBAGE, 1, 0, FALSE},
        {RL_NOTICE_CUT_SHORT, 1, 0, TRUE},          {RL_NOTICE_CUT_SHORT, 1, NO_FRAMES, FALSE},
    };
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    for (guint i = 0; i < G_N_ELEMENTS(cases); i++) {
        const Program program = invent_program(random, cases[i].traits, 1);
        g_autoptr(RlCapture) capture = play(random, &program, SAME);
        capture->facts->notices[cases[i].kind].count = cases[i].count;
        g_autoptr(RlFrames) frames = rl_frames_new(capture, NULL, NULL, NULL);
        const RlSubject subject = {capture, rl_range_whole(capture), frames};
        g_autoptr(RlComparison) comparison =
            rl_comparison_new(&subject, &subject, RL_DEFAULT_BUDGET_NS, NULL, NULL);
        g_autoptr(GError) error = NULL;
        guint culprit;
        g_assert_cmpint(rl_gate_can_judge(comparison, NULL, &culprit, &error), ==, cases[i].judged);
        if (error)
            assert_contains(error->message, "too damaged to judge");
    }
}

int main(int argc, char **argv)
{
    static const Case cases[] = {
        {"same/steady", 0, SAME, 0, 75},
        {"same/scenes", UNEVEN, SAME, 3, 75},
        {"same/scenes-and-lengths", UNEVEN | LENGTHS, SAME, 5, 50},
        /* If the earlier run happens to have no hitch, those of the later one are new. */
        {"same/hitches", HITCHES, SAME, 10, 0},
        {"same/everything", EVERYTHING, SAME, 10, 0},
        {"same/no-frames", NO_FRAMES | UNEVEN, SAME, 3, 45},
        /* Without frames more calls are more work, so a chance count of them can fail the gate. */
        {"same/no-frames-hitches", NO_FRAMES | UNEVEN | HITCHES, SAME, 25, 25},
        {"same/no-frames-loaded", NO_FRAMES | LOADED, SAME, 5, 0},
        {"phase/steady", 0, PHASE, 0, 0},
        {"phase/everything", EVERYTHING, PHASE, 8, 0},
        {"phase/no-frames", NO_FRAMES, PHASE, 3, 0},
        {"every-scene/scenes", UNEVEN, EVERY_SCENE, 0, 0},
        {"every-scene/everything", EVERYTHING, EVERY_SCENE, 5, 0},
        {"every-scene/no-frames", NO_FRAMES, EVERY_SCENE, 0, 0},
        /* Load that differs and is not shown could account for as much. */
        {"every-scene/no-frames-loaded", NO_FRAMES | LOADED, EVERY_SCENE, 85, 0},
        {"stall/steady", 0, STALL, 0, 0},
        {"stall/everything", EVERYTHING, STALL, 5, 0},
        {"stall/no-frames", NO_FRAMES, STALL, 3, 0},
        {"scattered/steady", 0, SCATTERED, 0, 0},
        {"scattered/everything", EVERYTHING, SCATTERED, 15, 0},
        {"scattered/no-frames", NO_FRAMES, SCATTERED, 5, 0},
    };
    test_init(&argc, &argv);
    for (guint i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autofree char *path = g_strconcat("/compare/rates/", cases[i].name, NULL);
        g_test_add_data_func(path, &cases[i], test_rate);
    }
    g_test_add_func("/compare/reasons", test_reasons);
    g_test_add_func("/compare/too-short", test_too_short);
    g_test_add_func("/compare/damage", test_damage);
    return g_test_run();
}
