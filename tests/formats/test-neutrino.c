/* QNX's traceprinter text: two real excerpts, and constructed traces for all that those lack. */
#include "found.h"
#include "shell.h"

#include <rankline/analysis/contrast.h>
#include <rankline/capture/filter.h>
#include <yajl/yajl_tree.h>

/* A cycle is a microsecond. */
#define HEADER                                                                                     \
    "TRACEPRINTER version 1.02\n  TRACE_CYCLES_PER_SEC:: 1000000\n         TRACE_CPU_NUM:: 2\n"
#define NAMES                                                                                      \
    "0 0 PROCESS :PROCCREATE_NAME ppid:1 pid:7 name:/bin/app;"                                     \
    "0 0 PROCESS :PROCCREATE_NAME ppid:1 pid:8 name:/sbin/disk;"

/* Appends events that are parted by semicolons. Each is its cycles after `start`, its CPU, and then
 * "STATE pid/tid", ">CALL", "<CALL" or else the rest of its line. */
static void put_events(GString *text, guint start, const char *script)
{
    g_auto(GStrv) events = g_strsplit(script, ";", 0);
    for (char **event = events; *event && **event; event++) {
        char *rest;
        const guint cycles = start + (guint)g_ascii_strtoull(*event, &rest, 0);
        const guint cpu = (guint)g_ascii_strtoull(rest, &rest, 10);
        g_auto(GStrv) words = g_strsplit_set(++rest, " /", 0);
        g_string_append_printf(text, "t:0x%08x CPU:%02u ", cycles, cpu);
        if (*rest == '>' || *rest == '<')
            g_string_append_printf(text, "KER_%s:%s/11\n", *rest == '>' ? "CALL" : "EXIT",
                                   rest + 1);
        else if (!strchr(rest, ':'))
            g_string_append_printf(text, "THREAD  :TH%s pid:%s tid:%s\n", words[0], words[1],
                                   words[2]);
        else
            g_string_append_printf(text, "%s\n", rest);
    }
}

static RlCapture *load_events(const char *script)
{
    g_autoptr(GString) text = g_string_new(HEADER);
    put_events(text, 0, script);
    return load_string(text);
}

static void assert_reads(const char *script, const char *calls, const char *notices)
{
    g_autoptr(RlCapture) capture = load_events(script);
    assert_outline(capture, RL_US, calls);
    assert_notices(capture, notices);
}

static char *read_sample(const char *name, const char *ending)
{
    g_autofree char *file = g_strconcat(name, ending, NULL);
    char *text = NULL;
    g_assert_true(g_file_get_contents(g_test_get_filename(G_TEST_DIST, "data", "qnx", file, NULL),
                                      &text, NULL, NULL));
    return text;
}

static yajl_val member(yajl_val object, const char *key)
{
    return yajl_tree_get(object, (const char *[]){key, NULL}, yajl_t_any);
}

/* The track of "pid/tid". */
static guint32 find_track(const RlCapture *capture, const char *thread)
{
    g_auto(GStrv) ids = g_strsplit(thread, "/", 2);
    g_autofree char *named = g_strdup_printf("(%s)", ids[1]),
                    *unnamed = g_strdup_printf("thread %s", ids[1]);
    for (guint32 number = 0; number < capture->tracks->len; number++) {
        const RlTrack *track = rl_capture_track(capture, number);
        if (track->process == g_str_hash(ids[0]) &&
            (g_str_has_suffix(track->name, named) || g_str_has_suffix(track->name, unnamed)))
            return number;
    }
    g_error("no track for %s", thread);
}

/* The time in a track's states whose names hold `part`; with no `part`, in its outermost calls. */
static gint64 time_in(const RlCapture *capture, guint32 number, const char *part)
{
    const RlTrack *track = rl_capture_track(capture, number);
    gint64 ns = 0;
    for (guint32 ordinal = 0; ordinal < track->n_records / 2; ordinal++) {
        const guint32 enter = rl_track_record_of_ordinal(track, ordinal);
        const char *name = rl_capture_function(capture, rl_track_function(track, ordinal));
        if (part ? g_str_has_prefix(name, "qnx:") && strstr(name, part)
                 : rl_track_depth(track, enter) == 0)
            ns += rl_call_duration(track, &(RlCall){enter, rl_track_find_leave(track, enter)});
    }
    return ns;
}

/* The samples' figures are rounded at other places than ours. */
static void assert_near(gint64 ns, yajl_val expected)
{
    g_assert_cmpint(ABS(ns - YAJL_GET_INTEGER(expected)), <=, 2);
}

static void check_states(const RlCapture *capture, guint32 track, yajl_val states)
{
    gint64 running = time_in(capture, track, NULL);
    for (gsize i = 0; i < states->u.object.len; i++) {
        const gint64 ns = time_in(capture, track, states->u.object.keys[i] + strlen("TH"));
        running -= ns;
        if (!g_str_equal(states->u.object.keys[i], "THRUNNING"))
            assert_near(ns, states->u.object.values[i]);
    }
    if (member(states, "THRUNNING"))
        assert_near(running, member(states, "THRUNNING"));
}

/* The outermost call of a thread at a time must be "NAME/number". */
static RlRange find_call(const RlCapture *capture, const char *thread, gint64 ns, const char *name)
{
    const guint32 number = find_track(capture, thread);
    const RlTrack *track = rl_capture_track(capture, number);
    g_autofree guint32 *enters = rl_track_find_enclosing(track, rl_track_find_tick(track, ns, 0));
    g_autofree char *bare = g_strndup(name, strcspn(name, "/"));
    g_assert_cmpstr(rl_capture_function(capture, rl_track_entered(track, enters[0])), ==, bare);
    return rl_track_range_of_call(capture, (RlCallRecord){number, enters[0]});
}

static void test_sample(gconstpointer name)
{
    g_autofree char *text = read_sample(name, ".txt"), *json = read_sample(name, ".expected.json");
    g_autoptr(RlCapture) capture = load_text(text);
    yajl_val expected = yajl_tree_parse(json, NULL, 0);
    yajl_val calls = member(expected, "calls"), open = member(expected, "unfinished"),
             states = member(expected, "states"), names = member(expected, "names");
    assert_notices(capture, "");
    assert_near(capture->facts->end_ns - capture->facts->start_ns, member(expected, "length"));
    g_assert_cmpuint(capture->tracks->len, ==, states->u.object.len);
    for (gsize i = 0; i < calls->u.array.len; i++) {
        yajl_val call = calls->u.array.values[i];
        const RlRange range = find_call(capture, member(call, "thread")->u.string,
                                        YAJL_GET_INTEGER(member(call, "start")) + RL_US,
                                        member(call, "call")->u.string);
        assert_near(range.from.ns, member(call, "start"));
        assert_near(rl_range_duration(&range), member(call, "length"));
    }
    for (gsize i = 0; i < open->u.object.len; i++)
        find_call(capture, open->u.object.keys[i], capture->facts->end_ns,
                  open->u.object.values[i]->u.string);
    for (gsize i = 0; i < states->u.object.len; i++)
        check_states(capture, find_track(capture, states->u.object.keys[i]),
                     states->u.object.values[i]);
    for (gsize i = 0; i < names->u.object.len; i++) {
        const char *id = names->u.object.keys[i];
        g_autofree char *thread = g_strconcat(id, strchr(id, '/') ? "" : "/1", NULL),
                        *base = g_path_get_basename(names->u.object.values[i]->u.string);
        assert_contains(rl_capture_track(capture, find_track(capture, thread))->name, base);
    }
    yajl_tree_free(expected);

    g_autoptr(GRegex) breaks = g_regex_new("\\s*\\n(?=\\s*[^t\\s]|\\s+t[^:])\\s*", 0, 0, NULL);
    const char *events = strstr(text, "t:0x");
    g_autofree char *joined = g_regex_replace_literal(breaks, events, -1, 0, " ", 0, NULL),
                    *one_line = g_strdup_printf("%.*s%s", (int)(events - text), text, joined);
    g_autoptr(RlCapture) same = load_text(one_line);
    assert_same_calls(same, capture);
}

static void test_the_real_reply_has_its_server(void)
{
    g_autofree char *text = read_sample("qnx8-message", ".txt");
    g_autoptr(RlCapture) capture = load_text(text);
    g_auto(RlRoles) roles = rl_roles_of(&capture->facts->functions);
    const RlRange send = find_call(capture, "679956/1", RL_MS, "MSG_SENDV");
    RlCallRecord waker;
    g_assert_true(rl_wait_find_waker(&(RlProfiler){capture, &roles, NULL},
                                     (RlCallRecord){send.from.track, send.from.record}, &waker,
                                     NULL));
    g_assert_cmpuint(waker.track, ==, find_track(capture, "65544/15"));
    g_assert_cmpstr(rl_call_name(capture, rl_call_from_record(capture, waker)), ==, "MSG_REPLYV");
    g_auto(Found) found = find_in(rl_capture_ref(capture));
    g_assert_cmpstr(((const RlFinding *)found.all->pdata[0])->text, ==,
                    "code of 65544/15 is 59% of the work: 894 µs in 3 calls.");
}

static void test_a_new_thread_preempts_the_last(void)
{
    assert_reads("0 0 RUNNING 7/1;1 0 RUNNING 7/1;2 0 RUNNING 7/2;3 0 READY 7/1;5 0 DEAD 7/2;"
                 "5 0 RUNNING 7/1;6 0 RECEIVE 7/1;6 0 RUNNING 1/1;8 0 RUNNING 7/1;9 0 DEAD 7/1",
                 "code of 7/1[0,6]{qnx:READY[2,5]}qnx:RECEIVE[6,8]code of 7/1[8,9] | "
                 "code of 7/2[2,5] | qnx:idle[6,8]qnx:idle READY[8,9]!",
                 "");
}

static void test_kernel_calls(void)
{
    assert_reads("0 0 RUNNING 7/1;1 0 <OLD;2 0 >A;3 0 >A;4 0 <A;5 0 >B;6 0 INT_CALL:B/11;7 0 >C;"
                 "8 0 >D;9 0 DEAD 7/1",
                 "code of 7/1[0,2]A[2,4]code of 7/1[4,5]B[5,6]code of 7/1[6,7]C[7,8]D[8,9]", "");
}

/* The second CPU's buffer comes first in the file. */
static void test_a_call_follows_its_thread(void)
{
    assert_reads(
        "5 1 RUNNING 7/1;6 1 <A;9 1 DEAD 7/1;"
        "0 0 RUNNING 7/1;1 0 >A;2 0 SEM 7/1;2 0 RUNNING 7/2;4 0 READY 7/1;7 0 >B;9 0 DEAD 7/2",
        "code of 7/1[0,1]A[1,6]{qnx:SEM[2,4]qnx:READY[4,5]}code of 7/1[6,9] | "
        "code of 7/2[2,7]B[7,9]",
        "");
}

static void test_the_clock_wraps(void)
{
    /* A step before the first TIME, one out of order across a wrap, and a quiet three quarters. */
    assert_reads(
        "0xfffffff0 0 CONTROL: BUFFER sequence = 33, num_events = 9;0xfffffff0 0 RUNNING 7/1;"
        "0xfffffff1 0 CONTROL :TIME msb:0x00000007 lsb(offset):0xfffffff0;"
        "2 0 CONTROL :TIME msb:0x00000008 lsb(offset):0x00000001;0xfffffffe 0 >A;"
        "4 0 <A;0xc0000000 0 >B;"
        "5 0 CONTROL :TIME msb:0x0000000a lsb(offset):0x00000005;6 0 DEAD 7/1",
        "code of 7/1[0,14]A[14,20]code of 7/1[20,3221225488]B[3221225488,8589934614]", "");
}

static void test_functions(void)
{
    assert_reads(
        NAMES "0 0 RUNNING 7/1;1 0 SYSTEM  :FUNC_EXIT thisfn:0x00000099 call_site:0x1;"
              "2 0 SYSTEM  :FUNC_ENTER thisfn:0x00101a40 call_site:0x00101c08;3 0 >A;4 0 <A;"
              "5 0 SYSTEM  :FUNC_ENTER thisfn:0x00101b00 call_site:0x00101a48;"
              "7 0 SYSTEM  :FUNC_EXIT thisfn:0x00101a40 call_site:0x00101c08;8 0 DEAD 7/1",
        "code of app/1[0,2]app:0x101a40[2,7]{A[3,4]app:0x101b00[5,7]}code of app/1[7,8]", "");
}

static const char *label_of(const RlCapture *capture, guint32 track, gsize index)
{
    const RlArray *instants = &rl_capture_track(capture, track)->instants;
    g_assert_cmpuint(index, <, instants->length);
    return rl_names_get(&capture->facts->labels, RL_ITEMS(instants, RlInstant)[index].label);
}

static void test_interrupts_and_user_events(void)
{
    g_autoptr(RlCapture) capture = load_events(
        "0 1 RUNNING 7/1;0 0 SEM 7/2;1 1 >A;1 1 INT_ENTR:0x8000002a (-42)       IP:0x00101a80;"
        "2 1 INT_HANDLER_ENTR:0x8000002a (-42)       PID:8200 IP:0x00000000 AREA:0x00200000;"
        "3 1 INT_HANDLER_EXIT:0x8000002a (-42);3 1 READY 7/2;4 1 INT_EXIT:0x8000002a (-42);"
        "5 1 USREVENT:EVENT:7, d0:0x1 d1:0x0;6 1 USREVENT:EVENT:8 STR:\"page 2\";"
        "6 1 INTERRUPT       :INT_DELIVER        irq:4;6 1 VTHREAD :VTHRUNNING pid:9 tid:9");
    assert_outline(capture, RL_US,
                   "code of 7/1[0,1]A[1,6]! | qnx:SEM[0,3]qnx:READY[3,6]! | "
                   "interrupt -42[1,4]{handler of interrupt -42[2,3]}");
    assert_notices(capture, "not-shown=1");
    g_assert_cmpstr(rl_capture_track(capture, 2)->name, ==, "CPU 1 interrupts");
    g_assert_cmpstr(label_of(capture, 0, 0), ==, "event 7, d0:0x1 d1:0x0");
    g_assert_cmpstr(label_of(capture, 0, 1), ==, "event 8 STR:\"page 2\"");
    g_assert_cmpstr(label_of(capture, 2, 0), ==, "interrupt irq:4");
    g_assert_cmpuint(RL_ITEMS(&capture->facts->wakes, RlWake)->waker, ==, RL_NONE);
}

#define BUFFER(number) " CONTROL: BUFFER sequence = " #number ", num_events = 9;"

static void test_lost_buffers(void)
{
    assert_reads(
        "0 0" BUFFER(1) "0 1" BUFFER(1) "0 0 RUNNING 7/1;0 1 RUNNING 7/2;1 0 >A;2 0 SEM 7/1;"
                                        "3 1 >B;4 1 <B;6 0" BUFFER(
                                            3) "7 0 >C;8 0 RUNNING 7/1;9 0 DEAD 7/1;9 1 DEAD 7/2",
        "code of 7/1[0,1]A[1,2]!{qnx:SEM[2,2]!}code of 7/1[8,9] | "
        "code of 7/2[0,2]!code of 7/2[6,9]",
        "lost-buffers=1");
    assert_reads("0 0" BUFFER(1) "0 0 RUNNING 7/1;1 1" BUFFER(2) "2 0" BUFFER(3) "3 0 DEAD 7/1",
                 "code of 7/1[0,3]", "");
}

static void test_what_is_missing_is_named(void)
{
    const char *const event = "t:0x00000001 CPU:00 THREAD  :THRUNNING pid:7 tid:1\n";
    assert_refused(event, strlen(event), "TRACE_CYCLES_PER_SEC");
    assert_refused(HEADER, strlen(HEADER), "no events");
    g_autoptr(RlCapture) cut =
        load_text(HEADER "t:0x00000001 CPU:00 THREAD  :THRUNNING pid:7 tid:12\n"
                         "t:0x00000002 CPU:00 THREAD  :THREADY pid:7 tid:1");
    g_assert_cmpuint(cut->tracks->len, ==, 1);
    g_assert_cmpuint(cut->facts->notices[RL_NOTICE_CUT_SHORT].count, ==, 1);
}

/* 7/1 sleeps in a loop, but for its 25th turn, which is `turn` and may last 40 ms. Meanwhile 9/1
 * is busy on the second CPU until just before 33 ms, which would make it the guess. */
static RlCapture *load_loop(const char *turn)
{
    g_autoptr(GString) text = g_string_new(HEADER);
    put_events(text, 0,
               NAMES
               "0 0 RUNNING 7/1;0 0 CONDVAR 7/2;0 0 RECEIVE 8/1;0 1 NANOSLEEP 9/1;0 1 RUNNING 1/2");
    /* A shell awaits a key all the while, and another thread is in the kernel more often. */
    put_events(
        text, 0,
        "1 1 RUNNING 9/3;2 1 >MSG_SENDV;3 1 COMM:SND_MESSAGE rcvid:0x1 pid:5;4 1 REPLY 9/3;5 1 RUNNING 9/4");
    for (guint i = 0; i < 60; i++)
        put_events(text, 10 + 2 * i, "0 1 >CLOCK_TIME;1 1 <CLOCK_TIME");
    put_events(text, 0, "200 1 DEAD 9/4;200 1 RUNNING 1/2");
    for (guint i = 0, start = 0; i < 40; start += i++ == 24 ? 56000 : 16000) {
        if (i == 24) {
            put_events(text, start, "0 1 RUNNING 9/1;32990 1 NANOSLEEP 9/1;32990 1 RUNNING 1/2");
            put_events(text, start, turn);
        }
        put_events(
            text, start + (i == 24 ? 40000 : 0),
            "2000 0 >TIMER_TIMEOUT;2010 0 NANOSLEEP 7/1;2010 0 RUNNING 1/1;15980 0 READY 7/1;"
            "15990 0 RUNNING 7/1;16000 0 <TIMER_TIMEOUT");
    }
    return load_string(text);
}

#define LOCKS "990 0 >SYNC_MUTEX_LOCK;1000 0 MUTEX 7/1;"
#define UNLOCKS                                                                                    \
    "32990 0 >SYNC_MUTEX_UNLOCK;33000 0 READY 7/1;33005 0 <SYNC_MUTEX_UNLOCK;33008 0 CONDVAR 7/2;" \
    "33010 0 RUNNING 7/1;33020 0 <SYNC_MUTEX_LOCK"
/* The holder's job is longer than the wait. */
#define MUTEX "100 0 RUNNING 7/2;980 0 RUNNING 7/1;" LOCKS "1000 0 RUNNING 7/2;" UNLOCKS
#define SENDS                                                                                      \
    "990 0 >MSG_SENDV;995 0 COMM    :SND_MESSAGE rcvid:0x9 pid:8;1000 0 REPLY 7/1;1000 0 RUNNING 8/1;"
#define REPLIES                                                                                    \
    "32990 0 >MSG_REPLYV;32995 0 COMM    :REPLY_MESSAGE tid:1 pid:7;33000 0 READY 7/1;"            \
    "33005 0 <MSG_REPLYV;33008 0 RECEIVE 8/1;33010 0 RUNNING 7/1;33020 0 <MSG_SENDV"
#define TWO_CALLS(at) at "0 0 >A;" at "1 0 <A;" at "2 0 >A;" at "3 0 <A;"
#define HOLDER_ROUTINE                                                                             \
    "5 0 RUNNING 7/2;" TWO_CALLS("1") TWO_CALLS("2") TWO_CALLS("3") TWO_CALLS("4")
#define HELD "waited 32 ms in SYNC_MUTEX_LOCK for a mutex that “app 7: thread 2” held"

static const Case waits[] = {
    {"mutex", MUTEX,
     "! Lock contention.*" HELD ". That thread spent 32 ms of that time in code of app/2"},
    {"holder-pre-empted",
     LOCKS "1000 0 RUNNING 7/2;2000 0 RUNNING 9/2;32000 0 DEAD 9/2;32000 0 RUNNING 7/2;" UNLOCKS,
     "! Lock contention.*" HELD ".*pre-empted for 30 ms"},
    {"holder-idle", LOCKS "1000 0 RUNNING 1/1;32980 0 RUNNING 7/2;" UNLOCKS,
     "! Lock contention.*" HELD},
    {"mutex-timed-out",
     LOCKS
     "1000 0 RUNNING 7/2;33000 0 READY 7/1;33008 0 CONDVAR 7/2;33010 0 RUNNING 7/1;33020 0 <SYNC_MUTEX_LOCK",
     "SYNC_MUTEX_LOCK AND NOT held|while"},
    {"timed-out-in-another-call",
     LOCKS "1000 0 RUNNING 7/2;32990 0 >SYNC_SEM_POST;33000 0 READY 7/1;33005 0 <SYNC_SEM_POST;"
           "33008 0 CONDVAR 7/2;33010 0 RUNNING 7/1;33020 0 <SYNC_MUTEX_LOCK",
     "SYNC_MUTEX_LOCK AND NOT held|while"},
    {"handed-on",
     LOCKS
     "1000 0 RUNNING 7/3;1010 0 >SYNC_MUTEX_LOCK;1020 0 MUTEX 7/3;1020 0 RUNNING 7/2;32700 0 >SYNC_MUTEX_UNLOCK;32710 0 READY 7/3;32715 0 <SYNC_MUTEX_UNLOCK;"
     "32718 0 CONDVAR 7/2;32720 0 RUNNING 7/3;32730 0 <SYNC_MUTEX_LOCK;32990 0 >SYNC_MUTEX_UNLOCK;"
     "33000 0 READY 7/1;33005 0 <SYNC_MUTEX_UNLOCK;33008 0 DEAD 7/3;33010 0 RUNNING 7/1;33020 0 <SYNC_MUTEX_LOCK",
     "! Lock contention.*32 ms.*behind threads that waited for “app 7: thread 2”"},
    {"freed-on-another-cpu",
     LOCKS "1000 0 RUNNING 1/1;32992 1 RUNNING 7/2;32995 1 >SYNC_MUTEX_UNLOCK;33000 0 RUNNING 7/1;"
           "33005 1 <SYNC_MUTEX_UNLOCK;33008 1 CONDVAR 7/2;33020 0 <SYNC_MUTEX_LOCK",
     "! Lock contention.*" HELD},
    {"received-late",
     "990 0 >MSG_SENDV;995 0 COMM    :SND_MESSAGE rcvid:0x9 pid:8;1000 0 SEND 7/1;1000 0 RUNNING 8/1;17000 0 REPLY 7/1;" REPLIES,
     "! Waiting for a server.*waited 32 ms"},
    {"reply-timed-out",
     SENDS
     "1100 0 SEM 8/1;1100 0 RUNNING 7/2;32990 0 >MSG_REPLYV;33000 0 READY 7/1;33005 0 <MSG_REPLYV;"
     "33008 0 CONDVAR 7/2;33010 0 RUNNING 7/1;33020 0 <MSG_SENDV",
     "NOT for a reply"},
    {"reply-before-the-wake",
     SENDS "32980 0 >MSG_REPLYV;32985 0 COMM    :REPLY_MESSAGE tid:1 pid:7;32990 0 <MSG_REPLYV;"
           "32995 0 RECEIVE 8/1;33000 0 RUNNING 7/1;33020 0 <MSG_SENDV",
     "for a reply from “disk 8: thread 1”"},
    {"reply", SENDS REPLIES,
     "! Waiting for a server.*waited 32 ms in MSG_SENDV for a reply from “disk 8: thread 1”"},
    {"server-waits-for-its-device",
     SENDS "1100 0 SEM 8/1;1100 0 RUNNING 1/1;32980 0 RUNNING 8/1;" REPLIES,
     "! Waiting for a server.*in qnx:SEM"},
    {"request-put-aside",
     SENDS "1100 0 RECEIVE 8/1;1100 0 RUNNING 1/1;32980 0 RUNNING 8/1;" REPLIES,
     "No call stalls|Pause: MSG_SENDV AND NOT for a reply"},
    {"holder-with-a-routine", HOLDER_ROUTINE MUTEX, "! Lock contention.*" HELD},
    {"own-code", "", "! .*code of app/1"},
};

/* With and without frames. */
static void test_wait(gconstpointer data)
{
    const Case *row = data;
    for (gboolean framed = FALSE; framed <= TRUE; framed++) {
        g_auto(Found) found =
            find_with(load_loop(row->script), &(RlOptions){.marker = framed ? NULL : "none"});
        g_autofree char *text = found_text(&found);
        g_test_message("%s", text);
        expect_says(text, framed ? "NOT There are no frames" : "There are no frames");
        expect_says(text, row->says);
    }
}

static void assert_mutex_is_told(RlCapture *capture, const char *waker)
{
    g_auto(Found) found = find_in(capture);
    RlFinding *finding = found.all->pdata[0];
    assert_contains(finding->text, HELD);
    rl_scene_set_finding(found.scene, finding);
    g_assert_cmpstr(rl_call_name(found.scene->data->capture, found.scene->wake_up.waker), ==,
                    waker);
}

static void test_wakers_outlast_hiding_and_export(void)
{
    g_autoptr(RlCapture) capture = load_loop(MUTEX);
    assert_mutex_is_told(rl_capture_ref(capture), "SYNC_MUTEX_UNLOCK");
    const RlFilter filter = {(char *[]){"*UNLOCK", "qnx:idle*", NULL}, RL_NONE, RL_NONE};
    assert_mutex_is_told(rl_filter_apply(&filter, capture, NULL, NULL), "code of app/2");

    RlOutput *output = open_output();
    const RlRange whole = rl_range_whole(capture);
    rl_write_chrome(output, capture, &whole, FALSE, NULL);
    g_autoptr(GString) json = finish_output(output);
    g_auto(Found) found = find_in(load_string(json));
    expect_says(((const RlFinding *)found.all->pdata[0])->text,
                "for a mutex that “.*app 7: thread 2");
}

/* It is the first track, most of its messages are there already, and some take 20 ms of work. */
static void test_a_server_at_rest_is_no_stall(void)
{
    g_autoptr(GString) text = g_string_new(HEADER);
    put_events(text, 0, "0 0 RUNNING 8/1");
    for (guint i = 0, start = 0; i < 60; start += i == 30 ? 900000 : i % 6 == 1 ? 20000 : 200, i++)
        put_events(
            text, start,
            i == 30
                ? "0 0 >MSG_RECEIVEV;5 0 RECEIVE 8/1;899900 0 RUNNING 8/1;899910 0 <MSG_RECEIVEV"
                : "0 0 >MSG_RECEIVEV;10 0 <MSG_RECEIVEV");
    g_auto(Found) found = find_in(load_string(text));
    g_autofree char *said = found_text(&found);
    expect_says(said, "No call stalls a loop AND Costliest path: code of 8/1");
}

int main(int argc, char **argv)
{
    test_init(&argc, &argv);
    g_test_add_data_func("/neutrino/sample/start", "qnx8-start", test_sample);
    g_test_add_data_func("/neutrino/sample/message", "qnx8-message", test_sample);
    g_test_add_func("/neutrino/the-real-reply-has-its-server", test_the_real_reply_has_its_server);
    g_test_add_func("/neutrino/a-new-thread-preempts-the-last",
                    test_a_new_thread_preempts_the_last);
    g_test_add_func("/neutrino/kernel-calls", test_kernel_calls);
    g_test_add_func("/neutrino/a-call-follows-its-thread", test_a_call_follows_its_thread);
    g_test_add_func("/neutrino/the-clock-wraps", test_the_clock_wraps);
    g_test_add_func("/neutrino/functions", test_functions);
    g_test_add_func("/neutrino/interrupts-and-user-events", test_interrupts_and_user_events);
    g_test_add_func("/neutrino/lost-buffers", test_lost_buffers);
    g_test_add_func("/neutrino/what-is-missing-is-named", test_what_is_missing_is_named);
    for (gsize i = 0; i < G_N_ELEMENTS(waits); i++) {
        g_autofree char *path = g_strconcat("/neutrino/wait/", waits[i].name, NULL);
        g_test_add_data_func(path, &waits[i], test_wait);
    }
    g_test_add_func("/neutrino/wakers-outlast-hiding-and-export",
                    test_wakers_outlast_hiding_and_export);
    g_test_add_func("/neutrino/a-server-at-rest-is-no-stall", test_a_server_at_rest_is_no_stall);
    return g_test_run();
}
