#include <archive.h>
#include <archive_entry.h>

#include "support.h"

typedef int (*Setting)(struct archive *);

typedef struct {
    const char *name;
    const GString *data;
} Member;

static la_ssize_t collect(struct archive *archive, void *packed, const void *bytes, size_t length)
{
    g_string_append_len(packed, bytes, (gssize)length);
    return (la_ssize_t)length;
}

static GString *pack(Setting format, Setting filter, const Member *members)
{
    GString *packed = g_string_new(NULL);
    struct archive *archive = archive_write_new();
    g_assert_cmpint(format(archive), ==, ARCHIVE_OK);
    g_assert_cmpint(filter(archive), ==, ARCHIVE_OK);
    archive_write_set_bytes_in_last_block(archive, 1);
    archive_write_open(archive, packed, NULL, collect, NULL);
    for (; members->name; members++) {
        struct archive_entry *entry = archive_entry_new();
        archive_entry_set_pathname(entry, members->name);
        archive_entry_set_filetype(entry, AE_IFREG);
        archive_entry_set_size(entry, (la_int64_t)members->data->len);
        archive_write_header(archive, entry);
        archive_write_data(archive, members->data->str, members->data->len);
        archive_entry_free(entry);
    }
    archive_write_free(archive);
    return packed;
}

static GString *compress(Setting filter, const GString *data)
{
    return pack(archive_write_set_format_raw, filter, (Member[]){{"data", data}, {0}});
}

static Naive *sample(guint calls)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(3);
    return naive_new(random, calls);
}

static const Setting filters[] = {archive_write_add_filter_gzip, archive_write_add_filter_xz,
                                  archive_write_add_filter_zstd, archive_write_add_filter_bzip2,
                                  archive_write_add_filter_none};

static void assert_holds(const GString *packed, const Naive *naive, const char *notices)
{
    g_autoptr(RlCapture) capture = load_string(packed);
    assert_same_calls(capture, naive->capture);
    assert_notices(capture, notices);
    g_assert_cmpstr(capture->facts->fingerprint, ==, naive->capture->facts->fingerprint);
}

static void test_every_container(void)
{
    g_autoptr(Naive) naive = sample(20000);
    g_autoptr(GString) text = g_string_new("{\"name\": \"not a trace\"}\n");
    g_autoptr(GString) empty = g_string_new(NULL);
    g_autoptr(GString) inner = compress(archive_write_add_filter_gzip, naive->bytes);
    const Member members[] = {{"profile.database", text},
                              {"empty", empty},
                              {"\xef\xf2\xf7\xa3\xf4/notes.txt", naive->bytes},
                              {"z", text},
                              {0}};
    for (gsize i = 0; i < G_N_ELEMENTS(filters); i++) {
        g_autoptr(GString) alone = compress(filters[i], naive->bytes);
        g_autoptr(GString) tar = pack(archive_write_set_format_ustar, filters[i], members);
        assert_holds(alone, naive, "");
        assert_holds(tar, naive, "");
    }
    g_autoptr(GString) zip = pack(archive_write_set_format_zip, archive_write_add_filter_none,
                                  (Member[]){{"a", text}, {"b.gz", inner}, {0}});
    assert_holds(zip, naive, "");
}

static void test_several_captures_or_none(void)
{
    g_autoptr(Naive) naive = sample(50);
    g_autoptr(GString) text = g_string_new("hello\n");
    g_autoptr(GString) empty = g_string_new(NULL);
    g_autoptr(GString) two =
        pack(archive_write_set_format_zip, archive_write_add_filter_none,
             (Member[]){{"one", naive->bytes}, {"x", text}, {"two", naive->bytes}, {0}});
    g_autoptr(GString) none = pack(archive_write_set_format_ustar, archive_write_add_filter_gzip,
                                   (Member[]){{"x", text}, {"y", text}, {0}});
    g_autoptr(GString) nothing = compress(archive_write_add_filter_gzip, empty);
    assert_refused(two->str, two->len, "\n  one\n  two");
    assert_refused(none->str, none->len, "holds no capture");
    assert_refused(nothing->str, nothing->len, "empty");
}

static void test_gzip_members_and_checksum(void)
{
    g_autoptr(Naive) naive = sample(3000);
    g_autoptr(GString) head = g_string_new_len(naive->bytes->str, 1001);
    g_autoptr(GString) tail =
        g_string_new_len(naive->bytes->str + 1001, (gssize)naive->bytes->len - 1001);
    g_autoptr(GString) both = compress(archive_write_add_filter_gzip, head);
    g_autoptr(GString) second = compress(archive_write_add_filter_gzip, tail);
    g_string_append_len(both, second->str, (gssize)second->len);
    assert_holds(both, naive, "");
    both->str[both->len - 6] ^= 1;
    assert_holds(both, naive, "archive-damaged=1");
    both->str[both->len - 6] ^= 1;
    assert_holds(g_string_append_len(both, (char[512]){0}, 512), naive, "");
}

static void test_checksum_behind_a_tar(void)
{
    g_autoptr(Naive) naive = sample(40000);
    g_autoptr(GString) packed = pack(archive_write_set_format_ustar, archive_write_add_filter_gzip,
                                     (Member[]){{"a", naive->bytes}, {0}});
    packed->str[packed->len - 6] ^= 1;
    assert_holds(packed, naive, "archive-damaged=1");
}

static void test_cut_off(void)
{
    g_autoptr(Naive) naive = sample(120000);
    for (gsize i = 0; i < G_N_ELEMENTS(filters); i++) {
        g_autoptr(GString) packed =
            pack(archive_write_set_format_ustar, filters[i], (Member[]){{"a", naive->bytes}, {0}});
        g_autoptr(RlCapture) capture = load_string(g_string_truncate(packed, packed->len / 10 * 9));
        g_assert_cmpuint(capture->n_calls, >, naive->calls->len / 3);
        g_assert_cmpuint(capture->facts->notices[RL_NOTICE_ARCHIVE_CUT].count, ==, 1);
        g_assert_cmpuint(capture->facts->notices[RL_NOTICE_ARCHIVE_DAMAGED].count, ==, 0);
    }
    g_autoptr(GString) stub = compress(archive_write_add_filter_xz, naive->bytes);
    assert_refused(stub->str, 30, "ends early");
}

/* A cut costs a streaming compressor, or a tar, no more than the bytes that are missing. */
static void test_a_cut_loses_no_more(void)
{
    g_autoptr(Naive) naive = sample(2000);
    for (gsize i = 0; i < G_N_ELEMENTS(filters) - 1; i++) {
        g_autoptr(GString) packed = compress(filters[i], naive->bytes);
        /* This writer gives zstd no trailer, and half a block yields nothing. */
        if (filters[i] != archive_write_add_filter_zstd)
            assert_holds(g_string_truncate(packed, packed->len - 2), naive, "archive-cut=1");
    }
    g_autoptr(GString) tar = pack(archive_write_set_format_ustar, archive_write_add_filter_none,
                                  (Member[]){{"a", naive->bytes}, {0}});
    g_autoptr(RlCapture) expected = load_data(naive->bytes->str, 7000, NULL);
    g_autoptr(RlCapture) capture = load_data(tar->str, 512 + 7000, NULL);
    assert_same_calls(capture, expected);
}

/* GLib's zlib says what a cut file holds. With any other length, its stored notes are lost. */
static void assert_cuts_as_zlib(GRand *random, const GString *bytes)
{
    g_autoptr(GString) packed = compress(archive_write_add_filter_gzip, bytes);
    g_autofree char *plain = g_malloc(bytes->len);
    for (guint i = 0; i < 100; i++) {
        const gsize length = 1000 + pick(random, (guint)packed->len - 1010);
        gsize written;
        g_autoptr(GZlibDecompressor) zlib = g_zlib_decompressor_new(G_ZLIB_COMPRESSOR_FORMAT_GZIP);
        g_converter_convert(G_CONVERTER(zlib), packed->str, length, plain, bytes->len,
                            G_CONVERTER_NO_FLAGS, &(gsize){0}, &written, NULL);
        g_autoptr(RlCapture) capture = load_data(packed->str, length, NULL);
        g_autoptr(RlCapture) expected = load_data(plain, written, NULL);
        g_assert_cmpstr(capture->facts->fingerprint, ==, expected->facts->fingerprint);
    }
}

static void check_cut_gzip(GRand *random)
{
    /* On a coarse clock records are so alike that a cut match may have only one outcome. */
    Database database = {g_string_new(NULL), FALSE};
    g_autoptr(GString) bytes = database.bytes;
    guint64 tick = T0;
    for (guint32 i = 0; i < 3000; i++) {
        if (i < 8)
            put_define(&database, test_names[i], i, tick);
        else
            put_enter(&database, pick(random, 8), tick);
        put_leave(&database, tick += pick(random, 50) == 0 ? RL_MS : 0);
    }
    assert_cuts_as_zlib(random, bytes);

    g_autoptr(Naive) naive = naive_new(random, 2000);
    assert_cuts_as_zlib(random, naive->bytes);
}

static GString *pad(GString *bytes)
{
    do
        g_string_append_c(bytes, 0x1a);
    while (bytes->len % 1024 != 0);
    return bytes;
}

static void test_another_files_damage(void)
{
    g_autoptr(Naive) naive = sample(300);
    g_autoptr(GString) cut = compress(archive_write_add_filter_gzip, naive->bytes);
    g_autoptr(GString) other = g_string_new_len(cut->str, 12);
    g_string_truncate(cut, cut->len - 2);
    g_autoptr(GString) tar = pack(archive_write_set_format_ustar, archive_write_add_filter_none,
                                  (Member[]){{"a.gz", cut}, {"b.gz", other}, {0}});
    assert_holds(tar, naive, "archive-cut=1");
    g_autoptr(GString) zip = pack(archive_write_set_format_zip, archive_write_add_filter_none,
                                  (Member[]){{"a", naive->bytes}, {"b", other}, {0}});
    char *second = memmem(zip->str + 1, zip->len - 1, "PK\3\4", 4);
    second[6] ^= 1; /* the flag for encryption */
    g_autoptr(RlCapture) capture = load_string(zip);
    g_assert_cmpuint(capture->facts->notices[RL_NOTICE_ARCHIVE_UNREAD].count, ==, 1);
}

static void test_xmodem_padding(void)
{
    g_autoptr(Naive) naive = sample(300);
    for (gsize i = 0; i < G_N_ELEMENTS(filters) - 1; i++) {
        g_autoptr(GString) packed = pad(compress(filters[i], naive->bytes));
        assert_holds(packed, naive, "");
    }
    g_autoptr(RlCapture) database = load_string(pad(naive->bytes));
    assert_same_calls(database, naive->capture);
    g_assert_cmpuint(database->facts->notices[RL_NOTICE_GARBAGE].count, ==, 0);

    static const char *const texts[] = {
        "[{\"ph\":\"X\",\"name\":\"a\",\"ts\":0,\"dur\":2000}",
        "app-7 [000] 1.000000: 0: B|7|a\napp-7 [000] 1.002000: 0: E"};
    for (gsize i = 0; i < G_N_ELEMENTS(texts); i++) {
        g_autoptr(GString) text = pad(g_string_new(texts[i]));
        g_autoptr(RlCapture) clean = load_text(texts[i]);
        g_autoptr(RlCapture) capture = load_string(text);
        assert_outline(capture, RL_MS, "a[0,2]");
        for (RlNoticeKind kind = 0; kind < RL_N_NOTICES; kind++)
            g_assert_cmpuint(capture->facts->notices[kind].count, ==,
                             clean->facts->notices[kind].count);
    }
}

static GString *through_a_terminal(const GString *bytes)
{
    GString *copy = g_string_new(NULL);
    for (gsize i = 0; i < bytes->len; i++)
        g_string_append_c(g_string_append(copy, bytes->str[i] == '\n' ? "\r" : ""), bytes->str[i]);
    return copy;
}

static void test_true_causes(void)
{
    g_autoptr(Naive) naive = sample(3000);
    g_autoptr(GString) zip = pack(archive_write_set_format_zip, archive_write_add_filter_none,
                                  (Member[]){{"a", naive->bytes}, {0}});
    zip->str[6] ^= 1; /* the flag for encryption */
    assert_refused(zip->str, zip->len, "is encrypted");
    zip->str[6] ^= 1;
    zip->str[8] = 9; /* Deflate64 */
    assert_refused(zip->str, zip->len, "method that Rankline cannot unpack");
    assert_refused((char[22]){"PK\5\6"}, 22, "holds no capture");

    g_autoptr(GString) packed = compress(archive_write_add_filter_gzip, naive->bytes);
    g_autoptr(GString) as_text = through_a_terminal(packed);
    assert_refused(as_text->str, as_text->len, "text mode");
    for (guint layers = 1; layers < 7; layers++) {
        g_autoptr(GString) inner = packed;
        packed = compress(archive_write_add_filter_gzip, inner);
    }
    assert_refused(packed->str, packed->len, "layers of packing");
}

static void test_folders_and_missing_files(void)
{
    g_autoptr(Naive) naive = sample(50);
    g_autofree char *path = test_path("", NULL);
    g_autoptr(GFile) folder = g_file_new_for_path(path);
    g_autoptr(GError) error = NULL;
    g_free(test_path("unrelated", naive->bytes));
    g_assert_null(rl_load_file(folder, RL_LISTING_AUTO, NULL, &error));
    assert_contains(error->message, "holds no profile.database");
    g_free(test_path("profile.database", naive->bytes));
    g_autoptr(RlCapture) capture = rl_load_file(folder, RL_LISTING_AUTO, NULL, NULL);
    assert_same_calls(capture, naive->capture);
}

static void test_utf16(void)
{
    const char *listing = "                   0n:    a()\r\n               1m0u0n:    |-- б()\r\n";
    gsize length;
    g_autofree char *wide = g_convert(listing, -1, "UTF-16", "UTF-8", NULL, &length, NULL);
    g_autoptr(RlCapture) capture = load_data(wide, length, NULL);
    assert_outline(capture, RL_MS, "a[0,1]{б[1,1]}");
    assert_notices(capture, "");
}

static GString *compressed_atrace(void)
{
    g_autoptr(GString) trace =
        g_string_new("app-7 [000] 1.000000: 0: B|7|draw\napp-7 [000] 1.002000: 0: E\n");
    /* Enough that the packed bytes include LF. */
    for (guint32 i = 0; i < 1000; i++)
        g_string_append_printf(trace, "# %u\n", i * 2654435761U);
    g_autoptr(GZlibCompressor) zlib = g_zlib_compressor_new(G_ZLIB_COMPRESSOR_FORMAT_ZLIB, -1);
    char packed[16384];
    gsize read, written;
    g_converter_convert(G_CONVERTER(zlib), trace->str, trace->len, packed, sizeof packed,
                        G_CONVERTER_INPUT_AT_END, &read, &written, NULL);
    return g_string_append(g_string_append_len(g_string_new("capturing trace... done\nTRACE:\n"),
                                               packed, (gssize)written),
                           "stray bytes");
}

static void test_compressed_atrace(void)
{
    g_autoptr(GString) file = compressed_atrace();
    g_autoptr(RlCapture) capture = load_string(file);
    assert_outline(capture, RL_MS, "draw[0,2]");
    assert_notices(capture, "trailing-bytes=11");
    g_autoptr(GString) second = compressed_atrace();
    g_autoptr(RlCapture) twice =
        load_string(g_string_append_len(file, second->str, (gssize)second->len));
    g_assert_cmpuint(twice->facts->notices[RL_NOTICE_FURTHER_LISTING].count, ==, 1);
}

static void test_atrace_through_a_terminal(void)
{
    g_autoptr(GString) file = compressed_atrace();
    for (guint terminals = 1; terminals <= 2; terminals++) {
        g_autoptr(GString) before = file;
        file = through_a_terminal(before);
        g_autoptr(RlCapture) capture = load_string(file);
        assert_outline(capture, RL_MS, "draw[0,2]");
        assert_notices(capture, "trailing-bytes=11");
    }
}

static void test_a_name_settles_flat_stacks(void)
{
    g_autoptr(GString) text = g_string_new("main 3\nwork 5\n");
    assert_refused(text->str, text->len, "not a capture");
    g_autofree char *path = test_path("flat.folded", text);
    g_autoptr(GFile) file = g_file_new_for_path(path);
    g_autoptr(RlCapture) capture = rl_load_file(file, RL_LISTING_AUTO, NULL, NULL);
    g_assert_cmpuint(capture->facts->sampling.samples, ==, 8);
}

/* Loads `file` whole, and returns the beginning that it kept. */
static RlCapture *load_beginning(const GString *file)
{
    g_autofree char *path = test_path("capture", file);
    g_autoptr(GFile) location = g_file_new_for_path(path);
    RlBeginning *kept = rl_beginning_new();
    g_autoptr(RlCapture) whole = rl_load_file_keeping(location, kept, RL_LISTING_AUTO, NULL, NULL);
    g_assert_nonnull(whole);
    RlCapture *part = rl_load_beginning(location, kept, RL_LISTING_AUTO, NULL);
    rl_beginning_free(kept);
    if (part) {
        g_assert_cmpuint(part->n_calls, <, whole->n_calls);
        g_assert_cmpint(part->facts->start_ns, ==, whole->facts->start_ns);
        g_assert_null(part->facts->fingerprint);
        assert_notices(part, "");
    }
    return part;
}

static void test_only_a_large_file_has_a_beginning(gconstpointer large)
{
    g_autoptr(GString) plain = g_string_new("[");
    for (guint i = 0; i < (large ? 100000 : 10000); i++)
        g_string_append_printf(
            plain, "{\"ph\":\"X\",\"pid\":1,\"tid\":1,\"ts\":%u,\"dur\":1,\"name\":\"draw\"},\n",
            2 * i);
    g_autoptr(GString) gzip = compress(archive_write_add_filter_gzip, plain);
    g_autoptr(GString) tar = pack(archive_write_set_format_ustar, archive_write_add_filter_gzip,
                                  (Member[]){{"trace.json", plain}, {0}});
    const GString *files[] = {plain, gzip, tar};
    for (gsize i = 0; i < G_N_ELEMENTS(files); i++) {
        g_autoptr(RlCapture) part = load_beginning(files[i]);
        g_assert_true((part != NULL) == (large != NULL));
    }
}

int main(int argc, char **argv)
{
    test_init(&argc, &argv);
    g_test_add_func("/containers/every-container", test_every_container);
    g_test_add_func("/containers/several-captures-or-none", test_several_captures_or_none);
    g_test_add_func("/containers/gzip-members-and-checksum", test_gzip_members_and_checksum);
    g_test_add_func("/containers/checksum-behind-a-tar", test_checksum_behind_a_tar);
    g_test_add_func("/containers/cut-off", test_cut_off);
    g_test_add_func("/containers/folders-and-missing-files", test_folders_and_missing_files);
    g_test_add_func("/containers/utf-16", test_utf16);
    test_add_property("/containers/cut-gzip", check_cut_gzip, 15);
    g_test_add_func("/containers/compressed-atrace", test_compressed_atrace);
    g_test_add_func("/containers/atrace-through-a-terminal", test_atrace_through_a_terminal);
    g_test_add_func("/containers/a-cut-loses-no-more", test_a_cut_loses_no_more);
    g_test_add_func("/containers/xmodem-padding", test_xmodem_padding);
    g_test_add_func("/containers/another-files-damage", test_another_files_damage);
    g_test_add_func("/containers/true-causes", test_true_causes);
    g_test_add_func("/containers/a-name-settles-flat-stacks", test_a_name_settles_flat_stacks);
    g_test_add_data_func("/containers/beginning/small", NULL,
                         test_only_a_large_file_has_a_beginning);
    g_test_add_data_func("/containers/beginning/large", "large",
                         test_only_a_large_file_has_a_beginning);
    return g_test_run();
}
