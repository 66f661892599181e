#include "shell.h"

#include <archive.h>
#include <archive_entry.h>
#include <glib/gstdio.h>
#include <yajl/yajl_tree.h>

static const char *const parts[] = {"7.dat",     "._7.dat",  "perf-cpu0.dat", "p.sym",
                                    "sid-a.map", "task.txt", "info"};

static void put(GString *out, gboolean big, guint64 value, guint bytes)
{
    for (guint i = 0; i < bytes; i++)
        g_string_append_c(out, (char)(value >> 8 * (big ? bytes - 1 - i : i)));
}

static void write_part(const char *name, GString *bytes)
{
    g_autofree char *relative = g_build_filename("uftrace.data", name, NULL);
    g_free(test_path(relative, bytes));
    g_string_free(bytes, TRUE);
}

/* "+01" enters function 1 at depth 0, and "-01" leaves it; "s" after that adds a string. "L" is a
 * loss and "X" damage. "o" and "p" leave the processor, and "i" returns. "E" is an event, and
 * "." nothing. Each takes 1 ms. */
static void record(const char *script, gboolean big)
{
    g_autofree char *folder = test_path("uftrace.data", NULL);
    g_mkdir(folder, 0700);
    GString *records = g_string_new(NULL), *perf = g_string_new(NULL);
    /* Under AddressSanitizer, g_strsplit() is quadratic. */
    g_auto(GStrv) words = g_strsplit_set(script, " ", 0);
    for (guint i = 0; words[i]; i++) {
        const char *word = words[i];
        const guint64 ns = RL_SECOND + (guint64)i * RL_MS;
        if (strchr("opi", *word)) {
            put(perf, big, 14, 4);
            put(perf, big, *word == 'i' ? 0 : *word == 'o' ? 0x2000 : 0x6000, 2);
            put(perf, big, 24, 2);
            put(perf, big, 0x700000007, 8);
            put(perf, big, ns, 8);
        } else if (*word == 'X') {
            g_string_append(records, "damage of any length");
        } else if (*word == '.') {
            continue;
        } else if (*word == 'E') {
            put(records, big, ns, 8);
            put(records, big, (guint64)1000000 << 16 | 43, 8);
        } else if (*word == 'L') {
            put(records, big, 0, 8);
            put(records, big, 0x1002a, 8);
        } else {
            const guint64 address = 0x1008 + 0x100 * (guint64)(word[2] - '0');
            put(records, big, ns, 8);
            put(records, big,
                address << 16 | (guint64)(word[1] - '0') << 6 | (word[3] ? 44 : 40) |
                    (*word == '-'),
                8);
            if (word[3]) {
                put(records, big, 14, 2);
                g_string_append(records, "fourteen bytes");
            }
        }
    }
    GString *info = g_string_new_len("Ftrace!", 8);
    put(info, big, 4, 4);
    put(info, big, 40, 2);
    put(info, FALSE, big ? 0x102 : 0x201, 2);
    for (guint i = 0; i < 3; i++)
        put(info, big, 32, 8);
    write_part("info", g_string_append(info, "argspec:lines=1\nargspec:ma.n@arg1/s\n"));
    write_part("7.dat", records);
    write_part("._7.dat", g_string_new("\5\26\7 Mac OS X"));
    write_part("perf-cpu0.dat", perf);
    write_part("task.txt", g_string_new("SESS timestamp=1.0 pid=7 sid=a exename=\"/p\"\n"));
    write_part("sid-a.map", g_string_new("1000-2000 r-xp 0 00:00 0 /p\n"));
    write_part("p.sym", g_string_new("100 T main\n100 T alias\n200 40 t _ZNK1a1bIiE3getEv.isra.0\n"
                                     "300 w _ZZ4mainENKUlvE_clEv\n400 T _ZN1aD2Ev\n500 ? end\n"));
}

static RlCapture *open_path(const char *name, GError **error)
{
    g_autofree char *path = test_path(name, NULL);
    g_autoptr(GFile) file = g_file_new_for_path(path);
    return rl_load_file(file, RL_LISTING_AUTO, NULL, error);
}

static RlCapture *open_packed(gboolean zip, gsize first, gsize end, GError **error)
{
    static char bytes[65536];
    gsize used;
    struct archive *archive = archive_write_new();
    (zip ? archive_write_set_format_zip : archive_write_set_format_ustar)(archive);
    archive_write_open_memory(archive, bytes, sizeof bytes, &used);
    for (gsize i = first; i < end; i++) {
        const char *part = parts[zip ? end - 1 - i : i];
        g_autofree char *name = g_build_filename("uftrace.data", part, NULL);
        g_autofree char *path = test_path(name, NULL), *content = NULL;
        gsize length;
        g_assert_true(g_file_get_contents(path, &content, &length, NULL));
        struct archive_entry *entry = archive_entry_new();
        archive_entry_set_pathname(entry, zip ? part : name);
        archive_entry_set_mode(entry, AE_IFREG | 0644);
        archive_entry_set_size(entry, (la_int64_t)length);
        archive_write_header(archive, entry);
        archive_write_data(archive, content, length);
        archive_entry_free(entry);
    }
    archive_write_free(archive);
    return load_data(bytes, used, error);
}

/* In either byte order, and however it is opened. */
static void check(const char *script, const char *expected, const char *notices)
{
    for (guint big = 0; big < 2; big++) {
        record(script, big != 0);
        RlCapture *captures[] = {open_path("uftrace.data", NULL), open_path("", NULL),
                                 open_path("uftrace.data/7.dat", NULL),
                                 open_packed(FALSE, 0, G_N_ELEMENTS(parts), NULL),
                                 open_packed(TRUE, 0, G_N_ELEMENTS(parts), NULL)};
        for (gsize i = G_N_ELEMENTS(captures); i-- > 0;) {
            g_assert_nonnull(captures[i]);
            assert_outline(captures[i], RL_MS, expected);
            assert_notices(captures[i], notices);
            g_assert_cmpstr(rl_capture_track(captures[i], 0)->name, ==, "p (7)");
            g_assert_cmpstr(captures[i]->facts->fingerprint, ==, captures[0]->facts->fingerprint);
            rl_capture_unref(captures[i]);
        }
    }
}

static void test_names_and_payloads(void)
{
    check("+01s +12s +23 -23s -12 -01s", "main[0,5]{a::b::get[1,4]{main::$_0::operator()[2,3]}}",
          "");
    check("+04 +16 -16 -04", "a::~a[0,3]{0x1608[1,2]}", "no-symbol=1");
}

static void test_depth_is_trusted(void)
{
    check("-24 -01", "main[0,1]!{(unnamed)[0,1]!{a::~a[0,0]!}}", "");
    check("+01 +14 -12 -01", "main[0,3]{a::~a[1,2]!}", "");
    check("+01 +04 -04", "main[0,1]!a::~a[1,2]", "");
}

static void test_losses(void)
{
    check("+01 L +14 -14 -01", "main[0,0]!main[2,4]!{a::~a[2,3]}", "lost-records=1");
    check("+01 X +14 -14 -01", "main[0,0]!main[2,4]!{a::~a[2,3]}", "bad-record=1");
}

static void test_scheduling(void)
{
    check("+01 o i p i -01 o i", "main[0,5]{linux:schedule[1,2]linux:schedule (pre-empted)[3,4]}",
          "");
}

static void test_a_preempted_call_is_no_stall(void)
{
    static const char *const pause = ". . . . . . . . . . . . . . . . . . . . . . . . . . . . . .";
    static const char *const routine = "+14 -14 +14 -14 +14 -14 +14 -14 +14 -14 +14 -14 +14 -14";
    g_autofree char *preempted = g_strdup_printf("+01 %s +14 p %s i -14 -01", routine, pause);
    g_autofree char *slow = g_strdup_printf("+01 %s +14 %s -14 -01", routine, pause);
    record(preempted, FALSE);
    assert_prints("rankline-cli findings uftrace.data", "pre-empted for another 31 ms");
    assert_prints("! rankline-cli findings uftrace.data | grep -E 'Stall|Long call'", "");
    assert_prints("rankline-cli findings uftrace.data", "No call stalls");
    record(slow, FALSE);
    assert_prints("rankline-cli findings uftrace.data", "a::~a (from main) took 31 ms");
}

static void test_events_and_kernel_data(void)
{
    record("+01 E -01", FALSE);
    write_part("events.txt", g_string_new("EVENT: 1000000 app:ready\n"));
    write_part("kernel-cpu0.dat", g_string_new("data"));
    g_autoptr(RlCapture) capture = open_path("uftrace.data", NULL);
    const RlArray *instants = &rl_capture_track(capture, 0)->instants;
    assert_notices(capture, "kernel-data=1");
    g_assert_cmpuint(instants->length, ==, 1);
    g_assert_cmpstr(rl_names_get(&capture->facts->labels, RL_ITEMS(instants, RlInstant)->label), ==,
                    "app:ready");
    assert_prints("rm uftrace.data/events.txt uftrace.data/kernel-cpu0.dat", "");
}

static void test_a_literal_operator(void)
{
    record("+01 -01", FALSE);
    write_part("p.sym", g_string_new("100 w _Zli2_ky\n200 ? end\n"));
    g_autoptr(RlCapture) capture = open_path("uftrace.data", NULL);
    g_assert_cmpstr(rl_capture_function(capture, 0), ==, "operator\"\"_k");
}

/* Demangling recurses on such a name. */
static void test_a_deeply_nested_symbol(void)
{
    for (gsize depth = 500; depth <= 50000; depth *= 10) {
        g_autofree char *pointers = g_strnfill(depth, 'P');
        GString *symbols = g_string_new(NULL);
        g_string_printf(symbols, "100 T _Z4deep%.16000si\n200 ? end\n", pointers);
        record("+01 -01", FALSE);
        write_part("p.sym", symbols);
        g_autoptr(RlCapture) capture = open_path("uftrace.data", NULL);
        assert_contains(rl_capture_function(capture, 0), "deep");
    }
}

static void test_missing_parts(void)
{
    static const struct {
        gsize first, end;
        const char *words;
    } cases[] = {{0, 6, "was killed"},
                 {0, 1, "only a part"},
                 {6, 7, "only a part"},
                 {1, 7, "no thread’s records"}};
    record("+01 -01", FALSE);
    for (gsize i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autoptr(GError) error = NULL;
        g_assert_null(open_packed(FALSE, cases[i].first, cases[i].end, &error));
        assert_contains(error->message, cases[i].words);
    }
    assert_refused("Ftrace!\0\4\0\0\0", 12, "only a part");
}

static void test_export_spares_parts(void)
{
    record("+01 -01", FALSE);
    g_autofree char *path = test_path("uftrace.data", NULL);
    g_autofree char *part = test_path("uftrace.data/p.sym", NULL);
    g_autofree char *other = test_path("uftrace.data/new.png", NULL);
    g_autoptr(GFile) folder = g_file_new_for_path(path);
    g_assert_false(rl_output_spares(part, folder, NULL));
    g_assert_true(rl_output_spares(other, folder, NULL));
}

static gint64 figure(yajl_val object, const char *key)
{
    yajl_val value = yajl_tree_get(object, (const char *[]){key, NULL}, yajl_t_number);
    return value ? value->u.number.i : 0;
}

/* Checks each function of the group, and returns their calls. */
static gint64 check_functions(const RlCapture *capture, yajl_val file, const char *group)
{
    yajl_val functions = yajl_tree_get(file, (const char *[]){group, NULL}, yajl_t_object);
    gint64 all = 0;
    for (gsize i = 0; functions && i < functions->u.object.len; i++) {
        gint64 calls = 0, total = 0;
        for (guint32 track = 0; track < capture->tracks->len; track++)
            for (guint32 at = 0; at < rl_capture_track(capture, track)->n_records; at++) {
                const RlCallRef call = rl_call_at_record(capture, track, at);
                if (rl_capture_call(capture, call)->enter != at ||
                    !g_str_equal(rl_call_name(capture, call), functions->u.object.keys[i]))
                    continue;
                calls++;
                total += rl_siblings_span(capture, (RlSiblings){call, 1});
            }
        yajl_val expected = functions->u.object.values[i];
        g_assert_cmpint(calls, ==, figure(expected, "calls"));
        g_assert_cmpint(total, >=, figure(expected, "total_ns"));
        g_assert_cmpint(total, <=, figure(expected, "total_ns") + figure(expected, "tolerance_ns"));
        all += calls;
    }
    return all;
}

static void test_recordings(void)
{
    if (!have_samples())
        return;
    g_autofree char *path =
        g_build_filename(g_getenv("RL_SAMPLES"), "recordings", "uftrace", "EXPECTED.json", NULL);
    g_autofree char *json = NULL;
    g_assert_true(g_file_get_contents(path, &json, NULL, NULL));
    yajl_val files = yajl_tree_parse(json, NULL, 0);
    g_assert_true(YAJL_IS_OBJECT(files));
    for (gsize i = 0; i < files->u.object.len; i++) {
        yajl_val file = files->u.object.values[i];
        g_autoptr(RlCapture) capture =
            load_sample("recordings/uftrace", files->u.object.keys[i], NULL);
        assert_notices(capture, "");
        check_functions(capture, file, "functions");
        const gint64 switches = check_functions(capture, file, "scheduling");
        /* The report counts a forked child's calls otherwise, and so gives no switches for it. */
        if (switches > 0)
            g_assert_cmpint((gint64)capture->n_calls - switches, ==, figure(file, "calls"));
    }
    yajl_tree_free(files);
}

static void test_beginning(void)
{
    g_autoptr(GString) script = g_string_new("+01");
    for (guint i = 0; i < 140000; i++)
        g_string_append(script, " +12 -12");
    g_autofree char *path = test_path("uftrace.data", NULL);
    g_autoptr(GFile) folder = g_file_new_for_path(path);
    RlBeginning *unused = rl_beginning_new();
    record("+01 -01", FALSE);
    g_assert_null(rl_load_beginning(folder, unused, RL_LISTING_AUTO, NULL));
    record(script->str, FALSE);
    g_autoptr(RlCapture) part = rl_load_beginning(folder, unused, RL_LISTING_AUTO, NULL);
    g_assert_cmpuint(part->n_calls, ==, 4 * 1024 * 1024 / 32);
    rl_beginning_free(unused);
}

int main(int argc, char **argv)
{
    test_init(&argc, &argv);
    g_test_add_func("/uftrace/recordings", test_recordings);
    g_test_add_func("/uftrace/names-and-payloads", test_names_and_payloads);
    g_test_add_func("/uftrace/depth-is-trusted", test_depth_is_trusted);
    g_test_add_func("/uftrace/losses", test_losses);
    g_test_add_func("/uftrace/scheduling", test_scheduling);
    g_test_add_func("/uftrace/preempted", test_a_preempted_call_is_no_stall);
    g_test_add_func("/uftrace/events-and-kernel-data", test_events_and_kernel_data);
    g_test_add_func("/uftrace/literal-operator", test_a_literal_operator);
    g_test_add_func("/uftrace/nested-symbol", test_a_deeply_nested_symbol);
    g_test_add_func("/uftrace/missing-parts", test_missing_parts);
    g_test_add_func("/uftrace/export-spares-parts", test_export_spares_parts);
    g_test_add_func("/uftrace/beginning", test_beginning);
    return g_test_run();
}
