#include "unpack.h"

#include <archive.h>
#include <archive_entry.h>

struct RlUnpacker {
    RlInput *packed;
    RlNotice *notices;
    char *problem;
    gboolean started, finished;
    /* GIO inflates, because libarchive ignores gzip's checksum and drops the end of a cut file. */
    GConverter *converter;
    struct archive *archive;
};

static gboolean begins(const RlInput *input, gsize offset, const char *magic)
{
    return rl_input_length(input) > offset &&
           rl_has_prefix(input->at + offset, rl_input_length(input) - offset, magic);
}

static gboolean begins_gzip(const RlInput *input)
{
    return begins(input, 0, "\x1f\x8b\x08");
}

static void give_up(RlUnpacker *unpacker, gboolean cut_short, const char *problem)
{
    if (!unpacker->problem) {
        rl_notice_count(
            &unpacker->notices[cut_short ? RL_NOTICE_ARCHIVE_CUT : RL_NOTICE_ARCHIVE_DAMAGED],
            RL_AT_BYTE, rl_input_offset(unpacker->packed, unpacker->packed->at));
        unpacker->problem = g_strdup(cut_short || !problem ? _("it ends early") : problem);
    }
    unpacker->finished = TRUE;
}

/* The end of the content is an error only if reading the layer below failed. */
static gssize end_of_content(const RlUnpacker *unpacker, GError **error)
{
    if (!unpacker->packed->error)
        return 0;
    g_propagate_error(error, g_error_copy(unpacker->packed->error));
    return -1;
}

/* Gzip members follow one another, sometimes with padding between. */
static void start_next_member(RlUnpacker *unpacker)
{
    RlInput *packed = unpacker->packed;
    while (rl_input_fill(packed, 4) > 0 && *packed->at == 0)
        packed->at++;
    GZlibCompressorFormat format = G_ZLIB_COMPRESSOR_FORMAT_RAW;
    if (G_IS_ZLIB_DECOMPRESSOR(unpacker->converter))
        g_object_get(unpacker->converter, "format", &format, NULL);
    unpacker->finished = TRUE;
    if (format != G_ZLIB_COMPRESSOR_FORMAT_GZIP || rl_input_length(packed) == 0)
        return;
    unpacker->finished = FALSE;
    g_converter_reset(unpacker->converter);
}

static gssize pull_converted(gpointer source, guint8 *buffer, gsize size, GError **error)
{
    RlUnpacker *unpacker = source;
    RlInput *packed = unpacker->packed;
    gsize written = 0;
    while (written == 0 && !unpacker->finished) {
        g_autoptr(GError) failure = NULL;
        const gsize available = rl_input_fill(packed, 16);
        /* GIO drops the output of a call that fails, so the checksum gets a call of its own. */
        gsize offered = available > 8 && packed->ended ? available - 8 : available, read = 0;
        if (offered < 16 || !G_IS_ZLIB_DECOMPRESSOR(unpacker->converter))
            offered = G_IS_ZLIB_DECOMPRESSOR(unpacker->converter) ? MIN(available, 1) : available;
        const GConverterResult result = g_converter_convert(
            unpacker->converter, packed->at, offered, buffer, size,
            available ? G_CONVERTER_NO_FLAGS : G_CONVERTER_INPUT_AT_END, &read, &written, &failure);
        if (result == G_CONVERTER_ERROR) {
            written = 0;
            give_up(unpacker, g_error_matches(failure, G_IO_ERROR, G_IO_ERROR_PARTIAL_INPUT),
                    failure->message);
            break;
        }
        packed->at += read;
        if (result == G_CONVERTER_FINISHED)
            start_next_member(unpacker);
    }
    return written > 0 ? (gssize)written : end_of_content(unpacker, error);
}

static la_ssize_t feed_archive(struct archive *archive, void *data, const void **bytes)
{
    RlInput *packed = data;
    const gsize length = rl_input_fill(packed, 1);
    *bytes = packed->at;
    packed->at = packed->end;
    return (la_ssize_t)length;
}

static void archive_failed(RlUnpacker *unpacker)
{
    const char *problem = archive_error_string(unpacker->archive);
    g_autofree char *lower = g_ascii_strdown(problem ? problem : "truncated", -1);
    give_up(unpacker, strstr(lower, "truncated") || strstr(lower, "no progress"), problem);
}

static gssize pull_archived(gpointer source, guint8 *buffer, gsize size, GError **error)
{
    RlUnpacker *unpacker = source;
    /* A read that fails gives nothing, so small reads lose less of a cut file. */
    const la_ssize_t got =
        unpacker->finished ? 0 : archive_read_data(unpacker->archive, buffer, MIN(size, 4096));
    if (got < 0)
        archive_failed(unpacker);
    return got > 0 ? got : end_of_content(unpacker, error);
}

static struct archive *new_archive(const RlInput *packed)
{
    static const struct {
        gsize offset;
        const char *magic;
        int (*format)(struct archive *);
        int (*filter)(struct archive *);
    } kinds[] = {
        {0,
         "\xfd"
         "7zXZ",
         archive_read_support_format_raw, archive_read_support_filter_xz},
        {0, "\x28\xb5\x2f\xfd", archive_read_support_format_raw, archive_read_support_filter_zstd},
        {0, "\x50\x2a\x4d\x18", archive_read_support_format_raw, archive_read_support_filter_zstd},
        {0, "BZh", archive_read_support_format_raw, archive_read_support_filter_bzip2},
        {0, "PK\x03\x04", archive_read_support_format_zip_streamable,
         archive_read_support_filter_none},
        {257, "ustar", archive_read_support_format_tar, archive_read_support_filter_none},
    };
    for (gsize i = 0; i < G_N_ELEMENTS(kinds); i++) {
        if (begins(packed, kinds[i].offset, kinds[i].magic)) {
            struct archive *archive = archive_read_new();
            archive_read_support_format_empty(archive);
            kinds[i].format(archive);
            kinds[i].filter(archive);
            return archive;
        }
    }
    return NULL;
}

static GConverter *new_converter(RlInput *packed)
{
    if (begins_gzip(packed))
        return G_CONVERTER(g_zlib_decompressor_new(G_ZLIB_COMPRESSOR_FORMAT_GZIP));
    if (begins(packed, 0, "\xff\xfe") || begins(packed, 0, "\xfe\xff"))
        return G_CONVERTER(g_charset_converter_new("UTF-8", "UTF-16", NULL));

    /* atrace -z. A zlib header is "x" and a byte that makes the pair a multiple of 31. */
    const char *banner = rl_find_text(packed->at, MIN(rl_input_length(packed), 256), "TRACE:\nx");
    const guint8 *header = banner ? (const guint8 *)strchr(banner, 'x') : packed->end;
    if (packed->end - header < 2 || (header[0] * 256 + header[1]) % 31 != 0)
        return NULL;
    packed->at = header;
    return G_CONVERTER(g_zlib_decompressor_new(G_ZLIB_COMPRESSOR_FORMAT_ZLIB));
}

RlUnpacker *rl_unpacker_new(RlInput *packed, RlNotice *notices)
{
    RlUnpacker unpacker = {.packed = packed, .notices = notices, .archive = new_archive(packed)};
    if (!unpacker.archive)
        unpacker.converter = new_converter(packed);
    else if (archive_read_open(unpacker.archive, packed, NULL, feed_archive, NULL) < ARCHIVE_WARN)
        archive_failed(&unpacker);
    return unpacker.archive || unpacker.converter ? g_memdup2(&unpacker, sizeof unpacker) : NULL;
}

void rl_unpacker_free(RlUnpacker *unpacker)
{
    g_clear_object(&unpacker->converter);
    g_clear_pointer(&unpacker->archive, archive_read_free);
    g_free(unpacker->problem);
    g_free(unpacker);
}

RlInput *rl_unpacker_next(RlUnpacker *unpacker, const char **name)
{
    *name = NULL;
    if (unpacker->converter && !unpacker->started) {
        unpacker->started = TRUE;
        return rl_input_new(pull_converted, unpacker, TRUE);
    }
    while (unpacker->archive && !unpacker->finished) {
        struct archive_entry *entry;
        const int status = archive_read_next_header(unpacker->archive, &entry);
        if (status == ARCHIVE_EOF)
            break;
        if (status != ARCHIVE_OK && status != ARCHIVE_WARN) {
            archive_failed(unpacker);
        } else if (archive_entry_filetype(entry) == AE_IFREG) {
            if (archive_format(unpacker->archive) != ARCHIVE_FORMAT_RAW)
                *name = archive_entry_pathname(entry) ? archive_entry_pathname(entry) : "?";
            return rl_input_new(pull_archived, unpacker, TRUE);
        }
    }
    return NULL;
}

const char *rl_unpacker_problem(const RlUnpacker *unpacker)
{
    return unpacker->problem;
}
