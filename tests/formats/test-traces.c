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
    g_autofree char *args = rl_call_args(capture, (RlCallRecord){0, 0});
    g_assert_cmpstr(args, ==, "{\"n\": [1, {\"k\": null}], \"ts\": \"x\"} {\"r\": true}");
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
        assert_notices(capture, "trace-cut=1");
    }
}

static void test_no_events(void)
{
    static const char *const texts[] = {"[]", " [\n]\n", "{\"traceEvents\":[]}"};
    for (gsize i = 0; i < G_N_ELEMENTS(texts); i++)
        assert_refused(texts[i], strlen(texts[i]), "holds no events");
}

#define CALL_A "{'ph':'X','name':'a','ts':0,'dur':1}"
#define CALL_B "{'ph':'X','name':'b','ts':2,'dur':1}"

static void test_punctuation(void)
{
    static const char *const texts[] = {
        "[," CALL_A "," CALL_B "]",
        "[" CALL_A ",," CALL_B ",\n]",
        "[" CALL_A "," CALL_B ",\n",
        "[" CALL_A "\n" CALL_B,
        CALL_A "\n" CALL_B "\n",
        CALL_A ",\r\n" CALL_B ",\r\n",
        "[" CALL_A "]\n[" CALL_B "]",
        "{'traceEvents':[" CALL_A "," CALL_B ",],'otherData':{'name':'x'}}",
    };
    for (gsize i = 0; i < G_N_ELEMENTS(texts); i++)
        assert_json(texts[i], RL_US, "a[0,1]b[2,3]", "");
    assert_json("[" CALL_A ",{'ph':'X','na", RL_US, "a[0,1]", "trace-cut=1");
}

static void test_bad_token(void)
{
    static const char *const broken[] = {
        "{'ph':'X','name':'operator'' _ms','ts':1,'dur':1}",
        "{'ph':'C','name':'load','ts':1,'args':{'gpu':nan}}",
        "{'ph':'X','name':'x','ts':1,'dur':1,'args':{'s':'\1','in':[{'name':'n'},{'k':{'ts':1}}]}}",
        "{'args':{'s':'\\q'},'ph':'X','name':'x','ts':1,'dur':1}",
        "{'ph':'X','ts':1,'dur':1,'name':'x}",
        "{'ph':'X','ts':1,'dur':1",
        "oops",
    };
    /* The padding carries the fault across the end of the first window. */
    for (gsize i = 0; i < G_N_ELEMENTS(broken); i++) {
        for (int padding = 0; padding < 256 * 1024; padding += padding ? 1 : 256 * 1024 - 160) {
            g_autofree char *array =
                g_strdup_printf("[" CALL_A ",%*s%s," CALL_B "]", padding, "", broken[i]);
            assert_json(array, RL_US, "a[0,1]b[2,3]", "bad-syntax=1");
        }
        g_autofree char *object = g_strdup_printf("{'traceEvents':[%s,\n" CALL_A "," CALL_B
                                                  ",%s\n],'metadata':{'name':'m'}}",
                                                  broken[i], broken[i]);
        assert_json(object, RL_US, "a[0,1]b[2,3]", "bad-syntax=2");
    }
}

static void test_broken_edges(void)
{
    assert_json(
        "[{'ts':0,'ph':'B','pid':1,'name':'a','args':{'s':'\1'}},{'ts':1,'ph':'E','pid':1,'name':'a','args':{'r':inf}},"
        "{'ts':2,'ph':'X','pid':1,'name':'b','dur':1}]",
        RL_US, "a[0,1]b[2,3]", "bad-syntax=2");
    assert_json(
        "[{'ts':0,'ph':'B','name':'a'},{'ts':1,'ph':'B','name':'b'},{'ts':2#,'ph':'E','name':'b'},{'ts':3,'ph':'E','name':'a'},"
        "{'ts':3,'ph':'B','name':'c'},{'ts':4,'ph':'E','name':'c'}]",
        RL_US, "a[0,3]{b[1,3]!}c[3,4]", "bad-syntax=1");
}

static void test_broken_args(void)
{
    assert_json("[{'ph':'b','id':1,'name':'req','ts':0,'pid':1,'args':{'raw':'a\n'}},\n"
                "{'ph':'e','id':1,'name':'req','ts':4,'pid':1,'args':{'raw':'a\n'}},\n"
                "{'ph':'X','name':'late','ts':0,'pid':1,'args':{'raw':'a\n'},'dur':9},\n"
                "{'ph':'X','name':'draw','ts':0,'dur':9,'pid':1,'args':{'raw':'a\n'}}]",
                RL_US, "draw[0,9] | req[0,4]", "bad-syntax=4");
}

static void test_lost_end(void)
{
    assert_json(
        "[{'ts':0,'ph':'B','name':'a'},{'ts':1,'ph':'B','name':'b'},{'ts':3,'ph':'E','name':'a'},"
        "{'ts':4,'ph':'B','name':'c'},{'ts':90,'ph':'E','name':'c'}]",
        RL_US, "a[0,3]{b[1,3]!}c[4,90]", "lost-exit=1");
    /* One end that names nothing must not hide those that are lost. */
    assert_json(
        "[{'ts':0,'ph':'B','name':'a'},{'ts':1,'ph':'B','name':'b'},{'ts':2,'ph':'E','name':'x'},{'ts':3,'ph':'E','name':'a'},"
        "{'ts':4,'ph':'B','name':'a'},{'ts':5,'ph':'B','name':'b'},{'ts':6,'ph':'E','name':'a'}]",
        RL_US, "a[0,3]{b[1,3]!}a[4,6]{b[5,6]!}", "lost-exit=2 lost-beginning=1");
    assert_json("[" CALL_A
                ",{'ph':'M','name':'trace_buffer_overflowed','args':{'overflowed_at_ts':1}}]",
                RL_US, "a[0,1]", "buffer-full=1");
}

static void test_late_events(void)
{
    g_autofree char *json = g_strdup_printf(
        "{'metadata':{'sourceMaps':'%*s'},'traceEvents':[" CALL_A "]}", 300 * 1024, "");
    assert_json(json, RL_US, "a[0,1]", "");
}

/* As `uftrace dump --chrome` writes it: a sleep has both edges, a pre-emption only its end. */
static void test_preemption(void)
{
    g_autoptr(GString) json = g_string_new(
        "[{'ts':0,'ph':'B','pid':1,'name':'main'},{'ts':1,'ph':'B','pid':1,'name':'linux:schedule'},"
        "{'ts':2,'ph':'B','pid':1,'tid':2,'name':'work'},{'ts':3,'ph':'E','pid':1,'name':'linux:schedule'},");
    for (guint i = 0; i < 3000; i++)
        g_string_append_printf(json, "{'ts':%u,'ph':'E','pid':1,'tid':%u,'name':'linux:schedule'},",
                               4 + i, 1 + i % 2);
    g_string_append(json, "{'ts':4000,'ph':'E','pid':1,'tid':2,'name':'work'},"
                          "{'ts':5000,'ph':'E','pid':1,'name':'main'}]");
    g_autoptr(RlCapture) capture = load_json(json->str);
    assert_outline(capture, RL_US, "main[0,5000]{linux:schedule[1,3]} | work[2,4000]");
    assert_notices(capture, "stray-end=3000");
    g_assert_cmpstr(capture->facts->notices[RL_NOTICE_STRAY_END].detail, ==, "linux:schedule");
}

static void test_stray_ends(void)
{
    assert_json(
        "[{'ts':0,'ph':'B','name':'a'},{'ts':1,'ph':'E','name':'x'},{'ts':2,'ph':'E','name':'x'},{'ts':3,'ph':'E','name':'a'}]",
        RL_US, "a[0,3]", "lost-beginning=2");
    assert_json(
        "[{'ts':0,'ph':'B','name':'a'},{'ts':1,'ph':'B','name':'b'},{'ts':2,'ph':'E','name':'end'},{'ts':3,'ph':'E','name':'end'}]",
        RL_US, "a[0,3]{b[1,2]}", "");
    assert_json(
        "[{'ts':0,'ph':'B','name':'a'},{'ts':1,'ph':'B','name':'b in full'},{'ts':2,'ph':'E','name':'b'},{'ts':3,'ph':'B','name':'c'},"
        "{'ts':4,'ph':'E','name':'c'},{'ts':5,'ph':'E','name':'a'}]",
        RL_US, "a[0,5]{b in full[1,2]c[3,4]}", "");
}

static void test_equal_spans(void)
{
    assert_json(
        "[{'ph':'X','name':'in','ts':5,'dur':9},{'ph':'X','name':'out','ts':5,'dur':9},{'ph':'X','name':'root','ts':0,'dur':20}]",
        RL_US, "root[0,20]{out[5,14]{in[5,14]}}", "");
    assert_json(
        "[{'ph':'X','name':'root','ts':0,'dur':20},{'ph':'X','name':'out','ts':5,'dur':9},{'ph':'X','name':'in','ts':5,'dur':9}]",
        RL_US, "root[0,20]{out[5,14]{in[5,14]}}", "");
}

static void test_rounding(void)
{
    assert_json(
        "[{'ph':'X','name':'a','ts':0,'dur':0.101},{'ph':'X','name':'b','ts':0.1,'dur':0.1},{'ph':'X','name':'c','ts':0.15,'dur':0.051}]",
        1, "a[0,100]b[100,200]{c[150,200]}", "");
    assert_json(
        "[{'ph':'X','name':'a','ts':0,'dur':0.102},{'ph':'X','name':'b','ts':0.1,'dur':0.1}]", 1,
        "a[0,102] | b[100,200]", "overlap=1");
}

static void test_async_identity(void)
{
    assert_json(
        "[{'ph':'b','id':1,'name':'r','pid':1,'ts':0},{'ph':'e','id':1,'name':'r','pid':2,'ts':1}]",
        RL_US, "r[0,1]", "");
    assert_json(
        "[{'ph':'S','id2':{'local':1},'name':'r','pid':1,'ts':0},{'ph':'S','id2':{'local':1},'name':'r','pid':2,'ts':1},"
        "{'ph':'F','id2':{'local':1},'name':'r','pid':1,'ts':2},{'ph':'F','id2':{'local':1},'name':'r','pid':2,'ts':9}]",
        RL_US, "r[0,2] | r[1,9]", "");
    assert_json(
        "[{'ph':'b','id':1,'scope':'A','name':'r','ts':0},{'ph':'b','id':1,'scope':'B','name':'r','ts':1},"
        "{'ph':'e','id':1,'scope':'A','name':'r','ts':2},{'ph':'e','id':1,'scope':'B','name':'r','ts':9}]",
        RL_US, "r[0,2] | r[1,9]", "");
}

static void test_many_in_flight(void)
{
    const guint spans = 300000, in_flight = 200;
    g_autoptr(GString) json = g_string_new("[");
    for (guint i = 0; i < spans; i++)
        g_string_append_printf(json, "{'ph':'b','id':%u,'ts':%u},{'ph':'e','id':%u,'ts':%u},", i, i,
                               i, i + in_flight);
    g_autoptr(RlCapture) capture = load_json(json->str);
    g_assert_cmpuint(capture->n_calls, ==, spans);
    g_assert_cmpuint(capture->n_ranks, ==, 1);
    g_assert_cmpuint(capture->tracks->len, ==, in_flight);
}

static void test_marks(void)
{
    g_autoptr(RlCapture) capture = load_json(
        "[" CALL_A ",{'ph':'R','name':'paint','ts':1},{'ph':'n','id':1,'name':'step','ts':1}]");
    assert_notices(capture, "");
    g_assert_cmpuint(rl_capture_track(capture, 0)->instants.length, ==, 1);
    g_assert_cmpuint(rl_capture_track(capture, 1)->instants.length, ==, 1);
    g_assert_true(rl_capture_track(capture, 1)->async);
}

static void test_system_events(void)
{
    g_autoptr(RlCapture) capture = load_json(
        "{'traceEvents':[{'ph':'B','name':'a','tid':7,'ts':0}],'systemTraceEvents':'CPU:0 [LOST 2 EVENTS]\\n"
        " demo-7 [000] 0.000002: tracing_mark_write: B|7|draw\\n demo-7 [000] 0.000005: tracing_mark_write: E|7\\n'}");
    assert_outline(capture, RL_US, "a[0,5]! | draw[2,5]");
    g_assert_cmpstr(rl_capture_track(capture, 1)->name, ==, "demo (7)");
    assert_json("{'traceEvents':[" CALL_A "],'systemTraceEvents':{'name':'ETW','content':[]}}",
                RL_US, "a[0,1]", "not-shown=1");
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

static void test_export_marks(void)
{
    g_autoptr(RlCapture) measured = capture_from("a@0 /@1");
    g_autoptr(RlCapture) listing = load_text("                    0:    a()\n"
                                             "                   10:    |-- b()\n"
                                             "                   20:    c()\n");
    const RlCapture *const captures[] = {measured, listing};
    for (gsize i = 0; i < G_N_ELEMENTS(captures); i++) {
        g_autoptr(GString) json = export_chrome(captures[i], FALSE);
        assert_contains(json->str, "\"ph\":\"E\",\"pid\":1,\"tid\":1,\"name\":\"a\"}");
        g_autoptr(RlCapture) again = load_string(json);
        g_assert_cmpint(again->facts->estimated, ==, captures[i] == listing);
    }
}

static void test_spread_export(void)
{
    g_autoptr(RlCapture) capture = capture_from("a@0 b@0 /@0 /@0 c@1 /@1");
    g_autoptr(GString) json = export_chrome(capture, TRUE);
    g_autoptr(RlCapture) spread = load_string(json);
    assert_outline(spread, RL_MS, "a[0,0]{b[0,0]}c[1,1]");
    for (guint32 record = 0; record < 6; record++)
        g_assert_cmpint(rl_track_tick(rl_capture_track(spread, 0), record), ==,
                        T0 + (gint64)rl_spread_position(capture, 0, record));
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

/* What is shown for a call with these arguments, which begin after `padding` spaces. */
static char *shown_args(int padding, const char *args)
{
    g_autofree char *json =
        g_strdup_printf("[{'ph':'X','name':'a',%*s'args':%s,'ts':0,'dur':1}]", padding, "", args);
    g_autoptr(RlCapture) capture = load_json(json);
    assert_outline(capture, RL_US, "a[0,1]");
    assert_notices(capture, "");
    return rl_call_args(capture, (RlCallRecord){0, 0});
}

static void assert_args(int padding, const char *args, const char *expected)
{
    g_autofree char *shown = shown_args(padding, args);
    g_assert_cmpstr(shown, ==, expected);
}

static void test_args_are_safe_text(void)
{
    assert_args(0, "{\n\t'\\u0416' : [ 1e3,\r\n'\\u001b[2J\xff\\u0000\\u202e\\'' ] }",
                "{\"Ж\": [1e3, \"\\\\x1b[2J\\\\xff\\\\x00\\\\xe2\\\\x80\\\\xae\\\"\"]}");
    assert_args(0, "[{},'}']", "[{}, \"}\"]");
    assert_args(0, "{ \n }", NULL);
    assert_args(0, "'stripped'", NULL);
}

static void test_args_across_reads(void)
{
    for (int before = 0; before < 50; before++) {
        assert_args((256 << 10) - before, "{'k':['v',12]}", "{\"k\": [\"v\", 12]}");
        assert_args((1 << 20) - before, "{  }", NULL);
    }
}

static void test_long_args(void)
{
    static const char *const pieces[][2] = {{"x", "xx"}, {"\\u0416", "ЖЖ"}, {"\\\\", "\\\\"}};
    for (gsize piece = 0; piece < G_N_ELEMENTS(pieces); piece++) {
        for (int shift = 0; shift < 6; shift++) {
            g_autoptr(GString) args = g_string_new(NULL);
            g_string_printf(args, "{%*s'k':'", shift, "");
            while (args->len < 300000)
                g_string_append(args, pieces[piece][0]);
            g_autofree char *shown = shown_args(0, g_string_append(args, "'}")->str);
            g_assert_true(g_str_has_prefix(shown, "{\"k\": \""));
            assert_contains(shown, pieces[piece][1]);
            g_assert_true(g_str_has_suffix(shown, "\"…"));
            g_assert_cmpuint(strlen(shown), <, 9000);
        }
    }
}

/* Each end comes long after its beginning, or for odd ids before it, as another thread's would. */
static void test_many_async_families(void)
{
    const guint count = 5000;
    g_autoptr(GString) json = g_string_new("[");
    for (guint i = 0; i < 2 * count; i++) {
        const guint id = i % count, ends = (i / count + id) % 2;
        g_string_append_printf(json, "{'ph':'%c','name':'a','id':%u,'ts':%u,'args':{'n':%u}},",
                               "be"[ends], id, 2 * id + ends, id + ends * (id % 3));
    }
    g_autoptr(RlCapture) capture = load_json(g_string_append(json, "{}]")->str);
    assert_notices(capture, "");
    g_assert_cmpuint(rl_capture_track(capture, 0)->n_records, ==, 2 * (gsize)count);
    for (guint id = 0; id < count; id++) {
        g_autofree char *args = rl_call_args(capture, (RlCallRecord){0, 2 * id});
        g_autofree char *expected =
            id % 3 ? g_strdup_printf("{\"n\": %u} {\"n\": %u}", id, id + id % 3)
                   : g_strdup_printf("{\"n\": %u}", id);
        g_assert_cmpstr(args, ==, expected);
    }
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
    g_test_add_func("/chrome/no-events", test_no_events);
    g_test_add_func("/chrome/punctuation", test_punctuation);
    g_test_add_func("/chrome/bad-token", test_bad_token);
    g_test_add_func("/chrome/broken-edges", test_broken_edges);
    g_test_add_func("/chrome/broken-args", test_broken_args);
    g_test_add_func("/chrome/lost-end", test_lost_end);
    g_test_add_func("/chrome/late-events", test_late_events);
    g_test_add_func("/chrome/preemption", test_preemption);
    g_test_add_func("/chrome/stray-ends", test_stray_ends);
    g_test_add_func("/chrome/equal-spans", test_equal_spans);
    g_test_add_func("/chrome/rounding", test_rounding);
    g_test_add_func("/chrome/async-identity", test_async_identity);
    g_test_add_func("/chrome/many-in-flight", test_many_in_flight);
    g_test_add_func("/chrome/many-async-families", test_many_async_families);
    g_test_add_func("/chrome/args-are-safe-text", test_args_are_safe_text);
    g_test_add_func("/chrome/args-across-reads", test_args_across_reads);
    g_test_add_func("/chrome/long-args", test_long_args);
    g_test_add_func("/chrome/marks", test_marks);
    g_test_add_func("/chrome/system-events", test_system_events);
    g_test_add_func("/chrome/export-marks", test_export_marks);
    return g_test_run();
}
