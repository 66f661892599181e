/* A thread's file from an archive, which cannot be read before the parts that may follow it. It is
 * kept exactly, in about a quarter of its size: most words are a little past the last time, or
 * repeat an earlier word. */
#pragma once

#include <rankline/base/array.h>

#include "formats/io/input.h"

/* All zeros is an empty file. */
typedef struct {
    RlArray codes; /* guint16 */
    guint64 size;
    gboolean big_endian;
} RlHeld;

typedef struct RlHeldReader RlHeldReader;

/* Consumes the input, or a little over `limit` bytes of it. FALSE when memory runs out. */
gboolean rl_held_take(RlHeld *held, RlInput *input, guint64 limit);

/* Borrows `held`. Free it with g_free(). */
RlHeldReader *rl_held_open(const RlHeld *held);

/* An RlPull for an RlHeldReader. `size` is a multiple of 8 until the end. */
gssize rl_held_pull(gpointer data, guint8 *buffer, gsize size, GError **error);
