/* A uftrace recording is a folder of files, its parts. They are gathered in any order, from a disk
 * or from an archive, and then read together. */
#pragma once

#include "formats/reader.h"

typedef struct RlUftrace RlUftrace;

RlUftrace *rl_uftrace_new(void);
void rl_uftrace_free(RlUftrace *recording);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(RlUftrace, rl_uftrace_free)

/* Whether uftrace gives a file this base name. */
gboolean rl_uftrace_names_part(const char *name);

/* Whether the head of the input, too, is that of the part with this name. */
gboolean rl_uftrace_is_part(const char *name, const RlInput *input);

/* Keeps the part's content. A failure is reported when the recording is read. */
void rl_uftrace_add(RlUftrace *recording, const char *name, RlInput *input);

/* Whether any part was surely uftrace's. */
gboolean rl_uftrace_is_present(const RlUftrace *recording);

/* Why the parts make no recording, or NULL. The caller frees it. */
GError *rl_uftrace_explain_lack(const RlUftrace *recording);

/* The refusal of a part that came alone, or NULL if the input is none. The caller frees it. */
GError *rl_uftrace_explain_part(const RlInput *input);

/* Fills the builder and its facts, or fails through it. `progress` may be NULL. */
void rl_uftrace_read(RlUftrace *recording, RlBuilder *builder, const RlProgress *progress);

gboolean rl_uftrace_is_folder(GFile *folder);

/* The same from a disk, where threads' records are streamed and never held. Unless `most_bytes` is
 * 0, it reads only a beginning of about that size, and nothing of a smaller recording. */
void rl_uftrace_read_folder(GFile *folder, guint64 most_bytes, RlBuilder *builder,
                            const RlProgress *progress);
