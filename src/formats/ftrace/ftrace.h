/* ftrace text, whether it is a file of its own, part of a systrace page or a string in JSON. */
#pragma once

#include "formats/events/events.h"
#include "slice.h"

#define RL_MAX_TASK_BYTES 128U

typedef enum {
    RL_STAMP_TIME,
    RL_STAMP_COUNT, /* of cycles or events, in no known unit */
    RL_STAMP_BAD,
} RlStampKind;

typedef struct {
    RlSlice task, tid, cpu, event, payload;
    RlStampKind stamp;
    gint64 ns;
} RlFtraceLine;

/* FALSE unless `text` is an event, in the usual layout or the latency format. */
gboolean rl_ftrace_parse_line(RlSlice text, RlFtraceLine *line);

typedef struct RlMarkers RlMarkers;

/* Adds the markers among the lines that it is given to `events`, which it borrows. */
RlMarkers *rl_markers_new(RlEvents *events);

/* `order` must ascend. */
void rl_markers_add_line(RlMarkers *reader, RlSlice text, guint32 order);

/* The same for the bare text of a marker, such as "B|12|draw", written by the thread whose id is
 * `tid` in decimal. That is also the key of the thread's lane. */
void rl_markers_add_text(RlMarkers *reader, RlSlice tid, gint64 ns, RlSlice text, guint32 order);

/* A thread keeps its first name, unless a later one shows that it was cut. */
void rl_markers_name_thread(RlMarkers *reader, RlSlice tid, RlSlice name);

/* Frees it, after naming its lanes. */
void rl_markers_finish(RlMarkers *reader);
