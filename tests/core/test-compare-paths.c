/* Comparing by call path, against simulated programs whose truth is known. */
#include <rankline/analysis/compare.h>
#include <rankline/capture/builder.h>
#include <rankline/formats/write.h>

#include "shell.h"

#define CALLERS 6U
#define CALLEES 4U
#define FRAMES 300U

typedef struct {
    RlCapture *captures[2];
    RlFrames *frames[2];
    RlComparison *functions, *paths;
} Pair;

static void pair_clear(Pair *pair)
{
    for (guint i = 0; i < 2; i++) {
        rl_frames_unref(pair->frames[i]);
        rl_capture_unref(pair->captures[i]);
    }
    rl_comparison_unref(pair->functions);
    g_clear_pointer(&pair->paths, rl_comparison_unref);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Pair, pair_clear)

/* Takes both captures. */
static Pair compare(RlCapture *before, RlCapture *after, GError **error)
{
    Pair pair = {.captures = {before, after}};
    RlSubject subjects[2];
    for (guint i = 0; i < 2; i++) {
        pair.frames[i] = rl_frames_new(pair.captures[i], NULL, NULL, NULL);
        subjects[i] =
            (RlSubject){pair.captures[i], rl_range_whole(pair.captures[i]), pair.frames[i]};
    }
    pair.functions =
        rl_comparison_new(&subjects[0], &subjects[1], RL_DEFAULT_BUDGET_NS, NULL, NULL);
    pair.paths = rl_comparison_by_path(pair.functions, error);
    return pair;
}

static gint64 value(const RlComparison *comparison, guint row, guint column)
{
    const gint64 found = rl_table_cell(comparison->table, row, column).value;
    return found == RL_NO_VALUE ? 0 : found;
}

static const char *path_of(const RlComparison *comparison, guint row)
{
    g_autofree char *path =
        rl_path_step_spell(rl_table_cell(comparison->table, row, RL_COMPARE_PATH).path);
    return g_intern_string(path);
}

typedef struct {
    gint64 tick_ns;
    gboolean framed;
    guint threads;
    double factors[CALLERS][CALLEES]; /* added to 1 */
} Program;

static void put(RlBuilder *builder, const Program *program, double ns, const char *name,
                guint number)
{
    g_autofree char *text = name ? g_strdup_printf("%s%u", name, number) : NULL;
    rl_builder_put(builder, (gint64)ns / program->tick_ns * program->tick_ns,
                   text ? rl_builder_function(builder, text, strlen(text)) : RL_LEAVE);
}

/* Each caller calls each callee once in a frame, for about 300 µs. */
static void play_frame(RlBuilder *builder, const Program *program, GRand *random, double *ns)
{
    for (guint caller = 0; caller < CALLERS; caller++) {
        put(builder, program, *ns, "caller", caller);
        for (guint callee = 0; callee < CALLEES; callee++) {
            put(builder, program, *ns, "callee", callee);
            *ns += 3e5 * (1 + program->factors[caller][callee]) *
                   g_rand_double_range(random, 0.7, 1.3);
            put(builder, program, *ns, NULL, 0);
        }
        put(builder, program, *ns, NULL, 0);
    }
}

static RlCapture *play(const Program *program, GRand *random)
{
    g_autoptr(RlBuilder) builder = rl_builder_new(NULL);
    const guint32 swap = rl_builder_function(builder, "eglSwapBuffers", strlen("eglSwapBuffers"));
    for (guint thread = 0; thread < program->threads; thread++) {
        rl_builder_begin_track(builder, NULL, FALSE);
        double ns = 1e9;
        put(builder, program, ns, "thread", 0);
        for (guint frame = 0; frame < FRAMES; frame++) {
            play_frame(builder, program, random, &ns);
            if (program->framed && thread == 0)
                rl_builder_put(builder, (gint64)ns / program->tick_ns * program->tick_ns, swap);
            ns = 1e9 + (frame + 1) * 16.68e6;
            if (program->framed && thread == 0)
                put(builder, program, ns, NULL, 0);
        }
        put(builder, program, ns, NULL, 0);
    }
    return rl_builder_finish(builder, NULL);
}

static Program choose_program(guint seed)
{
    return (Program){
        .tick_ns = seed & 1 ? RL_MS : 1, .framed = (seed & 2) != 0, .threads = seed & 4 ? 3 : 1};
}

static guint count_seeds(void)
{
    return g_test_thorough() ? 2000 : 80;
}

/* Of the changes that are real, and not in waiting for the next frame. */
static guint count_real(const RlComparison *paths)
{
    guint count = 0;
    for (guint row = 0; row < paths->table->n_rows; row++)
        count +=
            value(paths, row, RL_COMPARE_REGRESSION) != 0 && strstr(path_of(paths, row), "caller");
    return count;
}

static void test_no_change(void)
{
    guint alarms = 0;
    for (guint seed = 0; seed < count_seeds(); seed++) {
        g_autoptr(GRand) random = g_rand_new_with_seed(seed);
        const Program program = choose_program(seed);
        RlCapture *before = play(&program, random);
        g_auto(Pair) pair = compare(before, play(&program, random), NULL);
        alarms += count_real(pair.paths) > 0;
    }
    g_test_message("false alarms in %u of %u", alarms, count_seeds());
    g_assert_cmpuint(alarms, <=, count_seeds() / 40);
}

static guint find_row(const RlComparison *paths, guint caller, guint callee)
{
    g_autofree char *path = g_strdup_printf("thread0\ncaller%u\ncallee%u", caller, callee);
    guint row = 0;
    while (!g_str_equal(path_of(paths, row), path))
        g_assert_cmpuint(++row, <, paths->table->n_rows);
    return row;
}

/* The work moves from one caller to another, so the callee as a function does not change. */
static void test_planted(void)
{
    guint wrong = 0;
    for (guint seed = 0; seed < count_seeds(); seed++) {
        g_autoptr(GRand) random = g_rand_new_with_seed(seed);
        const guint slower = pick(random, CALLERS), faster = (slower + 1) % CALLERS,
                    callee = pick(random, CALLEES);
        Program old = choose_program(seed), new = old;
        old.factors[faster][callee] = new.factors[slower][callee] = 3;
        RlCapture *before = play(&old, random);
        g_auto(Pair) pair = compare(before, play(&new, random), NULL);
        const guint gain = find_row(pair.paths, faster, callee);
        g_assert_cmpuint(find_row(pair.paths, slower, callee), ==, 0);
        g_assert_cmpint(value(pair.paths, 0, RL_COMPARE_REGRESSION), >, 0);
        g_assert_cmpint(value(pair.paths, gain, RL_COMPARE_REGRESSION), <, 0);
        wrong += gain != 1 || count_real(pair.paths) != 2;
    }
    g_test_message("another path was blamed too in %u of %u", wrong, count_seeds());
    g_assert_cmpuint(wrong, <=, count_seeds() / 40);
}

static void test_paths_add_up(void)
{
    static const guint columns[] = {RL_COMPARE_BEFORE, RL_COMPARE_AFTER, RL_COMPARE_CALLS_BEFORE,
                                    RL_COMPARE_CALLS_AFTER};
    for (guint seed = 0; seed < 8; seed++) {
        g_autoptr(GRand) random = g_rand_new_with_seed(seed);
        const Program program = choose_program(seed);
        RlCapture *before = play(&program, random);
        g_auto(Pair) pair = compare(before, play(&program, random), NULL);
        for (gsize i = 0; i < G_N_ELEMENTS(columns); i++) {
            gint64 difference = 0;
            for (guint row = 0; row < pair.paths->table->n_rows; row++)
                difference += value(pair.paths, row, columns[i]);
            for (guint row = 0; row < pair.functions->table->n_rows; row++)
                difference -= value(pair.functions, row, columns[i]);
            /* Each row is rounded. */
            g_assert_cmpint(ABS(difference), <=, pair.paths->table->n_rows / 2);
        }
    }
}

/* The start of the call that a row leads to, in ms. */
static gint64 follow(const RlComparison *comparison, guint row, guint side)
{
    const guint32 item = rl_table_link(comparison->table, row).number;
    RlCallRecord call;
    g_assert_cmpuint(rl_comparison_slow_side(comparison, item, 1), ==, side);
    g_assert_true(rl_comparison_find_call(comparison, item, side, &call, NULL, NULL));
    const RlCapture *capture = comparison->captures[side];
    return (rl_track_tick(rl_capture_track(capture, call.track), call.enter) -
            capture->facts->start_ns) /
           RL_MS;
}

static Pair compare_samples(void)
{
    return compare(
        capture_from("a@0 f@0 /@1 /@1 b@1 gone@1 /@301 /@301"),
        capture_from("b@0 f@0 /@1 /@1 a@1 f@1 /@2 f@2 /@302 f@302 /@702 f@702 /@1202 /@1202"),
        NULL);
}

static void test_typical_call(void)
{
    g_auto(Pair) pair = compare_samples();
    g_assert_cmpstr(path_of(pair.paths, 0), ==, "a\nf");
    g_assert_cmpint(follow(pair.paths, 0, 1), ==, 302);
    g_assert_cmpint(follow(pair.functions, 0, 1), ==, 302);
    g_assert_cmpstr(path_of(pair.paths, 1), ==, "b\ngone");
    g_assert_cmpint(follow(pair.paths, 1, 0), ==, 1);
    g_assert_cmpstr(path_of(pair.paths, 2), ==, "b\nf");
    g_assert_cmpint(follow(pair.paths, 2, 1), ==, 0);
}

static void test_flame(void)
{
    g_auto(Pair) pair = compare_samples();
    g_autoptr(RlFlame) flame = rl_comparison_flame(pair.paths, NULL);
    g_assert_cmpint(flame->total, ==, 1502 * RL_MS);
    static const struct {
        RlFlameMove move;
        const char *path;
        int real, beneath;
    } steps[] = {{RL_FLAME_PARENT, "a", 0, 1},     {RL_FLAME_PREVIOUS, "a", 0, 1},
                 {RL_FLAME_CHILD, "a;f", 1, 0},    {RL_FLAME_CHILD, "a;f", 1, 0},
                 {RL_FLAME_NEXT, "b;gone", -1, 0}, {RL_FLAME_PARENT, "b", 0, -1},
                 {RL_FLAME_NEXT, "b", 0, -1},      {RL_FLAME_PREVIOUS, "a", 0, 1}};
    RlFlameCursor cursor = {0, 0};
    for (gsize i = 0; i < G_N_ELEMENTS(steps); i++) {
        cursor = rl_flame_move(flame, cursor, steps[i].move);
        const guint32 node = RL_ITEMS(&flame->boxes, RlFlameBox)[cursor.box].node;
        g_autoptr(GString) path = g_string_new(NULL);
        rl_stacks_append_path(flame->stacks, node, ";", path);
        g_assert_cmpstr(path->str, ==, steps[i].path);
        g_assert_cmpint(RL_COMPARE(flame->changes[node].real_ns, 0), ==, steps[i].real);
        g_assert_cmpint(RL_COMPARE(flame->changes[node].beneath_ns, 0), ==, steps[i].beneath);
    }
}

/* `width` functions, each calling each; or, with a `depth`, a recursion. */
static RlCapture *many_paths(guint width, guint depth)
{
    g_autoptr(RlBuilder) builder = rl_builder_new(NULL);
    const Program program = {.tick_ns = 1};
    rl_builder_begin_track(builder, NULL, FALSE);
    for (guint i = 0; i < width * width; i++) {
        put(builder, &program, i, "f", i / width);
        put(builder, &program, i, "f", i % width);
        put(builder, &program, i, NULL, 0);
        put(builder, &program, i, NULL, 0);
    }
    for (guint i = 0; i < depth; i++)
        put(builder, &program, i, "a_function_with_a_name_that_is_as_long_as_some_in_real_programs",
            0);
    return rl_builder_finish(builder, NULL);
}

static void test_limits(void)
{
    g_autoptr(GError) error = NULL;
    g_auto(Pair) wide = compare(many_paths(2, 0), many_paths(710, 0), &error);
    g_assert_null(wide.paths);
    assert_contains(error->message, "limit is 500,000. Compare by function");
    g_clear_error(&error);
    g_auto(Pair) deep = compare(many_paths(0, 3000), many_paths(2, 0), &error);
    g_assert_null(deep.paths);
    assert_contains(error->message, "bytes in the names");
}

/* One erratic function makes the total's noise larger than a real change in another. */
static RlCapture *erratic(guint steady_us, guint erratic_us)
{
    g_autoptr(RlBuilder) builder = rl_builder_new(NULL);
    const Program program = {.tick_ns = 1};
    rl_builder_begin_track(builder, NULL, FALSE);
    double ns = 0;
    for (guint i = 0; i < 20; i++) {
        put(builder, &program, ns, "steady", 0);
        put(builder, &program, ns += steady_us * 1e3, NULL, 0);
        put(builder, &program, ns, "erratic", 0);
        put(builder, &program, ns += i % 2 * erratic_us * 1e3 + 1, NULL, 0);
    }
    return rl_builder_finish(builder, NULL);
}

static void test_unsettled_total(void)
{
    g_auto(Pair) parts = compare(erratic(10, 100), erratic(30, 100), NULL);
    g_assert_cmpfloat(parts.functions->busy_regression_ns, ==, 0);
    assert_contains(parts.functions->table->caption, "parts of it grew by 400 µs");
    assert_contains(parts.paths->table->caption, "parts of it grew by 400 µs");
    g_auto(Pair) total = compare(erratic(10, 100), erratic(10, 200), NULL);
    assert_contains(total.functions->table->caption, "too noisy to tell");
    g_auto(Pair) same = compare(erratic(10, 100), erratic(10, 105), NULL);
    assert_contains(same.functions->table->caption, "That is within noise.");
}

static void test_command(void)
{
    g_autoptr(GString) before = database_from("a;x@0 f@0 /@101 /@101 b@101 f@101 /@603 /@603");
    g_autoptr(GString) after = database_from("a;x@0 f@0 /@501 /@501 b@501 f@501 /@603 /@603");
    g_free(test_path("before", before));
    g_free(test_path("after", after));
    assert_prints("rankline-cli diff before after --by-path --json | sed -n 2p",
                  "\"path\": [\"a;x\", \"f\"]}");
    assert_prints("rankline-cli diff before after --by-path --csv | sed -n 3p",
                  ",-400000000,\"b;f\"");
    assert_prints("rankline-cli diff before after --by-path | grep slower", "+400 ms  a;x");
    assert_prints("rankline-cli diff before after --view flame -o f.svg && head -n 2 f.svg",
                  "<svg");
    assert_fails("rankline-cli diff before after --view flame", 1, "with -o");
}

static void test_gate_ignores_paths(void)
{
    Program old = choose_program(2), new = old;
    old.factors[0][0] = new.factors[1][0] = 3;
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    for (guint i = 0; i < 2; i++) {
        g_autoptr(RlCapture) capture = play(i ? &new : &old, random);
        g_autofree char *path = test_path(i ? "new" : "old", NULL);
        g_autoptr(RlOutput) output = rl_output_open(path, NULL, NULL);
        const RlRange whole = rl_range_whole(capture);
        rl_write_database(output, capture, 0, &whole, NULL);
        g_assert_true(rl_output_finish(output, NULL));
    }
    assert_prints("rankline-cli diff old new --by-path --fail-above 5", "slower");
}

int main(int argc, char **argv)
{
    test_init(&argc, &argv);
    g_test_add_func("/paths/no-change", test_no_change);
    g_test_add_func("/paths/planted", test_planted);
    g_test_add_func("/paths/add-up", test_paths_add_up);
    g_test_add_func("/paths/typical-call", test_typical_call);
    g_test_add_func("/paths/flame", test_flame);
    g_test_add_func("/paths/limits", test_limits);
    g_test_add_func("/paths/unsettled-total", test_unsettled_total);
    g_test_add_func("/paths/command", test_command);
    g_test_add_func("/paths/gate-ignores-paths", test_gate_ignores_paths);
    return g_test_run();
}
