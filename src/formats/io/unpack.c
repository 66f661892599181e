#include "unpack.h"

#include <archive.h>
#include <archive_entry.h>
#include <errno.h>

#include "codec.h"

/* Room for the longest character, which is not decoded in part. */
#define MIN_OUTPUT 4U

struct RlUnpacker {
    RlInput *packed;
    RlNotice *notices;
    GError *problem;
    gboolean started, finished, spoiled;
    gboolean only_crlf; /* as in a text-mode copy */
    RlDecoder *decoder;
    struct archive *archive;
    /* What has been unpacked and not yet pulled. A hole in a sparse file can come before it. */
    const guint8 *block;
    gsize block_length;
    la_int64_t block_offset, offset;
    guint8 spare[MIN_OUTPUT];
};

GError *rl_text_mode_error(void)
{
    return g_error_new_literal(
        RL_ERROR, RL_ERROR_UNREADABLE,
        _("The file was copied in text mode, which put a CR before each LF byte. Copy it again in binary mode: with scp, with FTP’s “binary” command, with ssh without -t, or with adb pull."));
}

static gboolean has_only_crlf(const RlInput *input)
{
    const guint8 *at = input->at + 1;
    gboolean any = FALSE;
    for (; (at = memchr(at, '\n', (gsize)(input->end - at))) && at[-1] == '\r'; at++)
        any = TRUE;
    return any && !at;
}

/* The first problem is the one that is told. */
static void complain(RlUnpacker *unpacker, const char *message)
{
    if (!unpacker->problem)
        unpacker->problem = g_error_new_literal(RL_ERROR, RL_ERROR_UNREADABLE, message);
}

static void spoil(RlUnpacker *unpacker, GError *problem)
{
    g_clear_error(&unpacker->problem);
    unpacker->problem = problem;
    unpacker->finished = unpacker->spoiled = TRUE;
}

static void run_out_of_memory(RlUnpacker *unpacker)
{
    GError *problem = NULL;
    rl_fail_memory(&problem);
    spoil(unpacker, problem);
}

static void give_up(RlUnpacker *unpacker, gboolean cut_short)
{
    unpacker->finished = TRUE;
    if (!cut_short && unpacker->only_crlf) {
        spoil(unpacker, rl_text_mode_error());
        return;
    }
    rl_notice_count(
        &unpacker->notices[cut_short ? RL_NOTICE_ARCHIVE_CUT : RL_NOTICE_ARCHIVE_DAMAGED],
        RL_AT_BYTE, rl_input_offset(unpacker->packed, unpacker->packed->at));
    complain(
        unpacker,
        cut_short
            ? _("The file ends early, before any capture in it can be unpacked. The copy probably stopped; copy it again.")
            : _("The file is damaged, and no capture in it can be unpacked. Copy it again, or pack it anew."));
}

/* The end of the content is an error only if reading the layer below failed. */
static gssize end_of_content(const RlUnpacker *unpacker, GError **error)
{
    if (!unpacker->packed->error)
        return 0;
    g_propagate_error(error, g_error_copy(unpacker->packed->error));
    return -1;
}

static gsize decode(RlUnpacker *unpacker, guint8 *buffer, gsize size)
{
    RlInput *packed = unpacker->packed;
    gsize written = 0;
    while (written == 0 && !unpacker->finished) {
        const gsize available = rl_input_fill(packed, 16);
        const gboolean last = packed->ended;
        const RlDecodeStatus status = rl_decoder_step(unpacker->decoder, buffer, size, &written);
        if (status == RL_DECODE_END)
            unpacker->finished = TRUE;
        else if (status == RL_DECODE_NO_MEMORY)
            run_out_of_memory(unpacker);
        else if (status == RL_DECODE_DAMAGED)
            give_up(unpacker, FALSE);
        else if (last && written == 0 && rl_input_length(packed) == available)
            give_up(unpacker, TRUE);
    }
    return written;
}

static gsize take_block(RlUnpacker *unpacker, guint8 *buffer, gsize size)
{
    const gsize length = MIN(size, unpacker->block_length);
    memcpy(buffer, unpacker->block, length);
    unpacker->block += length;
    unpacker->block_length -= length;
    return length;
}

static gssize pull_decoded(gpointer source, guint8 *buffer, gsize size, GError **error)
{
    RlUnpacker *unpacker = source;
    if (unpacker->block_length == 0 && size < MIN_OUTPUT) {
        unpacker->block = unpacker->spare;
        unpacker->block_length = decode(unpacker, unpacker->spare, MIN_OUTPUT);
    }
    const gsize got = unpacker->block_length > 0 ? take_block(unpacker, buffer, size)
                                                 : decode(unpacker, buffer, size);
    return got > 0 ? (gssize)got : end_of_content(unpacker, error);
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
    if (archive_errno(unpacker->archive) == ENOMEM) {
        run_out_of_memory(unpacker);
    } else if (g_str_has_prefix(lower, "unsupported")) {
        complain(
            unpacker,
            _("The archive is packed by a method that Rankline cannot unpack. Unpack it yourself, and open the capture."));
        unpacker->finished = TRUE;
    } else {
        give_up(unpacker, strstr(lower, "truncated") != NULL);
    }
}

/* archive_read_data() would lose what it had gathered when it met the end of a cut file. */
static gssize pull_archived(gpointer source, guint8 *buffer, gsize size, GError **error)
{
    RlUnpacker *unpacker = source;
    while (unpacker->block_length == 0) {
        const void *block;
        gsize length;
        const int status = unpacker->finished
                               ? ARCHIVE_EOF
                               : archive_read_data_block(unpacker->archive, &block, &length,
                                                         &unpacker->block_offset);
        if (status < ARCHIVE_OK)
            archive_failed(unpacker);
        /* A warning, of a bad checksum, comes with the last block. */
        if (status != ARCHIVE_OK && status != ARCHIVE_WARN)
            return end_of_content(unpacker, error);
        unpacker->block = block;
        unpacker->block_length = length;
    }
    gsize got = (gsize)CLAMP(unpacker->block_offset - unpacker->offset, 0, (la_int64_t)size);
    memset(buffer, 0, got);
    got += take_block(unpacker, buffer + got, size - got);
    unpacker->offset += (la_int64_t)got;
    return (gssize)got;
}

static gboolean begins(const RlInput *input, gsize offset, const char *magic)
{
    return rl_input_length(input) > offset &&
           rl_has_prefix(input->at + offset, rl_input_length(input) - offset, magic);
}

RlUnpacker *rl_unpacker_new(RlInput *packed, RlNotice *notices)
{
    const gboolean zip = begins(packed, 0, "PK\3\4") || begins(packed, 0, "PK\5\6");
    RlDecoder *decoder = zip ? NULL : rl_decoder_new(packed);
    if (!decoder && !zip && !begins(packed, 257, "ustar"))
        return NULL;
    RlUnpacker *unpacker = g_new(RlUnpacker, 1);
    /* In a tar, CRLF is merely the text's. */
    *unpacker = (RlUnpacker){.packed = packed,
                             .notices = notices,
                             .decoder = decoder,
                             .only_crlf = (zip || decoder) && has_only_crlf(packed)};
    if (decoder)
        return unpacker;
    unpacker->archive = archive_read_new();
    if (!unpacker->archive) {
        run_out_of_memory(unpacker);
        return unpacker;
    }
    (zip ? archive_read_support_format_zip_streamable
         : archive_read_support_format_tar)(unpacker->archive);
    if (archive_read_open(unpacker->archive, packed, NULL, feed_archive, NULL) < ARCHIVE_WARN)
        archive_failed(unpacker);
    return unpacker;
}

void rl_unpacker_free(RlUnpacker *unpacker)
{
    g_clear_pointer(&unpacker->decoder, rl_decoder_free);
    g_clear_pointer(&unpacker->archive, archive_read_free);
    g_clear_error(&unpacker->problem);
    g_free(unpacker);
}

RlInput *rl_unpacker_next(RlUnpacker *unpacker, const char **name)
{
    *name = NULL;
    if (unpacker->decoder && !unpacker->started) {
        unpacker->started = TRUE;
        return rl_input_new(pull_decoded, unpacker, TRUE);
    }
    while (unpacker->archive && !unpacker->finished) {
        struct archive_entry *entry;
        const int status = archive_read_next_header(unpacker->archive, &entry);
        if (status == ARCHIVE_EOF)
            break;
        if (status != ARCHIVE_OK && status != ARCHIVE_WARN) {
            archive_failed(unpacker);
        } else if (archive_entry_is_encrypted(entry)) {
            complain(
                unpacker,
                _("The archive is encrypted. Unpack it with its password, and open the capture."));
        } else if (archive_entry_filetype(entry) == AE_IFREG) {
            *name = archive_entry_pathname(entry) ? archive_entry_pathname(entry) : "?";
            unpacker->block_length = 0;
            unpacker->offset = 0;
            return rl_input_new(pull_archived, unpacker, TRUE);
        }
    }
    return NULL;
}

const GError *rl_unpacker_problem(const RlUnpacker *unpacker)
{
    return unpacker->problem;
}

gboolean rl_unpacker_spoiled(const RlUnpacker *unpacker)
{
    return unpacker->spoiled;
}
