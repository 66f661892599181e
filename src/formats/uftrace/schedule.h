/* The perf-cpuN.dat files: when each thread was off the processor, and what it was called. */
#pragma once

#include "parts.h"

typedef enum {
    RL_SWITCH_IN,
    RL_SWITCH_OUT,
    RL_SWITCH_PREEMPTED,
} RlSwitchKind;

typedef struct {
    gint64 ns;
    RlSwitchKind kind;
} RlSwitch;

typedef struct {
    RlArray switches; /* RlSwitch, by time */
    char *name;       /* the last that it took; may be NULL */
    gint64 named_ns;
    gint64 last_ns; /* of any record about it */
} RlSchedule;

/* A table from the tid of each of the recording's threads to its RlSchedule. */
GHashTable *rl_schedules_read(const RlUftrace *recording, RlBuilder *builder, gboolean big_endian);
