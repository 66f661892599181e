/* A trace's threads and tracks. A track may be described after it is used, so events wait until the
 * end, unless they are known to be a thread's. */
#pragma once

#include "perfetto.h"

typedef enum {
    RL_TRACK_BEGIN,
    RL_TRACK_END,
    RL_TRACK_WHOLE,
    RL_TRACK_INSTANT,
} RlTrackEventKind;

typedef struct {
    RlTrackEventKind kind;
    guint32 name; /* a text */
    guint32 order;
    gint64 ns, end_ns; /* the second only for a whole span */
} RlTrackEvent;

RlTracks *rl_tracks_new(void);

void rl_tracks_describe(RlPerfetto *reader, const Pf__Track *described);
void rl_tracks_describe_process(RlPerfetto *reader, const Pf__Process *process);
void rl_tracks_describe_thread(RlPerfetto *reader, const Pf__Thread *described);
void rl_tracks_describe_tree(RlPerfetto *reader, const Pf__ProcessTree *tree);

/* The process that owns a track, as far as is known by now. FALSE if there is none. */
gboolean rl_tracks_find_pid(const RlPerfetto *reader, guint64 uuid, gint32 *pid);

/* The same for a thread; 0 if it is not known. */
gint32 rl_tracks_pid_of(const RlPerfetto *reader, gint32 tid);

/* As rl_events_lane(). */
RlLane *rl_tracks_thread_lane(RlPerfetto *reader, gint32 pid, gint32 tid);

/* `lane` may be NULL. `family` is as for rl_events_add_async(), and NULL for a thread. */
void rl_tracks_put(RlPerfetto *reader, RlLane *lane, const char *family, const RlTrackEvent *event);

void rl_tracks_add(RlPerfetto *reader, guint64 uuid, const RlTrackEvent *event);
void rl_tracks_add_value(RlPerfetto *reader, guint64 uuid, gint64 ns, double value);

/* Hands over the events and values that waited. Call it once. */
void rl_tracks_put_waiting(RlPerfetto *reader);

/* Names the threads, and frees the tracks. */
void rl_tracks_finish(RlPerfetto *reader);
