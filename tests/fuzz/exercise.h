#pragma once

#include <rankline/base/base.h>

/* Reads `data`, then analyses, paints and exports the result. With a `format`, input of any other
 * is passed over. Returns whether a capture was read. */
gboolean exercise(const guint8 *data, gsize length, const char *format);
