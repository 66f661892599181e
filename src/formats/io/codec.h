/* Streams that stand for one other stream: the compressors, UTF-16, and a terminal's line ends.
 * Each library is called directly, as libarchive drops the last 64 KiB that a cut file holds. */
#pragma once

#include "input.h"

#define RL_ATRACE_BANNER "TRACE:"

typedef enum {
    RL_DECODE_MORE,
    RL_DECODE_END, /* of one member */
    RL_DECODE_CUT,
    RL_DECODE_DAMAGED,
    RL_DECODE_NO_MEMORY,
} RlDecodeStatus;

typedef struct RlDecoder RlDecoder;

/* NULL if `outer` begins with no such stream. It is borrowed. */
RlDecoder *rl_decoder_new(RlInput *outer);
void rl_decoder_free(RlDecoder *decoder);

/* Decodes some of the window into `buffer`. Whatever the status, `*written` bytes are good.
 * RL_DECODE_END comes only after the last member. `size` is at least 4. */
RlDecodeStatus rl_decoder_step(RlDecoder *decoder, guint8 *buffer, gsize size, gsize *written);
