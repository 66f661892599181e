/* Captures inside console logs, and the files that are named but not read. */
#include "shell.h"

/* What uuencode prints, a line for each 45 bytes. */
static GPtrArray *uuencode(const GString *data, gboolean base64)
{
    GPtrArray *lines = g_ptr_array_new_with_free_func(g_free);
    g_ptr_array_add(lines,
                    g_strconcat(base64 ? "begin-base64" : "begin", " 644 profile.database", NULL));
    for (gsize at = 0; at < data->len; at += 45) {
        static const char alphabet[] =
            "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
        const gsize length = MIN(45, data->len - at);
        g_autofree char *text = g_base64_encode((const guchar *)data->str + at, length);
        for (char *c = text; *c && !base64; c++)
            *c = (char)(*c == '=' || *c == 'A' ? '`' : ' ' + (strchr(alphabet, *c) - alphabet));
        g_ptr_array_add(lines, base64 ? g_strdup(text)
                                      : g_strdup_printf("%c%s", (char)(' ' + length), text));
    }
    if (!base64)
        g_ptr_array_add(lines, g_strdup("`"));
    g_ptr_array_add(lines, g_strdup(base64 ? "====" : "end"));
    return lines;
}

static GString *log_of(const GPtrArray *lines, const char *lead, const char *ending)
{
    GString *log = g_string_new(
        "\033[0;32mЗапуск\033[0m\nroot@board:~# uuencode profile.database profile.database\n");
    for (guint i = 0; i < lines->len; i++)
        g_string_append_printf(log, "%s%s%s", lead, (char *)lines->pdata[i], ending);
    return g_string_append(log, "root@board:~# ");
}

/* Replaces a line with two, and takes them. */
static void split_line(GPtrArray *lines, guint at, char *first, char *second)
{
    g_free(lines->pdata[at]);
    lines->pdata[at] = second;
    g_ptr_array_insert(lines, (int)at, first);
}

static void check_console_log(GRand *random)
{
    static const char *const leads[] = {"", "[2026-03-01 10:00:00.125] ", "[   12.500000] "};
    static const char *const endings[] = {"\n", "\r\n", "\r\r\n", "  \n"};
    g_autoptr(Naive) naive = naive_new(random, pick(random, 2) ? 40 : 9000);
    g_autoptr(GPtrArray) lines = uuencode(naive->bytes, g_rand_boolean(random));
    const char *ending = endings[pick(random, 4)];
    for (guint at = lines->len - 4; at > 2 && at < lines->len && *ending != ' ';
         at -= 1 + pick(random, 90)) {
        const char *line = lines->pdata[at];
        const int cut = (int)pick(random, 60);
        if (pick(random, 2))
            split_line(lines, at,
                       g_strdup_printf("%.*s[  812.004512] usb 1-1: new device", cut, line),
                       g_strdup(line + cut));
        else
            split_line(lines, at, g_strdup("dhcpcd: eth0: lease renewed"), g_strdup(line));
    }
    g_autoptr(GString) log = log_of(lines, leads[pick(random, 3)], ending);
    g_autoptr(RlCapture) capture = load_string(log);
    /* So notes are shared with the file itself. */
    g_assert_cmpstr(capture->facts->fingerprint, ==, naive->capture->facts->fingerprint);
    assert_same_calls(capture, naive->capture);
    g_assert_cmpuint(rl_facts_count_notices(capture->facts), ==,
                     rl_facts_count_notices(naive->capture->facts));
}

static void check_lost_characters_are_reported(GRand *random)
{
    g_autoptr(Naive) naive = naive_new(random, 3000);
    g_autoptr(GPtrArray) lines = uuencode(naive->bytes, g_rand_boolean(random));
    char *line = lines->pdata[100 + pick(random, 500)], *at = line + pick(random, 50);
    const guint lost = pick(random, 9);
    memmove(at, at + lost, strlen(at + lost) + 1);
    if (lost == 0)
        *at = '\xe4';
    g_autoptr(GString) log = log_of(lines, "", "\r\n");
    g_autoptr(RlCapture) capture = load_string(log);
    g_assert_cmpuint(capture->facts->notices[RL_NOTICE_CONSOLE_DAMAGED].count, ==, 1);
    g_assert_cmpuint(capture->n_calls, >, 50);
    g_assert_cmpuint(capture->n_calls, <, naive->capture->n_calls);
}

static void test_a_cut_log_keeps_every_whole_line(void)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    g_autoptr(Naive) naive = naive_new(random, 9000);
    g_autoptr(GPtrArray) lines = uuencode(naive->bytes, FALSE);
    g_ptr_array_set_size(lines, 1501);
    g_autoptr(GString) log = log_of(lines, "", "\n");
    g_autoptr(RlCapture) capture = load_string(log);
    g_autoptr(RlCapture) same = load_data(naive->bytes->str, (gsize)1500 * 45, NULL);
    assert_same_calls(capture, same);
    g_assert_cmpuint(capture->facts->notices[RL_NOTICE_ARCHIVE_CUT].count, ==, 1);

    g_autoptr(GString) twice = g_string_new(log->str);
    g_string_append(twice, log->str);
    assert_refused(twice->str, twice->len, "several captures");
}

static void test_unread_formats_are_named(void)
{
    static const struct {
        const char *start;
        gsize length;
        const char *words;
    } files[] = {
#define FILE_OF(start, words) {start, sizeof(start) - 1, words}
        FILE_OF("PERFILE2h\0\0\0", "perf script"),
        FILE_OF("2ELIFREP\0\0\0\0", "perf script"),
        FILE_OF("\x17\x08\x44tracing6", "trace-cmd report"),
        FILE_OF("\0\0\0\0\0\0\0\0\3\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0\x10\x27", "--collapsed"),
        FILE_OF("\0\0\0\0\0\0\0\3\0\0\0\0\0\0\x27\x10", "--collapsed"),
        FILE_OF("heap profile:     12:   4096 [    30:  65536] @ heapprofile\n", "--collapsed"),
        FILE_OF("\x0a\x04\x08\x01\x10\x02\x32\x00\x32\x07samples\x32\x05\x63ount", "pprof"),
        FILE_OF("\x60\x01\x0a\x04\x08\x01\x10\x02\x12\x04\x08\x01\x10\x05", "pprof"),
        FILE_OF("TRACE_HEADER_BEGIN::TRACE_FILE_NAME::/dev/shmem/tracebuffer.kev",
                "traceprinter -f"),
    };
    for (gsize i = 0; i < G_N_ELEMENTS(files); i++) {
        char data[600] = {0};
        memcpy(data, files[i].start, files[i].length);
        assert_refused(data, sizeof data, files[i].words);
    }
    /* The size of a buffer, and after the buffer's header that of the first event. */
}

int main(int argc, char **argv)
{
    test_init(&argc, &argv);
    test_add_property("/uuencoded/console-log", check_console_log, 60);
    test_add_property("/uuencoded/lost-characters", check_lost_characters_are_reported, 60);
    g_test_add_func("/uuencoded/cut", test_a_cut_log_keeps_every_whole_line);
    g_test_add_func("/other-files/named", test_unread_formats_are_named);
    return g_test_run();
}
