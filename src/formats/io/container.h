/* The layers that can be wrapped around a capture: compression, archives, uuencode and UTF-16. */
#pragma once

#include <rankline/capture/notice.h>

#include "input.h"

typedef struct RlContainer RlContainer;

/* NULL if `outer` begins with no wrapper. It is borrowed, and read from another thread until the
 * container is freed. Damage is counted in `notices`, an array of RL_N_NOTICES. */
RlContainer *rl_container_new(RlInput *outer, RlNotice *notices);
void rl_container_free(RlContainer *container);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(RlContainer, rl_container_free)

/* The content of the next file inside, or NULL when there are no more. Free it before the next.
 * `name`, borrowed until then, is NULL unless this is an archive. */
RlInput *rl_container_next(RlContainer *container, const char **name);

/* Why some or all of the content could not be unpacked (borrowed), or NULL. */
const GError *rl_container_problem(const RlContainer *container);

/* Whether that problem also spoils what was unpacked before it. */
gboolean rl_container_spoiled(const RlContainer *container);

/* The refusal of a binary file that was copied as text. The caller frees it. */
GError *rl_text_mode_error(void);

/* Whether the window has LF bytes, and a CR before every one. */
gboolean rl_has_only_crlf(const RlInput *input);
