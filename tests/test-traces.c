#include "support.h"

/* Single quotes stand for double ones. */
static RlCapture *load_json(const char *text)
{
    g_autofree char *json = g_strdelimit(g_strdup(text), "'", '"');
    return load_text(json);
}

static void assert_json(const char *text, gint64 unit, const char *calls, const char *notices)
{
    g_autoptr(RlCapture) capture = load_json(text);
    assert_outline(capture, unit, calls);
    assert_notices(capture, notices);
}

static void test_times(void)
{
    assert_json(
        "{'displayTimeUnit':'ms','traceEvents':[{'ph':'X','name':'a','ts':'1700000000000000.001','dur':0.002},"
        "{'ph':'X','name':'b','ts':1700000000000000.004,'dur':'1e0'}]}",
        1, "a[0,2]b[3,1003]", "");
    assert_json(
        "[{'ph':'B','name':'a','ts':1700000000000000001},{'ph':'E','ts':1700000000000000004}]",
        RL_US, "a[0,3]", "time-shifted=1");
    assert_json(
        "[{'ph':'X','name':'a','ts':-5,'dur':7},{'ph':'X','name':'b','dur':1},{'ph':'X','name':'c','ts':1,'dur':-4}]",
        RL_US, "a[0,7]", "bad-event=2");
}

static void test_nesting(void)
{
    assert_json(
        "[{'ph':'X','name':'b','ts':0,'dur':1},{'ph':'X','name':'a','ts':0,'dur':2},{'ph':'X','name':'z','ts':0,'dur':0}]",
        RL_US, "a[0,2]{b[0,1]{z[0,0]}}", "");
    assert_json(
        "[{'ph':'E','ts':9},{'ph':'B','name':'a','ts':0},{'ph':'E','name':'c','ts':2},{'ph':'B','name':'c','ts':2},{'ph':'E','ts':10}]",
        RL_US, "a[0,9]{c[2,2]}", "surplus-exit=1");
    assert_json(
        "[{'ph':'B','name':'a','ts':0},{'ph':'E','name':'a','ts':1},{'ph':'B','name':'a','ts':1},{'ph':'E','name':'x','ts':2}]",
        RL_US, "a[0,1]a[1,2]", "");
    assert_json(
        "[{'ph':'X','name':'a','ts':0,'dur':5},{'ph':'X','ts':1},{'ph':'B','name':'b','ts':6},{'ph':'i','name':'i','ts':8}]",
        RL_US, "a[0,5]{(unnamed)[1,5]!}b[6,8]!", "");
    assert_json(
        "[{'ph':'X','name':'a','ts':0,'dur':10},{'ph':'B','name':'b','ts':5},{'ph':'E','ts':15}]",
        RL_US, "a[0,10] | b[5,15]", "overlap=1");
}

static void test_tracks_and_extras(void)
{
    g_autoptr(RlCapture) capture = load_json(
        "[{'ph':'M','name':'thread_name','pid':'p','tid':18446744073709551615,'args':{'name':'render'}},"
        "{'ph':'B','name':'a','pid':'p','tid':18446744073709551615,'ts':0,'args':{'n':[1,{'k':null}],'ts':'x'}},"
        "{'ph':'E','pid':'p','tid':18446744073709551615,'ts':4,'args':{'r':true}},"
        "{'ph':'b','name':'load','cat':'io','id':1,'pid':'p','ts':0},{'ph':'b','name':'load','cat':'io','id':2,'pid':'p','ts':1},"
        "{'ph':'e','name':'load','cat':'io','id':2,'pid':'p','ts':2},{'ph':'e','name':'load','cat':'io','id':1,'pid':'p','ts':3},"
        "{'ph':'C','name':'heap','pid':'p','ts':2,'args':{'used':7.5}},{'ph':'C','name':'heap','pid':'p','ts':1,'args':{'used':3}},{'ph':'s','ts':99,'id':1},{}]");
    assert_outline(capture, RL_US, "a[0,4] | load[0,3] | load[1,2]");
    assert_notices(capture, "not-shown=1");
    g_assert_cmpstr(rl_capture_track(capture, 0)->name, ==, "render (18446744073709551615)");
    g_assert_true(rl_capture_track(capture, 1)->async);
    g_assert_cmpstr(rl_call_args(capture, (RlCallSpot){0, 0}), ==,
                    "{\"n\": [1, {\"k\": null}], \"ts\": \"x\"} {\"r\": true}");
    const RlSeries *series = capture->facts->series->pdata[0];
    g_assert_cmpstr(series->name, ==, "heap used (p)");
    g_assert_cmpfloat(RL_ITEMS(&series->samples, RlSample)[1].value, ==, 7.5);
    g_assert_cmpint(capture->facts->end_ns, ==, 4000);
}

static void test_cut_anywhere(void)
{
    const char *json =
        "{\"traceEvents\":[{\"ph\":\"X\",\"name\":\"a\",\"ts\":0,\"dur\":1},{\"ph\":\"X\",\"name\":\"b\",\"ts\":2,\"dur\":15}]}";
    for (gsize length = (gsize)(strchr(json, '}') - json) + 1; length < strlen(json); length++) {
        g_autoptr(RlCapture) capture = load_data(json, length, NULL);
        assert_outline(capture, RL_US, length >= strlen(json) - 2 ? "a[0,1]b[2,17]" : "a[0,1]");
        assert_notices(capture, "cut-short=1");
    }
    assert_json("[{'ph':'X','name':'a','ts':0,'dur':1} oops {'ph':'X'}]", RL_US, "a[0,1]",
                "bad-syntax=1");
    assert_refused("{\"traceEvents\":[]}", 18, "nothing to show");
}

static GString *export_chrome(const RlCapture *capture, gboolean spread)
{
    const RlRange whole = rl_range_whole(capture);
    RlOutput *output = open_output();
    rl_write_chrome(output, capture, &whole, spread, NULL);
    return finish_output(output);
}

static void check_round_trip(GRand *random)
{
    g_autoptr(Naive) naive = naive_new(random, 300);
    g_autoptr(GString) json = export_chrome(naive->capture, FALSE);
    g_autoptr(RlCapture) again = load_string(json);
    assert_same_calls(again, naive->capture);
    assert_notices(again, "");
}

static void test_spread_export(void)
{
    g_autoptr(RlCapture) capture = capture_from("a@0 b@0 /@0 /@0 c@1 /@1");
    g_autoptr(GString) json = export_chrome(capture, TRUE);
    g_autoptr(RlCapture) spread = load_string(json);
    assert_outline(spread, RL_US, "a[0,750]{b[250,500]}c[1000,1500]");
    assert_contains(rl_capture_track(spread, 0)->name, "spread times");
}

/* Whatever their order and overlap, whole spans keep their true times, also through an export. */
static void check_random_spans(GRand *random)
{
    g_autoptr(GString) json = g_string_new("[");
    guint starts[40], lengths[40];
    for (guint i = 0; i < G_N_ELEMENTS(starts); i++)
        g_string_append_printf(json, "{'ph':'X','tid':%u,'name':'%u','ts':%u,'dur':%u},", i % 2, i,
                               starts[i] = pick(random, 30), lengths[i] = pick(random, 12));
    g_autoptr(RlCapture) capture = load_json(g_string_append(json, "{}]")->str);
    g_assert_cmpuint(capture->n_calls, ==, G_N_ELEMENTS(starts));
    for (guint32 track = 0; track < capture->tracks->len; track++) {
        for (guint32 record = 0; record < rl_capture_track(capture, track)->n_records; record++) {
            const RlCallRef call = rl_call_at_record(capture, track, record);
            const guint64 i = g_ascii_strtoull(rl_call_name(capture, call), NULL, 10);
            g_assert_cmpint(rl_call_start(capture, call), ==, starts[i] * RL_US);
            g_assert_cmpint(rl_siblings_span(capture, (RlSiblings){call, 1}), ==,
                            lengths[i] * RL_US);
        }
    }
    g_autoptr(GString) exported = export_chrome(capture, FALSE);
    g_autoptr(RlCapture) again = load_string(exported);
    assert_same_calls(again, capture);
}

static void test_ftrace(void)
{
    g_autoptr(RlCapture) capture = load_text(
        "TRACE:\n# tracer: nop\n"
        "  <idle>-0     [001] d..2  0.5: sched_switch: prev_comm=x next_comm=real name next_pid=19 next_prio=120\n"
        " irq/3-A: [1] s-12  (   10) [000] ...1  7.000001: tracing_mark_write: B|10|draw|more\r\n"
        "   <...>-19 (-----) [001] d...1. 7.000002: tracing_mark_write: B|10|wait\n"
        "   <...>-19 [001] 7.000003: 0: S|10|load|5\n"
        "   <...>-19 [001] 7.000004: 0: E|10\n"
        "CPU:1 [LOST 3 EVENTS]\n"
        " irq/3-A: [1] s-12 [000] 7.000005: 0: C|10|queue|-4\n"
        " irq/3-A: [1] s-12 [000] 7.000006: 0: F|10|load|5\n"
        " irq/3-A: [1] s-12 [000] 7.000007: 0: E\n"
        "   dummy-0000  [000] 0.0: 0: trace_event_clock_sync: parent_ts=0.0\n");
    assert_outline(capture, RL_US, "draw|more[0,6] | wait[1,3] | load[2,5]");
    assert_notices(capture, "not-shown=1 lost-events=1");
    g_assert_cmpstr(rl_capture_track(capture, 0)->name, ==, "irq/3-A: [1] s (12)");
    g_assert_cmpstr(rl_capture_track(capture, 1)->name, ==, "real name (19)");
    g_assert_cmpfloat(((const RlSeries *)capture->facts->series->pdata[0])->lowest, ==, -4);
}

int main(int argc, char **argv)
{
    test_init(&argc, &argv);
    g_test_add_func("/chrome/times", test_times);
    g_test_add_func("/chrome/nesting", test_nesting);
    g_test_add_func("/chrome/tracks-and-extras", test_tracks_and_extras);
    g_test_add_func("/chrome/cut-anywhere", test_cut_anywhere);
    test_add_property("/chrome/round-trip", check_round_trip, 100);
    g_test_add_func("/chrome/spread-export", test_spread_export);
    test_add_property("/chrome/random-spans", check_random_spans, 100);
    g_test_add_func("/ftrace/markers", test_ftrace);
    return g_test_run();
}
