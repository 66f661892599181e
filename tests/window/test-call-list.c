/* The call tree's list model, without a window. */
#include <rankline/capture/filter.h>
#include <rankline/capture/timestamp.h>

#include "simulate.h"
#include "support.h"
#include "widgets/call-list.h"

static RlCallList *new_list(RlCapture *capture, RlFrames *frames, gboolean flat, gboolean fold)
{
    return rl_call_list_new(&(RlCallSet){capture, frames, flat, fold}, NULL, RL_NO_CALL);
}

static RlCallEntry entry_at(RlCallList *list, guint position)
{
    g_autoptr(RlCallRow) row = g_list_model_get_item(G_LIST_MODEL(list), position);
    return row->entry;
}

static RlCallList *open_at(RlCallList *list, guint position)
{
    const RlCallEntry entry = entry_at(list, position);
    return rl_call_list_open(list, &entry);
}

static void assert_label(const RlCallSet *set, RlCallList *list, guint position, const char *text)
{
    const RlCallEntry entry = entry_at(list, position);
    g_autofree char *label = rl_call_entry_label(set, &entry);
    g_assert_cmpstr(label, ==, text);
}

/* Opens rows from the top down to `call`, as the tree does, and returns how many it opened. */
static guint descend(const RlCapture *capture, RlCallList *top, RlCallRef call)
{
    g_autoptr(RlCallList) list = g_object_ref(top);
    for (guint depth = 0;; depth++) {
        /* Start-up and the ending come on top of the frames. */
        g_assert_cmpuint(g_list_model_get_n_items(G_LIST_MODEL(list)), <=, RL_MAX_SIBLING_ROWS + 2);
        const RlCallEntry entry =
            entry_at(list, rl_call_list_find(list, rl_call_record(capture, call)));
        if (entry.kind == RL_ROW_CALL && rl_call_equal(entry.first, call))
            return depth;
        g_object_unref(list);
        list = rl_call_list_open(top, &entry);
    }
}

/* NOLINTNEXTLINE(misc-no-recursion): the captures here are shallow */
static void collect_calls(RlCallList *list, GArray *calls)
{
    for (guint i = 0; i < g_list_model_get_n_items(G_LIST_MODEL(list)); i++) {
        const RlCallEntry entry = entry_at(list, i);
        g_autoptr(RlCallList) inside = open_at(list, i);
        if (entry.kind == RL_ROW_CALL)
            g_array_append_val(calls, entry.first);
        if (inside)
            collect_calls(inside, calls);
    }
}

static RlFrames *frames_at(RlCapture *capture, const char *marker)
{
    return rl_frames_new(capture, &(RlFrameRules){marker, .track = RL_NONE}, NULL, NULL);
}

/* Any function will do as the marker, at whatever ranks it is called. */
static void check_every_call_once(GRand *random)
{
    g_autoptr(Naive) naive = naive_new(random, pick(random, 6) ? 300 : 30000);
    RlCapture *capture = naive->capture;
    const guint32 marker = pick(random, rl_names_count(&capture->facts->functions));
    g_autoptr(RlFrames) frames =
        pick(random, 3) ? frames_at(capture, rl_capture_function(capture, marker)) : NULL;
    g_autoptr(RlCallList) list =
        new_list(capture, frames, g_rand_boolean(random), g_rand_boolean(random));
    g_autoptr(GArray) calls = g_array_new(FALSE, FALSE, sizeof(RlCallRef));
    collect_calls(list, calls);
    g_assert_cmpuint(calls->len, ==, naive->calls->len);
    for (guint i = 0; i < calls->len; i++)
        g_assert_cmpuint(rl_capture_call(capture, g_array_index(calls, RlCallRef, i))->enter, ==,
                         NAIVE_CALL(naive, i)->enter);
    for (guint i = 0; i < 30; i++)
        descend(capture, list, g_array_index(calls, RlCallRef, pick(random, calls->len)));
}

/* Appends "a(b, c), d"; "+" follows a call that continues in a later frame. */
/* NOLINTNEXTLINE(misc-no-recursion): the captures here are shallow */
static void describe(GString *out, const RlCallSet *set, RlCallList *list)
{
    for (guint i = 0; i < g_list_model_get_n_items(G_LIST_MODEL(list)); i++) {
        const RlCallEntry entry = entry_at(list, i);
        g_autofree char *label = rl_call_entry_label(set, &entry);
        g_autoptr(RlCallList) inside = open_at(list, i);
        g_string_append_printf(out, "%s%s%s%s", i ? ", " : "", label,
                               rl_call_entry_continues(set, &entry) ? "+" : "", inside ? "(" : "");
        if (inside) {
            describe(out, set, inside);
            g_string_append_c(out, ')');
        }
    }
}

static void test_frames(void)
{
    static const struct {
        const char *calls, *hidden, *tree;
    } cases[] = {
        {"init@0 /@1 swap@1 /@2 a@2 /@3 a@3 /@4 swap@4 /@5 swap@5 /@6 quit@6 /@7", "",
         "Start-up(init, swap), Frame 1(2 × a(a, a), swap), Frame 2(swap), After the last frame(quit)"},
        {"main@0 tick@1 swap@1 /@2 nap@2 /@3 /@3 tick@3 swap@4 /@5 nap@5 /@6 /@6 /@7", "",
         "Start-up(main+(tick+(swap))), Frame 1(nap, tick+(swap)), After the last frame(nap)"},
        {"main@0 swap@1 /@2 swap@2 /@3 a@3 /@4 swap@4 /@5 /@6", "swap",
         "Start-up(main+), Frame 1, Frame 2(a)"},
    };
    for (gsize i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autoptr(RlCapture) source = capture_from(cases[i].calls);
        g_autoptr(RlFrames) frames = frames_at(source, "swap");
        g_auto(GStrv) hidden = g_strsplit(cases[i].hidden, " ", -1);
        g_autoptr(RlCapture) capture =
            rl_filter_apply(&(RlFilter){hidden, RL_NONE, RL_NONE}, source, NULL, NULL);
        const RlCallSet set = {capture, frames, .fold = TRUE};
        g_autoptr(RlCallList) top = rl_call_list_new(&set, NULL, RL_NO_CALL);
        g_autoptr(GString) tree = g_string_new(NULL);
        describe(tree, &set, top);
        g_assert_cmpstr(tree->str, ==, cases[i].tree);
    }
}

static void test_many_frames(void)
{
    Database database = {g_string_new(NULL), FALSE};
    guint64 tick = T0;
    put_define(&database, "swap", 1, tick);
    for (guint frame = 1; frame <= 100000; frame++) {
        put_leave(&database, tick += frame == 99002 ? 50 * RL_MS : RL_MS);
        put_enter(&database, 1, tick);
    }
    put_leave(&database, tick + RL_MS);
    g_autoptr(GString) bytes = database.bytes;
    g_autoptr(RlCapture) capture = load_string(bytes);
    g_autoptr(RlFrames) frames = frames_at(capture, "swap");
    const RlCallSet set = {capture, .frames = frames};
    g_autoptr(RlCallList) top = rl_call_list_new(&set, NULL, RL_NO_CALL);
    g_assert_cmpuint(rl_call_list_find_frame(top, 99000), ==, 100);
    assert_label(&set, top, 100, "Frames 99,001 to 100,000");
    g_autoptr(RlCallList) inside = open_at(top, 100);
    assert_label(&set, inside, 0, "Frame 99,001");
    const RlCallEntry late = entry_at(inside, 0);
    const RlShortText duration = rl_call_entry_duration(&set, &late);
    g_assert_cmpstr(duration.text, ==, "50 ms");
    g_assert_cmpuint(descend(capture, top, (RlCallRef){.index = 54321}), ==, 2);
}

static void test_five_million_siblings(void)
{
    g_autoptr(RlCapture) capture = rl_simulate(
        &(RlSimulation){.shape = RL_SHAPE_WIDE, .seed = 1, .calls = 5000001, .tick_ns = RL_MS},
        NULL);
    g_autoptr(RlCallList) top = new_list(capture, NULL, FALSE, FALSE);
    g_autoptr(RlCallList) groups = open_at(top, 0);
    assert_label(&(RlCallSet){.capture = capture}, groups, 4999, "Calls 4,999,001 to 5,000,000");
    g_assert_cmpuint(descend(capture, top, (RlCallRef){0, 1, 4321987}), ==, 2);
}

static void test_tracks_and_repeats(void)
{
    g_autoptr(RlCapture) capture = load_text(
        "a-1 [0] 1.0: 0: B|1|x\nb-2 [0] 1.1: 0: B|1|y\nb-2 [0] 1.2: 0: E\nb-2 [0] 1.3: 0: B|1|y\n");
    const RlCallSet set = {capture, .fold = TRUE};
    g_autoptr(RlCallList) top = rl_call_list_new(&set, (const guint32[]){1, 0}, RL_NO_CALL);
    g_autoptr(RlCallList) calls = open_at(top, 0);
    assert_label(&set, top, 0, "b (2)");
    assert_label(&set, calls, 0, "2 × y");
    g_assert_cmpuint(descend(capture, top, (RlCallRef){1, 0, 1}), ==, 2);
}

static void test_column_times(void)
{
    static const struct {
        gint64 end_ns, ns, spacing_ns;
        const char *text;
    } cases[] = {
        {4 * RL_SECOND, 643409445, 16 * RL_MS, "643 ms"},
        {4 * RL_SECOND, 3643500350, G_MAXINT64, "3,644 ms"},
        {4 * RL_SECOND, 643409445, 90905, "643.41 ms"},
        {4 * RL_SECOND, 643500350, 90905, "643.50 ms"},
        {4 * RL_SECOND, 999847, 999847, "1 ms"},
        {4 * RL_SECOND, 5, 1, "0.000005 ms"},
        {60 * RL_SECOND, 1999 * RL_MS, 16 * RL_MS, "2.00 s"},
        {500, 40, 1, "40 ns"},
    };
    for (gsize i = 0; i < G_N_ELEMENTS(cases); i++) {
        const RlShortText text = rl_column_time_text(&(RlFacts){.end_ns = cases[i].end_ns},
                                                     cases[i].ns, cases[i].spacing_ns);
        g_assert_cmpstr(text.text, ==, cases[i].text);
    }
}

int main(int argc, char **argv)
{
    test_init(&argc, &argv);
    test_add_property("/call-list/every-call-once", check_every_call_once, 40);
    g_test_add_func("/call-list/five-million-siblings", test_five_million_siblings);
    g_test_add_func("/call-list/tracks-and-repeats", test_tracks_and_repeats);
    g_test_add_func("/call-list/frames", test_frames);
    g_test_add_func("/call-list/many-frames", test_many_frames);
    g_test_add_func("/call-list/column-times", test_column_times);
    return g_test_run();
}
