/* Drives each decompressor and text decoder through one interface. */
#include "codec.h"

#include <bzlib.h>
#include <errno.h>
#include <lzma.h>
#include <zstd.h>
#include <zstd_errors.h>

#include "inflate.h"

#define MAX_ADDED_CRS 3U

typedef struct {
    const guint8 *in;
    gsize in_left;
    guint8 *out;
    gsize out_left;
} Flow;

typedef struct {
    gboolean (*open)(RlDecoder *decoder); /* FALSE for lack of memory */
    RlDecodeStatus (*step)(RlDecoder *decoder, Flow *flow);
    void (*close)(RlDecoder *decoder);
    gboolean has_members;
} Codec;

struct RlDecoder {
    const Codec *codec;
    RlInput *outer;
    gboolean open;
    gboolean drained; /* a cut stream has given its last bytes */
    gsize added_crs;
    union {
        struct inflate_state *deflate;
        lzma_stream xz;
        bz_stream bzip2;
        ZSTD_DStream *zstd;
        GIConv utf16;
    };
};

static gboolean open_deflate(RlDecoder *decoder)
{
    /* ISA-L forgets which fields a gzip header has if that comes in two parts. */
    rl_input_fill(decoder->outer, RL_INPUT_WINDOW);
    if (!(decoder->deflate = g_try_new(struct inflate_state, 1)))
        return FALSE;
    isal_inflate_init(decoder->deflate);
    decoder->deflate->crc_flag = decoder->codec->has_members ? ISAL_GZIP : ISAL_ZLIB;
    return TRUE;
}

static RlDecodeStatus step_deflate(RlDecoder *decoder, Flow *flow)
{
    struct inflate_state *state = decoder->deflate;
    const gsize given = flow->in_left;
    state->next_in = (guint8 *)flow->in;
    state->avail_in = (guint32)flow->in_left;
    state->next_out = flow->out;
    state->avail_out = (guint32)flow->out_left;
    const int status = isal_inflate(state);
    const gboolean ended = state->block_state == ISAL_BLOCK_FINISH;
    /* It may have read a few bytes past the stream's end. */
    flow->in_left = MIN(state->avail_in + (ended ? (gsize)state->read_in_length / 8 : 0), given);
    if (given == 0 && decoder->outer->ended && state->avail_out == flow->out_left &&
        !decoder->drained) {
        rl_inflate_drain(state);
        decoder->drained = TRUE;
    }
    flow->out_left = state->avail_out;
    return status != ISAL_DECOMP_OK ? RL_DECODE_DAMAGED : ended ? RL_DECODE_END : RL_DECODE_MORE;
}

static void close_deflate(RlDecoder *decoder)
{
    g_free(decoder->deflate);
}

static gboolean open_xz(RlDecoder *decoder)
{
    decoder->xz = (lzma_stream)LZMA_STREAM_INIT;
    return lzma_stream_decoder(&decoder->xz, G_MAXUINT64, 0) == LZMA_OK;
}

static RlDecodeStatus step_xz(RlDecoder *decoder, Flow *flow)
{
    lzma_stream *stream = &decoder->xz;
    stream->next_in = flow->in;
    stream->avail_in = flow->in_left;
    stream->next_out = flow->out;
    stream->avail_out = flow->out_left;
    const lzma_ret status = lzma_code(stream, LZMA_RUN);
    flow->in_left = stream->avail_in;
    flow->out_left = stream->avail_out;
    return status == LZMA_OK || status == LZMA_BUF_ERROR ? RL_DECODE_MORE
           : status == LZMA_STREAM_END                   ? RL_DECODE_END
           : status == LZMA_MEM_ERROR                    ? RL_DECODE_NO_MEMORY
                                                         : RL_DECODE_DAMAGED;
}

static void close_xz(RlDecoder *decoder)
{
    lzma_end(&decoder->xz);
}

static gboolean open_bzip2(RlDecoder *decoder)
{
    decoder->bzip2 = (bz_stream){0};
    return BZ2_bzDecompressInit(&decoder->bzip2, 0, 0) == BZ_OK;
}

static RlDecodeStatus step_bzip2(RlDecoder *decoder, Flow *flow)
{
    bz_stream *stream = &decoder->bzip2;
    stream->next_in = (char *)flow->in;
    stream->avail_in = (guint)flow->in_left;
    stream->next_out = (char *)flow->out;
    stream->avail_out = (guint)flow->out_left;
    const int status = BZ2_bzDecompress(stream);
    flow->in_left = stream->avail_in;
    flow->out_left = stream->avail_out;
    return status == BZ_OK           ? RL_DECODE_MORE
           : status == BZ_STREAM_END ? RL_DECODE_END
           : status == BZ_MEM_ERROR  ? RL_DECODE_NO_MEMORY
                                     : RL_DECODE_DAMAGED;
}

static void close_bzip2(RlDecoder *decoder)
{
    BZ2_bzDecompressEnd(&decoder->bzip2);
}

static gboolean open_zstd(RlDecoder *decoder)
{
    decoder->zstd = ZSTD_createDStream();
    /* By default it refuses what "zstd --long" wrote. */
    if (decoder->zstd)
        ZSTD_DCtx_setParameter(decoder->zstd, ZSTD_d_windowLogMax,
                               ZSTD_dParam_getBounds(ZSTD_d_windowLogMax).upperBound);
    return decoder->zstd != NULL;
}

static RlDecodeStatus step_zstd(RlDecoder *decoder, Flow *flow)
{
    /* A call that fails gives nothing, so what may be the checksum gets a call of its own. */
    ZSTD_inBuffer in = {flow->in, flow->in_left > 4 ? flow->in_left - 4 : flow->in_left, 0};
    ZSTD_outBuffer out = {flow->out, flow->out_left, 0};
    const gsize status = ZSTD_decompressStream(decoder->zstd, &out, &in);
    flow->in_left -= in.pos;
    flow->out_left -= out.pos;
    if (!ZSTD_isError(status))
        return status == 0 ? RL_DECODE_END : RL_DECODE_MORE;
    return ZSTD_getErrorCode(status) == ZSTD_error_memory_allocation ? RL_DECODE_NO_MEMORY
                                                                     : RL_DECODE_DAMAGED;
}

static void close_zstd(RlDecoder *decoder)
{
    ZSTD_freeDStream(decoder->zstd);
}

/* The status of a stream that has no end marker, and so ends with its input. */
static RlDecodeStatus until_input_ends(const RlDecoder *decoder, const Flow *flow)
{
    return flow->in_left == 0 && decoder->outer->ended ? RL_DECODE_END : RL_DECODE_MORE;
}

static gboolean open_utf16(RlDecoder *decoder)
{
    decoder->utf16 = g_iconv_open("UTF-8", "UTF-16");
    return (gintptr)decoder->utf16 != -1;
}

static RlDecodeStatus step_utf16(RlDecoder *decoder, Flow *flow)
{
    char *in = (char *)flow->in, *out = (char *)flow->out;
    if (g_iconv(decoder->utf16, &in, &flow->in_left, &out, &flow->out_left) == (gsize)-1 &&
        errno == EILSEQ)
        return RL_DECODE_DAMAGED;
    return until_input_ends(decoder, flow);
}

static void close_utf16(RlDecoder *decoder)
{
    g_iconv_close(decoder->utf16);
}

/* A terminal puts a CR before every LF, so taking one away from each restores the bytes. */
static RlDecodeStatus step_terminal(RlDecoder *decoder, Flow *flow)
{
    const gsize crs = decoder->added_crs, undecided = decoder->outer->ended ? 0 : crs;
    for (; flow->in_left > undecided && flow->out_left > 0; flow->in_left--, flow->out_left--) {
        if (rl_has_prefix(flow->in, flow->in_left, &"\r\r\r\n"[MAX_ADDED_CRS - crs])) {
            flow->in += crs;
            flow->in_left -= crs;
        }
        *flow->out++ = *flow->in++;
    }
    return until_input_ends(decoder, flow);
}

static const Codec gzip = {open_deflate, step_deflate, close_deflate, TRUE};
static const Codec zlib = {open_deflate, step_deflate, close_deflate, FALSE};
static const Codec xz = {open_xz, step_xz, close_xz, TRUE};
static const Codec bzip2 = {open_bzip2, step_bzip2, close_bzip2, TRUE};
static const Codec zstd = {open_zstd, step_zstd, close_zstd, TRUE};
static const Codec utf16 = {open_utf16, step_utf16, close_utf16, FALSE};
static const Codec terminal = {NULL, step_terminal, NULL, FALSE};

/* What "atrace -z" prints, perhaps through a terminal. */
static const Codec *find_atrace(RlDecoder *decoder)
{
    RlInput *outer = decoder->outer;
    const char *banner =
        rl_find_text(outer->at, MIN(rl_input_length(outer), 256), RL_ATRACE_BANNER);
    const guint8 *at = banner ? (const guint8 *)banner + strlen(RL_ATRACE_BANNER) : outer->end;
    for (; at < outer->end && *at == '\r' && decoder->added_crs < MAX_ADDED_CRS; at++)
        decoder->added_crs++;
    /* A zlib header is "x" and a byte that makes the pair a multiple of 31. */
    if (outer->end - at < 3 || at[0] != '\n' || at[1] != 'x' || (at[1] * 256 + at[2]) % 31 != 0)
        return NULL;
    if (decoder->added_crs > 0)
        return &terminal;
    outer->at = at + 1;
    return &zlib;
}

RlDecoder *rl_decoder_new(RlInput *outer)
{
    static const struct {
        const char *magic;
        const Codec *codec;
    } kinds[] = {{"\x1f\x8b\x08", &gzip}, {"\3757zXZ", &xz}, {"\x28\xb5\x2f\xfd", &zstd},
                 {"P*M\x18", &zstd},      {"BZh", &bzip2},   {"\xff\xfe", &utf16},
                 {"\xfe\xff", &utf16}};
    RlDecoder decoder = {.outer = outer};
    for (gsize i = 0; i < G_N_ELEMENTS(kinds); i++)
        if (rl_input_begins(outer, kinds[i].magic))
            decoder.codec = kinds[i].codec;
    if (!decoder.codec)
        decoder.codec = find_atrace(&decoder);
    return decoder.codec ? g_memdup2(&decoder, sizeof decoder) : NULL;
}

static void close_member(RlDecoder *decoder)
{
    if (decoder->open)
        decoder->codec->close(decoder);
    decoder->open = FALSE;
}

void rl_decoder_free(RlDecoder *decoder)
{
    close_member(decoder);
    g_free(decoder);
}

RlDecodeStatus rl_decoder_step(RlDecoder *decoder, guint8 *buffer, gsize size, gsize *written)
{
    const Codec *codec = decoder->codec;
    RlInput *outer = decoder->outer;
    *written = 0;
    if (!decoder->open && codec->open && !(decoder->open = codec->open(decoder)))
        return RL_DECODE_NO_MEMORY;
    /* Elsewhere in UTF-16 the padding's byte is half of a letter. */
    if (codec == &utf16 && outer->ended)
        rl_input_trim_padding(outer);
    Flow flow = {outer->at, rl_input_length(outer), buffer, size};
    const RlDecodeStatus status = codec->step(decoder, &flow);
    outer->at = outer->end - flow.in_left;
    *written = size - flow.out_left;
    if (status != RL_DECODE_END || !codec->has_members)
        return status;
    close_member(decoder);
    return rl_input_skip_padding(outer) ? RL_DECODE_MORE : RL_DECODE_END;
}
