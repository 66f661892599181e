#include <rankline/analysis/compare.h>
#include <rankline/analysis/counters.h>
#include <rankline/analysis/search.h>
#include <rankline/analysis/stacks.h>
#include <rankline/analysis/stats.h>
#include <rankline/capture/filter.h>

#include "simulate.h"
#include <rankline/findings/findings.h>

#include "support.h"

enum {
    ALLOCATE = 2,
    FREE = 4,
    SWAP = 5,
    FINISH = 6
};

static RlCell cell(const RlTable *table, guint row, const char *key)
{
    g_assert_cmpuint(row, <, table->n_rows);
    return rl_table_cell(table, row, (guint)rl_table_find_column(table, "", key, NULL));
}

static guint row_named(const RlTable *table, const char *key, const char *name)
{
    guint row = 0;
    while (row < table->n_rows && !g_str_equal(cell(table, row, key).text, name))
        row++;
    return row;
}

static gboolean is_inside(const Naive *naive, const NaiveCall *call, int name)
{
    for (int up = call->parent; up >= 0; up = NAIVE_CALL(naive, up)->parent)
        if (NAIVE_CALL(naive, up)->name == name)
            return TRUE;
    return FALSE;
}

static void check_stats(GRand *random)
{
    g_autoptr(Naive) naive = naive_new(random, pick(random, 8) ? 300 : 120000);
    const RlRange range = random_range(random, naive->capture);
    g_autofree gint64 *self = naive_self_times(naive, &range);
    g_autoptr(RlTable) table = rl_stats_table(naive->capture, &range, FALSE, NULL);
    g_autoptr(RlTable) modules = rl_stats_table(naive->capture, &range, TRUE, NULL);
    gint64 module_self = 0;
    for (int name = 0; name < N_NAMES; name++) {
        RlTotals sum = {.min_ns = G_MAXINT64};
        for (guint i = 0; i < naive->calls->len; i++) {
            const NaiveCall *call = NAIVE_CALL(naive, i);
            const gint64 ns = naive_clipped(call, &range);
            if (call->name == name && naive_touches(call, &range))
                sum = (RlTotals){
                    sum.calls + 1,         sum.total_ns + (is_inside(naive, call, name) ? 0 : ns),
                    sum.self_ns + self[i], MIN(sum.min_ns, ns),
                    MAX(sum.max_ns, ns),   0};
        }
        const guint row = row_named(table, "name", test_names[name]);
        module_self += g_str_has_prefix(test_names[name], "gcoOS_") ? sum.self_ns : 0;
        g_assert_cmpint(row < table->n_rows ? cell(table, row, "calls").value : 0, ==, sum.calls);
        if (sum.calls == 0)
            continue;
        g_assert_cmpint(cell(table, row, "total").value, ==, sum.total_ns);
        g_assert_cmpint(cell(table, row, "self").value, ==, sum.self_ns);
        g_assert_cmpint(cell(table, row, "min").value, ==, sum.min_ns);
        g_assert_cmpint(cell(table, row, "max").value, ==, sum.max_ns);
    }
    if (module_self > 0)
        g_assert_cmpint(cell(modules, row_named(modules, "name", "gcoOS"), "self").value, ==,
                        module_self);
}

static int compare_values(gconstpointer a, gconstpointer b)
{
    return RL_COMPARE(*(const gint64 *)a, *(const gint64 *)b);
}

static gint64 calls_in(const RlTable *table, const char *name)
{
    const guint row = row_named(table, "name", name);
    return row < table->n_rows ? cell(table, row, "calls").value : 0;
}

static void check_function_detail(GRand *random)
{
    g_autoptr(Naive) naive = naive_new(random, 600);
    const RlRange range = random_range(random, naive->capture);
    const int chosen = NAIVE_CALL(naive, 0)->name;
    g_autoptr(GPtrArray) detail =
        rl_function_detail_new(naive->capture, &range, 0, FALSE, NULL, NULL);
    const RlTable *histogram = detail->pdata[RL_DETAIL_HISTOGRAM];
    const RlTable *slowest = detail->pdata[RL_DETAIL_SLOWEST];
    g_autoptr(GArray) durations = g_array_new(FALSE, FALSE, sizeof(gint64));
    gint64 callers[N_NAMES + 1] = {0}, callees[N_NAMES] = {0}, in_histogram = 0;
    for (guint i = 0; i < naive->calls->len; i++) {
        const NaiveCall *call = NAIVE_CALL(naive, i);
        const int caller = call->parent < 0 ? N_NAMES : NAIVE_CALL(naive, call->parent)->name;
        if (!naive_touches(call, &range))
            continue;
        callees[call->name] += caller == chosen;
        callers[caller] += call->name == chosen;
        if (call->name == chosen)
            g_array_append_vals(durations, &(gint64){naive_clipped(call, &range)}, 1);
    }
    for (int name = 0; name < N_NAMES; name++) {
        g_assert_cmpint(calls_in(detail->pdata[RL_DETAIL_CALLERS], test_names[name]), ==,
                        callers[name]);
        g_assert_cmpint(calls_in(detail->pdata[RL_DETAIL_CALLEES], test_names[name]), ==,
                        callees[name]);
    }
    g_assert_cmpint(calls_in(detail->pdata[RL_DETAIL_CALLERS], RL_RANK_ZERO), ==, callers[N_NAMES]);
    for (guint row = 0; row < histogram->n_rows; row++)
        in_histogram += cell(histogram, row, "calls").value;
    g_assert_cmpint(in_histogram, ==, durations->len);
    if (durations->len == 0)
        return;
    g_array_sort(durations, compare_values);
    const RlFacts *facts = naive->capture->facts;
    g_autofree char *caption = g_strdup_printf(
        "Median %s · 90th percentile %s · 99th percentile %s",
        rl_measured_text(facts, g_array_index(durations, gint64, (durations->len - 1) / 2)).text,
        rl_measured_text(facts,
                         g_array_index(durations, gint64, (durations->len * 90 + 99) / 100 - 1))
            .text,
        rl_measured_text(facts,
                         g_array_index(durations, gint64, (durations->len * 99 + 99) / 100 - 1))
            .text);
    g_assert_cmpstr(histogram->caption, ==, caption);
    for (guint row = 0; row < slowest->n_rows; row++)
        g_assert_cmpint(cell(slowest, row, "duration").value, ==,
                        g_array_index(durations, gint64, durations->len - 1 - row));
}

/* For each path, the weight of all stacks that begin with it. */
static GHashTable *naive_flame(const Naive *naive, const RlRange *range, RlWeight weight,
                               gboolean inverted)
{
    GHashTable *widths = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
    g_autofree gint64 *self = naive_self_times(naive, range);
    for (guint i = 0; i < naive->calls->len; i++) {
        const gint64 amount =
            weight == RL_WEIGHT_TIME ? self[i] : naive_touches(NAIVE_CALL(naive, i), range);
        g_autoptr(GPtrArray) names = g_ptr_array_new();
        for (int up = (int)i; up >= 0; up = NAIVE_CALL(naive, up)->parent)
            g_ptr_array_insert(names, inverted ? -1 : 0,
                               (gpointer)test_names[NAIVE_CALL(naive, up)->name]);
        g_autoptr(GString) path = g_string_new(NULL);
        for (guint n = 0; amount > 0 && n < names->len; n++) {
            g_string_append_printf(path, "%s%s", n ? ";" : "", (const char *)names->pdata[n]);
            if (!g_hash_table_contains(widths, path->str))
                g_hash_table_insert(widths, g_strdup(path->str), g_new0(gint64, 1));
            *(gint64 *)g_hash_table_lookup(widths, path->str) += amount;
        }
    }
    return widths;
}

static void check_flame(GRand *random)
{
    g_autoptr(Naive) naive = naive_new(random, 300);
    const RlRange range = random_range(random, naive->capture);
    g_autoptr(RlFlame) flame = rl_flame_new(naive->capture, &range, (RlWeight)pick(random, 2),
                                            g_rand_boolean(random), NULL, NULL);
    g_autoptr(GHashTable) widths = naive_flame(naive, &range, flame->weight, flame->inverted);
    g_assert_cmpuint(flame->boxes.length, ==, g_hash_table_size(widths));
    for (guint32 row = 0; row < rl_flame_rows(flame); row++) {
        for (guint32 i = RL_ITEMS(&flame->row_starts, guint32)[row];
             i < RL_ITEMS(&flame->row_starts, guint32)[row + 1]; i++) {
            const RlFlameBox *box = &RL_ITEMS(&flame->boxes, RlFlameBox)[i];
            g_autoptr(GString) path = g_string_new(NULL);
            rl_stacks_append_path(flame->stacks, box->node, ";", path);
            g_assert_cmpint(box->width, ==, *(gint64 *)g_hash_table_lookup(widths, path->str));
            g_assert_true(rl_flame_find(flame, row, (double)box->start + 0.5) == box);
            if (row > 0)
                g_assert_cmpuint(rl_flame_find(flame, row - 1, (double)box->start)->node, ==,
                                 rl_stacks_node(flame->stacks, box->node)->parent);
        }
    }
}

static void check_search(GRand *random)
{
    g_autoptr(Naive) naive = naive_new(random, 400);
    const gint64 at_least = pick(random, 2) ? 0 : 100;
    g_autoptr(RlSearch) search =
        rl_search_new(naive->capture, "\"gcoos_allocate\"", at_least, NULL, NULL);
    g_autofree gboolean *lit = g_new0(gboolean, naive->calls->len);
    guint32 count = 0;
    for (guint i = 0; i < naive->calls->len; i++) {
        const NaiveCall *expected = NAIVE_CALL(naive, i);
        const RlCallRef call = rl_call_at_record(naive->capture, 0, expected->enter);
        const gboolean matches =
            expected->name == ALLOCATE && expected->end - expected->start >= at_least;
        lit[i] = matches || (expected->parent >= 0 && lit[expected->parent]);
        const guint32 number =
            rl_track_row_start(rl_capture_track(naive->capture, 0), call.rank) + call.index;
        g_assert_cmpint(rl_bitset_has(&search->tracks[0].inside, number), ==, lit[i]);
        g_assert_cmpuint(rl_search_first_among(search, (RlSiblings){call, 1}), ==,
                         matches ? call.index : RL_NONE);
        if (search->count > 0)
            g_assert_true(
                rl_call_equal(rl_search_step(search, 0, expected->enter, TRUE),
                              rl_search_nth(search, (count + (guint32)matches) % search->count)));
        if (matches)
            g_assert_true(rl_call_equal(rl_search_nth(search, count++), call));
    }
    g_assert_cmpuint(search->count, ==, count);
}

static void check_frame(const Naive *naive, const RlFrame *frame, const NaiveCall *opening,
                        const NaiveCall *closing)
{
    const RlRange range = {{.ns = opening->end, .record = opening->leave + 1},
                           {.ns = closing->end, .record = closing->leave + 1}};
    g_autofree gint64 *self = naive_self_times(naive, &range);
    gint64 times[2] = {0};
    for (guint i = 0; i < naive->calls->len; i++) {
        const NaiveCall *call = NAIVE_CALL(naive, i);
        times[call->name == SWAP || call->name == FINISH || is_inside(naive, call, SWAP) ||
              is_inside(naive, call, FINISH)] += self[i];
    }
    g_assert_cmpuint(frame->records.first, ==, range.from.record);
    g_assert_cmpint(frame->duration_ns, ==, closing->end - opening->end);
    g_assert_cmpint(frame->busy_ns, ==, times[0]);
    g_assert_cmpint(frame->waiting_ns, ==, times[1]);
}

static void check_frames(GRand *random)
{
    g_autoptr(Naive) naive = naive_new(random, 300);
    g_autoptr(RlFrames) frames = rl_frames_new(naive->capture, NULL, NULL, NULL);
    const NaiveCall *previous = NULL;
    guint32 count = 0;
    for (guint i = 0; i < naive->calls->len; i++) {
        const NaiveCall *call = NAIVE_CALL(naive, i);
        if (call->name != SWAP || call->unfinished || (previous && call->enter < previous->leave))
            continue;
        if (previous)
            check_frame(naive, rl_frames_get(frames, count++), previous, call);
        previous = call;
    }
    g_assert_cmpuint(rl_frames_count(frames), ==, count);
    for (guint32 i = 0; i < count; i++) {
        const RlFrameSummary one = rl_frames_summarise(
            &(RlSubject){naive->capture, rl_frames_range(frames, naive->capture, i, i), frames});
        g_assert_cmpuint(one.first, ==, i);
        g_assert_cmpuint(one.end, ==, i + 1);
    }
}

static void check_counters(GRand *random)
{
    g_autoptr(Naive) naive = naive_new(random, 300);
    g_autoptr(GPtrArray) rules = rl_counter_rules_load(NULL, NULL);
    g_autoptr(RlCounters) counters = rl_counters_new(naive->capture, rules, NULL, NULL);
    g_autoptr(RlFrames) frames = rl_frames_new(naive->capture, NULL, NULL, NULL);
    const RlSubject subject = {naive->capture, random_range(random, naive->capture), frames};
    g_autoptr(RlTable) table = rl_counters_table(counters, &subject, NULL);
    gint64 balances[N_NAMES + 1] = {0}, value = 0, total = 0;
    for (guint i = 0; i < naive->calls->len; i++) {
        const NaiveCall *call = NAIVE_CALL(naive, i);
        const int sign = (call->name == ALLOCATE) - (call->name == FREE);
        const RlCounter *counter = counters->counters->pdata[0];
        const guint32 steps = rl_counter_steps_before(counter, naive->capture, 0, call->enter + 1);
        g_assert_cmpint(rl_steps_value(rl_counter_steps(counter, RL_NONE), steps), ==,
                        value += sign);
        if (call->enter >= subject.range.from.record && call->enter < subject.range.to.record) {
            balances[call->parent < 0 ? N_NAMES : NAIVE_CALL(naive, call->parent)->name] += sign;
            total += sign;
        }
    }
    g_assert_cmpint(cell(table, 0, "balance").value, ==, total);
    for (int caller = 0; caller <= N_NAMES; caller++) {
        const guint row =
            row_named(table, "caller", caller < N_NAMES ? test_names[caller] : RL_RANK_ZERO);
        g_assert_cmpint(row < table->n_rows ? cell(table, row, "balance").value : 0, ==,
                        balances[caller]);
    }
}

static void test_frames_and_counters_need_no_rows(void)
{
    g_autoptr(RlCapture) capture =
        rl_simulate(&(RlSimulation){.seed = 1, .calls = 20000, .tick_ns = RL_MS}, NULL);
    g_autoptr(GPtrArray) rules = rl_counter_rules_load(NULL, NULL);
    g_autoptr(RlCounters) counters = rl_counters_new(capture, rules, NULL, NULL);
    g_autoptr(RlFrames) frames = rl_frames_new(capture, NULL, NULL, NULL);
    const RlSubject subject = {capture, rl_frames_range(frames, capture, 2, 2), frames};
    g_autoptr(RlTable) table = rl_counters_table(counters, &subject, NULL);
    g_assert_null(rl_capture_track(capture, 0)->rows->filled);
    const RlCallRef call = rl_table_link(table, 1).call;
    g_assert_cmpstr(rl_call_name(capture, rl_call_parent(capture, call)), ==,
                    cell(table, 1, "caller").text);
}

static void test_leaves_far_away(void)
{
    g_autoptr(GString) script = g_string_new("main@0 ");
    for (guint calls = 1; calls < 3 * RL_FLOOR_RECORDS; calls = calls * 3 + 1) {
        g_string_append(script, "loop@0 ");
        for (guint i = 0; i < calls; i++)
            g_string_append(script, "step@0 /@0 ");
        g_string_append(script, "/@0 ");
    }
    g_autoptr(RlCapture) capture = capture_from(g_string_append(script, "/@1")->str);
    const RlTrack *track = rl_capture_track(capture, 0);
    for (guint32 rank = 0; rank < track->n_ranks; rank++)
        for (guint32 i = 0; i < rl_track_row(track, rank)->length; i++) {
            const RlCall *call = rl_track_call(track, rank, i);
            g_assert_cmpuint(rl_track_find_leave(track, call->enter), ==, call->leave);
        }
}

static void test_counter_mistakes(void)
{
    static const char *const cases[][2] = {{"add=x\n", "line 1"},
                                           {"[A]\r\n# note\r\nadd=x\r\nplus=y\r\n", "line 4"},
                                           {"[A]\n\n[B]\nadd=x\n", "line 1"},
                                           {"[A]\nadd x\n", "line 2"},
                                           {"[A]\nadd=x, y\n", "line 2"},
                                           {"[A]\nadd=x\n[A]\n", "line 3"},
                                           {"[A]\nadd=x\nadd=y", "line 3"}};
    for (gsize i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autoptr(GError) error = NULL;
        g_assert_null(rl_counter_rules_parse(cases[i][0], -1, &error));
        assert_contains(error->message, cases[i][1]);
    }
    g_autoptr(GPtrArray) rules =
        rl_counter_rules_parse("\xef\xbb\xbf[Текстуры]\n add = glGen* ; x\n", -1, NULL);
    g_assert_cmpstrv(((RlCounterRule *)rules->pdata[0])->add,
                     ((const char *[]){"glGen*", "x", NULL}));
}

static RlComparison *compare(RlSimulation before, RlSimulation after)
{
    g_autoptr(RlCapture) old = rl_simulate(&before, NULL);
    g_autoptr(RlCapture) new = rl_simulate(&after, NULL);
    g_autoptr(RlFrames) old_frames = rl_frames_new(old, NULL, NULL, NULL);
    g_autoptr(RlFrames) new_frames = rl_frames_new(new, NULL, NULL, NULL);
    return rl_comparison_new(&(RlSubject){old, rl_range_whole(old), old_frames},
                             &(RlSubject){new, rl_range_whole(new), new_frames},
                             RL_DEFAULT_BUDGET_NS, NULL, NULL);
}

static void check_compare(GRand *random)
{
    const gint64 tick = pick(random, 2) ? RL_MS : 1;
    const RlSimulation base = {
        .shape = RL_SHAPE_GLES, .seed = g_rand_int(random), .calls = 60000, .tick_ns = tick};
    const RlSimulation other = {
        .shape = RL_SHAPE_GLES, .seed = g_rand_int(random), .calls = 45000, .tick_ns = tick};
    const RlSimulation slower = {.shape = RL_SHAPE_GLES,
                                 .seed = g_rand_int(random),
                                 .calls = 45000,
                                 .tick_ns = tick,
                                 .slower = "gcoSTREAM_Upload"};
    g_autoptr(RlComparison) same = compare(base, other);
    g_autoptr(RlComparison) worse = compare(base, slower);
    g_autoptr(RlComparison) better = compare(slower, base);
    g_assert_cmpint(cell(same->table, 0, "regression_ns").value, <=, 0);
    g_assert_cmpstr(cell(worse->table, 0, "name").text, ==, "gcoSTREAM_Upload");
    g_assert_true(cell(worse->table, 0, "beyond_noise").value);
    g_assert_cmpint(
        cell(worse->table, row_named(worse->table, "name", "glClear"), "calls_after").value, ==,
        1000);
    /* The faster build waits longer for vsync, which is no regression. */
    g_assert_cmpfloat((double)cell(better->table, 0, "regression_ns").value, <,
                      better->busy_before_ns / 20);
}

static void test_compare_without_frames(void)
{
    g_autoptr(RlCapture) old = capture_from("a@0 /@1 gone@1 /@2 a@2 /@3");
    g_autoptr(RlCapture) new = capture_from("a@0 /@1 a@1 /@60 fresh@60 /@61");
    g_autoptr(RlFrames) old_frames = rl_frames_new(old, NULL, NULL, NULL);
    g_autoptr(RlFrames) new_frames = rl_frames_new(new, NULL, NULL, NULL);
    g_autoptr(RlComparison) comparison = rl_comparison_new(
        &(RlSubject){old, rl_range_whole(old), old_frames},
        &(RlSubject){new, rl_range_whole(new), new_frames}, RL_DEFAULT_BUDGET_NS, NULL, NULL);
    assert_contains(comparison->table->caption, "as wholes");
    g_assert_cmpint(cell(comparison->table, 0, "self_change").value, ==, 58 * RL_MS);
    g_assert_cmpstr(cell(comparison->table, 1, "status").text, ==, "new");
    g_assert_cmpstr(cell(comparison->table, 2, "status").text, ==, "vanished");
}

static void test_explain(void)
{
    g_autoptr(RlCapture) capture = capture_from(
        "eglSwapBuffers@0 /@0 draw@1 /@3 eglSwapBuffers@3 /@4 draw@5 /@7 eglSwapBuffers@7 /@8 "
        "draw@13 link@14 /@24 /@25 eglSwapBuffers@25 /@26");
    g_autoptr(RlFrames) frames = rl_frames_new(capture, NULL, NULL, NULL);
    g_autoptr(RlTable) table =
        rl_frames_explain(&(RlSubject){capture, rl_range_whole(capture), frames}, 2,
                          RL_DEFAULT_BUDGET_NS, NULL, NULL);
    g_assert_cmpuint(table->n_rows, ==, 2);
    g_assert_cmpstr(cell(table, 0, "path").text, ==, "draw > link");
    g_assert_cmpint(cell(table, 0, "excess").value, ==, 10 * RL_MS);
    g_assert_cmpstr(cell(table, 1, "path").text, ==, "(between calls)");
    g_assert_cmpint(cell(table, 1, "excess").value, ==, 4 * RL_MS);
}

static GString *written(const RlTable *table, RlTableFormat format)
{
    RlOutput *output = open_output();
    rl_table_write(table, output, format, G_MAXUINT);
    return finish_output(output);
}

static void test_table_formats(void)
{
    static const char *const expected[] = {
        [RL_TABLE_TEXT] = "A dot (·) is a time too short to catch a tick of the 1 ms clock.",
        [RL_TABLE_JSON] = "{\"name\": \"<b>&\\\"\", \"calls\": 1, \"total_ns\": 0,",
        [RL_TABLE_CSV] = "\r\n\"'=cmd()\",1,1000000,1000000,",
        [RL_TABLE_HTML] = ">&lt;b&gt;&amp;&quot;</td>"};
    g_autoptr(RlCapture) capture = capture_from("=cmd()@0 /@1 <b>&\"@1 /@1");
    const RlRange whole = rl_range_whole(capture);
    g_autoptr(RlTable) table = rl_stats_table(capture, &whole, FALSE, NULL);
    for (RlTableFormat format = 0; format < G_N_ELEMENTS(expected); format++) {
        g_autoptr(GString) text = written(table, format);
        assert_contains(text->str, expected[format]);
    }
}

static void test_table_wording(void)
{
    g_autoptr(RlCapture) capture = capture_from("a@0 /@1 a@1 /@1 a@1 /@1 b@1 /@1");
    const RlRange whole = rl_range_whole(capture);
    g_autoptr(RlTable) table = rl_stats_table(capture, &whole, FALSE, NULL);
    g_autoptr(GString) text = written(table, RL_TABLE_TEXT);
    g_assert_true(g_regex_match_simple(
        "\na +3 +1 ms +1 ms +± 1 ms +≈ 300 µs +· +1 ms\nb +1( +·){5}\n", text->str, 0, 0));

    GPtrArray *detail = rl_function_detail_new(capture, &whole, 0, FALSE, NULL, NULL);
    g_autoptr(GString) people = written(detail->pdata[RL_DETAIL_CALLERS], RL_TABLE_TEXT);
    g_autoptr(GString) machines = written(detail->pdata[RL_DETAIL_CALLERS], RL_TABLE_JSON);
    assert_contains(people->str, "(the program itself)");
    g_assert_null(strstr(people->str, "A dot"));
    assert_contains(machines->str, "(rank 0)");
    g_ptr_array_unref(detail);
}

static void test_table_tones(void)
{
    static const RlTableColumn columns[] = {{"name", "Name", RL_KIND_TEXT, FALSE},
                                            {"regression_ns", NULL, RL_KIND_CHANGE, FALSE}};
    g_autoptr(RlCapture) capture = capture_from("a@0 /@1");
    g_autoptr(RlTable) table = rl_table_new(columns, G_N_ELEMENTS(columns), capture);
    const RlCell rows[][2] = {{{.text = "b"}, {3}}, {{.text = "c"}, {0}}, {{.text = "a"}, {-1}}};
    for (gsize row = 0; row < G_N_ELEMENTS(rows); row++)
        rl_table_add(table, (RlLink){RL_NO_CALL, RL_NONE}, rows[row]);
    table->regression = 1;
    rl_table_sort(table, 0);
    g_autoptr(GString) html = written(table, RL_TABLE_HTML);
    g_assert_true(
        g_pattern_match_simple("*text better\">a<*text worse\">b<*text\">c<*", html->str));
}

int main(int argc, char **argv)
{
    test_init(&argc, &argv);
    g_test_add_func("/analysis/table-wording", test_table_wording);
    g_test_add_func("/analysis/table-tones", test_table_tones);
    test_add_property("/analysis/stats", check_stats, 100);
    test_add_property("/analysis/function-detail", check_function_detail, 60);
    test_add_property("/analysis/flame", check_flame, 60);
    test_add_property("/analysis/search", check_search, 40);
    test_add_property("/analysis/frames", check_frames, 60);
    test_add_property("/analysis/counters", check_counters, 60);
    test_add_property("/analysis/compare", check_compare, 12);
    g_test_add_func("/analysis/counter-mistakes", test_counter_mistakes);
    g_test_add_func("/analysis/compare-without-frames", test_compare_without_frames);
    g_test_add_func("/analysis/frames-and-counters-need-no-rows",
                    test_frames_and_counters_need_no_rows);
    g_test_add_func("/analysis/leaves-far-away", test_leaves_far_away);
    g_test_add_func("/analysis/explain", test_explain);
    g_test_add_func("/analysis/table-formats", test_table_formats);
    return g_test_run();
}
