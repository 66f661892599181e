/* Lanes that belong to processes, and their names. Ids are text, and a pid may be empty. */
#pragma once

#include "events.h"

typedef enum {
    RL_LANE_THREAD = 't',
    RL_LANE_ASYNC = 'a',
    RL_LANE_INSTANTS = 'i',
} RlLaneKind;

typedef struct {
    RlEvents *events;
    GString *key;
    GHashTable *thread_names;  /* by lane */
    GHashTable *process_names; /* by pid */
    GHashTable *pids;          /* by lane */
} RlProcesses;

/* Borrows `events`. */
void rl_processes_init(RlProcesses *processes, RlEvents *events);

/* The lane of `pid` that `kind` and `name` pick out, as rl_events_lane(). A thread's name is its
 * tid. */
RlLane *rl_processes_lane(RlProcesses *processes, RlLaneKind kind, const char *pid,
                          const char *name);

/* The lane for the instants of a whole process. */
RlLane *rl_processes_instants(RlProcesses *processes, const char *pid);

/* The lane for async spans of one category or name. */
RlLane *rl_processes_async(RlProcesses *processes, const char *pid, const char *label);

/* The latest name is kept. */
void rl_processes_name_thread(RlProcesses *processes, RlLane *lane, const char *name);
void rl_processes_name_process(RlProcesses *processes, const char *pid, const char *name);

/* Gives its lanes their full names, and clears it. */
void rl_processes_finish(RlProcesses *processes);
