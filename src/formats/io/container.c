/* Recognises a container by its head, and gives out what it holds.
 *
 * A cut file gives all that its own tool would. Zeros or XMODEM's 0x1A after the end are
 * ignored. The output of `atrace -z` is read even after a terminal turned LF into CRLF; other
 * such copies are refused. */
#include "container.h"

#include <archive.h>
#include <archive_entry.h>
#include <errno.h>

#include "uuencoded.h"

/* Room for the longest character, which is not decoded in part. */
#define MIN_OUTPUT 4U

struct RlContainer {
    RlInput *outer;
    RlNotice *notices;
    GError *problem;
    gboolean started, finished, spoiled;
    gboolean only_crlf; /* as in a text-mode copy */
    RlDecoder *decoder;
    RlUuencoded *uuencoded;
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

gboolean rl_has_only_crlf(const RlInput *input)
{
    const guint8 *at = input->at + 1;
    gboolean any = FALSE;
    for (; (at = memchr(at, '\n', (gsize)(input->end - at))) && at[-1] == '\r'; at++)
        any = TRUE;
    return any && !at;
}

/* The first problem is the one that is told. */
static void complain(RlContainer *container, const char *message)
{
    if (!container->problem)
        container->problem = g_error_new_literal(RL_ERROR, RL_ERROR_UNREADABLE, message);
}

static void leave_unread(RlContainer *container, const char *message)
{
    rl_notice_count(&container->notices[RL_NOTICE_ARCHIVE_UNREAD], RL_AT_NOWHERE, 0);
    complain(container, message);
}

static void spoil(RlContainer *container, GError *problem)
{
    g_clear_error(&container->problem);
    container->problem = problem;
    container->finished = container->spoiled = TRUE;
}

static void run_out_of_memory(RlContainer *container)
{
    GError *problem = NULL;
    rl_fail_memory(&problem);
    spoil(container, problem);
}

static void give_up(RlContainer *container, gboolean cut_short)
{
    container->finished = TRUE;
    if (!cut_short && container->only_crlf) {
        spoil(container, rl_text_mode_error());
        return;
    }
    rl_notice_count(
        &container->notices[cut_short ? RL_NOTICE_ARCHIVE_CUT : RL_NOTICE_ARCHIVE_DAMAGED],
        RL_AT_BYTE, rl_input_offset(container->outer, container->outer->at));
    complain(
        container,
        cut_short
            ? _("The file ends early, before any capture in it can be unpacked. The copy probably stopped; copy it again.")
            : _("The file is damaged, and no capture in it can be unpacked. Copy it again, or pack it anew."));
}

/* The end of the content is an error only if reading the layer below failed. */
static gssize end_of_content(const RlContainer *container, GError **error)
{
    if (!container->outer->error)
        return 0;
    g_propagate_error(error, g_error_copy(container->outer->error));
    return -1;
}

/* What follows a stream that has an end of its own, as that of "atrace -z" has. */
static void count_trailing_bytes(RlContainer *container)
{
    RlInput *outer = container->outer;
    const guint64 start = rl_input_offset(outer, outer->at);
    gboolean blank = TRUE;
    for (gsize length; (length = rl_input_fill(outer, RL_INPUT_WINDOW)) > 0;
         outer->at = outer->end) {
        for (gsize i = 0; i < length && blank; i++)
            blank = rl_is_padding(outer->at[i]) || g_ascii_isspace(outer->at[i]);
        if (rl_find_text(outer->at, length, RL_ATRACE_BANNER))
            rl_notice_count(&container->notices[RL_NOTICE_FURTHER_LISTING], RL_AT_NOWHERE, 0);
    }
    if (!blank)
        container->notices[RL_NOTICE_TRAILING_BYTES] =
            (RlNotice){outer->end_offset - start, RL_AT_BYTE, start, NULL};
}

static gsize decode(RlContainer *container, guint8 *buffer, gsize size)
{
    RlInput *outer = container->outer;
    gsize written = 0;
    while (written == 0 && !container->finished) {
        const gsize available = rl_input_fill(outer, 16);
        const gboolean last = outer->ended;
        const RlDecodeStatus status = rl_decoder_step(container->decoder, buffer, size, &written);
        if (status == RL_DECODE_END) {
            container->finished = TRUE;
            count_trailing_bytes(container);
        } else if (status == RL_DECODE_NO_MEMORY) {
            run_out_of_memory(container);
        } else if (status == RL_DECODE_DAMAGED) {
            give_up(container, FALSE);
        } else if (last && written == 0 && rl_input_length(outer) == available) {
            give_up(container, TRUE);
        }
    }
    return written;
}

static gsize take_block(RlContainer *container, guint8 *buffer, gsize size)
{
    const gsize length = MIN(size, container->block_length);
    memcpy(buffer, container->block, length);
    container->block += length;
    container->block_length -= length;
    return length;
}

static gssize pull_decoded(gpointer source, guint8 *buffer, gsize size, GError **error)
{
    RlContainer *container = source;
    if (container->block_length == 0 && size < MIN_OUTPUT) {
        container->block = container->spare;
        container->block_length = decode(container, container->spare, MIN_OUTPUT);
    }
    const gsize got = container->block_length > 0 ? take_block(container, buffer, size)
                                                  : decode(container, buffer, size);
    return got > 0 ? (gssize)got : end_of_content(container, error);
}

static gssize pull_uuencoded(gpointer source, guint8 *buffer, gsize size, GError **error)
{
    RlContainer *container = source;
    while (container->block_length == 0 && !container->finished) {
        const RlDecodeStatus status =
            rl_uuencoded_read(container->uuencoded, &container->block, &container->block_length);
        container->finished = status != RL_DECODE_MORE;
        if (status == RL_DECODE_CUT) {
            give_up(container, TRUE);
        } else if (status == RL_DECODE_DAMAGED) {
            rl_notice_count(&container->notices[RL_NOTICE_CONSOLE_DAMAGED], RL_AT_LINE,
                            container->outer->line);
            complain(
                container,
                _("The console lost or changed characters of the uuencoded file. Print it again, with flow control on or at a lower speed."));
        }
    }
    return container->block_length > 0 ? (gssize)take_block(container, buffer, size)
                                       : end_of_content(container, error);
}

static la_ssize_t feed_archive(struct archive *archive, void *data, const void **bytes)
{
    RlInput *outer = data;
    const gsize length = rl_input_fill(outer, 1);
    *bytes = outer->at;
    outer->at = outer->end;
    return (la_ssize_t)length;
}

static void archive_failed(RlContainer *container)
{
    const char *problem = archive_error_string(container->archive);
    g_autofree char *lower = g_ascii_strdown(problem ? problem : "truncated", -1);
    if (archive_errno(container->archive) == ENOMEM) {
        run_out_of_memory(container);
    } else if (g_str_has_prefix(lower, "unsupported")) {
        leave_unread(
            container,
            _("The archive is packed by a method that Rankline cannot unpack. Unpack it yourself, and open the capture."));
        container->finished = TRUE;
    } else {
        give_up(container, strstr(lower, "truncated") != NULL);
    }
}

/* archive_read_data() would lose what it had gathered when it met the end of a cut file. */
static gssize pull_archived(gpointer source, guint8 *buffer, gsize size, GError **error)
{
    RlContainer *container = source;
    while (container->block_length == 0) {
        const void *block;
        gsize length;
        const int status = container->finished
                               ? ARCHIVE_EOF
                               : archive_read_data_block(container->archive, &block, &length,
                                                         &container->block_offset);
        if (status < ARCHIVE_OK)
            archive_failed(container);
        /* A warning, of a bad checksum, comes with the last block. */
        if (status != ARCHIVE_OK && status != ARCHIVE_WARN)
            return end_of_content(container, error);
        container->block = block;
        container->block_length = length;
    }
    gsize got = (gsize)CLAMP(container->block_offset - container->offset, 0, (la_int64_t)size);
    memset(buffer, 0, got);
    got += take_block(container, buffer + got, size - got);
    container->offset += (la_int64_t)got;
    return (gssize)got;
}

RlContainer *rl_container_new(RlInput *outer, RlNotice *notices)
{
    const gboolean zip = rl_input_begins(outer, "PK\3\4") || rl_input_begins(outer, "PK\5\6");
    RlDecoder *decoder = zip ? NULL : rl_decoder_new(outer);
    const gboolean packed = decoder || zip || rl_input_has(outer, 257, "ustar", 5);
    RlUuencoded *uuencoded = packed ? NULL : rl_uuencoded_new(outer);
    if (!packed && !uuencoded)
        return NULL;
    RlContainer *container = g_new(RlContainer, 1);
    /* In a tar, CRLF is merely the text's. */
    *container = (RlContainer){.outer = outer,
                               .notices = notices,
                               .decoder = decoder,
                               .uuencoded = uuencoded,
                               .only_crlf = (zip || decoder) && rl_has_only_crlf(outer)};
    if (decoder || uuencoded)
        return container;
    container->archive = archive_read_new();
    if (!container->archive) {
        run_out_of_memory(container);
        return container;
    }
    (zip ? archive_read_support_format_zip_streamable
         : archive_read_support_format_tar)(container->archive);
    if (archive_read_open(container->archive, outer, NULL, feed_archive, NULL) < ARCHIVE_WARN)
        archive_failed(container);
    return container;
}

void rl_container_free(RlContainer *container)
{
    g_clear_pointer(&container->decoder, rl_decoder_free);
    g_clear_pointer(&container->uuencoded, rl_uuencoded_free);
    g_clear_pointer(&container->archive, archive_read_free);
    g_clear_error(&container->problem);
    g_free(container);
}

RlInput *rl_container_next(RlContainer *container, const char **name)
{
    *name = NULL;
    if (container->decoder && !container->started) {
        container->started = TRUE;
        return rl_input_new(pull_decoded, container, TRUE);
    }
    if (container->uuencoded && (*name = rl_uuencoded_next(container->uuencoded))) {
        container->block_length = 0;
        container->finished = FALSE;
        return rl_input_new(pull_uuencoded, container, FALSE);
    }
    while (container->archive && !container->finished) {
        struct archive_entry *entry;
        const int status = archive_read_next_header(container->archive, &entry);
        if (status == ARCHIVE_EOF)
            break;
        if (status != ARCHIVE_OK && status != ARCHIVE_WARN) {
            archive_failed(container);
        } else if (archive_entry_is_encrypted(entry)) {
            leave_unread(
                container,
                _("The archive is encrypted. Unpack it with its password, and open the capture."));
        } else if (archive_entry_filetype(entry) == AE_IFREG) {
            *name = archive_entry_pathname(entry) ? archive_entry_pathname(entry) : "?";
            container->block_length = 0;
            container->offset = 0;
            return rl_input_new(pull_archived, container, TRUE);
        }
    }
    return NULL;
}

const GError *rl_container_problem(const RlContainer *container)
{
    return container->problem;
}

gboolean rl_container_spoiled(const RlContainer *container)
{
    return container->spoiled;
}
