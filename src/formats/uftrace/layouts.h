/* Arguments and return values have no length. Their layout follows from the specifications that the
 * recording was made with. */
#pragma once

#include "symbols.h"

typedef struct RlLayouts RlLayouts;

/* `info` is the text of that file, and `word` the bytes in a pointer. */
RlLayouts *rl_layouts_new(const char *info, guint word, gboolean big_endian);
void rl_layouts_free(RlLayouts *layouts);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(RlLayouts, rl_layouts_free)

/* The size of the payload that begins the input's window, which it may exceed. `name` is the
 * symbol's short form. */
gsize rl_layouts_measure(RlLayouts *layouts, const RlSymbol *symbol, const char *name,
                         const char *module, gboolean exit, const RlInput *input);
