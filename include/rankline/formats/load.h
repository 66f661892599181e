/* Reading a capture in any format and any container, told by content. */
#pragma once

#include <rankline/capture/capture.h>

/* How to read the timestamps of a listing. */
typedef enum {
    RL_LISTING_AUTO,
    RL_LISTING_ABSOLUTE,
    RL_LISTING_PREVIOUS,
    RL_LISTING_MULTILEVEL,
} RlListingMode;

/* The words for the above. NULL-terminated. */
extern const char *const rl_listing_words[];

/* Each returns a new capture, or NULL with a message that names the cause. `progress` may be
 * NULL. */
RlCapture *rl_load_bytes(GBytes *bytes, RlListingMode listing, const RlProgress *progress,
                         GError **error);

/* A NULL `file` is standard input. */
RlCapture *rl_load_file(GFile *file, RlListingMode listing, const RlProgress *progress,
                        GError **error);

/* A file's first bytes, which one thread keeps as it loads the file and another may show. */
typedef struct RlBeginning RlBeginning;

RlBeginning *rl_beginning_new(void);
void rl_beginning_free(RlBeginning *beginning);
gsize rl_beginning_length(RlBeginning *beginning);

/* rl_load_file() that fills a new `beginning`, which may be NULL. */
RlCapture *rl_load_file_keeping(GFile *file, RlBeginning *beginning, RlListingMode listing,
                                const RlProgress *progress, GError **error);

/* A new capture of what has been kept so far, with no notices and no fingerprint. NULL if that
 * holds no calls, or if the file is so small that the whole is as quick to read. `file` is
 * resolved. */
RlCapture *rl_load_beginning(GFile *file, RlBeginning *beginning, RlListingMode listing,
                             const RlProgress *progress);

/* The file that a command-line argument means: NULL for "-". The caller unrefs it. */
GFile *rl_file_for_argument(const char *argument);

/* What is read for `file`: a folder's profile.database or else its uftrace.data, the folder of a
 * uftrace recording for any part of it, or else itself. The caller unrefs it. */
GFile *rl_file_resolve(GFile *file);

/* Tells when a resolved file has changed. The caller unrefs it; it may be NULL. */
GFileMonitor *rl_file_watch(GFile *file);

/* The base name, safe to show. `file` may be NULL. The caller frees it. */
char *rl_file_title(GFile *file);
