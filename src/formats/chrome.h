/* One event of a Chrome trace, as the parser hands it to the code that gives it meaning. */
#pragma once

#include <rankline/output.h>

#include "events.h"

typedef enum {
    RL_FIELD_PHASE,
    RL_FIELD_TS,
    RL_FIELD_DUR,
    RL_FIELD_NAME,
    RL_FIELD_PID,
    RL_FIELD_TID,
    RL_FIELD_CATEGORY,
    RL_FIELD_ID,
    RL_FIELD_SCOPE,
    RL_FIELD_ARGS,      /* as JSON; empty if there are none */
    RL_FIELD_ARG_PAIRS, /* the top level of the same: key, NUL, value, NUL… */
    RL_N_FIELDS,
} RlField;

typedef struct {
    RlEvents events;
    GString *fields[RL_N_FIELDS]; /* empty where absent; only the length marks the end */
    guint32 order;
    gboolean has_origin;
    gint64 origin_us;
    RlLane *thread; /* of the last event, whose pid and tid follow */
    GString *thread_pid, *thread_tid;
    GString *key;
    GHashTable *thread_names;  /* by lane */
    GHashTable *process_names; /* by pid */
    GHashTable *pids;          /* by lane */
} RlChrome;

void rl_chrome_init(RlChrome *chrome, const RlReading *reading);

/* Takes in the event that the fields hold. */
void rl_chrome_add_event(RlChrome *chrome);

/* Builds the tracks and frees what rl_chrome_init() made. */
void rl_chrome_finish(RlChrome *chrome);
