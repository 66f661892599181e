/* A profile.database has no thread ids, so its threads' calls nest in one another. This tells them
 * apart. Records keep the numbers that they have in the file wherever a user meets them, so that a
 * note or a command means the same call however the file is shown. */
#pragma once

#include <rankline/capture/capture.h>

typedef enum {
    RL_THREADS_SEPARATE,
    RL_THREADS_RECORDED,
} RlThreadsMode;

/* The words for the above. NULL-terminated. */
extern const char *const rl_threads_words[];

/* Consecutive records of the file that went to one track. */
typedef struct {
    guint32 first;  /* in the file */
    guint32 track;  /* RL_NONE for those that only close what was open at a gap or at the end */
    guint32 record; /* where the first is in the track */
    guint32 losses; /* exits that were put in before it */
} RlRun;

/* An unfiltered capture in that mode. Returns a new reference: to `capture` itself if it is so
 * already, or if nothing in it is mixed. */
RlCapture *rl_capture_with_threads(RlCapture *capture, RlThreadsMode mode,
                                   const RlProgress *progress, GError **error);

/* Whether threads are mixed, and could not be told apart well. The sentence says so. */
static inline gboolean rl_nesting_is_unsure(const RlCapture *capture)
{
    return capture->facts->notices[RL_NOTICE_THREADS_UNSURE].count > 0;
}

/* The same, or that it is shown as recorded although one thread cannot have made it. This reads the
 * whole capture. */
gboolean rl_capture_is_mixed(const RlCapture *capture);

#define RL_UNSURE_NESTING                                                                          \
    N_("The threads could not be told apart, so nesting and lengths cannot be trusted.")

/* The track's name as people are shown it, or NULL. The caller frees it. */
char *rl_track_title(const RlTrack *track);

/* The number that users know a record by, whatever is hidden or inferred. An exit that was put in
 * has that of its track's next record. */
guint32 rl_record_number(const RlCapture *capture, guint32 track, guint32 record);

/* The rest take an unfiltered capture. */

/* A track's first record at or after that of the file. */
guint32 rl_record_from_file(const RlCapture *capture, guint32 track, guint32 number);

/* The call that a record of the file enters or, as recorded, leaves. `track` is the one that the
 * number counts in unless threads are inferred. */
RlCallRef rl_call_in_file(const RlCapture *capture, guint32 track, guint32 number);

/* How many records the numbers of a track count. */
guint32 rl_count_file_records(const RlCapture *capture, guint32 track);

/* Whether the file is one stream of calls, as a database or a listing is, so that any threads in it
 * have to be inferred. */
gboolean rl_capture_lacks_thread_ids(const RlCapture *capture);
