/* The files that uuencode printed into a console log. This picks out their lines, and libarchive
 * decodes them. */
#pragma once

#include "codec.h"

typedef struct RlUuencoded RlUuencoded;

/* NULL if no such file begins in the head of `log`, which is borrowed. */
RlUuencoded *rl_uuencoded_new(RlInput *log);
void rl_uuencoded_free(RlUuencoded *self);

/* Goes to the next file. Returns its name (borrowed), or NULL if there is none. */
const char *rl_uuencoded_next(RlUuencoded *self);

/* Decodes some more of it, into `bytes` (borrowed until the next call). Whatever the status, those
 * are good. */
RlDecodeStatus rl_uuencoded_read(RlUuencoded *self, const guint8 **bytes, gsize *length);
