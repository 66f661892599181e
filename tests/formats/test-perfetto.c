/* Perfetto traces, written here field by field. */
#include <math.h>
#include <yajl/yajl_tree.h>
#include <zstd.h>

#include "perfetto-script.h"
#include "shell.h"

static void test_calls(void)
{
    check(START BEGIN(10, "a") BEGIN(11, "b") END(12) END(14) BEGIN(15, "c\x1b")
              EVENT(17, "9=3 23'now'"),
          "a[0,4]{b[1,2]}c\\x1b[5,7]!", "main (11)", "");
    check(START END(9) BEGIN(10, "a") END(12) EVENT(13, "9=77") "1{10=1 11{9=1}}" EVENT(-5, "9=1"),
          "a[0,2]", NULL, "surplus-exit=1 bad-event=2 not-shown=1");
    /* A second writer's events come later in the file, but earlier in time. */
    check(START BEGIN(12, "b") END(13) "1{10=2 8=10 11{9=1 23'a' 11=7}} 1{10=2 8=15 11{9=2 11=7}}",
          "a[0,5]{b[2,3]}", NULL, "");
}

static void test_interning(void)
{
    check(START "1{10=1 8=0 12{2{1=1 2'a'}} 11{9=1 10=1}}"
                "1{10=2 13=1 8=1 12{2{1=1 2'b'}} 11{9=1 10=1 11=7}}" END(2) END(3) START
          "1{10=1 8=4 11{9=1 10=1}}" END(5) "1{10=1 8=6 12{2{1=1 2'c'}} 11{9=1 10=1}}" END(7),
          "a[0,3]{b[1,2]}(unnamed)[4,5]c[6,7]", NULL, "lost-packets=1");
}

static void test_tracks(void)
{
    /* Described late, with a parent that is described later still. */
    check(
        START EVENT(0, "9=1 23'a' 11=8") EVENT(1, "9=1 23'b' 11=9") EVENT(2, "9=2 11=8")
            EVENT(3, "9=2 11=9") EVENT(4, "9=1 23'c' 11=5") EVENT(
                5,
                "9=2 11=5") "1{10=1 60{1=8 5=4 2'old'}} 1{10=1 60{1=8 10'Jobs'}} 1{10=1 60{1=9 5=4 2'Jobs'}}"
                            "1{10=1 60{1=4 3{1=20 2'/usr/bin/hmi --fast'}}} 1{10=1 60{1=5 4{1=10 2=12}}}",
        "c[4,5] | a[0,2] | b[1,3]", "10: thread 12 | hmi 20: Jobs | hmi 20: Jobs #2", "");
    check(START "1{10=1 60{1=8 5=9}} 1{10=1 60{1=9 5=8}} 1{10=1 60{1=6 5=7 2'Waits'}}" EVENT(
              0, "9=1 23'a' 11=8") EVENT(1, "9=1 23'b' 11=8") EVENT(2, "9=2 11=8")
              EVENT(3, "9=2 11=8") EVENT(4, "9=1 23'c' 11=6") EVENT(5, "9=2 11=6"),
          "a[0,3]{b[1,2]} | c[4,5]", "async a | Waits (11)", "");
    g_autoptr(RlCapture) capture =
        load_script(START BEGIN(0, "a") END(2) EVENT(1, "9=3 23'all' 11=0"));
    assert_tracks(capture, "main (11) | instants");
}

static void test_arguments(void)
{
    check_args(
        START "1{10=1 12{3{1=1 2'file'} 29{1=1 2'a\"b'}}}" EVENT(
            0, "9=1 4{1=1 17=1} 4{10'n' 4=-3} 4{10'x' 5~0.1} 4{10'p' 7=255}"
               "4{10'o' 11{10'on' 2=1} 11{10'l' 12{3=1} 12{6'two'}}} 4{10'j' 9'[1]'}")
            EVENT(1, "9=2 4{10'ok' 2=0}"),
        "{\"file\": \"a\\\"b\", \"n\": -3, \"x\": 0.1, \"p\": \"0xff\", \"o\": {\"on\": true, \"l\": [1, \"two\"]}, \"j\": [1]} {\"ok\": false}");
    check_args(START EVENT(0, "9=1 11=8 4{10'a' 3=1}") EVENT(1, "9=2 11=8 4{10'b' 3=2}"),
               "{\"a\": 1} {\"b\": 2}");
}

static void test_deep_arguments(void)
{
    g_autoptr(GString) value = encode("3=1");
    for (guint depth = 0; depth < 20000; depth++) {
        g_autoptr(GString) header = g_string_new("\x62");
        put_varint(header, value->len);
        g_string_prepend_len(value, header->str, (gssize)header->len);
    }
    g_autoptr(GString) event = encode("9=1");
    g_autoptr(GString) packet = encode("10=1 8=0");
    g_autoptr(GString) trace = encode(START);
    put_bytes(event, 4, value->str, value->len);
    put_bytes(packet, 11, event->str, event->len);
    put_bytes(trace, 1, packet->str, packet->len);
    g_autoptr(RlCapture) capture = load_string(trace);
    g_autofree char *args = rl_call_args(capture, (RlCallRecord){0, 0});
    assert_contains(args, "[[[…]]]");
}

static void test_legacy(void)
{
    g_autoptr(RlCapture) capture = load_script(
        "1{10=1 13=1 44{1=10 2=11 5'old' 6=100}}"
        "1{10=1 11{1=1 23'a' 6{2@B}}} 1{10=1 11{1=1 23'b' 6{2@X 3=2}}} 1{10=1 11{1=4 6{2@E}}}"
        "1{10=1 11{16=103 23'c' 6{2@X 3=1 19=12}}} 1{10=1 11{16=103 6{2@C}}}"
        "1{10=1 11{16=101 22'net' 23'd' 6{2@b 10=1}}} 1{10=1 11{16=102 22'net' 23'e' 6{2@b 10=1 18=20}}}"
        "1{10=1 11{16=103 22'net' 6{2@e 10=1}}} 1{10=1 11{16=104 22'net' 6{2@e 10=1 18=20}}}"
        "1{10=1 11{16=101 23'f' 6{2@S 6=1}}} 1{10=1 11{16=105 23'f' 6{2@F 6=1 18=20}}}");
    assert_outline(capture, RL_US, "a[0,5]{b[1,3]} | c[2,3] | d[0,2] | e[1,3] | f[0,4]");
    assert_contains(rl_capture_track(capture, 3)->name, "20: async net");
    assert_notices(capture, "not-shown=1");
}

static void test_clocks(void)
{
    /* An incremental clock in tens, which a packet of no interest also moves on. */
    check(
        START
        "1{10=1 59{58=64 11{11=7}} 6{1{1=64 2=5 3=1 4=10} 1{1=6 2=1000}}}" BEGIN(1, "a") "1{10=1 8=1}" END(
            1) "1{10=1 6{1{1=64 2=5 3=1 4=10} 1{1=6 2=1100}}}" BEGIN(0,
                                                                     "b") "1{10=1 58=6 8=1105 11{9=2}} 1{10=2 58=64 8=1 11{9=1 11=7}}",
        "a[0,20]b[90,95]", NULL, "unrelated-clock=1");
    /* A chain of two links, whose first drifts. */
    check(
        START
        "1{10=1 6{2=3 1{1=3 2=0} 1{1=6 2=1000}}}"
        "1{10=1 6{1{1=200 2=50} 1{1=6 2=1100}}} 1{10=1 6{1{1=200 2=150} 1{1=6 2=1207}}}" BEGIN(
            0,
            "a") "1{10=1 58=200 8=40 11{9=1 23'b'}} 1{10=1 58=200 8=149 11{9=2}} 1{10=1 58=200 8=150 11{9=2}}",
        "a[0,207]{b[90,199]}", NULL, "");
}

static void test_markers(void)
{
    check(
        "1{10=1 1{1=0 " MARKER(14, 21, "E|20") MARKER(15, 20, "B|20|c") MARKER(
            16, 20,
            "E") "}}"
                 "1{10=1 1{1=1 " MARKER(5, 21, "B|20|early") MARKER(
                     10, 21,
                     "B|20|a|b") "}}"
                                 "1{10=1 8=9 69{2=1}} 1{10=1 2{1{1=20 3'/bin/sf'} 2{1=21 2'draw' 3=20}}}",
        "a|b[0,4] | c[5,6]", "draw (21) | sf (20)", "");
    check(START BEGIN(0, "a") END(5) "1{10=2 1{5=2 6=100 7=0 " MARKER(101, 11, "B|10|b")
              MARKER(102, 11, "E|10") "}}"
                                      "1{10=2 1{5=1 " MARKER(3, 11, "B|10|c") "}}",
          "a[0,5]{b[1,2]}", "main (11)", "unrelated-clock=1");
    /* CPU 1 lost the end of "a" and the beginning of "b". */
    check("1{10=1 1{1=0 " MARKER(0, 21, "B|20|a") MARKER(5, 21, "E") MARKER(7, 21, "B|20|c")
              MARKER(8, 21, "E") "}}"
                                 "1{10=1 1{1=1 2{1=1 4{}}}} 1{10=1 1{1=1 3=1 2{1=6 4{}}}}",
          "a[0,1]!c[7,8]", NULL, "lost-events=1 not-shown=2");
}

static void test_markers_beside_events(void)
{
    check(START BEGIN(1, "frame") "1{10=2 1{" MARKER(2, 11, "B|10|upload")
              MARKER(9, 11, "E|10") "}}" END(4),
          "frame[0,3] | upload[1,8]", "main (11) | main (11) #2", "overlap=1");
    check(START BEGIN(1, "a") "1{10=2 1{" MARKER(2, 11, "E|10") "}}" END(4), "a[0,3]", NULL,
          "surplus-exit=1");
    check("1{10=1 13=1 59{11{11=7}} 60{1=7 9=1 4{1=10 2=11 5'main'}}}" BEGIN(0, "a")
              END(4) "1{10=2 1{" MARKER(1, 11, "B|10|b") MARKER(2, 11, "E|10") "}}",
          "a[0,4] | b[1,2]", "main (11) | thread 11 atrace", "");
}

static void test_preserved_buffer(void)
{
    check("1{10=1 8=5 69{2=1}} 1{10=3 1{" MARKER(1, 20, "B|20|boot") MARKER(3, 20, "E")
              MARKER(6, 20, "B|20|later") MARKER(7, 20, "E") "}} 1{10=3 34{8=1}}",
          "boot[0,2]later[5,6]", NULL, "");
}

static void test_late_snapshot(void)
{
    check(START BEGIN(1000, "a")
              END(1010) "1{10=2 53{7{2{1'GPU'} 3{1'Blit'}}}} 1{10=2 8=5 58=200 53{1=0 2=1}}"
                        "1{10=2 8=7 58=200 53{1=0 2=1}} 1{10=3 6{1{1=6 2=1000} 1{1=200 2=4}}}",
          "a[0,10] | Blit[1,2]Blit[3,4]", NULL, "");
    /* The names and the incremental clock have both started afresh before the tie comes. */
    check(
        START "1{10=1 59{58=64 11{11=7}} 12{2{1=1 2'a'}} 6{1{1=64 2=10 3=1} 1{1=3 2=10}}}" EVENT(
            1, "9=1 10=1")
            END(2) "1{10=1 13=1 59{58=64 11{11=7}} 12{2{1=1 2'b'}} 6{1{1=64 2=20 3=1} 1{1=3 2=20}}}" EVENT(
                1, "9=1 10=1") END(4) "1{10=2 6{1{1=3 2=0} 1{1=6 2=500}}}",
        "a[0,2]b[10,14]", NULL, "");
    check("1{10=1 1{5=4 " MARKER(1, 20, "B|20|a")
              MARKER(3, 20, "E") "}} 1{10=2 6{1{1=5 2=0} 1{1=6 2=9}}}",
          "a[0,2]", NULL, "");
}

static void test_machines(void)
{
    check(START BEGIN(1, "a") END(3) "1{10=1 98=7 13=1 59{11{11=7}} 60{1=7 4{1=10 2=11 5'guest'}}}"
                                     "1{10=1 98=7 8=2 11{9=1 23'b'}} 1{10=1 98=7 8=9 11{9=2}}"
                                     "1{10=2 98=7 1{" MARKER(3, 11, "B|10|c")
                                         MARKER(4, 11, "E") "}}",
          "a[0,2] | b[1,8]{c[2,3]}", "10: main (11) | 10@7: guest (11@7)", "machines=2");
    check_series(
        "1{10=1 1{" MARKER(1, 11, "C|10|n|1") "}} 1{10=2 98=7 1{" MARKER(2, 11, "C|10|n|5") "}}",
        "n (10): 1@1 | n (10@7): 5@2", "no-calls=2 machines=2");
}

static void test_unlisted_data(void)
{
    g_autoptr(RlCapture) capture = load_script(START BEGIN(0, "a") END(
        1) "1{10=2 135{}} 1{10=2 117{}} 1{10=2 57{}} 1{10=2 5{1{1'old'}}} 1{10=2 777{}} 1{10=2 5{2{1'os'}}} 1{10=2 5{2{1'cpu'} 2{1'gpu'}}} 1{10=2 45{} 3=1}");
    assert_notices(capture, "not-shown=5");
    g_assert_cmpstr(
        capture->facts->notices[RL_NOTICE_NOT_SHOWN].detail, ==,
        "scheduling, stack samples, frame timeline, old Chrome events, other data sources");
}

#define LONG_TEXT "a text that is long enough to be kept only once"

static void test_quoted_arguments(void)
{
    check_args(START "1{10=1 12{3{1=1 2'" LONG_TEXT "?'} 29{1=1 2'" LONG_TEXT
                     "'}}}" EVENT(0, "9=1 4{1=1 17=1} 4{10'j' 9'\x01"
                                     "99'}"),
               "{\"" LONG_TEXT "?\": \"" LONG_TEXT "\", \"j\": ?99}");
    check_args(
        START EVENT(0, "9=1 4{10'size' 8{1=1 2'w' 3{5=640} 2'l' 3{1=2 4{7=1} 4{8'x'} 4{6~0.5}}}}"),
        "{\"size\": {\"w\": 640, \"l\": [true, \"x\", 0.5]}}");
}

/* Has the command line read `head` and then `count` packets in 100 MB. A "#" in the packet stands
 * for its number, and a "*" in the head for a long text. */
static Run run_repeated(const char *head, const char *packet, guint count)
{
    g_autofree char *text = g_strnfill(16000, 'x');
    g_auto(GStrv) head_parts = g_strsplit(head, "*", -1);
    g_auto(GStrv) parts = g_strsplit(packet, "#", -1);
    g_autofree char *start = g_strjoinv(text, head_parts);
    g_autoptr(GString) trace = encode(start);
    for (guint i = 1; i <= count; i++) {
        g_autofree char *number = g_strdup_printf("%u", i);
        g_autofree char *script = g_strjoinv(number, parts);
        g_autoptr(GString) bytes = encode(script);
        g_string_append_len(trace, bytes->str, (gssize)bytes->len);
    }
    g_free(test_path("t.pftrace", trace));
    return run_shell("ulimit -d 100000; rankline-cli info t.pftrace");
}

static void test_memory(void)
{
    if (skip_without_memory_limits())
        return;
    const char *head =
        START BEGIN(0, "a") END(1) "1{10=1 12{1{1=1 2'*'} 2{1=1 2'*'} 3{1=1 2'*'} 29{1=1 2'*'}}}";
    g_autoptr(GString) snapshot = g_string_new("1{10=# 6{");
    for (guint clock = 64; clock < 190; clock++)
        g_string_append_printf(snapshot, "1{1=%u 2=#}", clock);
    g_auto(Run) clocks = run_repeated(head, g_string_append(snapshot, "}}")->str, 1500);
    g_assert_cmpint(clocks.status, ==, 0);
    g_auto(Run) arguments = run_repeated(
        head, "1{10=1 8=# 11{9=1 4{10'i' 4=#} 4{1=1 17=1}}} 1{10=1 8=# 11{9=2}}", 40000);
    assert_contains(arguments.out, "40,001");
    g_auto(Run) families =
        run_repeated(head, "1{10=1 8=# 11{3=1 6{2@b 6=#}}} 1{10=1 8=# 11{3=1 6{2@e 6=#}}}", 10000);
    assert_contains(families.out, "10,001");
    g_auto(Run) names = run_repeated(head, "1{10=1 8=# 11{10=1 11=0 6{2@S 6=# 18=#}}}", 10000);
    assert_contains(names.err, "bytes in the names of tracks");
}

static void test_no_calls(void)
{
    check_refused("1{10=1 1{1=0 2{1=5 4{}} 2{1=6 11{}} 4{1=1 1=2}}} 1{10=1 7{}} 1{10=1 66{}}",
                  "6 (scheduling, CPU power states, system counters, stack samples)");
    check_series(
        START EVENT(1, "9=3 23'now'") "1{10=1 8=1 52{1{1{1=1 2'% Idle' 7=37}} 2{1=1 2=9}}}",
        "% Idle: 9@1", "no-calls=2");
}

/* Calls of 1 ns, each of two packets. */
static GString *many_calls(guint count)
{
    g_autoptr(GString) script = g_string_new(START);
    for (guint i = 0; i < count; i++)
        g_string_append_printf(script, "1{10=1 8=%u 11{9=1 23'f%u'}} 1{10=1 8=%u 11{9=2}}", 2 * i,
                               i % 7, 2 * i + 1);
    return encode(script->str);
}

static GString *compress_packets(const GString *packets, gboolean zstd)
{
    gsize size = packets->len + 1000;
    g_autofree guint8 *packed = g_malloc(size);
    g_autoptr(GZlibCompressor) zlib = g_zlib_compressor_new(G_ZLIB_COMPRESSOR_FORMAT_ZLIB, 1);
    if (zstd)
        size = ZSTD_compress(packed, size, packets->str, packets->len, 1);
    else
        g_assert_cmpint(g_converter_convert(G_CONVERTER(zlib), packets->str, packets->len, packed,
                                            size, G_CONVERTER_INPUT_AT_END, &(gsize){0}, &size,
                                            NULL),
                        ==, G_CONVERTER_FINISHED);
    g_autoptr(GString) packet = g_string_new(NULL);
    GString *trace = g_string_new(NULL);
    put_bytes(packet, zstd ? 133 : 50, packed, size);
    put_bytes(trace, 1, packet->str, packet->len);
    return trace;
}

/* Has the command line read a call and then `count` packets of 30 MiB, in `limit_mb` of memory. */
static void check_large_packets(const char *fields, guint count, guint limit_mb)
{
    const gsize size = (gsize)30 << 20;
    g_autofree char *filler = g_malloc0(size);
    g_autoptr(GString) packet = encode(fields);
    g_autoptr(GString) packets = g_string_new(NULL);
    put_bytes(packet, 777, filler, size);
    put_bytes(packets, 1, packet->str, packet->len);
    g_autoptr(GString) packed = compress_packets(packets, TRUE);
    g_autoptr(GString) trace = encode(START BEGIN(0, "a") END(1));
    for (guint i = 0; i < count; i++)
        g_string_append_len(trace, packed->str, (gssize)packed->len);
    g_free(test_path("t.pftrace", trace));
    g_autofree char *command =
        g_strdup_printf("ulimit -d %u000; rankline-cli info t.pftrace 2>&1", limit_mb);
    g_autofree char *notice = g_strdup_printf("%u (other data sources)", count);
    assert_prints(command, notice);
}

static void test_large_packets(void)
{
    if (skip_without_memory_limits())
        return;
    check_large_packets("10=2", 16, 120);
    check_large_packets("10=2 8=1 58=200", 16, 300);
}

static void test_compressed(void)
{
    g_autoptr(GString) plain = many_calls(60000);
    g_autoptr(RlCapture) expected = load_string(plain);
    g_assert_cmpuint(expected->n_calls, ==, 60000);
    for (gboolean zstd = FALSE; zstd <= TRUE; zstd++) {
        g_autoptr(GString) packed = compress_packets(plain, zstd);
        g_autoptr(GString) twice = compress_packets(packed, zstd);
        g_autoptr(RlCapture) capture = load_string(packed);
        assert_same_calls(capture, expected);
        assert_notices(capture, "");
        assert_refused(twice->str, twice->len, "unreadable");
    }
    g_autoptr(GString) packed = compress_packets(plain, FALSE);
    g_autoptr(RlCapture) half = load_data(packed->str, packed->len / 2, NULL);
    g_assert_cmpuint(half->n_calls, >, 25000);
    assert_notices(half, "trace-cut=1");
    packed->str[packed->len - 1] ^= 1;
    assert_refused(packed->str, packed->len, "unreadable");
}

/* GLib's zlib says which packets each beginning of a compressed one holds. */
static void test_cut_compressed(void)
{
    /* Each packet ends in a name's last digit, which is stored alone and so can be held back. */
    g_autoptr(GString) script = g_string_new(START);
    for (guint i = 0; i < 1500; i++)
        g_string_append_printf(script, "1{10=1 8=%u 11{9=1 23'%x'}}", i, i * 2654435761U >> 12);
    g_autoptr(GString) plain = encode(script->str);
    g_autoptr(GString) packed = compress_packets(plain, FALSE);
    const gsize header = 7; /* the tags and lengths of the packet and of its field */
    g_autofree char *held = g_malloc(plain->len);
    for (gsize length = packed->len - 500; length < packed->len; length++) {
        gsize written;
        g_autoptr(GZlibDecompressor) zlib = g_zlib_decompressor_new(G_ZLIB_COMPRESSOR_FORMAT_ZLIB);
        g_converter_convert(G_CONVERTER(zlib), packed->str + header, length - header, held,
                            plain->len, G_CONVERTER_NO_FLAGS, &(gsize){0}, &written, NULL);
        g_autoptr(RlCapture) expected = load_data(held, written, NULL);
        g_autoptr(RlCapture) capture = load_data(packed->str, length, NULL);
        g_assert_cmpuint(capture->n_calls, ==, expected->n_calls);
    }
}

static void test_cut(void)
{
    g_autoptr(GString) whole = encode(START BEGIN(0, "a") END(1));
    g_autoptr(GString) next = encode(BEGIN(2, "b"));
    for (gsize kept = 1; kept < next->len; kept++) {
        g_autoptr(GString) cut = g_string_new_len(whole->str, (gssize)whole->len);
        g_autoptr(RlCapture) capture =
            load_string(g_string_append_len(cut, next->str, (gssize)kept));
        assert_outline(capture, 1, "a[0,1]");
        assert_notices(capture, "trace-cut=1");
    }
    for (guint i = 0; i < 2; i++) {
        g_autoptr(GString) padded = g_string_new_len(whole->str, (gssize)whole->len);
        g_autofree char *padding = g_strnfill(100, i ? '\x1a' : '\0');
        g_autoptr(RlCapture) capture = load_string(g_string_append_len(padded, padding, 100));
        assert_notices(capture, "padding=100");
    }
}

static void test_damage(void)
{
    check(START BEGIN(0, "a") END(1)
              BEGIN(2, "b") "1{10=1 11'\x08'} 1{10=1 60'\x08'} 5'other' 6=1 " END(3),
          "a[0,1]b[2,3]", NULL, "bad-packet=2");
    g_autoptr(GString) trace = many_calls(20000);
    memset(trace->str + 100000, 0, 512);
    g_autoptr(RlCapture) capture = load_string(trace);
    g_assert_cmpuint(capture->n_calls, >, 19975);
    g_assert_cmpuint(capture->facts->notices[RL_NOTICE_BAD_PACKET].count, ==, 1);

    /* A length that would take in the rest of the file. */
    g_autoptr(GString) head = many_calls(5);
    g_autoptr(GString) rest = many_calls(100);
    g_string_append_len(g_string_append(head, "\x0a\xff\xff\x7f"), rest->str, (gssize)rest->len);
    g_autoptr(RlCapture) mended = load_string(head);
    g_assert_cmpuint(mended->n_calls, ==, 105);
}

/* Whatever one stretch is overwritten with, nearly all calls are kept. */
static void check_overwritten(GRand *random)
{
    g_autoptr(GString) trace = many_calls(500);
    const guint start = 200 + pick(random, (guint)trace->len - 400);
    for (guint i = pick(random, 40) + 1; i-- > 0;)
        trace->str[start + i] = (char)pick(random, 256);
    g_autoptr(RlCapture) capture = load_string(trace);
    g_assert_cmpuint(capture->n_calls, >=, 490);
}

static void test_limits(void)
{
    g_autoptr(GString) script = g_string_new(START);
    for (guint clock = 200; clock <= 264; clock++)
        g_string_append_printf(script, "1{10=1 6{1{1=%u}}}", clock);
    check_refused(script->str, "shared clocks");

    g_autoptr(GString) zeros = g_string_new(NULL);
    memset(g_string_set_size(zeros, (256 << 20) + 1)->str, 0, (256 << 20) + 1);
    g_autoptr(GString) bomb = compress_packets(zeros, TRUE);
    assert_refused(bomb->str, bomb->len, "bytes unpacked from one packet");

    g_autoptr(GString) packet = encode("10=1");
    g_autoptr(GString) trace = encode(START);
    const gsize start = trace->len;
    put_bytes(packet, 900, zeros->str, 64 << 20);
    put_bytes(trace, 1, packet->str, packet->len);
    assert_refused(trace->str, trace->len, "bytes in one packet");

    for (gsize i = 0; i < 4 << 20; i += 2)
        zeros->str[i] = '\x22';
    put_bytes(g_string_assign(packet, "\x50\x01"), 11, zeros->str, 4 << 20);
    put_bytes(g_string_truncate(trace, start), 1, packet->str, packet->len);
    assert_refused(trace->str, trace->len, "bytes in one decoded packet");
}

static void cancel_midway(double fraction, gpointer cancellable)
{
    if (fraction > 0 && fraction < 1)
        g_cancellable_cancel(cancellable);
}

static void test_cancelled(void)
{
    g_autoptr(GString) trace = many_calls(60000);
    g_autoptr(GBytes) bytes = g_bytes_new(trace->str, trace->len);
    g_autoptr(GCancellable) cancellable = g_cancellable_new();
    g_autoptr(GError) error = NULL;
    const RlProgress progress = {cancellable, cancel_midway, cancellable};
    g_assert_null(rl_load_bytes(bytes, RL_LISTING_AUTO, &progress, &error));
    g_assert_error(error, G_IO_ERROR, G_IO_ERROR_CANCELLED);
}

static void test_recognising(void)
{
    g_autoptr(RlCapture) json = load_text("\n[{\"ph\":\"X\",\"name\":\"P\",\"ts\":1,\"dur\":1}]");
    g_assert_cmpstr(json->facts->format, ==, "chrome-json");
    static const char *const texts[] = {"\n\n\n\n\n\n\n\n\n\n\n\n\n\n\n\nx", "\nPP is a word",
                                        "\nПривет"};
    for (gsize i = 0; i < G_N_ELEMENTS(texts); i++)
        assert_refused(texts[i], strlen(texts[i]), "not a capture");
    check(START "1{10=1 900'\n# tracer: nop\n'}" BEGIN(0, "a") END(1), "a[0,1]", NULL, "");
}

/* A figure that is not given is 0. */
static double figure(yajl_val object, const char *key)
{
    yajl_val value = yajl_tree_get(object, (const char *[]){key, NULL}, yajl_t_number);
    return value ? YAJL_GET_DOUBLE(value) : 0;
}

typedef struct {
    guint64 calls, unfinished, instants, all;
    gint64 total_ns;
} Tally;

/* Of threads, or else of async tracks. `name` may be NULL for all. */
static Tally tally(const RlCapture *capture, gboolean async, const char *name)
{
    Tally sum = {0};
    for (guint32 number = 0; number < capture->tracks->len; number++) {
        const RlTrack *track = rl_capture_track(capture, number);
        if (track->async != async)
            continue;
        sum.all += track->instants.length + track->n_records / 2;
        sum.instants +=
            track->name && g_str_has_suffix(track->name, "instants") ? 0 : track->instants.length;
        for (guint32 record = 0; record < track->n_records; record++) {
            const RlCallRef call = rl_call_at_record(capture, number, record);
            if (rl_capture_call(capture, call)->leave != record ||
                (name && !g_str_equal(rl_call_name(capture, call), name)))
                continue;
            const gint64 ns = rl_track_tick(track, record) - rl_call_start(capture, call);
            const gboolean unfinished =
                rl_call_is_unfinished(track, rl_capture_call(capture, call));
            sum.unfinished += unfinished;
            sum.instants += !unfinished && ns == 0;
            sum.calls += !unfinished && ns > 0;
            sum.total_ns += unfinished ? 0 : ns;
        }
    }
    return sum;
}

static void assert_functions(const RlCapture *capture, yajl_val expected, const char *key,
                             gboolean async)
{
    yajl_val all = yajl_tree_get(expected, (const char *[]){key, NULL}, yajl_t_object);
    for (gsize i = 0; all && i < all->u.object.len; i++) {
        const Tally sum = tally(capture, async, all->u.object.keys[i]);
        g_assert_cmpfloat(sum.calls, ==, figure(all->u.object.values[i], "calls"));
        g_assert_cmpfloat(sum.total_ns, ==, figure(all->u.object.values[i], "total_ns"));
    }
}

static void assert_counter(const RlCapture *capture, const char *name, yajl_val expected)
{
    double count = 0, sum = 0;
    for (guint i = 0; i < capture->facts->series->len; i++) {
        const RlSeries *series = capture->facts->series->pdata[i];
        if (!g_str_has_prefix(series->name, name) || !strchr(" ", series->name[strlen(name)]))
            continue;
        count += (double)series->samples.length;
        for (gsize k = 0; k < series->samples.length; k++)
            sum += RL_ITEMS(&series->samples, RlSample)[k].value;
    }
    g_assert_cmpfloat(count, ==, figure(expected, "samples"));
    g_assert_cmpfloat_with_epsilon(sum, figure(expected, "sum"), fabs(sum) * 1e-12);
}

static void check_recording(const char *name, yajl_val expected)
{
    g_test_message("%s", name);
    g_autoptr(GError) error = NULL;
    g_autoptr(RlCapture) capture = load_sample("recordings/perfetto", name, &error);
    const gint64 skipped = (gint64)figure(expected, "skipped_packets");
    if (!capture) {
        g_assert_cmpfloat(figure(expected, "all_slices"), ==, 0);
        assert_contains(error->message, rl_count_text(skipped).text);
        assert_contains(error->message, "clear_period_ms");
        return;
    }
    const Tally threads = tally(capture, FALSE, NULL);
    g_assert_cmpfloat(threads.calls, ==, figure(expected, "calls"));
    g_assert_cmpfloat(threads.unfinished, ==, figure(expected, "unfinished"));
    g_assert_cmpfloat(threads.instants, ==, figure(expected, "zero_length_or_instant"));
    g_assert_cmpfloat(threads.all + tally(capture, TRUE, NULL).all, ==,
                      figure(expected, "all_slices"));
    assert_functions(capture, expected, "functions", FALSE);
    assert_functions(capture, expected, "gpu_stages", TRUE);
    yajl_val counters = yajl_tree_get(expected, (const char *[]){"counters", NULL}, yajl_t_object);
    for (gsize i = 0; counters && i < counters->u.object.len; i++)
        assert_counter(capture, counters->u.object.keys[i], counters->u.object.values[i]);
    /* All that Perfetto skips of this one are descriptions of tracks, which are read here. */
    g_assert_cmpint(capture->facts->notices[RL_NOTICE_LOST_STATE].count, ==,
                    g_str_equal(name, "sdk-v14.pftrace") ? 0 : skipped);
}

static void test_recordings(void)
{
    if (!have_samples())
        return;
    g_autofree char *path =
        g_build_filename(g_getenv("RL_SAMPLES"), "recordings/perfetto/EXPECTED.json", NULL);
    g_autofree char *text = NULL;
    g_assert_true(g_file_get_contents(path, &text, NULL, NULL));
    yajl_val all = yajl_tree_parse(text, NULL, 0);
    g_assert_cmpuint(all->u.object.len, >, 0);
    for (gsize i = 0; i < all->u.object.len; i++)
        check_recording(all->u.object.keys[i], all->u.object.values[i]);
    yajl_tree_free(all);
}

int main(int argc, char **argv)
{
    test_init(&argc, &argv);
    g_test_add_func("/perfetto/calls", test_calls);
    g_test_add_func("/perfetto/interning", test_interning);
    g_test_add_func("/perfetto/tracks", test_tracks);
    g_test_add_func("/perfetto/arguments", test_arguments);
    g_test_add_func("/perfetto/deep-arguments", test_deep_arguments);
    g_test_add_func("/perfetto/legacy", test_legacy);
    g_test_add_func("/perfetto/clocks", test_clocks);
    g_test_add_func("/perfetto/markers", test_markers);
    g_test_add_func("/perfetto/markers-beside-events", test_markers_beside_events);
    g_test_add_func("/perfetto/preserved-buffer", test_preserved_buffer);
    g_test_add_func("/perfetto/late-snapshot", test_late_snapshot);
    g_test_add_func("/perfetto/machines", test_machines);
    g_test_add_func("/perfetto/unlisted-data", test_unlisted_data);
    g_test_add_func("/perfetto/quoted-arguments", test_quoted_arguments);
    g_test_add_func("/perfetto/memory", test_memory);
    g_test_add_func("/perfetto/no-calls", test_no_calls);
    g_test_add_func("/perfetto/large-packets", test_large_packets);
    g_test_add_func("/perfetto/compressed", test_compressed);
    g_test_add_func("/perfetto/cut", test_cut);
    g_test_add_func("/perfetto/cut-compressed", test_cut_compressed);
    g_test_add_func("/perfetto/damage", test_damage);
    test_add_property("/perfetto/overwritten", check_overwritten, 200);
    g_test_add_func("/perfetto/limits", test_limits);
    g_test_add_func("/perfetto/cancelled", test_cancelled);
    g_test_add_func("/perfetto/recognising", test_recognising);
    g_test_add_func("/perfetto/recordings", test_recordings);
    return g_test_run();
}
