/* ftrace text, whether it is a file of its own, part of a systrace page or a string in JSON. */
#pragma once

#include "formats/events/events.h"
#include "formats/text/lines.h"

#define RL_MAX_TASK_BYTES 128U
/* The latency format cuts a task's name to this. */
#define RL_SHORT_TASK_BYTES 8U
#define RL_MAX_CPUS 8192U
#define RL_LATENCY_FLAGS ".0123456789abcdefDXBNnplLHhsZz"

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

/* Whether the event is a write to trace_marker. If so, `text` is what the program wrote. */
gboolean rl_ftrace_find_marker(const RlFtraceLine *line, RlSlice *text);

/* Whether such text is a span's edge, an instant or a counter's value, as atrace writes them. */
gboolean rl_ftrace_is_marker(RlSlice text);

/* The order of an event on the line that was read last. */
static inline guint32 rl_ftrace_order(const RlLines *lines)
{
    return (guint32)MIN(lines->number, RL_NONE - 1);
}

/* Whether the line is the first that the kernel or trace-cmd prints. */
gboolean rl_ftrace_is_header(RlSlice text);

/* Whether the input may be a systrace page. */
gboolean rl_ftrace_is_page(const RlInput *input);

/* `name` may be NULL. The caller frees the result. */
char *rl_ftrace_track_name(const char *name, const char *tid);

typedef struct RlJobs RlJobs;

/* Adds the GPU's jobs and the vblanks to `events`, which it borrows. */
RlJobs *rl_jobs_new(RlEvents *events);

/* FALSE if the event is none of those. */
gboolean rl_jobs_add_event(RlJobs *jobs, const RlFtraceLine *line, guint32 order);

/* After a loss, what ends an open job could be another's event. */
void rl_jobs_forget_open(RlJobs *jobs);

/* Adds the jobs that were done, and frees it. */
void rl_jobs_finish(RlJobs *jobs);

typedef struct RlMarkers RlMarkers;

/* Adds the markers among the lines that it is given to `events`, which it borrows. */
RlMarkers *rl_markers_new(RlEvents *events);

/* `order` must ascend. */
void rl_markers_add_line(RlMarkers *reader, RlSlice text, guint32 order);

/* The same for a line that has been parsed. */
void rl_markers_add_event(RlMarkers *reader, const RlFtraceLine *line, guint32 order);

/* And for one that is no event. FALSE if it is what is left of a marker. */
gboolean rl_markers_add_other(RlMarkers *reader, RlSlice text, guint32 order);

/* The same for the bare text of a marker, such as "B|12|draw", written by the thread whose id is
 * `tid` in decimal. That is also the key of the thread's lane. */
void rl_markers_add_text(RlMarkers *reader, RlSlice tid, gint64 ns, RlSlice text, guint32 order);

/* The kernel forgets some tasks' names, but the payload of a sched_switch to one still gives it. */
void rl_markers_name_from_switch(RlMarkers *reader, RlSlice payload);

/* Borrowed, or NULL. */
const char *rl_markers_thread_name(const RlMarkers *reader, const char *tid);

/* Whether `text` reports a loss, which then reaches back to its CPU's last event. An event that is
 * not given as a line must be noted for that. */
gboolean rl_markers_read_loss(RlMarkers *reader, RlSlice text, guint32 order);
void rl_markers_note_event(RlMarkers *reader, guint32 cpu, gint64 ns, guint32 order);

/* Frees it, after naming the lanes that still go by their thread's id. */
void rl_markers_finish(RlMarkers *reader);
