/* A monotone map between records and positions along the timeline. */
#pragma once

#include <rankline/capture/range.h>

typedef enum {
    RL_AXIS_SPREAD, /* nanoseconds since the start, each tick shared out among its records */
    RL_AXIS_TIME,   /* nanoseconds since the start */
    RL_AXIS_ORDER,  /* record numbers of one track; other tracks follow it by time */
} RlAxisKind;

/* The words for the above. NULL-terminated. */
extern const char *const rl_axis_words[];

/* Borrows the capture. */
typedef struct {
    const RlCapture *capture;
    RlAxisKind kind;
    guint32 track;
} RlAxis;

/* The axis's name, and one sentence that explains it. Both are translated and static. */
const char *rl_axis_name(RlAxisKind kind);
const char *rl_axis_explanation(RlAxisKind kind);

/* Positions run from 0 to this. */
double rl_axis_end(const RlAxis *axis);

double rl_axis_position(const RlAxis *axis, guint32 track, guint32 record);

/* The first record at or after `position`. `hint` is any record, best one nearby. */
guint32 rl_axis_record(const RlAxis *axis, guint32 track, double position, guint32 hint);

RlMark rl_axis_mark(const RlAxis *axis, double position);
double rl_axis_locate(const RlAxis *axis, const RlMark *mark);

/* Where something timed but outside any track belongs, and the time at a position. */
double rl_axis_locate_time(const RlAxis *axis, gint64 ns);
gint64 rl_axis_time(const RlAxis *axis, double position);
