/* The layers that can be wrapped around a capture: compression, archives and UTF-16. */
#pragma once

#include <rankline/capture/notice.h>

#include "input.h"

typedef struct RlUnpacker RlUnpacker;

/* NULL if `packed` begins with no wrapper. It is borrowed, and read from another thread until the
 * unpacker is freed. Damage is counted in `notices`, an array of RL_N_NOTICES. */
RlUnpacker *rl_unpacker_new(RlInput *packed, RlNotice *notices);
void rl_unpacker_free(RlUnpacker *unpacker);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(RlUnpacker, rl_unpacker_free)

/* The content of the next file inside, or NULL when there are no more. Free it before the next.
 * `name`, borrowed until then, is NULL unless this is an archive. */
RlInput *rl_unpacker_next(RlUnpacker *unpacker, const char **name);

/* Why some or all of the content could not be unpacked (borrowed), or NULL. */
const GError *rl_unpacker_problem(const RlUnpacker *unpacker);

/* Whether that problem also spoils what was unpacked before it. */
gboolean rl_unpacker_spoiled(const RlUnpacker *unpacker);

/* The refusal of a binary file that was copied as text. The caller frees it. */
GError *rl_text_mode_error(void);
