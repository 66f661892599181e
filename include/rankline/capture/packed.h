/* Arrays of little-endian numbers that are 0, 1, 2, 4 or 8 bytes wide. They are read and written a
 * whole block at a time, so each needs RL_PACKED_SLACK bytes after its end. */
#pragma once

#include <rankline/capture/batch.h>

#define RL_PACKED_SLACK ((gsize)RL_BLOCK_RECORDS * 8)

/* The width that a number needs. */
static inline guint rl_packed_width(guint64 number)
{
    return number > G_MAXUINT32   ? 8
           : number > G_MAXUINT16 ? 4
           : number > G_MAXUINT8  ? 2
                                  : number > 0;
}

static inline guint64 rl_packed_number(const guint8 *numbers, guint width, gsize n)
{
    guint64 bytes;
    memcpy(&bytes, numbers + n * width, 8);
    return GUINT64_FROM_LE(bytes) & ((G_GUINT64_CONSTANT(1) << 4 * width << 4 * width) - 1);
}

/* Each converts RL_BLOCK_RECORDS numbers. Ticks are stored as their distances from `base`. */
void rl_pack_ticks(guint8 *restrict out, guint width, const gint64 *restrict ticks, gint64 base);
void rl_unpack_ticks(const guint8 *restrict in, guint width, gint64 *restrict ticks, gint64 base);
void rl_pack_functions(guint8 *restrict out, guint width, const guint32 *restrict functions);
void rl_unpack_functions(const guint8 *restrict in, guint width, guint32 *restrict functions);
