#include "simulate.h"
#include "support.h"
#include "widgets/call-list.h"

/* Opens rows from the top down to `call`, as the tree does, and returns how many it opened. */
static guint descend(RlCallList *top, RlCallRef call)
{
    g_autoptr(RlCallList) list = g_object_ref(top);
    for (guint depth = 0;; depth++) {
        g_assert_cmpuint(g_list_model_get_n_items(G_LIST_MODEL(list)), <=, RL_MAX_SIBLING_ROWS);
        g_autoptr(RlCallRow) row =
            g_list_model_get_item(G_LIST_MODEL(list), rl_call_list_find(list, call));
        if (row->kind == RL_ROW_CALL && rl_call_equal(row->calls.first, call))
            return depth;
        g_object_unref(list);
        list = rl_call_list_open(top, row);
    }
}

/* NOLINTNEXTLINE(misc-no-recursion): the captures here are shallow */
static void collect_calls(RlCallList *list, GArray *calls)
{
    for (guint i = 0; i < g_list_model_get_n_items(G_LIST_MODEL(list)); i++) {
        g_autoptr(RlCallRow) row = g_list_model_get_item(G_LIST_MODEL(list), i);
        g_autoptr(RlCallList) inside = rl_call_list_open(list, row);
        if (row->kind == RL_ROW_CALL)
            g_array_append_val(calls, row->calls.first);
        if (inside)
            collect_calls(inside, calls);
    }
}

static void check_every_call_once(GRand *random)
{
    g_autoptr(Naive) naive = naive_new(random, pick(random, 6) ? 300 : 30000);
    g_autoptr(RlCallList) list = rl_call_list_new(naive->capture, RL_NO_CALL,
                                                  g_rand_boolean(random), g_rand_boolean(random));
    g_autoptr(GArray) calls = g_array_new(FALSE, FALSE, sizeof(RlCallRef));
    collect_calls(list, calls);
    g_assert_cmpuint(calls->len, ==, naive->calls->len);
    for (guint i = 0; i < calls->len; i++)
        g_assert_cmpuint(rl_capture_call(naive->capture, g_array_index(calls, RlCallRef, i))->enter,
                         ==, NAIVE_CALL(naive, i)->enter);
    for (guint i = 0; i < 30; i++)
        descend(list, g_array_index(calls, RlCallRef, pick(random, calls->len)));
}

static void test_five_million_siblings(void)
{
    g_autoptr(RlCapture) capture = rl_simulate(
        &(RlSimulation){.shape = RL_SHAPE_WIDE, .seed = 1, .calls = 5000001, .tick_ns = RL_MS},
        NULL);
    g_autoptr(RlCallList) top = rl_call_list_new(capture, RL_NO_CALL, FALSE, FALSE);
    g_autoptr(RlCallRow) parent = g_list_model_get_item(G_LIST_MODEL(top), 0);
    g_autoptr(RlCallList) groups = rl_call_list_open(top, parent);
    g_autoptr(RlCallRow) last = g_list_model_get_item(G_LIST_MODEL(groups), 4999);
    g_autofree char *label = rl_call_list_label(top, last);
    g_assert_cmpstr(label, ==, "Calls 4,999,001 to 5,000,000");
    g_assert_cmpuint(descend(top, (RlCallRef){0, 1, 4321987}), ==, 2);
}

static void test_tracks_and_repeats(void)
{
    g_autoptr(RlCapture) capture = load_text(
        "a-1 [0] 1.0: 0: B|1|x\nb-2 [0] 1.1: 0: B|1|y\nb-2 [0] 1.2: 0: E\nb-2 [0] 1.3: 0: B|1|y\n");
    g_autoptr(RlCallList) top = rl_call_list_new(capture, RL_NO_CALL, FALSE, TRUE);
    g_autoptr(RlCallRow) track = g_list_model_get_item(G_LIST_MODEL(top), 1);
    g_autoptr(RlCallList) calls = rl_call_list_open(top, track);
    g_autoptr(RlCallRow) repeat = g_list_model_get_item(G_LIST_MODEL(calls), 0);
    g_autofree char *track_label = rl_call_list_label(top, track);
    g_autofree char *repeat_label = rl_call_list_label(top, repeat);
    g_assert_cmpstr(track_label, ==, "b (2)");
    g_assert_cmpstr(repeat_label, ==, "2 × y");
    g_assert_cmpuint(descend(top, (RlCallRef){1, 0, 1}), ==, 2);
}

int main(int argc, char **argv)
{
    test_init(&argc, &argv);
    test_add_property("/call-list/every-call-once", check_every_call_once, 40);
    g_test_add_func("/call-list/five-million-siblings", test_five_million_siblings);
    g_test_add_func("/call-list/tracks-and-repeats", test_tracks_and_repeats);
    return g_test_run();
}
