/* An export keeps the marks of damage and of estimates, or says that it drops them. */
#include "shell.h"

static RlCapture *through_json(const RlCapture *capture, RlRange range, gboolean spread)
{
    RlOutput *output = open_output();
    rl_write_chrome(output, capture, &range, spread, NULL);
    g_autoptr(GString) json = finish_output(output);
    return load_string(json);
}

/* Frames, with an unreadable stretch inside one of them if `damaged`. */
static GString *make_database(gboolean damaged)
{
    Database database = {.bytes = g_string_new(NULL)};
    put_define(&database, "draw", 1, T0);
    put_leave(&database, T0 + RL_MS);
    for (guint64 i = 1; i < 100; i++) {
        put_enter(&database, 1, T0 + 2 * i * RL_MS + i);
        if (damaged && i == 50) {
            put_enter(&database, 1, T0 + 2 * i * RL_MS + i);
            g_string_append(database.bytes, "################################");
        } else {
            put_leave(&database, T0 + (2 * i + 1) * RL_MS);
        }
    }
    return database.bytes;
}

/* JSON that is written with single quotes. */
static RlCapture *load_json(const char *text)
{
    g_autofree char *json = g_strdelimit(g_strdup(text), "'", '"');
    return load_text(json);
}

static guint32 only_mark(const RlArray *marks)
{
    g_assert_cmpuint(marks->length, ==, 1);
    return *RL_ITEMS(marks, guint32);
}

static void test_gaps(void)
{
    g_autoptr(GString) bytes = make_database(TRUE);
    g_autoptr(RlCapture) capture = load_string(bytes);
    g_autoptr(RlCapture) again = through_json(capture, rl_range_whole(capture), FALSE);
    assert_same_calls(again, capture);
    assert_notices(again, "garbage=1");
    g_assert_cmpuint(again->n_unfinished, >, 0);
    g_assert_cmpuint(only_mark(&rl_capture_track(again, 0)->gaps), ==,
                     only_mark(&rl_capture_track(capture, 0)->gaps));
    g_assert_cmpuint(rl_capture_track(again, 0)->instants.length, ==, 0);
}

static void test_marks_in_range(void)
{
    g_autoptr(RlCapture) capture = load_json(
        "[{'ph':'X','name':'a','ts':0,'dur':9},{'ph':'X','name':'b','ts':1,'dur':1},{'ph':'X','name':'c','ts':4,'dur':1},"
        "{'ph':'i','name':'rankline.flush','ts':1,'args':{'record':2}},"
        "{'ph':'i','name':'rankline.flush','ts':5,'args':{'record':4}}]");
    RlRange range = rl_range_whole(capture);
    range.from = rl_mark_before(capture, 0, 3);
    g_autoptr(RlCapture) again = through_json(capture, range, FALSE);
    assert_outline(again, RL_US, "a[0,5]{c[0,1]}");
    g_assert_cmpuint(only_mark(&rl_capture_track(again, 0)->flushes), ==, 2);
}

/* Nothing of a notice but its count is taken from the file, and no mark lies past the records. */
static void test_edited(void)
{
    g_autoptr(RlCapture) capture = load_json(
        "[{'ph':'M','name':'rankline.notice','args':{'<b>new</b>':99999999999999999999999}},"
        "{'ph':'X','name':'a','ts':0,'dur':9},{'ph':'i','name':'rankline.gap','ts':1,'args':{'record':3}}]");
    assert_notices(capture, "garbage=4294967295");
    g_assert_cmpstr(capture->facts->notices[RL_NOTICE_GARBAGE].detail, ==,
                    "in the capture that was exported");
    g_assert_cmpuint(rl_capture_track(capture, 0)->gaps.length, ==, 0);
}

static void write_databases(void)
{
    g_autoptr(GString) sound = make_database(FALSE);
    g_autoptr(GString) damaged = make_database(TRUE);
    g_free(test_path("sound", sound));
    g_free(test_path("damaged", damaged));
}

static void test_gate(void)
{
    write_databases();
    assert_prints(
        "rankline-cli export sound -o a.json && rankline-cli diff a.json a.json --fail-above 5",
        "draw");
    assert_fails(
        "rankline-cli export damaged -o b.json && rankline-cli export b.json -o c.json && rankline-cli diff a.json c.json --fail-above 5",
        1, "too damaged to judge. Unreadable stretches");
    /* The cut takes few frames here, but it could take all of a second thread. */
    assert_fails("head -c -20 a.json >cut.json; rankline-cli diff a.json cut.json --fail-above 5",
                 1, "too damaged to judge. Traces that end");
}

static void test_remarks(void)
{
    write_databases();
    const char *dropped =
        "drops the warnings about the capture, the marks of gaps, the marks of unfinished calls.";
    assert_prints("rankline-cli export damaged -o out.database 2>&1", dropped);
    assert_prints("rankline-cli export damaged -o out.folded 2>&1", dropped);
    assert_prints(
        "printf '%20s:    a()\\n' 0 10 20 >listing; rankline-cli export listing -o out.database 2>&1",
        "the marks of estimates");
    g_auto(Run) run = run_shell(
        "rankline-cli export sound -o out.database && rankline-cli export sound -o out.folded");
    g_assert_cmpint(run.status, ==, 0);
    g_assert_cmpstr(run.err, ==, "");
}

static void test_tracks(void)
{
    g_autoptr(RlCapture) capture = load_json(
        "[{'ph':'X','name':'a','pid':7,'tid':1,'ts':0,'dur':5},{'ph':'X','name':'open','pid':7,'tid':1,'ts':1},"
        "{'ph':'X','name':'b','pid':8,'tid':2,'ts':0,'dur':9},{'ph':'X','name':'c','pid':7,'tid':3,'ts':0,'dur':1},"
        "{'ph':'b','name':'d','pid':8,'id':1,'ts':2},{'ph':'e','name':'d','pid':8,'id':1,'ts':3}]");
    g_autoptr(RlCapture) again = through_json(capture, rl_range_whole(capture), FALSE);
    assert_outline(again, RL_US, "a[0,5]{open[1,5]!} | b[0,9] | c[0,1] | d[2,3]");
    g_assert_null(rl_call_args(again, (RlCallRecord){0, 1}));
    g_assert_cmpuint(rl_capture_track(again, 0)->process, ==, rl_capture_track(again, 2)->process);
    g_assert_cmpuint(rl_capture_track(again, 0)->process, !=, rl_capture_track(again, 1)->process);
    g_assert_false(rl_capture_track(again, 2)->async);
    g_assert_true(rl_capture_track(again, 3)->async);
}

static void test_spread(void)
{
    g_autoptr(RlCapture) capture = capture_from("a@0 b@0 /@0 b@0 /@0 b@0 /@0 /@0 c@1 /@1 c@2 /@2");
    g_autoptr(RlCapture) again = through_json(capture, rl_range_whole(capture), TRUE);
    g_assert_true(again->facts->estimated);
}

int main(int argc, char **argv)
{
    test_init(&argc, &argv);
    g_test_add_func("/exports/gaps", test_gaps);
    g_test_add_func("/exports/marks-in-range", test_marks_in_range);
    g_test_add_func("/exports/edited", test_edited);
    g_test_add_func("/exports/gate", test_gate);
    g_test_add_func("/exports/remarks", test_remarks);
    g_test_add_func("/exports/tracks", test_tracks);
    g_test_add_func("/exports/spread", test_spread);
    return g_test_run();
}
