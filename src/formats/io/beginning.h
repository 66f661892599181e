/* The inside of an RlBeginning, for the loader. */
#pragma once

#include <rankline/formats/load.h>

/* Of the file, and again of what that unpacks to. The slowest readers take some 30 ms for it. */
#define RL_BEGINNING_BYTES ((gsize)4 * 1024 * 1024)

struct RlBeginning {
    GMutex lock; /* for all below */
    GByteArray *bytes;
    char *name;
    guint64 size; /* of the whole, or 0 while that is unknown */
};

/* These do nothing to NULL. A `length` of 0 is the end of the stream. */
void rl_beginning_identify(RlBeginning *beginning, const char *name, guint64 size);
void rl_beginning_add(RlBeginning *beginning, const guint8 *bytes, gsize length);
