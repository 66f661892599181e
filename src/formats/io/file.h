/* What loading needs to know of the file that a stream came from. */
#pragma once

#include <rankline/formats/load.h>

/* rl_load_stream() for a file whose name, which may be NULL, helps to explain a refusal.
 * `kept`, which may be NULL too, is filled. */
RlCapture *rl_load_named_stream(GInputStream *stream, const char *name, guint64 size,
                                RlBeginning *kept, RlListingMode listing,
                                const RlProgress *progress, GError **error);

/* The same for a folder of uftrace's: all of it, or else a beginning of `most_bytes`. */
RlCapture *rl_load_recording(GFile *folder, guint64 most_bytes, const RlProgress *progress,
                             GError **error);

/* rl_load_beginning() of a stream, with the notices and the fingerprint of a cut file. */
RlCapture *rl_load_kept(RlBeginning *kept, RlListingMode listing, const RlProgress *progress);

/* Whether advice about the driver suits a file of this name, which may be NULL. */
static inline gboolean rl_name_suggests_database(const char *name)
{
    return name && strstr(name, ".database");
}
