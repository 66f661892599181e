/* Windows event traces: constructed files, and the real samples against their figures. */
#include <rankline/analysis/frames.h>
#include <rankline/capture/roles.h>
#include <yajl/yajl_tree.h>

#include "shell.h"

#define HEADER 72
#define FIELDS (HEADER + 32) /* where the description of the recording begins */
#define ZERO 7000000000
#define SECRET "C:\\Users\\margaret\\gpu.etl"
#define FLIP "DxgKrnl Flip"

enum {
    VSYNC = 17,
    PLAIN_FLIP = 168,
    RUN = 175,
    DONE = 177,
    SUBMIT = 178,
    RETIRE = 180,
    PRESENT = 184,
    WAIT = 244,
    SIGNAL = 245,
    OVERLAY_FLIP = 252,
    NEXT_BUFFER = 0xffff
};

typedef struct {
    guint id, us, process;
    guint object, number, type; /* a context and its packet, or an adapter and its display */
    guint newer;                /* added to the version */
    guint shorter;              /* bytes left off the payload */
} Event;

/* The fields that are left out are 0. */
#define E(...) ((Event){.id = __VA_ARGS__})
/* A list ends with an id of 0. */
#define EVENTS(...) ((const Event[]){__VA_ARGS__, {0}})

typedef struct {
    gboolean narrow;        /* the events' pointers have 4 bytes */
    gboolean narrow_header; /* the recorder's do */
    gboolean extra_items, compressed;
    guint clock; /* 0 for 1 */
} Style;

static void set(GString *bytes, gsize at, guint64 value, gsize size)
{
    for (gsize i = 0; i < size; i++)
        bytes->str[at + i] = (char)(value >> 8 * i);
}

/* Appends bytes of `fill`, and returns where they begin. */
static gsize grow(GString *bytes, gsize size, int fill)
{
    const gsize at = bytes->len;
    memset(g_string_set_size(bytes, at + size)->str + at, fill, size);
    return at;
}

static void put(GString *bytes, guint64 value, gsize size)
{
    set(bytes, grow(bytes, size, 0), value, size);
}

/* In both of Windows' encodings. */
static void put_secret(GString *bytes)
{
    for (const char *at = SECRET; *at; at++)
        put(bytes, (guint8)*at, 2);
    g_string_append(bytes, SECRET);
}

static void put_payload(GString *bytes, const Event *event, gsize pointer)
{
    put(bytes, 0xffff840500000000 + event->object, pointer);
    if (event->id == RUN)
        grow(bytes, pointer, 0x55);
    if (event->id == SUBMIT || event->id == RETIRE)
        put(bytes, event->type, 4);
    else if (event->id != WAIT && event->id != SIGNAL)
        grow(bytes, 12, 0x55);
    put(bytes, event->number, 4);
}

static void put_event(GString *bytes, const Event *event, Style style)
{
    static const guint64 counts_per_us[] = {3, 3, 10, 2500};
    const guint version = event->id == SIGNAL                                              ? 2
                          : event->id == WAIT || (event->id >= RUN && event->id <= RETIRE) ? 1
                                                                                           : 0;
    const gsize at = grow(bytes, 80, 0);
    set(bytes, at + 2, style.narrow ? 0xc012 : 0xc013, 2);
    set(bytes, at + 4, style.extra_items ? 1 : 0, 2);
    set(bytes, at + 12, event->process, 4);
    set(bytes, at + 16, ZERO + event->us * counts_per_us[style.clock], 8);
    set(bytes, at + 24, 0x4b831e99802ec45a, 8);
    set(bytes, at + 32, 0x9dba7782c9872099, 8);
    set(bytes, at + 40, event->id, 2);
    set(bytes, at + 42, version + event->newer, 1);
    for (gsize size = 24; style.extra_items && size >= 16; size -= 8) {
        const gsize item = grow(bytes, size, 0x44);
        set(bytes, item, size, 2);
        set(bytes, item + 4, size > 16, 2);
    }
    put_payload(bytes, event, style.narrow ? 4 : 8);
    if (event->id == PRESENT)
        put_secret(bytes);
    g_string_truncate(bytes, bytes->len - event->shorter);
    set(bytes, at, bytes->len - at, 2);
    grow(bytes, -bytes->len % 8, 0);
}

/* Packs each run of up to 10 equal bytes as a byte and a match. */
static void put_packed(GString *file, const GString *plain)
{
    gsize flags_at = 0;
    guint32 flags = 0;
    for (gsize at = 0, item = 0; at < plain->len; item++) {
        if (item % 32 == 0) {
            flags_at = grow(file, 4, 0);
            flags = 0;
        }
        gsize run = 0;
        while (at > 0 && run < 9 && at + run < plain->len &&
               plain->str[at + run] == plain->str[at - 1])
            run++;
        flags |= run >= 3 ? 1U << (31 - item % 32) : 0;
        set(file, flags_at, flags, 4);
        put(file, run >= 3 ? run - 3 : (guint8)plain->str[at], run >= 3 ? 2 : 1);
        at += run >= 3 ? run : 1;
    }
}

/* Empties `records`. */
static void put_buffer(GString *file, GString *records, gboolean compressed)
{
    const gsize at = grow(file, HEADER, 0);
    if (compressed) {
        put_packed(file, records);
    } else {
        g_string_append_len(file, records->str, (gssize)records->len);
        grow(file, 16, 0x77); /* past the used length */
    }
    set(file, at, file->len - at, 4);
    set(file, at + 48, HEADER + records->len, 4);
    set(file, at + 52, compressed ? 0x60 : 0x20, 2);
    set(file, at + 54, at == 0 ? 4 : 0, 2);
    g_string_truncate(records, 0);
}

static GString *make(Style style, const Event *events)
{
    GString *file = g_string_new(NULL);
    g_autoptr(GString) records = g_string_new(NULL);
    const gsize clock = 32 + (style.narrow_header ? 240 : 248);
    grow(records, clock + 32, 0);
    put_secret(records);
    set(records, 0, style.narrow_header ? 0xc0010002 : 0xc0020002, 4);
    set(records, 4, records->len, 2);
    set(records, 16, ZERO, 8);
    set(records, 32 + 4, 10, 1); /* Windows' version, which is an LF */
    set(records, 32 + 16, 1, 8);
    set(records, 32 + 44, style.narrow_header ? 4 : 8, 4);
    set(records, 32 + 52, 2500, 4);
    set(records, clock + 8, 3000000, 8);
    set(records, clock + 24, MAX(style.clock, 1), 4);
    grow(records, -records->len % 8, 0);
    put_buffer(file, records, FALSE);
    guint buffers = 2;
    for (; events->id; events++) {
        buffers += events->id == NEXT_BUFFER;
        if (events->id == NEXT_BUFFER)
            put_buffer(file, records, style.compressed);
        else
            put_event(records, events, style);
    }
    put_buffer(file, records, style.compressed);
    set(file, FIELDS + 36, buffers, 4);
    return file;
}

static gsize buffer_at(const GString *file, guint number)
{
    gsize at = 0;
    for (guint32 size; number > 0; number--) {
        memcpy(&size, file->str + at, sizeof size);
        at += GUINT32_FROM_LE(size);
    }
    return at;
}

/* A line for each track: its calls and instants, in microseconds since the recording began. */
static char *describe(const RlCapture *capture)
{
    GString *text = g_string_new(NULL);
    for (guint32 number = 0; number < capture->tracks->len; number++) {
        const RlTrack *track = rl_capture_track(capture, number);
        g_assert_cmpint(track->gpu, ==,
                        g_str_has_prefix(track->name, "GPU") ||
                            g_str_has_prefix(track->name, "display"));
        g_assert_cmpint(track->async, ==, !g_str_has_prefix(track->name, "process"));
        g_string_append_printf(text, "%s:", track->name);
        for (gsize i = 0; i < track->instants.length; i++)
            g_string_append_printf(text, " @%g",
                                   (double)RL_ITEMS(&track->instants, RlInstant)[i].ns / RL_US);
        for (guint32 record = 0; record < track->n_records; record += 2) {
            g_autofree char *args = rl_call_args(capture, (RlCallRecord){number, record});
            g_string_append_printf(text, " %s[%g,%g]%s%s",
                                   rl_capture_function(capture, rl_track_entered(track, record)),
                                   (double)rl_track_tick(track, record) / RL_US,
                                   (double)rl_track_tick(track, record + 1) / RL_US,
                                   rl_call_is_unfinished(track, &(RlCall){record, record + 1}) ? "!"
                                                                                               : "",
                                   args ? args : "");
        }
        g_string_append_c(text, '\n');
    }
    return g_string_free(text, FALSE);
}

static void check_file(const GString *file, const char *tracks, const char *notices)
{
    g_autoptr(RlCapture) capture = load_string(file);
    g_autofree char *text = describe(capture);
    g_assert_cmpstr(capture->facts->format, ==, "etl");
    g_assert_cmpstr(text, ==, tracks);
    assert_notices(capture, notices);
}

static void check(const Event *events, const char *tracks, const char *notices)
{
    g_autoptr(GString) file = make((Style){0}, events);
    check_file(file, tracks, notices);
}

/* One of each kind, in two buffers that are out of order. */
static GString *everything(Style style)
{
    return make(style, EVENTS(E(RUN, 12, 99, 1, 5), E(DONE, 20, 99, 1, 5), E(RETIRE, 21, 99, 1, 5),
                              E(RETIRE, 31, 99, 1, 6), E(RETIRE, 41, 99, 1, 7), E(PRESENT, 50, 7),
                              E(NEXT_BUFFER), E(PRESENT, 1, 7), E(OVERLAY_FLIP, 2, 8),
                              E(PLAIN_FLIP, 3, 8), E(VSYNC, 4, 0, 1, 2), E(SUBMIT, 10, 7, 1, 5, 8),
                              E(WAIT, 30, 7, 1, 6), E(SIGNAL, 40, 7, 1, 7)));
}

static void test_styles(void)
{
    static const Style styles[] = {
        {0},          {.narrow = TRUE}, {.narrow_header = TRUE}, {.extra_items = TRUE},
        {.clock = 2}, {.clock = 3},     {.compressed = TRUE},    {TRUE, TRUE, TRUE, TRUE, 3},
    };
    for (gsize i = 0; i < G_N_ELEMENTS(styles); i++) {
        g_autoptr(GString) file = everything(styles[i]);
        check_file(file,
                   "process 7: DxgKrnl Present[1,1] DxgKrnl Present[50,50]\n"
                   "process 8: DxgKrnl Flip[2,2] DxgKrnl Flip[3,3]\n"
                   "display 2: @4\n"
                   "GPU context 1 (process 7): process 7[12,20]\n"
                   "queue of context 1 (process 7): paging packet[10,21] wait packet[30,31]"
                   " signal packet[40,41]\n",
                   "");
    }
}

static void assert_frames(RlCapture *capture, RlFrameRules rules, const char *track, guint count)
{
    g_autoptr(RlFrames) frames = rl_frames_new(capture, &rules, NULL, NULL);
    g_assert_cmpstr(rl_capture_track(capture, frames->track)->name, ==, track);
    g_assert_cmpuint(rl_frames_count(frames), ==, count);
}

static void test_frames(void)
{
    g_autoptr(GString) file = make(
        (Style){0}, EVENTS(E(PRESENT, 1, 70), E(PRESENT, 9, 70), E(PRESENT, 2, 7), E(PRESENT, 4, 7),
                           E(PRESENT, 6, 7), E(OVERLAY_FLIP, 3, 8), E(OVERLAY_FLIP, 5, 8),
                           E(OVERLAY_FLIP, 7, 8), E(OVERLAY_FLIP, 8, 8)));
    g_autoptr(RlCapture) capture = load_string(file);
    assert_frames(capture, (RlFrameRules){.track = RL_NONE}, "process 7", 2);
    assert_frames(capture, (RlFrameRules){.track = 0}, "process 70", 1);
    assert_frames(capture, (RlFrameRules){.marker = FLIP, .track = RL_NONE}, "process 8", 3);
}

static void test_vsyncs(void)
{
    check(EVENTS(E(VSYNC, 1, 0, 5, 0), E(VSYNC, 2, 0, 5, 1), E(VSYNC, 3, 0, 6, 0),
                 E(VSYNC, 4, 0, 5, 0)),
          "display 0: @1 @4\ndisplay 1: @2\ndisplay 0 of adapter 2: @3\n", "");
}

static void test_queues(void)
{
    /* The third overtakes the second. The other context has the same sequence number. */
    check(EVENTS(E(SUBMIT, 1, 7, 1, 1), E(SUBMIT, 2, 7, 1, 2, 77), E(SUBMIT, 6, 7, 1, 3, 3),
                 E(WAIT, 3, 8, 2, 1), E(RETIRE, 4, 0, 2, 1), E(RETIRE, 5, 0, 1, 1),
                 E(RETIRE, 7, 0, 1, 3), E(RETIRE, 9, 0, 1, 2)),
          "queue of context 1 (process 7): render packet[1,5]"
          " packet of type 77[5,9]{\"behind_ns\":3000}\n"
          "queue of context 1 (process 7) #2: flip packet[6,7]\n"
          "queue of context 2 (process 8): wait packet[3,4]\n",
          "");
    /* An end with no beginning, a lost end, and a packet that is there when the recording stops. */
    check(EVENTS(E(RETIRE, 1, 0, 1, 1), E(SUBMIT, 2, 7, 1, 2), E(RETIRE, 3, 0, 1, 3),
                 E(SUBMIT, 3, 7, 1, 3), E(SUBMIT, 5, 7, 1, 4), E(VSYNC, 9)),
          "display 0: @9\n"
          "queue of context 1 (process 7): render packet[2,2]! render packet[3,3]"
          " render packet[5,9]!\n",
          "half-packet=1");
}

static void test_hardware(void)
{
    /* The second is pre-empted and runs again. The last two have only one end each. */
    check(EVENTS(E(RUN, 1, 99, 1, 1), E(RUN, 2, 99, 1, 2), E(DONE, 4, 99, 1, 1),
                 E(DONE, 5, 99, 1, 2), E(RUN, 6, 99, 1, 2), E(DONE, 8, 99, 1, 2),
                 E(DONE, 9, 99, 1, 2), E(RUN, 9, 99, 1, 3)),
          "GPU context 1 (unknown process): unknown process[1,4] unknown process[4,5]"
          " unknown process[6,8]\n"
          "GPU context 1 (unknown process), waiting: (behind other jobs)[2,4]\n",
          "half-packet=2");
    /* Others may signal in a context, and its address may later be another process's. */
    g_autoptr(GString) file =
        make((Style){0}, EVENTS(E(SIGNAL, 1, 4, 1, 9), E(RUN, 1, 99, 1, 1), E(DONE, 2, 99, 1, 1),
                                E(SUBMIT, 3, 7, 1, 2), E(SUBMIT, 4, 8, 1, 3), E(RUN, 5, 99, 1, 3),
                                E(DONE, 6, 99, 1, 3)));
    g_autoptr(RlCapture) capture = load_string(file);
    g_autofree char *text = describe(capture);
    assert_contains(text, "GPU context 1 (process 7): process 7[1,2] process 8[5,6]\n");
}

#define PRESENT_AT(us) " DxgKrnl Present[" #us "," #us "]"

static void test_unknown_events(void)
{
    check(EVENTS(E(PRESENT, 1, 7, .newer = 1), E(PRESENT, 2, 7, .newer = 2),
                 E(VSYNC, 3, .newer = 1), E(SUBMIT, 4, .shorter = 1), E(RUN, 5, .shorter = 1),
                 E(176, 6)),
          "process 7:" PRESENT_AT(1) "\n", "not-shown=1 unknown-layout=4");
    g_autoptr(GString) only = make((Style){0}, EVENTS(E(VSYNC, 3, .newer = 5)));
    assert_refused(only->str, only->len, "length: 1 (the first is DxgKrnl 17, version 5)");

    /* An extra item that is too short to move on, and one that runs past its event. */
    for (guint size = 0; size <= 4000; size += 4000) {
        g_autoptr(GString) file =
            make((Style){.extra_items = TRUE}, EVENTS(E(VSYNC, 1), E(VSYNC, 2)));
        set(file, buffer_at(file, 1) + HEADER + 80, size, 2);
        check_file(file, "display 0: @2\n", "unknown-layout=1");
    }
}

static void test_no_gpu(void)
{
    g_autoptr(GString) file = make((Style){0}, EVENTS(E(PRESENT, 1, 7)));
    set(file, buffer_at(file, 1) + HEADER + 39, 0, 1); /* another provider */
    assert_refused(file->str, file->len, "xperf -start gpu -on Microsoft-Windows-DxgKrnl");
}

static GString *three_buffers(gboolean compressed)
{
    return make(
        (Style){.compressed = compressed},
        EVENTS(E(VSYNC, 1), E(NEXT_BUFFER), E(VSYNC, 2), E(VSYNC, 3), E(NEXT_BUFFER), E(VSYNC, 4)));
}

static void test_cuts(void)
{
    for (gboolean compressed = FALSE; compressed <= TRUE; compressed++) {
        g_autoptr(GString) file = three_buffers(compressed);
        guint64 seen = 0; /* a bit for each number of vsyncs */
        for (gsize length = buffer_at(file, 2); length < file->len; length++) {
            g_autoptr(RlCapture) capture = load_data(file->str, length, NULL);
            assert_notices(capture, "trace-cut=1");
            const guint64 bit = (guint64)1 << rl_capture_track(capture, 0)->instants.length;
            g_assert_cmpuint(2 * bit, >, seen);
            seen |= bit;
        }
        g_assert_cmpuint(seen, ==, compressed ? 0x0e : 0x1e);
        set(file, FIELDS + 36, 1, 4); /* a cut buffer is noticed whatever the header counts */
        g_autoptr(RlCapture) uncounted = load_data(file->str, file->len - 1, NULL);
        assert_notices(uncounted, "trace-cut=1");
        set(file, FIELDS + 36, 4, 4);
        assert_refused(file->str, 200, "header of this Windows event trace");
        assert_refused(file->str, buffer_at(file, 1), "end before all their events");
    }
}

static void test_interrupted(void)
{
    g_autoptr(GString) file = three_buffers(FALSE);
    grow(file, 1000, 0);
    check_file(file, "display 0: @1 @2 @3 @4\n", "");
    set(file, FIELDS + 48, 12, 4);
    check_file(file, "display 0: @1 @2 @3 @4\n", "windows-lost=12");
    /* The end and the totals are written when the recording is stopped. */
    set(file, FIELDS + 16, 0, 8);
    set(file, FIELDS + 36, 0, 4);
    set(file, FIELDS + 48, 0, 4);
    check_file(file, "display 0: @1 @2 @3 @4\n", "trace-cut=1");
}

static void test_damage(void)
{
    static const struct {
        gboolean compressed;
        guint at, value, size; /* what is written in the middle buffer */
        const char *tracks, *notices;
    } cases[] = {
        {FALSE, 0, 8, 4, "display 0: @1\n", "bad-buffer=1"},
        {FALSE, 0, G_MAXUINT32, 4, "display 0: @1\n", "bad-buffer=1"},
        {FALSE, 48, 9999, 4, "display 0: @1\n", "bad-buffer=1"},
        {FALSE, HEADER, 0, 2, "display 0: @1 @4\n", "bad-buffer=1"},
        {FALSE, HEADER + 104, 9999, 2, "display 0: @1 @2 @4\n", "bad-buffer=1"},
        {FALSE, HEADER + 107, 0, 1, "display 0: @1 @2 @4\n", "bad-buffer=1"},
        {FALSE, HEADER + 104, G_MAXUINT32, 4, "display 0: @1 @2 @4\n", ""},
        {TRUE, HEADER, G_MAXUINT32, 4, "display 0: @1 @4\n", "bad-buffer=1"},
        {TRUE, 48, 9999, 4, "display 0: @1 @2 @3 @4\n", "bad-buffer=1"},
    };
    for (gsize i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autoptr(GString) file = three_buffers(cases[i].compressed);
        set(file, buffer_at(file, 2) + cases[i].at, cases[i].value, cases[i].size);
        check_file(file, cases[i].tracks, cases[i].notices);
    }
    /* The pointers' size, the counter's frequency and the clock's number. */
    static const guint fields[][2] = {{44, 5}, {248 + 8, 0}, {248 + 24, 0}, {248 + 24, 4}};
    for (gsize i = 0; i < G_N_ELEMENTS(fields); i++) {
        g_autoptr(GString) file = three_buffers(FALSE);
        set(file, FIELDS + fields[i][0], fields[i][1], 4);
        assert_refused(file->str, file->len, "header of this Windows event trace");
    }
}

static void test_wild_times(void)
{
    /* From bit 34 on, a flip moves the time by more than an hour. */
    for (guint bit = 34; bit < 64; bit++) {
        g_autoptr(GString) file = three_buffers(FALSE);
        ((guint8 *)file->str)[buffer_at(file, 2) + HEADER + 16 + bit / 8] ^= 1U << bit % 8;
        check_file(file, "display 0: @1 @3 @4\n", "wild-event=1");
    }
    /* Events that come together after a long rest confirm one another. */
    check(EVENTS(E(VSYNC, 1), E(VSYNC, 4000000000), E(VSYNC, 4100000000)),
          "display 0: @1 @4e+09 @4.1e+09\n", "");
    g_autoptr(GString) file = three_buffers(FALSE);
    set(file, HEADER + 23, 0x40, 1); /* the recording's own start */
    assert_refused(file->str, file->len, "far from the recording’s: 4");
}

static void test_text_mode(void)
{
    g_autoptr(GString) file = three_buffers(FALSE);
    g_autoptr(GString) copy = g_string_new(NULL);
    for (gsize i = 0; i < file->len; i++)
        g_string_append_c(g_string_append(copy, file->str[i] == '\n' ? "\r" : ""), file->str[i]);
    assert_refused(copy->str, copy->len, "copied in text mode");

    /* From Windows, such a copy drops the CR of each CR LF instead. */
    const gsize thread = buffer_at(file, 2) + HEADER + 104 + 8;
    set(file, thread, 0x0a0d, 2);
    check_file(file, "display 0: @1 @2 @3 @4\n", "");
    check_file(g_string_erase(file, (gssize)thread, 1), "display 0: @1 @2\n",
               "not-shown=1 bad-buffer=1");
}

/* Packs a vsync, of 104 bytes, as they are. Only `matches` follow, which should repeat it. */
static void assert_repeats(const char *matches, gsize length, guint vsyncs, const char *notices)
{
    g_autoptr(GString) file = make((Style){0}, EVENTS(E(VSYNC, 1)));
    const gsize at = buffer_at(file, 1);
    g_string_truncate(file, at + HEADER + 104);
    for (gssize word = 3; word >= 0; word--)
        g_string_insert_len(file, (gssize)at + HEADER + 32 * word,
                            word == 3 ? "\xff\xff\xff\0" : "\0\0\0\0", 4);
    g_string_append_len(file, matches, (gssize)length);
    set(file, at, file->len - at, 4);
    set(file, at + 48, HEADER + 104 * MAX(vsyncs, 2), 4);
    set(file, at + 52, 0x40, 2);
    g_autoptr(RlCapture) capture = load_string(file);
    assert_notices(capture, notices);
    g_assert_cmpuint(capture->tracks->len, ==, 1);
    g_assert_cmpuint(rl_capture_track(capture, 0)->instants.length, ==, vsyncs);
}

#define BYTES(text) text, sizeof(text) - 1
#define LONG_MATCH "\x3f\x03" /* from 104 bytes back */

static void test_lz77(void)
{
    /* 9, 12, 15, 11 and 57 bytes. Each two long matches share a byte. */
    assert_repeats(
        BYTES("\x3e\x03" LONG_MATCH "\x52" LONG_MATCH LONG_MATCH "\xf1" LONG_MATCH "\x20"), 2, "");
    assert_repeats(BYTES(LONG_MATCH "\x0f\xff\x35\x01"), 4, "");
    assert_repeats(BYTES(LONG_MATCH "\x0f\xff\0\0\x3d\x96\x01\0"), 1001, "");
    /* Too long, from before the start, and cut. */
    assert_repeats(BYTES(LONG_MATCH "\x0f\xff\0\0\xff\xff\xff\xff"), 1, "bad-buffer=1");
    assert_repeats(BYTES("\x47\x03\x0f\x4f"), 1, "bad-buffer=1");
    assert_repeats(BYTES(LONG_MATCH "\x0f\xff\x65"), 1, "bad-buffer=1");
}

static void test_limits(void)
{
    g_autoptr(GString) file = three_buffers(TRUE);
    set(file, buffer_at(file, 1) + 48, 16U << 20, 4);
    check_file(file, "display 0: @1 @2 @3 @4\n", "bad-buffer=1");
    set(file, buffer_at(file, 2) + 48, 16U << 20, 4);
    assert_refused(file->str, file->len, "bytes unpacked from each byte");
    set(file, buffer_at(file, 1) + 48, G_MAXUINT32, 4);
    assert_refused(file->str, file->len, "bytes in one buffer");

    /* Its one buffer is also far larger than the input's window. */
    g_autofree Event *events = g_new0(Event, RL_MAX_TRACKS + 2);
    for (guint i = 0; i <= RL_MAX_TRACKS; i++)
        events[i] = E(DONE, i, .object = i);
    g_autoptr(GString) contexts = make((Style){0}, events);
    assert_refused(contexts->str, contexts->len, "tracks");
}

static void cancel_midway(double fraction, gpointer cancellable)
{
    if (fraction > 0 && fraction < 1)
        g_cancellable_cancel(cancellable);
}

static void test_cancelled(void)
{
    g_autofree Event *events = g_new0(Event, 20001);
    for (guint i = 0; i < 20000; i++)
        events[i] = E(i % 500 == 499 ? NEXT_BUFFER : VSYNC, i);
    g_autoptr(GBytes) bytes = g_string_free_to_bytes(make((Style){0}, events));
    g_autoptr(GCancellable) cancellable = g_cancellable_new();
    g_autoptr(GError) error = NULL;
    const RlProgress progress = {cancellable, cancel_midway, cancellable};
    g_assert_null(rl_load_bytes(bytes, RL_LISTING_AUTO, &progress, &error));
    g_assert_error(error, G_IO_ERROR, G_IO_ERROR_CANCELLED);
}

/* A picture has no text but the capture's names, which these outputs list. */
static void test_private(void)
{
    g_autoptr(GString) file = everything((Style){0});
    g_free(test_path("a.etl", file));
    assert_prints("found() { cat \"$@\" | tr -d '\\0' | grep -aoE 'margaret|Users' | wc -l; };"
                  "set -e; for to in html json folded database; do"
                  "  rankline-cli export a.etl --track 1 -o out.$to; done;"
                  "rankline-cli export a.etl -o out.all.json;"
                  "rankline-cli export a.etl -o out.all.html;"
                  "rankline-cli render a.etl -o out.svg;"
                  "for command in info findings list stats frames; do"
                  "  rankline-cli $command a.etl >out.$command; done;"
                  "grep -q 'GPU context 1' out.all.json;"
                  "echo in $(found a.etl), out $(found out.*).",
                  "in 12, out 0.");
}

static yajl_val member(yajl_val object, const char *key)
{
    yajl_val value = yajl_tree_get(object, (const char *[]){key, NULL}, yajl_t_any);
    g_assert_nonnull(value);
    return value;
}

static double figure(yajl_val object, const char *key)
{
    return YAJL_GET_DOUBLE(member(object, key));
}

static yajl_val read_figures(const char *name)
{
    g_autofree char *path =
        g_strdup_printf("%s/recordings/etl/%s.expected.json", g_getenv("RL_SAMPLES"), name);
    g_autofree char *text = NULL;
    g_assert_true(g_file_get_contents(path, &text, NULL, NULL));
    return yajl_tree_parse(text, NULL, 0);
}

static guint32 find_track(const RlCapture *capture, const char *kind, const char *number)
{
    g_autofree char *name = g_strdup_printf("%s %ld", kind, strtol(number, NULL, 10));
    guint32 track = 0;
    while (track < capture->tracks->len &&
           !g_str_equal(rl_capture_track(capture, track)->name, name))
        track++;
    g_assert_cmpuint(track, <, capture->tracks->len);
    return track;
}

/* Each time is rounded to a nanosecond, here and in the figures. */
static void assert_gaps(const RlTrack *track, yajl_val expected)
{
    const gsize count = track->instants.length + track->n_records / 2;
    g_autofree gint64 *gaps = g_new(gint64, count);
    for (guint32 i = 0; i < count; i++)
        gaps[i] = track->n_records ? rl_track_tick(track, 2 * i)
                                   : RL_ITEMS(&track->instants, RlInstant)[i].ns;
    const gint64 first = gaps[0];
    for (gsize i = 0; i + 1 < count; i++)
        gaps[i] = gaps[i + 1] - gaps[i];
    qsort(gaps, count - 1, sizeof *gaps, rl_compare_times);
    g_assert_cmpfloat(count, ==, figure(expected, "n"));
    const gint64 median = YAJL_GET_INTEGER(member(expected, "median_gap_ns"));
    g_assert_cmpint(median, >, gaps[(count - 2) / 2] - 2);
    g_assert_cmpint(median, <, gaps[(count - 1) / 2] + 2);
    if (track->n_records) {
        g_assert_cmpfloat_with_epsilon(first, figure(expected, "first_ns"), 2);
        g_assert_cmpfloat_with_epsilon(gaps[count - 2], figure(expected, "max_gap_ns"), 2);
    }
}

/* The finished packets of the tracks and the function that match, each with its time behind others.
 */
static void assert_packets(const RlCapture *capture, const char *tracks, const char *function,
                           yajl_val expected)
{
    double count = 0, total_ns = 0;
    for (guint32 number = 0; number < capture->tracks->len; number++) {
        const RlTrack *track = rl_capture_track(capture, number);
        for (guint32 record = 0; record < track->n_records; record += 2) {
            const char *name = rl_capture_function(capture, rl_track_entered(track, record));
            if (!g_pattern_match_simple(tracks, track->name) ||
                !g_pattern_match_simple(function, name) ||
                rl_call_is_unfinished(track, &(RlCall){record, record + 1}))
                continue;
            g_autofree char *args = rl_call_args(capture, (RlCallRecord){number, record});
            count += !g_str_equal(name, RL_GPU_BEHIND);
            total_ns += (double)(rl_track_tick(track, record + 1) - rl_track_tick(track, record)) +
                        (args ? g_ascii_strtod(strchr(args, ':') + 1, NULL) : 0);
        }
    }
    g_assert_cmpfloat(count, ==, figure(expected, "n"));
    g_assert_cmpfloat_with_epsilon(total_ns, figure(expected, "total_ns"), count);
}

static void test_gpuvis_sample(void)
{
    if (!have_samples())
        return;
    g_autoptr(RlCapture) capture = load_sample("recordings/etl", "gpuvis-steamvr.etl.xz", NULL);
    yajl_val figures = read_figures("gpuvis-steamvr");
    assert_notices(capture, "not-shown=190981 half-packet=11");
    assert_frames(capture, (RlFrameRules){.track = RL_NONE}, "process 2092", 218);

    static const char *const marks[][2] = {{"presents_by_pid", "process"},
                                           {"vsync_by_source", "display"}};
    for (gsize kind = 0; kind < G_N_ELEMENTS(marks); kind++) {
        yajl_val all = member(figures, marks[kind][0]);
        for (gsize i = 0; i < all->u.object.len; i++)
            assert_gaps(rl_capture_track(
                            capture, find_track(capture, marks[kind][1], all->u.object.keys[i])),
                        all->u.object.values[i]);
    }
    static const char *const types[][2] = {{"0", "render *"},   {"3", "flip *"},
                                           {"4", "wait *"},     {"5", "signal *"},
                                           {"7", "software *"}, {"8", "paging *"}};
    for (gsize i = 0; i < G_N_ELEMENTS(types); i++)
        assert_packets(capture, "queue of *", types[i][1],
                       member(member(figures, "queue_packets_by_type"), types[i][0]));
    yajl_val contexts = member(figures, "dma_by_context");
    for (gsize i = 0; i < contexts->u.object.len; i++) {
        yajl_val expected = contexts->u.object.values[i];
        g_autofree char *tracks =
            YAJL_IS_NULL(member(expected, "pid"))
                ? g_strdup("GPU * (unknown process)*")
                : g_strdup_printf("GPU * (process %g)*", figure(expected, "pid"));
        assert_packets(capture, tracks, "*", expected);
    }
    yajl_tree_free(figures);
}

static void test_perfview_sample(void)
{
    if (!have_samples())
        return;
    /* It would be another message if any buffer were missing or did not unpack to whole records. */
    g_autoptr(GError) error = NULL;
    g_assert_null(load_sample("recordings/etl", "perfview-compressed.etl", &error));
    assert_contains(error->message, "has no presents, vsyncs or GPU packets");
}

int main(int argc, char **argv)
{
    test_init(&argc, &argv);
    g_test_add_func("/etl/styles", test_styles);
    g_test_add_func("/etl/frames", test_frames);
    g_test_add_func("/etl/vsyncs", test_vsyncs);
    g_test_add_func("/etl/queues", test_queues);
    g_test_add_func("/etl/hardware", test_hardware);
    g_test_add_func("/etl/unknown-events", test_unknown_events);
    g_test_add_func("/etl/no-gpu", test_no_gpu);
    g_test_add_func("/etl/cuts", test_cuts);
    g_test_add_func("/etl/interrupted", test_interrupted);
    g_test_add_func("/etl/damage", test_damage);
    g_test_add_func("/etl/wild-times", test_wild_times);
    g_test_add_func("/etl/text-mode", test_text_mode);
    g_test_add_func("/etl/lz77", test_lz77);
    g_test_add_func("/etl/limits", test_limits);
    g_test_add_func("/etl/cancelled", test_cancelled);
    g_test_add_func("/etl/private", test_private);
    g_test_add_func("/etl/gpuvis-sample", test_gpuvis_sample);
    g_test_add_func("/etl/perfview-sample", test_perfview_sample);
    return g_test_run();
}
